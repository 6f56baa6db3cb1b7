//! Small bitmaps, pixel by pixel.

use kurbo::{Point, Rect};

use crate::ink::bitmap::Bitmap;
use crate::ink::trace::Component;

/// The pixels of `bitmap` that are set.
pub fn pixels(bitmap: &Bitmap) -> impl Iterator<Item = (usize, usize)> + '_ {
    (0..bitmap.height()).flat_map(|y| bitmap.runs(y).flatten().map(move |x| (x, y)))
}

pub fn middle((x, y): (usize, usize)) -> Point {
    Point::new(x as f64 + 0.5, y as f64 + 0.5)
}

pub fn pixels_of(piece: &Component) -> impl Iterator<Item = (usize, usize)> + '_ {
    (piece.runs.iter()).flat_map(|(y, run)| run.clone().map(move |x| (x, *y)))
}

/// The part `area` of `page`.
pub fn window(page: &Bitmap, area: Rect) -> Bitmap {
    let mut part = Bitmap::new(area.width() as usize, area.height() as usize);
    for y in 0..part.height() {
        for x in 0..part.width() {
            let is_set = page.get(area.x0 as i32 + x as i32, area.y0 as i32 + y as i32);
            part.set(x, y, is_set);
        }
    }
    part
}

/// `ink` and all that lies within `reach` pixels of it.
pub fn widened(ink: &Bitmap, reach: i32) -> Bitmap {
    let (mut wide, reach) = (Bitmap::new(ink.width(), ink.height()), reach as usize);
    for y in 0..ink.height() {
        for run in ink.runs(y) {
            let span = run.start.saturating_sub(reach)..(run.end + reach).min(ink.width());
            for row in y.saturating_sub(reach)..(y + reach + 1).min(ink.height()) {
                wide.set_run(row, span.clone(), true);
            }
        }
    }
    wide
}
