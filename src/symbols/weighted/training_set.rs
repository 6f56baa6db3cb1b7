//! All the classes together with the distractors: what each class learns against, and how it is tried.

use fastrand::Rng;
use rayon::prelude::*;

use super::align::apart;
use super::augmentation::redrawn;
use super::cases::{Case, Role, thinned};
use super::class::Class;
use super::clause::{Clause, best_vote};
use super::distractors::distractor;
use super::fit::fit;
use super::guide::{Guide, guides};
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
/// With nothing to hold out, each class is validated on this many copies, looser than those it learns from.
const TRIALS: usize = 12;
const TRIAL_LOOSENESS: f64 = 1.7;
/// A class has a tilted twin if so many of so many tilted copies get this vote from a rival's guide.
const TILTS_PASSING: usize = 3;
const TILTS_TRIED: usize = 20;
const PASSING_VOTE: f32 = -3.0;
/// On trial a class meets only one negative in this many. That only sets the scale of the votes.
const TRIAL_THINNING: usize = 5;
/// The poses of a rival's copies slip by one after so many, or they would fall in step with its examples.
const POSE_SLIP: usize = 7;
/// A distractor is met in two poses this far apart, of which one is a quarter turn across the other.
const DISTRACTOR_POSES_APART: usize = 3;

pub struct TrainingSet {
    classes: Vec<Class>,
    distractors: Vec<Grades>,
}

/// A glyph that no class learned from: its true class, and the vote of each class for it.
pub type Trial = (usize, Vec<f32>);

impl TrainingSet {
    pub fn of(classes: Vec<Class>) -> Self {
        let glyphs: Vec<&Glyph> = classes.iter().flat_map(|class| &class.glyphs).collect();
        let distractors = (0..DISTRACTORS)
            .into_par_iter()
            .filter_map(|number| distractor(&glyphs, number));
        Self {
            distractors: distractors.map(Grades::of).collect(),
            classes,
        }
    }

    /// The cases of one class, and whether it differs from some rival only by how it lies.
    fn cases(&self, number: usize, is_trial: bool) -> (Vec<Case<'_>>, bool) {
        let own = &self.classes[number];
        let case = |role, grades, square, weight| Case {
            grades,
            pose: Pose::square(square),
            role,
            weight,
        };
        let (mut cases, mut has_twin) = (Vec::new(), false);
        for (other, class) in self.classes.iter().enumerate() {
            let share = 1.0 / class.positives(is_trial).count() as f32;
            if other == number {
                cases.extend(
                    own.positives(is_trial)
                        .map(|grades| case(Role::Own, grades, 0, share)),
                );
                continue;
            }
            // Such twins are left to the clauses on poses.
            let twins = own.twin_poses(class);
            let squares: Vec<usize> = (1..Pose::SQUARES)
                .filter(|square| !twins.contains(square))
                .collect();
            has_twin |= !twins.is_empty();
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
            for (at, copy) in class.lessons(is_trial).step_by(stride).enumerate() {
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
        (cases, has_twin)
    }

    /// Whether tilted copies of a class often pass for a rival.
    fn has_tilted_twin(&self, number: usize, guides: &[Guide]) -> bool {
        let tilted = self.classes[number]
            .copies
            .iter()
            .filter(|copy| copy.is_tilted);
        let degrees = tilted
            .take(TILTS_TRIED)
            .map(|copy| copy.grades.degrees(0).collect::<Vec<_>>());
        let passes = |degrees: &Vec<f32>| {
            (guides.iter().enumerate())
                .any(|(rival, guide)| rival != number && guide.vote_on(degrees) > PASSING_VOTE)
        };
        degrees.filter(passes).count() >= TILTS_PASSING
    }

    /// The clauses of each class. On trial, some examples are held out. `advance` hears of each class that is done.
    pub fn clauses(&self, is_trial: bool, advance: impl Fn(usize) + Sync) -> Vec<Vec<Clause>> {
        let guides = guides(&self.classes, is_trial);
        let learn = |(number, class): (usize, &Class)| {
            let (mut cases, has_twin) = self.cases(number, is_trial);
            if is_trial {
                cases = thinned(cases, TRIAL_THINNING);
            }
            let mut clauses = fit(&cases, &guides[number], Rng::with_seed(number as u64));
            clauses.extend(class.pose_clauses(has_twin, self.has_tilted_twin(number, &guides)));
            advance(number);
            clauses
        };
        self.classes.par_iter().enumerate().map(learn).collect()
    }

    /// Puts the examples that were held out to the vote, or else loose copies of all.
    pub fn trials(&self, clauses: &[Vec<Clause>], is_held_out: bool) -> Vec<Trial> {
        let trials = |(number, class): (usize, &Class)| {
            let mut random = Rng::with_seed(!(number as u64));
            let examples = class.glyphs.iter().enumerate();
            let glyphs: Vec<Glyph> = if is_held_out {
                examples
                    .filter(|&(at, _)| class.holds_out(at))
                    .map(|(_, glyph)| glyph.clone())
                    .collect()
            } else {
                let count = TRIALS.min((TRIALS * MOST_RIVALS).div_ceil(self.classes.len()));
                examples
                    .cycle()
                    .take(count)
                    .map(|(_, glyph)| Glyph {
                        sketch: redrawn(glyph, TRIAL_LOOSENESS, &mut random),
                    })
                    .collect()
            };
            glyphs.into_iter().map(move |glyph| {
                let views = glyph.views();
                (
                    number,
                    clauses.iter().map(|own| best_vote(own, &views).1).collect(),
                )
            })
        };
        self.classes
            .par_iter()
            .enumerate()
            .flat_map_iter(trials)
            .collect()
    }
}
