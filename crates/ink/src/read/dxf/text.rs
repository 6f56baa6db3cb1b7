//! Lays out TEXT and MTEXT as lines of plain text.

use kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};

use super::encoding::unescaped;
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
pub fn single(record: &Record, escaped: &str, vertical_code: u16) -> Placed {
    let text = unescaped(escaped);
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

/// An MTEXT, perhaps with another `value` than its own.
pub fn multiple(record: &Record, value: Option<&str>) -> Vec<Placed> {
    let own: String = texts(record, 3).chain(record.text(1)).collect();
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
    let mut lines = paragraph.set(value.unwrap_or(&own));
    if record.normal()[2] < 0.0 {
        // Seen from behind, it keeps its direction and hangs to the other side.
        let mirror = Affine::reflect(paragraph.anchor, Vec2::from_angle(angle));
        lines
            .iter_mut()
            .for_each(|(_, place)| *place = mirror * *place);
    }
    lines
}

/// The outline of the mask or the frame around an MTEXT's `lines`.
pub fn border(record: &Record, lines: &[Placed]) -> Option<BezPath> {
    let (_, frame) = lines.first()?;
    let boxes = lines.iter().map(|(text, place)| {
        (frame.inverse() * *place).transform_rect_bbox(Rect::new(0.0, 0.0, font::width(text), 1.0))
    });
    let margin = record.number(45).unwrap_or(1.5) - 1.0;
    let area = boxes
        .reduce(|all, one| all.union(one))
        .filter(Rect::is_finite)?;
    Some(*frame * area.inflate(margin, margin).to_path(0.0))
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
        let lines = wrap(&unescaped(&unformatted(marked)), self.width / self.height);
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
                Some(escape @ ('U' | 'M')) => text.extend(['\\', escape]),
                Some(literal @ ('\\' | '{' | '}')) => text.push(literal),
                Some('L' | 'l' | 'O' | 'o' | 'K' | 'k') | None => {}
                // A number needs no semicolon after it.
                Some('A' | 'C' | 'c' | 'H' | 'W' | 'Q' | 'T') => {
                    let is_number = |next: char| next.is_ascii_digit() || ".+-".contains(next);
                    let after = rest.as_str().trim_start_matches(is_number);
                    let mut ends = ["x;", "X;", ";"].iter();
                    let end = ends.find_map(|end| after.strip_prefix(end));
                    rest = end.unwrap_or(after).chars();
                }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_goes_and_the_words_stay() {
        let marked = r"\A1;{\fArial|b0;\C1%%C12}\P1\H0.7x;\S1#2;\~\U+03A9 \{a\}";

        assert_eq!(unescaped(&unformatted(marked)), "Ø12\n11/2 Ω {a}");
    }
}
