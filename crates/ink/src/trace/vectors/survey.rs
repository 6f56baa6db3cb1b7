//! What the ink says at each step along a curve.

use kurbo::{Point, Vec2};

use crate::bitmap::Bitmap;
use crate::geometry::Curve;
use crate::trace::section;

/// A section this far off centre, in pixels, speaks neither for a stroke nor against it.
const OFFSET_TOLERANCE: f64 = 0.8;

/// A pixel of paper counts only a little against a stroke, so that dashes add up.
const GAP_EVIDENCE: f64 = -0.12;
/// Other ink counts less still, but a stroke should not run on through it for nothing.
const COVERED_EVIDENCE: f64 = -0.03;
/// Two gaps of a chain line and the dot between them.
const GAP_IN_PENS: f64 = 12.0;
/// Dashes do not shrink with the pen below this many pixels.
const THINNEST_DASHED: f64 = 2.0;
/// A poor scan loses whole stretches of a line.
const POOR_BREAK_IN_PENS: f64 = 6.0;
/// In a clean one, a gap of over a pixel and this much was drawn.
const CLEAN_BREAK_IN_PENS: f64 = 0.3;
/// Sections of one stroke differ by over a pixel through rounding,
const WIDTH_TOLERANCE_PIXELS: f64 = 1.25;
/// and by this share of its width.
const WIDTH_TOLERANCE_SHARE: f64 = 0.1;
/// The middle of a wide stroke is known only to this share of its width.
const OFFSET_SHARE: f64 = 0.12;
/// In pixels. Ink is sought this far to each side, which takes in the next pixel of a slanted line.
const SLACK: f64 = 0.6;
/// It is followed this many pixels past the stroke's width, which is enough to show that it is wider.
const BEYOND: f64 = 3.0;
/// Wider ink still holds a stroke whose edge sticks out of it by less than a pixel.
const STICKING_OUT: f64 = 0.9;

/// The ink of a page, and the lengths that it is judged by.
#[derive(Clone, Copy)]
pub struct Paper<'a> {
    pub ink: &'a Bitmap,
    pub pen: f64,
    /// It is a poor scan, with breaks in its lines and blots between them.
    pub is_poor: bool,
}

/// What a cut across a stroke meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Station {
    Gap,
    /// Wider ink, as at a junction, in which the stroke may lie.
    Covered,
    Cut(Cut),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub middle: Point,
    pub width: f64,
    /// From 1 for the stroke exactly, to -1 for other ink.
    pub fit: f64,
}

impl Station {
    /// The cut, if it could be of the stroke.
    pub fn plausible(self) -> Option<Cut> {
        match self {
            Self::Cut(cut) if cut.fit > -1.0 => Some(cut),
            _ => None,
        }
    }

    /// The cut, if it speaks for the stroke.
    pub fn good(self) -> Option<Cut> {
        self.plausible().filter(|cut| cut.fit > 0.0)
    }

    /// How much it speaks for the stroke being here.
    pub fn evidence(self) -> f64 {
        match self {
            Self::Gap => GAP_EVIDENCE,
            Self::Covered => COVERED_EVIDENCE,
            Self::Cut(cut) => cut.fit,
        }
    }
}

impl Paper<'_> {
    /// The longest gap within a dashed line, which may have lost a dot.
    pub fn longest_gap(self) -> f64 {
        GAP_IN_PENS * self.pen.max(THINNEST_DASHED)
    }

    /// The longest gap that is a flaw in a continuous line.
    pub fn longest_break(self) -> f64 {
        if self.is_poor {
            POOR_BREAK_IN_PENS * self.pen
        } else {
            1.0 + CLEAN_BREAK_IN_PENS * self.pen
        }
    }

    pub fn station(self, point: Point, tangent: Vec2, width: f64) -> Station {
        let normal = tangent.turn_90();
        let Some(cut) = section(self.ink, point, normal, SLACK, width + BEYOND) else {
            return Station::Gap;
        };
        let (excess, width_tolerance) = (
            cut.width() - width,
            WIDTH_TOLERANCE_PIXELS + WIDTH_TOLERANCE_SHARE * width,
        );
        let holds_stroke = cut.low.max(-cut.high) <= STICKING_OUT - width / 2.0;
        if excess > width_tolerance && holds_stroke {
            return Station::Covered;
        }
        let offset_tolerance = OFFSET_TOLERANCE.max(OFFSET_SHARE * width);
        let misfit = (cut.middle() / offset_tolerance).powi(2) + (excess / width_tolerance).powi(2);
        Station::Cut(Cut {
            middle: point + normal * cut.middle(),
            width: cut.width(),
            fit: (1.0 - misfit).max(-1.0),
        })
    }

    /// A station in the middle of each pixel of the curve's length.
    pub fn survey(self, curve: &Curve, width: f64) -> Vec<Station> {
        let samples = curve.samples((curve.length().round() as usize).max(1));
        samples
            .map(|(point, tangent)| self.station(point, tangent, width))
            .collect()
    }
}
