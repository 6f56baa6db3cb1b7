//! Turning the examples of a class so that they lie alike.

use rayon::prelude::*;

use super::clause::{Clause, best_vote};
use crate::ink::geometry::greatest;
use crate::ink::sketch::{Family, Glyph, Pose, Prototype, Reading, Samples, Source, Subject};

/// So many examples are turned one after another, each to lie as those before it. The rest follow them.
const MOST_LEADERS: usize = 8;

/// The examples of a class, all lying one way, and the pose in which each lay.
/// `clauses` give the vote for a pose, where the examples that are already turned are the only family.
pub fn aligned(examples: &[Glyph], clauses: &[Clause]) -> (Vec<Glyph>, Vec<Pose>) {
    let upright = |at: usize, pose: Pose| examples[at].clone().mapped(pose.map().inverse());
    let best = |at: usize, family: &Family| {
        let reading = Reading::new(
            examples[at].clone(),
            Source::Picture,
            std::slice::from_ref(family),
        );
        (at, best_vote(clauses, &reading))
    };
    let mut waiting: Vec<usize> = (0..examples.len().min(MOST_LEADERS)).collect();
    let (mut leaders, mut poses) = (Vec::new(), vec![Pose::default(); examples.len()]);
    let mut next = most_usual(&examples[..waiting.len()]).map(|at| (at, Pose::default()));
    let mut family = Family::new(&leaders, Vec::new());
    while let Some((at, pose)) = next {
        poses[at] = pose;
        waiting.retain(|&other| other != at);
        leaders.push(Prototype::of(&Samples::of(&upright(at, pose))));
        family = Family::new(&leaders, Vec::new());
        // The surest goes first, so that an odd style is turned with the most to go by.
        let votes = waiting.iter().map(|&at| best(at, &family));
        next = greatest(votes, |(_, (_, vote))| (*vote).into()).map(|(at, (pose, _))| (at, pose));
    }
    let rest = poses.par_iter_mut().enumerate().skip(MOST_LEADERS);
    rest.for_each(|(at, pose)| *pose = best(at, &family).1.0);
    let glyphs = poses
        .iter()
        .enumerate()
        .map(|(at, &pose)| upright(at, pose));
    (glyphs.collect(), poses)
}

/// The position of the example that is most like the others as they lie. Of equals it is the first.
fn most_usual(examples: &[Glyph]) -> Option<usize> {
    let samples: Vec<Samples> = examples.iter().map(Samples::of).collect();
    if samples.len() < 3 {
        return samples.first().map(|_| 0);
    }
    let subjects: Vec<Subject> = samples.iter().cloned().map(Subject::new).collect();
    let likeness = |&at: &usize| {
        let own = Prototype::of(&samples[at]);
        let distances = subjects
            .iter()
            .map(|other| own.distance(other, Pose::default()));
        -f64::from(distances.sum::<f32>())
    };
    greatest(0..samples.len(), likeness)
}
