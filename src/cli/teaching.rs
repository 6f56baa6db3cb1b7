//! The options of `learn` and `mark` that give boxes on a sheet.

use std::path::{Path, PathBuf};

use kurbo::Rect;

use super::Error;
use super::selection::{Selection, region};
use crate::project::{Classes, Editor, Lesson, Project};
use crate::symbols::labels::{self, Label, LabelKind};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Boxes on a sheet", about = None, long_about = None)]
pub struct Boxes {
    /// A symbol of the drawing, in the coordinates of the results. May be repeated
    #[arg(long = "box", value_name = "CLASS=X0,Y0,X1,Y1", value_parser = named_box, allow_hyphen_values = true)]
    symbols: Vec<(String, Rect)>,

    /// A wrong find, which is not counted. May be repeated
    #[arg(long, value_name = "[CLASS=]X0,Y0,X1,Y1", value_parser = named_box, allow_hyphen_values = true)]
    wrong: Vec<(String, Rect)>,

    /// A part of the sheet in which nothing is counted, such as the title block
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = region, allow_hyphen_values = true)]
    ignore: Vec<Rect>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Boxes on a sheet", about = None, long_about = None)]
pub struct Teaching {
    #[command(flatten)]
    pub boxes: Boxes,

    /// A legend table. Its symbols are learned under the names beside them, and it is not counted.
    /// It lies on the first drawing, and any others serve as examples
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = region, allow_hyphen_values = true)]
    legend: Vec<Rect>,

    /// The labels files box every symbol of their sheets, so any other find there is wrong
    #[arg(long)]
    complete: bool,

    /// Replace the rules file whole. Otherwise what you wrote or edited in it is kept
    #[arg(long)]
    pub fresh: bool,
}

fn named_box(text: &str) -> Result<(String, Rect), &'static str> {
    let (class, corners) = text.rsplit_once('=').unwrap_or(("", text));
    Ok((class.to_owned(), region(corners)?))
}

/// The label that an `option` gives. A project puts it on its page.
fn label(kind: LabelKind, option: &str, class: &str, bounds: Rect) -> Label {
    let Rect { x0, y0, x1, y1 } = bounds;
    Label {
        kind,
        class: class.to_owned(),
        bounds,
        origin: format!("{option} {x0},{y0},{x1},{y1}"),
        ..Label::default()
    }
}

/// What `learn` was given, by kind.
pub struct Sources {
    /// Folders or files of pictures.
    pub pictures: Vec<PathBuf>,
    pub labels: Vec<PathBuf>,
    /// The sheets that boxes lie on.
    pub drawings: Vec<PathBuf>,
}

impl Boxes {
    pub fn labels(&self) -> Vec<Label> {
        let symbols = (self.symbols.iter())
            .map(|(class, bounds)| label(LabelKind::Symbol, "--box", class, *bounds));
        let wrong = (self.wrong.iter())
            .map(|(class, bounds)| label(LabelKind::Wrong, "--wrong", class, *bounds));
        let ignored =
            (self.ignore.iter()).map(|&bounds| label(LabelKind::Ignore, "--ignore", "", bounds));
        symbols.chain(wrong).chain(ignored).collect()
    }

    /// Refuses a class after `--wrong` that neither the project nor `--box` has.
    pub fn check_wronged(&self, rules: &Path, classes: &Classes) -> Result<(), Error> {
        let boxed: Classes = self.symbols.iter().map(|(class, _)| class).collect();
        let mut named = self.wrong.iter().map(|(class, _)| class.trim());
        match named
            .find(|class| !class.is_empty() && classes.get(class).or(boxed.get(class)).is_none())
        {
            Some(class) => Err(format!(
                "{}: there is no class {class}, which --wrong names",
                rules.display()
            )
            .into()),
            None => Ok(()),
        }
    }
}

impl Teaching {
    fn labels(&self) -> Vec<Label> {
        let legends =
            (self.legend.iter()).map(|&bounds| label(LabelKind::Legend, "--legend", "", bounds));
        self.boxes.labels().into_iter().chain(legends).collect()
    }

    pub fn sources(&self, paths: &[PathBuf]) -> Result<Sources, Error> {
        let (labels, others): (Vec<_>, Vec<_>) = paths
            .iter()
            .cloned()
            .partition(|path| labels::is_labels(path));
        let has_boxes = !self.labels().is_empty();
        let (drawings, pictures): (Vec<_>, Vec<_>) = (others.into_iter())
            .partition(|path| !path.is_dir() && (has_boxes || !labels.is_empty()));
        if has_boxes && (drawings.is_empty() || (drawings.len() > 1 && self.legend.is_empty())) {
            return Err("name the one drawing that the boxes lie on, as in `glyphlog learn plan.pdf --box valve=120,80,160,110 -o rules.pl`".into());
        }
        Ok(Sources {
            pictures,
            labels,
            drawings,
        })
    }

    /// Reads the labels files, and the sheet that the boxes lie on.
    pub fn lesson(
        &self,
        sources: &Sources,
        selection: &Selection,
        project: &Project,
        editor: &mut Editor,
    ) -> Result<Lesson, Error> {
        let mut lesson = Lesson {
            is_complete: self.complete,
            is_fresh: self.fresh,
            ..Lesson::default()
        };
        for path in &sources.labels {
            let labels = labels::read(path, &sources.drawings)?;
            if labels.is_empty() && !labels::is_same_file(path, &project.marks.file) {
                return Err(format!("{}: there are no labels in it", path.display()).into());
            }
            lesson.named.push((path.clone(), labels));
        }
        let marks = self.labels();
        if !marks.is_empty() {
            editor.check_labels()?;
            lesson.marks = Some((
                editor.open(project, &sources.drawings[0], selection.first_page())?,
                marks,
            ));
            lesson.unlabelled = editor.open_unlabelled(project, &sources.drawings[1..])?;
        }
        Ok(lesson)
    }
}
