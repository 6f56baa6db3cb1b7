//! From fitted blots to the parts that the draughtsman meant: square where nearly so, and meeting at points.

use kurbo::{Point, Vec2};

use super::blot::{Blot, Form};
use crate::ink::geometry::{Curve, distance, least, polygon};
use crate::symbols::learn::part::{Part, ShapeKind};
use crate::symbols::learn::solids::inset;

/// A line runs along an axis if it is off it by less than this slope or this many pens, but never by this many pens.
const SQUARE_SLOPE: f64 = 0.1;
const ALWAYS_SQUARE_IN_PENS: f64 = 0.3;
const NEVER_SQUARE_IN_PENS: f64 = 1.3;

/// A smaller fill, in square pens, is a smudge unless it is an arrowhead.
const LEAST_FILL: f64 = 12.0;
/// Within this share of its size of the edge of a rough picture, a stroke under this share is a scrap of wire or of a neighbour.
const EDGE: f64 = 0.06;
const SHORTEST_AT_THE_EDGE: f64 = 0.14;

/// A shaft is longer than this many pens.
const SHORTEST_SHAFT_IN_PENS: f64 = 2.5;
/// A head's axis is within this many pens of its shaft, or this share of its length.
const HEAD_ASIDE_IN_PENS: f64 = 0.55;
const HEAD_ASIDE_SHARE: f64 = 0.15;
/// A shaft runs through a triangle whose centre is within this many pens of its line, and this many of a corner.
/// A larger triangle is a body, such as a diode's.
const THROUGH_IN_PENS: f64 = 0.7;
const LARGEST_HEAD_IN_PENS: f64 = 5.0;

/// Strokes run together for a width over the sine between them, which is their blur. The sine counts as at least this.
const BLURRED_SINE: f64 = 0.45;
/// Strokes with a smaller sine than this run side by side, and do not meet.
const LEAST_SINE: f64 = 0.2;
/// To meet another, a stroke is drawn back or on by up to this many blurs, and back by less than this share of its length.
const MOST_DRAWN_BACK: f64 = 0.8;
const MOST_DRAWN_ON: f64 = 1.5;
const MOST_CUT_OFF: f64 = 0.4;

pub fn tidy(mut blots: Vec<Blot>, pen: f64) -> Vec<Part> {
    drop_smudges(&mut blots, pen);
    for line in blots.iter_mut().filter(|blot| blot.form == Form::Line) {
        square_up(line, pen);
    }
    let part = |(index, blot): (usize, &Blot)| match (blot.form, blot.curve()) {
        (Form::Disc, Some(Curve::Arc(rim))) => Part::disc(rim.centre, rim.radius - pen / 2.0),
        (_, Some(curve)) => {
            let [from, to] = [-1.0, 1.0].map(|way| end(&blots, index, curve, way, pen));
            Part {
                width: Some(blot.width),
                ..Part::along(if curve.is_circle() {
                    curve
                } else {
                    curve.stretch(from, to)
                })
            }
        }
        (_, None) => Part::new(ShapeKind::Solid, inset(&blot.points, pen / 2.0)),
    };
    blots.iter().enumerate().map(part).collect()
}

fn drop_smudges(blots: &mut Vec<Blot>, pen: f64) {
    let all = blots.clone();
    let extent = polygon::bounds(all.iter().flat_map(Blot::outline));
    let size = extent.size().max_side();
    let is_inner = |end| extent.inset(-EDGE * size).contains(end);
    blots.retain(|blot| match (blot.form, &blot.points[..]) {
        (Form::Fill, corners) => {
            polygon::signed_area(corners) >= LEAST_FILL * pen * pen || is_a_head(blot, &all, pen)
        }
        (Form::Line, &[from, to]) => {
            distance(from, to) > SHORTEST_AT_THE_EDGE * size || (is_inner(from) && is_inner(to))
        }
        _ => true,
    });
}

fn square_up(line: &mut Blot, pen: f64) {
    let (middle, way) = (
        polygon::centre(&line.points),
        line.points[1] - line.points[0],
    );
    let is_along = |axis: &Vec2| {
        let most = (SQUARE_SLOPE * axis.dot(way).abs()).max(ALWAYS_SQUARE_IN_PENS * pen);
        axis.cross(way).abs() < most.min(NEVER_SQUARE_IN_PENS * pen)
    };
    let axes = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];
    if let Some(axis) = axes.into_iter().find(is_along) {
        let half = axis * axis.dot(way) / 2.0;
        line.points = vec![middle - half, middle + half];
    }
}

/// How far along `curve` the stroke at `index` ends, going `way`: on what it runs into, if anything.
fn end(blots: &[Blot], index: usize, curve: Curve, way: f64, pen: f64) -> f64 {
    let at = if way > 0.0 { curve.length() } else { 0.0 };
    let (point, width) = (curve.at(at).0, blots[index].width);
    let others = || blots[..index].iter().chain(&blots[index + 1..]);
    // The shaft of an arrow runs through its head, wherever along the shaft another hand puts that.
    let through = others().filter(|head| {
        let centre = polygon::centre(&head.points);
        head.is_triangle()
            && polygon::depth(&head.points, point) > -pen
            && curve.aside(centre) < THROUGH_IN_PENS * pen
            && curve.length() > SHORTEST_SHAFT_IN_PENS * pen
            && distance(centre, head.points[0]) < LARGEST_HEAD_IN_PENS * pen
    });
    let far_side = through
        .flat_map(|head| &head.points)
        .map(|&corner| way * (curve.along(corner) - at) - pen / 2.0)
        .fold(0.0, f64::max);
    let at = at + way * far_side;
    let meeting = |other: &Blot, theirs: Curve, crossing: Point| {
        let (own, along) = (curve.along(crossing), theirs.along(crossing));
        let sine = curve.at(own).1.cross(theirs.at(along).1).abs();
        let blur = width.max(other.width).max(pen) / sine.max(BLURRED_SINE);
        let (ahead, past) = (way * (own - at), (-along).max(along - theirs.length()));
        let is_corner = past > -blur && !theirs.is_circle();
        let meets = sine > LEAST_SINE
            && (-MOST_DRAWN_BACK * blur..MOST_DRAWN_ON * blur).contains(&ahead)
            && past < MOST_DRAWN_ON * blur;
        let is_long_enough = -ahead < MOST_CUT_OFF * curve.length();
        (meets && is_long_enough)
            .then(|| (own, ahead.abs() - if is_corner { pen / 2.0 } else { 0.0 }))
    };
    let strokes = others().filter(|other| !other.is_solid());
    let meetings = strokes
        .filter_map(|other| Some((other, other.curve()?)))
        .flat_map(|(other, theirs)| {
            let crossings = curve.crossings(&theirs).into_iter();
            crossings.filter_map(move |crossing| meeting(other, theirs, crossing))
        });
    least(meetings, |(_, shift)| *shift).map_or(at, |(along, _)| along)
}

/// Whether `blot` is a triangle that points along one of the lines among `blots`.
pub fn is_a_head(blot: &Blot, blots: &[Blot], pen: f64) -> bool {
    let (Form::Fill, &[a, b, c]) = (blot.form, &blot.points[..]) else {
        return false;
    };
    let mut lines = blots
        .iter()
        .filter(|other| other.form == Form::Line)
        .filter_map(Blot::curve);
    lines.any(|line| {
        [(a, b, c), (b, c, a), (c, a, b)]
            .into_iter()
            .any(|(one, other, tip)| {
                let (base, length) = (one.midpoint(other), distance(one.midpoint(other), tip));
                line.aside(base).max(line.aside(tip))
                    < (HEAD_ASIDE_IN_PENS * pen).max(HEAD_ASIDE_SHARE * length)
                    && line.distance(base.midpoint(tip)) < length
                    && line.length() > length.max(SHORTEST_SHAFT_IN_PENS * pen)
            })
    })
}
