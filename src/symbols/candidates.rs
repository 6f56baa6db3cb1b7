//! Running a rule on a page, and gathering the ink that each of its answers claims.

use std::ops::ControlFlow;

use kurbo::Point;
use rustc_hash::FxHashMap;

use super::Rules;
use super::rules::Rule;
use crate::facts::{Drawn, Operation, Value};
use crate::ink::geometry::{distance, norm, polygon};
use crate::ink::scene::{Frame, Mark, Scene};
use crate::logic::plan::{Arguments, Halt, Proof, Tables};
use crate::logic::syntax::SourceError;

/// What one rule may spend on one page. A learned rule takes under a thousandth of it on a full sheet.
pub const STEPS: u64 = 300_000_000;

/// A mark that a proof relied on.
#[derive(Clone, Debug)]
pub struct Claim {
    pub mark: Mark,
    pub slack: f64,
    /// The position in the rule's body of the literal that made it.
    pub literal: usize,
}

/// An answer to a rule: loosely placed, and not yet measured.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub frame: Frame,
    pub claims: Vec<Claim>,
}

/// The claims of a proof, gathered call by call.
#[derive(Default)]
pub struct Claims {
    claims: Vec<Claim>,
    /// How many were made before the frame was known.
    before_frame: usize,
}

impl Claims {
    pub fn of(proof: &Proof<'_, Drawn>) -> Vec<Claim> {
        let mut claims = Self::default();
        proof
            .witnesses(|witness| claims.add(witness.operation, witness.arguments, witness.literal));
        claims.finish()
    }

    pub fn add(&mut self, operation: Operation, arguments: Arguments<'_, Value>, literal: usize) {
        if operation.predicate.name() == "frame" {
            self.before_frame = self.claims.len();
        }
        if let Ok((marks, slack)) = operation.predicate.marks_of(arguments) {
            self.claims.extend(marks.into_iter().map(|mark| Claim {
                mark,
                slack,
                literal,
            }));
        }
    }

    /// Drops what an anchor claimed and the body claimed again, so that all anchors weigh alike.
    pub fn finish(mut self) -> Vec<Claim> {
        let body = self.claims.split_off(self.before_frame);
        self.claims.retain(|early| {
            let is_reclaimed = |(point, _)| {
                body.iter()
                    .any(|late| late.mark.distance(point) <= 2.0 * early.slack + late.slack)
            };
            !early
                .mark
                .curve()
                .is_some_and(|curve| curve.samples(3).all(is_reclaimed))
        });
        self.claims.extend(body);
        self.claims
    }
}

/// The answers to one rule, without those that claim the same ink as an earlier one.
#[derive(Default)]
pub struct Distinct {
    pub candidates: Vec<Candidate>,
    middles_by_cell: FxHashMap<(i32, i32), Vec<Vec<Point>>>,
}

impl Distinct {
    pub fn add(&mut self, candidate: Candidate) {
        const CELL: f64 = 8.0;
        let outlines = candidate
            .claims
            .iter()
            .map(|claim| claim.mark.outline())
            .filter(|outline| !outline.is_empty());
        let middles: Vec<Point> = outlines.map(|outline| polygon::centre(&outline)).collect();
        if middles.is_empty() {
            return;
        }
        let centre = polygon::centre(&middles);
        let play = 1.0 + 0.01 * norm(polygon::bounds(middles.iter().copied()).size().to_vec2());
        let seen = self
            .middles_by_cell
            .entry(((centre.x / CELL) as i32, (centre.y / CELL) as i32))
            .or_default();
        let is_among = |own: &[Point], others: &[Point]| {
            own.iter()
                .all(|&one| others.iter().any(|&other| distance(one, other) <= play))
        };
        // Concentric answers have the same middles, so the scale must agree too.
        let mut middles = middles;
        middles.push(Point::new(-1e6, 40.0 * play * candidate.frame.scale().ln()));
        if !seen
            .iter()
            .any(|others| is_among(&middles, others) && is_among(others, &middles))
        {
            seen.push(middles);
            self.candidates.push(candidate);
        }
    }
}

impl Rules {
    /// The distinct answers to `rule` on a page.
    pub(super) fn candidates(
        &self,
        rule: &Rule,
        scene: &Scene,
        tables: &Tables<Drawn>,
    ) -> Result<Vec<Candidate>, SourceError> {
        let mut distinct = Distinct::default();
        let mut has_frame = true;
        let mut keep = |proof: &Proof<'_, Drawn>| {
            let Value::Frame(frame) = *proof.variable(rule.frame) else {
                has_frame = false;
                return ControlFlow::Break(());
            };
            if self.suits_pen(rule, &frame, scene) {
                distinct.add(Candidate {
                    frame,
                    claims: Claims::of(proof),
                });
            }
            ControlFlow::Continue(())
        };
        let Some(plan) = &rule.plan else {
            return Err(self.error(rule.clause.root(), "unplannable"));
        };
        plan.run(scene, tables, STEPS, &mut keep)
            .map_err(|halt| self.halted(rule, halt))?;
        if !has_frame {
            return Err(self.error(
                rule.clause.root().head_and_body().0,
                "the second argument must become a frame",
            ));
        }
        Ok(distinct.candidates)
    }

    /// Whether the symbol is large enough in `frame` for the page's pen to have drawn it.
    pub(super) fn suits_pen(&self, rule: &Rule, frame: &Frame, scene: &Scene) -> bool {
        self.classes[rule.class]
            .pen
            .is_none_or(|pen| scene.pen() <= self.settings.heaviest_pen * pen * frame.scale())
    }

    pub(super) fn halted(&self, rule: &Rule, halt: Halt) -> SourceError {
        let (head, body) = rule.clause.root().head_and_body();
        match halt {
            Halt::OutOfSteps => self.error(
                head,
                "this rule tries too many combinations: tie its shapes together by shared points",
            ),
            Halt::Error { literal, cause } => self.error(body[literal], cause),
        }
    }
}
