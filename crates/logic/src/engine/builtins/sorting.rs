//! Sorting in the standard order of terms.

use super::arguments::{atom, list, natural};
use super::{Args, Builtin, Outcome, simple};
use crate::engine::error::{Raise, Raising};
use crate::engine::machine::Machine;
use crate::engine::store::{Cell, Functor, Heap};

pub const BUILTINS: &[Builtin] = &[
    simple("sort", 2, |machine, [items, sorted, ..]| {
        sort(machine, Key::Whole, "@<", items, sorted)
    }),
    simple("msort", 2, |machine, [items, sorted, ..]| {
        sort(machine, Key::Whole, "@=<", items, sorted)
    }),
    simple("keysort", 2, |machine, [items, sorted, ..]| {
        sort(machine, Key::OfPair, "@=<", items, sorted)
    }),
    simple("sort", 4, sort_on),
];

#[derive(Clone, Copy)]
enum Key {
    Whole,
    OfPair,
    Argument(usize),
}

impl Key {
    fn of(self, heap: &Heap, item: Cell) -> Raising<Cell> {
        match (self, heap.compound(item)) {
            (Key::Whole, _) => Ok(item),
            (Key::OfPair, Some((Functor::PAIR, args))) => Ok(heap.resolve(args[0])),
            (Key::OfPair, _) => Err(Raise::expected("pair", item)),
            (Key::Argument(index), Some((_, args))) => args
                .get(index)
                .map(|&key| heap.resolve(key))
                .ok_or_else(|| Raise::existence("argument", item)),
            (Key::Argument(_), None) => Err(Raise::expected("compound", item)),
        }
    }
}

fn sort_on(machine: &mut Machine, [key, order, items, sorted, _]: Args) -> Outcome {
    let key = natural(&machine.heap, key)?
        .checked_sub(1)
        .map_or(Key::Whole, Key::Argument);
    match atom(order)?.name() {
        name @ ("@<" | "@=<" | "@>" | "@>=") => sort(machine, key, name, items, sorted),
        _ => Err(Raise::domain("order", order)),
    }
}

fn sort(machine: &mut Machine, key: Key, order: &str, items: Cell, sorted: Cell) -> Outcome {
    let heap = &machine.heap;
    let items = list(heap, items)?;
    let mut keyed = Vec::with_capacity(items.len());
    for item in items {
        keyed.push((key.of(heap, item)?, item));
    }
    if order.contains('>') {
        keyed.sort_by(|left, right| heap.compare(right.0, left.0));
    } else if keyed.iter().all(|(key, _)| key.as_small().is_some()) {
        // The tag is the same for all, so the words order as their values do, and without a branch.
        keyed.sort_by_key(|(key, _)| key.0 as i64);
    } else {
        keyed.sort_by(|left, right| heap.compare(left.0, right.0));
    }
    if !order.contains('=') {
        keyed.dedup_by(|later, earlier| heap.identical(later.0, earlier.0));
    }
    Ok(machine.unify_list(sorted, keyed.into_iter().map(|(_, item)| item)))
}
