//! Inking a stroke in a bitmap.

use std::ops::Range;

use super::section::pixel;
use crate::bitmap::Bitmap;
use crate::geometry::{Arc, Curve};

/// An arc is painted in one pass if it has no more pixels across than this,
const WIDEST_PASS: f64 = 4.0;
/// or than this share of its radius.
const WIDEST_PASS_SHARE: f64 = 0.2;
/// Pixels between the spans of an arc, whose outer edge is longer than its middle.
const ARC_SPACING: f64 = 0.6;
/// A wider arc is painted in passes of this many pixels, at most this far apart, so that they overlap.
const PASS_WIDTH: f64 = 3.0;
const PASS_PITCH: f64 = 2.0;

/// Inks a stroke of `width` with square ends along `curve`.
pub fn paint(bitmap: &mut Bitmap, curve: &Curve, width: f64) {
    // Spans along rows and columns would leave holes in a wide, tight arc.
    if let Curve::Arc(arc) = *curve
        && width > WIDEST_PASS.max(WIDEST_PASS_SHARE * arc.radius)
    {
        let passes = (width / PASS_PITCH).ceil() as usize;
        for radius in (0..=passes)
            .map(|pass| arc.radius + (width - PASS_WIDTH) * (pass as f64 / passes as f64 - 0.5))
        {
            paint(
                bitmap,
                &Curve::Arc(Arc {
                    radius: radius.max(0.5),
                    ..arc
                }),
                PASS_WIDTH,
            );
        }
        return;
    }
    let half = width / 2.0;
    let whole = curve.stretch(-half, curve.length() + half);
    let spacing = if curve.is_line() { 1.0 } else { ARC_SPACING };
    let mut pending: Option<Block> = None;
    for (point, tangent) in whole.samples((whole.length() / spacing) as usize + 1) {
        let reach = half / tangent.x.abs().max(tangent.y.abs());
        let (reach_x, reach_y) = if tangent.x.abs() > tangent.y.abs() {
            (0.0, reach)
        } else {
            (reach, 0.0)
        };
        let span = |middle: f64, reach: f64, size: usize| {
            pixel(middle - reach).max(0) as usize
                ..(pixel(middle + reach) + 1).clamp(0, size as i32) as usize
        };
        let next = Block {
            columns: span(point.x, reach_x, bitmap.width()),
            rows: span(point.y, reach_y, bitmap.height()),
        };
        if next.columns.is_empty() || pending.as_mut().is_some_and(|block| block.absorb(&next)) {
            continue;
        }
        if let Some(block) = pending.replace(next) {
            block.paint(bitmap);
        }
    }
    if let Some(block) = pending {
        block.paint(bitmap);
    }
}

/// A rectangle of pixels. The spans of a level stroke are gathered into one, and inked a word at a time.
struct Block {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Block {
    /// Takes in `next`, if the two make a rectangle.
    #[inline]
    fn absorb(&mut self, next: &Self) -> bool {
        let (own, other) = (&mut self.columns, &next.columns);
        let fits = self.rows == next.rows && other.start <= own.end && own.start <= other.end;
        if fits {
            *own = own.start.min(other.start)..own.end.max(other.end);
        }
        fits
    }

    #[inline]
    fn paint(self, bitmap: &mut Bitmap) {
        (self.rows).for_each(|y| bitmap.set_run(y, self.columns.clone(), true));
    }
}
