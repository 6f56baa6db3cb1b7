//! Compiles a small procedure whole, with code that picks the clauses worth trying.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::assembler::{Assembler, Label};
use super::clause::{Entry, compile_clause};
use super::{Code, TooLarge};
use crate::engine::code::{Cases, Instruction, Register, Scope};
use crate::engine::store::{Cell, Functor, Heap, Tag};

/// How many arguments are looked at in turn, for one that is bound.
const MOST_SWITCHES: usize = 3;
/// Among more clauses than this, the argument with the most keys is looked at first.
pub const FEW_CLAUSES: usize = 16;

/// The code of one clause that is no part of a compiled procedure.
pub fn compile_lone_clause(
    image: &Heap,
    arity: usize,
    entry: Entry,
    scope: Scope,
) -> Result<Code, TooLarge> {
    let mut code = Assembler::default();
    compile_clause(&mut code, image, arity, entry, scope)?;
    Ok(code.finish())
}

pub fn compile_procedure(
    clauses: &[&Heap],
    functor: Functor,
    scope: Scope,
) -> Result<Code, TooLarge> {
    let (mut code, arity) = (Assembler::default(), functor.arity());
    let start = code.label();
    code.procedure = Some(((functor, scope), start));
    code.place(start);
    let mut selection = Selection {
        clauses,
        code,
        chains: Default::default(),
        entries: Default::default(),
    };
    let all: Vec<_> = (0..clauses.len()).collect();
    let mut telling =
        Vec::from_iter((0..arity).filter(|&argument| !selection.keys(argument).is_empty()));
    if let Some((last, earlier)) = clauses.split_last()
        && (earlier.is_empty() || telling.is_empty())
    {
        let mut code = selection.code;
        for clause in earlier {
            let next = code.label();
            compile_clause(&mut code, clause, arity, Entry::Before(next), scope)?;
            code.place(next);
        }
        compile_clause(&mut code, last, arity, Entry::Last, scope)?;
        return Ok(code.finish());
    }
    if clauses.len() > FEW_CLAUSES {
        telling.sort_by_cached_key(|&argument| Reverse(selection.keys(argument).len()));
    }
    for &argument in telling.iter().take(MOST_SWITCHES) {
        selection.switch(argument);
    }
    // What no switch has dealt with falls through to here.
    selection.emit_chain(&all);
    for (candidates, label) in std::mem::take(&mut selection.chains) {
        selection.code.place(label);
        selection.emit_chain(&candidates);
    }

    let Selection {
        mut code, entries, ..
    } = selection;
    for ((clause, entry), label) in entries {
        code.place(label);
        compile_clause(&mut code, clauses[clause], arity, entry, scope)?;
    }
    Ok(code.finish())
}

struct Selection<'a> {
    clauses: &'a [&'a Heap],
    code: Assembler,
    /// Runs of clauses to try in turn, which the switches have asked for.
    chains: IndexMap<Vec<usize>, Label, FxBuildHasher>,
    /// The forms of each clause that the chains have asked for.
    entries: IndexMap<(usize, Entry), Label, FxBuildHasher>,
}

impl Selection<'_> {
    /// Boxed values all count as one key here, because a switch does not look inside them.
    fn key(&self, clause: usize, argument: usize) -> Option<Cell> {
        let image = self.clauses[clause];
        let key = image.key(image.resolve(image.get(argument)))?;
        Some(if key.tag() == Tag::Boxed {
            Cell::new(Tag::Boxed, 0)
        } else {
            key
        })
    }

    fn keys(&self, argument: usize) -> IndexSet<Cell, FxBuildHasher> {
        (0..self.clauses.len())
            .filter_map(|clause| self.key(clause, argument))
            .collect()
    }

    fn switch(&mut self, argument: usize) {
        let keys = self.keys(argument);
        let variable = self.code.label();
        let list = self.case(argument, Some(Functor::LIST.0));
        let other = self.case(argument, None);
        let keys = keys.into_iter().filter(|&key| key != Functor::LIST.0);
        let cases: Vec<_> = keys
            .map(|key| (key, self.case(argument, Some(key))))
            .collect();
        let (cases, mask) = Cases::new(&cases, other);
        let from = argument as Register;
        self.code.emit(Instruction::Switch {
            from,
            variable,
            list,
            mask,
            cases,
        });
        self.code.place(variable);
    }

    /// Where to go when the argument has this key, or one that no clause mentions.
    fn case(&mut self, argument: usize, key: Option<Cell>) -> Label {
        let may_match = |&clause: &usize| {
            self.key(clause, argument)
                .is_none_or(|own| Some(own) == key)
        };
        let candidates: Vec<_> = (0..self.clauses.len()).filter(may_match).collect();
        match candidates[..] {
            [only] => self.entry(only, Entry::Last),
            _ => *self
                .chains
                .entry(candidates)
                .or_insert_with(|| self.code.label()),
        }
    }

    fn entry(&mut self, clause: usize, entry: Entry) -> Label {
        *self
            .entries
            .entry((clause, entry))
            .or_insert_with(|| self.code.label())
    }

    fn emit_chain(&mut self, candidates: &[usize]) {
        let Some((&last, earlier)) = candidates.split_last() else {
            return self.code.emit(Instruction::Fail);
        };
        for &clause in earlier {
            let (to, otherwise) = (self.entry(clause, Entry::Tentative), self.code.label());
            self.code.emit(Instruction::Try { to, otherwise });
            self.code.place(otherwise);
        }
        let to = self.entry(last, Entry::Last);
        self.code.emit(Instruction::Jump { to });
    }
}
