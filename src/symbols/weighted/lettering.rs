//! Which regions of a sheet are likely to be handwriting.

use kurbo::Rect;

use super::region::Region;
use crate::ink::geometry::{BoxIndex, quantile};
use crate::ink::trace::components;
use crate::symbols::{Rules, Sheet};

/// A region with this share of the area of one about it is likely to be writing in that.
const WRITING_AREA: f64 = 0.125;
/// On a sheet with writing, most figures are letters or words. Those under so many pens tall are dots and dashes.
const LEAST_PENS: f64 = 4.0;
/// A region is no letter if it is this many times as tall as the usual figure, or hangs on ink that is this much taller.
const TALLEST: f64 = 2.0;
const TALLEST_WORD: f64 = 3.5;

impl Rules {
    /// Marks the regions that are of a letter's height and hang on nothing larger, or are small and lie in one that may count.
    pub(super) fn mark_writing(&self, regions: &mut [Region], sheet: &Sheet, pen: f64) {
        let likely = regions
            .iter()
            .filter(|one| self.chance(one) >= self.settings.least_score);
        let shapes: Vec<Rect> = likely.map(|one| one.bounds).collect();
        let mut words: Vec<Rect> = components(sheet.scene.ink())
            .iter()
            .map(|one| one.bounds)
            .collect();
        let mut heights = Vec::from_iter(
            words
                .iter()
                .map(Rect::height)
                .filter(|&height| height > LEAST_PENS * pen),
        );
        let letter = quantile(&mut heights, 0.5).unwrap_or_default();
        words.retain(|figure| figure.height() < TALLEST_WORD * letter);
        let [shape_index, word_index] =
            [&shapes, &words].map(|all| BoxIndex::new(all.iter().copied()));
        for Region {
            bounds, is_writing, ..
        } in regions
        {
            let holds = |about: Rect| {
                about.contains(bounds.center()) && bounds.area() < WRITING_AREA * about.area()
            };
            let is_own = |word: Rect| word.inflate(2.0 * pen, 2.0 * pen).contains_rect(*bounds);
            *is_writing = shape_index.touching(*bounds).any(|at| holds(shapes[at]))
                || (bounds.height() < TALLEST * letter
                    && word_index.touching(*bounds).any(|at| is_own(words[at])));
        }
    }
}
