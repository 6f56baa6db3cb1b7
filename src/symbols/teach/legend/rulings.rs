//! The frame and the grid of a legend table.

use kurbo::{Rect, Vec2};

use super::{Table, groups};
use crate::ink::geometry::Curve;
use crate::ink::trace::{Stroke, trace_with_pen};

/// A piece of ruling has less slope than this, which allows for a crooked scan, and is this many pens long.
const RULING_SLOPE: f64 = 0.08;
const RULING_IN_PENS: f64 = 20.0;
/// A ruling runs over this share of the table, or meets this many that do.
const RULING_SPAN: f64 = 0.5;
const RULING_MEETS: usize = 3;
/// The pieces of one ruling lie within this many pixels of each other's ink.
const JOG: f64 = 2.0;

/// The table's frame and grid, in its own pixels.
pub fn rulings(table: &Table) -> Vec<Stroke> {
    let size = table.area.size();
    let is_level = |curve: &Curve| curve.bounds().width() > curve.bounds().height();
    let mut lines = trace_with_pen(table.ink.clone(), table.pen).strokes;
    lines.retain(|stroke| {
        let own = stroke.curve.bounds().size();
        own.min_side() < RULING_SLOPE * own.max_side()
            && own.max_side() > RULING_IN_PENS * table.pen
    });
    // A scanner's jogs cut a ruling in pieces, so each is measured with those that carry it on.
    let reach = |stroke: &Stroke| {
        stroke
            .curve
            .bounds()
            .inflate(stroke.width + JOG, stroke.width + JOG)
    };
    let carries_on =
        |one: usize, other: usize| is_level(&lines[one].curve) == is_level(&lines[other].curve);
    let runs = groups(
        &lines.iter().map(reach).collect::<Vec<_>>(),
        Vec2::ZERO,
        carries_on,
    );
    let leaves = |bounds: Rect| !size.to_rect().inflate(-1.0, -1.0).contains_rect(bounds);
    let is_long = |(bounds, members): &(Rect, Vec<usize>)| match is_level(&lines[members[0]].curve) {
        true => bounds.width() > RULING_SPAN * size.width,
        false => bounds.height() > RULING_SPAN * size.height,
    } || leaves(*bounds);
    let long: Vec<Rect> = runs
        .iter()
        .filter(|run| is_long(run))
        .map(|run| run.0)
        .collect();
    let is_ruling = |run: &&(Rect, Vec<usize>)| {
        is_long(run) || long.iter().filter(|other| other.overlaps(run.0)).count() >= RULING_MEETS
    };
    let members = runs
        .iter()
        .filter(is_ruling)
        .flat_map(|(_, members)| members);
    members.map(|&member| lines[member]).collect()
}

/// Whether a ruling runs between two boxes.
pub fn is_parted(one: Rect, other: Rect, rulings: &[Stroke]) -> bool {
    let between = Curve::line(one.center(), other.center());
    rulings.iter().any(|ruling| {
        // Endless lines cross somewhere, so the crossing must be within a pixel of both stretches.
        let mut crossings = ruling.curve.crossings(&between).into_iter();
        crossings.any(|at| ruling.curve.distance(at) < 1.0 && between.distance(at) < 1.0)
    })
}
