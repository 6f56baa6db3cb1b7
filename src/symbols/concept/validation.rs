//! Cross-validation: how the method does on pictures that it has not seen.

use rayon::prelude::*;
use serde::Serialize;

use super::corpus::Corpus;
use crate::logic::engine::LoadError;

/// How the pictures fared under theories that were learned without them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Confusion {
    pub folds: usize,
    pub true_positives: usize,
    pub false_negatives: usize,
    pub false_positives: usize,
    pub true_negatives: usize,
}

impl Corpus<'_> {
    /// Each fold holds out its share of either side.
    pub fn validation(&self, label: &str, folds: usize) -> Result<Option<Confusion>, LoadError> {
        let side = |is_positive: bool| {
            self.pictures
                .iter()
                .filter(move |picture| picture.is_positive == is_positive)
        };
        let folds = folds.min(side(true).count()).min(side(false).count());
        let verdicts = |fold: usize| {
            let numbered = side(true).enumerate().chain(side(false).enumerate());
            let (held, taught): (Vec<_>, Vec<_>) =
                numbered.partition(|(nth, _)| nth % folds == fold);
            let [held, taught] = [held, taught]
                .map(|some| Vec::from_iter(some.into_iter().map(|(_, picture)| picture)));
            let proofs: Vec<_> = self
                .rules(label, &taught)?
                .iter()
                .map(|rule| self.proofs(rule, held.iter().copied()))
                .collect();
            let verdict = |at: usize| {
                (
                    held[at].is_positive,
                    proofs.iter().any(|proofs| proofs[at].is_some()),
                )
            };
            Ok(Vec::from_iter((0..held.len()).map(verdict)))
        };
        if folds < 2 {
            return Ok(None);
        }
        let verdicts: Vec<Vec<_>> = (0..folds)
            .into_par_iter()
            .map(verdicts)
            .collect::<Result<_, LoadError>>()?;
        let count = |wanted| {
            verdicts
                .iter()
                .flatten()
                .filter(|&&verdict| verdict == wanted)
                .count()
        };
        Ok(Some(Confusion {
            folds,
            true_positives: count((true, true)),
            false_negatives: count((true, false)),
            false_positives: count((false, true)),
            true_negatives: count((false, false)),
        }))
    }
}
