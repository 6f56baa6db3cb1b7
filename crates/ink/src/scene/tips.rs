//! The tips of fills, which give a frame to a shape with no straight side.

use kurbo::Point;

use super::{Outline, Place, Scene};
use crate::geometry::{distance, polygon};
use crate::trace::ThickPart;

/// A tip is at least this share as far from the centre as the farthest.
const LEAST_REACH: f64 = 0.7;
/// A corner within this share of that distance of a farther one is the same tip.
const SAME_TIP: f64 = 0.35;
/// Sheets with other pens round a tip differently, by a pen and this share of its reach.
const TIP_SLACK: f64 = 0.04;

impl Scene {
    /// The centre of each thick part, with each point where its outline stands out farthest.
    pub fn tips(&self) -> impl Iterator<Item = [Place; 2]> + '_ {
        let parts = self.drawing().thick_parts.iter();
        parts.flat_map(move |part| {
            let centre = Outline::closed(part.outline.clone()).centre();
            tips_of(part, centre).into_iter().map(move |point| {
                let slack = self.pen() + TIP_SLACK * distance(point, centre);
                [self.traced(centre), Place { point, slack }]
            })
        })
    }
}

fn tips_of(part: &ThickPart, centre: Point) -> Vec<Point> {
    let reach = |point: Point| distance(point, centre);
    let mut corners = polygon::hull(part.outline.clone());
    corners.sort_by(|&one, &other| reach(other).total_cmp(&reach(one)));
    let farthest = corners.first().map_or(0.0, |&corner| reach(corner));
    corners.retain(|&corner| reach(corner) >= LEAST_REACH * farthest);
    let mut tips: Vec<Point> = Vec::new();
    for corner in corners {
        if (tips.iter()).all(|&tip| distance(tip, corner) > SAME_TIP * farthest) {
            tips.push(corner);
        }
    }
    tips
}
