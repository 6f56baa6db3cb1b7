//! Learns drawing symbols from a legend as Horn clauses, and finds them on sheets.

pub mod ink;
pub mod logic;
