//! The measures of a ranked list (Santosh 2018, section 3.2).

/// Which of a query's results are right. Results past the end of the list count as wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// For each length of short list from 0, how many in it are right.
    right: Vec<usize>,
    /// How many right and how many wrong results there were to be had.
    relevant: usize,
    irrelevant: usize,
}

impl Ranking {
    pub fn new(
        results: impl IntoIterator<Item = bool>,
        relevant: usize,
        irrelevant: usize,
    ) -> Self {
        let mut right = vec![0];
        for is_right in results {
            right.push(right[right.len() - 1] + usize::from(is_right));
        }
        Self {
            right,
            relevant,
            irrelevant,
        }
    }

    /// How many results there are.
    pub fn length(&self) -> usize {
        self.right.len() - 1
    }

    pub fn relevant(&self) -> usize {
        self.relevant
    }

    /// Whether the list is long enough for the bull's eye score, or could hold no more.
    pub fn is_long_enough(&self) -> bool {
        self.length() >= (2 * self.relevant).min(self.relevant + self.irrelevant)
    }

    fn right_in(&self, k: usize) -> usize {
        self.right[k.min(self.length())]
    }

    pub fn precision(&self, k: usize) -> f64 {
        share(self.right_in(k), k)
    }

    pub fn recall(&self, k: usize) -> f64 {
        share(self.right_in(k), self.relevant)
    }

    /// Recall weighs `beta` times as much as precision.
    pub fn f(&self, k: usize, beta: f64) -> f64 {
        let weight = beta * beta;
        (1.0 + weight) * self.right_in(k) as f64 / (weight * self.relevant as f64 + k.max(1) as f64)
    }

    /// Precision until the list could hold all that is relevant, and from there on recall.
    pub fn efficiency(&self, k: usize) -> f64 {
        share(self.right_in(k), k.min(self.relevant))
    }

    /// The recall of a list twice as long as need be.
    pub fn bulls_eye(&self) -> f64 {
        self.recall(2 * self.relevant)
    }

    /// The mean over all that is relevant of the precision where it is reached.
    pub fn average_precision(&self) -> f64 {
        let hits = (1..=self.length()).filter(|&k| self.right[k] > self.right[k - 1]);
        hits.fold(0.0, |sum, k| sum + self.precision(k)) / self.relevant.max(1) as f64
    }

    /// The false and the true positive rate of the first `k`.
    pub fn rates(&self, k: usize) -> (f64, f64) {
        let wrong = k.min(self.length()) - self.right_in(k);
        (share(wrong, self.irrelevant), self.recall(k))
    }
}

/// A receiver operating characteristic through `rates`. What was not ranked is taken as a tie.
pub fn roc(rates: impl IntoIterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    [(0.0, 0.0)]
        .into_iter()
        .chain(rates)
        .chain([(1.0, 1.0)])
        .collect()
}

pub fn area_under(curve: &[(f64, f64)]) -> f64 {
    let strip = |ends: &[(f64, f64)]| (ends[1].0 - ends[0].0) * ends[0].1.midpoint(ends[1].1);
    curve.windows(2).map(strip).sum()
}

/// Distances as similarities: 1 for the nearest, and 0 for the farthest.
pub fn similarities(distances: &[f64]) -> Vec<f64> {
    let least = distances.iter().copied().fold(f64::INFINITY, f64::min);
    let range = distances
        .iter()
        .fold(f64::MIN_POSITIVE, |range, far| range.max(far - least));
    (distances.iter())
        .map(|distance| 1.0 - (distance - least) / range)
        .collect()
}

pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
