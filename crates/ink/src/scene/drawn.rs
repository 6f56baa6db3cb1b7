//! The pixels that marks stand for on a traced page.

use super::probe::FATTEST;
use super::{Mark, Patch, Probe, mark};
use crate::geometry::{Curve, quantile};

/// The ink of a thin mark is at most this many pens wide.
const WIDEST_IN_PENS: f64 = 2.5;
/// A mark's ink is ragged by a pixel, or by this many pens.
const MARGIN_IN_PENS: f64 = 0.35;
/// Junctions only widen a stroke, so its width is taken a little below the median.
const WIDTH_QUANTILE: f64 = 0.4;

impl Probe<'_> {
    /// The ink that `marks` explain.
    pub fn ink_of(&self, marks: &[Mark]) -> Patch {
        let widest = marks.iter().map(Mark::half_width).fold(self.pen, f64::max);
        let reach = FATTEST * widest + self.widest_thin_mark() + 2.0;
        let mut patch = Patch::new(self.scene.ink(), mark::bounds(marks).inflate(reach, reach));
        marks.iter().for_each(|mark| self.draw(&mut patch, mark));
        patch.filtered(self.scene.ink(), true)
    }

    /// Adds to `patch` the pixels that the ink of `mark` may cover.
    pub fn draw(&self, patch: &mut Patch, mark: &Mark) {
        let margin = self.margin();
        if let Mark::Solid(_) = mark {
            patch.draw_mark(mark, self.pen + margin);
        } else if let Some(curve) = mark.curve() {
            let widest = if let Mark::Thick(_, width) = mark {
                FATTEST * width
            } else {
                self.widest_thin_mark()
            };
            patch.draw(&curve, self.width_of(&curve, widest) + margin);
        }
    }

    pub fn widest_thin_mark(&self) -> f64 {
        WIDEST_IN_PENS * self.pen
    }

    fn margin(&self) -> f64 {
        (MARGIN_IN_PENS * self.pen).max(1.0)
    }

    /// The width of the stroke along `curve`, where it is no more than `widest`.
    pub fn width_of(&self, curve: &Curve, widest: f64) -> f64 {
        const SAMPLES: usize = 9;
        let cuts =
            (curve.samples(SAMPLES)).filter_map(|sample| self.cut(sample, self.margin(), widest));
        let mut widths: Vec<f64> = cuts
            .map(|cut| cut.width())
            .filter(|&width| width <= widest)
            .collect();
        quantile(&mut widths, WIDTH_QUANTILE).unwrap_or(self.pen)
    }
}
