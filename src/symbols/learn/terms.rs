//! The terms that learned clauses are made of, and how they are printed.

use crate::logic::syntax::{Term, TermRef, Variable, WriteOptions, write_term};

pub fn goal(name: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
    Term::compound(name, arguments)
}

/// The variable that a learned clause has for its frame.
pub fn frame() -> Term {
    Term::variable("Frame")
}

/// A whole number has no decimal point.
pub fn number(value: f64) -> Term {
    if value.fract() == 0.0 {
        Term::integer(value as i64)
    } else {
        Term::float(value)
    }
}

pub fn written(term: &Term) -> String {
    write_term(term.root(), &WriteOptions::listing())
}

/// The names of its variables from left to right, each as often as it stands.
pub fn variables(term: &Term) -> impl Iterator<Item = &str> {
    let parts = term.root().subterms();
    parts.filter_map(|part| Some(part.as_variable()?.name))
}

/// A copy with another term for each variable.
pub fn substituted(term: TermRef<'_>, value: &impl Fn(Variable<'_>) -> Term) -> Term {
    match (term.as_variable(), term.functor()) {
        (Some(variable), _) => value(variable),
        (_, Some((name, 1..))) => goal(name, term.args().map(|one| substituted(one, value))),
        _ => term.to_term(),
    }
}
