//! Pictures inside vector files.

use image::{DynamicImage, GrayImage, Luma};
use kurbo::{Affine, Point, Rect, Size, Vec2};
use tiny_skia::{IntRect, Pixmap};

use super::paint::{lay_over, rows, scaled};
use crate::geometry::norm;
use crate::read::{Choice, Colour, MAX_PIXELS, raster};

/// A pixel of the canvas averages at most this many samples along each axis of a finer picture.
const MAX_SAMPLES: f64 = 4.0;

/// With more of a picture's pixels to one of the page, blending would skip thin lines.
const SPARSE_STEP: f64 = 1.3;
/// A map copies pixels one to one if its entries are this near whole numbers, and its step is about 1 and not 0.
const WHOLE: f64 = 1e-3;
const LEAST_COPYING_STEP: f64 = 0.9;

/// A picture is painted in squares of this many pixels a side.
const BLOCK: usize = 32;

#[derive(Debug)]
pub struct Picture {
    pub grey: GrayImage,
    /// It covers the same area, perhaps at another resolution.
    pub alpha: Option<GrayImage>,
}

/// Counts the pixels of a page's pictures. Each use of one decodes it again, so a small file could
/// ask for any amount.
#[derive(Default)]
pub struct PixelBudget(f64);

impl PixelBudget {
    pub fn spend(&mut self, pixels: f64) -> Result<(), &'static str> {
        self.0 += pixels;
        if self.0 > MAX_PIXELS as f64 {
            return Err("embedded pictures past the limit on pixels were left out");
        }
        Ok(())
    }
}

impl Picture {
    pub fn new(picture: DynamicImage, colours: &Choice<Colour>) -> Self {
        if !picture.color().has_alpha() {
            return Self {
                grey: raster::grey(picture, colours),
                alpha: None,
            };
        }
        let rgba = picture.into_rgba8();
        let alpha = GrayImage::from_fn(rgba.width(), rgba.height(), |x, y| Luma([rgba[(x, y)][3]]));
        let opaque = DynamicImage::from(rgba).into_rgb8();
        Self {
            grey: raster::grey(opaque.into(), colours),
            alpha: Some(alpha),
        }
    }

    pub fn size(&self) -> Size {
        size_of(&self.grey)
    }

    /// Paints the pixels of `area` whose centres it covers, so that a scan's strips leave no seams.
    pub(super) fn paint(
        &self,
        to_canvas: Affine,
        is_negative: bool,
        area: IntRect,
        canvas: &mut Pixmap,
    ) {
        let back = to_canvas.inverse();
        let (whole, flip) = (self.size().to_rect(), if is_negative { u8::MAX } else { 0 });
        let grey = Sampler::new(&self.grey, back, whole.size());
        let alpha = self
            .alpha
            .as_ref()
            .map(|alpha| Sampler::new(alpha, back, whole.size()));
        let step = Vec2::new(back.as_coeffs()[0], back.as_coeffs()[1]);
        for block in blocks(area) {
            let [x0, y0, x1, y1] =
                [block.left(), block.top(), block.right(), block.bottom()].map(f64::from);
            let shown = back.transform_rect_bbox(Rect::new(x0, y0, x1, y1));
            let (even_grey, even_alpha) = (
                grey.even(shown),
                alpha.as_ref().map_or(Some(u8::MAX), |own| own.even(shown)),
            );
            match (even_grey, even_alpha) {
                (_, Some(0)) => continue,
                (Some(level), Some(u8::MAX)) if whole.contains_rect(shown) => {
                    let level = level ^ flip;
                    rows(canvas, block)
                        .for_each(|(_, pixels)| pixels.fill([level, level, level, u8::MAX]));
                    continue;
                }
                _ => {}
            }
            for (y, pixels) in rows(canvas, block) {
                let mut point = back * Point::new(x0 + 0.5, f64::from(y) + 0.5);
                for pixel in pixels {
                    if whole.contains(point) {
                        let level = even_grey.unwrap_or_else(|| grey.at(point)) ^ flip;
                        match &alpha {
                            None => *pixel = [level, level, level, u8::MAX],
                            Some(alpha) => {
                                let alpha = even_alpha.unwrap_or_else(|| alpha.at(point));
                                lay_over(pixel, scaled(level, alpha), alpha);
                            }
                        }
                    }
                    point += step;
                }
            }
        }
    }

    /// Whether it is all white, as most tiles of a plotted underlay are.
    pub(super) fn is_blank(&self) -> bool {
        self.grey
            .chunks(BLOCK)
            .all(|levels| are_all(levels, u8::MAX))
    }
}

/// An area in small squares. Most of those show one level of a drawing's picture, and so need no sampling.
fn blocks(area: IntRect) -> impl Iterator<Item = IntRect> {
    let corners = (area.top()..area.bottom())
        .step_by(BLOCK)
        .flat_map(move |y| {
            (area.left()..area.right())
                .step_by(BLOCK)
                .map(move |x| (x, y))
        });
    corners.filter_map(move |(x, y)| {
        IntRect::from_xywh(x, y, BLOCK as u32, BLOCK as u32)?.intersect(&area)
    })
}

#[inline]
fn are_all(levels: &[u8], level: u8) -> bool {
    // With no early end, this compiles to vector instructions.
    levels.iter().fold(0, |odd, own| odd | (own ^ level)) == 0
}

fn size_of(plane: &GrayImage) -> Size {
    Size::new(plane.width().into(), plane.height().into())
}

/// Reads one plane of a picture at the resolution of the canvas.
struct Sampler<'a> {
    plane: &'a GrayImage,
    /// The plane's pixels in one of the picture's.
    stretch: Vec2,
    method: Method,
}

enum Method {
    /// The pixels are the canvas's own, which blending would only blur.
    Nearest,
    Blend,
    /// The mean at these offsets.
    Mean(Vec<Vec2>),
}

impl<'a> Sampler<'a> {
    fn new(plane: &'a GrayImage, back: Affine, picture: Size) -> Self {
        let own = size_of(plane);
        let stretch = Vec2::new(own.width / picture.width, own.height / picture.height);
        let [a, b, c, d, ..] = back
            .then_scale_non_uniform(stretch.x, stretch.y)
            .as_coeffs();
        let (across, down) = (Vec2::new(a, b), Vec2::new(c, d));
        let is_whole = |entry: f64| (entry - entry.round()).abs() < WHOLE;
        let step = norm(across).max(norm(down));
        let method = if step > SPARSE_STEP {
            let count = step.ceil().min(MAX_SAMPLES);
            let shares = || (0..count as u32).map(|index| (f64::from(index) + 0.5) / count - 0.5);
            Method::Mean(
                shares()
                    .flat_map(|x| shares().map(move |y| x * across + y * down))
                    .collect(),
            )
        } else if step > LEAST_COPYING_STEP && [a, b, c, d].into_iter().all(is_whole) {
            Method::Nearest
        } else {
            Method::Blend
        };
        Self {
            plane,
            stretch,
            method,
        }
    }

    /// The level that it has all over an `area` of the picture, if it has only one there.
    fn even(&self, area: Rect) -> Option<u8> {
        let (width, height) = (self.plane.width() as usize, self.plane.height() as usize);
        // Blending reaches a pixel farther.
        let span = |low: f64, high: f64, stretch: f64, size: usize| {
            let [first, last] =
                [low * stretch - 1.0, high * stretch + 1.0].map(|end| (end as usize).min(size - 1));
            first..last + 1
        };
        let (columns, mut rows) = (
            span(area.x0, area.x1, self.stretch.x, width),
            span(area.y0, area.y1, self.stretch.y, height),
        );
        // Sampling a much finer picture reads fewer of its pixels than this would.
        if columns.len() * rows.len() > (16 * BLOCK).pow(2) {
            return None;
        }
        let levels = self.plane.as_raw();
        let level = levels[rows.start * width + columns.start];
        rows.all(|y| are_all(&levels[y * width..][columns.clone()], level))
            .then_some(level)
    }

    #[inline(always)]
    fn at(&self, point: Point) -> u8 {
        let (x, y) = (point.x * self.stretch.x, point.y * self.stretch.y);
        match &self.method {
            Method::Nearest => self.pixel(x as i32, y as i32) as u8,
            Method::Mean(offsets) => {
                let levels = offsets
                    .iter()
                    .map(|by| self.pixel((x + by.x) as i32, (y + by.y) as i32));
                (levels.sum::<u32>() / offsets.len() as u32) as u8
            }
            Method::Blend => {
                let [(column, right), (row, below)] = [x, y].map(|place| {
                    let fixed = (place * 256.0) as i64 - 128;
                    ((fixed >> 8) as i32, (fixed & 255) as u32)
                });
                let blend = |row| {
                    self.pixel(column, row) * (256 - right) + self.pixel(column + 1, row) * right
                };
                ((blend(row) * (256 - below) + blend(row + 1) * below) >> 16) as u8
            }
        }
    }

    #[inline]
    fn pixel(&self, x: i32, y: i32) -> u32 {
        let (width, height) = self.plane.dimensions();
        let (x, y) = (
            (x.max(0) as u32).min(width - 1),
            (y.max(0) as u32).min(height - 1),
        );
        self.plane.as_raw()[y as usize * width as usize + x as usize].into()
    }
}
