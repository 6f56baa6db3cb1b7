//! A sketch that is ready to be fitted to glyphs.

use kurbo::Affine;

use super::consensus::agreed;
use super::descriptors::Described;
use super::grid::Grid;
use super::pairing::paired;
use super::{Samples, Subject};
use crate::geometry::least;
use crate::sketch::shapes::Shape;
use crate::sketch::{Glyph, Leads, Pose, Sketch};

/// A sketch hears no more of the others of its class, so that a file with hundreds still opens quickly.
const MOST_HEARD: usize = 12;

#[derive(Clone)]
pub struct Prototype {
    grid: Grid,
    described: Described,
}

impl Prototype {
    pub fn of(samples: &Samples) -> Self {
        let described = Described::of(samples, Affine::IDENTITY);
        Self {
            grid: Grid::of(&described.framed),
            described,
        }
    }

    /// None if the shapes have no stroke.
    pub fn of_shapes(shapes: &[Shape], leads: Leads) -> Option<Self> {
        let glyph = Glyph::of(Sketch::of_shapes(shapes), leads)?;
        Some(Self::of(&Samples::of(&glyph)))
    }

    /// How unlike it a glyph is, in its likeliest pose. One that is turned counts as `turned` times as far.
    pub fn least_distance(&self, subject: &Subject, turned: f32) -> f32 {
        let handicap = |pose: Pose| match pose {
            Pose { tilt: 0, square: 0 } => 1.0,
            Pose { tilt: 0, .. } => turned,
            _ => turned * turned,
        };
        let pose = least(Pose::all(), |&pose| {
            (self.glance(subject, pose) * handicap(pose)).into()
        });
        let pose = pose.unwrap_or_default();
        self.distance(subject, pose) * handicap(pose)
    }

    /// A quick guess at how unlike it a glyph is, that lies in a pose. It is from 0 to 1.
    pub fn glance(&self, subject: &Subject, pose: Pose) -> f32 {
        self.grid.distance(subject.grid(pose))
    }

    /// How unlike it a glyph is, that lies in a pose. Another person's sketch of it is about 0.06 away.
    pub fn distance(&self, subject: &Subject, pose: Pose) -> f32 {
        paired(&self.described, subject.described(pose)).0
    }

    /// The sketches of one class, each drawn towards what the others have in common with it.
    pub fn agreed(all: &[&Self]) -> Vec<Self> {
        let agreed = |(at, own): (usize, &&Self)| {
            let others = all[at + 1..].iter().chain(&all[..at]).take(MOST_HEARD);
            Self {
                grid: own.grid.clone(),
                described: agreed(&own.described, others.map(|other| &other.described)),
            }
        };
        all.iter().enumerate().map(agreed).collect()
    }
}
