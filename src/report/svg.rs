//! What the contact sheet, the dendrogram and the plots share.

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;

use super::overlay::{compact_png, escaped};
use crate::ink::shape::likeness::{Glyph, picture};

/// A self-contained file, on white.
pub fn document(width: f64, height: f64, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="11">
<rect width="100%" height="100%" fill="white"/>
{body}</svg>
"#
    )
}

/// A symbol in a square, which shows `tooltip` when pointed at.
pub fn thumbnail(glyph: &Glyph, (x, y): (f64, f64), side: f64, tooltip: &str) -> String {
    format!(
        "<image x=\"{x:.1}\" y=\"{y:.1}\" width=\"{side}\" height=\"{side}\" xlink:href=\"data:image/png;base64,{}\"><title>{}</title></image>\n",
        Base64Display::new(&compact_png(&picture(&glyph.ink(0), 4)), &STANDARD),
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
