//! Loads source text: adds its clauses, and runs its directives.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::Machine;
use super::conditions::Conditions;
use super::sources::OpenFile;
use crate::engine::database::{Origin, Procedure, Source, SourceClause, clause_image};
use crate::engine::error::Stop;
use crate::engine::store::{Atom, Cell, Functor, Heap};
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

#[derive(Default)]
pub struct Loader {
    rewriter: Option<Rewriter>,
    pub origin: Origin,
    /// The inferences that each directive may make.
    budget: Option<u64>,
    /// A clause that cannot be read or added is only a warning.
    skips_bad_clauses: bool,
    /// The files being loaded, outermost first.
    pub files: Vec<OpenFile>,
    /// Where clauses go, while a source is being loaded.
    pub module: Option<Atom>,
    pub warnings: Vec<SourceError>,
}

impl Machine<'_> {
    /// Adds the clauses of `text` and runs its directives, up to the first error.
    ///
    /// The clauses that an earlier text of this `name` left are removed first. Those from other
    /// sources stay, so a predicate may be spread over several. A directive that fails or raises
    /// only gives a [warning](Machine::take_warnings).
    pub fn consult_text(&mut self, name: &str, text: &str) -> Result<(), LoadError> {
        let source = Source {
            name: name.into(),
            text: text.into(),
        };
        let module = self.consult(source, Atom::USER)?;
        self.import_all(Atom::USER, module, name);
        Ok(())
    }

    /// Loads a source into the module `importer`, unless it declares another, which is returned.
    pub(super) fn consult(
        &mut self,
        source: Source,
        importer: Atom,
    ) -> Result<Option<Atom>, LoadError> {
        let source = Arc::new(source);
        self.unload(&source.name);
        let double_quotes = self.program.dialect.double_quotes;
        let outer = self.loader.module.replace(importer);
        let deferred = self.load_terms(&source);
        self.program.dialect.double_quotes = double_quotes;
        let outcome = deferred.and_then(|deferred| {
            let mut goals = deferred
                .iter()
                .map(|term| term.root().args().at(0).args().at(0));
            goals.try_for_each(|goal| self.run_directive(&source, goal))
        });
        let module = std::mem::replace(&mut self.loader.module, outer);
        outcome.map(|()| module.filter(|&module| module != importer))
    }

    /// Runs the goal of the last `initialization(Goal, main)`, unless it has been run.
    pub fn run_main(&mut self) -> Result<(), Stop> {
        self.solve_loaded(Term::atom("$main").root())
            .succeeds()
            .map(drop)
    }

    /// From now on, a clause that cannot be read or added is left out with a warning.
    pub fn skip_bad_clauses(&mut self) {
        self.loader.skips_bad_clauses = true;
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
        let mut conditions = Conditions::default();
        while let Some(read) = reader.next_clause(&self.program.dialect) {
            if let Ok(term) = &read
                && let Some([goal]) = term.root().args_of(":-")
                && conditions.follow(goal, |condition| self.try_directive(source, condition))?
            {
                continue;
            }
            let term = match read {
                _ if conditions.is_skipping() => continue,
                Ok(term) => term,
                Err(error) => {
                    self.excuse(error.into())?;
                    continue;
                }
            };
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
                    self.load_clause(source, term)
                        .or_else(|error| self.excuse(error))?;
                    reader = self.load_table_rows(source, reader, unchanged);
                }
            }
        }
        Ok(deferred)
    }

    fn excuse(&mut self, error: LoadError) -> Result<(), LoadError> {
        match error {
            LoadError::Source(error) if self.loader.skips_bad_clauses => {
                self.loader.warnings.push(error.skipped());
                Ok(())
            }
            error => Err(error),
        }
    }

    fn expands_terms(&self) -> bool {
        (self
            .program
            .visible_in(self.load_context().0, *TERM_EXPANSION))
        .is_some()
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
        if self.expands_terms() {
            return reader;
        }
        let (mut leaves, module) = (Vec::new(), self.load_context().0);
        loop {
            let offset = reader.offset();
            let row = reader.next_flat_fact(&mut leaves).and_then(|name| {
                let functor = Functor::named(&name, leaves.len());
                let (position, procedure) = self.program.procedure_in(module, functor)?;
                let is_plain = procedure.is_table()
                    && procedure.module == module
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
        let needs_expansion =
            matches!(term.root().functor(), Some(("-->" | "=>", 2))) || self.expands_terms();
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
        let (module, clause) = self.settle_clause(clause, self.load_context().0);
        let written = SourceClause {
            term,
            source: Some(source.clone()),
        };
        let outcome = clause_image(&self.heap, clause, &mut image)
            .and_then(|functor| self.add_consulted(module, functor, &image, written))
            .map_err(|raise| raise.into_stop(&mut self.heap));
        self.heap.cells.truncate(top);
        outcome
    }

    fn run_directive(&mut self, source: &Source, goal: TermRef<'_>) -> Result<(), LoadError> {
        let warnings = self.loader.warnings.len();
        if !self.try_directive(source, goal)? && self.loader.warnings.len() == warnings {
            (self.loader.warnings).push(source.error(goal, "this directive failed"));
        }
        Ok(())
    }

    /// Whether a goal succeeds in the module that is being loaded. What it raises is a warning.
    fn try_directive(&mut self, source: &Source, goal: TermRef<'_>) -> Result<bool, LoadError> {
        let (budget, module) = (self.loader.budget, self.load_context().0);
        let qualified = Term::compound(":", [Term::atom(module.name()), goal.to_term()]);
        let outcome = self
            .solve_loaded(qualified.root())
            .within(budget.unwrap_or(u64::MAX))
            .succeeds();
        let cause = match outcome {
            Ok(succeeded) => return Ok(succeeded),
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
        Ok(false)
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
