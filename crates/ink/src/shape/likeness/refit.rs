//! Ranking the nearest symbols again, by the deformable fit.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{Glyph, nearest};
use crate::sketch::{self, Leads, Prototype, Samples, Sketch, Subject};

/// A fit that needs a quarter turn or a mirror counts as this much farther.
const TURNED: f32 = 1.3;
/// Thinning needs this many pixels of paper round the ink.
const MARGIN: usize = 3;

/// The symbols of a collection, each traced when it is first fitted.
pub struct Refitter<'a> {
    glyphs: Vec<&'a Glyph>,
    prototypes: Vec<OnceLock<Option<Box<Prototype>>>>,
}

fn samples(glyph: &Glyph) -> Option<Samples> {
    let sketch = Sketch::of(&glyph.ink(MARGIN));
    Some(Samples::of(&sketch::Glyph::of(sketch, Leads::Cut)?))
}

impl<'a> Refitter<'a> {
    pub fn new(glyphs: Vec<&'a Glyph>) -> Self {
        let prototypes = glyphs.iter().map(|_| OnceLock::new()).collect();
        Self { glyphs, prototypes }
    }

    /// Shortens the `count` least of the `distances` from a glyph, each by the root of its fit's share of the worst fit.
    pub fn refit(&self, glyph: &Glyph, distances: &mut [f32], count: usize) {
        let Some(subject) = samples(glyph).map(Subject::new) else {
            return;
        };
        let fit = |(at, _): (usize, f32)| {
            let cell = &self.prototypes[at];
            // Tracing uses the thread pool, so it must not run while others wait for the cell.
            if cell.get().is_none() {
                let _ = cell.set(samples(self.glyphs[at]).map(|own| Box::new(Prototype::of(&own))));
            }
            let prototype = cell.get()?.as_ref()?;
            Some((at, prototype.least_distance(&subject, TURNED)))
        };
        let near = nearest(distances.iter().copied().enumerate(), count);
        let fits: Vec<(usize, f32)> = near.into_par_iter().filter_map(fit).collect();
        let worst = fits.iter().map(|fit| fit.1).fold(0.0, f32::max);
        for (at, fit) in fits {
            distances[at] *= (fit / worst).sqrt();
        }
    }
}
