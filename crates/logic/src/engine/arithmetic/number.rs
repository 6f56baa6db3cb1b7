//! An integer of any size, or a float.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::engine::error::{ForeignError, Raise, Raising};
use crate::syntax::{NodeId, Term, TermBuilder, format_float};

#[derive(Clone, Debug)]
pub enum Number {
    Integer(i64),
    /// Never fits in an `i64`.
    Big(Box<BigInt>),
    Float(f64),
}

impl From<BigInt> for Number {
    fn from(value: BigInt) -> Self {
        value
            .to_i64()
            .map_or_else(|| Number::Big(Box::new(value)), Number::Integer)
    }
}

impl Number {
    /// The float that a function gave for `inputs`, or the error that an odd result stands for.
    pub fn checked(result: f64, inputs: &[f64]) -> Raising<Number> {
        if result.is_nan() && !inputs.iter().any(|input| input.is_nan()) {
            Err(Raise::evaluation("undefined"))
        } else if result.is_infinite() && inputs.iter().all(|input| input.is_finite()) {
            Err(Raise::evaluation("float_overflow"))
        } else {
            Ok(Number::Float(result))
        }
    }

    /// The integer that a whole float equals.
    pub fn from_whole(value: f64) -> Raising<Number> {
        /// A round number that fits in an `i64`.
        const SMALL: f64 = 1e18;
        if value.abs() < SMALL {
            return Ok(Number::Integer(value as i64));
        }
        BigInt::from_f64(value)
            .map(Number::from)
            .ok_or_else(|| Raise::evaluation("undefined"))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Number::Float(_))
    }

    #[inline]
    fn approximately(&self) -> f64 {
        match self {
            Number::Integer(value) => *value as f64,
            Number::Big(value) => value.to_f64().unwrap_or(f64::NAN),
            Number::Float(value) => *value,
        }
    }

    #[inline]
    pub fn to_float(&self) -> Raising<f64> {
        match self.approximately() {
            value if value.is_finite() || self.is_float() => Ok(value),
            _ => Err(Raise::evaluation("float_overflow")),
        }
    }

    /// The integer, or a type error for a float.
    pub fn into_big(self) -> Raising<BigInt> {
        match self {
            Number::Integer(value) => Ok(value.into()),
            Number::Big(value) => Ok(*value),
            Number::Float(_) => Err(self.is_not("integer")),
        }
    }

    pub fn is_not(&self, expected: &str) -> Raise {
        ForeignError::wrong_type(expected, Term::build(|builder| self.build(builder)).root()).into()
    }

    /// The order by value, which a NaN does not have.
    #[inline]
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Integer(left), Number::Integer(right)) => Some(left.cmp(right)),
            (Number::Big(left), Number::Big(right)) => Some(left.cmp(right)),
            (Number::Big(left), Number::Integer(_)) => Some((**left).cmp(&BigInt::ZERO)),
            (Number::Integer(_), Number::Big(right)) => Some(BigInt::ZERO.cmp(right)),
            _ => self.approximately().partial_cmp(&other.approximately()),
        }
    }

    /// By value, with NaN first, and a float before the integer that it equals.
    pub fn standard_order(&self, other: &Number) -> Ordering {
        let tie_breaks = |number: &Number| {
            let value = number.approximately();
            (
                !value.is_nan(),
                !number.is_float(),
                value.is_sign_positive(),
            )
        };
        let by_value = self.compare(other).unwrap_or(Ordering::Equal);
        by_value.then_with(|| tie_breaks(self).cmp(&tie_breaks(other)))
    }

    pub fn build(&self, builder: &mut TermBuilder) -> NodeId {
        match self {
            Number::Integer(value) => builder.integer(*value),
            Number::Big(value) => builder.big_integer((**value).clone()),
            Number::Float(value) => builder.float(*value),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Integer(value) => value.fmt(formatter),
            Number::Big(value) => value.fmt(formatter),
            Number::Float(value) => format_float(*value).fmt(formatter),
        }
    }
}
