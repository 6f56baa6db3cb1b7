//! The numbers that a rule may ask of a whole glyph.

/// How many values of each a learned literal chooses from.
pub const STEPS: usize = 6;
/// A measure is wholly true of a value this share above the one that is asked for, and wholly false as far below.
const TOLERANCE: f32 = 0.5;
/// Proportions vary less from hand to hand than counts do.
const PROPORTION_TOLERANCE: f32 = 0.3;

/// A number about a whole glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Its spread from side to side over that from top to bottom, and the reverse.
    Wide,
    Tall,
    /// Of all its strokes, over its size.
    Length,
    Ends,
    Junctions,
    Holes,
    Corners,
    /// The whole turns that its strokes make.
    Winding,
    /// The length of its inner strokes, over its box.
    Inside,
    /// The share of its hull that strokes follow.
    Outlined,
    /// Its size over its pen.
    Pens,
    /// The degrees by which its steep strokes are out of square with its flat ones.
    LeanRight,
    LeanLeft,
    /// The share by which one side is less tall than the other, or one end less wide.
    UnevenAcross,
    UnevenDown,
    /// How many groups of strokes stand apart, and how many of those lie inside the outline.
    Parts,
    InnerParts,
}

impl Measure {
    pub const ALL: [Self; 17] = [
        Self::Wide,
        Self::Tall,
        Self::Length,
        Self::Ends,
        Self::Junctions,
        Self::Holes,
        Self::Corners,
        Self::Winding,
        Self::Inside,
        Self::Outlined,
        Self::Pens,
        Self::LeanRight,
        Self::LeanLeft,
        Self::UnevenAcross,
        Self::UnevenDown,
        Self::Parts,
        Self::InnerParts,
    ];

    /// What shows on the page of this measure of a symbol in the pose `square`.
    #[inline]
    pub(super) fn shown(self, square: usize) -> Self {
        let (is_across, is_mirrored) = (square % 2 == 1, square >= 4);
        match self {
            Self::Wide if is_across => Self::Tall,
            Self::UnevenAcross if is_across => Self::UnevenDown,
            Self::UnevenDown if is_across => Self::UnevenAcross,
            Self::Tall if is_across => Self::Wide,
            Self::LeanRight if is_across != is_mirrored => Self::LeanLeft,
            Self::LeanLeft if is_across != is_mirrored => Self::LeanRight,
            other => other,
        }
    }

    /// How true it is that `value` reaches `wanted`. It is half true where they are equal.
    #[inline]
    pub fn reaches(self, value: f32, wanted: f32) -> f32 {
        let tolerance = match self {
            Self::Wide | Self::Tall => PROPORTION_TOLERANCE,
            _ => TOLERANCE,
        };
        (0.5 + 0.5 * (value / wanted - 1.0) / tolerance).clamp(0.0, 1.0)
    }

    /// The values that learned literals ask for. A rules file may ask for any other.
    pub fn steps(self) -> [f32; STEPS] {
        match self {
            Self::Wide | Self::Tall => [1.0, 1.25, 1.5, 2.0, 3.0, 5.0],
            Self::Length => [1.5, 2.5, 3.5, 4.5, 6.0, 8.0],
            Self::Ends | Self::Junctions | Self::Corners => [1.0, 2.0, 4.0, 6.0, 9.0, 13.0],
            Self::Holes | Self::Winding | Self::Parts | Self::InnerParts => {
                [1.0, 2.0, 3.0, 4.0, 6.0, 9.0]
            }
            Self::LeanRight | Self::LeanLeft => [3.0, 6.0, 10.0, 14.0, 19.0, 25.0],
            Self::UnevenAcross | Self::UnevenDown => [0.1, 0.17, 0.25, 0.35, 0.5, 0.7],
            Self::Pens => [10.0, 17.0, 28.0, 45.0, 75.0, 120.0],
            Self::Inside => [0.2, 0.5, 1.0, 1.5, 2.5, 4.0],
            Self::Outlined => [0.2, 0.4, 0.6, 0.7, 0.8, 0.9],
        }
    }
}
