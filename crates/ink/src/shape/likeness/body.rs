//! A symbol less its leads, whose length says nothing of what it is.

use std::f64::consts::TAU;

use kurbo::{Point, Vec2};

use super::Glyph;
use crate::bitmap::middle;
use crate::geometry::polygon;
use crate::trace::skeleton;

/// A lead is sought in so many directions.
const DIRECTIONS: u32 = 16;
/// In any stretch of so many pixels, a lead strays at most so far aside, and has at most so many.
const STRETCH: f64 = 8.0;
const WIDEST: f64 = 6.0;
const MOST_PIXELS: usize = 14;
/// The share of the symbol's size that is left of each lead.
const STUB: f64 = 0.03;
/// With fewer pixels left, the symbol was one stroke and has no leads.
const LEAST_BODY: usize = 10;
/// Thinning goes on until it is done: a glyph is no deeper than this.
const DEPTH: usize = 64;

/// The pixels of the centre lines, but for lone strokes that stick out beyond all the rest.
pub fn body(glyph: &Glyph) -> Vec<Point> {
    let lines = skeleton(&glyph.ink(1), DEPTH);
    // Less the margin.
    let points: Vec<Point> = lines
        .pixels()
        .map(|(x, y)| middle((x - 1, y - 1)))
        .collect();
    let stub = STUB * polygon::bounds(points.iter().copied()).size().max_side();
    let mut body = points.clone();
    for step in 0..DIRECTIONS / 2 {
        let way = Vec2::from_angle(TAU * f64::from(step) / f64::from(DIRECTIONS));
        let place = |point: &Point| (point.to_vec2().dot(way), point.to_vec2().cross(way));
        let mut places: Vec<_> = points.iter().map(place).collect();
        places.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        let first = lead_end(&places);
        places.reverse();
        if let Some((first, last)) = first.zip(lead_end(&places)) {
            body.retain(|point| (first - stub..=last + stub).contains(&place(point).0));
        }
    }
    if body.len() < LEAST_BODY {
        points
    } else {
        body
    }
}

/// Going inward over places along and across, where the ink is first more than one stroke.
fn lead_end(places: &[(f64, f64)]) -> Option<f64> {
    let mut first = 0;
    (0..places.len()).find_map(|last| {
        let along = places[last].0;
        while (along - places[first].0).abs() > STRETCH && first + 1 < last {
            first += 1;
        }
        let (stretch, across) = (&places[first..last], places[last].1);
        let is_aside = stretch
            .iter()
            .any(|place| (place.1 - across).abs() > WIDEST);
        (is_aside || stretch.len() > MOST_PIXELS).then_some(along)
    })
}
