//! A first look: which ways the strokes run in each cell of a coarse grid.

use std::array::from_fn;
use std::sync::LazyLock;

use super::framing::Framed;
use super::{bell, dot};
use crate::sketch::Pose;

const SIDE: usize = 6;
const LENGTH: usize = SIDE * SIDE * 4;
/// In half boxes: how far the grid reaches, and how far a cell gathers from.
const REACH: f32 = 1.2;
const BLUR: f32 = 0.15;

/// It has a length of 1.
#[derive(Clone)]
pub(super) struct Grid([f32; LENGTH]);

impl Grid {
    pub fn of(framed: &Framed) -> Self {
        let middle = |cell: usize| REACH * ((2 * cell + 1) as f32 / SIDE as f32 - 1.0);
        let shares = |at: f32| -> [f32; SIDE] {
            let at = at.clamp(middle(0), middle(SIDE - 1));
            from_fn(|cell| bell(((at - middle(cell)) / BLUR).powi(2)))
        };
        let mut sums = [[0.0; SIDE * 4]; SIDE];
        for at in 0..framed.count {
            let (columns, runs) = (shares(framed.x[at]), framed.runs(at));
            let row: [f32; SIDE * 4] = from_fn(|entry| columns[entry / 4] * runs[entry % 4]);
            for (sums, share) in sums.iter_mut().zip(shares(framed.y[at])) {
                (sums.iter_mut().zip(row)).for_each(|(sum, own)| *sum += share * own);
            }
        }
        let sums = sums.as_flattened();
        let total = sums.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Self(from_fn(|entry| (sums[entry] / total).sqrt()))
    }

    /// The grid of a symbol that lies in the pose `square`, once it is set upright.
    pub fn upright(&self, square: usize) -> Self {
        static SOURCES: LazyLock<[[u8; LENGTH]; Pose::SQUARES]> = LazyLock::new(|| {
            let source = |square: usize, entry: usize| {
                let (mut x, mut y, mut run) = (entry / 4 % SIDE, entry / 4 / SIDE, entry % 4);
                if Pose::square(square).is_mirrored() {
                    (x, run) = (SIDE - 1 - x, 4 - run);
                }
                for _ in 0..square % 4 {
                    (x, y, run) = (SIDE - 1 - y, x, run + 2);
                }
                ((y * SIDE + x) * 4 + run % 4) as u8
            };
            from_fn(|square| from_fn(|entry| source(square, entry)))
        });
        Self(SOURCES[square].map(|source| self.0[usize::from(source)]))
    }

    /// From 0 to 1.
    pub fn distance(&self, other: &Self) -> f32 {
        1.0 - dot(&self.0, &other.0)
    }
}
