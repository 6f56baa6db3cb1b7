//! Adding to each clause the fewest literals that exclude its negatives and keep its positives.
//!
//! Negatives are the boxes of other classes that it takes or nearly takes, the finds that are marked wrong, and those
//! that carry a regular extra part. If no literals will do, the clause is left alone and the marks stand as exceptions.

mod examples;
mod literal;
mod surroundings;
mod text;
mod writing;

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::draft::Draft;
use crate::logic::engine::LoadError;
use crate::logic::induce::theory::{Offer, choose};
use examples::{Examples, Negative, Why};
use literal::Literal;
use surroundings::Shape;

/// Excluding a find may bring out another that lay under it, so there are a few rounds.
const ROUNDS: usize = 6;
/// A negative that is still found after so many sets of literals is slipping past them in other poses.
const MOST_TRIES: usize = 2;
/// Literals are drawn from so many negatives of a clause in one round.
const MOST_CASES: usize = 8;
/// What it costs to lose a find that nothing speaks against, where a negative gains 1.
const A_FIND_LOST: f64 = 0.6;
/// Ink that others of a wrong find's kind have too is no accident of its place, so its literal costs only this share.
const TELLING: f64 = 0.5;
/// A find is of a wrong one's kind if it fails this share of the literals that the wrong one's ink gave.
const KIN: f64 = 0.6;

/// If the boxes are complete, any find outside them is a negative.
pub fn specialise(draft: &mut Draft, is_complete: bool) -> Result<(), LoadError> {
    text::ask_about_text(draft)?;
    let mut tried = BTreeMap::<_, usize>::new();
    for round in 0..ROUNDS {
        let mut examples = Examples::of_each_rule(draft, is_complete, round == 0);
        for own in &mut examples {
            (own.negatives).retain(|one| tried.get(&one.place()) < Some(&MOST_TRIES));
        }
        examples.retain(|own| !own.negatives.is_empty());
        let amendment = |examples| {
            let examples: &Examples = examples;
            let shape = Shape::of(
                draft,
                examples
                    .positives
                    .first()
                    .or(examples.unmarked.first())
                    .unwrap_or(&examples.negatives[0].found),
            );
            let (literals, cost) = fewest_literals(&shape, examples);
            (!literals.is_empty()).then(|| (examples, cost, shape.amendment(&literals)))
        };
        let mut offers: Vec<_> = examples.par_iter().filter_map(amendment).collect();
        offers.sort_by(|one, other| one.1.total_cmp(&other.1));
        let mut amendments = BTreeMap::new();
        for (examples, _, amendment) in offers {
            // Each of two twins would leave its doubtful finds to the other, so the second waits for the next round.
            let is_twin = |&rule: &usize| {
                let twin = Why::Twin(draft.class(rule).to_owned());
                examples.negatives.iter().any(|one| one.why == twin)
            };
            if !amendments.keys().any(is_twin) {
                amendments.insert(examples.rule, amendment);
                (examples.negatives.iter().take(MOST_CASES))
                    .for_each(|one| *tried.entry(one.place()).or_default() += 1);
            }
        }
        if amendments.is_empty() {
            break;
        }
        writing::amend(draft, &amendments)?;
    }
    Ok(())
}

/// The literals to add, each with why the negative that it came from is one, and their cost.
fn fewest_literals<'a>(shape: &Shape, examples: &'a Examples) -> (Vec<(Literal, &'a Why)>, f64) {
    let (mut literals, mut offers) = (Vec::new(), Vec::new());
    for negative in examples.negatives.iter().take(MOST_CASES) {
        let mut own = shape.literals_against(negative, examples);
        own.retain(|(literal, _)| {
            !shape.meets(&negative.found, literal)
                && examples
                    .positives
                    .iter()
                    .all(|one| shape.meets(one, literal))
        });
        let failing = |literal: &Literal| -> FixedBitSet {
            (0..examples.unmarked.len())
                .filter(|&at| !shape.meets(&examples.unmarked[at], literal))
                .collect()
        };
        let lost: Vec<FixedBitSet> = own.iter().map(|(literal, _)| failing(literal)).collect();
        let kin = kin(shape, examples, negative, &own, &lost);
        for ((literal, cost), lost) in own.into_iter().zip(lost) {
            let excludes = |at: &usize| !shape.meets(&examples.negatives[*at].found, &literal);
            let is_telling =
                negative.why == Why::Wrong && literal.is_of_paper() && !lost.is_disjoint(&kin);
            offers.push(Offer {
                covers: (0..examples.negatives.len()).filter(excludes).collect(),
                cost: cost * if is_telling { TELLING } else { 1.0 }
                    + A_FIND_LOST * lost.difference_count(&kin) as f64,
            });
            literals.push((literal, &negative.why));
        }
    }
    let chosen = choose(&offers, offers.len());
    let cost = chosen.iter().map(|&at| offers[at].cost).sum();
    (
        chosen.into_iter().map(|at| literals[at].clone()).collect(),
        cost,
    )
}

/// The unmarked finds that are likely to be wrong as a `negative` is, given which of them each of its `literals` loses.
fn kin(
    shape: &Shape,
    examples: &Examples,
    negative: &Negative,
    literals: &[(Literal, f64)],
    lost: &[FixedBitSet],
) -> FixedBitSet {
    let draft = shape.draft;
    let of_ink = literals
        .iter()
        .zip(lost)
        .filter(|((literal, _), _)| literal.is_of_paper());
    let whole: f64 = of_ink.clone().map(|((_, cost), _)| cost.recip()).sum();
    let is_kin = |&at: &usize| {
        let found = &examples.unmarked[at];
        let failed = of_ink.clone().filter(|(_, lost)| lost.contains(at));
        let shared: f64 = failed.map(|((_, cost), _)| cost.recip()).sum();
        let is_alike = whole > 0.0 && shared >= KIN * whole;
        match &negative.why {
            Why::Rival(class) | Why::Twin(class) => draft.is_contested(found, class),
            Why::Richer | Why::Unmarked => is_alike,
            Why::Wrong => {
                let (own, wrong) = (draft.measured(found), draft.measured(&negative.found));
                let is_doubtful = own.score() < draft.rules.settings.sure_score;
                (is_alike && own.odds < wrong.odds + 2.0) || (is_doubtful && own.odds <= wrong.odds)
            }
        }
    };
    (0..examples.unmarked.len()).filter(is_kin).collect()
}
