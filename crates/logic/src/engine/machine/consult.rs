//! Loads source text: adds its clauses, and runs its directives.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Machine;
use crate::engine::database::{Origin, Procedure, Source, SourceClause, clause_image};
use crate::engine::error::Stop;
use crate::engine::store::{Cell, Functor, Heap};
use crate::syntax::{Leaf, Reader, SourceError, Term, TermRef};

/// Why a source could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    /// A syntax error, or a clause that may not be added.
    #[error(transparent)]
    Source(Box<SourceError>),
    /// A directive halted, was interrupted, or spent the budget of the query that was consulting.
    #[error(transparent)]
    Stopped(Stop),
}

impl From<SourceError> for LoadError {
    fn from(error: SourceError) -> Self {
        Self::Source(Box::new(error))
    }
}

/// Gives the term to load in place of one that was read, if any, and may add warnings.
type Rewriter = Box<dyn FnMut(&Source, Term, &mut Vec<SourceError>) -> Option<Term>>;

struct OpenFile {
    as_named: PathBuf,
    canonical: PathBuf,
}

pub struct Loader {
    rewriter: Option<Rewriter>,
    pub origin: Origin,
    /// The inferences that each directive may make.
    budget: Option<u64>,
    /// The files being loaded, outermost first.
    files: Vec<OpenFile>,
    /// Every file that has been loaded, in canonical form.
    seen: FxHashSet<PathBuf>,
    warnings: Vec<SourceError>,
}

impl Default for Loader {
    fn default() -> Self {
        Self {
            rewriter: None,
            origin: Origin::User,
            budget: None,
            files: Vec::new(),
            seen: FxHashSet::default(),
            warnings: Vec::new(),
        }
    }
}

impl Machine<'_> {
    /// Adds the clauses of `text` and runs its directives, up to the first error.
    ///
    /// The clauses that an earlier text of this `name` left are removed first. Those from other
    /// sources stay, so a predicate may be spread over several. A directive that fails or raises
    /// only gives a [warning](Machine::take_warnings).
    pub fn consult_text(&mut self, name: &str, text: &str) -> Result<(), LoadError> {
        self.consult(Source {
            name: name.into(),
            text: text.into(),
        })
    }

    fn consult(&mut self, source: Source) -> Result<(), LoadError> {
        let source = Arc::new(source);
        self.unload(&source.name);
        let double_quotes = self.program.dialect.double_quotes;
        let deferred = self.load_terms(&source);
        self.program.dialect.double_quotes = double_quotes;
        deferred?
            .iter()
            .try_for_each(|goal| self.run_directive(&source, goal.root().args().at(0).args().at(0)))
    }

    /// Like [`Machine::consult_text`], for a file. One that is already being loaded is passed over.
    pub fn consult_file(&mut self, path: &Path) -> Result<(), LoadError> {
        let unreadable = |cause| LoadError::Unreadable {
            path: path.into(),
            cause,
        };
        let canonical = path.canonicalize().map_err(unreadable)?;
        if self
            .loader
            .files
            .iter()
            .any(|file| file.canonical == canonical)
        {
            return Ok(());
        }
        let source = Source::read(path)?;
        self.loader.seen.insert(canonical);
        self.consult_as_file(path, source)
    }

    /// Consults a `source` that is, or will be, the file at `path`. What it consults is sought beside that.
    pub fn consult_as_file(&mut self, path: &Path, source: Source) -> Result<(), LoadError> {
        let canonical = path.canonicalize().unwrap_or_else(|_| path.into());
        self.loader.files.push(OpenFile {
            as_named: path.into(),
            canonical,
        });
        let outcome = self.consult(source);
        self.loader.files.pop();
        outcome
    }

    /// Like [`Machine::consult_text`], but the user's own definitions win over these.
    pub fn consult_library(&mut self, name: &str, text: &str) -> Result<(), LoadError> {
        self.loader.origin = Origin::Library;
        let outcome = self.consult_text(name, text);
        self.loader.origin = Origin::User;
        outcome
    }

    /// Passes every term that is consulted from now on through `rewrite`, which gives the term to
    /// load in its place, if any, and may add warnings.
    pub fn rewrite_with(
        &mut self,
        rewrite: impl FnMut(&Source, Term, &mut Vec<SourceError>) -> Option<Term> + 'static,
    ) {
        self.loader.rewriter = Some(Box::new(rewrite));
    }

    /// Makes it an error for a directive to take more than `inferences`.
    pub fn limit_directives(&mut self, inferences: u64) {
        self.loader.budget = Some(inferences);
    }

    /// The warnings that loading has given since the last call.
    pub fn take_warnings(&mut self) -> Vec<SourceError> {
        std::mem::take(&mut self.loader.warnings)
    }

    /// The file that a directive or a goal means by `name`: beside the file being loaded, and with
    /// or without `.pl`.
    pub(crate) fn find_source(&self, name: &str) -> Option<PathBuf> {
        let folder = self
            .loader
            .files
            .last()
            .and_then(|file| file.as_named.parent())
            .unwrap_or(Path::new(""));
        [folder.join(format!("{name}.pl")), folder.join(name)]
            .into_iter()
            .find(|path| path.is_file())
    }

    /// Every file that has been consulted, also by a directive, in no order.
    pub fn loaded_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.loader.seen.iter()
    }

    pub(crate) fn has_loaded(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|canonical| self.loader.seen.contains(&canonical))
    }

    fn unload(&mut self, name: &str) {
        let is_from_there = |procedure: &Procedure, row| {
            procedure
                .place(row)
                .is_some_and(|(source, _)| source.name == name)
        };
        if !Arc::make_mut(&mut self.program.sources).insert(name.to_owned()) {
            (0..self.program.procedures.len())
                .for_each(|position| self.erase_where(position, is_from_there));
        }
        self.abolish_tables();
    }

    /// Returns the `initialization` directives, which wait for the end of the source.
    fn load_terms(&mut self, source: &Arc<Source>) -> Result<Vec<Term>, LoadError> {
        let script_line = source
            .text
            .lines()
            .next()
            .filter(|line| line.starts_with("#!"));
        let mut reader =
            Reader::new(&source.name, &source.text).starting_at(script_line.map_or(0, str::len));
        let mut deferred = Vec::new();
        while let Some(term) = reader.next_clause(&self.program.dialect).transpose()? {
            let read_as = functor_of(&term);
            let rewritten = match &mut self.loader.rewriter {
                Some(rewrite) => rewrite(source, term, &mut self.loader.warnings),
                None => Some(term),
            };
            let Some(term) = rewritten else { continue };
            let root = term.root();
            match root.args_of(":-").or_else(|| root.args_of("?-")) {
                Some([goal]) if matches!(goal.functor(), Some(("initialization", 1))) => {
                    deferred.push(term)
                }
                Some([goal]) => self.run_directive(source, goal)?,
                None if root.as_atom() == Some("end_of_file") => break,
                None => {
                    let unchanged = read_as.filter(|_| read_as == functor_of(&term));
                    self.load_clause(source, term)?;
                    reader = self.load_table_rows(source, reader, unchanged);
                }
            }
        }
        Ok(deferred)
    }

    /// Loads the flat facts that come next, for as long as they belong to large predicates, and builds no terms.
    ///
    /// A rewriter is spared only more facts of the predicate that it has just left `unchanged`.
    fn load_table_rows<'text>(
        &mut self,
        source: &Arc<Source>,
        mut reader: Reader<'text>,
        unchanged: Option<Functor>,
    ) -> Reader<'text> {
        if self.program.procedure(*TERM_EXPANSION).is_some() {
            return reader;
        }
        let mut leaves = Vec::new();
        loop {
            let offset = reader.offset();
            let row = reader.next_flat_fact(&mut leaves).and_then(|name| {
                let functor = Functor::named(&name, leaves.len());
                let (position, procedure) = self.program.procedure(functor)?;
                let is_plain = procedure.is_table()
                    && procedure.origin == self.loader.origin
                    && (self.loader.rewriter.is_none() || unchanged == Some(functor));
                let args: Option<SmallVec<[Cell; 8]>> = leaves.iter().map(flat_cell).collect();
                Some(position).filter(|_| is_plain).zip(args)
            });
            match row {
                Some((position, args)) => self.redefine(position).add_placed(&args, source, offset),
                None => return reader.starting_at(offset),
            }
        }
    }

    fn load_clause(&mut self, source: &Arc<Source>, term: Term) -> Result<(), LoadError> {
        let place = term.root().span().unwrap_or_default();
        let located = |stop: Stop| match stop {
            Stop::Uncaught(_) => {
                SourceError::new(&source.name, &source.text, place.clone(), stop.to_string()).into()
            }
            stop => LoadError::Stopped(stop),
        };
        let needs_expansion = matches!(term.root().functor(), Some(("-->" | "=>", 2)))
            || self.program.procedure(*TERM_EXPANSION).is_some();
        if !needs_expansion {
            return self.store_clause(source, term).map_err(located);
        }
        let goal = Term::compound("$expand", [term, Term::variable("$Clauses")]);
        let answer = self
            .solve_loaded(goal.root())
            .next()
            .transpose()
            .map_err(located)?;
        for clause in answer
            .iter()
            .flat_map(|answer| answer.get("$Clauses"))
            .flat_map(TermRef::list_items)
        {
            match clause.args_of(":-") {
                Some([goal]) => self.run_directive(source, goal)?,
                None => self
                    .store_clause(source, clause.to_term())
                    .map_err(located)?,
            }
        }
        Ok(())
    }

    fn store_clause(&mut self, source: &Arc<Source>, term: Term) -> Result<(), Stop> {
        let mut image = Heap::default();
        let top = self.heap.top();
        let clause = self.heap.import(term.root());
        let written = SourceClause {
            term,
            source: Some(source.clone()),
        };
        let outcome = clause_image(&self.heap, clause, &mut image)
            .and_then(|functor| self.add_consulted(functor, &image, written))
            .map_err(|raise| raise.into_stop(&mut self.heap));
        self.heap.cells.truncate(top);
        outcome
    }

    fn run_directive(&mut self, source: &Source, goal: TermRef<'_>) -> Result<(), LoadError> {
        let budget = self.loader.budget;
        let outcome = self
            .solve_loaded(goal)
            .within(budget.unwrap_or(u64::MAX))
            .succeeds();
        let cause = match outcome {
            Ok(true) => return Ok(()),
            Ok(false) => "this directive failed".into(),
            Err(Stop::Uncaught(ball)) if is_load_error(ball.root()) => {
                return Err(source.error(goal, Stop::Uncaught(ball).to_string()).into());
            }
            Err(stop @ Stop::Uncaught(_)) => stop.to_string(),
            Err(Stop::OutOfInferences) if budget.is_some() => {
                return Err(source.error(goal, "this directive does not end").into());
            }
            Err(stop) => return Err(LoadError::Stopped(stop)),
        };
        self.loader.warnings.push(source.error(goal, cause));
        Ok(())
    }
}

static TERM_EXPANSION: LazyLock<Functor> = LazyLock::new(|| Functor::named("term_expansion", 2));

fn functor_of(term: &Term) -> Option<Functor> {
    term.root()
        .functor()
        .map(|(name, arity)| Functor::named(name, arity))
}

fn flat_cell(leaf: &Leaf) -> Option<Cell> {
    match leaf {
        Leaf::Atom(name) => Some(Cell::named(name)),
        Leaf::Integer(number) => Cell::small(*number),
        Leaf::Float(_) => None,
    }
}

/// A mistake in a file that another consults is as much an error as one in that other.
fn is_load_error(ball: TermRef<'_>) -> bool {
    ball.args_of("error")
        .is_some_and(|[formal, _]| formal.functor() == Some(("consult_error", 1)))
}
