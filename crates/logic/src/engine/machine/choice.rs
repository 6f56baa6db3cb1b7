//! Choice points, guards, cut, backtracking and the search for a catcher.

use super::clauses::Purpose;
use super::{Flow, Machine};
use crate::engine::code::Address;
use crate::engine::database::Cursor;
use crate::engine::error::{Raise, Stop};
use crate::engine::store::{Cell, Tag};

/// What to try on backtracking.
#[derive(Clone, Copy)]
pub enum Alternative {
    Code(Address),
    Clauses {
        procedure: u32,
        purpose: Purpose,
        cursor: Cursor,
    },
    /// Calls a builtin's own way of going on, with two numbers of its choosing.
    Retry(fn(&mut Machine<'_>, i64, i64) -> Flow, i64, i64),
    Answers {
        table: usize,
        next: usize,
    },
    /// Saves the arguments of `'$catch'/3`, and how much unfinished work to keep.
    Catch {
        bags: usize,
        tables: usize,
    },
    /// The bottom of a query.
    Exit,
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub alternative: Alternative,
    pub continuation: Address,
    pub frame: usize,
    pub heap: usize,
    pub trail: usize,
    /// The saved arguments end here on the stack.
    pub floor: usize,
    pub arity: usize,
}

impl Choice {
    pub fn saved(&self) -> std::ops::Range<usize> {
        self.floor - self.arity..self.floor
    }
}

/// A choice point that is not made yet. Most never are, because a test fails or a cut follows.
#[derive(Default)]
pub struct Guard {
    pub otherwise: Option<Address>,
    heap: usize,
    trail: usize,
    outer_boundary: usize,
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn set_guard(&mut self, otherwise: Address) {
        self.guard = Guard {
            otherwise: Some(otherwise),
            heap: self.heap.top(),
            trail: self.trail.changes.len(),
            outer_boundary: self.trail.boundary,
        };
        self.trail.boundary = self.heap.top();
    }

    #[inline(always)]
    pub(super) fn drop_guard(&mut self) {
        self.guard.otherwise = None;
        self.trail.boundary = self.guard.outer_boundary;
    }

    #[inline(always)]
    pub(super) fn keep_guard(&mut self, arity: usize) {
        if let Some(otherwise) = self.guard.otherwise.take() {
            self.push_choice_at(
                Alternative::Code(otherwise),
                arity,
                self.guard.heap,
                self.guard.trail,
            );
        }
    }

    /// Pushes a choice point that saves the first `arity` registers.
    #[inline(always)]
    pub(crate) fn push_choice(&mut self, alternative: Alternative, arity: usize) {
        self.push_choice_at(
            alternative,
            arity,
            self.heap.top(),
            self.trail.changes.len(),
        );
    }

    #[inline(always)]
    fn push_choice_at(
        &mut self,
        alternative: Alternative,
        arity: usize,
        heap: usize,
        trail: usize,
    ) {
        let start = self.stack_top();
        let floor = start + arity;
        self.stack.reserve(floor);
        for offset in 0..arity {
            self.stack
                .set(start + offset, self.registers[offset as u16]);
        }
        let (continuation, frame) = (self.continuation, self.stack.frame);
        self.choices.push(Choice {
            alternative,
            continuation,
            frame,
            heap,
            trail,
            floor,
            arity,
        });
        (self.trail.boundary, self.stack.floor) = (heap, floor);
    }

    /// The number of choice points, as a cell that no term can be mistaken for.
    #[inline(always)]
    pub(super) fn mark(&self) -> Cell {
        Cell::new(Tag::Functor, self.choices.len())
    }

    #[inline(always)]
    pub(super) fn cut(&mut self, depth: usize) {
        self.choices.truncate(depth);
        if let Some(choice) = self.choices.last() {
            (self.trail.boundary, self.stack.floor) = (choice.heap, choice.floor);
        }
    }

    pub(super) fn soft_cut(&mut self, depth: usize) {
        if self.choices.len() == depth + 1 {
            self.cut(depth);
        } else if let Some(choice) = self.choices.get_mut(depth) {
            choice.alternative = Alternative::Code(Address::fail());
        }
    }

    /// Goes back to the state of the newest choice point, and leaves it in place.
    #[inline(always)]
    pub(super) fn restore(&mut self) -> &Alternative {
        let choice = self
            .choices
            .last()
            .expect("a query starts with a choice point");
        self.trail.undo_to(&mut self.heap, choice.trail);
        self.heap.cells.truncate(choice.heap);
        (self.continuation, self.stack.frame) = (choice.continuation, choice.frame);
        for (register, position) in (0..).zip(choice.saved()) {
            self.registers[register] = self.stack.get(position);
        }
        &choice.alternative
    }

    #[inline(always)]
    pub(super) fn pop_choice(&mut self) {
        self.cut(self.choices.len() - 1);
    }

    #[inline(always)]
    pub(super) fn backtrack(&mut self) -> Flow {
        if let Some(otherwise) = self.guard.otherwise {
            self.trail.undo_to(&mut self.heap, self.guard.trail);
            self.heap.cells.truncate(self.guard.heap);
            self.drop_guard();
            return Ok(otherwise);
        }
        if let Alternative::Code(next) = *self.restore() {
            self.pop_choice();
            return Ok(next);
        }
        self.retry()
    }

    #[inline(never)]
    fn retry(&mut self) -> Flow {
        match self.choices[self.choices.len() - 1].alternative {
            Alternative::Exit => Ok(Address::exit(false)),
            Alternative::Clauses {
                procedure,
                purpose,
                cursor,
            } => {
                self.count_retry()?;
                self.retry_clauses(procedure, purpose, cursor)
            }
            Alternative::Retry(retry, first, second) => {
                self.pop_choice();
                self.count_retry()?;
                retry(self, first, second)
            }
            Alternative::Answers { table, next } => {
                self.pop_choice();
                self.count_retry()?;
                self.take_answer(table, next)
            }
            Alternative::Catch { .. } | Alternative::Code(_) => {
                self.pop_choice();
                Ok(Address::fail())
            }
        }
    }

    /// Keeps all that is on the heap now through any backtracking to a point after `address`.
    pub(crate) fn freeze_heap(&mut self, address: usize) {
        let top = self.heap.top();
        let later = self.choices.iter_mut().rev().map(|choice| &mut choice.heap);
        let marks = [
            &mut self.guard.heap,
            &mut self.guard.outer_boundary,
            &mut self.trail.boundary,
        ];
        for mark in later.take_while(|mark| **mark > address).chain(marks) {
            if *mark > address {
                *mark = top;
            }
        }
    }

    /// `'$catch'(Catcher, Exited, Caught)` succeeds now, and again with `Caught = true` if a ball is
    /// thrown while `Exited` is unbound.
    pub(crate) fn enter_catch(&mut self) -> Flow {
        let (bags, tables) = (self.bags.len(), self.tables.incomplete.len());
        self.push_choice(Alternative::Catch { bags, tables }, 3);
        Ok(self.continuation)
    }

    pub(crate) fn exit_catch(&mut self, exited: Cell) -> bool {
        if let Some(
            choice @ Choice {
                alternative: Alternative::Catch { .. },
                ..
            },
        ) = self.choices.last()
            && self.heap.resolve(self.stack.get(choice.saved().start + 1)) == exited
        {
            self.pop_choice();
        }
        self.unify(exited, Cell::TRUE)
    }

    /// Finds the catcher of an exception within the current query.
    #[cold]
    pub(super) fn unwind(&mut self, raise: Raise) -> Result<Address, Stop> {
        self.guard.otherwise = None;
        let ball = raise.into_ball(&mut self.heap)?;
        let image = self.heap.image(&[ball]);
        for depth in (0..self.choices.len()).rev() {
            let choice = self.choices[depth];
            match choice.alternative {
                Alternative::Exit => break,
                Alternative::Catch { bags, tables } if self.is_active_catch(&choice) => {
                    self.cut(depth + 1);
                    self.restore();
                    self.bags.truncate(bags);
                    self.tables.abandon_from(tables);
                    let ball = self.heap.load_term(&image.cells);
                    if self.unify(self.registers[0], ball)
                        && self.unify(self.registers[2], Cell::TRUE)
                    {
                        self.pop_choice();
                        return Ok(self.continuation);
                    }
                }
                _ => {}
            }
        }
        Err(Stop::Uncaught(Box::new(image.export(image.get(0)))))
    }

    fn is_active_catch(&self, choice: &Choice) -> bool {
        self.heap
            .resolve(self.stack.get(choice.saved().start + 1))
            .is_variable()
    }
}
