//! The soft rows and columns into which a symbol's box is divided.

use std::sync::LazyLock;

use kurbo::Point;

use super::grades::Grade;
use super::traces::{TRACES, Trace};

/// The amount that gives a zone of unit area a degree of 0.7, and the power of the area by which that grows.
const MUCH: f64 = 1.3;
const GROWTH: f64 = 0.6;

/// A row or a column of the box. Its edges are soft, so that no stroke jumps from one to the next.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub row: &'static str,
    pub column: &'static str,
    /// The box runs from -1 to 1.
    pub middle: f64,
    reach: f64,
}

const fn band(row: &'static str, column: &'static str, middle: f64, reach: f64) -> Band {
    Band {
        row,
        column,
        middle,
        reach,
    }
}

pub const COUNT: usize = 9;
pub const ZONES: usize = COUNT * COUNT;

pub const BANDS: [Band; COUNT] = [
    band("top", "far_left", -0.8, 0.19),
    band("upper", "left", -0.4, 0.17),
    band("middle", "centre", 0.0, 0.17),
    band("lower", "right", 0.4, 0.17),
    band("bottom", "far_right", 0.8, 0.19),
    band("top_half", "left_half", -0.6, 0.34),
    band("middle_half", "centre_half", 0.0, 0.34),
    band("bottom_half", "right_half", 0.6, 0.34),
    band("any", "any", 0.0, 1e9),
];

/// The position of the band that lies opposite.
pub fn opposite(band: usize) -> usize {
    [4, 3, 2, 1, 0, 7, 6, 5, 8][band]
}

/// How far a coordinate lies in each band, from 0 to 1.
#[inline]
fn shares(at: f64) -> &'static [f32; COUNT] {
    const STEPS: usize = 128;
    /// Ink beyond this counts as lying here, or it would be in no band.
    const EDGE: f64 = 0.9;
    static TABLE: LazyLock<Vec<[f32; COUNT]>> = LazyLock::new(|| {
        let row = |step: usize| {
            let at = EDGE * (2.0 * step as f64 / STEPS as f64 - 1.0);
            BANDS.map(|band| (-0.5 * ((at - band.middle) / band.reach).powi(2)).exp() as f32)
        };
        (0..=STEPS).map(row).collect()
    });
    &TABLE[(((at / EDGE + 1.0) * (STEPS / 2) as f64 + 0.5) as usize).min(STEPS)]
}

/// How much of each trace there is in each zone.
pub struct Amounts(Vec<[f32; ZONES]>);

impl Default for Amounts {
    fn default() -> Self {
        Self(vec![[0.0; ZONES]; TRACES])
    }
}

impl Amounts {
    #[inline]
    pub fn add(&mut self, trace: Trace, at: Point, amount: f64) {
        /// Less changes no degree that matters, and most amounts are nothing.
        const NEGLIGIBLE: f64 = 1e-3;
        if amount > NEGLIGIBLE {
            let (zones, columns) = (
                self.0[trace.index()].as_chunks_mut::<COUNT>().0,
                shares(at.x),
            );
            for (sums, row) in zones.iter_mut().zip(shares(at.y)) {
                let share = amount as f32 * row;
                sums.iter_mut()
                    .zip(columns)
                    .for_each(|(sum, column)| *sum += share * column);
            }
        }
    }

    /// The degree of each, in 255ths. The first of a trace counts for most.
    pub fn degrees(&self) -> Vec<u8> {
        /// A soft band counts as this many times its reach wide, up to the whole box.
        const REACHES: f64 = 2.9;
        static HALFWAY: LazyLock<[f32; ZONES]> = LazyLock::new(|| {
            let width = |band: usize| (REACHES * BANDS[band].reach).min(2.0);
            std::array::from_fn(|at| {
                (MUCH * (width(at / COUNT) * width(at % COUNT)).powf(GROWTH)) as f32
            })
        });
        let mut degrees = Vec::with_capacity(Grade::COUNT);
        for amounts in &self.0 {
            let degree =
                |(amount, much): (&f32, &f32)| (255.0 * (amount / (amount + much)).sqrt()) as u8;
            degrees.extend(amounts.iter().zip(&*HALFWAY).map(degree));
        }
        degrees
    }
}
