//! The statements that hold of a glyph by degrees, and how turning it exchanges them.

use std::sync::LazyLock;

use super::measures::{Measure, STEPS};
use super::pose::Pose;
use super::traces::{TRACES, Trace};
use super::zones::{self, COUNT, ZONES};

/// One graded statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// There is much of a trace where a row and a column of [`BANDS`](super::BANDS) cross.
    Zone(Trace, usize, usize),
    /// The measure reaches the step at this position among its [`steps`](Measure::steps).
    Over(Measure, usize),
}

impl Grade {
    pub const COUNT: usize = TRACES * ZONES + Measure::ALL.len() * STEPS;

    /// In the order of their indices.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Grade>> = LazyLock::new(|| {
            let zones =
                |trace| (0..ZONES).map(move |at| Grade::Zone(trace, at / COUNT, at % COUNT));
            let steps = |measure| (0..STEPS).map(move |step| Grade::Over(measure, step));
            (Trace::all().flat_map(zones))
                .chain(Measure::ALL.into_iter().flat_map(steps))
                .collect()
        });
        &ALL
    }

    /// The index of the grade for a trace, a row and a column, each given by its position.
    pub fn zone(trace: usize, row: usize, column: usize) -> usize {
        trace * ZONES + row * COUNT + column
    }

    pub fn index(self) -> usize {
        match self {
            Self::Zone(trace, row, column) => Self::zone(trace.index(), row, column),
            Self::Over(measure, step) => TRACES * ZONES + measure as usize * STEPS + step,
        }
    }

    /// What it says of a glyph that is turned a quarter clockwise.
    pub(super) fn turned(self) -> Self {
        match self {
            Self::Zone(trace, row, column) => Self::Zone(
                trace.directed(|line| line + 2, |way| way + 1),
                column,
                zones::opposite(row),
            ),
            Self::Over(measure, step) => Self::Over(measure.shown(1), step),
        }
    }

    /// What it says of a glyph that is flipped left to right.
    pub(super) fn mirrored(self) -> Self {
        match self {
            // A flip takes each direction from a half turn. A whole turn is added, to stay above zero.
            Self::Zone(trace, row, column) => Self::Zone(
                trace.directed(|line| 12 - line, |way| 6 - way),
                row,
                zones::opposite(column),
            ),
            Self::Over(measure, step) => Self::Over(measure.shown(4), step),
        }
    }
}

/// The degree of every grade for one glyph at one tilt.
#[derive(Clone, Debug)]
pub struct Grades {
    /// In 255ths.
    degrees: Vec<u8>,
    measures: [f32; Measure::ALL.len()],
}

impl Grades {
    pub(super) fn new(mut zones: Vec<u8>, measure: impl Fn(Measure) -> f64) -> Self {
        let measures = Measure::ALL.map(|kind| measure(kind) as f32);
        for (kind, value) in Measure::ALL.into_iter().zip(measures) {
            zones.extend(
                kind.steps()
                    .map(|step| (255.0 * kind.reaches(value, step)) as u8),
            );
        }
        Self {
            degrees: zones,
            measures,
        }
    }

    /// The value of a measure, for a symbol in the pose `square`.
    pub fn measure(&self, measure: Measure, square: usize) -> f32 {
        self.measures[measure.shown(square) as usize]
    }

    /// From 0 to 1, for the grade with this index and a symbol in the pose `square`.
    #[inline]
    pub fn degree(&self, grade: usize, square: usize) -> f32 {
        f32::from(self.degrees[usize::from(Pose::exchange(square)[grade])]) / 255.0
    }

    /// The degrees of some grades, for a symbol in the pose `square`.
    pub fn degrees_of(&self, grades: &[usize], square: usize) -> impl Iterator<Item = f32> {
        let shown = Pose::exchange(square);
        grades
            .iter()
            .map(|&grade| f32::from(self.degrees[usize::from(shown[grade])]) * (1.0 / 255.0))
    }

    /// Every degree, for a symbol in the pose `square`.
    pub fn degrees(&self, square: usize) -> impl Iterator<Item = f32> + '_ {
        let shown = Pose::exchange(square).iter();
        shown.map(|&grade| f32::from(self.degrees[usize::from(grade)]) * (1.0 / 255.0))
    }
}
