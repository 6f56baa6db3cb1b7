//! Moving a set of loosely placed marks, as one body, onto the ink they stand for.

use kurbo::{Affine, Point, Vec2};

use super::probe::rim_samples;
use super::{Mark, Probe};
use crate::ink::geometry::{Curve, Registration, heading, norm, polygon};

/// Each round trusts this share of the first slack, and resists stretching this much.
const ROUNDS: [(f64, f64); 3] = [(1.0, 0.1), (0.5, 0.02), (0.25, 0.01)];

impl Probe<'_> {
    /// The map that best lays `marks` on the ink. Each mark comes with its slack; one with none is only carried along.
    ///
    /// With `gives_up`, there is none if some mark is still far from any ink after the first round.
    pub fn refit(&self, marks: &[(Mark, f64)], gives_up: bool) -> Option<Affine> {
        let bounds = polygon::bounds(marks.iter().flat_map(|(mark, _)| mark.outline()));
        let radius = norm(bounds.size().to_vec2()) / 2.0;
        let mut map = Affine::IDENTITY;
        for (round, (trust, stiffness)) in ROUNDS.into_iter().enumerate() {
            let moved = || {
                marks.iter().map(|(mark, slack)| {
                    (
                        mark.mapped(map),
                        if *slack > 0.0 {
                            (slack * trust).max(1.0)
                        } else {
                            0.0
                        },
                    )
                })
            };
            let near = 1.0_f64.max(0.4 * self.pen).max(0.07 * radius);
            if gives_up
                && round == 1
                && moved().any(|(mark, slack)| {
                    mark.curve().is_some()
                        && slack > 0.0
                        && !self.holds(&mark, (0.5 * slack).max(near))
                })
            {
                return None;
            }
            let mut registration = Registration::new(bounds.center(), radius);
            for (mark, slack) in moved().filter(|(_, slack)| *slack > 0.0) {
                self.pull(&mut registration, &mark, slack);
            }
            map = registration.solve(stiffness) * map;
        }
        Some(map)
    }

    fn pull(&self, registration: &mut Registration, mark: &Mark, slack: f64) {
        // Far ink is likelier to belong to something else, so it pulls less.
        let doubt = slack + self.pen / 2.0;
        let mut pull = |point: Point, way: Vec2, amount: f64, weight: f64| {
            registration.pull(
                point,
                way,
                amount,
                weight / (1.0 + (amount / doubt).powi(2)).powi(2),
            );
        };
        let mut follow = |curve: Curve, widest: f64, weight: f64| {
            let count = ((curve.length() / 3.0) as usize).clamp(2, 10);
            for sample in curve.samples(count) {
                if let Some(cut) = self
                    .cut(sample, slack, widest)
                    .filter(|cut| cut.width() <= widest)
                {
                    pull(
                        sample.0,
                        sample.1.turn_90(),
                        cut.middle(),
                        weight * curve.length() / count as f64,
                    );
                }
            }
        };
        let widest = 2.2 * self.pen + 1.0;
        match mark {
            Mark::Stroke(curve) => follow(*curve, widest, 1.0),
            Mark::Thick(curve, width) => follow(*curve, 1.5 * width + self.pen, 1.0),
            Mark::Lead(line) => follow(Curve::Line(*line), widest, 0.5),
            Mark::Solid(corners) if !self.scene.drawing().fills_known => {
                polygon::sides(corners)
                    .for_each(|(from, to)| follow(Curve::line(from, to), widest, 1.0));
            }
            Mark::Solid(corners) => {
                for sample in rim_samples(corners, 3.0) {
                    let Some(cut) = self.cut(sample, slack, slack + self.pen + 2.0) else {
                        continue;
                    };
                    if cut.high <= slack + self.pen {
                        pull(sample.0, sample.1.turn_90(), cut.high - self.pen / 2.0, 3.0);
                    }
                }
            }
            Mark::Stop(line) => {
                if let Some(overrun) = self.overrun(*line, slack) {
                    pull(line.p1, heading(line.p0, line.p1), overrun, 2.0 * self.pen);
                }
            }
            Mark::Clear(_) | Mark::Hollow(_) => {}
        }
    }
}
