//! Reads the resolved arguments of builtins, and raises the ISO error for one of the wrong kind.

use std::borrow::Cow;

use crate::engine::arithmetic::Number;
use crate::engine::error::{Raise, Raising};
use crate::engine::store::{Atom, Cell, Heap, Shape, Tag};

pub fn atom(term: Cell) -> Raising<Atom> {
    term.as_atom().ok_or_else(|| Raise::expected("atom", term))
}

#[inline]
pub fn integer(heap: &Heap, term: Cell) -> Raising<i64> {
    term.as_small()
        .map_or_else(|| boxed_integer(heap, term), Ok)
}

#[cold]
fn boxed_integer(heap: &Heap, term: Cell) -> Raising<i64> {
    match heap.as_number(term) {
        Some(Number::Integer(value)) => Ok(value),
        Some(Number::Big(_)) => Err(Raise::representation("int64_t")),
        _ => Err(Raise::expected("integer", term)),
    }
}

pub fn natural(heap: &Heap, term: Cell) -> Raising<usize> {
    usize::try_from(integer(heap, term)?).map_err(|_| Raise::expected("not_less_than_zero", term))
}

/// The character that a one-letter atom names.
pub fn character(term: Cell) -> Raising<char> {
    let only = term.as_atom().and_then(|atom| atom.name().parse().ok());
    only.ok_or_else(|| Raise::expected("character", term))
}

pub fn character_code(heap: &Heap, term: Cell) -> Raising<char> {
    let code = u32::try_from(integer(heap, term)?)
        .ok()
        .and_then(char::from_u32);
    code.ok_or_else(|| Raise::representation("character_code"))
}

/// The resolved elements of a proper list.
pub fn list(heap: &Heap, term: Cell) -> Raising<Vec<Cell>> {
    let mut items = Vec::with_capacity(16);
    match heap.walk_list(term, |item| items.push(item)) {
        Cell::NIL => Ok(items),
        end if end.is_variable() => Err(Raise::instantiation()),
        _ => Err(Raise::expected("list", term)),
    }
}

/// The text of an atom, a number or a string.
#[inline]
pub fn atomic_text(heap: &Heap, term: Cell) -> Option<Cow<'_, str>> {
    match heap.shape(term) {
        Shape::Atom(atom) => Some(atom.name().into()),
        Shape::Number(Number::Integer(number)) => Some(number.to_string().into()),
        Shape::String(text) => Some(text.into()),
        Shape::Number(number) => Some(number.to_string().into()),
        Shape::Variable | Shape::Compound(..) => None,
    }
}

/// The text of anything atomic, or of a list of characters or codes.
pub fn text(heap: &Heap, term: Cell) -> Raising<Cow<'_, str>> {
    if term.tag() == Tag::List {
        return spelt_text(heap, term);
    }
    atomic_text(heap, term).ok_or_else(|| Raise::expected("atom", term))
}

/// Like [`text`], but `[]` is the empty list, and so the empty text.
pub fn spelt_text(heap: &Heap, term: Cell) -> Raising<Cow<'_, str>> {
    atomic_text(heap, term)
        .filter(|_| term != Cell::NIL)
        .map_or_else(|| listed_text(heap, term), Ok)
}

/// The text of a list of characters, of a list of codes, or of a string.
pub fn listed_text(heap: &Heap, term: Cell) -> Raising<Cow<'_, str>> {
    if let Some(text) = heap.as_string(term) {
        return Ok(text.into());
    }
    let items = list(heap, term)?;
    let has_codes = items
        .first()
        .is_some_and(|first| first.as_small().is_some());
    let mut text = String::with_capacity(items.len());
    for item in items {
        text.push(if has_codes {
            character_code(heap, item)?
        } else {
            character(item)?
        });
    }
    Ok(text.into())
}

/// The name and the resolved value of each `name(Value)` in a list of options.
pub fn options(
    heap: &Heap,
    term: Cell,
    domain: &'static str,
) -> Raising<Vec<(&'static str, Cell)>> {
    let option = |item| match heap.compound(item) {
        Some((functor, &[value])) => Ok((functor.name(), heap.resolve(value))),
        _ => Err(Raise::domain(domain, item)),
    };
    list(heap, term)?.into_iter().map(option).collect()
}
