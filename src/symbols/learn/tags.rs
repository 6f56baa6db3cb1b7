//! The lettering of an example, which is taken for a tag that varies.

use kurbo::Rect;

use super::part::Part;
use crate::ink::bitmap::Bitmap;
use crate::ink::trace::{Component, components, subtract};

// These are in heights of a word.
/// One more letter of it is at most this large, and ends within this much of its ends and this much of its line.
const NEXT_LETTER: f64 = 1.3;
const OFF_THE_LINE: f64 = 0.15;
/// A loose letter is less than this tall and this wide, for two may have run together. It stands within this distance.
const TALLEST: f64 = 1.25;
const WIDEST: f64 = 2.0;
const NEXT_LINE: f64 = 1.2;

/// Whether `part` stands in line with a word and is no taller: a dash, or a letter that touches the symbol.
pub fn is_part_of_a_tag(part: &Part, words: &[Rect]) -> bool {
    let bounds = part.bounds();
    words.iter().any(|word| {
        let height = word.height();
        bounds.size().max_side() < NEXT_LETTER * height
            && word
                .inflate(NEXT_LETTER * height, OFF_THE_LINE * height)
                .contains_rect(bounds)
    })
}

/// Whether all the `words` are one short word in the middle of a symbol. That names its kind, and is a part of it.
pub fn is_inscription(lettering: &Bitmap, words: &[Rect], symbol: Rect) -> bool {
    /// In heights, which is three wide capitals. A longer word is a tag or a value.
    const WIDEST_WORD: f64 = 3.4;
    const MOST_LETTERS: usize = 3;
    let Some(all) = words.iter().copied().reduce(|all, next| all.union(next)) else {
        return false;
    };
    let (height, is_one_line) = (
        all.size().min_side(),
        words
            .iter()
            .any(|word| word.size().min_side() > 0.7 * all.size().min_side()),
    );
    is_one_line
        && all.size().max_side() < WIDEST_WORD * height
        && all.contains(symbol.center())
        && components(lettering).len() <= MOST_LETTERS
}

/// Beside a tag, every loose piece of ink that is no larger than its letters is lettering too.
pub fn add_loose_letters(ink: &Bitmap, lettering: &mut Bitmap, words: &mut Vec<Rect>) {
    let mut rest = ink.clone();
    subtract(&mut rest, lettering);
    let is_like = |bounds: Rect, word: &Rect| {
        let height = word.size().min_side();
        bounds.height() < TALLEST * height
            && bounds.width() < WIDEST * height
            && word
                .inflate(NEXT_LINE * height, NEXT_LINE * height)
                .overlaps(bounds)
    };
    let loose = components(&rest).into_iter();
    let letters: Vec<Component> = loose
        .filter(|piece| words.iter().any(|word| is_like(piece.bounds, word)))
        .collect();
    letters
        .iter()
        .for_each(|letter| letter.paint(lettering, true));
    words.extend(letters.iter().map(|letter| letter.bounds));
}
