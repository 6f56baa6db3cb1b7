//! Naming a picture of one symbol.

use kurbo::Point;
use rustc_hash::FxHashSet;

use super::matching::Verified;
use super::{Rules, Sheet};
use crate::ink::bitmap::Bitmap;
use crate::ink::read::Page;
use crate::ink::sketch::{Sketch, Source, SymbolInk};
use crate::logic::syntax::SourceError;
use crate::model::Cost;
use crate::spot::Match;
use crate::spot::anchors::{Sought, hull_of};

/// The costs that tell how unlike its rule a symbol is. The rest tell whether it is a symbol at all, which is known.
const UNLIKENESS: [Cost; 5] = [
    Cost::Missing,
    Cost::Weakest,
    Cost::Crowding,
    Cost::Stretch,
    Cost::Bend,
];
/// So does misfit, but for only this share, as the picture may be bent in ways that no fit follows.
const MISFIT_SHARE: f64 = 0.25;
/// A literal that fails outright multiplies a likeness by this. Wear or a blot may have caused it.
const FAILED: f64 = 0.9;
/// A definition names a picture from this likeness. Less is to be expected of one that is degraded.
const LEAST_LIKENESS: f64 = 0.55;
const LEAST_IF_DEGRADED: f64 = 0.3;
/// With this likeness a rule fills the picture, so no symbol is sought within it.
const FILLS: f64 = 0.8;
/// How many of the most promising poses are fitted, and how many of those may be of one rule.
const FITTED: usize = 24;
const FITTED_A_RULE: usize = 4;

/// What a picture of one symbol may be.
#[derive(Clone, Debug, Default)]
pub struct Naming<'a> {
    /// The classes, each with its score from 0 to 1. The best comes first.
    pub ranking: Vec<(&'a str, f64)>,
    /// Whether the best class is good enough to be its label.
    pub is_named: bool,
}

impl Rules {
    /// Ranks the classes for a picture.
    pub fn name(&self, page: &Page) -> Result<Naming<'_>, SourceError> {
        let SymbolInk {
            ink, is_degraded, ..
        } = SymbolInk::of(&page.grey);
        let least = if is_degraded {
            LEAST_IF_DEGRADED
        } else {
            LEAST_LIKENESS
        };
        let defined = self.naming(self.likenesses(&ink)?, least);
        if defined.is_named || self.ballot.is_empty() {
            return Ok(defined);
        }
        let Some(reading) = self.ballot.read(Sketch::of(&ink), Source::Picture) else {
            return Ok(defined);
        };
        let (chances, none) = self.ballot.name(&reading)?;
        Ok(self.naming(chances, none))
    }

    /// The class and the likeness of each match of a definition on the `ink` of one symbol.
    fn likenesses(&self, ink: &Bitmap) -> Result<Vec<(usize, f64)>, SourceError> {
        if self.rules.is_empty() {
            return Ok(Vec::new());
        }
        let (sheet, whole) = (Sheet::for_probing(ink), ink.count() as f64);
        let rated = |one: &Match| (self.rules[one.rule].class, self.likeness(one, whole));
        let mut likenesses: Vec<_> = self.whole_matches(&sheet, ink)?.iter().map(rated).collect();
        let is_filled = likenesses.iter().any(|one| one.1 >= FILLS);
        if !is_filled || !self.rules.iter().all(|rule| rule.is_placed()) {
            let sheet = Sheet::of_ink(ink);
            for sought in [Sought::At(sheet.zoom), Sought::Around(sheet.zoom)] {
                likenesses.extend(self.matches(&sheet, sought)?.iter().map(rated));
            }
        }
        Ok(likenesses)
    }

    /// The matches of the placed rules whose hulls are laid on that of all the `ink`.
    fn whole_matches(&self, sheet: &Sheet, ink: &Bitmap) -> Result<Vec<Match>, SourceError> {
        let ends = |y: usize| {
            let xs = ink.runs(y).flat_map(|run| [run.start, run.end]);
            xs.map(move |x| Point::new(x as f64, y as f64 + 0.5))
        };
        let Some(hull) = hull_of((0..ink.height()).flat_map(ends), 0.0) else {
            return Ok(Vec::new());
        };
        let (placed, mut proposals, mut matches) = (self.placed(sheet), Vec::new(), Vec::new());
        for (at, (.., own)) in placed.iter().enumerate() {
            let poses = own
                .whole()
                .into_iter()
                .flat_map(|whole| whole.propose(at, &hull, &sheet.plot));
            proposals.extend(poses.take(FITTED_A_RULE));
        }
        proposals.sort_by(|one, other| other.promise.total_cmp(&one.promise));
        for proposal in proposals.iter().take(FITTED) {
            let (rule, layout, own) = placed[proposal.template];
            let matcher = self.matcher(rule, sheet);
            if let Some(found) = matcher.bend_anyway(&own.template, proposal.map, proposal.slack)
                && let Verified {
                    mut found,
                    failed: None,
                } = self.verify(found, layout, sheet)?
            {
                matcher.count_ink(&mut found);
                matches.push(found);
            }
        }
        Ok(matches)
    }

    /// From 0 to 1. Of the `whole` ink, what the match leaves over weighs as much as what it misses.
    fn likeness(&self, one: &Match, whole: f64) -> f64 {
        let usual = self.rules[one.rule]
            .traits
            .usual
            .map_or(0.0, |usual| usual[Cost::Foreign]);
        let left = (1.0 - one.explained / whole - usual).max(0.0);
        let charged = |costs: &[Cost]| one.charged(costs, &self.settings);
        let unlike = (charged(&UNLIKENESS) + MISFIT_SHARE * charged(&[Cost::Misfit]))
            / self.settings.weights[Cost::Missing].max(1.0);
        (-unlike - left).exp() * if one.holds { 1.0 } else { FAILED }
    }

    /// Each class once, at its best. The first is the label if it scores more than `floor`.
    fn naming(&self, mut scores: Vec<(usize, f64)>, floor: f64) -> Naming<'_> {
        scores.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut seen = FxHashSet::default();
        scores.retain(|&(class, _)| seen.insert(class));
        Naming {
            is_named: scores.first().is_some_and(|best| best.1 > floor),
            ranking: scores
                .into_iter()
                .map(|(class, score)| (self.label(class), score))
                .collect(),
        }
    }
}
