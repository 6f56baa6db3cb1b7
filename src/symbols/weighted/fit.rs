//! Choosing a few weighted clauses that tell one class from everything else.
//!
//! Each round draws the cases that the last round's clauses came nearest to mistaking, and picks its
//! statements afresh to fit those. The last round's are then eased, and the weaker ones joined in pairs.

use fastrand::Rng;

use super::cases::{Aim, Case, telling};
use super::clause::{Clause, vote};
use super::squares;
use crate::ink::geometry::quantile;
use crate::ink::sketch::Statement;

/// How many cases statements are chosen on, and how many their weights are set on.
const CHOOSING_CASES: usize = 500;
const WEIGHING_CASES: usize = 1500;
/// The price of a squared weight when choosing, between rounds, and at the end. It spreads the vote over many clauses.
const CHOOSING_RIDGE: f32 = 0.006;
const PASSING_RIDGE: f32 = 0.002;
const FINAL_RIDGE: f32 = 0.015;
/// A statement is eased until it is wholly true of all but this share of the positives.
const EASED: f64 = 0.35;

/// With the constant and the three on poses, a class has 40 clauses.
const CLAUSES: usize = 36;
/// How many statements each round picks. Those past [`CLAUSES`] make pairs.
const ROUNDS: [usize; 3] = [18, 36, 66];

/// The clauses of a class. The last has no body.
pub fn fit(cases: &[Case<'_>], random: &mut Rng) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for count in ROUNDS {
        let sample = drawn(cases, &clauses, CHOOSING_CASES, random);
        clauses = chosen(&sample, count);
        if count <= CLAUSES {
            reweigh(&mut clauses, cases, PASSING_RIDGE, random);
        }
    }
    let before = clauses.clone();
    clauses = paired(eased(clauses, cases));
    // Easing and pairing shift the votes, so the constant makes up for it on the positives.
    let positives = cases.iter().filter(|case| case.is_positive);
    let shift = |case: &Case| {
        vote(&before, case.grades, case.pose) - vote(&clauses, case.grades, case.pose)
    };
    let shift = positives.clone().map(shift).sum::<f32>() / positives.count() as f32;
    clauses.push(Clause::new(shift, []));
    (0..2).for_each(|_| reweigh(&mut clauses, cases, FINAL_RIDGE, random));
    clauses
}

fn drawn<'a>(
    cases: &[Case<'a>],
    clauses: &[Clause],
    count: usize,
    random: &mut Rng,
) -> Vec<(Case<'a>, f32)> {
    telling(
        cases,
        |case| vote(clauses, case.grades, case.pose),
        count,
        random,
    )
}

/// The `count` statements that do most for a sample, each as a clause, and a constant.
fn chosen(sample: &[(Case<'_>, f32)], count: usize) -> Vec<Clause> {
    let mut rows = Vec::new();
    sample
        .iter()
        .for_each(|(case, _)| rows.extend(case.grades.degrees(case.pose.square)));
    let aims: Vec<Aim> = sample.iter().map(|(case, vote)| case.aim(*vote)).collect();
    let fit = squares::fit(rows, &aims, count, CHOOSING_RIDGE);
    let clauses = fit
        .weights
        .iter()
        .map(|&(grade, weight)| Clause::new(weight, [Statement::of(grade)]));
    clauses.chain([Clause::new(fit.constant, [])]).collect()
}

/// Makes each statement true of an ordinary positive, so that an excess of one thing cannot make up for the lack of another.
fn eased(clauses: Vec<Clause>, cases: &[Case<'_>]) -> Vec<Clause> {
    let ease = |clause: Clause| {
        let (statement, is_wanted) = (*clause.body.first()?, clause.weight > 0.0);
        let positives = cases.iter().filter(|case| case.is_positive);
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
fn reweigh(clauses: &mut [Clause], cases: &[Case<'_>], ridge: f32, random: &mut Rng) {
    let sample = drawn(cases, clauses, WEIGHING_CASES, random);
    let Some((constant, clauses)) = clauses.split_last_mut() else {
        return;
    };
    let truths = |(case, _): &(Case, f32)| {
        clauses
            .iter()
            .map(|clause| clause.truth(case.grades, case.pose))
            .collect::<Vec<_>>()
    };
    let rows: Vec<f32> = sample.iter().flat_map(truths).collect();
    for _ in 0..3 {
        let aim = |(row, (case, _)): (&[f32], &(Case, f32))| {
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
