//! The predicates that a program may invent.

use super::bench::Bench;
use super::bias::{Signature, Type};
use super::language::Word;
use crate::induce::literal::first;

/// The most arguments of one. Its signatures multiply with each, and every signature is searched on its own.
const WIDEST_INVENTION: usize = 3;

/// The signatures that an invented predicate could have.
pub fn inventions(bench: &Bench<'_>, words: &[Word]) -> Vec<Signature> {
    let is_taken = |name: &str| {
        name == bench.bias.head.name
            || (1..=WIDEST_INVENTION)
                .any(|arity| bench.relations.solver.program().defines(name, arity))
    };
    let name = (1..)
        .map(|number| format!("inv{number}"))
        .find(|name| !is_taken(name))
        .unwrap_or_default();
    let signatures = || {
        words
            .iter()
            .map(|word| &word.signature)
            .chain([&bench.bias.head])
    };
    let widest = signatures()
        .map(|signature| signature.types.len())
        .max()
        .unwrap_or(0);
    let is_directed = signatures().any(|signature| signature.inputs.is_some());
    let kinds = Type::from(!bench.bias.type_names.is_empty())..=bench.bias.type_names.len() as Type;
    let (mut inventions, mut tuples) = (Vec::new(), vec![Vec::new()]);
    for arity in 1..=widest.min(WIDEST_INVENTION).min(bench.bias.max_vars) {
        let longer = |tuple: &Vec<Type>| {
            kinds
                .clone()
                .map(|kind| [tuple.as_slice(), &[kind]].concat())
                .collect::<Vec<_>>()
        };
        tuples = tuples.iter().flat_map(longer).collect();
        for (types, inputs) in tuples.iter().flat_map(|types| {
            (if is_directed { 1 } else { arity }..=arity).map(move |inputs| (types, inputs))
        }) {
            // Any other order of the arguments would give the same programs.
            if types[..inputs].is_sorted() && types[inputs..].is_sorted() {
                let inputs = is_directed.then_some(first(inputs));
                inventions.push(Signature {
                    name: name.clone(),
                    types: types.clone(),
                    inputs,
                    ..Signature::default()
                });
            }
        }
    }
    inventions
}
