//! The instructions that match and build compounds.

use super::Machine;
use crate::engine::code::{Part, Register};
use crate::engine::store::{Cell, Functor, Tag};

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn split_list(&mut self, from: Register, head: Register, tail: Register) -> bool {
        let list = self.argument(from);
        if list.tag() == Tag::List {
            // SAFETY: a list in a register points at two cells of the machine's heap.
            unsafe {
                self.registers[head] = self.heap.get_unchecked(list.address());
                self.registers[tail] = self.heap.get_unchecked(list.address() + 1);
            }
        } else if list.is_variable() {
            let fresh = Cell::new(Tag::Reference, self.heap.top());
            self.registers[head] = fresh;
            self.bind_to_list(list, fresh, tail);
        } else {
            return false;
        }
        true
    }

    #[inline(always)]
    pub(super) fn extend_list(&mut self, from: Register, head: Register, tail: Register) -> bool {
        let (list, head) = (self.argument(from), self.registers[head]);
        if list.is_variable() {
            self.bind_to_list(list, head, tail);
            return true;
        }
        list.tag() == Tag::List && {
            self.registers[tail] = self.heap.get(list.address() + 1);
            self.unify(head, self.heap.get(list.address()))
        }
    }

    #[inline(always)]
    fn bind_to_list(&mut self, variable: Cell, head: Cell, tail: Register) {
        let fresh = Cell::new(Tag::Reference, self.heap.top() + 1);
        let list = self.heap.cons(head, fresh);
        self.registers[tail] = fresh;
        self.trail.bind(&mut self.heap, variable, list);
    }

    #[inline(always)]
    pub(super) fn match_parts(&mut self, from: Register, functor: Functor, parts: &[Part]) -> bool {
        let term = self.argument(from);
        if term.is_variable() {
            let built = self.build(functor, parts);
            self.trail.bind(&mut self.heap, term, built);
            return true;
        }
        let Some((_, first)) = self.heap.layout(term).filter(|layout| layout.0 == functor) else {
            return false;
        };
        for (address, part) in (first..).zip(parts) {
            // SAFETY: there is a part for each argument of the functor, which the term has.
            let arg = unsafe { self.heap.get_unchecked(address) };
            let matches = match *part {
                Part::Fresh(register) => {
                    self.registers[register] = arg;
                    continue;
                }
                Part::Known(register) => self.unify(self.registers[register], arg),
                Part::Constant(value) => self.trail.unify_constant(&mut self.heap, arg, value),
            };
            if !matches {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    pub(super) fn build(&mut self, functor: Functor, parts: &[Part]) -> Cell {
        let registers = &mut self.registers;
        self.heap
            .compound_from(functor, parts, |part, address| match *part {
                Part::Known(register) => registers[register],
                Part::Constant(value) => value,
                Part::Fresh(register) => {
                    let fresh = Cell::new(Tag::Reference, address);
                    registers[register] = fresh;
                    fresh
                }
            })
    }
}
