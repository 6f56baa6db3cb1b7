//! A drawing's parts as Prolog facts.

use super::value::Value;
use super::{Notation, predicate};
use crate::logic::plan::{Arguments, Mode, Rows};
use crate::logic::syntax::{Term, portray_clause};

/// The predicates whose answers say what a drawing holds.
const LISTED: [(&str, usize); 17] = [
    ("pen_width", 1),
    ("has", 2),
    ("type", 2),
    ("position", 2),
    ("bounds", 3),
    ("line", 3),
    ("arc", 4),
    ("circle", 3),
    ("width", 2),
    ("colour", 2),
    ("layer", 2),
    ("text", 3),
    ("dashed_line", 3),
    ("dashed_arc", 4),
    ("dashed_circle", 3),
    ("hatched", 4),
    ("arrow_end", 3),
];

/// Text that any Prolog loads, and that answers these predicates as the drawing does.
pub fn listing(notation: Notation<'_>) -> String {
    let mut text = String::new();
    for (name, arity) in LISTED {
        let entry = predicate(name, arity).expect("the listed predicates are in the table");
        let modes = entry.modes();
        let mode = Mode::best(&modes, |_| false).expect("they need no inputs");
        let mut rows = Rows::<Value>::default();
        mode.operation
            .answer(notation.scene, Arguments::of(&[]), &mut rows)
            .expect("no input is wrong");
        let parameters: Vec<String> = entry.parameters().map(str::to_owned).collect();
        // Declared, so that a query about what the drawing lacks fails rather than raises an error.
        text += &format!(
            "\n% {}: {}.\n:- dynamic({name}/{arity}).\n",
            entry.call,
            entry.in_english(&parameters)
        );
        for row in rows.values.chunks(arity) {
            let fact = Term::compound(name, row.iter().map(|value| notation.term(value)));
            text += &portray_clause(fact.root());
        }
    }
    text
}
