//! A vectorised page as a VEC, SVG or DXF file.

mod dxf;
mod svg;
#[cfg(test)]
mod tests;
mod vec;

use super::geometry::Text;
use super::read::Page;
use super::scene::simplified;
use super::trace::vectors::{Outlines, Vectors};

/// How far the outline of a fill may stray from its pixels.
const OUTLINE_SLACK: f64 = 0.6;

/// A file format for vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Target {
    Vec,
    Svg,
    Dxf,
}

impl Target {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Vec => "vec",
            Self::Svg => "svg",
            Self::Dxf => "dxf",
        }
    }

    /// The file for the vectors of `page`. Its text stays text.
    pub fn write(self, page: &Page, vectors: &Vectors) -> String {
        let polygons = |outlines: &Outlines| {
            let simple = outlines
                .iter()
                .map(|outline| simplified(outline, OUTLINE_SLACK));
            simple.filter(|corners| corners.len() > 2).collect()
        };
        let regions = [
            ("fills", &vectors.fills),
            ("lettering", &vectors.lettering),
            ("remains", &vectors.remains),
        ];
        let sheet = Sheet {
            page,
            vectors,
            regions: regions.map(|(layer, outlines)| (layer, polygons(outlines))),
        };
        let write = match self {
            Self::Vec => vec::write,
            Self::Svg => svg::write,
            Self::Dxf => dxf::write,
        };
        let mut text = String::new();
        write(&sheet, &mut text).expect("memory takes any write");
        text
    }
}

/// What each format writes, in pixels.
struct Sheet<'a> {
    page: &'a Page,
    vectors: &'a Vectors,
    /// Each layer of outlines as polygons, the fills first.
    regions: [(&'static str, Outlines); 3],
}

impl Sheet<'_> {
    /// The page's text, without the characters that would break a line or an XML file.
    fn texts(&self) -> impl Iterator<Item = Text> {
        let is_unfit = |character: char| {
            character.is_control() || matches!(character, '\u{FFFE}' | '\u{FFFF}')
        };
        self.page
            .texts
            .iter()
            .map(move |Text { text, place }| Text {
                text: text.replace(is_unfit, " "),
                place: *place,
            })
    }

    /// Decimals that hold a thousandth of a pixel in the file's units.
    fn decimals(&self) -> usize {
        (3.0 + self.page.pixels_per_unit.log10()).ceil() as usize
    }
}
