//! Code for the goals and control constructs of a body.

use super::assembler::Label;
use super::clause::Compiler;
use super::goals::{Goal, Inline, Step, Test, Variable, Variables};
use super::registers::{Path, Place};
use crate::engine::builtins::MOST_ARGUMENTS;
use crate::engine::code::{BACKTRACK, Instruction, Predicate, Register, Scope};
use crate::engine::store::{Cell, Functor};

/// Where two branches meet again, and where they must leave the variables that they set.
struct Join<'a> {
    label: Label,
    live: &'a Variables,
    /// The variables that first appear in a branch and are read after it.
    new: Vec<Variable>,
    /// One for each new variable. Without them, the variables go to the frame.
    registers: Option<Vec<Register>>,
    before: Path,
}

impl Compiler<'_> {
    /// Compiles steps in order. If they are `last` in the clause, the code also leaves it.
    pub fn sequence(&mut self, steps: &[Step], last: bool) {
        for (index, step) in steps.iter().enumerate() {
            if index == 0 || !steps[index - 1].is_inline() {
                self.note_wishes(&steps[index..]);
            }
            self.step(step, last && index + 1 == steps.len());
        }
        let has_left = steps.last().is_some_and(|step| {
            matches!(
                step.goal,
                Goal::Call(..) | Goal::Decide { .. } | Goal::Either { .. } | Goal::Fail
            )
        });
        if last && !has_left {
            let has_frame = self.path.has_frame;
            self.code.emit(Instruction::Proceed { has_frame });
        }
    }

    pub fn step(&mut self, step: &Step, last: bool) {
        match &step.goal {
            Goal::Call(functor, args) => self.call(*functor, args, step, last),
            Goal::Inline(inline, args) => self.inline(*inline, args, step, BACKTRACK),
            Goal::Mark(mark) if step.after.contains(*mark) => {
                let to = self.home(*mark, &step.before);
                self.code.emit(Instruction::Mark { to });
            }
            Goal::Mark(_) => {}
            Goal::Cut(mark) if self.path.places[*mark].is_saved => {
                let from = self.slot(*mark);
                self.code.emit(Instruction::CutSaved { from });
            }
            Goal::Cut(mark) => {
                let from = self.fetch(*mark, &step.before);
                self.code.emit(Instruction::Cut { from });
            }
            Goal::SoftCut(mark) => {
                let from = self.fetch(*mark, &step.before);
                self.code.emit(Instruction::SoftCut { from });
            }
            Goal::Fail => self.code.emit(Instruction::Fail),
            Goal::Delimiter => self.code.emit(Instruction::Delimiter),
            Goal::Decide {
                condition,
                then,
                otherwise,
            } => {
                let join = (!last).then(|| self.prepare_join(step));
                let (label, path) = (self.code.label(), self.path.clone());
                self.condition(condition, label);
                self.branches(then, otherwise, label, path, join);
            }
            Goal::Either { first, second } => {
                let join = (!last).then(|| self.prepare_join(step));
                let live = self.save(second.first().map_or(&step.after, |step| &step.before));
                let (otherwise, path) = (self.code.label(), self.path.clone());
                self.code.emit(Instruction::Branch { otherwise, live });
                self.forget_registers();
                let after_backtracking = std::mem::replace(&mut self.path, path);
                self.branches(first, second, otherwise, after_backtracking, join);
            }
        }
    }

    fn inline(&mut self, inline: Inline, args: &[Cell], step: &Step, otherwise: Label) {
        let needed = &step.before;
        let instruction = match inline {
            Inline::Unify => return self.unify(args[0], args[1], needed),
            Inline::Is => return self.is(args[0], args[1], step),
            Inline::Argument => {
                let (position, term) = (self.value(args[0], needed), self.value(args[1], needed));
                return self.yield_to(args[2], step, |to| Instruction::Argument {
                    to,
                    position,
                    term,
                });
            }
            Inline::Test(Test::Compare(accepts)) => {
                return self.compare(accepts, args, otherwise, needed);
            }
            Inline::Test(Test::Type(accepts)) => Instruction::TypeTest {
                accepts,
                from: self.value(args[0], needed),
                otherwise,
            },
            Inline::Test(Test::Identical(expected)) => {
                let (left, right) = (self.value(args[0], needed), self.value(args[1], needed));
                Instruction::Identical {
                    expected,
                    left,
                    right,
                    otherwise,
                }
            }
            Inline::Builtin(builtin, run) => {
                let mut registers = [0; MOST_ARGUMENTS];
                for (register, &arg) in registers.iter_mut().zip(args) {
                    *register = self.value(arg, needed);
                }
                Instruction::Builtin {
                    args: registers,
                    run,
                    builtin,
                }
            }
        };
        self.code.emit(instruction);
    }

    fn call(&mut self, callee: (Functor, Scope), args: &[Cell], step: &Step, last: bool) {
        let needed = &step.before;
        let (mut moves, mut restores, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        for (to, &arg) in (0..).zip(args) {
            match self
                .analysis
                .variable(arg)
                .map(|variable| (variable, self.path.places[variable]))
            {
                Some((
                    variable,
                    Place {
                        register: None,
                        is_saved: true,
                    },
                )) => {
                    restores.push((variable, to));
                }
                Some((variable, _)) => moves.push((to, self.fetch(variable, needed))),
                None if !arg.is_pointer() => {
                    constants.push(Instruction::Constant { to, value: arg })
                }
                None if self.is_free(to, needed) => self.build(arg, to, needed),
                None => moves.push((to, self.value(arg, needed))),
            }
        }
        let live = (!last).then(|| self.save(&step.after));
        self.move_all(moves);
        restores
            .into_iter()
            .for_each(|(variable, to)| self.restore(variable, to));
        constants
            .into_iter()
            .for_each(|constant| self.code.emit(constant));

        let (arity, predicate) = (args.len() as u16, Predicate::new(callee.0, callee.1));
        let has_frame = self.path.has_frame;
        self.code.emit(match (live, self.code.procedure) {
            (Some(live), _) => Instruction::Call {
                arity,
                predicate,
                live,
            },
            (None, Some((own, to))) if own == callee => Instruction::Recur {
                has_frame,
                arity,
                to,
            },
            (None, _) => Instruction::Execute {
                has_frame,
                arity,
                predicate,
            },
        });
        self.forget_registers();
    }

    /// Tests only jump. Anything else may bind, so it runs under a guard that undoes the bindings.
    pub fn condition(&mut self, steps: &[Step], otherwise: Label) {
        self.wishes.clear();
        let only_tests = steps
            .iter()
            .all(|step| matches!(step.goal, Goal::Inline(Inline::Test(_), _)));
        if !only_tests {
            self.code.guard(otherwise);
        }
        for step in steps {
            if let Goal::Inline(inline, args) = &step.goal {
                self.inline(
                    *inline,
                    args,
                    step,
                    if only_tests { otherwise } else { BACKTRACK },
                );
            }
        }
        if !only_tests {
            self.code.emit(Instruction::Commit);
        }
    }

    fn branches(
        &mut self,
        first: &[Step],
        second: &[Step],
        label: Label,
        path: Path,
        join: Option<Join>,
    ) {
        self.sequence(first, join.is_none());
        if let Some(join) = &join {
            self.arrive(join);
            self.code.emit(Instruction::Jump { to: join.label });
        }
        self.code.place(label);
        self.path = path;
        self.sequence(second, join.is_none());
        if let Some(join) = join {
            self.arrive(&join);
            self.continue_from(join);
        }
    }

    fn prepare_join<'a>(&mut self, step: &'a Step) -> Join<'a> {
        let live = &step.after;
        let new = step.mentioned.intersection(live);
        let new: Vec<_> = new
            .filter(|&variable| !self.path.places[variable].is_set())
            .collect();
        let registers = step
            .keeps_registers()
            .then(|| new.iter().map(|_| self.temporary()).collect());
        if registers.is_none() {
            self.save(live);
        }
        Join {
            label: self.code.label(),
            live,
            new,
            registers,
            before: self.path.clone(),
        }
    }

    fn arrive(&mut self, join: &Join) {
        self.wishes.clear();
        let mut moves = Vec::new();
        for (index, &variable) in join.new.iter().enumerate() {
            if let Some(registers) = &join.registers {
                moves.push((registers[index], self.fetch(variable, join.live)));
            } else if !self.path.places[variable].is_saved {
                self.fetch(variable, join.live);
            }
        }
        self.move_all(moves);
        if join.registers.is_none() {
            self.save(join.live);
        }
    }

    fn continue_from(&mut self, join: Join) {
        self.code.place(join.label);
        self.path = join.before;
        if join.registers.is_none() {
            self.forget_registers();
        }
        for (index, variable) in join.new.into_iter().enumerate() {
            let register = join.registers.as_ref().map(|registers| registers[index]);
            self.path.places[variable] = Place {
                register,
                is_saved: register.is_none(),
            };
        }
    }
}
