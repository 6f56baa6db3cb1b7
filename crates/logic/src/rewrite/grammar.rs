//! A grammar, read and compiled.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Values;
use super::declarations::{Declarations, Relation, Role};
use super::plan::{Compiled, Indexes};
use super::planner::compile;
use super::reading::Reading;
use crate::engine::{LoadError, Machine, Program, Source};
use crate::syntax::OperatorKind::{Fx, Fy, Xfx, Yfx};
use crate::syntax::{OperatorKind, Reader, SourceError, Span, Term};

const OPERATORS: [(&str, u16, OperatorKind); 10] = [
    ("@", 1200, Xfx),
    ("pragma", 1190, Xfx),
    ("==>", 1180, Xfx),
    ("<=>", 1180, Xfx),
    ("chr_constraint", 1150, Fx),
    ("chr_type", 1150, Fx),
    ("--->", 1130, Xfx),
    ("\\", 1100, Xfx),
    ("#", 500, Yfx),
    ("?", 200, Fy),
];

/// About a second of work, which is the most that one directive or goal may take.
pub(super) const INFERENCES: u64 = 20_000_000;

/// What the program that runs a grammar brings to it.
pub struct Host {
    /// The Prolog that every grammar may call.
    pub program: Program,
    /// The grammars that can be named instead of a file, with their texts.
    pub shipped: &'static [(&'static str, &'static str)],
    /// Whether the machine will have a foreign predicate of this name and arity.
    pub defines: fn(&str, usize) -> bool,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            program: Program::new(),
            shipped: &[],
            defines: |_, _| false,
        }
    }
}

/// Productions in phases, over declared constraints.
pub struct Grammar {
    /// The grammar's Prolog clauses.
    pub program: Program,
    /// What in it is probably a mistake.
    pub warnings: Vec<SourceError>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    pub(super) declarations: Declarations,
    pub(super) productions: Vec<Compiled>,
    pub(super) indexes: Indexes,
    /// The constants of the productions.
    pub(super) values: Values,
    sources: Vec<Source>,
}

impl Grammar {
    /// Reads the file at `name`, or else the shipped grammar of that name.
    pub fn load(name: &Path, host: &Host) -> Result<Self, LoadError> {
        let source = fetch(name, name, host)?;
        Self::parse(&source.name, &source.text, host)
    }

    /// Compiles `text`. Errors name `file`.
    pub fn parse(file: &str, text: &str, host: &Host) -> Result<Self, LoadError> {
        let mut program = host.program.clone();
        for (name, priority, kind) in OPERATORS {
            program.dialect.operators.define(name, priority, kind);
        }
        let source = Source {
            name: file.into(),
            text: text.into(),
        };
        let mut sources = Vec::new();
        gather(source, &program, host, &mut Vec::new(), &mut sources)?;

        let mut machine = Machine::new(&program);
        machine.limit_directives(INFERENCES);
        machine.write_to(std::io::stderr());
        let shared = Rc::new(RefCell::new((Declarations::default(), None)));
        for (position, source) in sources.iter().enumerate() {
            let own = shared.clone();
            machine.rewrite_with(move |source, term, _| {
                let (declarations, mistake) = &mut *own.borrow_mut();
                let is_taken =
                    declarations
                        .take(position, &term)
                        .unwrap_or_else(|(part, cause)| {
                            mistake.get_or_insert(source.error(part, cause));
                            true
                        });
                (!is_taken).then_some(term)
            });
            let consulted = machine.consult_text(&source.name, &source.text);
            shared
                .borrow_mut()
                .1
                .take()
                .map_or(consulted, |mistake| Err(mistake.into()))?;
        }
        let files = sources.iter().map(|source| PathBuf::from(&source.name));
        let mut grammar = Self {
            program: machine.program().clone(),
            warnings: machine.take_warnings(),
            files: files.filter(|file| file.is_file()).collect(),
            declarations: shared.take().0,
            productions: Vec::new(),
            indexes: Indexes::default(),
            values: Values::default(),
            sources,
        };
        grammar.compile(host)?;
        Ok(grammar)
    }

    fn compile(&mut self, host: &Host) -> Result<(), SourceError> {
        for written in &self.declarations.productions {
            let source = &self.sources[written.source];
            let reading = Reading::new(&self.declarations, &self.program, host, &mut self.values);
            let production = reading
                .production(written, source)
                .map_err(|(part, cause)| source.error(part, cause))?;
            let compiled = compile(production, &mut self.indexes).map_err(|(span, cause)| {
                SourceError::new(&source.name, &source.text, span, cause)
            })?;
            self.productions.push(compiled);
        }
        if self.productions.is_empty() {
            let cause = "there is no production, which is a clause with `<=>` or `==>`";
            return Err(self.error(self.sources.len() - 1, 0..0, cause));
        }
        // A grammar that names no result has all that it leaves for one.
        if !self
            .relations()
            .any(|relation| matches!(relation.role, Role::Start | Role::Result))
        {
            let relations = self.declarations.relations.values_mut();
            for relation in relations.filter(|relation| relation.role == Role::LeftOver) {
                relation.role = Role::Result;
            }
        }
        Ok(())
    }

    pub fn relations(&self) -> impl Iterator<Item = &Relation> {
        self.declarations.relations.values()
    }

    /// The position of a constraint among the [relations](Self::relations).
    pub fn find(&self, name: &str, arity: usize) -> Option<usize> {
        self.declarations.find(name, arity)
    }

    pub fn has_start(&self) -> bool {
        self.relations()
            .any(|relation| relation.role == Role::Start)
    }

    /// The names of the grammar's own formats, each with the goal that writes it.
    pub fn writers(&self) -> impl Iterator<Item = (&str, &Term)> {
        let writers = self.declarations.writers.iter();
        writers.map(|(name, goal)| (name.as_str(), goal))
    }

    pub(super) fn error(&self, source: usize, span: Span, cause: impl Into<String>) -> SourceError {
        let Source { name, text } = &self.sources[source];
        SourceError::new(name, text, span, cause)
    }

    /// The name of the phase that a production is in.
    pub(super) fn phase_of(&self, production: usize) -> Option<&str> {
        let phases = self.declarations.phases.iter();
        let (name, _) = phases.rev().find(|(_, first)| *first <= production)?;
        Some(name)
    }
}

/// The text at `path`, or else that of the shipped grammar called `name`.
fn fetch(path: &Path, name: &Path, host: &Host) -> Result<Source, LoadError> {
    let shipped = host.shipped.iter().find(|(own, _)| Path::new(own) == name);
    if let Some((name, text)) = shipped.filter(|_| !path.is_file()) {
        return Ok(Source {
            name: format!("<{name}>"),
            text: (*text).into(),
        });
    }
    Source::read(path)
}

/// Adds the grammars that `source` extends to `sources`, each once, and then `source` itself.
fn gather(
    source: Source,
    program: &Program,
    host: &Host,
    seen: &mut Vec<PathBuf>,
    sources: &mut Vec<Source>,
) -> Result<(), LoadError> {
    let own = Path::new(&source.name);
    let identity = own.canonicalize().unwrap_or_else(|_| own.into());
    if seen.contains(&identity) {
        return Ok(());
    }
    seen.push(identity);
    // Most grammars extend none, and need not be read twice.
    let end = source.text.rfind("extends").unwrap_or(0);
    let mut reader = Reader::new(&source.name, &source.text);
    while reader.offset() < end
        && let Some(clause) = reader.next_clause(&program.dialect)
    {
        let Ok(clause) = clause else { continue };
        let directive = clause.root().args_of(":-");
        let Some([named]) = directive.and_then(|[goal]| goal.args_of("extends")) else {
            continue;
        };
        let name = named
            .as_atom()
            .ok_or_else(|| source.error(named, "name a grammar"))?;
        // A shipped grammar extends only shipped ones, whatever the working folder holds.
        let beside = match own.is_file() {
            true => own.with_file_name(name).with_extension("pl"),
            false => PathBuf::new(),
        };
        let base = fetch(&beside, Path::new(name), host)
            .map_err(|cause| source.error(named, format!("cannot extend {name}: {cause}")))?;
        gather(base, program, host, seen, sources)?;
    }
    sources.push(source);
    Ok(())
}
