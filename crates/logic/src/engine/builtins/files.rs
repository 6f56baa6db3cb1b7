//! Opening, choosing and closing streams, and who may touch a file.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use super::arguments::{atom, options, text};
use super::streams::{Channel, Input, Stream, handle};
use super::text::{Form, unify_text};
use super::{Args, Builtin, Outcome, simple};
use crate::engine::error::{Raise, Raising};
use crate::engine::machine::Machine;
use crate::engine::store::{Atom, Cell};

pub const BUILTINS: &[Builtin] = &[
    simple("open", 4, open),
    simple("close", 1, close),
    simple("open_string", 2, open_string),
    simple("current_input", 1, |machine, [stream, ..]| {
        is_current(machine, stream, machine.streams.input)
    }),
    simple("current_output", 1, |machine, [stream, ..]| {
        is_current(machine, stream, machine.streams.output)
    }),
    simple("set_input", 1, |machine, [stream, ..]| {
        machine.streams.input = machine.streams.find_directed(&machine.heap, stream, true)?;
        Ok(true)
    }),
    simple("set_output", 1, |machine, [stream, ..]| {
        machine.streams.output = machine
            .streams
            .find_directed(&machine.heap, stream, false)?;
        Ok(true)
    }),
    simple("$stream_properties", 1, properties),
    simple("$begin_capture", 0, |machine, _| {
        machine.streams.output = machine
            .streams
            .add(Stream::new(Channel::Capture(String::new())));
        Ok(true)
    }),
    simple("$end_capture", 3, end_capture),
    simple("exists_file", 1, |machine, [file, ..]| {
        Ok(Path::new(&permitted(machine, "examine", file)?).is_file())
    }),
    simple("exists_directory", 1, |machine, [folder, ..]| {
        Ok(Path::new(&permitted(machine, "examine", folder)?).is_dir())
    }),
    simple("size_file", 2, |machine, [file, size, ..]| {
        let found = fs::metadata(permitted(machine, "examine", file)?);
        let bytes = found.map_err(|error| refusal(&error, file))?.len();
        Ok(machine.unify(size, Cell::count(bytes as usize)))
    }),
    simple("directory_files", 2, directory_files),
    simple("make_directory", 1, |machine, [folder, ..]| {
        fs::create_dir(permitted(machine, "create", folder)?)
            .map_err(|error| refusal(&error, folder))?;
        Ok(true)
    }),
    simple("delete_file", 1, |machine, [file, ..]| {
        fs::remove_file(permitted(machine, "delete", file)?)
            .map_err(|error| refusal(&error, file))?;
        Ok(true)
    }),
];

/// The path that `file` spells, if the query may do this to it.
///
/// A file of rules may come from a stranger, and what it calls cannot be told from what the user
/// calls once goals are passed around. So the right comes from the text of the query: it must
/// itself hold a goal that does this very thing to this very file.
fn permitted(machine: &Machine, action: &'static str, file: Cell) -> Raising<String> {
    let heap = &machine.heap;
    if file.is_variable() || file.is_compound() || heap.as_number(file).is_some() {
        return Err(Raise::domain("source_sink", file));
    }
    let asks_for_it = |goal: Cell| {
        let Some((functor, args)) = heap.compound(goal) else {
            return false;
        };
        let (asked, position) = match (functor.name(), args.len()) {
            ("open", 3 | 4) => (heap.resolve(args[1]).as_atom().map_or("", Atom::name), 0),
            ("see", 1) | ("test", 4) => ("read", 0),
            ("read_file_to_string" | "read_file_to_codes" | "read_file_to_terms", 3) => ("read", 0),
            ("phrase_from_file", 2 | 3) => ("read", 1),
            ("tell" | "write_rules", 1) => ("write", 0),
            ("append", 1) => ("append", 0),
            ("exists_file" | "exists_directory", 1) | ("size_file" | "directory_files", 2) => {
                ("examine", 0)
            }
            ("delete_file", 1) => ("delete", 0),
            ("make_directory", 1) => ("create", 0),
            _ => return false,
        };
        asked == action && heap.identical(heap.resolve(args[position]), file)
    };
    if !machine.program.allow_io && !machine.typed_goals().any(asks_for_it) {
        return Err(Raise::permission(action, "sandboxed_file", file));
    }
    Ok(text(heap, file)?.into_owned())
}

fn refusal(error: &io::Error, file: Cell) -> Raise {
    match error.kind() {
        io::ErrorKind::NotFound => Raise::existence("source_sink", file),
        io::ErrorKind::InvalidData => Raise::domain("utf8_text", file),
        _ => Raise::permission("open", "source_sink", file),
    }
}

fn directory_files(machine: &mut Machine, [folder, names, ..]: Args) -> Outcome {
    let entries = fs::read_dir(permitted(machine, "examine", folder)?);
    let mut found = vec![".".to_owned(), "..".to_owned()];
    for entry in entries.map_err(|error| refusal(&error, folder))? {
        found.push(entry?.file_name().to_string_lossy().into());
    }
    found.sort_unstable();
    Ok(machine.unify_list(names, found.iter().map(|name| Cell::named(name))))
}

fn open(machine: &mut Machine, [file, mode, stream, settings, _]: Args) -> Outcome {
    let action = atom(mode)?.name();
    if !matches!(action, "read" | "write" | "append") {
        return Err(Raise::domain("io_mode", mode));
    }
    if !stream.is_variable() {
        return Err(Raise::uninstantiation(stream));
    }
    let (mut alias, mut is_binary) = (None, false);
    for (name, value) in options(&machine.heap, settings, "stream_option")? {
        match name {
            "alias" => alias = Some(atom(value)?),
            "type" => is_binary = atom(value)?.name() == "binary",
            _ => {}
        }
    }
    let path = permitted(machine, action, file)?;
    let channel = connect(&path, action, is_binary).map_err(|error| refusal(&error, file))?;
    add(
        machine,
        stream,
        Stream {
            alias,
            is_binary,
            file: Some(Atom::new(&path)),
            ..Stream::new(channel)
        },
    )
}

fn connect<'a>(path: &str, action: &str, is_binary: bool) -> io::Result<Channel<'a>> {
    let text = match action {
        "read" if is_binary => fs::read(path)?.into_iter().map(char::from).collect(),
        "read" => fs::read_to_string(path)?,
        _ => {
            let appends = action == "append";
            let file = File::options()
                .create(true)
                .write(true)
                .append(appends)
                .truncate(!appends)
                .open(path)?;
            return Ok(Channel::Output(Box::new(BufWriter::new(file))));
        }
    };
    Ok(Channel::Input(Input {
        text,
        ..Input::default()
    }))
}

fn open_string(machine: &mut Machine, [content, stream, ..]: Args) -> Outcome {
    let text = text(&machine.heap, content)?.into_owned();
    add(
        machine,
        stream,
        Stream::new(Channel::Input(Input {
            text,
            ..Input::default()
        })),
    )
}

fn add<'a>(machine: &mut Machine<'a>, term: Cell, stream: Stream<'a>) -> Outcome {
    let opened = handle(&mut machine.heap, machine.streams.add(stream));
    Ok(machine.unify(term, opened))
}

fn close(machine: &mut Machine, [stream, ..]: Args) -> Outcome {
    let number = machine.streams.find(&machine.heap, stream)?;
    if let Some(mut closed) = machine.streams.remove(number) {
        closed.flush()?;
    }
    Ok(true)
}

fn is_current(machine: &mut Machine, stream: Cell, current: usize) -> Outcome {
    if !stream.is_variable() {
        let given = machine
            .streams
            .find(&machine.heap, stream)
            .map_err(|_| Raise::domain("stream", stream))?;
        return Ok(given == current);
    }
    let current = handle(&mut machine.heap, current);
    Ok(machine.unify(stream, current))
}

/// `'$end_capture'(Stream, Form, Text)`.
fn end_capture(machine: &mut Machine, [stream, form, result, ..]: Args) -> Outcome {
    let number = machine.streams.find(&machine.heap, stream)?;
    match machine.streams.remove(number).map(|stream| stream.channel) {
        Some(Channel::Capture(captured)) => {
            unify_text(machine, result, Form::named(form)?, &captured)
        }
        _ => Ok(false),
    }
}

/// Lists `Stream-Property` for all open streams.
fn properties(machine: &mut Machine, [list, ..]: Args) -> Outcome {
    let mut pairs = Vec::new();
    for (&number, stream) in &machine.streams.open {
        let (direction, mode) = if stream.is_input() {
            ("input", "read")
        } else {
            ("output", "append")
        };
        let kind = if stream.is_binary { "binary" } else { "text" };
        let valued = [
            ("mode", Some(Atom::new(mode))),
            ("type", Some(Atom::new(kind))),
            ("alias", stream.alias),
            ("file_name", stream.file),
        ];
        let mut found = vec![Cell::named(direction)];
        for (name, value) in valued {
            found.extend(value.map(|value| {
                machine
                    .heap
                    .structure(Atom::new(name), &[Cell::atom(value)])
            }));
        }
        let term = handle(&mut machine.heap, number);
        pairs.extend(
            found
                .into_iter()
                .map(|found| machine.heap.structure(Atom::MINUS, &[term, found])),
        );
    }
    Ok(machine.unify_list(list, pairs))
}
