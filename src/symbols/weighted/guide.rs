//! A linear discriminant over every grade, which the few clauses of a class learn to imitate. It is never stored.
//!
//! Five examples cannot show all the ways in which their class varies. The discriminant takes those from all the
//! classes together, in every pose, and so does not lean on what a few examples happen to share.

use fastrand::Rng;
use rayon::prelude::*;

use super::class::Class;
use super::rows::{add, dot, mean};
use crate::ink::sketch::{Grade, Grades, Pose};

/// How many copies show how classes vary.
const DEVIATIONS: usize = 1000;
/// Each grade is taken to vary on its own too, by this many times the usual variance. Less would fit those copies' accidents.
const SHRINKAGE: f32 = 4.4;
/// Steps of conjugate gradients. More change no name.
const STEPS: usize = 10;
/// A usual class gives its own mean this vote, and the mean of all classes this much less.
const OWN_VOTE: f32 = 3.0;
const GAP: f32 = 10.0;

pub struct Guide {
    /// One for each grade.
    pub weights: Vec<f32>,
    constant: f32,
}

impl Guide {
    pub fn vote(&self, grades: &Grades, square: usize) -> f32 {
        self.constant + dot(&self.weights, &grades.degrees(square).collect::<Vec<_>>())
    }
}

/// The guide of each class.
pub fn guides(classes: &[Class]) -> Vec<Guide> {
    let copies: Vec<Vec<&Grades>> = classes
        .iter()
        .map(|class| class.positives().collect())
        .collect();
    let means: Vec<Vec<f32>> = (copies.par_iter())
        .map(|own| mean(own.iter().map(|grades| grades.degrees(0)), Grade::COUNT))
        .collect();
    let poses = |own| (0..Pose::SQUARES).map(move |square| Pose::seen(own, square));
    let centre = mean(
        means.iter().map(Vec::as_slice).flat_map(poses),
        Grade::COUNT,
    );
    let (mut deviations, mut random) = (Vec::new(), Rng::with_seed(0));
    for at in 0..DEVIATIONS {
        let (class, square) = (at % classes.len(), random.usize(..Pose::SQUARES));
        let copy = copies[class][at / classes.len() % copies[class].len()];
        let pairs = copy.degrees(square).zip(Pose::seen(&means[class], square));
        deviations.extend(pairs.map(|(degree, mean)| degree - mean));
    }
    let ridge = SHRINKAGE * dot(&deviations, &deviations) / Grade::COUNT as f32;
    let discriminant = |own: &Vec<f32>| {
        let mut apart = own.clone();
        add(&mut apart, -1.0, &centre);
        let weights = solved(&deviations, ridge, apart.clone());
        (dot(&weights, &apart), dot(&weights, own), weights)
    };
    let discriminants: Vec<_> = means.par_iter().map(discriminant).collect();
    let usual_gap = discriminants.iter().map(|(gap, ..)| gap).sum::<f32>() / classes.len() as f32;
    let scale = GAP / usual_gap.max(f32::EPSILON);
    let guide = |(gap, own, weights): (f32, f32, Vec<f32>)| Guide {
        constant: OWN_VOTE + scale * ((gap - usual_gap) / 2.0 - own),
        weights: weights.into_iter().map(|weight| scale * weight).collect(),
    };
    discriminants.into_iter().map(guide).collect()
}

/// Solves (DᵀD + ridge) x = `rest` by conjugate gradients, where the rows of D are the deviations.
fn solved(deviations: &[f32], ridge: f32, mut rest: Vec<f32>) -> Vec<f32> {
    let (mut solution, mut way, mut left) =
        (vec![0.0; rest.len()], rest.clone(), dot(&rest, &rest));
    for _ in 0..STEPS {
        let mut image: Vec<f32> = way.iter().map(|part| ridge * part).collect();
        for row in deviations.chunks_exact(way.len()) {
            add(&mut image, dot(row, &way), row);
        }
        let step = left / dot(&way, &image);
        if !step.is_normal() {
            break;
        }
        add(&mut solution, step, &way);
        add(&mut rest, -step, &image);
        let before = std::mem::replace(&mut left, dot(&rest, &rest));
        way.iter_mut()
            .zip(&rest)
            .for_each(|(way, rest)| *way = rest + left / before * *way);
    }
    solution
}
