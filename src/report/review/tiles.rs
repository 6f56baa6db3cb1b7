//! A sheet as tiles at several resolutions, and small pictures of its parts.

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma};
use kurbo::{Rect, Size};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::report::embed::compact_png;

/// The side of a tile, in pixels.
const TILE: u32 = 512;
/// The side of a thumbnail: twice what the page shows, for dense screens.
const THUMBNAIL: u32 = 112;
/// A thumbnail shows this many times the size of its subject, and no fewer of the sheet's pixels than this.
const CONTEXT: f64 = 1.25;
const LEAST_SHOWN: f64 = 8.0;

/// A picture at half its size, a quarter, and so on until it is one tile.
pub struct Pyramid(Vec<GrayImage>);

impl Pyramid {
    pub fn of(grey: &GrayImage) -> Self {
        let smaller =
            |grey: &GrayImage| (grey.width().max(grey.height()) > TILE).then(|| halved(grey));
        Self(std::iter::successors(smaller(grey), smaller).collect())
    }

    /// What the page must know to ask for tiles.
    pub fn shape(&self, grey: &GrayImage) -> Value {
        json!({"width": grey.width(), "height": grey.height(), "tile": TILE, "top": self.0.len()})
    }

    /// The level, column and row of every tile.
    pub fn places(&self, grey: &GrayImage) -> Vec<[u32; 3]> {
        let of_level = |(level, grey): (u32, &GrayImage)| {
            let (columns, rows) = (grey.width().div_ceil(TILE), grey.height().div_ceil(TILE));
            (0..columns * rows).map(move |tile| [level, tile % columns, tile / columns])
        };
        (0..)
            .zip([grey].into_iter().chain(&self.0))
            .flat_map(of_level)
            .collect()
    }

    /// A PNG file. Level 0 is `grey` itself.
    pub fn tile(&self, grey: &GrayImage, [level, column, row]: [u32; 3]) -> Option<Vec<u8>> {
        let grey = [grey].into_iter().chain(&self.0).nth(level as usize)?;
        let (x, y) = (column.checked_mul(TILE)?, row.checked_mul(TILE)?);
        (x < grey.width() && y < grey.height())
            .then(|| compact_png(&imageops::crop_imm(grey, x, y, TILE, TILE).to_image()))
    }
}

fn halved(grey: &GrayImage) -> GrayImage {
    let (width, height) = (grey.width() as usize, grey.height() as usize);
    let mut half = GrayImage::new(grey.width().div_ceil(2), grey.height().div_ceil(2));
    half.par_chunks_mut(width.div_ceil(2))
        .enumerate()
        .for_each(|(y, row)| {
            let [upper, lower] =
                [2 * y, (2 * y + 1).min(height - 1)].map(|y| &grey.as_raw()[y * width..][..width]);
            for ((pixel, upper), lower) in row.iter_mut().zip(upper.chunks(2)).zip(lower.chunks(2))
            {
                let four = [
                    upper[0],
                    upper[upper.len() - 1],
                    lower[0],
                    lower[lower.len() - 1],
                ]
                .map(u16::from);
                // The darkest counts double, or thin lines would fade away.
                *pixel =
                    ((four.iter().sum::<u16>() + four.into_iter().min().unwrap_or(0)) / 5) as u8;
            }
        });
    half
}

/// A square PNG of `area` and a little of its surroundings.
pub fn thumbnail(grey: &GrayImage, area: Rect) -> Vec<u8> {
    let page = Size::new(grey.width().into(), grey.height().into()).to_rect();
    let side = (CONTEXT * area.intersect(page).size().max_side()).max(LEAST_SHOWN);
    let square = Rect::from_center_size(area.center(), (side, side));
    let (shown, zoom) = (square.intersect(page).round(), f64::from(THUMBNAIL) / side);
    let mut picture = GrayImage::from_pixel(THUMBNAIL, THUMBNAIL, Luma([u8::MAX]));
    let size = (shown.size() * zoom).ceil();
    if size.min_side() >= 1.0 {
        let part = imageops::crop_imm(
            grey,
            shown.x0 as u32,
            shown.y0 as u32,
            shown.width() as u32,
            shown.height() as u32,
        );
        let part = imageops::resize(
            &*part,
            size.width as u32,
            size.height as u32,
            FilterType::Triangle,
        );
        let corner = (shown.origin() - square.origin()) * zoom;
        imageops::replace(&mut picture, &part, corner.x as i64, corner.y as i64);
    }
    compact_png(&picture)
}
