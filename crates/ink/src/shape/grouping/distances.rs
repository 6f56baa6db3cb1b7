//! The distance between each two of some things.

use rayon::prelude::*;

use crate::shape::likeness::Descriptor;

/// The upper triangle of the matrix, row after row.
#[derive(Clone, Debug)]
pub struct Distances {
    count: usize,
    pub(super) pairs: Vec<f32>,
}

impl Distances {
    pub fn of<D: Descriptor>(things: &[D]) -> Self {
        Self::by_rows(things.len(), |one| {
            things[one + 1..]
                .iter()
                .map(things[one].measurer())
                .collect()
        })
    }

    /// `row` gives the distances from one thing to all that come after it.
    pub fn by_rows(count: usize, row: impl Fn(usize) -> Vec<f32> + Sync + Send) -> Self {
        let rows: Vec<Vec<f32>> = (0..count).into_par_iter().map(row).collect();
        // Clustering cannot order what is not a number.
        let pairs = rows.into_iter().flatten().map(|distance| distance.max(0.0));
        Self {
            count,
            pairs: pairs.collect(),
        }
    }

    /// How many things there are.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn between(&self, one: usize, other: usize) -> f32 {
        let (row, column) = (one.min(other), one.max(other));
        if row == column {
            return 0.0;
        }
        self.pairs[row * (2 * self.count - row - 1) / 2 + column - row - 1]
    }
}
