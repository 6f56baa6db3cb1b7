//! What no symbol is: the stuff that any sheet is full of.

use std::sync::LazyLock;

use kurbo::Point;

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::Curve;
use crate::ink::trace::paint;
use crate::symbols::Sheet;

/// Lines through the points of a grid of ten by ten, each written as the digits of its x and y.
const DISTRACTORS: [(&str, &[&str]); 12] = [
    ("a corner of a wire", &["05 55 59"]),
    ("a tee of wires", &["05 95", "55 59"]),
    ("crossing wires", &["05 95", "50 59"]),
    ("parallel wires", &["04 94", "06 96"]),
    ("a step in a wire", &["03 43 46 96"]),
    ("a box", &["12 82 87 17 12"]),
    ("a table", &["11 81 87 17 11", "13 83", "15 85", "41 47"]),
    (
        "a box with pins",
        &[
            "31 61 68 38 31",
            "02 32",
            "04 34",
            "06 36",
            "62 92",
            "66 96",
        ],
    ),
    ("the letter A", &["38 52 78", "46 66"]),
    ("the letter E", &["62 32 38 68", "35 55"]),
    ("the letter N", &["38 32 68 62"]),
    ("the letter T", &["32 72", "52 58"]),
];

/// Small sheets that hold no symbol, each with what it shows.
pub fn distractors() -> &'static [(&'static str, Sheet)] {
    const CELL: f64 = 10.0;
    static SCENES: LazyLock<Vec<(&str, Sheet)>> = LazyLock::new(|| {
        let point = |digits: &str| {
            let [x, y] = [0, 1].map(|at| CELL * f64::from(digits.as_bytes()[at] - b'0' + 1));
            Point::new(x, y)
        };
        let draw = |&(name, lines): &(&'static str, &[&str])| {
            let mut ink = Bitmap::new(11 * CELL as usize, 11 * CELL as usize);
            for points in lines
                .iter()
                .map(|line| line.split(' ').map(point).collect::<Vec<_>>())
            {
                points
                    .windows(2)
                    .for_each(|ends| paint(&mut ink, &Curve::line(ends[0], ends[1]), 1.0));
            }
            (name, Sheet::of_ink(&ink))
        };
        DISTRACTORS.iter().map(draw).collect()
    });
    &SCENES
}
