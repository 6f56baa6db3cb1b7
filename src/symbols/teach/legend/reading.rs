//! Reading the names of a legend that is only a picture.

use kurbo::{Rect, Vec2};

use super::groups;
use super::rulings::is_parted;
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Text, TextBox, quantile};
use crate::ink::trace::ocr::{OcrError, recognise};
use crate::ink::trace::strings::{Strings, strings};
use crate::ink::trace::{Component, Stroke, components, subtract, trace};

/// A name is more than this many times as long as it is high. A small symbol passes for a lone letter.
const SHORTEST_NAME: f64 = 1.5;

/// The lettering of a scan. If it cannot be read, its places still show which symbols have names.
pub fn read(ink: &Bitmap, rulings: &[Stroke], warnings: &mut Vec<String>) -> Vec<Text> {
    let mut found = strings(&trace(ink.clone()));
    drop_columns_of_symbols(&mut found.boxes);
    let mut rest = ink.clone();
    subtract(&mut rest, &found.letters);
    let rest = components(&rest);
    bridge_spaces(&mut found, &rest, rulings);
    found
        .boxes
        .retain(|line| line.length() > SHORTEST_NAME * line.height);
    add_short_names(&mut found, &components(ink));
    let texts = recognise(&found.letters, &found.boxes).unwrap_or_else(|error| {
        warnings.push(match error {
            OcrError::Missing => "the legend's names are only ink, and reading them needs the `tesseract` program; name its symbols in the labels file".to_owned(),
            other => other.to_string(),
        });
        Vec::new()
    });
    let text = |&place: &TextBox| {
        let read = (texts.iter()).find(|text| text.place.centre().distance(place.centre()) < 1.0);
        Text {
            text: read.map(|text| text.text.clone()).unwrap_or_default(),
            place,
        }
    };
    found.boxes.iter().map(text).collect()
}

/// The height of most of the `lines`.
fn usual_height(lines: &[TextBox]) -> Option<f64> {
    quantile(
        &mut lines.iter().map(|line| line.height).collect::<Vec<_>>(),
        0.5,
    )
}

/// Symbols that stand close in a column pass for a string of large letters that runs across the names.
fn drop_columns_of_symbols(lines: &mut Vec<TextBox>) {
    let is_level = |line: &TextBox| line.way().x.abs() > line.way().y.abs();
    let most_are_level = 2 * lines.iter().filter(|line| is_level(line)).count() > lines.len();
    let tallest = NAME_HEIGHTS.end * usual_height(lines).unwrap_or_default();
    lines.retain(|line| is_level(line) == most_are_level || line.height < tallest);
}

/// In letter heights. A typewriter leaves so much room beside a dash or after a comma.
const WIDEST_SPACE: f64 = 1.5;
/// In letter heights. The words of one row, and what is between them, keep within this of each other's line.
const OVERHANG: f64 = 0.4;

/// Joins strings of one row that only wide spaces part, with any of the `rest`, such as a dash, that stands between them.
fn bridge_spaces(found: &mut Strings, rest: &[Component], rulings: &[Stroke]) {
    let mut lines = std::mem::take(&mut found.boxes);
    lines.sort_by(|one, other| one.start.x.total_cmp(&other.start.x));
    for next in lines {
        let bridged = found.boxes.iter_mut().find_map(|line| {
            let between = bridge(line, &next, rest)?;
            (!is_parted(line.bounds(), next.bounds(), rulings)).then_some((line, between))
        });
        let Some((line, between)) = bridged else {
            found.boxes.push(next);
            continue;
        };
        (between.iter()).for_each(|piece| piece.paint(&mut found.letters, true));
        let (length, foot) = line.locate(next.end);
        let (low, high) = (foot.min(0.0), (foot + next.height).max(line.height));
        *line = TextBox {
            start: line.at(0.0, low),
            end: line.at(length, low),
            height: high - low,
        };
    }
}

/// The pieces between `line` and `next`, if that carries it on.
fn bridge<'a>(line: &TextBox, next: &TextBox, rest: &'a [Component]) -> Option<Vec<&'a Component>> {
    let is_in_line = |above: f64| (above / line.height - 0.5).abs() < 0.5 + OVERHANG;
    let (mut end, (start, foot)) = (line.length(), line.locate(next.start));
    if start < end || !is_in_line(foot) || !is_in_line(foot + next.height) {
        return None;
    }
    let mut between: Vec<&Component> = (rest.iter())
        .filter(|piece| (end..start).contains(&line.locate(piece.bounds.center()).0))
        .filter(|piece| line.gap_to(piece.bounds.center()) < 2.0 * WIDEST_SPACE * line.height)
        .filter(|piece| is_in_line(line.locate(piece.bounds.center()).1))
        .collect();
    between.sort_by(|one, other| one.bounds.x0.total_cmp(&other.bounds.x0));
    for piece in &between {
        let ((along, above), half) = (
            line.locate(piece.bounds.center()),
            piece.bounds.size() / 2.0,
        );
        if along - half.width - end > WIDEST_SPACE * line.height
            || !is_in_line(above - half.height)
            || !is_in_line(above + half.height)
        {
            return None;
        }
        end = end.max(along + half.width);
    }
    (start - end < WIDEST_SPACE * line.height).then_some(between)
}

/// The heights of a name, from capitals alone to tall letters with tails, over the usual one.
const NAME_HEIGHTS: std::ops::Range<f64> = 0.65..1.4;
/// In letter heights: how far apart the letters of a word are, and the starts of the names in a column.
const LETTER_GAP: f64 = 0.5;
const COLUMN_TOLERANCE: f64 = 0.6;
/// In letter heights. What has a name this close under it may be a small symbol.
const CAPTION_GAP: f64 = 1.2;
/// So many names that start one under another make a column.
const NAMES_IN_A_COLUMN: usize = 3;

/// Adds what is as high as a name and starts where names do, though it has too few separate letters to pass for a word.
fn add_short_names(found: &mut Strings, pieces: &[Component]) {
    let lines: Vec<Rect> = found.boxes.iter().map(TextBox::bounds).collect();
    let Some(height) = usual_height(&found.boxes) else {
        return;
    };
    let is_unread = |piece: &&Component| {
        !lines
            .iter()
            .any(|line| line.contains(piece.bounds.center()))
    };
    let pieces: Vec<&Component> = pieces.iter().filter(is_unread).collect();
    let boxes: Vec<Rect> = pieces.iter().map(|piece| piece.bounds).collect();
    for (word, members) in groups(&boxes, Vec2::new(LETTER_GAP * height, 0.0), |_, _| true) {
        let in_column = |line: &&Rect| (line.x0 - word.x0).abs() < COLUMN_TOLERANCE * height;
        let caption = word + Vec2::new(0.0, CAPTION_GAP * height);
        if !lines.iter().any(|line| line.overlaps(caption))
            && NAME_HEIGHTS.contains(&(word.height() / height))
            && lines.iter().filter(in_column).count() >= NAMES_IN_A_COLUMN
        {
            (members.iter()).for_each(|&member| pieces[member].paint(&mut found.letters, true));
            found.boxes.push(TextBox {
                start: (word.x0, word.y1).into(),
                end: (word.x1, word.y1).into(),
                height: word.height(),
            });
        }
    }
}
