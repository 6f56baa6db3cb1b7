//! `glyphlog learn`

use std::io;
use std::path::PathBuf;

use clap::builder::ArgPredicate;
use serde::Serialize;

use super::concept::Contrast;
use super::output::{OutputFile, stdout};
use super::progress::Progress;
use super::selection::Selection;
use super::teaching::Teaching;
use super::{Error, Status, message};
use crate::project::{self, Editor, Lesson, Picture, Project, Study};
use crate::report::rows::{Format, Rows};
use crate::symbols::kind::RulesKind;
use crate::symbols::learn::Cover;
use crate::symbols::teach::Tally;

/// Learns a rule for each symbol of a legend, or from boxes on sheets
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog learn legend/ -o rules.pl
  glyphlog learn legend.pdf plan.pdf --legend 2560,110,2930,500 -o rules.pl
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
    kind: RulesKind,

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
            pictures.extend(Picture::all_in(folder)?);
        }
        let files = pictures.iter().map(|one| one.drawing.path());
        OutputFile::check_to_amend(
            &self.output,
            files.chain(self.examples.iter().map(PathBuf::as_path)),
        )?;
        // All that can be wrong is looked at before any learning, so that a mistake costs no wait.
        let project = editor.project(self.teaching.fresh)?;
        if self.examples.is_empty() && !project.marks.file.exists() {
            return Err("name what to learn from: a folder of pictures, a labels file, or a drawing with --box or --legend".into());
        }
        let mut lesson = self
            .teaching
            .lesson(&sources, &self.selection, &project, &mut editor)?;
        let poses = [&self.upright[..], &self.unmirrored];
        (lesson.deny_poses(&project, &pictures, poses)).map_err(|class| {
            let source = self.examples.first().unwrap_or(&self.output).display();
            format!("{source}: there is no example of a class {class}")
        })?;
        let pictured = pictures.iter().map(|one| one.class.as_str());
        let classes = project.classes.names().chain(pictured).collect();
        self.teaching.boxes.check_wronged(&self.output, &classes)?;
        let study = self.study(&mut lesson, &project, &pictures);
        if lesson.is_empty() && !pictures.is_empty() {
            let (rules, causes) = (self.output, Vec::new());
            return Err(project::Error::NothingLearned { rules, causes }.into());
        }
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

        self.print(&study.covers, &report.tallies)?;
        for warning in study.warnings() {
            message::warning(&sources.pictures[0], warning);
        }
        Ok(if study.left_out.is_empty() {
            Status::Done
        } else {
            Status::Error
        })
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

    /// Learns from the pictures. Reports those that cannot be used, and leaves them out.
    fn study(&self, lesson: &mut Lesson, project: &Project, pictures: &[Picture]) -> Study {
        let progress = Progress::start("learning", 2 * pictures.len());
        let study = lesson.study(
            (project, &self.output),
            pictures,
            self.kind,
            |drawing| self.selection.page(drawing.path()),
            || progress.advance(),
        );
        study.left_out.iter().for_each(message::error);
        if let Some(reason) = &study.reason {
            message::say(&format!("learned weighted clauses, because {reason}"));
        }
        study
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
