//! Tracks where each variable's value is, and moves values to where they are needed.

use super::clause::Compiler;
use super::goals::{Variable, Variables};
use crate::engine::code::{Instruction, Register, Slot};

/// Where a variable is. One that is nowhere has not been met yet on this path.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub register: Option<Register>,
    pub is_saved: bool,
}

impl Place {
    pub fn is_set(self) -> bool {
        self.register.is_some() || self.is_saved
    }
}

/// What is known at one point of one path through a clause.
#[derive(Clone)]
pub struct Path {
    pub places: Vec<Place>,
    pub has_frame: bool,
    pub next_temporary: usize,
}

impl Compiler<'_> {
    pub fn temporary(&mut self) -> Register {
        self.path.next_temporary += 1;
        self.narrow(self.path.next_temporary - 1)
    }

    pub fn narrow(&mut self, number: usize) -> u16 {
        self.overflowed |= number >= usize::from(u16::MAX);
        number as u16
    }

    /// Whether writing an argument register would lose nothing that is still `needed`.
    pub fn is_free(&self, register: Register, needed: &Variables) -> bool {
        !self.reserved.contains(register.into())
            && needed
                .ones()
                .all(|variable| self.path.places[variable].register != Some(register))
    }

    /// A register for a variable's first value: if possible, the one where the next call wants it.
    pub fn home(&mut self, variable: Variable, needed: &Variables) -> Register {
        let wanted = self.wishes.get(&variable).copied();
        let free = wanted.filter(|&register| self.is_free(register, needed));
        let register = free.unwrap_or_else(|| self.temporary());
        self.path.places[variable].register = Some(register);
        register
    }

    /// The register that holds a variable, after restoring or creating it if need be.
    pub fn fetch(&mut self, variable: Variable, needed: &Variables) -> Register {
        let place = self.path.places[variable];
        if let Some(register) = place.register {
            return register;
        }
        let to = self.home(variable, needed);
        if place.is_saved {
            self.restore(variable, to);
        } else {
            self.code.emit(Instruction::Variable { to });
        }
        to
    }

    pub fn restore(&mut self, variable: Variable, to: Register) {
        let slot = self.slot(variable);
        self.code.transfer(Instruction::Restore, to, slot);
    }

    /// A slot is never reused, because a choice point may still want its old value.
    pub fn slot(&mut self, variable: Variable) -> Slot {
        let (slot, _) = self.slots.insert_full(variable);
        self.narrow(slot)
    }

    /// Makes sure that there is a frame, and that it holds those `variables` which have a value.
    /// Returns their slots.
    pub fn save(&mut self, variables: &Variables) -> Box<[Slot]> {
        if !std::mem::replace(&mut self.path.has_frame, true) {
            self.code.emit(Instruction::Allocate {
                size: 0,
                saves: None,
            });
        }
        let mut slots = Vec::new();
        for variable in variables.ones() {
            let place = self.path.places[variable];
            if !place.is_set() {
                continue;
            }
            let slot = self.slot(variable);
            slots.push(slot);
            if let Place {
                register: Some(register),
                is_saved: false,
            } = place
            {
                self.code.transfer(Instruction::Save, slot, register);
                self.path.places[variable].is_saved = true;
            }
        }
        slots.into()
    }

    /// After a call or a backtrack, only the frame is left.
    pub fn forget_registers(&mut self) {
        self.path
            .places
            .iter_mut()
            .for_each(|place| place.register = None);
        self.path.next_temporary = self.first_temporary;
    }

    /// Copies registers as if all at once. Each pair is a destination and a source.
    pub fn move_all(&mut self, mut moves: Vec<(Register, Register)>) {
        moves.retain(|(to, from)| to != from);
        while let Some(&(first, _)) = moves.first() {
            let is_read = |register| moves.iter().any(|&(_, from)| from == register);
            if let Some(safe) = moves.iter().position(|&(to, _)| !is_read(to)) {
                let (to, from) = moves.remove(safe);
                self.code.transfer(Instruction::Move, to, from);
            } else {
                let spare = self.temporary();
                self.code.transfer(Instruction::Move, spare, first);
                moves
                    .iter_mut()
                    .filter(|pair| pair.1 == first)
                    .for_each(|pair| pair.1 = spare);
            }
        }
    }
}
