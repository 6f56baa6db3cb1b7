//! Learns drawing symbols from a legend as Horn clauses, and finds them on sheets.

pub mod cli;
pub mod ink;
pub mod logic;
pub mod report;
