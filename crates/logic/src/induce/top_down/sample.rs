//! Random examples, which stand in for negatives when a task has only positives.

use indexmap::IndexMap;

use super::Task;
use super::mode::Mode;
use crate::induce::relations::{Relations, fill, most_general};
use crate::induce::value::Value;
use crate::syntax::Term;

/// The most members of a type that are listed.
const LARGEST_TYPE: usize = 10_000;

/// Heads with each slot drawn from its type: what the background lists under the type's name, and
/// what the positives have there, each time it occurs.
pub fn random_examples(
    relations: &mut Relations,
    task: &Task,
    random: &mut fastrand::Rng,
) -> Vec<Term> {
    let mut types = IndexMap::<&str, Vec<Value>>::new();
    let mut heads: Vec<&Mode> = Vec::new();
    for (head, positive) in task
        .heads
        .iter()
        .flat_map(|head| task.positives.iter().map(move |one| (head, one)))
    {
        let Some(values) = head
            .split(positive.root())
            .and_then(|parts| relations.values.intern_all(parts))
        else {
            continue;
        };
        heads.push(head);
        for (slot, value) in head.slots.iter().zip(values) {
            types.entry(&slot.type_name).or_default().push(value);
        }
    }
    for (name, members) in types
        .iter_mut()
        .filter(|(name, _)| task.background.defines(name, 1))
    {
        let mut listed = 0;
        relations.solver.solve(&most_general(name, 1), |answer| {
            members.extend(relations.values.intern(answer[0]));
            listed += 1;
            listed < LARGEST_TYPE
        });
    }
    let draw = |_| {
        let head = *random.choice(&heads)?;
        Some(Term::build(|builder| {
            fill(builder, head.template.root(), &mut |builder, column| {
                let members = &types[head.slots[column].type_name.as_str()];
                relations
                    .values
                    .build(builder, members[random.usize(..members.len())])
            })
        }))
    };
    (0..task.settings.random_examples)
        .filter_map(draw)
        .collect()
}
