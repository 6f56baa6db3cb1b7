//! Every reading of the ink that is worth weighing.

use kurbo::Point;
use rayon::prelude::*;

use super::follow::{Guess, follow};
use super::survey::Paper;
use crate::geometry::{Curve, Moments, distance};
use crate::trace::{Stroke, index_of};

/// An arc that bows less than this many pixels is a line.
const LEAST_BOW: f64 = 1.2;

/// Neighbouring pieces of one arc differ in direction by an angle with no smaller cosine.
const LEAST_COSINE: f64 = 0.6;

/// The mean distance in pixels of two pieces from a curve that they suggest, at most.
const STRAYING: f64 = 0.5;

/// An arc that bows less stays within the ink of a straight stroke.
const BOW_IN_WIDTHS: f64 = 0.25;
/// Two pieces of one stroke differ in width by no more than a pixel and this share.
const WIDTH_MISMATCH: f64 = 0.15;
/// A stroke that can be followed to twice its length and this many gaps more is a piece of a long line, and no dash.
const LONG_IN_GAPS: f64 = 4.0;

/// The traced strokes followed to their ends, and the curves that neighbouring pieces suggest.
///
/// The tracer reads the dashes of a circle, and the pieces of a broken one, as short lines. Nor
/// does one dash point well enough at the next.
pub fn guesses(paper: Paper, strokes: &[Stroke]) -> Vec<Guess> {
    let seed = |stroke: &Stroke| Guess {
        curve: stroke.curve,
        width: stroke.width,
    };
    let followed: Vec<Option<Guess>> = strokes
        .par_iter()
        .map(|stroke| follow(paper, seed(stroke)))
        .collect();
    let is_piece = |number: usize| {
        let (own, whole) = (
            strokes[number].curve.length(),
            followed[number].map_or(0.0, |guess| guess.curve.length()),
        );
        strokes[number].curve.is_line() && whole < 2.0 * own + LONG_IN_GAPS * paper.longest_gap()
    };
    let index = index_of(strokes, paper.longest_gap());
    let pairs = (0..strokes.len())
        .into_par_iter()
        .filter(|&number| is_piece(number))
        .flat_map_iter(|number| {
            let one = &strokes[number];
            let mut near: Vec<usize> = index
                .touching(one.curve.bounds())
                .filter(|&other| other > number && is_piece(other))
                .collect();
            near.sort_unstable();
            let pairs = near
                .into_iter()
                .flat_map(move |other| through(paper, one, &strokes[other]));
            pairs.filter_map(move |seed| follow(paper, seed))
        });
    let mut guesses: Vec<Guess> = followed
        .par_iter()
        .flatten()
        .copied()
        .chain(pairs)
        .collect();
    guesses.retain(|guess| {
        guess.curve.is_line() || guess.bow() >= LEAST_BOW.max(BOW_IN_WIDTHS * guess.width)
    });
    guesses
}

/// The line and the arc along two straight pieces, if one leads on to the other.
fn through(paper: Paper, one: &Stroke, other: &Stroke) -> Vec<Guess> {
    let facing = |stroke: &Stroke, towards: Point| {
        let [start, end] = stroke.curve.ends();
        if distance(start, towards) < distance(end, towards) {
            [end, start]
        } else {
            [start, end]
        }
    };
    let ([from, one_end], [to, other_end]) = (
        facing(one, other.curve.middle()),
        facing(other, one.curve.middle()),
    );
    let ways = [
        one_end - from,
        other.curve.middle() - one.curve.middle(),
        to - other_end,
    ]
    .map(|way| way.normalize());
    let leads_on = ways
        .windows(2)
        .all(|pair| pair[0].dot(pair[1]) > LEAST_COSINE);
    if !leads_on
        || distance(one_end, other_end) > paper.longest_gap() + 2.0 * one.width
        || (one.width - other.width).abs() > 1.0 + WIDTH_MISMATCH * one.width
    {
        return Vec::new();
    }
    let stations = [one, other]
        .into_iter()
        .flat_map(|stroke| paper.survey(&stroke.curve, stroke.width));
    let middles: Vec<Point> = stations
        .filter_map(|station| Some(station.plausible()?.middle))
        .collect();
    let moments: Moments = middles.iter().copied().collect();
    let arc = moments
        .circle()
        .map(|circle| Curve::Arc(circle.between(from, one_end.midpoint(other_end), to)));
    let fits = |curve: &Curve| {
        let straying: f64 = middles.iter().map(|&middle| curve.aside(middle)).sum();
        straying < STRAYING * middles.len() as f64 && curve.length() < 2.0 * distance(from, to)
    };
    let width = f64::midpoint(one.width, other.width);
    [moments.line(from, to), arc]
        .into_iter()
        .flatten()
        .filter(fits)
        .map(|curve| Guess { curve, width })
        .collect()
}
