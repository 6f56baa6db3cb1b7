//! Grey pixels to ink and paper.
//!
//! One pass sums up the picture in tiles, the cuts are chosen on that small grid, and a second
//! pass visits only the tiles that hold ink.
//!
//! A tile's cut lies half way between the paper there and the darkest ink nearby, and clear of the spread of bare paper.
//!
//! | Case | What happens |
//! | --- | --- |
//! | A stroke too thin to reach the cut | Its middle line is kept, one pixel wide |
//! | A mark with under 27% of the depth of the sheet's full ink | Paper |
//! | A patch wider than about 48 pixels and at least 55% as light as the paper | A tint: paper, with the lines on it kept |
//! | A darker patch | Solid ink up to about 200 pixels wide, and at any width if under 30% as light as the paper |
//! | Light ink on a dark ground | Inverted. A picture of up to 600 pixels a side needs a mostly dark rim, since one symbol may be mostly ink |

mod cuts;
mod grid;
mod tiles;

use std::ops::Range;

use image::GrayImage;
use rayon::prelude::*;

use crate::bitmap::Bitmap;
use cuts::Cuts;
use tiles::{TILE, Tiles};

const TILES_PER_WORD: usize = u64::BITS as usize / TILE;

/// Finds the ink, whether it is dark on light paper or light on a dark ground.
///
/// The cut lies half way between the paper and the ink nearby. A stroke too thin to reach it keeps
/// its middle line. A blank page has no ink, even with noise or uneven light.
pub fn threshold(grey: &GrayImage) -> Bitmap {
    ink_of(grey, Pale::Faded).0
}

/// Finds the ink of every tone, each stroke cut at half its own depth. Also tells whether the ground is dark.
pub fn threshold_by_tone(grey: &GrayImage) -> (Bitmap, bool) {
    ink_of(grey, Pale::Ink)
}

/// What a stroke is that is much paler than the ink nearby.
#[derive(Clone, Copy, PartialEq)]
enum Pale {
    /// A thin stroke of the same pen, or else a flaw of the paper.
    Faded,
    /// A stroke of another pen.
    Ink,
}

impl Pale {
    /// A mark with less than this share of the full ink's depth is ringing, ruling or show-through.
    fn faintest(self) -> f32 {
        if self == Self::Ink { 0.14 } else { 0.27 }
    }
}

fn ink_of(grey: &GrayImage, pale: Pale) -> (Bitmap, bool) {
    let (width, height) = (grey.width() as usize, grey.height() as usize);
    let mut ink = Bitmap::new(width, height);
    if width == 0 || height == 0 {
        return (ink, false);
    }
    let mut tiles = Tiles::of(grey);
    let mut picture = Picture {
        pixels: grey,
        width,
        height,
        flip: 0,
        pale,
    };
    if tiles.ground_is_dark(grey) {
        tiles = tiles.inverted();
        picture.flip = u8::MAX;
    }
    let cuts = Cuts::choose(&tiles, tiles.noise(grey), pale.faintest());

    let (stride, columns) = (ink.stride(), tiles.darkest.columns);
    let bands = ink.words_mut().par_chunks_mut(stride * TILE);
    bands.enumerate().for_each(|(band, words)| {
        for column in 0..columns {
            let tile = band * columns + column;
            if tiles.darkest.levels[tile] >= cuts.faint.levels[tile] {
                continue;
            }
            let span = column * TILE..width.min((column + 1) * TILE);
            for (y, row) in (band * TILE..).zip(words.chunks_exact_mut(stride)) {
                let bits = picture.ink_bits(span.clone(), y, &cuts, tile);
                row[column / TILES_PER_WORD] |= u64::from(bits) << (column % TILES_PER_WORD * TILE);
            }
        }
    });
    (ink, picture.flip != 0)
}

/// A picture read so that its ink is dark.
struct Picture<'a> {
    pixels: &'a [u8],
    width: usize,
    height: usize,
    /// All ones to read the negative.
    flip: u8,
    pale: Pale,
}

impl Picture<'_> {
    /// The ink in one row of one tile.
    fn ink_bits(&self, span: Range<usize>, y: usize, cuts: &Cuts, tile: usize) -> u16 {
        let pixels = &self.pixels[y * self.width..][span.clone()];
        let levels: [u8; TILE] = match <[u8; TILE]>::try_from(pixels) {
            Ok(whole) => whole.map(|level| level ^ self.flip),
            Err(_) => {
                std::array::from_fn(|x| pixels.get(x).map_or(u8::MAX, |level| level ^ self.flip))
            }
        };
        let mut ink = bits_below(levels, cuts.sure.levels[tile]);
        let mut faint = bits_below(levels, cuts.faint.levels[tile]) & !ink;
        while faint != 0 {
            let bit = faint.trailing_zeros() as usize;
            faint &= faint - 1;
            let (x, paper) = (span.start + bit, cuts.paper.levels[tile]);
            let middle = match self.pale {
                Pale::Faded => self.is_middle_of_stroke(x, y, paper),
                Pale::Ink => self.is_within_stroke(x, y, paper),
            };
            ink |= u16::from(middle) << bit;
        }
        ink
    }

    /// Whether a pixel is over half as deep as any within two of it, and so is not the fringe of a darker stroke.
    fn is_within_stroke(&self, x: usize, y: usize, paper: u8) -> bool {
        if x < 2 || y < 2 || x + 2 >= self.width || y + 2 >= self.height {
            return false;
        }
        let index = y * self.width + x;
        let depth = |index: usize| u16::from(paper.saturating_sub(self.pixels[index] ^ self.flip));
        let twice = 2 * depth(index);
        [1, self.width, 2, 2 * self.width]
            .into_iter()
            .all(|step| depth(index - step).max(depth(index + step)) < twice)
    }

    /// Whether a pixel is the darkest across a thin stroke, and not the fringe of a thick one.
    fn is_middle_of_stroke(&self, x: usize, y: usize, paper: u8) -> bool {
        let index = y * self.width + x;
        let at = |index: usize| self.pixels[index] ^ self.flip;
        let level = at(index);
        let bank = level.midpoint(paper);
        let is_valley = |step: usize| {
            // Of two equal pixels, only the first is the middle.
            at(index - step) > level
                && at(index + step) >= level
                && at(index - 2 * step).min(at(index + 2 * step)) > bank
        };
        (x >= 2 && x + 2 < self.width && is_valley(1))
            || (y >= 2 && y + 2 < self.height && is_valley(self.width))
    }
}

/// One bit for each level that is below `cut`.
fn bits_below(levels: [u8; TILE], cut: u8) -> u16 {
    /// Multiplying by this gathers the low bit of each of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags = u128::from_le_bytes(levels.map(|level| u8::from(level < cut)));
    let halves = [flags as u64, (flags >> 64) as u64];
    u16::from_le_bytes(halves.map(|half| (half.wrapping_mul(GATHER) >> 56) as u8))
}

#[cfg(test)]
mod tests {
    use image::codecs::jpeg::JpegEncoder;
    use image::imageops;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn picture(width: u32, height: u32, is_ink: impl Fn(u32, u32) -> bool) -> GrayImage {
        GrayImage::from_fn(width, height, |x, y| {
            [if is_ink(x, y) { 0 } else { 255 }].into()
        })
    }

    /// A wall 100 pixels thick, crossed by wires 2 pixels thick.
    fn plan() -> GrayImage {
        picture(701, 403, |x, y| {
            (300..400).contains(&x) || (20..22).contains(&(y % 90))
        })
    }

    /// A JPEG of the picture on grey paper that darkens to the right, with noise of this deviation.
    fn scanned(clean: &GrayImage, noise: f64, seed: u64) -> GrayImage {
        let mut state = seed | 1;
        let mut uniform = || {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            f64::from((state >> 32) as u32) / f64::from(u32::MAX) - 0.5
        };
        let scan = GrayImage::from_fn(clean.width(), clean.height(), |x, y| {
            let light = 0.95 - 0.35 * f64::from(x) / f64::from(clean.width());
            let normal: f64 = (0..12).map(|_| uniform()).sum();
            [((30.0 + 0.88 * f64::from(clean[(x, y)][0])) * light + noise * normal) as u8].into()
        });
        let mut file = Vec::new();
        JpegEncoder::new_with_quality(&mut file, 75)
            .encode_image(&scan)
            .unwrap();
        image::load_from_memory(&file).unwrap().into_luma8()
    }

    /// The number of pixels where the ink found in `shown` is not the black of `truth`.
    fn errors(shown: &GrayImage, truth: &GrayImage) -> usize {
        let ink = threshold(shown);
        let pixels = truth.enumerate_pixels();
        pixels
            .filter(|&(x, y, level)| ink.get(x as i32, y as i32) != (level[0] == 0))
            .count()
    }

    #[test]
    fn black_on_white_and_white_on_black_give_the_same_ink() {
        let mut negative = plan();
        imageops::invert(&mut negative);

        assert_eq!(errors(&plan(), &plan()), 0);
        assert_eq!(errors(&negative, &plan()), 0);
    }

    #[test]
    fn a_solid_of_any_size_stays_solid() {
        for (side, margin) in [(7, 1), (30, 2), (120, 3), (500, 20), (900, 150)] {
            let inside = margin..side - margin;
            let square = picture(side, side, |x, y| {
                inside.contains(&x) && inside.contains(&y)
            });
            assert_eq!(errors(&square, &square), 0, "side {side}");
        }
    }

    #[test]
    fn a_symbol_cropped_to_its_ink_is_not_taken_for_a_negative() {
        let disc = picture(41, 41, |x, y| {
            x.abs_diff(20).pow(2) + y.abs_diff(20).pow(2) <= 420
        });

        assert_eq!(errors(&disc, &disc), 0);
    }

    #[test]
    fn grey_strokes_in_every_tile_are_not_noise() {
        let plates = picture(32, 32, |x, _| x % 12 == 5);
        let mut grey = plates.clone();
        grey.iter_mut().for_each(|level| *level = 150.max(*level));

        assert_eq!(errors(&grey, &plates), 0);
    }

    #[test]
    fn a_broad_tint_is_paper() {
        let wires = picture(400, 400, |_, y| y % 100 == 50);
        let mut tinted = wires.clone();
        for (x, _, level) in tinted.enumerate_pixels_mut() {
            if (110..290).contains(&x) {
                level[0] = level[0].min(170);
            }
        }

        assert_eq!(errors(&tinted, &wires), 0);
    }

    #[test]
    fn a_flat_picture_has_no_ink() {
        for (width, height, level) in [
            (0, 0, 0),
            (1, 1, 0),
            (70, 3, 255),
            (33, 900, 128),
            (64, 64, 0),
        ] {
            assert_eq!(
                threshold(&GrayImage::from_pixel(width, height, [level].into())).count(),
                0
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

        #[test]
        fn a_scan_gives_the_ink_of_its_original(noise in 0.0..8.0, seed: u64) {
            prop_assert!(errors(&scanned(&plan(), noise, seed), &plan()) < 20);
        }

        #[test]
        fn a_blank_scan_has_no_ink(noise in 0.0..10.0, seed: u64, width in prop_oneof![Just(150), Just(650)]) {
            let blank = picture(width, width / 2, |_, _| false);

            prop_assert_eq!(threshold(&scanned(&blank, noise, seed)).count(), 0);
        }

        #[test]
        fn a_smoothed_stroke_is_neither_broken_nor_fattened(width in 0.7..4.0_f64, slope in 0.02..0.9_f64) {
            // The black bar beside it sets the level of full ink.
            let middle = |x: u32| 12.0 + slope * f64::from(x);
            let ink = threshold(&GrayImage::from_fn(100, 120, |x, y| {
                let gap = (f64::from(y) - middle(x)).abs();
                let coverage = if y < 4 { 1.0 } else { (width / 2.0 + 0.5 - gap).clamp(0.0, width.min(1.0)) };
                [(255.0 * (1.0 - coverage)) as u8].into()
            }));

            for x in 0..100 {
                let across = (4..120).filter(|&y| ink.get(x, y)).count() as f64;
                prop_assert!((width.floor().max(1.0)..=width.ceil().max(2.0)).contains(&across), "{across} at {x}");
            }
        }

        #[test]
        fn no_ink_lies_past_a_rows_end(width in 1..140_u32, levels in prop::collection::vec(any::<u8>(), 700)) {
            let ink = threshold(&GrayImage::from_fn(width, 5, |x, y| [levels[(y * 140 + x) as usize]].into()));
            let within = (0..5).flat_map(|y| (0..width as i32).map(move |x| (x, y)));

            prop_assert_eq!(within.filter(|&(x, y)| ink.get(x, y)).count(), ink.count());
        }
    }
}
