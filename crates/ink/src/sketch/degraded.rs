//! Reading a picture of one symbol that is speckled, ragged or broken.

use image::{GrayImage, Luma, imageops};

use super::clean::without_scraps;

use crate::bitmap::Bitmap;
use crate::geometry::quantile;
use crate::trace::{Component, components};

/// A picture with more pinholes and specks of a few pixels than this is read through a blur.
const MOST_SPECKS: usize = 24;
const SPECK: usize = 4;
/// A piece of no more pixels is dust, if there are so many pixels, for each of the picture's side, in pieces this long.
const DUST: usize = 5;
const ENOUGH_STROKES: f64 = 1.0;
const STROKE: f64 = 0.1;
/// The first blur is this many pixels wide, and each next one this many times wider, up to this share of the picture.
const FIRST_BLUR: f64 = 0.8;
const WIDER: f64 = 1.4;
const WIDEST: f64 = 0.016;
/// A blur is wide enough once the ink is in this few pieces, with this few pinholes.
const FEW_PIECES: usize = 16;
const FEW_PINHOLES: usize = 3;
/// And once those pieces hold this many tenths of the ink, the rest being scraps.
const GATHERED_TENTHS: usize = 9;
/// The first blur is never under this share of the picture, as the noise of a large one is coarser.
const NARROWEST: f64 = 1.0 / 600.0;
/// The ink stands clear of noise that reaches less than this share of its darkness.
const MOST_NOISE: f64 = 0.65;
/// Blurred ink is darker than the paper by this share of the darkest, and by this many times most of the noise.
const DARK: f64 = 0.35;
const ABOVE_NOISE: f64 = 3.0;

pub fn is_degraded(ink: &Bitmap, pieces: &[Component]) -> bool {
    let specks = pieces.iter().filter(|piece| piece.area <= SPECK).count();
    pieces.is_empty() || specks + pinholes(ink) > MOST_SPECKS
}

/// The ink of a degraded picture, whose plain threshold gave these pieces.
pub fn mended(grey: &GrayImage, pieces: &[Component]) -> Bitmap {
    let side = f64::from(grey.width().max(grey.height()));
    through_blur(
        without_dust(grey, pieces, side).as_ref().unwrap_or(grey),
        side,
    )
}

/// How many pixels of paper have ink on all four sides.
fn pinholes(ink: &Bitmap) -> usize {
    let in_row = |y: usize| {
        let gaps = ink.runs(y).map(|run| run.end as i32);
        gaps.filter(|&x| {
            [(1, 0), (0, 1), (0, -1)]
                .iter()
                .all(|(dx, dy)| ink.get(x + dx, y as i32 + dy))
        })
        .count()
    };
    (0..ink.height()).map(in_row).sum()
}

/// The picture without the dust on its paper. None if its strokes are mostly dust themselves.
fn without_dust(grey: &GrayImage, pieces: &[Component], side: f64) -> Option<GrayImage> {
    let strokes = pieces
        .iter()
        .filter(|piece| piece.bounds.size().max_side() > STROKE * side);
    (strokes.map(|piece| piece.area).sum::<usize>() as f64 > ENOUGH_STROKES * side).then_some(())?;
    let mut clean = GrayImage::from_pixel(grey.width(), grey.height(), Luma([255]));
    for (y, run) in pieces
        .iter()
        .filter(|piece| piece.area > DUST)
        .flat_map(|piece| &piece.runs)
    {
        run.clone()
            .for_each(|x| clean.put_pixel(x as u32, *y as u32, Luma([0])));
    }
    Some(clean)
}

/// The ink under the narrowest blur that gathers it into a few pieces.
fn through_blur(grey: &GrayImage, side: f64) -> Bitmap {
    let mut width = FIRST_BLUR.max(NARROWEST * side);
    loop {
        let (ink, is_clear) = darker_than_paper(&imageops::blur(grey, width as f32));
        let pieces = components(&ink);
        let total = ink.count();
        let (ink, count) = without_scraps(ink, &pieces);
        let is_smooth = components(&ink.negative())
            .iter()
            .filter(|hole| hole.area <= 2 * SPECK)
            .count()
            <= FEW_PINHOLES;
        width *= WIDER;
        if (is_clear
            && is_smooth
            && count <= FEW_PIECES
            && 10 * ink.count() >= GATHERED_TENTHS * total)
            || width > WIDEST * side
        {
            return ink;
        }
    }
}

/// One pixel in so many is enough to find the levels.
const STRIDE: usize = 7;
/// The shares of the picture that are darker than full ink, than the dark side of the paper's noise, and than paper.
const LEVEL_SHARES: [f64; 3] = [0.003, 0.3, 0.7];
/// In grey levels. With no least depth, the cut of a blank picture would lie in its paper.
const LEAST_DEPTH: f64 = 4.0;

/// With whether the ink stands clear of the noise.
fn darker_than_paper(grey: &GrayImage) -> (Bitmap, bool) {
    let mut levels: Vec<f64> = grey
        .iter()
        .step_by(STRIDE)
        .map(|&level| level.into())
        .collect();
    let [darkest, dim, paper] =
        LEVEL_SHARES.map(|share| quantile(&mut levels, share).unwrap_or_default());
    let (depth, noise) = (paper - darkest, ABOVE_NOISE * (paper - dim));
    let cut = paper
        - noise
            .clamp(DARK * depth, MOST_NOISE * depth)
            .max(LEAST_DEPTH);
    let mut ink = Bitmap::new(grey.width() as usize, grey.height() as usize);
    for (x, y, &Luma([level])) in grey.enumerate_pixels() {
        if f64::from(level) < cut {
            ink.set(x as usize, y as usize, true);
        }
    }
    (ink, noise <= MOST_NOISE * depth)
}
