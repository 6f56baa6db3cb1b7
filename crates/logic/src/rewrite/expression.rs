//! Arithmetic on registers, with the functions of `is/2`.

use super::pattern::Pattern;
use super::{Value, Values};
use crate::engine::{Binary, Function, Number, Unary, evaluable};

#[derive(Clone)]
pub struct Expression {
    /// For the Prolog machine, which knows the rare cases and words the errors.
    pub written: Pattern,
    tree: Tree,
}

#[derive(Clone)]
enum Tree {
    Register(usize),
    Number(Number),
    Constant(fn() -> Number),
    Unary(Unary, Box<Tree>),
    Binary(&'static Binary, Box<[Tree; 2]>),
    Unknown,
}

impl Expression {
    pub fn new(written: Pattern, values: &Values) -> Self {
        let tree = Tree::of(&written, values).unwrap_or(Tree::Unknown);
        Self { written, tree }
    }

    /// Its value, or `None` if that takes the Prolog machine.
    #[inline]
    pub fn value(&self, registers: &[Value], values: &Values) -> Option<Number> {
        self.tree.value(registers, values)
    }
}

impl Tree {
    fn of(pattern: &Pattern, values: &Values) -> Option<Self> {
        let (name, args) = match pattern {
            Pattern::Variable(register) | Pattern::Free(register) => {
                return Some(Self::Register(*register));
            }
            Pattern::Compound(name, args) => (*name, args.clone()),
            Pattern::Constant(value) => {
                match (values.as_number(*value), values.as_compound(*value)) {
                    (Some(number), _) => return Some(Self::Number(number)),
                    (_, Some((name, args))) => {
                        (name, args.iter().copied().map(Pattern::Constant).collect())
                    }
                    _ => (*value, Vec::new()),
                }
            }
        };
        let arg = |at: usize| Self::of(&args[at], values);
        Some(match evaluable(values.as_atom(name)?, args.len())? {
            Function::Constant(constant) => Self::Constant(*constant),
            Function::Unary(function) => Self::Unary(*function, Box::new(arg(0)?)),
            Function::Binary(function) => Self::Binary(function, Box::new([arg(0)?, arg(1)?])),
        })
    }

    fn value(&self, registers: &[Value], values: &Values) -> Option<Number> {
        match self {
            Self::Register(register) => values.as_number(registers[*register]),
            Self::Number(number) => Some(number.clone()),
            Self::Constant(constant) => Some(constant()),
            Self::Unary(function, arg) => function(arg.value(registers, values)?).ok(),
            Self::Binary(function, args) => {
                let left = args[0].value(registers, values)?;
                function.apply(left, args[1].value(registers, values)?).ok()
            }
            Self::Unknown => None,
        }
    }
}
