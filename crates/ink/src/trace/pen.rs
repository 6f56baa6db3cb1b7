//! The width of a drawing's thin pen, which is the unit of most tolerances.

use crate::bitmap::Bitmap;
use crate::geometry::quantile;

/// Low enough to pass over walls and bold outlines, high enough to pass over ragged edges.
const THIN_SHARE: f64 = 0.3;
/// Widths come in whole pixels, so one pen gives those within a pixel and this share of its own.
const TOLERANCE_SHARE: f64 = 0.1;
/// The width is measured at about so many pixels of edge, whatever the size of the page.
const WANTED_SAMPLES: usize = 4_000;
/// A run this long says no more about the width than a longer one.
const LONGEST_RUN: i32 = 100;

/// The width of the common thin strokes, in pixels. It is at least 1.
pub fn pen_width(ink: &Bitmap) -> f64 {
    let edge = |y: usize, column: usize| {
        let word = ink.row(y)[column];
        let above = if y == 0 { 0 } else { ink.row(y - 1)[column] };
        let carried = if column == 0 {
            0
        } else {
            ink.row(y)[column - 1] >> 63
        };
        word & !(above & (word << 1 | carried))
    };
    let words = || (0..ink.height()).flat_map(|y| (0..ink.stride()).map(move |column| (y, column)));
    let edges: usize = words()
        .map(|(y, column)| edge(y, column).count_ones() as usize)
        .sum();
    let pixels = words().flat_map(|(y, column)| {
        super::morphology::bits(edge(y, column))
            .map(move |bit| ((column * 64 + bit) as i32, y as i32))
    });
    let mut widths: Vec<f64> = pixels
        .step_by(edges / WANTED_SAMPLES + 1)
        .map(|(x, y)| width_at(ink, x, y))
        .collect();
    let thin = quantile(&mut widths, THIN_SHARE).unwrap_or(1.0);
    widths.retain(|width| (width - thin).abs() <= 1.0 + TOLERANCE_SHARE * thin);
    (widths.iter().sum::<f64>() / widths.len().max(1) as f64).max(1.0)
}

/// A straight stroke's width follows from its chords along the row and the column.
fn width_at(ink: &Bitmap, x: i32, y: i32) -> f64 {
    let run = |dx: i32, dy: i32| {
        (1..LONGEST_RUN)
            .take_while(|step| ink.get(x + dx * step, y + dy * step))
            .count() as f64
    };
    let (across, down) = (1.0 + run(1, 0) + run(-1, 0), 1.0 + run(0, 1) + run(0, -1));
    across * down / across.hypot(down)
}
