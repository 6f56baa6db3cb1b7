//! Writing characters and terms.

use super::arguments::{atom, character, character_code, list, natural, options};
use super::{Args, Builtin, Outcome, simple};
use crate::engine::error::{Raise, Raising};
use crate::engine::machine::Machine;
use crate::engine::message::describe;
use crate::engine::store::{Atom, Cell, Functor};
use crate::syntax::{WriteOptions, portray_clause_with, write_term};

pub const BUILTINS: &[Builtin] = &[
    simple("put_char", 2, |machine, [stream, letter, ..]| {
        emit(machine, stream, &character(letter)?.to_string())
    }),
    simple("put_code", 2, |machine, [stream, code, ..]| {
        let letter = character_code(&machine.heap, code)?;
        emit(machine, stream, &letter.to_string())
    }),
    simple("write", 2, |machine, [stream, term, ..]| {
        emit(machine, stream, &written(machine, term, false))
    }),
    simple("writeq", 2, |machine, [stream, term, ..]| {
        emit(machine, stream, &written(machine, term, true))
    }),
    simple("write_term", 3, |machine, [stream, term, settings, ..]| {
        emit(machine, stream, &written_with(machine, term, settings)?)
    }),
    simple("portray_clause", 2, |machine, [stream, clause, ..]| {
        let clause = machine.heap.export(clause);
        emit(
            machine,
            stream,
            &portray_clause_with(clause.root(), &machine.program.dialect.operators),
        )
    }),
    simple("flush_output", 1, |machine, [stream, ..]| {
        machine.streams.writer(&machine.heap, stream)?.flush()?;
        Ok(true)
    }),
    simple("$describe", 2, describe_ball),
];

pub fn emit(machine: &mut Machine, stream: Cell, text: &str) -> Outcome {
    machine.streams.writer(&machine.heap, stream)?.write(text)?;
    machine.check_memory(machine.streams.captured_bytes())?;
    Ok(true)
}

/// The term as `write/1` or `writeq/1` prints it.
pub fn written(machine: &Machine, term: Cell, quoted: bool) -> String {
    let operators = &machine.program.dialect.operators;
    write_term(
        machine.heap.export(term).root(),
        &WriteOptions {
            operators,
            quoted,
            ..WriteOptions::writeq()
        },
    )
}

/// The term as `write_term/2` prints it.
pub fn written_with(machine: &Machine, term: Cell, settings: Cell) -> Raising<String> {
    let (heap, operators) = (&machine.heap, &machine.program.dialect.operators);
    let term = heap.export(term);
    let mut names: Vec<_> = term
        .variables()
        .map(|variable| variable.name.to_owned())
        .collect();
    let mut chosen = WriteOptions {
        operators,
        quoted: false,
        number_vars: false,
        ..WriteOptions::writeq()
    };
    for (name, value) in options(heap, settings, "write_option")? {
        match name {
            "quoted" => chosen.quoted = truth(value)?,
            "ignore_ops" => chosen.ignore_ops = truth(value)?,
            "numbervars" => chosen.number_vars = truth(value)?,
            "spacing" => chosen.spaced = atom(value)?.name() == "next_argument",
            "priority" => chosen.priority = natural(heap, value)?.min(1200) as u16,
            "variable_names" => {
                for pair in list(heap, value)? {
                    let parts = heap.args_of(pair, Functor::new(Atom::EQUALS, 2));
                    let [name, variable] =
                        parts.ok_or_else(|| Raise::domain("variable_name", pair))?;
                    let (name, own) = (atom(name)?.name(), heap.export(variable).to_string());
                    names
                        .iter_mut()
                        .filter(|old| **old == own)
                        .for_each(|old| *old = name.into());
                }
            }
            _ => {}
        }
    }
    Ok(write_term(
        term.root(),
        &WriteOptions {
            variable_names: &names,
            ..chosen
        },
    ))
}

fn truth(value: Cell) -> Raising<bool> {
    match value.as_atom() {
        Some(Atom::TRUE) => Ok(true),
        Some(Atom::FALSE) => Ok(false),
        _ => Err(Raise::expected("bool", value)),
    }
}

fn describe_ball(machine: &mut Machine, [ball, text, ..]: Args) -> Outcome {
    let message = machine
        .heap
        .string(&describe(machine.heap.export(ball).root()));
    Ok(machine.unify(text, message))
}
