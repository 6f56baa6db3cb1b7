//! Likeness that spreads from neighbour to neighbour, so that a collection's own variety bridges
//! two hands or two house styles.

use rayon::prelude::*;

use super::Descriptor;

/// Heat is handed on so many times, and so reaches at most so many links from the query.
const STEPS: usize = 24;

/// How far likeness spreads.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    /// A symbol has at most this many neighbours, and no more than the root of the collection's size over `sparseness`.
    most_neighbours: usize,
    sparseness: usize,
    /// The share of its heat that a symbol hands on at each step.
    carried: f32,
    /// Heat of this many times the mean halves a distance.
    halving_heat: f32,
}

impl Spread {
    /// For ranking, where the deformable fit has made the links sure.
    pub const NARROW: Self = Self {
        most_neighbours: 11,
        sparseness: 3,
        carried: 0.9,
        halving_heat: 1.0,
    };
    /// For grouping and for unfitted links, where all the styles of a symbol must hang together.
    pub const WIDE: Self = Self {
        most_neighbours: 16,
        sparseness: 2,
        carried: 0.95,
        halving_heat: 2.0,
    };
}

/// The graph that links each symbol to its nearest.
#[derive(Debug)]
pub struct Neighbourhood {
    /// For each symbol, whom it takes heat from, and what share.
    links: Vec<Vec<(u32, f32)>>,
    neighbours: usize,
    spread: Spread,
}

impl Neighbourhood {
    pub fn of<D: Descriptor>(symbols: &[&D]) -> Self {
        let count = symbols.len();
        let earlier: Vec<Vec<f32>> = (0..count)
            .into_par_iter()
            .map(|one| {
                symbols[..one]
                    .iter()
                    .copied()
                    .map(symbols[one].measurer())
                    .collect()
            })
            .collect();
        Self::new(count, Spread::WIDE, |one, other| {
            earlier[one.max(other)][one.min(other)]
        })
    }

    /// `distance` is asked only about two different symbols.
    pub fn new(
        count: usize,
        spread: Spread,
        distance: impl Fn(usize, usize) -> f32 + Sync,
    ) -> Self {
        let neighbours = (count.isqrt() / spread.sparseness).clamp(1, spread.most_neighbours);
        let nearest = |one: usize| {
            let others = (0..count).filter(|&other| other != one);
            choices(
                others.map(|other| (other, distance(one, other))),
                neighbours,
            )
        };
        let chosen: Vec<_> = (0..count).into_par_iter().map(nearest).collect();
        let mut links = vec![Vec::<(u32, f32)>::new(); count];
        for (one, own) in chosen.into_iter().enumerate() {
            for (other, weight) in own {
                for (from, to) in [(one, other), (other, one)] {
                    // A link that both its ends choose counts twice.
                    match links[to].iter_mut().find(|link| link.0 == from as u32) {
                        Some(link) => link.1 += weight,
                        None => links[to].push((from as u32, weight)),
                    }
                }
            }
        }
        let total = |own: &Vec<(u32, f32)>| own.iter().map(|link| link.1).sum::<f32>();
        let totals: Vec<f32> = links.iter().map(total).collect();
        for (own, total) in links.iter_mut().zip(&totals) {
            for (other, weight) in own {
                *weight *= spread.carried / (total * totals[*other as usize]).sqrt();
            }
        }
        Self {
            links,
            neighbours,
            spread,
        }
    }

    /// Shortens the distances from a query to the symbols that heat from its nearest reaches.
    pub fn draw_in(&self, distances: &mut [f32]) {
        let mut source = vec![0.0; distances.len()];
        for (symbol, weight) in choices(distances.iter().copied().enumerate(), self.neighbours) {
            source[symbol] = weight;
        }
        let mut heat = source.clone();
        for _ in 0..STEPS {
            let taken = |own: &Vec<(u32, f32)>| -> f32 {
                own.iter()
                    .map(|&(from, share)| share * heat[from as usize])
                    .sum()
            };
            let next = self.links.iter().zip(&source);
            heat = next.map(|(own, source)| source + taken(own)).collect();
        }
        let halving = self.spread.halving_heat * heat.iter().sum::<f32>() / heat.len() as f32;
        // A small collection has few of each symbol, and so its links mean less.
        let trust = self.neighbours as f32 / self.spread.most_neighbours as f32;
        for (distance, heat) in distances.iter_mut().zip(heat) {
            *distance /= 1.0 + trust * heat / halving;
        }
    }
}

/// The neighbour of this rank weighs half as much as the nearest.
const HALVING_RANK: usize = 3;

/// The `count` nearest, each with a weight that falls with its rank.
fn choices(distances: impl Iterator<Item = (usize, f32)>, count: usize) -> Vec<(usize, f32)> {
    let weight = |rank: usize| HALVING_RANK as f32 / (HALVING_RANK + rank) as f32;
    let ranked = super::nearest(distances, count).into_iter().enumerate();
    ranked
        .map(|(rank, (symbol, _))| (symbol, weight(rank)))
        .collect()
}
