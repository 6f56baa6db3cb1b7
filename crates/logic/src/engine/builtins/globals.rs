//! Global variables. One set by `b_setval/2` hides the lasting one until backtracking.

use std::sync::Arc;

use super::arguments::atom;
use super::{Args, Builtin, Outcome, simple};
use crate::engine::error::Raise;
use crate::engine::machine::{Machine, Root};
use crate::engine::store::{Atom, Cell, Functor};

pub const BUILTINS: &[Builtin] = &[
    simple("nb_setval", 2, set_lasting),
    simple("b_setval", 2, set_until_backtracking),
    simple("nb_getval", 2, get),
    simple("b_getval", 2, get),
    simple("$global_names", 1, |machine, [names, ..]| {
        let found: Vec<_> = machine
            .program
            .globals
            .keys()
            .map(|&name| Cell::atom(name))
            .collect();
        Ok(machine.unify_list(names, found))
    }),
    simple("nb_delete", 1, |machine, [name, ..]| {
        Arc::make_mut(&mut machine.program.globals).shift_remove(&atom(name)?);
        Ok(true)
    }),
];

/// The address of the value that `b_setval/2` gave `name`.
fn temporary(machine: &Machine, name: Cell) -> Option<usize> {
    let mut found = None;
    machine.heap.walk_list(machine.root(Root::Globals), |pair| {
        if machine
            .heap
            .args_of(pair, Functor::PAIR)
            .is_some_and(|[key, _]| key == name)
        {
            found = Some(pair.address() + 2);
        }
    });
    found
}

fn set_lasting(machine: &mut Machine, args @ [name, value, ..]: Args) -> Outcome {
    let image = Arc::make_mut(&mut machine.program.globals)
        .entry(atom(name)?)
        .or_default();
    image.cells.clear();
    machine.heap.copy_to(&[value], image);
    Ok(temporary(machine, name).is_none() || set_until_backtracking(machine, args)?)
}

fn set_until_backtracking(machine: &mut Machine, [name, value, ..]: Args) -> Outcome {
    atom(name)?;
    if let Some(address) = temporary(machine, name) {
        machine.trail.assign(&mut machine.heap, address, value);
    } else {
        let pair = machine.heap.structure(Atom::MINUS, &[name, value]);
        machine.push_onto(Root::Globals, pair);
    }
    Ok(true)
}

fn get(machine: &mut Machine, [name, value, ..]: Args) -> Outcome {
    let found = match (
        temporary(machine, name),
        machine.program.globals.get(&atom(name)?),
    ) {
        (Some(address), _) => machine.heap.get(address),
        (None, Some(image)) => machine.heap.load_term(&image.cells),
        (None, None) => return Err(Raise::existence("variable", name)),
    };
    Ok(machine.unify(value, found))
}
