//! Adding, finding and removing clauses.

use super::arguments::{atom, integer};
use super::{Args, Builtin, Outcome, control, is_protected, is_system, simple};
use crate::engine::database::{End, MOST_PARAMETERS, Origin, head_and_body, predicate_of};
use crate::engine::error::{Raise, Raising};
use crate::engine::machine::{Flow, Machine, Purpose};
use crate::engine::store::{Atom, Cell, Functor, Heap};
use crate::syntax::portray_clause_with;

pub const BUILTINS: &[Builtin] = &[
    simple("assert", 1, |machine, [clause, ..]| {
        add(machine, clause, End::Back)
    }),
    simple("assertz", 1, |machine, [clause, ..]| {
        add(machine, clause, End::Back)
    }),
    simple("asserta", 1, |machine, [clause, ..]| {
        add(machine, clause, End::Front)
    }),
    control("clause", 2, clause),
    control("retract", 1, retract),
    simple("abolish", 1, abolish),
    simple("$ensure_dynamic", 1, ensure_dynamic),
    simple("$dynamic", 1, declare_dynamic),
    simple("$predicates", 1, predicates),
    simple("$predicate_properties", 2, properties),
    simple("$source_clauses", 2, source_clauses),
];

fn add(machine: &mut Machine, clause: Cell, end: End) -> Outcome {
    machine.add_dynamic(clause, end).map(|()| true)
}

fn clause(machine: &mut Machine) -> Flow {
    let (head, body) = (
        machine.heap.unqualified(machine.argument(0)),
        machine.argument(1),
    );
    if !body.is_variable() {
        predicate_of(&machine.heap, body)?;
    }
    search(machine, head, body, Purpose::Inspect)
}

fn retract(machine: &mut Machine) -> Flow {
    let (head, body) = head_and_body(&machine.heap, machine.argument(0));
    search(machine, head, body, Purpose::Retract)
}

fn search(machine: &mut Machine, head: Cell, body: Cell, purpose: Purpose) -> Flow {
    let (functor, _) = predicate_of(&machine.heap, head)?;
    match machine.program.procedure(functor) {
        Some((position, procedure)) if procedure.is_dynamic || purpose == Purpose::Inspect => {
            machine.spread(head);
            machine.registers[functor.arity() as u16] = body;
            machine.try_clauses(position as u32, purpose)
        }
        None if !is_protected(functor) => machine.proceed_if(false),
        _ if purpose == Purpose::Retract => Err(machine.unmodifiable(functor)),
        _ => Err(Raise::permission(
            "access",
            "private_procedure",
            machine.heap.indicator(functor),
        )),
    }
}

/// Reads `Name/Arity`.
fn indicated(heap: &Heap, indicator: Cell) -> Raising<Functor> {
    let indicator = heap.unqualified(indicator);
    let parts = heap.args_of(indicator, Functor::new(Atom::SLASH, 2));
    let [name, arity] = parts.ok_or_else(|| Raise::expected("predicate_indicator", indicator))?;
    let name = atom(heap.unqualified(name))?;
    match usize::try_from(integer(heap, arity)?) {
        Ok(count) if count <= MOST_PARAMETERS => Ok(Functor::new(name, count)),
        Ok(_) => Err(Raise::representation("max_procedure_arity")),
        Err(_) => Err(Raise::domain("not_less_than_zero", arity)),
    }
}

fn abolish(machine: &mut Machine, [indicator, ..]: Args) -> Outcome {
    let functor = indicated(&machine.heap, indicator)?;
    if is_protected(functor) {
        return Err(machine.unmodifiable(functor));
    }
    if let Some((position, _)) = machine.program.procedure(functor) {
        machine.abolish(position);
    }
    Ok(true)
}

fn ensure_dynamic(machine: &mut Machine, [head, ..]: Args) -> Outcome {
    let (functor, _) = predicate_of(&machine.heap, machine.heap.unqualified(head))?;
    machine.dynamic_position(functor).map(|_| true)
}

fn declare_dynamic(machine: &mut Machine, [indicator, ..]: Args) -> Outcome {
    machine
        .declare_dynamic(indicated(&machine.heap, indicator)?)
        .map(|_| true)
}

fn predicates(machine: &mut Machine, [list, ..]: Args) -> Outcome {
    let indicator = |(name, arity)| machine.heap.indicator(Functor::named(name, arity));
    let indicators: Vec<_> = machine
        .program
        .predicates()
        .into_iter()
        .map(indicator)
        .collect();
    Ok(machine.unify_list(list, indicators))
}

fn properties(machine: &mut Machine, [head, list, ..]: Args) -> Outcome {
    let (functor, _) = predicate_of(&machine.heap, machine.heap.unqualified(head))?;
    let mut found = vec![Cell::named("defined"), Cell::named("visible")];
    if let Some((_, procedure)) = machine.program.procedure(functor) {
        found.push(Cell::named(if procedure.is_dynamic {
            "dynamic"
        } else {
            "static"
        }));
        found.push(Cell::named(if procedure.origin == Origin::User {
            "user"
        } else {
            "library"
        }));
        found.extend(procedure.tabling.is_some().then(|| Cell::named("tabled")));
        let count = Cell::count(procedure.clause_count());
        found.push(
            machine
                .heap
                .structure(Atom::new("number_of_clauses"), &[count]),
        );
    } else if machine
        .foreign_predicates()
        .any(|known| known == (functor.name(), functor.arity()))
    {
        found.extend(["static", "foreign"].map(Cell::named));
    } else if is_system(functor) {
        found.extend(["static", "built_in", "system"].map(Cell::named));
    } else {
        return Ok(false);
    }
    Ok(machine.unify_list(list, found))
}

/// `'$source_clauses'(Name/Arity, Text)` lays out the clauses with their own variable names.
fn source_clauses(machine: &mut Machine, [indicator, text, ..]: Args) -> Outcome {
    let functor = indicated(&machine.heap, indicator)?;
    let clauses = machine.program.clauses(functor.name(), functor.arity());
    let operators = &machine.program.dialect.operators;
    let listing: String = clauses
        .iter()
        .map(|clause| portray_clause_with(clause.term.root(), operators))
        .collect();
    let listing = machine.heap.string(&listing);
    Ok(machine.unify(text, listing))
}
