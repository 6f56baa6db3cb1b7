//! Running a rule on a page, and gathering the ink that each of its answers claims.

use std::ops::ControlFlow;

use kurbo::Point;
use rustc_hash::FxHashMap;

use super::Rules;
use super::answers::{Listener, Path};
use super::rules::Rule;
use crate::facts::{Drawn, Notation, Value};
use crate::ink::geometry::{diagonal, distance, polygon};
use crate::ink::scene::{Frame, Mark, Scene};
use crate::logic::plan::{Tables, Witness};
use crate::logic::syntax::SourceError;
use crate::spot::Claim;

/// A rule that holds in more ways than this on one page says next to nothing, and would fill the memory.
const MOST_CANDIDATES: usize = 300_000;

/// Among tiles or hatching, some ink lies within the slack of anything. Past this many answers, only close ones count.
const CROWD: usize = 10_000;
/// A close answer holds within this share of its slack, and within this many pens.
const CLOSE_SHARE: f64 = 0.25;
const CLOSE_IN_PENS: f64 = 3.0;
/// Answers are the same within a pixel and this share of their size.
const SAME_INK: f64 = 0.01;

/// An answer to a rule: loosely placed, and not yet measured.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub frame: Frame,
    /// On the page, each with its slack.
    pub claims: Vec<(Claim, f64)>,
}

impl Candidate {
    /// Its claims in the coordinates of its frame.
    pub fn own_claims(&self) -> Vec<Claim> {
        let back = self.frame.map.inverse();
        self.claims
            .iter()
            .map(|(claim, _)| claim.mapped(back))
            .collect()
    }

    /// What is the same for answers that claim the same ink in their own frames.
    pub fn shape(&self) -> Vec<(usize, i32, i32)> {
        let points = |claim: Claim| {
            let outline = claim.mark.outline().into_iter();
            outline.map(move |point| {
                (
                    claim.literal,
                    point.x.round() as i32,
                    point.y.round() as i32,
                )
            })
        };
        self.own_claims().into_iter().flat_map(points).collect()
    }

    pub fn slack(&self) -> f64 {
        self.claims
            .iter()
            .map(|&(_, slack)| slack)
            .fold(0.0, f64::max)
    }
}

/// The claims made on `path`, but for those that an anchor made and the body made again.
///
/// That way a find weighs the same whichever anchor led to it.
pub fn claims_on(path: Path<'_>) -> Vec<(Claim, f64)> {
    let (mut claims, mut before_frame) = (Vec::new(), 0);
    path(&mut |Witness {
                   operation,
                   arguments,
                   literal,
               }| {
        if operation.predicate.name() == "frame" {
            before_frame = claims.len();
        }
        if let Ok((marks, slack)) = operation.predicate.marks_of(arguments) {
            claims.extend(marks.into_iter().map(|mark| {
                let is_optional = operation.is_optional();
                (
                    Claim {
                        mark,
                        literal,
                        is_optional,
                    },
                    slack,
                )
            }));
        }
    });
    let body = claims.split_off(before_frame);
    claims.retain(|(early, tolerance)| {
        let is_reclaimed = |point| {
            body.iter()
                .any(|(late, slack)| late.mark.distance(point) <= 2.0 * tolerance + slack)
        };
        match &early.mark {
            Mark::Stop(line) => !is_reclaimed(line.p1),
            other => !other
                .curve()
                .is_some_and(|curve| curve.samples(3).all(|(point, _)| is_reclaimed(point))),
        }
    });
    claims.extend(body);
    claims
}

/// What two answers share if they claim the same ink.
struct Likeness {
    middles: Vec<Point>,
    /// Concentric answers have the same middles.
    scale: f64,
    /// A zigzag's peaks lie so close that one more moves none of them far.
    body_claims: usize,
}

impl Likeness {
    fn is_shared_by(&self, other: &Self, tolerance: f64) -> bool {
        const SAME_SCALE: f64 = 0.025;
        let is_among = |own: &[Point], others: &[Point]| {
            own.iter().all(|&one| {
                others
                    .iter()
                    .any(|&other| distance(one, other) <= tolerance)
            })
        };
        (self.scale / other.scale).ln().abs() <= SAME_SCALE
            && self.body_claims == other.body_claims
            && is_among(&self.middles, &other.middles)
            && is_among(&other.middles, &self.middles)
    }
}

/// The answers to one rule, without those that claim the same ink as an earlier one.
struct Distinct<'a> {
    scene: &'a Scene,
    candidates: Vec<Candidate>,
    seen_by_cell: FxHashMap<(i32, i32), Vec<Likeness>>,
    fault: Option<&'static str>,
}

impl Listener for Distinct<'_> {
    fn answer(&mut self, frame: Option<Value>, path: Path<'_>) -> ControlFlow<()> {
        match frame {
            _ if self.candidates.len() > MOST_CANDIDATES => {
                self.fault = Some("this rule holds nearly everywhere: say more about the symbol")
            }
            Some(Value::Frame(frame)) => self.offer(frame, claims_on(path)),
            _ => self.fault = Some("the second argument must become a frame: add a frame literal"),
        }
        if self.fault.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl Distinct<'_> {
    fn offer(&mut self, frame: Frame, claims: Vec<(Claim, f64)>) {
        if self.candidates.len() < CROWD || claims.iter().all(|claim| self.holds_closely(claim)) {
            self.add(Candidate { frame, claims });
        }
    }

    fn holds_closely(&self, (claim, slack): &(Claim, f64)) -> bool {
        let slack = (CLOSE_SHARE * slack).clamp(self.scene.pen(), CLOSE_IN_PENS * self.scene.pen());
        !claim.mark.is_body() || self.scene.probe().holds(&claim.mark, slack)
    }

    fn add(&mut self, candidate: Candidate) {
        const CELL: f64 = 8.0;
        let outlines = candidate
            .claims
            .iter()
            .map(|(claim, _)| claim.mark.outline())
            .filter(|outline| !outline.is_empty());
        let middles: Vec<Point> = outlines.map(|outline| polygon::centre(&outline)).collect();
        if middles.is_empty() {
            return;
        }
        let centre = polygon::centre(&middles);
        let tolerance = 1.0 + SAME_INK * diagonal(polygon::bounds(middles.iter().copied()));
        let cell = ((centre.x / CELL) as i32, (centre.y / CELL) as i32);
        let seen = self.seen_by_cell.entry(cell).or_default();
        let body = candidate
            .claims
            .iter()
            .filter(|(claim, _)| claim.mark.is_body());
        let likeness = Likeness {
            middles,
            scale: candidate.frame.scale(),
            body_claims: body.count(),
        };
        if !seen
            .iter()
            .any(|other| likeness.is_shared_by(other, tolerance))
        {
            seen.push(likeness);
            self.candidates.push(candidate);
        }
    }
}

impl Rules {
    /// The distinct answers to `rule` on a page.
    pub(super) fn candidates(
        &self,
        rule: &Rule,
        page: Notation<'_>,
        tables: &Tables<Drawn>,
    ) -> Result<Vec<Candidate>, SourceError> {
        let mut distinct = Distinct {
            scene: page.scene,
            candidates: Vec::new(),
            seen_by_cell: FxHashMap::default(),
            fault: None,
        };
        self.run(rule, page, tables, &mut distinct)?;
        distinct.fault.map_or(Ok(distinct.candidates), |cause| {
            Err(rule
                .clause
                .error(rule.clause.term.root().head_and_body().0, cause))
        })
    }
}
