//! What the directives of a grammar say: its constraints, phases, terminals and outputs.

use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;

use crate::syntax::{Term, TermRef, slips};

/// A part of a clause, and what is wrong with it.
pub type Mistake<'a> = (TermRef<'a>, String);

/// What a fact means if it is still there at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A result without which the parse has failed.
    Start,
    Result,
    LeftOver,
    /// Scaffolding, which is not reported.
    Scratch,
}

/// A declared constraint.
#[derive(Clone, Debug)]
pub struct Relation {
    pub name: String,
    pub arity: usize,
    /// The positions of the arguments of type `node`, which are its attaching points.
    pub nodes: Vec<usize>,
    pub role: Role,
    /// Whether the host is asked for its facts.
    pub is_terminal: bool,
}

/// Finds a relation without copying its name.
#[derive(Hash)]
struct Named<'a>(&'a str, usize);

impl Equivalent<(String, usize)> for Named<'_> {
    fn equivalent(&self, key: &(String, usize)) -> bool {
        self.0 == key.0 && self.1 == key.1
    }
}

/// A clause, with the position of the source that it was read from.
#[derive(Clone)]
pub struct Written {
    pub source: usize,
    pub term: Term,
}

#[derive(Clone, Default)]
pub struct Declarations {
    pub relations: IndexMap<(String, usize), Relation, FxBuildHasher>,
    /// Each phase's name and the position of its first production.
    pub phases: Vec<(String, usize)>,
    pub productions: Vec<Written>,
    /// The facts that stand in the grammar itself.
    pub facts: Vec<Written>,
    /// The `terminal(Fact, Goal)` directives.
    pub sought: Vec<Written>,
    /// The goal that writes each of the grammar's own formats.
    pub writers: IndexMap<String, Term>,
}

impl Declarations {
    pub fn find(&self, name: &str, arity: usize) -> Option<usize> {
        self.relations.get_index_of(&Named(name, arity))
    }

    /// The relation that `term` is a fact or a pattern of.
    pub fn relation_of(&self, term: TermRef<'_>) -> Option<usize> {
        let (name, arity) = term.functor()?;
        self.find(name, arity)
    }

    /// Takes in a clause if it belongs to the grammar, and tells whether it did. The rest is Prolog.
    pub fn take<'a>(&mut self, source: usize, term: &'a Term) -> Result<bool, Mistake<'a>> {
        let root = term.root();
        let written = || Written {
            source,
            term: term.clone(),
        };
        if let Some([directive]) = root.args_of(":-") {
            if let Some([fact, _]) = directive.args_of("terminal") {
                self.declared(fact)?;
                self.sought.push(written());
                return Ok(true);
            }
            return self.obey(directive);
        }
        let head = root.head_and_body().0;
        if matches!(root.functor(), Some(("@" | "<=>" | "==>" | "pragma", 2))) {
            self.productions.push(written());
        } else if self.relation_of(head).is_none() {
            return Ok(false);
        } else if root.is_ground() && root.functor() == head.functor() {
            self.facts.push(written());
        } else {
            let cause = "a constraint has no clauses, only ground facts: write `<=>` or `==>`";
            return Err((head, cause.into()));
        }
        Ok(true)
    }

    /// The relation of a term that must have one.
    pub fn declared<'a>(&self, term: TermRef<'a>) -> Result<usize, Mistake<'a>> {
        let (name, arity) = term
            .functor()
            .ok_or((term, "a constraint must stand here".to_owned()))?;
        self.find(name, arity)
            .ok_or_else(|| (term, self.undeclared(name, arity)))
    }

    pub fn undeclared(&self, name: &str, arity: usize) -> String {
        let close =
            (self.relations.values()).filter_map(|known| Some((slips(name, &known.name)?, known)));
        match close
            .min_by_key(|(slips, _)| *slips)
            .map(|(_, known)| known)
        {
            Some(known) => format!(
                "{name}/{arity} is not declared; did you mean {}/{}?",
                known.name, known.arity
            ),
            None => {
                format!("{name}/{arity} is not declared: add `:- chr_constraint {name}/{arity}.`")
            }
        }
    }

    fn obey<'a>(&mut self, directive: TermRef<'a>) -> Result<bool, Mistake<'a>> {
        let first = || directive.args().at(0);
        match directive.functor().unwrap_or_default() {
            ("chr_constraint", 1) => {
                for item in items(first()) {
                    self.declare(item)?;
                }
            }
            ("terminals", 1) => {
                for item in items(first()) {
                    let relation = self.declare(item)?;
                    self.relations[relation].is_terminal = true;
                }
            }
            ("start", 1) => self.assign(first(), Role::Start)?,
            ("results", 1) => self.assign(first(), Role::Result)?,
            ("scratch", 1) => self.assign(first(), Role::Scratch)?,
            ("phase", 1) => self.phases.push((name(first())?, self.productions.len())),
            ("writer", 2) => {
                let goal = directive.args().at(1).to_term();
                self.writers.insert(name(first())?, goal);
            }
            ("use_module", 1) => return Ok(first().to_string() == "library(chr)"),
            ("extends", 1) | ("chr_option", 2) | ("chr_type", 1) => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes `edge/2` or `edge(+node, +node)`.
    fn declare<'a>(&mut self, item: TermRef<'a>) -> Result<usize, Mistake<'a>> {
        let is_node =
            |mode: TermRef<'_>| mode.subterms().any(|part| part.as_atom() == Some("node"));
        let (name, arity) = match item.functor() {
            Some(("/", 2)) | None => indicated(item)?,
            Some(functor) => functor,
        };
        let entry = self.relations.entry((name.to_owned(), arity));
        let position = entry.index();
        let relation = entry.or_insert_with(|| Relation {
            name: name.to_owned(),
            arity,
            nodes: Vec::new(),
            role: Role::LeftOver,
            is_terminal: false,
        });
        if item.functor() != Some(("/", 2)) {
            relation.nodes = (0..arity)
                .filter(|&at| is_node(item.args().at(at)))
                .collect();
        }
        Ok(position)
    }

    fn assign<'a>(&mut self, list: TermRef<'a>, role: Role) -> Result<(), Mistake<'a>> {
        for item in items(list) {
            let (name, arity) = indicated(item)?;
            let relation = self
                .find(name, arity)
                .ok_or_else(|| (item, self.undeclared(name, arity)))?;
            self.relations[relation].role = role;
        }
        Ok(())
    }
}

fn items(list: TermRef<'_>) -> Vec<TermRef<'_>> {
    list.as_list().unwrap_or_else(|| list.conjuncts())
}

fn name(term: TermRef<'_>) -> Result<String, Mistake<'_>> {
    let name = term.as_atom().map(str::to_owned);
    name.ok_or((term, "a name must stand here".into()))
}

fn indicated(item: TermRef<'_>) -> Result<(&str, usize), Mistake<'_>> {
    let parts = item.args_of("/").and_then(|[name, arity]| {
        let arity = u8::try_from(arity.as_integer()?).ok()?;
        Some((name.as_atom()?, arity.into()))
    });
    parts.ok_or((item, "write a name and an arity, as in edge/2".into()))
}
