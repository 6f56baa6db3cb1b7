//! Listing a scene's corners, which most anchors start from.

use std::f64::consts::PI;

use petgraph::graph::NodeIndex;

use super::Scene;
use crate::geometry::{angle_at, distance};

/// A stroke with this many vertices is a line of a mesh. The corners between such lines are legion, and no symbol's.
const MESH_STATIONS: usize = 14;
/// A vertex that reaches more others than this lies in hatching or in a tangle.
const MOST_ARMS: usize = 16;
/// Arms nearer than this to one line, in radians, make no corner.
const FLATTEST: f64 = 0.2;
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
}
