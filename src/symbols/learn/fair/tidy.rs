//! From fitted blots to the parts that the draughtsman meant: square where nearly so, and meeting at points.

use kurbo::{Point, Vec2};

use super::blot::{Blot, Form};
use crate::ink::geometry::{Curve, distance, polygon};
use crate::symbols::learn::part::{Kind, Part};
use crate::symbols::learn::solids::inset;

/// A line that is off an axis by less than this slope, and by less than this many pens, runs along it.
const NEARLY_SQUARE: (f64, f64) = (0.1, 1.3);

/// A smaller fill, in square pens, is a smudge unless it is an arrowhead.
const LEAST_FILL: f64 = 12.0;

/// At the edge of a rough picture, a stroke under this share of its size is a scrap of wire or of a neighbour.
const SHORTEST_AT_THE_EDGE: f64 = 0.14;

pub fn tidy(mut blots: Vec<Blot>, pen: f64) -> Vec<Part> {
    let all = blots.clone();
    let extent = polygon::bounds(all.iter().flat_map(Blot::outline));
    let size = extent.size().max_side();
    blots.retain(|blot| match (blot.form, &blot.points[..]) {
        (Form::Fill, corners) => {
            polygon::signed_area(corners) >= LEAST_FILL * pen * pen || is_a_head(blot, &all, pen)
        }
        (Form::Line, &[from, to]) => {
            let is_outermost = |end| !extent.inset(-0.06 * size).contains(end);
            distance(from, to) > SHORTEST_AT_THE_EDGE * size
                || !(is_outermost(from) || is_outermost(to))
        }
        _ => true,
    });
    for line in blots.iter_mut().filter(|blot| blot.form == Form::Line) {
        let (middle, half) = (
            polygon::centre(&line.points),
            (line.points[1] - line.points[0]) / 2.0,
        );
        let axes = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];
        let is_along = |axis: &Vec2| {
            let most = (NEARLY_SQUARE.0 * axis.dot(half).abs()).max(0.15 * pen);
            axis.cross(half).abs() < most.min(NEARLY_SQUARE.1 * pen / 2.0)
        };
        if let Some(half) = axes
            .into_iter()
            .find(is_along)
            .map(|axis| axis * axis.dot(half))
        {
            line.points = vec![middle - half, middle + half];
        }
    }
    let part = |(index, blot): (usize, &Blot)| match (blot.form, blot.curve()) {
        (Form::Disc, Some(Curve::Arc(rim))) => Part::new(
            Kind::Disc,
            [rim.centre, rim.centre + (rim.radius - pen / 2.0, 0.0)],
        ),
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
        (_, None) => Part::new(Kind::Solid, inset(&blot.points, pen / 2.0)),
    };
    blots.iter().enumerate().map(part).collect()
}

/// How far along `curve` the stroke at `index` ends, going `way`: on what it runs into, if anything.
fn end(blots: &[Blot], index: usize, curve: Curve, way: f64, pen: f64) -> f64 {
    let at = if way > 0.0 { curve.length() } else { 0.0 };
    let (point, width) = (curve.at(at).0, blots[index].width);
    let others = || {
        (blots.iter().enumerate())
            .filter(|&(other, _)| other != index)
            .map(|(_, blot)| blot)
    };
    // The shaft of an arrow runs through its head, wherever along the shaft another hand puts that.
    let heads = others().filter(|blot| blot.form == Form::Fill && blot.points.len() == 3);
    let through = heads.filter(|head| {
        let centre = polygon::centre(&head.points);
        polygon::depth(&head.points, point) > -pen
            && curve.aside(centre) < 0.7 * pen
            && curve.length() > 2.5 * pen
            && distance(centre, head.points[0]) < 5.0 * pen
    });
    let far_side = through
        .flat_map(|head| &head.points)
        .map(|&corner| way * (curve.along(corner) - at) - pen / 2.0)
        .fold(0.0, f64::max);
    let at = at + way * far_side;
    let meeting = |other: &Blot, theirs: Curve, crossing: Point| {
        let (own, along) = (curve.along(crossing), theirs.along(crossing));
        let sine = curve.at(own).1.cross(theirs.at(along).1).abs();
        let blur = width.max(other.width).max(pen) / sine.max(0.45);
        let (ahead, past) = (way * (own - at), (-along).max(along - theirs.length()));
        let is_corner = past > -blur && !theirs.is_circle();
        let meets = sine > 0.2 && (-0.8 * blur..1.5 * blur).contains(&ahead) && past < 1.5 * blur;
        let is_long_enough = -ahead < 0.4 * curve.length();
        (meets && is_long_enough)
            .then(|| (own, ahead.abs() - if is_corner { 0.5 * pen } else { 0.0 }))
    };
    let strokes = others().filter(|other| !other.is_solid());
    let meetings = strokes
        .filter_map(|other| Some((other, other.curve()?)))
        .flat_map(|(other, theirs)| {
            let crossings = curve.crossings(&theirs).into_iter();
            crossings.filter_map(move |crossing| meeting(other, theirs, crossing))
        });
    meetings
        .min_by(|one, other| one.1.total_cmp(&other.1))
        .map_or(at, |(along, _)| along)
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
                line.aside(base).max(line.aside(tip)) < (0.55 * pen).max(0.15 * length)
                    && line.distance(base.midpoint(tip)) < length
                    && line.length() > length.max(2.5 * pen)
            })
    })
}
