//! The deformable fit of one sketch to another.
//!
//! A glyph is a few dozen [`Samples`]. In each pose they have a coarse grid, for a first look, and a descriptor each. A
//! [`Prototype`] pairs its samples with a glyph's, bends smoothly towards them, and measures what still differs.

mod consensus;
mod descriptors;
mod framing;
mod grid;
mod pairing;
mod prototype;
mod samples;
mod subject;

pub use prototype::Prototype;
pub use samples::Samples;
pub use subject::Subject;

/// A glyph has at most this many samples. The position of one fits in the last bits of a cost.
const SAMPLES: usize = 64;

/// A number for each sample. Fixed lengths let the loops compile to vector instructions.
type Column = [f32; SAMPLES];

#[inline]
fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for (own, theirs) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += own[lane] * theirs[lane];
        }
    }
    sums.iter().sum()
}

/// Nearly e to the power of minus half of `squared`, but quicker, and with longer tails.
#[inline]
fn bell(squared: f32) -> f32 {
    let root = 1.0 + 0.125 * squared;
    1.0 / ((root * root) * (root * root))
}
