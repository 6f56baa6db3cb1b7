//! Growing a piece of skeleton along the ink into a whole stroke.
//!
//! A skeleton bends at every junction and is cut at many. The ink itself is not, so a piece is only
//! a seed: its curve is fitted to the middles of clean sections, and runs on while there is ink.

use std::f64::consts::TAU;

use kurbo::Point;

use super::Stroke;
use super::section::{Section, pixel, section};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Arc, Curve, Moments, quantile};

/// No stroke is wider than this many pens; wider ink is only a fill.
pub const WIDEST_IN_PENS: f64 = 9.0;
/// A seed is cut this often at most.
const MOST_CUTS: usize = 200;

/// Junctions only ever widen a section, so a stroke's own width is among the lower ones.
const OWN_WIDTH_QUANTILE: f64 = 0.35;
/// A skeleton may lie a pixel and this share of the width from the middle of its stroke.
const SEED_DRIFT: f64 = 0.3;
/// The share of even sections that a wide seed needs, since it may as well be a blot.
const LEAST_EVEN_IF_WIDE: f64 = 0.55;
/// The same for a thin seed, which junctions may mostly hide.
const LEAST_EVEN: f64 = 0.3;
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
/// An arc is a circle if its gap is less than its two caps would hide,
const CLOSING_IN_WIDTHS: f64 = 1.5;
/// and this many radians more, which a junction may take.
const CLOSING_ANGLE: f64 = 0.25;
/// An arc is painted in one pass if it has no more pixels across than this,
const WIDEST_PASS: f64 = 4.0;
/// or than this share of its radius.
const WIDEST_PASS_SHARE: f64 = 0.2;
/// Pixels between the spans of an arc, whose outer edge is longer than its middle.
const ARC_SPACING: f64 = 0.6;

/// The stroke that `seed` is part of, or `None` if the ink there has no even width.
pub fn grow(ink: &Bitmap, seed: Curve, pen: f64, longest_break: f64) -> Option<Stroke> {
    let cuts = (seed.length() as usize).clamp(3, MOST_CUTS);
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
    if even_share
        < if width > 2.0 * pen {
            LEAST_EVEN_IF_WIDE
        } else {
            LEAST_EVEN
        }
    {
        return None;
    }
    // A few even sections in a huddle give a worse heading than the skeleton does.
    if even_share > 0.5 {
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
            if self.middles.count() as f64 > (0.5 * self.curve.length()).min(MOST_CUTS as f64 / 2.0)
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
        let longest_break = self.longest_break.min(0.5 * self.curve.length());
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

/// Inks a stroke of `width` with square ends along `curve`.
pub fn paint(bitmap: &mut Bitmap, curve: &Curve, width: f64) {
    // Spans along rows and columns would leave holes in a wide, tight arc.
    if let Curve::Arc(arc) = *curve
        && width > WIDEST_PASS.max(WIDEST_PASS_SHARE * arc.radius)
    {
        let passes = (width / 2.0).ceil() as usize;
        for radius in (0..=passes)
            .map(|pass| arc.radius + (width - 3.0) * (pass as f64 / passes as f64 - 0.5))
        {
            paint(
                bitmap,
                &Curve::Arc(Arc {
                    radius: radius.max(0.5),
                    ..arc
                }),
                3.0,
            );
        }
        return;
    }
    let half = width / 2.0;
    let whole = curve.stretch(-half, curve.length() + half);
    let spacing = if curve.is_line() { 1.0 } else { ARC_SPACING };
    for (point, tangent) in whole.samples((whole.length() / spacing) as usize + 1) {
        let reach = half / tangent.x.abs().max(tangent.y.abs());
        let (reach_x, reach_y) = if tangent.x.abs() > tangent.y.abs() {
            (0.0, reach)
        } else {
            (reach, 0.0)
        };
        let span = |middle: f64, reach: f64, size: usize| {
            pixel(middle - reach).max(0) as usize
                ..(pixel(middle + reach) + 1).clamp(0, size as i32) as usize
        };
        for y in span(point.y, reach_y, bitmap.height()) {
            for x in span(point.x, reach_x, bitmap.width()) {
                bitmap.set(x, y, true);
            }
        }
    }
}
