//! Where the ink wants each mark to be.

use kurbo::{Line, Point, Vec2};

use crate::geometry::{Curve, distance, heading, polygon};
use crate::scene::{Mark, Probe};

/// The end of a stroke pulls like this share of its length.
const STOP_WEIGHT: f64 = 0.25;
/// A side of a solid triangle or square is cut this often. A disc's sides are short, and cut once.
const CUTS_OF_A_SIDE: u8 = 5;
/// A stroke is cut this many pens apart, but no more than this often.
const SPACING_IN_PENS: f64 = 2.0;
const MOST_CUTS: usize = 6;
/// Another style may use a heavier pen, so ink up to this many pens wide is one stroke.
const WIDEST_IN_PENS: f64 = 3.0;
/// Wider ink may hide a stroke or not, so it counts as this share found.
const FOUND_IN_WIDE_INK: f64 = 0.6;
/// The ink's direction is taken over this many pens and a pixel.
const AHEAD_IN_PENS: f64 = 0.8;
/// Ink that crosses at a slope above this is some other stroke.
const STEEPEST: f64 = 0.6;

/// The ink's wish that the point `share` of the way along a mark's `side` move by `amount` along `way`.
pub struct Pull {
    pub side: usize,
    pub share: f64,
    pub way: Vec2,
    pub amount: f64,
    pub weight: f64,
}

/// A mark's length, and how much of that found ink that runs its way.
#[derive(Default)]
pub struct Support {
    pub length: f64,
    pub found: f64,
}

impl Probe<'_> {
    /// Tells `pull` where the ink wants a mark that now runs through `points`.
    pub(super) fn pulls(
        &self,
        mark: &Mark,
        points: &[Point],
        slack: f64,
        mut pull: impl FnMut(Pull),
    ) -> Support {
        match mark {
            Mark::Stop(_) => {
                let line = Line::new(points[0], points[1]);
                if let Some(overrun) = self.overrun(line, slack) {
                    pull(Pull {
                        side: 0,
                        share: 1.0,
                        way: heading(line.p0, line.p1),
                        amount: overrun,
                        weight: STOP_WEIGHT * distance(line.p0, line.p1),
                    });
                }
                Support::default()
            }
            Mark::Solid(_) => self.pull_rim(points, slack, pull),
            Mark::Clear(_) | Mark::Hollow(_) => Support::default(),
            _ => self.pull_chain(points, slack, pull),
        }
    }

    fn pull_rim(&self, corners: &[Point], slack: f64, mut pull: impl FnMut(Pull)) -> Support {
        let mut support = Support::default();
        let clockwise = polygon::signed_area(corners) > 0.0;
        let count = if corners.len() > 4 { 1 } else { CUTS_OF_A_SIDE };
        for (side, (from, to)) in polygon::sides(corners).enumerate() {
            let outward = heading(from, to).turn_90() * if clockwise { -1.0 } else { 1.0 };
            let weight = distance(from, to) / f64::from(count);
            for share in (0..count).map(|step| (f64::from(step) + 0.5) / f64::from(count)) {
                support.length += weight;
                let sample = (from.lerp(to, share), -outward.turn_90());
                let Some(cut) = self.cut_rim(sample, slack) else {
                    continue;
                };
                support.found += weight;
                if let Some(amount) = self.rim_offset(&cut, slack) {
                    pull(Pull {
                        side,
                        share,
                        way: outward,
                        amount,
                        weight,
                    });
                }
            }
        }
        support
    }

    fn pull_chain(&self, points: &[Point], slack: f64, mut pull: impl FnMut(Pull)) -> Support {
        let mut support = Support::default();
        let widest = WIDEST_IN_PENS * self.pen + 1.0;
        let ahead = AHEAD_IN_PENS * self.pen + 1.0;
        let fewest = if points.len() > 2 { 1 } else { 2 };
        for (side, ends) in points.windows(2).enumerate() {
            let line = Curve::line(ends[0], ends[1]);
            let count =
                ((line.length() / (SPACING_IN_PENS * self.pen)) as usize).clamp(fewest, MOST_CUTS);
            let weight = line.length() / count as f64;
            for (step, (point, way)) in line.samples(count).enumerate() {
                support.length += weight;
                let Some(cut) = self.cut((point, way), slack, widest) else {
                    continue;
                };
                if cut.width() > widest {
                    support.found += FOUND_IN_WIDE_INK * weight;
                    continue;
                }
                let on = point + way.turn_90() * cut.middle();
                let inwards = way * ahead * if 2 * step < count { 1.0 } else { -1.0 };
                let next = self.cut((on + inwards, way), ahead / 2.0, widest);
                if next.is_some_and(|next| next.middle().abs() <= STEEPEST * ahead) {
                    support.found += weight;
                    pull(Pull {
                        side,
                        share: (step as f64 + 0.5) / count as f64,
                        way: way.turn_90(),
                        amount: cut.middle(),
                        weight,
                    });
                }
            }
        }
        support
    }
}
