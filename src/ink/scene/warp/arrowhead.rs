//! Solid arrowheads, which each draughtsman sizes and places along the shaft in a way of their own.

use kurbo::Point;

use crate::ink::geometry::{Curve, distance, heading, polygon, quantile};
use crate::ink::scene::{Mark, Probe};
use crate::ink::trace::is_inked;

/// A head is no longer than this share of its symbol, and may slide about as far.
const LONGEST: f64 = 0.36;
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
            let is_on = line.aside(polygon::centre(corners)) < 0.3 * length
                && line.distance(base).min(line.distance(tip)) < 0.5 * length;
            (length < LONGEST * size && cosine.abs() > 0.94 && is_on).then_some(Self {
                shaft: if cosine > 0.0 { [from, to] } else { [to, from] },
            })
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
        let (line, reach) = (Curve::line(shaft[0], shaft[1]), 0.8 * LONGEST * size);
        let (first, way) = (line.along(near) - reach, heading(shaft[0], shaft[1]));
        let widest = 0.25 * size;
        // Half the width, on the narrower side: a stroke that leaves one side makes no head.
        let half_width = |step: usize| {
            let point = line.at(first + step as f64 * STEP).0;
            let run = |side: f64| {
                let steps = (1..)
                    .map(|step| f64::from(step) * STEP)
                    .take_while(|&aside| aside <= widest);
                steps
                    .take_while(|&aside| {
                        is_inked(self.scene.ink(), point + way.turn_90() * side * aside)
                    })
                    .last()
                    .unwrap_or(0.0)
            };
            let (one, other) = (run(1.0), run(-1.0));
            (one.min(other) + 0.5).min((one + other) / 2.0)
        };
        let halves: Vec<f64> = (0..(2.0 * reach / STEP) as usize).map(half_width).collect();
        let mut inked: Vec<f64> = halves.iter().copied().filter(|&half| half > 0.0).collect();
        let thin = quantile(&mut inked, 0.2)?.min(0.8 * self.pen);
        let head = |peak: usize| {
            let (half, most) = (halves[peak], halves[peak] + STEP / 2.0);
            let is_wide = |own: &&f64| (thin + 0.35 * (half - thin)..most).contains(*own);
            let rise = halves[..peak].iter().rev().take_while(is_wide).count();
            let fall = halves[peak + 1..].iter().take_while(is_wide).count();
            let is_peak = [peak.checked_sub(rise + 1), Some(peak + fall + 1)]
                .into_iter()
                .all(|at| {
                    at.and_then(|at| halves.get(at))
                        .is_some_and(|&own| own < most || own > half + 1.0)
                });
            let span = &halves[peak - rise..=peak + fall];
            let weight: f64 = span.iter().map(|own| own - thin).sum();
            let moment: f64 = span
                .iter()
                .enumerate()
                .map(|(at, own)| (own - thin) * (at as f64 / (span.len() - 1).max(1) as f64 - 0.5))
                .sum();
            let is_plump = half >= (1.6 * thin).max(thin + 0.9)
                && half < widest - STEP
                && span.len() as f64 * STEP >= 0.7 * half + 0.5 * self.pen;
            (is_peak && is_plump && moment / weight < -LEAST_LEAN).then_some((
                weight,
                peak - rise,
                span.len(),
                half,
            ))
        };
        let (_, base, length, half) = (0..halves.len())
            .filter_map(head)
            .max_by(|one, other| one.0.total_cmp(&other.0))?;
        let base = line.at(first + base as f64 * STEP + self.pen / 2.0).0;
        let aside = way.turn_90() * (half - 0.6 * self.pen).max(0.5);
        Some(vec![
            base - aside,
            base + aside,
            base + way * length as f64 * STEP,
        ])
    }
}
