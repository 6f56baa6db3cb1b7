//! Learns drawing symbols from a legend as Horn clauses, and finds them on sheets.

pub mod cli;
pub mod facts;
pub mod ink;
pub mod logic;
pub mod report;
pub mod score;
pub mod symbols;
