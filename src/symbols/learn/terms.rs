//! The terms that learned clauses are made of, and how they are printed.

use crate::logic::syntax::{Term, WriteOptions, write_term};

pub fn goal(name: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
    Term::compound(name, arguments)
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
