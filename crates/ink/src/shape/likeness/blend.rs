//! The descriptors that do best together.

use serde::{Deserialize, Serialize};

use super::{Descriptor, Edges, Glyph, Zernike};

/// The moments are the same at any angle, which the grid is only if its guess of the angle is good.
const MOMENTS_WEIGHT: f32 = 0.03;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blend {
    edges: Edges,
    moments: Zernike,
}

impl Descriptor for Blend {
    fn of(glyph: &Glyph) -> Self {
        Self {
            edges: Edges::of(glyph),
            moments: Zernike::of(glyph),
        }
    }

    fn distance(&self, other: &Self) -> f32 {
        self.measurer()(other)
    }

    fn measurer(&self) -> impl Fn(&Self) -> f32 + Sync {
        let edges = self.edges.measurer();
        move |other| edges(&other.edges) + MOMENTS_WEIGHT * self.moments.distance(&other.moments)
    }
}
