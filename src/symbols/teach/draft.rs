//! Rules in the making, with what they find on each board.

use std::collections::BTreeSet;

use kurbo::Rect;
use rayon::prelude::*;

use super::{Board, Boxed};
use crate::ink::geometry::polygon::overlap;
use crate::logic::engine::LoadError;
use crate::logic::syntax::Span;
use crate::spot::Match;
use crate::symbols::labels::Kind;
use crate::symbols::learn::header;
use crate::symbols::{Rules, Spotted};

/// Nobody draws this many boxes as corrections, so they are a data set.
const MANY_BOXES: usize = 30;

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

    /// Takes a new text, and finds what it finds.
    pub fn rewrite(&mut self, text: String) -> Result<(), LoadError> {
        if text == self.text {
            return Ok(());
        }
        let rules = Rules::parse(self.file, &text)?;
        let spotted: Vec<_> = self.boards.par_iter().map(|one| one.spot(&rules)).collect();
        self.spotted = spotted.into_iter().collect::<Result<_, _>>()?;
        (self.text, self.rules) = (text, rules);
        let winners = (self.spotted.iter().enumerate()).flat_map(|(board, spotted)| {
            spotted
                .counted(&self.rules)
                .map(move |(one, _)| (board, one))
        });
        self.finds = winners
            .map(|(board, answer)| self.found(board, answer))
            .collect();
        Ok(())
    }

    /// One of a board's answers, whether it won or not.
    pub fn found(&self, board: usize, answer: usize) -> Found {
        let measured = &self.spotted[board].matches[answer];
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
        let boxes = self.of_kind(Kind::Symbol);
        let mut drawn = boxes.filter(|(_, boxed)| !self.is_in_legend(boxed));
        drawn.nth(MANY_BOXES - 1).is_some()
    }

    pub fn is_in_legend(&self, boxed: &Boxed) -> bool {
        let mut tables = self.of_kind(Kind::Legend);
        tables.any(|(_, table)| table.holds_middle(boxed.board, boxed.bounds))
    }

    /// Where a clause stands in the text.
    pub fn span(&self, rule: usize) -> Span {
        let clause = self.rules.rules[rule].clause.term.root();
        clause.span().unwrap_or_default()
    }

    /// Whether a clause was learned from these boxes.
    pub fn is_new(&self, rule: usize) -> bool {
        rule >= self.inherited
    }

    /// The finds that lie in no box of any kind.
    pub fn unboxed(&self) -> impl Iterator<Item = &Found> {
        self.finds.iter().filter(|found| {
            !(self.boxes.iter()).any(|boxed| boxed.holds_middle(found.board, found.bounds))
        })
    }

    pub fn measured(&self, found: &Found) -> &Match {
        &self.spotted[found.board].matches[found.answer]
    }

    pub fn score(&self, found: &Found) -> f64 {
        self.measured(found).score()
    }

    /// The pen of a find's sheet, in the units of its clause. It stands for the symbol's size.
    pub fn pen_at(&self, found: &Found) -> f64 {
        self.boards[found.board].sheet.scene.pen() / self.measured(found).scale()
    }

    pub fn class(&self, rule: usize) -> &str {
        self.rules.label(self.rules.rules[rule].class)
    }

    /// The finds of any class that a box is about.
    pub fn finds_in(&self, boxed: &Boxed) -> impl Iterator<Item = &Found> {
        (self.finds.iter())
            .filter(|found| found.board == boxed.board && boxed.is_about(found.bounds))
    }

    /// The find of the box's own class.
    pub fn own_find(&self, boxed: &Boxed) -> Option<&Found> {
        let is_own = |found: &&Found| boxed.is_of(self.class(found.rule));
        let fit = |found: &&Found| overlap(found.bounds, boxed.bounds);
        (self.finds_in(boxed).filter(is_own)).max_by(|one, other| fit(one).total_cmp(&fit(other)))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (usize, &'a Boxed)> + use<'a> {
        (self.boxes.iter().enumerate()).filter(move |(_, boxed)| boxed.kind == kind)
    }

    /// Whether a find lies in a legend, or wherever else nothing is counted.
    pub fn is_uncounted(&self, board: usize, bounds: Rect) -> bool {
        self.boxes
            .iter()
            .any(|boxed| boxed.kind.is_uncounted() && boxed.holds_middle(board, bounds))
    }

    /// Takes back each new clause that finds none of its class's boxes, or more that are marked wrong,
    /// unless the class has no other.
    pub fn drop_idle_forms(&mut self) -> Result<(), LoadError> {
        let finders = self
            .of_kind(Kind::Symbol)
            .filter_map(|(_, boxed)| self.own_find(boxed));
        let helps = |&rule: &usize| {
            let [right, wrong] =
                [Kind::Symbol, Kind::Wrong].map(|kind| self.covered_by(rule, kind));
            wrong <= right
        };
        let useful: BTreeSet<usize> = (0..self.inherited)
            .chain(finders.map(|found| found.rule).filter(helps))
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
                let span = self.span(rule);
                let start = text[..span.start]
                    .rfind("\n\n")
                    .map_or(0, |blank| blank + 1);
                let end = text[span.end..]
                    .find("\n\n")
                    .map_or(text.len(), |blank| span.end + blank + 1);
                text.replace_range(start..end, "");
            }
        }
        self.rewrite(text)
    }
}
