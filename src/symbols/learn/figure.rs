//! An example as a list of parts, in the rule's own units and in the order in which a reader meets them.

use kurbo::{Affine, Point, Rect};

use super::ends::name_ends;
use super::example::Study;
use super::part::{Part, ShapeKind, marks_of};
use super::patterns::gather_patterns;
use crate::ink::geometry::{diagonal, distance, least, polygon};
use crate::ink::scene::{Mark, mark};

/// In a figure with more parts than this, a fill under this many pens square is no part.
const BUSY_PARTS: usize = 10;
const BLOT_IN_PENS: f64 = 1.6;
/// Points are one within this many pens, as the tracer leaves them, or this share of the size,
const GRAIN_IN_PENS: f64 = 0.45;
const GRAIN_SHARE: f64 = 0.006;
/// but the two strokes of a double line must stay this many grains apart.
const DOUBLE_LINE_IN_GRAINS: f64 = 4.0;
/// Those do not come within this many pens of each other, and are longer than this many.
const DOUBLE_LINE_APART_IN_PENS: f64 = 0.6;
const SHORTEST_DOUBLE_IN_PENS: f64 = 3.0;

/// A stroke under this share of the size, or this many pens, is met by chance in any lettering.
const TELLING_SHARE: f64 = 0.05;
const TELLING_IN_PENS: f64 = 3.3;
/// A body with fewer telling strokes than this needs all its wires.
const RICH: usize = 4;
/// A lead under this many pens, or this share of the size, is a stub.
const STUB_IN_PENS: f64 = 3.0;
const STUB_SHARE: f64 = 0.07;
/// A reader meets a shape before a plain stroke of up to this many times its size,
const SHAPE_FIRST: f64 = 1.6;
/// and a part that touches an earlier one before a loose one of up to this many times its size.
const TIED_FIRST: f64 = 1.3;

/// What one example shows.
#[derive(Clone, Debug)]
pub struct Figure {
    pub parts: Vec<Part>,
    pub pen: f64,
    /// Points nearer than this are one point.
    pub grain: f64,
    /// The box round all the example's ink.
    pub extent: Rect,
    /// From the pixels of the example's study to the figure.
    pub from_study: Affine,
}

impl Figure {
    /// The figure of the `parts` of `study`, or `None` if it has no body.
    pub fn of(mut parts: Vec<Part>, study: &Study, pen: f64) -> Option<Self> {
        parts.iter_mut().for_each(|part| close_circle(part, pen));
        gather_patterns(&mut parts, pen);
        let named = name_ends(&parts, pen);
        let mut parts = in_reading_order(
            if named.iter().any(Part::is_body) {
                named
            } else {
                parts
            },
            pen,
        );
        parts.iter_mut().for_each(put_tip_last);
        let from_study =
            study.to_units * Affine::translate(-natural_origin(parts.first()?).to_vec2());
        let parts: Vec<Part> = parts.iter().map(|part| part.mapped(from_study)).collect();
        Some(Self {
            grain: grain_of(&parts, pen * study.unit()),
            parts,
            pen: pen * study.unit(),
            extent: from_study.transform_rect_bbox(study.bounds),
            from_study,
        })
    }

    /// Among many strokes, a tiny fill is ink that ran together where they meet.
    pub fn drop_blots(&mut self) {
        let (is_busy, least) = (self.parts.len() > BUSY_PARTS, BLOT_IN_PENS * self.pen);
        let is_blot = |part: &Part| {
            part.kind == ShapeKind::Solid
                && polygon::signed_area(&part.points).abs() < least * least
        };
        self.parts.retain(|part| !(is_busy && is_blot(part)));
    }

    pub fn marks(&self) -> Vec<Mark> {
        marks_of(&self.parts)
    }

    /// Its marks in the pixels of its study.
    pub fn marks_in_study(&self) -> Vec<Mark> {
        let back = self.from_study.inverse();
        self.marks().iter().map(|mark| mark.mapped(back)).collect()
    }

    pub fn body(&self) -> Vec<Mark> {
        self.marks().into_iter().filter(Mark::is_body).collect()
    }

    pub fn leads(&self) -> impl Iterator<Item = &Part> {
        self.parts
            .iter()
            .filter(|part| part.kind == ShapeKind::Lead)
    }

    /// Whether it is all fills, and some of them silhouettes.
    pub fn is_pictogram(&self) -> bool {
        self.parts.iter().all(Part::is_filled) && self.parts.iter().any(Part::is_silhouette)
    }

    /// How many parts its body has.
    pub fn body_parts(&self) -> usize {
        self.parts.iter().filter(|part| part.is_body()).count()
    }

    /// The diagonal of the body's box.
    pub fn size(&self) -> f64 {
        diagonal(mark::bounds(&self.body()))
    }

    /// Whether a find needs a wire at `lead`. A stub only shows where one wire happened to come, so it is
    /// asked for only where the body says too little.
    pub fn needs(&self, lead: &Part) -> bool {
        let is_plain = self.richness() < RICH || self.body_parts() < 2;
        let is_drawn = self.extent.contains(lead.line().middle());
        is_drawn
            && (is_plain
                || lead.line().length() > (STUB_IN_PENS * self.pen).max(STUB_SHARE * self.size()))
    }

    /// About how many telling strokes the body has. An arc counts as two, and a circle or a fill as three.
    /// Each two more corners of a pictogram count as one.
    fn richness(&self) -> usize {
        let least = (TELLING_SHARE * self.size()).max(TELLING_IN_PENS * self.pen);
        let strokes = |mark: &Mark| match (mark, mark.curve()) {
            (Mark::Solid(corners), _) if polygon::signed_area(corners).abs() >= least * least => 3,
            (_, Some(curve)) if curve.length() >= least => {
                1 + usize::from(!curve.is_line()) + usize::from(curve.is_circle())
            }
            _ => 0,
        };
        let silhouettes = self
            .parts
            .iter()
            .filter(|part| part.is_silhouette() && self.is_pictogram());
        let corners = silhouettes.map(|part| (part.points.len() - 3) / 2);
        self.body().iter().map(strokes).chain(corners).sum()
    }
}

/// The largest shape first, then each time the part that is most plainly tied to those before, leads last.
fn in_reading_order(mut parts: Vec<Part>, pen: f64) -> Vec<Part> {
    let mut ordered: Vec<Part> = Vec::new();
    while !parts.is_empty() {
        let rank = |part: &Part| {
            let weight = if part.is_straight() && part.width.is_none() {
                1.0
            } else {
                SHAPE_FIRST
            };
            let is_tied = part
                .points
                .iter()
                .any(|&point| ordered.iter().any(|earlier| earlier.distance(point) < pen));
            let size =
                (part.size() * weight * if is_tied { TIED_FIRST } else { 1.0 } / pen).round();
            let middle = polygon::centre(&part.points).to_vec2() / pen;
            let size = if part.is_body() { size as i64 } else { -1 };
            (-size, (middle.x + middle.y).round() as i64)
        };
        let next = (0..parts.len())
            .min_by_key(|&index| rank(&parts[index]))
            .unwrap_or(0);
        ordered.push(parts.remove(next));
    }
    ordered
}

/// An arc whose ends meet is a circle.
fn close_circle(part: &mut Part, pen: f64) {
    if let (ShapeKind::Arc, &[from, via, to]) = (part.kind, &part.points[..])
        && distance(from, to) < pen.min(distance(from, via) / 4.0)
    {
        (part.kind, part.points) = (
            ShapeKind::Circle,
            vec![from.midpoint(to).midpoint(via), via],
        );
    }
}

/// Turns a triangle's corners so that the last is the one between its most equal sides.
fn put_tip_last(part: &mut Part) {
    if let (ShapeKind::Triangle | ShapeKind::Solid, &[a, b, c]) = (part.kind, &part.points[..]) {
        let lopsidedness = |[one, other, tip]: &[Point; 3]| {
            let base = *other - *one;
            // Of an equilateral triangle's sides, the base is the one that lies square.
            (distance(*one, *tip) - distance(*other, *tip)).abs()
                + base.x.abs().min(base.y.abs()) / 2.0
        };
        let best = least([[a, b, c], [b, c, a], [c, a, b]], lopsidedness);
        part.points = best.map_or(vec![a, b, c], Vec::from);
    }
}

/// The point that a part is most simply built from.
fn natural_origin(part: &Part) -> Point {
    match (part.kind, &part.points[..]) {
        (ShapeKind::Circle | ShapeKind::Disc, _) => part.points[0],
        (ShapeKind::Arrowhead | ShapeKind::Arc, _) => part.points[1],
        (ShapeKind::Triangle | ShapeKind::Solid, &[_, _, tip]) => tip,
        (_, [_, _, _, _, ..]) => polygon::centre(&part.points),
        _ => part.line().middle(),
    }
}

/// The grain of a figure with these parts.
pub fn grain_of(parts: &[Part], pen: f64) -> f64 {
    let lines = || {
        parts
            .iter()
            .filter(|part| part.is_straight())
            .map(Part::line)
    };
    let pairs = lines().flat_map(|one| lines().map(move |other| (one, other)));
    let apart = pairs.filter_map(|(one, other)| {
        let [near, far] = other.ends().map(|end| one.distance(end));
        (near.min(far) > DOUBLE_LINE_APART_IN_PENS * pen
            && other.length() > SHORTEST_DOUBLE_IN_PENS * pen)
            .then_some(near.max(far))
    });
    (GRAIN_IN_PENS * pen)
        .max(
            GRAIN_SHARE
                * diagonal(mark::bounds(
                    marks_of(parts).iter().filter(|mark| mark.is_body()),
                )),
        )
        .min(apart.fold(f64::INFINITY, f64::min) / DOUBLE_LINE_IN_GRAINS)
}
