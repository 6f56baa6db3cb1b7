//! `glyphlog classify`

use std::mem::take;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::drawing::{self, rounded};
use super::journal::Resume;
use super::selection::Selection;
use super::{Error, Status, inputs};
use crate::ink::read::Page;
use crate::report::rows::{Format, Rows};
use crate::symbols::{Naming, Sheet, concept};

/// Names pictures that each show one symbol
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  glyphlog classify rules.pl cuttings/\n  glyphlog classify rules.pl sketch.png --top 3"
)]
pub struct Classify {
    /// The rules, learned or written by hand
    rules: PathBuf,

    /// Pictures, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// Give a row for each of the best K answers, with its rank
    #[arg(long, value_name = "K")]
    top: Option<NonZeroUsize>,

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
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<usize>,
    label: Option<String>,
    score: f64,
}

impl Classify {
    pub fn run(mut self) -> Result<Status, Error> {
        let rules = drawing::rules(&self.rules)?;
        let files = inputs::drawings(&take(&mut self.files))?;
        let journal = take(&mut self.resume).open(self.format, &self, &[&self.rules])?;
        let name = |page: &Page| -> Result<(Vec<(String, f64)>, bool), Error> {
            // A concept either holds or does not.
            if rules.program.defines("concept", 2)
                && let Some(class) = concept::class_of(&rules.program, Sheet::new(page).notation())?
            {
                return Ok((vec![(class, 1.0)], true));
            }
            let Naming { ranking, is_named } = rules.name(page)?;
            Ok((
                ranking
                    .into_iter()
                    .map(|(class, score)| (class.to_owned(), score))
                    .collect(),
                is_named,
            ))
        };
        let work = |path: &Path, page: Page| {
            drawing::check_picture(path, &page)?;
            let (ranking, is_named) =
                name(&page).map_err(|cause| format!("{}: {cause}", path.display()))?;
            let row = |rank: usize, label: Option<String>, score: f64| Row {
                file: path.display().to_string(),
                page: page.number,
                rank: self.top.map(|_| rank),
                label,
                score: rounded(score, 3),
            };
            let named = ranking
                .into_iter()
                .map(|(class, score)| (Some(class), score));
            let answers = (!is_named).then_some((None, 0.0)).into_iter().chain(named);
            let top = answers.take(self.top.map_or(1, NonZeroUsize::get));
            Ok((1..)
                .zip(top)
                .map(|(rank, (label, score))| row(rank, label, score))
                .collect::<Vec<_>>())
        };
        let mut rows = Rows::new(self.format, journal.stdout());
        let status = journal.pages("classifying", &files, &self.selection, work, |_, named| {
            Ok(rows.write(named)?)
        })?;
        rows.finish()?;
        Ok(status)
    }
}
