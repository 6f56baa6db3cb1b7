//! Pseudo-random numbers. The seed is fixed until a program sets it, so that runs repeat.

use std::cell::RefCell;

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};

use super::number::Number;
use crate::engine::error::{Raise, Raising};

thread_local! {
    static GENERATOR: RefCell<Rng> = const { RefCell::new(Rng::with_seed(0)) };
}

pub fn seed_random(seed: u64) {
    GENERATOR.set(Rng::with_seed(seed));
}

fn next_bits() -> u64 {
    GENERATOR.with_borrow_mut(|generator| generator.u64(..))
}

/// A float strictly between 0 and 1.
pub fn random_float() -> Number {
    Number::Float(((next_bits() >> 12) as f64 + 0.5) / (1_u64 << 52) as f64)
}

pub fn random_below(bound: Number) -> Raising<Number> {
    let bound = bound.into_big()?;
    if bound <= BigInt::ZERO {
        return Err(Raise::evaluation("undefined"));
    }
    // The surplus digits make the bias of the remainder negligible.
    let digits = (0..bound.bits() / 32 + 3)
        .map(|_| next_bits() as u32)
        .collect();
    Ok((BigInt::from(BigUint::new(digits)) % bound).into())
}
