//! A production as instructions, and the indexes that those use.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::expression::Expression;
use super::pattern::Pattern;
use super::production::{Literal, Production};
use crate::syntax::Span;

/// A relation, and the positions of the arguments that its facts are found by.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub relation: usize,
    pub positions: Vec<usize>,
}

/// The indexes that a grammar's plans use.
#[derive(Default)]
pub struct Indexes {
    pub by_value: IndexSet<Key>,
    pub by_place: IndexSet<Key>,
}

/// Where the candidates for a literal come from.
pub enum Source {
    /// The fact whose turn it is.
    Active,
    Keyed(usize, Vec<Pattern>),
    Around(usize, Pattern, Expression),
}

pub enum Action {
    /// Finds a fact for a head, or for a lookup if there is no head.
    Match(Option<usize>, Literal, Source),
    /// Matches the first pattern against the value of the second.
    Unify(Pattern, Pattern),
    Differ(Pattern, Pattern),
    Is(Pattern, Expression),
    Compare(fn(Ordering) -> bool, Expression, Expression),
    Near(Pattern, Pattern, Expression),
    Apart(Pattern, Pattern, Pattern),
    Absent(Vec<Instruction>),
    All(Vec<Instruction>, Pattern),
    /// Ends the instructions of `All`.
    Gather(Pattern),
    Add(Literal),
    Embed(Pattern, Pattern),
    /// A Prolog goal, and the registers that it must fill.
    Call(Pattern, Vec<usize>),
    Fire,
}

pub struct Instruction {
    pub action: Action,
    pub span: Span,
}

pub struct Compiled {
    pub production: Production,
    /// A plan for each head.
    pub plans: Vec<Vec<Instruction>>,
    pub body: Vec<Instruction>,
    /// Whether one match can be met twice, so that those which have fired must be remembered.
    pub may_repeat: bool,
}

/// The index that a plan searches first, and the arguments of the active fact that are its key.
pub fn first_search(plan: &[Instruction]) -> Option<(usize, Vec<usize>)> {
    let mut matches = plan.iter().filter_map(|step| match &step.action {
        Action::Match(_, literal, source) => Some((literal, source)),
        _ => None,
    });
    let ((active, _), (_, Source::Keyed(index, key))) = (matches.next()?, matches.next()?) else {
        return None;
    };
    let position = |part: &Pattern| match part {
        Pattern::Variable(register) => active
            .args
            .iter()
            .position(|arg| *arg == Pattern::Free(*register)),
        _ => None,
    };
    Some((*index, key.iter().map(position).collect::<Option<_>>()?))
}
