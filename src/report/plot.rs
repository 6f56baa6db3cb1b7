//! Curves and confusion matrices, as SVG.

use kurbo::{Point, Size};

use super::palette::colour;
use super::svg::{HAIRLINE, TO_BASELINE, document, label, polyline, shortened};
use crate::score::labels::Confusion;

/// The corner and the size of the area within the axes.
const CORNER: Point = Point::new(56.0, 40.0);
const SIZE: Size = Size::new(400.0, 300.0);
const TICKS: u32 = 5;
/// Curves are bolder than the grid.
const CURVE: f64 = 2.0;
/// The baselines of the title and of the upright axis's name, from the picture's edges.
const TITLE: f64 = 22.0;
const UPRIGHT_NAME: f64 = 18.0;
/// How far left of the area its numbers end.
const NUMBERS_GAP: f64 = 6.0;
/// How far under the area its numbers, the level axis's name and the picture's edge lie.
const NUMBERS_DROP: f64 = 16.0;
const NAME_DROP: f64 = 36.0;
const BOTTOM: f64 = 50.0;
/// The key stands right of the area. Each row has a sample of its curve, and then its name.
const KEY: Point = Point::new(CORNER.x + SIZE.width + 14.0, CORNER.y + 8.0);
const KEY_WIDTH: f64 = 130.0;
const KEY_ROW: f64 = 18.0;
const SAMPLE: f64 = 18.0;
const KEY_NAME: f64 = 24.0;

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
    let place = |(x, y): (f64, f64)| {
        (
            CORNER.x + SIZE.width * x / end,
            CORNER.y + SIZE.height * (1.0 - y),
        )
    };
    let (middle, foot) = place((end / 2.0, 0.0));
    let mut body = label(title, (middle, TITLE), "middle");
    body += &label(across, (middle, foot + NAME_DROP), "middle");
    body += &upward(up, (UPRIGHT_NAME, place((0.0, 0.5)).1), "middle");
    for tick in (0..=TICKS).map(f64::from) {
        let (x, y) = (tick * end / ticks, tick / ticks);
        body += &polyline([(x, 0.0), (x, 1.0)].map(place), "#ddd", HAIRLINE);
        body += &polyline([(0.0, y), (end, y)].map(place), "#ddd", HAIRLINE);
        body += &label(
            &x.to_string(),
            (place((x, 0.0)).0, foot + NUMBERS_DROP),
            "middle",
        );
        body += &label(
            &y.to_string(),
            (CORNER.x - NUMBERS_GAP, place((0.0, y)).1 + TO_BASELINE),
            "end",
        );
    }

    for (at, (name, points)) in curves.iter().enumerate() {
        let y = KEY.y + KEY_ROW * at as f64;
        body += &polyline(points.iter().copied().map(place), &colour(at), CURVE);
        body += &polyline([(KEY.x, y), (KEY.x + SAMPLE, y)], &colour(at), CURVE);
        body += &label(name, (KEY.x + KEY_NAME, y + TO_BASELINE), "start");
    }
    document(KEY.x + KEY_WIDTH, foot + BOTTOM, &body)
}

const CELL: f64 = 28.0;
/// The room for the names of classes, where they end, and the characters that fit in it.
const NAMES: f64 = 170.0;
const NAMES_END: f64 = NAMES - 8.0;
const NAME_LENGTH: usize = 22;
/// Opacities: any count shows, and a whole row adds no more than lets its number be read.
const LEAST_SHADE: f64 = 0.08;
const SHADE: f64 = 0.55;

/// A row for each true class, shaded by the share of it that got each label.
pub fn confusion(matrix: &Confusion) -> String {
    let at = |position: usize| NAMES + CELL * (position as f64 + 0.5);
    let mut body = label("true class \\ given label", (NAMES_END, NAMES_END), "end");
    let given = matrix
        .classes
        .iter()
        .map(String::as_str)
        .chain(["(no label)"]);
    for (column, name) in given.enumerate() {
        body += &upward(
            &shortened(name, NAME_LENGTH),
            (at(column) + TO_BASELINE, NAMES_END),
            "start",
        );
    }
    for (row, (name, counts)) in matrix.classes.iter().zip(&matrix.counts).enumerate() {
        body += &label(
            &shortened(name, NAME_LENGTH),
            (NAMES_END, at(row) + TO_BASELINE),
            "end",
        );
        let total: usize = counts.iter().sum();
        for (column, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            body += &format!(
                "<rect x=\"{}\" y=\"{}\" width=\"{CELL}\" height=\"{CELL}\" fill=\"{}\" opacity=\"{:.2}\"/>\n",
                at(column) - CELL / 2.0,
                at(row) - CELL / 2.0,
                colour(usize::from(row != column)),
                LEAST_SHADE + SHADE * count as f64 / total as f64
            );
            body += &label(
                &count.to_string(),
                (at(column), at(row) + TO_BASELINE),
                "middle",
            );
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
