//! Paints a page one band of rows at a time.
//!
//! tiny-skia paints only in RGBA, so a band keeps its memory small and in cache. Bands have a fixed
//! height, which makes the pixels the same for any number of threads.

use image::GrayImage;
use kurbo::{Affine, Size};
use rayon::prelude::*;
use tiny_skia::Pixmap;

use super::Item;
use super::paint::{Painter, part_within};
use super::tone::Toning;

const BAND_ROWS: u32 = 64;

/// Paints the items over white, in a picture that is small enough to be one band.
pub fn paint_one<'a>(
    items: impl IntoIterator<Item = &'a Item>,
    view: Affine,
    size: Size,
    toning: Toning,
) -> GrayImage {
    let (width, height) = (size.width as u32, size.height as u32);
    let mut canvas = white(width, height);
    Painter { view, toning }.items(items, &mut canvas);
    let levels = canvas
        .data()
        .as_chunks::<4>()
        .0
        .iter()
        .map(|pixel| pixel[0]);
    GrayImage::from_raw(width, height, levels.collect()).expect("each pixel gives one level")
}

fn white(width: u32, height: u32) -> Pixmap {
    let mut canvas = Pixmap::new(width, height).expect("the size is bounded and not zero");
    canvas.data_mut().fill(u8::MAX);
    canvas
}

/// Paints the items over white, in a picture of `size` pixels.
pub fn paint<'a>(
    items: impl IntoIterator<Item = &'a Item>,
    to_pixels: Affine,
    size: Size,
    toning: Toning,
) -> GrayImage {
    let [width, height] = [size.width, size.height].map(|pixels| (pixels as u32).max(1));
    let mut by_band = vec![Vec::new(); height.div_ceil(BAND_ROWS) as usize];
    for item in items {
        if let Some(area) = part_within(item.bounds, to_pixels, (width, height)) {
            let [first, last] =
                [area.top(), area.bottom() - 1].map(|row| row as usize / BAND_ROWS as usize);
            by_band[first..=last]
                .iter_mut()
                .for_each(|band| band.push(item));
        }
    }

    let mut grey = GrayImage::new(width, height);
    let new_canvas = || white(width, BAND_ROWS);
    let bands = grey
        .par_chunks_mut((width * BAND_ROWS) as usize)
        .zip(by_band);
    bands
        .enumerate()
        .for_each_init(new_canvas, |canvas, (band, (levels, items))| {
            let top = f64::from(band as u32 * BAND_ROWS);
            let painter = Painter {
                view: to_pixels.then_translate((0.0, -top).into()),
                toning,
            };
            painter.items(items, canvas);
            // The canvas is wiped for the next band while it is in cache.
            for (level, pixel) in levels
                .iter_mut()
                .zip(canvas.data_mut().as_chunks_mut::<4>().0)
            {
                *level = u32::from_le_bytes(std::mem::replace(pixel, [u8::MAX; 4])) as u8;
            }
        });
    grey
}
