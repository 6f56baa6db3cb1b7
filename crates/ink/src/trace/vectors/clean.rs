//! Removes a poor scan's specks and pinholes, which would cut every section that meets one.

use crate::bitmap::Bitmap;
use crate::trace::morphology::{inked_words, rewrite};
use crate::trace::pen_width;

/// A page with this share of its pixels alone among paper is a poor scan.
const SPECKLED: f64 = 1e-4;

/// Smoothing would break the diagonals of a pen thinner than this.
const THINNEST_SMOOTHED: f64 = 1.6;

/// The ink without its noise, or `None` if it has little.
pub fn despeckled(ink: &Bitmap) -> Option<Bitmap> {
    let words = inked_words(ink);
    let mut clean = ink.clone();
    rewrite(&mut clean, &words, |word, around| {
        word & around.iter().fold(0, |any, next| any | next)
    });
    if ((ink.count() - clean.count()) as f64) < SPECKLED * (ink.width() * ink.height()) as f64 {
        return None;
    }
    if pen_width(&clean) >= THINNEST_SMOOTHED {
        // A vote among a pixel and its four sides treats ink and paper alike, so widths are kept.
        rewrite(
            &mut clean,
            &words,
            |word, [up, _, right, _, down, _, left, _]| {
                let two = (up & down) | (left & right) | ((up | down) & (left | right));
                let three = (up & down & (left | right)) | (left & right & (up | down));
                (word & two) | three
            },
        );
    }
    Some(clean)
}
