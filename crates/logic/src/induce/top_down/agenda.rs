//! The order in which a search refines its clauses.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::context::Merit;
use super::settings::Strategy;

/// The numbers of the nodes that wait. Of equals, the lowest comes first.
pub struct Agenda {
    strategy: Strategy,
    turns: BinaryHeap<Turn>,
}

impl Agenda {
    pub fn new(strategy: Strategy) -> Self {
        Self {
            strategy,
            turns: BinaryHeap::new(),
        }
    }

    pub fn push(&mut self, node: usize, merit: Merit) {
        let length = merit.length as f64;
        let keys = match self.strategy {
            Strategy::ShortestFirst => [-length, merit.score],
            Strategy::LongestFirst => [length, merit.score],
            Strategy::BestFirst => [merit.score, -length],
        };
        self.turns.push(Turn(keys, Reverse(node)));
    }

    pub fn pop(&mut self) -> Option<usize> {
        self.turns.pop().map(|Turn(_, Reverse(node))| node)
    }
}

/// The greatest is refined first.
#[derive(PartialEq)]
struct Turn([f64; 2], Reverse<usize>);

impl Eq for Turn {}

impl Ord for Turn {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_key = |key: usize| self.0[key].total_cmp(&other.0[key]);
        by_key(0).then(by_key(1)).then(self.1.cmp(&other.1))
    }
}

impl PartialOrd for Turn {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
