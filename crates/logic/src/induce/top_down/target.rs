//! One head mode with the examples that fit it and the body modes that serve it.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::Task;
use super::mode::{Mode, Role};
use crate::induce::coverage::{Tester, Verdict};
use crate::induce::learned::Examples;
use crate::induce::literal::{Arg, Literal};
use crate::induce::relations::{RelationId, Relations};
use crate::induce::solver::Solver;
use crate::induce::value::{Tuple, Value};
use crate::syntax::Term;

/// A mode, tied to its relation.
#[derive(Clone)]
pub struct Usage<'a> {
    pub mode: &'a Mode,
    pub relation: RelationId,
    /// The role and the numbered type of each slot.
    pub slots: Vec<(Role, usize)>,
    /// Its predicate is being learned, so only the solver can test it.
    pub is_recursive: bool,
}

/// The positives or the negatives, as the values in a head's slots.
#[derive(Clone)]
pub struct Side {
    pub tester: Tester,
    /// The examples that have the head's form. The values of the others mean nothing.
    pub fitting: FixedBitSet,
    /// The examples with variables, which only the solver can judge.
    pub open: Vec<usize>,
}

#[derive(Clone)]
pub struct Target<'a> {
    pub head: Usage<'a>,
    pub body: Vec<Usage<'a>>,
    pub sides: [Side; 2],
}

fn rows(relations: &mut Relations, mode: &Mode, examples: &[Term]) -> Vec<Option<Tuple>> {
    let row = |example: &Term| relations.values.intern_all(mode.split(example.root())?);
    examples.iter().map(row).collect()
}

impl Side {
    pub fn new(
        relations: &mut Relations,
        head: &Mode,
        examples: &[Term],
        counts: fn(Verdict) -> bool,
    ) -> Self {
        let rows = rows(relations, head, examples);
        let mut fitting = FixedBitSet::with_capacity(rows.len());
        fitting.extend((0..rows.len()).filter(|&position| rows[position].is_some()));
        let blank = Tuple::from_elem(Value::default(), head.slots.len());
        let rows: Vec<_> = rows
            .into_iter()
            .map(|row| row.unwrap_or_else(|| blank.clone()))
            .collect();
        Self {
            tester: Tester::new(head.slots.len(), &rows, counts),
            fitting,
            open: (0..examples.len())
                .filter(|&position| examples[position].variables().len() > 0)
                .collect(),
        }
    }

    /// The examples with variables that `clause` proves an instance of.
    pub fn open_cover(&self, solver: &mut Solver, clause: &Term, examples: &[Term]) -> Vec<usize> {
        let is_covered = |&position: &usize| {
            solver
                .prove_by(clause, &[], &examples[position], 1)
                .is_covered()
        };
        self.open.iter().copied().filter(is_covered).collect()
    }

    /// The examples that unify with `head`, which may have constants and repeat variables.
    pub fn unifying(&self, head: &Literal) -> FixedBitSet {
        let mut unifying = self.fitting.clone();
        for position in self.fitting.ones() {
            let example = self.tester.example(position);
            let agrees = |(arg, &value): (&Arg, &Value)| match *arg {
                Arg::Constant(constant) => constant == value,
                Arg::Variable(column) => example[column as usize] == value,
            };
            unifying.set(position, head.args.iter().zip(example).all(agrees));
        }
        unifying
    }
}

impl<'a> Target<'a> {
    pub fn new(
        relations: &mut Relations,
        task: &'a Task,
        head: &'a Mode,
        examples: Examples<'_>,
    ) -> Self {
        let mut types = IndexSet::new();
        let mut usage = |mode: &'a Mode| {
            let is_recursive = task.learns(mode.predicate());
            let relation = if is_recursive {
                // While saturating, the positives stand in for the definition.
                let known = rows(relations, mode, &task.positives);
                relations.declare_learned(&mode.template, known.into_iter().flatten())
            } else {
                relations.declare(&mode.template)
            };
            let slots = mode
                .slots
                .iter()
                .map(|slot| (slot.role, types.insert_full(&slot.type_name).0));
            Usage {
                mode,
                relation,
                slots: slots.collect(),
                is_recursive,
            }
        };
        Self {
            body: task.modes_for(head).into_iter().map(&mut usage).collect(),
            head: usage(head),
            sides: [
                Side::new(relations, head, examples[0], Verdict::is_covered),
                Side::new(relations, head, examples[1], Verdict::is_not_failed),
            ],
        }
    }
}
