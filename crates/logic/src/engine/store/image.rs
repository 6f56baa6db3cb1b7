//! Copying terms out of a heap and back.
//!
//! An image is a small heap whose first cells are its roots. Variants have equal images.

use rustc_hash::FxHashMap;

use super::cell::{Cell, Tag};
use super::heap::Heap;
use crate::engine::error::{Raise, Raising};

/// The most cells that a shared term may take when it is unfolded into a tree.
const LARGEST_TREE: usize = 1 << 26;

impl Heap {
    /// Appends a copy of `roots`, with fresh variables, to `target`.
    pub fn copy_to(&self, roots: &[Cell], target: &mut Heap) {
        if !self.copy_within(self.top() + roots.len(), false, roots, target) {
            self.copy_within(usize::MAX, true, roots, target);
        }
    }

    /// Like [`Heap::copy_to`], but no part of the copy is shared, and cyclic terms are refused.
    pub fn unfold_to(&self, roots: &[Cell], target: &mut Heap) -> Raising<()> {
        if self.copy_within(self.top() + roots.len(), false, roots, target) {
            Ok(())
        } else if roots.iter().any(|&root| self.is_cyclic(root)) {
            Err(Raise::representation("acyclic_term"))
        } else if self.copy_within(LARGEST_TREE, false, roots, target) {
            Ok(())
        } else {
            Err(Raise::out_of_memory())
        }
    }

    pub fn image(&self, roots: &[Cell]) -> Heap {
        let mut image = Heap::default();
        self.copy_to(roots, &mut image);
        image
    }

    /// Copies breadth first, using the copy as the queue. Gives up past `limit` cells.
    fn copy_within(&self, limit: usize, share: bool, roots: &[Cell], target: &mut Heap) -> bool {
        let start = target.top();
        let mut copies = FxHashMap::default();
        target.cells.extend_from_slice(roots);
        let mut scan = start;
        while scan < target.top() {
            let cell = self.resolve(target.get(scan));
            let copy = if cell.tag() == Tag::Header {
                scan += cell.raw_words() + 1;
                continue;
            } else if !cell.is_pointer() {
                cell
            } else if cell.is_variable() {
                *copies.entry(cell).or_insert(cell.moved_to(scan))
            } else if share {
                *copies
                    .entry(cell)
                    .or_insert_with(|| self.copy_block(cell, target))
            } else if target.top() - start <= limit {
                self.copy_block(cell, target)
            } else {
                target.cells.truncate(start);
                return false;
            };
            target.set(scan, copy);
            scan += 1;
        }
        true
    }

    #[inline]
    fn copy_block(&self, pointer: Cell, target: &mut Heap) -> Cell {
        let copy = pointer.moved_to(target.top());
        target
            .cells
            .extend(self.block(pointer).map(|address| self.get(address)));
        copy
    }

    /// The addresses that a pointer covers.
    #[inline]
    pub fn block(&self, pointer: Cell) -> std::ops::Range<usize> {
        let start = pointer.address();
        match self.layout(pointer) {
            Some((functor, first)) => start..first + functor.arity(),
            None if pointer.is_variable() => start..start + 1,
            None => start..start + 1 + self.get(start).raw_words(),
        }
    }

    /// Appends an image, and returns the address of its first root.
    pub fn load(&mut self, image: &[Cell]) -> usize {
        let base = self.top();
        let mut raw_words = 0;
        self.cells.extend(image.iter().map(|&cell| {
            if raw_words > 0 {
                raw_words -= 1;
            } else if cell.is_pointer() {
                return Cell(cell.0 + 8 * base as u64);
            } else if cell.tag() == Tag::Header {
                raw_words = cell.raw_words();
            }
            cell
        }));
        base
    }

    /// Appends an image, and returns its first root.
    pub fn load_term(&mut self, image: &[Cell]) -> Cell {
        let root = self.load(image);
        self.get(root)
    }
}
