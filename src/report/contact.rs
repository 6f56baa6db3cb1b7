//! A contact sheet: each query, and beside it what was found, in order.

use super::svg::{document, label, polyline, shortened, thumbnail};
use crate::ink::shape::likeness::Glyph;
use crate::symbols::search::Hit;

const COLUMNS: usize = 10;
const PICTURE: f64 = 84.0;
const CELL: (f64, f64) = (116.0, 130.0);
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
    let width = CELL.0 * (1 + longest.unwrap_or(0).min(COLUMNS)) as f64;
    let (mut body, mut top) = (String::new(), 0.0);
    for strip in strips {
        body += &cell(&strip.query, (0.0, top), "query", &strip.name, &strip.name);
        for (at, Hit { entry, distance }) in strip.hits.iter().enumerate() {
            let (column, row) = (1 + at % COLUMNS, at / COLUMNS);
            let corner = (CELL.0 * column as f64, top + CELL.1 * row as f64);
            let rank = format!("{}: {distance:.3}", at + 1);
            body += &cell(&entry.glyph, corner, &rank, &entry.file, &entry.to_string());
        }
        top += CELL.1 * strip.hits.len().div_ceil(COLUMNS).max(1) as f64;
        body += &polyline([(0.0, top), (width, top)], "#bbb", 1.0);
    }
    body += &polyline([(CELL.0, 0.0), (CELL.0, top)], "#bbb", 1.0);
    document(width, top.max(1.0), &body)
}

fn cell(glyph: &Glyph, (x, y): (f64, f64), heading: &str, file: &str, tooltip: &str) -> String {
    let (middle, foot) = (x + CELL.0 / 2.0, y + 8.0 + PICTURE);
    thumbnail(glyph, (middle - PICTURE / 2.0, y + 8.0), PICTURE, tooltip)
        + &label(heading, (middle, foot + 14.0), "middle")
        + &label(&shortened(file, CAPTION), (middle, foot + 28.0), "middle")
}
