//! Learning symbols and finding them, through the library and through the commands.

mod commands;
mod drawing;
mod editing;
mod learning;
mod properties;
mod spotting;
mod tags;
