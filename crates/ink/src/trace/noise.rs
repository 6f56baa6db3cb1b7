//! Telling noise and halftones from line drawings, which is cheaper than tracing them.

use super::Drawing;
use crate::bitmap::Bitmap;

/// With fewer runs of ink than this, even noise is traced in a fraction of a second.
const LEAST_RUNS: usize = 200_000;
/// Crowded drawings and pages of print have over twice as many pixels to a run.
const PIXELS_A_RUN: usize = 20;
/// The same for junctions, which also show noise of a coarser grain.
const LEAST_VERTICES: usize = 20_000;
const PIXELS_A_VERTEX: usize = 60;

/// Whether ink and paper alternate every few pixels all over a large page. Lone specks do not count.
pub fn is_noise(ink: &Bitmap) -> bool {
    let runs_with_ink_below = |y: usize| {
        let mut carried = 0;
        let count = |(&word, &below): (&u64, &u64)| {
            let starts = word & !(word << 1 | std::mem::replace(&mut carried, word >> 63));
            (starts & (below | below << 1 | below >> 1)).count_ones() as usize
        };
        ink.row(y - 1)
            .iter()
            .zip(ink.row(y))
            .map(count)
            .sum::<usize>()
    };
    let runs: usize = (1..ink.height()).map(runs_with_ink_below).sum();
    runs > LEAST_RUNS.max(ink.width() * ink.height() / PIXELS_A_RUN)
}

impl Drawing {
    /// Whether the page is noise or a halftone, and no line drawing.
    pub fn is_noise(&self) -> bool {
        let area = self.ink.width() * self.ink.height();
        self.graph.node_count() > LEAST_VERTICES.max(area / PIXELS_A_VERTEX)
            || self.strokes.is_empty() && is_noise(&self.ink)
    }
}
