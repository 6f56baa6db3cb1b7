//! Learns drawing symbols from a legend as Horn clauses, and finds them on sheets.
//!
//! [`Rules`] are learned from pictures or read from a file. They [spot](Rules::spot) the symbols on a
//! [`Page`], and give a [`Find`] for each.
//!
//! ```
//! use glyphlog::{Page, Rules};
//!
//! let rules = Rules::learn("examples/legend")?;
//! let finds = rules.spot(&Page::read("examples/sheet.png")?)?;
//!
//! assert_eq!(finds.iter().filter(|find| find.label == "resistor").count(), 13);
//! # Ok::<(), glyphlog::Error>(())
//! ```
//!
//! A [`Project`] is a rules file with the marks that were made for it. It counts as the command does.
//!
//! [`Prolog`] is the engine that runs them, for programs of your own.
//!
//! Without the default feature `cli`, nothing of the command, its shell or its server is built.
//!
//! Work is shared out on rayon's current pool, and gives the same result for any number of threads.
//! The modules that this page does not show serve the command and its tests, and may change in any release.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod facade;
#[doc(hidden)]
pub mod facts;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod score;
#[doc(hidden)]
pub mod spot;
#[doc(hidden)]
pub mod symbols;

pub use facade::{Count, Error, ErrorKind, Find, Mark, Page, Project, Prolog, Rules};
#[doc(hidden)]
pub use {facade::induction, glyphlog_ink as ink, glyphlog_logic as logic};
