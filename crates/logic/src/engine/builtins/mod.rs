//! The predicates that are written in Rust, by subject.
//!
//! A name that starts with `$` is a helper that only the library in `grammar/library` can call.

mod arguments;
mod control;
mod database;
mod files;
mod format;
mod globals;
mod input;
mod loading;
mod output;
mod settings;
mod sorting;
mod streams;
mod tabling;
mod terms;
mod text;

pub use streams::Streams;
pub use terms::argument_address;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::compile::is_inlined;
use super::database::library_code;
use super::error::Raising;
use super::machine::{Flow, Machine};
use super::store::{Atom, Cell, Functor};

pub const MOST_ARGUMENTS: usize = 5;

/// A builtin's arguments, resolved, and then padding.
pub type Args = [Cell; MOST_ARGUMENTS];
/// Whether a builtin succeeded.
pub type Outcome = Raising<bool>;
pub type Deterministic = fn(&mut Machine<'_>, Args) -> Outcome;

#[derive(Clone, Copy)]
pub enum Action {
    /// Succeeds at most once and touches no register, so it can run inside a clause's code.
    Deterministic(Deterministic),
    /// Is called like any predicate, and may push choice points or run queries.
    Control(fn(&mut Machine<'_>) -> Flow),
}

pub struct Builtin {
    pub name: &'static str,
    pub arity: usize,
    pub action: Action,
}

const fn simple(name: &'static str, arity: usize, run: Deterministic) -> Builtin {
    Builtin {
        name,
        arity,
        action: Action::Deterministic(run),
    }
}

const fn control(name: &'static str, arity: usize, run: fn(&mut Machine<'_>) -> Flow) -> Builtin {
    Builtin {
        name,
        arity,
        action: Action::Control(run),
    }
}

fn all() -> impl Iterator<Item = &'static Builtin> {
    [
        control::BUILTINS,
        database::BUILTINS,
        files::BUILTINS,
        format::BUILTINS,
        globals::BUILTINS,
        input::BUILTINS,
        loading::BUILTINS,
        output::BUILTINS,
        settings::BUILTINS,
        sorting::BUILTINS,
        tabling::BUILTINS,
        terms::BUILTINS,
        text::BUILTINS,
    ]
    .into_iter()
    .flatten()
}

pub fn builtin(functor: Functor) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<FxHashMap<(&str, usize), &Builtin>> = LazyLock::new(|| {
        all()
            .map(|builtin| ((builtin.name, builtin.arity), builtin))
            .collect()
    });
    BY_NAME.get(&(functor.name(), functor.arity())).copied()
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    const INLINED: &str =
        "true fail once call is var nonvar atom integer float number atomic compound callable";
    all().map(|builtin| builtin.name).chain(INLINED.split(' '))
}

/// Whether the system defines this predicate, in any way.
pub fn is_system(functor: Functor) -> bool {
    is_protected(functor) || builtin(functor).is_some() || library_code(functor).is_some()
}

/// Whether no program may define this predicate. As in SWI-Prolog, those are the ISO built-ins.
#[rustfmt::skip]
pub fn is_protected(functor: Functor) -> bool {
    is_inlined(functor) || functor == Functor::QUALIFIED || functor.atom() == Atom::CALL && functor.arity() > 0 || matches!(
        (functor.name(), functor.arity()),
        ("false" | "repeat", 0) | ("halt" | "nl" | "flush_output" | "at_end_of_stream", 0 | 1)
        | ("throw" | "ground" | "acyclic_term" | "asserta" | "assertz" | "retract" | "retractall"
            | "abolish" | "current_predicate" | "current_input" | "current_output" | "set_input"
            | "set_output", 1)
        | ("close" | "get_char" | "get_code" | "get_byte" | "peek_char" | "peek_code" | "peek_byte"
            | "put_char" | "put_code" | "put_byte" | "read" | "write" | "writeq"
            | "write_canonical", 1 | 2)
        | ("\\=" | "@<" | "@>" | "@=<" | "@>=" | "=.." | "copy_term" | "term_variables" | "clause"
            | "unify_with_occurs_check" | "subsumes_term" | "sort" | "keysort" | "atom_length"
            | "atom_chars" | "atom_codes" | "char_code" | "number_chars" | "number_codes" | "length"
            | "set_prolog_flag" | "current_prolog_flag" | "stream_property", 2)
        | ("read_term" | "write_term", 2 | 3)
        | ("catch" | "compare" | "functor" | "arg" | "findall" | "bagof" | "setof" | "atom_concat"
            | "op" | "current_op", 3)
        | ("open", 3 | 4) | ("sub_atom", 5)
    )
}
