//! Why a symbol was found at a point, or why not. No proofs are kept while spotting, so this replays.

use std::ops::ControlFlow;

use kurbo::Point;

use super::answers::{Listener, Path};
use super::candidates::{Claim, claims_on};
use super::measure::{Measured, forgiven_share};
use super::rules::Rule;
use super::{Find, Rules, Score, Sheet};
use crate::facts::{self, Value};
use crate::ink::geometry::polygon;
use crate::ink::scene::{Mark, Scene};
use crate::logic::plan::Tables;
use crate::logic::syntax::{SourceError, TermRef};

/// Of attempts that get equally far, one that lost this much of a score is still a near miss.
const WORST_NEAR_MISS: f64 = 0.05;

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
    /// Every literal holds, but the score is below the file's `least_score`.
    TooWeak(Find, Score),
    /// Every literal holds, but a find with this label explains the ink better.
    Beaten(Find, Score, String),
    Failed,
}

/// One literal of a rule, and how it fared.
#[derive(Clone, Debug)]
pub struct Literal {
    pub line: usize,
    pub text: String,
    pub english: Option<String>,
    pub status: Status,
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
        let (scene, tables, point) = (
            &sheet.scene,
            Tables::default(),
            sheet.to_units().inverse() * at,
        );
        let is_wanted = |rule: &Rule| label.is_none_or(|label| label == self.label(rule.class));
        let mut measured = self.measured(
            sheet.notation(),
            &tables,
            WORST_NEAR_MISS.min(self.settings.least_score),
        )?;
        self.judge_style(&mut measured, sheet);
        let winners = self.compete(&measured, scene, self.settings.least_score);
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
            return Ok(Some(self.proof(
                found,
                Outcome::Found(self.find(found, sheet), found.score),
            )));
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
            let outcome = match rival.filter(|_| score.total() >= self.settings.least_score) {
                Some(rival) => Outcome::Beaten(
                    find,
                    score,
                    self.label(self.rules[rival.rule].class).to_owned(),
                ),
                None => Outcome::TooWeak(find, score),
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
            self.run(rule, sheet.notation(), &tables, &mut search)?;
            if let Some(attempt) = search.best.filter(|attempt| {
                furthest
                    .as_ref()
                    .is_none_or(|(_, best)| attempt.merit > best.merit)
            }) {
                furthest = Some((rule, attempt));
            }
        }
        Ok(furthest.map(|(rule, attempt)| {
            self.explanation(rule, Outcome::Failed, |literal| match literal {
                _ if literal == attempt.failed => Status::Fails,
                _ if attempt.passed.contains(&literal) => Status::Holds(None),
                _ => Status::NotReached,
            })
        }))
    }

    fn proof(&self, measured: &Measured, outcome: Outcome) -> Explanation {
        self.explanation(&self.rules[measured.rule], outcome, |literal| {
            let own = measured
                .claims
                .iter()
                .filter(|(claim, _)| claim.literal == literal);
            Status::Holds(
                own.map(|(claim, reading)| forgiven_share(&claim.mark, reading, measured.length()))
                    .reduce(f64::min),
            )
        })
    }

    fn explanation(
        &self,
        rule: &Rule,
        outcome: Outcome,
        status: impl Fn(usize) -> Status,
    ) -> Explanation {
        let literal = |(position, goal): (usize, TermRef)| {
            let (text, line) = (rule.clause.text(goal), rule.clause.line(goal));
            let arguments: Vec<String> = goal.args().map(|arg| rule.clause.text(arg)).collect();
            let predicate = goal
                .functor()
                .and_then(|(name, arity)| facts::predicate(name, arity));
            Literal {
                line,
                text,
                english: predicate.map(|predicate| predicate.in_english(&arguments)),
                status: status(position),
            }
        };
        let literals = rule
            .clause
            .term
            .root()
            .head_and_body()
            .1
            .into_iter()
            .enumerate()
            .map(literal)
            .collect();
        Explanation {
            label: self.label(rule.class).to_owned(),
            outcome,
            literals,
        }
    }
}

/// A run of a rule that came to a dead end.
struct Attempt {
    passed: Vec<usize>,
    failed: usize,
    merit: f64,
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
        let (mut passed, mut points, mut has_frame) = (Vec::new(), Vec::new(), false);
        path(&mut |witness| {
            passed.push(witness.literal);
            for value in witness.arguments.values() {
                match value {
                    Value::Place(place) => points.push(place.point),
                    Value::Frame(_) => has_frame = true,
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
        let merit = claims_on(path).iter().map(evidence).sum::<f64>()
            + 0.01 * passed.len() as f64
            + f64::from(u8::from(has_frame)) * 3.0
            - 0.3 * off_centre;
        if self.best.as_ref().is_none_or(|best| merit > best.merit) {
            self.best = Some(Attempt {
                passed,
                failed,
                merit,
            });
        }
    }
}
