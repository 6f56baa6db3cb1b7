//! Clauses as the planner reads them: with each variable replaced by a register.

use rustc_hash::FxHashMap;

use super::Unplannable;
use super::step::Register;
use crate::syntax::{CONS, NIL, Term, TermRef, View};

/// Terms nest no deeper in a planned clause. A list is as deep as it is long.
const DEEPEST_TERM: usize = 200;

/// The clauses that a plan may unfold, by name and arity.
#[derive(Clone, Debug, Default)]
pub struct Definitions(FxHashMap<(String, usize), Clauses>);

#[derive(Clone, Debug, Default)]
struct Clauses {
    all: Vec<Term>,
    /// The positions of those whose first argument is each atom, and of the rest.
    by_atom: FxHashMap<String, Vec<usize>>,
    others: Vec<usize>,
}

impl Clauses {
    fn push(&mut self, clause: Term) {
        let first = clause.root().head_and_body().0.args().next();
        match first.and_then(TermRef::as_atom) {
            Some(atom) => self
                .by_atom
                .entry(atom.to_owned())
                .or_default()
                .push(self.all.len()),
            None => self.others.push(self.all.len()),
        }
        self.all.push(clause);
    }
}

impl Definitions {
    /// Adds the clauses of one source. They replace earlier definitions of the same predicates.
    pub fn define(&mut self, clauses: impl IntoIterator<Item = Term>) {
        let mut fresh = Self::default();
        for clause in clauses {
            if let Some((name, arity)) = clause.root().head_and_body().0.functor() {
                fresh
                    .0
                    .entry((name.to_owned(), arity))
                    .or_default()
                    .push(clause);
            }
        }
        self.0.extend(fresh.0);
    }

    pub fn clauses(&self, name: &str, arity: usize) -> Option<&[Term]> {
        self.0
            .get(&(name.to_owned(), arity))
            .map(|clauses| &clauses.all[..])
    }

    /// The clauses whose heads may match a call, in order. A rules file has anchors by the thousand.
    pub fn clauses_for(&self, name: &str, args: &[Pattern]) -> Option<Vec<&Term>> {
        let clauses = self.0.get(&(name.to_owned(), args.len()))?;
        let Some((atom, [])) = args.first().and_then(Pattern::functor) else {
            return Some(clauses.all.iter().collect());
        };
        let own = clauses.by_atom.get(atom).into_iter().flatten();
        let mut positions: Vec<usize> = own.chain(&clauses.others).copied().collect();
        positions.sort_unstable();
        Some(positions.into_iter().map(|at| &clauses.all[at]).collect())
    }
}

#[derive(Clone, Debug)]
pub enum Pattern<'a> {
    Variable(Register),
    Atomic(TermRef<'a>),
    Compound(&'a str, Vec<Pattern<'a>>),
}

impl<'a> Pattern<'a> {
    /// `term`, with what `variable` gives for the index of each of its variables.
    pub fn of(
        term: TermRef<'a>,
        variable: &mut impl FnMut(usize) -> Self,
    ) -> Result<Self, Unplannable> {
        Self::within(term, variable, DEEPEST_TERM)
    }

    fn within(
        term: TermRef<'a>,
        variable: &mut impl FnMut(usize) -> Self,
        depth: usize,
    ) -> Result<Self, Unplannable> {
        let depth = depth.checked_sub(1).ok_or(Unplannable)?;
        Ok(match (term.as_variable(), term.view()) {
            (Some(own), _) => variable(own.index),
            (_, View::Compound(name, args)) => Self::Compound(
                name,
                args.map(|arg| Self::within(arg, variable, depth))
                    .collect::<Result<_, _>>()?,
            ),
            _ => Self::Atomic(term),
        })
    }

    /// The name and arguments of a goal.
    pub fn functor(&self) -> Option<(&'a str, &[Self])> {
        match self {
            Self::Variable(_) => None,
            Self::Atomic(term) => term.as_atom().map(|name| (name, &[][..])),
            Self::Compound(name, args) => Some((name, args)),
        }
    }

    /// The variables and constants within, from left to right. The end of a list is none.
    pub fn leaves<'s>(&'s self, leaves: &mut Vec<&'s Self>) {
        match self {
            Self::Compound(_, args) => args.iter().for_each(|arg| arg.leaves(leaves)),
            Self::Atomic(term) if term.as_atom() == Some(NIL) => {}
            _ => leaves.push(self),
        }
    }

    /// The number of its subterms.
    pub fn size(&self) -> usize {
        match self {
            Self::Compound(_, args) => 1 + args.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    pub fn all_variables(&self, test: &impl Fn(Register) -> bool) -> bool {
        match self {
            Self::Variable(register) => test(*register),
            Self::Atomic(_) => true,
            Self::Compound(_, args) => args.iter().all(|arg| arg.all_variables(test)),
        }
    }

    pub fn list_items(&self) -> Result<Vec<&Self>, Unplannable> {
        let (mut items, mut rest) = (Vec::new(), self);
        loop {
            match rest.functor() {
                Some((NIL, [])) => return Ok(items),
                Some((CONS, [item, tail])) => {
                    items.push(item);
                    rest = tail;
                }
                _ => return Err(Unplannable),
            }
        }
    }
}

/// Matches the terms of a clause's head against a call's arguments, as far as is known beforehand.
pub struct Head<'a> {
    /// What each of the clause's variables stands for.
    pub variables: Vec<Option<Pattern<'a>>>,
    /// Pairs that can only be unified when the plan runs.
    pub equations: Vec<(Pattern<'a>, TermRef<'a>)>,
}

impl<'a> Head<'a> {
    /// Whether `own` may match `given`.
    pub fn matches(&mut self, own: TermRef<'a>, given: &Pattern<'a>) -> bool {
        match (own.as_variable(), given) {
            (Some(variable), _) if self.variables[variable.index].is_none() => {
                self.variables[variable.index] = Some(given.clone());
                true
            }
            (Some(_), _) | (_, Pattern::Variable(_)) => {
                self.equations.push((given.clone(), own));
                true
            }
            (None, Pattern::Atomic(term)) => {
                own.args().len() == 0 && own.to_string() == term.to_string()
            }
            (None, Pattern::Compound(name, args)) => {
                own.functor() == Some((name, args.len()))
                    && own
                        .args()
                        .zip(args)
                        .all(|(own, given)| self.matches(own, given))
            }
        }
    }
}
