//! Adding, finding and removing clauses.

use super::arguments::{atom, integer};
use super::{Args, Builtin, Outcome, control, is_protected, is_system, simple};
use crate::engine::database::{End, MOST_PARAMETERS, Origin, predicate_of};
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
    simple("$predicates", 2, predicates),
    simple("$predicate_properties", 2, properties),
    simple("$source_clauses", 2, source_clauses),
];

fn add(machine: &mut Machine, clause: Cell, end: End) -> Outcome {
    machine.add_dynamic(clause, end).map(|()| true)
}

fn clause(machine: &mut Machine) -> Flow {
    let (head, body) = (machine.argument(0), machine.argument(1));
    if !body.is_variable() {
        predicate_of(&machine.heap, body)?;
    }
    search(machine, head, body, Purpose::Inspect)
}

fn retract(machine: &mut Machine) -> Flow {
    let (module, clause) = machine.heap.strip_module(machine.argument(0), Atom::USER);
    let parts = machine.heap.args_of(clause, Functor::RULE);
    let [mut head, body] = parts.unwrap_or([clause, Cell::TRUE]);
    if module != Atom::USER {
        head = machine.heap.qualify(module, head);
    }
    search(machine, head, body, Purpose::Retract)
}

fn search(machine: &mut Machine, head: Cell, body: Cell, purpose: Purpose) -> Flow {
    let (module, functor) = headed(&machine.heap, head)?;
    match machine.program.visible_in(module, functor) {
        Some((position, procedure)) if procedure.is_dynamic || purpose == Purpose::Inspect => {
            machine.spread(machine.heap.unqualified(head));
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

/// The module and the predicate of a head.
pub fn headed(heap: &Heap, head: Cell) -> Raising<(Atom, Functor)> {
    let (module, head) = heap.strip_module(head, Atom::USER);
    Ok((module, predicate_of(heap, head)?.0))
}

/// Reads `Name/Arity`, and any module in front.
pub fn indicated(heap: &Heap, indicator: Cell) -> Raising<(Atom, Functor)> {
    let (module, indicator) = heap.strip_module(indicator, Atom::USER);
    let parts = heap.args_of(indicator, Functor::new(Atom::SLASH, 2));
    let [name, arity] = parts.ok_or_else(|| Raise::expected("predicate_indicator", indicator))?;
    let (module, name) = heap.strip_module(name, module);
    let name = atom(name)?;
    match usize::try_from(integer(heap, arity)?) {
        Ok(count) if count <= MOST_PARAMETERS => Ok((module, Functor::new(name, count))),
        Ok(_) => Err(Raise::representation("max_procedure_arity")),
        Err(_) => Err(Raise::domain("not_less_than_zero", arity)),
    }
}

fn abolish(machine: &mut Machine, [indicator, ..]: Args) -> Outcome {
    let (module, functor) = indicated(&machine.heap, indicator)?;
    if is_protected(functor) {
        return Err(machine.unmodifiable(functor));
    }
    if let Some((position, _)) = machine.program.procedure_in(module, functor) {
        machine.abolish(position);
    }
    Ok(true)
}

fn ensure_dynamic(machine: &mut Machine, [head, ..]: Args) -> Outcome {
    let (module, functor) = headed(&machine.heap, head)?;
    let visible = machine.program.visible_in(module, functor);
    Ok(visible.is_some_and(|(_, procedure)| procedure.is_dynamic)
        || machine.dynamic_position(module, functor).map(|_| true)?)
}

fn declare_dynamic(machine: &mut Machine, [indicator, ..]: Args) -> Outcome {
    let (module, functor) = indicated(&machine.heap, indicator)?;
    machine.declare_dynamic(module, functor).map(|_| true)
}

/// `'$predicates'(Module, Indicators)`.
fn predicates(machine: &mut Machine, [module, list, ..]: Args) -> Outcome {
    let indicator = |(name, arity)| machine.heap.indicator(Functor::named(name, arity));
    let defined = machine.program.defined_by(atom(module)?, Origin::User);
    let indicators: Vec<_> = defined.map(indicator).collect();
    Ok(machine.unify_list(list, indicators))
}

fn properties(machine: &mut Machine, [head, list, ..]: Args) -> Outcome {
    let (module, functor) = headed(&machine.heap, head)?;
    let mut found = vec![Cell::named("defined"), Cell::named("visible")];
    if let Some((_, procedure)) = machine.program.visible_in(module, functor) {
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
        if procedure.module != Atom::USER {
            let home = [Cell::atom(procedure.module)];
            found.push(machine.heap.structure(Atom::new("imported_from"), &home));
        }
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
    let (module, functor) = indicated(&machine.heap, indicator)?;
    let procedure = machine.program.visible_in(module, functor);
    let clauses = procedure.map_or_else(Vec::new, |(_, found)| machine.program.clauses_of(found));
    let operators = &machine.program.dialect.operators;
    let listing: String = clauses
        .iter()
        .map(|clause| portray_clause_with(clause.term.root(), operators))
        .collect();
    let listing = machine.heap.string(&listing);
    Ok(machine.unify(text, listing))
}
