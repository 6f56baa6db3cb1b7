//! What a symbol is not: the stuff that any sheet is full of, and the other classes.

use std::sync::LazyLock;

use kurbo::{Affine, Point};

use super::figure::Figure;
use super::part::{Kind, Part, distance_to, points_along};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, distance, polygon};
use crate::ink::scene::{Mark, Scene};
use crate::ink::trace::paint;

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
pub fn commonplace() -> &'static [(&'static str, Scene)] {
    const CELL: f64 = 10.0;
    static SCENES: LazyLock<Vec<(&str, Scene)>> = LazyLock::new(|| {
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
            (name, Scene::of_ink(ink))
        };
        COMMONPLACE.iter().map(draw).collect()
    });
    &SCENES
}

/// Literals that hold of `own` but not of `rival`, which `map` lays over it. The plainest come first.
pub fn differences(own: &Figure, rival: &Figure, map: Affine) -> Vec<Part> {
    let (marks, margin) = (own.marks(), 1.5 * own.pen);
    let theirs: Vec<Part> = rival.parts.iter().map(|part| part.mapped(map)).collect();
    let is_filled = |point: Point| {
        theirs.iter().any(|part| {
            matches!(part.kind, Kind::Solid | Kind::Disc) && part.distance(point) == 0.0
        })
    };
    let outlines = own.parts.iter().filter(|part| {
        matches!(
            part.kind,
            Kind::Triangle | Kind::Rectangle | Kind::Parallelogram
        )
    });
    let hollows = outlines
        .filter(|part| is_filled(polygon::centre(&part.points)))
        .map(|part| Part::new(Kind::Hollow, part.points.clone()));

    // The straight stretches of the rival's ink that are well away from the figure's own.
    let mut stretches = Vec::new();
    for part in &theirs {
        let marks_of_part = match part.kind {
            Kind::Solid | Kind::Disc => {
                let centre = if part.kind == Kind::Disc {
                    part.points[0]
                } else {
                    polygon::centre(&part.points)
                };
                part.points
                    .iter()
                    .map(|&corner| {
                        Mark::stroke(centre.lerp(corner, -0.4), centre.lerp(corner, 0.8))
                    })
                    .collect()
            }
            _ => part.marks(),
        };
        for mark in marks_of_part {
            let points = points_along(std::slice::from_ref(&mark), own.pen / 3.0);
            let runs = points
                .split(|&point| distance_to(&marks, point) <= margin)
                .filter(|run| run.len() >= 2);
            for mut run in runs {
                while polygon::farthest_from_chord(run).1 > 0.3 * own.pen {
                    run = &run[..run.len().div_ceil(2) + usize::from(run.len() > 3)];
                }
                stretches.push([run[0], run[run.len() - 1]]);
            }
        }
    }
    // What stands apart from the figure is as likely a label on a sheet, so it is left to competition.
    let is_attached = |ends: [Point; 2]| {
        ends.iter()
            .any(|&end| distance_to(&marks, end) <= 1.5 * margin)
    };
    stretches.retain(|&[from, to]| distance(from, to) >= own.pen && is_attached([from, to]));
    stretches
        .sort_by(|one, other| distance(other[0], other[1]).total_cmp(&distance(one[0], one[1])));
    hollows
        .chain(
            stretches
                .into_iter()
                .map(|ends| Part::new(Kind::Clear, ends)),
        )
        .collect()
}
