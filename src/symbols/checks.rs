//! Catching a mistyped goal, variable or anchor when the rules are read, not when some sheet first reaches it.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::Rules;
use crate::facts;
use crate::logic::engine::Program;
use crate::logic::syntax::{SourceError, TermRef, slips};
use crate::model::Written;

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
                    && (name, arity) != (super::PLACED, 2)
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

/// What is probably mistyped in the clauses of `symbol/2` and `anchor/2`.
pub fn suspicions(rules: &Rules) -> Vec<SourceError> {
    let anchors = Written::all(&rules.program, "anchor", 2);
    let keys = (anchors.iter()).map(|clause| clause.term.root().head_and_body().0.args().at(0));
    let are_known = !rules.program.is_dynamic("anchor", 2) && keys.clone().all(TermRef::is_ground);
    let keys: BTreeSet<String> = keys.map(|key| key.to_string()).collect();
    let unanchored = rules.rules.iter().filter_map(|rule| {
        let key = rule.key().filter(|key| {
            !rule.is_placed() && are_known && key.is_ground() && !keys.contains(&key.to_string())
        })?;
        let cause = format!("no clause of anchor/2 is for {key}, so this clause finds nothing");
        Some(rule.clause.error(key, cause))
    });
    let clauses = rules.rules.iter().map(|rule| &rule.clause).chain(&anchors);
    let lone = clauses.flat_map(lone_variables);
    lone.chain(unanchored)
        .chain(misspelt_fields(rules))
        .collect()
}

/// A class may have only marks, so just a name that is nearly another's is suspect.
fn misspelt_fields(rules: &Rules) -> Vec<SourceError> {
    let warning = |fact: Written| {
        let class = fact.head().args().at(0);
        let name = (class.as_atom()).filter(|&name| !rules.classes.contains_key(name))?;
        let meant = (rules.classes.keys()).find(|other| slips(name, other).is_some())?;
        Some(fact.error(
            class,
            format!("there is no class {name}; did you mean {meant}?"),
        ))
    };
    let facts = Written::all(&rules.program, "field", 4);
    facts.into_iter().filter_map(warning).collect()
}

fn lone_variables(clause: &Written) -> Vec<SourceError> {
    let mut uses = IndexMap::<&str, Vec<TermRef>>::new();
    for part in clause.term.root().subterms() {
        if let Some(variable) = part.as_variable().filter(|own| !own.name.starts_with('_')) {
            uses.entry(variable.name).or_default().push(part);
        }
    }
    let warning = |(name, places): (&str, Vec<TermRef>)| {
        let cause =
            format!("{name} stands only once in its clause: mend its spelling, or write _{name}");
        clause.error(places[0], cause)
    };
    (uses.into_iter().filter(|(_, places)| places.len() == 1))
        .map(warning)
        .collect()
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
