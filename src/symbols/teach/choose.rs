//! Keeping the fewest of the new clauses that find the boxes and all that the others find.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::draft::{Draft, Found};
use crate::logic::engine::LoadError;
use crate::logic::induce::theory::{Offer, choose};
use crate::symbols::labels::LabelKind;

/// A clause is worth having if it adds more than this many finds. A mark counts by itself, so its own box is too few.
const A_CLAUSE: f64 = 0.5;
/// A clause that explains less than this share of what another does has only a part of that symbol.
const WHOLE: f64 = 0.85;

/// Takes back the new clauses that add nothing, or do more harm than good. No class loses its only one.
pub fn choose_forms(draft: &mut Draft) -> Result<(), LoadError> {
    let mut idle = BTreeSet::new();
    for class in 0..draft.rules.classes.len() {
        let mut own: Vec<usize> = (0..draft.rules.rules.len()).collect();
        own.retain(|&rule| draft.rules.rules[rule].class == class);
        let Some((&first, later)) = own.split_first().filter(|(_, later)| !later.is_empty()) else {
            continue;
        };
        idle.extend(
            later
                .iter()
                .filter(|&&rule| draft.is_new(rule) && is_harmful(draft, rule, first)),
        );
        let finds: Vec<&Found> = (draft.finds.iter())
            .filter(|found| own.contains(&found.rule) && !idle.contains(&found.rule))
            .collect();
        let covered = |rule: usize| -> FixedBitSet {
            (0..finds.len())
                .filter(|&at| holds_at(draft, rule, finds[at]))
                .collect()
        };
        let (new, old): (Vec<usize>, Vec<usize>) =
            (own.iter().filter(|rule| !idle.contains(*rule)))
                .partition(|&&rule| draft.is_new(rule));
        let known = old
            .iter()
            .fold(FixedBitSet::new(), |all, &rule| &all | &covered(rule));
        let offer = |&rule: &usize| Offer {
            covers: covered(rule).difference(&known).collect(),
            cost: A_CLAUSE,
        };
        let mut chosen = choose(&new.iter().map(offer).collect::<Vec<_>>(), new.len());
        chosen.extend((chosen.is_empty() && old.is_empty()).then_some(0));
        idle.extend(
            (0..new.len())
                .filter(|at| !chosen.contains(at))
                .map(|at| new[at]),
        );
    }
    draft.drop_rules(&idle)
}

/// Whether a clause finds as much as `found` at its place, and as surely.
fn holds_at(draft: &Draft, rule: usize, found: &Found) -> bool {
    let winner = draft.measured(found);
    let least = winner.score().min(draft.rules.settings.sure_score);
    draft.rivals_of(found).any(|other| {
        let own = draft.measured(&other);
        other.rule == rule && own.score() >= least && own.explained >= WHOLE * winner.explained
    })
}

/// Whether a later clause of a class finds more wrong marks than boxes, or is only a part of the `first`.
fn is_harmful(draft: &Draft, rule: usize, first: usize) -> bool {
    let [right, wrong] =
        [LabelKind::Symbol, LabelKind::Wrong].map(|kind| draft.covered_by(rule, kind));
    let finds: Vec<&Found> = draft
        .finds
        .iter()
        .filter(|found| found.rule == first)
        .collect();
    let is_a_part = |found: &&&Found| {
        let mut parts = draft
            .matches_within(found)
            .filter(|other| other.rule == rule);
        parts.any(|part| draft.measured(&part).explained < WHOLE * draft.measured(found).explained)
    };
    let guessed = draft.unboxed().filter(|found| found.rule == rule);
    let doubtful = guessed.filter(|found| draft.score(found) < draft.rules.settings.sure_score);
    wrong > right
        || (2 * finds.iter().filter(is_a_part).count() > finds.len() && doubtful.count() > right)
}
