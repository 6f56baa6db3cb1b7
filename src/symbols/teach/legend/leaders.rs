//! The dashed or dotted lines that lead from a legend's symbols to their names.

use kurbo::{Rect, Vec2};

use super::{Table, groups};
use crate::ink::geometry::Text;
use crate::ink::trace::{components, lettering};

// These are in pens.
/// A dash is no taller than the first, and no longer than the second.
const DASH: (f64, f64) = (2.5, 14.0);
/// The dashes of a leader are no farther apart.
const GAP: f64 = 7.0;
/// A leader has at least so many, and a word starts within so many of its own heights of the last.
const LEAST_DASHES: usize = 4;
const TO_THE_NAME: f64 = 2.5;
/// One word shows what the other letters look like.
const LETTERS_IN_A_NAME: usize = 3;

/// Rubs out each level row of dashes that runs up to a word. The side of a dashed symbol has none there.
pub fn erase(table: &mut Table) {
    let (pen, mut dashes) = (table.pen, components(&table.ink));
    dashes.retain(|one| one.bounds.height() <= DASH.0 * pen && one.bounds.width() <= DASH.1 * pen);
    let boxes: Vec<Rect> = dashes.iter().map(|one| one.bounds).collect();
    let mut rows = groups(&boxes, Vec2::new(GAP * pen, 0.0), |_, _| true);
    rows.retain(|(_, members)| members.len() >= LEAST_DASHES);
    if rows.is_empty() {
        return;
    }
    let (_, words) = lettering(&table.ink, pen, LETTERS_IN_A_NAME);
    for (row, members) in rows {
        let is_ahead = |word: &Rect| {
            let (height, gap) = (word.height(), word.x0 - row.x1);
            gap.abs() < TO_THE_NAME * height && (row.center().y - word.center().y).abs() < height
        };
        if words.iter().any(is_ahead) {
            (members.iter()).for_each(|&dash| dashes[dash].paint(&mut table.ink, false));
        }
    }
}

/// A name without the dots or dashes that were typed in front of it.
pub fn untyped(mut text: Text) -> Text {
    let name = text.text.trim_start_matches(['.', '-', '_', '…', ' ']);
    let share = 1.0 - name.chars().count() as f64 / text.text.chars().count() as f64;
    if text.text.len() - name.len() >= LEAST_DASHES {
        // Dots are narrower than letters, so the name starts no later than this.
        text.place.start = text.place.start.lerp(text.place.end, share / 2.0);
        text.text = name.to_owned();
    }
    text
}
