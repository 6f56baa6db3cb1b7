//! Sets text in the built-in face, for the formats that name a font without holding it.

use kurbo::{Affine, BezPath, Point};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};

/// The height of the face's capitals, in its own units. Draughtsmen size text by that.
pub const CAPITAL_HEIGHT: f64 = 1462.0;

fn face() -> FontRef<'static> {
    FontRef::new(notosans::REGULAR_TTF).expect("the built-in font is sound")
}

/// Each character's glyph, and how far it moves the pen.
fn glyphs(text: &str) -> impl Iterator<Item = (skrifa::GlyphId, f64)> {
    let characters = face().charmap();
    let metrics = face().glyph_metrics(Size::unscaled(), LocationRef::default());
    text.chars().map(move |character| {
        let glyph = characters.map(character).unwrap_or_default();
        (
            glyph,
            f64::from(metrics.advance_width(glyph).unwrap_or(0.0)) / CAPITAL_HEIGHT,
        )
    })
}

/// The width of a line of text whose capitals are 1 high.
pub fn width(text: &str) -> f64 {
    glyphs(text).map(|(_, advance)| advance).sum()
}

/// The outline of a line of text whose capitals are 1 high. It starts at the origin, with y up.
pub fn outline(text: &str) -> BezPath {
    let outlines = face().outline_glyphs();
    let mut pen = Pen {
        path: BezPath::new(),
        place: Affine::scale(CAPITAL_HEIGHT.recip()),
    };
    for (glyph, advance) in glyphs(text) {
        if let Some(outline) = outlines.get(glyph) {
            outline
                .draw(Size::unscaled(), &mut pen)
                .expect("the built-in font is sound");
        }
        pen.place = pen.place.then_translate((advance, 0.0).into());
    }
    pen.path
}

struct Pen {
    path: BezPath,
    place: Affine,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> Point {
        self.place * Point::new(x.into(), y.into())
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.at(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.at(x1, y1), self.at(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path
            .curve_to(self.at(x1, y1), self.at(x2, y2), self.at(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}

#[cfg(test)]
mod tests {
    use kurbo::Shape;

    use super::*;

    #[test]
    fn a_capital_is_one_high() {
        assert!((outline("H").bounding_box().height() - 1.0).abs() < 1e-3);
    }
}
