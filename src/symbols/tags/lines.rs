//! A page's text as the lines that may be fields, and how they stand to each other and to symbols.

use kurbo::{Affine, Point, Rect, Vec2};

use super::looks::kind_of;
use crate::ink::geometry::{BoxIndex, Text, TextBox, distance, norm};
use crate::ink::scene::{Mark, mark};
use crate::model::{Side, TextKind};
use crate::symbols::Find;

/// In heights. The lines of a stack are at most this far apart, and one end or their middles line up this well.
const LONGEST_PITCH: f64 = 2.3;
const FLUSH: f64 = 0.7;
/// A longer number by a symbol is no pin's.
const PIN_DIGITS: usize = 2;

/// A find, in pixels.
pub struct Body {
    /// Without the leads.
    pub bounds: Rect,
    pub whole: Rect,
    pub ports: Vec<Point>,
}

pub struct Line {
    pub text: String,
    pub place: TextBox,
    pub kind: TextKind,
    /// The lines just over and under it that it lines up with.
    pub stacked: Vec<usize>,
    /// The find that it is the inscription of.
    pub bubble: Option<usize>,
}

impl Body {
    pub fn of(find: &Find, to_pixels: Affine) -> Self {
        let marks = find.marks.iter().filter(|mark| mark.is_body());
        let bounds = match find.marks.iter().any(Mark::is_body) {
            true => mark::bounds(marks),
            false => find.bounds,
        };
        Self {
            bounds: to_pixels.transform_rect_bbox(bounds),
            whole: to_pixels.transform_rect_bbox(find.bounds),
            ports: find.ports().map(|port| to_pixels * port).collect(),
        }
    }

    /// Whether `line` is a pin's number or sign. Parts with two leads show no pin beyond the second.
    pub fn has_as_pin_mark(&self, line: &Line) -> bool {
        let (text, margin) = (&line.text, line.place.height);
        let signs = text.chars().filter(|sign| sign.is_alphanumeric()).count();
        let digits = if self.ports.len() == 2 { 1 } else { PIN_DIGITS };
        let is_number = line.kind == TextKind::Number && text.len() <= digits;
        let is_sign = self.ports.len() != 1 && text.contains(['+', '-', '−']) && signs <= 1;
        let is_at_pin = (self.whole.inflate(margin, margin)).contains(line.place.centre());
        signs == 0 || (is_at_pin && (is_number || is_sign))
    }

    /// How far a line is from the body, in its own heights.
    pub fn gap_to(&self, line: &Line) -> f64 {
        norm(gaps(line.place.bounds(), self.bounds)) / line.place.height
    }

    /// How far it is from both lines through the body's middle, likewise.
    pub fn off_centre(&self, line: &Line) -> f64 {
        let middle = Rect::from_center_size(self.bounds.center(), (0.0, 0.0));
        let Vec2 { x, y } = gaps(line.place.bounds(), middle);
        x.min(y) / line.place.height
    }

    /// Whether a line stands back along the only lead, where a supply mark has its wire and not its name.
    pub fn has_behind(&self, line: &Line) -> bool {
        let middle = self.bounds.center();
        matches!(self.ports[..], [port] if (port - middle).dot(line.place.centre() - port) > 0.0)
    }

    pub fn side_of(&self, line: &Line) -> Side {
        let (gap, offset) = (
            gaps(line.place.bounds(), self.bounds),
            line.place.centre() - self.bounds.center(),
        );
        let is_beside = match gap == Vec2::ZERO {
            true => offset.x.abs() * self.bounds.height() > offset.y.abs() * self.bounds.width(),
            false => gap.x > gap.y,
        };
        match is_beside {
            _ if self.bounds.contains(line.place.centre()) => Side::Inside,
            true if offset.x < 0.0 => Side::Left,
            true => Side::Right,
            false if offset.y < 0.0 => Side::Above,
            false => Side::Below,
        }
    }
}

/// The paper between two boxes, across and down.
fn gaps(one: Rect, other: Rect) -> Vec2 {
    Vec2::new(
        (one.x0 - other.x1).max(other.x0 - one.x1).max(0.0),
        (one.y0 - other.y1).max(other.y0 - one.y1).max(0.0),
    )
}

impl Line {
    fn new(text: &str, place: TextBox) -> Self {
        Self {
            text: text.to_owned(),
            place,
            kind: kind_of(text),
            stacked: Vec::new(),
            bubble: None,
        }
    }

    /// Its start, its middle and its end. A program lines text up by one of them.
    pub fn anchors(&self) -> [Point; 3] {
        let place = &self.place;
        [0.0, 0.5, 1.0].map(|share| place.at(share * place.length(), place.height / 2.0))
    }

    fn is_stacked_on(&self, other: &Self) -> bool {
        let (way, height) = (self.place.way(), self.place.height.max(other.place.height));
        let is_flush = |(own, theirs): (Point, Point)| {
            let pitch = way.cross(theirs - own).abs() / height;
            way.dot(theirs - own).abs() < FLUSH * height && (FLUSH..LONGEST_PITCH).contains(&pitch)
        };
        way.dot(other.place.way()) > 0.9
            && (self.anchors().into_iter().zip(other.anchors())).any(is_flush)
    }
}

/// The lines of a page, each once. `bubbles` are the bodies whose lines may be one tag, with their numbers.
pub fn lines<'a>(texts: &[Text], bubbles: impl Iterator<Item = (usize, &'a Body)>) -> Vec<Line> {
    let is_sound = |text: &&Text| text.place.height > 0.0 && text.place.bounds().is_finite();
    let texts: Vec<&Text> = texts.iter().filter(is_sound).collect();
    let index = BoxIndex::new(texts.iter().map(|text| text.place.bounds()));
    // Some files hold each text twice, once as ink and once to be searched.
    let is_first = |&(at, own): &(usize, &&Text)| {
        let repeats = |other: &Text| {
            other.text == own.text
                && distance(other.place.centre(), own.place.centre()) < own.place.height
        };
        !(index.touching(own.place.bounds())).any(|other| other < at && repeats(texts[other]))
    };
    let first = texts.iter().enumerate().filter(is_first);
    let mut lines = with_bubbles(first.flat_map(|(_, text)| parted(text)).collect(), bubbles);
    let index = BoxIndex::new(lines.iter().map(|line| line.place.bounds()));
    for at in 0..lines.len() {
        let reach = LONGEST_PITCH * lines[at].place.height;
        let near = index.touching(lines[at].place.bounds().inflate(reach, reach));
        lines[at].stacked = near
            .filter(|&other| lines[at].is_stacked_on(&lines[other]))
            .collect();
        lines[at].stacked.sort_unstable();
    }
    lines
}

/// A designator and a value that share a line, as in `R1 10k`, are two fields.
fn parted(Text { text, place }: &Text) -> Vec<Line> {
    let text = text.trim();
    let are_fields = |&(first, rest): &(&str, &str)| {
        matches!(
            (kind_of(first), kind_of(rest)),
            (
                TextKind::Designator,
                TextKind::Quantity | TextKind::Number | TextKind::Type | TextKind::Designator
            ) | (TextKind::Quantity, TextKind::Designator)
        )
    };
    let Some((first, rest)) = text.split_once(' ').filter(are_fields) else {
        return vec![Line::new(text, *place)];
    };
    let width = place.length() / text.chars().count() as f64;
    let at = |letters: usize| place.at(width * letters as f64, 0.0);
    let [end, start] = [0, 1].map(|space| at(first.chars().count() + space));
    vec![
        Line::new(first, TextBox { end, ..*place }),
        Line::new(rest, TextBox { start, ..*place }),
    ]
}

/// An instrument's bubble holds one tag on several lines.
fn with_bubbles<'a>(
    mut lines: Vec<Line>,
    bubbles: impl Iterator<Item = (usize, &'a Body)>,
) -> Vec<Line> {
    let index = BoxIndex::new(lines.iter().map(|line| line.place.bounds()));
    for (number, body) in bubbles {
        let middle = body.bounds.center();
        let is_within = |&at: &usize| {
            let line = &lines[at];
            let aside = line.place.locate(middle).0 - line.place.length() / 2.0;
            body.bounds.contains(line.place.centre())
                && aside.abs() < line.place.height
                && line.bubble.is_none()
                && (body.ports.len() < 3 || !body.has_as_pin_mark(line))
                && line.text.contains(char::is_alphanumeric)
        };
        let mut within: Vec<usize> = index.touching(body.bounds).filter(is_within).collect();
        let depth = |at: usize| lines[at].place.locate(middle).1;
        within.sort_by(|&one, &other| depth(one).total_cmp(&depth(other)).then(one.cmp(&other)));
        if within.len() < 2
            || matches!(lines[within[0]].kind, TextKind::Designator | TextKind::Type)
        {
            continue;
        }
        let taken = within.iter().map(|&at| std::mem::take(&mut lines[at].text));
        let text = Vec::from_iter(taken).join(" ");
        let first = &mut lines[within[0]];
        (first.text, first.kind, first.bubble) = (text, TextKind::Designator, Some(number));
    }
    lines.retain(|line| !line.text.is_empty());
    lines
}
