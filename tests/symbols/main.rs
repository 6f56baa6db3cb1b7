//! Learning symbols and finding them, through the library and through the commands.

mod batches;
mod commands;
mod drawing;
mod editing;
mod grouping;
mod learning;
mod lettering;
mod measures;
mod messy;
mod pictograms;
mod plots;
mod properties;
#[allow(dead_code)]
#[path = "../support/scratch.rs"]
mod scratch;
mod search;
mod spotting;
mod styles;
mod tags;
