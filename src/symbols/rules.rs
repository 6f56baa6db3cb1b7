//! A rules file, read and compiled. It is the whole model.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::checks::{suspicions, undefined_goal};
use super::layout::{Layout, PLACED};
use super::weighted::Ballot;
use crate::facts::{self, Drawn};
use crate::logic::engine::{LoadError, Machine, Program, Source, SourceClause};
use crate::logic::plan::Plan;
use crate::logic::syntax::{SourceError, Term, TermRef};
use crate::model::{FORMAT, Settings, Traits, is_learned_anchor, migrated_setting};

/// About a second of work. A rules file has no call for more while it loads.
const DIRECTIVE_INFERENCES: u64 = 20_000_000;

/// The classes of a rules file and the clauses that define them.
pub struct Rules {
    pub settings: Settings,
    pub classes: IndexMap<String, Traits>,
    /// Every clause of the file, over the compound shapes.
    pub program: Program,
    /// What in the file is probably a mistake.
    pub warnings: Vec<SourceError>,
    /// The file and those that it consults.
    pub files: Vec<PathBuf>,
    pub(super) rules: Vec<Rule>,
    pub(super) ballot: Ballot,
}

/// A clause with the text that it was read from.
pub(super) struct Written {
    pub term: Term,
    source: Arc<Source>,
}

/// One clause of `symbol/2`.
pub(super) struct Rule {
    /// A position in [`Rules::classes`].
    pub class: usize,
    pub clause: Written,
    /// The index of the head's frame among the clause's variables.
    pub frame: usize,
    pub way: Way,
    /// Those of its form, or else of its class.
    pub traits: Traits,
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

    /// What its frames are filed under: its class, or `form(Class, Number)`.
    pub fn key(&self) -> Option<TermRef<'_>> {
        let body = self.clause.term.root().head_and_body().1;
        body.into_iter().find_map(|goal| {
            goal.args_of(PLACED)
                .or(goal.args_of("anchor"))
                .map(|[key, _]| key)
        })
    }
}

impl Written {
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
    pub fn comment_over(&self, part: TermRef<'_>) -> String {
        let before = &self.source.text[..part.span().unwrap_or_default().start];
        let lines = before.trim_end_matches([' ', '\t']).lines().rev();
        let mut lines: Vec<&str> = lines
            .map_while(|line| line.trim().strip_prefix('%'))
            .map(str::trim)
            .collect();
        lines.reverse();
        lines.join(" ")
    }

    pub fn line(&self, part: TermRef<'_>) -> usize {
        self.error(part, "").line
    }
}

fn check_format(program: &Program) -> Result<(), SourceError> {
    for SourceClause { term, source } in program.clauses("glyphlog_format", 1) {
        let version = term.root().head_and_body().0.args().at(0);
        let is_known = version
            .as_integer()
            .is_some_and(|version| (1..=FORMAT).contains(&version));
        if let Some(source) = source.filter(|_| !is_known) {
            let cause = format!(
                "these rules have format {version}, but this glyphlog reads formats up to {FORMAT}: upgrade it"
            );
            return Err(source.error(version, cause));
        }
    }
    Ok(())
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
        let mut rules =
            Self::compile(machine.program().clone(), machine.take_warnings(), |_| true)?;
        rules.warnings.extend(suspicions(&rules));
        rules.files.extend(machine.loaded_files().cloned());
        Ok(rules)
    }

    /// The rules that a machine has loaded.
    pub fn of_program(program: Program) -> Result<Self, SourceError> {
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
        let mut rules = Self {
            settings: Settings::default(),
            classes: IndexMap::new(),
            program,
            warnings,
            files: Vec::new(),
            rules: Vec::new(),
            ballot: Ballot::default(),
        };
        let mut definitions = facts::shapes();
        for (name, arity) in rules.program.predicates() {
            let clauses = rules.written(name, arity);
            clauses
                .iter()
                .try_for_each(|clause| undefined_goal(clause, &rules.program))?;
            // What may change while a rule runs is left to the machine.
            if !rules.program.is_dynamic(name, arity) {
                definitions.define(clauses.into_iter().map(|clause| clause.term));
            }
        }
        let clauses = rules.written("symbol", 2).into_iter().enumerate();
        for (_, clause) in clauses.filter(|&(position, _)| is_kept(position)) {
            let head = clause.term.root().head_and_body().0.args();
            let frame = head
                .at(1)
                .as_variable()
                .ok_or_else(|| clause.error(head.at(1), "the frame must be a variable"))?
                .index;
            let class = rules.class(&clause, head.at(0))?;
            rules.rules.push(Rule {
                class,
                clause,
                frame,
                way: Way::Solved,
                traits: Traits::default(),
            });
        }
        rules.ballot = Ballot::read(&mut rules)?;
        rules.read_numbers()?;
        let hinted = rules.hinted_keys();
        let way = |rule: &Rule| match rules.placing(rule, &hinted) {
            Some(placing) => Way::Placed(rules.layout(rule, placing)),
            None => {
                Plan::compile(&rule.clause.term, &definitions).map_or(Way::Solved, Way::Planned)
            }
        };
        let ways: Vec<Way> = rules.rules.par_iter().map(way).collect();
        (rules.rules.iter_mut().zip(ways)).for_each(|(rule, way)| rule.way = way);
        Ok(rules)
    }

    fn is_format_1(&self) -> bool {
        let stated = self.program.clauses("glyphlog_format", 1);
        stated
            .iter()
            .all(|fact| fact.term.root().head_and_body().0.args().at(0).as_integer() == Some(1))
            && !stated.is_empty()
    }

    /// The keys whose anchors are all as the learner of format 1 wrote them. Those say only where to look.
    fn hinted_keys(&self) -> BTreeSet<String> {
        let (mut all, mut edited) = (BTreeSet::new(), BTreeSet::new());
        for clause in self.program.clauses("anchor", 2) {
            let (head, body) = clause.term.root().head_and_body();
            let keys = if is_learned_anchor(&body) {
                &mut all
            } else {
                &mut edited
            };
            keys.insert(head.args().at(0).to_string());
        }
        &all - &edited
    }

    /// The position of the literal by which the matcher gives a rule its frame, if it does.
    fn placing(&self, rule: &Rule, hinted: &BTreeSet<String>) -> Option<usize> {
        let body = rule.clause.term.root().head_and_body().1;
        let gives_frame = |goal: &TermRef<'_>, name| {
            goal.args_of(name).is_some_and(|[_, frame]| {
                frame
                    .as_variable()
                    .is_some_and(|own| own.index == rule.frame)
            })
        };
        // Every clause that the learner of format 1 wrote bounds its pen.
        let is_learned = body
            .iter()
            .any(|goal| goal.functor() == Some(("pen_within", 2)))
            && rule
                .key()
                .is_some_and(|key| hinted.contains(&key.to_string()));
        let is_built_in = !self.program.defines(PLACED, 2);
        (body.iter()).position(|goal| {
            (is_built_in && gives_frame(goal, PLACED))
                || (is_learned && gives_frame(goal, "anchor"))
        })
    }

    pub(super) fn written(&self, name: &str, arity: usize) -> Vec<Written> {
        let with_source = |clause: SourceClause| {
            Some(Written {
                term: clause.term,
                source: clause.source?,
            })
        };
        self.program
            .clauses(name, arity)
            .into_iter()
            .filter_map(with_source)
            .collect()
    }

    /// Takes in the `setting/2` and `traits/2` facts.
    fn read_numbers(&mut self) -> Result<(), SourceError> {
        const NO_FACT: &str = "this must be a fact, not a rule";
        // Votes were chances in format 1 too, and the same settings serve them.
        let is_migrated = self.is_format_1() && self.ballot.is_empty();
        for fact in self.written("setting", 2) {
            let whole = fact.term.root();
            let [name, value] = whole
                .args_of("setting")
                .ok_or_else(|| fact.error(whole, NO_FACT))?;
            let migrated = |value| {
                if is_migrated {
                    migrated_setting(name, value)
                } else {
                    value
                }
            };
            self.settings
                .set(name, value.as_number().map(migrated))
                .map_err(|cause| fact.error(whole, cause))?;
        }
        let mut forms = IndexMap::<String, Traits>::new();
        for fact in self.written("traits", 2) {
            let whole = fact.term.root();
            let [owner, list] = whole
                .args_of("traits")
                .ok_or_else(|| fact.error(whole, NO_FACT))?;
            let traits = if owner.functor() == Some(("form", 2)) {
                forms.entry(owner.to_string()).or_default()
            } else {
                let class = self.class(&fact, owner)?;
                &mut self.classes[class]
            };
            for item in list
                .as_list()
                .ok_or_else(|| fact.error(list, "the traits must be a list"))?
            {
                traits.set(item).map_err(|cause| fact.error(item, cause))?;
            }
        }
        for rule in &mut self.rules {
            let own = rule.key().and_then(|key| forms.get(&key.to_string()));
            rule.traits = *own.unwrap_or(&self.classes[rule.class]);
        }
        Ok(())
    }

    pub(super) fn class(
        &mut self,
        clause: &Written,
        term: TermRef<'_>,
    ) -> Result<usize, SourceError> {
        let name = term
            .as_atom()
            .map(str::to_owned)
            .or(term.as_integer().map(|number| number.to_string()));
        let name = name.ok_or_else(|| {
            clause.error(
                term,
                "a class must be an atom: write it in lower case, or in single quotes",
            )
        })?;
        let entry = self.classes.entry(name);
        let index = entry.index();
        entry.or_default();
        Ok(index)
    }

    pub fn label(&self, class: usize) -> &str {
        self.classes.get_index(class).map_or("", |(label, _)| label)
    }

    /// Whether the file has any clause of `symbol/2` or `weighted/3`.
    pub fn defines_symbols(&self) -> bool {
        !self.rules.is_empty() || !self.ballot.is_empty()
    }
}
