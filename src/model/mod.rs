//! The numbers of a rule book as typed data, and how those of an older format are read.

mod costs;
mod migration;
mod settings;
mod traits;

pub use costs::{Cost, Costs};
pub use migration::{is_learned_anchor, migrated_setting};
pub use settings::Settings;
pub use traits::Traits;

/// The version of the rules format that is written, and the newest that is read.
pub const FORMAT: i64 = 2;
