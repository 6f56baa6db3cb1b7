//! Evaluates an expression that is known only at run time.

use smallvec::SmallVec;

use super::functions::{Binary, Function, Unary, function};
use super::number::Number;
use crate::engine::error::{Raise, Raising};
use crate::engine::store::{Cell, Functor, Heap};

/// A function that waits for the value being computed.
enum Waiting {
    Only(Unary),
    Left(&'static Binary, Cell),
    Right(&'static Binary, Number),
}

/// The value of a resolved term.
#[inline]
pub fn evaluate(heap: &mut Heap, expression: Cell) -> Raising<Number> {
    match heap.as_number(expression) {
        Some(number) => Ok(number),
        None => evaluate_compound(heap, expression),
    }
}

fn evaluate_compound(heap: &mut Heap, mut next: Cell) -> Raising<Number> {
    let mut waiting = SmallVec::<[Waiting; 8]>::new();
    loop {
        let mut value = descend(heap, next, &mut waiting)?;
        loop {
            value = match waiting.pop() {
                None => return Ok(value),
                Some(Waiting::Only(function)) => function(value)?,
                Some(Waiting::Right(function, left)) => function.apply(left, value)?,
                Some(Waiting::Left(function, right)) => match heap.resolve(right).as_small() {
                    Some(right) => function.apply(value, Number::Integer(right))?,
                    None => {
                        waiting.push(Waiting::Right(function, value));
                        next = right;
                        break;
                    }
                },
            };
        }
    }
}

/// Goes down the left edge of an expression to its first value.
fn descend(
    heap: &mut Heap,
    mut term: Cell,
    waiting: &mut SmallVec<[Waiting; 8]>,
) -> Raising<Number> {
    while waiting.len() <= heap.top() {
        term = heap.resolve(term);
        let Some((functor, args)) = heap.callable(term) else {
            return heap
                .as_number(term)
                .map_or_else(|| only_character(heap, term), Ok);
        };
        match function(functor) {
            Some(Function::Constant(constant)) => return Ok(constant()),
            Some(Function::Unary(function)) => waiting.push(Waiting::Only(*function)),
            Some(Function::Binary(function)) => waiting.push(Waiting::Left(function, args[1])),
            None if functor == Functor::LIST => return only_character(heap, term),
            None => return Err(Raise::expected("evaluable", heap.indicator(functor))),
        }
        term = args[0];
    }
    Err(Raise::representation("acyclic_term"))
}

/// `"a"` and `[0'a]` stand for the code of their one character.
fn only_character(heap: &Heap, term: Cell) -> Raising<Number> {
    let code_of = |text: &str| text.parse::<char>().ok().map(|only| only as i64);
    let code = match heap.args_of(term, Functor::LIST) {
        Some([only, Cell::NIL]) => only.as_small().or_else(|| code_of(only.as_atom()?.name())),
        _ => heap.as_string(term).and_then(code_of),
    };
    code.map(Number::Integer)
        .ok_or_else(|| Raise::expected("evaluable", term))
}
