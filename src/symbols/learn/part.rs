//! The parts that an example is made of, each of which becomes one literal.

use kurbo::{Affine, Line, Point, Rect, Vec2};

use crate::ink::geometry::{Curve, diagonal, distance, heading, polygon, scale_of};
use crate::ink::scene::{Mark, mark, runs_parallel};

/// What a part is. Each says what its points are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapeKind {
    /// The ends of its base, and its tip.
    Triangle,
    Rectangle,
    Parallelogram,
    /// The centre, and a point of the rim.
    Circle,
    Disc,
    /// Its corners. A triangle's tip is last.
    Solid,
    /// An end, the middle and the other end.
    Arc,
    /// Two ends, and the first peak.
    Zigzag(usize),
    /// Two ends, and the first crest.
    Coil(usize),
    /// The ends of the first stroke, and the start of the last.
    Row(usize),
    /// A barb, the tip and the other barb.
    Arrowhead,
    Stroke,
    /// A stroke that stops at its second point.
    Spur,
    /// A stroke that stops at both ends.
    Bar,
    /// Its root and its outer end.
    Lead,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub kind: ShapeKind,
    pub points: Vec<Point>,
    /// The width of a stroke, a bar, an arc or a circle that is much wider than the pen.
    pub width: Option<f64>,
}

impl Part {
    pub fn new(kind: ShapeKind, points: impl Into<Vec<Point>>) -> Self {
        Self {
            kind,
            points: points.into(),
            width: None,
        }
    }

    pub fn disc(centre: Point, radius: f64) -> Self {
        Self::new(ShapeKind::Disc, [centre, centre + (radius, 0.0)])
    }

    /// A stroke, an arc or a circle.
    pub fn along(curve: Curve) -> Self {
        let [from, to] = curve.ends();
        match curve {
            Curve::Line(_) => Self::new(ShapeKind::Stroke, [from, to]),
            Curve::Arc(arc) if arc.is_circle() => Self::new(ShapeKind::Circle, [arc.centre, from]),
            Curve::Arc(_) => Self::new(ShapeKind::Arc, [from, curve.middle(), to]),
        }
    }

    /// The line between the first two points.
    pub fn line(&self) -> Curve {
        Curve::line(self.points[0], self.points[1])
    }

    /// The direction from its first point to its second.
    pub fn way(&self) -> Vec2 {
        heading(self.points[0], self.points[1])
    }

    /// The centre of a round part, or else the mean of its points.
    pub fn centre(&self) -> Point {
        match self.kind {
            ShapeKind::Circle | ShapeKind::Disc => self.points[0],
            _ => polygon::centre(&self.points),
        }
    }

    /// What its literal will say about the ink.
    pub fn marks(&self) -> Vec<Mark> {
        let points = &self.points[..];
        let drawn = |curve: Curve| {
            self.width
                .map_or(Mark::Stroke(curve), |width| Mark::Thick(curve, width))
        };
        let stop = |from: usize, end: usize| Mark::Stop(Line::new(points[from], points[end]));
        let strokes = |curves: &mut dyn Iterator<Item = Curve>| curves.map(Mark::Stroke).collect();
        match self.kind {
            ShapeKind::Triangle | ShapeKind::Rectangle | ShapeKind::Parallelogram => {
                strokes(&mut polygon::lines(points))
            }
            ShapeKind::Circle => vec![drawn(mark::circle(points[0], points[1]))],
            ShapeKind::Disc => vec![Mark::disc(points[0], distance(points[0], points[1]))],
            ShapeKind::Solid => vec![Mark::Solid(points.to_vec())],
            ShapeKind::Arc => vec![drawn(mark::bow(points[0], points[1], points[2]))],
            ShapeKind::Zigzag(peaks) => {
                strokes(&mut mark::zigzag(points[0], points[1], points[2], peaks))
            }
            ShapeKind::Coil(turns) => {
                strokes(&mut mark::coil(points[0], points[1], points[2], turns))
            }
            ShapeKind::Row(count) => {
                strokes(&mut mark::repeats(points[0], points[1], points[2], count))
            }
            ShapeKind::Arrowhead => vec![
                Mark::Stroke(self.line()),
                Mark::stroke(points[1], points[2]),
                stop(1, 0),
                stop(1, 2),
            ],
            ShapeKind::Stroke => vec![drawn(self.line())],
            ShapeKind::Spur => vec![Mark::Stroke(self.line()), stop(0, 1)],
            ShapeKind::Bar => vec![drawn(self.line()), stop(0, 1), stop(1, 0)],
            ShapeKind::Lead => vec![Mark::Lead(Line::new(points[0], points[1]))],
        }
    }

    pub fn mapped(&self, map: Affine) -> Self {
        let width = self.width.map(|width| width * scale_of(map));
        Self {
            kind: self.kind,
            points: self.points.iter().map(|&point| map * point).collect(),
            width,
        }
    }

    /// How far `point` is from its ink.
    pub fn distance(&self, point: Point) -> f64 {
        (distance_to(&self.marks(), point) - self.width.unwrap_or(0.0) / 2.0).max(0.0)
    }

    pub fn bounds(&self) -> Rect {
        mark::bounds(&self.marks())
    }

    /// The diagonal of its box.
    pub fn size(&self) -> f64 {
        diagonal(self.bounds())
    }

    /// Whether it is of this kind, and drawn with the common pen.
    pub fn is_plain(&self, kind: ShapeKind) -> bool {
        self.kind == kind && self.width.is_none()
    }

    /// Whether both are straight, and run the same way or opposite ways.
    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.is_straight() && other.is_straight() && runs_parallel(&self.line(), other.way())
    }

    pub fn is_filled(&self) -> bool {
        matches!(self.kind, ShapeKind::Solid | ShapeKind::Disc)
    }

    /// Whether it is a fill whose outline says more than a triangle's or a block's.
    pub fn is_silhouette(&self) -> bool {
        self.kind == ShapeKind::Solid && self.points.len() > 4
    }

    /// Whether it is a closed outline of straight strokes.
    pub fn is_polygon(&self) -> bool {
        matches!(
            self.kind,
            ShapeKind::Triangle | ShapeKind::Rectangle | ShapeKind::Parallelogram
        )
    }

    pub fn is_straight(&self) -> bool {
        matches!(
            self.kind,
            ShapeKind::Stroke | ShapeKind::Spur | ShapeKind::Bar
        )
    }

    /// Whether it is ink of the symbol's own, not a lead.
    pub fn is_body(&self) -> bool {
        self.kind != ShapeKind::Lead
    }
}

pub fn marks_of(parts: &[Part]) -> Vec<Mark> {
    parts.iter().flat_map(Part::marks).collect()
}

/// How far `point` is from the nearest ink of `marks`.
pub fn distance_to(marks: &[Mark], point: Point) -> f64 {
    marks
        .iter()
        .map(|mark| mark.distance(point))
        .fold(f64::INFINITY, f64::min)
}

/// Points about `spacing` apart all along the strokes and outlines of `marks`.
pub fn points_along(marks: &[Mark], spacing: f64) -> Vec<Point> {
    let curves = marks.iter().flat_map(|mark| match mark {
        Mark::Solid(corners) => polygon::lines(corners).collect(),
        _ => Vec::from_iter(mark.curve()),
    });
    curves
        .flat_map(|curve| {
            curve
                .samples((curve.length() / spacing) as usize + 1)
                .map(|(point, _)| point)
        })
        .collect()
}
