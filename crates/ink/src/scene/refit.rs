//! Moving a set of loosely placed marks, as one body, onto the ink they stand for.

use kurbo::{Affine, Point, Vec2};

use super::probe::{FATTEST, rim_samples};
use super::{Mark, Probe, mark};
use crate::geometry::{Curve, Registration, diagonal, heading, polygon};
use crate::trace::Section;

/// Each round trusts this share of the first slack, and resists stretching this much.
const ROUNDS: [(f64, f64); 3] = [(1.0, 0.1), (0.5, 0.02), (0.25, 0.01)];
/// After the first round a true mark lies within this many pens of its ink, or this share of the symbol's radius.
const NEAR_IN_PENS: f64 = 0.4;
const NEAR_IN_RADII: f64 = 0.07;
/// Pixels between the samples that pull, and the most of them on one stroke.
const SPACING: f64 = 3.0;
const MOST_SAMPLES: usize = 10;
/// Ink wider than this many pens and a pixel is a junction, whose middle is not the stroke's.
const WIDEST_IN_PENS: f64 = 2.2;
/// A wire may turn or jog, so a lead pulls with only this share of its length.
const LEAD_WEIGHT: f64 = 0.5;
/// Only its ends keep a stroke from sliding along itself, so each pulls like this many pens of it.
const STOP_WEIGHT_IN_PENS: f64 = 2.0;

/// What is left of `weight` for ink that is `amount` away. Far ink is likelier to belong to something else.
#[inline]
pub fn trusted(weight: f64, amount: f64, doubt: f64) -> f64 {
    weight / (1.0 + (amount / doubt).powi(2)).powi(2)
}

impl Probe<'_> {
    /// The map that best lays `marks` on the ink. Each mark comes with its slack; one with none is only carried along.
    ///
    /// With `gives_up`, there is none if some mark is still far from any ink after the first round.
    pub fn refit(&self, marks: &[(Mark, f64)], gives_up: bool) -> Option<Affine> {
        let bounds = mark::bounds(marks.iter().map(|(mark, _)| mark));
        let radius = diagonal(bounds) / 2.0;
        let near = (NEAR_IN_PENS * self.pen).max(NEAR_IN_RADII * radius);
        let is_lost = |(mark, slack): (Mark, f64)| {
            mark.curve().is_some() && !self.holds(&mark, (slack / 2.0).max(near).max(1.0))
        };
        let mut map = Affine::IDENTITY;
        for (round, (trust, stiffness)) in ROUNDS.into_iter().enumerate() {
            let moved = || {
                let bearing = marks.iter().filter(|(_, slack)| *slack > 0.0);
                bearing.map(|(mark, slack)| (mark.mapped(map), (slack * trust).max(1.0)))
            };
            if gives_up && round == 1 && moved().any(is_lost) {
                return None;
            }
            let mut registration = Registration::new(bounds.center(), radius);
            for (mark, slack) in moved() {
                self.pull(&mut registration, &mark, slack);
            }
            map = registration.solve(stiffness) * map;
        }
        Some(map)
    }

    fn pull(&self, registration: &mut Registration, mark: &Mark, slack: f64) {
        let doubt = slack + self.pen / 2.0;
        let mut pull = |point: Point, way: Vec2, amount: f64, weight: f64| {
            registration.pull(point, way, amount, trusted(weight, amount, doubt));
        };
        let mut follow = |curve: Curve, widest: f64, weight: f64| {
            let count = ((curve.length() / SPACING) as usize).clamp(2, MOST_SAMPLES);
            let weight = weight * curve.length() / count as f64;
            for (point, tangent) in curve.samples(count) {
                let cut = self.cut((point, tangent), slack, widest);
                if let Some(cut) = cut.filter(|cut| cut.width() <= widest) {
                    pull(point, tangent.turn_90(), cut.middle(), weight);
                }
            }
        };
        let widest = WIDEST_IN_PENS * self.pen + 1.0;
        match mark {
            Mark::Stroke(curve) => follow(*curve, widest, 1.0),
            Mark::Thick(curve, width) => follow(*curve, FATTEST * width + self.pen, 1.0),
            Mark::Lead(line) => follow(Curve::Line(*line), widest, LEAD_WEIGHT),
            Mark::Solid(corners) if !self.scene.drawing().fills_known => {
                polygon::lines(corners).for_each(|side| follow(side, widest, 1.0));
            }
            Mark::Solid(corners) => {
                for (point, tangent) in rim_samples(corners, SPACING) {
                    let cut = self.cut_rim((point, tangent), slack);
                    if let Some(offset) = cut.and_then(|cut| self.rim_offset(&cut, slack)) {
                        pull(point, tangent.turn_90(), offset, SPACING);
                    }
                }
            }
            Mark::Stop(line) => {
                if let Some(overrun) = self.overrun(*line, slack) {
                    let weight = STOP_WEIGHT_IN_PENS * self.pen;
                    pull(line.p1, heading(line.p0, line.p1), overrun, weight);
                }
            }
            Mark::Clear(_) | Mark::Hollow(_) => {}
        }
    }

    /// The section at a sample of a solid's rim, reaching just past where its edge may be.
    #[inline]
    pub(super) fn cut_rim(&self, sample: (Point, Vec2), slack: f64) -> Option<Section> {
        self.cut(sample, slack, slack + self.pen + 2.0)
    }

    /// How far out the rim must move to lie half a pen inside the edge of `cut`, if that is within reach.
    #[inline]
    pub(super) fn rim_offset(&self, cut: &Section, slack: f64) -> Option<f64> {
        (cut.high <= slack + self.pen).then(|| cut.high - self.pen / 2.0)
    }
}
