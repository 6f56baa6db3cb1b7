//! Why a symbol was found at a point, or why not. No proofs are kept while spotting, so this replays.

mod attempt;

use kurbo::Point;

use super::measure::{Measured, forgiven_share};
use super::rules::Rule;
use super::wording::in_english;
use super::{Find, Rules, Score, Sheet};
use crate::ink::geometry::{greatest, least};
use crate::ink::scene::Mark;
use crate::logic::plan::Tables;
use crate::logic::syntax::{SourceError, TermRef};
use attempt::Attempt;

/// Of attempts that get equally far, one that lost this much of a score is still a near miss.
pub(super) const WORST_NEAR_MISS: f64 = 0.05;
/// A miss at an odd scale is shown only if its middle is within this share of its size of the point.
const CENTRED: f64 = 0.15;
/// It then counts as if its style were this, so that a good shape at the wrong size beats a poor one.
const LEAST_STYLE: f64 = 0.3;

/// What a rule made of the ink at a point.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub label: String,
    pub outcome: Outcome,
    /// The body of the rule.
    pub literals: Vec<Literal>,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Found(Find, Score),
    /// Every literal holds, but the score is below this `least_score`.
    TooWeak(Find, Score, f64),
    /// Every literal holds, but a find with this label explains the ink better.
    Beaten(Find, Score, String),
    Failed,
}

/// One literal of a rule, and how it fared.
#[derive(Clone, Debug)]
pub struct Literal {
    pub line: usize,
    pub text: String,
    pub english: String,
    pub status: Status,
    /// What it says of the ink, in the sheet's pixels. For one that did not hold, where that would be.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// With the share of its ink that is there, if it asks for any.
    Holds(Option<f64>),
    Fails,
    NotReached,
}

impl Rules {
    /// The find at a point in the file's units, or else the nearest miss. With `label`, only of that class.
    pub fn explain(
        &self,
        sheet: &Sheet,
        at: Point,
        label: Option<&str>,
    ) -> Result<Option<Explanation>, SourceError> {
        let least = WORST_NEAR_MISS.min(self.settings.least_score);
        let measured =
            self.in_any_style(sheet, |page| self.measured(page, &Tables::default(), least))?;
        self.explain_among(measured, sheet, at, label)
    }

    /// The same, given the answers down to [`WORST_NEAR_MISS`].
    pub(super) fn explain_among(
        &self,
        mut measured: Vec<Measured>,
        sheet: &Sheet,
        at: Point,
        label: Option<&str>,
    ) -> Result<Option<Explanation>, SourceError> {
        let point = sheet.to_units().inverse() * at;
        let is_wanted = |rule: &Rule| label.is_none_or(|label| label == self.label(rule.class));
        let winners = self.settle(&mut measured, sheet, self.settings.least_score);
        let winners: Vec<&Measured> = winners.iter().map(|&winner| &measured[winner]).collect();
        let bounds = |one: &Measured| sheet.scene.probe().bounds_of(&one.marks());
        let is_here =
            |one: &&Measured| is_wanted(&self.rules[one.rule]) && bounds(one).contains(point);

        let here = winners.iter().copied().filter(is_here);
        if let Some(found) = least(here, |one| distance_to_body(one, point)) {
            return Ok(Some(self.found(found, sheet)));
        }

        let is_likely = |one: &&Measured| {
            let bounds = bounds(one);
            one.score.style > 0.0
                || bounds.center().distance(point) < CENTRED * bounds.size().max_side()
        };
        let misses = measured.iter().filter(is_here).filter(is_likely);
        if let Some(miss) = greatest(misses, |one| promise(one)) {
            return Ok(Some(
                self.proof(miss, self.why_missed(miss, &winners, sheet)),
            ));
        }

        let (tables, mut attempts) = (Tables::default(), Vec::new());
        for rule in self.rules.iter().filter(|rule| is_wanted(rule)) {
            let attempt = self.furthest_attempt(rule, sheet, &tables, point)?;
            attempts.extend(attempt.map(|attempt| (rule, attempt)));
        }
        let furthest = greatest(attempts, |(_, attempt)| attempt.merit);
        Ok(furthest.map(|(rule, attempt)| self.failure(rule, &attempt)))
    }

    /// Why an answer whose literals all hold is not among the `winners`.
    fn why_missed(&self, miss: &Measured, winners: &[&Measured], sheet: &Sheet) -> Outcome {
        let (find, score) = (self.find(miss, sheet), miss.score);
        let shared = |one: &&&Measured| miss.account.body.count_shared(&one.account.body);
        let own_least = self.unmet_least(miss).unwrap_or(0.0);
        let least = self.settings.least_score.max(own_least);
        match winners.iter().max_by_key(shared) {
            Some(rival) if score.total() >= least => {
                let label = self.label(self.rules[rival.rule].class);
                Outcome::Beaten(find, score, label.to_owned())
            }
            _ => Outcome::TooWeak(find, score, least),
        }
    }

    pub(super) fn found(&self, measured: &Measured, sheet: &Sheet) -> Explanation {
        self.proof(
            measured,
            Outcome::Found(self.find(measured, sheet), measured.score),
        )
    }

    fn proof(&self, measured: &Measured, outcome: Outcome) -> Explanation {
        self.explanation(&self.rules[measured.rule], outcome, |literal| {
            let own = || (measured.claims.iter()).filter(|(claim, _)| claim.literal == literal);
            let shares = own()
                .map(|(claim, reading)| forgiven_share(&claim.mark, reading, measured.length()));
            let marks = own().map(|(claim, _)| claim.mark.clone());
            (Status::Holds(shares.reduce(f64::min)), marks.collect())
        })
    }

    fn failure(&self, rule: &Rule, attempt: &Attempt) -> Explanation {
        let sketch = self.sketch(rule);
        self.explanation(rule, Outcome::Failed, |literal| {
            let status = match literal {
                _ if literal == attempt.failed => Status::Fails,
                _ if attempt.passed.contains(&literal) => Status::Holds(None),
                _ => Status::NotReached,
            };
            let marks = match attempt.map.filter(|_| sketch.is_exact) {
                Some(map) => (sketch.steps[literal]
                    .marks
                    .iter()
                    .map(|mark| mark.mapped(map)))
                .collect(),
                None => (attempt
                    .claims
                    .iter()
                    .filter(|claim| claim.literal == literal))
                .map(|claim| claim.mark.clone())
                .collect(),
            };
            (status, marks)
        })
    }

    fn explanation(
        &self,
        rule: &Rule,
        outcome: Outcome,
        fate: impl Fn(usize) -> (Status, Vec<Mark>),
    ) -> Explanation {
        let literal = |(position, goal): (usize, TermRef)| {
            let (status, marks) = fate(position);
            Literal {
                line: rule.clause.line(goal),
                text: rule.clause.text(goal),
                english: in_english(goal),
                status,
                marks,
            }
        };
        let body = rule.clause.term.root().head_and_body().1;
        Explanation {
            label: self.label(rule.class).to_owned(),
            outcome,
            literals: body.into_iter().enumerate().map(literal).collect(),
        }
    }
}

fn distance_to_body(one: &Measured, point: Point) -> f64 {
    let body = one.claims.iter().filter(|(claim, _)| claim.mark.is_body());
    (body.map(|(claim, _)| claim.mark.distance(point))).fold(f64::MAX, f64::min)
}

/// How likely a miss is the one that was asked about: the better and the larger, the likelier.
fn promise(miss: &Measured) -> f64 {
    let style = miss.score.style.max(LEAST_STYLE);
    Score {
        style,
        ..miss.score
    }
    .total()
        * miss.length().sqrt()
}
