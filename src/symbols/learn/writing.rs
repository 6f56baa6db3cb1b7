//! The head of a rules file.

use crate::model::{FORMAT, Settings};

const HEADER: &str = "\
% Symbols for glyphlog. Edit freely: this file is the whole model.
% symbol/2 says what a symbol is, at any place, angle, size and hand.
% Lengths are in pixels of the example, and directions are as the example shows them.

:- discontiguous symbol/2, traits/2.
";

/// A rules file with no classes.
pub fn header() -> String {
    format!(
        "{HEADER}\nglyphlog_format({FORMAT}).\n{}",
        Settings::default()
    )
}
