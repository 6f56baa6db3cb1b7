//! The instruction loop.

use super::choice::Alternative;
use super::{Flow, Machine};
use crate::engine::arithmetic::{ADD, MULTIPLY, SUBTRACT};
use crate::engine::builtins::{Args, Builtin, Deterministic, MOST_ARGUMENTS, argument_address};
use crate::engine::code::{Address, BACKTRACK, Instruction, Register, Transfers};
use crate::engine::error::{Raising, Stop};
use crate::engine::store::{Cell, Tag};

impl Machine<'_> {
    /// Runs until the current query has an answer, has none left, or is stopped.
    pub(super) fn run(&mut self, mut flow: Flow) -> Result<bool, Stop> {
        loop {
            match flow.and_then(|start| self.execute(start)) {
                Ok(proved) => return Ok(proved),
                Err(raise) => flow = Ok(self.unwind(raise)?),
            }
        }
    }

    fn execute(&mut self, mut next: Address) -> Raising<bool> {
        loop {
            // SAFETY: the machine keeps the code that it has entered, and no offset leads out of it.
            let instruction = unsafe { next.instruction() };
            next = next.plus(1);
            // An instruction that succeeds continues the loop. The others yield where to go.
            let otherwise = match *instruction {
                Instruction::Constant { to, value } => {
                    self.registers[to] = value;
                    continue;
                }
                Instruction::Float { to, value } => {
                    self.registers[to] = self.heap.float(value);
                    continue;
                }
                Instruction::Variable { to } => {
                    self.registers[to] = self.heap.variable();
                    continue;
                }
                Instruction::Image { to, ref image } => {
                    self.registers[to] = self.heap.load_term(image);
                    self.watch_heap();
                    continue;
                }
                Instruction::Cons { to, head, tail } => {
                    self.registers[to] = self.heap.cons(self.registers[head], self.registers[tail]);
                    continue;
                }
                Instruction::Build {
                    to,
                    functor,
                    ref parts,
                } => {
                    self.registers[to] = self.build(functor, parts);
                    continue;
                }

                Instruction::Unify { left, right } => {
                    if self.unify(self.registers[left], self.registers[right]) {
                        continue;
                    }
                    BACKTRACK
                }
                Instruction::MatchConstant { from, value } => {
                    if self
                        .trail
                        .unify_constant(&mut self.heap, self.registers[from], value)
                    {
                        continue;
                    }
                    BACKTRACK
                }
                Instruction::SplitList { from, head, tail } => {
                    if self.split_list(from, head, tail) {
                        continue;
                    }
                    BACKTRACK
                }
                Instruction::ExtendList { from, head, tail } => {
                    if self.extend_list(from, head, tail) {
                        continue;
                    }
                    BACKTRACK
                }
                Instruction::Match {
                    from,
                    functor,
                    ref parts,
                } => {
                    if self.match_parts(from, functor, parts) {
                        continue;
                    }
                    BACKTRACK
                }

                Instruction::Argument { to, position, term } => {
                    let found =
                        argument_address(&self.heap, self.argument(position), self.argument(term));
                    if let Some(address) = found.map_err(|raise| raise.within("arg", 3))? {
                        self.registers[to] = self.heap.get(address);
                        continue;
                    }
                    BACKTRACK
                }

                Instruction::Evaluate { to, from } => {
                    self.unary(Ok, to, from)?;
                    continue;
                }
                Instruction::Add { to, left, right } => {
                    self.additive(&ADD, to, left, self.argument(right))?;
                    continue;
                }
                Instruction::AddConstant { to, left, right } => {
                    self.additive(&ADD, to, left, right)?;
                    continue;
                }
                Instruction::Subtract { to, left, right } => {
                    self.additive(&SUBTRACT, to, left, self.argument(right))?;
                    continue;
                }
                Instruction::Multiply { to, left, right } => {
                    self.binary(&MULTIPLY, to, left, self.argument(right))?;
                    continue;
                }
                Instruction::Unary { to, from, function } => {
                    self.unary(function, to, from)?;
                    continue;
                }
                Instruction::Binary {
                    to,
                    left,
                    right,
                    function,
                } => {
                    self.binary(function, to, left, self.argument(right))?;
                    continue;
                }
                Instruction::BinaryConstant {
                    to,
                    left,
                    right,
                    function,
                } => {
                    self.binary(function, to, left, right)?;
                    continue;
                }

                Instruction::Compare {
                    accepts,
                    left,
                    right,
                    otherwise,
                } => {
                    if accepts.include(self.order(left, self.argument(right))?) {
                        continue;
                    }
                    otherwise
                }
                Instruction::CompareConstant {
                    accepts,
                    left,
                    right,
                    otherwise,
                } => {
                    if accepts.include(self.order(left, right)?) {
                        continue;
                    }
                    otherwise
                }
                Instruction::TypeTest {
                    accepts,
                    from,
                    otherwise,
                } => {
                    if accepts.include(&self.heap, self.argument(from)) {
                        continue;
                    }
                    otherwise
                }
                Instruction::Identical {
                    expected,
                    left,
                    right,
                    otherwise,
                } => {
                    if self
                        .heap
                        .identical(self.argument(left), self.argument(right))
                        == expected
                    {
                        continue;
                    }
                    otherwise
                }
                Instruction::Builtin {
                    ref args,
                    run,
                    builtin,
                } => {
                    if self.run_builtin(builtin, run, args)? {
                        continue;
                    }
                    BACKTRACK
                }

                Instruction::Switch { .. } => {
                    next = self.skip_switch(next.plus(-1));
                    next = self.skip_jump(next);
                    continue;
                }
                Instruction::Try { .. } | Instruction::Jump { .. } => {
                    next = self.skip_jump(next.plus(-1));
                    continue;
                }
                Instruction::Branch { otherwise, .. } => {
                    // The frame has the real continuation. This one tells the collector what lives.
                    self.continuation = next;
                    self.push_choice(Alternative::Code(next.plus(otherwise)), 0);
                    continue;
                }
                Instruction::Mark { to } => {
                    self.registers[to] = self.mark();
                    continue;
                }
                Instruction::Cut { from } => {
                    self.cut(self.registers[from].address());
                    continue;
                }
                Instruction::CutSaved { from } => {
                    self.cut(self.slot(from).address());
                    next = self.skip_jump(next);
                    continue;
                }
                Instruction::SoftCut { from } => {
                    self.soft_cut(self.registers[from].address());
                    continue;
                }
                Instruction::Fail => BACKTRACK,
                Instruction::Delimiter => continue,
                Instruction::Exit { proved } => return Ok(proved),
                _ => {
                    next = self.pass_control(next.plus(-1))?;
                    continue;
                }
            };
            next = if otherwise == BACKTRACK {
                let alternative = self.backtrack()?;
                self.skip_jump(alternative)
            } else {
                next.plus(otherwise)
            };
        }
    }

    #[inline(always)]
    fn prepare_call(&mut self, mut next: Address) -> Address {
        // SAFETY: each address here is one that `execute` would go to next.
        next = match *unsafe { next.instruction() } {
            Instruction::Commit => {
                self.drop_guard();
                next.plus(1)
            }
            Instruction::Neck { arity } => {
                self.keep_guard(arity.into());
                next.plus(1)
            }
            _ => next,
        };
        next = match *unsafe { next.instruction() } {
            Instruction::Allocate { size, ref saves } => {
                self.allocate(size);
                saves.iter().for_each(|saves| self.save(saves));
                next.plus(1)
            }
            Instruction::Save(ref saves) => {
                self.save(saves);
                next.plus(1)
            }
            Instruction::Proceed { has_frame } => {
                self.leave(has_frame);
                self.continuation
            }
            _ => next,
        };
        if let Instruction::Move(moves) = unsafe { next.instruction() } {
            moves.for_each(|to, from| self.registers[to] = self.registers[from]);
            next = next.plus(1);
        }
        if let Instruction::Restore(restores) = unsafe { next.instruction() } {
            restores.for_each(|to, slot| self.registers[to] = self.slot(slot));
            next = next.plus(1);
        }
        next
    }

    /// Runs as many as follow of the instructions that lead from one clause to another. A few tests
    /// in their usual order cost less than an indirect jump for each.
    #[inline(always)]
    fn pass_control(&mut self, mut next: Address) -> Flow {
        use Instruction::{Call, Execute, Recur};
        // SAFETY: each address here is one that `execute` would go to next.
        if !matches!(
            unsafe { next.instruction() },
            Call { .. } | Execute { .. } | Recur { .. }
        ) {
            next = self.prepare_call(next);
        }
        let start = match *unsafe { next.instruction() } {
            Call {
                arity, predicate, ..
            } => {
                self.continuation = next.plus(1);
                self.enter(predicate, arity)?
            }
            Execute {
                has_frame,
                arity,
                predicate,
            } => {
                self.leave(has_frame);
                self.enter(predicate, arity)?
            }
            Recur {
                has_frame,
                arity,
                to,
            } => {
                self.leave(has_frame);
                self.count_call(arity)?;
                next.plus(1).plus(to)
            }
            _ => return Ok(next),
        };
        let chain = self.skip_switch(start);
        Ok(self.skip_jump(chain))
    }

    #[inline(always)]
    fn leave(&mut self, has_frame: bool) {
        if has_frame {
            self.deallocate();
        }
    }

    /// Takes the jump at `start`, if there is one, with its guard.
    #[inline(always)]
    fn skip_jump(&mut self, start: Address) -> Address {
        // SAFETY: as in `execute`, which is about to go there.
        match *unsafe { start.instruction() } {
            Instruction::Try { to, otherwise } => {
                self.set_guard(start.plus(1).plus(otherwise));
                start.plus(1).plus(to)
            }
            Instruction::Jump { to } => start.plus(1).plus(to),
            _ => start,
        }
    }

    #[inline(always)]
    fn save(&mut self, saves: &Transfers) {
        saves.for_each(|slot, from| self.set_slot(slot, self.registers[from]));
    }

    /// Takes the jump at `start`, if it is a switch. Most procedures start with one, so doing it as
    /// part of the call saves a turn of the loop.
    #[inline(always)]
    fn skip_switch(&mut self, start: Address) -> Address {
        // SAFETY: as in `execute`, which is about to go there.
        let instruction = unsafe { start.instruction() };
        let &Instruction::Switch {
            from,
            variable,
            list,
            mask,
            ref cases,
        } = instruction
        else {
            return start;
        };
        let term = self.argument(from);
        self.registers[from] = term;
        let find = |key| cases.find(key, mask);
        let offset = if term.tag() == Tag::List {
            list
        } else if !term.is_pointer() {
            find(term)
        } else if term.tag() == Tag::Structure {
            find(self.heap.get(term.address()))
        } else if term.is_variable() {
            variable
        } else {
            find(term.moved_to(0))
        };
        start.plus(1).plus(offset)
    }

    #[inline(always)]
    pub(super) fn run_builtin(
        &mut self,
        builtin: &Builtin,
        run: Deterministic,
        registers: &[Register; MOST_ARGUMENTS],
    ) -> Raising<bool> {
        let mut args: Args = [Cell::NIL; MOST_ARGUMENTS];
        for (arg, &register) in args.iter_mut().zip(registers).take(builtin.arity) {
            *arg = self.argument(register);
        }
        let succeeded =
            run(self, args).map_err(|raise| raise.within(builtin.name, builtin.arity))?;
        self.watch_heap();
        Ok(succeeded)
    }
}
