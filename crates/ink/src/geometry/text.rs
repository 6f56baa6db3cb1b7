//! A line of text, and where it stands.

use kurbo::{Affine, Point, Rect, Vec2};

use super::{distance, heading, norm, polygon};

/// The box of a line's capitals. It may be turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextBox {
    /// The two ends of the baseline, in the order of reading.
    pub start: Point,
    pub end: Point,
    pub height: f64,
}

impl TextBox {
    /// `place` maps from a space where capitals are 1 high, to one with y down.
    pub fn placed(place: Affine, width: f64) -> Self {
        let start = place * Point::ZERO;
        Self {
            start,
            end: place * Point::new(width, 0.0),
            height: norm(place * Point::new(0.0, 1.0) - start),
        }
    }

    /// The box after a map that does not stretch.
    pub fn mapped(self, map: Affine) -> Self {
        Self {
            start: map * self.start,
            end: map * self.end,
            height: self.height * map.determinant().abs().sqrt(),
        }
    }

    pub fn length(&self) -> f64 {
        distance(self.start, self.end)
    }

    /// The direction of reading.
    pub fn way(&self) -> Vec2 {
        heading(self.start, self.end)
    }

    /// The point `along` the baseline and `above` it.
    pub fn at(&self, along: f64, above: f64) -> Point {
        self.start + self.way() * along - self.way().turn_90() * above
    }

    /// How far `point` is along the baseline, and how far above it.
    pub fn locate(&self, point: Point) -> (f64, f64) {
        let offset = point - self.start;
        (offset.dot(self.way()), offset.cross(self.way()))
    }

    /// How far `point` is outside the box.
    pub fn gap_to(&self, point: Point) -> f64 {
        let (along, above) = self.locate(point);
        norm(Vec2::new(
            along - along.clamp(0.0, self.length()),
            above - above.clamp(0.0, self.height),
        ))
    }

    pub fn centre(&self) -> Point {
        self.at(self.length() / 2.0, self.height / 2.0)
    }

    pub fn bounds(&self) -> Rect {
        polygon::bounds([
            self.start,
            self.end,
            self.at(0.0, self.height),
            self.at(self.length(), self.height),
        ])
    }
}

/// A line of text whose characters are known.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    pub place: TextBox,
}

impl Text {
    pub fn mapped(&self, map: Affine) -> Self {
        Self {
            text: self.text.clone(),
            place: self.place.mapped(map),
        }
    }
}
