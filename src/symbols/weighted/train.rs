//! From the examples of some classes to the weighted clauses of each.

use fastrand::Rng;
use rayon::prelude::*;

use super::class::{Class, FOLDS};
use super::clause::{Clause, chances};
use super::training_set::{TrainingSet, Trial};
use crate::ink::geometry::quantile;
use crate::ink::sketch::Glyph;

/// The vote that a region of a sheet must beat.
const SHEET_FLOOR: f32 = -2.95;
/// A picture must beat a vote between these. A higher one would refuse more than a hundredth of the symbols.
const PICTURE_FLOORS: (f64, f64) = (-3.4, -2.5);
/// The lower is this much lower for a lone example, whose class may be drawn in ways that no copy shows.
const LONE_FLOOR: f64 = 1.2;
/// Within them, it is this far below the votes of the trials that were rightly named.
const FLOOR_MARGIN: f64 = 2.2;
/// That is below all but this share of them.
const LOWEST_TRIALS: f64 = 0.02;
/// The chance that an example has a wrong label. It keeps one such trial from blunting all the scores.
const MISLABELLED: f64 = 0.001;
/// The price of the squared logarithm of the sharpness. A few trials that all go well are no reason to be certain.
const CAUTION: f64 = 4.0;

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

/// Learns from the examples of each class. `advance` is called twice with the position of each, from any thread.
pub fn train(examples: &[Vec<Glyph>], advance: impl Fn(usize) + Sync) -> Trained {
    let class = |(number, own): (usize, &Vec<Glyph>)| {
        let class = Class::of(own, examples.len(), &mut Rng::with_seed(number as u64));
        advance(number);
        class
    };
    let training_set = TrainingSet::of(examples.par_iter().enumerate().map(class).collect());
    let mut classes = training_set.clauses(false, &advance);
    let is_held_out = 2 * examples.iter().filter(|own| own.len() >= FOLDS).count() > examples.len();
    let trials = if is_held_out {
        training_set.trials(&training_set.clauses(true, |_| ()), true)
    } else {
        training_set.trials(&classes, false)
    };
    let sharpness = sharpness(&trials);
    classes
        .iter_mut()
        .flatten()
        .for_each(|clause| clause.weight *= sharpness);
    Trained {
        classes,
        trials: trials
            .iter()
            .map(|(class, votes)| (*class, winner(votes)))
            .collect(),
        is_held_out,
        floors: [picture_floor(&trials, examples), SHEET_FLOOR].map(|floor| floor * sharpness),
    }
}

fn winner(votes: &[f32]) -> usize {
    (0..votes.len())
        .max_by(|&one, &other| votes[one].total_cmp(&votes[other]))
        .unwrap_or_default()
}

fn picture_floor(trials: &[Trial], examples: &[Vec<Glyph>]) -> f32 {
    let right = trials
        .iter()
        .filter(|(class, votes)| winner(votes) == *class);
    let mut votes: Vec<f64> = right.map(|(class, votes)| votes[*class].into()).collect();
    let lowest = quantile(&mut votes, LOWEST_TRIALS).unwrap_or(f64::MIN);
    let loneness = examples.len() as f64 / examples.iter().flatten().count() as f64;
    (lowest - FLOOR_MARGIN).clamp(PICTURE_FLOORS.0 - LONE_FLOOR * loneness, PICTURE_FLOORS.1) as f32
}

/// The factors that are tried are this ratio apart, and so many each way from 1.
const FACTOR_RATIO: f32 = 1.12;
const FACTOR_STEPS: i32 = 8;

/// The factor for all the votes that makes their chances truest on the trials.
fn sharpness(trials: &[Trial]) -> f32 {
    let loss = |factor: &f32| {
        let surprise = |(class, votes): &Trial| {
            -(chances(votes.iter().map(|vote| vote * factor))[*class]
                + MISLABELLED / votes.len() as f64)
                .ln()
        };
        trials.iter().map(surprise).sum::<f64>() + CAUTION * f64::from(factor.ln()).powi(2)
    };
    let factors = (-FACTOR_STEPS..=FACTOR_STEPS).map(|step| FACTOR_RATIO.powi(step));
    factors
        .min_by(|one, other| loss(one).total_cmp(&loss(other)))
        .unwrap_or(1.0)
}
