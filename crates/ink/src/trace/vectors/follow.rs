//! Follows a traced stroke through breaks, gaps and junctions for as long as the ink bears it out.

use std::f64::consts::TAU;

use super::survey::{Paper, Station};
use crate::geometry::{Arc, Curve, Moments};
use crate::trace::pieces::bow;

/// A way is given up when the evidence has fallen this far below its best.
const PATIENCE: f64 = 9.0;

/// Ink beyond a gap must add this much evidence, so that a speck does not lengthen a stroke.
const LEAST_GAIN: f64 = 1.0;

/// Each round may double a stroke's length.
const MOST_ROUNDS: usize = 16;
/// A round that moves the ends by fewer pixels is the last.
const SETTLED: f64 = 2.0;

/// A curve and a width that some ink may be.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    pub curve: Curve,
    pub width: f64,
}

impl Guess {
    /// The same stretch, fitted to the ink under it.
    pub fn refitted(self, stations: &[Station]) -> Option<Self> {
        let cuts = || stations.iter().filter_map(|station| station.plausible());
        let middles: Moments = cuts().map(|cut| cut.middle).collect();
        let width = cuts().map(|cut| cut.width).sum::<f64>() / middles.count() as f64;
        Some(Self {
            curve: middles
                .refit(&self.curve)
                .filter(|_| middles.count() >= 3)?,
            width,
        })
    }

    /// How far an arc bows from its chord.
    pub fn bow(&self) -> f64 {
        match self.curve {
            Curve::Line(_) => 0.0,
            Curve::Arc(arc) => bow(&arc),
        }
    }
}

/// The longest stroke that `seed` may be part of.
pub fn follow(paper: Paper, seed: Guess) -> Option<Guess> {
    let mut guess = seed;
    for _ in 0..MOST_ROUNDS {
        guess = guess.refitted(&paper.survey(&guess.curve, guess.width))?;
        let length = guess.curve.length();
        if guess.curve.is_circle() {
            break;
        }
        let [before, after] = [-1.0, 1.0].map(|way| gain(paper, &guess, way));
        guess.curve = closed(
            guess.curve.stretch(-before, length + after),
            paper.longest_break(),
        );
        if before.abs() + after.abs() < SETTLED {
            break;
        }
    }
    Some(guess)
}

/// The search starts this many widths within the end, or one part in so many of a short stroke, since the end may overshoot.
const BACK_IN_WIDTHS: f64 = 4.0;
const BACK_PARTS: f64 = 3.0;
/// It looks at least this many widths past the longest gap, where the next dash would show.
const BEYOND_IN_WIDTHS: f64 = 3.0;

/// How far the far end (`way` 1) or the near end (-1) should move outward. It may move in.
fn gain(paper: Paper, guess: &Guess, way: f64) -> f64 {
    let length = guess.curve.length();
    let back = (length / BACK_PARTS)
        .min(BACK_IN_WIDTHS * guess.width)
        .floor();
    // A curve is trusted only so far beyond the ink that it was fitted to.
    let leg = (length / 2.0).max(paper.longest_gap() + BEYOND_IN_WIDTHS * guess.width);
    let start = if way > 0.0 { length - back } else { back };
    let (mut sum, mut best, mut reach) = (0.0, 0.0, 0.0);
    let (mut blank, mut hidden, mut has_leapt) = (0.0, 0.0, false);
    for step in (1..=(back + leg) as u32).map(f64::from) {
        let (point, tangent) = guess.curve.at(start + way * step);
        let station = paper.station(point, tangent, guess.width);
        sum += station.evidence();
        (blank, hidden) = match station {
            Station::Gap => (blank + 1.0, hidden),
            _ if station.good().is_some() => (0.0, 0.0),
            _ => (blank, hidden + 1.0),
        };
        has_leapt |= blank > 1.0;
        if sum > best + if has_leapt { LEAST_GAIN } else { 0.0 } {
            (best, reach, has_leapt) = (sum, step, false);
        }
        if sum < best - PATIENCE
            || blank > paper.longest_gap()
            || hidden > 2.0 * paper.longest_gap()
        {
            break;
        }
    }
    reach - back
}

/// The curve, as a whole circle if its ends are within `gap`.
pub fn closed(curve: Curve, gap: f64) -> Curve {
    match curve {
        Curve::Arc(arc) if (TAU - arc.sweep) * arc.radius <= gap.min(arc.radius) => {
            Curve::Arc(Arc::circle(arc.centre, arc.radius))
        }
        open => open,
    }
}
