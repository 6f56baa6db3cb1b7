//! Changing a project: its marks and its classes, one step at a time.
//!
//! Each step takes a lock, starts from what is on disk, and starts again if an editor has saved a file meanwhile.

use std::mem::take;
use std::path::{Path, PathBuf};

use kurbo::Point;

use super::count::revision_notices;
use super::course::Course;
use super::files::lock_beside;
use super::following::{Print, SAME_SHEET, carried};
use super::store::{Stored, labels_beside, source_name};
use super::{Error, Fate, Notice, Opened, Place, Placed, Project, Reading};
use crate::ink::geometry::least;
use crate::symbols::Rules;
use crate::symbols::labels::{Kind, Label, class_key};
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
    pub(super) course: Course,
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

/// What it takes to undo a step.
#[derive(Clone, Default)]
pub struct Step {
    pub(super) added: Vec<Label>,
    /// Each with the position that it had.
    pub(super) removed: Vec<(usize, Label)>,
    pub(super) before: Ledger,
    pub(super) after: Ledger,
}

impl Step {
    /// The marks that it added or removed.
    pub(super) fn marks(&self) -> Vec<Label> {
        let removed = self.removed.iter().map(|(_, label)| label);
        self.added.iter().chain(removed).cloned().collect()
    }

    /// Whether it changed a mark that learning heeds.
    pub fn teaches(&self) -> bool {
        (self.marks().iter()).any(|label| label.teaches() || label.kind.is_uncounted())
    }

    /// Whether the rules had any text before it.
    pub fn had_rules(&self) -> bool {
        !self.before.body().is_empty()
    }
}

/// A project in the middle of a step.
pub(super) struct Draft {
    pub stored: Stored,
    pub ledger: Ledger,
    pub report: Report,
    pub has_new_marks: bool,
    /// The sheets at hand, whose prints are kept with their marks.
    pub sheets: Vec<Opened>,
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
            course: Course::default(),
        }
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
        self.course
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
                kind: if label.kind == Kind::Legend {
                    Kind::Ignore
                } else {
                    label.kind
                },
                ..label
            };
            draft.add(new, &Vec::from_iter(holding.map(kept)))
        })
    }

    /// Takes back a step. What others have marked, learned or edited since then stays.
    pub fn undo(&mut self, step: &Step) -> Result<Report, Error> {
        self.change(false, |editor, draft| {
            draft.edit_marks(|labels| take_back_marks(labels, step));
            if draft.ledger == step.after {
                draft.ledger = step.before.clone();
            } else if step.before.body() != step.after.body() {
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
            if draft.stored.is_current()? {
                let mut report = draft.save()?;
                report.notices.splice(..0, take(&mut self.course.notices));
                return Ok(report);
            }
        }
        Err(Error::Unsettled(self.rules.clone()))
    }
}

/// Takes out the marks that a step added and puts back those that it removed, unless someone has marked the place since.
fn take_back_marks(labels: &mut Vec<Label>, step: &Step) {
    let is_beside =
        |one: &Label, other: &Label| (&one.drawing, one.page) == (&other.drawing, other.page);
    for added in &step.added {
        let is_it = |label: &Label| {
            is_beside(label, added)
                && (label.kind, &label.class, label.bounds)
                    == (added.kind, &added.class, added.bounds)
        };
        if let Some(at) = labels.iter().rposition(is_it) {
            labels.remove(at);
        }
    }
    for (position, old) in step.removed.iter().rev() {
        if !labels
            .iter()
            .any(|label| is_beside(label, old) && label.replaces(old))
        {
            labels.insert(labels.len().min(*position), old.clone());
        }
    }
}

impl Draft {
    fn new(stored: Stored) -> Self {
        let (mut ledger, own) = (
            stored.project.ledger.clone(),
            source_name(&stored.rules, &stored.labels),
        );
        match &stored.former_source {
            Some(former) => ledger.move_source(former, &own),
            // What a lost labels file taught must not be taken back by a new one of its name.
            None if !stored.labels.exists() => ledger.set_aside(&own),
            None => {}
        }
        let step = Step {
            before: ledger.clone(),
            ..Step::default()
        };
        Self {
            has_new_marks: stored.project.marks.file != stored.labels,
            report: Report {
                step,
                ..Report::default()
            },
            sheets: Vec::new(),
            stored,
            ledger,
        }
    }

    pub fn labels(&self) -> &[Label] {
        self.stored.project.marks.labels()
    }

    pub fn edit_marks<T>(&mut self, edit: impl FnOnce(&mut Vec<Label>) -> T) -> T {
        self.has_new_marks = true;
        self.stored.project.marks.edit(edit)
    }

    fn placed(&self, on: &Opened) -> Vec<Placed> {
        (self.stored.project.marks).on(&on.file, &on.id, &on.board.page, &on.board.sheet)
    }

    fn remove(&mut self, mut positions: Vec<usize>) {
        positions.sort_unstable();
        positions.dedup();
        let take = |labels: &mut Vec<Label>| {
            Vec::from_iter(positions.iter().rev().map(|&at| (at, labels.remove(at))))
        };
        let removed = self.edit_marks(take);
        self.report.step.removed.extend(removed);
    }

    fn remove_at(&mut self, on: &Opened, point: Point) -> Result<(), Error> {
        let placed = self.placed(on).into_iter();
        let there = placed.filter(|one| one.label.kind != Kind::Times && one.label.contains(point));
        let Some(smallest) = least(there, |one| one.label.bounds.area()) else {
            let (file, page) = (on.file.clone(), on.board.page.number);
            return Err(Error::NoMark {
                file,
                page,
                x: point.x,
                y: point.y,
            });
        };
        self.remove(vec![smallest.position]);
        Ok(())
    }

    /// Adds marks in place of any that they repeat or contradict, whose notes they take. A legend brings its symbols.
    pub fn add(&mut self, on: &Opened, given: &[Label]) -> Result<(), Error> {
        let placed = self.placed(on);
        // The marks of a lost sheet that this one has inherited are its own from now on.
        if let Some(lost) = placed
            .iter()
            .find(|one| one.fate != Fate::Drawn && !one.label.file.exists())
        {
            self.edit_marks(|labels| {
                (labels
                    .iter_mut()
                    .filter(|label| label.file == lost.label.file))
                .for_each(|label| label.file.clone_from(&on.file));
            });
        }
        let holding = placed
            .iter()
            .filter(|one| one.fate != Fate::Lost)
            .map(|one| &one.label);
        let known: Vec<Label> = holding.chain(given).cloned().collect();
        let mut added: Vec<Label> = Vec::new();
        for label in given {
            let label = stamped(label.clone(), on).checked()?;
            on.bounds_of(&label)?;
            let entries =
                on.entries(&label, known.iter().chain(&added), &mut self.report.notices)?;
            added.retain(|earlier| !label.replaces(earlier));
            added.extend([label].into_iter().chain(entries));
        }
        let mut replaced = Vec::new();
        for label in &mut added {
            let classes = &mut self.stored.project.classes;
            if label.kind == Kind::Symbol
                || (label.kind == Kind::Wrong && classes.get(&label.class).is_some())
            {
                label.class = classes.add(&label.class);
            }
            for old in &placed {
                if label.replaces(&old.label) {
                    label.notes.clone_from(&old.label.notes);
                    replaced.push(old.position);
                }
            }
        }
        self.remove(replaced);
        self.edit_marks(|labels| labels.extend_from_slice(&added));
        self.report.step.added.extend(added);
        self.sheets.push(on.clone());
        Ok(())
    }

    /// The spellings that the rules and the marks have for a class.
    fn spellings(&self, class: &str) -> Result<Vec<String>, Error> {
        let rules = Rules::parse(&self.stored.rules.to_string_lossy(), self.ledger.body())?;
        let marked = self
            .labels()
            .iter()
            .filter(|label| label.kind.is_about_a_find());
        let mut all = Vec::from_iter(
            rules
                .classes
                .keys()
                .chain(marked.map(|label| &label.class))
                .cloned(),
        );
        all.retain(|name| !name.is_empty());
        all.sort();
        all.dedup();
        let own = Vec::from_iter(
            all.iter()
                .filter(|name| class_key(name) == class_key(class))
                .cloned(),
        );
        if own.is_empty() {
            return Err(Error::NoClass {
                rules: self.stored.rules.clone(),
                class: class.to_owned(),
                known: all.join(", "),
            });
        }
        if own
            .iter()
            .any(|name| rules.classes.contains_key(name) && !self.ledger.has_class(name))
        {
            return Err(self.refusal(
                class,
                "is defined in a file that these rules consult, so change it there",
            ));
        }
        Ok(own)
    }

    fn refusal(&self, class: &str, cause: &'static str) -> Error {
        Error::Class {
            rules: self.stored.rules.clone(),
            class: class.to_owned(),
            cause,
        }
    }

    fn rename_class(&mut self, old: &str, new: &str) -> Result<(), Error> {
        if new.is_empty() || new.contains(char::is_control) {
            return Err(self.refusal(old, "needs a new name that is one line of text"));
        }
        let spellings = self.spellings(old)?;
        let taken = match self.spellings(new) {
            Ok(taken) if class_key(old) != class_key(new) => taken.into_iter().next(),
            Ok(_) | Err(Error::NoClass { .. }) => None,
            Err(other) => return Err(other),
        };
        let new = taken.as_deref().unwrap_or(new);
        for old in spellings.iter().filter(|old| *old != new) {
            let is_merged = self.ledger.has_class(old) && self.ledger.has_class(new);
            if is_merged && (self.ledger.weighs(old) || self.ledger.weighs(new)) {
                return Err(self.refusal(old, "cannot be merged, for weighted clauses do not add up: put the pictures of both in one folder, and learn again"));
            }
            self.ledger.rename(old, new);
        }
        let is_own =
            |label: &Label| label.kind.is_about_a_find() && spellings.contains(&label.class);
        if self.labels().iter().any(is_own) {
            self.edit_marks(|labels| {
                (labels.iter_mut().filter(|label| is_own(label)))
                    .for_each(|label| new.clone_into(&mut label.class));
            });
        }
        Ok(())
    }

    fn remove_class(&mut self, class: &str) -> Result<(), Error> {
        let spellings = self.spellings(class)?;
        spellings.iter().for_each(|name| self.ledger.remove(name));
        let is_own =
            |label: &Label| label.kind.is_about_a_find() && spellings.contains(&label.class);
        let own: Vec<usize> = (0..self.labels().len())
            .filter(|&at| is_own(&self.labels()[at]))
            .collect();
        if !own.is_empty() {
            self.remove(own);
        }
        Ok(())
    }

    fn save(mut self) -> Result<Report, Error> {
        let Stored { rules, labels, .. } = &self.stored;
        if self.has_new_marks && !self.stored.has_own_labels() {
            return Err(Error::ForeignLabels(labels.clone()));
        }
        // A step must not leave rules that cannot be read, as by removing a class that another calls on.
        if self.ledger.body() != self.report.step.before.body() {
            Rules::parse(&rules.to_string_lossy(), self.ledger.body())?;
        }
        let has_marks = !self.labels().is_empty();
        if self.has_new_marks || labels.exists() {
            self.ledger
                .name_marks(&source_name(rules, labels), has_marks);
        } else if self.ledger == self.report.step.before {
            self.ledger = self.stored.project.ledger.clone();
        }
        self.sheets
            .iter()
            .try_for_each(|opened| self.save_print(opened))?;
        self.stored.write(&self.ledger, self.has_new_marks)?;
        self.report.changes = self.ledger.changes_since(&self.report.step.before);
        self.report.step.after = self.ledger;
        Ok(self.report)
    }

    /// It is written before the marks that need it, and only ever grows.
    fn save_print(&self, Opened { id, board, .. }: &Opened) -> Result<(), Error> {
        let own = self
            .labels()
            .iter()
            .filter(|label| label.drawing == *id && label.page == board.page.number);
        let Some(first) = own.clone().next().filter(|_| !id.is_empty()) else {
            return Ok(());
        };
        let place = Print::place(&self.stored.labels, first);
        let old = Print::load(&place);
        let mut print = old
            .clone()
            .unwrap_or_else(|| Print::of(&board.page, &board.sheet));
        let is_read = |label: &&Label| board.sheet.bounds.contains(label.bounds.center());
        own.filter(is_read)
            .for_each(|label| print.add(&board.sheet, label));
        if old.as_ref() == Some(&print) {
            Ok(())
        } else {
            print.save(&place)
        }
    }
}

/// A label as it is saved for a page: with the page's content and options.
pub(super) fn stamped(label: Label, on: &Opened) -> Label {
    Label {
        file: on.file.clone(),
        page: on.board.page.number,
        drawing: on.id.clone(),
        read_with: on.reading.to_string(),
        ..label
    }
}
