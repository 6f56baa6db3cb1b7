//! A rule drawn as the symbol that it asks for, with no labels.

use std::fmt::Write;

use kurbo::{Affine, Rect, Size};

use crate::ink::scene::{Mark, mark};
use crate::report::svg::path_data;
use crate::report::text::escaped;
use crate::symbols::parts::Part;

const SIZE: Size = Size::new(200.0, 200.0);
const ROOM: Size = Size::new(164.0, 164.0);
const PEN: f64 = 3.0;

pub fn symbol(title: &str, parts: &[Part]) -> String {
    marked(title, parts, bounds(parts), &[])
}

/// The box round all the ink of some parts.
pub fn bounds(parts: &[Part]) -> Rect {
    let marks = || {
        parts
            .iter()
            .filter(|part| !part.is_optional)
            .flat_map(|part| &part.marks)
    };
    let widest = marks().map(Mark::half_width).fold(0.0, f64::max);
    mark::bounds(marks()).inflate(widest, widest)
}

/// What is `shown` of a symbol, with the parts at some positions in red.
pub fn marked(title: &str, parts: &[Part], shown: Rect, red: &[usize]) -> String {
    let (map, mut ink) = (fitting(shown, ROOM, SIZE), String::new());
    let mut in_order = Vec::from_iter(
        parts
            .iter()
            .enumerate()
            .filter(|(_, part)| !part.is_optional),
    );
    in_order.sort_by_key(|(at, part)| (red.contains(at), part.is_body()));
    for (at, part) in in_order {
        let colour = match part.is_body() {
            _ if red.contains(&at) => "#e02424",
            true => "#1c2430",
            false => "#aab2be",
        };
        for mark in part
            .marks
            .iter()
            .filter(|mark| mark.is_ink())
            .map(|mark| mark.mapped(map))
        {
            let style = match 2.0 * mark.half_width() {
                _ if matches!(mark, Mark::Solid(_)) => format!(r#" fill="{colour}""#),
                width if width > PEN => {
                    format!(r#" stroke-width="{width:.1}" stroke-linecap="butt""#)
                }
                _ => String::new(),
            };
            _ = write!(
                ink,
                r#"<path d="{}" stroke="{colour}"{style}/>"#,
                path_data(&mark, 0.0)
            );
        }
    }
    let Size { width, height } = SIZE;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img"><title>{}</title><rect width="{width}" height="{height}" fill="white"/><g fill="none" stroke-width="{PEN}" stroke-linecap="round" stroke-linejoin="round">{ink}</g></svg>"#,
        escaped(title)
    )
}

/// The map that puts `bounds` in the middle of a picture of some `size`, as large as there is `room` for.
pub fn fitting(bounds: Rect, room: Size, size: Size) -> Affine {
    let scale = (room.width / bounds.width()).min(room.height / bounds.height());
    let scale = if scale.is_normal() { scale } else { 1.0 };
    Affine::translate(-bounds.center().to_vec2())
        .then_scale(scale)
        .then_translate(size.to_vec2() / 2.0)
}
