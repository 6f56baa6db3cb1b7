//! What a reader would call each stroke of a sketch.

use std::f64::consts::{PI, TAU};

use kurbo::{Point, Vec2};

use crate::ink::geometry::{distance, greatest, heading, least, polygon};
use crate::ink::sketch::shapes::{Shape, corners};
use crate::symbols::wording::in_words;

/// A stroke that strays from its chord by less than this share of that is a bar.
const STRAIGHT: f64 = 0.15;
/// The sides of a V may stray this much, and its tip stands out by this share of its width.
const BLUNT: f64 = 0.19;
const POINTED: f64 = 0.3;
/// Its mouth is at least this share of its depth wide, and a hook may take this share of a side.
const MOUTH: f64 = 0.25;
const HOOK: f64 = 0.25;
/// The sine of the angle within which a stroke is level or upright.
const SQUARE: f64 = 0.36;
/// A stroke is closed if its ends are within this share of its length.
const CLOSED: f64 = 0.1;
/// It is an outline if it encloses this share of the square of its size.
const LEAST_AREA: f64 = 0.03;
/// An outline is a triangle, or else has four corners, if those span this share of it.
const TRIANGLE: f64 = 0.72;
const QUADRANGLE: f64 = 0.8;
/// A round one that fills this share of its box is a rounded box. One that is this many times as long as wide is an oval.
const BOXY: f64 = 0.85;
const LONG: f64 = 1.5;
/// A box whose steep sides lean by more than this sine is a parallelogram.
const LEANING: f64 = 0.2;
/// A stroke bends where it leaves its chord by this share of its size, and a bend of so many radians is sharp.
const BEND: f64 = 0.07;
const SHARP: f64 = 1.2;

/// What a stroke is, to a reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Bar,
    /// Two strokes from a tip, which points this way.
    Vee(Point, Vec2),
    Outline,
    Other,
}

/// A stroke's kind, its noun, and the words that follow that.
pub fn named(path: &[Point]) -> (Figure, &'static str, String) {
    let [first, last] = [path[0], path[path.len() - 1]];
    let length: f64 = path.windows(2).map(|step| distance(step[0], step[1])).sum();
    let (farthest, deviation) = polygon::farthest_from_chord(path);
    if is_straight(path, STRAIGHT) {
        return (Figure::Bar, bar(heading(first, last)), String::new());
    }
    let bulge = path[farthest] - first.midpoint(last);
    let is_open = distance(first, last) > MOUTH * deviation;
    let is_side = |side: &[Point], end: Point| {
        let unhooked = |at: &&Point| distance(**at, end) > HOOK * distance(path[farthest], end);
        let rest = Vec::from_iter(side.iter().filter(unhooked).copied());
        is_straight(side, BLUNT) || (rest.len() > 2 && is_straight(&rest, BLUNT / 2.0))
    };
    if is_open && is_side(&path[..=farthest], first) && is_side(&path[farthest..], last) {
        let noun = if deviation > POINTED * distance(first, last) {
            "V"
        } else {
            "arc"
        };
        return (
            Figure::Vee(path[farthest], bulge),
            noun,
            format!(" pointing {}", way(bulge)),
        );
    }
    let size = polygon::bounds(path.iter().copied()).size().max_side();
    let turns = turns(path, BEND * size);
    let [left, right] =
        [-1.0, 1.0].map(|side: f64| turns.iter().map(|turn| (side * turn).max(0.0)).sum::<f64>());
    let encloses = polygon::signed_area(path).abs() > LEAST_AREA * size * size;
    if encloses && distance(first, last) < CLOSED * length && left.max(right) < 1.25 * TAU {
        let (noun, after) = outline(&polygon::hull(path.to_vec()));
        return (Figure::Outline, noun, after);
    }
    let swings = 1 + turns
        .windows(2)
        .filter(|pair| pair[0] * pair[1] < 0.0)
        .count();
    let sharp = turns.iter().filter(|turn| turn.abs() > SHARP).count();
    let (noun, after) = match swings {
        _ if (left - right).abs() > 1.5 * TAU => {
            let loops = ((left - right).abs() / TAU).round() as usize;
            ("coil", format!(" of {} loops", in_words(loops)))
        }
        1 if left + right < 1.5 * PI => {
            return (
                Figure::Vee(path[farthest], bulge),
                "arc",
                format!(" pointing {}", way(bulge)),
            );
        }
        2 | 3 if sharp < 3 => ("wave", String::new()),
        3.. if 2 * sharp > turns.len() => (
            "zigzag",
            format!(" of {} peaks", in_words(swings.div_ceil(2))),
        ),
        4.. => (
            "wavy line",
            format!(" of {} humps", in_words(swings.div_ceil(2))),
        ),
        _ => ("curve", String::new()),
    };
    (Figure::Other, noun, after)
}

/// Whether a path strays from its chord by less than this share of that.
fn is_straight(path: &[Point], share: f64) -> bool {
    polygon::farthest_from_chord(path).1 <= share * distance(path[0], path[path.len() - 1])
}

fn bar(way: Vec2) -> &'static str {
    match way {
        _ if way.y.abs() < SQUARE => "level bar",
        _ if way.x.abs() < SQUARE => "upright bar",
        _ => "slanting bar",
    }
}

/// The nearest of the four square directions.
pub fn way(way: Vec2) -> &'static str {
    match (way.x.abs() > way.y.abs(), way.x > 0.0, way.y > 0.0) {
        (true, true, _) => "right",
        (true, false, _) => "left",
        (false, _, true) => "down",
        (false, _, false) => "up",
    }
}

pub fn is_square(way: Vec2) -> bool {
    way.x.abs().min(way.y.abs()) < SQUARE
}

/// The radians by which a path turns at each of its bends, clockwise.
fn turns(path: &[Point], tolerance: f64) -> Vec<f64> {
    let mut bends = polygon::corners_of_chain(path, tolerance);
    bends.extend(path.last());
    let turn = |run: &[Point]| {
        let (before, after) = (run[1] - run[0], run[2] - run[1]);
        before.cross(after).atan2(before.dot(after))
    };
    bends.windows(3).map(turn).collect()
}

fn outline(hull: &[Point]) -> (&'static str, String) {
    let area = |corners: &[Point]| polygon::signed_area(corners).abs();
    let (bounds, [three, four]) = (
        polygon::bounds(hull.iter().copied()),
        [3, 4].map(|count| corners(hull, count)),
    );
    let slant = |(from, to): (Point, Point)| {
        let way = heading(from, to);
        way.x.abs().min(way.y.abs())
    };
    if area(&three) > TRIANGLE * area(hull) {
        let base = least(polygon::sides(&three), |&side| slant(side)).unwrap_or_default();
        let tip = polygon::centre(&three) - base.0.midpoint(base.1);
        return ("triangle", format!(" pointing {}", way(tip)));
    }
    let worst = greatest(polygon::sides(&four).map(slant), |&slant| slant).unwrap_or_default();
    let noun = match area(hull) / bounds.area() {
        share if area(&four) > QUADRANGLE * area(hull) => match () {
            () if share < 2.0 / 3.0
                && slant((four[0], four[2])).max(slant((four[1], four[3]))) < SQUARE =>
            {
                "diamond"
            }
            () if worst > LEANING => "parallelogram",
            () => "rectangle",
        },
        share if share > BOXY => "rounded box",
        _ if bounds.size().max_side() > LONG * bounds.size().min_side() => "oval",
        _ => "circle",
    };
    (noun, String::new())
}

/// The noun of a shape on its own.
pub fn noun_of(shape: &Shape) -> String {
    match shape {
        Shape::Blot(..) => "thick ink".to_owned(),
        Shape::Taper(line) => format!("ink that narrows, going {}", way(line.p1 - line.p0)),
        _ => {
            let (_, noun, after) = named(&shape.path());
            format!("{noun}{after}")
        }
    }
}
