//! What a clause compiles to.

use std::cmp::Ordering;

use super::Vocabulary;

pub type Register = usize;

/// A clause, ready to run. Its variables are its first registers, in the order of their indexes.
pub struct Plan<V: Vocabulary> {
    pub(super) steps: Vec<Step<V>>,
    /// The registers at the start, with the constants in place.
    pub(super) registers: Vec<V::Value>,
}

pub struct Step<V: Vocabulary> {
    pub action: Action<V>,
    /// The position in the clause's body of the goal that this step came from.
    pub literal: usize,
}

pub enum Action<V: Vocabulary> {
    Call(Call<V>),
    /// Reads the answers to a goal with no inputs, which are worked out once for each world.
    Table {
        name: String,
        plan: Plan<V>,
        outputs: Vec<Register>,
    },
    Copy {
        from: Register,
        to: Register,
    },
    Same(Register, Register),
    Compare(Register, Register, fn(Ordering) -> bool),
    Any(Vec<Vec<Step<V>>>),
    /// Commits to the first answer of the first branch and goes on with the second, else the third.
    Choose([Vec<Step<V>>; 3]),
    AtLeast(usize, Vec<Vec<Step<V>>>),
    /// Fails early if the steps after it will.
    Sieve,
}

pub struct Call<V: Vocabulary> {
    pub operation: V::Operation,
    pub inputs: Vec<Register>,
    /// Each with whether it has a value already, which the answer must then agree with.
    pub outputs: Vec<(Register, bool)>,
    /// Inputs and outputs in their written order.
    pub arguments: Vec<Register>,
    pub enumerates: bool,
}

impl<V: Vocabulary> Call<V> {
    /// Gives the outputs the values of one answer, if it agrees with those that have one.
    #[inline]
    pub fn bind(&self, answer: &[V::Value], registers: &mut [V::Value]) -> bool {
        (self.outputs.iter().zip(answer)).all(|(&(register, is_bound), value)| {
            if !is_bound {
                registers[register] = *value;
            }
            !is_bound || V::same(&registers[register], value)
        })
    }
}
