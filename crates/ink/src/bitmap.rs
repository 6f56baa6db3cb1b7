//! A picture of ink and paper, one bit a pixel.

use std::ops::Range;

use kurbo::{Point, Rect};

const WORD_BITS: usize = u64::BITS as usize;

/// A column and a row, which may lie off the picture.
pub type Pixel = (i32, i32);

/// The middle of a pixel.
#[inline]
pub fn middle((x, y): Pixel) -> Point {
    Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
}

/// Packed rows of pixels, where a set bit is ink.
///
/// Pixel `x` of a row is bit `x % 64` of word `x / 64`. The bits past a row's end are always zero,
/// and whoever writes whole words must keep them so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    width: usize,
    height: usize,
    stride: usize,
    words: Vec<u64>,
}

impl Bitmap {
    /// Blank paper.
    pub fn new(width: usize, height: usize) -> Self {
        let stride = width.div_ceil(WORD_BITS);
        Self {
            width,
            height,
            stride,
            words: vec![0; stride * height],
        }
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Words in a row.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// Every row, top first.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Every row, top first, for writing.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The words of row `y`.
    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride..][..self.stride]
    }

    /// The words of row `y`, for writing.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[y * self.stride..][..self.stride]
    }

    /// Whether a pixel is ink. Everything outside the picture is paper.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> bool {
        // A negative number wraps to a huge one, so one comparison tests both edges.
        let (x, y) = (x as usize, y as usize);
        x < self.width
            && y < self.height
            && self.words[y * self.stride + x / WORD_BITS] >> (x % WORD_BITS) & 1 == 1
    }

    /// Whether any pixel of row `y` from `first` to `last` is ink. They may lie off the page.
    #[inline]
    pub fn any_in_row(&self, y: i32, first: i32, last: i32) -> bool {
        let (first, last) = (first.max(0), last.min(self.width as i32 - 1));
        if y as usize >= self.height || first > last {
            return false;
        }
        let (row, first, last) = (self.row(y as usize), first as usize, last as usize);
        (first / 64..last / 64 + 1).any(|word| {
            let from = u64::MAX << first.saturating_sub(64 * word);
            let to = u64::MAX >> (64 * word + 63).saturating_sub(last);
            row[word] & from & to != 0
        })
    }

    /// The same for column `x`.
    #[inline]
    pub fn any_in_column(&self, x: i32, first: i32, last: i32) -> bool {
        let (first, last) = (first.max(0), last.min(self.height as i32 - 1));
        if x as usize >= self.width || first > last {
            return false;
        }
        let word = |y: usize| self.words[y * self.stride + x as usize / 64];
        (first as usize..last as usize + 1).fold(0, |all, y| all | word(y)) >> (x % 64) & 1 != 0
    }

    /// Inks or clears a pixel, which must lie in the picture.
    #[inline]
    pub fn set(&mut self, x: usize, y: usize, ink: bool) {
        assert!(x < self.width, "column {x} is outside the bitmap");
        paint(
            &mut self.row_mut(y)[x / WORD_BITS],
            1 << (x % WORD_BITS),
            ink,
        );
    }

    /// The number of inked pixels.
    pub fn count(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// The unbroken stretches of ink in row `y`, left to right.
    #[inline]
    pub fn runs(&self, y: usize) -> impl Iterator<Item = Range<usize>> {
        let row = self.row(y);
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = next_pixel(row, end, true)?;
            end = next_pixel(row, start, false).unwrap_or(self.width);
            Some(start..end)
        })
    }

    /// The inked pixels, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        (0..self.height).flat_map(|y| self.runs(y).flatten().map(move |x| (x as i32, y as i32)))
    }

    /// Ink for paper, and paper for ink.
    pub fn negative(&self) -> Self {
        let mut negative = Self::new(self.width, self.height);
        (0..self.height).for_each(|y| negative.set_run(y, 0..self.width, true));
        for (word, own) in negative.words.iter_mut().zip(&self.words) {
            *word &= !own;
        }
        negative
    }

    /// The part within `area`, whose corners are whole pixels and may lie off the picture.
    pub fn cropped(&self, area: Rect) -> Self {
        let mut part = Self::new(area.width() as usize, area.height() as usize);
        for y in 0..part.height {
            for x in 0..part.width {
                if self.get(area.x0 as i32 + x as i32, area.y0 as i32 + y as i32) {
                    part.set(x, y, true);
                }
            }
        }
        part
    }

    /// Inks or clears a stretch of row `y`, which must lie in the picture.
    #[inline]
    pub fn set_run(&mut self, y: usize, run: Range<usize>, ink: bool) {
        assert!(run.end <= self.width, "{run:?} is outside the bitmap");
        let row = self.row_mut(y);
        let mut x = run.start;
        while x < run.end {
            let offset = x % WORD_BITS;
            let length = (run.end - x).min(WORD_BITS - offset);
            let mask = u64::MAX >> (WORD_BITS - length) << offset;
            paint(&mut row[x / WORD_BITS], mask, ink);
            x += length;
        }
    }
}

#[inline]
fn paint(word: &mut u64, mask: u64, ink: bool) {
    *word = if ink { *word | mask } else { *word & !mask };
}

/// The first pixel at or after `from` that is ink, or that is paper.
#[inline]
fn next_pixel(row: &[u64], from: usize, ink: bool) -> Option<usize> {
    let flip = if ink { 0 } else { u64::MAX };
    let mut index = from / WORD_BITS;
    let mut word = (row.get(index)? ^ flip) & (u64::MAX << (from % WORD_BITS));
    while word == 0 {
        index += 1;
        word = row.get(index)? ^ flip;
    }
    Some(index * WORD_BITS + word.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn everything_outside_is_paper() {
        let mut bitmap = Bitmap::new(64, 2);
        bitmap.words_mut().fill(u64::MAX);

        assert!(bitmap.get(63, 1));
        for (x, y) in [(-1, 0), (0, -1), (64, 0), (0, 2), (i32::MIN, i32::MAX)] {
            assert!(!bitmap.get(x, y));
        }
        assert!(bitmap.runs(0).eq(std::iter::once(0..64)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn runs_and_single_pixels_agree(
            width in 1..200_usize,
            strokes in prop::collection::vec((0..200_usize, 0..150_usize, any::<bool>()), 0..8),
        ) {
            let mut by_run = Bitmap::new(width, 2);
            let mut by_pixel = by_run.clone();
            for (start, length, ink) in strokes {
                let run = start.min(width)..(start + length).min(width);
                run.clone().for_each(|x| by_pixel.set(x, 1, ink));
                by_run.set_run(1, run, ink);
            }
            prop_assert_eq!(&by_run, &by_pixel);

            let runs: Vec<_> = by_run.runs(1).collect();
            let inked: Vec<_> = (0..width).filter(|&x| by_run.get(x as i32, 1)).collect();
            prop_assert!(runs.windows(2).all(|pair| pair[0].end < pair[1].start));
            prop_assert_eq!(by_run.count(), inked.len());
            prop_assert_eq!(runs.into_iter().flatten().collect::<Vec<_>>(), inked);
        }
    }
}
