//! The poses in which a figure looks the same.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Vec2};

use super::figure::Figure;
use super::part::{distance_to, points_along};
use crate::ink::geometry::polygon;

/// A figure is checked at points a pen apart, or so many along its size if those are fewer.
const POINTS_ACROSS: f64 = 60.0;
/// The orders of turning that symbols have, highest first, and the directions of their mirrors in degrees.
const ORDERS: [usize; 5] = [8, 6, 4, 3, 2];
const MIRRORS: [f64; 4] = [90.0, 0.0, 45.0, 135.0];

#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    pub turns: usize,
    pub mirror: Option<f64>,
}

impl Figure {
    pub fn symmetry(&self) -> Symmetry {
        let marks = self.marks();
        let points = points_along(&marks, self.pen.max(self.size() / POINTS_ACROSS));
        let (centre, tolerance) = (polygon::centre(&points), 2.0 * self.grain);
        let keeps = |map: Affine| {
            points
                .iter()
                .all(|&point| distance_to(&marks, map * point) <= tolerance)
        };
        let turns = ORDERS
            .into_iter()
            .find(|&turns| keeps(Affine::rotate_about(TAU / turns as f64, centre)));
        let mirror = MIRRORS
            .into_iter()
            .find(|&degrees| keeps(reflection(centre, degrees)));
        Symmetry {
            turns: turns.unwrap_or(1),
            mirror,
        }
    }
}

fn reflection(centre: Point, degrees: f64) -> Affine {
    Affine::reflect(centre, Vec2::from_angle(degrees.to_radians()))
}
