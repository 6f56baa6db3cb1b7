//! Catching a mistyped goal when the rules are read, not when some sheet first reaches it.

use super::rules::Written;
use crate::facts;
use crate::logic::engine::Program;
use crate::logic::syntax::{SourceError, TermRef};

/// A name this alike, by Jaro's measure, is offered in place of an unknown one.
const ALIKE: f64 = 0.8;

/// An error for the first goal of `clause` that nothing defines.
pub fn undefined_goal(clause: &Written, program: &Program) -> Result<(), SourceError> {
    let mut goals: Vec<TermRef> = clause
        .term
        .root()
        .head_and_body()
        .1
        .into_iter()
        .rev()
        .collect();
    while let Some(goal) = goals.pop() {
        match goal.functor() {
            Some(("," | ";" | "->" | "*->", 2) | ("\\+" | "once", 1)) => {
                goals.extend(goal.args().rev())
            }
            Some(("at_least", 2)) => goals.extend(goal.args().at(1).list_items()),
            Some((name, arity))
                if !program.defines(name, arity)
                    && facts::predicate(name, arity).is_none()
                    && !facts::graded::is_graded(name, arity) =>
            {
                let hint = nearest(name, arity, program)
                    .map(|call| format!("; did you mean {call}?"))
                    .unwrap_or_default();
                return Err(
                    clause.error(goal, format!("there is no predicate {name}/{arity}{hint}"))
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn nearest(name: &str, arity: usize, program: &Program) -> Option<String> {
    let drawn = facts::predicates().map(|predicate| {
        (
            predicate.name(),
            predicate.parameters().count(),
            predicate.call.to_owned(),
        )
    });
    let own = program
        .predicates()
        .into_iter()
        .map(|(name, arity)| (name, arity, format!("{name}/{arity}")));
    let likeness = |(other, count, call)| {
        (
            strsim::jaro(name, other) - 0.01 * arity.abs_diff(count) as f64,
            call,
        )
    };
    let best = drawn
        .chain(own)
        .map(likeness)
        .max_by(|one, other| one.0.total_cmp(&other.0));
    best.filter(|(likeness, _)| *likeness >= ALIKE)
        .map(|(_, call)| call)
}
