//! Seeded random numbers, for making copies of an example.

use std::ops::Range;

use fastrand::Rng;

/// Roughly normal, with a standard deviation of 1 and no long tails.
pub fn normal(random: &mut Rng) -> f64 {
    2.0 * (random.f64() + random.f64() + random.f64() - 1.5)
}

pub fn uniform(range: Range<f64>, random: &mut Rng) -> f64 {
    range.start + (range.end - range.start) * random.f64()
}
