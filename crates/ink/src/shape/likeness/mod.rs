//! How alike two symbols look: the descriptors and graphs of Santosh (2018), chapters 4 to 6.

mod bag;
mod blend;
mod body;
mod context;
mod diffusion;
mod edges;
mod glyph;
mod graph;
mod hybrid;
mod polar;
mod radon;
mod refit;

pub use bag::{Bag, BagIndex};
pub use blend::Blend;
pub use context::ShapeContext;
pub use diffusion::{Neighbourhood, Spread};
pub use edges::Edges;
pub use glyph::{Glyph, picture};
pub use graph::Graph;
pub use hybrid::{Hybrid, ThickClusters};
pub use polar::{Fourier, Zernike};
pub use radon::{DtwRadon, RSignature};
pub use refit::Refitter;

use rayon::prelude::*;

/// What one method keeps of a symbol.
pub trait Descriptor: Sized + Send + Sync {
    fn of(glyph: &Glyph) -> Self;

    /// Zero for the same picture, and more the less alike they are.
    fn distance(&self, other: &Self) -> f32;

    /// The distance to each of `others`, for a method that can prepare once for them all.
    fn measurer(&self) -> impl Fn(&Self) -> f32 + Sync {
        |other| self.distance(other)
    }

    fn distances(&self, others: &[Self]) -> Vec<f32> {
        others.par_iter().map(&self.measurer()).collect()
    }
}

fn euclidean(one: &[f32], other: &[f32]) -> f32 {
    let squares = one.iter().zip(other).map(|(a, b)| (a - b) * (a - b));
    squares.sum::<f32>().sqrt()
}

/// A share from 0 to 1 as a byte.
fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

/// The two of `count` bins round a circle that an angle falls between, each with its share.
fn sectors(radians: f32, count: usize) -> [(usize, f32); 2] {
    let place = (radians / std::f32::consts::TAU + 1.0) * count as f32;
    let (first, past) = (place as usize, place - (place as usize) as f32);
    [(first % count, 1.0 - past), ((first + 1) % count, past)]
}

/// The `count` nearest of some numbered distances, in order. Of equals, the earlier comes first.
pub fn nearest(distances: impl Iterator<Item = (usize, f32)>, count: usize) -> Vec<(usize, f32)> {
    let order = |a: &(usize, f32), b: &(usize, f32)| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0));
    let mut all: Vec<_> = distances.collect();
    if count < all.len() {
        all.select_nth_unstable_by(count, order);
        all.truncate(count);
        all.shrink_to_fit();
    }
    all.sort_unstable_by(order);
    all
}
