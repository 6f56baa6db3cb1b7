//! What a symbol is not: the stuff that any sheet is full of, and the other classes.

use std::sync::LazyLock;

use kurbo::{Affine, Point};

use super::figure::Figure;
use super::part::{Kind, Part, distance_to, points_along};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, distance, polygon};
use crate::ink::scene::Mark;
use crate::ink::trace::paint;
use crate::symbols::Sheet;

/// A rival's ink is its own if it is more than this many pens from the figure's,
const APART_IN_PENS: f64 = 1.5;
/// and attached if it starts within this many. What stands apart is as likely a label, and is left to competition.
const ATTACHED_IN_PENS: f64 = 2.25;
/// That ink is sampled so many times a pen, and is straight within this many pens.
const SAMPLES_A_PEN: f64 = 3.0;
const STRAIGHT_IN_PENS: f64 = 0.3;
/// A fill stands as strokes through its centre, between these shares of the way to each corner. They stay inside a triangle.
const SPOKE: [f64; 2] = [-0.4, 0.8];

/// Lines through the points of a grid of ten by ten, each written as the digits of its x and y.
const COMMONPLACE: [(&str, &[&str]); 12] = [
    ("a corner of a wire", &["05 55 59"]),
    ("a tee of wires", &["05 95", "55 59"]),
    ("crossing wires", &["05 95", "50 59"]),
    ("parallel wires", &["04 94", "06 96"]),
    ("a step in a wire", &["03 43 46 96"]),
    ("a box", &["12 82 87 17 12"]),
    ("a table", &["11 81 87 17 11", "13 83", "15 85", "41 47"]),
    (
        "a box with pins",
        &[
            "31 61 68 38 31",
            "02 32",
            "04 34",
            "06 36",
            "62 92",
            "66 96",
        ],
    ),
    ("the letter A", &["38 52 78", "46 66"]),
    ("the letter E", &["62 32 38 68", "35 55"]),
    ("the letter N", &["38 32 68 62"]),
    ("the letter T", &["32 72", "52 58"]),
];

/// Small sheets that hold no symbol, each with what it shows.
pub fn commonplace() -> &'static [(&'static str, Sheet)] {
    const CELL: f64 = 10.0;
    static SCENES: LazyLock<Vec<(&str, Sheet)>> = LazyLock::new(|| {
        let point = |digits: &str| {
            let [x, y] = [0, 1].map(|at| CELL * f64::from(digits.as_bytes()[at] - b'0' + 1));
            Point::new(x, y)
        };
        let draw = |&(name, lines): &(&'static str, &[&str])| {
            let mut ink = Bitmap::new(11 * CELL as usize, 11 * CELL as usize);
            for points in lines
                .iter()
                .map(|line| line.split(' ').map(point).collect::<Vec<_>>())
            {
                points
                    .windows(2)
                    .for_each(|ends| paint(&mut ink, &Curve::line(ends[0], ends[1]), 1.0));
            }
            (name, Sheet::of_ink(&ink))
        };
        COMMONPLACE.iter().map(draw).collect()
    });
    &SCENES
}

/// Literals that hold of `own` but not of `rival`, which `map` lays over it. The plainest come first.
pub fn differences(own: &Figure, rival: &Figure, map: Affine) -> Vec<Part> {
    let theirs: Vec<Part> = rival.parts.iter().map(|part| part.mapped(map)).collect();
    let is_filled =
        |point: Point| (theirs.iter()).any(|part| part.is_filled() && part.distance(point) == 0.0);
    let hollows = (own.parts.iter())
        .filter(|part| part.is_polygon() && is_filled(part.centre()))
        .map(|part| Part::new(Kind::Hollow, part.points.clone()));

    let marks = own.marks();
    let is_attached = |&end: &Point| distance_to(&marks, end) <= ATTACHED_IN_PENS * own.pen;
    let mut stretches: Vec<[Point; 2]> = (theirs.iter().flat_map(as_strokes))
        .flat_map(|mark| stretches_apart(mark, &marks, own.pen))
        .filter(|ends| distance(ends[0], ends[1]) >= own.pen && ends.iter().any(is_attached))
        .collect();
    stretches
        .sort_by(|one, other| distance(other[0], other[1]).total_cmp(&distance(one[0], one[1])));
    let clears = (stretches.into_iter()).map(|ends| Part::new(Kind::Clear, ends));
    hollows.chain(clears).collect()
}

fn as_strokes(part: &Part) -> Vec<Mark> {
    if !part.is_filled() {
        return part.marks();
    }
    let spoke = |&corner: &Point| {
        let [from, to] = SPOKE.map(|share| part.centre().lerp(corner, share));
        Mark::stroke(from, to)
    };
    part.points.iter().map(spoke).collect()
}

/// The straight start of each stretch of `mark` that is well away from `others`.
fn stretches_apart(mark: Mark, others: &[Mark], pen: f64) -> Vec<[Point; 2]> {
    let points = points_along(&[mark], pen / SAMPLES_A_PEN);
    let runs = points.split(|&point| distance_to(others, point) <= APART_IN_PENS * pen);
    let straight_start = |mut run: &[Point]| {
        while polygon::farthest_from_chord(run).1 > STRAIGHT_IN_PENS * pen {
            run = &run[..run.len().div_ceil(2) + usize::from(run.len() > 3)];
        }
        [run[0], run[run.len() - 1]]
    };
    (runs.filter(|run| run.len() >= 2).map(straight_start)).collect()
}
