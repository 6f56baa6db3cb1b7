//! The predicates that are written in Prolog and embedded in the binary.
//!
//! A name is parsed and compiled when it is first called, so starting costs one pass over the
//! lines. For that, each clause starts a line with its name, its other lines are indented, and the
//! clauses of one name stand together.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::clause_image;
use crate::engine::code::Scope;
use crate::engine::compile::{Code, compile_procedure};
use crate::engine::store::{Functor, Heap};
use crate::syntax::parse_clauses;

macro_rules! embed {
    ($($file:literal),* $(,)?) => {
        &[$(include_str!(concat!("../../../../../grammar/library/", $file, ".pl"))),*]
    };
}

const TEXTS: &[&str] = embed![
    "aggregate",
    "aleph",
    "apply",
    "assoc",
    "control",
    "database",
    "dcg",
    "dcg_basics",
    "dcg_high_order",
    "error",
    "files",
    "heaps",
    "io",
    "lists",
    "loading",
    "option",
    "ordsets",
    "pairs",
    "proof",
    "random",
    "rbtrees",
    "solutions",
    "system",
    "tabling",
    "terms",
    "text",
    "theory",
];

struct Name {
    text: &'static str,
    clauses: Range<usize>,
    by_arity: OnceLock<Vec<(usize, Code)>>,
}

static NAMES: LazyLock<IndexMap<&str, Name, FxBuildHasher>> = LazyLock::new(|| {
    let mut names = IndexMap::with_capacity_and_hasher(512, FxBuildHasher);
    for text in TEXTS {
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            if let Some(name) = leading_name(line) {
                let new = Name {
                    text,
                    clauses: start..start,
                    by_arity: OnceLock::new(),
                };
                names.entry(name).or_insert(new);
            }
            start += line.len();
            if !line.starts_with(['%', '\n'])
                && let Some((_, current)) = names.last_mut()
            {
                current.clauses.end = start;
            }
        }
    }
    names
});

fn leading_name(line: &str) -> Option<&str> {
    match line.strip_prefix('\'') {
        Some(quoted) => quoted.split('\'').next(),
        None if line.starts_with(char::is_lowercase) => line.split(['(', ' ', '.']).next(),
        None => None,
    }
}

impl Name {
    fn compile(&self) -> Vec<(usize, Code)> {
        let mut images = IndexMap::<Functor, Vec<Heap>>::new();
        let clauses = parse_clauses("library", &self.text[self.clauses.clone()]);
        for clause in clauses.expect("the library is free of syntax errors") {
            let (mut heap, mut image) = (Heap::default(), Heap::default());
            let clause = heap.import(clause.root());
            let functor =
                clause_image(&heap, clause, &mut image).expect("the library has only clauses");
            images.entry(functor).or_default().push(image);
        }
        let compile = |(functor, images): (Functor, Vec<Heap>)| {
            let code =
                compile_procedure(&images.iter().collect::<Vec<_>>(), functor, Scope::System);
            (
                functor.arity(),
                code.expect("the library's clauses are small"),
            )
        };
        images.into_iter().map(compile).collect()
    }
}

pub fn library_code(functor: Functor) -> Option<&'static Code> {
    let name = NAMES.get(functor.name())?;
    let procedures = name.by_arity.get_or_init(|| name.compile());
    procedures
        .iter()
        .find(|(arity, _)| *arity == functor.arity())
        .map(|(_, code)| code)
}

pub fn library_names() -> impl Iterator<Item = &'static str> {
    NAMES.keys().copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::builtins::builtin;
    use crate::engine::code::Instruction;
    use crate::engine::compile::is_inlined;

    #[test]
    fn the_clauses_of_each_name_stand_together() {
        for (name, entry) in NAMES.iter() {
            for clause in parse_clauses("library", &entry.text[entry.clauses.clone()]).unwrap() {
                assert_eq!(clause.root().head_and_body().0.functor().unwrap().0, *name);
            }
        }
    }

    #[test]
    fn the_library_calls_only_what_is_defined() {
        for (_, code) in NAMES.values().flat_map(Name::compile) {
            for instruction in code.iter() {
                if let Instruction::Call { predicate, .. }
                | Instruction::Execute { predicate, .. } = instruction
                {
                    let (functor, _) = predicate.identity();
                    let is_defined = matches!(functor.name(), "call" | ":")
                        || is_inlined(functor)
                        || builtin(functor).is_some()
                        || library_code(functor).is_some();
                    assert!(is_defined, "{}/{}", functor.name(), functor.arity());
                }
            }
        }
    }
}
