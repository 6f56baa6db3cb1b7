//! Users' text in the cells of a spreadsheet.

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

/// `text`, behind an apostrophe if it would be taken for a formula.
pub fn as_cell(text: &str) -> String {
    format!("{}{text}", if needs_guard(text) { "'" } else { "" })
}

/// The text that [`as_cell`] was given.
pub fn from_cell(cell: &str) -> &str {
    (cell.strip_prefix('\'').filter(|text| needs_guard(text))).unwrap_or(cell)
}
