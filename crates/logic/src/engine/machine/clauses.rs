//! Tries the clauses of a dynamic or large procedure, through its indexes.

use super::choice::Alternative;
use super::{Flow, Machine};
use crate::engine::code::Address;
use crate::engine::database::{Cursor, RowNumber};
use crate::engine::store::{Cell, Tag};

/// What to do with a clause whose head matches the first registers. Unless it is called, its body
/// is unified with the register after those.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Call,
    Inspect,
    Retract,
}

impl Machine<'_> {
    pub(crate) fn try_clauses(&mut self, position: u32, purpose: Purpose) -> Flow {
        let procedure = &*self.program.procedures[position as usize];
        let arity = procedure.functor.arity();
        self.filter.fill(&self.heap, self.registers.first(arity));
        let mut cursor = procedure.cursor(&self.filter);
        let Some((row, has_more)) = procedure.advance(&mut cursor, &self.filter) else {
            return Ok(Address::fail());
        };
        let mark = self.mark();
        if has_more {
            let saved = arity + usize::from(purpose != Purpose::Call);
            self.push_choice(
                Alternative::Clauses {
                    procedure: position,
                    purpose,
                    cursor,
                },
                saved,
            );
        }
        self.try_row(position, row, purpose, mark)
    }

    /// Goes on from the newest choice point, which has been restored but is still in place.
    pub(super) fn retry_clauses(
        &mut self,
        position: u32,
        purpose: Purpose,
        mut cursor: Cursor,
    ) -> Flow {
        let procedure = &*self.program.procedures[position as usize];
        self.filter
            .fill(&self.heap, self.registers.first(procedure.functor.arity()));
        let found = procedure.advance(&mut cursor, &self.filter);
        let depth = self.choices.len() - 1;
        if let Some((_, true)) = found {
            self.choices[depth].alternative = Alternative::Clauses {
                procedure: position,
                purpose,
                cursor,
            };
        } else {
            self.pop_choice();
        }
        let mark = Cell::new(Tag::Functor, depth);
        found.map_or(Ok(Address::fail()), |(row, _)| {
            self.try_row(position, row, purpose, mark)
        })
    }

    #[inline(always)]
    fn try_row(&mut self, position: u32, row: RowNumber, purpose: Purpose, mark: Cell) -> Flow {
        let procedure = &*self.program.procedures[position as usize];
        let arity = procedure.functor.arity();
        let (matches, body) = match procedure
            .flat_fact(row)
            .ok_or_else(|| procedure.clause(row))
        {
            Ok(values) => {
                let mut pairs = self.registers.first(arity).iter().zip(values);
                let unify = |(&arg, &value)| self.trail.unify_constant(&mut self.heap, arg, value);
                (pairs.all(unify), Cell::TRUE)
            }
            Err(Some(clause)) => {
                // A fact that may be retracted soon is not worth compiling.
                let is_fact = clause.image.get(arity) == Cell::TRUE;
                if purpose == Purpose::Call && !(is_fact && procedure.is_dynamic) {
                    match clause.code(arity, procedure.module) {
                        Ok(code) => {
                            self.registers[arity as u16] = mark;
                            return Ok(Address::start(code));
                        }
                        Err(too_large) if !is_fact => return Err(too_large.into()),
                        Err(_) => {}
                    }
                }
                let base = self.heap.load(&clause.image.cells);
                self.watch_heap();
                let unify = |at| self.unify(self.registers[at as u16], self.heap.get(base + at));
                ((0..arity).all(unify), self.heap.get(base + arity))
            }
            Err(None) => return Ok(Address::fail()),
        };
        let matches =
            matches && (purpose == Purpose::Call || self.unify(self.registers[arity as u16], body));
        if matches && purpose == Purpose::Retract {
            self.hide(position as usize, row);
            self.compact(position as usize);
        }
        self.proceed_if(matches)
    }
}
