//! How the finished rules fare on the boxes.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::Boxed;
use super::draft::{Draft, Found};
use crate::symbols::labels::LabelKind;
use crate::symbols::learn::Problem;

/// Rules, and how they fare on the boxes.
pub struct Taught {
    pub text: String,
    pub tallies: Vec<Tally>,
    /// The positions of the boxes that the rules do not bear out, each with the reason.
    pub unmet: Vec<(usize, String)>,
}

/// How one class fares.
#[derive(Clone, Debug, Serialize)]
pub struct Tally {
    pub label: String,
    pub clauses: usize,
    pub boxes: usize,
    pub boxes_found: usize,
    pub marked_wrong: usize,
    pub still_found: usize,
    /// On all the sheets that have boxes.
    pub finds: usize,
}

impl Draft<'_> {
    /// The result, given why some boxes gave no clause.
    pub fn finish(self, problems: &BTreeMap<usize, Problem>) -> Taught {
        let said = |kind| {
            self.of_kind(kind)
                .filter(|(_, boxed)| !boxed.class.is_empty())
        };
        let classes = said(LabelKind::Symbol).chain(said(LabelKind::Wrong));
        let classes: IndexSet<&str> = classes.map(|(_, boxed)| &*boxed.class).collect();
        let missed = self
            .of_kind(LabelKind::Symbol)
            .filter_map(|(index, boxed)| {
                let reason = match (problems.get(&index), self.finds_in(boxed).next()) {
                    _ if self.is_found(boxed) => return None,
                    (Some(problem), _) => problem.to_string(),
                    (_, Some(rival)) => {
                        format!("it cannot be told from {}", self.class(rival.rule))
                    }
                    _ => "no rule could be learned that finds it: box a cleaner one".to_owned(),
                };
                Some((
                    index,
                    format!("{} is counted here only by its box: {reason}", boxed.class),
                ))
            });
        let kept = self.of_kind(LabelKind::Wrong).filter_map(|(index, boxed)| {
            let defined = self.own_find(boxed).map(|found| self.class(found.rule));
            let class = defined.or_else(|| Some(&self.voted_in(boxed)?.label))?;
            let reason = match defined.is_some() || self.rules.is_sketched(class) {
                true => "nothing tells it from the right ones",
                false => {
                    "weighted clauses with no sketches learn nothing from it, so learn them again"
                }
            };
            Some((
                index,
                format!("{class} is left out here only by its mark: {reason}"),
            ))
        });
        let unknown = said(LabelKind::Wrong)
            .filter(|(_, boxed)| !self.rules.classes.contains_key(&boxed.class))
            .map(|(index, boxed)| (index, format!("the rules have no class {}", boxed.class)));
        Taught {
            tallies: classes.into_iter().map(|class| self.tally(class)).collect(),
            unmet: missed.chain(kept).chain(unknown).collect(),
            text: self.annotated(|rule| self.covers(rule)),
        }
    }

    /// Whether the rules find a box's own class in it.
    fn is_found(&self, boxed: &Boxed) -> bool {
        self.own_find(boxed).is_some() || self.voted_in(boxed).is_some()
    }

    /// How many boxes of a kind a class has, and the rule that finds each one that is found.
    fn cover(&self, class: &str, kind: LabelKind) -> (usize, Vec<usize>) {
        let own = || self.of_kind(kind).filter(|(_, boxed)| boxed.class == class);
        let finds = own().filter_map(|(_, boxed)| self.own_find(boxed));
        (own().count(), finds.map(|found| found.rule).collect())
    }

    fn tally(&self, class: &str) -> Tally {
        let [right, wrong] = [LabelKind::Symbol, LabelKind::Wrong].map(|kind| {
            let own = || self.of_kind(kind).filter(|(_, boxed)| boxed.class == class);
            (
                own().count(),
                own().filter(|(_, boxed)| self.is_found(boxed)).count(),
            )
        });
        let voted = self.voted.iter().enumerate().flat_map(|(board, finds)| {
            (finds.iter())
                .filter(move |find| find.label == class && !self.is_uncounted(board, find.bounds))
        });
        let rules = 0..self.rules.rules.len();
        let is_counted = |found: &&Found| {
            self.class(found.rule) == class && !self.is_uncounted(found.board, found.bounds)
        };
        Tally {
            label: class.to_owned(),
            clauses: rules.filter(|&rule| self.class(rule) == class).count()
                + self.rules.sketches_of(class).len(),
            boxes: right.0,
            boxes_found: right.1,
            marked_wrong: wrong.0,
            still_found: wrong.1,
            finds: self.finds.iter().filter(is_counted).count() + voted.count(),
        }
    }

    /// How many of its class's boxes of one kind a clause finds.
    pub(super) fn covered_by(&self, rule: usize, kind: LabelKind) -> usize {
        let (_, finders) = self.cover(self.class(rule), kind);
        finders.iter().filter(|&&one| one == rule).count()
    }

    /// The line that stands over a new clause.
    fn covers(&self, rule: usize) -> String {
        let [(own, boxes), (wrong, marked)] = [LabelKind::Symbol, LabelKind::Wrong].map(|kind| {
            (
                self.covered_by(rule, kind),
                self.cover(self.class(rule), kind).0,
            )
        });
        format!("% Covers {own} of {boxes} boxes and {wrong} of {marked} finds marked wrong.\n")
    }
}
