//! Augmentation: copying a glyph as another person would draw it.

use fastrand::Rng;
use kurbo::{Affine, Point, Vec2};

use super::slips::slipped;
use crate::ink::geometry::heading;
use crate::ink::sketch::{Glyph, Sketch, Stroke};
use crate::symbols::chance::normal;

/// Standard deviations for the whole: of its angle and slant, and of the logarithms of its sides, pen and thick ink.
const TURN: f64 = 0.08;
const SLANT: f64 = 0.06;
const STRETCH: f64 = 0.15;
const PEN: f64 = 0.25;
const HEFT: f64 = 0.7;
/// Standard deviations in sizes of the glyph: of a local pull, of a stroke's place, and of its wavering.
const PULL: f64 = 0.06;
const SHIFT: f64 = 0.02;
const WAVER: f64 = 0.015;
/// A stroke that joins another shifts by only this share, or the joint would open.
const HELD: f64 = 0.5;
/// Each part of the page is pulled its own way, from so many places.
const PULLS: usize = 5;
/// How quickly a pull fades with the square of the distance.
const PULL_FADES: f64 = 6.0;
/// The standard deviation of the steps by which a loose end runs on.
const OVERRUN: f64 = 1.3;
/// Stopping short leaves at least this share of a stroke, so that a short one is not lost.
const LEAST_LEFT: f64 = 0.7;
/// A stroke wavers afresh after this many steps.
const KNOT: usize = 6;
/// The chances that a hole or junction is lost, corners are blunted, and an end is left open.
const LOST: f64 = 0.2;
const BLUNTED: f64 = 0.3;
const LEFT_OPEN: f64 = 0.15;

fn offset(random: &mut Rng, spread: f64) -> Vec2 {
    Vec2::new(normal(random), normal(random)) * spread
}

/// A copy of `glyph`. A `looseness` of 1 is that of an ordinary sketch.
pub fn redrawn(glyph: &Glyph, looseness: f64, random: &mut Rng) -> Sketch {
    let mut sketch = glyph.sketch.clone();
    for stroke in &mut sketch.strokes {
        restroke(stroke, looseness, random);
    }
    let lost = LOST * looseness;
    sketch.holes.retain(|_| random.f64() > lost);
    sketch.junctions.retain(|_| random.f64() > lost);
    let [pen, fills, wedges] =
        [PEN, HEFT, HEFT].map(|spread| (spread * looseness * normal(random)).exp());
    sketch.pen *= pen;
    sketch.fills.iter_mut().for_each(|fill| fill.area *= fills);
    (sketch.wedges.iter_mut()).for_each(|wedge| wedge.p1 = wedge.p0.lerp(wedge.p1, wedges));
    let mut sketch = slipped(sketch, looseness, random);
    let pulls: [(Point, Vec2); PULLS] = std::array::from_fn(|_| {
        let at = Point::new(random.f64() - 0.5, random.f64() - 0.5);
        (at, offset(random, PULL * looseness))
    });
    let mut vary = |spread: f64| spread * looseness * normal(random);
    let whole = Affine::rotate(vary(TURN))
        * Affine::skew(vary(SLANT), vary(SLANT))
        * Affine::scale_non_uniform(vary(STRETCH).exp(), vary(STRETCH).exp());
    sketch.warp(1.0, |point| {
        let pull =
            |&(at, pull): &(Point, Vec2)| pull / (1.0 + PULL_FADES * (point - at).hypot2()).powi(2);
        whole * (point + pulls.iter().map(pull).sum::<Vec2>())
    });
    sketch
}

/// Shifts a stroke, makes it waver, and lets its loose ends run on or stop short.
fn restroke(stroke: &mut Stroke, looseness: f64, random: &mut Rng) {
    let free = if stroke.loose == [true; 2] { 1.0 } else { HELD };
    let shift = offset(random, SHIFT * looseness * free);
    let waver = WAVER * looseness * random.f64();
    let mut knots = [offset(random, waver); 2];
    for (at, point) in stroke.points.iter_mut().enumerate() {
        if at % KNOT == 0 {
            knots = [knots[1], offset(random, waver)];
        }
        *point += shift + knots[0].lerp(knots[1], (at % KNOT) as f64 / KNOT as f64);
    }
    if random.f64() < BLUNTED * looseness {
        for at in 2..stroke.points.len() {
            let points = &mut stroke.points;
            points[at - 1] = points[at - 1].midpoint(points[at - 2].midpoint(points[at]));
        }
    }
    for _ in 0..2 {
        stroke.points.reverse();
        stroke.loose.reverse();
        let count = stroke.points.len();
        if stroke.loose[1] && count > 2 {
            let change = (OVERRUN * looseness * normal(random)).round();
            let (end, way) = (
                stroke.points[count - 1],
                heading(stroke.points[count - 3], stroke.points[count - 1]),
            );
            stroke.points.truncate(
                (count as f64 + change)
                    .max(count as f64 * LEAST_LEFT)
                    .max(2.0) as usize,
            );
            stroke
                .points
                .extend((1..=change as i32).map(|at| end + way * f64::from(at) * Glyph::STEP));
        } else if random.f64() < LEFT_OPEN * looseness {
            stroke.loose[1] = true;
        }
    }
}
