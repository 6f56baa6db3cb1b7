//! Fires a grammar's productions in their fixed order, until none can.
//!
//! The first production that has an untried fact gives the oldest one its turn, and fires on every
//! match in which that fact is the newest. So no match is sought twice, unless a negation blocked it.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::derivation::{Derivation, Halt};
use super::distances::define_distances;
use super::firing::{Blocked, Effect};
use super::grammar::Grammar;
use super::index::{PlaceIndex, READ_AHEAD, ValueIndex};
use super::plan::{Action, Compiled, Key, first_search};
use super::search::{Chosen, Search};
use super::store::{FactId, NONE, Store};
use super::{Value, Values};
use crate::engine::{ForeignError, Machine};

use crate::syntax::Term;

/// Without a budget of its own, a parse may fire this often, and this often again for each terminal.
pub(super) const FIRINGS: usize = 1_000_000;
const FIRINGS_A_TERMINAL: usize = 20;

/// The indexes are checked for room only after so many firings, since that visits them all.
const FIRINGS_BETWEEN_GROWTHS: usize = 256;

/// One parse: add the terminals, and then run it.
pub struct Parser<'a> {
    /// The terms of the facts.
    pub values: Values,
    /// The most firings that may be made.
    pub budget: Option<usize>,
    pub(super) grammar: Arc<Grammar>,
    pub(super) machine: Machine<'a>,
    pub(super) store: Store,
    /// Those of the plans, and then one on each attaching point of each relation.
    pub(super) by_value: Vec<ValueIndex>,
    pub(super) by_place: Vec<PlaceIndex>,
    pub(super) registers: Vec<Value>,
    pub(super) effects: Vec<Effect>,
    pub(super) gathered: Vec<Value>,
    /// The terms that goals have passed to the Prolog machine.
    pub(super) passed: u64,
    /// Whether Prolog may call a constraint now.
    pub(super) in_body: Rc<Cell<bool>>,
    interrupt: Arc<AtomicBool>,

    /// By relation, whether this phase can remove its facts.
    pub(super) is_removable: Vec<bool>,
    pub(super) blocked_by: FxHashMap<FactId, Vec<Blocked>>,
    pub(super) unblocked: Vec<VecDeque<Blocked>>,
    pub(super) fired: FxHashSet<(usize, Chosen)>,
}

impl<'a> Parser<'a> {
    /// `machine` holds the grammar's program, and any foreign predicates that it calls.
    pub fn new(grammar: Arc<Grammar>, mut machine: Machine<'a>) -> Self {
        define_distances(&mut machine);
        let mut store = Store::new(grammar.relations().map(|relation| relation.arity));
        let attaching = grammar
            .relations()
            .enumerate()
            .flat_map(|(position, relation)| {
                relation.nodes.iter().map(move |&at| Key {
                    relation: position,
                    positions: vec![at],
                })
            });
        let keys = grammar.indexes.by_value.iter().cloned().chain(attaching);
        let by_value = keys.map(|key| ValueIndex::new(key, &mut store)).collect();
        let registers = grammar
            .productions
            .iter()
            .map(|rule| rule.production.variables.len())
            .max();
        let mut parser = Self {
            values: grammar.values.clone(),
            budget: None,
            machine,
            store,
            by_value,
            by_place: grammar
                .indexes
                .by_place
                .iter()
                .cloned()
                .map(PlaceIndex::new)
                .collect(),
            registers: vec![Value::default(); registers.unwrap_or(0)],
            effects: Vec::new(),
            gathered: Vec::new(),
            passed: 0,
            in_body: Rc::default(),
            interrupt: Arc::default(),

            is_removable: Vec::new(),
            blocked_by: FxHashMap::default(),
            unblocked: grammar
                .productions
                .iter()
                .map(|_| VecDeque::new())
                .collect(),
            fired: FxHashSet::default(),
            grammar: grammar.clone(),
        };
        for fact in &grammar.declarations.facts {
            parser.add(fact.term.root());
        }
        parser
    }

    pub fn grammar(&self) -> &Arc<Grammar> {
        &self.grammar
    }

    /// The parse ends in [`Halt::Interrupted`] when `flag` is set.
    pub fn interrupt_on(&mut self, flag: Arc<AtomicBool>) {
        self.machine.interrupt_on(flag.clone());
        self.interrupt = flag;
    }

    pub fn run(mut self) -> Derivation {
        let grammar = self.grammar.clone();
        for relation in grammar.relations() {
            let in_body = self.in_body.clone();
            self.machine.define_foreign(&relation.name, relation.arity, move |goal| match in_body.get() {
                true => Ok([Term::atom("true")]),
                false => Err(ForeignError::other(&format!(
                    "{goal} is a constraint, which a guard may have only directly in `\\+` or findall/3"
                ))),
            });
        }
        self.budget
            .get_or_insert(FIRINGS + FIRINGS_A_TERMINAL * self.store.count());
        let starts = grammar.declarations.phases.iter().map(|&(_, first)| first);
        let bounds: Vec<usize> = [0]
            .into_iter()
            .chain(starts)
            .chain([grammar.productions.len()])
            .collect();
        let outcome = bounds
            .windows(2)
            .try_for_each(|pair| self.run_phase(&grammar, pair[0]..pair[1]));
        Derivation::new(
            grammar,
            self.values,
            self.store,
            outcome.err().map(|halt| *halt),
        )
    }

    /// Forgets the last phase, and notes which facts these rules can remove.
    fn begin_phase(&mut self, grammar: &Grammar, rules: &[Compiled]) {
        let embeds = rules
            .iter()
            .flat_map(|rule| &rule.body)
            .any(|step| matches!(step.action, Action::Embed(..)));
        self.is_removable = grammar
            .relations()
            .map(|relation| embeds && !relation.nodes.is_empty())
            .collect();
        for head in rules
            .iter()
            .flat_map(|rule| &rule.production.heads[rule.production.kept..])
        {
            self.is_removable[head.relation] = true;
        }
        self.blocked_by.clear();
        self.fired.clear();
    }

    fn run_phase(&mut self, grammar: &Grammar, phase: Range<usize>) -> Result<(), Box<Halt>> {
        let rules = &grammar.productions[phase.clone()];
        self.begin_phase(grammar, rules);
        // For each head, how many of its relation's facts have had their turn.
        let mut tried: Vec<Vec<usize>> =
            rules.iter().map(|rule| vec![0; rule.plans.len()]).collect();
        let first_searches: Vec<Vec<_>> = rules
            .iter()
            .map(|rule| rule.plans.iter().map(|plan| first_search(plan)).collect())
            .collect();
        let (mut at, mut roomy_until) = (0, 0);
        while let Some(rule) = rules.get(at) {
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(Box::new(Halt::Interrupted));
            }
            if self.store.firings.len() >= roomy_until {
                self.by_value
                    .iter_mut()
                    .for_each(|index| index.make_room(&self.store));
                roomy_until = self.store.firings.len() + FIRINGS_BETWEEN_GROWTHS;
            }
            let production = phase.start + at;
            let heads = &rule.production.heads;
            let firings = self.store.firings.len();
            let search = |active, chosen| Search {
                rule,
                production,
                active,
                chosen,
                in_body: false,
                blockers: None,
            };
            let untried = |head: usize| {
                self.store.members[heads[head].relation]
                    .get(tried[at][head])
                    .copied()
            };
            if let Some(Blocked { active, chosen, .. }) = self.unblocked[production].pop_front() {
                self.solve(&rule.plans[active], &mut search(active, chosen))?;
            } else if let Some(fact) = (0..heads.len()).filter_map(untried).min() {
                let relation = self.store.relation(fact);
                // Removed heads come first, so that of two equal facts the newer one is weeded.
                for head in (0..heads.len())
                    .rev()
                    .filter(|&head| heads[head].relation == relation)
                {
                    if tried[at][head].is_multiple_of(READ_AHEAD)
                        && let Some((index, key)) = &first_searches[at][head]
                    {
                        let next = &self.store.members[relation][tried[at][head]..];
                        self.by_value[*index].read_ahead(next, key, &self.store);
                    }
                    tried[at][head] += 1;
                    if self.store.is_alive(fact) {
                        let mut search = search(head, Chosen::new());
                        search.chosen.resize(heads.len(), FactId(NONE));
                        search.chosen[head] = fact;
                        self.solve(&rule.plans[head], &mut search)?;
                    }
                }
            } else {
                at += 1;
            }
            if self.store.firings.len() > firings {
                at = 0;
            }
        }
        Ok(())
    }
}
