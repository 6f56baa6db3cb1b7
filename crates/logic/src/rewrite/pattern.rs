//! The terms of a production, with registers for their variables.

use smallvec::SmallVec;

use super::{Value, Values};
use crate::syntax::{NodeId, TermBuilder};

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Variable(usize),
    /// A variable that has no value yet. Only a plan has these.
    Free(usize),
    Constant(Value),
    Compound(Value, Vec<Pattern>),
}

impl Pattern {
    /// Adds each occurrence of a variable to `found`.
    pub fn variables_into(&self, found: &mut Vec<usize>) {
        match self {
            Self::Variable(register) | Self::Free(register) => found.push(*register),
            Self::Constant(_) => {}
            Self::Compound(_, args) => args.iter().for_each(|arg| arg.variables_into(found)),
        }
    }

    pub fn variables(&self) -> Vec<usize> {
        let mut found = Vec::new();
        self.variables_into(&mut found);
        found
    }

    pub fn is_known(&self, bound: &[bool]) -> bool {
        self.variables().iter().all(|&register| bound[register])
    }

    /// The pattern with each variable marked as free if `is_free` says so, from left to right.
    pub fn marked(&self, is_free: &mut impl FnMut(usize) -> bool) -> Self {
        match self {
            Self::Variable(register) if is_free(*register) => Self::Free(*register),
            Self::Compound(name, args) => {
                Self::Compound(*name, args.iter().map(|arg| arg.marked(is_free)).collect())
            }
            other => other.clone(),
        }
    }

    /// The pattern that binds what is not yet `bound`, which it then is.
    pub fn binding(&self, bound: &mut [bool]) -> Self {
        self.marked(&mut |register| !std::mem::replace(&mut bound[register], true))
    }

    #[inline]
    pub fn matches(&self, value: Value, registers: &mut [Value], values: &Values) -> bool {
        match self {
            Self::Variable(register) => registers[*register] == value,
            Self::Free(register) => {
                registers[*register] = value;
                true
            }
            Self::Constant(own) => *own == value,
            Self::Compound(name, args) => {
                values.as_compound(value).is_some_and(|(found, parts)| {
                    found == *name
                        && parts.len() == args.len()
                        && Self::all_match(args, parts, registers, values)
                })
            }
        }
    }

    pub fn all_match(
        all: &[Self],
        parts: &[Value],
        registers: &mut [Value],
        values: &Values,
    ) -> bool {
        let mut pairs = all.iter().zip(parts);
        pairs.all(|(pattern, &part)| pattern.matches(part, registers, values))
    }

    /// The value of a pattern whose variables are all bound.
    #[inline]
    pub fn value(&self, registers: &[Value], values: &mut Values) -> Value {
        match self {
            Self::Variable(register) | Self::Free(register) => registers[*register],
            Self::Constant(value) => *value,
            Self::Compound(name, args) => {
                let args: SmallVec<[Value; 6]> = args
                    .iter()
                    .map(|arg| arg.value(registers, values))
                    .collect();
                values.compound(*name, &args)
            }
        }
    }

    /// Builds it as a term, in which a free variable has its [`register_name`].
    pub fn build(&self, registers: &[Value], values: &Values, builder: &mut TermBuilder) -> NodeId {
        match self {
            Self::Variable(register) => values.build(builder, registers[*register]),
            Self::Free(register) => builder.variable(&register_name(*register)),
            Self::Constant(value) => values.build(builder, *value),
            Self::Compound(name, args) => {
                let args: SmallVec<[NodeId; 6]> = args
                    .iter()
                    .map(|arg| arg.build(registers, values, builder))
                    .collect();
                builder.compound(values.as_atom(*name).unwrap_or_default(), &args)
            }
        }
    }
}

pub fn register_name(register: usize) -> String {
    format!("V{register}")
}
