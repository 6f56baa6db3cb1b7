//! The part of answer-set programming that bias files use: stratified rules and constraints, with
//! tuples, intervals, arithmetic, `not` and `#count`.

mod evaluate;
mod parse;
mod respell;

use std::fmt;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

pub use evaluate::{Evaluator, strata};
pub use parse::parse;

/// A ground term. A tuple is a compound without a name, and a tuple of one is its member.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Integer(i64),
    Name(Arc<str>),
    Compound(Arc<str>, Arc<[Symbol]>),
}

impl Symbol {
    pub fn tuple(members: impl IntoIterator<Item = Self>) -> Self {
        match Arc::<[Self]>::from_iter(members) {
            members if members.len() == 1 => members[0].clone(),
            members => Self::Compound("".into(), members),
        }
    }

    pub fn members(&self) -> &[Self] {
        match self {
            Self::Compound(name, members) if name.is_empty() => members,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn as_count(&self) -> Option<usize> {
        match *self {
            Self::Integer(number) => number.try_into().ok(),
            _ => None,
        }
    }
}

impl From<usize> for Symbol {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => write!(formatter, "{number}"),
            Self::Name(name) => write!(formatter, "{name}"),
            Self::Compound(name, args) => {
                let args: Vec<_> = args.iter().map(Self::to_string).collect();
                write!(formatter, "{name}({})", args.join(","))
            }
        }
    }
}

/// A name and an arity.
pub type Key = (Arc<str>, usize);

#[derive(Clone, Default)]
pub struct Facts(pub IndexMap<Key, IndexSet<Vec<Symbol>, FxBuildHasher>, FxBuildHasher>);

impl Facts {
    /// Returns whether the fact is new.
    pub fn add(&mut self, name: &str, row: impl Into<Vec<Symbol>>) -> bool {
        let row = row.into();
        self.0
            .entry((name.into(), row.len()))
            .or_default()
            .insert(row)
    }

    pub fn rows<const N: usize>(&self, name: &str) -> impl Iterator<Item = &[Symbol; N]> {
        let rows = self.0.get(&(Arc::from(name), N)).into_iter().flatten();
        rows.filter_map(|row| row.first_chunk())
    }
}

#[derive(Clone)]
enum Pattern {
    Variable(usize),
    Ground(Symbol),
    Compound(Arc<str>, Vec<Pattern>),
    Arithmetic(fn(i64, i64) -> Option<i64>, Box<[Pattern; 2]>),
    Interval(Box<[Pattern; 2]>),
}

#[derive(Clone)]
struct Atom {
    key: Key,
    args: Vec<Pattern>,
}

/// Whether a comparison holds of less, of equal and of greater.
type Comparison = [bool; 3];

const EQUAL: Comparison = [false, true, false];

#[derive(Clone)]
enum Goal {
    Holds(Atom),
    Not(Atom),
    Compare(Pattern, Comparison, Pattern),
    /// Compares the number of different tuples to a bound.
    Count {
        tuple: Vec<Pattern>,
        goals: Vec<Goal>,
        comparison: Comparison,
        bound: Pattern,
    },
}

/// How a rule's truth follows that of a predicate in its body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Plain,
    Negated,
    /// In a count that more facts can only help to pass.
    CountedAbove,
    Counted,
}

/// A fact, a rule or, without a head, a constraint.
#[derive(Clone)]
pub struct Rule {
    head: Option<Atom>,
    body: Vec<Goal>,
    variables: usize,
    /// The line that it starts on.
    pub line: usize,
}

impl Rule {
    pub fn defines(&self) -> Option<&Key> {
        self.head.as_ref().map(|head| &head.key)
    }

    pub fn counts_exactly(&self) -> bool {
        (self.body.iter()).any(|goal| {
            matches!(
                goal,
                Goal::Count {
                    comparison: EQUAL,
                    ..
                }
            )
        })
    }

    /// The predicates in its body.
    pub fn uses(&self) -> Vec<(&Key, Use)> {
        let mut uses = Vec::new();
        let mut pending: Vec<_> = self.body.iter().map(|goal| (goal, Use::Plain)).collect();
        while let Some((goal, how)) = pending.pop() {
            match goal {
                Goal::Holds(atom) => uses.push((&atom.key, how)),
                Goal::Not(atom) => uses.push((&atom.key, Use::Negated)),
                Goal::Compare(..) => {}
                Goal::Count {
                    goals,
                    comparison: [if_less, ..],
                    ..
                } => {
                    let how = if *if_less
                        || matches!(
                            goal,
                            Goal::Count {
                                comparison: EQUAL,
                                ..
                            }
                        ) {
                        Use::Counted
                    } else {
                        Use::CountedAbove
                    };
                    pending.extend(goals.iter().map(|goal| (goal, how)));
                }
            }
        }
        uses
    }
}
