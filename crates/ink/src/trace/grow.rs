//! Growing a piece of skeleton along the ink into a whole stroke.
//!
//! A skeleton bends at every junction and is cut at many. The ink itself is not, so a piece is only
//! a seed: its curve is fitted to the middles of clean sections, and runs on while there is ink.

use std::f64::consts::TAU;

use kurbo::Point;

use super::Stroke;
use super::section::{Section, section};
use crate::bitmap::Bitmap;
use crate::geometry::{Arc, Curve, Moments, quantile};

/// No stroke is wider than this many pens; wider ink is only a fill.
pub const WIDEST_IN_PENS: f64 = 9.0;
/// A seed is cut this often at most.
const MOST_CUTS: usize = 200;
/// And at least this often, which a circle needs.
const FEWEST_CUTS: usize = 3;

/// Junctions only ever widen a section, so a stroke's own width is among the lower ones.
const OWN_WIDTH_QUANTILE: f64 = 0.35;
/// A skeleton may lie a pixel and this share of the width from the middle of its stroke.
const SEED_DRIFT: f64 = 0.3;
/// A seed of more pens than this is wide.
const WIDE_IN_PENS: f64 = 2.0;
/// The share of even sections that a wide seed needs, since it may as well be a blot.
const LEAST_EVEN_IF_WIDE: f64 = 0.55;
/// The same for a thin seed, which junctions may mostly hide.
const LEAST_EVEN: f64 = 0.3;
/// With a smaller share of even sections, those in a huddle give a worse heading than the curve has already.
const LEAST_REFITTED: f64 = 0.5;
/// Anything shorter is a dot, and has no heading.
const SHORTEST_IN_WIDTHS: f64 = 0.8;
/// Sections of one stroke differ by a pixel through rounding alone,
const UNEVEN_PIXELS: f64 = 1.05;
/// and in a wide one by this share of its width.
const UNEVEN_SHARE: f64 = 0.2;
/// A stroke runs on at least so far between refits, for less adds nothing to its heading.
const LEG_IN_WIDTHS: f64 = 6.0;
/// Wider ink that lasts longer than this is no crossing, and the stroke ends in it.
const JUNCTION_IN_PENS: f64 = 8.0;
/// A section whose middle lies farther aside than this belongs to a stroke that bends away,
const OFF_CENTRE_PIXELS: f64 = 0.6;
/// or in a wide stroke, farther than this share of its width.
const OFF_CENTRE_SHARE: f64 = 0.12;
/// Taking off a round cap may cost a short stroke only this share of its length.
const MOST_TRIMMED: f64 = 0.25;
/// A break is no longer than this share of its stroke, or a speck would leap to other ink.
const LONGEST_BREAK_SHARE: f64 = 0.5;
/// An arc is a circle if its gap is less than its two caps would hide,
const CLOSING_IN_WIDTHS: f64 = 1.5;
/// and this many radians more, which a junction may take.
const CLOSING_ANGLE: f64 = 0.25;

/// The stroke that `seed` is part of, or `None` if the ink there has no even width.
pub fn grow(ink: &Bitmap, seed: Curve, pen: f64, longest_break: f64) -> Option<Stroke> {
    let cuts = (seed.length() as usize).clamp(FEWEST_CUTS, MOST_CUTS);
    let widest = WIDEST_IN_PENS * pen;
    let sections: Vec<(Point, Section)> = seed
        .samples(cuts)
        .filter_map(|(point, tangent)| {
            let cut = section(ink, point, tangent.turn_90(), 1.0, widest)?;
            Some((point + tangent.turn_90() * cut.middle(), cut))
        })
        .collect();
    let mut widths: Vec<f64> = sections.iter().map(|(_, cut)| cut.width()).collect();
    let width = quantile(&mut widths, OWN_WIDTH_QUANTILE).filter(|&width| width <= widest)?;

    let mut growth = Growth {
        ink,
        pen,
        longest_break,
        curve: seed,
        width,
        middles: Moments::default(),
        width_sum: 0.0,
    };
    for (middle, cut) in sections {
        if growth.is_even(cut) && cut.middle().abs() <= 1.0 + SEED_DRIFT * width {
            growth.take(middle, cut);
        }
    }
    let even_share = growth.middles.count() as f64 / cuts as f64;
    let is_wide = width > WIDE_IN_PENS * pen;
    if even_share
        < if is_wide {
            LEAST_EVEN_IF_WIDE
        } else {
            LEAST_EVEN
        }
    {
        return None;
    }
    if even_share > LEAST_REFITTED {
        growth.curve = growth.middles.refit(&seed).unwrap_or(seed);
    }
    growth.extend(1.0);
    growth.extend(-1.0);
    let curve = growth.closed();
    let width = growth.width_sum / growth.middles.count() as f64;
    (curve.length() >= 2.0_f64.max(SHORTEST_IN_WIDTHS * width)).then_some(Stroke {
        curve,
        width,
        is_edge: false,
    })
}

struct Growth<'a> {
    ink: &'a Bitmap,
    pen: f64,
    longest_break: f64,
    curve: Curve,
    width: f64,
    middles: Moments,
    width_sum: f64,
}

impl Growth<'_> {
    /// How much a section of one stroke may differ from the next.
    fn unevenness(&self) -> f64 {
        UNEVEN_PIXELS.max(UNEVEN_SHARE * self.width)
    }

    fn is_even(&self, cut: Section) -> bool {
        (cut.width() - self.width).abs() <= self.unevenness()
    }

    fn take(&mut self, middle: Point, cut: Section) {
        self.middles.add(middle);
        self.width_sum += cut.width();
    }

    /// Moves the far end (`way` 1) or the near end (-1) to where the stroke stops.
    fn extend(&mut self, way: f64) {
        // Refitting after each leg lets a short seed steer along a long stroke.
        while !self.curve.is_circle() {
            let leg = (self.curve.length() / 2.0).max(LEG_IN_WIDTHS * self.width);
            let (gained, stopped) = self.run_on(way, leg);
            let (before, after) = if way > 0.0 {
                (0.0, gained)
            } else {
                (gained, 0.0)
            };
            self.curve = self.curve.stretch(-before, self.curve.length() + after);
            if self.middles.count() as f64
                > (LEAST_REFITTED * self.curve.length()).min(MOST_CUTS as f64 / 2.0)
            {
                self.curve = self.middles.refit(&self.curve).unwrap_or(self.curve);
            }
            if stopped {
                return;
            }
        }
    }

    /// Follows the ink past one end for about `leg`. Gives the length gained, and whether it ended.
    fn run_on(&mut self, way: f64, leg: f64) -> (f64, bool) {
        let end = if way > 0.0 { self.curve.length() } else { 0.0 };
        let longest_junction = JUNCTION_IN_PENS * self.pen + 2.0 * self.width;
        let longest_break = self
            .longest_break
            .min(LONGEST_BREAK_SHARE * self.curve.length());
        let off_centre = OFF_CENTRE_PIXELS.max(OFF_CENTRE_SHARE * self.width);
        let (mut last_even, mut last_inked, mut bad_steps) = (0.0, 0.0, 0.0);
        for step in (1..).map(f64::from) {
            let (point, tangent) = self.curve.at(end + way * step);
            let normal = tangent.turn_90();
            let Some(cut) = section(self.ink, point, normal, 0.5, self.width + 2.0) else {
                if step - last_even <= longest_break + self.width
                    && self.carries_on(end + way * step, way, longest_break)
                {
                    continue;
                }
                break;
            };
            let is_even = self.is_even(cut);
            if is_even && cut.middle().abs() <= off_centre {
                self.take(point + normal * cut.middle(), cut);
                (last_even, last_inked, bad_steps) = (step, step, 0.0);
                if step >= leg {
                    return (step, false);
                }
            } else if is_even || cut.width() < self.width {
                // The stroke is bending away, or carrying on in a thinner pen.
                bad_steps += 1.0;
                if bad_steps > 2.0 + self.width {
                    return (last_inked, true);
                }
            } else if step - last_even > longest_junction {
                return (last_even + self.pen, true);
            } else {
                last_inked = step;
            }
        }
        let tip = last_inked + bad_steps + 0.5;
        (
            (tip - self.width / 2.0).max(-MOST_TRIMMED * self.curve.length()),
            true,
        )
    }

    /// Whether the same stroke is there again at most `reach` after a break at `along`.
    fn carries_on(&self, along: f64, way: f64, reach: f64) -> bool {
        let is_stroke = |step: usize| {
            let (point, tangent) = self.curve.at(along + way * step as f64);
            section(self.ink, point, tangent.turn_90(), 0.5, self.width + 2.0)
                .is_some_and(|cut| cut.width() <= self.width + self.unevenness())
        };
        (1..=reach as usize).any(|start| (start..start + 2 * self.pen as usize + 2).all(is_stroke))
    }

    /// The curve, as a whole circle if its ends all but meet.
    fn closed(&self) -> Curve {
        match self.curve {
            Curve::Arc(arc)
                if (TAU - arc.sweep) * arc.radius
                    < CLOSING_IN_WIDTHS * self.width + CLOSING_ANGLE * arc.radius =>
            {
                Curve::Arc(Arc::circle(arc.centre, arc.radius))
            }
            open => open,
        }
    }
}
