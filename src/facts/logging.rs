//! Answering the drawing predicates on the machine while noting each answer as a ground fact.

use super::{Notation, predicates};
use crate::logic::engine::Machine;
use crate::logic::syntax::{Term, TermRef};

impl<'a> Notation<'a> {
    /// As [`Notation::define_on`], and `note` hears of every answer to every call.
    pub fn define_logged(self, machine: &mut Machine<'a>, note: &'a dyn Fn(Term)) {
        for predicate in predicates().filter(|predicate| !predicate.ways.is_empty()) {
            let (modes, arity) = (predicate.modes(), predicate.parameters().count());
            machine.define_foreign(predicate.name(), arity, move |goal| {
                let solutions: Vec<Term> = self.solve(&modes, goal)?.collect();
                for solution in &solutions {
                    let pairs = goal.args().zip(solution.root().args());
                    // A solution leaves out what the goal gave, and a variable that it has twice.
                    let known = |given: TermRef<'_>| {
                        let mut same = goal.args().zip(solution.root().args());
                        same.find(|(own, answer)| {
                            own.as_variable() == given.as_variable() && answer.is_ground()
                        })
                        .map(|(_, answer)| answer.to_term())
                    };
                    let args = pairs.map(|(given, answer)| match given.as_variable() {
                        None if given.is_ground() => given.to_term(),
                        _ if answer.is_ground() => answer.to_term(),
                        _ => known(given).unwrap_or_else(|| given.to_term()),
                    });
                    note(Term::compound(predicate.name(), args));
                }
                Ok(solutions)
            });
        }
    }
}
