//! An example as a list of parts, in the rule's own units and in the order in which a reader meets them.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Rect, Vec2};

use super::decompose::decompose;
use super::ends::name_ends;
use super::example::Study;
use super::part::{Kind, Part, distance_to, marks_of, points_along};
use super::patterns::gather_patterns;
use crate::ink::geometry::{distance, polygon};
use crate::ink::scene::Mark;

/// What one example shows.
#[derive(Clone, Debug)]
pub struct Figure {
    pub parts: Vec<Part>,
    pub pen: f64,
    /// The box round all the example's ink.
    pub extent: Rect,
    /// From the pixels of the example's study to the figure.
    pub from_study: Affine,
}

impl Figure {
    /// The figure of `study`, or `None` if it has no body.
    pub fn of(study: &Study) -> Option<Self> {
        let pen = study.scene.pen();
        let mut parts = decompose(&study.scene);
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
        let parts = parts.iter().map(|part| part.mapped(from_study)).collect();
        Some(Self {
            parts,
            pen: pen * study.unit(),
            extent: from_study.transform_rect_bbox(study.bounds),
            from_study,
        })
    }

    pub fn marks(&self) -> Vec<Mark> {
        marks_of(&self.parts)
    }

    pub fn body(&self) -> Vec<Mark> {
        self.marks().into_iter().filter(Mark::is_body).collect()
    }

    /// The diagonal of the body's box.
    pub fn size(&self) -> f64 {
        polygon::bounds(self.body().iter().flat_map(Mark::outline))
            .size()
            .to_vec2()
            .hypot()
    }

    /// Points nearer than this are one point.
    pub fn grain(&self) -> f64 {
        (0.45 * self.pen).max(0.006 * self.size())
    }

    pub fn symmetry(&self) -> Symmetry {
        let marks = self.marks();
        let points = points_along(&marks, self.pen.max(self.size() / 60.0));
        let centre = polygon::centre(&points);
        let keeps = |map: Affine| {
            points
                .iter()
                .all(|&point| distance_to(&marks, map * point) <= 2.0 * self.grain())
        };
        let turns = [8, 6, 4, 3, 2]
            .into_iter()
            .find(|&turns| keeps(Affine::rotate_about(TAU / turns as f64, centre)));
        let mirror = [90.0, 0.0, 45.0, 135.0]
            .into_iter()
            .find(|&degrees| keeps(reflection(centre, degrees)));
        Symmetry {
            centre,
            turns: turns.unwrap_or(1),
            mirror,
        }
    }
}

/// The poses in which a figure looks the same.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    centre: Point,
    pub turns: usize,
    pub mirror: Option<f64>,
}

impl Symmetry {
    /// Each map of the figure onto itself.
    pub fn maps(&self) -> Vec<Affine> {
        let turns = (0..self.turns)
            .map(|turn| Affine::rotate_about(TAU * turn as f64 / self.turns as f64, self.centre));
        turns
            .flat_map(|turn| {
                [
                    Some(turn),
                    self.mirror
                        .map(|degrees| turn * reflection(self.centre, degrees)),
                ]
            })
            .flatten()
            .collect()
    }
}

fn reflection(centre: Point, degrees: f64) -> Affine {
    Affine::reflect(centre, Vec2::from_angle(degrees.to_radians()))
}

/// The largest shape first, then each time the part that is most plainly tied to those before, leads last.
fn in_reading_order(mut parts: Vec<Part>, pen: f64) -> Vec<Part> {
    let mut ordered: Vec<Part> = Vec::new();
    while !parts.is_empty() {
        let rank = |part: &Part| {
            let weight = if part.is_straight() { 1.0 } else { 1.6 };
            let is_tied = part
                .points
                .iter()
                .any(|&point| ordered.iter().any(|earlier| earlier.distance(point) < pen));
            let size = (part.size() * weight * if is_tied { 1.3 } else { 1.0 } / pen).round();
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

/// Turns a triangle's corners so that the last is the one between its most equal sides.
fn put_tip_last(part: &mut Part) {
    if let (Kind::Triangle | Kind::Solid, &[a, b, c]) = (part.kind, &part.points[..]) {
        let lopsidedness = |[one, other, tip]: &[Point; 3]| {
            let base = *other - *one;
            // Of an equilateral triangle's sides, the base is the one that lies square.
            (distance(*one, *tip) - distance(*other, *tip)).abs()
                + 0.5 * base.x.abs().min(base.y.abs())
        };
        let best = [[a, b, c], [b, c, a], [c, a, b]]
            .into_iter()
            .min_by(|one, other| lopsidedness(one).total_cmp(&lopsidedness(other)));
        part.points = best.map_or(vec![a, b, c], Vec::from);
    }
}

/// The point that a part is most simply built from.
fn natural_origin(part: &Part) -> Point {
    match (part.kind, &part.points[..]) {
        (Kind::Circle | Kind::Disc, _) => part.points[0],
        (Kind::Arrowhead, _) => part.points[1],
        (Kind::Arc, &[from, _, to]) => from.midpoint(to),
        (_, [_, _, _, _, ..]) => polygon::centre(&part.points),
        _ => part.line().middle(),
    }
}
