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
use crate::symbols::{Naming, Rules, Sheet, concept};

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
        let journal = take(&mut self.resume).open(self.format, &self, &rules.files)?;
        let work = |path: &Path, page: Page| {
            drawing::check_picture(path, &page)?;
            let answers =
                answers(&rules, &page).map_err(|cause| format!("{}: {cause}", path.display()))?;
            let row = |rank: usize, label: Option<String>, score: f64| Row {
                file: path.display().to_string(),
                page: page.number,
                rank: self.top.map(|_| rank),
                label,
                score: rounded(score, 3),
            };
            let top = answers
                .into_iter()
                .take(self.top.map_or(1, NonZeroUsize::get));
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

/// The classes of a picture with their scores, the best first. `None` leads if no class fits.
fn answers(rules: &Rules, page: &Page) -> Result<Vec<(Option<String>, f64)>, Error> {
    // A concept either holds or does not.
    if rules.program.defines("concept", 2)
        && let Some(class) = concept::class_of(&rules.program, Sheet::new(page).notation())?
    {
        return Ok(vec![(Some(class), 1.0)]);
    }
    let Naming { ranking, is_named } = rules.name(page)?;
    let named = (ranking.into_iter()).map(|(class, score)| (Some(class.to_owned()), score));
    Ok((!is_named)
        .then_some((None, 0.0))
        .into_iter()
        .chain(named)
        .collect())
}
