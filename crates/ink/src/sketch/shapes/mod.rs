//! A sketch as a few plain shapes, which a rules file can state and a reader can picture.

mod chains;
mod outline;
mod pieces;
mod thick;

pub use outline::corners;

use std::f64::consts::{PI, TAU};

use kurbo::{Affine, CubicBez, Line, ParamCurve, Point, Vec2};

use super::{Blob, Glyph, Sketch, Stroke};
use crate::geometry::{distance, least, polygon};

/// In sizes of the glyph: how far a shape may stray from its stroke, and the gap at which an end is loose.
const TOLERANCE: f64 = 0.02;
const LOOSE: f64 = 0.045;
/// A stroke is straight if it strays by less than this share of its length.
const STRAIGHT: f64 = 0.05;
/// Corners are kept if they follow a stroke this many times as closely as a curve through them does.
const SHARPER: f64 = 1.1;
/// The points of a whole oval, and of each span of a curve.
const OVAL_POINTS: u32 = 48;
const SPAN_POINTS: u32 = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Straight strokes from each point to the next.
    Lines(Vec<Point>),
    /// The same, and back to the first.
    Polygon(Vec<Point>),
    /// A smooth stroke through the points.
    Curve(Vec<Point>),
    /// Its centre, and its width and height.
    Oval(Point, Vec2),
    /// Thick ink, with its centre and radius.
    Blot(Point, f64),
    /// The ink narrows from its start to its end, as an arrowhead does.
    Taper(Line),
}

impl Shape {
    /// The shapes of a glyph, the largest first.
    pub fn all_of(glyph: &Glyph) -> Vec<Self> {
        let (outline, mut rest) = outline::split(&pieces::cut(&glyph.sketch));
        pieces::mend_cusps(&mut rest);
        rest.extend(glyph.leads.iter().cloned());
        let mut chains = chains::joined(rest);
        chains.sort_by(|one, other| other.length().total_cmp(&one.length()));
        let strokes = chains.iter().map(|chain| Self::along(&chain.points));
        let thick = thick::shapes(&glyph.sketch);
        outline.into_iter().chain(strokes).chain(thick).collect()
    }

    /// The plainest shape that follows some points.
    fn along(points: &[Point]) -> Self {
        let [first, last] = [points[0], points[points.len() - 1]];
        if polygon::farthest_from_chord(points).1 < TOLERANCE.max(STRAIGHT * distance(first, last))
        {
            return Self::Lines(vec![first, last]);
        }
        let mut corners = polygon::corners_of_chain(points, TOLERANCE);
        let closed = (first == last).then(|| Self::Polygon(corners.clone()));
        corners.push(last);
        let sharp = closed.unwrap_or_else(|| Self::Lines(corners.clone()));
        let smooth = Self::Curve(corners);
        if SHARPER * sharp.error(points) < smooth.error(points) {
            sharp
        } else {
            smooth
        }
    }

    /// The mean distance of some points from its stroke.
    fn error(&self, points: &[Point]) -> f64 {
        let path = self.path();
        points.iter().map(|&at| gap(&path, at)).sum::<f64>() / points.len() as f64
    }

    /// The points of its stroke. Thick ink has none.
    pub fn path(&self) -> Vec<Point> {
        match self {
            Self::Lines(points) => points.clone(),
            Self::Polygon(corners) => corners.iter().chain(corners.first()).copied().collect(),
            Self::Curve(points) => spline(points),
            &Self::Oval(centre, size) => {
                let onto = Affine::scale_non_uniform(size.x / 2.0, size.y / 2.0)
                    .then_translate(centre.to_vec2());
                let angle = |step| TAU * f64::from(step % OVAL_POINTS) / f64::from(OVAL_POINTS);
                Vec::from_iter(
                    (0..=OVAL_POINTS).map(|step| onto * Vec2::from_angle(angle(step)).to_point()),
                )
            }
            Self::Blot(..) | Self::Taper(_) => Vec::new(),
        }
    }

    /// The same shape, `scale` times as large and then shifted.
    pub fn placed(&self, scale: f64, shift: Vec2) -> Self {
        let map = Affine::scale(scale).then_translate(shift);
        let all = |points: &[Point]| points.iter().map(|&point| map * point).collect();
        match self {
            Self::Lines(points) => Self::Lines(all(points)),
            Self::Polygon(points) => Self::Polygon(all(points)),
            Self::Curve(points) => Self::Curve(all(points)),
            &Self::Oval(centre, size) => Self::Oval(map * centre, size * scale),
            &Self::Blot(centre, radius) => Self::Blot(map * centre, radius * scale),
            &Self::Taper(line) => Self::Taper(map * line),
        }
    }
}

/// How far a point is from a path.
pub fn gap(path: &[Point], point: Point) -> f64 {
    let from_step = |step: &[Point]| crate::geometry::Curve::line(step[0], step[1]).distance(point);
    least(path.windows(2).map(from_step), |&apart| apart).unwrap_or(f64::INFINITY)
}

/// A smooth path through some points. Its handles follow the nearer neighbours, so uneven spans give no loops.
fn spline(points: &[Point]) -> Vec<Point> {
    let last = points.len().saturating_sub(1);
    let is_closed = last > 1 && points[0] == points[last];
    let way = |at: usize| {
        let before = if at == 0 && is_closed {
            last - 1
        } else {
            at.saturating_sub(1)
        };
        let after = if at == last && is_closed {
            1
        } else {
            (at + 1).min(last)
        };
        let step = |from: usize, to: usize| {
            (points[to] - points[from]) / distance(points[from], points[to]).max(f64::MIN_POSITIVE)
        };
        (step(before, at) + step(at, after)) / 2.0
    };
    let span = |at: usize| {
        let (from, to) = (points[at], points[at + 1]);
        let reach = distance(from, to) / 3.0;
        let span = CubicBez::new(from, from + way(at) * reach, to - way(at + 1) * reach, to);
        (0..SPAN_POINTS).map(move |step| span.eval(f64::from(step) / f64::from(SPAN_POINTS)))
    };
    (0..last)
        .flat_map(span)
        .chain(points.last().copied())
        .collect()
}

impl Sketch {
    /// The ink of some shapes.
    pub fn of_shapes(shapes: &[Shape]) -> Self {
        let paths: Vec<Vec<Point>> = shapes
            .iter()
            .map(Shape::path)
            .filter(|path| path.len() > 1)
            .collect();
        let size = polygon::bounds(paths.iter().flatten().copied())
            .size()
            .max_side();
        let stroke = |(own, path): (usize, &Vec<Point>)| {
            let ends = [path[0], path[path.len() - 1]];
            let stroke = Stroke {
                points: path.clone(),
                loose: [true; 2],
            };
            let is_closed = distance(ends[0], ends[1]) < (LOOSE * size).min(stroke.length() / PI);
            let is_loose = |end: Point| {
                let mut others = paths.iter().enumerate().filter(|&(other, _)| other != own);
                !is_closed && others.all(|(_, other)| gap(other, end) > LOOSE * size)
            };
            Stroke {
                loose: ends.map(is_loose),
                ..stroke
            }
        };
        let mut sketch = Self {
            strokes: paths.iter().enumerate().map(stroke).collect(),
            ..Self::default()
        };
        for shape in shapes {
            match *shape {
                Shape::Blot(centre, radius) => sketch.fills.push(Blob {
                    centre,
                    area: PI * radius * radius,
                }),
                Shape::Taper(line) => sketch.wedges.push(line),
                _ => {}
            }
        }
        sketch
    }
}
