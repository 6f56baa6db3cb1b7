//! Whole strings of lettering, at any angle and also where they touch a line.
//!
//! Spotting needs only the quick words of `text`. This is for reading and for vectorising.
//!
//! Long strokes are lifted off the ink, so that letters which touch a line come free. Rows of letters are then sought in
//! twelve directions, trued by the lines of their heads and feet, and joined over spaces and punctuation.

mod joining;
mod lines;
mod run;
mod slant;
mod words;

use rustc_hash::FxHashSet;

use super::text::TALLEST_IN_PENS;
use super::{Component, Drawing, components};
use crate::bitmap::Bitmap;
use crate::geometry::TextBox;
use joining::joined;
use lines::without_lines;
use run::box_of;
use words::words;

/// A stroke longer than this many pens is no part of a letter.
const LINE_IN_PENS: f64 = 22.0;

/// The lettering of a page.
#[derive(Clone, Debug)]
pub struct Strings {
    pub boxes: Vec<TextBox>,
    /// The ink of all their letters.
    pub letters: Bitmap,
    /// That of the letters that touch nothing else.
    pub free_letters: Bitmap,
}

pub fn strings(drawing: &Drawing) -> Strings {
    let key = |component: &Component| (component.runs[0].clone(), component.area);
    let all = components(&drawing.ink);
    let whole: FxHashSet<_> = all.iter().map(key).collect();
    let mut pieces = components(&without_lines(drawing, &all));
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
