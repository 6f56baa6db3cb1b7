//! Comparing, inspecting, building and changing terms.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::arguments::{atom, integer, list, natural};
use super::{Args, Builtin, Outcome, simple};
use crate::engine::error::{Raise, Raising};
use crate::engine::machine::Machine;
use crate::engine::store::{Atom, Cell, Functor, Heap, Tag};

pub const BUILTINS: &[Builtin] = &[
    simple("\\=", 2, |machine, [a, b, ..]| {
        Ok(!tentatively(machine, |machine| machine.unify(a, b)))
    }),
    simple("@<", 2, |machine, [a, b, ..]| {
        Ok(machine.heap.compare(a, b).is_lt())
    }),
    simple("@>", 2, |machine, [a, b, ..]| {
        Ok(machine.heap.compare(a, b).is_gt())
    }),
    simple("@=<", 2, |machine, [a, b, ..]| {
        Ok(machine.heap.compare(a, b).is_le())
    }),
    simple("@>=", 2, |machine, [a, b, ..]| {
        Ok(machine.heap.compare(a, b).is_ge())
    }),
    simple("compare", 3, compare),
    simple("=@=", 2, |machine, [a, b, ..]| {
        Ok(are_variants(machine, a, b))
    }),
    simple("\\=@=", 2, |machine, [a, b, ..]| {
        Ok(!are_variants(machine, a, b))
    }),
    simple("same_term", 2, |_, [a, b, ..]| Ok(a == b)),
    simple("subsumes_term", 2, |machine, [a, b, ..]| {
        Ok(subsumes(machine, a, b))
    }),
    simple("unify_with_occurs_check", 2, |machine, [a, b, ..]| {
        Ok(machine.unify(a, b) && !machine.heap.is_cyclic(a))
    }),
    simple("ground", 1, |machine, [term, ..]| {
        Ok(machine.heap.is_ground(term))
    }),
    simple("string", 1, |machine, [term, ..]| {
        Ok(machine.heap.as_string(term).is_some())
    }),
    simple("is_list", 1, |machine, [term, ..]| {
        Ok(machine.heap.walk_list(term, drop) == Cell::NIL)
    }),
    simple("cyclic_term", 1, |machine, [term, ..]| {
        Ok(machine.heap.is_cyclic(term))
    }),
    simple("acyclic_term", 1, |machine, [term, ..]| {
        Ok(!machine.heap.is_cyclic(term))
    }),
    simple("functor", 3, functor),
    simple("=..", 2, univ),
    simple("copy_term", 2, copy_term),
    simple("duplicate_term", 2, copy_term),
    simple("term_variables", 2, |machine, [term, variables, ..]| {
        Ok(machine.unify_list(variables, machine.heap.variables(term)))
    }),
    simple("numbervars", 3, number_variables),
    simple("term_hash", 2, term_hash),
    simple("setarg", 3, setarg),
    simple("nb_setarg", 3, nb_setarg),
    simple("memberchk", 2, memberchk),
    simple("$skip_list", 3, skip_list),
    simple("$fresh_list", 2, fresh_list),
];

/// Runs a test and undoes its bindings.
fn tentatively(machine: &mut Machine, test: impl FnOnce(&mut Machine) -> bool) -> bool {
    let length = machine.trail.changes.len();
    let boundary = std::mem::replace(&mut machine.trail.boundary, usize::MAX);
    let holds = test(machine);
    machine.trail.undo_to(&mut machine.heap, length);
    machine.trail.boundary = boundary;
    holds
}

fn compare(machine: &mut Machine, [order, left, right, ..]: Args) -> Outcome {
    if !order.is_variable() && !matches!(atom(order)?, Atom::LESS | Atom::EQUALS | Atom::GREATER) {
        return Err(Raise::domain("order", order));
    }
    let found = match machine.heap.compare(left, right) {
        Ordering::Less => Atom::LESS,
        Ordering::Equal => Atom::EQUALS,
        Ordering::Greater => Atom::GREATER,
    };
    Ok(machine.unify(order, Cell::atom(found)))
}

fn subsumes(machine: &mut Machine, general: Cell, specific: Cell) -> bool {
    let variables = machine.heap.variables(specific);
    tentatively(machine, |machine| {
        machine.unify(general, specific)
            && variables.iter().enumerate().all(|(number, &variable)| {
                // Binding each in turn shows whether two of them have become one.
                machine.heap.resolve(variable).is_variable()
                    && machine.unify(variable, Cell::count(number))
            })
    })
}

fn are_variants(machine: &mut Machine, left: Cell, right: Cell) -> bool {
    let right = copy(machine, right);
    subsumes(machine, left, right) && subsumes(machine, right, left)
}

fn functor(machine: &mut Machine, [term, name, arity, ..]: Args) -> Outcome {
    if !term.is_variable() {
        let found = machine
            .heap
            .layout(term)
            .map(|(found, _)| (Cell::atom(found.atom()), found.arity()));
        let (found_name, count) = found.unwrap_or((term, 0));
        return Ok(machine.unify(name, found_name) && machine.unify(arity, Cell::count(count)));
    }
    let count = usize::try_from(integer(&machine.heap, arity)?)
        .map_err(|_| Raise::domain("not_less_than_zero", arity))?;
    let built = match new_functor(machine, name, count)? {
        Some(functor) => machine.heap.most_general(functor),
        None => name,
    };
    Ok(machine.unify(term, built))
}

/// The functor of a term to be built, or `None` if `name` is that term itself.
fn new_functor(machine: &Machine, name: Cell, arity: usize) -> Raising<Option<Functor>> {
    if name.is_variable() || name.is_compound() {
        return Err(Raise::expected("atomic", name));
    }
    if arity > Functor::MAX_ARITY {
        return Err(Raise::out_of_memory());
    }
    if arity == 0 {
        return Ok(None);
    }
    machine.check_memory(arity)?;
    Ok(Some(Functor::new(atom(name)?, arity)))
}

/// The address of an argument, counting from 1, if the compound has so many.
#[inline(always)]
pub fn argument_address(heap: &Heap, position: Cell, term: Cell) -> Raising<Option<usize>> {
    let given = position;
    let position = integer(heap, given)?;
    if position < 0 {
        return Err(Raise::domain("not_less_than_zero", given));
    }
    let (functor, first) = heap
        .layout(term)
        .ok_or_else(|| Raise::expected("compound", term))?;
    Ok((1..=functor.arity() as i64)
        .contains(&position)
        .then(|| first + position as usize - 1))
}

fn univ(machine: &mut Machine, [term, parts, ..]: Args) -> Outcome {
    if !matches!(parts.tag(), Tag::Reference | Tag::List) {
        list(&machine.heap, parts)?;
    }
    if let Some((functor, args)) = machine.heap.compound(term) {
        let items: Vec<_> = [Cell::atom(functor.atom())]
            .into_iter()
            .chain(args.iter().copied())
            .collect();
        return Ok(machine.unify_list(parts, items));
    }
    if !term.is_variable() {
        return Ok(machine.unify_list(parts, [term]));
    }
    let items = list(&machine.heap, parts)?;
    let (&name, args) = items
        .split_first()
        .ok_or_else(|| Raise::domain("non_empty_list", parts))?;
    if !args.is_empty() {
        atom(name)?;
    }
    let functor = new_functor(machine, name, args.len())?;
    let built = functor.map_or(name, |functor| machine.heap.structure(functor.atom(), args));
    Ok(machine.unify(term, built))
}

fn copy(machine: &mut Machine, term: Cell) -> Cell {
    if !term.is_pointer() {
        return term;
    }
    machine.scratch.cells.clear();
    machine.heap.copy_to(&[term], &mut machine.scratch);
    machine.heap.load_term(&machine.scratch.cells)
}

fn copy_term(machine: &mut Machine, [term, duplicate, ..]: Args) -> Outcome {
    let copied = copy(machine, term);
    Ok(machine.unify(duplicate, copied))
}

fn number_variables(machine: &mut Machine, [term, start, end, ..]: Args) -> Outcome {
    let (start, name) = (natural(&machine.heap, start)?, Atom::new("$VAR"));
    let variables = machine.heap.variables(term);
    for (number, &variable) in (start..).zip(&variables) {
        let numbered = machine.heap.structure(name, &[Cell::count(number)]);
        machine.unify(variable, numbered);
    }
    Ok(machine.unify(end, Cell::count(start + variables.len())))
}

/// Hashes the text, because the numbers of atoms differ from run to run.
fn term_hash(machine: &mut Machine, [term, hash, ..]: Args) -> Outcome {
    if !machine.heap.is_ground(term) {
        return Ok(true);
    }
    let value = FxBuildHasher.hash_one(machine.heap.export(term).to_string()) >> 40;
    Ok(machine.unify(hash, Cell::count(value as usize)))
}

fn setarg(machine: &mut Machine, [position, term, value, ..]: Args) -> Outcome {
    let address = argument_address(&machine.heap, position, term)?;
    Ok(address
        .map(|address| machine.trail.assign(&mut machine.heap, address, value))
        .is_some())
}

fn nb_setarg(machine: &mut Machine, [position, term, value, ..]: Args) -> Outcome {
    let Some(address) = argument_address(&machine.heap, position, term)? else {
        return Ok(false);
    };
    let value = copy(machine, value);
    if value.is_pointer() {
        machine.freeze_heap(address);
    }
    machine.heap.set(address, value);
    Ok(true)
}

fn memberchk(machine: &mut Machine, [item, list, ..]: Args) -> Outcome {
    let (key, mut rest) = (machine.heap.key(item), list);
    for _ in 0..machine.heap.top() {
        if rest.is_variable() {
            let tail = machine.heap.variable();
            let longer = machine.heap.cons(item, tail);
            return Ok(machine.unify(rest, longer));
        }
        let Some([first, tail]) = machine.heap.args_of(rest, Functor::LIST) else {
            return Ok(false);
        };
        let keys_differ = key
            .zip(machine.heap.key(first))
            .is_some_and(|(one, other)| one != other);
        if !keys_differ && tentatively(machine, |machine| machine.unify(item, first)) {
            return Ok(machine.unify(item, first));
        }
        rest = tail;
    }
    Err(Raise::expected("list", list))
}

/// `'$skip_list'(List, Length, End)` counts the list cells up to whatever ends them.
fn skip_list(machine: &mut Machine, [list, length, end, ..]: Args) -> Outcome {
    let mut count = 0;
    let rest = machine.heap.walk_list(list, |_| count += 1);
    Ok(machine.unify(length, Cell::count(count)) && machine.unify(end, rest))
}

fn fresh_list(machine: &mut Machine, [length, list, ..]: Args) -> Outcome {
    let (length, top) = (natural(&machine.heap, length)?, machine.heap.top());
    machine.check_memory(length.saturating_mul(2))?;
    Ok(machine.unify_list(
        list,
        (0..length).map(|index| Cell::new(Tag::Reference, top + 2 * index)),
    ))
}
