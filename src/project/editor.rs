//! Changing a project: its marks and its classes, one step at a time.
//!
//! Each step takes a lock, starts from what is on disk, and starts again if an editor has saved a file meanwhile.

use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kurbo::Point;

use super::count::revision_notices;
use super::draft::Draft;
use super::files::lock_beside;
use super::following::{SAME_SHEET, carried};
use super::store::{Stored, labels_beside};
use super::trainer::Trainer;
use super::{Error, Fate, Notice, Opened, Place, Placed, Project, Reading, Shelf};
use crate::symbols::labels::{Label, LabelKind};
use crate::symbols::ledger::{Change, Ledger};
use crate::symbols::teach::Tally;

/// A step is tried so many times while the files keep changing under it.
const ATTEMPTS: usize = 5;

/// The way to change a project. It keeps the sheets that it has read.
pub struct Editor {
    pub(super) rules: PathBuf,
    labels: Option<PathBuf>,
    drawings: Vec<PathBuf>,
    /// The options that were given, for pages whose marks remember none.
    pub(super) reading: Reading,
    pub(super) trainer: Trainer,
    /// Once it is set, no step is saved.
    pub stop: Arc<AtomicBool>,
}

/// What a step did.
#[derive(Default)]
pub struct Report {
    /// How each class fares on its boxes, if the step learned.
    pub tallies: Vec<Tally>,
    /// The marks that the rules do not bear out, each with the reason.
    pub unmet: Vec<(Label, String)>,
    pub changes: Vec<(String, Change)>,
    pub notices: Vec<Notice>,
    pub step: Step,
}

impl Report {
    /// Where each unmet mark came from, and why it is unmet.
    pub fn causes(&self) -> impl Iterator<Item = String> {
        (self.unmet.iter()).map(|(label, why)| format!("{}: {why}", label.origin))
    }
}

/// What it takes to undo a step.
#[derive(Clone, Default)]
pub struct Step {
    pub(super) added: Vec<Label>,
    /// Each with the position that it had.
    pub(super) removed: Vec<(usize, Label)>,
    pub(super) before: Ledger,
    pub(super) after: Ledger,
    /// It renamed or removed a class, whose clauses its marks may not be able to teach again.
    pub(super) is_of_classes: bool,
}

impl Step {
    /// The marks that it added or removed.
    pub(super) fn marks(&self) -> Vec<Label> {
        let removed = self.removed.iter().map(|(_, label)| label);
        self.added.iter().chain(removed).cloned().collect()
    }

    /// Whether it changed a mark that learning heeds.
    pub fn teaches(&self) -> bool {
        self.marks().iter().any(Label::is_in_lessons)
    }

    /// Whether the rules had any text before it.
    pub fn had_rules(&self) -> bool {
        !self.before.body().is_empty()
    }
}

impl Editor {
    /// For the `rules` with the marks in `labels`, or else their own. Neither file need exist.
    pub fn new(
        rules: &Path,
        labels: Option<&Path>,
        drawings: &[PathBuf],
        reading: Reading,
    ) -> Self {
        Self {
            rules: rules.to_owned(),
            labels: labels.map(Path::to_owned),
            drawings: drawings.to_vec(),
            reading,
            trainer: Trainer::default(),
            stop: Arc::default(),
        }
    }

    /// The same, keeping its sheets on a `shelf` that others use too.
    pub fn sharing(mut self, shelf: &Shelf) -> Self {
        self.trainer.shelf = shelf.clone();
        self
    }

    /// Where marks are saved.
    pub fn labels_file(&self) -> PathBuf {
        self.labels
            .clone()
            .unwrap_or_else(|| labels_beside(&self.rules))
    }

    fn stored(&self, is_fresh: bool) -> Result<Stored, Error> {
        Stored::read_to_amend(
            &self.rules,
            self.labels.as_deref(),
            &self.drawings,
            is_fresh,
        )
    }

    /// The project as it now is, or as it would be with its rules started afresh.
    pub fn project(&self, is_fresh: bool) -> Result<Project, Error> {
        Ok(self.stored(is_fresh)?.project)
    }

    /// Refuses a labels file that marks cannot be added to.
    pub fn check_labels(&self) -> Result<(), Error> {
        match self.stored(true)? {
            stored if stored.has_own_labels() => Ok(()),
            stored => Err(Error::ForeignLabels(stored.labels)),
        }
    }

    /// Reads a page to mark, with the options that it was read with before.
    pub fn open(&mut self, project: &Project, file: &Path, page: usize) -> Result<Opened, Error> {
        self.trainer
            .open(file, page, &project.reading(file, page, &self.reading))
    }

    /// Adds some marks to a page, and removes the smallest mark at each of some points. The rules learn nothing.
    pub fn mark(
        &mut self,
        on: &Opened,
        added: &[Label],
        removed: &[Point],
    ) -> Result<Report, Error> {
        self.change(false, |_, draft| {
            removed
                .iter()
                .try_for_each(|&point| draft.remove_at(on, point))?;
            draft.add(on, added)
        })
    }

    /// Gives a page the marks of an `old` revision that goes by another name. Those whose ink is gone are reported.
    pub fn carry(&mut self, old: &Opened, new: &Opened) -> Result<Report, Error> {
        self.change(false, |_, draft| {
            let (marks, place) = (draft.placed(old), Place::of(&new.file, &new.board.page));
            let (share, followed) = carried(old.revision(), &marks, new.revision());
            if share < SAME_SHEET {
                return Err(Error::Unaligned {
                    old: old.file.clone(),
                    new: new.file.clone(),
                    page: place.number,
                });
            }
            draft
                .report
                .notices
                .extend(revision_notices(&place, &followed));
            let holding = followed
                .into_iter()
                .filter(|one| one.fate == Fate::Followed && new.bounds_of(&one.label).is_ok());
            // A legend's symbols come along as they were named, so it is not read again.
            let kept = |Placed { label, .. }| Label {
                kind: if label.kind == LabelKind::Legend {
                    LabelKind::Ignore
                } else {
                    label.kind
                },
                ..label
            };
            draft.add(new, &Vec::from_iter(holding.map(kept)))
        })
    }

    /// Takes back a step. What others have marked, learned or edited since then stays. To redo it, take back this one.
    pub fn undo(&mut self, step: &Step) -> Result<Report, Error> {
        self.change(false, |editor, draft| {
            draft.take_back_marks(step);
            draft.report.step.is_of_classes = step.is_of_classes;
            if draft.ledger == step.after {
                draft.ledger = step.before.clone();
            } else if step.before.body() != step.after.body() {
                if step.is_of_classes {
                    return Err(Error::EditedSince(editor.rules.clone()));
                }
                draft.ledger.take_back(&step.before, &step.after);
                editor.teach_marks(draft, &step.marks())?;
            }
            Ok(())
        })
    }

    /// Renames the first class of each pair, and then removes some, with their marks. A name that is taken merges the two.
    pub fn edit_classes(
        &mut self,
        renamed: &[(String, String)],
        removed: &[String],
    ) -> Result<Report, Error> {
        self.change(false, |_, draft| {
            draft.report.step.is_of_classes = true;
            (renamed.iter()).try_for_each(|(old, new)| draft.rename_class(old, new.trim()))?;
            removed
                .iter()
                .try_for_each(|class| draft.remove_class(class))
        })
    }

    /// Changes the rules alone.
    pub fn edit_rules(
        &mut self,
        is_fresh: bool,
        edit: impl Fn(&mut Ledger),
    ) -> Result<Report, Error> {
        self.change(is_fresh, |_, draft| {
            edit(&mut draft.ledger);
            Ok(())
        })
    }

    /// Makes one step, which is saved whole or not at all.
    pub(super) fn change(
        &mut self,
        is_fresh: bool,
        mut edit: impl FnMut(&mut Self, &mut Draft) -> Result<(), Error>,
    ) -> Result<Report, Error> {
        let _lock = lock_beside(&self.rules)?;
        for _ in 0..ATTEMPTS {
            let mut draft = Draft::new(self.stored(is_fresh)?);
            edit(self, &mut draft)?;
            if self.stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted(self.rules.clone()));
            }
            if draft.stored.is_current()? {
                let mut report = draft.save()?;
                report.notices.splice(..0, take(&mut self.trainer.notices));
                return Ok(report);
            }
        }
        Err(Error::Unsettled(self.rules.clone()))
    }
}
