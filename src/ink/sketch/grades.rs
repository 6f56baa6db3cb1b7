//! The statements that hold of a glyph by degrees, and how turning it exchanges them.

use std::sync::LazyLock;

use super::pose::Pose;
use super::zones::{self, COUNT};

/// What a zone may hold. A line is 0 for level, and a way is 0 for rightwards; both count clockwise,
/// by eighths and by quarters of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    /// A stroke on or near the outline.
    Outer(usize),
    /// A stroke well inside the outline. Its zones divide the inner ink's own box.
    Inner(usize),
    /// A gentle bend that bulges this way.
    Curve(usize),
    /// A sharp bend that points this way.
    Corner(usize),
    End(usize),
    /// A stroke that tapers this way, as an arrowhead does.
    Wedge(usize),
    Junction,
    Hole,
    Fill,
}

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
}

/// One graded statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// There is much of a trace where a row and a column of [`BANDS`](super::BANDS) cross.
    Zone(Trace, usize, usize),
    /// The measure reaches the step at this position among its [`steps`](Measure::steps).
    Over(Measure, usize),
}

pub const ZONES: usize = COUNT * COUNT;
pub const TRACES: usize = 27;
pub const STEPS: usize = 6;

impl Trace {
    const DIRECTED: [fn(usize) -> Self; 6] = [
        Self::Outer,
        Self::Inner,
        Self::Curve,
        Self::Corner,
        Self::End,
        Self::Wedge,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        let directed = Self::DIRECTED.into_iter().flat_map(|kind| (0..4).map(kind));
        directed.chain([Self::Junction, Self::Hole, Self::Fill])
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        match self {
            Self::Outer(line) => line,
            Self::Inner(line) => 4 + line,
            Self::Curve(way) => 8 + way,
            Self::Corner(way) => 12 + way,
            Self::End(way) => 16 + way,
            Self::Wedge(way) => 20 + way,
            Self::Junction => 24,
            Self::Hole => 25,
            Self::Fill => 26,
        }
    }

    fn directed(self, line: fn(usize) -> usize, way: fn(usize) -> usize) -> Self {
        match self {
            Self::Inner(old) => Self::Inner(line(old) % 4),
            Self::Outer(old) => Self::Outer(line(old) % 4),
            Self::Curve(old) => Self::Curve(way(old) % 4),
            Self::Corner(old) => Self::Corner(way(old) % 4),
            Self::End(old) => Self::End(way(old) % 4),
            Self::Wedge(old) => Self::Wedge(way(old) % 4),
            plain => plain,
        }
    }
}

impl Measure {
    pub const ALL: [Self; 15] = [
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
    ];

    /// What shows on the page of this measure of a symbol in the pose `square`.
    #[inline]
    fn shown(self, square: usize) -> Self {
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
        let play = if matches!(self, Self::Wide | Self::Tall) {
            0.3
        } else {
            0.5
        };
        (0.5 + 0.5 * (value / wanted - 1.0) / play).clamp(0.0, 1.0)
    }

    /// The values that learned literals ask for.
    pub fn steps(self) -> [f32; STEPS] {
        match self {
            Self::Wide | Self::Tall => [1.0, 1.25, 1.5, 2.0, 3.0, 5.0],
            Self::Length => [1.5, 2.5, 3.5, 4.5, 6.0, 8.0],
            Self::Ends | Self::Junctions | Self::Corners => [1.0, 2.0, 4.0, 6.0, 9.0, 13.0],
            Self::Holes | Self::Winding => [1.0, 2.0, 3.0, 4.0, 6.0, 9.0],
            Self::LeanRight | Self::LeanLeft => [3.0, 6.0, 10.0, 14.0, 19.0, 25.0],
            Self::UnevenAcross | Self::UnevenDown => [0.1, 0.17, 0.25, 0.35, 0.5, 0.7],
            Self::Pens => [10.0, 17.0, 28.0, 45.0, 75.0, 120.0],
            Self::Inside => [0.2, 0.5, 1.0, 1.5, 2.5, 4.0],
            Self::Outlined => [0.2, 0.4, 0.6, 0.7, 0.8, 0.9],
        }
    }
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
            Self::Zone(trace, row, column) => Self::Zone(
                trace.directed(|line| 4 - line, |way| 6 - way),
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

    /// Every degree, for a symbol in the pose `square`.
    pub fn degrees(&self, square: usize) -> impl Iterator<Item = f32> + '_ {
        let shown = Pose::exchange(square).iter();
        shown.map(|&grade| f32::from(self.degrees[usize::from(grade)]) * (1.0 / 255.0))
    }
}
