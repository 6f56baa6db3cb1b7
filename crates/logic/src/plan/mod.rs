//! Pure clauses compiled to ordered joins over registers.
//!
//! Which variables are bound at each goal is known before a plan runs, so it needs no heap, trail or
//! unification. A clause that needs those is [`Unplannable`], and goes to the solver instead.
//!
//! A plan runs tests first, then constructors, then generators. Nearly every candidate fails some test, so the test that
//! failed last is tried first.

mod compile;
mod goal;
mod run;
mod sieve;
mod step;

pub use goal::Definitions;
pub use run::{Halt, Proof, Tables, Visitor, Witness};
pub use step::Plan;

use crate::syntax::TermRef;

/// Predicates that are answered in Rust, about some world such as a drawing.
pub trait Vocabulary {
    type World: Sync;
    type Value: Copy + Default + Send + Sync;
    /// One predicate in one mode.
    type Operation: Copy + Send + Sync;

    /// The ways to call a predicate; none if it is not of this vocabulary.
    fn modes(name: &str, arity: usize) -> Vec<Mode<Self::Operation>>;

    /// The value of an atomic term, if it is the same in every world.
    fn constant(term: TermRef<'_>) -> Option<Self::Value>;

    fn number(value: &Self::Value) -> Option<f64>;

    /// Whether an answer agrees with the value that its argument already has.
    fn same(one: &Self::Value, other: &Self::Value) -> bool;

    /// Adds a row of outputs for each answer. An error says what is wrong with the inputs.
    fn answer(
        world: &Self::World,
        operation: Self::Operation,
        inputs: Arguments<'_, Self::Value>,
        rows: &mut Rows<Self::Value>,
    ) -> Result<(), String>;
}

/// One way to call a predicate.
#[derive(Clone, Copy, Debug)]
pub struct Mode<Operation> {
    pub operation: Operation,
    /// For each argument, `+` if it must be given and `-` if it is answered.
    pub pattern: &'static str,
    /// Relative to other modes.
    pub cost: u32,
    /// It lists things, so it may have many answers.
    pub enumerates: bool,
}

impl<Operation> Mode<Operation> {
    /// The mode that makes most use of the arguments that are `given`.
    pub fn best(modes: &[Self], given: impl Fn(usize) -> bool) -> Option<&Self> {
        let possible = modes
            .iter()
            .filter(|mode| mode.pattern.match_indices('+').all(|(at, _)| given(at)));
        possible.max_by_key(|mode| mode.pattern.matches('+').count())
    }
}

/// The values of a call's arguments. Lists and other structures are flattened to their leaves.
#[derive(Clone, Copy, Debug)]
pub struct Arguments<'a, Value> {
    registers: &'a [Value],
    /// Without them, the arguments are the registers themselves.
    picks: Option<&'a [usize]>,
}

impl<'a, Value> Arguments<'a, Value> {
    pub fn of(values: &'a [Value]) -> Self {
        Self {
            registers: values,
            picks: None,
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&'a Value> {
        match self.picks {
            Some(picks) => picks.get(index).map(|&register| &self.registers[register]),
            None => self.registers.get(index),
        }
    }

    pub fn count(&self) -> usize {
        self.picks.map_or(self.registers.len(), <[usize]>::len)
    }

    pub fn values(&self) -> impl Iterator<Item = &'a Value> + '_ {
        (0..self.count()).filter_map(|index| self.get(index))
    }
}

/// The answers to a call, each a row of its outputs.
#[derive(Clone, Debug, Default)]
pub struct Rows<Value> {
    pub values: Vec<Value>,
    pub count: usize,
}

impl<Value> Rows<Value> {
    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = Value>) {
        self.values.extend(row);
        self.count += 1;
    }

    /// Answers a test.
    #[inline]
    pub fn succeed_if(&mut self, holds: bool) {
        self.count += usize::from(holds);
    }
}

/// The clause uses more of Prolog than a join can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unplannable;
