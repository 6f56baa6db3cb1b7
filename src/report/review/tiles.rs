//! A sheet as tiles at several resolutions, and small pictures of its parts.
//!
//! Each is made when it is asked for, so a vector file is never painted whole and nothing is kept.

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma};
use kurbo::{Rect, Size};

use crate::ink::read::Page;
use crate::report::embed::compact_png;

/// The side of a tile, in pixels.
pub const TILE: u32 = 512;
/// The side of a thumbnail: twice what a list shows, for dense screens.
pub const THUMBNAIL: u32 = 112;
/// A thumbnail shows this many times the size of its subject, and no fewer of the sheet's pixels than this.
const CONTEXT: f64 = 1.25;
const LEAST_SHOWN: f64 = 8.0;
/// At each halving the mean of some pixels keeps this share and the darkest has the rest, or thin lines would fade away.
const MEAN_SHARE: f32 = 0.8;

/// The size of a page in pixels.
pub fn size(page: &Page) -> Size {
    match &page.paths {
        Some(paths) => paths.size,
        None => Size::new(page.grey.width().into(), page.grey.height().into()),
    }
}

/// The level at which the whole page is one tile. Level 0 has its own pixels, and each further one half as many each way.
pub fn top_level(page: &Page) -> u32 {
    (size(page).max_side() as u32)
        .div_ceil(TILE)
        .next_power_of_two()
        .ilog2()
}

/// The level, column and row of every tile.
pub fn places(page: &Page) -> impl Iterator<Item = [u32; 3]> + use<> {
    let Size { width, height } = size(page);
    (0..=top_level(page)).flat_map(move |level| {
        let [columns, rows] = [width, height].map(|side| (side as u32).div_ceil(TILE << level));
        (0..columns * rows).map(move |tile| [level, tile % columns, tile / columns])
    })
}

/// A PNG file.
pub fn tile(page: &Page, [level, column, row]: [u32; 3]) -> Option<Vec<u8>> {
    let side = f64::from(TILE << Some(level).filter(|&level| level <= top_level(page))?);
    let corner = (f64::from(column) * side, f64::from(row) * side);
    let area = Rect::from_origin_size(corner, (side, side)).intersect(size(page).to_rect());
    if area.is_zero_area() {
        return None;
    }
    Some(compact_png(&match &page.paths {
        Some(paths) if level == 0 => paths.paint_tile(area),
        // No stroke is painted thinner than a pixel, so lettering would clot if it were painted at its own size.
        Some(paths) => {
            let fine = paths.paint_scaled(area, 2.0 * f64::from(TILE) / side);
            let whole = Rect::new(0.0, 0.0, fine.width().into(), fine.height().into());
            shrunk(&fine, whole, 1)
        }
        None => shrunk(&page.grey, area, level),
    }))
}

/// An `area` of a picture, halved so many times.
fn shrunk(grey: &GrayImage, area: Rect, halvings: u32) -> GrayImage {
    let [x0, y0, x1, y1] = [area.x0, area.y0, area.x1, area.y1].map(|side| side as usize);
    let (step, mean_share) = (1 << halvings, MEAN_SHARE.powi(halvings as i32));
    let rows: Vec<&[u8]> = (grey.chunks_exact(grey.width() as usize).take(y1).skip(y0)).collect();
    let level = |column: u32, row: u32| {
        let (left, top) = (x0 + column as usize * step, row as usize * step);
        let (mut sum, mut count, mut darkest) = (0, 0, u8::MAX);
        for row in rows[top..].iter().take(step) {
            let own = &row[left..x1.min(left + step)];
            sum += own.iter().map(|&level| u64::from(level)).sum::<u64>();
            (count, darkest) = (
                count + own.len(),
                own.iter().copied().fold(darkest, u8::min),
            );
        }
        let mean = sum as f32 / count as f32;
        Luma([(mean_share * mean + (1.0 - mean_share) * f32::from(darkest)).round() as u8])
    };
    let [width, height] = [x1 - x0, y1 - y0].map(|side| side.div_ceil(step) as u32);
    GrayImage::from_fn(width, height, level)
}

/// A square PNG, so many `pixels` a side, of an `area` of a page's own pixels and a little of its surroundings.
pub fn thumbnail(page: &Page, area: Rect, pixels: u32) -> Vec<u8> {
    let whole = size(page).to_rect();
    let side = (CONTEXT * area.intersect(whole).size().max_side()).max(LEAST_SHOWN);
    let square = Rect::from_center_size(area.center(), (side, side));
    let (shown, zoom) = (square.intersect(whole).round(), f64::from(pixels) / side);
    let mut picture = GrayImage::from_pixel(pixels, pixels, Luma([u8::MAX]));
    let size = (shown.size() * zoom).ceil();
    if size.min_side() >= 1.0 {
        let part = match &page.paths {
            Some(paths) => paths.paint_scaled(shown, zoom),
            None => {
                let fine = shrunk(&page.grey, shown, ((0.25 / zoom) as u32).max(1).ilog2());
                imageops::resize(
                    &fine,
                    size.width as u32,
                    size.height as u32,
                    FilterType::Triangle,
                )
            }
        };
        let corner = (shown.origin() - square.origin()) * zoom;
        imageops::replace(&mut picture, &part, corner.x as i64, corner.y as i64);
    }
    compact_png(&picture)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_line_shows_in_the_coarsest_tile_and_no_tile_lies_off_the_page() {
        let page = Page::from(GrayImage::from_fn(4001, 701, |x, _| {
            [if x == 2000 { 0 } else { 255 }].into()
        }));
        let top = image::load_from_memory(&tile(&page, [3, 0, 0]).unwrap())
            .unwrap()
            .into_luma8();

        assert_eq!((top_level(&page), top.dimensions()), (3, (501, 88)));
        assert!(top[(250, 40)][0] < 140 && top[(249, 40)][0] == 255);
        assert!(places(&page).all(|place| tile(&page, place).is_some()));
        for place in [[4, 0, 0], [99, 0, 0], [0, 8, 0], [0, 0, u32::MAX]] {
            assert_eq!(tile(&page, place), None);
        }
    }
}
