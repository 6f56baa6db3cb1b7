//! Choosing the few examples of a class that stand for all.

use rayon::prelude::*;

use crate::ink::geometry::least;
use crate::ink::sketch::shapes::Shape;
use crate::ink::sketch::{Glyph, Leads, Pose, Prototype, Samples, Subject};

/// A class gets at most so many sketches, chosen among so many of its examples.
const MOST_SKETCHES: usize = 8;
const MOST_CANDIDATES: usize = 40;
/// An example that is this near to a sketch needs none of its own.
const COVERED: f32 = 0.03;

/// An example as it is written down, and as it is fitted once it has been read again.
#[derive(Clone)]
pub struct Drawn {
    pub shapes: Vec<Shape>,
    pub prototype: Prototype,
}

impl Drawn {
    /// None if nothing is left of it.
    pub fn of(glyph: &Glyph, leads: Leads) -> Option<Self> {
        let shapes = Shape::all_of(glyph);
        let prototype = Prototype::of_shapes(&shapes, leads)?;
        Some(Self { shapes, prototype })
    }
}

/// The sketches of some examples that lie alike. Each in turn is the one that brings them all nearest to a sketch.
pub fn chosen(examples: &[Glyph], leads: Leads) -> Vec<Drawn> {
    let examples: Vec<_> = examples
        .iter()
        .step_by(examples.len().div_ceil(MOST_CANDIDATES).max(1))
        .collect();
    let subjects: Vec<Subject> = examples
        .iter()
        .map(|one| Subject::new(Samples::of(one)))
        .collect();
    let measured = |one: Drawn| {
        let distance = |subject| one.prototype.distance(subject, Pose::default());
        let distances: Vec<f32> = subjects.iter().map(distance).collect();
        (one, distances)
    };
    let mut candidates: Vec<_> = examples
        .par_iter()
        .filter_map(|one| Drawn::of(one, leads))
        .map(measured)
        .collect();
    let (mut chosen, mut nearest) = (Vec::new(), vec![f32::MAX; subjects.len()]);
    while chosen.len() < MOST_SKETCHES && nearest.iter().any(|&distance| distance > COVERED) {
        let left = |&at: &usize| {
            let distances = candidates[at].1.iter().zip(&nearest);
            distances.map(|(own, best)| f64::from(own.min(*best))).sum()
        };
        let Some(best) = least(0..candidates.len(), left) else {
            break;
        };
        let (drawn, distances) = candidates.remove(best);
        (nearest.iter_mut().zip(distances)).for_each(|(best, own)| *best = best.min(own));
        chosen.push(drawn);
    }
    chosen
}
