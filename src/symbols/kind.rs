//! Learning from pictures, with the kind of rules that suits them.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::learn::{self, Background, Example, LearnError, Learned, Problem, describe};
use super::weighted::{self, Reason};
use crate::ink::read::threshold;
use crate::ink::trace::{components, pen_width};

/// The kind of rules to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum RulesKind {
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

impl RulesKind {
    /// Learns what the usable examples alone would give. `advance` is called about twice for each.
    pub fn learn(
        self,
        mut examples: Vec<Example>,
        background: &Background,
        advance: impl Fn() + Sync,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        if self == Self::Auto
            && let Some(drawing) = drawing_among(&examples)
        {
            outcome
                .left_out
                .push(LearnError::NoLegend(drawing.path.clone()));
            return outcome;
        }
        // A bad example has a say in the choice, so that is made again without it.
        while !examples.is_empty() {
            let reason = (self == Self::Auto).then(|| weighted::reason_to_weigh(&examples));
            let reason = reason.flatten();
            let (learned, fault): (_, fn(&Example) -> Option<LearnError>) =
                if self == Self::Weighted || reason.is_some() {
                    (weighted::learn(&examples, &advance), weighted::fault_of)
                } else {
                    (learn::learn_with(&examples, background, &advance), |one| {
                        describe(one, &Background::default()).err()
                    })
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

/// One of the examples that is a whole drawing, if most classes have such a picture.
fn drawing_among(examples: &[Example]) -> Option<&Example> {
    /// A drawing is more than so many of its pens across, and has so many pieces of ink.
    const PENS: f64 = 150.0;
    const PIECES: usize = 20;
    let is_large = |example: &&Example| {
        let (width, height) = example.page.grey.dimensions();
        f64::from(width.max(height)) > PENS && {
            let ink = threshold(&example.page.grey);
            f64::from(width.max(height)) > PENS * pen_width(&ink)
                && components(&ink).len() >= PIECES
        }
    };
    let large: Vec<&Example> = examples.par_iter().filter(is_large).collect();
    let classes = |all: &[&Example]| BTreeSet::from_iter(all.iter().map(|one| &one.class)).len();
    if 2 * classes(&large) <= classes(&Vec::from_iter(examples)).max(2) {
        return None;
    }
    // A chip with its pins' names is as large, but it can be described.
    large.into_par_iter().find_first(|one| {
        matches!(
            describe(one, &Background::default()),
            Err(LearnError::Example {
                problem: Problem::TooRich,
                ..
            })
        )
    })
}
