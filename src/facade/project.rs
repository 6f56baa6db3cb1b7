//! Counting and correcting a set of sheets, as the library's users do it.

use std::fmt;
use std::path::{Path, PathBuf};

use kurbo::{Point, Rect};

use super::{Error, Find};
use crate::ink::read::Document;
use crate::project::{self, Editor, Lesson, Notice, Opened, Reading, pages};
use crate::symbols::labels::{Label, LabelKind};

/// A rules file with the marks that were made for it. It counts as `glyphlog spot` does, and saves each change at once.
///
/// ```
/// use glyphlog::{Mark, Project};
///
/// let folder = tempfile::tempdir().unwrap();
/// let (rules, sheet) = (folder.path().join("plant.pl"), "examples/pipework.svg");
/// let mut project = Project::create(&rules)?;
/// project.teach(sheet, 1, &[Mark::Legend([675.0, 15.0, 885.0, 305.0])])?;
/// project.mark(sheet, 1, &[Mark::Symbol("riser".into(), [30.0, 240.0, 60.0, 260.0])])?;
///
/// let finds = Project::open(&rules)?.count(sheet)?.remove(0).finds;
/// assert_eq!(finds.iter().filter(|find| find.label == "pump").count(), 2);
/// assert!(finds.iter().any(|find| find.label == "riser" && find.by_user));
/// # Ok::<(), glyphlog::Error>(())
/// ```
pub struct Project {
    rules: PathBuf,
    opened: project::Project,
}

/// What the user says of a place on a page. A box is `[x0, y0, x1, y1]`, in the units of a [`Find`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// The box holds a symbol of this class.
    Symbol(String, [f64; 4]),
    /// The box holds no symbol of this class, or with an empty name none at all.
    Wrong(String, [f64; 4]),
    /// The box holds a legend table. Its symbols are boxed under the names beside them, and it is not counted.
    Legend([f64; 4]),
    /// Nothing in the box is counted.
    Ignore([f64; 4]),
    /// The polygon is a zone of this name.
    Zone(String, Vec<[f64; 2]>),
    /// The page counts so many times in a total.
    Times(u16),
}

/// The count of one page.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Count {
    /// Its number, from 1.
    pub page: usize,
    /// The rules' finds, less what the user rejected, plus what the user marked.
    pub finds: Vec<Find>,
    /// How many times it counts in a total.
    pub times: usize,
    /// What may make it wrong, such as a mark whose ink a revision has taken away.
    pub warnings: Vec<String>,
}

impl Mark {
    #[doc(hidden)]
    pub fn label(&self, on: &Opened, teaches: bool) -> Label {
        let boxed = |kind: LabelKind, class: &str, &[x0, y0, x1, y1]: &[f64; 4]| Label {
            kind,
            class: class.to_owned(),
            bounds: Rect { x0, y0, x1, y1 },
            is_exception: !teaches && kind.is_about_a_find(),
            origin: format!("{}: {self:?}", on.file.display()),
            ..Label::default()
        };
        let Rect { x0, y0, x1, y1 } = on.board.sheet.bounds;
        match self {
            Self::Symbol(class, bounds) => boxed(LabelKind::Symbol, class, bounds),
            Self::Wrong(class, bounds) => boxed(LabelKind::Wrong, class, bounds),
            Self::Legend(bounds) => boxed(LabelKind::Legend, "", bounds),
            Self::Ignore(bounds) => boxed(LabelKind::Ignore, "", bounds),
            Self::Times(times) => boxed(LabelKind::Times, &times.to_string(), &[x0, y0, x1, y1]),
            Self::Zone(name, corners) => Label {
                corners: corners.iter().map(|&[x, y]| Point::new(x, y)).collect(),
                ..boxed(LabelKind::Zone, name, &[0.0; 4])
            },
        }
    }
}

impl Project {
    /// Reads a rules file and its marks, and changes neither.
    pub fn open(rules: impl AsRef<Path>) -> Result<Self, Error> {
        let rules = rules.as_ref().to_owned();
        let opened = project::Project::open(&rules, None, &[]).map_err(Error::of)?;
        Ok(Self { rules, opened })
    }

    /// The same for a rules file that need not exist. It is written at the first change.
    pub fn create(rules: impl AsRef<Path>) -> Result<Self, Error> {
        let rules = rules.as_ref().to_owned();
        let opened = editor(&rules).project(false).map_err(Error::of)?;
        Ok(Self { rules, opened })
    }

    /// The names of the classes, also of those that have only marks.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.opened.classes.names()
    }

    /// Counts each page of a drawing, which is read with the options that its marks remember.
    pub fn count(&self, drawing: impl AsRef<Path>) -> Result<Vec<Count>, Error> {
        let file = drawing.as_ref();
        let document = Document::open(file).map_err(Error::of)?;
        let count = |number| {
            let reading = self.opened.reading(file, number, &Reading::default());
            let page = reading.page(&document, file, number)?;
            let findings = self
                .opened
                .count(file, &page, &pages::sheet(file, &page)?)?;
            let warnings = findings
                .notices
                .iter()
                .filter(|one| matches!(one, Notice::Warning(_)));
            Ok::<_, project::Error>(Count {
                page: number,
                times: findings.times,
                warnings: (page.warnings.iter().cloned())
                    .chain(warnings.map(|one| one.text().to_owned()))
                    .collect(),
                finds: findings.finds.into_iter().map(Find::new).collect(),
            })
        };
        (1..=document.page_count())
            .map(|number| count(number).map_err(Error::of))
            .collect()
    }

    /// Adds marks to a page. They hold for their own places, and the rules learn nothing from them.
    pub fn mark(
        &mut self,
        drawing: impl AsRef<Path>,
        page: usize,
        marks: &[Mark],
    ) -> Result<(), Error> {
        self.change(|editor, project| {
            let on = editor.open(project, drawing.as_ref(), page)?;
            editor.mark(
                &on,
                &Vec::from_iter(marks.iter().map(|mark| mark.label(&on, false))),
                &[],
            )
        })
    }

    /// Adds marks to a page, and learns the rules again, as `glyphlog learn` does.
    pub fn teach(
        &mut self,
        drawing: impl AsRef<Path>,
        page: usize,
        marks: &[Mark],
    ) -> Result<(), Error> {
        self.change(|editor, project| {
            let on = editor.open(project, drawing.as_ref(), page)?;
            let labels = marks.iter().map(|mark| mark.label(&on, true)).collect();
            editor.learn(&Lesson {
                marks: Some((on, labels)),
                ..Lesson::default()
            })
        })
    }

    /// Removes the smallest mark at a point of a page.
    pub fn unmark(
        &mut self,
        drawing: impl AsRef<Path>,
        page: usize,
        [x, y]: [f64; 2],
    ) -> Result<(), Error> {
        self.change(|editor, project| {
            let on = editor.open(project, drawing.as_ref(), page)?;
            editor.mark(&on, &[], &[Point::new(x, y)])
        })
    }

    /// Renames a class with its marks. If another class has the new name, the two are merged.
    pub fn rename_class(&mut self, old: &str, new: &str) -> Result<(), Error> {
        self.change(|editor, _| editor.edit_classes(&[(old.to_owned(), new.to_owned())], &[]))
    }

    /// Removes a class with its marks.
    pub fn remove_class(&mut self, class: &str) -> Result<(), Error> {
        self.change(|editor, _| editor.edit_classes(&[], &[class.to_owned()]))
    }

    fn change(
        &mut self,
        step: impl FnOnce(&mut Editor, &project::Project) -> Result<project::Report, project::Error>,
    ) -> Result<(), Error> {
        let mut editor = editor(&self.rules);
        step(&mut editor, &self.opened).map_err(Error::of)?;
        self.opened = editor.project(false).map_err(Error::of)?;
        Ok(())
    }
}

fn editor(rules: &Path) -> Editor {
    Editor::new(rules, None, &[], Reading::default())
}

impl fmt::Debug for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Project").field(&self.rules).finish()
    }
}
