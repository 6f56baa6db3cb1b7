//! A sketch of a weighted class, drawn as SVG from its shapes.

use kurbo::{Affine, Point, Vec2};

use crate::ink::geometry::polygon;
use crate::ink::sketch::shapes::Shape;
use crate::report::svg::document;
use crate::report::text::escaped;

/// The side of the picture, and of the sketch in it.
const SIDE: f64 = 200.0;
const INNER: f64 = 170.0;

pub fn picture(class: &str, shapes: &[Shape]) -> String {
    let bounds = polygon::bounds(shapes.iter().flat_map(Shape::path));
    let scale = INNER / bounds.size().max_side();
    let onto = Affine::translate(-bounds.center().to_vec2())
        .then_scale(scale)
        .then_translate(Vec2::splat(SIDE / 2.0));
    let drawn = |shape: &Shape| match *shape {
        Shape::Blot(centre, radius) => {
            let Point { x, y } = onto * centre;
            format!(
                r##"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="#111"/>"##,
                radius.abs() * scale
            )
        }
        _ => {
            let points = shape.path().into_iter().map(|point| onto * point);
            let points: String = points
                .map(|Point { x, y }| format!("{x:.1},{y:.1} "))
                .collect();
            format!(r#"<polyline points="{points}"/>"#)
        }
    };
    let marks: String = shapes
        .iter()
        .filter(|shape| !matches!(shape, Shape::Taper(_)))
        .map(drawn)
        .collect();
    let style = r##"fill="none" stroke="#111" stroke-width="3" stroke-linecap="round" stroke-linejoin="round""##;
    document(
        SIDE,
        SIDE,
        &format!("<title>{}</title>\n<g {style}>{marks}</g>", escaped(class)),
    )
}
