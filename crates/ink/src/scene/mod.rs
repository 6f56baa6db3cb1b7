//! A traced page made ready for questions: its primitives, their index, and probes of its ink.

mod corners;
pub mod direction;
mod drawn;
mod frame;
mod letters;
pub mod mark;
mod notes;
mod outline;
mod parts;
mod patch;
mod pinning;
mod primitives;
mod probe;
mod refit;
pub mod relations;
mod tips;

pub use corners::Corner;
pub use frame::{Frame, Place};
pub use mark::Mark;
pub use notes::Notes;
pub use outline::{Outline, simplified};
pub use parts::{Part, PartKind, Parts};
pub use patch::Patch;
pub use pinning::Pinning;
pub use primitives::runs_parallel;
pub use probe::{Probe, Reading};

use std::sync::{Arc, OnceLock};

use kurbo::{Point, Rect};
use petgraph::graph::NodeIndex;

use crate::bitmap::Bitmap;
use crate::geometry::{BoxIndex, distance, least, polygon};
use crate::trace::{self, Drawing, Stroke};

/// A traced point may be out by this many pixels, for the grid, and this many pens, for junctions swell.
const TRACED_SLACK: f64 = 0.8;
const TRACED_SLACK_IN_PENS: f64 = 0.3;

/// One page, in pixels.
#[derive(Clone, Debug)]
pub struct Scene {
    drawing: Arc<Drawing>,
    /// The box round its strokes.
    extent: Rect,
    stroke_index: Arc<BoxIndex>,
    vertex_index: Arc<BoxIndex>,
    corners: Arc<OnceLock<Vec<Corner>>>,
    circles: Arc<OnceLock<Vec<[Point; 2]>>>,
    gaps: Arc<OnceLock<Vec<[Point; 2]>>>,
    parts: Arc<OnceLock<Parts>>,
    /// Pixels in one of the file's units, in which lengths are told.
    pub pixels_per_unit: f64,
    pub notes: Arc<Notes>,
}

impl Scene {
    pub fn new(drawing: Drawing) -> Self {
        let vertices = drawing
            .graph
            .raw_nodes()
            .iter()
            .map(|node| Rect::from_points(node.weight, node.weight));
        Self {
            extent: polygon::bounds(
                drawing
                    .strokes
                    .iter()
                    .flat_map(|stroke| stroke.curve.outline()),
            ),
            stroke_index: Arc::new(trace::index_of(&drawing.strokes, 0.0)),
            vertex_index: Arc::new(BoxIndex::new(vertices)),
            corners: Arc::default(),
            circles: Arc::default(),
            gaps: Arc::default(),
            parts: Arc::default(),
            pixels_per_unit: 1.0,
            notes: Arc::default(),
            drawing: Arc::new(drawing),
        }
    }

    /// Traces `ink`.
    pub fn of_ink(ink: Bitmap) -> Self {
        Self::new(trace::trace(ink))
    }

    pub fn drawing(&self) -> &Drawing {
        &self.drawing
    }

    pub fn ink(&self) -> &Bitmap {
        &self.drawing.ink
    }

    pub fn pen(&self) -> f64 {
        self.drawing.pen
    }

    /// A traced point, with the slack that tracing leaves.
    pub fn traced(&self, point: Point) -> Place {
        Place {
            point,
            slack: TRACED_SLACK + TRACED_SLACK_IN_PENS * self.pen(),
        }
    }

    /// The strokes whose boxes touch `area`.
    pub fn strokes_near(&self, area: Rect) -> impl Iterator<Item = &Stroke> {
        self.stroke_index
            .touching(area)
            .map(|number| &self.drawing.strokes[number])
    }

    /// The vertex nearest to `place`, if one is within its slack.
    pub fn vertex_at(&self, place: Place) -> Option<NodeIndex> {
        let area = Rect::from_points(place.point, place.point).inflate(place.slack, place.slack);
        let near = self.vertex_index.touching(area).map(NodeIndex::new);
        least(near, |&node| distance(self.point(node), place.point))
    }
}
