//! The pieces that the pictures are made of. Lengths are in CSS pixels.

use kurbo::{BezPath, Line, Shape};

use super::embed::{compact_png, data_url};
use super::text::escaped;
use crate::ink::geometry::{heading, rounded};
use crate::ink::scene::Mark;
use crate::ink::shape::likeness::{Glyph, picture};

/// The height of all text.
pub const TEXT: f64 = 11.0;
/// Text is level with a point when its baseline is this far under it.
pub const TO_BASELINE: f64 = 4.0;
/// The width of a grid's lines and of dividers.
pub const HAIRLINE: f64 = 1.0;
/// Pixels of paper round a thumbnail's ink.
const THUMBNAIL_MARGIN: u32 = 4;

/// A self-contained file, on white.
pub fn document(width: f64, height: f64, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="{TEXT}">
<rect width="100%" height="100%" fill="white"/>
{body}</svg>
"#
    )
}

/// A symbol in a square, which shows `tooltip` when pointed at.
pub fn thumbnail(glyph: &Glyph, (x, y): (f64, f64), side: f64, tooltip: &str) -> String {
    format!(
        "<image x=\"{x:.1}\" y=\"{y:.1}\" width=\"{side}\" height=\"{side}\" xlink:href=\"{}\"><title>{}</title></image>\n",
        data_url(
            "image/png",
            &compact_png(&picture(&glyph.ink(0), THUMBNAIL_MARGIN))
        ),
        escaped(tooltip)
    )
}

/// Text whose `anchor`, which is `start`, `middle` or `end`, is at a point.
pub fn label(text: &str, (x, y): (f64, f64), anchor: &str) -> String {
    let text = escaped(text);
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{text}</text>\n")
}

pub fn polyline(points: impl IntoIterator<Item = (f64, f64)>, colour: &str, width: f64) -> String {
    let points: String = points
        .into_iter()
        .map(|(x, y)| format!("{x:.1},{y:.1} "))
        .collect();
    format!(
        "<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n"
    )
}

/// The last `most` characters of a name, which are those that tell files apart.
pub fn shortened(name: &str, most: usize) -> String {
    match name.chars().count().checked_sub(most) {
        Some(over @ 1..) => "…".chars().chain(name.chars().skip(over + 1)).collect(),
        _ => name.to_owned(),
    }
}

/// SVG path data that shows any mark. Where a stroke must stop, it has a tick that reaches `tick` each way.
pub fn path_data(mark: &Mark, tick: f64) -> String {
    let path = match mark {
        Mark::Stop(line) => {
            let across = heading(line.p0, line.p1).turn_90() * tick;
            Some(Line::new(line.p1 - across, line.p1 + across).to_path(0.0))
        }
        Mark::Clear(curve) => Some(curve.path()),
        Mark::Hollow(corners) => Mark::Solid(corners.clone()).path(),
        _ => mark.path(),
    };
    let data = path.as_ref().map(BezPath::to_svg).unwrap_or_default();
    let short = |piece: &str| {
        let (number, after) = piece.split_at(piece.trim_end_matches(is_between).len());
        let number = number.parse().map(|own| rounded(own, 1).to_string());
        number.unwrap_or_default() + after
    };
    data.split_inclusive(is_between).map(short).collect()
}

/// Whether a character of path data is no part of a number.
fn is_between(letter: char) -> bool {
    !letter.is_ascii_digit() && !matches!(letter, '.' | '-')
}
