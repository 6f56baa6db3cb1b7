//! Settles on one reading of each stretch of ink, best first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::dashes;
use super::follow::Guess;
use super::survey::{Paper, Station};
use crate::bitmap::Bitmap;
use crate::geometry::Vector;
use crate::trace::{is_inked, paint};

/// An arc has one more freedom than a line, and must explain this much more to win.
const ARC_HANDICAP: f64 = 3.0;
/// The queue orders whole numbers, so worth is counted in so many parts.
const WORTH_PARTS: f64 = 16.0;

/// The guesses that each explain ink that no better one does, cut down to that ink.
pub fn choose(paper: Paper, mut guesses: Vec<Guess>) -> Vec<Vector> {
    let mut claimed = Bitmap::new(paper.ink.width(), paper.ink.height());
    let rank = |worth: f64, number: usize| ((worth * WORTH_PARTS) as i64, Reverse(number));
    let ranks = guesses.par_iter().enumerate().map(|(number, guess)| {
        rank(
            worth(guess, &paper.survey(&guess.curve, guess.width)),
            number,
        )
    });
    let mut queue = BinaryHeap::from(ranks.collect::<Vec<_>>());
    let mut chosen = Vec::new();
    while let Some((_, Reverse(number))) = queue.pop() {
        let guess = guesses[number];
        let stations = unclaimed(paper, &guess, &claimed);
        let Some((first, last)) = fresh_span(&stations) else {
            continue;
        };
        let step = guess.curve.length() / stations.len() as f64;
        let own = &stations[first..=last];
        let worth = worth(&guess, own);
        if worth < least_worth(paper, &guess) {
            continue;
        }
        // Worth only falls as ink is claimed, so one that still beats the next is the best.
        if queue.peek().is_some_and(|&next| next > rank(worth, number)) {
            queue.push(rank(worth, number));
            continue;
        }
        if !guess.curve.is_circle() {
            guesses[number].curve = guess
                .curve
                .stretch(first as f64 * step, (last + 1) as f64 * step);
        }
        for vector in dashes::styled(paper, guesses[number]) {
            let piece = Guess {
                curve: vector.curve,
                width: vector.width,
            };
            if self::worth(&piece, &unclaimed(paper, &piece, &claimed))
                >= least_worth(paper, &piece)
            {
                paint(
                    &mut claimed,
                    &vector.curve.stretch(
                        vector.width / 2.0,
                        vector.curve.length() - vector.width / 2.0,
                    ),
                    vector.width,
                );
                chosen.push(vector);
            }
        }
    }
    chosen
}

/// The guess's stations, where ink that is already explained only covers it.
fn unclaimed(paper: Paper, guess: &Guess, claimed: &Bitmap) -> Vec<Station> {
    let mut stations = paper.survey(&guess.curve, guess.width);
    for station in &mut stations {
        if matches!(station, Station::Cut(cut) if is_inked(claimed, cut.middle)) {
            *station = Station::Covered;
        }
    }
    stations
}

/// The first and last stations that speak for the guess, in company so that no stray one counts.
fn fresh_span(stations: &[Station]) -> Option<(usize, usize)> {
    let is_good = |pair: &[Station]| pair.iter().all(|station| station.good().is_some());
    Some((
        stations.windows(2).position(is_good)?,
        stations.windows(2).rposition(is_good)? + 1,
    ))
}

fn worth(guess: &Guess, stations: &[Station]) -> f64 {
    let handicap = if guess.curve.is_line() {
        0.0
    } else {
        ARC_HANDICAP
    };
    stations
        .iter()
        .map(|station| station.evidence())
        .sum::<f64>()
        - handicap
}

/// Worth is about a length in pixels. On a clean page a vector needs this share of its width, and this much in any case.
const LEAST_IN_WIDTHS: f64 = 0.5;
const LEAST_WORTH: f64 = 1.5;
/// A poor scan has blots, so there it needs this many pens and this many of its widths.
const POOR_LEAST_IN_PENS: f64 = 2.0;
const POOR_LEAST_IN_WIDTHS: f64 = 1.4;

fn least_worth(paper: Paper, guess: &Guess) -> f64 {
    if paper.is_poor {
        (POOR_LEAST_IN_PENS * paper.pen).max(POOR_LEAST_IN_WIDTHS * guess.width)
    } else {
        (LEAST_IN_WIDTHS * guess.width).max(LEAST_WORTH)
    }
}
