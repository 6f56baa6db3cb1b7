//! Moving a template onto the ink by least squares. Springs between its knots decide how far it may bend.

use kurbo::{Affine, Point, Rect, Vec2};

use super::pose::{KNOTS, Pose};
use super::reading::{Reader, Reading};
use super::template::Sample;
use crate::ink::geometry::{distance, solve};

/// The unknowns are a turn, a growth, and a shift for each knot of each axis. A rigid fit has one shift an axis.
const UNKNOWNS: usize = 2 + 2 * KNOTS;
/// Holds still whatever the ink leaves open, such as the turn of a circle.
const DAMPING: f64 = 0.003;
/// The springs against stretching and against bending, in shares of the weight of all the samples.
const SPRING: f64 = 0.01;
/// A fit ends when a round moves it by fewer pixels.
const STILL: f64 = 0.3;

/// How a template gives way to the ink.
#[derive(Clone, Copy, Debug)]
pub(super) struct Give {
    /// The shares of the first slack that each round trusts.
    rounds: &'static [f64],
    /// About so many samples pull.
    samples: usize,
    bends: bool,
}

pub(super) const RIGID: Give = Give {
    rounds: &[1.0, 0.7, 0.5],
    samples: 22,
    bends: false,
};
pub(super) const SUPPLE: Give = Give {
    rounds: &[1.0, 0.6, 0.35, 0.2],
    samples: 45,
    bends: true,
};

/// So many unknowns, and one more column for what is asked of them.
struct Equations<const N: usize, const COLUMNS: usize>([[f64; COLUMNS]; N]);

impl<const N: usize, const COLUMNS: usize> Equations<N, COLUMNS> {
    /// Asks that the sum of some unknowns, each times its factor, be `amount`.
    #[inline(always)]
    fn ask<const TERMS: usize>(&mut self, terms: [(usize, f64); TERMS], amount: f64, weight: f64) {
        for &(row, factor) in &terms {
            let equation = &mut self.0[row];
            for &(column, other) in &terms {
                equation[column] += weight * factor * other;
            }
            equation[N] += weight * factor * amount;
        }
    }
}

/// What the ink at one sample asks of a pose.
struct Pull<'a> {
    sample: &'a Sample,
    /// How far a turn and a growth each move it along its normal.
    levers: [(usize, f64); 2],
    offset: f64,
    weight: f64,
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
        let pose = &self.pose;
        let (centre, radius) = (pose.bounds.center(), self.template.size / 2.0);
        let pulls = readings.iter().filter_map(|(sample, reading)| {
            let (arm, offset) = ((sample.point - centre) / radius, reading.offset?);
            Some(Pull {
                sample,
                levers: [
                    (0, sample.normal.dot(arm.turn_90())),
                    (1, sample.normal.dot(arm)),
                ],
                offset: offset / self.scale,
                // Far ink is likelier to belong to something else.
                weight: sample.weight / (1.0 + (offset / slack).powi(2)).powi(2),
            })
        });
        let steps = if give.bends {
            bent(pose, pulls)
        } else {
            moved(pose, pulls)
        };
        let Some(([turn, growth, x, y], shifts)) = steps else {
            return Some(*pose);
        };
        let (turn, growth) = (turn / radius, 1.0 + growth / radius);
        let about_centre = Affine::new([growth, turn, -turn, growth, centre.x, centre.y])
            * Affine::translate(Vec2::new(x, y) - centre.to_vec2());
        ((0.5..2.0).contains(&growth)).then_some(Pose {
            rigid: pose.rigid * about_centre,
            shifts,
            is_rigid: pose.is_rigid && !give.bends,
            ..*pose
        })
    }
}

/// A turn, a growth and a shift along each axis, and then the knots' shifts.
type Steps = ([f64; 4], [[f64; KNOTS]; 2]);

/// What some `pulls` do to a pose that keeps its shape. None if nothing pulls.
fn moved<'a>(pose: &Pose, pulls: impl Iterator<Item = Pull<'a>>) -> Option<Steps> {
    let (mut equations, mut whole) = (Equations([[0.0; 5]; 4]), 0.0_f64);
    for pull in pulls {
        let ([turn, growth], normal) = (pull.levers, pull.sample.normal);
        equations.ask(
            [turn, growth, (2, normal.x), (3, normal.y)],
            pull.offset,
            pull.weight,
        );
        whole += pull.weight;
    }
    // A shift moves all the knots of its axis.
    for (unknown, count) in [1, 1, KNOTS, KNOTS].into_iter().enumerate() {
        equations.ask([(unknown, 1.0)], 0.0, DAMPING * whole * count as f64);
    }
    whole
        .is_normal()
        .then(|| (solve(&mut equations.0), pose.shifts))
}

/// The same for one whose knots move against springs, which hold it as its example is.
fn bent<'a>(pose: &Pose, pulls: impl Iterator<Item = Pull<'a>>) -> Option<Steps> {
    let (mut equations, mut whole) = (Equations([[0.0; UNKNOWNS + 1]; UNKNOWNS]), 0.0_f64);
    let knot = |axis: usize, knot: usize| 2 + axis * KNOTS + knot;
    for pull in pulls {
        let ([turn, growth], normal) = (pull.levers, pull.sample.normal);
        let [(column, right), (row, down)] = pose.knots(pull.sample.point);
        let terms = [
            turn,
            growth,
            (knot(0, column), normal.x * (1.0 - right)),
            (knot(0, column + 1), normal.x * right),
            (knot(1, row), normal.y * (1.0 - down)),
            (knot(1, row + 1), normal.y * down),
        ];
        equations.ask(terms, pull.offset, pull.weight);
        whole += pull.weight;
    }
    if !whole.is_normal() {
        return None;
    }
    for (axis, shifts) in pose.shifts.iter().enumerate() {
        for at in 1..KNOTS {
            let terms = [(knot(axis, at), 1.0), (knot(axis, at - 1), -1.0)];
            equations.ask(terms, shifts[at - 1] - shifts[at], SPRING * whole);
        }
        for at in 2..KNOTS {
            let terms = [
                (knot(axis, at), 1.0),
                (knot(axis, at - 1), -2.0),
                (knot(axis, at - 2), 1.0),
            ];
            let bend = shifts[at] - 2.0 * shifts[at - 1] + shifts[at - 2];
            equations.ask(terms, -bend, SPRING * whole);
        }
    }
    (0..UNKNOWNS).for_each(|unknown| equations.ask([(unknown, 1.0)], 0.0, DAMPING * whole));
    let steps = solve(&mut equations.0);
    let shifts =
        [0, 1].map(|axis| std::array::from_fn(|at| pose.shifts[axis][at] + steps[knot(axis, at)]));
    Some(([steps[0], steps[1], 0.0, 0.0], shifts))
}
