//! What a parse did: its results, what it left, and each firing on the way.

use std::sync::Arc;

use kurbo::Rect;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{Relation, Role};
use super::grammar::INFERENCES;
use super::shape::Shape;
use super::store::{FactId, Store};
use super::{Grammar, Value, Values};
use crate::engine::Machine;
use crate::syntax::{SourceError, Term, TermRef};

/// A writer's budget grows with what it has to write.
const INFERENCES_A_FACT: u64 = 1000;

/// Why a parse ended while productions could still fire.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Halt {
    /// A goal raised an error.
    #[error(transparent)]
    Mistake(SourceError),
    /// A body failed, which is how a grammar rejects its input.
    #[error(transparent)]
    Failed(SourceError),
    #[error(transparent)]
    Overspent(SourceError),
    #[error("interrupted")]
    Interrupted,
}

/// One firing.
pub struct Step<'a> {
    pub production: &'a str,
    pub phase: Option<&'a str>,
    /// It only moved a neighbour to another node, for the firing before.
    pub is_embedding: bool,
    pub kept: &'a [FactId],
    pub removed: &'a [FactId],
    pub made: Vec<FactId>,
}

pub struct Derivation {
    pub grammar: Arc<Grammar>,
    pub values: Values,
    pub halt: Option<Halt>,
    store: Store,
}

impl Derivation {
    pub(super) fn new(
        grammar: Arc<Grammar>,
        values: Values,
        store: Store,
        halt: Option<Halt>,
    ) -> Self {
        Self {
            grammar,
            values,
            halt,
            store,
        }
    }

    /// Whether it ran to its end, and derived a start symbol if the grammar has any.
    pub fn succeeded(&self) -> bool {
        self.halt.is_none()
            && (!self.grammar.has_start()
                || self
                    .living()
                    .any(|fact| self.relation(fact).role == Role::Start))
    }

    /// The facts that are there at the end, oldest first.
    pub fn living(&self) -> impl Iterator<Item = FactId> + '_ {
        self.living_after(self.steps())
    }

    /// The facts that were there after so many firings.
    pub fn living_after(&self, steps: usize) -> impl Iterator<Item = FactId> + '_ {
        let made = self.store.between(FactId(0), self.first_made(steps));
        made.filter(move |&fact| self.store.removed_by(fact) as usize >= steps)
    }

    fn first_made(&self, step: usize) -> FactId {
        self.store
            .firings
            .get(step)
            .map_or(self.store.end(), |firing| firing.first_made)
    }

    /// The arguments of the living facts of one constraint.
    pub fn rows(&self, name: &str, arity: usize) -> impl Iterator<Item = &[Value]> + use<'_> {
        let members = self
            .grammar
            .find(name, arity)
            .into_iter()
            .flat_map(|relation| &self.store.members[relation]);
        members
            .filter(|&&fact| self.store.is_alive(fact))
            .map(|&fact| self.args(fact))
    }

    pub fn relation(&self, fact: FactId) -> &Relation {
        &self.grammar.declarations.relations[self.store.relation(fact)]
    }

    pub fn args(&self, fact: FactId) -> &[Value] {
        self.store.args(fact)
    }

    pub fn term(&self, fact: FactId) -> Term {
        Term::build(|builder| {
            let args: Vec<_> = self
                .args(fact)
                .iter()
                .map(|&arg| self.values.build(builder, arg))
                .collect();
            builder.compound(&self.relation(fact).name, &args)
        })
    }

    /// How many firings there were.
    pub fn steps(&self) -> usize {
        self.store.firings.len()
    }

    pub fn step(&self, number: usize) -> Step<'_> {
        let (firing, next) = (
            self.store.firings[number],
            self.store.firings.get(number + 1),
        );
        let production = &self.grammar.productions[firing.production as usize].production;
        let end = next.map_or(self.store.matched.len(), |next| next.matched as usize);
        let kept = if firing.is_embedding {
            0
        } else {
            production.kept
        };
        let (kept, removed) = self.store.matched[firing.matched as usize..end].split_at(kept);
        Step {
            production: &production.name,
            phase: self.grammar.phase_of(firing.production as usize),
            is_embedding: firing.is_embedding,
            kept,
            removed,
            made: self
                .store
                .between(firing.first_made, self.first_made(number + 1))
                .collect(),
        }
    }

    /// The firing that made a fact, however it was embedded since. A terminal has none.
    pub fn origin(&self, mut fact: FactId) -> Option<Step<'_>> {
        loop {
            let step = self.step(self.store.made_by(fact)?);
            match step.removed {
                &[moved] if step.is_embedding => fact = moved,
                _ => return Some(step),
            }
        }
    }

    /// The facts that `roots` rest on and the roots themselves, each once, oldest first.
    pub fn ancestry(&self, roots: impl IntoIterator<Item = FactId>) -> Vec<FactId> {
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(fact) = pending.pop() {
            if seen.insert(fact)
                && let Some(step) = self.origin(fact)
            {
                pending.extend(step.kept.iter().chain(step.removed));
            }
        }
        let mut all = Vec::from_iter(seen);
        all.sort_unstable();
        all
    }

    /// What `goal` writes, with the living facts as clauses.
    pub fn written_by(&self, goal: &Term) -> Result<String, String> {
        let mut machine = Machine::new(&self.grammar.program);
        let budget = INFERENCES + INFERENCES_A_FACT * self.store.count() as u64;
        let mut prove = |goal: Term| match machine.solve_loaded(goal.root()).within(budget).next() {
            Some(answer) => answer.map_err(|stop| stop.to_string()),
            None => Err("its goal failed".to_owned()),
        };
        for Relation { name, arity, .. } in self.grammar.relations() {
            let indicator = Term::compound("/", [Term::atom(name), Term::integer(*arity as i64)]);
            prove(Term::compound("dynamic", [indicator]))?;
        }
        for fact in self.living() {
            prove(Term::compound("assertz", [self.term(fact)]))?;
        }
        let sink = Term::compound("atom", [Term::variable("$Text")]);
        let answer = prove(Term::compound("with_output_to", [sink, goal.clone()]))?;
        Ok(answer
            .get("$Text")
            .and_then(TermRef::as_atom)
            .unwrap_or_default()
            .to_owned())
    }

    /// The arguments of a fact that have a place.
    pub fn shapes(&self, fact: FactId) -> impl Iterator<Item = Shape> + '_ {
        self.args(fact)
            .iter()
            .filter_map(|&arg| Shape::of(arg, &self.values))
    }

    /// By fact, the box round its own shapes, or if it has none, round what it was made from.
    pub fn places(&self) -> FxHashMap<FactId, Rect> {
        let mut places = FxHashMap::default();
        let union = |all: Rect, next: Rect| all.union(next);
        for fact in self.store.between(FactId(0), self.store.end()) {
            let inherited = || {
                let step = self.step(self.store.made_by(fact).filter(|_| !places.is_empty())?);
                let round = |facts: &[FactId]| {
                    facts
                        .iter()
                        .filter_map(|part| places.get(part).copied())
                        .reduce(union)
                };
                round(step.removed).or_else(|| round(step.kept))
            };
            let own = self.shapes(fact).map(|shape| shape.bounds()).reduce(union);
            if let Some(place) = own.or_else(inherited) {
                places.insert(fact, place);
            }
        }
        places
    }
}
