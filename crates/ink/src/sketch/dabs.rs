//! Strokes as short straight steps, and what can be measured of a heap of those.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use kurbo::{Point, Vec2};

use super::{Sketch, ramp};
use crate::geometry::norm;

/// Keeps a quotient finite where a length or a weight is nothing.
pub const TINY: f64 = 1e-9;
/// Added to each of two spreads before one is divided by the other, since a bare line has none across it.
pub const LEAST_SPREAD: f64 = 0.01;

/// A short piece of a stroke.
#[derive(Clone, Copy)]
pub struct Dab {
    pub at: Point,
    pub step: Vec2,
    /// Never zero.
    pub length: f64,
}

pub fn dabs(sketch: &Sketch) -> Vec<Dab> {
    let steps = sketch
        .strokes
        .iter()
        .flat_map(|stroke| stroke.points.windows(2));
    let dab = |step: &[Point]| Dab {
        at: step[0].midpoint(step[1]),
        step: step[1] - step[0],
        length: norm(step[1] - step[0]).max(TINY),
    };
    steps.map(dab).collect()
}

/// The mean of some weighted points, and their standard deviation along each axis.
pub fn moments(points: impl Iterator<Item = (Point, f64)>) -> (Point, Vec2) {
    let (mut total, mut sum, mut squares) = (TINY, Vec2::ZERO, Vec2::ZERO);
    for (Point { x, y }, weight) in points {
        total += weight;
        sum += Vec2::new(x, y) * weight;
        squares += Vec2::new(x * x, y * y) * weight;
    }
    let (mean, squares) = (sum / total, squares / total);
    let deviation = |square: f64, mean: f64| (square - mean * mean).max(0.0).sqrt();
    (
        mean.to_point(),
        Vec2::new(deviation(squares.x, mean.x), deviation(squares.y, mean.y)),
    )
}

/// How far each dab lies inside the tightest polygon of sixteen sides round them all.
pub fn depths(dabs: &[Dab]) -> Vec<f64> {
    const SIDES: usize = 16;
    static WAYS: LazyLock<[Vec2; SIDES / 2]> = LazyLock::new(|| {
        std::array::from_fn(|at| Vec2::from_angle(at as f64 * TAU / SIDES as f64))
    });
    let mut depths = vec![f64::INFINITY; dabs.len()];
    for way in &*WAYS {
        let along = dabs.iter().map(|dab| dab.at.to_vec2().dot(*way));
        let (least, most) = along
            .clone()
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), at| {
                (least.min(at), most.max(at))
            });
        for (depth, at) in depths.iter_mut().zip(along) {
            *depth = depth.min(at - least).min(most - at);
        }
    }
    depths
}

/// Each tally starts with a square stroke this long, so that a glyph with no flat or no steep strokes does not lean.
const SQUARE_START: Vec2 = Vec2::new(0.05, 0.0);
/// A stroke goes from flat to steep as the cosine of its doubled angle crosses this band about a diagonal's.
const DIAGONAL_BAND: f64 = 0.3;

/// By how many degrees the steep strokes lean to the right of square with the flat ones.
pub fn shear(dabs: &[Dab]) -> f64 {
    // Doubled angles add up whichever way a stroke was drawn.
    let (mut flat, mut steep) = (SQUARE_START, SQUARE_START);
    for &Dab { step, length, .. } in dabs {
        let doubled = Vec2::new(step.x * step.x - step.y * step.y, 2.0 * step.x * step.y) / length;
        let steepness = ramp(-doubled.x / length, -DIAGONAL_BAND, DIAGONAL_BAND);
        flat += doubled * (1.0 - steepness);
        steep -= doubled * steepness;
    }
    (steep.atan2() - flat.atan2()).to_degrees() / 2.0
}

/// In half boxes. A stroke this near the middle is shared between the sides, so that none jumps from one to the other.
const MIDDLE_BAND: f64 = 0.05;

/// By what share the upright strokes of one side spread less far up and down than those of the other, once `turned`.
pub fn unevenness(dabs: &[Dab], turned: impl Fn(Vec2) -> Vec2) -> f64 {
    let rises = dabs.iter().map(|dab| {
        (
            turned(dab.at.to_vec2()).to_point(),
            turned(dab.step).y.powi(2) / dab.length,
        )
    });
    let middle = moments(rises.clone()).0.x;
    let [left, right] = [-1.0, 1.0].map(|side| {
        let own = |(at, rise): (Point, f64)| {
            (
                at,
                rise * ramp(side * (at.x - middle), -MIDDLE_BAND, MIDDLE_BAND),
            )
        };
        moments(rises.clone().map(own)).1.y + LEAST_SPREAD
    });
    1.0 - left.min(right) / left.max(right)
}
