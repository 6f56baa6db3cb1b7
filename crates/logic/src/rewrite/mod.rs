//! Graph grammars in the notation of Constraint Handling Rules, over ground facts.
//!
//! ```
//! use std::sync::Arc;
//! use glyphlog_logic::engine::{Machine, Program};
//! use glyphlog_logic::rewrite::{Grammar, Host, Parser};
//!
//! let text = "
//!     :- chr_constraint link/2.
//!     chain @ link(A, B), link(B, C) <=> \\+ link(B, _) | link(A, C).
//!     link(a, b).  link(b, c).";
//! let grammar = Arc::new(Grammar::parse("chain.pl", text, &Host::default())?);
//! let machine = Machine::new(&grammar.program);
//! let derivation = Parser::new(grammar, machine).run();
//!
//! let left: Vec<_> = derivation.living().map(|fact| derivation.term(fact).to_string()).collect();
//! assert_eq!(left, ["link(a,c)"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calls;
mod declarations;
mod derivation;
mod distances;
mod expression;
mod firing;
mod grammar;
mod index;
mod parser;
mod pattern;
mod plan;
mod planner;
mod production;
mod reading;
mod search;
mod shape;
mod store;
mod terminals;

pub use declarations::Role;
pub use derivation::{Derivation, Halt};
pub use grammar::{Grammar, Host};
pub use parser::Parser;
pub use shape::Shape;
pub use store::FactId;

pub use super::induce::value::{Value, Values};
