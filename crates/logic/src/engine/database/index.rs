//! Chains of clauses that share a key at one argument.

use rustc_hash::FxHashMap;

use super::procedure::{End, RowNumber};
use crate::engine::store::{Cell, Heap};

/// Ends a chain.
pub const NO_ROW: RowNumber = RowNumber::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Chain {
    pub first: RowNumber,
    last: RowNumber,
    /// Counts living rows only.
    pub length: u32,
}

impl Default for Chain {
    fn default() -> Self {
        Self {
            first: NO_ROW,
            last: NO_ROW,
            length: 0,
        }
    }
}

/// Every row is in one chain, and each chain is in clause order.
#[derive(Clone, Debug, Default)]
pub struct Index {
    keyed: FxHashMap<Cell, Chain>,
    /// The rows that have a variable at this argument.
    pub open: Chain,
    pub next: Vec<RowNumber>,
}

impl Index {
    #[inline]
    pub fn chain(&self, key: Cell) -> Chain {
        self.keyed.get(&key).copied().unwrap_or_default()
    }

    pub fn add(&mut self, row: RowNumber, key: Option<Cell>, end: End) {
        self.next
            .resize(self.next.len().max(row as usize + 1), NO_ROW);
        let chain = key.map_or(&mut self.open, |key| self.keyed.entry(key).or_default());
        chain.length += 1;
        if chain.first == NO_ROW {
            (chain.first, chain.last) = (row, row);
        } else if end == End::Front {
            self.next[row as usize] = std::mem::replace(&mut chain.first, row);
        } else {
            self.next[std::mem::replace(&mut chain.last, row) as usize] = row;
        }
    }

    /// Notes that a row with this key has died. It stays linked for the calls that are under way,
    /// but new ones start at the first living row.
    pub fn forget(&mut self, key: Option<Cell>, is_dead: impl Fn(RowNumber) -> bool) {
        let chain = key.map_or(&mut self.open, |key| self.keyed.entry(key).or_default());
        chain.length -= 1;
        while chain.first != NO_ROW && is_dead(chain.first) {
            chain.first = self.next[chain.first as usize];
        }
    }
}

/// A place among the clauses that may match a call. It sees them as they were when the call began.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub(super) argument: Option<u16>,
    pub(super) keyed: RowNumber,
    pub(super) open: RowNumber,
    pub(super) generation: u64,
}

/// The bound arguments of a call, with their keys.
#[derive(Default)]
pub struct Filter(pub(super) Vec<(usize, Cell)>);

impl Filter {
    /// Resolves `args` in place, and notes their keys.
    #[inline(always)]
    pub fn fill(&mut self, heap: &Heap, args: &mut [Cell]) {
        self.0.clear();
        for (position, arg) in args.iter_mut().enumerate() {
            *arg = heap.resolve(*arg);
            if let Some(key) = heap.key(*arg) {
                self.0.push((position, key));
            }
        }
    }
}
