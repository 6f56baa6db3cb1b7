//! A small part of a page, as pixels. Learning looks only at such parts, and never traces a whole sheet.

use image::imageops::interpolate_bilinear;
use image::{GrayImage, Luma};
use kurbo::{Affine, Point, Rect};

use crate::ink::bitmap::{Bitmap, middle};
use crate::ink::geometry::quantile;
use crate::ink::plot::Plot;
use crate::ink::read::threshold_by_tone;

/// This share of a window is paper at least.
const PAPER_SHARE: f64 = 0.2;
/// Its paper is estimated from about so many pixels.
const PAPER_SAMPLES: usize = 1000;

pub struct Window {
    /// In the page's pixels, with whole coordinates.
    pub area: Rect,
    /// Dark on light, even if the page is a negative.
    pub grey: GrayImage,
    /// The darkness of its paper.
    pub paper: f32,
}

impl Window {
    /// The part of `area` that lies on the page.
    pub fn of(plot: &Plot, area: Rect) -> Self {
        let area = area.intersect(plot.size.to_rect()).expand();
        let level = |x: u32, y: u32| {
            let point = middle((x as i32, y as i32)) + area.origin().to_vec2();
            Luma([u8::MAX - plot.shade.at(point).round() as u8])
        };
        let [width, height] = [area.width(), area.height()].map(|side| (side as u32).max(1));
        let grey = GrayImage::from_fn(width, height, level);
        let samples = grey.iter().step_by((grey.len() / PAPER_SAMPLES) | 1);
        let mut darkness: Vec<f64> = samples.map(|&level| (u8::MAX - level).into()).collect();
        Self {
            area,
            paper: quantile(&mut darkness, PAPER_SHARE).unwrap_or(0.0) as f32,
            grey,
        }
    }

    /// The ink of every tone.
    pub fn ink(&self) -> Bitmap {
        threshold_by_tone(&self.grey).0
    }

    /// How much darker than the paper it is at a point of its own pixels.
    pub fn depth(&self, point: Point) -> f64 {
        let level = interpolate_bilinear(&self.grey, point.x as f32 - 0.5, point.y as f32 - 0.5);
        level.map_or(0.0, |level| {
            f64::from(u8::MAX - level[0]) - f64::from(self.paper)
        })
    }

    pub fn blank(&self) -> Bitmap {
        Bitmap::new(self.grey.width() as usize, self.grey.height() as usize)
    }

    /// The map from its own pixels to the page's.
    pub fn to_page(&self) -> Affine {
        Affine::translate(self.area.origin() - Point::ZERO)
    }
}
