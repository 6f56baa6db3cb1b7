//! The shapes of a vector file, straight from its paths.

use kurbo::{Point, Vec2};
use rayon::prelude::*;

use super::{Loop, SHORTEST_SPAN, Shapes};
use crate::geometry::{Curve, distance, heading, polygon};
use crate::read::{Contour, Inked, Paths};
use crate::trace::{is_surely_round, pieces};

/// Shapes are shared out among threads in runs of this many. A contour is not joined from one run to the next.
const RUN: usize = 4096;
/// A circle may be plotted as a dozen chords, so a contour has a corner only where the cosine of its turn is less.
const CORNER: f64 = 0.8;
/// Between corners, lines and arcs are fitted within this many pixels, to points this far apart.
const TOLERANCE: f64 = 0.6;
const SPACING: f64 = 2.0;
/// No arc of a symbol is so long, and it would be slow to fit.
const LONGEST_FITTED: f64 = 4000.0;
/// A pen wider than this has edges, as a fill has.
const WIDEST_LINE: f64 = 4.5;
/// A stroke of such a pen is a block, which has an outline, if it is under this many times as long as wide.
const LONGEST_BLOCK: f64 = 4.0;
/// A contour whose ends are this near is closed.
const CLOSED: f64 = 0.5;

pub(super) fn shapes(paths: &Paths) -> Shapes {
    let page = paths.size.to_rect();
    let list = |run: &[Inked]| {
        let (mut contours, mut shapes) = (Vec::new(), Shapes::default());
        for &shape in run {
            shape.add_to(&mut contours);
        }
        contours.retain(|one| {
            one.points.len() > 1 && page.overlaps(polygon::bounds(one.points.iter().copied()))
        });
        contours
            .iter()
            .for_each(|contour| shapes.add_contour(contour));
        shapes
    };
    let runs: Vec<Shapes> = paths.shapes().par_chunks(RUN).map(list).collect();
    runs.into_iter().fold(Shapes::default(), Shapes::joined)
}

impl Shapes {
    fn add_contour(&mut self, Contour { points, pen }: &Contour) {
        let width = pen.unwrap_or(0.0);
        for side in points.windows(2) {
            self.add_chord(side[0], side[1]);
            if width > WIDEST_LINE {
                let aside: Vec2 = heading(side[0], side[1]).turn_90() * (width / 2.0);
                self.add_chord(side[0] + aside, side[1] + aside);
                self.add_chord(side[0] - aside, side[1] - aside);
            }
        }
        if let [from, to] = points[..]
            && width > WIDEST_LINE
            && distance(from, to) < LONGEST_BLOCK * width
        {
            self.add_block([from, to], width);
        }
        if points.len() > 3
            && distance(points[0], points[points.len() - 1]) < CLOSED
            && let Some(outline) = Loop::of(&points[1..])
        {
            // The edge of a fill may be that of a counter, as in a letter.
            self.loops.extend(outline.grown(-width / 2.0, true));
            self.loops.extend(outline.grown(width / 2.0, false));
        }
        for run in smooth_runs(points) {
            self.add_smooth(run, width);
        }
    }

    /// Lists the outline of a short, wide stroke. Half round ends will do for any cap.
    fn add_block(&mut self, [from, to]: [Point; 2], width: f64) {
        let along = heading(from, to) * (width / 2.0);
        let cap = |end: Point, out: Vec2| {
            let aside = out.turn_90();
            [
                end - aside,
                end + out - aside / 2.0,
                end + out + aside / 2.0,
                end + aside,
            ]
        };
        let corners = [cap(from, -along), cap(to, along)].concat();
        polygon::sides(&corners).for_each(|(from, to)| self.add_chord(from, to));
        (self.loops).extend(Loop::of(&corners).and_then(|one| one.grown(0.0, false)));
    }

    /// Lists a run without corners by its own sides, and by the fewest lines and arcs that follow it.
    fn add_smooth(&mut self, points: &[Point], width: f64) {
        let length: f64 = sides(points).map(|side| side.length()).sum();
        let is_plain = is_plain(points, length);
        // The chords of a curve are about equal, so a side that is much longer was drawn straight.
        let chord = length / (points.len() - 1) as f64;
        for side in sides(points).filter(|side| is_plain || side.length() > 2.0 * chord) {
            self.add_curve(&side, width);
        }
        if !is_plain {
            let fitted = fitted(points)
                .into_iter()
                .filter(|curve| !curve.is_circle());
            fitted.for_each(|curve| self.add_curve(&curve, width));
        }
    }
}

fn sides(points: &[Point]) -> impl Iterator<Item = Curve> {
    points.windows(2).map(|side| Curve::line(side[0], side[1]))
}

fn is_plain(points: &[Point], length: f64) -> bool {
    points.len() == 2 || !(SHORTEST_SPAN..LONGEST_FITTED).contains(&length)
}

/// The stretches of a contour between its corners.
pub fn smooth_runs(points: &[Point]) -> impl Iterator<Item = &[Point]> {
    let is_corner = |&at: &usize| {
        at + 1 == points.len()
            || heading(points[at - 1], points[at]).dot(heading(points[at], points[at + 1])) < CORNER
    };
    let ends = (1..points.len()).filter(is_corner);
    ends.scan(0, |start, end| {
        Some(&points[std::mem::replace(start, end)..=end])
    })
}

/// The fewest lines and arcs that follow such a stretch.
pub fn curves_of(points: &[Point]) -> Vec<Curve> {
    match is_plain(points, sides(points).map(|side| side.length()).sum()) {
        true => sides(points).collect(),
        false => fitted(points),
    }
}

fn fitted(points: &[Point]) -> Vec<Curve> {
    let mut dense = vec![points[0]];
    for side in points.windows(2) {
        let steps = (distance(side[0], side[1]) / SPACING).ceil();
        dense.extend((1..=steps as u32).map(|step| side[0].lerp(side[1], f64::from(step) / steps)));
    }
    let (mut curves, mut round): (Vec<Curve>, &[Point]) = (Vec::new(), &[]);
    for piece in pieces(&dense, TOLERANCE) {
        if round.as_ptr_range().contains(&piece.points.as_ptr()) {
            continue;
        }
        if matches!(piece.curve, Curve::Arc(arc) if is_surely_round(&arc, TOLERANCE)) {
            round = &piece.points[..piece.points.len() - 1];
        }
        curves.push(piece.curve);
    }
    curves
}
