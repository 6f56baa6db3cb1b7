//! The machine's part in tabling: suspending a call by copying its frames, and resuming it.
//! `grammar/library/tabling.pl` drives it.

use super::choice::{Alternative, Choice};
use super::clauses::Purpose;
use super::frame::Stack;
use super::tables::Consumer;
use super::{Flow, Machine};
use crate::engine::code::{Address, Instruction, Scope};
use crate::engine::database::predicate_of;
use crate::engine::error::Raise;
use crate::engine::store::{Atom, Cell, Functor, Tag};

impl Machine<'_> {
    pub(super) fn call_tabled(&mut self, position: u32) -> Flow {
        // Its key names the procedure whatever the module.
        let key = self.program.procedures.get_index(position as usize);
        let functor = *key.expect("links name procedures").0;
        self.registers[0] = self.gather(functor);
        let modes = self.program.procedures[position as usize].tabling.as_ref();
        self.registers[1] =
            modes.map_or(self.registers[0], |modes| self.heap.load_term(&modes.cells));
        self.enter_functor(Functor::new(Atom::TABLED, 2), Scope::System)
    }

    pub(crate) fn abolish_tables(&mut self) {
        let reads = |choice: &Choice| matches!(choice.alternative, Alternative::Answers { .. });
        self.tables.clear(self.choices.iter().any(reads));
    }

    /// `'$call_clauses'(Goal)` runs a tabled predicate's own clauses.
    pub(crate) fn call_clauses(&mut self) -> Flow {
        let goal = self.argument(0);
        let key = predicate_of(&self.heap, goal)?.0;
        let Some(position) = self.program.procedures.get_index_of(&key) else {
            return Ok(Address::fail());
        };
        self.spread(goal);
        self.try_clauses(position as u32, Purpose::Call)
    }

    /// `'$table_answer'(Answer, Table)` takes each answer of a complete table. On an incomplete one
    /// it fails, and is resumed later.
    pub(crate) fn consume_table(&mut self) -> Flow {
        let table = self.argument(1).address();
        match self.tables.all.get(table) {
            Some(found) if !found.is_complete() => self.suspend(table),
            _ => self.take_answer(table, 0),
        }
    }

    pub(super) fn take_answer(&mut self, table: usize, from: usize) -> Flow {
        let next = |from| self.tables.all.get(table)?.next_answer(from);
        let Some(answer) = next(from) else {
            return Ok(Address::fail());
        };
        if let Some(next) = next(answer + 1) {
            self.push_choice(Alternative::Answers { table, next }, 1);
        }
        let succeeded = self.unify_answer(self.registers[0], table, answer);
        self.proceed_if(succeeded)
    }

    /// Answers are stored as the arguments of their template.
    fn unify_answer(&mut self, template: Cell, table: usize, answer: usize) -> bool {
        let Some((functor, first)) = self.heap.layout(self.heap.resolve(template)) else {
            return true;
        };
        if functor.arity() != self.tables.all[table].width {
            return false;
        }
        let image = self.tables.all[table].answer(answer);
        let base = self.heap.load(image);
        (0..functor.arity())
            .all(|at| self.unify(self.heap.get(first + at), self.heap.get(base + at)))
    }

    fn suspend(&mut self, table: usize) -> Flow {
        let mut frames = Vec::new();
        let (mut frame, mut resumes) = (self.stack.frame, self.continuation);
        loop {
            frames.push((frame, resumes));
            // SAFETY: it is the continuation of a living frame.
            match unsafe { resumes.instruction() } {
                Instruction::Delimiter => break,
                Instruction::Exit { .. } => return Err(Raise::resource("tabling_across_consult")),
                _ => (frame, resumes) = self.stack.parent(frame),
            }
        }
        frames.reverse();
        let slots = frames.iter().flat_map(|&(frame, resumes)| {
            // SAFETY: as above.
            unsafe { resumes.live_slots() }
                .iter()
                .map(move |&slot| Stack::position(frame, slot))
        });
        let roots: Vec<_> = [self.registers[0]]
            .into_iter()
            .chain(slots.map(|at| self.stack.get(at)))
            .collect();
        self.tables.suspend(Consumer {
            image: self.heap.image(&roots).cells.into(),
            frames: frames
                .iter()
                .map(|&(frame, resumes)| (resumes, self.stack.size(frame)))
                .collect(),
            table,
            seen: 0,
            is_queued: true,
        });
        Ok(Address::fail())
    }

    /// `'$complete'(Table)` resumes consumers until none has an answer left to see. Each resumed
    /// call ends by adding an answer and failing, which leads back here.
    pub(crate) fn complete_table(&mut self, leader: usize) -> Flow {
        let Some((consumer, answer)) = self.tables.next_work(leader) else {
            return Ok(self.continuation);
        };
        let retry = |machine: &mut Machine, leader, _| machine.complete_table(leader as usize);
        self.push_choice(Alternative::Retry(retry, leader as i64, 0), 0);

        let base = self.heap.load(&self.tables.consumers[consumer].image);
        let mut root = base;
        for index in 0..self.tables.consumers[consumer].frames.len() {
            let (resumes, size) = self.tables.consumers[consumer].frames[index];
            self.allocate(size);
            // SAFETY: it was a continuation in this query, whose code the machine keeps.
            for &slot in unsafe { resumes.live_slots() } {
                root += 1;
                // The choice points that a saved mark counted are gone, so a cut stops here.
                let value = self.heap.get(root);
                self.set_slot(
                    slot,
                    if value.tag() == Tag::Functor {
                        self.mark()
                    } else {
                        value
                    },
                );
            }
            self.continuation = resumes;
        }
        let succeeded = self.unify_answer(
            self.heap.get(base),
            self.tables.consumers[consumer].table,
            answer,
        );
        self.proceed_if(succeeded)
    }
}
