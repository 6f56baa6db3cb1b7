//! The table of evaluable functors.

use std::f64::consts;
use std::sync::LazyLock;
use std::time::{Instant, SystemTime};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;

use super::integers::{dividing, exact, most_significant_bit, power, product, shift};
use super::limbs::{self, InPlace};
use super::number::Number;
use super::random::{random_below, random_float};
use crate::engine::error::{Raise, Raising};
use crate::engine::store::Functor;

pub type Unary = fn(Number) -> Raising<Number>;

pub struct Binary {
    /// The common case on machine integers. `None` hands over to `general`.
    pub quick: fn(i64, i64) -> Option<i64>,
    /// The case with a float on either side. A result that is not finite hands over to `general`.
    pub real: fn(f64, f64) -> f64,
    /// The case of large integers. `None` hands over to `general`.
    pub in_place: InPlace,
    general: fn(Number, Number) -> Raising<Number>,
}

pub enum Function {
    Constant(fn() -> Number),
    Unary(Unary),
    Binary(Binary),
}

impl Binary {
    #[inline]
    pub fn apply(&self, left: Number, right: Number) -> Raising<Number> {
        if let (Number::Integer(left), Number::Integer(right)) = (&left, &right)
            && let Some(result) = (self.quick)(*left, *right)
        {
            return Ok(Number::Integer(result));
        }
        (self.general)(left, right)
    }
}

pub fn function(functor: Functor) -> Option<&'static Function> {
    static BY_FUNCTOR: LazyLock<FxHashMap<Functor, &Function>> = LazyLock::new(|| {
        let entry = |(name, function): &'static (&str, Function)| {
            let arity = match function {
                Function::Constant(_) => 0,
                Function::Unary(_) => 1,
                Function::Binary(_) => 2,
            };
            (Functor::named(name, arity), function)
        };
        FUNCTIONS.iter().map(entry).collect()
    });
    BY_FUNCTOR.get(&functor).copied()
}

/// The function of `is/2` that has this name and arity.
pub fn evaluable(name: &str, arity: usize) -> Option<&'static Function> {
    function(Functor::named(name, arity))
}

/// Seconds since the clock was first read. The engine computes all that time, so it stands in for
/// processor time.
fn cpu_time() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

pub const ADD: Binary = Binary {
    quick: i64::checked_add,
    real: |x, y| x + y,
    in_place: limbs::sum,
    general: |x, y| mixed(x, y, |x, y| Ok(x + y), |x, y| x + y),
};
pub const SUBTRACT: Binary = Binary {
    quick: i64::checked_sub,
    real: |x, y| x - y,
    in_place: limbs::difference,
    general: |x, y| mixed(x, y, |x, y| Ok(x - y), |x, y| x - y),
};
pub const MULTIPLY: Binary = Binary {
    quick: i64::checked_mul,
    real: |x, y| x * y,
    in_place: limbs::product,
    general: |x, y| mixed(x, y, product, |x, y| x * y),
};

const fn binary(
    quick: fn(i64, i64) -> Option<i64>,
    general: fn(Number, Number) -> Raising<Number>,
) -> Function {
    long(quick, |_, _, _| None, general)
}

const fn long(
    quick: fn(i64, i64) -> Option<i64>,
    in_place: InPlace,
    general: fn(Number, Number) -> Raising<Number>,
) -> Function {
    Function::Binary(Binary {
        quick,
        real: |_, _| f64::NAN,
        in_place,
        general,
    })
}

const fn slow(general: fn(Number, Number) -> Raising<Number>) -> Function {
    binary(|_, _| None, general)
}

use Function::{Constant, Unary as One};

#[rustfmt::skip]
static FUNCTIONS: &[(&str, Function)] = &[
    ("+", Function::Binary(ADD)),
    ("-", Function::Binary(SUBTRACT)),
    ("*", Function::Binary(MULTIPLY)),
    ("/", Function::Binary(Binary { quick: |x, y| (x.checked_rem(y)? == 0).then(|| x / y), real: |x, y| x / y, in_place: |_, _, _| None, general: divide })),
    ("//", long(i64::checked_div, limbs::quotient, |x, y| dividing(x, y, |x, y| x / y))),
    ("rem", long(i64::checked_rem, limbs::remainder, |x, y| dividing(x, y, |x, y| x % y))),
    ("div", long(|x, y| (y > 0).then(|| x.div_euclid(y)), limbs::quotient, |x, y| dividing(x, y, BigInt::div_floor))),
    ("mod", long(|x, y| (y > 0).then(|| x.rem_euclid(y)), limbs::remainder, |x, y| dividing(x, y, BigInt::mod_floor))),
    ("min", binary(|x, y| Some(x.min(y)), |x, y| Ok(std::cmp::min_by(x, y, Number::standard_order)))),
    ("max", binary(|x, y| Some(x.max(y)), maximum)),
    ("/\\", binary(|x, y| Some(x & y), |x, y| exact(x, y, |x, y| x & y))),
    ("\\/", binary(|x, y| Some(x | y), |x, y| exact(x, y, |x, y| x | y))),
    ("xor", binary(|x, y| Some(x ^ y), |x, y| exact(x, y, |x, y| x ^ y))),
    ("<<", binary(|x, y| x.checked_mul((0..63).contains(&y).then(|| 1 << y)?), |x, y| shift(x.into_big()?, y.into_big()?))),
    (">>", binary(|x, y| x.checked_shr(y.try_into().ok()?), |x, y| shift(x.into_big()?, -y.into_big()?))),
    ("**", binary(small_power, raise)),
    ("^", binary(small_power, raise)),
    ("gcd", binary(|x, y| (x.min(y) > i64::MIN).then(|| x.gcd(&y)), |x, y| exact(x, y, |x, y| x.gcd(&y)))),
    ("lcm", slow(|x, y| exact(x, y, |x, y| x.lcm(&y)))),
    ("atan2", slow(|y, x| on_floats(y, x, f64::atan2))),
    ("atan", slow(|y, x| on_floats(y, x, f64::atan2))),
    ("copysign", slow(|x, y| on_floats(x, y, f64::copysign))),
    ("log", slow(|base, x| divide(on_float(x, f64::ln)?, on_float(base, f64::ln)?))),
    ("+", One(Ok)),
    ("-", One(|x| MULTIPLY.apply(x, Number::Integer(-1)))),
    ("\\", One(|x| Ok((!x.into_big()?).into()))),
    ("abs", One(absolute)),
    ("sign", One(sign)),
    ("succ", One(|x| Ok((x.into_big()? + 1_i8).into()))),
    ("msb", One(most_significant_bit)),
    ("popcount", One(|x| Ok(Number::Integer(x.into_big()?.magnitude().count_ones() as i64)))),
    ("random", One(random_below)),
    ("float", One(|x| on_float(x, |x| x))),
    ("integer", One(|x| rounded(x, f64::round))),
    ("round", One(|x| rounded(x, f64::round))),
    ("truncate", One(|x| rounded(x, f64::trunc))),
    ("floor", One(|x| rounded(x, f64::floor))),
    ("ceiling", One(|x| rounded(x, f64::ceil))),
    ("float_integer_part", One(|x| if x.is_float() { on_float(x, f64::trunc) } else { Ok(x) })),
    ("float_fractional_part", One(|x| if x.is_float() { on_float(x, f64::fract) } else { Ok(Number::Integer(0)) })),
    ("sqrt", One(|x| on_float(x, f64::sqrt))),
    ("exp", One(|x| on_float(x, f64::exp))),
    ("log", One(|x| on_float(x, f64::ln))),
    ("log2", One(|x| on_float(x, f64::log2))),
    ("log10", One(|x| on_float(x, f64::log10))),
    ("sin", One(|x| on_float(x, f64::sin))),
    ("cos", One(|x| on_float(x, f64::cos))),
    ("tan", One(|x| on_float(x, f64::tan))),
    ("cot", One(|x| on_float(x, |x| x.tan().recip()))),
    ("asin", One(|x| on_float(x, f64::asin))),
    ("acos", One(|x| on_float(x, f64::acos))),
    ("atan", One(|x| on_float(x, f64::atan))),
    ("sinh", One(|x| on_float(x, f64::sinh))),
    ("cosh", One(|x| on_float(x, f64::cosh))),
    ("tanh", One(|x| on_float(x, f64::tanh))),
    ("asinh", One(|x| on_float(x, f64::asinh))),
    ("acosh", One(|x| on_float(x, f64::acosh))),
    ("atanh", One(|x| on_float(x, f64::atanh))),
    ("pi", Constant(|| Number::Float(consts::PI))),
    ("e", Constant(|| Number::Float(consts::E))),
    ("inf", Constant(|| Number::Float(f64::INFINITY))),
    ("nan", Constant(|| Number::Float(f64::NAN))),
    ("epsilon", Constant(|| Number::Float(f64::EPSILON))),
    ("max_integer", Constant(|| Number::Integer(i64::MAX))),
    ("min_integer", Constant(|| Number::Integer(i64::MIN))),
    ("max_tagged_integer", Constant(|| Number::Integer(i64::MAX >> 3))),
    ("min_tagged_integer", Constant(|| Number::Integer(i64::MIN >> 3))),
    ("random_float", Constant(random_float)),
    ("cputime", Constant(|| Number::Float(cpu_time()))),
    ("realtime", Constant(|| Number::Integer(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64))),
];

#[inline]
fn mixed(
    left: Number,
    right: Number,
    on_integers: fn(BigInt, BigInt) -> Raising<BigInt>,
    otherwise: fn(f64, f64) -> f64,
) -> Raising<Number> {
    if left.is_float() || right.is_float() {
        return on_floats(left, right, otherwise);
    }
    on_integers(left.into_big()?, right.into_big()?).map(Number::from)
}

fn on_float(input: Number, function: fn(f64) -> f64) -> Raising<Number> {
    let input = input.to_float()?;
    Number::checked(function(input), &[input])
}

#[inline]
fn on_floats(left: Number, right: Number, function: fn(f64, f64) -> f64) -> Raising<Number> {
    let (left, right) = (left.to_float()?, right.to_float()?);
    Number::checked(function(left, right), &[left, right])
}

fn is_zero(number: &Number) -> bool {
    number
        .compare(&Number::Integer(0))
        .is_some_and(|order| order.is_eq())
}

/// An integer if the division is exact, and a float otherwise.
fn divide(dividend: Number, divisor: Number) -> Raising<Number> {
    let are_integers = !dividend.is_float() && !divisor.is_float();
    if is_zero(&divisor) && (are_integers || !is_zero(&dividend)) {
        return Err(Raise::evaluation("zero_divisor"));
    }
    let is_inexact = matches!((&dividend, &divisor), (Number::Integer(x), Number::Integer(y)) if x.checked_rem(*y).is_some_and(|rest| rest != 0));
    if are_integers && !is_inexact {
        let (quotient, rest) = dividend
            .clone()
            .into_big()?
            .div_rem(&divisor.clone().into_big()?);
        if rest.is_zero() {
            return Ok(quotient.into());
        }
    }
    on_floats(dividend, divisor, |x, y| x / y)
}

fn small_power(base: i64, exponent: i64) -> Option<i64> {
    base.checked_pow(exponent.try_into().ok()?)
}

fn raise(base: Number, exponent: Number) -> Raising<Number> {
    if base.is_float() || exponent.is_float() {
        if is_zero(&base) && exponent.to_float()? < 0.0 {
            return Err(Raise::evaluation("zero_divisor"));
        }
        return on_floats(base, exponent, f64::powf);
    }
    let whole = power(&base.clone().into_big()?, &exponent.clone().into_big()?)?;
    whole.map_or_else(|| on_floats(base, exponent, f64::powf), Ok)
}

fn rounded(input: Number, round: fn(f64) -> f64) -> Raising<Number> {
    match input {
        Number::Float(value) => Number::from_whole(round(value)),
        whole => Ok(whole),
    }
}

fn absolute(input: Number) -> Raising<Number> {
    Ok(match input {
        Number::Float(value) => Number::Float(value.abs()),
        Number::Integer(value) if value > i64::MIN => Number::Integer(value.abs()),
        large => large.into_big()?.abs().into(),
    })
}

fn sign(input: Number) -> Raising<Number> {
    Ok(match input {
        Number::Float(value) => Number::Float(if value == 0.0 { value } else { value.signum() }),
        Number::Integer(value) => Number::Integer(value.signum()),
        Number::Big(value) => value.signum().into(),
    })
}

/// Of an integer and the float that equals it, the float wins, as it does in the minimum.
fn maximum(left: Number, right: Number) -> Raising<Number> {
    let order = left.compare(&right).filter(|order| order.is_ne());
    let is_left = order.unwrap_or_else(|| right.standard_order(&left)).is_ge();
    Ok(if is_left { left } else { right })
}
