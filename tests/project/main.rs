//! A count that can be signed: the user's marks, the safety of their work, sets of sheets and revisions.

mod classes;
mod compare;
#[allow(dead_code)]
#[path = "../symbols/drawing.rs"]
mod drawing;
mod marks;
mod model;
mod outputs;
mod plan;
#[allow(dead_code)]
#[path = "../teaching/project.rs"]
mod project;
mod revisions;
mod sets;
mod suggest;
mod writers;
