//! Consulting Aleph's files. Declarations and examples become facts of `'$aleph'(What, Place)`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::engine::{LoadError, Machine, Source};
use crate::syntax::{SourceError, Term, TermRef};

/// Teaches a machine Aleph's sections and its `.f` and `.n` files. Ordinary
/// Prolog is read as before, until a `.b` file or a directive such as `:- aleph.` starts a task.
///
/// The library's `induce/0` and `induce/1` call `'$induce'(Clauses, Text)`, which is the caller's to define.
pub fn understand_aleph(machine: &mut Machine<'_>) {
    let mut reader = TaskReader::default();
    machine.rewrite_with(move |source, term, warnings| reader.rewrite(source, term, warnings));
}

/// Consults a task by its stem, by its `.b` file or as one file. Returns the files that it read.
pub fn consult_task(machine: &mut Machine<'_>, task: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let is_background = task.extension().is_some_and(|extension| extension == "b");
    let stem = if is_background {
        task.with_extension("")
    } else {
        task.into()
    };
    let [background, positives, negatives, whole] =
        ["b", "f", "n", "pl"].map(|extension| stem.with_added_extension(extension));
    let files = if !background.exists() && task.is_file() {
        vec![task.into()]
    } else if !background.exists() && whole.is_file() {
        vec![whole]
    } else if negatives.exists() {
        vec![background, positives, negatives]
    } else {
        vec![background, positives]
    };
    machine.skip_bad_clauses();
    machine.consult_text("task", ":- aleph.")?;
    files
        .iter()
        .try_for_each(|file| machine.consult_file(file))?;
    Ok(files)
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Background,
    Examples(&'static str),
}

#[derive(Default)]
struct TaskReader {
    /// The source that `section` and `last` speak of.
    file: String,
    section: Section,
    last: Option<(String, usize)>,
    /// The file's predicates, and whether each may be scattered without a further warning.
    predicates: FxHashMap<(String, usize), bool>,
    /// Until a task starts, nothing is rewritten.
    is_task: bool,
    allows_scattering: bool,
}

fn note(what: Term, place: &str) -> Term {
    Term::compound("$aleph", [what, Term::atom(place)])
}

impl TaskReader {
    fn rewrite(
        &mut self,
        source: &Source,
        term: Term,
        warnings: &mut Vec<SourceError>,
    ) -> Option<Term> {
        if self.file != source.name {
            self.enter(&source.name);
        }
        let root = term.root();
        if let Some([goal]) = root.args_of(":-") {
            return self.directive(source, goal).unwrap_or(Some(term));
        }
        match (self.section, root.args_of(":-")) {
            _ if !self.is_task => Some(term),
            _ if root.as_atom() == Some("end_of_file") => Some(term),
            (Section::Examples(kind), _) => Some(note(Term::compound(kind, [term]), &source.name)),
            (_, Some([head, body])) if matches!(head.as_atom(), Some("false" | "aleph_false")) => {
                Some(Term::clause(Term::atom("$false"), [body.to_term()]))
            }
            _ => {
                warnings.extend(self.check_contiguity(source, root));
                Some(term)
            }
        }
    }

    fn enter(&mut self, file: &str) {
        self.section = match Path::new(file)
            .extension()
            .and_then(|extension| extension.to_str())
        {
            Some("f") => Section::Examples("positive"),
            Some("n") => Section::Examples("negative"),
            _ => Section::Background,
        };
        self.is_task |= file.ends_with(".b");
        (self.file, self.last) = (file.into(), None);
        self.predicates.retain(|_, may_scatter| *may_scatter);
    }

    /// What to load in place of a directive, or `None` if it is to run as it is.
    fn directive(&mut self, source: &Source, goal: TermRef<'_>) -> Option<Option<Term>> {
        let argument = || goal.args().at(0).to_string();
        let is_start = matches!(goal.as_atom(), Some("aleph" | "begin_bg"));
        if is_start || goal.functor() == Some(("use_module", 1)) && argument() == "library(aleph)" {
            (self.section, self.is_task) = (Section::Background, true);
            return Some(Some(Term::compound(":-", [Term::atom("$aleph_operators")])));
        }
        match goal.functor().filter(|_| self.is_task)? {
            ("aleph_read_all" | "end_bg" | "end_in_pos" | "end_in_neg", 0) => {
                self.section = Section::Background
            }
            ("begin_in_pos", 0) => self.section = Section::Examples("positive"),
            ("begin_in_neg", 0) => self.section = Section::Examples("negative"),
            ("style_check", 1) if argument() == "-discontiguous" => self.allows_scattering = true,
            ("discontiguous", _) => {
                let indicators = goal.subterms().filter_map(super::declarations::predicate);
                self.predicates
                    .extend(indicators.map(|predicate| (predicate, true)));
            }
            ("mode" | "modeh" | "modeb" | "determination" | "set" | "aleph_set", 2)
            | ("lazy_evaluate" | "positive_only" | "commutative" | "symmetric", 1) => {
                let SourceError {
                    file, line, column, ..
                } = source.error(goal, "");
                return Some(Some(note(
                    goal.to_term(),
                    &format!("{file}:{line}:{column}"),
                )));
            }
            _ => return None,
        }
        Some(None)
    }

    fn check_contiguity(&mut self, source: &Source, clause: TermRef<'_>) -> Option<SourceError> {
        let head = clause.args_of(":-").map_or(clause, |[head, _]| head);
        let (name, arity) = head.functor().filter(|functor| *functor != ("-->", 2))?;
        if self.allows_scattering
            || self
                .last
                .as_ref()
                .is_some_and(|last| super::names(last, (name, arity)))
        {
            return None;
        }
        let predicate = self.last.insert((name.into(), arity)).clone();
        let was_seen = self.predicates.contains_key(&predicate);
        let was_excused = self.predicates.insert(predicate, was_seen) == Some(true);
        let cause = || format!("the clauses of {name}/{arity} are not together; all are used");
        (was_seen && !was_excused).then(|| source.error(head, cause()))
    }
}
