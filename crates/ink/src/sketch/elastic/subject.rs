//! A glyph that prototypes are fitted to, in any pose.

use std::sync::OnceLock;

use super::Samples;
use super::descriptors::Described;
use super::framing::Framed;
use super::grid::Grid;
use crate::sketch::Pose;

/// What it has in each pose is worked out when first needed.
pub struct Subject {
    samples: Samples,
    grids: [OnceLock<Vec<Grid>>; Pose::TILTS],
    described: [OnceLock<Box<Described>>; Pose::COUNT],
}

impl Subject {
    pub fn new(samples: Samples) -> Self {
        Self {
            samples,
            grids: Default::default(),
            described: std::array::from_fn(|_| OnceLock::new()),
        }
    }

    /// Of its strokes, in sizes of the glyph.
    pub fn length(&self) -> f32 {
        self.samples.0.iter().map(|one| one.weight).sum::<f64>() as f32
    }

    pub(super) fn grid(&self, Pose { tilt, square }: Pose) -> &Grid {
        let squares = self.grids[tilt].get_or_init(|| {
            let level = Pose { tilt, square: 0 }.map().inverse();
            let grid = Grid::of(&Framed::of(&self.samples, level));
            (0..Pose::SQUARES).map(|one| grid.upright(one)).collect()
        });
        &squares[square]
    }

    pub(super) fn described(&self, pose: Pose) -> &Described {
        let described = || Box::new(Described::of(&self.samples, pose.map().inverse()));
        self.described[pose.index()].get_or_init(described)
    }
}
