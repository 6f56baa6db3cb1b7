//! Inductive logic programming: testing what clauses cover, and choosing a theory among them.
//!
//! [`top_down`] searches under a bottom clause, as Aleph does, and [`by_size`] for the smallest
//! program, as Popper does.
//!
//! In coverage tests, ground terms are numbers. Facts are indexed on demand, and a rule's answers are remembered by its
//! inputs. A body splits into parts that share only head variables, and each runs as a join that jumps back to the cause
//! of a failure. A lookup with many answers meets the tests after it as a set of bits. Calls with unbound answers go to
//! the Prolog engine.
//!
//! A theory is chosen greedily with swaps, and then by branch and bound. With noise, the cost of each rule and each negative
//! is shared out among the positives, and each positive's cheapest rule adds to the bound.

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
