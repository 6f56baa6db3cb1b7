//! The ways in which a symbol may lie.

use std::sync::LazyLock;

use kurbo::Affine;

use super::grades::Grade;

/// How a symbol lies: flipped left to right if `mirrored`, and then turned clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pose {
    /// What is left of the turn after its whole quarters, in steps of [`Pose::TILT`].
    pub tilt: usize,
    /// The whole quarters, and four more if it is mirrored.
    pub square: usize,
}

impl Pose {
    /// In degrees.
    pub const TILT: usize = 15;
    pub const TILTS: usize = 90 / Self::TILT;
    pub const SQUARES: usize = 8;
    pub const COUNT: usize = Self::TILTS * Self::SQUARES;

    /// The upright pose first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::TILTS)
            .flat_map(|tilt| (0..Self::SQUARES).map(move |square| Self { tilt, square }))
    }

    pub fn square(square: usize) -> Self {
        Self { tilt: 0, square }
    }

    /// Its position among [`all`](Self::all).
    pub fn index(self) -> usize {
        self.tilt * Self::SQUARES + self.square
    }

    pub fn degrees(self) -> usize {
        self.square % 4 * 90 + self.tilt * Self::TILT
    }

    pub fn is_mirrored(self) -> bool {
        self.square >= 4
    }

    /// Whether it is upright, or leans no more than a hand may.
    pub fn is_nearly_upright(self) -> bool {
        !self.is_mirrored() && self.degrees().min(360 - self.degrees()) <= Self::TILT
    }

    /// From the symbol's own directions to the page's.
    pub fn map(self) -> Affine {
        let flip = if self.is_mirrored() {
            Affine::FLIP_X
        } else {
            Affine::IDENTITY
        };
        flip.then_rotate((self.degrees() as f64).to_radians())
    }

    /// A number for each grade on the page, in the order of the grades of a symbol in the pose `square`.
    pub fn seen(numbers: &[f32], square: usize) -> impl Iterator<Item = f32> {
        (Self::exchange(square).iter()).map(|&grade| numbers[usize::from(grade)])
    }

    /// For the index of each grade of a symbol in the pose `square`, the index of that which shows on the page.
    #[inline]
    pub(super) fn exchange(square: usize) -> &'static [u16] {
        static TABLES: LazyLock<[Vec<u16>; Pose::SQUARES]> = LazyLock::new(|| {
            std::array::from_fn(|square| {
                let shown = |&grade: &Grade| {
                    let grade = if square >= 4 { grade.mirrored() } else { grade };
                    (0..square % 4)
                        .fold(grade, |grade, _| grade.turned())
                        .index() as u16
                };
                Grade::all().iter().map(shown).collect()
            })
        });
        &TABLES[square]
    }
}
