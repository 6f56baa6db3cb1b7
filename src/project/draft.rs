//! A project in the middle of a step: changing its marks, and saving it.

use kurbo::Point;

use super::following::Print;
use super::store::{Stored, source_name};
use super::{Error, Fate, Opened, Placed, Report, Step};
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::{greatest, least};
use crate::symbols::Rules;
use crate::symbols::labels::{Label, LabelKind};
use crate::symbols::ledger::Ledger;

pub(super) struct Draft {
    pub stored: Stored,
    pub ledger: Ledger,
    pub report: Report,
    pub has_new_marks: bool,
    /// The sheets at hand, whose prints are kept with their marks.
    pub sheets: Vec<Opened>,
}

impl Draft {
    pub fn new(stored: Stored) -> Self {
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
            has_new_marks: stored.has_moved_marks(),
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

    pub fn placed(&self, on: &Opened) -> Vec<Placed> {
        (self.stored.project.marks).on(&on.file, &on.id, &on.board.page, &on.board.sheet)
    }

    pub fn remove(&mut self, mut positions: Vec<usize>) {
        positions.sort_unstable();
        positions.dedup();
        let take = |labels: &mut Vec<Label>| {
            Vec::from_iter(positions.iter().rev().map(|&at| (at, labels.remove(at))))
        };
        let removed = self.edit_marks(take);
        self.report.step.removed.extend(removed);
    }

    pub fn remove_at(&mut self, on: &Opened, point: Point) -> Result<(), Error> {
        let placed = self.placed(on).into_iter();
        let there =
            placed.filter(|one| !one.label.kind.is_of_a_page() && one.label.contains(point));
        let smallest = least(there, |one| one.label.bounds.area());
        self.remove(vec![smallest.ok_or_else(|| no_mark(on, point))?.position]);
        Ok(())
    }

    /// Removes the mark that has the kind, the class and the box of `like`. A legend takes its symbols with it.
    pub fn remove_like(&mut self, on: &Opened, like: &Label) -> Result<(), Error> {
        /// The box may have been rounded on its way.
        const SAME_BOX: f64 = 0.9;
        let (placed, shared) = (self.placed(on), |one: &&Placed| {
            overlap(one.label.bounds, like.bounds)
        });
        let alike = (placed.iter())
            .filter(|one| (one.label.kind, &one.label.class) == (like.kind, &like.class));
        let own = greatest(alike, shared).filter(|one| shared(one) >= SAME_BOX);
        let own = own.ok_or_else(|| no_mark(on, like.bounds.center().round()))?;
        let is_entry = |one: &&Placed| {
            (like.kind, one.label.kind) == (LabelKind::Legend, LabelKind::Symbol)
                && own.label.contains(one.label.bounds.center())
        };
        let all = placed.iter().filter(is_entry).chain([own]);
        self.remove(all.map(|one| one.position).collect());
        Ok(())
    }

    /// Takes out the marks that a step added and puts back those that it removed, unless someone has marked the place since.
    pub fn take_back_marks(&mut self, step: &Step) {
        let is_beside =
            |one: &Label, other: &Label| (&one.drawing, one.page) == (&other.drawing, other.page);
        let mut positions = Vec::new();
        for added in &step.added {
            let is_it = |&at: &usize| {
                let label = &self.labels()[at];
                is_beside(label, added)
                    && (label.kind, &label.class, label.bounds)
                        == (added.kind, &added.class, added.bounds)
                    && !positions.contains(&at)
            };
            positions.extend((0..self.labels().len()).rfind(is_it));
        }
        self.remove(positions);
        let is_free = |(_, old): &&(usize, Label)| {
            !(self.labels().iter()).any(|label| is_beside(label, old) && label.replaces(old))
        };
        let restored: Vec<_> = step.removed.iter().rev().filter(is_free).collect();
        self.edit_marks(|labels| {
            for (position, old) in &restored {
                labels.insert(labels.len().min(*position), old.clone());
            }
        });
        (self.report.step.added).extend(restored.into_iter().map(|(_, old)| old.clone()));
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
            if label.kind == LabelKind::Symbol
                || (label.kind == LabelKind::Wrong && classes.get(&label.class).is_some())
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

    pub fn save(mut self) -> Result<Report, Error> {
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

fn no_mark(on: &Opened, Point { x, y }: Point) -> Error {
    let (file, page) = (on.file.clone(), on.board.page.number);
    Error::NoMark { file, page, x, y }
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
