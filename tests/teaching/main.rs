//! From boxes on sheets to checked counts and a rule book, through the commands.

mod book;
mod boxes;
mod browser;
mod corrections;
mod data_sets;
#[allow(dead_code)]
#[path = "../symbols/drawing.rs"]
mod drawing;
mod files;
mod induction;
mod layouts;
mod manual;
mod marked;
mod project;
mod review;
mod scoring;
mod sources;
mod unusable;
