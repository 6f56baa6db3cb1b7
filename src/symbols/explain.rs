//! Why a symbol was found at a point, or why not. No proofs are kept while spotting, so this replays.

use std::ops::ControlFlow;

use kurbo::{Affine, Point};

use super::answers::{Listener, Path};
use super::candidates::{Claim, claims_on};
use super::measure::{Measured, forgiven_share};
use super::rules::Rule;
use super::wording::in_english;
use super::{Find, Rules, Score, Sheet};
use crate::facts::Value;
use crate::ink::geometry::polygon;
use crate::ink::scene::{Mark, Scene};
use crate::logic::plan::Tables;
use crate::logic::syntax::{SourceError, TermRef};

/// Of attempts that get equally far, one that lost this much of a score is still a near miss.
pub(super) const WORST_NEAR_MISS: f64 = 0.05;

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
        let (scene, tables, point) = (
            &sheet.scene,
            Tables::default(),
            sheet.to_units().inverse() * at,
        );
        let is_wanted = |rule: &Rule| label.is_none_or(|label| label == self.label(rule.class));
        let winners = self.settle(&mut measured, sheet, self.settings.least_score);
        let is_here = |one: &&Measured| scene.probe().bounds_of(&one.marks()).contains(point);
        let nearness = |one: &&Measured| {
            one.marks()
                .iter()
                .filter(|mark| mark.is_body())
                .map(|mark| mark.distance(point))
                .fold(f64::MAX, f64::min)
        };
        let here = || {
            winners
                .iter()
                .map(|&winner| &measured[winner])
                .filter(is_here)
        };
        let nearest =
            |one: &&Measured, other: &&Measured| nearness(one).total_cmp(&nearness(other));
        if let Some(found) = here()
            .filter(|one| is_wanted(&self.rules[one.rule]))
            .min_by(nearest)
        {
            return Ok(Some(self.found(found, sheet)));
        }

        let is_about_here = |one: &&Measured| {
            let bounds = scene.probe().bounds_of(&one.marks());
            is_here(one)
                && (one.score.style > 0.0
                    || bounds.center().distance(point) < 0.15 * bounds.size().max_side())
        };
        let misses = measured
            .iter()
            .filter(is_about_here)
            .filter(|one| is_wanted(&self.rules[one.rule]));
        let promise = |one: &&Measured| {
            Score {
                style: one.score.style.max(0.3),
                ..one.score
            }
            .total()
                * one.length().sqrt()
        };
        let weak = misses.max_by(|one, other| promise(one).total_cmp(&promise(other)));
        if let Some(miss) = weak {
            let (find, score) = (self.find(miss, sheet), miss.score);
            let shared = |one: &&Measured| miss.account.body.count_shared(&one.account.body);
            let rival = winners
                .iter()
                .map(|&winner| &measured[winner])
                .max_by_key(shared);
            let own_least = self.rules[miss.rule].traits.least_score.unwrap_or(0.0);
            let least = self.settings.least_score.max(own_least);
            let outcome = match rival.filter(|_| score.total() >= least) {
                Some(rival) => Outcome::Beaten(
                    find,
                    score,
                    self.label(self.rules[rival.rule].class).to_owned(),
                ),
                None => Outcome::TooWeak(find, score, least),
            };
            return Ok(Some(self.proof(miss, outcome)));
        }

        let mut furthest: Option<(&Rule, Attempt)> = None;
        for rule in self.rules.iter().filter(|rule| is_wanted(rule)) {
            let mut search = Search {
                scene,
                point,
                best: None,
            };
            self.run(rule, sheet.foreground(), &tables, &mut search)?;
            if let Some(attempt) = search.best.filter(|attempt| {
                furthest
                    .as_ref()
                    .is_none_or(|(_, best)| attempt.merit > best.merit)
            }) {
                furthest = Some((rule, attempt));
            }
        }
        Ok(furthest.map(|(rule, attempt)| self.failure(rule, &attempt)))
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

/// A run of a rule that came to a dead end.
struct Attempt {
    passed: Vec<usize>,
    failed: usize,
    merit: f64,
    claims: Vec<Claim>,
    /// That of its frame, if it got as far as one.
    map: Option<Affine>,
}

/// Looks for the attempt about a point that explained the most ink before it failed.
struct Search<'a> {
    scene: &'a Scene,
    point: Point,
    best: Option<Attempt>,
}

impl Listener for Search<'_> {
    const HEARS_DEAD_ENDS: bool = true;

    fn answer(&mut self, _: Option<Value>, _: Path<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn dead_end(&mut self, path: Path<'_>, failed: usize) {
        let (mut passed, mut points, mut map) = (Vec::new(), Vec::new(), None);
        path(&mut |witness| {
            passed.push(witness.literal);
            for value in witness.arguments.values() {
                match value {
                    Value::Place(place) => points.push(place.point),
                    Value::Frame(frame) => map = Some(frame.map),
                    _ => {}
                }
            }
        });
        let bounds = polygon::bounds(points);
        let reach = 0.3 * bounds.size().max_side();
        if !bounds.inflate(reach, reach).contains(self.point) {
            return;
        }
        let evidence = |claim: &Claim| {
            if matches!(claim.mark, Mark::Stop(_)) {
                0.3
            } else {
                self.scene
                    .probe()
                    .read(&claim.mark, self.scene.pen())
                    .share
                    .powi(4)
            }
        };
        let off_centre = bounds.center().distance(self.point) / (1.0 + reach);
        let claims = claims_on(path);
        let merit = claims.iter().map(evidence).sum::<f64>()
            + 0.01 * passed.len() as f64
            + f64::from(u8::from(map.is_some())) * 3.0
            - 0.3 * off_centre;
        if self.best.as_ref().is_none_or(|best| merit > best.merit) {
            self.best = Some(Attempt {
                passed,
                failed,
                merit,
                claims,
                map,
            });
        }
    }
}
