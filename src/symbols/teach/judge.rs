//! The choice among offered clauses.

use std::collections::BTreeMap;

use super::SAME_PLACE;
use super::draft::Draft;
use super::offers::{FEW_BOXES, Hit, Offer, PLAINEST, WELL_FOUND};
use crate::ink::geometry::BoxIndex;
use crate::ink::geometry::polygon::overlap;
use crate::symbols::labels::Kind;

/// A clause that explains this share of the ink that another does is its equal there.
const AS_MUCH: f64 = 0.95;
/// One that explains less than this share lacks a part.
const NEARLY_WHOLE: f64 = 0.85;
/// An unboxed place speaks for a clause if it scores this well, at no more than this ratio to the box's size.
const LIKE_SCORE: f64 = 0.85;
const LIKE_SIZE: f64 = 1.13;

/// A box is worth its score up to this. Clauses that fit it better are equals there, and their other finds decide.
const A_BOX: f64 = 0.9;
/// What other things are worth, beside that.
const DOUBLING_THE_FINDS: f64 = 0.25;
const A_RIVAL_TAKEN: f64 = -0.5;
const A_STRAY: f64 = -0.15;
const A_LEANER_CUT: f64 = -0.02;
const A_LITERAL: f64 = -0.001;
/// No more rivals than this are held against a clause, for later steps tell it from them.
const MOST_RIVALS: usize = 2;
/// A clause that is worth no more than this does more harm than good, and is taken only if its class would have none.
const HARMFUL: f64 = -1.0;
/// Among many boxes, which show a clause's worth themselves, what it finds elsewhere counts for this share.
const ELSEWHERE: f64 = 0.5;
/// Among many boxes, a further clause must fit them this much better in all.
const A_CLAUSE: f64 = -0.12;
/// Where the symbols of a class vary, a second clause that fits a box counts for this share. The first may miss its like.
const A_SPARE: f64 = 0.3;
/// Any clause fits the box that it came from, so that fit counts for only this share unless it fits all.
const OWN_BOX: f64 = 0.75;

/// Weighs offers against each other.
pub struct Judge<'a> {
    pub draft: &'a Draft<'a>,
    pub offers: &'a [Offer],
    is_complete: bool,
    /// Every hit, with the position of its offer.
    hits: Vec<(usize, &'a Hit)>,
    index: BoxIndex,
    /// The most ink that any clause of its class explains in each box.
    fullest: BTreeMap<usize, f64>,
    /// Of the finds that the rules already have.
    finds: BoxIndex,
}

impl<'a> Judge<'a> {
    pub fn new(draft: &'a Draft, offers: &'a [Offer], is_complete: bool) -> Self {
        let own =
            |(number, offer): (usize, &'a Offer)| offer.hits.iter().map(move |hit| (number, hit));
        let hits: Vec<_> = offers.iter().enumerate().flat_map(own).collect();
        let found = draft.of_kind(Kind::Symbol).filter_map(|(index, boxed)| {
            Some((index, draft.measured(draft.own_find(boxed)?).explained))
        });
        let mut fullest: BTreeMap<usize, f64> = found.collect();
        for (&index, hit) in offers.iter().flat_map(|offer| &offer.holds) {
            let most = fullest.entry(index).or_default();
            *most = most.max(hit.explained);
        }
        let index = BoxIndex::new(hits.iter().map(|(_, hit)| hit.bounds));
        Self {
            draft,
            offers,
            is_complete,
            hits,
            index,
            fullest,
            finds: BoxIndex::new(draft.finds.iter().map(|found| found.bounds)),
        }
    }

    pub fn class(&self, offer: &Offer) -> &str {
        &self.draft.boxes[offer.source].class
    }

    /// The hits of all offers at the place of `hit`.
    fn beside(&self, hit: &Hit) -> impl Iterator<Item = (&Offer, &Hit)> {
        let near = self.index.touching(hit.bounds).map(|at| self.hits[at]);
        near.filter(|(_, other)| hit.is_mostly_in(other.board, other.bounds))
            .map(|(number, other)| (&self.offers[number], other))
    }

    /// Whether a find of another class already explains as much as `hit` does.
    fn is_taken(&self, hit: &Hit, class: &str) -> bool {
        let mut near = self
            .finds
            .touching(hit.bounds)
            .map(|at| &self.draft.finds[at]);
        near.any(|found| {
            hit.is_mostly_in(found.board, found.bounds)
                && self.draft.class(found.rule) != class
                && self.draft.measured(found).explained >= AS_MUCH * hit.explained
        })
    }

    /// The offer's hits in boxes of other classes, where it explains this `share` of what their own clauses do.
    pub fn rivals_taken<'b>(
        &'b self,
        offer: &'b Offer,
        share: f64,
    ) -> impl Iterator<Item = (&'b str, &'b Hit)> {
        offer.hits.iter().filter_map(move |hit| {
            let (class, most) = (
                &*self.draft.boxes[hit.boxed?].class,
                self.fullest.get(&hit.boxed?)?,
            );
            (class != self.class(offer) && hit.score >= WELL_FOUND && hit.explained >= share * most)
                .then_some((class, hit))
        })
    }

    /// What an offer is worth apart from the boxes of its class.
    fn elsewhere(&self, offer: &Offer, boxes: usize, alike: usize) -> f64 {
        let class = self.class(offer);
        let is_twin = self.is_taken(&offer.holds[&offer.source], class) && offer.rank > 0;
        let rivals = self.rivals_taken(offer, AS_MUCH).count() + usize::from(is_twin);
        let is_free = |hit: &&Hit| {
            let is_better = |(other, theirs): (&Offer, &Hit)| {
                // A leaner cut that fits a piece of a symbol has not found another.
                let is_other =
                    self.class(other) != class || overlap(theirs.bounds, hit.bounds) < SAME_PLACE;
                is_other
                    && other.rank == 0
                    && theirs.score >= WELL_FOUND
                    && theirs.explained >= AS_MUCH * hit.explained
            };
            hit.boxed.is_none() && !self.beside(hit).any(is_better) && !self.is_taken(hit, class)
        };
        let free = offer.hits.iter().filter(is_free);
        let unboxed = if boxes < FEW_BOXES && !self.is_complete {
            let is_like = |hit: &&Hit| hit.score >= LIKE_SCORE && hit.size_ratio() <= LIKE_SIZE;
            DOUBLING_THE_FINDS * (1.0 + free.filter(is_like).count() as f64).log2()
        } else {
            // A place that most clauses of the class find is a symbol that was not boxed.
            let is_stray = |hit: &&Hit| {
                let seconds = self
                    .beside(hit)
                    .filter(|(other, _)| self.class(other) == class);
                self.is_complete || 2 * seconds.count() <= alike
            };
            A_STRAY * free.filter(is_stray).count() as f64
        };
        unboxed
            + A_RIVAL_TAKEN * rivals.min(MOST_RIVALS) as f64
            + A_LEANER_CUT * offer.rank as f64
            + A_LITERAL * offer.single.length() as f64
    }

    /// The offers that between them fit the `missed` boxes of a class best, and each box by another's clause if they can.
    fn covering(&self, class: &str, own: &[(&'a Offer, f64)], missed: &[usize]) -> Vec<&'a Offer> {
        let fit = |offer: &Offer, index: usize| {
            offer.holds.get(&index).map_or(0.0, |hit| {
                let fits_all = || missed.iter().all(|one| offer.holds.contains_key(one));
                let weight = if index == offer.source && !fits_all() {
                    OWN_BOX
                } else {
                    1.0
                };
                weight
                    * hit.score
                    * (hit.explained / (AS_MUCH * self.fullest[&index]))
                        .min(1.0)
                        .powi(2)
            })
        };
        let (mut chosen, mut fits) = (Vec::<&Offer>::new(), vec![[0.0; 2]; missed.len()]);
        let spare = if own.iter().any(|(offer, _)| offer.is_varied) {
            A_SPARE
        } else {
            0.0
        };
        let value = |[best, second]: [f64; 2]| best + spare * second;
        let with =
            |[best, second]: [f64; 2], next: f64| [best.max(next), second.max(best.min(next))];
        // What all the offers suffer from is no reason against any.
        let least_harm = own
            .iter()
            .map(|(_, elsewhere)| *elsewhere)
            .fold(f64::MIN, f64::max)
            .max(MOST_RIVALS as f64 * A_RIVAL_TAKEN);
        loop {
            let worth = |&(offer, elsewhere): &(&'a Offer, f64)| {
                let gains = missed.iter().zip(&fits).map(|(&index, so_far)| {
                    value(with(*so_far, fit(offer, index))) - value(*so_far)
                });
                (
                    offer,
                    gains.sum::<f64>() + ELSEWHERE * (elsewhere - least_harm) + A_CLAUSE,
                )
            };
            let is_new = |offer: &Offer, old: &Offer| {
                old.source != offer.source && old.text(class, 0, "") != offer.text(class, 0, "")
            };
            let fresh =
                (own.iter()).filter(|(offer, _)| chosen.iter().all(|old| is_new(offer, old)));
            let best = fresh
                .map(worth)
                .min_by(|one, other| other.1.total_cmp(&one.1));
            let is_needed = chosen.is_empty() && !self.draft.rules.classes.contains_key(class);
            let Some((best, _)) = best.filter(|&(_, worth)| worth > 0.0 || is_needed) else {
                return chosen;
            };
            for (&index, so_far) in missed.iter().zip(&mut fits) {
                *so_far = with(*so_far, fit(best, index));
            }
            chosen.push(best);
        }
    }

    /// Few offers that between them hold well in the `missed` boxes of a class.
    pub fn chosen(&self, class: &str, missed: Vec<usize>) -> Vec<&'a Offer> {
        let own = (self.offers.iter())
            .filter(|one| self.class(one) == class && one.holds.contains_key(&one.source));
        let boxes = self.draft.boxes_of(class);
        // A clause that holds of only a part of the other boxes, or is plain and holds of none, has lost some of its symbol.
        let richest = own
            .clone()
            .map(|one| one.single.strokes())
            .max()
            .unwrap_or(0);
        let is_fragment = |one: &Offer| {
            let others = one.holds.iter().filter(|(index, _)| **index != one.source);
            let (whole, partial): (Vec<_>, Vec<_>) = others
                .partition(|(index, hit)| hit.explained >= NEARLY_WHOLE * self.fullest[index]);
            let is_plain = one.single.strokes() <= PLAINEST && richest > PLAINEST;
            boxes >= FEW_BOXES && whole.is_empty() && (is_plain || partial.len() > 1)
        };
        let own = own.filter(|one| !is_fragment(one));
        let alike = own.clone().count();
        let own: Vec<_> = own
            .map(|offer| (offer, self.elsewhere(offer, boxes, alike)))
            .collect();
        if boxes >= FEW_BOXES || (boxes > 1 && self.draft.is_data_set()) {
            self.covering(class, &own, &missed)
        } else {
            self.one_for_each(&own, missed)
        }
    }

    /// For a class with few boxes: the worthiest offer from a `missed` box, until none is missed.
    fn one_for_each(&self, own: &[(&'a Offer, f64)], mut missed: Vec<usize>) -> Vec<&'a Offer> {
        let mut chosen = Vec::new();
        loop {
            let worth = |&(offer, elsewhere): &(&'a Offer, f64)| {
                let fit = |index: &usize| {
                    let hit = offer.holds.get(index)?;
                    Some(hit.score.min(A_BOX) * hit.explained / self.fullest[index])
                };
                (
                    offer,
                    missed.iter().filter_map(fit).sum::<f64>() + elsewhere,
                )
            };
            let best = (own
                .iter()
                .filter(|(offer, _)| missed.contains(&offer.source))
                .map(worth))
            .min_by(|one, other| other.1.total_cmp(&one.1));
            let Some((best, _)) = best.filter(|&(_, worth)| worth > HARMFUL || chosen.is_empty())
            else {
                return chosen;
            };
            let is_met = |one: &usize| {
                best.holds
                    .get(one)
                    .is_some_and(|hit| hit.score >= WELL_FOUND)
            };
            missed.retain(|one| *one != best.source && !is_met(one));
            chosen.push(best);
        }
    }
}
