//! A small part of a page, as pixels. Learning looks only at such parts, and never traces a whole sheet.

use image::imageops::{FilterType, blur, interpolate_bilinear, resize};
use image::{GrayImage, Luma};
use kurbo::{Affine, Point, Rect};

use crate::ink::bitmap::{Bitmap, middle};
use crate::ink::geometry::quantile;
use crate::ink::plot::Plot;
use crate::ink::read::{threshold, threshold_by_tone};
use crate::symbols::learn::levelled;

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

    /// The ink of every tone, enlarged so that strokes of a `pen` can be traced, and the map from that to the page.
    pub fn fine_ink(&self, pen: f64) -> (Bitmap, Affine) {
        /// In pixels. The edge of a stroke is blurred over about so many of the page's.
        const FINE_PEN: f64 = 4.0;
        const FINE_LENGTH: f64 = 700.0;
        const BLUR: f64 = 1.6;
        const HAIRLINE_BLUR: f32 = 0.45;
        let zoom = (FINE_PEN / pen)
            .clamp(2.0, 3.0)
            .min(FINE_LENGTH / self.area.size().max_side());
        let zoom = zoom.round().max(1.0) as u32;
        let fine = resize(
            &self.grey,
            zoom * self.grey.width(),
            zoom * self.grey.height(),
            FilterType::CatmullRom,
        );
        // A slanted hairline is a row of beads until it is blurred.
        let fine = blur(&fine, HAIRLINE_BLUR * zoom as f32);
        let (paper, reach) = (
            u8::MAX - self.paper as u8,
            (BLUR * f64::from(zoom)).ceil() as usize,
        );
        (
            threshold(&levelled(&fine, paper, false, reach)),
            self.to_page().pre_scale(f64::from(zoom).recip()),
        )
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
