//! Grouping with no labels: hierarchical clusters (Santosh 2018, sections 6.4.2 and 6.4.3), and
//! the lattice of formal concepts.

mod distances;
mod lattice;
mod tree;
mod validity;

pub use distances::Distances;
pub use lattice::{FormalConcept, lattice};
pub use tree::{Cut, Linkage, Merge, Tree};
pub use validity::Validity;
