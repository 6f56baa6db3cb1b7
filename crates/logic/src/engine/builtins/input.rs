//! Reading characters, lines and terms.

use super::arguments::{options, spelt_text};
use super::{Args, Builtin, Outcome, simple};
use crate::engine::arithmetic::Number;
use crate::engine::error::Raise;
use crate::engine::machine::Machine;
use crate::engine::store::{Atom, Cell};
use crate::syntax::{Reader, SourceError, Term, TermRef};

pub const BUILTINS: &[Builtin] = &[
    simple("get_code", 2, |machine, args| {
        next_code(machine, args, true)
    }),
    simple("peek_code", 2, |machine, args| {
        next_code(machine, args, false)
    }),
    simple("read_line_to_string", 2, read_line),
    simple("$read_rest", 2, read_rest),
    simple("read_term", 3, read_term),
    simple("$parse", 3, parse),
];

fn next_code(machine: &mut Machine, [stream, code, ..]: Args, consumes: bool) -> Outcome {
    let input = machine.streams.reader(&machine.heap, stream)?;
    if !code.is_variable() && code.as_small().is_none() {
        return Err(Raise::expected("integer", code));
    }
    let next = input.peek()?;
    if consumes {
        input.offset += next.map_or(0, char::len_utf8);
    }
    Ok(machine.unify_number(code, &Number::Integer(next.map_or(-1, |next| next as i64))))
}

fn read_line(machine: &mut Machine, [stream, line, ..]: Args) -> Outcome {
    let input = machine.streams.reader(&machine.heap, stream)?;
    input.peek()?;
    let found = match input.text[input.offset..].split_inclusive('\n').next() {
        Some(text) => {
            input.offset += text.len();
            machine.heap.string(text.trim_end_matches(['\n', '\r']))
        }
        None => Cell::named("end_of_file"),
    };
    Ok(machine.unify(line, found))
}

fn read_rest(machine: &mut Machine, [stream, string, ..]: Args) -> Outcome {
    let input = machine.streams.reader(&machine.heap, stream)?;
    while input.refill()? {}
    let rest = machine.heap.string(input.take_rest());
    Ok(machine.unify(string, rest))
}

fn read_term(machine: &mut Machine, [stream, term, settings, ..]: Args) -> Outcome {
    let input = machine.streams.reader(&machine.heap, stream)?;
    let read = loop {
        let mut reader = Reader::new("input", &input.text).starting_at(input.offset);
        let read = reader.next_clause(&machine.program.dialect);
        let (offset, ran_out) = (reader.offset(), reader.ran_out());
        if !ran_out || !input.refill()? {
            input.offset = offset;
            break read;
        }
    };
    deliver(machine, read, term, settings)
}

/// `'$parse'(Text, Term, Options)`.
fn parse(machine: &mut Machine, [text, term, settings, ..]: Args) -> Outcome {
    let text = spelt_text(&machine.heap, text)?;
    let read = Reader::new("text", &text)
        .without_full_stop()
        .next_clause(&machine.program.dialect);
    deliver(machine, read, term, settings)
}

fn deliver(
    machine: &mut Machine,
    read: Option<Result<Term, SourceError>>,
    term: Cell,
    settings: Cell,
) -> Outcome {
    let read = read
        .unwrap_or_else(|| Ok(Term::atom("end_of_file")))
        .map_err(|error| {
            Raise::worded(
                "syntax_error",
                error.cause.trim_start_matches("syntax error: "),
            )
        })?;
    let mut cells = Vec::new();
    let built = machine.heap.import_with(read.root(), &mut cells);
    for (name, value) in options(&machine.heap, settings, "read_option")? {
        if let Some(items) = describe_variables(machine, &read, &cells, name)
            && !machine.unify_list(value, items)
        {
            return Ok(false);
        }
    }
    Ok(machine.unify(term, built))
}

/// The list that an option of `read_term/2` asks for, if it is about variables.
fn describe_variables(
    machine: &mut Machine,
    read: &Term,
    cells: &[Option<Cell>],
    option: &str,
) -> Option<Vec<Cell>> {
    let mut uses = vec![0_usize; cells.len()];
    read.root()
        .subterms()
        .filter_map(TermRef::as_variable)
        .for_each(|found| uses[found.index] += 1);
    let most_uses = match option {
        "variables" => return Some(cells.iter().flatten().copied().collect()),
        "variable_names" => usize::MAX,
        "singletons" => 1,
        _ => return None,
    };
    let named = read
        .variables()
        .filter(|found| found.name != "_" && uses[found.index] <= most_uses);
    named
        .map(|found| {
            Some(machine.heap.structure(
                Atom::EQUALS,
                &[Cell::named(found.name), cells[found.index]?],
            ))
        })
        .collect()
}
