//! A production as heads and goals over registers.

use std::cmp::Ordering;

use super::expression::Expression;
use super::pattern::Pattern;
use crate::syntax::Span;

/// A constraint with patterns for arguments.
#[derive(Clone)]
pub struct Literal {
    pub relation: usize,
    pub args: Vec<Pattern>,
}

#[derive(Clone)]
pub enum Kind {
    Unify(Pattern, Pattern),
    Differ(Pattern, Pattern),
    Is(Pattern, Expression),
    Compare(fn(Ordering) -> bool, Expression, Expression),
    Near(Pattern, Pattern, Expression),
    Apart(Pattern, Pattern, Pattern),
    /// A fact to look up, within `\+` or `findall`.
    Lookup(Literal),
    Absent(Vec<Goal>),
    All(Pattern, Vec<Goal>, Pattern),
    Add(Literal),
    Embed(Pattern, Pattern),
    /// A goal for the Prolog machine, and the part of it that it may bind.
    Call(Pattern, Vec<usize>),
}

#[derive(Clone)]
pub struct Goal {
    pub kind: Kind,
    pub span: Span,
}

pub struct Production {
    pub name: String,
    pub source: usize,
    pub span: Span,
    /// The kept heads come first.
    pub heads: Vec<Literal>,
    pub kept: usize,
    pub guard: Vec<Goal>,
    pub body: Vec<Goal>,
    /// The name of each register.
    pub variables: Vec<String>,
}

impl Literal {
    pub fn variables(&self) -> Vec<usize> {
        self.args.iter().flat_map(Pattern::variables).collect()
    }
}

impl Goal {
    /// Each occurrence of a variable.
    pub fn variables(&self) -> Vec<usize> {
        let within = |goals: &[Goal]| goals.iter().flat_map(Goal::variables).collect::<Vec<_>>();
        let patterns = match &self.kind {
            Kind::Unify(one, other) | Kind::Differ(one, other) | Kind::Embed(one, other) => {
                vec![one, other]
            }
            Kind::Is(result, sum) => vec![result, &sum.written],
            Kind::Compare(_, left, right) => vec![&left.written, &right.written],
            Kind::Near(one, other, reach) => vec![one, other, &reach.written],
            Kind::Apart(one, other, gap) => vec![one, other, gap],
            Kind::Lookup(literal) | Kind::Add(literal) => return literal.variables(),
            Kind::Absent(goals) => return within(goals),
            Kind::All(item, goals, list) => {
                return [item.variables(), within(goals), list.variables()].concat();
            }
            Kind::Call(goal, _) => vec![goal],
        };
        patterns.into_iter().flat_map(Pattern::variables).collect()
    }

    /// The variables that have values after it.
    pub fn settles(&self) -> Vec<usize> {
        match &self.kind {
            Kind::Absent(_) => Vec::new(),
            Kind::All(_, _, list) => list.variables(),
            Kind::Call(_, bindable) => bindable.clone(),
            _ => self.variables(),
        }
    }
}
