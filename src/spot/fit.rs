//! Moving a template onto the ink by least squares. Springs between its knots decide how far it may bend.

use kurbo::{Affine, Point, Rect, Vec2};

use super::pose::{KNOTS, Pose};
use super::reading::{Reader, Reading};
use super::template::Sample;
use crate::ink::geometry::{distance, solve};

/// The unknowns are a turn, a growth, and a shift for each knot of each axis.
const UNKNOWNS: usize = 2 + 2 * KNOTS;
/// Holds still whatever the ink leaves open, such as the turn of a circle.
const DAMPING: f64 = 0.003;
/// A fit ends when a round moves it by fewer pixels.
const STILL: f64 = 0.3;

/// How a template gives way to the ink. Springs are in shares of the weight of all its samples.
#[derive(Clone, Copy, Debug)]
pub(super) struct Give {
    /// The shares of the first slack that each round trusts.
    rounds: &'static [f64],
    /// About so many samples pull.
    samples: usize,
    against_stretch: f64,
    against_bend: f64,
    /// The springs hold it as it was proposed, and not as its example is.
    keeps_stretch: bool,
}

pub(super) const RIGID: Give = Give {
    rounds: &[1.0, 0.7, 0.5],
    samples: 22,
    against_stretch: 1e3,
    against_bend: 1e3,
    keeps_stretch: true,
};
pub(super) const SUPPLE: Give = Give {
    rounds: &[1.0, 0.6, 0.35, 0.2],
    samples: 45,
    against_stretch: 0.01,
    against_bend: 0.01,
    keeps_stretch: false,
};

struct Equations([[f64; UNKNOWNS + 1]; UNKNOWNS]);

impl Equations {
    /// Asks that the sum of some unknowns, each times its factor, be `amount`.
    fn ask(&mut self, terms: &[(usize, f64)], amount: f64, weight: f64) {
        for &(row, factor) in terms {
            let equation = &mut self.0[row];
            (terms.iter()).for_each(|&(column, other)| equation[column] += weight * factor * other);
            equation[UNKNOWNS] += weight * factor * amount;
        }
    }
}

impl Reader<'_> {
    /// Settles the pose on ink that lies within `slack` pixels. Fails if under the share `least` of it is there.
    pub fn fit(&mut self, give: Give, slack: f64, least: f64) -> Option<()> {
        let samples = &self.template.samples;
        let stride = samples.len().div_ceil(give.samples);
        let mut readings = Vec::with_capacity(give.samples);
        for (round, share) in give.rounds.iter().enumerate() {
            let slack = (slack * share).max(1.0);
            let chosen = samples.iter().skip(round % stride).step_by(stride);
            let mut allowed = (1.0 - least) * chosen.len() as f64;
            readings.clear();
            for sample in chosen {
                let reading = self.read(sample, slack);
                allowed -= match reading {
                    _ if sample.is_spare => 0.0,
                    Some(reading) => f64::from(reading.buried) / 4.0,
                    None => 1.0,
                };
                if allowed < 0.0 {
                    return None;
                }
                readings.extend(reading.map(|reading| (sample, reading)));
            }
            self.learn(&readings);
            let (before, pose) = (self.pose, self.pulled(&readings, give, slack)?);
            self.move_to(pose);
            let Rect { x0, y0, x1, y1 } = pose.bounds;
            let is_still = |corner: Point| distance(before.at(corner), pose.at(corner)) < STILL;
            if [(x0, y0), (x1, y1), ((x0 + x1) / 2.0, (y0 + y1) / 2.0)]
                .map(Point::from)
                .into_iter()
                .all(is_still)
            {
                break;
            }
        }
        Some(())
    }

    fn pulled(&self, readings: &[(&Sample, Reading)], give: Give, slack: f64) -> Option<Pose> {
        let (pose, mut equations) = (&self.pose, Equations([[0.0; UNKNOWNS + 1]; UNKNOWNS]));
        let (centre, radius) = (pose.bounds.center(), self.template.size / 2.0);
        let knot = |axis: usize, knot: usize| 2 + axis * KNOTS + knot;
        let mut whole = 0.0;
        for (sample, offset) in readings
            .iter()
            .filter_map(|(sample, one)| Some((sample, one.offset?)))
        {
            let (arm, normal) = ((sample.point - centre) / radius, sample.normal);
            let [(column, right), (row, down)] = pose.knots(sample.point);
            let terms = [
                (0, normal.dot(arm.turn_90())),
                (1, normal.dot(arm)),
                (knot(0, column), normal.x * (1.0 - right)),
                (knot(0, column + 1), normal.x * right),
                (knot(1, row), normal.y * (1.0 - down)),
                (knot(1, row + 1), normal.y * down),
            ];
            // Far ink is likelier to belong to something else.
            let weight = sample.weight / (1.0 + (offset / slack).powi(2)).powi(2);
            equations.ask(&terms, offset / self.scale, weight);
            whole += weight;
        }
        if !whole.is_normal() {
            return Some(*pose);
        }
        for (axis, shifts) in pose.shifts.iter().enumerate() {
            for at in 1..KNOTS {
                let terms = [(knot(axis, at), 1.0), (knot(axis, at - 1), -1.0)];
                equations.ask(
                    &terms,
                    if give.keeps_stretch {
                        0.0
                    } else {
                        shifts[at - 1] - shifts[at]
                    },
                    give.against_stretch * whole,
                );
            }
            for at in 2..KNOTS {
                let terms = [
                    (knot(axis, at), 1.0),
                    (knot(axis, at - 1), -2.0),
                    (knot(axis, at - 2), 1.0),
                ];
                let bend = shifts[at] - 2.0 * shifts[at - 1] + shifts[at - 2];
                equations.ask(&terms, -bend, give.against_bend * whole);
            }
        }
        (0..UNKNOWNS).for_each(|unknown| equations.ask(&[(unknown, 1.0)], 0.0, DAMPING * whole));
        let steps = solve(&mut equations.0);
        let (turn, growth) = (steps[0] / radius, 1.0 + steps[1] / radius);
        let about_centre = Affine::new([growth, turn, -turn, growth, centre.x, centre.y])
            * Affine::translate(Vec2::ZERO - centre.to_vec2());
        let shifts = [0, 1]
            .map(|axis| std::array::from_fn(|at| pose.shifts[axis][at] + steps[knot(axis, at)]));
        ((0.5..2.0).contains(&growth)).then_some(Pose {
            rigid: pose.rigid * about_centre,
            shifts,
            ..*pose
        })
    }
}
