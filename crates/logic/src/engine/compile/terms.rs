//! Code that builds terms, and code that takes them apart.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::clause::Compiler;
use super::goals::Variables;
use crate::engine::code::{Instruction, Part, Register};
use crate::engine::store::{Cell, Functor, Heap, Tag};

/// Below this depth a ground part of a head is built whole and unified, which keeps code short.
const DEEPEST_GROUND_MATCH: usize = 4;

/// The compounds under `roots` that hold a variable.
pub fn open_compounds(image: &Heap, roots: &[Cell]) -> FxHashSet<Cell> {
    let subterms = roots.iter().flat_map(|&root| image.subterms(root));
    let compounds: Vec<_> = subterms.filter(|term| term.is_compound()).collect();
    let mut open = FxHashSet::default();
    for &compound in compounds.iter().rev() {
        let mut args = image
            .block(compound)
            .map(|address| image.resolve(image.get(address)));
        if args.any(|arg| arg.is_variable() || open.contains(&arg)) {
            open.insert(compound);
        }
    }
    open
}

impl Compiler<'_> {
    /// A register that holds the resolved `term`.
    pub fn value(&mut self, term: Cell, needed: &Variables) -> Register {
        if let Some(variable) = self.analysis.variable(term) {
            return self.fetch(variable, needed);
        }
        let to = self.temporary();
        self.build(term, to, needed);
        to
    }

    /// Builds a term that is not a variable, children first. `to` is written last.
    pub fn build(&mut self, term: Cell, to: Register, needed: &Variables) {
        let image = self.analysis.image;
        if !self.open_compounds.contains(&term) {
            return self.build_ground(term, to);
        }
        let was_reserved = self.reserve(to, true);
        let mut built = Vec::new();
        let mut pending = vec![(term, true)];
        while let Some((current, entering)) = pending.pop() {
            let Some((functor, args)) = image.compound(current) else {
                continue;
            };
            let args = args.iter().map(|&arg| image.resolve(arg));
            let children = args.clone().filter(|arg| self.open_compounds.contains(arg));
            if entering {
                pending.push((current, false));
                pending.extend(children.rev().map(|child| (child, true)));
                continue;
            }
            let mut children = built.split_off(built.len() - children.count()).into_iter();
            let parts = self.parts(args, needed, |compiler, arg| {
                let child = compiler
                    .open_compounds
                    .contains(&arg)
                    .then(|| children.next());
                Part::Known(
                    child
                        .flatten()
                        .unwrap_or_else(|| compiler.value(arg, needed)),
                )
            });
            let to = if pending.is_empty() {
                to
            } else {
                self.temporary()
            };
            self.code.emit(match (functor, &*parts) {
                (Functor::LIST, &[Part::Known(head), Part::Known(tail)]) => {
                    Instruction::Cons { to, head, tail }
                }
                _ => Instruction::Build { to, functor, parts },
            });
            built.push(to);
        }
        self.reserve(to, was_reserved);
    }

    fn build_ground(&mut self, term: Cell, to: Register) {
        self.code
            .emit(if let Some(value) = self.analysis.image.as_float(term) {
                Instruction::Float { to, value }
            } else if term.is_pointer() {
                Instruction::Image {
                    to,
                    image: self.analysis.image.image(&[term]).cells.into(),
                }
            } else {
                Instruction::Constant { to, value: term }
            });
    }

    /// The parts for a compound's arguments. `nested` supplies those for compounds and boxes.
    fn parts(
        &mut self,
        args: impl Iterator<Item = Cell>,
        needed: &Variables,
        mut nested: impl FnMut(&mut Self, Cell) -> Part,
    ) -> Box<[Part]> {
        args.map(|arg| match self.analysis.variable(arg) {
            Some(variable) if self.path.places[variable].is_set() => {
                Part::Known(self.fetch(variable, needed))
            }
            Some(variable) => Part::Fresh(self.home(variable, needed)),
            None if arg.is_pointer() => nested(self, arg),
            None => Part::Constant(arg),
        })
        .collect()
    }

    /// Unifies the resolved `term` with the content of a register, parents first.
    pub fn unify_with(&mut self, term: Cell, from: Register, needed: &Variables) {
        let image = self.analysis.image;
        let mut pending = VecDeque::from([(term, from, 0)]);
        while let Some((term, from, depth)) = pending.pop_front() {
            let is_matched = depth < DEEPEST_GROUND_MATCH || self.open_compounds.contains(&term);
            let Some((functor, args)) = image.compound(term).filter(|_| is_matched) else {
                self.unify_whole(term, from, needed);
                continue;
            };
            let args = args.iter().map(|&arg| image.resolve(arg));
            let parts = self.parts(args, needed, |compiler, arg| {
                let register = compiler.temporary();
                pending.push_back((arg, register, depth + 1));
                Part::Fresh(register)
            });
            self.code.emit(match (functor, &*parts) {
                (Functor::LIST, &[Part::Fresh(head), Part::Fresh(tail)]) => {
                    Instruction::SplitList { from, head, tail }
                }
                (Functor::LIST, &[Part::Known(head), Part::Fresh(tail)]) => {
                    Instruction::ExtendList { from, head, tail }
                }
                _ => Instruction::Match {
                    from,
                    functor,
                    parts,
                },
            });
        }
    }

    fn unify_whole(&mut self, term: Cell, from: Register, needed: &Variables) {
        if matches!(term.tag(), Tag::Atom | Tag::Integer) {
            self.code
                .emit(Instruction::MatchConstant { from, value: term });
        } else if let Some(variable) = self.unset_variable(term) {
            self.path.places[variable].register = Some(from);
        } else {
            let was_reserved = self.reserve(from, true);
            let right = self.value(term, needed);
            self.reserve(from, was_reserved);
            self.code.emit(Instruction::Unify { left: from, right });
        }
    }

    /// The goal `left = right`.
    pub fn unify(&mut self, left: Cell, right: Cell, needed: &Variables) {
        // A new variable only names the other side, and a known one is matched against it.
        let rank = |term: Cell| match self.unset_variable(term) {
            Some(_) => 0,
            None if term.is_variable() => 2,
            None => 1,
        };
        let (pattern, value) = if rank(left) <= rank(right) {
            (left, right)
        } else {
            (right, left)
        };
        let from = self.value(value, needed);
        self.unify_with(pattern, from, needed);
    }
}
