//! `glyphlog class`

use std::path::PathBuf;

use serde::Serialize;

use super::output::stdout;
use super::{Error, Status, drawing, message};
use crate::project::{Editor, Project, Reading};
use crate::report::rows::{Format, Rows};

/// Renames, merges or removes classes, with their marks, and lists them
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog class rules.pl --rename 'symbol 3=floor drain'
  glyphlog class rules.pl --rename gully=drain --remove 'north arrow'")]
pub struct Class {
    /// The rules
    rules: PathBuf,

    /// A new name for a class. If another class has it, the two are merged. May be repeated
    #[arg(long, value_name = "OLD=NEW", allow_hyphen_values = true)]
    rename: Vec<String>,

    /// A class to take out. May be repeated
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    remove: Vec<String>,

    /// How to list the classes
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Serialize)]
struct Row<'a> {
    label: &'a str,
    has_rules: bool,
    marks: usize,
}

impl Class {
    pub fn run(self) -> Result<Status, Error> {
        let mut project = drawing::project(&self.rules, None, &[])?;
        if !self.rename.is_empty() || !self.remove.is_empty() {
            let renamed = self.rename.iter().map(|text| names(text, &project));
            let mut editor = Editor::new(&self.rules, None, &[], Reading::default());
            let report =
                editor.edit_classes(&renamed.collect::<Result<Vec<_>, _>>()?, &self.remove)?;
            message::notices(&report.notices);
            project = editor.project(false)?;
        }
        let marks = || {
            project
                .marks
                .labels()
                .iter()
                .filter(|label| label.kind.is_about_a_find())
        };
        let mut rows = Rows::new(self.format, stdout());
        rows.write(project.classes.names().map(|label| Row {
            label,
            has_rules: project.rules.classes.contains_key(label),
            marks: marks().filter(|mark| mark.class == label).count(),
        }))?;
        rows.finish()?;
        Ok(Status::Done)
    }
}

/// The old name and the new one. Either may hold `=` itself, so the text is cut after a class if it can be.
fn names(text: &str, project: &Project) -> Result<(String, String), String> {
    let mut cuts = (text.match_indices('=')).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let known = cuts
        .clone()
        .find(|(old, _)| project.classes.get(old).is_some());
    let (old, new) = (known.or_else(|| cuts.next())).ok_or_else(|| {
        format!("--rename {text}: give the old name and the new one, as in gully=drain")
    })?;
    Ok((old.to_owned(), new.to_owned()))
}
