//! VEC, in pixels. It has no layers and no fills, so a fill is written as its outline, and
//! unread lettering as a text with no characters.

use std::fmt::{self, Write};

use kurbo::{Affine, Point, Size};

use super::Sheet;
use crate::geometry::{Curve, LineStyle, Text, Vector, polygon};
use crate::read::{VEC_HEADER, VEC_TO_PIXELS};

pub fn write(sheet: &Sheet, out: &mut String) -> fmt::Result {
    let page = sheet.page;
    let Size { width, height } = page.page_size.unwrap_or(page.size) * page.pixels_per_unit;
    let corner = page
        .page_size
        .map_or(Point::ZERO, |_| page.corner)
        .to_vec2();
    let place = Affine::translate(corner * page.pixels_per_unit - VEC_TO_PIXELS);
    writeln!(
        out,
        "{VEC_HEADER} {} {}",
        width.round().max(1.0),
        height.round().max(1.0)
    )?;

    let [(_, fills), ..] = &sheet.regions;
    let sides = fills.iter().flat_map(|corners| polygon::sides(corners));
    let outlines = sides.map(|(from, to)| Vector {
        curve: Curve::line(from, to),
        width: 1.0,
        style: LineStyle::Continuous,
    });
    for vector in sheet.vectors.graphics.iter().copied().chain(outlines) {
        write_vector(out, vector, place)?;
    }
    let unread = sheet.vectors.strings.iter().map(|&place| Text {
        text: String::new(),
        place,
    });
    sheet
        .texts()
        .chain(unread)
        .try_for_each(|text| write_text(out, &text.mapped(place)))
}

fn write_vector(
    out: &mut String,
    Vector {
        curve,
        width,
        style,
    }: Vector,
    place: Affine,
) -> fmt::Result {
    let (kind, mut numbers) = match curve.mapped(place) {
        Curve::Line(line) => ('L', vec![line.p0.x, line.p0.y, line.p1.x, line.p1.y]),
        Curve::Arc(arc) if arc.is_circle() => ('C', vec![arc.centre.x, arc.centre.y, arc.radius]),
        Curve::Arc(arc) => {
            let [start, end] = [arc.start, arc.start + arc.sweep]
                .map(|angle| angle.to_degrees().rem_euclid(360.0));
            (
                'A',
                vec![arc.centre.x, arc.centre.y, arc.radius, start, end],
            )
        }
    };
    numbers.push(width);
    let style = if style == LineStyle::Continuous {
        'C'
    } else {
        'D'
    };
    writeln!(out, "{kind} {style}{}", listed(&numbers))
}

fn write_text(out: &mut String, Text { text, place }: &Text) -> fmt::Result {
    let (start, far) = (place.start, place.at(place.length(), place.height));
    let degrees = place.way().atan2().to_degrees();
    let numbers = [
        start.x,
        start.y,
        far.x,
        far.y,
        degrees,
        place.height,
        1.0,
        1.0,
    ];
    writeln!(out, "T{} %{text}", listed(&numbers))
}

fn listed(numbers: &[f64]) -> String {
    numbers
        .iter()
        .map(|number| format!(" {number:.3}"))
        .collect()
}
