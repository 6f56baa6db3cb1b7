//! What a picture of a symbol may gain or lose by chance: leads, gaps, stray strokes and letters.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use fastrand::Rng;
use kurbo::{Point, Vec2};

use crate::ink::geometry::distance;
use crate::ink::sketch::{Glyph, Sketch, Stroke};
use crate::symbols::chance::{normal, uniform};

/// A change, and its chance in an ordinary sketch.
type Slip = (fn(&mut Sketch, &mut Rng), f64);
const SLIPS: [Slip; 5] = [
    (shorten_leads, 0.9),
    (add_lead, 0.55),
    (add_letter, 1.0),
    (break_stroke, 0.3),
    (add_stray, 0.7),
];
/// In sizes of the glyph: the most that is cut from a lead, the radii of a gap, and the room that a letter needs.
const MOST_CUT: f64 = 0.3;
const GAP: Range<f64> = 0.02..0.06;
const LETTER_ROOM: f64 = 0.14;
/// In steps of a glyph's strokes: the lengths of a lead or a stray, and of a letter. Both stay well under the glyph's own.
const BRANCH_STEPS: Range<u32> = 3..8;
const LETTER_STEPS: Range<u32> = 5..16;
/// The standard deviations, in radians a step, of a letter's curl and of its turns.
const CURL: f64 = 0.35;
const TURNS: f64 = 0.3;

pub fn slipped(mut sketch: Sketch, looseness: f64, random: &mut Rng) -> Sketch {
    for (slip, chance) in SLIPS {
        if random.f64() < chance * looseness {
            slip(&mut sketch, random);
        }
    }
    sketch
}

pub fn square_way(random: &mut Rng) -> Vec2 {
    Vec2::from_angle(FRAC_PI_2 * f64::from(random.u8(..4)))
}

/// Lying off the axis counts this many times as much as lying far out, since wires leave by the middle of a side.
const OFF_AXIS: f64 = 2.0;

/// The point of a symbol from which a wire would leave this way.
pub fn port(symbol: &Sketch, way: Vec2) -> Point {
    let centre = symbol.bounds().center();
    let merit =
        |point: &Point| (*point - centre).dot(way) - OFF_AXIS * (*point - centre).cross(way).abs();
    symbol
        .points()
        .max_by(|a, b| merit(a).total_cmp(&merit(b)))
        .unwrap_or(centre)
}

fn any_point(sketch: &Sketch, random: &mut Rng) -> Point {
    let at = random.usize(..sketch.points().count());
    sketch.points().nth(at).unwrap_or_default()
}

/// Unless that would leave nothing.
fn keep(sketch: &mut Sketch, is_kept: impl Fn(Point) -> bool) {
    let rest = sketch.within(is_kept);
    if !rest.strokes.is_empty() {
        *sketch = rest;
    }
}

fn shorten_leads(sketch: &mut Sketch, random: &mut Rng) {
    let mut leads = sketch.leads();
    leads
        .iter_mut()
        .for_each(|lead| lead.length *= random.f64());
    leads.retain(|lead| lead.length < MOST_CUT);
    keep(sketch, |point| leads.iter().all(|lead| lead.spares(point)));
}

fn break_stroke(sketch: &mut Sketch, random: &mut Rng) {
    let (gap, reach) = (any_point(sketch, random), uniform(GAP, random));
    keep(sketch, |point| distance(point, gap) > reach);
}

fn add_lead(sketch: &mut Sketch, random: &mut Rng) {
    let way = square_way(random);
    add_branch(sketch, port(sketch, way), way, random);
}

fn add_stray(sketch: &mut Sketch, random: &mut Rng) {
    let way = Vec2::from_angle(TAU * random.f64());
    add_branch(sketch, any_point(sketch, random), way, random);
}

fn add_branch(sketch: &mut Sketch, from: Point, way: Vec2, random: &mut Rng) {
    let points = (0..random.u32(BRANCH_STEPS)).map(|at| from + way * Glyph::STEP * f64::from(at));
    sketch.strokes.push(Stroke {
        points: points.collect(),
        loose: [false, true],
    });
    sketch.junctions.push(from);
}

/// A scrap of a label, if the place that is drawn for it is free.
fn add_letter(sketch: &mut Sketch, random: &mut Rng) {
    let bounds = sketch.bounds();
    let mut at = bounds.origin()
        + Vec2::new(
            bounds.width() * random.f64(),
            bounds.height() * random.f64(),
        );
    if sketch
        .points()
        .any(|point| distance(point, at) < LETTER_ROOM)
    {
        return;
    }
    let (mut angle, curl) = (TAU * random.f64(), CURL * normal(random));
    let points = (0..random.u32(LETTER_STEPS)).map(|_| {
        angle += curl + TURNS * normal(random);
        at += Vec2::from_angle(angle) * Glyph::STEP;
        at
    });
    sketch.strokes.push(Stroke {
        points: points.collect(),
        loose: [true; 2],
    });
}
