//! What a match does when it fires, and which blocked matches that frees.

use super::Value;
use super::derivation::Halt;
use super::parser::{FIRINGS, Parser};
use super::search::{Chosen, Outcome, Search};
use super::store::{FactId, NONE};
use crate::induce::value::Tuple;

/// A grammar that does not end may also fire ever more slowly, on terms that grow. So its goals may
/// take only this many inferences and terms for each firing of the budget.
const WORK_A_FIRING: u64 = 30;
/// The production that fired most among this many last firings is blamed for a spent budget.
const RECENT_FIRINGS: usize = 1000;

/// What a body does, once all its goals have held.
pub enum Effect {
    Add(usize, Tuple),
    Embed(Value, Value),
}

/// A match that a negation blocked.
pub struct Blocked {
    pub production: usize,
    pub active: usize,
    pub chosen: Chosen,
}

impl Parser<'_> {
    pub(super) fn fire(&mut self, search: &mut Search) -> Outcome {
        let rule = search.rule;
        if rule.may_repeat
            && !self
                .fired
                .insert((search.production, search.chosen.clone()))
        {
            return Ok(true);
        }
        let budget = self.budget.unwrap_or(FIRINGS);
        if self.store.firings.len() >= budget {
            return Err(self.overspent(search, &format!("{budget} firings")));
        }
        let work = WORK_A_FIRING.saturating_mul(budget.max(FIRINGS) as u64);
        if self.passed + self.machine.inferences() > work {
            return Err(self.overspent(search, &format!("{work} steps of Prolog")));
        }
        search.in_body = true;
        let holds = self.solve(&rule.body, search)?;
        search.in_body = false;
        if !holds {
            let cause = format!("the body of the production {} failed", rule.production.name);
            let place =
                self.grammar
                    .error(rule.production.source, rule.production.span.clone(), cause);
            return Err(Box::new(Halt::Failed(place)));
        }
        self.store
            .begin_firing(search.production, false, &search.chosen);
        search.chosen[rule.production.kept..]
            .iter()
            .for_each(|&fact| self.remove(fact));
        let mut effects = std::mem::take(&mut self.effects);
        for effect in &effects {
            if let Effect::Add(relation, args) = effect {
                self.store.add(*relation, args);
            }
        }
        for effect in effects.drain(..) {
            if let Effect::Embed(old, new) = effect {
                self.embed(old, new, search.production);
            }
        }
        self.effects = effects;
        Ok(true)
    }

    /// Moves every fact that is attached to the node `old` over to `new`.
    fn embed(&mut self, old: Value, new: Value, production: usize) {
        let mut attached = Vec::new();
        let planned = self.grammar.indexes.by_value.len();
        for index in self.by_value[planned..].iter_mut().filter(|_| old != new) {
            let Some(mut cursor) = index.open(old.0, &mut self.store) else {
                continue;
            };
            while let Some(fact) = index.next(&mut cursor, FactId(NONE), &mut self.store) {
                if self.store.args(fact)[index.key.positions[0]] == old {
                    attached.push(fact);
                }
            }
        }
        attached.sort_unstable();
        attached.dedup();
        for fact in attached {
            let relation = self.store.relation(fact);
            let mut args = Tuple::from_slice(self.store.args(fact));
            for &at in &self.grammar.declarations.relations[relation].nodes {
                if args[at] == old {
                    args[at] = new;
                }
            }
            self.store.begin_firing(production, true, &[fact]);
            self.remove(fact);
            self.store.add(relation, &args);
        }
    }

    fn remove(&mut self, fact: FactId) {
        self.store.remove(fact);
        for blocked in self.blocked_by.remove(&fact).into_iter().flatten() {
            if blocked
                .chosen
                .iter()
                .all(|&fact| fact.0 == NONE || self.store.is_alive(fact))
            {
                self.unblocked[blocked.production].push_back(blocked);
            }
        }
    }

    /// Has the match so far tried again once `blocker` is gone.
    pub(super) fn retry_without(&mut self, blocker: FactId, search: &Search) {
        if self.is_removable[self.store.relation(blocker)] {
            self.blocked_by.entry(blocker).or_default().push(Blocked {
                production: search.production,
                active: search.active,
                chosen: search.chosen.clone(),
            });
        }
    }

    fn overspent(&self, search: &Search, budget: &str) -> Box<Halt> {
        let mut counts = vec![0; self.grammar.productions.len()];
        counts[search.production] = 1;
        for firing in self.store.firings.iter().rev().take(RECENT_FIRINGS) {
            counts[firing.production as usize] += 1;
        }
        let busiest = (0..counts.len()).max_by_key(|&at| counts[at]).unwrap_or(0);
        let production = &self.grammar.productions[busiest].production;
        let cause = format!(
            "the budget of {budget} is spent, and the production {} is still firing",
            production.name
        );
        Box::new(Halt::Overspent(self.grammar.error(
            production.source,
            production.span.clone(),
            cause,
        )))
    }
}
