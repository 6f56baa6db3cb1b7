//! Catching a mistyped goal when the rules are read, not when some sheet first reaches it.

use super::rules::Written;
use crate::facts;
use crate::logic::engine::Program;
use crate::logic::syntax::{SourceError, TermRef, slips};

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
    let close = drawn.chain(own).filter_map(|(other, count, call)| {
        Some((slips(name, other)?, arity.abs_diff(count), call))
    });
    close.min().map(|(.., call)| call)
}
