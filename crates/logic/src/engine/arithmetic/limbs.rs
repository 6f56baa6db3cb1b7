//! The commonest operations on big integers, done on their words where they lie in the heap.
//!
//! Each takes one pass, so copying the operands out and the result back would cost most of the time.

use std::cmp::Ordering;

use super::integers::MOST_BITS;
use crate::engine::store::{Cell, Heap, Limbs};

/// With a longer factor than this, a better method of multiplying makes up for the copies.
const LONGEST_FACTOR: usize = 16;

/// Gives `None` for operands that it does not deal with.
pub type InPlace = fn(&mut Heap, Cell, Cell) -> Option<Cell>;

pub fn sum(heap: &mut Heap, left: Cell, right: Cell) -> Option<Cell> {
    signed_sum(heap, [heap.limbs(left)?, heap.limbs(right)?])
}

pub fn difference(heap: &mut Heap, left: Cell, right: Cell) -> Option<Cell> {
    let mut right = heap.limbs(right)?;
    right.is_negative ^= true;
    signed_sum(heap, [heap.limbs(left)?, right])
}

fn signed_sum(heap: &mut Heap, mut terms: [Limbs; 2]) -> Option<Cell> {
    if magnitude_order(heap, &terms).is_lt() {
        terms.reverse();
    }
    let [large, small] = terms;
    let length = large.length + 1;
    Some(
        heap.integer_from(large.is_negative, length, |cells, result| {
            let words = [large.words(cells), small.words(cells)];
            if large.is_negative == small.is_negative {
                carry_through(words, result, u64::carrying_add);
            } else {
                carry_through(words, result, u64::borrowing_sub);
            }
        }),
    )
}

fn magnitude_order(heap: &Heap, [one, other]: &[Limbs; 2]) -> Ordering {
    let [ours, theirs] =
        [one, other].map(|limbs| limbs.words(&heap.cells).iter().rev().map(|word| word.0));
    one.length.cmp(&other.length).then_with(|| ours.cmp(theirs))
}

#[inline(always)]
fn carry_through(
    [large, small]: [&[Cell]; 2],
    result: &mut [Cell],
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) {
    let mut carry = false;
    for ((word, one), other) in result.iter_mut().zip(large).zip(small) {
        (word.0, carry) = step(one.0, other.0, carry);
    }
    for (word, one) in result[small.len()..].iter_mut().zip(&large[small.len()..]) {
        (word.0, carry) = step(one.0, 0, carry);
    }
    result[large.len()].0 = carry.into();
}

pub fn product(heap: &mut Heap, left: Cell, right: Cell) -> Option<Cell> {
    let mut factors = [heap.limbs(left)?, heap.limbs(right)?];
    factors.sort_unstable_by_key(|factor| factor.length);
    let [short, long] = factors;
    let length = short.length + long.length;
    if short.length > LONGEST_FACTOR || length as u64 > MOST_BITS / 64 {
        return None;
    }
    let is_negative = short.is_negative != long.is_negative;
    Some(heap.integer_from(is_negative, length, |cells, result| {
        for (shift, factor) in short.words(cells).iter().enumerate() {
            let mut carry = 0;
            for (word, other) in result[shift..].iter_mut().zip(long.words(cells)) {
                (word.0, carry) = factor.0.carrying_mul_add(other.0, word.0, carry);
            }
            result[shift + long.length].0 = carry;
        }
    }))
}

pub fn quotient(heap: &mut Heap, left: Cell, right: Cell) -> Option<Cell> {
    on_double_words(heap, [left, right], u128::checked_div)
}

pub fn remainder(heap: &mut Heap, left: Cell, right: Cell) -> Option<Cell> {
    on_double_words(heap, [left, right], u128::checked_rem)
}

/// Hashes and random numbers reduce a product of two words. Without signs all roundings agree.
fn on_double_words(
    heap: &mut Heap,
    operands: [Cell; 2],
    operation: fn(u128, u128) -> Option<u128>,
) -> Option<Cell> {
    let [left, right] = operands.map(|operand| {
        let limbs = heap
            .limbs(operand)
            .filter(|limbs| !limbs.is_negative && limbs.length <= 2)?;
        let words = limbs.words(&heap.cells).iter();
        Some(words.rfold(0, |high, word| high << 64 | u128::from(word.0)))
    });
    let result = operation(left?, right?)?;
    let words = [Cell(result as u64), Cell((result >> 64) as u64)];
    Some(heap.integer_from(false, 2, |_, result| result.copy_from_slice(&words)))
}
