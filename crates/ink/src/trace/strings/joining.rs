//! Joining words, and the letters and marks between them, into strings.

use kurbo::Rect;

use super::run::{Run, around, box_of, extent};
use super::slant::{tolerance, trued};
use crate::geometry::{BoxIndex, quantile};
use crate::trace::Component;
use crate::trace::text::{LETTERS_IN_A_WORD, WIDEST_LETTERS};

/// The widest space within a string, as a share of its height.
const WIDEST_SPACE: f64 = 1.15;
/// In heights. Commas and tails reach so far out of their line.
const MOST_OVERHANG: f64 = 0.35;
/// In heights. A stop or a hyphen stands closer than the next word.
const WIDEST_MARK_GAP: f64 = 0.6;
/// In squares of the letters' pen. A stop is a whole one, and less is a speck.
const SMALLEST_MARK: f64 = 0.6;
/// How far a letter rises over the baseline, from a small one among capitals to a tall one among small ones.
const RISES: std::ops::Range<f64> = 0.6..1.7;
/// In the same unit, the usual rise: how far a tail hangs, and how wide letters are that have run together.
const LONGEST_TAIL: f64 = 0.6;
const WIDEST_BLEND: f64 = 6.0;

/// The room that a string takes, with x along it and y down.
struct Line {
    /// The boxes of its letters. Marks are left out, or a string would swell over all that is near it.
    letters: Vec<Rect>,
    /// As high as the letters, and as long as the whole string.
    band: Rect,
    baseline: f64,
    /// How far most letters rise over the baseline.
    rise: f64,
}

impl Line {
    fn of(word: &Run, letters: &[usize], pieces: &[Component]) -> Self {
        let own = |&member: &usize| extent(&pieces[member], word.way);
        let letters: Vec<Rect> = letters.iter().map(own).collect();
        let edge = |edge: fn(&Rect) -> f64, share: f64| {
            quantile(&mut letters.iter().map(edge).collect::<Vec<_>>(), share).unwrap_or_default()
        };
        // Up to half of a short word's letters have tails.
        let baseline = edge(|letter| letter.y1, 1.0 / 3.0);
        let whole = around(word.members.iter().map(own));
        let Rect { y0, y1, .. } = around(letters.iter().copied());
        Self {
            band: Rect { y0, y1, ..whole },
            baseline,
            rise: baseline - edge(|letter| letter.y0, 0.5),
            letters,
        }
    }

    /// How far a piece is from the string's end, in heights.
    fn gap_to(&self, piece: Rect) -> f64 {
        (self.band.x0 - piece.x1).max(piece.x0 - self.band.x1) / self.band.height()
    }

    /// Whether a piece has a letter's size, and its foot or its head in line with the others'.
    fn has_as_letter(&self, piece: Rect) -> bool {
        let (tolerance, tail) = (tolerance(self.rise), piece.y1 - self.baseline);
        let hangs = || {
            (0.0..LONGEST_TAIL * self.rise).contains(&tail)
                && (self.letters.iter()).any(|other| (other.y0 - piece.y0).abs() < tolerance)
        };
        RISES.contains(&((self.baseline - piece.y0) / self.rise))
            && piece.width() < WIDEST_BLEND * self.rise
            && (tail.abs() < tolerance || hangs())
    }

    /// Whether a piece could be a part of the string, however far along.
    fn holds(&self, piece: Rect) -> bool {
        let overhang = (self.band.y0 - piece.y0).max(piece.y1 - self.band.y1);
        let height = self.band.height();
        (overhang < MOST_OVERHANG * height && piece.width() < WIDEST_LETTERS * height)
            || self.has_as_letter(piece)
    }
}

/// Lengthens each word over the words, the letters and the marks, such as stops and hyphens, that are in line with it.
pub fn joined(mut words: Vec<Run>, pieces: &[Component], is_free: &[bool]) -> Vec<Run> {
    words.sort_by_key(|word| std::cmp::Reverse(word.members.len()));
    let mut owners = vec![None; pieces.len()];
    for (number, word) in words.iter().enumerate() {
        word.members
            .iter()
            .for_each(|&member| owners[member] = Some(number));
    }
    let index = BoxIndex::new(pieces.iter().map(|piece| piece.bounds));
    for number in 0..words.len() {
        let mut letters = words[number].members.clone();
        let mut pens: Vec<f64> = (letters.iter().map(|&one| pieces[one].stroke_width())).collect();
        let least_area = SMALLEST_MARK * quantile(&mut pens, 0.5).unwrap_or_default().powi(2);
        while !words[number].members.is_empty() {
            let word = &words[number];
            let line = Line::of(word, &letters, pieces);
            let own = |member: usize| extent(&pieces[member], word.way);
            let gain = |member: usize| {
                let (gap, is_letter) = (line.gap_to(own(member)), line.has_as_letter(own(member)));
                let joins = match owners[member] {
                    _ if gap > WIDEST_SPACE => false,
                    None => {
                        is_free[member]
                            && pieces[member].area as f64 > least_area
                            && (is_letter || (gap < WIDEST_MARK_GAP && line.holds(own(member))))
                    }
                    Some(other) if other == number => false,
                    Some(other)
                        if (words[other].members.iter()).all(|&one| line.holds(own(one))) =>
                    {
                        return Some(words[other].members.clone());
                    }
                    // Letters of two lines, one over the other, may have passed for a word.
                    Some(other) => {
                        other > number
                            && words[other].members.len() <= LETTERS_IN_A_WORD
                            && is_letter
                            && gap < WIDEST_MARK_GAP
                    }
                };
                joins.then(|| vec![member])
            };
            let reach = WIDEST_SPACE * line.band.height();
            let near = box_of(word, pieces).bounds().inflate(reach, reach);
            let mut near: Vec<usize> = index.touching(near).collect();
            near.retain(|&member| owners[member] != Some(number));
            near.sort_unstable();
            let Some(gained) = near.into_iter().find_map(gain) else {
                break;
            };
            letters.extend((gained.iter()).filter(|&&member| line.has_as_letter(own(member))));
            for &member in &gained {
                if let Some(other) = owners[member].replace(number) {
                    words[other].members.retain(|&one| one != member);
                }
            }
            let word = &mut words[number];
            word.members.extend(gained);
            if letters.len() > LETTERS_IN_A_WORD {
                word.way = trued(word.way, &letters, pieces);
            }
        }
    }
    words.retain(|word| !word.members.is_empty());
    words
}
