//! Walks over one term, which end even when it is cyclic.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cell::{Cell, Tag};
use super::heap::Heap;

/// Remembers what a walk has met, but only once the walk is longer than any tree in the heap.
/// So ordinary terms pay for a counter, and cyclic or heavily shared ones for a set.
pub struct Visits<Key> {
    unrecorded: usize,
    seen: Option<FxHashSet<Key>>,
}

impl<Key: Hash + Eq> Visits<Key> {
    pub fn new(heap: &Heap) -> Self {
        Self {
            unrecorded: heap.top(),
            seen: None,
        }
    }

    #[inline]
    pub fn is_new(&mut self, key: Key) -> bool {
        if self.unrecorded == 0 {
            return self.seen.get_or_insert_default().insert(key);
        }
        self.unrecorded -= 1;
        true
    }
}

/// The arguments of two compounds that remain to be walked in step.
#[derive(Default)]
pub struct ArgumentPairs {
    /// The next address on either side, and how many arguments are left.
    current: (usize, usize, usize),
    outer: SmallVec<[(usize, usize, usize); 8]>,
}

impl ArgumentPairs {
    #[inline(always)]
    pub fn push(&mut self, left: usize, right: usize, count: usize) {
        if self.current.2 > 0 {
            self.outer.push(self.current);
        }
        self.current = (left, right, count);
    }

    #[inline(always)]
    pub fn next(&mut self, heap: &Heap) -> Option<(Cell, Cell)> {
        let (left, right, count) = if self.current.2 > 0 {
            self.current
        } else {
            self.outer.pop()?
        };
        self.current = (left + 1, right + 1, count - 1);
        Some((heap.resolve(heap.get(left)), heap.resolve(heap.get(right))))
    }
}

impl Heap {
    /// The resolved subterms, parents first and from left to right.
    pub fn subterms(&self, term: Cell) -> impl Iterator<Item = Cell> {
        let mut pending = SmallVec::<[Cell; 16]>::from_slice(&[term]);
        let mut visits = Visits::new(self);
        std::iter::from_fn(move || {
            let term = self.resolve(pending.pop()?);
            if let Some((_, args)) = self.compound(term)
                && visits.is_new(term)
            {
                pending.extend(args.iter().rev().copied());
            }
            Some(term)
        })
    }

    /// Each unbound variable once, in order of appearance.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        let mut seen = FxHashSet::default();
        self.subterms(term)
            .filter(|cell| cell.is_variable() && seen.insert(*cell))
            .collect()
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        !self.subterms(term).any(Cell::is_variable)
    }

    pub fn is_cyclic(&self, term: Cell) -> bool {
        if self.subterms(term).nth(self.top()).is_none() {
            return false;
        }
        let mut is_open = FxHashMap::default();
        let mut pending = vec![(self.resolve(term), true)];
        while let Some((term, entering)) = pending.pop() {
            let Some((_, args)) = self.compound(term) else {
                continue;
            };
            match is_open.get(&term) {
                Some(true) if entering => return true,
                Some(false) => continue,
                _ => is_open.insert(term, entering),
            };
            if entering {
                pending.push((term, false));
                pending.extend(args.iter().map(|&arg| (self.resolve(arg), true)));
            }
        }
        false
    }

    /// Passes each element of a list to `visit`, and returns what ends the list: `[]`, a variable,
    /// some other term, or a list cell if the list is cyclic.
    #[inline]
    pub fn walk_list(&self, list: Cell, mut visit: impl FnMut(Cell)) -> Cell {
        let mut rest = self.resolve(list);
        for _ in 0..self.top() {
            if rest.tag() != Tag::List {
                break;
            }
            visit(self.resolve(self.get(rest.address())));
            rest = self.resolve(self.get(rest.address() + 1));
        }
        rest
    }
}
