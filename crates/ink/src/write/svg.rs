//! SVG, in the units of the page that was read, with a layer for each kind of ink.

use std::f64::consts::PI;
use std::fmt::{self, Write};

use kurbo::{Affine, Point, Size};

use super::Sheet;
use crate::geometry::{Curve, Text, Vector};
use crate::read::USUAL_DPI;

pub fn write(sheet: &Sheet, out: &mut String) -> fmt::Result {
    let page = sheet.page;
    let (places, Size { width, height }) = (sheet.decimals(), page.size);
    // A physical size, so that reading the file again gives symbols the size that they had.
    let inches = page.size * page.pixels_per_unit / page.zoom / USUAL_DPI;
    let corner = page.page_size.map_or(Point::ZERO, |_| page.corner);
    let to_units = Affine::scale(page.pixels_per_unit.recip()).then_translate(corner.to_vec2());
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{}in" height="{}in" viewBox="{} {} {width} {height}">"#,
        inches.width, inches.height, corner.x, corner.y
    )?;
    let open = |name: &str| format!(r#"<g id="{name}" inkscape:groupmode="layer""#);
    writeln!(
        out,
        r#"{} fill="none" stroke="black" stroke-linecap="round" stroke-linejoin="round">"#,
        open("graphics")
    )?;
    for vector in &sheet.vectors.graphics {
        write_vector(out, vector, to_units, places)?;
    }
    writeln!(out, "</g>")?;
    for (layer, polygons) in sheet
        .regions
        .iter()
        .filter(|(_, polygons)| !polygons.is_empty())
    {
        write!(out, r#"{}><path fill-rule="evenodd" d=""#, open(layer))?;
        for corners in polygons {
            write!(out, "M")?;
            for Point { x, y } in corners.iter().map(|&corner| to_units * corner) {
                write!(out, " {x:.places$},{y:.places$}")?;
            }
            writeln!(out, "Z")?;
        }
        writeln!(out, r#""/></g>"#)?;
    }
    writeln!(out, r#"{} font-family="sans-serif">"#, open("text"))?;
    for text in sheet.texts() {
        write_text(out, &text.mapped(to_units), places)?;
    }
    writeln!(out, "</g>\n</svg>")
}

fn write_vector(out: &mut String, vector: &Vector, to_units: Affine, places: usize) -> fmt::Result {
    let curve = vector.curve.mapped(to_units);
    let [Point { x: x1, y: y1 }, Point { x: x2, y: y2 }] = curve.ends();
    match curve {
        Curve::Line(_) => write!(
            out,
            r#"<line x1="{x1:.places$}" y1="{y1:.places$}" x2="{x2:.places$}" y2="{y2:.places$}""#
        ),
        Curve::Arc(arc) if arc.is_circle() => {
            write!(
                out,
                r#"<circle cx="{:.places$}" cy="{:.places$}" r="{:.places$}""#,
                arc.centre.x, arc.centre.y, arc.radius
            )
        }
        Curve::Arc(arc) => {
            let (radius, is_large) = (arc.radius, u8::from(arc.sweep > PI));
            write!(
                out,
                r#"<path d="M{x1:.places$},{y1:.places$}A{radius:.places$},{radius:.places$} 0 {is_large} 1 {x2:.places$},{y2:.places$}""#
            )
        }
    }?;
    let width = vector.width * to_units.as_coeffs()[0];
    write!(out, r#" stroke-width="{width:.places$}""#)?;
    let dashes: Vec<String> = vector
        .style
        .pattern()
        .iter()
        .map(|length| format!("{:.places$}", length * width))
        .collect();
    if !dashes.is_empty() {
        write!(
            out,
            r#" stroke-dasharray="{}" stroke-linecap="butt""#,
            dashes.join(" ")
        )?;
    }
    writeln!(out, "/>")
}

fn write_text(out: &mut String, Text { text, place }: &Text, places: usize) -> fmt::Result {
    /// The height of capitals in most faces, as a share of the font's size.
    const CAPITALS: f64 = 0.714;
    let (Point { x, y }, degrees) = (place.start, place.way().atan2().to_degrees());
    writeln!(
        out,
        r#"<text transform="translate({x:.places$} {y:.places$}) rotate({degrees:.2})" font-size="{:.places$}" textLength="{:.places$}" lengthAdjust="spacingAndGlyphs">{}</text>"#,
        place.height / CAPITALS,
        place.length(),
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    )
}
