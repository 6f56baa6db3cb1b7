//! Errors and warnings, on stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use super::progress::ClearOfBars;
use crate::project::{Notice, Report};
use crate::report::text::printable;

/// Says what went wrong.
pub fn error(error: impl Display) {
    say(&format!("error: {error}"));
}

/// Says how a file was read, where users may want it read otherwise.
pub fn note(file: &Path, note: impl Display) {
    say(&format!("note: {}: {note}", file.display()));
}

/// Says what was wrong with a file that was used all the same.
pub fn warning(file: &Path, warning: impl Display) {
    say(&format!("warning: {}: {warning}", file.display()));
}

/// The same for warnings that name their own places.
pub fn warnings(all: impl IntoIterator<Item = impl Display>) {
    (all.into_iter()).for_each(|warning| say(&format!("warning: {warning}")));
}

/// Passes on what a project has to say.
pub fn notices(all: &[Notice]) {
    for notice in all {
        match notice {
            Notice::Note(text) => say(&format!("note: {text}")),
            Notice::Warning(text) => say(&format!("warning: {text}")),
        }
    }
}

/// Says what a step did to each class, if there were rules before it.
pub fn changes(report: &Report) {
    if report.step.had_rules() {
        (report.changes.iter()).for_each(|(class, change)| say(&format!("{class}: {change}")));
        if report.changes.is_empty() {
            say("No rule changed.");
        }
    }
}

/// Writes lines clear of any progress bar. They may quote a file, so control characters are escaped.
pub fn say(text: &str) {
    let lines: String = text.lines().map(|line| printable(line) + "\n").collect();
    // If stderr fails, there is nowhere left to say so.
    let _ = ClearOfBars(io::stderr()).write_all(lines.as_bytes());
}
