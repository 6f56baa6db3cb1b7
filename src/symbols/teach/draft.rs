//! Rules in the making, with what they find on each board.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use kurbo::Rect;
use rayon::prelude::*;

use super::board::Signed;
use super::{Board, Boxed};
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::{BoxIndex, greatest};
use crate::logic::engine::LoadError;
use crate::logic::syntax::Span;
use crate::model::Cost;
use crate::spot::Match;
use crate::symbols::labels::{LabelKind, is_about};
use crate::symbols::learn::header;
use crate::symbols::{Find, Rules, Spotted};

/// A box whose match scores less still gets a clause of its own, for its like may score less again.
const WELL_FOUND: f64 = 0.7;
/// A match with this much less merit than another has nearly as good a claim to the ink.
const CLOSE: f64 = 0.1;
/// Two tracings of one symbol may each lack this share of the other's ink, and explain only this share of it.
const SPECK: f64 = 0.04;
const AS_MUCH: f64 = 0.8;
/// Neither lacks this share of one whole part.
const A_PART: f64 = 0.25;

pub struct Draft<'a> {
    pub file: &'a str,
    pub boards: &'a [&'a Board],
    pub boxes: &'a [Boxed],
    pub text: String,
    pub rules: Rules,
    pub spotted: Vec<Spotted>,
    pub finds: Vec<Found>,
    /// For each board, the finds that votes made.
    pub voted: Vec<Vec<Find>>,
    /// For each unlabelled board whose scale is known, its pixels to one unit of the rules.
    pub scales: BTreeMap<usize, f64>,
    /// The first box of each class has been learned from, and the others are now.
    pub is_correcting: bool,
    /// For each board, the matches that score enough to count, whether they win or not.
    matches: Vec<(Vec<Found>, BoxIndex)>,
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
            voted: Vec::new(),
            scales: BTreeMap::new(),
            is_correcting: false,
            matches: Vec::new(),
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
        let signed = Signed::new(&rules);
        let spotted: Vec<_> =
            (self.boards.par_iter().map(|one| one.spot_signed(&signed))).collect();
        self.spotted = spotted.into_iter().collect::<Result<_, _>>()?;
        (self.text, self.rules) = (text, rules);
        let voted = |(board, spotted): (&&Board, &Spotted)| {
            let finds = self.rules.voted_finds(spotted, &board.sheet).into_iter();
            finds.filter(|find| find.counted).collect()
        };
        self.voted = self.boards.iter().zip(&self.spotted).map(voted).collect();
        let winners = (self.spotted.iter().enumerate()).flat_map(|(board, spotted)| {
            spotted
                .counted(&self.rules)
                .map(move |(one, _)| (board, one))
        });
        self.finds = winners
            .map(|(board, answer)| self.found(board, answer))
            .collect();
        let indexed = |(board, spotted): (usize, &Spotted)| {
            let counting =
                (0..spotted.matches.len()).filter(|&at| self.rules.may_count(&spotted.matches[at]));
            let matches: Vec<Found> = counting.map(|answer| self.found(board, answer)).collect();
            let index = BoxIndex::new(matches.iter().map(|found| found.bounds));
            (matches, index)
        };
        self.matches = self.spotted.iter().enumerate().map(indexed).collect();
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

    /// Whether a class has nothing but its first box, and has learned all that this can teach.
    pub fn is_settled(&self, class: &str) -> bool {
        let mut own = (self.of_kind(LabelKind::Symbol)).filter(|(_, boxed)| boxed.class == class);
        self.is_correcting && own.nth(1).is_none()
    }

    /// How many times larger a symbol of the board `home` is on another `board`, if its repeats are sought there.
    pub fn enlargement(&self, home: usize, board: usize) -> Option<f64> {
        /// A data set may have hundreds of sheets, and a few show enough.
        const NEIGHBOURS: usize = 2;
        let zoom = |board: usize| self.boards[board].page.zoom;
        match self.scales.get(&board) {
            Some(scale) => Some(scale / zoom(home)),
            None => {
                (home.abs_diff(board) <= NEIGHBOURS && zoom(home) == zoom(board)).then_some(1.0)
            }
        }
    }

    pub fn matches_touching(&self, board: usize, bounds: Rect) -> impl Iterator<Item = Found> {
        let (matches, index) = &self.matches[board];
        let mut near: Vec<usize> = index.touching(bounds).collect();
        near.sort_unstable();
        near.into_iter().map(|at| matches[at])
    }

    pub fn merit(&self, found: &Found) -> f64 {
        self.rules.merit(self.measured(found))
    }

    /// Each clause's best match in a box, the best first.
    pub fn matches_in(&self, boxed: &Boxed) -> Vec<Found> {
        let near = self.matches_touching(boxed.board, boxed.bounds);
        let mut matches: Vec<Found> = near.filter(|found| boxed.is_about(found.bounds)).collect();
        matches.sort_by(|one, other| self.merit(other).total_cmp(&self.merit(one)));
        let mut seen = BTreeSet::new();
        matches.retain(|found| seen.insert(found.rule));
        matches
    }

    /// The matches at the place of one, itself among them.
    pub fn rivals_of(&self, found: &Found) -> impl Iterator<Item = Found> {
        (self.matches_touching(found.board, found.bounds))
            .filter(|other| is_about(found.bounds, other.bounds))
    }

    /// The matches that have their middles in the box of one.
    pub fn matches_within(&self, found: &Found) -> impl Iterator<Item = Found> {
        (self.matches_touching(found.board, found.bounds))
            .filter(|other| found.bounds.contains(other.bounds.center()))
    }

    /// Whether a `class` would take a find's ink if the find gave way.
    pub fn is_contested(&self, found: &Found, class: &str) -> bool {
        let (own, least) = (
            self.class(found.rule),
            AS_MUCH * self.measured(found).explained,
        );
        let rivals = self.rivals_of(found).filter(|other| {
            self.class(other.rule) != own && self.measured(other).explained >= least
        });
        greatest(rivals, |one| self.merit(one)).is_some_and(|next| self.class(next.rule) == class)
    }

    /// Whether a match in a box of another class asks for the same ink as that class does.
    pub fn is_twin(&self, found: &Found, boxed: &Boxed) -> bool {
        let best = |boxed: &Boxed, class: &str| {
            self.matches_in(boxed)
                .into_iter()
                .find(|one| self.class(one.rule) == class)
        };
        let fits_as_well = |other: &Found, own: &Found| {
            let [other, own] = [other, own].map(|one| self.measured(one));
            other.explained > AS_MUCH * own.explained
                && other.costs[Cost::Missing] < own.costs[Cost::Missing] + SPECK
                && other.costs[Cost::Weakest] < own.costs[Cost::Weakest] + A_PART
        };
        let Some(rightful) = best(boxed, &boxed.class) else {
            return true;
        };
        let class = self.class(found.rule);
        let mut own = self
            .of_kind(LabelKind::Symbol)
            .filter(|(_, own)| own.class == class);
        let is_mutual = |(_, own): (usize, &Boxed)| {
            (best(own, &boxed.class).zip(best(own, class)))
                .is_none_or(|(other, own)| fits_as_well(&other, &own))
        };
        let is_refused = |own: &Boxed| best(own, &boxed.class).is_none();
        fits_as_well(found, &rightful)
            && own.any(|one| is_mutual(one) && (!is_refused(one.1) || self.reads(rightful.rule)))
    }

    /// Whether a clause asks what is written at its symbol.
    pub fn reads(&self, rule: usize) -> bool {
        let mut parts = self.rules.rules[rule].clause.term.root().subterms();
        parts.any(|part| matches!(part.functor(), Some(("reads" | "letters_within", 4))))
    }

    /// Whether a clause of a box's class fits it well, and about as well as any other.
    pub fn explains(&self, boxed: &Boxed) -> bool {
        let matches = self.matches_in(boxed);
        let own = matches
            .iter()
            .find(|one| self.class(one.rule) == boxed.class);
        own.is_some_and(|own| {
            self.score(own) >= WELL_FOUND && self.merit(own) >= self.merit(&matches[0]) - CLOSE
        })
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

    pub fn of_kind(&self, kind: LabelKind) -> impl Iterator<Item = (usize, &'a Boxed)> + use<'a> {
        (self.boxes.iter().enumerate()).filter(move |(_, boxed)| boxed.kind == kind)
    }

    /// Whether a find lies in a legend, or wherever else nothing is counted.
    pub fn is_uncounted(&self, board: usize, bounds: Rect) -> bool {
        self.boxes
            .iter()
            .any(|boxed| boxed.kind.is_uncounted() && boxed.holds_middle(board, bounds))
    }

    /// Where the paragraph of a clause stands in the text, from the blank line before it.
    pub fn paragraph(&self, rule: usize) -> Range<usize> {
        let (text, span) = (&self.text, self.span(rule));
        let start = text[..span.start]
            .rfind("\n\n")
            .map_or(0, |blank| blank + 1);
        start..(text[span.end..].find("\n\n")).map_or(text.len(), |blank| span.end + blank + 1)
    }

    /// Takes out the paragraphs of some clauses.
    pub fn drop_rules(&mut self, rules: &BTreeSet<usize>) -> Result<(), LoadError> {
        let mut text = self.text.clone();
        (rules.iter().rev()).for_each(|&rule| text.replace_range(self.paragraph(rule), ""));
        self.rewrite(text)
    }

    /// The text, with the comment lines that `remark` gives over each new clause.
    pub fn annotated(&self, remark: impl Fn(usize) -> String) -> String {
        let mut text = self.text.clone();
        for rule in (self.inherited..self.rules.rules.len()).rev() {
            text.insert_str(self.span(rule).start, &remark(rule));
        }
        text
    }
}
