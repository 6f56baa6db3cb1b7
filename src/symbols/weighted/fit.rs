//! Choosing a few weighted clauses on zones that tell one class from everything else.
//!
//! Each round draws the cases that the last round's clauses came nearest to mistaking, and picks its statements
//! afresh to fit those and to follow the guide. The last round's are then eased, and the weaker ones joined in pairs.

use fastrand::Rng;

use super::cases::{Aim, Case, guided, telling};
use super::clause::{Clause, vote};
use super::guide::Guide;
use super::squares;
use crate::ink::geometry::quantile;
use crate::ink::sketch::{Grade, Statement};

/// Statements are chosen among so many grades that matter most to the guide, and so many that would do most alone.
const BY_GUIDE: usize = 900;
const BY_GAIN: usize = 300;
/// How many cases statements are chosen on, and how many their weights are set on.
const CHOOSING_CASES: usize = 500;
const WEIGHING_CASES: usize = 1500;
/// The price of a squared weight when choosing, between rounds, and at the end. It spreads the vote over many clauses.
const CHOOSING_RIDGE: f32 = 0.006;
const PASSING_RIDGE: f32 = 0.002;
const FINAL_RIDGE: f32 = 0.05;
/// A statement is eased until it is wholly true of all but this share of the positives.
const EASED: f64 = 0.35;

/// Beside the fit, twice as many name only one symbol in 200 more.
const CLAUSES: usize = 10;
/// How many statements each round picks. Those past [`CLAUSES`] make pairs.
const ROUNDS: [usize; 3] = [12, 20, 20];
/// The final weights are set this often, each time on the cases that the last came nearest to mistaking.
const FINAL_SAMPLES: usize = 2;
/// Steps of Newton's method on each sample.
const NEWTON_STEPS: usize = 3;

/// The cases of a class.
struct Sampler<'a> {
    cases: &'a [Case<'a>],
    guided: Vec<Case<'a>>,
    random: Rng,
}

/// The clauses of a class. The last has no body.
pub fn fit(cases: &[Case<'_>], guide: &Guide, mut random: Rng) -> Vec<Clause> {
    let guided = guided(cases, guide, &mut random);
    let mut sampler = Sampler {
        cases,
        guided,
        random,
    };
    let (mut clauses, mut grades) = (
        Vec::new(),
        highest(guide.weights.iter().map(|weight| weight.abs()), BY_GUIDE),
    );
    for (round, count) in ROUNDS.into_iter().enumerate() {
        let sample = sampler.sample(&clauses, CHOOSING_CASES);
        let aims: Vec<Aim> = sample
            .iter()
            .map(|case| case.aim(vote(&clauses, case.grades, case.pose)))
            .collect();
        // By now the hard cases show what the guide lacks.
        if round == 1 {
            let rows = sample
                .iter()
                .map(|case| case.grades.degrees(case.pose.square));
            grades.extend(highest(
                squares::gains(rows, Grade::COUNT, &aims, CHOOSING_RIDGE),
                BY_GAIN,
            ));
            grades.sort_unstable();
            grades.dedup();
        }
        clauses = chosen(&sample, &aims, &grades, count);
        if round + 1 < ROUNDS.len() {
            reweigh(&mut clauses, &mut sampler, PASSING_RIDGE);
        }
    }
    let before = clauses.clone();
    clauses = paired(eased(clauses, cases));
    // Easing and pairing shift the votes, so the constant makes up for it on the positives.
    let positives = cases.iter().filter(|case| case.is_positive());
    let shift = |case: &Case| {
        vote(&before, case.grades, case.pose) - vote(&clauses, case.grades, case.pose)
    };
    let shift = positives.clone().map(shift).sum::<f32>() / positives.count() as f32;
    clauses.push(Clause::new(shift, []));
    (0..FINAL_SAMPLES).for_each(|_| reweigh(&mut clauses, &mut sampler, FINAL_RIDGE));
    clauses
}

impl<'a> Sampler<'a> {
    /// About `count` telling cases, and the guided ones.
    fn sample(&mut self, clauses: &[Clause], count: usize) -> Vec<Case<'a>> {
        let votes: Vec<f32> = self
            .cases
            .iter()
            .map(|case| vote(clauses, case.grades, case.pose))
            .collect();
        [
            &telling(self.cases, &votes, count, &mut self.random)[..],
            &self.guided,
        ]
        .concat()
    }
}

/// The positions of the `count` highest of some numbers.
fn highest(numbers: impl IntoIterator<Item = f32>, count: usize) -> Vec<usize> {
    let mut ranked: Vec<(usize, f32)> = numbers.into_iter().enumerate().collect();
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    ranked.into_iter().take(count).map(|(at, _)| at).collect()
}

/// The `count` of some grades that do most for a sample, each as a clause, and a constant.
fn chosen(sample: &[Case<'_>], aims: &[Aim], grades: &[usize], count: usize) -> Vec<Clause> {
    let mut rows = Vec::with_capacity(sample.len() * grades.len());
    for case in sample {
        rows.extend(case.grades.degrees_of(grades, case.pose.square));
    }
    let fit = squares::fit(rows, aims, count, CHOOSING_RIDGE);
    let clauses =
        (fit.weights.iter()).map(|&(at, weight)| Clause::new(weight, [Statement::of(grades[at])]));
    clauses.chain([Clause::new(fit.constant, [])]).collect()
}

/// Makes each statement true of an ordinary positive, so that an excess of one thing cannot make up for the lack of another.
fn eased(clauses: Vec<Clause>, cases: &[Case<'_>]) -> Vec<Clause> {
    let ease = |clause: Clause| {
        let (statement, is_wanted) = (*clause.body.first()?, clause.weight > 0.0);
        let positives = cases.iter().filter(|case| case.is_positive());
        let mut truths: Vec<f64> = positives
            .map(|case| clause.truth(case.grades, case.pose).into())
            .collect();
        let usual = quantile(&mut truths, if is_wanted { EASED } else { 1.0 - EASED })?;
        let (statement, span) = statement.eased(usual as f32, is_wanted);
        Some(Clause::new(clause.weight.abs() * span, [statement]))
    };
    clauses.into_iter().filter_map(ease).collect()
}

/// Leaves the weightiest statements alone, and joins the others by twos of like weight.
fn paired(mut clauses: Vec<Clause>) -> Vec<Clause> {
    clauses.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    let weak = clauses.split_off(
        (2 * CLAUSES)
            .saturating_sub(clauses.len())
            .min(clauses.len()),
    );
    let join =
        |pair: &[Clause]| Clause::new(pair[0].weight, pair.iter().map(|clause| clause.body[0]));
    clauses.extend(weak.chunks(2).map(join));
    clauses
}

/// Sets the weights by a few steps of Newton's method. The last clause is the constant.
fn reweigh(clauses: &mut [Clause], sampler: &mut Sampler<'_>, ridge: f32) {
    let sample = sampler.sample(clauses, WEIGHING_CASES);
    let Some((constant, clauses)) = clauses.split_last_mut() else {
        return;
    };
    let truths = |case: &Case| {
        clauses
            .iter()
            .map(|clause| clause.truth(case.grades, case.pose))
            .collect::<Vec<_>>()
    };
    let rows: Vec<f32> = sample.iter().flat_map(truths).collect();
    for _ in 0..NEWTON_STEPS {
        let aim = |(row, case): (&[f32], &Case)| {
            let votes = row
                .iter()
                .zip(&*clauses)
                .map(|(truth, clause)| truth * clause.weight);
            case.aim(constant.weight + votes.sum::<f32>())
        };
        let aims: Vec<Aim> = rows
            .chunks_exact(clauses.len())
            .zip(&sample)
            .map(aim)
            .collect();
        let fit = squares::fit(rows.clone(), &aims, clauses.len(), ridge);
        constant.weight = fit.constant;
        fit.weights
            .into_iter()
            .for_each(|(at, weight)| clauses[at].weight = weight);
    }
}
