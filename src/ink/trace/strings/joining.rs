//! Joining words, and the marks between them, into strings.

use super::run::{Run, box_of, extent};
use crate::ink::geometry::BoxIndex;
use crate::ink::trace::Component;
use crate::ink::trace::text::WIDEST_LETTERS;

/// The widest space within a string, as a share of its height.
const WIDEST_SPACE: f64 = 1.15;
/// In heights. Commas and tails reach so far out of their line.
const MOST_OVERHANG: f64 = 0.35;
/// In heights. A stop or a hyphen stands closer than the next word.
const WIDEST_MARK_GAP: f64 = 0.6;

/// Lengthens each word over the words and the marks, such as stops and hyphens, that are in line with it.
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
