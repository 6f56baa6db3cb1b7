//! A hash of a body that ignores the order of its literals and the names of its local variables.
//!
//! Variables are coloured by where they occur until all differ, as in graph canonisation. Bodies
//! with one fingerprint are thus the same body, but for a collision of 64-bit hashes.

use smallvec::{SmallVec, smallvec};

use super::literal::{Arg, Literal};

type Hashes = SmallVec<[u64; 12]>;

struct Occurrence {
    literal: u8,
    variable: u16,
    /// Stands for the argument's position. It is odd, so multiplying by it loses nothing.
    weight: u64,
}

struct Graph {
    /// By literal, the hash of all but its local variables.
    fixed: Hashes,
    occurrences: SmallVec<[Occurrence; 24]>,
}

pub fn fingerprint(body: &[&Literal], head_arity: usize) -> u64 {
    let mut locals = SmallVec::<[u32; 16]>::new();
    let mut graph = Graph {
        fixed: Hashes::new(),
        occurrences: SmallVec::new(),
    };
    for (index, literal) in body.iter().enumerate() {
        let mut fixed = mix(literal.relation.0.into());
        let mut weight = SPREAD;
        for &arg in &literal.args {
            weight = weight.wrapping_mul(SPREAD);
            match arg {
                Arg::Constant(value) => fixed = mix(fixed ^ weight ^ u64::from(value.0) << 32),
                Arg::Variable(variable) if (variable as usize) < head_arity => {
                    fixed = mix(fixed ^ !weight ^ u64::from(variable));
                }
                Arg::Variable(variable) => {
                    let known = locals.iter().position(|&local| local == variable);
                    graph.occurrences.push(Occurrence {
                        literal: index as u8,
                        variable: known.unwrap_or(locals.len()) as u16,
                        weight,
                    });
                    locals.extend(known.is_none().then_some(variable));
                }
            }
        }
        graph.fixed.push(fixed);
    }
    graph.settle(smallvec![SPREAD; locals.len()], MOST_ORDERS)
}

/// Like [`fingerprint`], but the order of the literals counts.
pub fn ordered_fingerprint(body: &[&Literal], head_arity: usize) -> u64 {
    let mut locals = SmallVec::<[u32; 16]>::new();
    body.iter().fold(SPREAD, |hash, literal| {
        (literal.args.iter()).fold(mix(hash ^ u64::from(literal.relation.0)), |hash, &arg| {
            let (kind, number) = match arg {
                Arg::Constant(value) => (1, value.0),
                Arg::Variable(variable) if (variable as usize) < head_arity => (2, variable),
                Arg::Variable(variable) => {
                    let known = locals.iter().position(|&local| local == variable);
                    let number = known.unwrap_or(locals.len());
                    locals.extend(known.is_none().then_some(variable));
                    (3, number as u32)
                }
            };
            mix(hash ^ kind << 32 ^ u64::from(number))
        })
    })
}

const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Past this many ways to order variables that look alike, only the first is tried. So alike are
/// nearly always interchangeable, and different bodies still get different fingerprints.
const MOST_ORDERS: usize = 24;

fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x2d35_8dcc_aa6c_78a5) * 0x8bb8_4b93_962e_acc9;
    (product >> 64) as u64 ^ product as u64
}

/// The colours that an earlier variable has too.
fn repeats(colours: &[u64]) -> impl Iterator<Item = u64> {
    let repeated = |&index: &usize| colours[..index].contains(&colours[index]);
    (1..colours.len())
        .filter(repeated)
        .map(|index| colours[index])
}

impl Graph {
    fn literal_hashes(&self, colours: &[u64]) -> Hashes {
        let mut hashes = self.fixed.clone();
        for occurrence in &self.occurrences {
            let hash = &mut hashes[usize::from(occurrence.literal)];
            *hash = mix(*hash ^ colours[usize::from(occurrence.variable)])
                .wrapping_add(occurrence.weight);
        }
        hashes
    }

    fn recolour(&self, colours: &mut [u64]) {
        let hashes = self.literal_hashes(colours);
        for occurrence in &self.occurrences {
            let colour = &mut colours[usize::from(occurrence.variable)];
            *colour = colour.wrapping_add(mix(
                hashes[usize::from(occurrence.literal)] ^ occurrence.weight
            ));
        }
    }

    fn settle(&self, mut colours: Hashes, orders: usize) -> u64 {
        let mut ties = repeats(&colours).count();
        while ties > 0 {
            self.recolour(&mut colours);
            let before = std::mem::replace(&mut ties, repeats(&colours).count());
            if ties == before {
                break;
            }
        }
        let Some(tied) = repeats(&colours).min() else {
            let hashes = self.literal_hashes(&colours);
            return hashes
                .iter()
                .fold(0, |sum, &hash| sum.wrapping_add(mix(hash)));
        };
        let alike = (0..colours.len()).filter(|&variable| colours[variable] == tied);
        let orders = orders / alike.clone().count();
        let single_out = |variable: usize| {
            let mut colours = colours.clone();
            colours[variable] = mix(tied.wrapping_add(ties as u64));
            self.settle(colours, orders)
        };
        let tried = if orders == 0 { 1 } else { usize::MAX };
        alike.take(tried).map(single_out).min().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::induce::relations::RelationId;

    fn of_edges(edges: &[[u32; 2]]) -> u64 {
        let literal = |edge: &[u32; 2]| Literal {
            relation: RelationId(0),
            args: edge.iter().copied().map(Arg::Variable).collect(),
        };
        let literals: Vec<_> = edges.iter().map(literal).collect();
        fingerprint(&literals.iter().collect::<Vec<_>>(), 1)
    }

    #[test]
    fn renaming_and_reordering_change_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let edge = |_| [random.u32(0..6), random.u32(0..6)];
            let mut edges: Vec<_> = (0..6).map(edge).collect();
            let before = of_edges(&edges);
            let mut names = [0, 1, 2, 3, 4, 5];
            random.shuffle(&mut names[1..]);
            random.shuffle(&mut edges);
            let renamed = edges.iter().map(|edge| edge.map(|end| names[end as usize]));
            assert_eq!(of_edges(&renamed.collect::<Vec<_>>()), before);
        }
    }

    #[test]
    fn bodies_that_look_alike_from_every_variable_still_differ() {
        let ring = [[1, 2], [2, 3], [3, 4], [4, 1]];
        let two_pairs = [[1, 2], [2, 1], [3, 4], [4, 3]];
        assert_ne!(of_edges(&ring), of_edges(&two_pairs));
        assert_ne!(of_edges(&[[0, 1]]), of_edges(&[[1, 0]]));
    }
}
