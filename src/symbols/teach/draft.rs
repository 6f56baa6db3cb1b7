//! Rules in the making, with what they find on each board.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use kurbo::Rect;
use rayon::prelude::*;

use super::{Board, Boxed, Spotted, Tally, Taught};
use crate::ink::geometry::polygon::overlap;
use crate::logic::engine::LoadError;
use crate::symbols::Rules;
use crate::symbols::labels::Kind;
use crate::symbols::learn::{Problem, header};
use crate::symbols::measure::Measured;

pub struct Draft<'a> {
    pub file: &'a str,
    pub boards: &'a [&'a Board],
    pub boxes: &'a [Boxed],
    pub text: String,
    pub rules: Rules,
    pub spotted: Vec<Spotted>,
    pub finds: Vec<Found>,
    /// How many of the clauses were there at the start.
    inherited: usize,
}

/// A find on one of the boards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    pub board: usize,
    /// A position among the board's answers.
    pub answer: usize,
    pub rule: usize,
    /// In the file's units.
    pub bounds: Rect,
}

impl<'a> Draft<'a> {
    pub fn new(
        file: &'a str,
        base: &str,
        boards: &'a [&'a Board],
        boxes: &'a [Boxed],
    ) -> Result<Self, LoadError> {
        let mut draft = Self {
            file,
            boards,
            boxes,
            text: String::new(),
            rules: Rules::parse(file, "")?,
            spotted: Vec::new(),
            finds: Vec::new(),
            inherited: 0,
        };
        draft.rewrite(if base.is_empty() {
            header()
        } else {
            base.to_owned()
        })?;
        draft.inherited = draft.rules.rules.len();
        Ok(draft)
    }

    pub fn rewrite(&mut self, text: String) -> Result<(), LoadError> {
        let rules = Rules::parse(self.file, &text)?;
        let spotted: Vec<_> = self.boards.par_iter().map(|one| one.spot(&rules)).collect();
        self.spotted = spotted.into_iter().collect::<Result<_, _>>()?;
        (self.text, self.rules) = (text, rules);
        let winners = (self.spotted.iter().enumerate())
            .flat_map(|(board, spotted)| spotted.winners.iter().map(move |&one| (board, one)));
        self.finds = winners
            .map(|(board, answer)| self.found(board, answer))
            .collect();
        Ok(())
    }

    /// One of a board's answers, whether it won or not.
    pub fn found(&self, board: usize, answer: usize) -> Found {
        let measured = &self.spotted[board].measured[answer];
        Found {
            board,
            answer,
            rule: measured.rule,
            bounds: self.rules.find(measured, &self.boards[board].sheet).bounds,
        }
    }

    /// How many symbols of a class are boxed.
    pub fn boxes_of(&self, class: &str) -> usize {
        let boxes = self.of_kind(Kind::Symbol);
        boxes.filter(|(_, boxed)| boxed.class == class).count()
    }

    /// Whether the boxes are so many that they are no longer a few corrections.
    pub fn is_data_set(&self) -> bool {
        const MANY_BOXES: usize = 30;
        let drawn = |(_, boxed): &(usize, &Boxed)| {
            let mut tables = self.of_kind(Kind::Legend);
            !tables.any(|(_, table)| {
                table.board == boxed.board && table.bounds.contains(boxed.bounds.center())
            })
        };
        self.of_kind(Kind::Symbol)
            .filter(drawn)
            .nth(MANY_BOXES - 1)
            .is_some()
    }

    /// Whether a clause was learned from these boxes.
    pub fn is_new(&self, rule: usize) -> bool {
        rule >= self.inherited
    }

    /// The finds that lie in no box of any kind.
    pub fn unboxed(&self) -> impl Iterator<Item = &Found> {
        self.finds.iter().filter(|found| {
            let mut boxes = self.boxes.iter().filter(|boxed| boxed.board == found.board);
            !boxes.any(|boxed| boxed.bounds.contains(found.bounds.center()))
        })
    }

    pub fn measured(&self, found: &Found) -> &Measured {
        &self.spotted[found.board].measured[found.answer]
    }

    pub fn class(&self, rule: usize) -> &str {
        self.rules.label(self.rules.rules[rule].class)
    }

    /// The finds of any class that a box is about.
    pub fn finds_in(&self, boxed: &Boxed) -> impl Iterator<Item = &Found> {
        (self.finds.iter())
            .filter(|found| found.board == boxed.board && boxed.is_about(found.bounds))
    }

    /// The find of the box's own class. A wrong box with no class is about any.
    pub fn own_find(&self, boxed: &Boxed) -> Option<&Found> {
        let is_own =
            |found: &&Found| boxed.class.is_empty() || self.class(found.rule) == boxed.class;
        let fit = |found: &&Found| overlap(found.bounds, boxed.bounds);
        (self.finds_in(boxed).filter(is_own)).max_by(|one, other| fit(one).total_cmp(&fit(other)))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (usize, &'a Boxed)> + use<'a> {
        (self.boxes.iter().enumerate()).filter(move |(_, boxed)| boxed.kind == kind)
    }

    /// Whether a find lies in a legend, or wherever else nothing is counted.
    pub fn is_uncounted(&self, found: &Found) -> bool {
        self.boxes.iter().any(|boxed| {
            boxed.kind.is_uncounted()
                && boxed.board == found.board
                && boxed.bounds.contains(found.bounds.center())
        })
    }

    /// Takes back each new clause that finds none of its class's boxes, unless the class has no other.
    pub fn drop_idle_forms(&mut self) -> Result<(), LoadError> {
        let finders = self
            .of_kind(Kind::Symbol)
            .filter_map(|(_, boxed)| self.own_find(boxed));
        let useful: BTreeSet<usize> = (0..self.inherited)
            .chain(finders.map(|found| found.rule))
            .collect();
        let mut text = self.text.clone();
        for rule in (0..self.rules.rules.len())
            .rev()
            .filter(|rule| !useful.contains(rule))
        {
            if useful
                .iter()
                .any(|&other| self.class(other) == self.class(rule))
            {
                let span = self.rules.rules[rule]
                    .clause
                    .term
                    .root()
                    .span()
                    .unwrap_or_default();
                let start = text[..span.start]
                    .rfind("\n\n")
                    .map_or(0, |blank| blank + 1);
                let end = text[span.end..]
                    .find("\n\n")
                    .map_or(text.len(), |blank| span.end + blank + 1);
                text.replace_range(start..end, "");
            }
        }
        if text == self.text {
            Ok(())
        } else {
            self.rewrite(text)
        }
    }

    /// The result, given why some boxes gave no clause.
    pub fn finish(self, problems: &BTreeMap<usize, Problem>) -> Taught {
        let said = |kind| {
            self.of_kind(kind)
                .filter(|(_, boxed)| !boxed.class.is_empty())
        };
        let classes = said(Kind::Symbol).chain(said(Kind::Wrong));
        let classes: IndexSet<&str> = classes.map(|(_, boxed)| &*boxed.class).collect();
        let missed = self.of_kind(Kind::Symbol).filter_map(|(index, boxed)| {
            let reason = match (problems.get(&index), self.finds_in(boxed).next()) {
                _ if self.own_find(boxed).is_some() => return None,
                (Some(problem), _) => problem.to_string(),
                (_, Some(rival)) => format!("it cannot be told from {}", self.class(rival.rule)),
                _ => "no rule could be learned that finds it: box a cleaner one".to_owned(),
            };
            Some((
                index,
                format!("{} is not found here: {reason}", boxed.class),
            ))
        });
        let kept = self.of_kind(Kind::Wrong).filter_map(|(index, boxed)| {
            let class = self.class(self.own_find(boxed)?.rule);
            Some((
                index,
                format!("{class} is still found here: nothing tells it from the right ones"),
            ))
        });
        Taught {
            tallies: classes.into_iter().map(|class| self.tally(class)).collect(),
            unmet: missed.chain(kept).collect(),
            text: self.with_covers(),
        }
    }

    /// How many boxes of a kind a class has, and the rule that finds each one that is found.
    fn cover(&self, class: &str, kind: Kind) -> (usize, Vec<usize>) {
        let own = || self.of_kind(kind).filter(|(_, boxed)| boxed.class == class);
        let finds = own().filter_map(|(_, boxed)| self.own_find(boxed));
        (own().count(), finds.map(|found| found.rule).collect())
    }

    fn tally(&self, class: &str) -> Tally {
        let [right, wrong] = [Kind::Symbol, Kind::Wrong].map(|kind| self.cover(class, kind));
        let rules = 0..self.rules.rules.len();
        let is_counted =
            |found: &&Found| self.class(found.rule) == class && !self.is_uncounted(found);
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

    /// The text, with a line over each new clause that says what it covers.
    fn with_covers(&self) -> String {
        let mut text = self.text.clone();
        for rule in (self.inherited..self.rules.rules.len()).rev() {
            let [(own, boxes), (wrong, marked)] = [Kind::Symbol, Kind::Wrong].map(|kind| {
                let (count, finders) = self.cover(self.class(rule), kind);
                (finders.iter().filter(|&&one| one == rule).count(), count)
            });
            let start = self.rules.rules[rule].clause.term.root().span();
            text.insert_str(
                start.unwrap_or_default().start,
                &format!(
                    "% Covers {own} of {boxes} boxes and {wrong} of {marked} finds marked wrong.\n"
                ),
            );
        }
        text
    }
}
