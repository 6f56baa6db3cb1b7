//! An owned term in a flat arena, and borrowed views of its parts.

use std::fmt;
use std::ops::Range;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::writer::{WriteOptions, write_term};

/// The name of a list cell.
pub const CONS: &str = "[|]";
/// The name of the empty list.
pub const NIL: &str = "[]";

/// A range of bytes in a source text.
pub type Span = Range<usize>;

/// The position of a subterm in its arena.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub(super) u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    pub start: u32,
    pub end: u32,
}

impl Slice {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    Variable(u32),
    Atom(Slice),
    Integer(i64),
    BigInteger(Box<BigInt>),
    Float(f64),
    String(Slice),
    Compound { name: Slice, args: Slice },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Arena {
    pub nodes: Vec<Node>,
    pub args: Vec<NodeId>,
    pub text: String,
    pub variables: Vec<Slice>,
    /// By node, and empty unless the term was read from a source.
    pub spans: Vec<Span>,
}

/// A Prolog term. It is flat, so cloning, comparing and dropping never recurse.
///
/// `Display` writes it as `writeq/1` does. Two terms are equal when they are variants: the same but
/// for the names of their variables.
#[derive(Clone)]
pub struct Term {
    pub(super) arena: Arena,
    pub(super) root: NodeId,
}

/// A borrowed subterm.
#[derive(Clone, Copy)]
pub struct TermRef<'a> {
    arena: &'a Arena,
    id: NodeId,
}

/// The outermost layer of a term, to match on.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    Variable(Variable<'a>),
    Atom(&'a str),
    Integer(i64),
    /// An integer that does not fit in an `i64`.
    BigInteger(&'a BigInt),
    Float(f64),
    String(&'a str),
    Compound(&'a str, Args<'a>),
}

/// A variable of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable<'a> {
    /// Counts from 0 within the whole [`Term`], and identifies the variable there.
    pub index: usize,
    /// Every anonymous variable is named `_`.
    pub name: &'a str,
}

impl Term {
    /// The whole term, borrowed.
    pub fn root(&self) -> TermRef<'_> {
        TermRef {
            arena: &self.arena,
            id: self.root,
        }
    }

    /// The outermost layer, to match on.
    pub fn view(&self) -> View<'_> {
        self.root().view()
    }

    /// Each variable once, in order of index.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = Variable<'_>> {
        (0..self.arena.variables.len()).map(|index| self.arena.variable(index))
    }
}

impl Arena {
    pub fn variable(&self, index: usize) -> Variable<'_> {
        Variable {
            index,
            name: &self.text[self.variables[index].range()],
        }
    }
}

impl<'a> TermRef<'a> {
    /// The outermost layer, to match on.
    pub fn view(self) -> View<'a> {
        let arena = self.arena;
        match &arena.nodes[self.id.0 as usize] {
            Node::Variable(index) => View::Variable(arena.variable(*index as usize)),
            Node::Atom(name) => View::Atom(&arena.text[name.range()]),
            Node::Integer(value) => View::Integer(*value),
            Node::BigInteger(value) => View::BigInteger(value),
            Node::Float(value) => View::Float(*value),
            Node::String(text) => View::String(&arena.text[text.range()]),
            Node::Compound { name, args } => View::Compound(
                &arena.text[name.range()],
                Args {
                    arena,
                    ids: &arena.args[args.range()],
                },
            ),
        }
    }

    /// Where the subterm stands in its source, if it was read from one.
    pub fn span(self) -> Option<Span> {
        self.arena.spans.get(self.id.0 as usize).cloned()
    }

    /// The name and arity of an atom or a compound.
    pub fn functor(self) -> Option<(&'a str, usize)> {
        match self.view() {
            View::Atom(name) => Some((name, 0)),
            View::Compound(name, args) => Some((name, args.len())),
            _ => None,
        }
    }

    /// The arguments of a compound; none for any other term.
    pub fn args(self) -> Args<'a> {
        match self.view() {
            View::Compound(_, args) => args,
            _ => Args {
                arena: self.arena,
                ids: &[],
            },
        }
    }

    /// The arguments, if this is a compound called `name` with `N` of them.
    pub fn args_of<const N: usize>(self, name: &str) -> Option<[TermRef<'a>; N]> {
        match self.view() {
            View::Compound(found, args) if found == name && args.len() == N => {
                Some(std::array::from_fn(|index| args.at(index)))
            }
            _ => None,
        }
    }

    pub fn as_variable(self) -> Option<Variable<'a>> {
        match self.view() {
            View::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn as_atom(self) -> Option<&'a str> {
        match self.view() {
            View::Atom(name) => Some(name),
            _ => None,
        }
    }

    pub fn as_integer(self) -> Option<i64> {
        match self.view() {
            View::Integer(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a float, or of an integer that fits in an `i64`.
    pub fn as_number(self) -> Option<f64> {
        match self.view() {
            View::Integer(value) => Some(value as f64),
            View::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The elements of a proper list.
    pub fn as_list(self) -> Option<Vec<TermRef<'a>>> {
        let mut items = self.list_items();
        let elements = items.by_ref().collect();
        (items.tail().as_atom() == Some(NIL)).then_some(elements)
    }

    /// Walks list cells for as long as there are any.
    pub fn list_items(self) -> ListItems<'a> {
        ListItems { rest: self }
    }

    /// The goals of a conjunction, however it is bracketed.
    pub fn conjuncts(self) -> Vec<TermRef<'a>> {
        let mut goals = Vec::new();
        let mut pending = vec![self];
        while let Some(goal) = pending.pop() {
            match goal.args_of(",") {
                Some([first, rest]) => pending.extend([rest, first]),
                None => goals.push(goal),
            }
        }
        goals
    }

    /// A clause's head and the conjuncts of its body; a fact has none.
    pub fn head_and_body(self) -> (TermRef<'a>, Vec<TermRef<'a>>) {
        match self.args_of(":-") {
            Some([head, body]) => (head, body.conjuncts()),
            None => (self, Vec::new()),
        }
    }

    /// This term and all its subterms, parents first and from left to right.
    pub fn subterms(self) -> impl Iterator<Item = TermRef<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            pending.extend(term.args().rev());
            Some(term)
        })
    }

    pub fn is_ground(self) -> bool {
        self.subterms().all(|term| term.as_variable().is_none())
    }
}

/// The arguments of a compound, from left to right.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    arena: &'a Arena,
    ids: &'a [NodeId],
}

impl<'a> Args<'a> {
    /// The argument at `index`, counting from 0. Panics if there is none.
    pub fn at(&self, index: usize) -> TermRef<'a> {
        TermRef {
            arena: self.arena,
            id: self.ids[index],
        }
    }
}

impl<'a> Iterator for Args<'a> {
    type Item = TermRef<'a>;

    fn next(&mut self) -> Option<TermRef<'a>> {
        let &id = self.ids.split_off_first()?;
        Some(TermRef {
            arena: self.arena,
            id,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ids.len(), Some(self.ids.len()))
    }
}

impl DoubleEndedIterator for Args<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let &id = self.ids.split_off_last()?;
        Some(TermRef {
            arena: self.arena,
            id,
        })
    }
}

impl ExactSizeIterator for Args<'_> {}

/// The elements of a list that may be partial or improper.
#[derive(Clone)]
pub struct ListItems<'a> {
    rest: TermRef<'a>,
}

impl<'a> ListItems<'a> {
    /// What has not been walked yet: `[]` at the end of a proper list.
    pub fn tail(&self) -> TermRef<'a> {
        self.rest
    }
}

impl<'a> Iterator for ListItems<'a> {
    type Item = TermRef<'a>;

    fn next(&mut self) -> Option<TermRef<'a>> {
        let [item, rest] = self.rest.args_of(CONS)?;
        self.rest = rest;
        Some(item)
    }
}

impl PartialEq for TermRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (FxHashMap::default(), FxHashMap::default());
        self.subterms().zip(other.subterms()).all(|(left, right)| {
            match (left.view(), right.view()) {
                (View::Variable(a), View::Variable(b)) => {
                    *ours.entry(a.index).or_insert(b.index) == b.index
                        && *theirs.entry(b.index).or_insert(a.index) == a.index
                }
                (View::Atom(a), View::Atom(b)) | (View::String(a), View::String(b)) => a == b,
                (View::Integer(a), View::Integer(b)) => a == b,
                (View::BigInteger(a), View::BigInteger(b)) => a == b,
                (View::Float(a), View::Float(b)) => a.to_bits() == b.to_bits(),
                (View::Compound(..), View::Compound(..)) => left.functor() == right.functor(),
                _ => false,
            }
        })
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.root() == other.root()
    }
}

impl Eq for Term {}

impl fmt::Display for TermRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&write_term(*self, &WriteOptions::writeq()))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root().fmt(formatter)
    }
}

impl fmt::Debug for TermRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self}")
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self}")
    }
}

impl fmt::Debug for Args<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(*self).finish()
    }
}
