//! Binding and unification, and the record that lets backtracking undo them.

use super::cell::{Cell, Tag};
use super::heap::Heap;
use super::walk::{ArgumentPairs, Visits};

/// What a heap cell held before it was changed.
#[derive(Clone, Copy)]
pub struct Change {
    pub address: usize,
    pub before: Cell,
}

impl Change {
    pub fn is_binding(self) -> bool {
        self.before == Cell::new(Tag::Reference, self.address)
    }
}

#[derive(Default)]
pub struct Trail {
    pub changes: Vec<Change>,
    /// Cells from here up vanish on backtracking, so their changes need no record.
    pub boundary: usize,
}

impl Trail {
    /// Binds an unbound variable.
    #[inline(always)]
    pub fn bind(&mut self, heap: &mut Heap, variable: Cell, value: Cell) {
        self.change(heap, variable.address(), variable, value);
    }

    /// Overwrites any cell until backtracking.
    pub fn assign(&mut self, heap: &mut Heap, address: usize, value: Cell) {
        self.change(heap, address, heap.get(address), value);
    }

    #[inline(always)]
    fn change(&mut self, heap: &mut Heap, address: usize, before: Cell, value: Cell) {
        // SAFETY: `assign` has just read the cell, and a variable is known to be unbound only by reading it.
        unsafe { heap.set_unchecked(address, value) };
        if address < self.boundary {
            self.changes.push(Change { address, before });
        }
    }

    #[inline(always)]
    pub fn undo_to(&mut self, heap: &mut Heap, length: usize) {
        while self.changes.len() > length
            && let Some(change) = self.changes.pop()
        {
            heap.set(change.address, change.before);
        }
    }

    /// Unifies a term with an atom or a small integer.
    #[inline(always)]
    pub fn unify_constant(&mut self, heap: &mut Heap, term: Cell, constant: Cell) -> bool {
        let term = heap.resolve(term);
        if term.is_variable() {
            self.bind(heap, term, constant);
            return true;
        }
        term == constant
    }

    #[inline(always)]
    pub fn unify(&mut self, heap: &mut Heap, left: Cell, right: Cell) -> bool {
        let (left, right) = (heap.resolve(left), heap.resolve(right));
        self.unify_at_once(heap, left, right)
            .unwrap_or_else(|| self.unify_pointers(heap, left, right))
    }

    /// The result, unless it depends on what two pointers lead to.
    #[inline(always)]
    fn unify_at_once(&mut self, heap: &mut Heap, left: Cell, right: Cell) -> Option<bool> {
        if left == right {
            return Some(true);
        }
        // The younger of two variables is bound, because it less often needs a record.
        if left.is_variable() && !(right.is_variable() && right.address() > left.address()) {
            self.bind(heap, left, right);
        } else if right.is_variable() {
            self.bind(heap, right, left);
        } else {
            return (left.tag() != right.tag() || !left.is_pointer()).then_some(false);
        }
        Some(true)
    }

    /// Most compounds differ or are done with at their first layer, which needs no stack.
    #[inline(never)]
    fn unify_pointers(&mut self, heap: &mut Heap, left: Cell, right: Cell) -> bool {
        let (Some((functor, ours)), Some((other, theirs))) =
            (heap.layout(left), heap.layout(right))
        else {
            return heap.boxed(left) == heap.boxed(right);
        };
        if functor != other {
            return false;
        }
        for at in 0..functor.arity() {
            let (left, right) = (
                heap.resolve(heap.get(ours + at)),
                heap.resolve(heap.get(theirs + at)),
            );
            if !self
                .unify_at_once(heap, left, right)
                .unwrap_or_else(|| self.unify_deeply(heap, left, right))
            {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn unify_deeply(&mut self, heap: &mut Heap, mut left: Cell, mut right: Cell) -> bool {
        let mut pairs = ArgumentPairs::default();
        let mut visits = Visits::new(heap);
        loop {
            match (heap.layout(left), heap.layout(right)) {
                (Some((functor, ours)), Some((other, theirs))) if functor == other => {
                    if visits.is_new((left, right)) {
                        pairs.push(ours, theirs, functor.arity());
                    }
                }
                _ if left.tag() == Tag::Boxed && heap.boxed(left) == heap.boxed(right) => {}
                _ => return false,
            }
            loop {
                let Some(pair) = pairs.next(heap) else {
                    return true;
                };
                (left, right) = pair;
                match self.unify_at_once(heap, left, right) {
                    Some(true) => {}
                    Some(false) => return false,
                    None => break,
                }
            }
        }
    }
}
