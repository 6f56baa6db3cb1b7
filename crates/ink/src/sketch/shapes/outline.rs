//! The closed outline of a glyph, whatever leads, overshoots and open corners it has.

use kurbo::Point;

use super::{STRAIGHT, Shape, gap};
use crate::geometry::{distance, least, polygon};
use crate::sketch::{Glyph, Sketch, Stroke};

/// In sizes of the glyph: ink this near its hull follows it, and a polygon or an oval may stray this far on average.
const ON_HULL: f64 = 0.05;
const PLAIN: f64 = 0.016;
/// So much of the hull must be followed.
const FOLLOWED: f64 = 0.93;
/// A hull with less area is a flat stroke's.
const LEAST_AREA: f64 = 0.08;
/// A stroke that follows the hull with less than this share of its points only touches it.
const TOUCHING: f64 = 0.6;
/// In turn, strokes with a loose end are left out of the hull up to these lengths.
const SPURS: [f64; 3] = [0.3, 0.6, 0.0];

/// The outline, if there is one, and the other strokes.
pub fn split(sketch: &Sketch) -> (Option<Shape>, Vec<Stroke>) {
    let Some(hull) = SPURS
        .into_iter()
        .find_map(|spur| followed_hull(sketch, spur))
    else {
        return (None, sketch.strokes.clone());
    };
    let is_on = |point: Point| gap(&hull, point) < ON_HULL;
    let (mut own, mut rest) = (Vec::new(), Vec::new());
    for stroke in &sketch.strokes {
        let on = Vec::from_iter(stroke.points.iter().copied().filter(|&at| is_on(at)));
        let sticks_out = stroke.loose_ends().any(|end| !is_on(end));
        if on.len() as f64 > TOUCHING * stroke.points.len() as f64
            && !(sticks_out && is_straight(stroke))
        {
            own.extend(on);
            let whole = Sketch {
                strokes: vec![stroke.clone()],
                ..Sketch::default()
            };
            let off = whole.within(|point| !is_on(point)).strokes;
            rest.extend(
                off.into_iter()
                    .filter(|piece| piece.length() > 2.0 * ON_HULL),
            );
        } else {
            rest.push(stroke.clone());
        }
    }
    // Where the pen came round again, it may have run beside its first stroke.
    let is_beside = |&at: &Point| (0.0..2.0 * ON_HULL).contains(&polygon::depth(&hull, at));
    rest.retain(|stroke| !stroke.points.iter().all(is_beside));
    if own.is_empty() {
        return (None, rest);
    }
    (Some(plainest(&hull, &own)), rest)
}

fn is_straight(stroke: &Stroke) -> bool {
    polygon::farthest_from_chord(&stroke.points).1 < 2.0 * STRAIGHT * stroke.length()
}

/// The closed hull of all but the spurs, if strokes run all round it.
fn followed_hull(sketch: &Sketch, spur: f64) -> Option<Vec<Point>> {
    let is_spur =
        |one: &&Stroke| one.loose != [false; 2] && one.length() < spur && is_straight(one);
    let body = sketch.strokes.iter().filter(|one| !is_spur(one));
    let hull = polygon::hull(body.flat_map(|one| one.points.iter().copied()).collect());
    if polygon::signed_area(&hull).abs() < LEAST_AREA {
        return None;
    }
    let rim = Stroke {
        points: Shape::Polygon(hull).path(),
        ..Stroke::default()
    }
    .resampled(Glyph::STEP);
    let is_inked = |&&at: &&Point| sketch.points().any(|ink| distance(ink, at) < ON_HULL);
    let inked = rim.points.iter().filter(is_inked).count();
    (inked as f64 >= FOLLOWED * rim.points.len() as f64).then_some(rim.points)
}

/// An oval, a triangle or a quadrangle that lies on the `ink` of a hull, or else a curve round that.
fn plainest(hull: &[Point], ink: &[Point]) -> Shape {
    let bounds = polygon::bounds(hull.iter().copied());
    let oval = Shape::Oval(bounds.center(), bounds.size().to_vec2());
    let [triangle, quadrangle] = [3, 4].map(|count| Shape::Polygon(corners(&hull[1..], count)));
    let shapes = [triangle, oval, quadrangle].map(|shape| (shape.error(ink), shape));
    let best = least(shapes.iter().map(|own| own.0), |&error| error).unwrap_or_default();
    let plain = shapes
        .into_iter()
        .find(|own| own.0 < PLAIN && own.0 < best + PLAIN / 2.0);
    plain.map_or_else(|| Shape::along(hull), |own| own.1)
}

/// So many of a ring's points that span most of its area.
pub fn corners(ring: &[Point], count: usize) -> Vec<Point> {
    let mut corners = ring.to_vec();
    while corners.len() > count {
        let around =
            |at: usize| [corners.len() - 1, 0, 1].map(|step| corners[(at + step) % corners.len()]);
        let slightest = least(0..corners.len(), |&at| {
            polygon::signed_area(&around(at)).abs()
        });
        corners.remove(slightest.unwrap_or_default());
    }
    corners
}
