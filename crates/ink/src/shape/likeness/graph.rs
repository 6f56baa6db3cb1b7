//! Attributed relational graphs: a vertex for each type of primitive, and on each edge the radial
//! line model of how the two lie (section 5.6.1).

use kurbo::Point;
use serde::{Deserialize, Serialize};

use super::{Descriptor, Glyph, byte, euclidean, sectors};

use crate::geometry::{distance, polygon};
use crate::scene::direction::hub;
use crate::scene::{Part, PartKind, Scene};
use crate::trace::trace_all;

const SECTORS: usize = 16;
/// How many points stand for a primitive that has an extent.
const POINTS: usize = 32;
/// Thick parts, circles, corners and extremities.
const TYPES: usize = 4;
/// What it costs to insert a vertex. An edge costs the size of its histograms.
const VERTEX_COST: f32 = 0.5;
/// Paper round the glyph, so that the tracer sees every stroke end.
const MARGIN: usize = 4;

/// The glyph's primitives. None of its ink is taken for lettering.
pub(super) fn traced(glyph: &Glyph) -> Scene {
    Scene::new(trace_all(glyph.ink(MARGIN)))
}

/// The parts of the kinds from `first` to `last`.
pub(super) fn parts(scene: &Scene, first: PartKind, last: PartKind) -> &[Part] {
    &scene.parts().all()[scene.parts().of_kinds(first, last)]
}

pub(super) fn points(parts: &[Part]) -> Vec<Point> {
    (parts.iter())
        .flat_map(|part| part.outline.spread(POINTS))
        .collect()
}

/// The share of each of two sets of points in each sector about the point between their boxes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Relation(#[serde(with = "serde_bytes")] [u8; 2 * SECTORS]);

impl Relation {
    const NONE: Self = Self([0; 2 * SECTORS]);

    pub fn between(one: &[Point], other: &[Point]) -> Self {
        let bounds = |points: &[Point]| polygon::bounds(points.iter().copied());
        let hub = hub(bounds(one), bounds(other));
        let mut shares = [0.0; 2 * SECTORS];
        for (shares, points) in shares.chunks_mut(SECTORS).zip([one, other]) {
            // A point on the hub lies in no direction.
            for &point in points.iter().filter(|&&point| distance(point, hub) >= 1.0) {
                for (sector, share) in sectors((point - hub).atan2() as f32, SECTORS) {
                    shares[sector] += share / points.len() as f32;
                }
            }
        }
        Self(shares.map(byte))
    }

    pub fn distance(&self, other: &Self) -> f32 {
        euclidean(&self.0.map(f32::from), &other.0.map(f32::from)) / 255.0
    }
}

/// The types are fixed, so matching two graphs needs no search. It does not allow for a turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graph {
    has_type: [bool; TYPES],
    /// For each pair of types in order.
    edges: Vec<Relation>,
}

impl Graph {
    /// The graph of `scene`, with only `thick` for its thick parts.
    pub(super) fn with_thick(scene: &Scene, thick: &[Part]) -> Self {
        let vertices = [
            thick,
            parts(scene, PartKind::Circle, PartKind::Circle),
            parts(scene, PartKind::CornerNorthEast, PartKind::CornerSouthWest),
            parts(scene, PartKind::Extremity, PartKind::Extremity),
        ]
        .map(points);
        let pairs = (0..TYPES).flat_map(|one| (one + 1..TYPES).map(move |other| [one, other]));
        let edge = |pair: [usize; 2]| match pair.map(|at| vertices[at].as_slice()) {
            [[], _] | [_, []] => Relation::NONE,
            [one, other] => Relation::between(one, other),
        };
        Self {
            has_type: vertices.each_ref().map(|points| !points.is_empty()),
            edges: pairs.map(edge).collect(),
        }
    }
}

impl Descriptor for Graph {
    fn of(glyph: &Glyph) -> Self {
        let scene = traced(glyph);
        Self::with_thick(&scene, parts(&scene, PartKind::Thick, PartKind::Thick))
    }

    fn distance(&self, other: &Self) -> f32 {
        let inserted = (0..TYPES).filter(|&at| self.has_type[at] != other.has_type[at]);
        let edges = self.edges.iter().zip(&other.edges);
        VERTEX_COST * inserted.count() as f32 + edges.map(|(a, b)| a.distance(b)).sum::<f32>()
    }
}
