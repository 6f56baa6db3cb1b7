//! Prolog: a [`Program`] that threads share, and a [`Machine`] for each of them.
//!
//! | Module | How |
//! | --- | --- |
//! | `store` | Tagged 64-bit cells in one vector. No walk recurses |
//! | `compile` | Register code with arithmetic, type tests and if-then-else inline. A choice point is made only once head and guard have passed. Small procedures switch on the first bound argument of up to three |
//! | `database` | Large and dynamic procedures are flat tables of keys, hashed on demand on any argument |
//! | `machine` | Last calls reuse their frame. A sliding collector runs at calls. A goal built at run time shares the code of its shape. A tabled call is suspended by copying its frames |
//!
//! ```
//! use glyphlog_logic::engine::{Machine, Program};
//! use glyphlog_logic::syntax::Term;
//!
//! let mut program = Program::new();
//! program.consult_text("rules.pl", "long(Wire) :- wire(Wire, Length), Length > 10.")?;
//!
//! let lengths = [4, 25];
//! let mut machine = Machine::new(&program);
//! machine.define_foreign("wire", 2, |_goal| {
//!     let fact = |(id, &length)| Term::compound("wire", [id, length].map(Term::integer));
//!     Ok((0..).zip(&lengths).map(fact))
//! });
//!
//! let answer = machine.query("long(W)")?.within(1000).keeping_witnesses().next().unwrap()?;
//! assert_eq!(answer.get("W").unwrap().as_integer(), Some(1));
//! assert_eq!(answer.witnesses[0].to_string(), "wire(1,25)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod builtins;
mod code;
mod compile;
mod database;
mod error;
mod machine;
mod message;
mod store;

pub(crate) use arithmetic::{Binary, Function, Number, Unary, evaluable};
pub use database::{LoadedFile, Program, Source, SourceClause};
pub use error::{ForeignError, Stop};
pub use machine::{Answer, LoadError, Machine, Query};
