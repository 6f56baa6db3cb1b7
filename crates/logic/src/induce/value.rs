//! Ground terms as small numbers, so that a join compares words and never unifies.

use indexmap::IndexSet;
use num_bigint::BigInt;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::engine::Number;
use crate::syntax::{CONS, NIL, NodeId, Term, TermBuilder, TermRef, View};

/// A ground term. Two values of one [`Values`] are equal exactly when their terms unify.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);

/// The arguments of one call or one answer.
pub type Tuple = SmallVec<[Value; 6]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Atom(Box<str>),
    Integer(i64),
    BigInteger(BigInt),
    Float(u64),
    String(Box<str>),
    Compound(Value, SmallVec<[Value; 2]>),
}

/// Every ground term met so far, each once.
#[derive(Clone, Default)]
pub struct Values {
    nodes: IndexSet<Node, FxBuildHasher>,
    /// Finds an atom without copying its name.
    atoms: FxHashMap<Box<str>, Value>,
    /// Finds a small natural number without hashing. They name the nodes of large graphs.
    naturals: Vec<Option<Value>>,
}

impl Values {
    /// The value of `term`, or `None` if it has a variable.
    pub fn intern(&mut self, term: TermRef<'_>) -> Option<Value> {
        if term.args().len() == 0 {
            return self.intern_layer(term, &mut Vec::new());
        }
        let subterms: Vec<_> = term.subterms().collect();
        let mut built = Vec::new();
        for subterm in subterms.into_iter().rev() {
            let value = self.intern_layer(subterm, &mut built)?;
            built.push(value);
        }
        built.pop()
    }

    /// The values of `terms`, or `None` if one has a variable.
    pub fn intern_all<'a>(
        &mut self,
        terms: impl IntoIterator<Item = TermRef<'a>>,
    ) -> Option<Tuple> {
        terms.into_iter().map(|term| self.intern(term)).collect()
    }

    /// The value of `term` with an atom that nothing else knows in place of each variable. What
    /// holds of that holds of some instance of the term.
    pub fn intern_instance(&mut self, term: TermRef<'_>) -> Value {
        self.intern(term).unwrap_or_else(|| {
            let mut built = Vec::new();
            for subterm in Vec::from_iter(term.subterms()).into_iter().rev() {
                let value = match subterm.as_variable() {
                    Some(variable) => Some(self.atom(&format!("$any{}", variable.index))),
                    None => self.intern_layer(subterm, &mut built),
                };
                built.extend(value);
            }
            built[0]
        })
    }

    /// Takes the values of a compound's arguments off `built`, where the first is on top.
    fn intern_layer(&mut self, term: TermRef<'_>, built: &mut Vec<Value>) -> Option<Value> {
        let node = match term.view() {
            View::Variable(_) => return None,
            View::Atom(name) => return Some(self.atom(name)),
            View::Integer(number) => return Some(self.integer(number)),
            View::BigInteger(number) => Node::BigInteger(number.clone()),
            View::Float(number) => Node::Float(number.to_bits()),
            View::String(text) => Node::String(text.into()),
            View::Compound(name, args) => {
                let args = built.drain(built.len() - args.len()..).rev().collect();
                Node::Compound(self.atom(name), args)
            }
        };
        Some(self.insert(node))
    }

    fn insert(&mut self, node: Node) -> Value {
        Value(self.nodes.insert_full(node).0 as u32)
    }

    pub fn atom(&mut self, name: &str) -> Value {
        if let Some(&value) = self.atoms.get(name) {
            return value;
        }
        let value = self.insert(Node::Atom(name.into()));
        self.atoms.insert(name.into(), value);
        value
    }

    pub fn integer(&mut self, number: i64) -> Value {
        /// The table may be this long, and so much longer for each value, so that a few large numbers take no room.
        const SPARE: usize = 1024;
        const SPARE_A_VALUE: usize = 8;
        let Some(at) = usize::try_from(number)
            .ok()
            .filter(|&at| at < SPARE + SPARE_A_VALUE * self.nodes.len())
        else {
            return self.insert(Node::Integer(number));
        };
        if self.naturals.len() <= at {
            self.naturals.resize(at + 1, None);
        }
        self.naturals[at].unwrap_or_else(|| {
            let value = self.insert(Node::Integer(number));
            *self.naturals[at].insert(value)
        })
    }

    pub fn float(&mut self, number: f64) -> Value {
        self.insert(Node::Float(number.to_bits()))
    }

    pub(crate) fn number(&mut self, number: Number) -> Value {
        match number {
            Number::Integer(number) => self.integer(number),
            Number::Big(number) => self.insert(Node::BigInteger(*number)),
            Number::Float(number) => self.float(number),
        }
    }

    /// The compound that the atom `name` names.
    pub fn compound(&mut self, name: Value, args: &[Value]) -> Value {
        self.insert(Node::Compound(name, args.into()))
    }

    pub fn list(&mut self, items: &[Value]) -> Value {
        let (cons, nil) = (self.atom(CONS), self.atom(NIL));
        let prepend = |rest, &item| self.compound(cons, &[item, rest]);
        items.iter().rev().fold(nil, prepend)
    }

    pub(crate) fn as_number(&self, value: Value) -> Option<Number> {
        match &self.nodes[value.0 as usize] {
            Node::Integer(number) => Some(Number::Integer(*number)),
            Node::BigInteger(number) => Some(number.clone().into()),
            Node::Float(bits) => Some(Number::Float(f64::from_bits(*bits))),
            _ => None,
        }
    }

    pub fn as_float(&self, value: Value) -> Option<f64> {
        self.as_number(value)?.to_float().ok()
    }

    pub fn as_atom(&self, value: Value) -> Option<&str> {
        match &self.nodes[value.0 as usize] {
            Node::Atom(name) => Some(name),
            _ => None,
        }
    }

    /// The name and the arguments of a compound.
    pub fn as_compound(&self, value: Value) -> Option<(Value, &[Value])> {
        match &self.nodes[value.0 as usize] {
            Node::Compound(name, args) => Some((*name, args)),
            _ => None,
        }
    }

    pub fn term(&self, value: Value) -> Term {
        Term::build(|builder| self.build(builder, value))
    }

    pub fn build(&self, builder: &mut TermBuilder, value: Value) -> NodeId {
        let mut built = SmallVec::<[NodeId; 8]>::new();
        let mut pending = SmallVec::<[_; 8]>::from_slice(&[(value, true)]);
        while let Some((value, entering)) = pending.pop() {
            let node = match &self.nodes[value.0 as usize] {
                Node::Atom(name) => builder.atom(name),
                Node::Integer(number) => builder.integer(*number),
                Node::BigInteger(number) => builder.big_integer(number.clone()),
                Node::Float(bits) => builder.float(f64::from_bits(*bits)),
                Node::String(text) => builder.string(text),
                Node::Compound(_, args) if entering => {
                    pending.push((value, false));
                    pending.extend(args.iter().rev().map(|&arg| (arg, true)));
                    continue;
                }
                Node::Compound(name, args) => {
                    let Node::Atom(name) = &self.nodes[name.0 as usize] else {
                        unreachable!("a compound is named by an atom");
                    };
                    let first = built.len() - args.len();
                    let node = builder.compound(name, &built[first..]);
                    built.truncate(first);
                    node
                }
            };
            built.push(node);
        }
        built[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parse_term;

    #[test]
    fn terms_come_back_as_they_went_in_and_only_equal_ones_share_a_value() {
        let texts = ["a", "\"a\"", "1", "1.0", "f(a, g(1), [b, c])", "f(g(1), a)"];
        let mut values = Values::default();
        let mut seen = Vec::new();
        for term in texts.map(|text| parse_term(text).unwrap()) {
            let value = values.intern(term.root()).unwrap();
            assert_eq!(values.term(value), term);
            assert_eq!(values.intern(term.root()), Some(value));
            assert!(!seen.contains(&value));
            seen.push(value);
        }
        assert_eq!(values.intern(parse_term("f(_)").unwrap().root()), None);
    }
}
