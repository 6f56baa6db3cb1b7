//! In which direction one part lies from another, as a word and as a degree.

use std::cmp::Ordering;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use kurbo::{Point, Rect, Vec2};

use super::Part;
use super::relations::is_inside;
use crate::geometry::{distance, norm};

/// How many points stand for a part.
const POINTS: usize = 64;
/// About so many of them lie across it.
const POINTS_ACROSS: f64 = POINTS.isqrt() as f64;

/// A way to judge direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// By the line between the centres.
    Cone,
    /// By the share of the part in each of the nine tiles that the reference's box makes.
    BoundingRectangle,
    /// By all pairs of points.
    AngleHistogram,
    /// By all pairs of points, each weighed by their gravitational pull.
    ForceHistogram,
    /// By where both lie from a point between their boxes.
    RadialLine,
}

impl Model {
    pub const NAMED: [(Self, &str); 5] = [
        (Self::Cone, "cone"),
        (Self::BoundingRectangle, "bounding_rectangle"),
        (Self::AngleHistogram, "angle_histogram"),
        (Self::ForceHistogram, "force_histogram"),
        (Self::RadialLine, "radial_line"),
    ];

    /// How true it is, from 0 to 1, that `part` lies from `reference` along the unit vector `way`.
    pub fn degree(self, part: &Part, reference: &Part, way: Vec2) -> f64 {
        let points = |part: &Part| part.outline.spread(POINTS);
        let (own, others) = (part.outline.bounds(), reference.outline.bounds());
        match self {
            Self::Cone => agreement(part.centre - reference.centre, way),
            Self::BoundingRectangle => mean(points(part).into_iter().map(|point| {
                let is_in_tile = octant(side_of(others, point)) == octant(way);
                (f64::from(u8::from(is_in_tile)), 1.0)
            })),
            Self::AngleHistogram | Self::ForceHistogram => {
                let (from, to) = (points(reference), points(part));
                let offsets = from
                    .iter()
                    .flat_map(|&from| to.iter().map(move |&to| to - from));
                // Closer points than those that stand for one part would outweigh all the rest.
                let closest = (part.span().max(reference.span()) / POINTS_ACROSS).max(1.0);
                // The inverse square, and once more because a pencil of lines widens with distance.
                let power = if self == Self::ForceHistogram { -3 } else { 0 };
                mean(offsets.map(|offset| {
                    (
                        agreement(offset, way),
                        norm(offset).max(closest).powi(power),
                    )
                }))
            }
            Self::RadialLine => {
                let hub = hub(own, others);
                let seen = |part: &Part, way: Vec2| {
                    mean(
                        points(part)
                            .into_iter()
                            .map(|point| (agreement(point - hub, way), 1.0)),
                    )
                };
                seen(part, way).midpoint(seen(reference, -way))
            }
        }
    }
}

/// The radial line model's reference point: the middle of what two boxes share, or of their gap.
pub fn hub(one: Rect, other: Rect) -> Point {
    Point::new(
        one.x0.max(other.x0).midpoint(one.x1.min(other.x1)),
        one.y0.max(other.y0).midpoint(one.y1.min(other.y1)),
    )
}

/// Whether `part` lies from `reference` in this eighth of a turn, counted clockwise from east.
///
/// The cone model decides. No direction holds between parts that are concentric or nested.
pub fn lies_towards(part: &Part, reference: &Part, eighth: u8) -> bool {
    octant(part.centre - reference.centre) == Some(eighth)
        && distance(part.centre, reference.centre) > part.slack.max(reference.slack)
        && !is_inside(part, reference)
        && !is_inside(reference, part)
}

fn octant(way: Vec2) -> Option<u8> {
    (way != Vec2::ZERO).then(|| (way.atan2() / FRAC_PI_4).round().rem_euclid(8.0) as u8)
}

/// On each axis, -1 before `rect`, 0 abreast of it and 1 past it.
fn side_of(rect: Rect, point: Point) -> Vec2 {
    let side = |value: f64, low: f64, high: f64| {
        let order: Ordering = value.total_cmp(&value.clamp(low, high));
        f64::from(order as i8)
    };
    Vec2::new(
        side(point.x, rect.x0, rect.x1),
        side(point.y, rect.y0, rect.y1),
    )
}

/// 1 for an offset along `way`, falling evenly to 0 at right angles to it.
fn agreement(offset: Vec2, way: Vec2) -> f64 {
    if offset == Vec2::ZERO {
        return 0.0;
    }
    (1.0 - offset.cross(way).abs().atan2(offset.dot(way)) / FRAC_PI_2).max(0.0)
}

/// The mean of values, each with its weight.
fn mean(weighted: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (sum, total) = weighted.fold((0.0, 0.0), |(sum, total), (value, weight)| {
        (sum + value * weight, total + weight)
    });
    sum / total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Outline, PartKind};

    const EAST: Vec2 = Vec2::new(1.0, 0.0);

    fn region(corners: &[(f64, f64)]) -> Part {
        let corners = corners.iter().copied().map(Point::from).collect();
        Part::new(PartKind::Figure, Outline::closed(corners), 1.0)
    }

    fn block(x0: f64, y0: f64, x1: f64, y1: f64) -> Part {
        region(&[(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    }

    #[test]
    fn all_models_agree_on_parts_that_are_far_apart() {
        let (east, west) = (block(500.0, 0.0, 510.0, 10.0), block(0.0, 0.0, 10.0, 10.0));
        for (model, name) in Model::NAMED {
            assert!(model.degree(&east, &west, EAST) > 0.95, "{name}");
            assert!(model.degree(&east, &west, EAST.turn_90()) < 0.05, "{name}");
            assert_eq!(model.degree(&west, &east, EAST), 0.0, "{name}");
        }
    }

    #[test]
    fn the_models_differ_on_a_long_wall_that_passes_close_by() {
        let (wall, post) = (block(20.0, 0.0, 30.0, 100.0), block(0.0, 0.0, 10.0, 25.0));
        let [cone, tiles, angles, forces, _] =
            Model::NAMED.map(|(model, _)| model.degree(&wall, &post, EAST));

        assert!((cone - 0.312).abs() < 0.001);
        assert!((tiles - 0.25).abs() < 0.03);
        assert!(cone < angles && angles + 0.15 < forces);
    }
}
