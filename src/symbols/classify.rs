//! Naming a picture of one symbol.

use rustc_hash::FxHashSet;

use super::learn::pictogram_pen;
use super::{Rules, Sheet};
use crate::ink::geometry::greatest;
use crate::ink::read::Page;
use crate::ink::scene::Patch;
use crate::ink::sketch::{Glyph, Sketch, SymbolInk};
use crate::logic::syntax::SourceError;
use crate::spot::Match;

/// A rule that explains less of the picture's ink has only found a part of something else.
const LEAST_EXPLAINED: f64 = 0.5;

/// Read loosely, a rule names a picture from this likeness. Less is to be expected of one that is marred.
const LEAST_LIKENESS: f64 = 0.6;
const LEAST_IF_MARRED: f64 = 0.28;
/// A loose reading cannot choose between likenesses that differ by less.
const NEAR_EQUAL: f64 = 0.025;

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
        let SymbolInk { ink, is_marred, .. } = SymbolInk::of(&page.grey);
        let traced = if self.ballot.is_empty() {
            Sketch::without_edges
        } else {
            Sketch::of
        };
        let sketch = traced(&ink);
        let defined = self.name_by_definitions(page, &sketch, is_marred)?;
        if defined.is_named || self.ballot.is_empty() {
            return Ok(defined);
        }
        let Some(glyph) = Glyph::of(sketch) else {
            return Ok(defined);
        };
        let (chances, none) = self.ballot.name(&glyph.views())?;
        Ok(self.naming(chances, none))
    }

    /// A loose reading decides where it is clear. Among its near equals, a definition that holds strictly is better.
    fn name_by_definitions(
        &self,
        page: &Page,
        sketch: &Sketch,
        is_marred: bool,
    ) -> Result<Naming<'_>, SourceError> {
        if self.rules.is_empty() {
            return Ok(Naming::default());
        }
        // A pictogram's skeleton says little, so it is not read loosely unless nothing holds.
        if !is_marred
            && pictogram_pen(page).is_some()
            && let Some(strict) = self.classify(&Sheet::new(page))?
        {
            return Ok(Naming {
                ranking: vec![strict],
                is_named: true,
            });
        }
        let mut naming = self.naming(
            self.likenesses(sketch),
            if is_marred {
                LEAST_IF_MARRED
            } else {
                LEAST_LIKENESS
            },
        );
        let score = |rank: usize| naming.ranking.get(rank).map_or(0.0, |&(_, score)| score);
        let best = score(0);
        if naming.is_named && (is_marred || best - score(1) >= NEAR_EQUAL) && self.are_all_figured()
        {
            return Ok(naming);
        }
        let sheet = Sheet::new(page);
        let strict = if sheet.plot.is_noise {
            None
        } else {
            self.classify(&sheet)?
        };
        if let Some((label, strict)) = strict {
            let loose = naming
                .ranking
                .iter()
                .find(|own| own.0 == label)
                .map(|own| own.1);
            if !naming.is_named || loose.unwrap_or(strict) > best - NEAR_EQUAL {
                naming.ranking.retain(|own| own.0 != label);
                naming.ranking.insert(0, (label, strict.max(best)));
                naming.is_named = true;
            }
        }
        Ok(naming)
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

    /// The class whose definition holds and best explains the whole picture, and its score from 0 to 1.
    pub fn classify(&self, sheet: &Sheet) -> Result<Option<(&str, f64)>, SourceError> {
        let drawing = sheet.scene.drawing();
        let graphics = (drawing.ink.count() - drawing.lettering.count()).max(1) as f64;
        let share = |one: &Match| {
            let mut drawn = Patch::new(&drawing.ink, one.bounds().inflate(2.0, 2.0));
            one.marks()
                .iter()
                .for_each(|mark| drawn.draw_mark(mark, 1.5 * one.pen + 1.0));
            (drawn.count_in(&drawing.ink) as f64 / graphics).min(1.0)
        };
        let matches = self.spotted(sheet)?.matches;
        let whole = matches
            .iter()
            .filter(|one| self.may_count_at_any_scale(one) && share(one) >= LEAST_EXPLAINED);
        let label = |one: &Match| self.label(self.rules[one.rule].class);
        Ok(greatest(whole, |one| self.merit(one))
            .map(|one| (label(one), self.score_at_any_scale(one) * share(one).sqrt())))
    }
}
