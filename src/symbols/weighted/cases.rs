//! The positives and negatives of one class, and which of them there is most to learn from.

use fastrand::Rng;

use crate::ink::sketch::{Grades, Pose};

/// The share of a sample that is positives.
const POSITIVES: f32 = 0.35;

/// A glyph in one pose, as a positive or a negative.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub grades: &'a Grades,
    pub pose: Pose,
    pub is_positive: bool,
    /// Its share of the loss.
    pub weight: f32,
}

/// A case's part in a step of Newton's method on the logistic loss, which is a least-squares fit.
#[derive(Clone, Copy)]
pub struct Aim {
    pub weight: f32,
    pub vote: f32,
}

impl Case<'_> {
    /// What the case asks for when it has this vote.
    pub fn aim(&self, vote: f32) -> Aim {
        let sign = if self.is_positive { 1.0 } else { -1.0 };
        let doubt = 1.0 / (1.0 + (sign * vote).exp());
        // The loss is flat where a case is badly mistaken. A floor keeps the step from overshooting there.
        let curvature = (doubt * (1.0 - doubt).max(0.5)).max(1e-9);
        Aim {
            weight: self.weight * curvature,
            vote: vote + sign * doubt / curvature,
        }
    }
}

/// About `count` cases that stand for all, each with its vote. The nearer one is to being mistaken, the likelier it is drawn.
pub fn telling<'a>(
    cases: &[Case<'a>],
    vote: impl Fn(&Case<'a>) -> f32,
    count: usize,
    random: &mut Rng,
) -> Vec<(Case<'a>, f32)> {
    let weigh = |case| {
        let vote = vote(case);
        (vote, case.aim(vote).weight)
    };
    let weighed: Vec<(f32, f32)> = cases.iter().map(weigh).collect();
    let mut totals = [0.0; 2];
    for (case, (_, weight)) in cases.iter().zip(&weighed) {
        totals[usize::from(case.is_positive)] += weight;
    }
    let (mut sample, mut due) = (Vec::new(), [random.f32(); 2]);
    for (case, (vote, weight)) in cases.iter().zip(weighed) {
        let side = usize::from(case.is_positive);
        let chance =
            (count as f32 * [1.0 - POSITIVES, POSITIVES][side] * weight / totals[side]).min(1.0);
        due[side] += chance;
        if due[side] >= 1.0 {
            due[side] -= 1.0;
            sample.push((
                Case {
                    weight: case.weight / chance,
                    ..*case
                },
                vote,
            ));
        }
    }
    sample
}
