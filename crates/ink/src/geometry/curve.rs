//! The centre line of a stroke: straight or circular, walked by distance from its start.

use std::f64::consts::{PI, TAU};

use kurbo::{Affine, BezPath, Line, Point, Rect, Shape, Vec2};
use smallvec::SmallVec;

use super::{TINY, distance, heading, norm, scale_of};

/// Three points that enclose less than this many square pixels are in line.
const LEAST_AREA: f64 = 1e-6;
/// A polygon of this many sides keeps within a hundredth of its circle's radius.
const SIDES_OF_A_CIRCLE: f64 = 24.0;

/// Part of a circle, running clockwise on the page from the angle `start`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    pub centre: Point,
    pub radius: f64,
    pub start: f64,
    /// From 0 to 2π.
    pub sweep: f64,
}

impl Arc {
    pub fn circle(centre: Point, radius: f64) -> Self {
        Self {
            centre,
            radius,
            start: 0.0,
            sweep: TAU,
        }
    }

    /// The arc between two ends that passes `via`, or `None` if the three are in line.
    pub fn through(from: Point, via: Point, to: Point) -> Option<Self> {
        let (one, other) = (from - via, to - via);
        let twice_area = one.cross(other);
        if twice_area.abs() < LEAST_AREA {
            return None;
        }
        let offset = (one * other.hypot2() - other * one.hypot2()).turn_90() / (2.0 * twice_area);
        Some(Self::circle(via + offset, norm(offset)).between(from, via, to))
    }

    /// The part of this arc's circle from abreast of one end to the other, on the side of `via`.
    pub fn between(self, from: Point, via: Point, to: Point) -> Self {
        let [from, via, to] = [from, via, to].map(|point| (point - self.centre).atan2());
        let sweep = (to - from).rem_euclid(TAU);
        if (via - from).rem_euclid(TAU) <= sweep {
            Self {
                start: from,
                sweep,
                ..self
            }
        } else {
            Self {
                start: to,
                sweep: TAU - sweep,
                ..self
            }
        }
    }

    pub fn is_circle(&self) -> bool {
        self.sweep >= TAU
    }
}

/// A straight line or a circular arc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Line(Line),
    Arc(Arc),
}

impl Curve {
    pub fn line(from: Point, to: Point) -> Self {
        Self::Line(Line::new(from, to))
    }

    pub fn is_line(&self) -> bool {
        matches!(self, Self::Line(_))
    }

    pub fn is_circle(&self) -> bool {
        matches!(self, Self::Arc(arc) if arc.is_circle())
    }

    pub fn length(&self) -> f64 {
        match self {
            Self::Line(line) => distance(line.p0, line.p1),
            Self::Arc(arc) => arc.radius * arc.sweep,
        }
    }

    /// The point `along` from the start, and the unit tangent there. It may lie past either end.
    #[inline]
    pub fn at(&self, along: f64) -> (Point, Vec2) {
        match self {
            Self::Line(line) => {
                let tangent = heading(line.p0, line.p1);
                (line.p0 + tangent * along, tangent)
            }
            Self::Arc(arc) => {
                let outward = Vec2::from_angle(arc.start + along / arc.radius);
                (arc.centre + outward * arc.radius, outward.turn_90())
            }
        }
    }

    pub fn ends(&self) -> [Point; 2] {
        match self {
            Self::Line(line) => [line.p0, line.p1],
            Self::Arc(_) => [self.at(0.0).0, self.at(self.length()).0],
        }
    }

    pub fn middle(&self) -> Point {
        self.at(self.length() / 2.0).0
    }

    /// The middles of `count` equal stretches, each with its tangent.
    #[inline]
    pub fn samples(&self, count: usize) -> impl Iterator<Item = (Point, Vec2)> + use<> {
        let step = self.length() / count as f64;
        let (mut point, mut tangent) = self.at(step / 2.0);
        let (chord, turn) = match self {
            Self::Line(_) => (Vec2::new(step, 0.0), Vec2::new(1.0, 0.0)),
            Self::Arc(arc) => {
                let turn = Vec2::from_angle(step / arc.radius);
                (Vec2::new(turn.y, 1.0 - turn.x) * arc.radius, turn)
            }
        };
        (0..count).map(move |_| {
            let sample = (point, tangent);
            point += tangent * chord.x + tangent.turn_90() * chord.y;
            tangent = tangent * turn.x + tangent.turn_90() * turn.y;
            sample
        })
    }

    /// How far from the start `point` lies abreast. It is negative before the start.
    pub fn along(&self, point: Point) -> f64 {
        match self {
            Self::Line(line) => (point - line.p0).dot(heading(line.p0, line.p1)),
            Self::Arc(arc) => {
                let half = arc.sweep / 2.0;
                let from_middle = (point - arc.centre).atan2() - arc.start - half;
                ((from_middle + PI).rem_euclid(TAU) - PI + half) * arc.radius
            }
        }
    }

    /// The distance from `point` to the endless line or the whole circle.
    #[inline]
    pub fn aside(&self, point: Point) -> f64 {
        match self {
            Self::Line(line) => (point - line.p0).cross(heading(line.p0, line.p1)).abs(),
            Self::Arc(arc) => (distance(point, arc.centre) - arc.radius).abs(),
        }
    }

    /// The point between the ends that is nearest to `point`.
    pub fn nearest(&self, point: Point) -> Point {
        self.at(self.along(point).clamp(0.0, self.length())).0
    }

    /// The distance from `point` to the nearest point between the ends.
    pub fn distance(&self, point: Point) -> f64 {
        distance(point, self.nearest(point))
    }

    /// The stretch between the ends that is within `reach` of being abreast of `point`.
    pub fn about(&self, point: Point, reach: f64) -> Self {
        let along = self.along(point);
        self.stretch((along - reach).max(0.0), (along + reach).min(self.length()))
    }

    /// The stretch between two distances from the start, which may reach past the ends.
    pub fn stretch(&self, from: f64, to: f64) -> Self {
        match self {
            Self::Line(_) => Self::line(self.at(from).0, self.at(to).0),
            Self::Arc(arc) => Self::Arc(Arc {
                start: arc.start + from / arc.radius,
                sweep: ((to - from) / arc.radius).clamp(0.0, TAU),
                ..*arc
            }),
        }
    }

    /// The curve carried by `map`. An arc stays circular, so `map` should hardly stretch.
    pub fn mapped(&self, map: Affine) -> Self {
        match self {
            Self::Line(line) => Self::Line(map * *line),
            Self::Arc(arc) => {
                let circle = Arc::circle(map * arc.centre, arc.radius * scale_of(map));
                if arc.is_circle() {
                    return Self::Arc(circle);
                }
                let [from, to] = self.ends();
                Self::Arc(circle.between(map * from, map * self.middle(), map * to))
            }
        }
    }

    /// Enough points to stand for the curve in a hull or a box.
    pub fn outline(&self) -> impl Iterator<Item = Point> + use<> {
        let steps = match self {
            Self::Line(_) => 1,
            Self::Arc(arc) => (arc.sweep / TAU * SIDES_OF_A_CIRCLE).ceil().max(2.0) as usize,
        };
        let (curve, step) = (*self, self.length() / steps as f64);
        (0..=steps).map(move |index| curve.at(index as f64 * step).0)
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Line(line) => Rect::from_points(line.p0, line.p1),
            Self::Arc(_) => self.path().bounding_box(),
        }
    }

    pub fn path(&self) -> BezPath {
        const ACCURACY: f64 = 0.1;
        match self {
            Self::Line(line) => line.to_path(ACCURACY),
            Self::Arc(arc) => {
                let radii = (arc.radius, arc.radius);
                kurbo::Arc::new(arc.centre, radii, arc.start, arc.sweep, 0.0).to_path(ACCURACY)
            }
        }
    }

    /// Where the two would cross if neither had ends.
    pub fn crossings(&self, other: &Self) -> SmallVec<[Point; 2]> {
        let either_side = |foot: Point, way: Vec2, squared: f64| {
            let sides = if squared > 0.0 { &[-1.0, 1.0][..] } else { &[] };
            sides
                .iter()
                .map(|side| foot + way * (side * squared.sqrt()))
                .collect()
        };
        match (self, other) {
            (Self::Line(one), Self::Line(other)) => {
                one.crossing_point(*other).into_iter().collect()
            }
            (line @ Self::Line(_), Self::Arc(arc)) | (Self::Arc(arc), line @ Self::Line(_)) => {
                let (foot, way) = line.at(line.along(arc.centre));
                either_side(
                    foot,
                    way,
                    arc.radius.powi(2) - foot.distance_squared(arc.centre),
                )
            }
            (Self::Arc(one), Self::Arc(other)) => {
                let apart = distance(one.centre, other.centre).max(TINY);
                let way = heading(one.centre, other.centre);
                let foot = (apart + (one.radius.powi(2) - other.radius.powi(2)) / apart) / 2.0;
                either_side(
                    one.centre + way * foot,
                    way.turn_90(),
                    one.radius.powi(2) - foot * foot,
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arc_through_three_points_passes_them_whichever_way_they_run() {
        let points = [
            Point::new(1.0, 0.0),
            Point::new(4.0, 5.0),
            Point::new(9.0, 2.0),
        ];
        for [from, via, to] in [points, [points[2], points[1], points[0]]] {
            let arc = Curve::Arc(Arc::through(from, via, to).unwrap());
            assert!(points.iter().all(|&point| arc.distance(point) < 1e-9));
            assert!(arc.samples(9).all(|(point, _)| arc.distance(point) < 1e-9));
            assert!(arc.length() < 15.0);
        }
    }

    #[test]
    fn a_line_through_the_centre_crosses_a_circle_at_both_ends_of_a_diameter() {
        let circle = Curve::Arc(Arc::circle(Point::new(5.0, 5.0), 2.0));
        let line = Curve::line(Point::new(0.0, 5.0), Point::new(1.0, 5.0));
        assert_eq!(
            line.crossings(&circle)[..],
            [Point::new(3.0, 5.0), Point::new(7.0, 5.0)]
        );
    }
}
