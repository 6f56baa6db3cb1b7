//! The clauses of a rule book, each with the text that it was read from.

use std::sync::Arc;

use super::Traits;
use crate::logic::engine::{Program, Source, SourceClause};
use crate::logic::syntax::{SourceError, Term, TermRef};

/// The literal that asks the matcher for frames.
pub const PLACED: &str = "placed";

/// A clause with the text that it was read from.
pub struct Written {
    pub term: Term,
    source: Arc<Source>,
}

/// One clause of `symbol/2`.
pub struct Definition {
    /// A position among the book's classes.
    pub class: usize,
    pub clause: Written,
    /// The index of the head's frame among the clause's variables.
    pub frame: usize,
    /// The position of the literal by which the matcher gives it that frame, unless it finds its own.
    pub placing: Option<usize>,
    /// Those of its form, or else of its class.
    pub traits: Traits,
}

/// One clause of `weighted/3`.
pub struct Weighted {
    /// A position among the book's classes.
    pub class: usize,
    pub weight: f64,
    pub clause: Written,
}

impl Definition {
    /// What its frames are filed under: its class, or `form(Class, Number)`.
    pub fn key(&self) -> Option<TermRef<'_>> {
        self.clause.body().into_iter().find_map(|goal| {
            goal.args_of(PLACED)
                .or(goal.args_of("anchor"))
                .map(|[key, _]| key)
        })
    }

    /// Whether a goal is a call of `name` that binds the head's frame.
    pub(super) fn takes_frame_from(&self, goal: TermRef<'_>, name: &str) -> bool {
        let variable = goal
            .args_of(name)
            .and_then(|[_, frame]| frame.as_variable());
        variable.is_some_and(|own| own.index == self.frame)
    }
}

impl Written {
    /// The clauses of a predicate that stand in some file.
    pub fn all(program: &Program, name: &str, arity: usize) -> Vec<Self> {
        let with_source = |clause: SourceClause| {
            Some(Self {
                term: clause.term,
                source: clause.source?,
            })
        };
        let clauses = program.clauses(name, arity).into_iter();
        clauses.filter_map(with_source).collect()
    }

    pub fn head(&self) -> TermRef<'_> {
        self.term.root().head_and_body().0
    }

    pub fn body(&self) -> Vec<TermRef<'_>> {
        self.term.root().head_and_body().1
    }

    /// An error about a part of the clause.
    pub fn error(&self, part: TermRef<'_>, cause: impl Into<String>) -> SourceError {
        self.source.error(part, cause)
    }

    /// A part of the clause as it was written, on one line.
    pub fn text(&self, part: TermRef<'_>) -> String {
        let words = self.source.text[part.span().unwrap_or_default()].split_whitespace();
        words.collect::<Vec<_>>().join(" ")
    }

    /// Whether it stands in `file` itself, and not in one that is consulted from there.
    pub fn is_in(&self, file: &str) -> bool {
        self.source.name == file
    }

    /// The comment lines right over a part of the clause, as one line.
    pub fn comment_over(&self, part: TermRef<'_>, is_wanted: impl Fn(&str) -> bool) -> String {
        let before = &self.source.text[..part.span().unwrap_or_default().start];
        let lines = before.trim_end_matches([' ', '\t']).lines().rev();
        let mut lines: Vec<&str> = lines
            .map(str::trim)
            .take_while(|line| is_wanted(line))
            .map_while(|line| line.strip_prefix('%'))
            .map(str::trim)
            .collect();
        lines.reverse();
        lines.join(" ")
    }

    pub fn line(&self, part: TermRef<'_>) -> usize {
        self.error(part, "").line
    }
}
