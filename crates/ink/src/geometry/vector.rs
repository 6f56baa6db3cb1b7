//! A stroke as a CAD file holds it.

use super::Curve;

/// How a pen runs along a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStyle {
    Continuous,
    /// Dashes of one length, as for hidden edges.
    Dashed,
    /// Long and short dashes by turns, as for centre lines.
    Chain,
}

impl LineStyle {
    pub fn name(self) -> &'static str {
        match self {
            Self::Continuous => "continuous",
            Self::Dashed => "dashed",
            Self::Chain => "chain",
        }
    }

    /// The lengths of ink and gap by turns that it is drawn with, in pen widths.
    pub fn pattern(self) -> &'static [f64] {
        match self {
            Self::Continuous => &[],
            Self::Dashed => &[6.0, 3.0],
            Self::Chain => &[12.0, 3.0, 2.0, 3.0],
        }
    }
}

/// A whole line, arc or circle. A dashed one is one vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector {
    pub curve: Curve,
    pub width: f64,
    pub style: LineStyle,
}
