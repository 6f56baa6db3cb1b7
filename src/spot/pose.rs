//! How a template lies on a page: turned, scaled and perhaps mirrored, with its rows and columns moved.

use kurbo::{Affine, Line, Point, Rect, Vec2};

use crate::ink::geometry::{Curve, TINY, scale_of};
use crate::ink::scene::{Mark, mark};

/// Each axis of a symbol bends at this many evenly spaced places, its ends included.
pub const KNOTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// It keeps angles.
    pub(super) rigid: Affine,
    /// The box that the knots divide, which is never flat.
    pub(super) bounds: Rect,
    /// Knots to a unit, along each axis.
    pub(super) pitch: Vec2,
    /// How far each column has moved along x, and each row along y, before `rigid`. So square lines stay square.
    pub(super) shifts: [[f64; KNOTS]; 2],
    /// None has moved, as in most poses, which are then quicker to follow.
    pub(super) is_rigid: bool,
}

impl Pose {
    /// The pose nearest to `map` of a symbol with these `bounds`.
    pub fn new(map: Affine, bounds: Rect) -> Self {
        let least = bounds.size().max_side() / KNOTS as f64;
        let size = (bounds.width().max(least), bounds.height().max(least));
        let bounds = Rect::from_center_size(bounds.center(), size);
        let [a, b, c, d, ..] = map.as_coeffs();
        let stretch = ((a * a + b * b) / (c * c + d * d)).sqrt().sqrt();
        let centre = bounds.center().to_vec2();
        let unstretched = Affine::translate(centre)
            * Affine::scale_non_uniform(stretch.recip(), stretch)
            * Affine::translate(-centre);
        let ramp = |extent: f64, ratio: f64| {
            std::array::from_fn(|knot| {
                (knot as f64 / (KNOTS - 1) as f64 - 0.5) * extent * (ratio - 1.0)
            })
        };
        Self {
            rigid: map * unstretched,
            is_rigid: (stretch - 1.0).abs() < TINY,
            bounds,
            pitch: Vec2::new(bounds.width().recip(), bounds.height().recip()) * (KNOTS - 1) as f64,
            shifts: [
                ramp(bounds.width(), stretch),
                ramp(bounds.height(), stretch.recip()),
            ],
        }
    }

    /// For each axis, the knot before `point` and how far it is to the next. Past the ends, it moves with them.
    #[inline]
    pub(super) fn knots(&self, point: Point) -> [(usize, f64); 2] {
        let knot = |offset: f64, pitch: f64| {
            let place = (offset * pitch).clamp(0.0, (KNOTS - 1) as f64);
            let knot = (place as i32).min(KNOTS as i32 - 2);
            (knot as usize, place - f64::from(knot))
        };
        [
            knot(point.x - self.bounds.x0, self.pitch.x),
            knot(point.y - self.bounds.y0, self.pitch.y),
        ]
    }

    #[inline(always)]
    pub fn at(&self, point: Point) -> Point {
        self.rigid
            * if self.is_rigid {
                point
            } else {
                self.shifted(point)
            }
    }

    #[inline]
    fn shifted(&self, point: Point) -> Point {
        let shift = |(knot, share): (usize, f64), shifts: &[f64; KNOTS]| {
            shifts[knot] + (shifts[knot + 1] - shifts[knot]) * share
        };
        let [column, row] = self.knots(point);
        point + Vec2::new(shift(column, &self.shifts[0]), shift(row, &self.shifts[1]))
    }

    /// Where a unit vector points on the page, given the scale of the rigid map.
    #[inline]
    pub(super) fn turned(&self, way: Vec2, scale: f64) -> Vec2 {
        let [a, b, c, d, ..] = self.rigid.as_coeffs();
        Vec2::new(a * way.x + c * way.y, b * way.x + d * way.y) / scale
    }

    /// How many times longer each axis has become, apart from the rigid map.
    pub(super) fn stretches(&self) -> [f64; 2] {
        let extents = [self.bounds.width(), self.bounds.height()];
        [0, 1].map(|axis| {
            (1.0 + (self.shifts[axis][KNOTS - 1] - self.shifts[axis][0]) / extents[axis]).max(0.1)
        })
    }

    /// How far its knots lie from where an even stretch would put them, on average, as a share of its size.
    pub(super) fn bend(&self) -> f64 {
        let astray = |shifts: &[f64; KNOTS]| {
            let even = |knot: usize| {
                shifts[0] + (shifts[KNOTS - 1] - shifts[0]) * knot as f64 / (KNOTS - 1) as f64
            };
            (0..KNOTS)
                .map(|knot| (shifts[knot] - even(knot)).abs())
                .sum::<f64>()
        };
        self.shifts.iter().map(astray).sum::<f64>() / self.bounds.size().max_side()
    }

    /// The affine map that agrees with it at the corners of its box.
    pub fn map(&self) -> Affine {
        let ([x, y], corner) = (self.stretches(), self.bounds.origin().to_vec2());
        let moved = corner + Vec2::new(self.shifts[0][0], self.shifts[1][0]);
        self.rigid
            * Affine::translate(moved)
            * Affine::scale_non_uniform(x, y)
            * Affine::translate(-corner)
    }

    /// Pixels to one of the symbol's units.
    pub fn scale(&self) -> f64 {
        scale_of(self.map())
    }

    pub fn mark(&self, mark: &Mark) -> Mark {
        let line = |line: &Line| Line::new(self.at(line.p0), self.at(line.p1));
        let corners = |corners: &[Point]| corners.iter().map(|&corner| self.at(corner)).collect();
        let curve = |curve: &Curve| match curve {
            Curve::Line(own) => Curve::Line(line(own)),
            Curve::Arc(arc) if arc.is_circle() => curve.mapped(self.map()),
            Curve::Arc(_) => {
                let [from, to] = curve.ends().map(|end| self.at(end));
                mark::bow(from, self.at(curve.middle()), to)
            }
        };
        match mark {
            Mark::Stroke(own) => Mark::Stroke(curve(own)),
            Mark::Thick(own, width) => Mark::Thick(curve(own), width * self.scale()),
            Mark::Clear(own) => Mark::Clear(curve(own)),
            Mark::Lead(own) => Mark::Lead(line(own)),
            Mark::Stop(own) => Mark::Stop(line(own)),
            Mark::Solid(own) => Mark::Solid(corners(own)),
            Mark::Hollow(own) => Mark::Hollow(corners(own)),
        }
    }
}
