//! Curves and confusion matrices, as SVG.

use super::overlay::colour;
use super::svg::{document, label, polyline, shortened};
use crate::score::labels::Confusion;

/// The corner and the size of the area within the axes.
const CORNER: (f64, f64) = (56.0, 40.0);
const SIZE: (f64, f64) = (400.0, 300.0);
const TICKS: u32 = 5;
const CELL: f64 = 28.0;
/// The room for the names of classes, and the characters that fit in it.
const NAMES: (f64, usize) = (170.0, 22);

/// A named line through some points.
pub type Curve<'a> = (&'a str, Vec<(f64, f64)>);

/// Curves whose heights are shares, over an axis that runs from 0 to 1 or to their farthest point.
pub fn curves(title: &str, [across, up]: [&str; 2], curves: &[Curve]) -> String {
    let points = curves.iter().flat_map(|(_, points)| points);
    let (farthest, ticks) = (
        points.map(|point| point.0).fold(1.0, f64::max),
        f64::from(TICKS),
    );
    let end = if farthest > 1.0 {
        (farthest / ticks).ceil() * ticks
    } else {
        1.0
    };
    let place = |(x, y): (f64, f64)| (CORNER.0 + SIZE.0 * x / end, CORNER.1 + SIZE.1 * (1.0 - y));
    let (middle, foot) = place((end / 2.0, 0.0));
    let mut body = label(title, (middle, 22.0), "middle");
    body += &label(across, (middle, foot + 36.0), "middle");
    body += &upward(up, (18.0, place((0.0, 0.5)).1), "middle");
    for tick in (0..=TICKS).map(f64::from) {
        let (x, y) = (tick * end / ticks, tick / ticks);
        body += &polyline([(x, 0.0), (x, 1.0)].map(place), "#ddd", 1.0);
        body += &polyline([(0.0, y), (end, y)].map(place), "#ddd", 1.0);
        body += &label(&x.to_string(), (place((x, 0.0)).0, foot + 16.0), "middle");
        body += &label(
            &y.to_string(),
            (CORNER.0 - 6.0, place((0.0, y)).1 + 4.0),
            "end",
        );
    }
    let key = CORNER.0 + SIZE.0 + 14.0;
    for (at, (name, points)) in curves.iter().enumerate() {
        let y = CORNER.1 + 8.0 + 18.0 * at as f64;
        body += &polyline(points.iter().copied().map(place), &colour(at), 2.0);
        body += &polyline([(key, y), (key + 18.0, y)], &colour(at), 2.0);
        body += &label(name, (key + 24.0, y + 4.0), "start");
    }
    document(key + 130.0, foot + 50.0, &body)
}

/// A row for each true class, shaded by the share of it that got each label.
pub fn confusion(matrix: &Confusion) -> String {
    let at = |position: usize| NAMES.0 + CELL * (position as f64 + 0.5);
    let mut body = label(
        "true class \\ given label",
        (NAMES.0 - 8.0, NAMES.0 - 8.0),
        "end",
    );
    let given = matrix
        .classes
        .iter()
        .map(String::as_str)
        .chain(["(no label)"]);
    for (column, name) in given.enumerate() {
        body += &upward(
            &shortened(name, NAMES.1),
            (at(column) + 4.0, NAMES.0 - 8.0),
            "start",
        );
    }
    for (row, (name, counts)) in matrix.classes.iter().zip(&matrix.counts).enumerate() {
        body += &label(
            &shortened(name, NAMES.1),
            (NAMES.0 - 8.0, at(row) + 4.0),
            "end",
        );
        let total: usize = counts.iter().sum();
        for (column, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            body += &format!(
                "<rect x=\"{}\" y=\"{}\" width=\"{CELL}\" height=\"{CELL}\" fill=\"{}\" opacity=\"{:.2}\"/>\n",
                at(column) - CELL / 2.0,
                at(row) - CELL / 2.0,
                colour(usize::from(row != column)),
                0.08 + 0.55 * count as f64 / total as f64
            );
            body += &label(&count.to_string(), (at(column), at(row) + 4.0), "middle");
        }
    }
    document(
        at(matrix.classes.len() + 1),
        at(matrix.classes.len()),
        &body,
    )
}

fn upward(text: &str, (x, y): (f64, f64), anchor: &str) -> String {
    let text = label(text, (x, y), anchor);
    format!("<g transform=\"rotate(-90 {x:.1} {y:.1})\">{text}</g>\n")
}
