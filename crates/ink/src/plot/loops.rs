//! Closed outlines, each told by its moments. They give a frame to shapes that have no corners.

use std::f64::consts::PI;

use kurbo::{Point, Vec2};

use crate::geometry::{Curve, polygon, product};

/// How many harmonics a loop has. The first is of order two, so they reach to a hexagon's.
pub const HARMONICS: usize = 5;
/// The radii, in pixels, of loops that are more than a speck and less than a room.
const RADII: std::ops::Range<f64> = 1.9..1000.0;
/// An arc of this many radians shows where its whole circle would lie.
const LEAST_SWEEP: f64 = 0.6 * PI;
/// The moments of an outline in pixels are taken at about so many of its points.
const MOST_POINTS: usize = 48;

/// The outline of some ink, or of the paper that some ink encloses.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub centre: Point,
    /// That of a circle with the same area.
    pub radius: f64,
    pub is_hole: bool,
    /// The mean of each power of its points as complex numbers. Their lengths do not change with its pose,
    /// and the one of order `n` turns `n` times as fast as the loop.
    pub harmonics: [Vec2; HARMONICS],
}

impl Loop {
    /// The loop of a polygon. It is a hole if it runs anticlockwise.
    pub fn of(corners: &[Point]) -> Option<Self> {
        let (mut twice_area, mut moment) = (0.0, Vec2::ZERO);
        for (from, to) in polygon::sides(corners) {
            let (from, to) = (from - corners[0], to - corners[0]);
            twice_area += from.cross(to);
            moment += (from + to) * from.cross(to);
        }
        let radius = (twice_area.abs() / (2.0 * PI)).sqrt();
        if !RADII.contains(&radius) {
            return None;
        }
        let centre = corners[0] + moment / (3.0 * twice_area);
        let mut harmonics = [Vec2::ZERO; HARMONICS];
        let reach = |point: &Point| point.distance_squared(centre);
        // In units of its farthest point, no power outgrows the others.
        let unit = corners.iter().map(reach).fold(0.0, f64::max).sqrt();
        for (from, to) in polygon::sides(corners) {
            let (from, to) = ((from - centre) / unit, (to - centre) / unit);
            let share = from.cross(to) * unit * unit / twice_area;
            // Over a triangle at the origin, the mean of z^n is 2 / ((n + 1)(n + 2)) of the sum of from^k to^(n - k).
            let (mut sum, mut power) = (from + to, to);
            for (order, harmonic) in (2..).zip(&mut harmonics) {
                power = product(power, to);
                sum = product(sum, from) + power;
                *harmonic += sum * (2.0 * share / f64::from(order + 1));
            }
        }
        Some(Self {
            centre,
            radius,
            is_hole: twice_area < 0.0,
            harmonics,
        })
    }

    /// The same for an outline with a point for each pixel, which has the ink on its right.
    pub fn of_outline(outline: &[Point]) -> Option<Self> {
        let step = outline.len().div_ceil(MOST_POINTS).max(1);
        Self::of(&outline.iter().copied().step_by(step).collect::<Vec<_>>())
    }

    /// The paper within a stroke of some `width`, if that is a circle or enough of one.
    pub fn within(curve: &Curve, width: f64) -> Option<Self> {
        match curve {
            Curve::Arc(arc) if arc.sweep >= LEAST_SWEEP => Self {
                centre: arc.centre,
                radius: arc.radius,
                is_hole: true,
                harmonics: [Vec2::ZERO; HARMONICS],
            }
            .grown(-width / 2.0, true),
            _ => None,
        }
    }

    /// The loop that lies `by` outside this one.
    pub fn grown(self, by: f64, is_hole: bool) -> Option<Self> {
        let radius = self.radius + by;
        RADII.contains(&radius).then_some(Self {
            radius,
            is_hole,
            ..self
        })
    }
}
