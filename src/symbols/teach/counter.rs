//! What a wrong find has that the right ones lack.
//!
//! Many things tell one find from a few others. Each unmarked find is given odds of being wrong too,
//! and the demand is chosen that removes most of the likely wrong and fewest of the likely right.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use kurbo::Point;

use super::amendment::amend;
use super::draft::{Draft, Found};
use super::is_fixed_mark;
use crate::facts::tag_near;
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::{polygon, quantile, rounded};
use crate::ink::scene::Mark;
use crate::logic::engine::LoadError;
use crate::symbols::labels::Kind;
use crate::symbols::measure::Measured;

/// A find that has this share of the wrong one's oddities is of its kind.
const ALIKE: f64 = 0.6;
/// A tag lies within this many times the symbol's size from its middle.
const TAG_REACH: f64 = 2.0;
/// Sizes that differ by less than this ratio are the same.
const OTHER_SIZE: f64 = 1.25;
/// No symbol is asked for a higher score, or its own example might fail.
const STRICTEST: f64 = 0.97;
/// A find that comes back this often, in some other pose, is not to be removed by its ink.
const RETURNS: usize = 2;
/// A find with this score is as likely wrong as right, once one like it is wrong. Each step of
/// `SCORE_STEP` changes those odds by a factor of e.
const EVEN_SCORE: f64 = 0.8;
const SCORE_STEP: f64 = 0.1;
/// What multiplies the odds that a find is wrong: being of the wrong one's kind, having an odd size,
/// and each further find of its class that is marked wrong.
const KIN_ODDS: f64 = 20.0;
const SIZE_ODDS: f64 = 5.0;
const REPEAT_ODDS: f64 = 2.5;
/// A demand that the marked find does not call for must be expected to mend this many others.
const WORTH_ADDING: f64 = 1.5;
/// Bounds on the work and on the length of a clause: wrong finds tried, oddities weighed and demands added in one round.
const MOST_CASES: usize = 8;
const MOST_ODDITIES: usize = 40;
const MOST_DEMANDS: usize = 3;

/// Something that can be asked of a clause's finds. Points are in the clause's frame.
#[derive(Clone, Debug)]
pub enum Demand {
    /// Marks of paper: the same in each of the symbol's symmetric poses. A rival class may have ink there.
    Paper(Vec<Mark>, Option<String>),
    /// The letters of the text at a point and within a reach, and whether they must be there or must not.
    Tag(Point, f64, String, bool),
    /// The width of the sheet's pen, which stands for the symbol's size.
    Pen(RangeInclusive<f64>),
    LeastScore(f64),
}

/// One clause's finds, and one of them that is wrong.
pub struct Case<'a> {
    pub draft: &'a Draft<'a>,
    pub wrong: &'a Found,
    /// Whether the wrong find is a symbol of another class.
    is_rival: bool,
    right: Vec<&'a Found>,
    unmarked: Vec<&'a Found>,
    /// The clause's own ink, the middle and the size of its body, and the sheet's pen, in its frame.
    pub marks: Vec<Mark>,
    centre: Point,
    pub size: f64,
    pub pen: f64,
}

/// Adds demands to each clause that has a wrong find. Tells whether it added any.
///
/// `earlier` holds the finds that demands were made for in other rounds.
pub fn correct(
    draft: &mut Draft,
    is_complete: bool,
    earlier: &mut Vec<Found>,
) -> Result<bool, LoadError> {
    let marked =
        (draft.of_kind(Kind::Wrong)).filter_map(|(_, boxed)| Some((draft.own_find(boxed)?, false)));
    let missed = (draft.of_kind(Kind::Symbol)).filter(|(_, boxed)| draft.own_find(boxed).is_none());
    let mistaken = missed.filter_map(|(_, boxed)| Some((draft.finds_in(boxed).next()?, true)));
    let unboxed = draft
        .unboxed()
        .filter(|_| is_complete)
        .map(|found| (found, false));
    let right: Vec<&Found> = (draft
        .of_kind(Kind::Symbol)
        .filter_map(|(_, one)| draft.own_find(one)))
    .collect();

    let mut amendments = BTreeMap::new();
    let mut tries = BTreeMap::<usize, usize>::new();
    for (wrong, is_rival) in marked.chain(mistaken).chain(unboxed) {
        let (clause, tried) = (
            &draft.rules.rules[wrong.rule].clause,
            tries.entry(wrong.rule).or_default(),
        );
        *tried += 1;
        if !amendments.contains_key(&wrong.rule) && *tried <= MOST_CASES && clause.is_in(draft.file)
        {
            let case = Case::new(draft, wrong, is_rival, &right);
            let is_same = |old: &&Found| {
                (old.board, old.rule) == (wrong.board, wrong.rule)
                    && overlap(old.bounds, wrong.bounds) > 0.5
            };
            let demands = case.demands(
                is_complete,
                earlier.iter().filter(is_same).count() < RETURNS,
            );
            if !demands.is_empty() {
                amendments.insert(wrong.rule, case.amendment(&demands));
                earlier.push(*wrong);
            }
        }
    }
    amend(draft, &amendments)?;
    Ok(!amendments.is_empty())
}

impl<'a> Case<'a> {
    pub fn new(draft: &'a Draft, wrong: &'a Found, is_rival: bool, right: &[&'a Found]) -> Self {
        let measured = draft.measured(wrong);
        let own = draft
            .finds
            .iter()
            .filter(|one| one.rule == wrong.rule && *one != wrong);
        let (right, unmarked) = own.partition(|one| right.contains(one));
        let mut marks: Vec<Mark> = measured.marks();
        marks.retain(|mark| !mark.outline().is_empty());
        (marks.iter_mut()).for_each(|mark| *mark = mark.mapped(measured.map.inverse()));
        let body = marks.iter().filter(|mark| mark.is_body());
        let bounds = polygon::bounds(body.flat_map(Mark::outline));
        Self {
            draft,
            wrong,
            is_rival,
            right,
            unmarked,
            centre: bounds.center(),
            size: bounds.size().max_side(),
            pen: draft.boards[wrong.board].sheet.scene.pen() / measured.scale(),
            marks,
        }
    }

    pub fn answer(&self) -> &Measured {
        self.draft.measured(self.wrong)
    }

    /// A demand that the wrong find fails and the right ones meet, and any more that its like call for.
    fn demands(&self, is_complete: bool, heeds_ink: bool) -> Vec<Demand> {
        let mut offers = if heeds_ink {
            self.oddities()
        } else {
            Vec::new()
        };
        offers
            .retain(|(demand, _)| !self.meets(self.wrong, demand) && self.spares_the_right(demand));
        offers.sort_by(|one, other| other.1.total_cmp(&one.1));
        offers.truncate(MOST_ODDITIES);
        let whole: f64 = offers.iter().map(|(_, weight)| weight).sum();
        let usual = self.usual_pens();
        let gain = |found: &&Found| {
            let shared = offers
                .iter()
                .filter(|(demand, _)| !self.meets(found, demand));
            let is_kin =
                whole > 0.0 && shared.map(|(_, weight)| weight).sum::<f64>() >= ALIKE * whole;
            let is_odd = usual
                .as_ref()
                .is_some_and(|usual| !usual.contains(&self.pen_at(found)));
            let odds = self.odds(found)
                * if is_kin { KIN_ODDS } else { 1.0 }
                * if is_odd { SIZE_ODDS } else { 1.0 };
            if is_complete {
                1.0
            } else {
                (odds - 1.0) / (odds + 1.0)
            }
        };
        let mut gains: Vec<f64> = self.unmarked.iter().map(gain).collect();

        // The second of each pair says how telling the demand is in itself.
        offers.iter_mut().for_each(|(_, weight)| *weight *= 0.5);
        let score = self.answer().score.total();
        let scores = [
            rounded(score + 0.025, 2).min(STRICTEST),
            0.7,
            0.8,
            0.87,
            0.93,
        ];
        offers.extend(
            scores.map(|least| (Demand::LeastScore(least), 2.0 * (EVEN_SCORE + 0.1 - least))),
        );
        offers.extend(
            usual
                .map(|usual| (Demand::Pen(usual), 0.6))
                .into_iter()
                .chain(self.tag()),
        );
        offers.retain(|(demand, _)| self.spares_the_right(demand));
        let failures = |(demand, _): &(Demand, f64)| -> Vec<bool> {
            self.unmarked
                .iter()
                .map(|found| !self.meets(found, demand))
                .collect()
        };
        let failures: Vec<Vec<bool>> = offers.iter().map(failures).collect();

        let mut chosen = Vec::new();
        while chosen.len() < MOST_DEMANDS {
            let worth = |at: usize| {
                let removed = gains.iter().zip(&failures[at]).filter(|(_, fails)| **fails);
                (
                    at,
                    offers[at].1 + removed.map(|(gain, _)| gain).sum::<f64>(),
                )
            };
            let is_called_for = |&(at, worth): &(usize, f64)| match chosen.is_empty() {
                true => !self.meets(self.wrong, &offers[at].0),
                false => worth - offers[at].1 >= WORTH_ADDING,
            };
            let best = (0..offers.len())
                .map(worth)
                .filter(is_called_for)
                .min_by(|one, other| other.1.total_cmp(&one.1));
            let Some((best, _)) = best else { break };
            (gains.iter_mut().zip(&failures[best]))
                .for_each(|(gain, &fails)| *gain *= f64::from(!fails));
            chosen.push(offers[best].0.clone());
        }
        chosen
    }

    /// The odds that an unmarked find is wrong, by its score and by how its class has fared.
    fn odds(&self, found: &Found) -> f64 {
        let class = self.draft.class(self.wrong.rule);
        let marked = self
            .draft
            .of_kind(Kind::Wrong)
            .filter(|(_, boxed)| boxed.class == class)
            .count();
        let even = self.answer().score.total().min(EVEN_SCORE);
        ((even - self.draft.measured(found).score.total()) / SCORE_STEP).exp()
            * REPEAT_ODDS.powi(marked.clamp(1, 5) as i32 - 1)
            / (1 + self.right.len()) as f64
    }

    fn spares_the_right(&self, demand: &Demand) -> bool {
        self.right.iter().all(|found| self.meets(found, demand))
    }

    pub fn meets(&self, found: &Found, demand: &Demand) -> bool {
        let measured = self.draft.measured(found);
        match demand {
            Demand::Paper(marks, _) => {
                let probe = self.draft.boards[found.board].sheet.scene.probe();
                let slack = measured
                    .claims
                    .first()
                    .map_or(1.0, |(claim, _)| claim.slack);
                let shares = marks
                    .iter()
                    .map(|mark| probe.read(&mark.mapped(measured.map), slack).share);
                measured.score.total() * shares.fold(1.0, f64::min)
                    >= self.draft.rules.settings.least_score
            }
            Demand::Tag(point, reach, letters, is_wanted) => {
                self.tag_at(found, *point, *reach)
                    .is_some_and(|(own, _)| own == letters)
                    == *is_wanted
            }
            Demand::Pen(pens) => pens.contains(&self.pen_at(found)),
            Demand::LeastScore(least) => measured.score.total() >= *least,
        }
    }

    fn tag_at(&self, found: &Found, point: Point, reach: f64) -> Option<(&str, &str)> {
        let (measured, scene) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet.scene,
        );
        tag_near(scene, measured.map * point, reach * measured.scale())
    }

    /// A tag that the right finds share or the wrong one has, and how telling it is.
    fn tag(&self) -> Option<(Demand, f64)> {
        let reach = (TAG_REACH * self.size).round();
        let (found, is_wanted) = self
            .right
            .first()
            .map_or((self.wrong, false), |&right| (right, true));
        let tag = self.tag_at(found, self.centre, reach)?;
        let telling = match (is_fixed_mark(tag), self.is_rival) {
            (true, true) => 3.0,
            (true, false) if is_wanted => 1.0,
            (_, true) => 0.5,
            _ => -0.5,
        };
        Some((
            Demand::Tag(self.centre, reach, tag.0.to_owned(), is_wanted),
            telling,
        ))
    }

    fn pen_at(&self, found: &Found) -> f64 {
        self.draft.boards[found.board].sheet.scene.pen() / self.draft.measured(found).scale()
    }

    /// The pens that go with the size of the clause's right finds, or else with that of the other classes' sure ones.
    fn usual_pens(&self) -> Option<RangeInclusive<f64>> {
        let is_witness = |found: &&Found| {
            found.board == self.wrong.board
                && self.draft.class(found.rule) != self.draft.class(self.wrong.rule)
                && self.draft.measured(found).score.total() >= self.draft.rules.settings.sure_score
        };
        let mut others: Vec<f64> = (self
            .draft
            .finds
            .iter()
            .filter(is_witness)
            .map(|found| self.pen_at(found)))
        .collect();
        let mut pens: Vec<f64> = self.right.iter().map(|found| self.pen_at(found)).collect();
        pens.extend(quantile(&mut others, 0.5).filter(|_| self.right.is_empty()));
        let (thinnest, widest) = (quantile(&mut pens, 0.0)?, quantile(&mut pens, 1.0)?);
        // Other sheets have other pens, so the bounds are as wide as the wrong find allows.
        let play = (self.pen / widest).max(thinnest / self.pen) / 1.08;
        let play = play.clamp(OTHER_SIZE, OTHER_SIZE.powi(2));
        Some(thinnest / play..=widest * play)
    }
}
