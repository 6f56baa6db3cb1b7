//! Which strokes of a glyph hang together.

use kurbo::{Point, Rect};
use petgraph::unionfind::UnionFind;

use super::Stroke;
use crate::geometry::polygon;

/// An end this near another stroke, in sizes of the glyph, was meant to meet it.
const MEETS: f64 = 0.04;

/// For each stroke, a number that those of its part share. It is less than the count of the strokes.
pub fn parts(strokes: &[Stroke]) -> Vec<usize> {
    let reach =
        |stroke: &Stroke| polygon::bounds(stroke.points.iter().copied()).inflate(MEETS, MEETS);
    let boxes: Vec<Rect> = strokes.iter().map(reach).collect();
    let mut sets = UnionFind::new(strokes.len());
    for (one, Stroke { points, .. }) in strokes.iter().enumerate() {
        for end in [points[0], points[points.len() - 1]] {
            let is_near = |point: &Point| (*point - end).hypot2() < MEETS * MEETS;
            for (other, stroke) in strokes.iter().enumerate() {
                if boxes[other].contains(end)
                    && !sets.equiv(one, other)
                    && stroke.points.iter().any(is_near)
                {
                    sets.union(one, other);
                }
            }
        }
    }
    sets.into_labeling()
}
