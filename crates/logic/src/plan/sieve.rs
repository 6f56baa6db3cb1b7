//! Trying first the test that failed last.
//!
//! A rule ends in a long run of constructors and tests, and nearly every start fails one of them. Which one
//! depends on the start and the world, so it is found while running. The answers are the same in any order.

use super::step::{Action, Call, Register, Step};
use super::{Arguments, Rows, Vocabulary};

/// A shorter run of steps is as quickly tried in order.
const FEWEST_STEPS: usize = 4;

/// Puts a sieve before the closing run of constructors and tests. Tests that need no constructor stay before it.
pub fn insert<V: Vocabulary>(steps: &mut Vec<Step<V>>) {
    let is_plain = |step: &Step<V>| call_of(step).is_some_and(|call| !call.enumerates);
    let constructs = |step: &Step<V>| call_of(step).is_some_and(|call| !call.outputs.is_empty());
    let Some(open) = steps.iter().rposition(|step| !is_plain(step)) else {
        return;
    };
    let start = (open + 1..steps.len()).find(|&at| constructs(&steps[at]));
    if let Some(start) = start.filter(|start| steps.len() - start >= FEWEST_STEPS) {
        let (action, literal) = (Action::Sieve, steps[start].literal);
        steps.insert(start, Step { action, literal });
    }
}

fn call_of<V: Vocabulary>(step: &Step<V>) -> Option<&Call<V>> {
    match &step.action {
        Action::Call(call) => Some(call),
        _ => None,
    }
}

pub struct Sieve<'a, V: Vocabulary> {
    /// For each step that has ever failed, the calls that it needs and then its own.
    slices: Vec<Vec<&'a Call<V>>>,
    current: Option<usize>,
    rows: Rows<V::Value>,
}

impl<V: Vocabulary> Default for Sieve<'_, V> {
    fn default() -> Self {
        Self {
            slices: Vec::new(),
            current: None,
            rows: Rows::default(),
        }
    }
}

impl<'a, V: Vocabulary> Sieve<'a, V> {
    /// From now on, tries `steps[failed]` first.
    pub fn learn(&mut self, steps: &'a [Step<V>], failed: usize) {
        self.slices.resize_with(steps.len(), Vec::new);
        self.current = Some(failed);
        let slice = &mut self.slices[failed];
        if !slice.is_empty() {
            return;
        }
        let mut needed = Vec::new();
        for call in steps[..=failed].iter().rev().filter_map(call_of) {
            let gives =
                |&(register, is_bound): &(Register, bool)| !is_bound && needed.contains(&register);
            if slice.is_empty() || call.outputs.iter().any(gives) {
                needed.extend(&call.arguments);
                slice.push(call);
            }
        }
        slice.reverse();
    }

    /// Whether the steps are sure to fail. It writes only registers that they would.
    #[inline]
    pub fn rejects(&mut self, world: &V::World, registers: &mut [V::Value]) -> bool {
        for call in self.current.map_or(&[][..], |step| &self.slices[step]) {
            let inputs = Arguments {
                registers,
                picks: Some(&call.inputs),
            };
            self.rows.values.clear();
            self.rows.count = 0;
            // An error or a choice is left to the steps themselves.
            if V::answer(world, call.operation, inputs, &mut self.rows).is_err()
                || self.rows.count > 1
            {
                return false;
            }
            if self.rows.count == 0 || !call.bind(&self.rows.values, registers) {
                return true;
            }
        }
        false
    }
}
