//! The sheets that are open for teaching, and running the teacher on labels that lie on them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kurbo::Rect;

use super::pages::rounded_box;
use super::store::source_name;
use super::{Error, Notice, Reading, Revision, Shelf};
use crate::symbols::labels::{Label, LabelKind};
use crate::symbols::ledger::Ledger;
use crate::symbols::teach::{Board, Boxed, Taught, Teacher, legend};

/// One page as it was when it was read, whatever has become of its file since.
#[derive(Clone)]
pub struct Opened {
    pub file: PathBuf,
    /// That of the file's content.
    pub id: String,
    pub reading: Reading,
    pub board: Arc<Board>,
}

impl Opened {
    /// The same content under another name.
    pub(super) fn named(self, file: &Path) -> Self {
        Self {
            file: file.to_owned(),
            ..self
        }
    }

    pub(super) fn revision(&self) -> Revision<'_> {
        Revision {
            file: &self.file,
            page: &self.board.page,
            sheet: &self.board.sheet,
        }
    }

    /// The part of a label's box that is on the page, in the file's units.
    pub(super) fn bounds_of(&self, label: &Label) -> Result<Rect, Error> {
        let page = self.board.sheet.bounds;
        let bounds = label.bounds_on(&self.board.page).intersect(page);
        if bounds.area() <= 0.0 {
            return Err(Error::OffPage {
                origin: label.origin.clone(),
                page: page.round(),
            });
        }
        Ok(bounds)
    }

    /// A label for each symbol of a legend `table`, unless some of the page's `labels` lie in it already.
    pub(super) fn entries<'a>(
        &self,
        table: &Label,
        labels: impl IntoIterator<Item = &'a Label>,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<Label>, Error> {
        let is_entry = |label: &Label| {
            label.kind == LabelKind::Symbol && table.bounds.contains(label.bounds.center())
        };
        if table.kind != LabelKind::Legend || labels.into_iter().any(is_entry) {
            return Ok(Vec::new());
        }
        let legend = legend(&self.board, self.bounds_of(table)?);
        if legend.entries.is_empty() {
            let remarks = legend.warnings.iter().map(|warning| format!(". {warning}"));
            return Err(Error::EmptyLegend {
                origin: table.origin.clone(),
                remarks: remarks.collect(),
            });
        }
        notices.extend(legend.warnings.into_iter().map(Notice::Warning));
        let entry = |(class, bounds)| Label {
            kind: LabelKind::Symbol,
            class,
            bounds: rounded_box(bounds, self.board.page.size),
            notes: Vec::new(),
            ..table.clone()
        };
        Ok(legend.entries.into_iter().map(entry).collect())
    }
}

/// The sheets that have been read, and what has been learned on them.
#[derive(Default)]
pub struct Trainer {
    pub teacher: Teacher,
    /// What reading them had to say, until someone has been told.
    pub notices: Vec<Notice>,
    pub shelf: Shelf,
}

impl Trainer {
    pub fn open(&mut self, file: &Path, number: usize, reading: &Reading) -> Result<Opened, Error> {
        if let Some(opened) = self.shelf.get(file, number, reading) {
            return Ok(opened);
        }
        let opened = self.shelf.open(file, number, reading)?;
        let warning = |text| Notice::Warning(format!("{}: page {number}: {text}", file.display()));
        (self.notices).extend(opened.board.page.warnings.iter().map(warning));
        Ok(opened)
    }

    /// The same for the sheet of a label, which errors name.
    pub fn open_for(
        &mut self,
        label: &Label,
        file: &Path,
        reading: &Reading,
    ) -> Result<Opened, Error> {
        let fault = |cause: Error| Error::SheetOfLabel {
            origin: label.origin.clone(),
            cause: cause.into(),
        };
        self.open(file, label.page, reading).map_err(fault)
    }

    /// Adds to the rules of `ledger`, which are in the file `rules`, what some `labels` of a `source` teach.
    pub fn teach(
        &mut self,
        ledger: &mut Ledger,
        rules: &Path,
        source: &Path,
        labels: &[(Opened, Label)],
    ) -> Result<Taught, Error> {
        let (mut boards, mut boxes) = (Vec::<&Board>::new(), Vec::new());
        for (opened, label) in labels {
            let known = boards
                .iter()
                .position(|&other| std::ptr::eq(other, &*opened.board));
            let boxed = Boxed {
                board: known.unwrap_or(boards.len()),
                kind: label.kind,
                class: label.class.clone(),
                bounds: opened.bounds_of(label)?,
            };
            boxes.extend((label.kind != LabelKind::Unlabelled).then_some(boxed));
            boards.extend(known.is_none().then_some(&*opened.board));
        }
        self.teacher.poses.clone_from(&ledger.poses);
        let taught =
            (self.teacher).teach(&rules.to_string_lossy(), ledger.body(), &boards, &boxes)?;
        ledger.record(&source_name(rules, source), &taught.text);
        Ok(taught)
    }
}
