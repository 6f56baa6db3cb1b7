//! A rules file, read and compiled. It is the whole model.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::checks::{suspicions, undefined_goal};
use super::layout::Layout;
use super::weighted::Ballot;
use crate::facts::{self, Drawn};
use crate::logic::engine::{LoadError, Machine, Program, Source};
use crate::logic::plan::Plan;
use crate::logic::syntax::SourceError;
use crate::model::{Book, Definition, Field, Settings, Traits, Written, check_format};

/// About a second of work. A rules file has no call for more while it loads.
const DIRECTIVE_INFERENCES: u64 = 20_000_000;

/// The classes of a rules file and the clauses that define them.
pub struct Rules {
    pub settings: Settings,
    pub classes: IndexMap<String, Traits>,
    pub fields: Vec<Field>,
    /// Every clause of the file, over the compound shapes.
    pub program: Program,
    /// What in the file is probably a mistake.
    pub warnings: Vec<SourceError>,
    /// The file and those that it consults.
    pub files: Vec<PathBuf>,
    pub(super) rules: Vec<Rule>,
    pub(super) ballot: Ballot,
}

/// A definition that is ready to run.
pub(super) struct Rule {
    definition: Definition,
    pub way: Way,
}

/// How a clause is run.
pub(super) enum Way {
    /// The matcher lays its ink on the page.
    Placed(Layout),
    /// It finds its own frames, by a plan.
    Planned(Plan<Drawn>),
    /// The same on the Prolog machine.
    Solved,
}

impl Rule {
    pub fn is_placed(&self) -> bool {
        matches!(self.way, Way::Placed(_))
    }
}

impl Deref for Rule {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl Rules {
    /// Reads a rules file, and any that it consults.
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        Self::consulted(|machine| machine.consult_file(path))
    }

    /// Compiles `text`. Errors name `file`, and the files that it consults are sought beside that.
    pub fn parse(file: &str, text: &str) -> Result<Self, LoadError> {
        let source = Source {
            name: file.into(),
            text: text.into(),
        };
        Self::consulted(|machine| machine.consult_as_file(Path::new(file), source))
    }

    fn consulted(
        consult: impl FnOnce(&mut Machine) -> Result<(), LoadError>,
    ) -> Result<Self, LoadError> {
        let mut machine = Machine::new(&facts::program());
        machine.limit_directives(DIRECTIVE_INFERENCES);
        // Stdout is for the finds.
        machine.write_to(std::io::stderr());
        let outcome = consult(&mut machine);
        // A newer format may well be why the rest of the file could not be read.
        check_format(machine.program())?;
        outcome?;
        let program = machine.program();
        for (name, arity) in program.predicates() {
            check_goals(program, name, arity)?;
        }
        let mut rules =
            Self::compile(machine.program().clone(), machine.take_warnings(), |_| true)?;
        rules.warnings.extend(suspicions(&rules));
        rules.files.extend(machine.loaded_files().cloned());
        Ok(rules)
    }

    /// The rules that a machine has loaded. Its other clauses may call what only that machine defines.
    pub fn of_program(program: Program) -> Result<Self, SourceError> {
        check_goals(&program, "symbol", 2)?;
        Self::compile(program, Vec::new(), |_| true)
    }

    /// The same file with only the clauses of `symbol/2` at these positions, which are in order.
    pub(super) fn only(&self, kept: &[usize]) -> Result<Self, SourceError> {
        let is_kept = |position| kept.binary_search(&position).is_ok();
        Self::compile(self.program.clone(), Vec::new(), is_kept)
    }

    fn compile(
        program: Program,
        warnings: Vec<SourceError>,
        is_kept: impl Fn(usize) -> bool,
    ) -> Result<Self, SourceError> {
        let mut known = facts::shapes();
        for (name, arity) in program.predicates() {
            let clauses = Written::all(&program, name, arity);
            // What may change while a rule runs is left to the machine.
            if !program.is_dynamic(name, arity) {
                known.define(clauses.into_iter().map(|clause| clause.term));
            }
        }
        let book = Book::read(&program, is_kept)?;
        let unplanned = |definition| Rule {
            definition,
            way: Way::Solved,
        };
        let mut rules = Self {
            settings: book.settings,
            classes: book.classes,
            fields: book.fields,
            rules: book.definitions.into_iter().map(unplanned).collect(),
            ballot: Ballot::new(book.weighted, &program)?,
            program,
            warnings,
            files: Vec::new(),
        };
        let way = |rule: &Rule| match rule.placing {
            Some(placing) => Way::Placed(rules.layout(rule, placing)),
            None => Plan::compile(&rule.clause.term, &known).map_or(Way::Solved, Way::Planned),
        };
        let ways: Vec<Way> = rules.rules.par_iter().map(way).collect();
        (rules.rules.iter_mut().zip(ways)).for_each(|(rule, way)| rule.way = way);
        Ok(rules)
    }

    pub fn label(&self, class: usize) -> &str {
        self.classes.get_index(class).map_or("", |(label, _)| label)
    }

    /// Whether the file has any clause of `symbol/2` or `weighted/3`.
    pub fn defines_symbols(&self) -> bool {
        !self.rules.is_empty() || !self.ballot.is_empty()
    }
}

fn check_goals(program: &Program, name: &str, arity: usize) -> Result<(), SourceError> {
    let clauses = Written::all(program, name, arity);
    (clauses.iter()).try_for_each(|clause| undefined_goal(clause, program))
}
