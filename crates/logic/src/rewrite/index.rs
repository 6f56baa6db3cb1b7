//! Finding facts by value and by place. An index takes in new facts only when it is asked.

use kurbo::Rect;

use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use super::plan::Key;
use super::shape::Shape;
use super::store::{FactId, NONE, Store};
use super::{Value, Values};

/// Up to this many new facts are looked through one by one.
const LOOSE_FACTS: usize = 16;

/// A keyed index starts with so many chains, so that a small one is not built anew as it grows.
const FEWEST_CHAINS: usize = 256;

/// An index with this many chains does not stay in the cache, and is read ahead by so many facts.
const UNCACHED_CHAINS: usize = 1 << 14;
pub const READ_AHEAD: usize = 32;
/// 2³² over the golden ratio, whose multiples spread near numbers apart.
const SPREAD: u32 = 0x9e37_79b1;

/// Facts in a row, oldest first, through their own links.
#[derive(Clone, Copy)]
struct Chain {
    first: u32,
    last: u32,
    /// A bit for each digest in it, so that a search for another key need not touch its facts.
    signs: u32,
}

const EMPTY: Chain = Chain {
    first: NONE,
    last: NONE,
    signs: 0,
};

fn sign(digest: u32) -> u32 {
    1 << (digest.wrapping_mul(SPREAD) >> 27)
}

/// A place in a chain: behind a fact, or at its start. It stays good while facts come and go.
#[derive(Clone, Copy)]
pub struct Cursor {
    chain: usize,
    behind: u32,
}

pub struct ValueIndex {
    pub key: Key,
    /// The offset of its link in a fact.
    link: usize,
    seen: usize,
    /// By the low bits of a key's digest. Keys that share a chain are told apart by matching.
    chains: Vec<Chain>,
}

/// The first value, moved by a hash of how far the others lie from it. Values that were made
/// together have near numbers, so a graph that is listed in order is also indexed in order.
pub fn digest(mut key: impl Iterator<Item = Value>) -> u32 {
    let first = key.next().unwrap_or_default().0;
    let mixed = |hash: u32, value: Value| {
        hash.wrapping_add(value.0.wrapping_sub(first))
            .wrapping_mul(SPREAD)
            .rotate_left(15)
    };
    first.wrapping_add(key.fold(0, mixed))
}

impl ValueIndex {
    pub fn new(key: Key, store: &mut Store) -> Self {
        Self {
            link: store.reserve_link(key.relation),
            key,
            seen: 0,
            chains: Vec::new(),
        }
    }

    /// Has an index that is outgrown built anew. No cursor may be open.
    pub fn make_room(&mut self, store: &Store) {
        if !self.key.positions.is_empty() && store.living[self.key.relation] > 2 * self.chains.len()
        {
            (self.seen, self.chains) = (0, Vec::new());
        }
    }

    /// The start of the chain that holds the facts with this digest, unless there are surely none.
    #[inline]
    pub fn open(&mut self, digest: u32, store: &mut Store) -> Option<Cursor> {
        if store.living[self.key.relation] == 0 {
            return None;
        }
        if self.seen < store.members[self.key.relation].len() {
            self.catch_up(store);
        }
        let chain = digest as usize & (self.chains.len() - 1);
        (self.chains[chain].signs & sign(digest) != 0).then_some(Cursor {
            chain,
            behind: NONE,
        })
    }

    /// Brings into the cache what searching by these `positions` of the next `facts` will read.
    /// Loads that do not wait for each other cost little more than one.
    pub fn read_ahead(&self, facts: &[FactId], positions: &[usize], store: &Store) {
        let Some(facts) = facts
            .first_chunk::<READ_AHEAD>()
            .filter(|_| self.chains.len() >= UNCACHED_CHAINS)
        else {
            return;
        };
        let slots = facts.map(|fact| {
            digest(positions.iter().map(|&at| store.args(fact)[at])) as usize
                & (self.chains.len() - 1)
        });
        let firsts = slots.map(|slot| self.chains[slot].first.min(facts[0].0));
        std::hint::black_box(firsts.map(|first| store.removed_by(FactId(first))));
    }

    fn catch_up(&mut self, store: &mut Store) {
        if self.chains.is_empty() {
            let wanted = if self.key.positions.is_empty() {
                1
            } else {
                store.living[self.key.relation].max(FEWEST_CHAINS)
            };
            self.chains = vec![EMPTY; wanted.next_power_of_two()];
        }
        let (count, mask) = (
            store.members[self.key.relation].len(),
            self.chains.len() - 1,
        );
        for at in self.seen..count {
            if at.is_multiple_of(READ_AHEAD) {
                self.read_ahead(
                    &store.members[self.key.relation][at..],
                    &self.key.positions,
                    store,
                );
            }
            let fact = store.members[self.key.relation][at];
            if !store.is_alive(fact) {
                continue;
            }
            let args = store.args(fact);
            let digest = digest(self.key.positions.iter().map(|&at| args[at]));
            let chain = &mut self.chains[digest as usize & mask];
            chain.signs |= sign(digest);
            store.set_link(fact, self.link, NONE);
            match std::mem::replace(&mut chain.last, fact.0) {
                NONE => chain.first = fact.0,
                last => store.set_link(FactId(last), self.link, fact.0),
            }
        }
        self.seen = count;
    }

    /// The next living fact that is older than `limit`. Dead ones are unlinked on the way.
    #[inline]
    pub fn next(
        &mut self,
        cursor: &mut Cursor,
        limit: FactId,
        store: &mut Store,
    ) -> Option<FactId> {
        let (chain, behind) = (&mut self.chains[cursor.chain], FactId(cursor.behind));
        let mut at = FactId(if behind.0 == NONE {
            chain.first
        } else {
            store.link(behind, self.link)
        });
        while at < limit {
            if store.is_alive(at) {
                cursor.behind = at.0;
                return Some(at);
            }
            at = FactId(store.link(at, self.link));
            match (behind.0, at.0) {
                (NONE, NONE) => *chain = EMPTY,
                (NONE, next) => chain.first = next,
                // A dead fact may have been unlinked itself, so it cannot speak for the chain.
                _ if !store.is_alive(behind) => {}
                (last, next) => {
                    store.set_link(behind, self.link, next);
                    chain.last = if next == NONE { last } else { chain.last };
                }
            }
        }
        None
    }
}

/// The box of what is no shape. It is offered to every search, where `near/3` judges it.
const EVERYWHERE: Rect = Rect::new(-1e300, -1e300, 1e300, 1e300);

type Placed = Vec<(FactId, Rect)>;

/// Packed trees cannot grow, so there are several, each at least twice as large as the next.
pub struct PlaceIndex {
    key: Key,
    seen: usize,
    trees: Vec<(StaticAABB2DIndex<f64>, Placed)>,
    loose: Placed,
}

impl PlaceIndex {
    pub fn new(key: Key) -> Self {
        Self {
            key,
            seen: 0,
            trees: Vec::new(),
            loose: Vec::new(),
        }
    }

    /// The facts whose boxes touch `area`, oldest first. Some may be dead.
    pub fn touching(&mut self, area: Rect, store: &Store, values: &Values) -> Vec<FactId> {
        self.catch_up(store, values);
        let mut found: Vec<FactId> = Vec::new();
        for (tree, placed) in &self.trees {
            found.extend(
                tree.query_iter(area.x0, area.y0, area.x1, area.y1)
                    .map(|at| placed[at].0),
            );
        }
        found.extend(
            self.loose
                .iter()
                .filter(|(_, bounds)| bounds.overlaps(area))
                .map(|&(fact, _)| fact),
        );
        found.sort_unstable();
        found
    }

    fn catch_up(&mut self, store: &Store, values: &Values) {
        let members = &store.members[self.key.relation];
        for &fact in members[self.seen..]
            .iter()
            .filter(|&&fact| store.is_alive(fact))
        {
            let bounds = |&at: &usize| Some(Shape::of(store.args(fact)[at], values)?.bounds());
            let all: Option<Vec<Rect>> = self.key.positions.iter().map(bounds).collect();
            let bounds = all.and_then(|all| all.into_iter().reduce(|all, next| all.union(next)));
            self.loose.push((fact, bounds.unwrap_or(EVERYWHERE)));
        }
        self.seen = members.len();
        if self.loose.len() <= LOOSE_FACTS {
            return;
        }
        let mut placed = std::mem::take(&mut self.loose);
        while let Some((_, older)) = self
            .trees
            .pop_if(|(_, older)| older.len() < 2 * placed.len())
        {
            placed.extend(older.into_iter().filter(|&(fact, _)| store.is_alive(fact)));
        }
        let mut builder = StaticAABB2DIndexBuilder::new(placed.len());
        for (_, bounds) in &placed {
            builder.add(bounds.x0, bounds.y0, bounds.x1, bounds.y1);
        }
        self.trees
            .push((builder.build().expect("the count is exact"), placed));
    }
}
