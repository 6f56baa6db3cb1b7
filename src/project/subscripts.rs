//! The subscripts and ratings beside finds, such as 75CD, GFI and WP, as a pattern picks them out.

use std::collections::BTreeSet;
use std::str::FromStr;

use kurbo::{Point, Rect};
use regex_lite::Regex;

use super::Findings;
use crate::ink::geometry::{BoxIndex, least, norm};
use crate::symbols::Sheet;

/// A subscript belongs to no symbol that is more than this many of its heights away.
const REACH_IN_HEIGHTS: f64 = 3.0;

/// A regular expression for whole words, in any letter case.
#[derive(Clone, Debug)]
pub struct Subscripts(Regex);

impl FromStr for Subscripts {
    type Err = regex_lite::Error;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        // By itself first, so that a stray bracket cannot pair with those put round it.
        Regex::new(pattern)?;
        Regex::new(&format!(r"(?i)(?:^|\W)({pattern})(?:\W|$)")).map(Self)
    }
}

impl Subscripts {
    fn words(&self, line: &str) -> Vec<String> {
        let (mut words, mut start) = (Vec::new(), 0);
        while let Some(word) = (self.0.captures_at(line, start)).and_then(|found| found.get(1)) {
            words.extend((!word.is_empty()).then(|| word.as_str().to_uppercase()));
            match line[start..].chars().next() {
                Some(next) => start = word.end().max(start + next.len_utf8()),
                None => break,
            }
        }
        words
    }

    /// Gives each line of text that has such words to the nearest find. A find with several gets them all, in order.
    pub fn read(&self, findings: &mut Findings, sheet: &Sheet) {
        let to_pixels = sheet.to_units().inverse();
        let boxes = (findings.counted()).map(|one| to_pixels.transform_rect_bbox(one.find.bounds));
        let boxes: Vec<Rect> = boxes.collect();
        let (index, mut all) = (
            BoxIndex::new(boxes.iter().copied()),
            vec![BTreeSet::new(); boxes.len()],
        );
        for text in sheet.notes.texts.iter() {
            let (own, reach) = (text.place.bounds(), REACH_IN_HEIGHTS * text.place.height);
            let mut near: Vec<usize> = index.touching(own.inflate(reach, reach)).collect();
            near.sort_unstable();
            let gap = |&at: &usize| norm(own.center() - clamped(own, boxes[at]));
            if let Some(nearest) = least(near, gap) {
                all[nearest].extend(self.words(&text.text));
            }
        }
        let counted = findings.finds.iter_mut().filter(|one| one.find.counted);
        for (one, words) in counted.zip(all).filter(|(_, words)| !words.is_empty()) {
            one.subscript = Some(Vec::from_iter(words).join(" "));
        }
    }
}

/// The point of a `symbol`'s box that is nearest to the middle of a `text`.
fn clamped(text: Rect, symbol: Rect) -> Point {
    let middle = text.center();
    (
        middle.x.max(symbol.x0).min(symbol.x1),
        middle.y.max(symbol.y0).min(symbol.y1),
    )
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_picks_whole_words_in_any_case() {
        let pattern: Subscripts = r"\d+CD|W|WP|GFI|".parse().unwrap();

        assert_eq!(pattern.words("wp/GFI 75cd é"), ["WP", "GFI", "75CD"]);
        assert!(pattern.words("SWP GFIX").is_empty());
        assert!("a)(b".parse::<Subscripts>().is_err());
    }
}
