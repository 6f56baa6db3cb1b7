//! `glyphlog learn`

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::ArgPredicate;
use rayon::prelude::*;
use serde::Serialize;

use super::concept::Contrast;
use super::course::Course;
use super::output::{OutputFile, stdout};
use super::progress::Progress;
use super::selection::Selection;
use super::teaching::{FromPictures, Lessons, Teaching};

use super::{Error, Status, batch, inputs, message};
use crate::report::rows::{Format, Rows};
use crate::symbols::Rules;
use crate::symbols::kind::Kind;
use crate::symbols::labels::seen_from;
use crate::symbols::learn::{Background, Cover, Example, Learned, Poses};
use crate::symbols::ledger::{self, picture_source};
use crate::symbols::teach::Tally;

/// Learns a rule for each symbol of a legend, or from boxes on sheets
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog learn legend/ -o rules.pl
  glyphlog learn plan.pdf --legend 2560,110,2930,500 -o rules.pl
  glyphlog learn plan.pdf --box valve=120,80,160,110 --wrong valve=400,80,440,110 -o rules.pl
  glyphlog learn labels.csv -o rules.pl")]
pub struct Learn {
    /// A folder of CLASS.png files or CLASS/ folders, labels as CSV, COCO or YOLO, or a drawing with boxes
    #[arg(
        conflicts_with = "positive",
        default_value_if("positive", ArgPredicate::IsPresent, ".")
    )]
    examples: Vec<PathBuf>,

    /// Where to write the rules
    #[arg(short, long, value_name = "RULES.pl")]
    output: PathBuf,

    /// Find these classes only as their examples show them, not turned. The rules file remembers it
    #[arg(long, value_name = "CLASS")]
    upright: Vec<String>,

    /// Do not find these classes' mirror images. The rules file remembers it
    #[arg(long, value_name = "CLASS")]
    unmirrored: Vec<String>,

    /// The kind of rules to learn from pictures
    #[arg(long, value_enum, default_value = "auto")]
    kind: Kind,

    /// How to print each clause's cover
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    /// With --concept, cross-validate in this many folds; 0 for none
    #[arg(long, value_name = "N", default_value = "5", requires = "concept")]
    folds: usize,

    #[command(flatten)]
    contrast: Box<Contrast>,

    #[command(flatten)]
    teaching: Box<Teaching>,

    #[command(flatten)]
    selection: Selection,
}

impl Learn {
    pub fn run(self) -> Result<Status, Error> {
        if let Some(class) = &self.contrast.concept {
            let [folder] = &self.examples[..] else {
                return Err("--concept takes one folder of examples".into());
            };
            let files = self.contrast.files(folder, class)?;
            let output = OutputFile::claim_to_amend(&self.output, self.contrast.inputs(&files))?;
            let rules = (&output, self.teaching.earlier(&self.output)?);
            return (self.contrast).learn(
                class,
                &files,
                rules,
                self.folds,
                self.format,
                &self.selection,
            );
        }
        let sources = self.teaching.sources(&self.examples, &self.output)?;
        let (mut pictures, mut classes) = (Vec::new(), ledger::Sources::new());
        for folder in &sources.pictures {
            let own = classes
                .entry(picture_source(&seen_from(&self.output, folder)))
                .or_default();
            for file in inputs::examples(folder)? {
                let class = inputs::class_of(folder, &file);
                own.insert(class.clone());
                pictures.push((class, file));
            }
        }
        let files = pictures.iter().map(|(_, file)| file).chain(&self.examples);
        let output = OutputFile::claim_to_amend(&self.output, files)?;
        let mut course = Course::new(&self.selection);
        let mut lessons =
            (self.teaching).lessons(&self.output, &sources, &self.selection, &mut course)?;
        self.check_classes(&lessons, &pictures)?;
        for class in &self.upright {
            lessons.earlier.poses_of(class).upright = true;
        }
        for class in &self.unmirrored {
            lessons.earlier.poses_of(class).unmirrored = true;
        }
        let background = Background::of(&Rules::parse(
            &self.output.to_string_lossy(),
            lessons.earlier.body(),
        )?);
        let (learned, status) = self.learn_pictures(&pictures, &lessons.earlier.poses, &background);
        if learned.is_none() && !pictures.is_empty() && !lessons.has_boxes() {
            let rules = self.output.display();
            return Err(
                format!("{rules}: no rule could be learned, so nothing was written").into(),
            );
        }
        let from_pictures = learned.as_ref().map(|learned| {
            let mut held: BTreeSet<String> = classes.values().flatten().cloned().collect();
            held.retain(|class| learned.clauses.iter().all(|cover| cover.label != *class));
            FromPictures {
                sources: classes,
                text: &learned.text,
                held,
            }
        });
        let tallies = lessons.write(&output, from_pictures, course)?;

        let covers = learned.map(|learned| learned.clauses).unwrap_or_default();
        self.print(&covers, &tallies)?;
        (covers.iter()).for_each(|cover| warn(&sources.pictures[0], cover));
        Ok(status)
    }

    /// How the clauses fare on the pictures, and then on the boxes.
    fn print(&self, covers: &[Cover], tallies: &[Tally]) -> io::Result<()> {
        let mut rows = Rows::new(self.format, stdout());
        match self.format {
            Format::Jsonl => rows.write(covers)?,
            _ => rows.write(covers.iter().map(Row::from))?,
        }
        rows.finish()?;
        let mut rows = Rows::new(self.format, stdout());
        rows.write(tallies)?;
        rows.finish()
    }

    /// Refuses a class that an option names, and that can only be a slip.
    fn check_classes(
        &self,
        lessons: &Lessons,
        pictures: &[(String, PathBuf)],
    ) -> Result<(), Error> {
        let is_taught =
            |class: &str| lessons.has_class(class) || pictures.iter().any(|(own, _)| own == class);
        let mut posed = self.upright.iter().chain(&self.unmirrored);
        if let Some(class) = posed.find(|class| !is_taught(class)) {
            let source = self.examples.first().unwrap_or(&self.output).display();
            return Err(format!("{source}: there is no example of a class {class}").into());
        }
        let file = self.output.to_string_lossy();
        let known = Rules::parse(&file, lessons.earlier.body())?.classes;
        match (self.teaching.wronged())
            .find(|&class| !is_taught(class) && !known.contains_key(class))
        {
            Some(class) => {
                Err(format!("{file}: there is no class {class}, which --wrong names").into())
            }
            None => Ok(()),
        }
    }

    /// Learns from pictures, each given with its class. Reports those that cannot be used, and leaves them out.
    fn learn_pictures(
        &self,
        pictures: &[(String, PathBuf)],
        poses: &BTreeMap<String, Poses>,
        background: &Background,
    ) -> (Option<Learned>, Status) {
        let read = |(class, path): &(String, PathBuf)| {
            let page = self.selection.page(path)?;
            super::drawing::check_picture(path, &page)?;
            Ok(Example {
                poses: poses.get(class).copied().unwrap_or_default(),
                ..Example::new(class, path, page)
            })
        };
        let (examples, status) = batch::sound(pictures.par_iter().map(read).collect());
        let progress = Progress::start("learning", 2 * examples.len());
        let outcome = self.kind.learn(examples, background, || progress.advance());
        outcome.left_out.iter().for_each(message::error);
        if let Some(reason) = outcome.reason {
            message::say(&format!("learned weighted clauses, because {reason}"));
        }
        let status = if outcome.left_out.is_empty() {
            status
        } else {
            Status::Error
        };
        (outcome.learned, status)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    label: &'a str,
    literals: usize,
    positives: String,
    negatives: String,
    loses_to: String,
}

impl<'a> From<&'a Cover> for Row<'a> {
    fn from(cover: &'a Cover) -> Self {
        Self {
            label: &cover.label,
            literals: cover.literals,
            positives: format!("{} of {}", cover.positives_covered, cover.positives),
            negatives: format!("{} of {}", cover.negatives_covered, cover.negatives),
            loses_to: cover.loses_to.join(", "),
        }
    }
}

fn warn(legend: &Path, cover: &Cover) {
    if 2 * cover.positives_covered < cover.positives {
        message::warning(
            legend,
            format!(
                "the rule for {} covers only {} of its {} positives, so it will miss many: give a larger or cleaner example, or boxes on a sheet",
                cover.label, cover.positives_covered, cover.positives
            ),
        );
    }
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
