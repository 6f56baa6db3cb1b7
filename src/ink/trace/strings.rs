//! Whole strings of lettering, at any angle and also where they touch a line.
//!
//! Spotting needs only the quick words of `text`. This is for reading and for vectorising.

use kurbo::{Point, Rect, Vec2};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::text::{LETTERS_IN_A_WORD, TALLEST_IN_PENS, WIDEST_LETTERS, rows};
use super::{Component, Drawing, LETTERS_ON_A_SHEET, components, paint, section, subtract};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{BoxIndex, Moments, TextBox, norm, polygon, quantile};

/// Rows of letters are sought in this many directions.
const DIRECTIONS: u32 = 12;

/// A stroke longer than this many pens is no part of a letter.
const LINE_IN_PENS: f64 = 22.0;

/// A row is no thicker than this many times its tallest letter.
const THICKEST_ROW: f64 = 1.4;

/// Letters under this many pens high are too small to be much else.
const SMALL_IN_PENS: f64 = 13.0;

/// The shares of a word's length that its letters take, at least, when set loose and when set close.
const LOOSE: f64 = 0.5;
const CLOSE: f64 = 0.7;

/// A row of this many letters shows the skew of a scan.
const LONG_ROW: usize = 10;

/// The widest space within a string, as a share of its height.
const WIDEST_SPACE: f64 = 1.15;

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
/// The heights of the sheet's strings, from small letters to those with tails, over the median.
const USUAL_HEIGHTS: std::ops::Range<f64> = 0.65..1.3;
/// In heights. Commas and tails reach so far out of their line.
const MOST_OVERHANG: f64 = 0.35;
/// In heights. A stop or a hyphen stands closer than the next word.
const WIDEST_MARK_GAP: f64 = 0.6;
/// Sines of the turns that are worth making. Less is noise, and more is the next direction's.
const SKEWS: std::ops::Range<f64> = 0.02..0.2;

/// The lettering of a page.
#[derive(Clone, Debug)]
pub struct Strings {
    pub boxes: Vec<TextBox>,
    /// The ink of all their letters.
    pub letters: Bitmap,
    /// That of the letters that touch nothing else.
    pub free_letters: Bitmap,
}

/// Components that may be read one after another.
#[derive(Clone)]
struct Run {
    members: Vec<usize>,
    way: Vec2,
    /// How many members are more than a bar or a dot.
    bent: usize,
    /// The share of its length that its members take.
    filled: f64,
    /// Letters stand closer than lines do, so this tells a word from a column of initials.
    merit: f64,
}

pub fn strings(drawing: &Drawing) -> Strings {
    let key = |component: &Component| (component.runs[0].clone(), component.area);
    let whole: FxHashSet<_> = components(&drawing.ink).iter().map(key).collect();
    let mut pieces = components(&without_lines(drawing));
    pieces.retain(|piece| {
        let largest = if whole.contains(&key(piece)) {
            2.0 * TALLEST_IN_PENS
        } else {
            LINE_IN_PENS
        };
        piece.bounds.size().max_side() < largest * drawing.pen
    });
    let is_free: Vec<bool> = pieces
        .iter()
        .map(|piece| whole.contains(&key(piece)))
        .collect();

    let words = words(&pieces, &is_free, drawing.pen);
    let blank = Bitmap::new(drawing.ink.width(), drawing.ink.height());
    let mut found = Strings {
        boxes: Vec::new(),
        letters: blank.clone(),
        free_letters: blank,
    };
    for run in joined(words, &pieces, &is_free) {
        found.boxes.push(box_of(&run, &pieces));
        for &member in &run.members {
            pieces[member].paint(&mut found.letters, true);
            pieces[member].paint(&mut found.free_letters, is_free[member]);
        }
    }
    found
}

/// The ink less its long strokes, but for the stretches of those where something touches them.
fn without_lines(drawing: &Drawing) -> Bitmap {
    let mut lines = Bitmap::new(drawing.ink.width(), drawing.ink.height());
    let long = drawing.strokes.iter().filter(|stroke| {
        !stroke.is_edge
            && stroke.curve.length() > LINE_IN_PENS * drawing.pen.max(0.5 * stroke.width)
    });
    for stroke in long {
        let mut crossings = Vec::new();
        let samples = stroke.curve.samples(stroke.curve.length() as usize);
        for (step, (point, tangent)) in samples.enumerate() {
            let cut = section(
                &drawing.ink,
                point,
                tangent.turn_90(),
                1.0,
                stroke.width + 2.0,
            );
            // Ink on both sides is a stroke that passes through, and must stay in one piece.
            if cut.is_some_and(|cut| cut.high.min(-cut.low) > stroke.width / 2.0 + 1.0) {
                crossings.push(step as f64);
            }
        }
        let width = stroke.width + 1.0;
        let starts = [-width / 2.0]
            .into_iter()
            .chain(crossings.iter().map(|step| step + 1.0));
        for (from, to) in starts.zip(
            crossings
                .iter()
                .copied()
                .chain([stroke.curve.length() + width / 2.0]),
        ) {
            if to - from > width {
                paint(
                    &mut lines,
                    &stroke.curve.stretch(from + width / 2.0, to - width / 2.0),
                    width - 0.8,
                );
            }
        }
    }
    let mut rest = drawing.ink.clone();
    subtract(&mut rest, &lines);
    rest
}

fn run_ends(piece: &Component) -> impl Iterator<Item = Point> {
    piece.runs.iter().flat_map(|(y, run)| {
        [run.start, run.end - 1].map(|x| Point::new(x as f64 + 0.5, *y as f64 + 0.5))
    })
}

/// The box of a component with x along `way`, and y to its right.
fn extent(piece: &Component, way: Vec2) -> Rect {
    let turned =
        run_ends(piece).map(|end| Point::new(way.dot(end.to_vec2()), way.cross(end.to_vec2())));
    polygon::bounds(turned).inflate(0.5, 0.5)
}

fn around(boxes: impl Iterator<Item = Rect>) -> Rect {
    boxes.reduce(|all, one| all.union(one)).unwrap_or_default()
}

/// Whether a component is more than a bar or a blot: thin, and well off any straight line.
fn is_bent(piece: &Component) -> bool {
    let (width, centre) = (piece.stroke_width(), piece.bounds.center());
    let moments: Moments = run_ends(piece).collect();
    let axis = moments.line(centre, centre + Vec2::new(1.0, 0.618));
    norm(piece.bounds.size().to_vec2()) > BENT_IN_WIDTHS * width
        && axis.is_some_and(|axis| run_ends(piece).any(|end| axis.aside(end) > width + 0.5))
}

/// The best rows in any direction. No component is in two.
fn words(pieces: &[Component], is_free: &[bool], pen: f64) -> Vec<Run> {
    let is_bent: Vec<bool> = pieces.iter().map(is_bent).collect();
    let along = |turn: u32| {
        // Drawings are read from the bottom or the right.
        let way = Vec2::from_angle(
            (f64::from(turn) / f64::from(DIRECTIONS) - 0.5) * std::f64::consts::PI,
        );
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
            let merit =
                filled.min(FULLEST) + upright + LETTER_MERIT * count.min(6) as f64 - thickness;
            let may_stand = count >= LETTERS_IN_A_WORD || (upright > 0.0 && row.is_narrow);
            (thickness <= THICKEST_ROW && bent > 0 && may_stand).then_some(Run {
                members: row.members,
                way,
                bent,
                filled,
                merit,
            })
        });
        runs.collect::<Vec<_>>()
    };
    let mut runs: Vec<Run> = (0..DIRECTIONS)
        .into_par_iter()
        .flat_map_iter(along)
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

/// Lengthens each word over the words and the marks, such as stops and hyphens, that are in line with it.
fn joined(mut words: Vec<Run>, pieces: &[Component], is_free: &[bool]) -> Vec<Run> {
    words.sort_by_key(|word| std::cmp::Reverse(word.members.len()));
    let mut owners = vec![None; pieces.len()];
    for (number, word) in words.iter().enumerate() {
        word.members
            .iter()
            .for_each(|&member| owners[member] = Some(number));
    }
    let index = BoxIndex::new(pieces.iter().map(|piece| piece.bounds));
    for number in 0..words.len() {
        // The first word sets the height, or a string would swell over all that is near it.
        let (mut line, way) = (box_of(&words[number], pieces), words[number].way);
        while !words[number].members.is_empty() {
            let fits = |member: usize, reach: f64| {
                let (along, above) = line.locate(pieces[member].bounds.center());
                let size = extent(&pieces[member], way).size();
                let gap = (-along).max(along - line.length()) - size.width / 2.0;
                let overhang = (-above).max(above - line.height) + size.height / 2.0;
                gap < reach * line.height
                    && overhang < MOST_OVERHANG * line.height
                    && size.width < WIDEST_LETTERS * line.height
            };
            let joins = |&member: &usize| match owners[member] {
                None => is_free[member] && fits(member, WIDEST_MARK_GAP),
                Some(other) => {
                    other > number
                        && fits(member, WIDEST_SPACE)
                        && words[other]
                            .members
                            .iter()
                            .all(|&next| fits(next, f64::INFINITY))
                }
            };
            let reach = WIDEST_SPACE * line.height;
            let Some(member) = index
                .touching(line.bounds().inflate(reach, reach))
                .filter(joins)
                .min()
            else {
                break;
            };
            let gained = owners[member].map_or(vec![member], |other| {
                std::mem::take(&mut words[other].members)
            });
            gained
                .iter()
                .for_each(|&member| owners[member] = Some(number));
            words[number].members.extend(gained);
            let grown = box_of(&words[number], pieces);
            [line.start, line.end] =
                [grown.start, grown.end].map(|end| line.at(line.locate(end).0, 0.0));
        }
    }
    words.retain(|word| !word.members.is_empty());
    words
}

/// The direction in which the members lie, if that is near `way` but surely not the same.
fn trued(way: Vec2, members: &[usize], pieces: &[Component]) -> Vec2 {
    let centres: Moments = members
        .iter()
        .map(|&member| pieces[member].bounds.center())
        .collect();
    let own = centres
        .line(Point::ZERO, way.to_point())
        .map(|line| line.at(0.0).1);
    own.filter(|own| own.dot(way) > 0.0 && SKEWS.contains(&own.cross(way).abs()))
        .unwrap_or(way)
}

fn box_of(run: &Run, pieces: &[Component]) -> TextBox {
    let way = run.way;
    let whole = around(
        run.members
            .iter()
            .map(|&member| extent(&pieces[member], way)),
    );
    let on_page = |x: f64| (way * x + way.turn_90() * whole.y1).to_point();
    TextBox {
        start: on_page(whole.x0),
        end: on_page(whole.x1),
        height: whole.height(),
    }
}
