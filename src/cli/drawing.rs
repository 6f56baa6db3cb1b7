//! Opening the rules that a command names.

use std::path::Path;

use super::{Error, message};
pub use crate::ink::geometry::rounded;
use crate::symbols::Rules;

/// Reads a rules file, and says what in it is probably a mistake.
pub fn rules(path: &Path) -> Result<Rules, Error> {
    let rules = Rules::load(path)?;
    rules
        .warnings
        .iter()
        .for_each(|warning| message::say(&format!("warning: {warning}")));
    Ok(rules)
}
