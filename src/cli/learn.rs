//! `glyphlog learn`

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::ArgPredicate;
use rayon::prelude::*;
use serde::Serialize;

use super::concept::Contrast;
use super::output::{OutputFile, stdout};
use super::progress::Progress;
use super::selection::Selection;
use super::teaching::Teaching;
use super::{Error, Status, batch, inputs, message};
use crate::project::{self, Classes, Editor, FromPictures, Lesson};
use crate::report::rows::{Format, Rows};
use crate::symbols::kind::Kind;
use crate::symbols::labels::{self, seen_from};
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
            OutputFile::check_to_amend(&self.output, self.contrast.inputs(&files))?;
            return (self.contrast).learn(
                class,
                &files,
                (&self.output, self.teaching.fresh),
                self.folds,
                self.format,
                &self.selection,
            );
        }
        let sources = self.teaching.sources(&self.examples)?;
        let mut editor = Editor::new(
            &self.output,
            None,
            &sources.drawings,
            self.selection.reading(),
        );
        let mut pictures = Vec::new();
        for folder in &sources.pictures {
            pictures.extend(
                inputs::examples(folder)?
                    .into_iter()
                    .map(|file| (folder, file)),
            );
        }
        OutputFile::check_to_amend(
            &self.output,
            pictures.iter().map(|(_, file)| file).chain(&self.examples),
        )?;
        // All that can be wrong is looked at before any learning, so that a mistake costs no wait.
        let project = editor.project(self.teaching.fresh)?;
        if self.examples.is_empty() && !project.marks.file.exists() {
            return Err("name what to learn from: a folder of pictures, a labels file, or a drawing with --box or --legend".into());
        }
        let mut lesson = self
            .teaching
            .lesson(&sources, &self.selection, &project, &mut editor)?;
        let (mut classes, mut shown) = (project.classes.clone(), ledger::Sources::new());
        let named = |(folder, file): (&PathBuf, PathBuf)| {
            let class = classes.add(&inputs::class_of(folder, &file));
            let source = picture_source(&seen_from(&self.output, folder));
            shown.entry(source).or_default().insert(class.clone());
            (class, file)
        };
        let pictures: Vec<_> = pictures.into_iter().map(named).collect();
        let saved = project.marks.labels().iter();
        self.name_poses(&mut lesson, saved, &pictures, classes)?;
        let (mut ledger, background) = (project.ledger, Background::of(&project.rules));
        ledger.restrict(&lesson.poses);
        let (learned, status) = self.learn_pictures(&pictures, &ledger.poses, &background);
        if learned.is_none()
            && !pictures.is_empty()
            && lesson.marks.is_none()
            && lesson.named.is_empty()
        {
            let (rules, causes) = (self.output, Vec::new());
            return Err(project::Error::NothingLearned { rules, causes }.into());
        }
        lesson.pictures = learned.as_ref().map(|learned| {
            let mut held: BTreeSet<String> = shown.values().flatten().cloned().collect();
            held.retain(|class| learned.clauses.iter().all(|cover| cover.label != *class));
            FromPictures {
                sources: shown,
                text: learned.text.clone(),
                held,
            }
        });
        let progress = Progress::start("learning from boxes", 1);
        let report = editor.learn(&lesson)?;
        drop(progress);
        message::notices(&report.notices);
        message::warnings(report.causes());
        if lesson.marks.is_some() {
            message::say(&format!(
                "The boxes are saved in {}.",
                editor.labels_file().display()
            ));
        }
        message::changes(&report);

        let covers = learned.map(|learned| learned.clauses).unwrap_or_default();
        self.print(&covers, &report.tallies)?;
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

    /// Gives a lesson the poses that the options name. Refuses a class in an option that can only be a slip.
    fn name_poses<'a>(
        &self,
        lesson: &mut Lesson,
        saved: impl Iterator<Item = &'a labels::Label>,
        pictures: &[(String, PathBuf)],
        mut classes: Classes,
    ) -> Result<(), Error> {
        let boxed = |label: &labels::Label| {
            (label.kind == labels::Kind::Symbol).then(|| label.class.clone())
        };
        let named = lesson.named.iter().flat_map(|(_, labels)| labels);
        let given = named.chain(lesson.marks.iter().flat_map(|(_, labels)| labels));
        let taught = (saved.filter_map(boxed).chain(given.filter_map(boxed)))
            .chain(pictures.iter().map(|(class, _)| class.clone()));
        let taught: Classes = taught.map(|class| classes.add(&class)).collect();
        for (options, is_upright) in [(&self.upright, true), (&self.unmirrored, false)] {
            for class in options {
                let source = self.examples.first().unwrap_or(&self.output).display();
                let class = (taught.get(class))
                    .ok_or_else(|| format!("{source}: there is no example of a class {class}"))?;
                let poses = lesson.poses.entry(class.to_owned()).or_default();
                *(if is_upright {
                    &mut poses.upright
                } else {
                    &mut poses.unmirrored
                }) = true;
            }
        }
        self.teaching.boxes.check_wronged(&self.output, &classes)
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
