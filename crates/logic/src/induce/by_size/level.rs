//! What is known of the bodies of one length.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::language::AtomId;

/// A way to reach a living body.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub parent: u32,
    pub atom: AtomId,
    pub body: u32,
    /// The same body has been reached before, and grows from there.
    pub is_repeat: bool,
}

#[derive(Clone, Default)]
pub struct Level {
    /// By fingerprint, the number of each body that was tried, or none if it was ruled out.
    pub numbers: FxHashMap<u64, Option<u32>>,
    pub covers: Vec<usize>,
    pub first_negatives: Vec<u32>,
    pub steps: Vec<Step>,
    /// By parent, the literals that it left for its children to try.
    pub put_off: FxHashMap<u32, Box<[AtomId]>>,
    /// Literals have been put off, so a body that was not tried may still be alive.
    pub has_gaps: bool,
    pub bytes: usize,
}

impl Level {
    pub fn cover(&self, body: u32, words: usize) -> &[usize] {
        &self.covers[body as usize * words..][..words]
    }

    pub fn intersect(&self, body: u32, cover: &mut FixedBitSet) {
        let cover = cover.as_mut_slice();
        let other = self.cover(body, cover.len());
        (cover.iter_mut().zip(other)).for_each(|(word, other)| *word &= other);
    }

    pub fn add(&mut self, key: u64, cover: &FixedBitSet, first_negative: usize) -> u32 {
        let body = self.first_negatives.len() as u32;
        self.numbers.insert(key, Some(body));
        self.covers.extend(cover.as_slice());
        self.first_negatives.push(first_negative as u32);
        self.bytes += size_of_val(cover.as_slice());
        body
    }
}
