//! Weighted clauses, and the vote that they give a class.

use std::convert::Infallible;

use smallvec::SmallVec;

use crate::ink::sketch::{Grades, Pose, Reading, Statement};

/// It adds its weight, times the truth of each of its statements, to the vote of its class.
#[derive(Clone, Debug)]
pub struct Clause {
    pub weight: f32,
    pub body: SmallVec<[Statement; 2]>,
}

impl Clause {
    pub fn new(weight: f32, body: impl IntoIterator<Item = Statement>) -> Self {
        Self {
            weight,
            body: body.into_iter().collect(),
        }
    }

    #[inline]
    pub fn truth(&self, grades: &Grades, pose: Pose) -> f32 {
        self.body
            .iter()
            .map(|statement| statement.truth(grades, pose.square))
            .product()
    }
}

#[inline]
pub fn vote(clauses: &[Clause], grades: &Grades, pose: Pose) -> f32 {
    clauses
        .iter()
        .map(|clause| clause.weight * clause.truth(grades, pose))
        .sum()
}

/// The pose with the highest vote, and that vote. Of equals it is the first, so upright if it can be.
pub fn best_pose<E>(mut vote: impl FnMut(Pose) -> Result<f32, E>) -> Result<(Pose, f32), E> {
    Pose::all().try_fold((Pose::default(), f32::NEG_INFINITY), |best, pose| {
        Ok(Some((pose, vote(pose)?))
            .filter(|next| next.1 > best.1)
            .unwrap_or(best))
    })
}

/// The vote of some clauses for a glyph in one pose.
pub fn vote_in(clauses: &[Clause], reading: &Reading, pose: Pose) -> f32 {
    let share = |clause: &Clause| {
        let truths = clause.body.iter().map(|&one| reading.truth(one, pose));
        clause.weight * truths.product::<f32>()
    };
    clauses.iter().map(share).sum()
}

/// The best vote of some clauses for a glyph.
pub fn best_vote(clauses: &[Clause], reading: &Reading) -> (Pose, f32) {
    let Ok(best) = best_pose::<Infallible>(|pose| Ok(vote_in(clauses, reading, pose)));
    best
}

/// The chance of each of some rivals, as Markov logic has it: in proportion to e to the power of its vote.
pub fn chances(votes: impl Iterator<Item = f32> + Clone) -> Vec<f64> {
    let most = votes.clone().fold(f32::NEG_INFINITY, f32::max);
    let odds: Vec<f64> = votes.map(|vote| f64::from(vote - most).exp()).collect();
    let total: f64 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}
