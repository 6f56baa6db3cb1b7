//! Code for `is/2` and the comparisons, which builds no expression.

use super::assembler::Label;
use super::clause::Compiler;
use super::goals::{Step, Variables};
use crate::engine::arithmetic::{Function, function};
use crate::engine::code::{Instruction, Orders, Register};
use crate::engine::store::Cell;

/// What lies deeper in an expression is built as a term and evaluated at run time.
const DEEPEST_EXPRESSION: usize = 32;

/// An instruction that still lacks the register for its result.
type Operation = Box<dyn FnOnce(Register) -> Instruction>;

impl Compiler<'_> {
    pub fn is(&mut self, result: Cell, expression: Cell, step: &Step) {
        let operation = self
            .operation(expression, &step.before, 0)
            .unwrap_or_else(|| {
                let from = self.value(expression, &step.before);
                Box::new(move |to| Instruction::Evaluate { to, from })
            });
        self.yield_to(result, step, operation);
    }

    /// Emits an operation, and unifies what it gives with `result`.
    pub fn yield_to(
        &mut self,
        result: Cell,
        step: &Step,
        operation: impl FnOnce(Register) -> Instruction,
    ) {
        if let Some(variable) = self.unset_variable(result) {
            let to = self.home(variable, &step.after);
            self.code.emit(operation(to));
        } else {
            let to = self.temporary();
            self.code.emit(operation(to));
            self.unify_with(result, to, &step.before);
        }
    }

    pub fn compare(
        &mut self,
        accepts: Orders,
        args: &[Cell],
        otherwise: Label,
        needed: &Variables,
    ) {
        let left = self.operand(args[0], needed, 0);
        let instruction = if args[1].as_small().is_some() {
            Instruction::CompareConstant {
                accepts,
                left,
                right: args[1],
                otherwise,
            }
        } else {
            Instruction::Compare {
                accepts,
                left,
                right: self.operand(args[1], needed, 0),
                otherwise,
            }
        };
        self.code.emit(instruction);
    }

    /// A register with the expression's value, or with a term that the reader will evaluate.
    fn operand(&mut self, expression: Cell, needed: &Variables, depth: usize) -> Register {
        let expression = self.analysis.image.resolve(expression);
        let Some(operation) = self.operation(expression, needed, depth + 1) else {
            return self.value(expression, needed);
        };
        let to = self.temporary();
        self.code.emit(operation(to));
        to
    }

    /// Emits the operands of an expression's outermost function, if it has one.
    fn operation(
        &mut self,
        expression: Cell,
        needed: &Variables,
        depth: usize,
    ) -> Option<Operation> {
        let image = self.analysis.image;
        let (functor, args) = image
            .compound(expression)
            .filter(|_| depth < DEEPEST_EXPRESSION)?;
        let function = match function(functor)? {
            Function::Constant(_) => return None,
            &Function::Unary(function) => {
                let from = self.operand(args[0], needed, depth);
                return Some(Box::new(move |to| Instruction::Unary {
                    to,
                    from,
                    function,
                }));
            }
            Function::Binary(function) => function,
        };
        let left = self.operand(args[0], needed, depth);
        let right = image.resolve(args[1]);
        if let Some(constant) = right.as_small() {
            return Some(Box::new(move |to| {
                match (functor.name(), Cell::small(-constant)) {
                    ("+", _) => Instruction::AddConstant { to, left, right },
                    ("-", Some(right)) => Instruction::AddConstant { to, left, right },
                    _ => Instruction::BinaryConstant {
                        to,
                        left,
                        right,
                        function,
                    },
                }
            }));
        }
        let right = self.operand(right, needed, depth);
        Some(Box::new(move |to| match functor.name() {
            "+" => Instruction::Add { to, left, right },
            "-" => Instruction::Subtract { to, left, right },
            "*" => Instruction::Multiply { to, left, right },
            _ => Instruction::Binary {
                to,
                left,
                right,
                function,
            },
        }))
    }
}
