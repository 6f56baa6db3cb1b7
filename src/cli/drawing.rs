//! Opening the drawings and rules that a command names.

use std::path::Path;

use super::Error;
use super::selection::Selection;
pub use crate::ink::geometry::rounded;
use crate::ink::read::Page;
use crate::symbols::Rules;

/// Reads the whole of a drawing's first page, and says what in it could not be read.
pub fn page(path: &Path) -> Result<Page, Error> {
    Selection::default().page(path)
}

pub fn rules(path: &Path) -> Result<Rules, Error> {
    let text =
        std::fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    Ok(Rules::parse(&path.display().to_string(), &text)?)
}
