//! How a theory does on examples that it was not learned from.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::coverage::Verdict;
use super::learned::counted;
use super::solver::{INFERENCES, Solver};
use super::{Examples, Learned, Outcome};
use crate::engine::Program;
use crate::syntax::Term;

/// A theory is run clause by clause and without indexes of its own, so it gets more than a search does.
const BUDGET: u64 = 10 * INFERENCES;

/// The verdict of `theory` on each of `examples`.
pub fn judge(background: &Program, theory: &[Term], examples: &[Term]) -> Vec<Verdict> {
    let solver = Solver::new(background, BUDGET, &Arc::<AtomicBool>::default());
    let prove = |solver: &mut Solver, example| solver.prove_with(theory, example);
    examples.par_iter().map_with(solver, prove).collect()
}

/// Each pair counts positives and negatives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    pub covered: [usize; 2],
    pub missed: [usize; 2],
    /// Of those missed, the proofs that threw or ran out of inferences.
    pub unfinished: usize,
}

impl Confusion {
    pub fn count(&mut self, background: &Program, theory: &[Term], examples: Examples<'_>) {
        for (side, examples) in examples.into_iter().enumerate() {
            for verdict in judge(background, theory, examples) {
                self.covered[side] += usize::from(verdict.is_covered());
                self.missed[side] += usize::from(!verdict.is_covered());
                self.unfinished += usize::from(!verdict.is_covered() && verdict.is_not_failed());
            }
        }
    }

    /// The matrix as a Prolog comment.
    pub fn text(&self, title: &str) -> String {
        let right = self.covered[0] + self.missed[1];
        let all = right + self.covered[1] + self.missed[0];
        let accuracy = right as f64 / all.max(1) as f64;
        let row = |name, [positives, negatives]: [usize; 2]| {
            format!("% {name:11} {positives:9} {negatives:9}\n")
        };
        let mut text = format!("% {title}: {right} of {all} right, accuracy {accuracy:.3}.\n");
        text += "%              positive  negative\n";
        text += &(row("covered", self.covered) + &row("not covered", self.missed));
        if self.unfinished > 0 {
            text += &format!("% {} did not finish.\n", counted(self.unfinished, "proof"));
        }
        text
    }
}

/// Judges each of `folds` even parts of the examples by what `learn` makes of the others.
/// Gives `None` if a search was stopped.
pub fn cross_validate(
    background: &Program,
    examples: Examples<'_>,
    folds: usize,
    mut learn: impl FnMut(Examples<'_>) -> Learned,
) -> Option<Confusion> {
    // Files are often sorted, so the parts are drawn at random, and alike in every run.
    let dealt = examples.map(|side| {
        let mut dealt = Vec::from_iter((0..side.len()).map(|position| position % folds));
        fastrand::Rng::with_seed(1).shuffle(&mut dealt);
        dealt
    });
    let mut confusion = Confusion::default();
    for fold in 0..folds {
        let [taught, held] = [false, true].map(|is_held| {
            [0, 1].map(|side| {
                let members = examples[side].iter().zip(&dealt[side]);
                let members = members.filter(|(_, own)| (**own == fold) == is_held);
                Vec::from_iter(members.map(|(example, _)| example.clone()))
            })
        });
        let learned = learn([&taught[0], &taught[1]]);
        if learned.outcome == Outcome::Stopped {
            return None;
        }
        confusion.count(background, &learned.clauses(), [&held[0], &held[1]]);
    }
    Some(confusion)
}
