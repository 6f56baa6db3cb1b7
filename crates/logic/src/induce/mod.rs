//! Inductive logic programming: testing what clauses cover, and choosing a theory among them.
//!
//! [`top_down`] searches under a bottom clause, as Aleph does, and [`by_size`] for the smallest
//! program, as Popper does.

pub mod by_size;
pub mod coverage;
mod error;
mod fingerprint;
mod join;
mod learned;
mod literal;
pub mod relations;
mod solver;
pub mod theory;
pub mod top_down;
pub mod value;

pub use error::TaskError;
pub use learned::{Blocked, Examples, Learned, Outcome, Rule};

/// The warning for a task whose learner needs negatives, and has none.
pub const NO_NEGATIVES: &str =
    "the task has no negative examples, so a rule that holds of everything will do: add some";
