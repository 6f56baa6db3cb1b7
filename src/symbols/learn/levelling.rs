//! Giving each stroke of an example the same contrast, so that a pale or thin one is traced as well as a black one.

use image::GrayImage;

/// Ink is at least this share as deep as the example's deepest. Anything fainter is a tint or a flaw of the paper.
const FAINTEST: f32 = 0.17;

/// `grey` as black ink on white, with the edge of each stroke at half its own depth.
///
/// A stroke's depth is looked for within `reach` pixels.
pub fn levelled(grey: &GrayImage, paper: u8, is_negative: bool, reach: usize) -> GrayImage {
    let depth = |level: u8| {
        if is_negative {
            level.saturating_sub(paper)
        } else {
            paper.saturating_sub(level)
        }
    };
    let depths: Vec<u8> = grey.iter().map(|&level| depth(level)).collect();
    let (width, height) = (grey.width() as usize, grey.height() as usize);
    let nearby = deepest_within(&deepest_within(&depths, width, reach), height, reach);
    let least = 2.0 * FAINTEST * f32::from(depths.iter().copied().max().unwrap_or(0));
    let level = |(own, nearby): (&u8, u8)| {
        if 2.0 * f32::from(*own) > f32::from(nearby).max(least) {
            0
        } else {
            u8::MAX
        }
    };
    GrayImage::from_raw(
        grey.width(),
        grey.height(),
        depths.iter().zip(nearby).map(level).collect(),
    )
    .expect("each pixel gives one level")
}

/// The greatest value within `reach` along each row, with rows and columns exchanged.
fn deepest_within(values: &[u8], width: usize, reach: usize) -> Vec<u8> {
    let deepest = |x: usize, row: &[u8]| {
        row[x.saturating_sub(reach)..width.min(x + reach + 1)]
            .iter()
            .copied()
            .max()
            .unwrap_or(0)
    };
    (0..width)
        .flat_map(|x| values.chunks(width).map(move |row| deepest(x, row)))
        .collect()
}
