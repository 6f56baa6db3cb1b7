//! Predicates that the host program defines in Rust.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::choice::Alternative;
use super::{Flow, Machine, Root};
use crate::engine::code::Address;
use crate::engine::database::Program;
use crate::engine::error::{ForeignError, Raise};
use crate::engine::store::Functor;
use crate::syntax::{Term, TermBuilder, TermRef};

type Solutions<'a> = Box<dyn Iterator<Item = Term> + 'a>;
type Definition<'a> =
    Box<dyn FnMut(TermRef<'_>, &Program) -> Result<Solutions<'a>, ForeignError> + 'a>;

#[derive(Default)]
pub struct ForeignPredicates<'a> {
    definitions: IndexMap<Functor, Definition<'a>, FxBuildHasher>,
    /// The calls that may have more solutions, each with the depth of its choice point.
    /// A cut leaves its calls here until a later one takes their depth.
    pub open: Vec<(usize, Solutions<'a>)>,
    pub keeps_witnesses: bool,
    last_goal: Option<Term>,
}

impl ForeignPredicates<'_> {
    pub fn number(&self, functor: Functor) -> Option<usize> {
        self.definitions.get_index_of(&functor)
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.pop_if(|call| call.0 >= depth).is_some() {}
    }
}

impl<'a> Machine<'a> {
    /// Defines a predicate on this machine. A definition in the program wins over it.
    ///
    /// `solve` receives the goal, and returns its solutions, which are drawn one at a time on
    /// backtracking. Each is unified with the goal, so it need not agree with the bound arguments,
    /// and may have `_` for one that it leaves alone. The atom `true` succeeds and binds nothing.
    pub fn define_foreign<Found>(
        &mut self,
        name: &str,
        arity: usize,
        mut solve: impl FnMut(TermRef<'_>) -> Result<Found, ForeignError> + 'a,
    ) where
        Found: IntoIterator<Item = Term, IntoIter: 'a>,
    {
        self.define_reflective(name, arity, move |goal, _| solve(goal));
    }

    /// Like [`Machine::define_foreign`], for a predicate that reads the program as it then stands.
    pub fn define_reflective<Found>(
        &mut self,
        name: &str,
        arity: usize,
        mut solve: impl FnMut(TermRef<'_>, &Program) -> Result<Found, ForeignError> + 'a,
    ) where
        Found: IntoIterator<Item = Term, IntoIter: 'a>,
    {
        let definition: Definition<'a> =
            Box::new(move |goal, program| Ok(Box::new(solve(goal, program)?.into_iter())));
        self.foreign_predicates
            .definitions
            .insert(Functor::named(name, arity), definition);
        self.links.forget();
    }

    /// The name and arity of each foreign predicate.
    pub fn foreign_predicates(&self) -> impl Iterator<Item = (&'static str, usize)> {
        self.foreign_predicates
            .definitions
            .keys()
            .map(|functor| (functor.name(), functor.arity()))
    }

    pub(super) fn call_foreign(&mut self, number: usize) -> Flow {
        let functor = *self
            .foreign_predicates
            .definitions
            .keys()
            .nth(number)
            .expect("links name definitions");
        self.registers[0] = self.gather(functor);
        let builder = self
            .foreign_predicates
            .last_goal
            .take()
            .map_or_else(TermBuilder::new, TermBuilder::recycling);
        let goal = self
            .foreign_predicates
            .last_goal
            .insert(self.heap.export_with(self.registers[0], builder));
        let solutions = self.foreign_predicates.definitions[number](goal.root(), &self.program)
            .map_err(|error| Raise::from(error).within(functor.name(), functor.arity()))?;
        self.foreign_predicates.close_from(self.choices.len());
        self.take_solution(solutions)
    }

    fn retry_foreign(&mut self) -> Flow {
        self.foreign_predicates.close_from(self.choices.len() + 1);
        let call = self.foreign_predicates.open.pop();
        call.map_or(Ok(Address::fail()), |(_, solutions)| {
            self.take_solution(solutions)
        })
    }

    /// Unifies the next solution with the goal in the first register.
    fn take_solution(&mut self, mut solutions: Solutions<'a>) -> Flow {
        let Some(solution) = solutions.next() else {
            return Ok(Address::fail());
        };
        if solutions.size_hint().1 != Some(0) {
            self.foreign_predicates
                .open
                .push((self.choices.len(), solutions));
            self.push_choice(
                Alternative::Retry(|machine, _, _| machine.retry_foreign(), 0, 0),
                1,
            );
        }
        let goal = self.registers[0];
        if self.foreign_predicates.keeps_witnesses {
            self.push_onto(Root::Witnesses, goal);
        }
        let succeeded = solution.root().as_atom() == Some("true") || {
            let solution = self.heap.import(solution.root());
            self.unify(goal, solution)
        };
        self.watch_heap();
        self.proceed_if(succeeded)
    }
}
