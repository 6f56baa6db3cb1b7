//! Joins glyphs, which PDF and SVG place one by one, into lines of text.

use crate::geometry::{Text, TextBox};

/// A gap of more than this many capital heights is a space.
const SPACE: f64 = 0.28;

/// A gap of more than this many ends the line, as between a table's cells.
const BREAK: f64 = 1.5;

/// The cosine of the turn that a line of text may make from one glyph to the next.
const SAME_WAY: f64 = 0.95;
/// In heights. A superscript stands less far off the baseline, and the next line farther.
const OFF_BASELINE: f64 = 0.5;
/// In heights. Kerning and accents step back so far, and a new line farther.
const TIGHTEST: f64 = -0.6;

/// Hidden words are set in a stand-in font, which may be narrower than the ink by this share of their length.
const SHORTFALL: f64 = 0.4;

#[derive(Default)]
pub struct Lines {
    lines: Vec<Text>,
    follows_space: bool,
    /// How far along the last line its last word starts.
    word_start: f64,
    /// Whether the next glyphs are the searchable copy of strokes.
    pub are_hidden: bool,
}

impl Lines {
    /// Adds the next glyph in the file's order.
    pub fn add(&mut self, characters: &str, place: TextBox) {
        let is_space = characters.trim().is_empty();
        let follows_space = std::mem::replace(&mut self.follows_space, is_space);
        if is_space {
            return;
        }
        if let Some(line) = self.lines.last_mut() {
            let (along, above) = line.place.locate(place.start);
            let gap = (along - line.place.length()) / line.place.height;
            let is_in_line = above.abs() < OFF_BASELINE * line.place.height
                && line.place.way().dot(place.way()) > SAME_WAY;
            let word = (line.place.length() - self.word_start) / line.place.height;
            let shortfall = if self.are_hidden && follows_space {
                SHORTFALL * word
            } else {
                0.0
            };
            if is_in_line && (TIGHTEST..BREAK + shortfall).contains(&gap) {
                if follows_space || gap > SPACE {
                    line.text.push(' ');
                    self.word_start = along;
                }
                line.text += characters;
                line.place.end = line.place.at(line.place.locate(place.end).0, 0.0);
                return;
            }
        }
        self.word_start = 0.0;
        self.lines.push(Text {
            text: characters.to_owned(),
            place,
        });
    }

    pub fn finish(self) -> Vec<Text> {
        self.lines
    }
}
