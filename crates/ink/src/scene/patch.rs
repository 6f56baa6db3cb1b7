//! A set of a page's pixels that lie close together.

use kurbo::{Affine, Point, Rect, Vec2};

use super::Mark;
use crate::bitmap::Bitmap;
use crate::geometry::{Curve, polygon};
use crate::trace::{is_inked, paint, pixel};

/// A window on a page, aligned to the page's words so that sets combine 64 pixels at a time.
#[derive(Clone, Debug)]
pub struct Patch {
    first_word: usize,
    top: usize,
    bits: Bitmap,
}

impl Patch {
    /// An empty patch that can hold the part of `area` that is on `page`.
    pub fn new(page: &Bitmap, area: Rect) -> Self {
        Self::on([page.width(), page.height()], area)
    }

    /// The same for a page of this width and height.
    pub fn on([width, height]: [usize; 2], area: Rect) -> Self {
        let span = |low: f64, high: f64, size: usize| {
            let first = (low.max(0.0) as usize).min(size.saturating_sub(1));
            (
                first,
                (high.max(0.0) as usize + 1).clamp(first + 1, size.max(1)),
            )
        };
        let ((left, right), (top, bottom)) = (
            span(area.x0, area.x1, width),
            span(area.y0, area.y1, height),
        );
        Self {
            first_word: left / 64,
            top,
            bits: Bitmap::new(right - left / 64 * 64, bottom - top),
        }
    }

    fn corner(&self) -> Vec2 {
        Vec2::new((self.first_word * 64) as f64, self.top as f64)
    }

    /// Adds the pixels under a pen of `width` along `curve`.
    pub fn draw(&mut self, curve: &Curve, width: f64) {
        let local = curve.mapped(Affine::translate(-self.corner()));
        paint(&mut self.bits, &local, width);
    }

    /// Adds the ink that `mark` asks for, as a pen of this width would draw it.
    pub fn draw_mark(&mut self, mark: &Mark, pen: f64) {
        if let Mark::Solid(corners) = mark {
            self.fill(corners);
            polygon::lines(corners).for_each(|side| self.draw(&side, pen));
        } else if let Some(curve) = mark.curve() {
            self.draw(&curve, pen.max(2.0 * mark.half_width()));
        }
    }

    /// Adds the pixels whose centres are inside a polygon.
    pub fn fill(&mut self, corners: &[Point]) {
        let (corner, width) = (self.corner(), self.bits.width() as i32);
        let mut crossings = Vec::new();
        for row in 0..self.bits.height() {
            let y = row as f64 + corner.y + 0.5;
            let crossed = polygon::sides(corners).filter(|(from, to)| (from.y > y) != (to.y > y));
            crossings.clear();
            crossings.extend(crossed.map(|(from, to)| {
                pixel(from.lerp(to, (y - from.y) / (to.y - from.y)).x - corner.x + 0.5)
                    .clamp(0, width) as usize
            }));
            crossings.sort_unstable();
            for span in crossings.chunks_exact(2) {
                self.bits.set_run(row, span[0]..span[1], true);
            }
        }
    }

    /// Whether it has the pixel that holds a point of the page.
    pub fn contains(&self, point: Point) -> bool {
        is_inked(&self.bits, point - self.corner())
    }

    pub fn count(&self) -> usize {
        self.bits.count()
    }

    /// Each word of the patch beside the same word of `page`.
    fn beside<'a>(&'a self, page: &'a Bitmap) -> impl Iterator<Item = (u64, u64)> + 'a {
        (0..self.bits.height()).flat_map(move |y| {
            self.bits
                .row(y)
                .iter()
                .copied()
                .zip(page.row(self.top + y)[self.first_word..].iter().copied())
        })
    }

    /// How many of the pixels are set in `page`.
    pub fn count_in(&self, page: &Bitmap) -> usize {
        self.beside(page)
            .map(|(own, other)| (own & other).count_ones() as usize)
            .sum()
    }

    /// The pixels that are set in `page`, or with `set` false those that are not.
    pub fn filtered(mut self, page: &Bitmap, set: bool) -> Self {
        let words: Vec<u64> = self
            .beside(page)
            .map(|(own, other)| own & if set { other } else { !other })
            .collect();
        self.bits.words_mut().copy_from_slice(&words);
        self
    }

    /// The pixels that are not in `other`, which has the same window.
    pub fn without(mut self, other: &Self) -> Self {
        crate::trace::subtract(&mut self.bits, &other.bits);
        self
    }

    /// Sets the pixels in `page`.
    pub fn stamp(&self, page: &mut Bitmap) {
        for y in 0..self.bits.height() {
            let row = &mut page.row_mut(self.top + y)[self.first_word..];
            row.iter_mut()
                .zip(self.bits.row(y))
                .for_each(|(word, own)| *word |= own);
        }
    }
}
