//! From the examples of some classes to the sketches and the weighted clauses of each.

use fastrand::Rng;
use rayon::prelude::*;

use super::align::{Aligned, FOLDS};
use super::augmentation::redrawn;
use super::clause::{Clause, best_vote, chances};
use super::sketches::{self, Drawn};
use super::training_set::TrainingSet;
use crate::ink::sketch::{Family, Glyph, Pose, Reading, Source, Statement};

/// The weight of the fit. One that is half true gives no vote, and each factor of e in its distance gives about ten.
const FIT: f32 = 40.0;
/// The clauses on zones are learned alone, and count for this share beside the fit.
const ZONES: f32 = 0.8;
/// The vote that a picture must beat. It refuses about four unknown symbols in five, and one known in a hundred.
const PICTURE_FLOOR: f32 = -5.7;
/// The vote that a region of a sheet must beat. Most regions are no symbol.
const SHEET_FLOOR: f32 = -4.5;
/// The floors follow this power of the sharpness.
const FLOOR_POWER: f32 = 0.4;
/// A class that, turned, is within so many votes of another's trial pays this many times as much for being turned.
const NEAR_VOTE: f32 = 7.0;
const RIVALS_COST: f32 = 2.2;
/// The chance that an example has a wrong label. It keeps one such trial from blunting all the scores.
const MISLABELLED: f64 = 0.001;
/// The price of the squared logarithm of the sharpness. A few trials that all go well are no reason to be certain.
const CAUTION: f64 = 4.0;
/// With nothing to hold out, each class is tried on so many copies, this loose.
const COPIES: usize = 6;
const COPY_LOOSENESS: f64 = 1.5;

/// What one class is written as.
pub struct ClassModel {
    pub sketches: Vec<Drawn>,
    pub clauses: Vec<Clause>,
}

/// The model of each class, and how a trial of them went.
pub struct Trained {
    pub classes: Vec<ClassModel>,
    /// The class of each trial, and the class that had the highest vote for it.
    pub trials: Vec<(usize, usize)>,
    /// Whether the trials were examples that had been held out. If not, they were distorted copies.
    pub is_held_out: bool,
    /// The vote that a class must pass to name a picture, and to be found on a sheet.
    pub floors: [f32; 2],
}

/// A glyph that no class learned from: its true class, and the best pose and vote of each class for it.
type Trial = (usize, Vec<(Pose, f32)>);

/// Learns from the examples of each class. `advance` is called twice with the position of each, from any thread.
pub fn train(examples: &[Vec<Glyph>], advance: impl Fn(usize) + Sync) -> Trained {
    let aligned = Aligned::all(examples);
    (0..examples.len()).for_each(&advance);
    let is_held_out = 2 * examples.iter().filter(|own| own.len() >= FOLDS).count() > examples.len();
    // Clauses on zones add to the fit only where the examples show how a class varies.
    let zones = is_held_out.then(|| TrainingSet::of(&aligned));
    let mut classes = models(&aligned, zones.as_ref(), false);
    (0..examples.len()).for_each(&advance);
    let mut trials = match is_held_out {
        true => trials(
            &models(&aligned, zones.as_ref(), true),
            &aligned,
            |own, _| own.held_out().cloned().collect(),
        ),
        false => trials(&classes, &aligned, copies),
    };
    penalise_turned_rivals(&mut classes, &mut trials);
    // Copies are nearer to their example than another person's sketch is, so they say nothing of chances.
    let sharpness = if is_held_out { sharpness(&trials) } else { 1.0 };
    let clauses = classes.iter_mut().flat_map(|class| &mut class.clauses);
    clauses.for_each(|clause| clause.weight *= sharpness);
    Trained {
        classes,
        trials: Vec::from_iter(trials.iter().map(|(class, votes)| (*class, winner(votes)))),
        is_held_out,
        // Where the votes are blunt the classes vary much, so a poorer fit must pass.
        floors: [PICTURE_FLOOR, SHEET_FLOOR].map(|floor| floor * sharpness.powf(FLOOR_POWER)),
    }
}

/// On trial, the examples that are held out have no part in them.
fn models(classes: &[Aligned], zones: Option<&TrainingSet>, is_trial: bool) -> Vec<ClassModel> {
    let zoned = zones.map(|zones| zones.clauses(is_trial));
    let model = |(number, class): (usize, &Aligned)| {
        let mut clauses = vec![Clause::new(FIT, [Statement::Fits(number)])];
        let mut constant = -FIT / 2.0;
        for clause in zoned.iter().flat_map(|all| &all[number]) {
            let weight = ZONES * clause.weight;
            match clause.body[..] {
                [] => constant += weight,
                _ => clauses.push(Clause::new(weight, clause.body.iter().copied())),
            }
        }
        clauses.extend(class.pose_clauses());
        clauses.push(Clause::new(constant, []));
        ClassModel {
            sketches: sketches::chosen(&Vec::from_iter(class.learned(is_trial))),
            clauses,
        }
    };
    classes.par_iter().enumerate().map(model).collect()
}

/// Raises the cost of a turned picture for each class that, turned, comes near to taking another's trial.
fn penalise_turned_rivals(classes: &mut [ClassModel], trials: &mut [Trial]) {
    for (number, class) in classes.iter_mut().enumerate() {
        let is_turned = |votes: &[(Pose, f32)]| votes[number].0 != Pose::default();
        let is_near = |(own, votes): &Trial| {
            *own != number && is_turned(votes) && votes[number].1 > votes[*own].1 - NEAR_VOTE
        };
        let cost = class
            .clauses
            .iter_mut()
            .find(|one| one.body[..] == [Statement::TurnedPicture]);
        if let Some(cost) = cost.filter(|_| trials.iter().any(is_near)) {
            let more = (RIVALS_COST - 1.0) * cost.weight;
            cost.weight += more;
            let turned = trials.iter_mut().filter(|(_, votes)| is_turned(votes));
            turned.for_each(|(_, votes)| votes[number].1 += more);
        }
    }
}

fn copies(class: &Aligned, number: usize) -> Vec<Glyph> {
    let mut random = Rng::with_seed(number as u64);
    let copy = |glyph| Glyph::of_trimmed(redrawn(glyph, COPY_LOOSENESS, &mut random));
    class
        .glyphs
        .iter()
        .cycle()
        .take(COPIES)
        .filter_map(copy)
        .collect()
}

/// Puts to the vote the glyphs that `tried` gives of each class and its position.
fn trials(
    models: &[ClassModel],
    classes: &[Aligned],
    tried: fn(&Aligned, usize) -> Vec<Glyph>,
) -> Vec<Trial> {
    let family = |model: &ClassModel| Family {
        prototypes: Vec::from_iter(model.sketches.iter().map(|one| one.prototype.clone())),
        look_alikes: Vec::new(),
    };
    let families: Vec<Family> = models.iter().map(family).collect();
    let votes = |glyph: Glyph| {
        let reading = Reading::new(glyph, Source::Picture, &families);
        Vec::from_iter(
            models
                .iter()
                .map(|model| best_vote(&model.clauses, &reading)),
        )
    };
    let own = |(number, class)| {
        tried(class, number)
            .into_iter()
            .map(move |glyph| (number, votes(glyph)))
    };
    classes.par_iter().enumerate().flat_map_iter(own).collect()
}

fn winner(votes: &[(Pose, f32)]) -> usize {
    (0..votes.len())
        .max_by(|&one, &other| votes[one].1.total_cmp(&votes[other].1))
        .unwrap_or_default()
}

/// The factors that are tried are this ratio apart, and so many each way from 1.
const FACTOR_RATIO: f32 = 1.12;
const FACTOR_STEPS: i32 = 8;

/// The factor for all the votes that makes their chances truest on the trials.
fn sharpness(trials: &[Trial]) -> f32 {
    let loss = |factor: &f32| {
        let surprise = |(class, votes): &Trial| {
            -(chances(votes.iter().map(|(_, vote)| vote * factor))[*class]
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
