//! Finding rows of components in every direction, and choosing those that are words.

use kurbo::{Rect, Vec2};
use rayon::prelude::*;

use super::run::{Run, around, box_of, extent, run_ends};
use super::slant::trued;
use crate::geometry::{Moments, norm, quantile};
use crate::trace::text::{LETTERS_IN_A_WORD, rows};
use crate::trace::{Component, LETTERS_ON_A_SHEET};

/// Rows of letters are sought in this many directions.
const DIRECTIONS: u32 = 12;
/// A row is no thicker than this many times its tallest letter.
const THICKEST_ROW: f64 = 1.4;
/// Letters under this many pens high are too small to be much else.
const SMALL_IN_PENS: f64 = 13.0;
/// The shares of a word's length that its letters take, at least, when set loose and when set close.
const LOOSE: f64 = 0.5;
const CLOSE: f64 = 0.7;
/// A row of this many letters shows the skew of a scan.
const LONG_ROW: usize = 10;
/// A component with a shorter diagonal is a blot.
const BENT_IN_WIDTHS: f64 = 4.5;
/// Most lettering reads upward or across, so those rows win ties.
const UPWARD_MERIT: f64 = 0.1;
/// Across is the commoner.
const LEVEL_MERIT: f64 = 0.15;
/// Letters leave gaps, so a fuller row is no more like a word.
const FULLEST: f64 = 0.85;
/// What each of its first few letters adds to a row's merit.
const LETTER_MERIT: f64 = 0.05;
const FIRST_LETTERS: usize = 6;
/// The heights of the sheet's strings, from small letters to those with tails, over the median.
const USUAL_HEIGHTS: std::ops::Range<f64> = 0.65..1.3;

/// Whether a component is more than a bar or a blot: thin, and well off any straight line.
fn is_bent(piece: &Component) -> bool {
    let (width, centre) = (piece.stroke_width(), piece.bounds.center());
    let moments: Moments = run_ends(piece).collect();
    // Any two points will do whose feet on the axis differ, so they lie at no common slant.
    let axis = moments.line(centre, centre + Vec2::new(1.0, 0.618));
    norm(piece.bounds.size().to_vec2()) > BENT_IN_WIDTHS * width
        && axis.is_some_and(|axis| run_ends(piece).any(|end| axis.aside(end) > width + 0.5))
}

/// The rows that lie in one of the [`DIRECTIONS`] and may be words.
fn runs_along(turn: u32, pieces: &[Component], is_bent: &[bool], pen: f64) -> Vec<Run> {
    // Drawings are read from the bottom or the right.
    let way =
        Vec2::from_angle((f64::from(turn) / f64::from(DIRECTIONS) - 0.5) * std::f64::consts::PI);
    let upright = match turn {
        0 => UPWARD_MERIT,
        _ if turn == DIRECTIONS / 2 => LEVEL_MERIT,
        _ => 0.0,
    };
    let extents: Vec<Rect> = pieces.iter().map(|piece| extent(piece, way)).collect();
    let runs = rows(pieces, &extents, pen).into_iter().filter_map(|row| {
        let way = if upright > 0.0 && row.members.len() < LONG_ROW {
            way
        } else {
            trued(way, &row.members, pieces)
        };
        let boxes = || {
            row.members
                .iter()
                .map(|&member| extent(&pieces[member], way))
        };
        let (whole, count) = (around(boxes()), row.members.len());
        let filled = boxes().map(|own| own.width()).sum::<f64>() / whole.width();
        let thickness = whole.height() / row.height;
        let bent = row
            .members
            .iter()
            .filter(|&&member| is_bent[member])
            .count();
        let merit = filled.min(FULLEST) + upright + LETTER_MERIT * count.min(FIRST_LETTERS) as f64
            - thickness;
        let may_stand = count >= LETTERS_IN_A_WORD || (upright > 0.0 && row.is_narrow);
        (thickness <= THICKEST_ROW && bent > 0 && may_stand).then_some(Run {
            members: row.members,
            way,
            bent,
            filled,
            merit,
        })
    });
    runs.collect()
}

/// The best rows in any direction. No component is in two.
pub fn words(pieces: &[Component], is_free: &[bool], pen: f64) -> Vec<Run> {
    let is_bent: Vec<bool> = pieces.iter().map(is_bent).collect();

    let mut runs: Vec<Run> = (0..DIRECTIONS)
        .into_par_iter()
        .flat_map_iter(|turn| runs_along(turn, pieces, &is_bent, pen))
        .collect();
    runs.sort_by(|one, other| {
        (other.members.len() > 1, other.merit)
            .partial_cmp(&(one.members.len() > 1, one.merit))
            .expect("merits are finite")
    });

    // Large pieces, and those cut from lines, are more likely graphics, unless many stand close.
    let has_free_letter = |run: &Run| {
        run.members
            .iter()
            .any(|&member| is_free[member] && is_bent[member])
    };
    let is_sure = |run: &Run| {
        let is_small = box_of(run, pieces).height < SMALL_IN_PENS * pen;
        let (letters, filled) = if is_small && has_free_letter(run) {
            (LETTERS_IN_A_WORD, LOOSE)
        } else {
            (LETTERS_IN_A_WORD + 2, CLOSE)
        };
        run.bent >= letters
            && run.filled > filled
            && (is_small || run.members.iter().all(|&member| is_free[member]))
    };
    let sure = apart(runs.iter().filter(|run| is_sure(run)), pieces.len());
    let mut heights: Vec<f64> = sure
        .iter()
        .flat_map(|run| vec![box_of(run, pieces).height; run.bent])
        .collect();
    let usual = quantile(&mut heights, 0.5).filter(|_| heights.len() >= LETTERS_ON_A_SHEET);
    let is_likely = |run: &Run| {
        has_free_letter(run)
            && usual
                .is_some_and(|usual| USUAL_HEIGHTS.contains(&(box_of(run, pieces).height / usual)))
    };
    apart(
        runs.iter().filter(|run| is_sure(run) || is_likely(run)),
        pieces.len(),
    )
}

/// The runs that share no member with an earlier one that was kept.
fn apart<'a>(runs: impl Iterator<Item = &'a Run>, pieces: usize) -> Vec<Run> {
    let mut taken = vec![false; pieces];
    let take = |run: &&Run| {
        let is_clear = run.members.iter().all(|&member| !taken[member]);
        run.members
            .iter()
            .for_each(|&member| taken[member] |= is_clear);
        is_clear
    };
    runs.filter(take).cloned().collect()
}
