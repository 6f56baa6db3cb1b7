//! Opening the drawings and rules that a command names.

use std::path::Path;

use super::{Error, message};
pub use crate::ink::geometry::rounded;
use crate::ink::read::{Page, read};
use crate::symbols::Rules;

/// Reads a drawing, and says what in it could not be read.
pub fn page(path: &Path) -> Result<Page, Error> {
    let page = read(path)?;
    for warning in &page.warnings {
        message::warning(path, warning);
    }
    Ok(page)
}

pub fn rules(path: &Path) -> Result<Rules, Error> {
    let text =
        std::fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    Ok(Rules::parse(&path.display().to_string(), &text)?)
}
