//! Shape contexts: from each of some points on the outline, where all the others lie (section 4.1.1).

use kurbo::Point;
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use serde::{Deserialize, Serialize};

use super::{Descriptor, Glyph, sectors};
use crate::geometry::{distance, polygon};
use crate::trace::outlines;

/// The points that are matched, and the points that each of them counts.
const POINTS: usize = 40;
const COUNTED: usize = 200;
const SECTORS: usize = 12;
/// Each ring is twice as wide as the last, and the outermost starts at the mean distance.
const RINGS: usize = 5;
const BINS: usize = SECTORS * RINGS;
/// The assignment wants whole numbers, so costs are counted in such parts.
const PARTS: f32 = 1024.0;

/// Angles are measured from the way to the centroid, so a turn changes nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShapeContext(#[serde(with = "serde_bytes")] [u8; POINTS * BINS]);

impl Descriptor for ShapeContext {
    fn of(glyph: &Glyph) -> Self {
        let mut outline = outlines(&glyph.ink(0)).concat();
        if outline.is_empty() {
            outline.push(Point::ZERO);
        }
        let spaced = |count: usize| -> Vec<Point> {
            (0..count)
                .map(|at| outline[at * outline.len() / count])
                .collect()
        };
        let (points, counted) = (spaced(POINTS), spaced(COUNTED));
        let centre = polygon::centre(&outline);
        let gaps =
            (points.iter()).flat_map(|&one| counted.iter().map(move |&to| distance(one, to)));
        let mean = gaps.sum::<f64>() / (POINTS * COUNTED) as f64;
        let mut contexts = [0.0; POINTS * BINS];
        for (context, &from) in contexts.chunks_mut(BINS).zip(&points) {
            for &to in counted.iter().filter(|&&to| to != from) {
                let ring = ((distance(from, to) / mean).log2() + (RINGS - 1) as f64) as usize;
                let (ahead, way) = (centre - from, to - from);
                let angle = ahead.cross(way).atan2(ahead.dot(way));
                for (sector, share) in sectors(angle as f32, SECTORS) {
                    context[ring.min(RINGS - 1) * SECTORS + sector] += share;
                }
            }
        }
        Self(contexts.map(|count: f32| count.round() as u8))
    }

    /// The mean χ² cost of the best one-to-one assignment of the points.
    fn distance(&self, other: &Self) -> f32 {
        let [own, others] = [self, other].map(|contexts| contexts.0.map(f32::from));
        let costs = Matrix::from_fn(POINTS, POINTS, |(row, column)| {
            let (one, other) = (&own[row * BINS..][..BINS], &others[column * BINS..][..BINS]);
            // A sum for each sector lets the divisions run side by side.
            let mut sums = [0.0; SECTORS];
            for (one, other) in one.chunks_exact(SECTORS).zip(other.chunks_exact(SECTORS)) {
                for ((sum, a), b) in sums.iter_mut().zip(one).zip(other) {
                    *sum += (a - b) * (a - b) / (a + b + f32::EPSILON);
                }
            }
            (sums.iter().sum::<f32>() * PARTS) as i32
        });
        kuhn_munkres_min(&costs).0 as f32 / PARTS / (2 * COUNTED * POINTS) as f32
    }
}
