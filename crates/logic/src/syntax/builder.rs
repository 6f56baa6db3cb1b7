//! Making terms: in one step from smaller terms, or node by node.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::term::{Arena, CONS, NIL, Node, NodeId, Slice, Span, Term, TermRef, View};

/// Builds one term from its leaves upward, in time linear in its size.
#[derive(Default)]
pub struct TermBuilder {
    arena: Arena,
    /// Filled only once there are too many variables to scan.
    named: FxHashMap<Box<str>, u32>,
}

/// Most terms have fewer variables than this, and so need no map.
const SCANNED_VARIABLES: usize = 16;

impl TermBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    /// A builder that reuses the memory of a term that is no longer needed.
    pub fn recycling(term: Term) -> Self {
        let mut arena = term.arena;
        arena.nodes.clear();
        arena.args.clear();
        arena.text.clear();
        arena.variables.clear();
        arena.spans.clear();
        Self {
            arena,
            named: FxHashMap::default(),
        }
    }

    /// The variable called `name`. Each `_` is a new one.
    pub fn variable(&mut self, name: &str) -> NodeId {
        let index = self
            .find_variable(name)
            .unwrap_or_else(|| self.declare(name));
        self.push(Node::Variable(index))
    }

    fn find_variable(&self, name: &str) -> Option<u32> {
        if name == "_" {
            return None;
        }
        (0..self.arena.variables.len().min(SCANNED_VARIABLES))
            .find(|&index| self.arena.variable(index).name == name)
            .map(|index| index as u32)
            .or_else(|| self.named.get(name).copied())
    }

    fn declare(&mut self, name: &str) -> u32 {
        let index = self.arena.variables.len();
        if index >= SCANNED_VARIABLES {
            self.named.insert(name.into(), index as u32);
        }
        let name = self.store(name);
        self.arena.variables.push(name);
        index as u32
    }

    pub fn atom(&mut self, name: &str) -> NodeId {
        let name = self.store(name);
        self.push(Node::Atom(name))
    }

    pub fn integer(&mut self, value: i64) -> NodeId {
        self.push(Node::Integer(value))
    }

    /// An integer of any size.
    pub fn big_integer(&mut self, value: BigInt) -> NodeId {
        match i64::try_from(&value) {
            Ok(small) => self.integer(small),
            Err(_) => self.push(Node::BigInteger(Box::new(value))),
        }
    }

    pub fn float(&mut self, value: f64) -> NodeId {
        self.push(Node::Float(value))
    }

    pub fn string(&mut self, text: &str) -> NodeId {
        let text = self.store(text);
        self.push(Node::String(text))
    }

    /// A compound, or an atom if there are no arguments.
    pub fn compound(&mut self, name: &str, args: &[NodeId]) -> NodeId {
        if args.is_empty() {
            return self.atom(name);
        }
        let name = self.store(name);
        let start = self.arena.args.len() as u32;
        self.arena.args.extend_from_slice(args);
        let args = Slice {
            start,
            end: self.arena.args.len() as u32,
        };
        self.push(Node::Compound { name, args })
    }

    pub fn list(&mut self, items: &[NodeId]) -> NodeId {
        let nil = self.atom(NIL);
        self.chain(CONS, items, nil)
    }

    /// Nests `items` to the right under the binary functor `name`, ending in `last`.
    pub fn chain(&mut self, name: &str, items: &[NodeId], last: NodeId) -> NodeId {
        items
            .iter()
            .rev()
            .fold(last, |rest, &item| self.compound(name, &[item, rest]))
    }

    /// Copies in part of another term. Variables of the same name become one.
    pub fn copy(&mut self, term: TermRef<'_>) -> NodeId {
        if term.args().len() == 0 {
            return self.copy_layer(term, &mut Vec::new());
        }
        let mut built = Vec::new();
        let mut pending = vec![(term, term.args())];
        while let Some((current, args)) = pending.last_mut() {
            if let Some(arg) = args.next() {
                pending.push((arg, arg.args()));
                continue;
            }
            let node = self.copy_layer(*current, &mut built);
            built.push(node);
            pending.pop();
        }
        built[0]
    }

    /// Copies the outermost layer of `term`, taking its arguments off the end of `built`.
    fn copy_layer(&mut self, term: TermRef<'_>, built: &mut Vec<NodeId>) -> NodeId {
        match term.view() {
            View::Variable(variable) => self.variable(variable.name),
            View::Atom(name) => self.atom(name),
            View::Integer(value) => self.integer(value),
            View::BigInteger(value) => self.big_integer(value.clone()),
            View::Float(value) => self.float(value),
            View::String(text) => self.string(text),
            View::Compound(name, args) => {
                let first = built.len() - args.len();
                let node = self.compound(name, &built[first..]);
                built.truncate(first);
                node
            }
        }
    }

    pub fn finish(self, root: NodeId) -> Term {
        Term {
            arena: self.arena,
            root,
        }
    }

    /// Records where `node` was read, and gives the same place to earlier nodes that have none.
    pub(super) fn place(&mut self, node: NodeId, span: Span) {
        self.arena
            .spans
            .resize(self.arena.nodes.len(), span.clone());
        self.arena.spans[node.0 as usize] = span;
    }

    fn store(&mut self, text: &str) -> Slice {
        let start = self.arena.text.len() as u32;
        self.arena.text.push_str(text);
        Slice {
            start,
            end: self.arena.text.len() as u32,
        }
    }

    fn push(&mut self, node: Node) -> NodeId {
        self.arena.nodes.push(node);
        NodeId(self.arena.nodes.len() as u32 - 1)
    }
}

/// Each of these copies its parts, and variables of the same name become one.
impl Term {
    /// The term whose root `make` returns.
    pub fn build(make: impl FnOnce(&mut TermBuilder) -> NodeId) -> Term {
        let mut builder = TermBuilder::new();
        let root = make(&mut builder);
        builder.finish(root)
    }

    pub fn variable(name: &str) -> Term {
        Term::build(|builder| builder.variable(name))
    }

    pub fn atom(name: &str) -> Term {
        Term::build(|builder| builder.atom(name))
    }

    pub fn integer(value: i64) -> Term {
        Term::build(|builder| builder.integer(value))
    }

    pub fn float(value: f64) -> Term {
        Term::build(|builder| builder.float(value))
    }

    pub fn string(text: &str) -> Term {
        Term::build(|builder| builder.string(text))
    }

    /// A compound, or an atom if there are no arguments.
    pub fn compound(name: &str, args: impl IntoIterator<Item = Term>) -> Term {
        Term::combining(args, |builder, args| builder.compound(name, args))
    }

    pub fn list(items: impl IntoIterator<Item = Term>) -> Term {
        Term::combining(items, TermBuilder::list)
    }

    /// The goals joined by commas, or `true` if there are none.
    pub fn conjunction(goals: impl IntoIterator<Item = Term>) -> Term {
        Term::combining(goals, |builder, goals| match goals.split_last() {
            Some((&last, goals)) => builder.chain(",", goals, last),
            None => builder.atom("true"),
        })
    }

    /// `head :- body`, or a fact if the body is empty.
    pub fn clause(head: Term, body: impl IntoIterator<Item = Term>) -> Term {
        let mut body = body.into_iter().peekable();
        match body.peek() {
            Some(_) => Term::compound(":-", [head, Term::conjunction(body)]),
            None => head,
        }
    }

    fn combining(
        parts: impl IntoIterator<Item = Term>,
        combine: impl FnOnce(&mut TermBuilder, &[NodeId]) -> NodeId,
    ) -> Term {
        Term::build(|builder| {
            let parts: Vec<_> = parts
                .into_iter()
                .map(|part| builder.copy(part.root()))
                .collect();
            combine(builder, &parts)
        })
    }
}

impl TermRef<'_> {
    /// An owned copy of this subterm, without its spans.
    pub fn to_term(self) -> Term {
        Term::build(|builder| builder.copy(self))
    }
}
