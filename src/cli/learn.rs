//! `glyphlog learn`

use std::path::{Path, PathBuf};

use clap::builder::ArgPredicate;
use rayon::prelude::*;
use serde::Serialize;

use super::concept::Contrast;
use super::output::{OutputFile, stdout};
use super::progress::Progress;
use super::selection::Selection;
use super::{Error, Status, inputs, message};
use crate::report::rows::{Format, Rows};
use crate::symbols::learn::{Cover, Example, Poses, learn};

/// Learns a rule for each symbol of a legend
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog learn legend/ -o rules.pl")]
pub struct Learn {
    /// A folder of CLASS.png files, or of CLASS/ folders that each hold one or more examples
    #[arg(
        required = false,
        required_unless_present = "positive",
        conflicts_with = "positive",
        default_value_if("positive", ArgPredicate::IsPresent, ".")
    )]
    examples: PathBuf,

    /// Where to write the rules
    #[arg(short, long, value_name = "RULES.pl")]
    output: PathBuf,

    /// Find these classes only as their examples show them, not turned
    #[arg(long, value_name = "CLASS")]
    upright: Vec<String>,

    /// Do not find these classes' mirror images
    #[arg(long, value_name = "CLASS")]
    unmirrored: Vec<String>,

    /// How to print each clause's cover
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    /// With --concept, cross-validate in this many folds; 0 for none
    #[arg(long, value_name = "N", default_value = "5", requires = "concept")]
    folds: usize,

    #[command(flatten)]
    contrast: Box<Contrast>,

    #[command(flatten)]
    selection: Selection,
}

impl Learn {
    pub fn run(self) -> Result<Status, Error> {
        if let Some(class) = &self.contrast.concept {
            return self.contrast.learn(
                class,
                &self.examples,
                &self.output,
                self.folds,
                self.format,
                &self.selection,
            );
        }
        let files = inputs::drawings(&[&self.examples])?;
        let output = OutputFile::claim(&self.output, &files)?;
        let is_unknown = |class: &&String| files.iter().all(|file| self.class_of(file) != **class);
        if let Some(class) = self.upright.iter().chain(&self.unmirrored).find(is_unknown) {
            return Err(format!(
                "{}: there is no example of a class {class}",
                self.examples.display()
            )
            .into());
        }
        let read = |path: &PathBuf| {
            let class = self.class_of(path);
            let poses = Poses {
                upright: self.upright.contains(&class),
                unmirrored: self.unmirrored.contains(&class),
            };
            Ok(Example {
                poses,
                ..Example::new(class, path, self.selection.page(path)?)
            })
        };
        let examples: Vec<Result<Example, Error>> = files.par_iter().map(read).collect();
        let examples = examples.into_iter().collect::<Result<Vec<_>, _>>()?;
        let progress = Progress::start("learning", 2 * examples.len());
        let learned = learn(&examples, || progress.advance())?;
        drop(progress);
        output.write(&learned.text)?;

        let mut rows = Rows::new(self.format, stdout());
        match self.format {
            Format::Jsonl => rows.write(&learned.clauses)?,
            _ => rows.write(learned.clauses.iter().map(Row::from))?,
        }
        rows.finish()?;
        learned
            .clauses
            .iter()
            .for_each(|cover| warn(&self.examples, cover));
        Ok(Status::Done)
    }

    fn class_of(&self, path: &Path) -> String {
        inputs::class_of(&self.examples, path)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    label: &'a str,
    literals: usize,
    anchors: usize,
    positives: String,
    negatives: String,
    loses_to: String,
}

impl<'a> From<&'a Cover> for Row<'a> {
    fn from(cover: &'a Cover) -> Self {
        Self {
            label: &cover.label,
            literals: cover.literals,
            anchors: cover.anchors,
            positives: format!("{} of {}", cover.positives_covered, cover.positives),
            negatives: format!("{} of {}", cover.negatives_covered, cover.negatives),
            loses_to: cover.loses_to.join(", "),
        }
    }
}

fn warn(legend: &Path, cover: &Cover) {
    if !cover.twins.is_empty() {
        message::warning(
            legend,
            format!(
                "the rule for {} also holds of {}",
                cover.label,
                cover.twins.join(", ")
            ),
        );
    }
    if !cover.commonplace.is_empty() {
        message::warning(
            legend,
            format!(
                "{} is so plain that its rule also fits {}",
                cover.label,
                cover.commonplace.join(", ")
            ),
        );
    }
}
