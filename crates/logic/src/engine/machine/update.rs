//! Changes to a machine's own view of the program.

use super::Machine;
use super::choice::Alternative;
use crate::engine::builtins::is_protected;
use crate::engine::database::{End, Origin, Procedure, RowNumber, SourceClause, clause_image};
use crate::engine::error::{Raise, Raising};
use crate::engine::store::{Atom, Cell, Functor, Heap};

impl Machine<'_> {
    pub(crate) fn add_dynamic(&mut self, clause: Cell, end: End) -> Raising<()> {
        let (module, clause) = self.settle_clause(clause, Atom::USER);
        let functor = clause_image(&self.heap, clause, &mut self.scratch)?;
        let position = self.dynamic_position(module, functor)?;
        let procedure = self.program.procedure_mut(position);
        let row = procedure.add(&self.scratch, None, end);
        self.asserted_cells += procedure.weight(row);
        self.check_memory(0)
    }

    /// The module of a clause that is added from `context`, and the clause as that module holds it.
    #[inline]
    pub(super) fn settle_clause(&mut self, clause: Cell, context: Atom) -> (Atom, Cell) {
        let (context, clause) = self.heap.strip_module(clause, context);
        let Some([head, body]) = self.heap.args_of(clause, Functor::RULE) else {
            return (context, clause);
        };
        let (module, head) = self.heap.strip_module(head, context);
        if module == context || body == Cell::TRUE {
            return (module, clause);
        }
        let body = self.heap.qualify(context, body);
        (module, self.heap.structure(Atom::NECK, &[head, body]))
    }

    /// The position of a predicate that is dynamic, or becomes so because the user has not defined it.
    pub(crate) fn dynamic_position(&mut self, module: Atom, functor: Functor) -> Raising<usize> {
        match self.program.procedure_in(module, functor) {
            Some((position, procedure)) if procedure.is_dynamic => Ok(position),
            Some((_, procedure)) if procedure.origin == Origin::User => {
                Err(self.unmodifiable(functor))
            }
            _ => self.declare_dynamic(module, functor),
        }
    }

    pub(crate) fn declare_dynamic(&mut self, module: Atom, functor: Functor) -> Raising<usize> {
        let position = match self.program.procedure_in(module, functor) {
            Some((position, imported)) if imported.module != module && imported.is_dynamic => {
                position
            }
            _ => self.claim(module, functor)?,
        };
        if !self.program.procedures[position].is_dynamic {
            self.redefine(position).is_dynamic = true;
        }
        Ok(position)
    }

    pub(crate) fn declare_tabled(
        &mut self,
        module: Atom,
        functor: Functor,
        modes: Heap,
    ) -> Raising<()> {
        let position = self.claim(module, functor)?;
        self.redefine(position).tabling = Some(modes);
        Ok(())
    }

    pub(super) fn add_consulted(
        &mut self,
        module: Atom,
        functor: Functor,
        image: &Heap,
        source: SourceClause,
    ) -> Raising<()> {
        let position = self.claim(module, functor)?;
        if self.program.procedures[position].origin == self.loader.origin {
            self.redefine(position).add(image, Some(source), End::Back);
        }
        Ok(())
    }

    /// The position of a procedure, emptied first if the user is taking it over from a library.
    fn claim(&mut self, module: Atom, functor: Functor) -> Raising<usize> {
        let origin = self.loader.origin;
        if is_protected(functor) {
            return Err(self.unmodifiable(functor));
        }
        let position = self.program.position_of(module, functor);
        let procedure = &self.program.procedures[position];
        if procedure.origin != origin && (origin == Origin::User || !procedure.is_defined()) {
            self.abolish(position);
            self.redefine(position).origin = origin;
        }
        Ok(position)
    }

    pub(crate) fn unmodifiable(&mut self, functor: Functor) -> Raise {
        Raise::permission("modify", "static_procedure", self.heap.indicator(functor))
    }

    /// Opens a procedure for a change that links and compiled code would not follow.
    pub(super) fn redefine(&mut self, position: usize) -> &mut Procedure {
        self.links.forget();
        let procedure = self.program.procedure_mut(position);
        self.retired.extend(procedure.take_whole_code());
        procedure
    }

    pub(crate) fn abolish(&mut self, position: usize) {
        self.erase_where(position, |_, _| true);
        let procedure = self.redefine(position);
        (procedure.is_dynamic, procedure.tabling) = (false, None);
    }

    pub(super) fn erase_where(
        &mut self,
        position: usize,
        test: impl Fn(&Procedure, RowNumber) -> bool,
    ) {
        let procedure = &self.program.procedures[position];
        let rows: Vec<_> = procedure
            .living()
            .filter(|&row| test(procedure, row))
            .collect();
        if rows.is_empty() {
            return;
        }
        if !procedure.is_dynamic {
            self.redefine(position);
        }
        for row in rows {
            self.hide(position, row);
        }
        self.compact(position);
    }

    pub(super) fn hide(&mut self, position: usize, row: RowNumber) {
        let procedure = self.program.procedure_mut(position);
        if procedure.erase(row) {
            self.asserted_cells = self.asserted_cells.saturating_sub(procedure.weight(row));
        }
    }

    pub(super) fn compact(&mut self, position: usize) {
        let is_in_use = || {
            self.choices.iter().rev().any(|choice| {
                matches!(choice.alternative, Alternative::Clauses { procedure, .. } if procedure as usize == position)
            })
        };
        self.program
            .procedure_mut(position)
            .compact(is_in_use, &mut self.retired);
    }
}
