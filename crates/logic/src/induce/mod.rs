//! Inductive logic programming: testing what clauses cover, and choosing a theory among them.
//!
//! [`top_down`] searches under a bottom clause, as Aleph does, and [`by_size`] for the smallest
//! program, as Popper does.

pub mod by_size;
mod confusion;
pub mod coverage;
mod error;
mod examples;
mod fingerprint;
mod join;
mod learned;
mod literal;
pub mod relations;
mod solver;
pub mod theory;
pub mod top_down;
pub mod value;

pub use confusion::{Confusion, cross_validate, judge};
pub use error::TaskError;
pub use examples::{Labels, read_examples};
pub use learned::{Blocked, Examples, Learned, Outcome, Rule};

/// The warning for a task whose learner needs negatives, and has none.
pub const NO_NEGATIVES: &str =
    "the task has no negative examples, so a rule that holds of everything will do: add some";
