//! The ink of a picture of one symbol, without noise, dust and scraps of its neighbours.

use image::GrayImage;
use image::imageops::{self, FilterType};
use kurbo::Rect;

use super::degraded::{is_degraded, mended};
use crate::bitmap::Bitmap;
use crate::read::threshold;
use crate::trace::{Component, components};

/// Smaller ink is enlarged to this many pixels, so that its skeleton is smooth.
const LEAST_SIDE: f64 = 140.0;
/// A smaller picture has no room for speckle that a blur would mend.
const LEAST_DEGRADED: u32 = 100;
const MOST_ZOOM: f64 = 4.0;
/// Enlarging by less is not worth the time.
const LEAST_ZOOM: f64 = 1.25;
/// A thin symbol is enlarged as if it were this share of its length wide.
const NARROWEST: f64 = 0.6;
/// Pixels kept round the ink when it is enlarged, since its grey edges reach past its box.
const FRINGE: f64 = 4.0;
/// A piece within this share of the body's size is near it.
const NEAR: f64 = 0.2;
/// The least shares of the largest piece that a piece must have: far from the body, at the picture's
/// edge, and near it, where it may be a dot of the symbol's own.
const LEAST_APART: f64 = 0.15;
const LEAST_AT_EDGE: f64 = 0.2;
const LEAST_NEAR: f64 = 0.008;

/// The ink of a picture of one symbol.
pub struct SymbolInk {
    pub ink: Bitmap,
    /// How many times it was enlarged.
    pub zoom: f64,
    /// Whether it was so speckled or broken that it was read through a blur.
    pub is_degraded: bool,
}

impl SymbolInk {
    pub fn of(grey: &GrayImage) -> Self {
        let ink = threshold(grey);
        let pieces = components(&ink);
        if grey.width().max(grey.height()) > LEAST_DEGRADED && is_degraded(&ink, &pieces) {
            return Self {
                ink: mended(grey, &pieces),
                zoom: 1.0,
                is_degraded: true,
            };
        }
        let bounds = bounds(&pieces);
        let zoom = (LEAST_SIDE
            / bounds
                .size()
                .min_side()
                .max(NARROWEST * bounds.size().max_side()))
        .min(MOST_ZOOM);
        if pieces.is_empty() || zoom < LEAST_ZOOM {
            return Self {
                ink: without_scraps(ink, &pieces).0,
                zoom: 1.0,
                is_degraded: false,
            };
        }
        let crop = bounds.inflate(FRINGE, FRINGE);
        let crop = imageops::crop_imm(
            grey,
            crop.x0 as u32,
            crop.y0 as u32,
            crop.width() as u32,
            crop.height() as u32,
        )
        .to_image();
        let [width, height] =
            [crop.width(), crop.height()].map(|side| (f64::from(side) * zoom).round() as u32);
        let ink = threshold(&imageops::resize(
            &crop,
            width,
            height,
            FilterType::CatmullRom,
        ));
        let pieces = components(&ink);
        Self {
            ink: without_scraps(ink, &pieces).0,
            zoom,
            is_degraded: false,
        }
    }
}

fn bounds<'a>(pieces: impl IntoIterator<Item = &'a Component>) -> Rect {
    let boxes = pieces.into_iter().map(|piece| piece.bounds);
    boxes
        .reduce(|all, next| all.union(next))
        .unwrap_or_default()
}

/// Rubs out dust, and small things that lie far from the symbol or are cut by the picture's edge. Counts the rest.
pub fn without_scraps(mut ink: Bitmap, pieces: &[Component]) -> (Bitmap, usize) {
    let largest = pieces.iter().map(|piece| piece.area).max().unwrap_or(1);
    let share = |piece: &Component| piece.area as f64 / largest as f64;
    let body = bounds(pieces.iter().filter(|piece| share(piece) >= LEAST_APART));
    let page = Rect::new(
        0.5,
        0.5,
        ink.width() as f64 - 0.5,
        ink.height() as f64 - 0.5,
    );
    let (reach, mut count) = (NEAR * body.size().max_side(), 0);
    for piece in pieces {
        let least = if !body.inflate(reach, reach).overlaps(piece.bounds) {
            LEAST_APART
        } else if !page.contains_rect(piece.bounds) {
            LEAST_AT_EDGE
        } else {
            LEAST_NEAR
        };
        if share(piece) < least {
            piece.paint(&mut ink, false);
        } else {
            count += 1;
        }
    }
    (ink, count)
}
