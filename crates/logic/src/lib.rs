//! Prolog, and planning and induction over it. Knows nothing of ink.

pub mod engine;
pub mod induce;
pub mod plan;
pub mod rewrite;
pub mod syntax;
