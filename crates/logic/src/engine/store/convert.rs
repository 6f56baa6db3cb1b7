//! Between the cells of a heap and the terms of the syntax module.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::atom::Atom;
use super::cell::{Cell, Functor, Tag};
use super::heap::{Heap, Shape};
use crate::engine::arithmetic::Number;
use crate::syntax::{NodeId, Term, TermBuilder, TermRef, View};

/// How many nodes more than the heap has cells a shared term may unfold to before it is cut short.
const UNFOLDING_ALLOWANCE: usize = 1 << 23;

impl Heap {
    /// Builds `term` with fresh variables.
    pub fn import(&mut self, term: TermRef<'_>) -> Cell {
        self.import_with(term, &mut Vec::new())
    }

    /// Builds `term`. `variables` holds the cells of its variables by index, and gains the new ones.
    pub fn import_with(&mut self, term: TermRef<'_>, variables: &mut Vec<Option<Cell>>) -> Cell {
        let root = self.variable().address();
        let mut pending = SmallVec::<[_; 16]>::new();
        pending.push((root, term));
        while let Some((address, term)) = pending.pop() {
            let cell = match term.view() {
                View::Variable(variable) => {
                    variables.resize(variables.len().max(variable.index + 1), None);
                    *variables[variable.index].get_or_insert(Cell::new(Tag::Reference, address))
                }
                View::Atom(name) => Cell::named(name),
                View::Integer(value) => self.number(&Number::Integer(value)),
                View::BigInteger(value) => self.number(&value.clone().into()),
                View::Float(value) => self.number(&Number::Float(value)),
                View::String(text) => self.string(text),
                View::Compound(name, args) => {
                    let compound = self.most_general(Functor::new(Atom::new(name), args.len()));
                    pending.extend((self.top() - args.len()..self.top()).zip(args).rev());
                    compound
                }
            };
            self.set(address, cell);
        }
        self.get(root)
    }

    /// The term, with each variable named after its address. Where a cyclic term meets itself,
    /// the atom `...` stands instead.
    pub fn export(&self, term: Cell) -> Term {
        self.export_with(term, TermBuilder::new())
    }

    pub fn export_with(&self, term: Cell, mut builder: TermBuilder) -> Term {
        let is_cyclic = self.is_cyclic(term);
        let mut ancestors = FxHashSet::default();
        let mut allowance = self.top() + UNFOLDING_ALLOWANCE;
        let mut built = SmallVec::<[NodeId; 16]>::new();
        let mut pending = SmallVec::<[_; 16]>::from_slice(&[(self.resolve(term), true)]);
        while let Some((term, entering)) = pending.pop() {
            let node = match self.shape(term) {
                Shape::Variable => builder.variable(&format!("_{}", term.address())),
                Shape::Atom(atom) => builder.atom(atom.name()),
                Shape::Number(number) => number.build(&mut builder),
                Shape::String(text) => builder.string(text),
                Shape::Compound(functor, args) if !entering => {
                    ancestors.remove(&term);
                    let first = built.len() - args.len();
                    let node = builder.compound(functor.name(), &built[first..]);
                    built.truncate(first);
                    node
                }
                _ if allowance == 0 || is_cyclic && !ancestors.insert(term) => builder.atom("..."),
                Shape::Compound(_, args) => {
                    allowance -= 1;
                    pending.push((term, false));
                    pending.extend(args.iter().rev().map(|&arg| (self.resolve(arg), true)));
                    continue;
                }
            };
            built.push(node);
        }
        builder.finish(built[0])
    }
}
