//! Learning symbols and finding them, through the library and through the commands.

mod batches;
mod commands;
mod drawing;
mod editing;
mod grouping;
mod learning;
mod measures;
mod properties;
mod search;
mod spotting;
mod styles;
mod tags;
