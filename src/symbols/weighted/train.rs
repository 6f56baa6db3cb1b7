//! From the examples of some classes to the weighted clauses of each.

use fastrand::Rng;
use rayon::prelude::*;

use super::align::apart;
use super::cases::Case;
use super::class::{Class, FOLDS};
use super::clause::{Clause, best_vote, chances};
use super::fit::fit;
use super::hand::redrawn;
use super::strangers::stranger;
use crate::ink::geometry::quantile;
use crate::ink::sketch::{Glyph, Grades, Pose};

/// How many strangers every class learns against.
const STRANGERS: u64 = 2000;
/// How loose the copies are that stand in for held-out examples.
const TRIAL_LOOSENESS: f64 = 1.7;
/// The weights of each rival and of the strangers, where the positives weigh 1. Turned, a rival has a share of its weight.
const RIVAL_WEIGHT: f32 = 0.35;
const STRANGERS_WEIGHT: f32 = 9.0;
const TURNED_SHARE: f32 = 0.3;

/// The vote that a region of a sheet must beat.
const SHEET_FLOOR: f32 = -2.85;
/// A picture must beat a vote this far below nearly all the rightly named trials, and between these.
const FLOOR_MARGIN: f64 = 2.0;
const PICTURE_FLOORS: (f64, f64) = (-4.6, -3.2);
/// With more classes than this, each meets only a share of the others' copies, so the work grows in step with them.
const MOST_RIVALS: usize = 30;
/// With nothing to hold out, each class is validated on this many copies, looser than those it learns from.
const TRIALS: usize = 12;

/// The clauses of each class, and how a trial of them went.
pub struct Trained {
    pub classes: Vec<Vec<Clause>>,
    /// The class of each trial, and the class that had the highest vote for it.
    pub trials: Vec<(usize, usize)>,
    /// Whether the trials were examples that had been held out. If not, they were distorted copies.
    pub is_held_out: bool,
    /// The vote that a class must pass to name a picture, and to be found on a sheet.
    pub floors: [f32; 2],
}

struct School {
    classes: Vec<Class>,
    strangers: Vec<Grades>,
}

impl School {
    fn cases(&self, number: usize, is_trial: bool) -> Vec<Case<'_>> {
        let own = &self.classes[number];
        let negative = |grades, square, weight| Case {
            grades,
            pose: Pose::square(square),
            is_positive: false,
            weight,
        };
        let mut cases = Vec::new();
        let stride = self.classes.len().div_ceil(MOST_RIVALS);
        for (other, class) in self.classes.iter().enumerate() {
            let copies = class
                .copies
                .iter()
                .filter(|copy| !(is_trial && class.holds_out(copy.example)));
            let share = 1.0 / copies.clone().filter(|copy| !copy.is_tilted).count() as f32;
            if other == number {
                let positives = copies.filter(|copy| !copy.is_tilted);
                cases.extend(positives.map(|copy| Case {
                    is_positive: true,
                    ..negative(&copy.grades, 0, share)
                }));
                continue;
            }
            // Classes that differ only by how they lie are left to the clauses on poses.
            let squares: Vec<usize> = (1..Pose::SQUARES)
                .filter(|&square| !own.resembles(&class.copies[0].grades, square))
                .collect();
            let is_near = apart(&own.mean, class.mean.iter().copied()) < 3.0 * own.scatter;
            let stride = if is_near { 1 } else { stride };
            let weight = RIVAL_WEIGHT * share * stride as f32;
            let lesser = TURNED_SHARE * weight;
            for (at, copy) in copies.step_by(stride).enumerate() {
                cases.push(negative(
                    &copy.grades,
                    0,
                    if copy.is_tilted { lesser } else { weight },
                ));
                let square = squares.get((at + at / 7) % squares.len().max(1));
                cases.extend(square.map(|&square| negative(&copy.grades, square, lesser)));
            }
        }
        let weight = STRANGERS_WEIGHT / self.strangers.len() as f32;
        for (at, grades) in self.strangers.iter().enumerate() {
            let squares = [at % Pose::SQUARES, (at + 3) % Pose::SQUARES].into_iter();
            cases.extend(
                squares
                    .filter(|&square| !own.resembles(grades, square))
                    .map(|square| negative(grades, square, weight)),
            );
        }
        cases
    }

    fn clauses(&self, is_trial: bool, advance: &(impl Fn(usize) + Sync)) -> Vec<Vec<Clause>> {
        let learn = |(number, class): (usize, &Class)| {
            let mut clauses = fit(
                &self.cases(number, is_trial),
                &mut Rng::with_seed(number as u64),
            );
            clauses.extend(class.pose_clauses());
            if !is_trial {
                advance(number);
            }
            clauses
        };
        self.classes.par_iter().enumerate().map(learn).collect()
    }

    /// The class of each trial, and the vote of each class for it.
    fn trials(&self, clauses: &[Vec<Clause>], is_held_out: bool) -> Vec<(usize, Vec<f32>)> {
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

/// Learns from the examples of each class. `advance` is called twice with the position of each, from any thread.
pub fn train(examples: &[Vec<Glyph>], advance: impl Fn(usize) + Sync) -> Trained {
    let class = |(number, own): (usize, &Vec<Glyph>)| {
        let class = Class::of(own, examples.len(), &mut Rng::with_seed(number as u64));
        advance(number);
        class
    };
    let classes: Vec<Class> = examples.par_iter().enumerate().map(class).collect();
    let glyphs: Vec<&Glyph> = classes.iter().flat_map(|class| &class.glyphs).collect();
    let strangers = (0..STRANGERS)
        .into_par_iter()
        .filter_map(|number| stranger(&glyphs, number));
    let school = School {
        strangers: strangers.map(Glyph::grade).collect(),
        classes,
    };

    let mut classes = school.clauses(false, &advance);
    let is_held_out = 2 * examples.iter().filter(|own| own.len() >= FOLDS).count() > examples.len();
    let trials = if is_held_out {
        school.trials(&school.clauses(true, &advance), true)
    } else {
        school.trials(&classes, false)
    };
    let sharpness = sharpness(&trials);
    classes
        .iter_mut()
        .flatten()
        .for_each(|clause| clause.weight *= sharpness);
    let winner = |votes: &[f32]| {
        (0..votes.len())
            .max_by(|&one, &other| votes[one].total_cmp(&votes[other]))
            .unwrap_or_default()
    };
    let tallies = trials
        .iter()
        .map(|(class, votes)| (*class, winner(votes)))
        .collect();
    let right = trials
        .iter()
        .filter(|(class, votes)| winner(votes) == *class);
    let lowest = quantile(
        &mut right
            .map(|(class, votes)| f64::from(votes[*class]))
            .collect::<Vec<_>>(),
        0.02,
    );
    let picture_floor = (lowest.unwrap_or(PICTURE_FLOORS.0) - FLOOR_MARGIN)
        .clamp(PICTURE_FLOORS.0, PICTURE_FLOORS.1);
    Trained {
        classes,
        trials: tallies,
        is_held_out,
        floors: [picture_floor as f32, SHEET_FLOOR].map(|floor| floor * sharpness),
    }
}

/// The factor for all the votes that makes their chances truest on the trials.
fn sharpness(trials: &[(usize, Vec<f32>)]) -> f32 {
    let loss = |factor: &f32| {
        // The small chance of a wrong label keeps one such trial from blunting everything.
        let surprise = |(class, votes): &(usize, Vec<f32>)| {
            -(chances(votes.iter().map(|vote| vote * factor))[*class] + 0.001 / votes.len() as f64)
                .ln()
        };
        // A few trials that all go well are no reason to be certain.
        trials.iter().map(surprise).sum::<f64>() + 4.0 * f64::from(factor.ln()).powi(2)
    };
    let factors = (-8..=8).map(|step| 1.12_f32.powi(step));
    factors
        .min_by(|one, other| loss(one).total_cmp(&loss(other)))
        .unwrap_or(1.0)
}
