//! Listing a scene's corners, which most anchors start from.

use std::f64::consts::PI;

use kurbo::Point;
use petgraph::graph::NodeIndex;

use super::{Scene, simplified};
use crate::geometry::{angle_at, distance};

/// A stroke with this many vertices is a line of a mesh. The corners between such lines are legion, and no symbol's.
const MESH_STATIONS: usize = 14;
/// A vertex that reaches more others than this lies in hatching or in a tangle.
const MOST_ARMS: usize = 16;
/// Arms nearer than this to one line, in radians, make no corner.
const FLATTEST: f64 = 0.2;
/// A ragged fill's edge strays from its sides by this many times the flex, as a share of its width.
const RAGGEDNESS: f64 = 0.7;

/// Two straight arms from one vertex.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// An arm's end, the vertex, and the other arm's end.
    pub nodes: [NodeIndex; 3],
    pub degrees: f32,
    /// The length of the first arm over that of the second.
    pub ratio: f32,
}

impl Scene {
    /// The corners at one vertex, in both orders.
    pub fn corners_at(&self, vertex: NodeIndex) -> Vec<Corner> {
        if self.is_in_a_mesh(vertex) {
            return Vec::new();
        }
        let (arms, at) = (self.reached_from(vertex), self.point(vertex));
        if arms.len() > MOST_ARMS {
            return Vec::new();
        }
        let mut corners = Vec::new();
        for (index, &one) in arms.iter().enumerate() {
            for &other in &arms[..index] {
                let angle = angle_at(self.point(one), at, self.point(other));
                if (FLATTEST..PI - FLATTEST).contains(&angle) {
                    let ratio =
                        (distance(self.point(one), at) / distance(self.point(other), at)) as f32;
                    let degrees = angle.to_degrees() as f32;
                    corners.push(Corner {
                        nodes: [one, vertex, other],
                        degrees,
                        ratio,
                    });
                    corners.push(Corner {
                        nodes: [other, vertex, one],
                        degrees,
                        ratio: 1.0 / ratio,
                    });
                }
            }
        }
        corners
    }

    /// Whether every stroke at `vertex` runs on through many more, as in a grid or in cross-hatching.
    fn is_in_a_mesh(&self, vertex: NodeIndex) -> bool {
        let drawing = self.drawing();
        drawing.graph.edges(vertex).all(|edge| {
            let stations = &drawing.stations[*edge.weight()];
            stations.len() >= MESH_STATIONS
                && stations[..2]
                    .iter()
                    .chain(&stations[stations.len() - 2..])
                    .all(|&end| end != vertex)
        })
    }

    /// Every corner, in order of ratio.
    pub fn corners(&self) -> &[Corner] {
        self.corners.get_or_init(|| {
            let vertices = self.drawing().graph.node_indices();
            let mut corners: Vec<Corner> = vertices
                .flat_map(|vertex| self.corners_at(vertex))
                .collect();
            corners.sort_by_key(|corner| corner.ratio.to_bits());
            corners
        })
    }

    /// The corners of fills too ragged to be traced, in both orders. There are none unless it is loosened.
    pub fn rough_corners(&self) -> &[[Point; 3]] {
        self.rough_corners.get_or_init(|| self.list_rough_corners())
    }

    fn list_rough_corners(&self) -> Vec<[Point; 3]> {
        let mut corners = Vec::new();
        for part in self
            .drawing()
            .thick_parts
            .iter()
            .filter(|_| self.flex > 0.0)
        {
            let points = simplified(
                &part.outline,
                RAGGEDNESS * self.flex * part.bounds.size().min_side(),
            );
            let at = |index: usize| points[index % points.len()];
            for index in (0..points.len()).filter(|_| points.len() >= 3) {
                let [one, vertex, other] = [0, 1, 2].map(|next| at(index + next));
                corners.extend([[one, vertex, other], [other, vertex, one]]);
            }
        }
        corners
    }
}
