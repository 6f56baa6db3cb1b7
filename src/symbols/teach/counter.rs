//! Counter-examples: the finds that the boxes show to be wrong, and the rounds in which they are removed.

use std::collections::BTreeMap;

use super::SAME_PLACE;
use super::amendment::amend;
use super::demands::{Fault, Mistake};
use super::draft::{Draft, Found};
use crate::ink::geometry::polygon::overlap;
use crate::logic::engine::LoadError;
use crate::symbols::labels::Kind;

/// Each round deals with one wrong find of each clause, and its kind.
const ROUNDS: usize = 30;
/// So many wrong finds of a clause are tried in one round, which bounds the work.
const MOST_CASES: usize = 8;
/// A find that comes back this often, in some other pose, is not to be removed by its ink.
const RETURNS: usize = 2;

/// Adds demands to the clauses until they have no wrong finds, or nothing tells those from the right ones.
///
/// If the boxes are complete, any find outside them is wrong.
pub fn correct(draft: &mut Draft, is_complete: bool) -> Result<(), LoadError> {
    let mut earlier = Vec::new();
    for _ in 0..ROUNDS {
        if !correct_once(draft, is_complete, &mut earlier)? {
            break;
        }
    }
    Ok(())
}

/// One round. Tells whether it added any demand. `earlier` holds the finds of other rounds.
fn correct_once(
    draft: &mut Draft,
    is_complete: bool,
    earlier: &mut Vec<Found>,
) -> Result<bool, LoadError> {
    let boxes = draft.of_kind(Kind::Symbol);
    let right: Vec<&Found> = boxes.filter_map(|(_, one)| draft.own_find(one)).collect();
    let mut amendments = BTreeMap::new();
    let mut tries = BTreeMap::<usize, usize>::new();
    for (wrong, fault) in wrong_finds(draft, is_complete) {
        let tried = tries.entry(wrong.rule).or_default();
        *tried += 1;
        let is_editable = draft.rules.rules[wrong.rule].clause.is_in(draft.file);
        if amendments.contains_key(&wrong.rule) || *tried > MOST_CASES || !is_editable {
            continue;
        }
        let mistake = Mistake::new(draft, wrong, fault, &right, is_complete);
        let is_same = |old: &&Found| {
            (old.board, old.rule) == (wrong.board, wrong.rule)
                && overlap(old.bounds, wrong.bounds) > SAME_PLACE
        };
        let oddities = if earlier.iter().filter(is_same).count() < RETURNS {
            mistake.case.oddities()
        } else {
            Vec::new()
        };
        let demands = mistake.demands(oddities);
        if !demands.is_empty() {
            amendments.insert(wrong.rule, mistake.case.amendment(&demands));
            earlier.push(*wrong);
        }
    }
    amend(draft, &amendments)?;
    Ok(!amendments.is_empty())
}

fn wrong_finds<'a>(
    draft: &'a Draft,
    is_complete: bool,
) -> impl Iterator<Item = (&'a Found, Fault)> {
    let marked = (draft.of_kind(Kind::Wrong)).filter_map(|(_, boxed)| draft.own_find(boxed));
    let missed = (draft.of_kind(Kind::Symbol)).filter(|(_, boxed)| draft.own_find(boxed).is_none());
    let mistaken = missed.filter_map(|(_, boxed)| draft.finds_in(boxed).next());
    let unboxed = draft.unboxed().filter(move |_| is_complete);
    (marked.map(|found| (found, Fault::NoSymbol)))
        .chain(mistaken.map(|found| (found, Fault::OtherClass)))
        .chain(unboxed.map(|found| (found, Fault::NoSymbol)))
}
