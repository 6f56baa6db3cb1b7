//! The positives and negatives of one class, and mining the hard ones.

use fastrand::Rng;

use super::guide::Guide;
use crate::ink::sketch::{Grades, Pose};

/// The share of a telling sample that is positives.
const POSITIVES: f32 = 0.35;
/// How many cases are given the guide's vote, and what they weigh where the positives weigh 1.
const GUIDED: usize = 700;
const TRUST: f32 = 1.3;
/// How much likelier than its weight a positive is to be one of those, and a distractor. The guide never saw distractors.
const GUIDED_OWN: f32 = 1.5;
const GUIDED_DISTRACTOR: f32 = 0.2;
/// So whatever it makes of one, a distractor is to have no more than this vote.
const DISTRACTORS_VOTE: f32 = -7.0;

/// What a case is to the class that learns from it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Own,
    Rival,
    Distractor,
    /// Any of those, which is to have this vote.
    Guided(f32),
}

/// A glyph in one pose.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub grades: &'a Grades,
    pub pose: Pose,
    pub role: Role,
    /// Its share of the loss.
    pub weight: f32,
}

/// A case's part in a step of Newton's method, which is a least-squares fit.
#[derive(Clone, Copy)]
pub struct Aim {
    pub weight: f32,
    pub vote: f32,
}

impl Case<'_> {
    pub fn is_positive(&self) -> bool {
        self.role == Role::Own
    }

    /// What the case asks for when it has this vote. Unless it is guided, its loss is the logistic.
    pub fn aim(&self, vote: f32) -> Aim {
        /// The loss is flat where a case is badly mistaken. This floor on its chance keeps the step from overshooting there.
        const LEAST_CHANCE: f32 = 0.5;
        /// Keeps the step finite for a case that is beyond doubt.
        const LEAST_CURVATURE: f32 = 1e-9;
        let sign = match self.role {
            Role::Guided(vote) => {
                return Aim {
                    weight: self.weight,
                    vote,
                };
            }
            Role::Own => 1.0,
            Role::Rival | Role::Distractor => -1.0,
        };
        let doubt = 1.0 / (1.0 + (sign * vote).exp());
        let curvature = (doubt * (1.0 - doubt).max(LEAST_CHANCE)).max(LEAST_CURVATURE);
        Aim {
            weight: self.weight * curvature,
            vote: vote + sign * doubt / curvature,
        }
    }
}

/// About `count` cases that stand for all. The nearer its vote is to a mistake, the likelier one is drawn.
pub fn telling<'a>(
    cases: &[Case<'a>],
    votes: &[f32],
    count: usize,
    random: &mut Rng,
) -> Vec<Case<'a>> {
    let weights: Vec<f32> = cases
        .iter()
        .zip(votes)
        .map(|(case, &vote)| case.aim(vote).weight)
        .collect();
    let mut totals = [0.0; 2];
    for (case, weight) in cases.iter().zip(&weights) {
        totals[usize::from(case.is_positive())] += weight;
    }
    let (mut sample, mut due) = (Vec::new(), [random.f32(); 2]);
    for (case, weight) in cases.iter().zip(weights) {
        let side = usize::from(case.is_positive());
        let chance =
            (count as f32 * [1.0 - POSITIVES, POSITIVES][side] * weight / totals[side]).min(1.0);
        due[side] += chance;
        if due[side] >= 1.0 {
            due[side] -= 1.0;
            sample.push(Case {
                weight: case.weight / chance,
                ..*case
            });
        }
    }
    sample
}

/// Cases of every kind, each with the guide's vote to aim at.
pub fn guided<'a>(cases: &[Case<'a>], guide: &Guide, random: &mut Rng) -> Vec<Case<'a>> {
    let share = |case: &Case| match case.role {
        Role::Own => GUIDED_OWN * case.weight,
        Role::Distractor => GUIDED_DISTRACTOR * case.weight,
        _ => case.weight,
    };
    let total: f32 = cases.iter().map(share).sum();
    let (mut sample, mut due) = (Vec::new(), 0.0_f32);
    for case in cases {
        // At an even pace, the draw would fall in step with the poses.
        due += GUIDED as f32 * share(case) / total * 2.0 * random.f32();
        if due >= 1.0 {
            let most = if case.role == Role::Distractor {
                DISTRACTORS_VOTE
            } else {
                f32::INFINITY
            };
            sample.push(Case {
                role: Role::Guided(guide.vote(case.grades, case.pose.square).min(most)),
                weight: TRUST * due.floor() / GUIDED as f32,
                ..*case
            });
            due = due.fract();
        }
    }
    sample
}
