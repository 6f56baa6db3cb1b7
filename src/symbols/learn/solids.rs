//! Giving each thick part of an example the simplest shape that fits it.

use std::f64::consts::PI;

use kurbo::{Line, Point};

use super::part::{Part, ShapeKind};
use crate::ink::geometry::{Curve, Moments, distance, heading, least, polygon};
use crate::ink::trace::{ThickPart, tolerance};

/// How much larger than a part the triangle or the quadrangle round it may be. Its tips were rounded off.
const SPARE_AREA: [(usize, f64); 2] = [(3, 1.3), (4, 1.12)];
/// A disc's outline lies within this share of its radius of a circle, on average, and it fills this share of that.
const OUT_OF_ROUND: f64 = 0.06;
const FILLED_DISC: f64 = 0.85;
/// An outline follows its part within this share of its length, or a few corners would become dozens.
const OUTLINE_TOLERANCE: f64 = 0.03;
/// Such an outline cuts the corners, so it is moved in by only this share of a pen.
const OUTLINE_INSET_IN_PENS: f64 = 1.0 / 3.0;
/// This stretch of a side is clear of its rounded tips, and is fitted if it has so many points.
const MIDDLE_OF_A_SIDE: std::ops::Range<f64> = 0.2..0.8;
const FEWEST_FITTED: usize = 6;
/// Fitted sides that move a corner by more than this share of a side are nearly parallel, and the corner stays.
const FARTHEST_CORNER: f64 = 0.3;
/// A sharp corner would move without bound, so 1 + its cosine counts as at least this,
const SHARPEST_MITRE: f64 = 0.1;
/// and it moves by at most this share of its shorter side.
const LONGEST_MITRE: f64 = 0.4;

/// The disc, triangle or quadrangle that `thick` is, if any.
pub fn simple_shape(thick: &ThickPart, pen: f64) -> Option<Part> {
    let round = thick
        .outline
        .iter()
        .copied()
        .collect::<Moments>()
        .circle()
        .filter(|&circle| {
            let off: f64 = thick
                .outline
                .iter()
                .map(|&point| Curve::Arc(circle).aside(point))
                .sum();
            off / (thick.outline.len() as f64) < OUT_OF_ROUND * circle.radius
                && (thick.area / (PI * circle.radius.powi(2))) > FILLED_DISC
        });
    if let Some(circle) = round {
        return Some(Part::disc(circle.centre, circle.radius - pen / 2.0));
    }
    let hull = polygon::hull(thick.outline.clone());
    SPARE_AREA.into_iter().find_map(|(count, spare)| {
        let corners = enclosing(hull.clone(), count)?;
        (polygon::signed_area(&corners) <= spare * thick.area).then(|| {
            Part::new(
                ShapeKind::Solid,
                inset(&laid_on(&corners, &thick.outline), pen / 2.0),
            )
        })
    })
}

/// A polygon that follows the outline of `thick`, whatever it is.
pub fn outline_shape(thick: &ThickPart, pen: f64) -> Part {
    let deviation = (2.0 * tolerance(pen)).max(OUTLINE_TOLERANCE * thick.bounds.size().max_side());
    let corners = polygon::corners_of_chain(&thick.outline, deviation);
    Part::new(
        ShapeKind::Solid,
        inset(&corners, OUTLINE_INSET_IN_PENS * pen),
    )
}

/// A small polygon of `count` corners round a convex one: sides are dropped, those that add least first.
fn enclosing(mut corners: Vec<Point>, count: usize) -> Option<Vec<Point>> {
    while corners.len() > count {
        let at = |index: usize| corners[index % corners.len()];
        let drops = (0..corners.len()).filter_map(|index| {
            let (before, from, to, after) =
                (at(index), at(index + 1), at(index + 2), at(index + 3));
            let apex = Line::new(before, from).crossing_point(Line::new(to, after))?;
            ((from - before).cross(after - to) > 0.0)
                .then(|| (index, apex, polygon::signed_area(&[from, apex, to])))
        });
        let (index, apex, _) = least(drops, |&(.., added)| added)?;
        let length = corners.len();
        corners[(index + 1) % length] = apex;
        corners.remove((index + 2) % length);
    }
    Some(corners)
}

/// The polygon with each side fitted to the middle of its stretch of `outline`, where no tip is rounded.
fn laid_on(corners: &[Point], outline: &[Point]) -> Vec<Point> {
    let sides: Vec<Curve> = polygon::lines(corners).collect();
    let fitted = sides.iter().map(|side| {
        let is_own = |&&point: &&Point| {
            MIDDLE_OF_A_SIDE.contains(&(side.along(point) / side.length()))
                && sides
                    .iter()
                    .all(|other| other.aside(point) >= side.aside(point))
        };
        let own: Moments = outline.iter().filter(is_own).copied().collect();
        own.refit(side)
            .filter(|_| own.count() >= FEWEST_FITTED)
            .unwrap_or(*side)
    });
    let fitted: Vec<Curve> = fitted.collect();
    let corner = |(index, &old): (usize, &Point)| {
        let crossings = fitted[index].crossings(&fitted[(index + fitted.len() - 1) % fitted.len()]);
        crossings
            .first()
            .copied()
            .filter(|&new| distance(new, old) < FARTHEST_CORNER * sides[index].length())
            .unwrap_or(old)
    };
    corners.iter().enumerate().map(corner).collect()
}

/// A clockwise polygon with each side moved inward.
pub fn inset(corners: &[Point], depth: f64) -> Vec<Point> {
    let at = |index: usize| corners[index % corners.len()];
    let moved = |index: usize| {
        let (before, corner, after) = (at(index + corners.len() - 1), at(index), at(index + 1));
        let (one, other) = (
            heading(before, corner).turn_90(),
            heading(corner, after).turn_90(),
        );
        let mitre = (one + other) * depth / (1.0 + one.dot(other)).max(SHARPEST_MITRE);
        let room = LONGEST_MITRE * distance(before, corner).min(distance(corner, after));
        corner + mitre * (room / mitre.hypot()).min(1.0)
    };
    (0..corners.len()).map(moved).collect()
}
