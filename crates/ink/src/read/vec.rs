//! VEC, the text format of the graphics recognition contests.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Size, Vec2};
use tiny_skia::{FillRule, LineCap, Stroke, StrokeDash};

use super::vector::{Artwork, Shape, Style, font};
use super::{Fault, Filter, Layers, Page};
use crate::geometry::{Arc, Curve, LineStyle, Text, TextBox, Vector};

pub const VEC_HEADER: &str = "%VEC-1.0";

/// VEC gives whole coordinates to the centres of pixels, and we give them to their corners.
pub const VEC_TO_PIXELS: Vec2 = Vec2::new(0.5, 0.5);

/// The content of a VEC file, in pixels.
#[derive(Clone, Debug, Default)]
pub struct VecFile {
    pub size: Size,
    /// Those of no length are left out.
    pub vectors: Vec<Vector>,
    pub texts: Vec<Text>,
}

impl VecFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, Fault> {
        let mut file = Self::default();
        let text = String::from_utf8_lossy(bytes);
        let rows = text
            .trim_start_matches('\u{feff}')
            .split("\r\n")
            .flat_map(|row| row.split(['\n', '\r']));
        for (line, row) in (1..).zip(rows) {
            let added = if line == 1 {
                file.add_header(row)
            } else {
                file.add_record(row)
            };
            added.map_err(|cause| Fault::Syntax {
                line,
                column: 1,
                cause,
            })?;
        }
        Ok(file)
    }

    fn add_header(&mut self, row: &str) -> Result<(), String> {
        let words = row
            .strip_prefix(VEC_HEADER)
            .unwrap_or_default()
            .split_whitespace();
        match numbers(words)?[..] {
            [width, height, ..] if width > 0.0 && height > 0.0 => {
                self.size = Size::new(width, height)
            }
            _ => return Err(format!("expected `{VEC_HEADER} WIDTH HEIGHT`")),
        }
        Ok(())
    }

    fn add_record(&mut self, row: &str) -> Result<(), String> {
        let (fields, remark) = row.split_once('%').unwrap_or((row, ""));
        let mut words = fields.split_whitespace();
        let kind = match words.next() {
            None => return Ok(()),
            Some("T") => return self.add_text(&numbers(words)?, remark.trim_end()),
            Some(kind) => kind,
        };
        let style = match words.next() {
            Some("C") => LineStyle::Continuous,
            Some("D") => LineStyle::Dashed,
            _ => return Err("expected the style C or D".to_owned()),
        };
        let (curve, width) = match (kind, &numbers(words)?[..]) {
            ("L", &[x0, y0, x1, y1, width]) => (Curve::line(point(x0, y0), point(x1, y1)), width),
            ("C", &[x, y, radius, width]) => (Curve::Arc(Arc::circle(point(x, y), radius)), width),
            ("A", &[x, y, radius, start, end, width]) => {
                let turn = (end - start).rem_euclid(360.0).to_radians();
                let sweep = if turn == 0.0 { TAU } else { turn };
                (
                    Curve::Arc(Arc {
                        centre: point(x, y),
                        radius,
                        start: start.to_radians(),
                        sweep,
                    }),
                    width,
                )
            }
            _ => return Err("expected L with 5 numbers, C with 4, A with 6 or T with 8".to_owned()),
        };
        if width <= 0.0 || curve.length() < 0.0 {
            return Err("a width must be above zero, and a radius not below".to_owned());
        }
        self.vectors
            .extend((curve.length() > 0.0).then_some(Vector {
                curve,
                width,
                style,
            }));
        Ok(())
    }

    /// The two points are opposite corners of the text's box, the first at the start of its baseline.
    fn add_text(&mut self, numbers: &[f64], text: &str) -> Result<(), String> {
        let &[x0, y0, x1, y1, degrees, height, _, _] = numbers else {
            return Err("expected T with 8 numbers".to_owned());
        };
        let (one, other, way) = (
            point(x0, y0),
            point(x1, y1),
            Vec2::from_angle(degrees.to_radians()),
        );
        let length = (other - one).dot(way).abs();
        let start = one.midpoint(other) - way * length / 2.0 + way.turn_90() * height / 2.0;
        let place = TextBox {
            start,
            end: start + way * length,
            height,
        };
        self.texts.extend((!text.is_empty()).then(|| Text {
            text: text.to_owned(),
            place,
        }));
        Ok(())
    }

    pub(super) fn page(&self, filter: &Filter) -> Result<Page, Fault> {
        let strokes = self.vectors.iter().map(|vector| {
            // A round cap adds half a width to each end of a dash.
            let lengths = vector
                .style
                .pattern()
                .iter()
                .zip([-1.0, 1.0].iter().cycle());
            let pen = Stroke {
                width: vector.width as f32,
                line_cap: LineCap::Round,
                line_join: tiny_skia::LineJoin::Round,
                dash: StrokeDash::new(
                    lengths
                        .map(|(length, cap)| ((length + cap) * vector.width.max(1.0)) as f32)
                        .collect(),
                    0.0,
                ),
                ..Stroke::default()
            };
            (vector.curve.path(), Style::Stroke(pen))
        });
        let letters = self.texts.iter().map(|Text { text, place }| {
            let stretch =
                Affine::scale_non_uniform(place.length() / font::width(text), -place.height);
            let map = stretch
                .then_rotate(place.way().atan2())
                .then_translate(place.start.to_vec2());
            (map * font::outline(text), Style::Fill(FillRule::Winding))
        });
        let shapes = strokes
            .chain(letters)
            .filter_map(|(path, style)| Shape::plain(&path, style, [0; 3]));
        let artwork = Artwork {
            items: shapes.map(|shape| shape.on(Layers::default())).collect(),
            size: self.size,
            usual_scale: 1.0,
            texts: self.texts.clone().into(),
            ..Artwork::default()
        };
        artwork.draw(filter)
    }
}

fn point(x: f64, y: f64) -> Point {
    Point::new(x, y) + VEC_TO_PIXELS
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec<f64>, String> {
    /// No page comes near this many pixels a side, and arithmetic on more loses its meaning.
    const LARGEST: f64 = 1e9;
    let number = |word: &str| {
        let parsed = word
            .parse()
            .ok()
            .filter(|number: &f64| number.abs() <= LARGEST);
        parsed.ok_or_else(|| format!("expected a number of at most {LARGEST:e}, found {word:?}"))
    };
    words.map(number).collect()
}
