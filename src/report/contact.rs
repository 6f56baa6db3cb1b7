//! A contact sheet: each query, and beside it what was found, in order.

use kurbo::Size;

use super::svg::{HAIRLINE, document, label, polyline, shortened, thumbnail};
use crate::ink::shape::likeness::Glyph;
use crate::symbols::search::Hit;

const COLUMNS: usize = 10;
const PICTURE: f64 = 84.0;
/// A cell holds a picture, with padding over it and two lines of text under it.
const CELL: Size = Size::new(116.0, 130.0);
const PADDING: f64 = 8.0;
const LINE: f64 = 14.0;
/// So many characters fit under a picture.
const CAPTION: usize = 17;

/// One query and its results.
#[derive(Debug)]
pub struct Strip<'a> {
    pub name: String,
    pub query: Glyph,
    pub hits: Vec<Hit<'a>>,
}

pub fn contact_sheet(strips: &[Strip]) -> String {
    let longest = strips.iter().map(|strip| strip.hits.len()).max();
    let width = CELL.width * (1 + longest.unwrap_or(0).min(COLUMNS)) as f64;
    let (mut body, mut top) = (String::new(), 0.0);
    for strip in strips {
        body += &cell(&strip.query, (0.0, top), "query", &strip.name, &strip.name);
        for (at, Hit { entry, distance }) in strip.hits.iter().enumerate() {
            let (column, row) = (1 + at % COLUMNS, at / COLUMNS);
            let corner = (CELL.width * column as f64, top + CELL.height * row as f64);
            let rank = format!("{}: {distance:.3}", at + 1);
            body += &cell(&entry.glyph, corner, &rank, &entry.file, &entry.to_string());
        }
        top += CELL.height * strip.hits.len().div_ceil(COLUMNS).max(1) as f64;
        body += &polyline([(0.0, top), (width, top)], "#bbb", HAIRLINE);
    }
    body += &polyline([(CELL.width, 0.0), (CELL.width, top)], "#bbb", HAIRLINE);
    document(width, top.max(1.0), &body)
}

fn cell(glyph: &Glyph, (x, y): (f64, f64), heading: &str, file: &str, tooltip: &str) -> String {
    let (middle, foot) = (x + CELL.width / 2.0, y + PADDING + PICTURE);
    thumbnail(
        glyph,
        (middle - PICTURE / 2.0, y + PADDING),
        PICTURE,
        tooltip,
    ) + &label(heading, (middle, foot + LINE), "middle")
        + &label(
            &shortened(file, CAPTION),
            (middle, foot + 2.0 * LINE),
            "middle",
        )
}
