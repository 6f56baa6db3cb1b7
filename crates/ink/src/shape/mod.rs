//! What the parts of a scene look like, how alike two symbols are, and how they group.

pub mod bends;
pub mod form;
pub mod grouping;
pub mod hull;
pub mod likeness;
pub mod regions;
pub mod shading;
