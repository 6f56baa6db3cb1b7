//! Collects instructions, fuses neighbours, and turns labels into offsets.

use super::Code;
use crate::engine::code::{BACKTRACK, Instruction, Offset, Scope, Transfers};
use crate::engine::store::Functor;

/// Stands in an instruction's offset until the code is finished.
pub type Label = Offset;

#[derive(Default)]
pub struct Assembler {
    code: Vec<Instruction>,
    positions: Vec<usize>,
    /// A jump lands here, so nothing fuses with what comes before.
    last_landing: usize,
    /// The predicate that this is the whole code of, and its start.
    pub procedure: Option<((Functor, Scope), Label)>,
}

impl Assembler {
    pub fn label(&mut self) -> Label {
        self.positions.push(0);
        self.positions.len() as Label - 1
    }

    pub fn place(&mut self, label: Label) {
        self.last_landing = self.code.len();
        self.positions[label as usize] = self.code.len();
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.code.push(instruction);
    }

    /// Puts what follows under a guard.
    pub fn guard(&mut self, otherwise: Label) {
        let to = self.label();
        self.emit(Instruction::Try { to, otherwise });
        self.place(to);
    }

    /// Emits one copy as a `Move`, `Save` or `Restore`, joining it to the one before if possible.
    pub fn transfer(&mut self, kind: fn(Transfers) -> Instruction, to: u16, from: u16) {
        use Instruction::{Allocate, Move, Restore, Save};
        let mut alone = Transfers::default();
        alone.add(to, from);
        let instruction = kind(alone);
        let joined = match (self.code[self.last_landing..].last_mut(), &instruction) {
            (Some(Move(last)), Move(_))
            | (Some(Save(last)), Save(_))
            | (Some(Restore(last)), Restore(_)) => last.add(to, from),
            (Some(Allocate { saves, .. }), Save(_)) => saves.get_or_insert_default().add(to, from),
            _ => false,
        };
        if !joined {
            self.emit(instruction);
        }
    }

    pub fn position(&self) -> usize {
        self.code.len()
    }

    /// Sets the size of every frame that is allocated from `start` on.
    pub fn size_frames(&mut self, start: usize, slots: u16) {
        for instruction in &mut self.code[start..] {
            if let Instruction::Allocate { size, .. } = instruction {
                *size = slots;
            }
        }
    }

    pub fn finish(mut self) -> Code {
        for (position, instruction) in self.code.iter_mut().enumerate() {
            for label in labels(instruction)
                .into_iter()
                .filter(|label| **label != BACKTRACK)
            {
                *label = self.positions[*label as usize] as Offset - position as Offset - 1;
            }
        }
        self.code.into()
    }
}

fn labels(instruction: &mut Instruction) -> Vec<&mut Label> {
    match instruction {
        Instruction::Compare { otherwise, .. }
        | Instruction::CompareConstant { otherwise, .. }
        | Instruction::TypeTest { otherwise, .. }
        | Instruction::Identical { otherwise, .. }
        | Instruction::Branch { otherwise, .. } => vec![otherwise],
        Instruction::Jump { to } | Instruction::Recur { to, .. } => vec![to],
        Instruction::Try { to, otherwise } => vec![to, otherwise],
        Instruction::Switch {
            variable,
            list,
            cases,
            ..
        } => cases
            .entries
            .iter_mut()
            .map(|case| &mut case.1)
            .chain([variable, list])
            .collect(),
        _ => Vec::new(),
    }
}
