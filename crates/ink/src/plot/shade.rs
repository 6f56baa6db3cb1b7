//! How dark a page is at each point, and cutting across its strokes. Each stroke is measured against its own tone.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use image::GrayImage;
use kurbo::{Point, Rect, Vec2};

use crate::read::{Deferred, Paths};

/// Paths are painted in tiles of this many pixels a side, and one more for blending.
const TILE: usize = 128;
/// A stroke ends at a dip to this share of its depth, though other ink rises beyond.
const DIP: f32 = 0.8;

/// The darkness of a page, from 0 for white to 255 for black.
#[derive(Debug)]
pub struct Shade(Source);

#[derive(Debug)]
enum Source {
    /// With all ones to turn its levels to darkness, or none for a negative.
    Picture(Deferred<GrayImage>, u8),
    /// Only the tiles that are probed get painted.
    Paths {
        paths: Arc<Paths>,
        columns: usize,
        tiles: Vec<OnceLock<GrayImage>>,
    },
}

/// The pixels of a picture or of one tile.
#[derive(Clone, Copy, Default)]
struct Window<'a> {
    pixels: &'a [u8],
    /// Where its first pixel is on the page.
    corner: [i64; 2],
    /// Its width and height, less the last pixel, which serves only for blending.
    room: [usize; 2],
    flip: u8,
}

/// A point in 65,536ths of a pixel, from the middle of the first.
type Fixed = [i64; 2];
const UNIT: f64 = 65_536.0;
/// This is off any page, and steps from it cannot overflow.
const FAR: i64 = 1 << 50;

#[inline(always)]
fn fixed(point: Point) -> Fixed {
    let of = |length: f64| (((length - 0.5) * UNIT) as i64).clamp(-FAR, FAR);
    [of(point.x), of(point.y)]
}

impl Window<'_> {
    /// The darkness at a point, blended from the four pixels about it.
    #[inline(always)]
    fn at(&self, [x, y]: Fixed) -> Option<f32> {
        let (column, row) = (
            ((x >> 16) - self.corner[0]) as usize,
            ((y >> 16) - self.corner[1]) as usize,
        );
        if column >= self.room[0] || row >= self.room[1] {
            return None;
        }
        let width = self.room[0] + 1;
        let pixels = &self.pixels[row * width + column..][..width + 2];
        let (right, below) = ((x >> 8 & 255) as i32, (y >> 8 & 255) as i32);
        let blend = |at: usize| {
            i32::from(pixels[at] ^ self.flip) * (256 - right)
                + i32::from(pixels[at + 1] ^ self.flip) * right
        };
        Some((blend(0) * (256 - below) + blend(width) * below) as f32 * (1.0 / UNIT as f32))
    }
}

/// A line across the page, in steps of a pixel.
struct Ray<'a> {
    shade: &'a Shade,
    /// Most of the steps lie in this.
    window: Window<'a>,
    start: Fixed,
    way: Fixed,
    paper: f32,
}

impl Ray<'_> {
    /// How much darker than the paper it is, so many steps on.
    #[inline(always)]
    fn depth(&self, steps: i32) -> f32 {
        let ([x, y], [across, down]) = (self.start, self.way);
        let point = [x + across * i64::from(steps), y + down * i64::from(steps)];
        self.window
            .at(point)
            .unwrap_or_else(|| self.shade.at_fixed(point))
            - self.paper
    }
}

/// The ink met on a cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// Its two edges, as offsets along the cut. One that lies out of reach is infinite.
    pub edges: [f64; 2],
    /// How much darker than the paper it is.
    pub depth: f32,
}

impl Shade {
    pub(super) fn of_picture(grey: &Deferred<GrayImage>, is_negative: bool) -> Self {
        Self(Source::Picture(
            grey.clone(),
            if is_negative { 0 } else { u8::MAX },
        ))
    }

    pub(super) fn of_paths(paths: &Arc<Paths>) -> Self {
        let [columns, rows] =
            [paths.size.width, paths.size.height].map(|side| (side as usize).div_ceil(TILE));
        Self(Source::Paths {
            paths: Arc::clone(paths),
            columns,
            tiles: (0..columns * rows).map(|_| OnceLock::new()).collect(),
        })
    }

    #[inline(always)]
    fn window(&self, [x, y]: Fixed) -> Window<'_> {
        let (picture, corner, flip) = match &self.0 {
            Source::Picture(grey, flip) => (&**grey, [0, 0], *flip),
            Source::Paths {
                paths,
                columns,
                tiles,
            } => {
                let [across, down] = [(x >> 16) as usize / TILE, (y >> 16) as usize / TILE];
                if across >= *columns || down.saturating_mul(*columns) >= tiles.len() {
                    return Window::default();
                }
                let corner = [(across * TILE) as i64, (down * TILE) as i64];
                let tile = tiles[down * columns + across].get_or_init(|| {
                    let side = TILE as f64 + 1.0;
                    paths.paint_tile(Rect::from_origin_size(
                        (corner[0] as f64, corner[1] as f64),
                        (side, side),
                    ))
                });
                (tile, corner, u8::MAX)
            }
        };
        Window {
            pixels: picture.as_raw(),
            corner,
            room: [
                picture.width().saturating_sub(1) as usize,
                picture.height().saturating_sub(1) as usize,
            ],
            flip,
        }
    }

    /// The darkness at a point. Off the page it is white.
    #[inline]
    pub fn at(&self, point: Point) -> f32 {
        self.at_fixed(fixed(point))
    }

    #[inline(never)]
    fn at_fixed(&self, point: Fixed) -> f32 {
        self.window(point).at(point).unwrap_or(0.0)
    }

    /// How many of some pixels in row `y` are darker than `least`.
    pub fn count_darker(&self, y: i64, columns: Range<i64>, least: f32) -> usize {
        let (mut x, mut count) = (columns.start.max(0), 0);
        while x < columns.end {
            let Window {
                pixels,
                corner,
                room,
                flip,
            } = self.window([x << 16, y << 16]);
            let (column, row) = ((x - corner[0]) as usize, (y - corner[1]) as usize);
            if column >= room[0] || row >= room[1] {
                break;
            }
            let length = ((columns.end - x) as usize).min(room[0] - column);
            let levels = pixels[row * (room[0] + 1) + column..][..length].iter();
            count += levels.filter(|&&level| level ^ flip > least as u8).count();
            x += length as i64;
        }
        count
    }

    /// The ink nearest to `point` along `normal` and within `slack`, followed to `reach` from the point.
    ///
    /// Ink is darker than `paper` by `faintest` or more. Its edges lie at half its own depth.
    #[inline]
    pub fn cut(
        &self,
        (point, normal): (Point, Vec2),
        [slack, reach]: [f64; 2],
        [paper, faintest]: [f32; 2],
    ) -> Option<Cut> {
        let start = fixed(point);
        let ray = Ray {
            shade: self,
            window: self.window(start),
            start,
            way: [
                i64::from((normal.x * UNIT) as i32),
                i64::from((normal.y * UNIT) as i32),
            ],
            paper,
        };
        let (slack, reach) = ((slack + 0.5) as i32, reach as i32);
        let (mut top, mut depth, mut searched) = (0, ray.depth(0), 0);
        while depth < faintest {
            if searched >= slack {
                return None;
            }
            searched += 1;
            let (before, after) = (ray.depth(-searched), ray.depth(searched));
            (top, depth) = if before > after {
                (-searched, before)
            } else {
                (searched, after)
            };
        }
        let mut beside = [ray.depth(top - 1), ray.depth(top + 1)];
        let rising = usize::from(beside[1] > beside[0]);
        let step = [-1, 1][rising];
        while beside[rising] > depth && top.abs() <= reach {
            (top, beside[1 - rising], depth) = (top + step, depth, beside[rising]);
            beside[rising] = ray.depth(top + step);
        }
        let mut edges = [0.0; 2];
        for ((edge, step), mut next) in edges.iter_mut().zip([-1, 1]).zip(beside) {
            let (mut at, mut last) = (top, depth);
            *edge = loop {
                if next < depth / 2.0 {
                    break f64::from(
                        at as f32 + step as f32 * (last - depth / 2.0) / (last - next),
                    );
                }
                if last < DIP * depth && next > last {
                    break at.into();
                }
                (at, last) = (at + step, next);
                if at * step > reach {
                    break f64::from(step) * f64::INFINITY;
                }
                next = ray.depth(at + step);
            };
        }
        Some(Cut { edges, depth })
    }
}
