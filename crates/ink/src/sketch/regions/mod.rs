//! The parts of a page that may each be one symbol: knots of short strokes, and outlines round paper.

mod knots;
mod outlines;

use kurbo::Rect;
use rayon::prelude::*;

use super::Sketch;
use super::pieces::Pieces;
use knots::knots;
use outlines::outlines;

/// A symbol is between these many pens across.
const SIZES: (f64, f64) = (5.0, 400.0);
/// Pieces that meet may lie a pen and this many pixels apart, since the points of a stroke are about so far apart.
const TOUCH_PIXELS: f64 = 2.0;
/// Boxes that differ by less than one part in so many of their size are one region, and are read once.
const DISTINCT_PARTS: f64 = 20.0;

impl Sketch {
    /// Gives `read` each region of this page, on all threads, and collects what it makes of them.
    pub fn regions<T: Send>(&self, read: impl Fn(Self) -> Option<T> + Sync) -> Vec<T> {
        let pieces = Pieces::of(self);
        let (knots, outlines) = rayon::join(|| knots(&pieces), || outlines(&pieces));
        let knots = knots.par_iter().map(|knot| knot.sketch(&pieces));
        let outlines = outlines
            .par_iter()
            .flat_map_iter(|outline| [outline.emptied(&pieces), outline.whole(&pieces)]);
        knots.chain(outlines).filter_map(&read).collect()
    }
}

/// The wanted pieces that touch `area`, in order.
fn near(pieces: &Pieces<'_>, area: Rect, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut near: Vec<usize> = pieces
        .near(area)
        .filter(|&piece| is_wanted(piece))
        .collect();
    near.sort_unstable();
    near
}

/// Boxes that differ by about a pen, or by little for their size, have the same key.
fn key(bounds: Rect, pen: f64) -> [i32; 5] {
    let level = (bounds.size().max_side() / DISTINCT_PARTS)
        .max(pen)
        .log2()
        .round();
    let [x0, y0, x1, y1] =
        [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|at| (at / level.exp2()) as i32);
    [x0, y0, x1, y1, level as i32]
}

fn fits(bounds: Rect, pen: f64) -> bool {
    (SIZES.0..SIZES.1).contains(&(bounds.size().max_side() / pen))
}
