//! Finds which arguments a predicate needs bound, by calling it on values from the task.

use indexmap::IndexSet;

use super::bias::Type;
use super::language::Word;
use crate::induce::literal::{first, members};
use crate::induce::relations::Relations;
use crate::induce::solver::Ending;
use crate::induce::value::{Tuple, Value};

/// The calls that try out one choice of inputs.
const CALLS: usize = 60;
/// The examples, and the answers of one call, whose values are tried.
const SAMPLED: usize = 20;
/// Each round can call with what the last has found.
const ROUNDS: usize = 3;
/// A wider predicate has too many choices to try, and needs all its arguments.
const WIDEST_TRIED: usize = 6;

struct Probe<'a> {
    relations: &'a mut Relations,
    values: IndexSet<(Type, Value)>,
    random: fastrand::Rng,
}

/// Gives inputs to each word that lacks them and is not a table.
pub fn infer_directions(
    relations: &mut Relations,
    head: &Word,
    examples: &[Tuple],
    words: &mut [Word],
) {
    let is_open =
        |word: &Word| word.signature.inputs.is_none() && !relations.is_table(word.relation);
    let open: Vec<_> = words.iter().map(is_open).collect();
    if !open.contains(&true) {
        return;
    }
    let mut probe = Probe {
        relations,
        values: IndexSet::new(),
        random: fastrand::Rng::with_seed(1),
    };
    for example in examples.iter().take(SAMPLED) {
        probe.values.extend(
            head.signature
                .types
                .iter()
                .copied()
                .zip(example.iter().copied()),
        );
    }
    for _ in 0..ROUNDS {
        for (word, &is_open) in words.iter_mut().zip(&open) {
            let all = first(word.signature.types.len());
            if !is_open {
                probe.accepts(word, word.signature.inputs.unwrap_or(0));
                continue;
            }
            let mut choices: Vec<_> = (0..all)
                .take_while(|_| all <= first(WIDEST_TRIED))
                .collect();
            choices.sort_by_key(|inputs| inputs.count_ones());
            word.signature.inputs = choices
                .into_iter()
                .find(|&inputs| probe.accepts(word, inputs))
                .or(Some(all));
        }
    }
    relations.solver.forget_mishap();
}

impl Probe<'_> {
    /// Whether calls with only `inputs` bound give answers, and all the answers that there are.
    fn accepts(&mut self, word: &Word, inputs: u64) -> bool {
        let types = &word.signature.types;
        let outputs = first(types.len()) & !inputs;
        let suits = |kind: Type| {
            self.values
                .iter()
                .filter(move |value| value.0 == kind || value.0 == 0 || kind == 0)
        };
        let choices: Vec<Vec<Value>> = types
            .iter()
            .map(|&kind| suits(kind).map(|value| value.1).collect())
            .collect();
        let [access, check] =
            [inputs, inputs | outputs].map(|bound| self.relations.access(word.relation, bound));
        let mut has_answered = false;
        for _ in 0..CALLS {
            let row: Vec<_> = choices
                .iter()
                .map(|values| self.random.choice(values).copied())
                .collect();
            let pick = |columns| {
                members(columns)
                    .map(|column| row[column])
                    .collect::<Option<Tuple>>()
            };
            let Some(given) = pick(inputs) else {
                return false;
            };
            let answers = self.relations.call(access, &given);
            if matches!(answers.ending, Ending::Abandoned | Ending::OutOfSteps) {
                return false;
            }
            let holds = pick(inputs | outputs)
                .is_some_and(|row| self.relations.call(check, &row).count > 0);
            let rows = (0..answers.count).map(|row| {
                self.relations
                    .row(answers, row, outputs.count_ones() as usize)
            });
            if holds
                && !rows
                    .clone()
                    .any(|row| pick(outputs).as_deref() == Some(row))
            {
                return false;
            }
            for row in rows.take(SAMPLED) {
                self.values.extend(
                    members(outputs)
                        .map(|column| types[column])
                        .zip(row.iter().copied()),
                );
                has_answered = true;
            }
        }
        has_answered
    }
}
