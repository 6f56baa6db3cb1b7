//! DXF in the plain form of release 12, with a line weight on each entity. That form has no
//! hatches, so a fill is written as its outline.

use std::fmt::{self, Display, Write};

use kurbo::{Affine, Point, Size};

use super::Sheet;
use crate::geometry::{Curve, LineStyle, Text, Vector, quantile};
use crate::read::WEIGHT_A_PIXEL;

/// The line weights that DXF allows, in hundredths of a millimetre.
const WEIGHTS: [u8; 23] = [
    5, 9, 13, 15, 18, 20, 25, 30, 35, 40, 50, 53, 60, 70, 80, 90, 100, 106, 120, 140, 158, 200, 211,
];
/// A line type has one length for the whole file. It suits the thin pen, which this share of the vectors stay under.
const THIN_SHARE: f64 = 0.3;

pub fn write(sheet: &Sheet, out: &mut String) -> fmt::Result {
    let (page, vectors) = (sheet.page, sheet.vectors);
    let upward = |size: Size| Affine::FLIP_Y.then_translate((0.0, size.height).into());
    let mut file = Groups {
        out,
        to_units: page.page_size.map_or(Affine::IDENTITY, upward) * page.to_units(),
        unit: page.pixels_per_unit.recip(),
        zoom: page.zoom,
        places: sheet.decimals(),
    };
    let mut widths: Vec<f64> = vectors.graphics.iter().map(|vector| vector.width).collect();
    file.line_types(quantile(&mut widths, THIN_SHARE).unwrap_or(1.0))?;
    file.words(&[(0, "SECTION"), (2, "ENTITIES")])?;
    vectors
        .graphics
        .iter()
        .try_for_each(|vector| file.vector(vector))?;
    for (layer, polygons) in &sheet.regions {
        polygons
            .iter()
            .try_for_each(|corners| file.outline(layer, corners))?;
    }
    sheet.texts().try_for_each(|text| file.text(&text))?;
    file.words(&[(0, "ENDSEC"), (0, "EOF")])
}

/// Writes group codes and their values. Its methods take pixels.
struct Groups<'a> {
    out: &'a mut String,
    to_units: Affine,
    unit: f64,
    zoom: f64,
    places: usize,
}

impl Groups<'_> {
    fn group(&mut self, code: u16, value: impl Display) -> fmt::Result {
        writeln!(self.out, "{code:3}\n{value}")
    }

    fn words(&mut self, groups: &[(u16, &str)]) -> fmt::Result {
        groups
            .iter()
            .try_for_each(|&(code, word)| self.group(code, word))
    }

    fn length(&mut self, code: u16, pixels: f64) -> fmt::Result {
        self.group(code, format!("{:.*}", self.places, pixels * self.unit))
    }

    fn point(&mut self, code: u16, pixel: Point) -> fmt::Result {
        let (Point { x, y }, places) = (self.to_units * pixel, self.places);
        self.group(code, format!("{x:.places$}"))?;
        self.group(code + 10, format!("{y:.places$}"))
    }

    /// Angles turn clockwise on a page, and anticlockwise in DXF.
    fn angle(&mut self, code: u16, radians: f64) -> fmt::Result {
        self.group(
            code,
            format!("{:.4}", (-radians).to_degrees().rem_euclid(360.0)),
        )
    }

    fn line_types(&mut self, pen: f64) -> fmt::Result {
        self.words(&[
            (0, "SECTION"),
            (2, "TABLES"),
            (0, "TABLE"),
            (2, "LTYPE"),
            (70, "3"),
        ])?;
        for style in [LineStyle::Continuous, LineStyle::Dashed, LineStyle::Chain] {
            let pattern = style.pattern();
            self.words(&[
                (0, "LTYPE"),
                (2, style.name()),
                (70, "0"),
                (3, style.name()),
                (72, "65"),
            ])?;
            self.group(73, pattern.len())?;
            self.length(40, pattern.iter().sum::<f64>() * pen + 0.0)?;
            for (length, sign) in pattern.iter().zip([1.0, -1.0].iter().cycle()) {
                self.length(49, sign * length * pen)?;
            }
        }
        self.words(&[(0, "ENDTAB"), (0, "ENDSEC")])
    }

    fn vector(&mut self, vector: &Vector) -> fmt::Result {
        let kind = match vector.curve {
            Curve::Line(_) => "LINE",
            Curve::Arc(arc) if arc.is_circle() => "CIRCLE",
            Curve::Arc(_) => "ARC",
        };
        self.words(&[(0, kind), (8, "graphics"), (6, vector.style.name())])?;
        let wanted = vector.width / self.zoom * WEIGHT_A_PIXEL;
        let nearest = WEIGHTS
            .into_iter()
            .min_by_key(|&weight| (100.0 * (f64::from(weight) - wanted).abs()) as u64);
        self.group(370, nearest.unwrap_or_default())?;
        match vector.curve {
            Curve::Line(line) => {
                self.point(10, line.p0)?;
                self.point(11, line.p1)
            }
            Curve::Arc(arc) => {
                self.point(10, arc.centre)?;
                self.length(40, arc.radius)?;
                if !arc.is_circle() {
                    self.angle(50, arc.start + arc.sweep)?;
                    self.angle(51, arc.start)?;
                }
                Ok(())
            }
        }
    }

    fn outline(&mut self, layer: &str, corners: &[Point]) -> fmt::Result {
        self.words(&[(0, "POLYLINE"), (8, layer), (66, "1"), (70, "1")])?;
        for &corner in corners {
            self.words(&[(0, "VERTEX"), (8, layer)])?;
            self.point(10, corner)?;
        }
        self.words(&[(0, "SEQEND"), (8, layer)])
    }

    fn text(&mut self, Text { text, place }: &Text) -> fmt::Result {
        /// Stretched to fit between two points.
        const FIT: &str = "5";
        let escaped = |character: char| match character {
            '%' if text.contains("%%") => "%%%".to_owned(),
            '^' => "^ ".to_owned(),
            '\\' | '\u{80}'..='\u{FFFF}' => format!("\\U+{:04X}", u32::from(character)),
            other => other.to_string(),
        };
        self.words(&[
            (0, "TEXT"),
            (8, "text"),
            (1, &text.chars().map(escaped).collect::<String>()),
        ])?;
        self.point(10, place.start)?;
        self.length(40, place.height)?;
        self.angle(50, place.way().atan2())?;
        self.group(72, FIT)?;
        self.point(11, place.end)
    }
}
