//! What `grammar/library/loading.pl` needs from the machine: consulting, and modules.

use std::path::Path;
use std::sync::Arc;

use super::arguments::{atom, list, text};
use super::database::{headed, indicated};
use super::{Args, Builtin, Outcome, control, simple};
use crate::engine::database::meta_arguments;
use crate::engine::error::{Raise, Raising};
use crate::engine::machine::{Flow, LoadError, Machine};
use crate::engine::store::{Atom, Cell, Functor};

pub const BUILTINS: &[Builtin] = &[
    simple("$source_path", 2, source_path),
    control("$load", 3, load),
    simple("$module_of", 2, |machine, [path, module, ..]| {
        let declared = machine.module_of(Path::new(atom(path)?.name()));
        Ok(declared.is_some_and(|declared| machine.unify(module, Cell::atom(declared))))
    }),
    control("$load_input", 1, load_input),
    control("make", 0, |machine| {
        machine.reload_changed().map_err(raised)?;
        machine.proceed_if(true)
    }),
    simple("$load_context", 2, load_context),
    simple("$enter_module", 1, |machine, [name, ..]| {
        machine.enter_module(atom(name)?);
        Ok(true)
    }),
    simple("$export", 2, export),
    simple("$exports", 2, exports),
    simple("$import", 2, import),
    simple("$meta_predicate", 1, declare_meta),
    simple("strip_module", 3, |machine, [term, module, plain, ..]| {
        let (found, rest) = machine.heap.strip_module(term, Atom::USER);
        Ok(machine.unify(module, Cell::atom(found)) && machine.unify(plain, rest))
    }),
];

fn raised(error: LoadError) -> Raise {
    match error {
        LoadError::Stopped(stop) => stop.into(),
        error => Raise::worded("consult_error", &error.to_string()),
    }
}

fn path_atom(path: &Path) -> Cell {
    Cell::named(&path.to_string_lossy())
}

fn source_path(machine: &mut Machine, [name, path, ..]: Args) -> Outcome {
    let found = machine.find_source(&text(&machine.heap, name)?);
    Ok(found.is_some_and(|found| machine.unify(path, path_atom(&found))))
}

/// `'$load'(Path, Again, Importer)`.
fn load(machine: &mut Machine) -> Flow {
    let [path, again, importer] = [0, 1, 2].map(|register| machine.argument(register));
    let (path, importer) = (Path::new(atom(path)?.name()), atom(importer)?);
    let module = machine.load_file(path, importer, again == Cell::TRUE);
    module.map_err(raised)?;
    machine.proceed_if(true)
}

/// `'$load_input'(Module)` consults the standard input, up to its end or a line `end_of_file.`
fn load_input(machine: &mut Machine) -> Flow {
    let module = atom(machine.argument(0))?;
    let input = machine
        .streams
        .reader(&machine.heap, Cell::atom(Atom::USER))?;
    while !input.text[input.offset..]
        .trim_end()
        .ends_with("end_of_file.")
        && input.refill()?
    {}
    let text = input.take_rest().to_owned();
    machine.consult_input(text, module).map_err(raised)?;
    machine.proceed_if(true)
}

/// `'$load_context'(Module, File)`. The file is `[]` where none is being loaded.
fn load_context(machine: &mut Machine, [module, file, ..]: Args) -> Outcome {
    let (current, path) = machine.load_context();
    let path = path.map_or(Cell::NIL, path_atom);
    Ok(machine.unify(module, Cell::atom(current)) && machine.unify(file, path))
}

fn export(machine: &mut Machine, [module, indicators, ..]: Args) -> Outcome {
    let functor = |indicator| Ok(indicated(&machine.heap, indicator)?.1);
    let functors = list(&machine.heap, indicators)?.into_iter().map(functor);
    let functors = functors.collect::<Raising<Vec<Functor>>>()?;
    let exports = &mut Arc::make_mut(&mut machine.program.modules).exports;
    exports.entry(atom(module)?).or_default().extend(functors);
    Ok(true)
}

fn exports(machine: &mut Machine, [module, indicators, ..]: Args) -> Outcome {
    let Some(exported) = machine.program.modules.exports.get(&atom(module)?) else {
        return Ok(false);
    };
    let found: Vec<_> = (exported.iter().map(|&one| machine.heap.indicator(one))).collect();
    Ok(machine.unify_list(indicators, found))
}

/// `'$import'(Importer:Name/Arity, Module:Name/Arity)`.
fn import(machine: &mut Machine, [local, original, ..]: Args) -> Outcome {
    let [local, original] = [local, original].map(|one| indicated(&machine.heap, one));
    let outcome = machine.import(local?, original?);
    outcome
        .map(|()| true)
        .map_err(|cause| Raise::worded("system_error", &cause))
}

fn declare_meta(machine: &mut Machine, [head, ..]: Args) -> Outcome {
    let predicate = headed(&machine.heap, head)?;
    let declaration = machine.heap.export(machine.heap.unqualified(head));
    machine.declare_meta(predicate, meta_arguments(declaration.root()));
    Ok(true)
}
