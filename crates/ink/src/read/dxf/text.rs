//! Lays out TEXT and MTEXT as lines of plain text.

use kurbo::{Affine, Point};

use super::record::{Groups, Record, texts};
use crate::geometry::distance;
use crate::read::vector::font;

/// From one baseline of MTEXT to the next, in capital heights.
const LINE_PITCH: f64 = 5.0 / 3.0;

/// How far the tails of letters hang below the baseline, in heights.
const DESCENT: f64 = -0.3;

/// A line of text, and the map from the font's space, where capitals are 1 high.
pub type Placed = (String, Affine);

/// A TEXT, or an attribute, whose vertical alignment is under another code.
pub fn single(record: &Record, vertical_code: u16) -> Placed {
    let text = plain(record.text(1).unwrap_or_default());
    let width = font::width(&text).max(f64::MIN_POSITIVE);
    let (start, end) = (record.point(10), record.point(11));
    let mut height = record.number(40).unwrap_or(1.0);
    let mut across = height
        * record
            .number(41)
            .filter(|&factor| factor > 0.0)
            .unwrap_or(1.0);
    let mut angle = record.angle(50);
    let rise = match record.integer(vertical_code) {
        1 => DESCENT,
        2 => 0.5,
        3 => 1.0,
        _ => 0.0,
    };
    let (anchor, share, rise) = match record.integer(72) {
        _ if record.number(11).is_none() => (start, 0.0, 0.0),
        0 if rise == 0.0 => (start, 0.0, 0.0),
        side @ 0..=2 => (end, side as f64 / 2.0, rise),
        4 => (end, 0.5, 0.5),
        // Stretched between two points, with or without keeping its proportions.
        fit => {
            let stretch = distance(start, end) / (across * width);
            across *= stretch;
            height *= if fit == 3 { stretch } else { 1.0 };
            angle = (end - start).atan2();
            (start, 0.0, 0.0)
        }
    };
    let [backward, upside_down] =
        [2, 4].map(|flag| if record.has_flag(71, flag) { -1.0 } else { 1.0 });
    let place = Affine::translate(anchor.to_vec2())
        * Affine::rotate(angle)
        * Affine::skew(record.angle(51).tan(), 0.0)
        * Affine::scale_non_uniform(across * backward, height * upside_down)
        * Affine::translate((-share * width, -rise));
    (text, record.plane() * place)
}

/// An MTEXT.
pub fn multiple(record: &Record) -> Vec<Placed> {
    let marked: String = texts(record, 3).chain(record.text(1)).collect();
    let height = record.number(40).unwrap_or(1.0);
    let angle = match record.number(11) {
        Some(_) => record.point(11).to_vec2().atan2(),
        None => record.angle(50),
    };
    let paragraph = Paragraph {
        anchor: record.point(10),
        angle,
        height,
        width: record.number(41).unwrap_or(0.0),
        spacing: record.number(44).unwrap_or(1.0),
        attachment: record.integer(71),
    };
    paragraph.set(&marked)
}

/// Where several lines of text go.
pub struct Paragraph {
    pub anchor: Point,
    pub angle: f64,
    pub height: f64,
    /// Lines wrap at this, unless it is 0.
    pub width: f64,
    pub spacing: f64,
    /// Which point the anchor is, from 1 for the top left to 9 for the bottom right.
    pub attachment: i64,
}

impl Paragraph {
    pub fn set(&self, marked: &str) -> Vec<Placed> {
        let lines = wrap(&plain(&unformatted(marked)), self.width / self.height);
        let cell = self.attachment.clamp(1, 9) - 1;
        let [left, above] = [cell % 3, cell / 3].map(|third| third as f64 / 2.0);
        let pitch = LINE_PITCH * self.spacing;
        let top = above * (1.0 + pitch * (lines.len() as f64 - 1.0));
        let frame = Affine::translate(self.anchor.to_vec2())
            * Affine::rotate(self.angle)
            * Affine::scale(self.height);
        let place = |(row, line): (usize, String)| {
            let start = (-left * font::width(&line), top - 1.0 - pitch * row as f64);
            (line, frame * Affine::translate(start))
        };
        lines.into_iter().enumerate().map(place).collect()
    }
}

fn wrap(text: &str, room: f64) -> Vec<String> {
    /// The built-in face is wider than most that drawings use.
    const SLACK: f64 = 1.15;
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let (mut line, mut used) = (String::new(), 0.0);
        for word in paragraph.split_inclusive(' ') {
            if room > 0.0 && !line.is_empty() && used + font::width(word.trim_end()) > SLACK * room
            {
                lines.push(std::mem::take(&mut line).trim_end().to_owned());
                used = 0.0;
            }
            line += word;
            used += font::width(word);
        }
        lines.push(line);
    }
    lines
}

/// MTEXT without its codes for fonts, sizes and the like.
fn unformatted(marked: &str) -> String {
    let mut text = String::new();
    let mut rest = marked.chars();
    while let Some(character) = rest.next() {
        match character {
            '{' | '}' => {}
            '\\' => match rest.next() {
                Some('P' | 'X' | 'N') => text.push('\n'),
                Some('~') => text.push(' '),
                Some('U') => text.push_str("\\U"),
                Some(literal @ ('\\' | '{' | '}')) => text.push(literal),
                Some('L' | 'l' | 'O' | 'o' | 'K' | 'k') | None => {}
                Some(code) => {
                    let argument: String = rest.by_ref().take_while(|&next| next != ';').collect();
                    if code == 'S' {
                        text += &argument.replace("^ ", "/").replace(['#', '^'], "/");
                    }
                }
            },
            other => text.push(other),
        }
    }
    text
}

/// Text with the escapes for special characters resolved.
fn plain(escaped: &str) -> String {
    const ESCAPES: [(&str, &str); 9] = [
        ("%%d", "°"),
        ("%%p", "±"),
        ("%%c", "Ø"),
        ("%%u", ""),
        ("%%o", ""),
        ("%%%", "%"),
        ("^I", " "),
        ("^J", "\n"),
        ("^ ", "^"),
    ];
    let named = |rest: &str| {
        let starts = |code: &str| {
            rest.get(..code.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(code))
        };
        let (code, meaning) = ESCAPES.into_iter().find(|(code, _)| starts(code))?;
        Some((code.len(), meaning.to_owned()))
    };
    let numbered = |rest: &str| {
        let code = u32::from_str_radix(rest.strip_prefix("\\U+")?.get(..4)?, 16).ok()?;
        Some(("\\U+0000".len(), char::from_u32(code)?.to_string()))
    };
    let mut text = String::new();
    let mut rest = escaped;
    while let Some(first) = rest.chars().next() {
        let (length, meaning) = named(rest)
            .or_else(|| numbered(rest))
            .unwrap_or((first.len_utf8(), first.to_string()));
        text += &meaning;
        rest = &rest[length..];
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_goes_and_the_words_stay() {
        let marked = r"\A1;{\fArial|b0;%%C12}\P1\S1#2;\~\U+03A9 \{a\}";

        assert_eq!(plain(&unformatted(marked)), "Ø12\n11/2 Ω {a}");
    }
}
