//! The stack of frames, which also holds the arguments that choice points save.

use super::Machine;
use crate::engine::code::{Address, Slot};
use crate::engine::store::Cell;

/// A frame starts with its parent, the parent's continuation, and its own end.
const HEADER: usize = 3;
/// The stack grows by this many words more than it needs, so that few calls have to grow it.
const SPARE: usize = 1 << 9;

pub struct Stack {
    /// Only ever grows while a query runs. Words beyond the top are stale.
    pub words: Vec<Cell>,
    pub frame: usize,
    /// What lies below here belongs to a choice point, and must not be overwritten.
    pub floor: usize,
}

impl Stack {
    /// Holds one empty frame, which is its own parent.
    pub fn new() -> Self {
        let words = vec![Cell(0), Address::exit(true).to_word(), Cell(HEADER as u64)];
        Self {
            words,
            frame: 0,
            floor: HEADER,
        }
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> Cell {
        self.words[position]
    }

    #[inline(always)]
    pub fn set(&mut self, position: usize, word: Cell) {
        self.words[position] = word;
    }

    #[inline(always)]
    pub fn reserve(&mut self, end: usize) {
        if end > self.words.len() {
            self.grow(end);
        }
    }

    #[cold]
    fn grow(&mut self, end: usize) {
        self.words.resize(end + SPARE, Cell(0));
    }

    #[inline(always)]
    pub fn position(frame: usize, slot: Slot) -> usize {
        frame + HEADER + usize::from(slot)
    }

    /// The frame that `frame` returns to, and where that resumes.
    #[inline(always)]
    pub fn parent(&self, frame: usize) -> (usize, Address) {
        (
            self.get(frame).0 as usize,
            Address::from_word(self.get(frame + 1)),
        )
    }

    #[inline(always)]
    fn end(&self, frame: usize) -> usize {
        self.get(frame + 2).0 as usize
    }

    pub fn size(&self, frame: usize) -> Slot {
        (self.end(frame) - frame - HEADER) as Slot
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn stack_top(&self) -> usize {
        self.stack.end(self.stack.frame).max(self.stack.floor)
    }

    #[inline(always)]
    pub(super) fn allocate(&mut self, size: Slot) {
        let frame = self.stack_top();
        let end = Stack::position(frame, size);
        self.stack.reserve(end);
        self.stack.set(frame, Cell(self.stack.frame as u64));
        self.stack.set(frame + 1, self.continuation.to_word());
        self.stack.set(frame + 2, Cell(end as u64));
        self.stack.frame = frame;
    }

    #[inline(always)]
    pub(super) fn deallocate(&mut self) {
        (self.stack.frame, self.continuation) = self.stack.parent(self.stack.frame);
    }

    #[inline(always)]
    pub(super) fn slot(&self, slot: Slot) -> Cell {
        self.stack.get(Stack::position(self.stack.frame, slot))
    }

    #[inline(always)]
    pub(super) fn set_slot(&mut self, slot: Slot, value: Cell) {
        self.stack
            .set(Stack::position(self.stack.frame, slot), value);
    }
}
