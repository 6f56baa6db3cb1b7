//! DXF's curves as Bézier paths.

use std::f64::consts::TAU;

use kurbo::{Affine, Arc, BezPath, PathEl, Point, Rect, Shape, Vec2};

use super::record::{Groups, Pair, numbers, points};
use crate::geometry::{distance, heading};

/// How far a path may stray from a circle of radius 1.
const ACCURACY: f64 = 1e-5;

/// Each span of a spline becomes this many chords.
const CHORDS_A_SPAN: usize = 12;

/// No program writes a spline of a higher degree, and the cost grows with its square.
const MAX_DEGREE: usize = 25;
/// A smaller turn, in radians, is rounding between two angles that are equal.
const NO_TURN: f64 = 1e-9;
/// A side that bulges less is straight. Its centre would lie too far off to place it well.
const NO_BULGE: f64 = 1e-6;
/// The chords of a tapered side stray from it by this share of its size.
const TAPER_ACCURACY: f64 = 1e-3;
/// Flattening needs a tolerance above zero, even for a figure of no size.
pub const LEAST_SIZE: f64 = 1e-9;

/// A polyline's corner, and the shape of the side that leaves it.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub at: Point,
    /// The tangent of a quarter of the side's sweep.
    pub bulge: f64,
    /// At the side's start and end.
    pub widths: [f64; 2],
}

impl Vertex {
    pub fn of(groups: &[Pair], usual_widths: [f64; 2]) -> Self {
        Self {
            at: groups.point(10),
            bulge: groups.number(42).unwrap_or(0.0),
            widths: [0, 1].map(|end| groups.number(40 + end as u16).unwrap_or(usual_widths[end])),
        }
    }
}

/// The turn from one angle anticlockwise to another. Equal angles make a full turn.
pub fn sweep(start: f64, end: f64) -> f64 {
    let turn = (end - start).rem_euclid(TAU);
    if turn < NO_TURN { TAU } else { turn }
}

/// Part of the ellipse with these half axes.
pub fn elliptic_arc(centre: Point, major: Vec2, minor: Vec2, start: f64, sweep: f64) -> BezPath {
    let unit = Arc::new(Point::ZERO, (1.0, 1.0), start, sweep, 0.0);
    Affine::new([major.x, major.y, minor.x, minor.y, centre.x, centre.y]) * unit.to_path(ACCURACY)
}

pub fn arc(centre: Point, radius: f64, start: f64, sweep: f64) -> BezPath {
    elliptic_arc(
        centre,
        Vec2::new(radius, 0.0),
        Vec2::new(0.0, radius),
        start,
        sweep,
    )
}

pub fn through(points: impl IntoIterator<Item = Point>) -> BezPath {
    let element = |(index, point)| {
        if index == 0 {
            PathEl::MoveTo(point)
        } else {
            PathEl::LineTo(point)
        }
    };
    points.into_iter().enumerate().map(element).collect()
}

pub fn polygon(corners: impl IntoIterator<Item = Point>) -> BezPath {
    closed(through(corners))
}

/// A boundary, which is a rectangle if it has only two corners.
pub fn outline(corners: &[Point]) -> BezPath {
    match *corners {
        [one, other] => Rect::from_points(one, other).to_path(0.0),
        _ => polygon(corners.iter().copied()),
    }
}

pub fn closed(mut path: BezPath) -> BezPath {
    if !path.is_empty() {
        path.close_path();
    }
    path
}

/// Goes on with `next` from where `path` ends.
pub fn join(path: &mut BezPath, next: BezPath) {
    for element in next {
        match element {
            PathEl::MoveTo(start) if !path.elements().is_empty() => path.line_to(start),
            other => path.push(other),
        }
    }
}

/// Each side's first vertex and its end.
pub fn sides(vertices: &[Vertex], is_closed: bool) -> impl Iterator<Item = (Vertex, Point)> {
    let ends = vertices
        .iter()
        .skip(1)
        .chain(vertices.first().filter(|_| is_closed));
    vertices.iter().zip(ends).map(|(from, to)| (*from, to.at))
}

pub fn side(from: Vertex, to: Point) -> BezPath {
    if from.bulge.abs() < NO_BULGE || from.at == to {
        return through([from.at, to]);
    }
    let to_centre = (to - from.at).turn_90() * (from.bulge.recip() - from.bulge) / 4.0;
    let centre = from.at.midpoint(to) + to_centre;
    arc(
        centre,
        distance(centre, to),
        (from.at - centre).atan2(),
        4.0 * from.bulge.atan(),
    )
}

pub fn polyline(vertices: &[Vertex], is_closed: bool) -> BezPath {
    let mut path = through(vertices.first().map(|first| first.at));
    for (from, to) in sides(vertices, is_closed) {
        path.extend(side(from, to).into_iter().skip(1));
    }
    if is_closed { closed(path) } else { path }
}

/// The outline of a side whose width changes along it.
pub fn tapered_side(from: Vertex, to: Point) -> BezPath {
    let mut spine = Vec::new();
    let tolerance =
        TAPER_ACCURACY * distance(from.at, to).max(LEAST_SIZE) * from.bulge.abs().max(1.0);
    kurbo::flatten(side(from, to), tolerance, |element| {
        spine.extend(element.end_point())
    });
    let last = spine.len() - 1;
    let edge = |index: usize, hand: f64| {
        let [start, end] = from.widths;
        let width = start + (end - start) * index as f64 / last as f64;
        let along = heading(spine[index.saturating_sub(1)], spine[last.min(index + 1)]);
        spine[index] + along.turn_90() * hand * width / 2.0
    };
    let (left, right) = (
        (0..=last).map(|index| edge(index, 1.0)),
        (0..=last).map(|index| edge(index, -1.0)),
    );
    polygon(left.chain(right.rev()))
}

/// A spline, given the codes that hold its degree and weights. `None` if its parts disagree.
pub fn spline(groups: &[Pair], degree_code: u16, weight_code: u16) -> Option<BezPath> {
    let controls = points(groups, 10);
    if controls.is_empty() {
        return smooth_through(&points(groups, 11));
    }
    let degree = groups.integer(degree_code) as usize;
    let knots: Vec<f64> = numbers(groups, 40).collect();
    if !(1..=MAX_DEGREE.min(controls.len() - 1)).contains(&degree)
        || knots.len() != controls.len() + degree + 1
        || !knots.is_sorted()
    {
        return None;
    }
    let weights = numbers(groups, weight_code).chain(std::iter::repeat(1.0));
    let weighted: Vec<_> = controls
        .iter()
        .zip(weights)
        .map(|(point, weight)| (point.to_vec2() * weight, weight))
        .collect();
    let mut samples = Vec::new();
    for span in (degree..controls.len()).filter(|&span| knots[span] < knots[span + 1]) {
        for step in usize::from(!samples.is_empty())..=CHORDS_A_SPAN {
            let at =
                knots[span] + (knots[span + 1] - knots[span]) * step as f64 / CHORDS_A_SPAN as f64;
            samples.push(de_boor(
                &weighted[span - degree..=span],
                &knots[span - degree..],
                at,
            ));
        }
    }
    Some(through(samples))
}

/// The point at a parameter, from the weighted control points of its span and their knots.
fn de_boor(controls: &[(Vec2, f64)], knots: &[f64], at: f64) -> Point {
    let mut blend = controls.to_vec();
    let degree = blend.len() - 1;
    for level in 1..=degree {
        for index in (level..=degree).rev() {
            let share = (at - knots[index]) / (knots[index + degree + 1 - level] - knots[index]);
            let (before, after) = (blend[index - 1], blend[index]);
            blend[index] = (
                before.0.lerp(after.0, share),
                before.1 + (after.1 - before.1) * share,
            );
        }
    }
    (blend[degree].0 / blend[degree].1).to_point()
}

/// A Catmull-Rom curve, for a spline that gives only the points that it passes.
fn smooth_through(points: &[Point]) -> Option<BezPath> {
    let mut path = through([*points.first()?]);
    let last = points.len() - 1;
    let way = |index: usize| heading(points[index.saturating_sub(1)], points[last.min(index + 1)]);
    for index in 0..last {
        let (from, to) = (points[index], points[index + 1]);
        let reach = distance(from, to) / 3.0;
        path.curve_to(from + way(index) * reach, to - way(index + 1) * reach, to);
    }
    Some(path)
}
