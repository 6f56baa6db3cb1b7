//! Every fact that a parse has had, and the firings that made and removed them.
//!
//! A large graph is rewritten at the speed of memory, so all that matching reads of a fact lies
//! together: its relation, the firing that removed it, its arguments, and its link in each index.

use super::Value;

/// Where a fact lies in the store. An older fact has a lower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactId(pub u32);

/// Stands for no fact and for no firing.
pub const NONE: u32 = u32::MAX;

const RELATION: usize = 0;
const REMOVED_BY: usize = 1;
const ARGS: usize = 2;

#[derive(Clone, Copy)]
pub struct Firing {
    pub production: u32,
    /// It only moved a neighbour of the firing before to another node.
    pub is_embedding: bool,
    /// Where the facts that it matched start in [`Store::matched`].
    pub matched: u32,
    pub first_made: FactId,
}

#[derive(Default)]
pub struct Store {
    words: Vec<Value>,
    /// By relation, its arity and the words in each of its facts.
    sizes: Vec<(usize, usize)>,
    /// The facts of each relation, oldest first, living or not.
    pub members: Vec<Vec<FactId>>,
    /// How many of each relation's facts are alive.
    pub living: Vec<usize>,
    pub firings: Vec<Firing>,
    pub matched: Vec<FactId>,
}

impl Store {
    pub fn new(arities: impl Iterator<Item = usize>) -> Self {
        let sizes: Vec<_> = arities.map(|arity| (arity, ARGS + arity)).collect();
        Self {
            members: vec![Vec::new(); sizes.len()],
            living: vec![0; sizes.len()],
            sizes,
            ..Self::default()
        }
    }

    /// Makes room for a link in each fact of a relation that has none yet, and gives its offset.
    pub fn reserve_link(&mut self, relation: usize) -> usize {
        self.sizes[relation].1 += 1;
        self.sizes[relation].1 - 1
    }

    pub fn add(&mut self, relation: usize, args: &[Value]) {
        let (fact, (arity, size)) = (self.end(), self.sizes[relation]);
        debug_assert_eq!(args.len(), arity);
        self.members[relation].push(fact);
        self.living[relation] += 1;
        self.words.extend([Value(relation as u32), Value(NONE)]);
        self.words.extend_from_slice(args);
        self.words.resize(fact.0 as usize + size, Value(NONE));
    }

    /// Has the last firing remove a fact.
    pub fn remove(&mut self, fact: FactId) {
        let relation = self.relation(fact);
        self.living[relation] -= 1;
        self.set_link(fact, REMOVED_BY, self.firings.len() as u32 - 1);
    }

    pub fn begin_firing(&mut self, production: usize, is_embedding: bool, matched: &[FactId]) {
        self.firings.push(Firing {
            production: production as u32,
            is_embedding,
            matched: self.matched.len() as u32,
            first_made: self.end(),
        });
        self.matched.extend_from_slice(matched);
    }

    /// Where the next fact will lie.
    pub fn end(&self) -> FactId {
        FactId(self.words.len() as u32)
    }

    pub fn count(&self) -> usize {
        self.members.iter().map(Vec::len).sum()
    }

    /// The facts from `first` up to `end`.
    pub fn between(&self, first: FactId, end: FactId) -> impl Iterator<Item = FactId> + '_ {
        let within = move |fact: FactId| (fact < end).then_some(fact);
        let after =
            move |&fact: &FactId| within(FactId(fact.0 + self.sizes[self.relation(fact)].1 as u32));
        std::iter::successors(within(first), after)
    }

    #[inline]
    pub fn link(&self, fact: FactId, offset: usize) -> u32 {
        self.words[fact.0 as usize + offset].0
    }

    #[inline]
    pub fn set_link(&mut self, fact: FactId, offset: usize, next: u32) {
        self.words[fact.0 as usize + offset] = Value(next);
    }

    #[inline]
    pub fn relation(&self, fact: FactId) -> usize {
        self.link(fact, RELATION) as usize
    }

    pub fn made_by(&self, fact: FactId) -> Option<usize> {
        self.firings
            .partition_point(|firing| firing.first_made <= fact)
            .checked_sub(1)
    }

    /// The number of a firing, or [`NONE`].
    #[inline]
    pub fn removed_by(&self, fact: FactId) -> u32 {
        self.link(fact, REMOVED_BY)
    }

    #[inline]
    pub fn is_alive(&self, fact: FactId) -> bool {
        self.removed_by(fact) == NONE
    }

    #[inline]
    pub fn args(&self, fact: FactId) -> &[Value] {
        &self.words[fact.0 as usize + ARGS..][..self.sizes[self.relation(fact)].0]
    }
}
