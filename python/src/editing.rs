//! What changes a project's files. Each call is one step of an [`Editor`], which saves nothing after Ctrl-C.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glyphlog::project::{
    self, Classes, Editor, Lesson, Opened, Picture, Reading, Report, Snapshot,
};
use glyphlog::symbols::kind::RulesKind;
use glyphlog::symbols::labels::{self, Label};
use glyphlog::{ErrorKind, Mark};
use kurbo::Point;
use pyo3::prelude::*;

use crate::drawing::{Drawing, Leaf, Options};
use crate::failure::Failure;
use crate::job::{self, Job};
use crate::rows::Rows;

type Corners = [f64; 4];

/// What the user says of one page.
#[derive(FromPyObject)]
pub struct Marks {
    drawing: Drawing,
    page: usize,
    boxes: Vec<(String, Corners)>,
    wrong: Vec<(String, Corners)>,
    legends: Vec<Corners>,
    ignore: Vec<Corners>,
    zones: Vec<(String, Vec<[f64; 2]>)>,
    times: Option<u16>,
    remove: Vec<[f64; 2]>,
}

impl Marks {
    /// The page, and its labels.
    fn open(
        &self,
        editor: &mut Editor,
        (project, rules): (&project::Project, &Path),
        teaches: bool,
    ) -> Result<(Opened, Vec<Label>), Failure> {
        let boxed: Classes = self.boxes.iter().map(|(class, _)| class).collect();
        for (class, _) in &self.wrong {
            if !class.is_empty() && boxed.get(class).is_none() {
                class_in(project, class)?;
            }
        }
        editor.check_labels()?;
        let on = editor.open(project, &self.drawing.0.file_beside(rules)?, self.page)?;
        let marks = (self.boxes.iter().cloned())
            .map(|(class, bounds)| Mark::Symbol(class, bounds))
            .chain((self.wrong.iter().cloned()).map(|(class, bounds)| Mark::Wrong(class, bounds)))
            .chain(self.ignore.iter().copied().map(Mark::Ignore))
            .chain(self.legends.iter().copied().map(Mark::Legend))
            .chain((self.zones.iter().cloned()).map(|(name, corners)| Mark::Zone(name, corners)))
            .chain(self.times.map(Mark::Times));
        let labels = marks.map(|mark| mark.label(&on, teaches)).collect();
        Ok((on, labels))
    }
}

/// A class as the project spells it.
pub fn class_in<'a>(project: &'a project::Project, name: &str) -> Result<&'a str, Failure> {
    project.classes.get(name).ok_or_else(|| {
        let known = Vec::from_iter(project.classes.names()).join(", ");
        let cause = format!("there is no class {name}; the classes are {known}");
        Failure::new(ErrorKind::Class, cause)
    })
}

fn editor(job: &Job, rules: &Path, reading: Reading) -> Editor {
    let mut editor = Editor::new(rules, None, &[], reading);
    editor.stop = Arc::clone(&job.stop);
    editor
}

fn tell(job: &Job, report: &Report) {
    job.tell(report.notices.iter().cloned());
    job.warn(report.causes());
}

/// All that one call learns from.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Teaching {
    /// Folders of pictures, and labels files.
    paths: Vec<PathBuf>,
    pictures: Vec<(String, Drawing)>,
    marks: Vec<Marks>,
    weighted: Option<bool>,
    upright: Vec<String>,
    unmirrored: Vec<String>,
    complete: bool,
}

/// Gives a row for each clause from pictures, and then for each class from boxes.
#[pyfunction]
pub fn learn(
    py: Python<'_>,
    rules: PathBuf,
    teaching: Teaching,
    options: Options,
) -> PyResult<Rows> {
    let reading = options.reading()?;
    job::run(py, move |job| {
        let (labelled, folders): (Vec<_>, Vec<_>) =
            (teaching.paths.iter().cloned()).partition(|path| labels::is_labels(path));
        let mut editor = editor(job, &rules, reading.clone());
        let project = editor.project(false)?;
        let mut lesson = Lesson {
            is_complete: teaching.complete,
            ..Lesson::default()
        };
        for path in labelled {
            let labels = labels::read(&path, &[]).map_err(project::Error::from)?;
            lesson.named.push((path, labels));
        }
        let given =
            (teaching.pictures.iter().cloned()).map(|(class, one)| Picture::new(class, one.0));
        let mut pictures = Vec::from_iter(given);
        for folder in folders {
            pictures.extend(Picture::all_in(&folder)?);
        }
        let open = |marks: &Marks| marks.open(&mut editor, (&project, &rules), true);
        let mut pages = teaching
            .marks
            .iter()
            .map(open)
            .collect::<Result<Vec<_>, _>>()?;
        if pages.len() == 1 {
            lesson.marks = pages.pop();
        }
        // A lesson has one page of new marks, so those of several are saved first.
        for (on, labels) in &pages {
            tell(job, &editor.mark(on, labels, &[])?);
        }
        let project = if pages.is_empty() {
            project
        } else {
            editor.project(false)?
        };
        let mut rows = study(
            job,
            &mut lesson,
            (&project, &rules),
            &pictures,
            &teaching,
            &reading,
        )?;
        let report = editor.learn(&lesson)?;
        tell(job, &report);
        rows.append(Rows::of(&report.tallies));
        Ok(rows)
    })
}

/// Puts the poses and what the pictures teach in a lesson.
fn study(
    job: &Job,
    lesson: &mut Lesson,
    place @ (project, rules): (&project::Project, &Path),
    pictures: &[Picture],
    teaching: &Teaching,
    reading: &Reading,
) -> Result<Rows, Failure> {
    let poses = [&teaching.upright[..], &teaching.unmirrored];
    (lesson.deny_poses(project, pictures, poses)).map_err(|class| {
        Failure::new(
            ErrorKind::Class,
            format!("there is no example of a class {class}"),
        )
    })?;
    let kind = match teaching.weighted {
        None => RulesKind::Auto,
        Some(true) => RulesKind::Weighted,
        Some(false) => RulesKind::Definitions,
    };
    let read = |drawing: &project::Drawing| {
        let document = drawing.open()?;
        Leaf::chosen(job, (drawing.clone(), &document), None, reading.clone()).read(job, &document)
    };
    let study = lesson.study(place, pictures, kind, read, || job.check());
    if lesson.is_empty() && !pictures.is_empty() {
        let (rules, causes) = (rules.to_owned(), study.left_out);
        return Err(project::Error::NothingLearned { rules, causes }.into());
    }
    job.warn(study.left_out.iter().chain(&study.warnings()));
    job.tell(study.reason.iter().map(|reason| {
        project::Notice::Note(format!("learned weighted clauses, because {reason}"))
    }));
    Ok(Rows::of(&study.covers))
}

#[pyfunction]
pub fn mark(py: Python<'_>, rules: PathBuf, pages: Vec<Marks>, options: Options) -> PyResult<()> {
    let reading = options.reading()?;
    job::run(py, move |job| {
        let mut editor = editor(job, &rules, reading);
        let project = editor.project(false)?;
        for marks in pages {
            let (on, labels) = marks.open(&mut editor, (&project, &rules), false)?;
            let removed = Vec::from_iter(marks.remove.iter().map(|&[x, y]| Point::new(x, y)));
            tell(job, &editor.mark(&on, &labels, &removed)?);
        }
        Ok(())
    })
}

#[pyfunction]
pub fn edit_classes(
    py: Python<'_>,
    rules: PathBuf,
    renamed: Vec<(String, String)>,
    removed: Vec<String>,
) -> PyResult<()> {
    job::run(py, move |job| {
        let mut editor = editor(job, &rules, Reading::default());
        tell(job, &editor.edit_classes(&renamed, &removed)?);
        Ok(())
    })
}

#[pyfunction]
pub fn save(py: Python<'_>, rules: PathBuf, packed: &[u8], force: bool) -> PyResult<()> {
    let packed = packed.to_vec();
    job::run(py, move |job| {
        let mut editor = editor(job, &rules, Reading::default());
        tell(
            job,
            &editor.replace(&Snapshot::from_bytes(&packed)?, force)?,
        );
        Ok(())
    })
}
