//! The table of predicates as a page of Markdown.

use super::{Predicate, graded, sections};

const INTRODUCTION: &str = "\
# Vocabulary

The predicates that rules and queries can use on a drawing. `glyphlog facts --reference` writes this page
from the program's own table, and [prolog.md](prolog.md#asking-about-a-drawing) shows how to use them.

A mode has a `+` for each argument that must be given, and a `-` for each that is answered. An argument
that is answered may be given too, and is then checked. Compound shapes are written in Prolog, and take the
modes of what they call.

`placed(Class, Frame)` is not in the table: [the matcher](rules.md#a-learned-rule) answers it from the rest of its clause.
";

/// The reference page.
pub fn reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (heading, predicates) in sections() {
        page += &format!(
            "\n## {heading}\n\n| Predicate | Modes | Holds if | Notes |\n| --- | --- | --- | --- |\n"
        );
        page.extend(predicates.iter().map(row));
    }
    page + &graded::reference()
}

fn row(predicate: &Predicate) -> String {
    let names: Vec<String> = predicate
        .parameters()
        .map(|name| format!("`{name}`"))
        .collect();
    let modes: Vec<String> = predicate
        .ways
        .iter()
        .map(|way| format!("`{}`", way.pattern))
        .collect();
    format!(
        "| `{}` | {} | {} | {} |\n",
        predicate.call,
        modes.join(" "),
        predicate.in_english(&names),
        predicate.doc
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::{predicate, predicates};

    #[test]
    fn the_page_in_the_docs_is_current() {
        let is_current = reference() == include_str!("../../docs/vocabulary.md");
        assert!(
            is_current,
            "run: cargo run -- facts --reference > docs/vocabulary.md"
        );
    }

    #[test]
    fn each_entry_is_the_only_one_of_its_name_and_has_a_sign_for_each_argument() {
        for entry in predicates() {
            let arity = entry.parameters().count();

            assert!(
                std::ptr::eq(entry, predicate(entry.name(), arity).unwrap()),
                "{}",
                entry.call
            );
            assert!(
                entry.ways.iter().all(|way| way.pattern.len() == arity),
                "{}",
                entry.call
            );
        }
    }
}
