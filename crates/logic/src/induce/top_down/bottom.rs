//! The bottom clause: all that the modes can say of one example.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::mode::Role;
use super::target::{Target, Usage};
use crate::induce::literal::{Arg, Literal, members, set_of};
use crate::induce::relations::Relations;
use crate::induce::value::{Tuple, Value};

/// A bottom clause is cut short after this many calls, or this many literals.
const MOST_CALLS: usize = 1_000_000;
const MOST_LITERALS: usize = 100_000;

pub type Variables = SmallVec<[u32; 4]>;

/// A literal that a clause may take.
#[derive(Clone)]
pub struct Entry {
    pub literal: Literal,
    pub inputs: Variables,
    /// The position of its mode among the target's.
    pub usage: usize,
    /// Its place in the bottom clause. A clause takes literals in this order.
    pub rank: usize,
}

pub struct Bottom {
    pub head: Literal,
    pub inputs: Variables,
    /// The variables that the body has to bind.
    pub outputs: Variables,
    pub entries: Vec<Entry>,
    /// The last layer brought new variables, of which a further one could say more.
    pub has_deeper_layers: bool,
    pub is_cut_short: bool,
}

#[derive(Clone, Copy)]
struct Known {
    value: Value,
    variable: u32,
    layer: usize,
}

struct Saturation<'a> {
    relations: &'a mut Relations,
    bottom: Bottom,
    variables: FxHashMap<(Value, usize), u32>,
    variable_count: u32,
    /// By type, the values that may be inputs.
    usable: FxHashMap<usize, Vec<Known>>,
    usable_variables: FxHashSet<u32>,
    seen: FxHashSet<(Literal, Variables)>,
    calls: usize,
}

/// The bottom clause of the positive at `seed`, with `layers` layers of new variables.
pub fn saturate(
    relations: &mut Relations,
    target: &Target<'_>,
    seed: usize,
    layers: usize,
) -> Bottom {
    let mut saturation = Saturation {
        relations,
        bottom: Bottom {
            head: Literal {
                relation: target.head.relation,
                args: SmallVec::new(),
            },
            inputs: Variables::new(),
            outputs: Variables::new(),
            entries: Vec::new(),
            has_deeper_layers: false,
            is_cut_short: false,
        },
        variables: FxHashMap::default(),
        variable_count: target.head.slots.len() as u32,
        usable: FxHashMap::default(),
        usable_variables: FxHashSet::default(),
        seen: FxHashSet::default(),
        calls: 0,
    };
    let example = target.sides[0].tester.example(seed);
    saturation.add_head(&target.head, example);
    for layer in 0..layers {
        let before = saturation.usable_variables.len();
        for (position, usage) in target.body.iter().enumerate() {
            let seed = (usage.is_recursive && usage.mode.template == target.head.mode.template)
                .then_some(example);
            saturation.add_calls(position, usage, layer, seed);
        }
        saturation.bottom.has_deeper_layers = saturation.usable_variables.len() > before;
        if !saturation.bottom.has_deeper_layers {
            break;
        }
    }
    saturation.bottom
}

impl Saturation<'_> {
    fn add_head(&mut self, head: &Usage<'_>, example: &[Value]) {
        for (column, (&(role, kind), &value)) in head.slots.iter().zip(example).enumerate() {
            if role == Role::Constant {
                self.bottom.head.args.push(Arg::Constant(value));
                continue;
            }
            let variable = *self.variables.entry((value, kind)).or_insert(column as u32);
            self.bottom.head.args.push(Arg::Variable(variable));
            if role == Role::Input {
                self.bottom.inputs.push(variable);
                self.make_usable(
                    kind,
                    Known {
                        value,
                        variable,
                        layer: 0,
                    },
                );
            } else {
                self.bottom.outputs.push(variable);
            }
        }
    }

    fn make_usable(&mut self, kind: usize, known: Known) {
        if self.usable_variables.insert(known.variable) {
            self.usable.entry(kind).or_default().push(known);
        }
    }

    /// Calls a mode on each choice of inputs whose newest is of `layer`. It may not answer `seed`.
    fn add_calls(
        &mut self,
        position: usize,
        usage: &Usage<'_>,
        layer: usize,
        seed: Option<&[Value]>,
    ) {
        let bound = set_of(usage.slots.iter().map(|slot| slot.0 == Role::Input));
        let choices: Vec<Vec<Known>> = members(bound)
            .map(|column| {
                let known = self
                    .usable
                    .get(&usage.slots[column].1)
                    .into_iter()
                    .flatten();
                known
                    .copied()
                    .take_while(|known| known.layer <= layer)
                    .collect()
            })
            .collect();
        let count = choices
            .iter()
            .fold(1, |count: usize, choice| count.saturating_mul(choice.len()));
        for mut number in 0..count {
            self.calls += 1;
            self.bottom.is_cut_short =
                self.calls > MOST_CALLS || self.bottom.entries.len() > MOST_LITERALS;
            if self.bottom.is_cut_short || self.relations.solver.is_stopped() {
                return;
            }
            let mut inputs = SmallVec::<[Known; 4]>::new();
            for choice in choices.iter().rev() {
                inputs.insert(0, choice[number % choice.len()]);
                number /= choice.len();
            }
            if inputs.iter().map(|input| input.layer).max().unwrap_or(0) == layer {
                for row in self.answers(usage, bound, &inputs) {
                    if seed != Some(&row) {
                        self.add_literal(position, usage, &row, &inputs, layer);
                    }
                }
            }
        }
    }

    /// The value of every slot in each answer. A lazy mode has one answer, with blanks.
    fn answers(&mut self, usage: &Usage<'_>, bound: u64, inputs: &[Known]) -> Vec<Tuple> {
        let values: Tuple = inputs.iter().map(|input| input.value).collect();
        let width = usage.slots.len() - values.len();
        let merge = |outputs: &[Value]| {
            let mut sources = [outputs.iter(), values.iter()];
            let value = |column| {
                sources[(bound >> column & 1) as usize]
                    .next()
                    .copied()
                    .unwrap_or_default()
            };
            (0..usage.slots.len()).map(value).collect()
        };
        if usage.mode.is_lazy {
            return vec![merge(&[])];
        }
        let access = self.relations.access(usage.relation, bound);
        let answers = self.relations.call(access, &values);
        let rows = (0..answers.count).take(usage.mode.recall);
        rows.map(|row| merge(self.relations.row(answers, row, width)))
            .collect()
    }

    fn add_literal(
        &mut self,
        position: usize,
        usage: &Usage<'_>,
        row: &[Value],
        inputs: &[Known],
        layer: usize,
    ) {
        let mut literal = Literal {
            relation: usage.relation,
            args: SmallVec::new(),
        };
        for (&(role, kind), &value) in usage.slots.iter().zip(row) {
            let fresh = self.variable_count;
            let variable = match role {
                Role::Constant => {
                    literal.args.push(Arg::Constant(value));
                    continue;
                }
                // What a lazy output will be is not known, but it may be what the head asks for.
                Role::Output if usage.mode.is_lazy => self.head_output(kind).unwrap_or(fresh),
                _ => *self.variables.entry((value, kind)).or_insert(fresh),
            };
            self.variable_count += u32::from(variable == fresh);
            if role == Role::Output && !usage.mode.is_lazy {
                self.make_usable(
                    kind,
                    Known {
                        value,
                        variable,
                        layer: layer + 1,
                    },
                );
            }
            literal.args.push(Arg::Variable(variable));
        }
        let inputs: Variables = inputs.iter().map(|input| input.variable).collect();
        if self.seen.insert((literal.clone(), inputs.clone())) {
            let rank = self.bottom.entries.len();
            self.bottom.entries.push(Entry {
                literal,
                inputs,
                usage: position,
                rank,
            });
        }
    }

    fn head_output(&self, kind: usize) -> Option<u32> {
        let of_kind = self
            .variables
            .iter()
            .filter(|(key, _)| key.1 == kind)
            .map(|(_, &variable)| variable);
        of_kind
            .filter(|variable| self.bottom.outputs.contains(variable))
            .min()
    }
}
