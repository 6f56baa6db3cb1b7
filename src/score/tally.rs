//! Precision, recall and F, from three counts.

/// How many there were to find, how many were found, and how many of those rightly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wanted: usize,
    pub found: usize,
    pub right: usize,
}

impl Tally {
    pub fn precision(&self) -> Option<f64> {
        (self.found > 0).then(|| self.right as f64 / self.found as f64)
    }

    pub fn recall(&self) -> Option<f64> {
        (self.wanted > 0).then(|| self.right as f64 / self.wanted as f64)
    }

    pub fn f(&self) -> f64 {
        2.0 * self.right as f64 / (self.found + self.wanted).max(1) as f64
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, one| Self {
            wanted: sum.wanted + one.wanted,
            found: sum.found + one.found,
            right: sum.right + one.right,
        })
    }
}
