//! Tells a dashed line from a broken one, and from strokes that only happen to be in line.

use std::ops::Range;

use super::follow::{Guess, closed};
use super::survey::{Paper, Station};
use crate::geometry::{LineStyle, Vector, quantile};

/// At least this share of a dashed line is gaps.
const LEAST_GAP_SHARE: f64 = 0.1;

/// A chain line's long dashes are at least this many times as long as its short ones.
const CHAIN_RATIO: f64 = 2.2;

/// In a poor scan a shorter gap is a flaw, and no part of a pattern.
const POOR_GAP_IN_PENS: f64 = 1.6;
/// In a chain line half the marks are dots, so this quantile is a dot,
const SHORT_QUANTILE: f64 = 0.25;
/// and this one a dash.
const LONG_QUANTILE: f64 = 0.65;
/// No dash takes more than this share of its line. An arc that all but closes has gaps too, but all in one place.
const LONGEST_DASH: f64 = 0.5;

/// The guess as one dashed vector, or else as continuous ones between its real gaps.
pub fn styled(paper: Paper, guess: Guess) -> Vec<Vector> {
    let stations = paper.survey(&guess.curve, guess.width);
    let least_gap = if paper.is_poor {
        POOR_GAP_IN_PENS * paper.pen
    } else {
        paper.longest_break()
    };
    let gaps = gaps(&stations, least_gap);
    let vector = |curve, style| Vector {
        curve,
        width: guess.width,
        style,
    };
    if let Some(style) = pattern(&stations, &gaps) {
        return vec![vector(closed(guess.curve, paper.longest_gap()), style)];
    }
    let real: Vec<_> = gaps
        .into_iter()
        .filter(|gap| gap.len() as f64 > paper.longest_break())
        .collect();
    if real.is_empty() {
        return vec![vector(guess.curve, LineStyle::Continuous)];
    }
    let mut pieces = between(&real, stations.len());
    if guess.curve.is_circle() {
        let first = pieces.remove(0);
        pieces.last_mut().expect("a gap has two sides").end += first.len();
    }
    let step = guess.curve.length() / stations.len() as f64;
    let piece = |piece: Range<usize>| {
        guess
            .curve
            .stretch(piece.start as f64 * step, piece.end as f64 * step)
    };
    pieces
        .into_iter()
        .filter(|piece| piece.len() > 1)
        .map(|own| vector(piece(own), LineStyle::Continuous))
        .collect()
}

/// The runs of bare paper that are longer than `least`.
fn gaps(stations: &[Station], least: f64) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = stations.chunk_by(|one, next| (*one == Station::Gap) == (*next == Station::Gap));
    runs.filter_map(|run| {
        end += run.len();
        (run[0] == Station::Gap && run.len() as f64 > least).then_some(end - run.len()..end)
    })
    .collect()
}

fn between(gaps: &[Range<usize>], length: usize) -> Vec<Range<usize>> {
    let starts = [0].into_iter().chain(gaps.iter().map(|gap| gap.end));
    starts
        .zip(gaps.iter().map(|gap| gap.start).chain([length]))
        .map(|(start, end)| start..end)
        .collect()
}

fn pattern(stations: &[Station], gaps: &[Range<usize>]) -> Option<LineStyle> {
    let seen = stations
        .iter()
        .filter(|&&station| station != Station::Covered)
        .count();
    let blank: usize = gaps.iter().map(Range::len).sum();
    if gaps.len() < 2 || (blank as f64) < LEAST_GAP_SHARE * seen as f64 {
        return None;
    }
    let mut dashes: Vec<f64> = between(gaps, stations.len())
        .iter()
        .map(|dash| dash.len() as f64)
        .collect();
    if dashes
        .iter()
        .any(|&dash| dash > LONGEST_DASH * stations.len() as f64)
    {
        return None;
    }
    let (short, long) = (
        quantile(&mut dashes, SHORT_QUANTILE)?,
        quantile(&mut dashes, LONG_QUANTILE)?,
    );
    Some(if long >= CHAIN_RATIO * short {
        LineStyle::Chain
    } else {
        LineStyle::Dashed
    })
}
