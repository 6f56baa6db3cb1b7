//! The thick ink of a glyph, gathered into a few blots and tapers.

use std::f64::consts::PI;

use kurbo::{Line, Point, Vec2};

use super::Shape;
use crate::geometry::{distance, norm};
use crate::sketch::Sketch;

/// In sizes of the glyph: the reach of one blot or taper, and the least radius and length that are worth stating.
const REACH: f64 = 0.07;
const LEAST_RADIUS: f64 = 0.015;
const LEAST_TAPER: f64 = 0.01;

pub fn shapes(sketch: &Sketch) -> Vec<Shape> {
    let fills = sketch
        .fills
        .iter()
        .map(|fill| (fill.centre, Vec2::new(fill.area, 0.0)));
    let blots = gathered(fills).map(|(centre, area)| (centre, (area.x / PI).sqrt()));
    let tapers = gathered(
        sketch
            .wedges
            .iter()
            .map(|wedge| (wedge.p0, wedge.p1 - wedge.p0)),
    );
    let blots = blots
        .filter(|blot| blot.1 > LEAST_RADIUS)
        .map(|(centre, radius)| Shape::Blot(centre, radius));
    let tapers = tapers.filter(|taper| norm(taper.1) > LEAST_TAPER);
    blots
        .chain(tapers.map(|(from, way)| Shape::Taper(Line::new(from, from + way))))
        .collect()
}

/// The middle and the sum of each group of amounts that lie near each other.
fn gathered(amounts: impl Iterator<Item = (Point, Vec2)>) -> impl Iterator<Item = (Point, Vec2)> {
    let mut groups: Vec<(Point, Vec2, f64)> = Vec::new();
    for (at, amount) in amounts.filter(|own| norm(own.1) > 0.0) {
        match groups
            .iter_mut()
            .find(|group| distance(group.0, at) < REACH)
        {
            Some((middle, sum, weight)) => {
                *weight += norm(amount);
                (*middle, *sum) = (middle.lerp(at, norm(amount) / *weight), *sum + amount);
            }
            None => groups.push((at, amount, norm(amount))),
        }
    }
    groups.into_iter().map(|(middle, sum, _)| (middle, sum))
}
