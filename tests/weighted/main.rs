//! Weighted clauses and loose readings, on symbols that the tests draw with a shaky hand.

mod commands;
mod editing;
mod freehand;
mod naming;
#[allow(dead_code)]
#[path = "../support/scratch.rs"]
mod scratch;
mod sketches;
mod spotting;
