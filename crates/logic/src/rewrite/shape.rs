//! The terms that have a place, and the distance between them.

use std::fmt::Display;

use kurbo::{BezPath, Line, ParamCurveNearest, Point, Rect};
use smallvec::{SmallVec, smallvec};

use super::{Value, Values};
use crate::syntax::CONS;

/// `p(X, Y)`, `line(P, Q)`, `path(Points)`, `box(P, Q)`, or a list of points for a polygon.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Never empty.
    pub points: SmallVec<[Point; 4]>,
    /// Whether it is closed, and holds what lies within.
    pub is_region: bool,
}

impl Shape {
    pub fn of(value: Value, values: &Values) -> Option<Self> {
        let (name, args) = values.as_compound(value)?;
        let (points, is_region) = match (values.as_atom(name)?, args) {
            ("p", _) => (smallvec![point(value, values)?], false),
            ("line", &[from, to]) => (smallvec![point(from, values)?, point(to, values)?], false),
            ("path", &[list]) => (points(list, values)?, false),
            ("box", &[one, other]) => {
                let (one, other) = (point(one, values)?, point(other, values)?);
                (
                    smallvec![
                        one,
                        Point::new(other.x, one.y),
                        other,
                        Point::new(one.x, other.y)
                    ],
                    true,
                )
            }
            (CONS, _) => (points(value, values)?, true),
            _ => return None,
        };
        Some(Self { points, is_region })
    }

    pub fn bounds(&self) -> Rect {
        let first = Rect::from_points(self.points[0], self.points[0]);
        self.points
            .iter()
            .fold(first, |bounds, &point| bounds.union_pt(point))
    }

    pub fn path(&self) -> BezPath {
        BezPath::from_path_segments(self.sides().map(Into::into))
    }

    /// The distance between the nearest points, which is 0 if they cross or one holds the other.
    pub fn gap_to(&self, other: &Self) -> f64 {
        if self.holds(other.points[0]) || other.holds(self.points[0]) {
            return 0.0;
        }
        let pairs = self
            .sides()
            .flat_map(|side| other.sides().map(move |second| (side, second)));
        pairs
            .map(|(one, other)| squared_gap(one, other))
            .fold(f64::INFINITY, f64::min)
            .sqrt()
    }

    /// A point has one side, of no length.
    fn sides(&self) -> impl Iterator<Item = Line> + '_ {
        let count = self.points.len();
        let sides = if self.is_region {
            count
        } else {
            (count - 1).max(1)
        };
        (0..sides).map(move |at| Line::new(self.points[at], self.points[(at + 1) % count]))
    }

    fn holds(&self, point: Point) -> bool {
        let is_crossed = |side: &Line| {
            (side.p0.y > point.y) != (side.p1.y > point.y)
                && ((side.p1 - side.p0).cross(point - side.p0) > 0.0) == (side.p1.y > side.p0.y)
        };
        self.is_region && self.sides().filter(is_crossed).count() % 2 == 1
    }
}

/// What is wrong with a term that is no shape.
pub fn no_place(term: impl Display) -> String {
    format!(
        "{term} has no place: it should be p(X, Y), line(P, Q), box(P, Q), path(Points) or a list of points"
    )
}

fn squared_gap(one: Line, other: Line) -> f64 {
    let straddles = |line: Line, other: Line| {
        let side = |point: Point| (line.p1 - line.p0).cross(point - line.p0);
        side(other.p0) * side(other.p1) < 0.0
    };
    if straddles(one, other) && straddles(other, one) {
        return 0.0;
    }
    let ends = [
        (one, other.p0),
        (one, other.p1),
        (other, one.p0),
        (other, one.p1),
    ];
    let squared = |(line, point): (Line, Point)| match line.p0 == line.p1 {
        true => line.p0.distance_squared(point),
        false => line.nearest(point, 0.0).distance_sq,
    };
    ends.map(squared).into_iter().fold(f64::INFINITY, f64::min)
}

fn point(value: Value, values: &Values) -> Option<Point> {
    match values.as_compound(value)? {
        (name, &[x, y] | &[x, y, _]) if values.as_atom(name) == Some("p") => {
            Some(Point::new(values.as_float(x)?, values.as_float(y)?))
                .filter(|point| point.is_finite())
        }
        _ => None,
    }
}

fn points(mut list: Value, values: &Values) -> Option<SmallVec<[Point; 4]>> {
    let mut points = SmallVec::new();
    while let Some((_, &[first, rest])) = values.as_compound(list) {
        points.push(point(first, values)?);
        list = rest;
    }
    (!points.is_empty()).then_some(points)
}
