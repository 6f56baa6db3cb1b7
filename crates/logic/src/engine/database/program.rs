//! Everything that consulting leaves behind.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::library::library_names;
use super::modules::Modules;
use super::procedure::{Origin, Procedure, RowNumber};
use crate::engine::builtins::{builtin_names, is_system};
use crate::engine::machine::{LoadError, Machine};
use crate::engine::store::{Atom, Functor, Heap};
use crate::syntax::{Dialect, Reader, SourceError, Term, TermRef, read_text};

/// A text that was consulted.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        let text = read_text(path).map_err(|cause| LoadError::Unreadable {
            path: path.into(),
            cause,
        })?;
        Ok(Self {
            name: path.to_string_lossy().into(),
            text,
        })
    }

    /// An error at the place of `part`, which was read from this source.
    pub fn error(&self, part: TermRef<'_>, cause: impl Into<String>) -> SourceError {
        SourceError::new(
            &self.name,
            &self.text,
            part.span().unwrap_or_default(),
            cause,
        )
    }
}

/// A clause as it was written, with its variable names and spans.
#[derive(Clone, Debug)]
pub struct SourceClause {
    pub term: Term,
    /// An asserted clause has none.
    pub source: Option<Arc<Source>>,
}

/// A file that has been consulted.
#[derive(Clone, Debug)]
pub struct LoadedFile {
    /// As it was first named, which is what its clauses are filed under.
    pub path: PathBuf,
    pub(crate) modified: Option<SystemTime>,
    /// The module that asked for it, and the one that it declares.
    pub(crate) importer: Atom,
    pub(crate) module: Option<Atom>,
}

impl LoadedFile {
    pub(crate) fn time_of(path: &Path) -> Option<SystemTime> {
        path.metadata().and_then(|found| found.modified()).ok()
    }
}

/// Clauses, operators, flags and global variables.
///
/// A clone is cheap, and shares clauses, indexes and compiled code until one side changes them.
#[derive(Clone, Default)]
pub struct Program {
    /// Nothing is ever removed, so positions stay valid.
    pub(crate) procedures: Arc<IndexMap<Functor, Arc<Procedure>, FxBuildHasher>>,
    pub(crate) globals: Arc<IndexMap<Atom, Heap, FxBuildHasher>>,
    pub(crate) flags: Arc<IndexMap<String, Term, FxBuildHasher>>,
    /// The names of the texts that have been consulted.
    pub(crate) sources: Arc<FxHashSet<String>>,
    /// By canonical path, in the order of their first loading.
    pub(crate) files: Arc<IndexMap<PathBuf, LoadedFile, FxBuildHasher>>,
    pub(crate) modules: Arc<Modules>,
    /// The operators and quoting in force, for reading and writing.
    pub dialect: Dialect,
    /// Lets loaded code open files. Without it, only a goal that names the file itself may.
    pub allow_io: bool,
}

fn built(procedure: &Procedure, row: RowNumber, scratch: &mut Heap) -> Term {
    scratch.cells.clear();
    let clause = procedure.build(row, scratch);
    scratch.export(clause)
}

impl Program {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the clauses of `text` and runs its directives; see [`Machine::consult_text`].
    /// Returns the warnings. After an error the program is as it was.
    pub fn consult_text(&mut self, name: &str, text: &str) -> Result<Vec<SourceError>, LoadError> {
        self.loading(|machine| machine.consult_text(name, text))
    }

    /// Like [`Program::consult_text`], but the user's own definitions win over these.
    pub fn consult_library(
        &mut self,
        name: &str,
        text: &str,
    ) -> Result<Vec<SourceError>, LoadError> {
        self.loading(|machine| machine.consult_library(name, text))
    }

    fn loading(
        &mut self,
        load: impl FnOnce(&mut Machine) -> Result<(), LoadError>,
    ) -> Result<Vec<SourceError>, LoadError> {
        let mut machine = Machine::new(self);
        load(&mut machine)?;
        self.clone_from(machine.program());
        Ok(machine.take_warnings())
    }

    /// The clauses of a predicate that was consulted or asserted, in order.
    pub fn clauses(&self, name: &str, arity: usize) -> Vec<SourceClause> {
        let procedure = self.named(name, arity);
        procedure.map_or_else(Vec::new, |procedure| self.clauses_of(procedure))
    }

    pub(crate) fn clauses_of(&self, procedure: &Procedure) -> Vec<SourceClause> {
        let written = |row| self.as_written(procedure, row);
        procedure.living().map(written).collect()
    }

    /// The procedure that a name means in `user`.
    fn named(&self, name: &str, arity: usize) -> Option<&Procedure> {
        Some(
            self.procedure_in(Atom::USER, Functor::named(name, arity))?
                .1,
        )
    }

    fn as_written(&self, procedure: &Procedure, row: RowNumber) -> SourceClause {
        let read_again = || {
            let (source, offset) = procedure.place(row)?;
            let mut reader = Reader::new(&source.name, &source.text).starting_at(offset);
            let term = reader.next_clause(&self.dialect)?.ok()?;
            Some(SourceClause {
                term,
                source: Some(source.clone()),
            })
        };
        let kept = procedure
            .clause(row)
            .and_then(|clause| clause.source.clone());
        kept.or_else(read_again).unwrap_or_else(|| SourceClause {
            term: built(procedure, row, &mut Heap::default()),
            source: None,
        })
    }

    /// The clauses of a predicate that have a body, or `None` if it has no clause at all.
    pub fn rules(&self, name: &str, arity: usize) -> Option<Vec<SourceClause>> {
        let procedure = self.named(name, arity)?;
        let rules = procedure.living().filter(|&row| !procedure.is_fact(row));
        (procedure.clause_count() > 0)
            .then(|| rules.map(|row| self.as_written(procedure, row)).collect())
    }

    /// The other clauses, one at a time, without their variables' names or their places.
    pub fn facts(&self, name: &str, arity: usize) -> impl Iterator<Item = Term> {
        let procedure = self.named(name, arity);
        procedure.into_iter().flat_map(|procedure| {
            let mut heap = Heap::default();
            let facts = procedure.living().filter(|&row| procedure.is_fact(row));
            facts.map(move |row| built(procedure, row, &mut heap))
        })
    }

    /// The name and arity of each of the user's predicates, in order of first appearance.
    pub fn predicates(&self) -> Vec<(&'static str, usize)> {
        self.defined_by(Atom::USER, Origin::User).collect()
    }

    /// Whether a call would find a definition here or in the system. Foreign predicates belong to
    /// a machine, and do not count.
    pub fn defines(&self, name: &str, arity: usize) -> bool {
        self.named(name, arity).is_some() || is_system(Functor::named(name, arity))
    }

    /// Whether `assert/1` and `retract/1` may change the predicate.
    pub fn is_dynamic(&self, name: &str, arity: usize) -> bool {
        self.named(name, arity)
            .is_some_and(|found| found.is_dynamic)
    }

    /// The name of every predicate here or in the system, unsorted and with repeats.
    pub fn predicate_names(&self) -> impl Iterator<Item = &'static str> {
        let own = self
            .defined_by(Atom::USER, Origin::User)
            .chain(self.defined_by(Atom::USER, Origin::Library));
        let exported = self.modules.exports.values().flatten();
        let own = own.chain(exported.map(|functor| (functor.name(), functor.arity())));
        let system = builtin_names()
            .chain(library_names())
            .filter(|name| !name.starts_with('$'));
        own.map(|(name, _)| name).chain(system)
    }

    pub(crate) fn defined_by(
        &self,
        module: Atom,
        origin: Origin,
    ) -> impl Iterator<Item = (&'static str, usize)> {
        self.procedures
            .values()
            .filter(move |procedure| (procedure.module, procedure.origin) == (module, origin))
            .filter(|procedure| procedure.is_defined())
            .map(|procedure| (procedure.functor.name(), procedure.functor.arity()))
            .filter(|(name, _)| !name.starts_with('$'))
    }

    pub(crate) fn procedure_mut(&mut self, position: usize) -> &mut Procedure {
        Arc::make_mut(&mut Arc::make_mut(&mut self.procedures)[position])
    }
}
