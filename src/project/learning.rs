//! Learning a project's rules again, from pictures, labels files and its own marks.
//!
//! A source takes back what it taught before, but only where it can teach that again: a class keeps its clauses
//! while one of its marks is on a sheet that is revised, lost or not read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::count::revision_notices;
use super::draft::{Draft, stamped};
use super::pages::rounded_box;
use super::store::source_name;
use super::{Editor, Error, Fate, Notice, Opened, Place, Project, Reading, Report, Step};
use crate::ink::read::Document;
use crate::symbols::labels::{Label, LabelKind, is_same_file};
use crate::symbols::learn::Poses;
use crate::symbols::ledger::Sources;

/// While no more sheets than this have marks, a correction learns from them all.
pub(super) const MOST_READ_AGAIN: usize = 8;
/// With more, it reads its own sheet and so many that show the same classes.
const WITNESSES: usize = 3;
/// Each unlabelled page is read again at every correction, and a few show enough.
const MOST_UNLABELLED: usize = 4;

/// What pictures taught.
pub struct FromPictures {
    pub sources: Sources,
    pub text: String,
    /// The classes that have pictures, but no usable one.
    pub held: BTreeSet<String>,
}

/// What there is to learn from, besides the marks that are saved.
#[derive(Default)]
pub struct Lesson {
    pub pictures: Option<FromPictures>,
    /// Labels files of other tools or projects, each with what it holds.
    pub named: Vec<(PathBuf, Vec<Label>)>,
    /// New marks, and their page.
    pub marks: Option<(Opened, Vec<Label>)>,
    /// Pages with no marks, on which the symbols are repeated.
    pub unlabelled: Vec<Opened>,
    /// The poses that some classes may not take from now on.
    pub poses: BTreeMap<String, Poses>,
    /// The labels box every symbol of their sheets.
    pub is_complete: bool,
    /// Nothing of the rules file is kept.
    pub is_fresh: bool,
}

impl Lesson {
    /// Whether it has a new box round some ink, which counts though no rule come of it.
    fn boxes_ink(&self) -> bool {
        self.marks.iter().any(|(on, marks)| {
            (marks.iter())
                .any(|one| one.kind == LabelKind::Symbol && !on.board.is_blank(one.bounds))
        })
    }
}

/// Saved marks that are ready for the teacher.
#[derive(Default)]
struct AtHand {
    /// By position.
    labels: BTreeMap<usize, (Opened, Label)>,
    /// The classes with marks that are not at hand as they were drawn. An empty name stands for all.
    held: BTreeSet<String>,
}

impl AtHand {
    fn holds(&self, class: &str) -> bool {
        self.held.contains(class) || self.held.contains("")
    }
}

impl Editor {
    /// The first few pages of some drawings, to serve as unlabelled examples, with a notice if there are more.
    pub fn open_unlabelled(
        &mut self,
        project: &Project,
        files: &[PathBuf],
    ) -> Result<Vec<Opened>, Error> {
        let mut pages = Vec::new();
        for file in files {
            pages.extend((1..=Document::open(file)?.page_count()).map(|page| (file, page)));
        }
        if pages.len() > MOST_UNLABELLED {
            self.trainer.notices.push(Notice::Note(format!(
                "the first {MOST_UNLABELLED} of the {} pages without boxes serve as examples",
                pages.len()
            )));
        }
        (pages.into_iter().take(MOST_UNLABELLED))
            .map(|(file, page)| self.open(project, file, page))
            .collect()
    }

    /// Saves the marks of a lesson and the rules that come of it, or else nothing.
    pub fn learn(&mut self, lesson: &Lesson) -> Result<Report, Error> {
        self.change(lesson.is_fresh, |editor, draft| {
            if let Some((on, marks)) = &lesson.marks {
                draft.add(on, marks)?;
            }
            for on in &lesson.unlabelled {
                let whole = Label {
                    kind: LabelKind::Unlabelled,
                    bounds: rounded_box(on.board.sheet.bounds, on.board.page.size),
                    ..Label::default()
                };
                draft.add(on, &[whole])?;
            }
            editor.teach(draft, lesson)?;
            if lesson.pictures.is_none()
                && !draft.ledger.defines_symbols()
                && !draft.stored.project.rules.defines_symbols()
                && !lesson.boxes_ink()
            {
                let causes = draft.report.causes().collect();
                return Err(Error::NothingLearned {
                    rules: editor.rules.clone(),
                    causes,
                });
            }
            Ok(())
        })
    }

    /// Adds and removes some marks of a page, and learns from that unless they are exceptions. All is saved, or nothing.
    pub fn correct(
        &mut self,
        on: &Opened,
        added: &[Label],
        removed: &[Label],
    ) -> Result<Report, Error> {
        self.change(false, |editor, draft| {
            (removed.iter()).try_for_each(|label| draft.remove_like(on, label))?;
            draft.add(on, added)?;
            let step = &draft.report.step;
            if step.teaches() && !added.iter().any(|label| label.is_exception) {
                editor.teach_marks(draft, &step.marks())?;
            }
            Ok(())
        })
    }

    /// Learns from the marks that a `step` has saved, which then stands for both.
    pub fn learn_from(&mut self, step: &mut Step) -> Result<Report, Error> {
        let report = self.change(false, |editor, draft| {
            editor.teach_marks(draft, &step.marks())
        })?;
        // If someone else came between the two, undoing must leave what they did.
        if step.after != report.step.before {
            step.before = report.step.before.clone();
        }
        step.after = report.step.after.clone();
        Ok(report)
    }

    /// Learns again from the saved marks, of which some have `changed`.
    pub(super) fn teach_marks(
        &mut self,
        draft: &mut Draft,
        changed: &[Label],
    ) -> Result<(), Error> {
        let own = self.at_hand(draft, changed)?;
        let source = source_name(&self.rules, &draft.stored.labels);
        (draft.ledger).forget_but(|other| other == source, |class| own.holds(class));
        self.run(
            draft,
            &self.labels_file(),
            own.labels.into_values().collect(),
        )
    }

    fn teach(&mut self, draft: &mut Draft, lesson: &Lesson) -> Result<(), Error> {
        draft.ledger.restrict(&lesson.poses);
        let is_correction = lesson.pictures.is_none()
            && lesson.named.is_empty()
            && lesson.poses.is_empty()
            && !lesson.is_fresh;
        let changed = if is_correction {
            draft.report.step.marks()
        } else {
            Vec::new()
        };
        let own = self.at_hand(draft, &changed)?;
        let read_from = draft.stored.project.marks.file.clone();
        let named: Vec<_> = (lesson.named.iter())
            .filter(|(path, _)| !is_same_file(path, &read_from))
            .collect();
        let names: Vec<_> = named
            .iter()
            .map(|(path, _)| source_name(&self.rules, path))
            .collect();
        let own_name = source_name(&self.rules, &draft.stored.labels);
        draft
            .ledger
            .forget(|source| names.iter().any(|name| name == source));
        (draft.ledger).forget_but(|source| source == own_name, |class| own.holds(class));
        if let Some(FromPictures {
            sources,
            text,
            held,
        }) = &lesson.pictures
        {
            let kept = held
                .iter()
                .filter(|class| draft.report.step.before.has_class(class));
            let rules = self.rules.display();
            let warning = |class| {
                Notice::Warning(format!(
                    "{rules}: {class} is kept as it was, for none of its examples could be used"
                ))
            };
            draft
                .report
                .notices
                .extend(Vec::from_iter(kept.map(warning)));
            draft.ledger.relearn(sources, text, held);
        }
        self.trainer.teacher.is_complete = lesson.is_complete;
        for (path, labels) in &named {
            let labels = self.on_their_sheets(draft, labels)?;
            self.run(draft, path, labels)?;
        }
        self.trainer.teacher.is_complete &= named.is_empty();
        self.run(
            draft,
            &self.labels_file(),
            own.labels.into_values().collect(),
        )
    }

    fn run(
        &mut self,
        draft: &mut Draft,
        source: &Path,
        mut labels: Vec<(Opened, Label)>,
    ) -> Result<(), Error> {
        labels.retain(|(_, label)| label.is_in_lessons());
        if labels.is_empty() {
            return Ok(());
        }
        let taught = (self.trainer).teach(&mut draft.ledger, &self.rules, source, &labels)?;
        let unmet = taught
            .unmet
            .into_iter()
            .map(|(at, why)| (labels[at].1.clone(), why));
        draft.report.unmet.extend(unmet);
        draft.report.tallies.extend(taught.tallies);
        Ok(())
    }

    /// How the sheet of a label is read: as it was for that label, if that is known.
    fn reading_of(&self, label: &Label) -> Reading {
        let remembered = label
            .read_with
            .parse()
            .ok()
            .filter(|_| !label.drawing.is_empty());
        remembered.unwrap_or_else(|| self.reading.clone())
    }

    /// The labels of a file that the command names, and those of the symbols in its legends.
    fn on_their_sheets(
        &mut self,
        draft: &mut Draft,
        labels: &[Label],
    ) -> Result<Vec<(Opened, Label)>, Error> {
        let (mut placed, mut entries) = (Vec::<(Opened, Label)>::new(), Vec::new());
        for label in labels {
            let is_beside = |other: &&Label| other.page == label.page && other.file == label.file;
            let opened = match placed.last() {
                Some((opened, last)) if is_beside(&last) && last.read_with == label.read_with => {
                    opened.clone()
                }
                _ => self
                    .trainer
                    .open_for(label, &label.file, &self.reading_of(label))?,
            };
            let own = opened.entries(
                label,
                labels.iter().filter(is_beside),
                &mut draft.report.notices,
            )?;
            entries.extend(own.into_iter().map(|entry| (opened.clone(), entry)));
            placed.push((opened, label.clone()));
        }
        placed.extend(entries);
        for (_, label) in placed
            .iter_mut()
            .filter(|(_, label)| label.kind.is_about_a_find() && !label.class.is_empty())
        {
            label.class = draft.stored.project.classes.add(&label.class);
        }
        Ok(placed)
    }

    /// Reads the sheets that a step has to, given the marks that it `changed`. With none, that is every sheet that teaches.
    fn at_hand(&mut self, draft: &mut Draft, changed: &[Label]) -> Result<AtHand, Error> {
        self.stamp_new_rows(draft, changed)?;
        let (marks, mut at_hand) = (&draft.stored.project.marks, AtHand::default());
        let (read, unread) = sheets_to_read(draft, changed);
        let classes = |positions: &[usize]| {
            let teaching = positions
                .iter()
                .map(|&at| &marks.labels()[at])
                .filter(|label| label.teaches());
            Vec::from_iter(teaching.map(|label| label.class.clone()))
        };
        at_hand.held.extend(classes(&unread.concat()));
        for positions in read {
            let first = &marks.labels()[positions[0]];
            let is_open = self
                .trainer
                .shelf
                .with_id(&first.drawing, first.page, &self.reading_of(first))
                .is_some();
            let as_drawn = match first.drawing.is_empty() {
                _ if is_open => Some(first.file.clone()),
                true => first.file.exists().then(|| first.file.clone()),
                false => marks.find_content(first),
            };
            if let Some(file) = as_drawn {
                for at in positions {
                    let (label, reading) =
                        (&marks.labels()[at], self.reading_of(&marks.labels()[at]));
                    let opened =
                        match self
                            .trainer
                            .shelf
                            .with_id(&label.drawing, label.page, &reading)
                        {
                            Some(opened) => opened,
                            None => self.trainer.open_for(label, &file, &reading)?,
                        };
                    if draft
                        .sheets
                        .last()
                        .is_none_or(|last| !Arc::ptr_eq(&last.board, &opened.board))
                    {
                        draft.sheets.push(opened.clone());
                    }
                    at_hand.labels.insert(at, (opened, label.clone()));
                }
                continue;
            }
            at_hand.held.extend(classes(&positions));
            let reading = Reading::default().or(self.reading_of(first));
            match self.trainer.open_for(first, &first.file, &reading) {
                Ok(opened) => {
                    let (_, followed) =
                        marks.followed(&positions, &opened.board.page, &opened.board.sheet);
                    let place = Place::of(&first.file, &opened.board.page);
                    draft
                        .report
                        .notices
                        .extend(revision_notices(&place, &followed));
                    let holding = followed
                        .into_iter()
                        .filter(|one| one.fate == Fate::Followed);
                    let on_page = holding.filter(|one| opened.bounds_of(&one.label).is_ok());
                    (at_hand.labels)
                        .extend(on_page.map(|one| (one.position, (opened.clone(), one.label))));
                }
                Err(cause) => (draft.report.notices).push(Notice::Warning(format!(
                    "{cause}; what its marks taught is kept"
                ))),
            }
        }
        Ok(at_hand)
    }

    /// Ties the rows that an older version or the user wrote to their sheets as those now are, and cuts their legends.
    fn stamp_new_rows(&mut self, draft: &mut Draft, changed: &[Label]) -> Result<(), Error> {
        let mut new = Vec::new();
        for at in sheets_to_read(draft, changed).0.concat() {
            let label = &draft.labels()[at];
            if label.drawing.is_empty() && label.file.exists() {
                let project = &draft.stored.project;
                let reading = project.reading(
                    &label.file,
                    label.page,
                    &self.reading.or(label.read_with.parse().unwrap_or_default()),
                );
                new.push((at, self.trainer.open_for(label, &label.file, &reading)?));
            }
        }
        let had_new_marks = draft.has_new_marks;
        for (at, opened) in new {
            let label = stamped(draft.labels()[at].clone(), &opened);
            let labels = draft.stored.project.marks.labels();
            let beside = labels
                .iter()
                .filter(|other| other.is_on(&label.file, label.page));
            let mut entries = opened.entries(&label, beside, &mut draft.report.notices)?;
            (entries.iter_mut())
                .for_each(|entry| entry.class = draft.stored.project.classes.add(&entry.class));
            draft.edit_marks(|labels| {
                labels[at] = label;
                labels.extend(entries);
            });
        }
        // Another tool's table is learned from, and left as it is.
        draft.has_new_marks &= had_new_marks || draft.stored.has_own_labels();
        Ok(())
    }
}

/// The positions of the marks on each page that teaches: of those pages that are read, and of the rest.
fn sheets_to_read(draft: &Draft, changed: &[Label]) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
    let labels = draft.labels();
    let mut pages = draft.stored.project.marks.by_page(0..labels.len());
    let is_uncut = |label: &Label| label.kind == LabelKind::Legend && label.drawing.is_empty();
    pages.retain(|page| {
        let mut own = page.iter().map(|&at| &labels[at]);
        own.any(|label| label.teaches() || is_uncut(label) || label.kind == LabelKind::Unlabelled)
    });
    if changed.is_empty() || pages.len() <= MOST_READ_AGAIN {
        return (pages, Vec::new());
    }
    let is_changed = |page: &Vec<usize>| {
        let first = &labels[page[0]];
        (changed.iter()).any(|label| {
            label.page == first.page && (label.drawing == first.drawing || label.file == first.file)
        })
    };
    let (mut read, mut rest): (Vec<_>, Vec<_>) = pages.into_iter().partition(is_changed);
    // A counter-example must not cost the right finds, so the sheets with most boxes of its class are heard.
    let is_witness = |label: &Label| {
        label.kind == LabelKind::Symbol
            && (changed.iter())
                .any(|own| own.teaches() && (own.class.is_empty() || own.class == label.class))
    };
    let witnessed = |page: &Vec<usize>| page.iter().filter(|&&at| is_witness(&labels[at])).count();
    rest.sort_by_cached_key(|page| Reverse(witnessed(page)));
    let heard = rest
        .iter()
        .take(WITNESSES)
        .filter(|page| witnessed(page) > 0)
        .count();
    read.extend(rest.drain(..heard));
    (read, rest)
}
