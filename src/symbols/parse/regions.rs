//! The stretches of paper that ink encloses, even where the ink has small breaks.

use kurbo::{Line, Point, Rect};

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{BoxIndex, heading, polygon};
use crate::ink::scene::{Scene, simplified};
use crate::ink::trace::{Component, components, subtract};

/// Ink is thickened by this many pens to close its breaks: first a scanner's, then a hasty hand's.
const CLOSINGS: [f64; 2] = [1.5, 5.0];

/// Anything narrower than this many pens is the hole of a letter or an arrowhead.
const NARROWEST: f64 = 8.0;

/// A region that fills this share of its hull is not sought again with thicker ink.
const CONVEX: f64 = 0.9;

/// A region this many times as large as one found in it with thicker ink is its frame.
const MUCH_LARGER: f64 = 4.0;

/// A bump of less than this in a region's edge is no corner.
const RAGGEDNESS_IN_PENS: f64 = 0.75;

pub struct Region {
    /// Its convex hull, on the centre lines of the ink.
    pub outline: Vec<Point>,
    pub area: f64,
    /// The share of its hull that it fills, with whatever stands free in it.
    pub convexity: f64,
    /// The four of its corners that span the most, and the share of the hull that they span.
    pub corners: Vec<Point>,
    pub fit: f64,
}

pub fn regions(scene: &Scene) -> Vec<Region> {
    let mut ink = scene.ink().clone();
    subtract(&mut ink, &scene.drawing().lettering);
    let page = Rect::new(0.0, 0.0, ink.width() as f64, ink.height() as f64);
    let mut found: Vec<Region> = Vec::new();
    for closing in CLOSINGS {
        let reach = (closing * scene.pen()).ceil();
        let index = BoxIndex::new(
            found
                .iter()
                .map(|region| polygon::bounds(region.outline.iter().copied())),
        );
        let is_new = |face: &Component| {
            let holds = |known: &Region| {
                known.convexity >= CONVEX
                    && known.area < MUCH_LARGER * face.bounds.inflate(reach, reach).area()
                    && polygon::contains(&known.outline, face.bounds.center())
            };
            !index
                .touching(face.bounds)
                .any(|known| holds(&found[known]))
        };
        let mut faces = components(&paper_beyond(&ink, reach as usize));
        faces.retain(|face| {
            page.inset(-0.5).contains_rect(face.bounds)
                && face.bounds.size().min_side()
                    >= NARROWEST * scene.pen() - 2.0 * (CLOSINGS[0] * scene.pen())
                && is_new(face)
        });
        found.extend(
            faces
                .iter()
                .map(|face| region(face, reach + scene.pen() / 2.0, scene.pen())),
        );
    }
    found
}

/// The paper that has no ink within `reach` pixels, across or down.
fn paper_beyond(ink: &Bitmap, reach: usize) -> Bitmap {
    let (width, height) = (ink.width(), ink.height());
    let mut paper = ink.negative();
    for y in 0..height {
        for run in ink.runs(y) {
            let columns = run.start.saturating_sub(reach)..(run.end + reach).min(width);
            for row in y.saturating_sub(reach)..(y + reach + 1).min(height) {
                paper.set_run(row, columns.clone(), false);
            }
        }
    }
    paper
}

fn region(face: &Component, margin: f64, pen: f64) -> Region {
    let (mut points, mut spanned) = (Vec::new(), 0.0);
    for row in face.runs.chunk_by(|one, other| one.0 == other.0) {
        let (y, left, right) = (
            row[0].0 as f64,
            row[0].1.start as f64,
            row[row.len() - 1].1.end as f64,
        );
        points.extend([(left, y), (right, y), (left, y + 1.0), (right, y + 1.0)].map(Point::from));
        spanned += right - left;
    }
    let inner = polygon::hull(points);
    let plain = simplified(&inner, RAGGEDNESS_IN_PENS * pen);
    let (outline, corners) = (grown(&plain, margin), widest_four(&plain));
    let (area, inner_area) = (
        polygon::signed_area(&outline).abs(),
        polygon::signed_area(&inner).abs(),
    );
    Region {
        convexity: spanned / inner_area,
        fit: polygon::signed_area(&corners).abs() / inner_area,
        outline,
        area,
        corners,
    }
}

/// Moves the sides of a clockwise polygon out by as much as thickening the ink moved them in.
fn grown(corners: &[Point], margin: f64) -> Vec<Point> {
    /// The corner of a sliver moves by no more than this many margins.
    const FARTHEST: f64 = 5.0;
    let moved = |(from, to): (Point, Point)| {
        let out = -heading(from, to).turn_90();
        Line::new(from, to) + out * margin * (out.x.abs() + out.y.abs())
    };
    let sides: Vec<Line> = polygon::sides(corners).map(moved).collect();
    let corner = |(before, after): (&Line, &Line)| {
        let crossing = before.crossing_point(*after);
        crossing
            .filter(|at| at.distance(after.p0) < FARTHEST * margin)
            .unwrap_or(after.p0)
    };
    sides
        .iter()
        .zip(sides.iter().cycle().skip(1))
        .map(corner)
        .collect()
}

/// Starts from two far corners and the farthest on each side, and moves each while that adds area.
fn widest_four(hull: &[Point]) -> Vec<Point> {
    const ROUNDS: usize = 4;
    let best = |merit: &dyn Fn(Point) -> f64| {
        hull.iter()
            .copied()
            .max_by(|&one, &other| merit(one).total_cmp(&merit(other)))
            .unwrap_or_default()
    };
    let across = |from: Point, to: Point| best(&|point| (point - from).cross(to - from));
    let centre = polygon::centre(hull);
    let mut first = best(&|point| point.distance(centre));
    let mut third = best(&|point| point.distance(first));
    for _ in 0..ROUNDS {
        (first, third) = (across(first, third), across(third, first));
    }
    vec![first, across(first, third), third, across(third, first)]
}
