//! Goals that ask only about the drawing, whose order the planner may choose.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Drawn, Notation, predicate, shapes};
use crate::logic::engine::Program;
use crate::logic::plan::{Halt, Plan, Proof, Tables};
use crate::logic::syntax::{Term, TermRef};

/// What may stand between drawing predicates.
const COMPARISONS: [&str; 4] = ["<", "=<", ">", ">="];

/// A conjunction of drawing predicates and comparisons, compiled.
pub struct Question {
    plan: Plan<Drawn>,
    /// The name and index of each variable but `_`, in order of appearance.
    variables: Vec<(String, usize)>,
}

impl Question {
    /// None if the goal needs the machine, as it does once `program` redefines any drawing predicate.
    pub fn plan(goal: TermRef<'_>, program: &Program) -> Option<Self> {
        let is_in_table = |&(name, arity): &(&str, usize)| predicate(name, arity).is_some();
        // The planner would take a point that is written out for a list of two numbers.
        let is_written_out = |term: TermRef<'_>| {
            term.args().len() > 0 && matches!(term.functor(), Some(("p" | "frame", _)))
        };
        let is_pure = |call: TermRef<'_>| {
            let is_known = call.functor().is_some_and(|(name, arity)| {
                predicate(name, arity).is_some() || (arity == 2 && COMPARISONS.contains(&name))
            });
            is_known && !call.args().flat_map(TermRef::subterms).any(is_written_out)
        };
        if program.predicates().iter().any(is_in_table)
            || !goal.conjuncts().into_iter().all(is_pure)
        {
            return None;
        }
        let clause = |head: Term| Term::clause(head, [goal.to_term()]);
        let bare = clause(Term::atom("answer"));
        let named = || bare.variables().filter(|variable| variable.name != "_");
        let whole = clause(Term::list(
            named().map(|variable| Term::variable(variable.name)),
        ));
        let variables = whole.variables().filter(|variable| variable.name != "_");
        Some(Self {
            plan: Plan::compile(&whole, &shapes()).ok()?,
            variables: variables
                .map(|variable| (variable.name.to_owned(), variable.index))
                .collect(),
        })
    }

    /// Shows `visit` each answer, as the name and value of each variable, until it gives an error
    /// or `stop` is set.
    pub fn ask<Error: From<String>>(
        &self,
        notation: Notation<'_>,
        stop: Arc<AtomicBool>,
        mut visit: impl FnMut(&mut dyn Iterator<Item = (&str, TermRef<'_>)>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut visited = Ok(());
        let mut answer = |proof: &Proof<'_, Drawn>| {
            let (names, values): (Vec<_>, Vec<_>) = (self.variables.iter())
                .map(|(name, index)| (name.as_str(), notation.term(proof.variable(*index))))
                .unzip();
            visited = visit(&mut names.into_iter().zip(values.iter().map(Term::root)));
            if visited.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let outcome = self
            .plan
            .run(notation.scene, &Tables::until(stop), u64::MAX, &mut answer);
        outcome.map_err(|halt| match halt {
            Halt::Error { cause, .. } => cause,
            Halt::OutOfSteps => "a compound shape has too many answers to list".to_owned(),
        })?;
        visited
    }
}
