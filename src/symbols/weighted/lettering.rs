//! Which regions of a sheet are likely to be handwriting.

use kurbo::Rect;

use super::region::Region;
use crate::ink::geometry::{BoxIndex, quantile};
use crate::ink::trace::components;
use crate::symbols::Sheet;

/// On a sheet with writing, most figures are letters or words. Those under so many pens tall are dots and dashes.
const LEAST_PENS: f64 = 4.0;
/// A region is no letter if it is this many times as tall as the usual figure, or hangs on ink that is this much taller.
const TALLEST: f64 = 2.0;
const TALLEST_WORD: f64 = 3.5;

/// Marks the regions that are of a letter's height and hang on nothing larger.
pub(super) fn mark_writing(regions: &mut [Region], sheet: &Sheet, pen: f64) {
    let mut words = Vec::from_iter(components(sheet.scene.ink()).iter().map(|one| one.bounds));
    let heights = words.iter().map(Rect::height);
    let mut heights = Vec::from_iter(heights.filter(|&height| height > LEAST_PENS * pen));
    let letter = quantile(&mut heights, 0.5).unwrap_or_default();
    words.retain(|figure| figure.height() < TALLEST_WORD * letter);
    let index = BoxIndex::new(words.iter().copied());
    for region in regions {
        let bounds = region.bounds;
        let is_own = |at: usize| {
            words[at]
                .inflate(2.0 * pen, 2.0 * pen)
                .contains_rect(bounds)
        };
        region.is_writing =
            bounds.height() < TALLEST * letter && index.touching(bounds).any(is_own);
    }
}
