//! Bags of relations: each pair of primitives is filed under its types and its topology, and only
//! pairs in the same bag are compared (section 5.6.2).

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::graph::{Relation, parts, points, traced};
use super::{Descriptor, Glyph};
use crate::scene::PartKind;
use crate::scene::relations::{Topology, topology};

/// Pairs grow with the square, so no more primitives are used. Thick parts and circles come first.
const MOST_PRIMITIVES: usize = 20;
/// A candidate has something in at least this share of the query's bags.
const LEAST_SHARED: f32 = 0.5;
/// No two relations are farther apart.
const UNMATCHED: f32 = 2.0;

/// The kinds of two primitives, and how they lie.
type Key = [u8; 3];

/// A symbol's relations, by bag.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bag(BTreeMap<Key, Vec<Relation>>);

impl Descriptor for Bag {
    fn of(glyph: &Glyph) -> Self {
        let scene = traced(glyph);
        let all = parts(&scene, PartKind::Thick, PartKind::CornerSouthWest);
        let primitives = &all[..all.len().min(MOST_PRIMITIVES)];
        let points: Vec<_> = primitives.chunks(1).map(points).collect();
        let mut bags = BTreeMap::<Key, Vec<Relation>>::new();
        for (first, one) in primitives.iter().enumerate() {
            // Each is paired with itself too, so that a lone circle is in some bag.
            for (second, other) in primitives.iter().enumerate().skip(first) {
                let lie = match topology(one, other) {
                    Topology::Inside => Topology::Contain,
                    Topology::CoveredBy => Topology::Cover,
                    symmetric => symmetric,
                };
                let bag = bags.entry([one.kind as u8, other.kind as u8, lie as u8]);
                bag.or_default()
                    .push(Relation::between(&points[first], &points[second]));
            }
        }
        Self(bags)
    }

    /// From 0 to 1: how far each relation of either is from the nearest in the other's like bag.
    fn distance(&self, other: &Self) -> f32 {
        let relations = |bag: &Self| bag.0.values().map(Vec::len).sum::<usize>();
        let count = (relations(self) + relations(other)).max(1);
        (self.cost_in(other) + other.cost_in(self)) / (UNMATCHED * count as f32)
    }
}

impl Bag {
    fn cost_in(&self, other: &Self) -> f32 {
        let costs = self.0.iter().flat_map(|(key, own)| {
            let alike = other.0.get(key).map_or(&[][..], Vec::as_slice);
            own.iter().map(move |one| {
                (alike.iter().map(|other| one.distance(other))).fold(UNMATCHED, f32::min)
            })
        });
        costs.fold(0.0, |sum, cost| sum + cost)
    }
}

/// For each bag, the symbols that have something in it.
#[derive(Debug)]
pub struct BagIndex<'a> {
    symbols: &'a [Bag],
    holders: BTreeMap<Key, Vec<usize>>,
}

impl<'a> BagIndex<'a> {
    pub fn new(symbols: &'a [Bag]) -> Self {
        let mut holders = BTreeMap::<Key, Vec<usize>>::new();
        for (symbol, bag) in symbols.iter().enumerate() {
            for &key in bag.0.keys() {
                holders.entry(key).or_default().push(symbol);
            }
        }
        Self { symbols, holders }
    }

    /// Only the candidates are matched. The rest lie past 1, by the share of bags that they lack.
    pub fn distances(&self, query: &Bag) -> Vec<f32> {
        let mut shared = vec![0_usize; self.symbols.len()];
        for &symbol in query
            .0
            .keys()
            .filter_map(|key| self.holders.get(key))
            .flatten()
        {
            shared[symbol] += 1;
        }
        let distance = |(symbol, shared): (&Bag, usize)| match shared as f32 / query.0.len() as f32
        {
            share if share < LEAST_SHARED => 2.0 - share,
            _ => query.distance(symbol),
        };
        self.symbols.par_iter().zip(shared).map(distance).collect()
    }
}
