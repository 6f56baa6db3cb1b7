//! Labels against their truth: the recognition rate, the confusion matrix, and how well scores
//! tell right labels from wrong ones.

use std::collections::BTreeSet;

use super::ranking::{Ranking, roc, share};
use super::tally::Tally;

/// What one picture is, and what it was called.
#[derive(Clone, Debug)]
pub struct Answer {
    pub truth: String,
    pub label: Option<String>,
    pub score: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion {
    pub classes: Vec<String>,
    /// By true class and then by label. The last column counts those that got none.
    pub counts: Vec<Vec<usize>>,
}

impl Confusion {
    pub fn of(answers: &[Answer]) -> Self {
        let names = answers
            .iter()
            .flat_map(|answer| answer.label.iter().chain([&answer.truth]));
        let classes: Vec<String> = BTreeSet::from_iter(names).into_iter().cloned().collect();
        let position = |name: &String| classes.partition_point(|class| class < name);
        let mut counts = vec![vec![0; classes.len() + 1]; classes.len()];
        for answer in answers {
            let column = answer.label.as_ref().map_or(classes.len(), position);
            counts[position(&answer.truth)][column] += 1;
        }
        Self { classes, counts }
    }

    /// The pictures of the class at a position, and those that got its label.
    pub fn tally(&self, class: usize) -> Tally {
        Tally {
            wanted: self.counts[class].iter().sum(),
            found: self.counts.iter().map(|row| row[class]).sum(),
            right: self.counts[class][class],
        }
    }
}

/// What happens as the least score that is accepted falls.
#[derive(Clone, Debug, PartialEq)]
pub struct Thresholds {
    /// The share of all pictures that are rightly named, and the share of accepted labels that are right.
    pub recall_and_precision: Vec<(f64, f64)>,
    /// The shares of the wrong and of the right labels that are accepted. None unless there are both.
    pub roc: Option<Vec<(f64, f64)>>,
}

impl Thresholds {
    pub fn of(answers: &[Answer]) -> Self {
        let mut named: Vec<&Answer> = answers.iter().filter(|one| one.label.is_some()).collect();
        named.sort_by(|one, other| other.score.total_cmp(&one.score));
        let results = || {
            named
                .iter()
                .map(|one| one.label.as_ref() == Some(&one.truth))
        };
        let right = results().filter(|&is_right| is_right).count();
        let ranking = Ranking::new(results(), right, named.len() - right);
        // No threshold parts equal scores.
        let is_cut = |&k: &usize| {
            named
                .get(k)
                .is_none_or(|next| next.score < named[k - 1].score)
        };
        let cuts = || (1..=named.len()).filter(is_cut);
        let point = |k| {
            (
                ranking.recall(k) * share(right, answers.len()),
                ranking.precision(k),
            )
        };
        Self {
            recall_and_precision: cuts().map(point).collect(),
            roc: (1..named.len())
                .contains(&right)
                .then(|| roc(cuts().map(|k| ranking.rates(k)))),
        }
    }
}
