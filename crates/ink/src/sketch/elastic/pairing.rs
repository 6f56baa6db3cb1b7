//! Bending one set of samples onto another, and pairing them.

use std::array::from_fn;

use super::descriptors::{Described, FEATURES};
use super::framing::Framed;
use super::{Column, SAMPLES, bell, dot};

/// In half boxes: how far a pull spreads, in each round of bending.
const SPREADS: [f32; 3] = [0.6, 0.5, 0.25];
/// What holds each sample in its place, where all the pulls weigh 2.
const STIFFNESS: f32 = 0.05;
/// No pair costs more, so that a stray stroke or a letter does not decide.
const MOST_COST: f32 = 0.7;
/// A pair of this cost counts as it is. Worse ones count for more, since one missing stroke says more than a tremor.
const PLAIN_COST: f32 = 0.1;
/// What these add to the distance: the squared difference of the proportions and of the shear, and samples that share one mate.
const ASPECT: f32 = 0.02;
const SHEAR: f32 = 0.14;
const CROWDING: f32 = 0.0345;
/// Two tracings of one picture are about this far apart.
const LEAST_DISTANCE: f32 = 0.01;

const POSITION: u32 = SAMPLES as u32 - 1;

/// For each sample, its cost with its best mate. The last bits hold the mate's position, so finding it is only
/// taking a least number.
pub(super) struct Mates(Column);

/// Bends `own` onto `other`. Gives the distance that is left, and the mates of its samples.
pub(super) fn paired(own: &Described, other: &Described) -> (f32, Mates) {
    let (unlike, mut bent) = (unlikeness(own, other), own.framed.clone());
    for spread in SPREADS {
        let mates = mates(&unlike, &bent, &other.framed);
        bend(own, &mut bent, &mates, other, spread);
    }
    let [forth, back] = mates(&unlike, &bent, &other.framed);
    let ((missing, crowded), (extra, crowding)) = (forth.cost(own, other), back.cost(other, own));
    let distance = LEAST_DISTANCE
        + missing
        + extra
        + CROWDING * (crowded + crowding)
        + ASPECT * (bent.aspect - other.framed.aspect).powi(2)
        + SHEAR * (bent.shear - other.framed.shear).powi(2);
    (distance, forth)
}

impl Mates {
    pub fn of(&self, at: usize) -> (usize, f32) {
        ((self.0[at].to_bits() & POSITION) as usize, self.0[at])
    }

    /// The mean cost of some samples, and by how much they crowd their mates.
    fn cost(&self, own: &Described, other: &Described) -> (f32, f32) {
        let (mut cost, mut left) = (0.0, other.weights);
        for (at, weight) in own.weights[..own.framed.count].iter().enumerate() {
            let (mate, apart) = self.of(at);
            let bounded = apart / (1.0 + apart / MOST_COST);
            cost += weight * bounded * (bounded / PLAIN_COST).sqrt();
            left[mate] -= weight;
        }
        (cost, left.iter().map(|weight| weight.abs()).sum())
    }
}

/// Each pair pulls its sample, and the others near it, towards its mate.
fn bend(
    own: &Described,
    bent: &mut Framed,
    [forth, back]: &[Mates; 2],
    other: &Described,
    spread: f32,
) {
    let [mut forces, mut right, mut down] = [[0.0; SAMPLES]; 3];
    let mut pull = |from: usize, to: usize, weight: f32, cost: f32| {
        let force = weight / (1.0 + cost / MOST_COST).powi(2);
        forces[from] += force;
        right[from] += force * (other.framed.x[to] - bent.x[from]);
        down[from] += force * (other.framed.y[to] - bent.y[from]);
    };
    for from in 0..own.framed.count {
        let (to, cost) = forth.of(from);
        pull(from, to, own.weights[from], cost);
    }
    for to in 0..other.framed.count {
        let (from, cost) = back.of(to);
        pull(from, to, other.weights[to], cost);
    }
    let (Framed { x, y, .. }, fading) = (&own.framed, spread.powi(-2));
    for at in 0..bent.count {
        let apart = |near: usize| (x[near] - x[at]).powi(2) + (y[near] - y[at]).powi(2);
        let shares: Column = from_fn(|near| bell(fading * apart(near)));
        let total = dot(&shares, &forces) + STIFFNESS;
        bent.x[at] += dot(&shares, &right) / total;
        bent.y[at] += dot(&shares, &down) / total;
    }
}

/// The squared distance between the features of each of `own` samples and those of each `other`.
fn unlikeness(own: &Described, other: &Described) -> Vec<Column> {
    /// So many sums stay in registers.
    const BLOCK: usize = 32;
    let squares = |of: &Described| -> Column {
        from_fn(|at| {
            of.features
                .iter()
                .map(|column| column[at] * column[at])
                .sum()
        })
    };
    let (own_squares, other_squares) = (squares(own), squares(other));
    let row = |at: usize| {
        let mut row = other_squares.map(|square| square + own_squares[at]);
        for (block, sums) in row.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            for feature in 0..FEATURES {
                let theirs = &other.features[feature].as_chunks::<BLOCK>().0[block];
                let factor = -2.0 * own.features[feature][at];
                for lane in 0..BLOCK {
                    sums[lane] += factor * theirs[lane];
                }
            }
        }
        row
    };
    (0..own.framed.count).map(row).collect()
}

/// The mates of the `own` samples, and those of the `other`.
fn mates(unlike: &[Column], own: &Framed, other: &Framed) -> [Mates; 2] {
    const LANES: usize = 8;
    let lesser = |one: f32, other: f32| if one < other { one } else { other };
    let (mut forth, mut back) = ([f32::MAX; SAMPLES], [f32::MAX; SAMPLES]);
    for (from, row) in unlike.iter().enumerate() {
        let (x, y, mut least) = (own.x[from], own.y[from], [f32::MAX; LANES]);
        for block in 0..SAMPLES / LANES {
            for (lane, least) in least.iter_mut().enumerate() {
                let to = block * LANES + lane;
                let cost = row[to] + (x - other.x[to]).powi(2) + (y - other.y[to]).powi(2);
                // Tagging a cost of nothing would give a subnormal number, which is slow.
                let bits = (cost.abs() + f32::EPSILON).to_bits() & !POSITION;
                *least = lesser(f32::from_bits(bits | to as u32), *least);
                back[to] = lesser(f32::from_bits(bits | from as u32), back[to]);
            }
        }
        forth[from] = least.into_iter().fold(f32::MAX, lesser);
    }
    [Mates(forth), Mates(back)]
}
