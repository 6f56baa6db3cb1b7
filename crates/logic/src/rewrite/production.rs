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
pub enum GoalKind {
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
    pub kind: GoalKind,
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
            GoalKind::Unify(one, other)
            | GoalKind::Differ(one, other)
            | GoalKind::Embed(one, other) => {
                vec![one, other]
            }
            GoalKind::Is(result, sum) => vec![result, &sum.written],
            GoalKind::Compare(_, left, right) => vec![&left.written, &right.written],
            GoalKind::Near(one, other, reach) => vec![one, other, &reach.written],
            GoalKind::Apart(one, other, gap) => vec![one, other, gap],
            GoalKind::Lookup(literal) | GoalKind::Add(literal) => return literal.variables(),
            GoalKind::Absent(goals) => return within(goals),
            GoalKind::All(item, goals, list) => {
                return [item.variables(), within(goals), list.variables()].concat();
            }
            GoalKind::Call(goal, _) => vec![goal],
        };
        patterns.into_iter().flat_map(Pattern::variables).collect()
    }

    /// The variables that have values after it.
    pub fn settles(&self) -> Vec<usize> {
        match &self.kind {
            GoalKind::Absent(_) => Vec::new(),
            GoalKind::All(_, _, list) => list.variables(),
            GoalKind::Call(_, bindable) => bindable.clone(),
            _ => self.variables(),
        }
    }
}
