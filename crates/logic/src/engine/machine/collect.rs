//! The garbage collector. It marks cells and slides them down, which keeps their order, so choice
//! points still part old cells from new ones, and variables compare as before.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::frame::Stack;
use super::{MEMORY_LIMIT, Machine, ROOTS};
use crate::engine::store::{Cell, Change, Heap, Tag};

/// The heap grows by at least this many cells between collections. They fit in the cache.
pub const SMALLEST_HEAP: usize = 1 << 17;

struct Marks {
    bits: Vec<u64>,
    /// How many cells are marked below each word of `bits`.
    below: Vec<usize>,
    pending: Vec<Cell>,
}

impl Marks {
    fn new(heap: &Heap) -> Self {
        Self {
            bits: vec![0; heap.top() / 64 + 1],
            below: Vec::new(),
            pending: Vec::new(),
        }
    }

    fn contains(&self, address: usize) -> bool {
        self.bits[address / 64] >> (address % 64) & 1 == 1
    }

    fn mark(&mut self, heap: &Heap, root: Cell) {
        self.pending.extend(root.is_pointer().then_some(root));
        while let Some(pointer) = self.pending.pop() {
            // Either half of a list cell may have been reached alone, through a variable.
            if pointer.tag() != Tag::List && self.contains(pointer.address()) {
                continue;
            }
            for address in heap.block(pointer).rev() {
                let cell = heap.get(address);
                if cell.is_pointer() && pointer.tag() != Tag::Boxed && !self.contains(address) {
                    self.pending.push(cell);
                }
                self.bits[address / 64] |= 1 << (address % 64);
            }
        }
    }

    fn count(&mut self) {
        let mut total = 0;
        for word in &self.bits {
            self.below.push(total);
            total += word.count_ones() as usize;
        }
    }

    fn new_address(&self, address: usize) -> usize {
        let earlier = self.bits[address / 64] & ((1 << (address % 64)) - 1);
        self.below[address / 64] + earlier.count_ones() as usize
    }

    fn forward(&self, cell: Cell) -> Cell {
        if cell.is_pointer() {
            cell.moved_to(self.new_address(cell.address()))
        } else {
            cell
        }
    }

    fn slide(&self, heap: &mut Heap) {
        let (mut top, mut raw_words) = (0, 0);
        for (index, mut word) in self.bits.iter().copied().enumerate() {
            while word != 0 {
                let mut cell = heap.get(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
                if raw_words > 0 {
                    raw_words -= 1;
                } else if cell.tag() == Tag::Header {
                    raw_words = cell.raw_words();
                } else {
                    cell = self.forward(cell);
                }
                heap.set(top, cell);
                top += 1;
            }
        }
        heap.cells.truncate(top);
    }
}

impl Machine<'_> {
    pub(super) fn is_due_for_collection(&self) -> bool {
        self.heap.top() + self.trail.changes.len() > self.collect_at
    }

    /// To be called after a step that may have built a term of any size.
    #[inline(always)]
    pub(super) fn watch_heap(&mut self) {
        if self.heap.top() > self.collect_at {
            self.check_soon();
        }
    }

    /// Collects at a call, when only the first `arity` registers matter.
    pub(super) fn collect(&mut self, arity: usize) {
        self.drop_needless_changes();
        let positions = self.live_stack_positions();
        let mut marks = Marks::new(&self.heap);
        let fixed = (0..ROOTS).map(|address| Cell::new(Tag::Reference, address));
        let on_stack = positions.ones().map(|position| self.stack.get(position));
        let changes = self
            .trail
            .changes
            .iter()
            .filter(|change| !change.is_binding());
        let in_registers = self.registers.first(arity).iter().copied();
        for root in fixed
            .chain(on_stack)
            .chain(changes.map(|change| change.before))
            .chain(in_registers)
        {
            marks.mark(&self.heap, root);
        }

        marks.count();
        marks.slide(&mut self.heap);
        self.registers
            .first(arity)
            .iter_mut()
            .for_each(|cell| *cell = marks.forward(*cell));
        for position in positions.ones() {
            self.stack
                .set(position, marks.forward(self.stack.get(position)));
        }
        self.retain_changes(|change, _| marks.contains(change.address));
        for change in &mut self.trail.changes {
            change.address = marks.new_address(change.address);
            change.before = marks.forward(change.before);
        }
        self.choices
            .iter_mut()
            .for_each(|choice| choice.heap = marks.new_address(choice.heap));
        self.trail.boundary = marks.new_address(self.trail.boundary);

        let kept = self.heap.top() + self.trail.changes.len();
        let room = (2 * (kept + self.stack_top())).min(MEMORY_LIMIT / 2);
        self.collect_at = kept + room.max(SMALLEST_HEAP);
    }

    /// The saved arguments, and the slots that some continuation will still read.
    fn live_stack_positions(&self) -> FixedBitSet {
        let mut positions = FixedBitSet::with_capacity(self.stack_top());
        let mut walked = positions.clone();
        let resumptions = self
            .choices
            .iter()
            .map(|choice| (choice.frame, choice.continuation));
        for (mut frame, mut resumes) in resumptions.chain([(self.stack.frame, self.continuation)]) {
            loop {
                // SAFETY: it is the continuation of a living frame or choice point.
                let slots = unsafe { resumes.live_slots() }.iter();
                slots.for_each(|&slot| positions.insert(Stack::position(frame, slot)));
                if walked.put(frame) {
                    break;
                }
                (frame, resumes) = self.stack.parent(frame);
            }
        }
        self.choices
            .iter()
            .for_each(|choice| positions.insert_range(choice.saved()));
        positions
    }

    /// Cuts leave changes to cells that no choice point knows, and of several assignments to one
    /// cell only the first will matter.
    fn drop_needless_changes(&mut self) {
        let boundaries: Vec<_> = self.choices.iter().map(|choice| choice.heap).collect();
        let mut assigned = FxHashSet::default();
        self.retain_changes(|change, choice| {
            change.address < boundaries[choice]
                && (change.is_binding() || assigned.insert((choice, change.address)))
        });
    }

    /// Filters the trail. `keep` is also told which choice point would undo the change.
    fn retain_changes(&mut self, mut keep: impl FnMut(Change, usize) -> bool) {
        let changes = &mut self.trail.changes;
        let mut kept = 0;
        for choice in 0..self.choices.len() {
            let end = self
                .choices
                .get(choice + 1)
                .map_or(changes.len(), |next| next.trail);
            for index in std::mem::replace(&mut self.choices[choice].trail, kept)..end {
                if keep(changes[index], choice) {
                    changes[kept] = changes[index];
                    kept += 1;
                }
            }
        }
        changes.truncate(kept);
    }
}
