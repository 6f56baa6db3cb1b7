//! Rules for any Prolog, and the facts about one drawing that they need there.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};

use super::{PLACED, Rules, Sheet};
use crate::facts;
use crate::logic::engine::{Machine, Stop};
use crate::logic::syntax::{SourceError, Term, portray_clause, quote_atom};

const ENCODING: &str = ":- encoding(utf8).\n";

const PREFACE: &str = "\
% Symbols from glyphlog, for any Prolog. The drawing predicates are facts about one sheet:
%
%     glyphlog facts SHEET --for RULES > sheet.pl
%     swipl THIS.pl sheet.pl
%     ?- candidate(Class, X, Y).
%
% A candidate is a place where every literal holds. glyphlog then scores them and lets them compete.
";

const CANDIDATE: &str = "
candidate(Class, X, Y) :-
    setof(Class-X-Y, R^D^F^symbol(Class, frame(p(X, Y), R, D, F)), Candidates),
    member(Class-X-Y, Candidates).
";

/// The rules may take this many inferences for each stroke of a sheet, all together.
const INFERENCES_A_STROKE: u64 = 200_000;
/// A sheet counts as having this many more, so that a small picture has a budget too.
const SPARE_STROKES: u64 = 1_000;

/// Why no facts could be given.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error("the rules do not end, or try too many combinations")]
    Endless,
    #[error(transparent)]
    Stopped(Stop),
    #[error(transparent)]
    Rule(#[from] SourceError),
    #[error("cannot write the facts: {0}")]
    Unwritten(#[from] io::Error),
}

impl Rules {
    /// The file's own predicates, and the compound shapes that they may call.
    fn clauses(&self) -> IndexMap<(&'static str, usize), Vec<Term>> {
        let shapes = facts::predicates().filter(|predicate| predicate.ways.is_empty());
        let shapes = shapes.map(|predicate| (predicate.name(), predicate.parameters().count()));
        let all = self.program.predicates().into_iter().chain(shapes);
        let clauses = |(name, arity)| {
            let own = self.program.clauses(name, arity).into_iter();
            ((name, arity), own.map(|clause| clause.term).collect())
        };
        all.map(clauses).collect()
    }

    /// Declares the drawing predicates that the clauses mention, so that one with no facts fails.
    fn declarations(&self) -> String {
        let clauses = self.clauses();
        let parts = clauses
            .values()
            .flatten()
            .flat_map(|clause| clause.root().subterms());
        let is_drawn = |&(name, arity): &(&str, usize)| {
            (facts::predicate(name, arity).is_some() || (name, arity) == (PLACED, 2))
                && !clauses.contains_key(&(name, arity))
        };
        let used: BTreeSet<_> = parts
            .filter_map(|part| part.functor())
            .filter(is_drawn)
            .collect();
        used.into_iter()
            .map(|(name, arity)| format!(":- dynamic({name}/{arity}).\n"))
            .collect()
    }

    /// The rules as one file that needs nothing of glyphlog but [`Rules::write_facts`].
    pub fn portable(&self) -> String {
        let mut text = format!("{ENCODING}\n{PREFACE}\n{}", self.declarations());
        text += &self.portable_election();
        for ((name, arity), clauses) in self.clauses() {
            text.push('\n');
            if self.program.is_dynamic(name, arity) {
                text += &format!(":- dynamic({}/{arity}).\n", quote_atom(name));
            }
            text.extend(clauses.iter().map(|clause| portray_clause(clause.root())));
        }
        text + if self.program.defines("candidate", 3) || self.rules.is_empty() {
            ""
        } else {
            CANDIDATE
        }
    }

    /// Writes the ground facts that running `symbol/2` to its end, in written order, consults on `sheet`.
    pub fn write_facts(&self, sheet: &Sheet, out: &mut impl Write) -> Result<(), LogError> {
        if self.rules.is_empty() {
            return Ok(write!(out, "{ENCODING}").and_then(|()| out.flush())?);
        }
        let facts = RefCell::new(IndexMap::<(String, usize), IndexSet<Box<str>>>::new());
        let note = |fact: Term| {
            let (name, arity) = fact.root().functor().unwrap_or_default();
            let mut facts = facts.borrow_mut();
            let own = facts.entry((name.to_owned(), arity)).or_default();
            own.insert(fact.to_string().into());
        };
        let mut machine = Machine::new(&self.program);
        sheet.notation().define_logged(&mut machine, &note);
        if self.rules.iter().any(|rule| rule.is_placed()) && !self.program.defines(PLACED, 2) {
            let placings = self.placings(sheet)?;
            placings.iter().cloned().for_each(note);
            machine.define_foreign(PLACED, 2, move |_| Ok(placings.clone()));
        }
        machine.write_to(io::stderr());
        let goal = Term::compound("symbol", ["Class", "Frame"].map(Term::variable));
        let budget =
            INFERENCES_A_STROKE * (SPARE_STROKES + sheet.scene.drawing().strokes.len() as u64);
        for answer in machine.solve_loaded(goal.root()).within(budget) {
            answer.map_err(|stop| match stop {
                Stop::OutOfInferences => LogError::Endless,
                other => LogError::Stopped(other),
            })?;
        }
        write!(out, "{ENCODING}\n{}\n", self.declarations())?;
        for fact in facts.borrow().values().flatten() {
            writeln!(out, "{fact}.")?;
        }
        Ok(out.flush()?)
    }
}
