//! What a rule may say of a glyph, and how true that is.

use super::grades::{Grade, Grades};
use super::measures::Measure;

/// The degrees of a grade that have a name, from none to full.
pub const AMOUNTS: [f32; 7] = [0.0, 0.15, 0.3, 0.45, 0.6, 0.75, 1.0];
/// "At most" is wholly false once the degree is this much higher.
const EXCESS: f32 = 0.5;

/// A statement that is true by degrees. A zone is the index of its [`Grade`], and an amount a position in [`AMOUNTS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statement {
    AtLeast {
        amount: usize,
        zone: usize,
    },
    AtMost {
        amount: usize,
        zone: usize,
    },
    Reaches(Measure, f32),
    Under(Measure, f32),
    /// It fits the family of prototypes at this position.
    Fits(usize),
    Turned,
    Tilted,
    Mirrored,
    /// It is a picture of one symbol, and is mirrored or turned by more than a hand may lean.
    TurnedPicture,
}

impl Statement {
    /// The statement that is as true as the grade with this index.
    pub fn of(grade: usize) -> Self {
        match Grade::all()[grade] {
            Grade::Zone(..) => Self::AtLeast {
                amount: AMOUNTS.len() - 1,
                zone: grade,
            },
            Grade::Over(measure, step) => Self::Reaches(measure, measure.steps()[step]),
        }
    }

    /// From 0 to 1, for a symbol in the pose `square`, if grades can tell. A [`Reading`](super::Reading) tells the rest.
    #[inline]
    pub fn truth(self, grades: &Grades, square: usize) -> f32 {
        let reaches =
            |measure: Measure, value| measure.reaches(grades.measure(measure, square), value);
        match self {
            Self::AtLeast { amount: 0, .. } => 1.0,
            Self::AtLeast { amount, zone } => {
                (grades.degree(zone, square) / AMOUNTS[amount]).min(1.0)
            }
            Self::AtMost { amount, zone } => {
                1.0 - ((grades.degree(zone, square) - AMOUNTS[amount]) / EXCESS).clamp(0.0, 1.0)
            }
            Self::Reaches(measure, value) => reaches(measure, value),
            Self::Under(measure, value) => 1.0 - reaches(measure, value),
            Self::Fits(_) | Self::Turned | Self::Tilted | Self::Mirrored | Self::TurnedPicture => {
                0.0
            }
        }
    }

    /// For a statement made by [`of`](Self::of): the one that asks for no more than `usual` truth of it,
    /// or, if it is not wanted, that forgives so much. With it, the span of the old truth over which the new one changes.
    pub fn eased(self, usual: f32, is_wanted: bool) -> (Self, f32) {
        let above = AMOUNTS[1..].partition_point(|&amount| amount < usual) + 1;
        match self {
            Self::AtLeast { zone, .. } if is_wanted => (
                Self::AtLeast {
                    amount: above,
                    zone,
                },
                AMOUNTS[above],
            ),
            Self::AtLeast { zone, .. } => (
                Self::AtMost {
                    amount: above - 1,
                    zone,
                },
                EXCESS,
            ),
            Self::Reaches(measure, value) if !is_wanted => (Self::Under(measure, value), 1.0),
            other => (other, 1.0),
        }
    }
}
