//! The literals of candidate clauses, and how a body falls into parts.
//!
//! The variables of a head are numbered from 0, and those from its arity on are local to the body.

use smallvec::SmallVec;

use super::relations::RelationId;
use super::value::Value;

/// The most literals in a body and the most arguments of a literal: a set of either is one word.
pub const WIDEST: usize = 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Variable(u32),
    Constant(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub relation: RelationId,
    pub args: SmallVec<[Arg; 4]>,
}

/// Literals in the order that Prolog would call them.
pub type Body<'a> = SmallVec<[&'a Literal; 12]>;

impl Literal {
    pub fn variables(&self) -> impl Iterator<Item = u32> + '_ {
        self.args.iter().filter_map(|arg| match *arg {
            Arg::Variable(variable) => Some(variable),
            Arg::Constant(_) => None,
        })
    }

    fn shares_local(&self, other: &Self, head_arity: usize) -> bool {
        self.variables()
            .filter(|&variable| variable as usize >= head_arity)
            .any(|variable| other.args.contains(&Arg::Variable(variable)))
    }
}

/// The members of a set of small numbers, lowest first.
#[inline]
pub fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The set of the positions at which `flags` is true.
#[inline]
pub fn set_of(flags: impl IntoIterator<Item = bool>) -> u64 {
    (flags.into_iter().enumerate())
        .fold(0, |set, (position, flag)| set | u64::from(flag) << position)
}

/// The set of the numbers below `count`.
#[inline]
pub fn first(count: usize) -> u64 {
    (1 << count) - 1
}

pub fn select<'a>(body: &[&'a Literal], positions: u64) -> Body<'a> {
    members(positions).map(|position| body[position]).collect()
}

/// The positions of the literals that local variables link to the one at `position`.
pub fn part_around(body: &[&Literal], position: usize, head_arity: usize) -> u64 {
    let (mut part, mut unvisited) = (1 << position, 1u64 << position);
    while let Some(next) = members(unvisited).next() {
        unvisited &= unvisited - 1;
        for other in members(first(body.len()) & !part) {
            if body[next].shares_local(body[other], head_arity) {
                part |= 1 << other;
                unvisited |= 1 << other;
            }
        }
    }
    part
}

/// The sets of positions that share only head variables. Each part holds or fails on its own.
pub fn parts(body: &[&Literal], head_arity: usize) -> impl Iterator<Item = u64> {
    let mut left = first(body.len());
    std::iter::from_fn(move || {
        let part = part_around(body, members(left).next()?, head_arity);
        left &= !part;
        Some(part)
    })
}
