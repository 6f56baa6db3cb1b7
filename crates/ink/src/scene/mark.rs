//! What a rule can say about the ink in one spot.

use kurbo::{Affine, BezPath, Line, Point, Rect};

use crate::geometry::{Arc, Curve, distance, polygon, scale_of};

/// A disc is a solid with this many corners.
pub const DISC_CORNERS: usize = 12;

/// An arc is walked by dividing by its radius.
const LEAST_RADIUS: f64 = 0.1;

/// One testable statement about ink, in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// A pen ran along the curve.
    Stroke(Curve),
    /// A pen of about this width ran along the curve.
    Thick(Curve, f64),
    /// A wire leaves the body at the line's start. It may turn away before the line's end.
    Lead(Line),
    /// The polygon is filled. Its corners lie half a pen inside the ink, as if outlined first.
    Solid(Vec<Point>),
    /// The stroke along the line goes no farther than the line's end.
    Stop(Line),
    /// No stroke runs along the curve.
    Clear(Curve),
    /// The polygon is not filled.
    Hollow(Vec<Point>),
}

impl Mark {
    pub fn stroke(from: Point, to: Point) -> Self {
        Self::Stroke(Curve::line(from, to))
    }

    pub fn disc(centre: Point, radius: f64) -> Self {
        let rim = Curve::Arc(Arc::circle(centre, radius.max(LEAST_RADIUS)));
        Self::Solid(rim.samples(DISC_CORNERS).map(|(point, _)| point).collect())
    }

    /// The curve of a mark that a pen drew.
    pub fn curve(&self) -> Option<Curve> {
        match self {
            Self::Stroke(curve) | Self::Thick(curve, _) => Some(*curve),
            Self::Lead(line) => Some(Curve::Line(*line)),
            _ => None,
        }
    }

    /// Whether the mark is ink of the symbol's own, not a wire or a statement about paper.
    pub fn is_body(&self) -> bool {
        matches!(self, Self::Stroke(_) | Self::Thick(..) | Self::Solid(_))
    }

    /// Whether it asks for ink, as a part of the body or as a lead.
    pub fn is_ink(&self) -> bool {
        self.is_body() || matches!(self, Self::Lead(_))
    }

    /// How far its ink reaches from its centre line, beyond what any pen would.
    pub fn half_width(&self) -> f64 {
        if let Self::Thick(_, width) = self {
            width / 2.0
        } else {
            0.0
        }
    }

    /// Points that bound the ink that the mark asks for.
    pub fn outline(&self) -> Vec<Point> {
        match self {
            Self::Solid(corners) => corners.clone(),
            _ => self
                .curve()
                .map(|curve| curve.outline().collect())
                .unwrap_or_default(),
        }
    }

    /// The centre line or the outline of the ink that the mark asks for.
    pub fn path(&self) -> Option<BezPath> {
        let Self::Solid(corners) = self else {
            return self.curve().map(|curve| curve.path());
        };
        let sides = polygon::sides(corners).map(|(from, to)| Line::new(from, to).into());
        Some(BezPath::from_path_segments(sides))
    }

    /// Whether every coordinate and length is a number smaller than `limit`.
    pub fn lies_within(&self, limit: f64) -> bool {
        let near = |point: &Point| point.x.abs() < limit && point.y.abs() < limit;
        let curve = |curve: &Curve| match curve {
            Curve::Line(line) => near(&line.p0) && near(&line.p1),
            Curve::Arc(arc) => near(&arc.centre) && arc.radius < limit,
        };
        match self {
            Self::Stroke(own) | Self::Clear(own) => curve(own),
            Self::Thick(own, width) => curve(own) && (0.0..limit).contains(width),
            Self::Lead(line) | Self::Stop(line) => curve(&Curve::Line(*line)),
            Self::Solid(corners) | Self::Hollow(corners) => corners.iter().all(near),
        }
    }

    /// How far `point` is from the ink that the mark asks for.
    pub fn distance(&self, point: Point) -> f64 {
        match self {
            Self::Solid(corners) => (-polygon::depth(corners, point)).max(0.0),
            _ => self
                .curve()
                .map_or(f64::INFINITY, |curve| curve.distance(point)),
        }
    }

    pub fn mapped(&self, map: Affine) -> Self {
        let corners = |corners: &[Point]| corners.iter().map(|&corner| map * corner).collect();
        match self {
            Self::Stroke(curve) => Self::Stroke(curve.mapped(map)),
            Self::Thick(curve, width) => Self::Thick(curve.mapped(map), width * scale_of(map)),
            Self::Lead(line) => Self::Lead(map * *line),
            Self::Solid(points) => Self::Solid(corners(points)),
            Self::Stop(line) => Self::Stop(map * *line),
            Self::Clear(curve) => Self::Clear(curve.mapped(map)),
            Self::Hollow(points) => Self::Hollow(corners(points)),
        }
    }
}

/// The upright box round the centre lines and outlines of `marks`.
pub fn bounds<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> Rect {
    polygon::bounds(marks.into_iter().flat_map(Mark::outline))
}

/// A run of strokes from `from` to `to` that turns at `peaks` peaks, the first at `peak`.
pub fn zigzag(from: Point, to: Point, peak: Point, peaks: usize) -> impl Iterator<Item = Curve> {
    let axis = Curve::line(from, to);
    let first = axis.along(peak);
    let pitch = (axis.length() - 2.0 * first) / (peaks.max(2) - 1) as f64;
    let swing = peak - axis.at(first).0;
    let corner = move |number: usize| match number {
        0 => from,
        _ if number > peaks => to,
        _ => {
            axis.at(first + pitch * (number - 1) as f64).0
                + if number % 2 == 1 { swing } else { -swing }
        }
    };
    (0..=peaks).map(move |number| Curve::line(corner(number), corner(number + 1)))
}

/// `turns` equal arcs from `from` to `to`, as high as `crest` and on its side.
pub fn coil(from: Point, to: Point, crest: Point, turns: usize) -> impl Iterator<Item = Curve> {
    let axis = Curve::line(from, to);
    let rise = crest - axis.at(axis.along(crest)).0;
    let at = move |turn: f64| from.lerp(to, turn / turns as f64);
    (0..turns)
        .map(move |turn| turn as f64)
        .map(move |turn| bow(at(turn), at(turn + 0.5) + rise, at(turn + 1.0)))
}

/// `count` evenly spaced copies of the stroke from `from` to `to`, the last starting at `last`.
pub fn repeats(from: Point, to: Point, last: Point, count: usize) -> impl Iterator<Item = Curve> {
    let pitch = (last - from) / (count.max(2) - 1) as f64;
    (0..count).map(move |copy| Curve::Line(Line::new(from, to) + pitch * copy as f64))
}

pub fn circle(centre: Point, rim: Point) -> Curve {
    Curve::Arc(Arc::circle(centre, distance(centre, rim).max(LEAST_RADIUS)))
}

/// The arc through three points, or the line if they are in line.
pub fn bow(from: Point, via: Point, to: Point) -> Curve {
    const LEAST_RISE: f64 = 0.2;
    let chord = Curve::line(from, to);
    Arc::through(from, via, to)
        .filter(|_| chord.aside(via) >= LEAST_RISE)
        .map_or(chord, Curve::Arc)
}
