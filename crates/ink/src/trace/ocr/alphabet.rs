//! What each sort of glyph says, by a vote of the lines that were read.

use std::collections::BTreeMap;
use std::ops::Range;

use super::glyph::Glyph;
use super::tesseract::Word;
use crate::geometry::greatest;

/// The first vote pairs glyphs with characters by their widths, and each later one by the one before it.
const ROUNDS: usize = 3;
/// A reading counts for this much, and its confidence.
const LEAST_WEIGHT: f64 = 0.2;
/// What a glyph's own reading adds to a share of the votes, and what each neighbour adds that is likewise a digit or not.
const OWN_READING: f64 = 0.5;
const KINSHIP: f64 = 0.2;
/// In heights. No space is narrower than the first, and any gap as wide as the second is one.
const SPACES: Range<f64> = 0.3..0.9;

/// In heights. No small letter without an ascender is so tall beside a capital.
const TALL: f64 = 0.85;

/// A line as glyphs.
pub struct Line {
    pub height: f64,
    pub glyphs: Vec<Glyph>,
    pub sorts: Vec<usize>,
    /// What was read of it, if it was.
    pub characters: Option<Vec<Character>>,
}

pub struct Character {
    sign: char,
    starts_word: bool,
    confidence: f64,
}

impl Line {
    pub fn read_as(&mut self, words: &[Word]) {
        let characters = words.iter().flat_map(|word| {
            word.text.chars().enumerate().map(|(at, sign)| Character {
                sign,
                starts_word: at == 0,
                confidence: word.confidence,
            })
        });
        self.characters = Some(characters.collect());
    }

    /// The paper before a glyph, in heights.
    fn gap(&self, at: usize) -> f64 {
        let before = at
            .checked_sub(1)
            .map(|before| self.glyphs[before].bounds.x1);
        before.map_or(f64::INFINITY, |end| {
            (self.glyphs[at].bounds.x0 - end) / self.height
        })
    }
}

/// How a sort is read.
#[derive(Clone, Default)]
struct Letter {
    /// Each reading with its share of the votes, the greatest first.
    readings: Vec<(String, f64)>,
    /// How many votes the first has, and how far it is trusted.
    votes: usize,
    confidence: f64,
}

impl Letter {
    fn of(poll: BTreeMap<String, Vec<f64>>) -> Self {
        let weight = |votes: &Vec<f64>| votes.iter().map(|own| own + LEAST_WEIGHT).sum::<f64>();
        let (all, whole): (usize, f64) = (
            poll.values().map(Vec::len).sum(),
            poll.values().map(weight).sum(),
        );
        let mut poll = Vec::from_iter(poll);
        poll.sort_by(|one, other| weight(&other.1).total_cmp(&weight(&one.1)));
        let first = poll.first().map_or(&[][..], |(_, votes)| votes);
        Self {
            votes: first.len(),
            confidence: first.iter().sum::<f64>() / all.max(1) as f64,
            readings: (poll
                .into_iter()
                .map(|(text, votes)| (text, weight(&votes) / whole)))
            .collect(),
        }
    }

    fn text(&self) -> &str {
        self.readings.first().map_or("", |(text, _)| text)
    }
}

pub struct Alphabet {
    letters: Vec<Letter>,
    /// In heights. On the lines that were read, a wider gap is mostly a space.
    space: f64,
}

impl Alphabet {
    pub fn learn(lines: &[Line], sorts: usize) -> Self {
        let blank = Self {
            letters: vec![Letter::default(); sorts],
            space: SPACES.end,
        };
        (0..ROUNDS).fold(blank, |alphabet, _| alphabet.voted(lines))
    }

    fn voted(&self, lines: &[Line]) -> Self {
        let mut polls = vec![BTreeMap::<String, Vec<f64>>::new(); self.letters.len()];
        let mut gaps = Vec::new();
        for line in lines {
            for (at, own) in self.aligned(line).into_iter().enumerate() {
                let Some(first) = own.first() else { continue };
                let text = own.iter().map(|one| one.sign).collect();
                polls[line.sorts[at]]
                    .entry(text)
                    .or_default()
                    .push(first.confidence);
                gaps.push((line.gap(at), first.starts_word));
            }
        }
        gaps.retain(|(gap, _)| SPACES.contains(gap));
        let errors = |space: f64| {
            gaps.iter()
                .filter(|&&(gap, is_space)| (gap > space) != is_space)
                .count()
        };
        let spaces =
            (0..=12).map(|step| SPACES.end - (SPACES.end - SPACES.start) * f64::from(step) / 12.0);
        Self {
            letters: polls.into_iter().map(Letter::of).collect(),
            space: spaces
                .min_by_key(|&space| errors(space))
                .unwrap_or(self.space),
        }
    }

    /// For each glyph of a line that was read, the characters that stand for it. It is an edit distance.
    fn aligned<'a>(&self, line: &'a Line) -> Vec<&'a [Character]> {
        /// What it costs to leave out a character.
        const STRAY: f64 = 1.0;
        let Some(characters) = &line.characters else {
            return Vec::new();
        };
        // For so many glyphs and so many characters: the least cost, and the last glyph's characters.
        let first = (0..=characters.len()).map(|count| (STRAY * count as f64, 0..0));
        let mut table = vec![Vec::from_iter(first)];
        for at in 0..line.glyphs.len() {
            let most = 2 + (2.0 * line.glyphs[at].bounds.width() / line.height) as usize;
            let mut row: Vec<(f64, Range<usize>)> = Vec::new();
            for end in 0..=characters.len() {
                let taking = |start: usize| {
                    (
                        table[at][start].0 + self.cost(line, at, &characters[start..end]),
                        start..end,
                    )
                };
                let skipping = row.last().map(|(cost, own)| (cost + STRAY, own.clone()));
                let choices = (end.saturating_sub(most)..=end).map(taking).chain(skipping);
                row.extend(choices.min_by(|one, other| one.0.total_cmp(&other.0)));
            }
            table.push(row);
        }
        let mut end = characters.len();
        let back = table[1..].iter().rev().map(|row| {
            let own = row[end].1.clone();
            end = own.start;
            &characters[own]
        });
        let mut aligned: Vec<_> = back.collect();
        aligned.reverse();
        aligned
    }

    /// How ill some characters suit a glyph of a line.
    fn cost(&self, line: &Line, at: usize, characters: &[Character]) -> f64 {
        /// For each further character in one glyph, for a space where there is no gap, and for a reading that its sort has not.
        const BLEND: f64 = 0.5;
        const FALSE_SPACE: f64 = 0.4;
        const DISSENT: f64 = 0.7;
        let (size, letter) = (
            line.glyphs[at].bounds.size() / line.height,
            &self.letters[line.sorts[at]],
        );
        let Some((first, rest)) = characters.split_first() else {
            return 0.5 + size.max_side();
        };
        let signs = || characters.iter().map(|one| one.sign);
        let is_known = letter.votes > 1;
        let misfit = match is_known && signs().eq(letter.text().chars()) {
            true => -DISSENT,
            false => {
                (signs().map(usual_width).sum::<f64>() - size.width).abs()
                    + BLEND * rest.len() as f64
            }
        };
        let false_spaces = rest.iter().filter(|one| one.starts_word).count()
            + usize::from(first.starts_word && line.gap(at) < SPACES.start);
        misfit + FALSE_SPACE * false_spaces as f64
    }

    /// What a glyph says, by its sort's votes, by what was `read` of it here, and by its neighbours.
    fn reading(&self, line: &Line, at: usize, read: &[Character]) -> &str {
        let is_digit = |text: &str| text.starts_with(|sign: char| sign.is_ascii_digit());
        let before = at.checked_sub(1).map(|before| (before, at));
        let after = (at + 1 < line.sorts.len()).then_some((at + 1, at + 1));
        let beside = before
            .into_iter()
            .chain(after)
            .filter(|&(_, later)| line.gap(later) < SPACES.end);
        let beside =
            Vec::from_iter(beside.map(|(other, _)| self.letters[line.sorts[other]].text()));
        let merit = |(text, share): &&(String, f64)| {
            let is_own = read.iter().map(|one| one.sign).eq(text.chars());
            let own = read
                .first()
                .filter(|_| is_own)
                .map_or(0.0, |one| one.confidence);
            let alike = beside
                .iter()
                .filter(|other| is_digit(other) == is_digit(text))
                .count();
            share + OWN_READING * own + KINSHIP * alike as f64
        };
        let best = greatest(&self.letters[line.sorts[at]].readings, merit);
        let is_after_digit =
            line.gap(at) < SPACES.end && beside.first().is_some_and(|other| is_digit(other));
        let is_among_capitals = beside.len() == 2
            && beside
                .iter()
                .all(|other| other.starts_with(char::is_uppercase));
        // The program goes by the neighbours where it should go by the ink, and the other way round.
        match best.map_or("", |(text, _)| text) {
            "8" | "B" => ["8", "B"][usize::from(line.glyphs[at].has_stem)],
            "O" | "o" if is_after_digit && !matches!(beside[..], [_, "H" | "h"]) => "0",
            "O" if beside == ["."] => "0",
            "l" if is_among_capitals => "I",
            text => text,
        }
    }

    pub fn spell(&self, line: &Line) -> String {
        let (mut text, aligned) = (String::new(), self.aligned(line));
        for at in 0..line.sorts.len() {
            let read = aligned.get(at).copied().unwrap_or_default();
            let (own, gap) = (self.reading(line, at, read), line.gap(at));
            // A 1 is as wide as the other digits, and has far less ink.
            let is_in_number = (text.ends_with('1')
                && own.starts_with(|sign: char| sign.is_ascii_digit()))
                || (own.starts_with('1') && text.ends_with(|sign: char| sign.is_ascii_digit()));
            // Tall letters and tails make a line of small letters high, and its spaces narrow beside that.
            let is_after_word = text
                .chars()
                .rev()
                .take_while(char::is_ascii_lowercase)
                .count()
                > 2;
            let is_space = match read.first() {
                Some(first) if is_after_word && first.starts_word => true,
                _ if is_in_number || !SPACES.contains(&gap) => gap >= SPACES.end,
                Some(first) => first.starts_word,
                None => gap > self.space,
            };
            if is_space && !text.ends_with(' ') {
                text.push(' ');
            }
            text += own;
        }
        // Some small letters differ from their capitals only in size.
        let is_tall = |glyph: &Glyph| glyph.bounds.height() > TALL * line.height;
        if line.glyphs.iter().all(is_tall)
            && text
                .chars()
                .all(|sign| !sign.is_lowercase() || "cosvwxz".contains(sign))
        {
            text.make_ascii_uppercase();
        }
        text.trim().to_owned()
    }

    /// From 0 to 1. What is read as no letter or digit counts for nothing.
    pub fn confidence(&self, line: &Line) -> f64 {
        let letters = line.sorts.iter().map(|&sort| &self.letters[sort]);
        let letters = letters.filter(|letter| letter.text().contains(char::is_alphanumeric));
        letters.map(|letter| letter.confidence).sum::<f64>() / line.sorts.len().max(1) as f64
    }
}

/// In heights.
fn usual_width(sign: char) -> f64 {
    match sign {
        'i' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' => 0.2,
        '1' | 't' | 'f' | 'r' | 'j' | '(' | ')' | '[' | ']' => 0.45,
        'm' | 'w' | 'M' | 'W' | '%' => 1.0,
        _ => 0.7,
    }
}
