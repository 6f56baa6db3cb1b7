//! Eroding, dilating and thinning, 64 pixels at a time.

use crate::bitmap::Bitmap;

/// The positions of the set bits of `word`, lowest first.
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The eight neighbours of each pixel of one word, clockwise from the one above.
#[inline]
fn neighbours(ink: &Bitmap, index: usize) -> [u64; 8] {
    let (words, stride) = (ink.words(), ink.stride());
    let column = index % stride;
    let row = |index: usize| match words.get(index) {
        Some(&word) => {
            let before = if column > 0 {
                words[index - 1] >> 63
            } else {
                0
            };
            let after = if column + 1 < stride {
                words[index + 1] << 63
            } else {
                0
            };
            [word << 1 | before, word, word >> 1 | after]
        }
        None => [0; 3],
    };
    let ([nw, n, ne], [w, _, e]) = (row(index.wrapping_sub(stride)), row(index));
    let [sw, s, se] = row(index + stride);
    [n, ne, e, se, s, sw, w, nw]
}

pub fn inked_words(ink: &Bitmap) -> Vec<usize> {
    (0..ink.words().len())
        .filter(|&index| ink.words()[index] != 0)
        .collect()
}

/// Rewrites the listed words all at once from their neighbours. Says whether any changed.
pub fn rewrite(ink: &mut Bitmap, words: &[usize], rule: impl Fn(u64, [u64; 8]) -> u64) -> bool {
    let changes: Vec<(usize, u64)> = words
        .iter()
        .map(|&index| (index, rule(ink.words()[index], neighbours(ink, index))))
        .filter(|&(index, word)| word != ink.words()[index])
        .collect();
    for &(index, word) in &changes {
        ink.words_mut()[index] = word;
    }
    !changes.is_empty()
}

/// Crosses and squares in turn add up to an octagon. This is the step between the neighbours of each.
fn every(round: usize) -> usize {
    2 - round % 2
}

/// The ink on which the middle of an octagon `2 * radius + 1` pixels across can stand without leaving it.
pub fn eroded(mut ink: Bitmap, radius: usize) -> Bitmap {
    let mut left = inked_words(&ink);
    for round in 0..radius {
        rewrite(&mut ink, &left, |word, around| {
            around
                .iter()
                .step_by(every(round))
                .fold(word, |all, next| all & next)
        });
        left.retain(|&index| ink.words()[index] != 0);
    }
    ink
}

/// The ink that such an octagon can reach.
pub fn opened(ink: &Bitmap, radius: usize) -> Bitmap {
    let (all, mut opened) = (inked_words(ink), eroded(ink.clone(), radius));
    for round in 0..radius {
        rewrite(&mut opened, &all, |word, around| {
            around
                .iter()
                .step_by(every(round))
                .fold(word, |any, next| any | next)
        });
    }
    opened
}

/// Centre lines one pixel wide, by Guo and Hall's rule. Ink deeper than `depth` leaves none.
pub fn skeleton(ink: &Bitmap, depth: usize) -> Bitmap {
    let mut skeleton = ink.clone();
    let words = inked_words(ink);
    for _ in 0..depth {
        let first = rewrite(&mut skeleton, &words, |word, around| {
            word & !peeled(around, true)
        });
        let second = rewrite(&mut skeleton, &words, |word, around| {
            word & !peeled(around, false)
        });
        if !first && !second {
            return skeleton;
        }
    }
    let unfinished = opened(&skeleton, 1);
    subtract(&mut skeleton, &unfinished);
    skeleton
}

pub fn subtract(ink: &mut Bitmap, other: &Bitmap) {
    ink.words_mut()
        .iter_mut()
        .zip(other.words())
        .for_each(|(word, other)| *word &= !other);
}

/// The pixels whose removal neither splits a stroke nor shortens it.
#[inline]
fn peeled([n, ne, e, se, s, sw, w, nw]: [u64; 8], first_pass: bool) -> u64 {
    let several = |[a, b, c, d]: [u64; 4]| (a & b) | (c & d) | ((a | b) & (c | d));
    let all = |[a, b, c, d]: [u64; 4]| a & b & c & d;
    let arms = [!n & (ne | e), !e & (se | s), !s & (sw | w), !w & (nw | n)];
    let one_arm = (arms[0] | arms[1] | arms[2] | arms[3]) & !several(arms);
    let pairs = [nw | n, ne | e, se | s, sw | w];
    let other_pairs = [n | ne, e | se, s | sw, w | nw];
    let on_edge = several(pairs) & several(other_pairs) & !(all(pairs) & all(other_pairs));
    let waits = if first_pass {
        (s | sw | !nw) & w
    } else {
        (n | ne | !se) & e
    };
    one_arm & on_edge & !waits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bar_across_words(thickness: usize) -> Bitmap {
        let mut ink = Bitmap::new(150, 20);
        (4..4 + thickness).for_each(|y| ink.set_run(y, 10..140, true));
        ink
    }

    #[test]
    fn a_bar_thins_to_its_middle_row() {
        let skeleton = skeleton(&bar_across_words(7), 9);
        assert!((15..135).all(|x| (0..20).all(|y| skeleton.get(x, y) == (y == 7))));
    }

    #[test]
    fn opening_keeps_only_what_is_thick_enough() {
        assert_eq!(opened(&bar_across_words(4), 2).count(), 0);
        assert_eq!(opened(&bar_across_words(5), 2).count(), 130 * 5 - 4);
    }
}
