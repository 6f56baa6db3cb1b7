//! A rule book as typed data: its clauses, traits and settings, and how those of an older format are read.

mod book;
mod clause;
mod costs;
mod field;
mod migration;
mod settings;
mod traits;

pub use book::{Book, HEAVIEST_VOTE, check_format};
pub use clause::{Definition, PLACED, Weighted, Written};
pub use costs::{Cost, Costs};
pub use field::{Field, Look, Side, TextKind};
pub use settings::Settings;
pub use traits::Traits;

/// The version of the rules format that is written, and the newest that is read.
pub const FORMAT: i64 = 2;
