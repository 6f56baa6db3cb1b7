//! The ink of a vector page's pictures. Their grey is never held whole, for it takes eight times the memory.

use kurbo::Rect;
use rayon::prelude::*;

use crate::bitmap::Bitmap;
use crate::read::{Paths, threshold_by_tone};

/// So many rows are painted at a time, and so many more on each side, which tell where a stroke at the seam ends.
const ROWS: usize = 768;
const MARGIN: f64 = 16.0;

/// The ink in an `area` of whole pixels.
pub(super) fn ink(pictures: &Paths, area: Rect) -> Bitmap {
    let mut ink = Bitmap::new(area.width() as usize, area.height() as usize);
    let stride = ink.stride();
    let strips = ink.words_mut().par_chunks_mut(ROWS * stride).enumerate();
    strips.for_each(|(number, words)| {
        let top = area.y0 + (number * ROWS) as f64;
        let strip = Rect::new(area.x0, top, area.x1, top + ROWS as f64);
        let painted = strip.inflate(0.0, MARGIN).intersect(area);
        let (own, _) = threshold_by_tone(&pictures.paint(painted));
        words.copy_from_slice(&own.words()[(top - painted.y0) as usize * stride..][..words.len()]);
    });
    ink
}
