//! A rules file, read and compiled. It is the whole model.

use indexmap::IndexMap;

use super::traits::{Settings, Traits};
use crate::facts::{self, Drawn};
use crate::logic::plan::Plan;
use crate::logic::syntax::{SourceError, Term, TermRef, parse_clauses};

/// The version of the rules format that is written, and the newest that is read.
pub const FORMAT: i64 = 1;

/// The classes of a rules file and the clauses that define them.
pub struct Rules {
    file: String,
    text: String,
    pub settings: Settings,
    pub classes: IndexMap<String, Traits>,
    pub(super) rules: Vec<Rule>,
}

/// One clause of `symbol/2`.
pub(super) struct Rule {
    /// A position in [`Rules::classes`].
    pub class: usize,
    pub clause: Term,
    /// The index of the head's frame among the clause's variables.
    pub frame: usize,
    pub plan: Option<Plan<Drawn>>,
}

impl Rules {
    /// Compiles `text`. Errors name `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self, SourceError> {
        let clauses = parse_clauses(file, text)?;
        let mut rules = Self {
            file: file.to_owned(),
            text: text.to_owned(),
            settings: Settings::default(),
            classes: IndexMap::new(),
            rules: Vec::new(),
        };
        let mut definitions = facts::shapes();
        definitions.define(clauses.iter().cloned());
        for clause in &clauses {
            let head = clause.root().head_and_body().0;
            if let Some([class, frame]) = head.args_of("symbol") {
                let frame = frame
                    .as_variable()
                    .ok_or_else(|| rules.error(frame, "the frame must be a variable"))?
                    .index;
                let plan = Plan::compile(clause, &definitions).ok();
                let class = rules.class(class)?;
                rules.rules.push(Rule {
                    class,
                    clause: clause.clone(),
                    frame,
                    plan,
                });
            } else {
                rules.note(clause.root())?;
            }
        }
        Ok(rules)
    }

    /// Takes in a fact about the format, the settings or a class.
    fn note(&mut self, fact: TermRef<'_>) -> Result<(), SourceError> {
        if let Some([version]) = fact.args_of("glyphlog_format") {
            if !version
                .as_integer()
                .is_some_and(|version| (1..=FORMAT).contains(&version))
            {
                let cause = format!(
                    "these rules have format {version}, but this glyphlog reads format {FORMAT}: upgrade it"
                );
                return Err(self.error(version, cause));
            }
        } else if let Some([name, value]) = fact.args_of("setting") {
            self.settings
                .set(name, value)
                .map_err(|cause| self.error(fact, cause))?;
        } else if let Some([class, list]) = fact.args_of("traits") {
            let class = self.class(class)?;
            for item in list
                .as_list()
                .ok_or_else(|| self.error(list, "the traits must be a list"))?
            {
                self.classes[class]
                    .set(item)
                    .map_err(|cause| self.error(item, cause))?;
            }
        }
        Ok(())
    }

    fn class(&mut self, term: TermRef<'_>) -> Result<usize, SourceError> {
        let name = term
            .as_atom()
            .map(str::to_owned)
            .or(term.as_integer().map(|number| number.to_string()));
        let name = name.ok_or_else(|| {
            self.error(
                term,
                "a class must be an atom: write it in lower case, or in single quotes",
            )
        })?;
        let entry = self.classes.entry(name);
        let index = entry.index();
        entry.or_default();
        Ok(index)
    }

    /// An error about a term of the file.
    pub(super) fn error(&self, term: TermRef<'_>, cause: impl Into<String>) -> SourceError {
        SourceError::new(
            &self.file,
            &self.text,
            term.span().unwrap_or_default(),
            cause,
        )
    }

    /// A term of the file as it was written, with its line.
    pub(super) fn source(&self, term: TermRef<'_>) -> (String, usize) {
        let span = term.span().unwrap_or_default();
        let line = 1 + self.text[..span.start].matches('\n').count();
        (
            self.text[span]
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
            line,
        )
    }

    pub fn label(&self, class: usize) -> &str {
        self.classes.get_index(class).map_or("", |(label, _)| label)
    }
}
