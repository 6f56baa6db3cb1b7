//! Whether a pen ran along a curve, and how wide it was.

use kurbo::{Point, Vec2};

use super::{Probe, QUICK_SAMPLES, Reading};
use crate::geometry::{Curve, quantile};
use crate::trace::{touches, usual_break};

/// The share of a stroke that must be there for it to hold.
const HOLDS: f64 = 0.75;
/// Pixels between the samples of a quick test, and of a measure.
const QUICK_SPACING: f64 = 2.0;
const CLOSE_SPACING: f64 = 1.2;
/// A measure takes this many samples at most.
const CLOSE_SAMPLES: usize = 4 * QUICK_SAMPLES;
/// An end that is out by the slack must not count against a stroke, so up to this share is left off each end.
const MOST_TRIMMED: f64 = 0.25;

/// Plotters and scans thin and swell a thick stroke: it is from this many times its width,
const THINNEST: f64 = 0.62;
/// to this many times, and a pen.
pub const FATTEST: f64 = 1.5;
/// A thick stroke is whole if this share of it has the right width, for junctions widen the rest.
const WHOLE_THICK_SHARE: f64 = 0.6;
/// A pixel of error in the width counts as this much offset: each edge has half of it, and widths vary more than places.
const OFFSET_PER_WIDTH_ERROR: f64 = 0.25;

/// A clear stretch fails once this share of it is inked. Strokes may cross it, so less costs nothing at first.
const CLEAR_FAILS_AT: f64 = 0.95;
/// How fast its reading rises from there as the inked share falls.
const CLEAR_STEEPNESS: f64 = 3.0;

impl Probe<'_> {
    /// The widest that the ink of one thin stroke gets.
    pub(super) fn widest_stroke(&self) -> f64 {
        2.0 * self.pen + 1.0
    }

    pub(super) fn runs_along(&self, curve: &Curve, slack: f64) -> bool {
        let length = curve.length();
        let trim = if curve.is_circle() {
            0.0
        } else {
            (0.5 * slack).min(MOST_TRIMMED * length)
        };
        let count = ((length / QUICK_SPACING) as usize).clamp(2, QUICK_SAMPLES);
        let allowed =
            (count as f64 * (usual_break(self.pen) / length).clamp(1.0 - HOLDS, 0.5)) as usize;
        let mut misses = (curve.stretch(trim, length - trim).samples(count))
            .filter(|&sample| !self.touches(sample, slack));
        misses.nth(allowed).is_none()
    }

    pub(super) fn read_curve(&self, curve: &Curve, slack: f64) -> Reading {
        let length = curve.length();
        let count = ((length / CLOSE_SPACING) as usize).clamp(2, CLOSE_SAMPLES);
        let widest = self.widest_stroke();
        let (mut inked, mut clean, mut offset) = (0.0, 0.0_f64, 0.0);

        for cut in curve
            .samples(count)
            .filter_map(|sample| self.cut(sample, slack, widest + 1.0))
        {
            inked += 1.0;
            if cut.width() <= widest {
                clean += 1.0;
                offset += cut.middle().abs();
            }
        }
        Reading {
            share: inked / count as f64,
            length,
            crowded: (inked - clean) / count as f64,
            offset: offset / clean.max(1.0),
        }
    }

    pub(super) fn read_thick(&self, curve: &Curve, width: f64, slack: f64) -> Reading {
        let reading = self.read_curve(curve, slack);
        let wide_share = self.thick_share(curve, width, slack) / WHOLE_THICK_SHARE;
        Reading {
            share: reading.share.min(wide_share),
            crowded: 0.0,
            offset: self.thick_offset(curve, width, slack),
            ..reading
        }
    }

    /// Lettering may stand anywhere, so it does not count as ink here.
    pub(super) fn read_clear(&self, curve: &Curve, slack: f64) -> Reading {
        let near = |ink, (point, tangent): (Point, Vec2)| {
            touches(ink, point, tangent.turn_90(), slack.min(self.pen / 2.0))
        };
        let drawing = self.scene.drawing();
        let inked = curve
            .samples(QUICK_SAMPLES)
            .filter(|&sample| near(&drawing.ink, sample) && !near(&drawing.lettering, sample));
        let inked_share = inked.count() as f64 / QUICK_SAMPLES as f64;
        Reading::of_paper(CLEAR_STEEPNESS * (CLEAR_FAILS_AT - inked_share))
    }

    /// The share of `curve` where the ink is about `width` wide.
    pub(super) fn thick_share(&self, curve: &Curve, width: f64, slack: f64) -> f64 {
        let (least, most) = (THINNEST * width, FATTEST * width + self.pen);
        let cuts = curve
            .samples(QUICK_SAMPLES)
            .filter_map(|sample| self.cut(sample, slack, most));
        cuts.filter(|cut| (least..=most).contains(&cut.width()))
            .count() as f64
            / QUICK_SAMPLES as f64
    }

    /// How far the edges of the ink along `curve` lie from those of a stroke of `width`, junctions aside.
    fn thick_offset(&self, curve: &Curve, width: f64, slack: f64) -> f64 {
        let cuts = curve
            .samples(QUICK_SAMPLES)
            .filter_map(|sample| self.cut(sample, slack, 2.0 * width));
        let mut offsets: Vec<f64> = cuts
            .map(|cut| {
                let width_error = (cut.width() - width).abs();
                cut.middle().abs().max(OFFSET_PER_WIDTH_ERROR * width_error)
            })
            .collect();
        quantile(&mut offsets, 0.5).unwrap_or(0.0)
    }
}
