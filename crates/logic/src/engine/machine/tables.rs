//! The answers of tabled calls, the calls that wait for more, and the order in which tables complete.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::engine::code::{Address, Slot};
use crate::engine::store::Cell;

/// Roughly what a table or a consumer takes beside its terms, in cells.
const OVERHEAD: usize = 32;
/// The same for an answer.
const ANSWER_OVERHEAD: usize = 2;

/// The answers that agree in all but their last cell. Such answers tend to be found together, so
/// a small set for each group stays in the cache where one large set would not.
struct Group {
    first_answer: u32,
    /// The high half of the hash of what they share.
    hash: u32,
    other_endings: Option<Box<FxHashSet<Cell>>>,
}

#[derive(Default)]
pub struct Table {
    /// The images of the answers, end to end.
    cells: Vec<Cell>,
    ends: Vec<u32>,
    /// How many roots each image has.
    pub width: usize,
    distinct: HashTable<Group>,
    /// Under modes: the current answer for each key, and the answers that a better one replaced.
    best: FxHashMap<Box<[Cell]>, usize>,
    replaced: FixedBitSet,
    consumers: Vec<usize>,
    /// Where it stands among the incomplete tables, while it is one.
    position: Option<usize>,
    is_abandoned: bool,
}

impl Table {
    pub fn answer(&self, number: usize) -> &[Cell] {
        image(&self.cells, &self.ends, number)
    }

    /// The first answer from `number` on that still stands.
    pub fn next_answer(&self, number: usize) -> Option<usize> {
        (number..self.ends.len()).find(|&number| !self.replaced.contains(number))
    }

    pub fn best(&self, key: &[Cell]) -> Option<&[Cell]> {
        self.best.get(key).map(|&number| self.answer(number))
    }

    pub fn is_complete(&self) -> bool {
        self.position.is_none()
    }

    /// Reserves the next number for `answer`, unless a variant of it is here already.
    fn admit(&mut self, answer: &[Cell]) -> bool {
        let Some((&ending, shared)) = answer.split_last() else {
            return self.ends.is_empty();
        };
        let hash = (FxBuildHasher.hash_one(shared) >> 32) as u32;
        let spread = |hash: u32| {
            u64::from(hash)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(26)
        };
        let first = |group: &Group| image(&self.cells, &self.ends, group.first_answer as usize);
        let is_same = |group: &Group| {
            group.hash == hash
                && first(group)
                    .split_last()
                    .is_some_and(|(_, other)| other == shared)
        };
        match self
            .distinct
            .entry(spread(hash), is_same, |group| spread(group.hash))
        {
            Entry::Occupied(mut group) => {
                first(group.get()).last() != Some(&ending)
                    && group
                        .get_mut()
                        .other_endings
                        .get_or_insert_default()
                        .insert(ending)
            }
            Entry::Vacant(vacancy) => {
                vacancy.insert(Group {
                    first_answer: self.ends.len() as u32,
                    hash,
                    other_endings: None,
                });
                true
            }
        }
    }
}

fn image<'a>(cells: &'a [Cell], ends: &[u32], number: usize) -> &'a [Cell] {
    let start = number.checked_sub(1).map_or(0, |before| ends[before]);
    &cells[start as usize..ends[number] as usize]
}

/// A call that has been suspended, to be resumed once with each answer of its table.
pub struct Consumer {
    /// The roots are the call's answer template, and then the live slots of each frame.
    pub image: Box<[Cell]>,
    /// Where each frame resumes, and its size, outermost first.
    pub frames: Box<[(Address, Slot)]>,
    pub table: usize,
    pub seen: usize,
    pub is_queued: bool,
}

/// The first of a group of tables that may depend on each other, and so complete together.
struct Leader {
    position: usize,
    /// The queue below here belongs to older groups.
    queue_start: usize,
}

#[derive(Default)]
pub struct Tables {
    by_variant: FxHashMap<Box<[Cell]>, usize>,
    pub all: Vec<Table>,
    pub incomplete: Vec<usize>,
    leaders: Vec<Leader>,
    pub consumers: Vec<Consumer>,
    /// The consumers that have answers to see.
    queue: Vec<usize>,
    pub cells: usize,
}

impl Tables {
    /// Forgets every table, unless some are being filled. While a call `is_reading` one, they are
    /// only hidden from later calls.
    pub fn clear(&mut self, is_reading: bool) {
        if !self.incomplete.is_empty() {
            return;
        }
        self.by_variant.clear();
        if !is_reading {
            *self = Self::default();
        }
    }

    /// The table for a call's image, and whether it is new, so that the caller must fill it.
    pub fn for_variant(&mut self, variant: &[Cell]) -> (usize, bool) {
        if let Some(&table) = self.by_variant.get(variant)
            && !self.all[table].is_abandoned
        {
            return (table, false);
        }
        let (table, position) = (self.all.len(), self.incomplete.len());
        self.by_variant.insert(variant.into(), table);
        self.all.push(Table {
            position: Some(position),
            ..Table::default()
        });
        self.incomplete.push(table);
        self.leaders.push(Leader {
            position,
            queue_start: self.queue.len(),
        });
        self.cells += OVERHEAD + variant.len();
        (table, true)
    }

    /// Adds an answer if it is new. With a `key`, it replaces the last answer for that key.
    pub fn add(&mut self, table: usize, key: Option<&[Cell]>, answer: &[Cell], width: usize) {
        let Some(table) = self.all.get_mut(table).filter(|table| !table.is_complete()) else {
            return;
        };
        if table.ends.is_empty() {
            table.width = width;
        }
        match key {
            _ if width != table.width => return,
            None if !table.admit(answer) => return,
            None => {}
            Some(key) => {
                if let Some(old) = table.best.insert(key.into(), table.ends.len()) {
                    table.replaced.grow_and_insert(old);
                }
            }
        }
        table.cells.extend_from_slice(answer);
        table.ends.push(table.cells.len() as u32);
        self.cells += answer.len() + ANSWER_OVERHEAD;
        for &consumer in &table.consumers {
            if !std::mem::replace(&mut self.consumers[consumer].is_queued, true) {
                self.queue.push(consumer);
            }
        }
    }

    /// Queues a consumer of an incomplete table, which joins all younger tables to that one's group.
    pub fn suspend(&mut self, consumer: Consumer) {
        let table = &mut self.all[consumer.table];
        while self
            .leaders
            .pop_if(|leader| Some(leader.position) > table.position)
            .is_some()
        {}
        self.cells += OVERHEAD + consumer.image.len();
        table.consumers.push(self.consumers.len());
        self.queue.push(self.consumers.len());
        self.consumers.push(consumer);
    }

    /// The next consumer to resume in the group that `table` leads, and the answer that it has not
    /// seen. When there is none, the group is complete. If `table` no longer leads, nothing happens.
    pub fn next_work(&mut self, table: usize) -> Option<(usize, usize)> {
        let position = self.all.get(table)?.position?;
        let leader = self
            .leaders
            .last()
            .filter(|leader| leader.position == position)?;
        while let Some(&number) = self.queue[leader.queue_start..].last() {
            let consumer = &mut self.consumers[number];
            if let Some(answer) = self.all[consumer.table].next_answer(consumer.seen) {
                consumer.seen = answer + 1;
                return Some((number, answer));
            }
            consumer.is_queued = false;
            self.queue.pop();
        }
        self.close_from(position, |table| {
            (table.position, table.consumers) = (None, Vec::new());
            (table.distinct, table.best) = Default::default();
        });
        None
    }

    /// Discards the incomplete tables from `position` on, whose evaluation an exception has ended.
    pub fn abandon_from(&mut self, position: usize) {
        if position < self.incomplete.len() {
            let mut freed = 0;
            self.close_from(position, |table| {
                freed += OVERHEAD + table.cells.len() + ANSWER_OVERHEAD * table.ends.len();
                *table = Table {
                    is_abandoned: true,
                    ..Table::default()
                };
            });
            self.cells -= freed;
        }
    }

    fn close_from(&mut self, position: usize, mut close: impl FnMut(&mut Table)) {
        self.incomplete
            .drain(position..)
            .for_each(|table| close(&mut self.all[table]));
        while self
            .leaders
            .pop_if(|leader| leader.position >= position)
            .is_some()
        {}
        if self.incomplete.is_empty() {
            self.queue.clear();
            let consumers = self.consumers.drain(..);
            self.cells -= consumers
                .map(|consumer| OVERHEAD + consumer.image.len())
                .sum::<usize>();
        }
    }
}
