//! The literals that may come next in a clause, by their types, directions and variables.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bias::{Bias, MOST_VARIABLES, Signature, Type};
use crate::induce::literal::{Arg, Body, Literal, first, members};
use crate::induce::relations::RelationId;

/// A predicate of the language.
#[derive(Clone)]
pub struct Word {
    pub signature: Signature,
    pub relation: RelationId,
    /// The candidate program defines it.
    pub is_learned: bool,
    /// How many arguments of its predicate are constants, which the signature leaves out.
    pub constants: u8,
}

pub type AtomId = u32;
pub type Atoms = SmallVec<[AtomId; 12]>;

/// A literal whose arguments are all different variables.
#[derive(Clone)]
pub struct Atom {
    pub literal: Literal,
    pub word: usize,
    pub variables: u64,
    pub inputs: u64,
    /// It may come before anything that it shares a variable with, to bind another's input.
    may_float: bool,
}

/// What a body's literals have made of the variables, which are numbered without gaps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    pub types: [Type; MOST_VARIABLES],
    /// Those of the head or the body, those that may be inputs, and those of the body.
    known: u64,
    pub bound: u64,
    pub used: u64,
    constants: u8,
}

impl Shape {
    pub fn count(&self) -> usize {
        self.known.count_ones() as usize
    }
}

impl Atom {
    fn is_ready(&self, known: u64, bound: u64) -> bool {
        self.inputs & !bound == 0 && (self.may_float || self.variables & known != 0)
    }
}

#[derive(Clone)]
pub struct Language {
    pub head: Word,
    pub words: Vec<Word>,
    max_vars: usize,
    max_magic: usize,
    atoms: Vec<Atom>,
    numbers: FxHashMap<Literal, AtomId>,
    openings: FxHashMap<(Shape, u64), Arc<[AtomId]>>,
}

pub fn agree(one: Type, other: Type) -> bool {
    one == other || one == 0 || other == 0
}

impl Language {
    pub fn new(head: Word, words: Vec<Word>, bias: &Bias) -> Self {
        Self {
            head,
            words,
            max_vars: bias.max_vars,
            max_magic: bias.max_magic,
            atoms: Vec::new(),
            numbers: FxHashMap::default(),
            openings: FxHashMap::default(),
        }
    }

    pub fn arity(&self) -> usize {
        self.head.signature.types.len()
    }

    pub fn head_literal(&self) -> Literal {
        Literal {
            relation: self.head.relation,
            args: (0..self.arity() as u32).map(Arg::Variable).collect(),
        }
    }

    pub fn atom(&self, atom: AtomId) -> &Atom {
        &self.atoms[atom as usize]
    }

    pub fn is_directed(&self) -> bool {
        let has_inputs = |word: &Word| word.signature.inputs.is_some_and(|inputs| inputs != 0);
        self.words.iter().any(has_inputs)
    }

    /// The variables of the literals at `positions`.
    pub fn variables(&self, body: &[AtomId], positions: u64) -> u64 {
        members(positions).fold(0, |set, position| set | self.atom(body[position]).variables)
    }

    /// Whether the literals can be called in some order.
    pub fn is_callable(&self, body: &[AtomId]) -> bool {
        let (mut left, mut known, mut bound) =
            (first(body.len()), first(self.arity()), self.head_inputs());
        while let Some(next) =
            members(left).find(|&position| self.atom(body[position]).is_ready(known, bound))
        {
            left &= !(1 << next);
            known |= self.atom(body[next]).variables;
            bound |= self.atom(body[next]).variables;
        }
        left == 0
    }

    pub fn is_learned(&self, atom: AtomId) -> bool {
        self.words[self.atom(atom).word].is_learned
    }

    pub fn literals(&self, body: &[AtomId]) -> Body<'_> {
        body.iter().map(|&atom| &self.atom(atom).literal).collect()
    }

    /// The head's variables that a caller binds.
    pub fn head_inputs(&self) -> u64 {
        self.head.signature.inputs.unwrap_or(first(self.arity()))
    }

    pub fn shape(&self, body: &[AtomId]) -> Shape {
        let mut types = [0; MOST_VARIABLES];
        types[..self.arity()].copy_from_slice(&self.head.signature.types);
        let empty = Shape {
            types,
            known: first(self.arity()),
            bound: self.head_inputs(),
            used: 0,
            constants: 0,
        };
        body.iter().fold(empty, |shape, &atom| {
            self.extend(shape, atom).unwrap_or(shape)
        })
    }

    /// The shape after one more literal, unless their types clash or it has a constant too many.
    pub fn extend(&self, mut shape: Shape, atom: AtomId) -> Option<Shape> {
        let atom = self.atom(atom);
        for (variable, &kind) in atom
            .literal
            .variables()
            .zip(&self.words[atom.word].signature.types)
        {
            let known = &mut shape.types[variable as usize];
            *known = agree(*known, kind).then_some(kind.max(*known))?;
        }
        shape.known |= atom.variables;
        shape.bound |= atom.variables;
        shape.used |= atom.variables;
        shape.constants = shape
            .constants
            .checked_add(self.words[atom.word].constants)?;
        (usize::from(shape.constants) <= self.max_magic).then_some(shape)
    }

    /// As many of the literals as can be called in some order, when `bound` is bound at first.
    /// The order is kept where it can be, but learned predicates are called last.
    pub fn callable(&self, body: &[AtomId], mut bound: u64) -> Atoms {
        let (mut left, mut ordered, mut known) =
            (first(body.len()), Atoms::new(), first(self.arity()));
        loop {
            let mut ready =
                members(left).filter(|&position| self.atom(body[position]).is_ready(known, bound));
            let Some(earliest) = ready.next() else {
                return ordered;
            };
            let next = std::iter::once(earliest)
                .chain(ready)
                .find(|&position| !self.is_learned(body[position]));
            let next = next.unwrap_or(earliest);
            left &= !(1 << next);
            known |= self.atom(body[next]).variables;
            bound |= self.atom(body[next]).variables;
            ordered.push(body[next]);
        }
    }

    fn number(&mut self, word: usize, args: SmallVec<[Arg; 4]>) -> AtomId {
        let Word {
            signature,
            relation,
            is_learned,
            ..
        } = &self.words[word];
        *self
            .numbers
            .entry(Literal {
                relation: *relation,
                args,
            })
            .or_insert_with_key(|literal| {
                let set = |columns: u64| {
                    let variables = literal
                        .variables()
                        .enumerate()
                        .filter(|(column, _)| columns >> column & 1 == 1);
                    variables.fold(0, |set, (_, variable)| set | 1 << variable)
                };
                let feeds = |other: &Word| {
                    let Signature { types, inputs, .. } = &other.signature;
                    let takes = |column: usize| {
                        signature
                            .types
                            .iter()
                            .any(|&kind| agree(kind, types[column]))
                    };
                    types.len() > 1 && members(inputs.unwrap_or(0)).any(takes)
                };
                let inputs = set(signature.inputs.unwrap_or(0));
                let may_float = literal.args.is_empty()
                    || inputs == 0 && !is_learned && self.words.iter().any(feeds);
                self.atoms.push(Atom {
                    literal: literal.clone(),
                    word,
                    variables: set(u64::MAX),
                    inputs,
                    may_float,
                });
                self.atoms.len() as AtomId - 1
            })
    }

    /// The literal that could follow `before`, with its new variables renumbered to follow `after`.
    pub fn carry_over(&mut self, atom: AtomId, before: &Shape, after: &Shape) -> Option<AtomId> {
        let (start, shift) = (
            before.count() as u32,
            (after.count() - before.count()) as u32,
        );
        let Atom {
            literal,
            word,
            variables,
            ..
        } = self.atom(atom);
        let new = (variables & !before.known).count_ones() as usize;
        if new == 0 || shift == 0 {
            return Some(atom);
        }
        let moved = |variable| {
            Arg::Variable(if variable < start {
                variable
            } else {
                variable + shift
            })
        };
        let (word, args) = (*word, literal.variables().map(moved).collect());
        (after.count() + new <= self.max_vars).then(|| self.number(word, args))
    }

    /// The literals that can follow `shape`, but could not follow `before`.
    pub fn opened(&mut self, shape: &Shape, before: Option<&Shape>) -> Arc<[AtomId]> {
        let newly_bound = before.map_or(u64::MAX, |before| shape.bound & !before.bound);
        if let Some(known) = self.openings.get(&(*shape, newly_bound)) {
            return known.clone();
        }
        let mut opened = Vec::new();
        for word in 0..self.words.len() {
            self.add_atoms(word, shape, &mut SmallVec::new(), &mut opened);
        }
        let is_new = |atom: &Atom| {
            let new_locals = newly_bound & !first(self.arity());
            before.is_none() || atom.variables & new_locals != 0 || atom.inputs & newly_bound != 0
        };
        opened.retain(|&atom| {
            is_new(self.atom(atom)) && self.atom(atom).is_ready(shape.known, shape.bound)
        });
        self.openings
            .entry((*shape, newly_bound))
            .or_insert(opened.into())
            .clone()
    }

    /// Adds each literal of `word` that starts with `args` and suits the types of `shape`.
    fn add_atoms(
        &mut self,
        word: usize,
        shape: &Shape,
        args: &mut SmallVec<[usize; 4]>,
        atoms: &mut Vec<AtomId>,
    ) {
        let Some(&kind) = self.words[word].signature.types.get(args.len()) else {
            if !self.is_banned(word, args) {
                atoms.push(
                    self.number(
                        word,
                        args.iter()
                            .map(|&variable| Arg::Variable(variable as u32))
                            .collect(),
                    ),
                );
            }
            return;
        };
        let fresh = shape.count()
            + args
                .iter()
                .filter(|&&variable| variable >= shape.count())
                .count();
        for variable in (0..shape.count()).chain((fresh < self.max_vars).then_some(fresh)) {
            if !args.contains(&variable) && agree(shape.types[variable], kind) {
                args.push(variable);
                self.add_atoms(word, shape, args, atoms);
                args.pop();
            }
        }
    }

    fn is_banned(&self, word: usize, args: &[usize]) -> bool {
        let word = &self.words[word];
        let form = args
            .iter()
            .map(|&variable| (variable < self.arity()).then_some(variable));
        // A call with the head's own inputs would only come back to the same clause.
        let loops = word.relation == self.head.relation
            && members(self.head_inputs()).all(|column| args[column] == column);
        loops
            || word
                .signature
                .banned
                .iter()
                .any(|banned| form.clone().eq(banned.iter().copied()))
    }
}
