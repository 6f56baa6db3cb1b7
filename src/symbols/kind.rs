//! Learning from pictures, with the kind of rules that suits them.

use rayon::prelude::*;

use super::learn::{self, Example, LearnError, Learned, describe};
use super::weighted::{self, Reason};

/// The kind of rules to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Kind {
    /// Definitions, unless the examples are freehand or vary too much
    Auto,
    /// Strict definitions, for printed symbols that follow their legend
    Definitions,
    /// Weighted clauses, for sketches and for symbols in many styles
    Weighted,
}

/// What came of some examples.
#[derive(Debug, Default)]
pub struct Outcome {
    /// None if no example could be used.
    pub learned: Option<Learned>,
    /// Why weighted clauses were chosen, if they were not asked for.
    pub reason: Option<Reason>,
    /// What is wrong with each example that was left out.
    pub left_out: Vec<LearnError>,
}

impl Kind {
    /// Learns what the usable examples alone would give. `advance` is called about twice for each.
    pub fn learn(self, mut examples: Vec<Example>, advance: impl Fn() + Sync) -> Outcome {
        let mut outcome = Outcome::default();
        // A bad example has a say in the choice, so that is made again without it.
        while !examples.is_empty() {
            let reason = (self == Self::Auto).then(|| weighted::reason_to_weigh(&examples));
            let reason = reason.flatten();
            let (learned, fault): (_, fn(&Example) -> Option<LearnError>) =
                if self == Self::Weighted || reason.is_some() {
                    (weighted::learn(&examples, &advance), weighted::fault_of)
                } else {
                    (learn::learn(&examples, &advance), |one| describe(one).err())
                };
            let Err(first) = learned else {
                return Outcome {
                    learned: learned.ok(),
                    reason,
                    ..outcome
                };
            };
            let faults: Vec<_> = examples.par_iter().map(fault).collect();
            if faults.iter().all(Option::is_none) {
                outcome.left_out.push(first);
                break;
            }
            let mut is_sound = faults.iter().map(Option::is_none);
            examples.retain(|_| is_sound.next() == Some(true));
            outcome.left_out.extend(faults.into_iter().flatten());
        }
        outcome
    }
}
