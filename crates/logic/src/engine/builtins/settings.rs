//! Operators, flags, clocks and counters.

use std::sync::Arc;
use std::time::SystemTime;

use super::arguments::{atom, integer, list};
use super::{Args, Builtin, Outcome, simple};
use crate::engine::arithmetic::{Number, seed_random};
use crate::engine::error::Raise;
use crate::engine::machine::Machine;
use crate::engine::store::{Atom, Cell, Tag};
use crate::syntax::{Fixity, OperatorKind, Quotes};

pub const BUILTINS: &[Builtin] = &[
    simple("op", 3, op),
    simple("$operators", 1, operators),
    simple("$set_flag", 2, set_flag),
    simple("$changed_flags", 1, changed_flags),
    simple("$inferences", 1, |machine, [count, ..]| {
        Ok(machine.unify(count, Cell::count(machine.inferences() as usize)))
    }),
    simple("get_time", 1, |machine, [time, ..]| {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Ok(machine.unify_number(time, &Number::Float(now.as_secs_f64())))
    }),
    simple("$seed", 1, |machine, [seed, ..]| {
        seed_random(integer(&machine.heap, seed)? as u64);
        Ok(true)
    }),
];

const QUOTES: [(&str, Quotes); 4] = [
    ("string", Quotes::String),
    ("codes", Quotes::Codes),
    ("chars", Quotes::Chars),
    ("atom", Quotes::Atom),
];

fn op(machine: &mut Machine, [priority, specifier, names, ..]: Args) -> Outcome {
    let level = match integer(&machine.heap, priority)? {
        level @ 0..=1200 => level as u16,
        _ => return Err(Raise::domain("operator_priority", priority)),
    };
    let kind = OperatorKind::from_name(atom(specifier)?.name());
    let kind = kind.ok_or_else(|| Raise::domain("operator_specifier", specifier))?;
    for name in if names.tag() == Tag::List {
        list(&machine.heap, names)?
    } else {
        vec![names]
    } {
        let name = machine.heap.unqualified(name);
        match atom(name)?.name() {
            "," => return Err(Raise::permission("modify", "operator", name)),
            "|" if kind.fixity() != Fixity::Infix || (1..=1000).contains(&level) => {
                return Err(Raise::permission("create", "operator", name));
            }
            text => machine.program.dialect.operators.define(text, level, kind),
        }
    }
    Ok(true)
}

fn operators(machine: &mut Machine, [list, ..]: Args) -> Outcome {
    let mut found = Vec::new();
    for (name, operator) in machine.program.dialect.operators.iter() {
        let args = [
            Cell::count(operator.priority.into()),
            Cell::named(operator.kind.name()),
            Cell::named(name),
        ];
        found.push(machine.heap.structure(Atom::new("op"), &args));
    }
    Ok(machine.unify_list(list, found))
}

fn set_flag(machine: &mut Machine, [flag, value, ..]: Args) -> Outcome {
    let name = atom(flag)?.name();
    if name == "double_quotes" {
        let quotes = QUOTES.iter().find(|quotes| Cell::named(quotes.0) == value);
        machine.program.dialect.double_quotes = quotes
            .ok_or_else(|| Raise::domain("double_quotes", value))?
            .1;
    } else {
        Arc::make_mut(&mut machine.program.flags).insert(name.into(), machine.heap.export(value));
    }
    Ok(true)
}

/// Lists `Flag-Value` for `double_quotes`, and for each flag that has been set.
fn changed_flags(machine: &mut Machine, [list, ..]: Args) -> Outcome {
    let (heap, program) = (&mut machine.heap, &machine.program);
    let quotes = QUOTES
        .iter()
        .filter(|quotes| quotes.1 == program.dialect.double_quotes);
    let mut flags: Vec<_> = quotes
        .map(|quotes| ("double_quotes", Cell::named(quotes.0)))
        .collect();
    flags.extend(
        program
            .flags
            .iter()
            .map(|(name, value)| (name.as_str(), heap.import(value.root()))),
    );
    let pairs: Vec<_> = flags
        .into_iter()
        .map(|(name, value)| heap.structure(Atom::MINUS, &[Cell::named(name), value]))
        .collect();
    Ok(machine.unify_list(list, pairs))
}
