//! Reading lettering.
//!
//! A drawing repeats a few dozen glyphs thousands of times. So the glyphs are sorted, `tesseract` reads enough lines to
//! show each sort in several words, and the readings of a sort vote. Every line is then spelled from its sorts.
//!
//! A bubble's rim is rubbed out from under the letters that touch it. A steep line is turned the way in which its glyphs
//! are known, or read both ways.

mod alphabet;
mod bubbles;
mod glyph;
mod rim;
mod strip;
mod tesseract;

pub use tesseract::OcrError;

use image::GrayImage;
use rayon::prelude::*;

use super::strings::strings;
use super::trace;
use crate::bitmap::Bitmap;
use crate::geometry::{Text, TextBox};
use crate::read::threshold;
use alphabet::{Alphabet, Line};
use bubbles::{Bubble, bubbles};
use glyph::{Glyph, Sorts};
use strip::Strip;

/// A sort is read in so many different lines, if it stands in so many.
const READINGS: usize = 5;
/// A line that rises more steeply than this sine may read either way.
const STEEP: f64 = 0.9;
/// Most steep lines read upward, so the other way must be read with this much more confidence.
const UPWARD_LEAD: f64 = 0.1;

/// The lettering of a page, in the places that are `wanted`.
pub fn read_page(
    grey: &GrayImage,
    wanted: impl Fn(&TextBox) -> bool,
) -> Result<Vec<Text>, OcrError> {
    let drawing = trace(threshold(grey));
    let (mut found, bubbles) = rayon::join(|| strings(&drawing), || bubbles(&drawing, grey));
    (found.boxes).retain(|line| {
        let holds = |Bubble { rim, .. }: &Bubble| {
            line.gap_to(rim.centre) < rim.radius - rim.reach - line.height / 2.0
        };
        !bubbles.iter().any(holds)
    });
    let cut = |&place| Strip::cut(place, &found.letters, Some(grey));
    let mut strips: Vec<Strip> = found.boxes.par_iter().map(cut).collect();
    strips.extend(bubbles.into_iter().flat_map(|bubble| bubble.rows));
    strips.retain(|strip| wanted(&strip.place));
    read(strips)
}

/// What the `letters` in each box say. A box in which nothing is read is left out.
pub fn recognise(letters: &Bitmap, boxes: &[TextBox]) -> Result<Vec<Text>, OcrError> {
    read(
        boxes
            .iter()
            .map(|&place| Strip::cut(place, letters, None))
            .collect(),
    )
}

fn read(strips: Vec<Strip>) -> Result<Vec<Text>, OcrError> {
    let mut sorts = Sorts::default();
    let ways = ways_to_read(strips, &mut sorts);
    let counts: Vec<usize> = ways.iter().map(Vec::len).collect();
    let line = |(strip, glyphs): (Strip, Vec<Glyph>)| {
        let line = Line {
            height: strip.place.height,
            sorts: glyphs.iter().map(|glyph| sorts.add(glyph)).collect(),
            glyphs,
            characters: None,
        };
        (strip, line)
    };
    let (strips, mut lines): (Vec<_>, Vec<_>) = ways.into_iter().flatten().map(line).unzip();

    let sample = sample(&lines, sorts.count());
    let words = tesseract::read(&Vec::from_iter(sample.iter().map(|&at| &strips[at])))?;
    (sample.iter().zip(&words)).for_each(|(&at, words)| lines[at].read_as(words));
    let alphabet = Alphabet::learn(&lines, sorts.count());

    let mut next = 0;
    let text = |count: usize| {
        let merit = |at: usize| alphabet.confidence(&lines[at]) - UPWARD_LEAD * (at - next) as f64;
        let best =
            (next..next + count).max_by(|&one, &other| merit(one).total_cmp(&merit(other)))?;
        next += count;
        let (text, place) = (alphabet.spell(&lines[best]), strips[best].place);
        (!text.is_empty()).then_some(Text { text, place })
    };
    Ok(counts.into_iter().filter_map(text).collect())
}

/// Each strip with its glyphs. A steep one comes both ways round, unless the `sorts` of the level ones show which is right.
fn ways_to_read(strips: Vec<Strip>, sorts: &mut Sorts) -> Vec<Vec<(Strip, Vec<Glyph>)>> {
    let parted = |strip: Strip| {
        let reversed = (strip.place.way().y.abs() > STEEP).then(|| strip.reversed());
        let with_glyphs = |strip: Strip| {
            let glyphs = strip.glyphs();
            (strip, glyphs)
        };
        Vec::from_iter([strip].into_iter().chain(reversed).map(with_glyphs))
    };
    let mut all: Vec<_> = strips.into_par_iter().map(parted).collect();
    for ways in all.iter().filter(|ways| ways.len() == 1) {
        ways[0].1.iter().for_each(|glyph| _ = sorts.add(glyph));
    }
    for ways in all.iter_mut().filter(|ways| ways.len() > 1) {
        let known = |glyphs: &[Glyph]| glyphs.iter().filter_map(|glyph| sorts.find(glyph)).count();
        let [up, down] = [0, 1].map(|way| known(&ways[way].1));
        if 2 * up.max(down) > ways[0].1.len() && (up >= down || down > up + 1) {
            ways.remove(usize::from(up >= down));
        }
    }
    all
}

/// The lines to read. Those with the rarest sorts are taken first, since they bring common ones with them.
fn sample(lines: &[Line], sorts: usize) -> Vec<usize> {
    let mut copies = vec![0; sorts];
    (lines.iter().flat_map(|line| &line.sorts)).for_each(|&sort| copies[sort] += 1);
    let mut order = Vec::from_iter(0..lines.len());
    order.sort_by_cached_key(|&at| {
        (
            lines[at].sorts.iter().map(|&sort| copies[sort]).min(),
            &lines[at].sorts,
        )
    });
    order.dedup_by_key(|at| &lines[*at].sorts);
    let mut readings = vec![0; sorts];
    order.retain(|&at| {
        let is_needed = lines[at]
            .sorts
            .iter()
            .any(|&sort| readings[sort] < READINGS);
        (lines[at].sorts.iter()).for_each(|&sort| readings[sort] += usize::from(is_needed));
        is_needed
    });
    order.sort_unstable();
    order
}
