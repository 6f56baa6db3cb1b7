//! Measures of an outline against its convex hull.

use kurbo::Point;

use crate::geometry::{Curve, distance, polygon};
use crate::scene::Outline;

/// A dent is deeper than this many pixels, and than this share of the hull's length.
const DENT_PIXELS: f64 = 1.5;
const DENT_SHARE: f64 = 0.05;
/// The depth is sounded at so many points round the outline, which puts several in each dent.
const SOUNDINGS: usize = 256;
/// The corners of an inscribed polygon are moved so many times each, since each move may free its neighbours.
const ROUNDS: usize = 4;

#[derive(Clone, Debug)]
pub struct Hull {
    corners: Vec<Point>,
    /// Across the direction in which it is narrowest.
    pub width: f64,
    /// The greatest distance between two of its points.
    pub length: f64,
}

impl Hull {
    pub fn of(outline: &Outline) -> Self {
        let corners = polygon::hull(outline.points().to_vec());
        let reach = |measure: &dyn Fn(Point) -> f64| {
            corners.iter().copied().map(measure).fold(0.0, f64::max)
        };
        let widths = polygon::sides(&corners)
            .map(|(from, to)| reach(&|corner| Curve::line(from, to).aside(corner)));
        Self {
            width: widths.min_by(f64::total_cmp).unwrap_or(0.0),
            length: reach(&|one| reach(&|other| distance(one, other))),
            corners,
        }
    }

    pub fn area(&self) -> f64 {
        polygon::signed_area(&self.corners)
    }

    /// The share of the hull that the largest polygon of `count` of its corners takes.
    pub fn inscribed(&self, count: usize) -> f64 {
        let total = self.corners.len();
        let grown = |start: usize| {
            let pick = |nth: usize| self.corners[(start + nth * total / count) % total];
            let mut picked: Vec<Point> = (0..count).map(pick).collect();
            // Each corner in turn moves as far out from its neighbours as it can.
            for turn in 0..ROUNDS * count {
                let [before, after] = [count - 1, 1].map(|step| picked[(turn + step) % count]);
                let out = |corner: &Point| (*corner - before).cross(after - before);
                let farthest = self
                    .corners
                    .iter()
                    .max_by(|one, other| out(one).total_cmp(&out(other)));
                picked[turn % count] = *farthest.unwrap_or(&before);
            }
            polygon::signed_area(&picked)
        };
        (0..total.div_ceil(count)).map(grown).fold(0.0, f64::max) / self.area()
    }

    /// How many bays the outline has.
    pub fn dents(&self, outline: &Outline) -> usize {
        let shallowest = DENT_PIXELS.max(DENT_SHARE * self.length);
        let beads = outline.beads(SOUNDINGS);
        let depths: Vec<f64> = beads
            .iter()
            .map(|&bead| polygon::depth(&self.corners, bead))
            .collect();
        let first = depths
            .iter()
            .position(|&depth| depth < shallowest / 2.0)
            .unwrap_or(0);
        let round = [&depths[first..], &depths[..first]].concat();
        let bays = round.split(|&depth| depth < shallowest / 2.0);
        bays.filter(|bay| bay.iter().any(|&depth| depth > shallowest))
            .count()
    }
}
