//! Telling a symbol from the words in and about it.

use std::ops::Range;

use kurbo::Rect;

use super::cutting::Cutting;
use super::pixels::{middle, pixels, pixels_of, window};
use crate::ink::geometry::polygon;
use crate::ink::trace::{Component, components, is_inked};
use crate::symbols::teach::Board;

/// The letters inside an outline are between these shares of its size tall.
const INSCRIBED: Range<f64> = 0.12..0.33;
/// A piece that is no taller than this many pens is a dot or a dash.
const LEAST_LETTER_IN_PENS: f64 = 2.5;
/// The tops and the feet of letters in one word are level within this share of their height.
const LEVEL: f64 = 0.25;
/// Pieces whose areas differ by no more than one part in this many are alike, as the pins of a socket are.
const ALIKE_PARTS: usize = 8;
/// Beside an inscription, a piece of less than this many times its height is a part of it.
const TALLEST_LETTER: f64 = 1.25;
/// A file's box round a line of text is grown by this share of its height, so that it holds all the ink.
const TEXT_MARGIN: f64 = 0.3;
/// Small symbols in a row pass for a word, but a piece with this share of the widest one's box is no letter.
const WIDEST_LETTER: f64 = 0.6;

impl Cutting {
    /// The cutting, with the lettering that stands well within its ink put back.
    pub fn lettered(&self, board: &Board) -> Self {
        let hull = polygon::hull(pixels(&self.ink).map(middle).collect());
        let mut own = self.clone();
        for letter in components(&window(&board.sheet.scene.drawing().lettering, self.area)) {
            if polygon::depth(&hull, letter.bounds.center()) > self.pen {
                letter.paint(&mut own.ink, true);
            }
        }
        own
    }

    /// Takes out the words inside an outline. They are often too short, or run together, to be marked as lettering.
    pub(super) fn drop_inscription(&mut self, board: &Board) {
        let mut pieces = components(&self.ink);
        pieces.sort_by(|one, other| one.bounds.area().total_cmp(&other.bounds.area()));
        let Some(outline) = pieces.pop() else { return };
        let hull = polygon::hull(pixels_of(&outline).map(middle).collect());
        pieces.retain(|piece| polygon::depth(&hull, piece.bounds.center()) > self.pen);
        let is_tall = |piece: &&Component| {
            let height = piece.bounds.height();
            height > LEAST_LETTER_IN_PENS * self.pen
                && INSCRIBED.contains(&(height / outline.bounds.size().min_side()))
        };
        let is_letter = |piece: &Component| {
            let mut others = pieces.iter().filter(is_tall);
            self.is_lettering(piece, board) || others.any(|other| is_next_letter(piece, other))
        };
        let letters = pieces
            .iter()
            .filter(is_tall)
            .filter(|piece| is_letter(piece));
        let tallest = letters
            .map(|piece| piece.bounds.height())
            .fold(0.0, f64::max);
        for piece in pieces
            .iter()
            .filter(|one| one.bounds.height() < TALLEST_LETTER * tallest)
        {
            piece.paint(&mut self.ink, false);
            self.inscribed += piece.area;
        }
    }

    /// Whether the tracer took a piece for a letter.
    fn is_lettering(&self, piece: &Component, board: &Board) -> bool {
        let lettering = &board.sheet.scene.drawing().lettering;
        let first = pixels_of(piece).next();
        first.is_some_and(|pixel| is_inked(lettering, middle(pixel) + self.offset()))
    }

    /// Takes out what the tracer or the file knows to be text.
    pub(super) fn drop_lettering(&mut self, board: &Board) {
        let texts = board.page.texts.iter();
        let lines: Vec<Rect> = texts
            .map(|text| (text.place.bounds(), TEXT_MARGIN * text.place.height))
            .map(|(line, margin)| line.inflate(margin, margin) - self.offset())
            .filter(|line| line.overlaps(self.frame()))
            .collect();
        let pieces = components(&self.ink);
        let widest = pieces.iter().map(|piece| piece.bounds.area());
        let widest = widest.fold(0.0, f64::max);
        for piece in pieces
            .iter()
            .filter(|one| one.bounds.area() < WIDEST_LETTER * widest)
        {
            if self.is_lettering(piece, board)
                || lines.iter().any(|line| line.contains_rect(piece.bounds))
            {
                piece.paint(&mut self.ink, false);
            }
        }
    }
}

fn is_next_letter(one: &Component, other: &Component) -> bool {
    let (own, next) = (one.bounds, other.bounds);
    own.inflate(own.height(), 0.0).overlaps(next)
        && (own.y0 - next.y0).abs().max((own.y1 - next.y1).abs()) < LEVEL * own.height()
        && ALIKE_PARTS * one.area.abs_diff(other.area) > one.area
}
