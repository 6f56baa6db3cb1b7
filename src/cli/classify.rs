//! `glyphlog classify`

use std::mem::take;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::drawing::{self, rounded};
use super::journal::Resume;
use super::selection::Selection;
use super::{Error, Status, inputs};
use crate::ink::read::Page;
use crate::report::rows::{Format, Rows};
use crate::symbols::{Sheet, concept};

/// Names pictures that each show one symbol
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog classify rules.pl cuttings/")]
pub struct Classify {
    /// The rules, learned or written by hand
    rules: PathBuf,

    /// Pictures, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// How to print the names
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    resume: Resume,

    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Row {
    file: String,
    page: usize,
    label: Option<String>,
    score: f64,
}

impl Classify {
    pub fn run(mut self) -> Result<Status, Error> {
        let rules = drawing::rules(&self.rules)?;
        let files = inputs::drawings(&take(&mut self.files))?;
        let journal = take(&mut self.resume).open(self.format, &self, &[&self.rules])?;
        let name = |sheet: &Sheet| -> Result<_, Error> {
            // A concept either holds or does not.
            Ok(match concept::class_of(&rules.program, sheet.notation())? {
                Some(class) => Some((class, 1.0)),
                None => rules
                    .classify(sheet)?
                    .map(|(class, score)| (class.to_owned(), score)),
            })
        };
        let work = |path: &Path, page: Page| {
            let named =
                name(&Sheet::new(&page)).map_err(|cause| format!("{}: {cause}", path.display()))?;
            let (label, score) = named.unzip();
            Ok(Row {
                file: path.display().to_string(),
                page: page.number,
                label,
                score: rounded(score.unwrap_or(0.0), 3),
            })
        };
        let mut rows = Rows::new(self.format, journal.stdout());
        let status = journal.pages("classifying", &files, &self.selection, work, |_, row| {
            Ok(rows.write([row])?)
        })?;
        rows.finish()?;
        Ok(status)
    }
}
