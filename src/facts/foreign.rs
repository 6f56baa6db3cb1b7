//! The table of predicates on the Prolog machine, for what the planner cannot run.

use std::sync::LazyLock;

use super::value::{Expected, Value};
use super::{Notation, Operation, SHAPES, predicate, predicates};
use crate::logic::engine::{ForeignError, Machine, Program};
use crate::logic::plan::{Arguments, Mode, Rows};
use crate::logic::syntax::{NIL, Term, TermRef};

/// A program that holds the compound shapes as a library. Load rules into it.
pub fn program() -> Program {
    static LOADED: LazyLock<Program> = LazyLock::new(|| {
        let mut program = Program::new();
        program
            .consult_library("shapes.pl", SHAPES)
            .expect("the shapes that ship are valid");
        program
    });
    LOADED.clone()
}

type Known<'k> = &'k dyn Fn(TermRef<'_>) -> Option<Value>;

/// What an answer must agree with at one of a goal's outputs.
#[derive(Clone, Copy)]
enum Output {
    Free,
    /// None for a term that is no value, with which nothing agrees.
    Bound(Option<Value>),
    /// The same variable as this earlier output.
    Repeats(usize),
}

impl<'a> Notation<'a> {
    /// Lets `machine` answer every predicate of the table about this scene.
    pub fn define_on(self, machine: &mut Machine<'a>) {
        super::graded::define_for(machine, self.scene);
        for predicate in predicates().filter(|predicate| !predicate.ways.is_empty()) {
            let (modes, arity) = (predicate.modes(), predicate.parameters().count());
            machine.define_foreign(predicate.name(), arity, move |goal| {
                self.solve(&modes, goal)
            });
        }
    }

    /// One of an answer's witnesses as the planner gives it: with its lists flattened.
    pub fn witness(&self, call: TermRef<'_>) -> Option<(Operation, Vec<Value>)> {
        let (name, arity) = call.functor()?;
        let operation = Mode::best(&predicate(name, arity)?.modes(), |_| true)?.operation;
        Some((operation, self.flattened(call.args(), &|_| None).ok()?))
    }

    /// The values within `terms` from left to right, or the first term that is none.
    fn flattened<'t>(
        &self,
        terms: impl DoubleEndedIterator<Item = TermRef<'t>>,
        known: Known,
    ) -> Result<Vec<Value>, TermRef<'t>> {
        let (mut values, mut pending) = (Vec::new(), terms.rev().collect::<Vec<_>>());
        while let Some(term) = pending.pop() {
            match (known(term).or_else(|| self.value(term))).or_else(|| Value::word(term)) {
                Some(value) => values.push(value),
                None if term.args().len() > 0 || term.as_atom() == Some(NIL) => {
                    pending.extend(term.args().rev());
                }
                None => return Err(term),
            }
        }
        Ok(values)
    }

    /// The solutions of a goal of the predicate with these `modes`.
    pub fn solve(
        self,
        modes: &[Mode<Operation>],
        goal: TermRef<'_>,
    ) -> Result<impl Iterator<Item = Term> + use<'a>, ForeignError> {
        self.solve_with(modes, goal, &|_| None)
    }

    /// The same, where the caller knows what some terms stand for.
    pub fn solve_with(
        self,
        modes: &[Mode<Operation>],
        goal: TermRef<'_>,
        known: Known,
    ) -> Result<impl Iterator<Item = Term> + use<'a>, ForeignError> {
        let mode = Mode::best(modes, |at| goal.args().at(at).is_ground())
            .ok_or_else(ForeignError::instantiation)?;
        let (operation, pattern) = (mode.operation, mode.pattern);
        let with_sign = |sign| -> Vec<_> {
            let positions = pattern.match_indices(sign);
            positions.map(|(at, _)| goal.args().at(at)).collect()
        };
        let inputs = self
            .flattened(with_sign('+').into_iter(), known)
            .map_err(|culprit| ForeignError::wrong_type("drawing_value", culprit))?;
        let mut rows = Rows::default();
        operation
            .answer(self.scene, Arguments::of(&inputs), &mut rows)
            .map_err(|Expected(kind)| ForeignError::wrong_type(kind, goal))?;

        let outputs = self.outputs(&with_sign('-'));
        Ok((0..rows.count).filter_map(move |row| {
            let row = &rows.values[row * outputs.len()..][..outputs.len()];
            let agrees = outputs
                .iter()
                .zip(row)
                .all(|(output, value)| match *output {
                    Output::Free => true,
                    Output::Bound(given) => given.is_some_and(|given| given.agrees_with(value)),
                    Output::Repeats(first) => row[first].agrees_with(value),
                });
            agrees.then(|| self.solution(operation, &outputs, row))
        }))
    }

    fn outputs(&self, terms: &[TermRef<'_>]) -> Vec<Output> {
        let output = |(at, term): (usize, &TermRef<'_>)| {
            if term.is_ground() {
                return Output::Bound(
                    self.value(*term)
                        .or_else(|| term.as_atom().map(Value::named)),
                );
            }
            let is_same = |earlier: &TermRef<'_>| {
                term.as_variable().is_some() && earlier.as_variable() == term.as_variable()
            };
            terms[..at]
                .iter()
                .position(is_same)
                .map_or(Output::Free, Output::Repeats)
        };
        terms.iter().enumerate().map(output).collect()
    }

    /// The goal with the values of its free outputs, and `_` for the rest.
    fn solution(&self, operation: Operation, outputs: &[Output], row: &[Value]) -> Term {
        Term::build(|builder| {
            let mut answered = outputs.iter().zip(row);
            let argument = |sign| match (sign == '-').then(|| answered.next()).flatten() {
                Some((Output::Free, value)) => self.build(value, builder),
                _ => builder.variable("_"),
            };
            let args: Vec<_> = operation.way.pattern.chars().map(argument).collect();
            builder.compound(operation.predicate.name(), &args)
        })
    }
}
