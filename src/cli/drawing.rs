//! Opening the drawings and rules that a command names.

use std::path::Path;

use super::selection::Selection;
use super::{Error, message};
pub use crate::ink::geometry::rounded;
use crate::ink::read::Page;
use crate::symbols::Rules;

/// Reads the whole of a drawing's first page, and says what in it could not be read.
pub fn page(path: &Path) -> Result<Page, Error> {
    Selection::default().page(path)
}

/// Reads a rules file, and says what in it is probably a mistake.
pub fn rules(path: &Path) -> Result<Rules, Error> {
    let rules = Rules::load(path)?;
    rules
        .warnings
        .iter()
        .for_each(|warning| message::say(&format!("warning: {warning}")));
    Ok(rules)
}
