//! All the classes together with the distractors: what each class learns against.

use fastrand::Rng;
use rayon::prelude::*;

use super::cases::{Case, Role};
use super::class::Class;
use super::clause::Clause;
use super::distractors::distractor;
use super::fit::fit;
use super::guide::{Guide, guides};
use super::rows::apart;
use crate::ink::sketch::{Glyph, Grades, Pose};

/// How many distractors every class learns against.
const DISTRACTORS: u64 = 2000;
/// The weights of each rival and of the distractors, where the positives weigh 1. Turned, a rival has a share of its weight.
const RIVAL_WEIGHT: f32 = 0.35;
const DISTRACTORS_WEIGHT: f32 = 9.0;
const TURNED_SHARE: f32 = 0.7;
/// With more classes than this, each meets only a share of the others' copies, so the work grows in step with them.
const MOST_RIVALS: usize = 30;
/// It still meets all those of a rival whose mean lies within this many times its scatter.
const NEAR_RIVAL: f32 = 3.0;
/// The poses of a rival's copies slip by one after so many, or they would fall in step with its examples.
const POSE_SLIP: usize = 7;
/// A distractor is met in two poses this far apart, of which one is a quarter turn across the other.
const DISTRACTOR_POSES_APART: usize = 3;

pub struct TrainingSet {
    classes: Vec<Class>,
    distractors: Vec<Grades>,
}

impl TrainingSet {
    pub fn of(examples: &[Vec<Glyph>]) -> Self {
        let class = |(number, own): (usize, &Vec<Glyph>)| {
            Class::of(own, examples.len(), &mut Rng::with_seed(number as u64))
        };
        let classes = examples.par_iter().enumerate().map(class).collect();
        let glyphs: Vec<&Glyph> = examples.iter().flatten().collect();
        let distractors = (0..DISTRACTORS)
            .into_par_iter()
            .filter_map(|number| distractor(&glyphs, number));
        Self {
            distractors: distractors.map(Grades::of).collect(),
            classes,
        }
    }

    /// The cases of one class.
    fn cases(&self, number: usize) -> Vec<Case<'_>> {
        let own = &self.classes[number];
        let case = |role, grades, square, weight| Case {
            grades,
            pose: Pose::square(square),
            role,
            weight,
        };
        let mut cases = Vec::new();
        for (other, class) in self.classes.iter().enumerate() {
            let share = 1.0 / class.positives().count() as f32;
            if other == number {
                cases.extend(
                    own.positives()
                        .map(|grades| case(Role::Own, grades, 0, share)),
                );
                continue;
            }
            // Such twins are left to the clauses on poses.
            let twins = own.twin_poses(class);
            let squares: Vec<usize> = (1..Pose::SQUARES)
                .filter(|square| !twins.contains(square))
                .collect();
            let is_near = apart(
                &own.mean,
                class.mean.iter().copied(),
                NEAR_RIVAL * own.scatter,
            )
            .is_some();
            let stride = if is_near {
                1
            } else {
                self.classes.len().div_ceil(MOST_RIVALS)
            };
            let weight = RIVAL_WEIGHT * share * stride as f32;
            let lesser = TURNED_SHARE * weight;
            for (at, copy) in class.copies.iter().step_by(stride).enumerate() {
                cases.push(case(
                    Role::Rival,
                    &copy.grades,
                    0,
                    if copy.is_tilted { lesser } else { weight },
                ));
                let square = squares.get((at + at / POSE_SLIP) % squares.len().max(1));
                cases.extend(square.map(|&square| case(Role::Rival, &copy.grades, square, lesser)));
            }
        }
        let weight = DISTRACTORS_WEIGHT / self.distractors.len() as f32;
        for (at, grades) in self.distractors.iter().enumerate() {
            let squares = [
                at % Pose::SQUARES,
                (at + DISTRACTOR_POSES_APART) % Pose::SQUARES,
            ]
            .into_iter();
            let unlike = squares.filter(|&square| !own.resembles(grades, square));
            cases.extend(unlike.map(|square| case(Role::Distractor, grades, square, weight)));
        }
        cases
    }

    /// The clauses on zones of each class.
    pub fn clauses(&self) -> Vec<Vec<Clause>> {
        let learn = |(number, guide): (usize, &Guide)| {
            fit(&self.cases(number), guide, Rng::with_seed(number as u64))
        };
        let guides = guides(&self.classes);
        guides.par_iter().enumerate().map(learn).collect()
    }
}
