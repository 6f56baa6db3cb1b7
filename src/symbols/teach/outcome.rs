//! How the finished rules fare on the boxes.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::draft::{Draft, Found};
use crate::logic::engine::LoadError;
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
    pub fn finish(self, problems: &BTreeMap<usize, Problem>) -> Result<Taught, LoadError> {
        let voted = self.wrongly_voted()?;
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
                    _ if self.own_find(boxed).is_some() => return None,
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
            let class = self.class(self.own_find(boxed)?.rule);
            Some((
                index,
                format!("{class} is left out here only by its mark: nothing tells it from the right ones"),
            ))
        });
        let unknown = said(LabelKind::Wrong)
            .filter(|(_, boxed)| !self.rules.classes.contains_key(&boxed.class))
            .map(|(index, boxed)| (index, format!("the rules have no class {}", boxed.class)));
        let outvoted = voted.iter().map(|(&index, class)| {
            let advice = "edit its weights or add examples";
            (index, format!("{class} is left out here only by its mark: weighted clauses learn nothing from a wrong find, so {advice}"))
        });
        let tally = |class| {
            let mut tally = self.tally(class);
            tally.still_found += voted
                .keys()
                .filter(|&&index| self.boxes[index].class == class)
                .count();
            tally
        };
        Ok(Taught {
            tallies: classes.into_iter().map(tally).collect(),
            unmet: missed.chain(kept).chain(unknown).chain(outvoted).collect(),
            text: self.annotated(|rule| self.covers(rule)),
        })
    }

    /// The boxes that mark a find of weighted clauses as wrong, each with the find's class.
    fn wrongly_voted(&self) -> Result<BTreeMap<usize, String>, LoadError> {
        let mut voted = BTreeMap::new();
        for (number, (board, spotted)) in self.boards.iter().zip(&self.spotted).enumerate() {
            let mut marked: Vec<_> = self.of_kind(LabelKind::Wrong).collect();
            marked.retain(|(_, boxed)| boxed.board == number && self.own_find(boxed).is_none());
            if marked.is_empty() || !self.rules.weighs(None) {
                continue;
            }
            let mut finds = board.finds(&self.rules, spotted)?;
            finds.retain(|find| !self.is_uncounted(number, find.bounds));
            for (index, boxed) in marked {
                let own = finds
                    .iter()
                    .find(|find| boxed.is_of(&find.label) && boxed.is_about(find.bounds));
                voted.extend(own.map(|find| (index, find.label.clone())));
            }
        }
        Ok(voted)
    }

    /// How many boxes of a kind a class has, and the rule that finds each one that is found.
    fn cover(&self, class: &str, kind: LabelKind) -> (usize, Vec<usize>) {
        let own = || self.of_kind(kind).filter(|(_, boxed)| boxed.class == class);
        let finds = own().filter_map(|(_, boxed)| self.own_find(boxed));
        (own().count(), finds.map(|found| found.rule).collect())
    }

    fn tally(&self, class: &str) -> Tally {
        let [right, wrong] =
            [LabelKind::Symbol, LabelKind::Wrong].map(|kind| self.cover(class, kind));
        let rules = 0..self.rules.rules.len();
        let is_counted = |found: &&Found| {
            self.class(found.rule) == class && !self.is_uncounted(found.board, found.bounds)
        };
        Tally {
            label: class.to_owned(),
            clauses: rules.filter(|&rule| self.class(rule) == class).count(),
            boxes: right.0,
            boxes_found: right.1.len(),
            marked_wrong: wrong.0,
            still_found: wrong.1.len(),
            finds: self.finds.iter().filter(is_counted).count(),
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
