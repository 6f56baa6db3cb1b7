//! Solid arrowheads, which each draughtsman sizes and places along the shaft in a way of their own.

use std::ops::Range;

use kurbo::{Point, Vec2};

use crate::geometry::{Curve, distance, heading, polygon, quantile};
use crate::scene::{Mark, Probe};
use crate::trace::is_inked;

/// A head is no longer than this share of its symbol, nor half as wide as this one.
const LONGEST: f64 = 0.36;
const WIDEST: f64 = 0.25;
/// It may slide along its shaft by this share of the longest.
const SLIDE: f64 = 0.8;
/// A triangle is on a stroke if its centre is within this share of its length of it,
const MOST_ASIDE: f64 = 0.3;
/// and the cosine between them is above this.
const LEAST_COSINE: f64 = 0.94;
/// The bare shaft is at least this share of the stretch that is searched,
const BARE_SHARE: f64 = 0.2;
/// and half its width is at most this many pens.
const WIDEST_SHAFT_IN_PENS: f64 = 0.8;
/// A swelling reaches as far as it keeps this share of its height above the shaft.
const FOOT: f64 = 0.35;
/// A head is this many times as wide as its shaft, and this many pixels wider on each side. Less is a scan's noise.
const LEAST_SWELL: f64 = 1.6;
const LEAST_SWELL_IN_PIXELS: f64 = 0.9;
/// A head is longer than this many of its half widths. A crossing stroke is not.
const LEAST_LENGTH: f64 = 0.7;
/// A solid's corners lie this many pens inside the tips of its ink.
const INSET_IN_PENS: f64 = 0.6;
/// A head's ink lies this share of its length towards its base, or more. That of a dot lies in the middle.
const LEAST_LEAN: f64 = 0.015;
/// Widths are measured in steps of this many pixels.
const STEP: f64 = 0.5;

/// A small solid triangle on a stroke.
pub struct Head {
    /// The ends of the stroke, in the order in which it points.
    pub shaft: [Point; 2],
}

impl Head {
    /// The head that `mark` is, among the marks of a symbol of this `size`.
    pub fn of<'a>(mark: &Mark, others: impl Iterator<Item = &'a Mark>, size: f64) -> Option<Self> {
        let Mark::Solid(corners) = mark else {
            return None;
        };
        let &[a, b, c] = &corners[..] else {
            return None;
        };
        let lines = others
            .filter(|other| other.is_body())
            .filter_map(Mark::curve)
            .filter(Curve::is_line);
        let mut pairs = lines.flat_map(|line| {
            [(b, c, a), (c, a, b), (a, b, c)]
                .map(|(one, other, tip)| (line, one.midpoint(other), tip))
        });
        pairs.find_map(|(line, base, tip)| {
            let (length, [from, to]) = (distance(base, tip), line.ends());
            let cosine = heading(from, to).dot(heading(base, tip));
            let is_on = line.aside(polygon::centre(corners)) < MOST_ASIDE * length
                && line.distance(base).min(line.distance(tip)) < length / 2.0;
            (length < LONGEST * size && cosine.abs() > LEAST_COSINE && is_on).then_some(Self {
                shaft: if cosine > 0.0 { [from, to] } else { [to, from] },
            })
        })
    }
}

/// Half the width of the ink at each step along a shaft.
struct Profile {
    halves: Vec<f64>,
    /// Half the width of the bare shaft, and the most that was measured.
    thin: f64,
    widest: f64,
    pen: f64,
}

/// A stretch of a profile that is shaped like a head.
struct Swelling {
    /// The ink that it adds to the shaft.
    weight: f64,
    steps: Range<usize>,
    half_width: f64,
}

impl Profile {
    /// The head that is widest at the step `peak`, if there is one.
    fn head_at(&self, peak: usize) -> Option<Swelling> {
        let (halves, thin) = (&self.halves, self.thin);
        let (half, most) = (halves[peak], halves[peak] + STEP / 2.0);
        let is_wide = |own: &&f64| (thin + FOOT * (half - thin)..most).contains(*own);
        let rise = halves[..peak].iter().rev().take_while(is_wide).count();
        let fall = halves[peak + 1..].iter().take_while(is_wide).count();
        // It may end against much wider ink, such as the stroke that it points at.
        let is_peak = [peak.checked_sub(rise + 1), Some(peak + fall + 1)]
            .into_iter()
            .all(|at| {
                at.and_then(|at| halves.get(at))
                    .is_some_and(|&own| own < most || own > half + 1.0)
            });
        let steps = peak - rise..peak + fall + 1;
        let swells = || halves[steps.clone()].iter().map(|own| own - thin);
        let weight: f64 = swells().sum();
        let last = (steps.len() - 1).max(1) as f64;
        let moment: f64 = (swells().enumerate())
            .map(|(at, swell)| swell * (at as f64 / last - 0.5))
            .sum();
        let is_plump = half >= (LEAST_SWELL * thin).max(thin + LEAST_SWELL_IN_PIXELS)
            && half < self.widest - STEP
            && steps.len() as f64 * STEP >= LEAST_LENGTH * half + self.pen / 2.0;
        (is_peak && is_plump && moment / weight < -LEAST_LEAN).then_some(Swelling {
            weight,
            steps,
            half_width: half,
        })
    }
}

impl Probe<'_> {
    /// The corners of the head that points along `shaft` not far from `near`, if there is one.
    pub(super) fn head_along(
        &self,
        shaft: [Point; 2],
        near: Point,
        size: f64,
    ) -> Option<Vec<Point>> {
        let (line, reach) = (Curve::line(shaft[0], shaft[1]), SLIDE * LONGEST * size);
        let (first, way) = (line.along(near) - reach, heading(shaft[0], shaft[1]));
        let (along, widest) = (|step: usize| first + step as f64 * STEP, WIDEST * size);
        let halves: Vec<f64> = (0..(2.0 * reach / STEP) as usize)
            .map(|step| self.half_width(line.at(along(step)).0, way, widest))
            .collect();
        let mut inked: Vec<f64> = halves.iter().copied().filter(|&half| half > 0.0).collect();
        let profile = Profile {
            thin: quantile(&mut inked, BARE_SHARE)?.min(WIDEST_SHAFT_IN_PENS * self.pen),
            halves,
            widest,
            pen: self.pen,
        };
        let head = (0..profile.halves.len())
            .filter_map(|peak| profile.head_at(peak))
            .max_by(|one, other| one.weight.total_cmp(&other.weight))?;
        let base = line.at(along(head.steps.start) + self.pen / 2.0).0;
        let aside = way.turn_90() * (head.half_width - INSET_IN_PENS * self.pen).max(0.5);
        let tip = base + way * head.steps.len() as f64 * STEP;
        Some(vec![base - aside, base + aside, tip])
    }

    /// Half the width of the ink at `point`, on the narrower side: a stroke that leaves one side makes no head.
    fn half_width(&self, point: Point, way: Vec2, widest: f64) -> f64 {
        let run = |side: f64| {
            let is_in = |&aside: &f64| {
                aside <= widest && is_inked(self.scene.ink(), point + way.turn_90() * side * aside)
            };
            let steps = (1..).map(|step| f64::from(step) * STEP);
            steps.take_while(is_in).last().unwrap_or(0.0)
        };
        let (one, other) = (run(1.0), run(-1.0));
        (one.min(other) + 0.5).min((one + other) / 2.0)
    }
}
