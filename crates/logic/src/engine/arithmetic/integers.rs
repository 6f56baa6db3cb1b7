//! The integer functions, for operands of any size.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::number::Number;
use crate::engine::error::{Raise, Raising};

/// Larger results would take longer than anyone waits, and could not be interrupted.
pub const MOST_BITS: u64 = 1 << 25;

fn within_limit(bits: Option<u64>) -> Raising<()> {
    bits.filter(|&bits| bits <= MOST_BITS)
        .map(drop)
        .ok_or_else(|| Raise::resource("integer_size"))
}

pub fn exact(
    left: Number,
    right: Number,
    operation: fn(BigInt, BigInt) -> BigInt,
) -> Raising<Number> {
    Ok(operation(left.into_big()?, right.into_big()?).into())
}

pub fn dividing(
    left: Number,
    right: Number,
    divide: fn(&BigInt, &BigInt) -> BigInt,
) -> Raising<Number> {
    let (dividend, divisor) = (left.into_big()?, right.into_big()?);
    if divisor.is_zero() {
        return Err(Raise::evaluation("zero_divisor"));
    }
    Ok(divide(&dividend, &divisor).into())
}

pub fn product(left: BigInt, right: BigInt) -> Raising<BigInt> {
    within_limit(Some(left.bits() + right.bits()))?;
    Ok(left * right)
}

/// Shifts left, or right for a negative distance.
pub fn shift(value: BigInt, distance: BigInt) -> Raising<Number> {
    let bits = distance.abs().to_u64();
    if distance.is_negative() || value.is_zero() {
        let bits = bits.unwrap_or(u64::MAX).min(value.bits());
        return Ok((value >> bits).into());
    }
    within_limit(bits.and_then(|bits| bits.checked_add(value.bits())))?;
    Ok((value << bits.unwrap_or(0)).into())
}

/// The power, unless a negative exponent makes it a fraction.
pub fn power(base: &BigInt, exponent: &BigInt) -> Raising<Option<Number>> {
    let exponent = match base.to_i8() {
        Some(0) if exponent.is_negative() => return Err(Raise::evaluation("zero_divisor")),
        Some(0) => u32::from(!exponent.is_zero()),
        Some(1 | -1) => u32::from(exponent.is_odd()),
        _ if exponent.is_negative() => return Ok(None),
        _ => exponent.to_u32().unwrap_or(u32::MAX),
    };
    within_limit(base.bits().checked_mul(exponent.into()))?;
    Ok(Some(base.pow(exponent).into()))
}

pub fn most_significant_bit(value: Number) -> Raising<Number> {
    match value.clone().into_big()? {
        positive if positive.is_positive() => Ok(Number::Integer(positive.bits() as i64 - 1)),
        _ => Err(value.is_not("not_less_than_one")),
    }
}
