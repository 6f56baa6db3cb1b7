//! Finding the cheapest theory, by running the top-down search on ever costlier kinds of clause.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::conditions::{Condition, WORD_BITS};
use super::picture::Picture;
use super::vocabulary::DRAWING;
use crate::logic::engine::{LoadError, Program};
use crate::logic::induce::relations::Relations;
use crate::logic::induce::theory::{Offer, choose};
use crate::logic::induce::top_down::{Mode, Settings, Task};
use crate::logic::syntax::{Term, TermRef, portray_clause};

/// The predicate that is learned, of one drawing.
pub const TARGET: &str = "positive";
/// The most parts and the most tests in one clause.
pub const MOST: usize = 3;
/// The clauses that one run of the search may try, over all its seeds.
const NODES: usize = 30_000;
/// However many seeds share them, each may try this many.
const LEAST_NODES: usize = 200;
/// What it costs to say that a picture is a positive unless a clause holds of it.
const NEGATION_BITS: f64 = 0.5;
/// So many bits weigh as much as one example, so cover comes first.
const BITS_AN_EXAMPLE: f64 = 100.0;
/// A theory has no more clauses, so in a large set each has to cover one in so many positives.
const MOST_CLAUSES: usize = 20;
/// One label in so many may be wrong.
const LABELS_AN_ERROR: usize = 100;

/// Clauses about [`TARGET`] whose goals are conditions.
#[derive(Clone, Debug)]
pub struct Theory {
    pub clauses: Vec<Term>,
    /// The clauses say what is not a positive.
    pub is_negated: bool,
    errors: usize,
    bits: f64,
}

/// A kind of clause: so many parts of some types, and so many tests of them.
struct Scope<'a> {
    kinds: Vec<&'a str>,
    parts: usize,
    tests: usize,
    least_bits: f64,
}

/// The clauses found so far for the positives or, if negated, for the negatives.
struct Side {
    is_negated: bool,
    task: Task,
    clauses: Vec<(Term, FixedBitSet, f64)>,
    offers: Vec<Offer>,
}

struct Search<'a> {
    conditions: &'a [Condition],
    /// Every run asks much the same of the pictures.
    relations: Relations,
    best: Theory,
    /// So few errors are as good as none.
    tolerated: usize,
}

/// The theory with the fewest errors that was found, and of those the one of fewest bits.
pub fn cheapest_theory(
    facts: &Program,
    conditions: &[Condition],
    pictures: &[&Picture],
    negates: bool,
) -> Result<Theory, LoadError> {
    let mut background = facts.clone();
    background.consult_text("the conditions", &definitions(conditions))?;
    let negations = [false].into_iter().chain(negates.then_some(true));
    let mut sides: Vec<Side> = negations
        .map(|is_negated| Side::new(&background, pictures, is_negated))
        .collect();
    let mut search = Search {
        conditions,
        relations: sides[0].task.relations(&Arc::default()),
        best: sides[0].theory(),
        tolerated: pictures.len() / LABELS_AN_ERROR,
    };
    for scope in scopes(conditions) {
        sides
            .iter_mut()
            .for_each(|side| search.explore(&scope, side));
    }
    Ok(search.best)
}

/// The clauses that define `conditions`.
pub fn definitions<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> String {
    let clauses = conditions.into_iter().filter_map(Condition::definition);
    clauses
        .map(|clause| portray_clause(clause.root()))
        .collect()
}

/// The condition that `goal` calls.
pub fn called<'a>(conditions: &'a [Condition], goal: TermRef<'_>) -> &'a Condition {
    let found = conditions
        .iter()
        .find(|condition| condition.head.root().functor() == goal.functor());
    found.expect("the search only uses the modes that it was given")
}

pub fn example(picture: &Picture) -> Term {
    Term::compound(TARGET, [Term::atom(&picture.id)])
}

pub fn head_pattern() -> Term {
    Term::compound(TARGET, [Term::compound("+", [Term::atom(DRAWING)])])
}

fn mode(pattern: &Term) -> Mode {
    Mode::new(usize::MAX, pattern.root()).expect("a condition has a few typed slots")
}

/// Every kind of clause, the cheapest first. The last mixes all types.
fn scopes(conditions: &[Condition]) -> Vec<Scope<'_>> {
    let scope = |kinds, parts, tests, bits: f64| Scope {
        kinds,
        parts,
        tests,
        least_bits: parts as f64 * bits + tests as f64 * WORD_BITS,
    };
    let mut scopes: Vec<Scope> = (1..=MOST)
        .map(|tests| scope(vec![DRAWING], 0, tests, 0.0))
        .collect();
    let mut all = IndexSet::from([DRAWING]);
    for opening in conditions.iter().filter(|condition| condition.introduces()) {
        let kinds: Vec<&str> = opening
            .slots
            .iter()
            .filter_map(|slot| slot.kind())
            .filter(|&kind| kind != DRAWING)
            .collect();
        all.extend(&kinds);
        for parts in 1..=MOST {
            let tests = usize::from(parts > 1)..=MOST;
            scopes.extend(tests.map(|tests| scope(kinds.clone(), parts, tests, opening.bits)));
        }
    }
    scopes.sort_by(|one, other| one.least_bits.total_cmp(&other.least_bits));
    scopes.push(scope(all.into_iter().collect(), 2, MOST, 2.0));
    scopes
}

impl Scope<'_> {
    fn admits(&self, condition: &Condition) -> bool {
        let mut kinds = condition.slots.iter().filter_map(|slot| slot.kind());
        kinds.all(|kind| self.kinds.contains(&kind) || (kind == DRAWING && condition.introduces()))
    }
}

impl Search<'_> {
    /// No theory of more bits can beat the best.
    fn ceiling(&self) -> f64 {
        if self.best.errors <= self.tolerated {
            self.best.bits
        } else {
            f64::INFINITY
        }
    }

    /// Runs the search again and again, each time without the dearest test that it last used.
    fn explore(&mut self, scope: &Scope, side: &mut Side) {
        let mut dearest = f64::INFINITY;
        loop {
            let room = self.ceiling() - side.own_bits();
            let limit = dearest.min(room - scope.least_bits + WORD_BITS);
            let is_open = |condition: &&Condition| {
                scope.admits(condition) && (condition.introduces() || condition.bits < limit)
            };
            let open: Vec<&Condition> = self.conditions.iter().filter(is_open).collect();
            // More parts than one are only worth having if something relates them.
            let is_test = |condition: &&Condition| {
                !condition.introduces() && condition.slots.len() >= scope.parts.min(2)
            };
            if room <= scope.least_bits || (scope.tests > 0 && !open.iter().any(is_test)) {
                return;
            }
            let most_clauses = (room / scope.least_bits) as usize;
            let (used, is_whole) = side.learn(
                scope,
                &open,
                most_clauses,
                self.conditions,
                &mut self.relations,
            );
            let theory = side.theory();
            let merit = |theory: &Theory| (theory.errors.max(self.tolerated), theory.bits);
            if merit(&theory) < merit(&self.best) {
                self.best = theory;
            }
            if !is_whole || used <= WORD_BITS {
                return;
            }
            dearest = used;
        }
    }
}

impl Side {
    fn new(background: &Program, pictures: &[&Picture], is_negated: bool) -> Self {
        let examples = |wanted: bool| {
            let side = pictures
                .iter()
                .filter(|picture| (picture.is_positive != is_negated) == wanted);
            side.map(|picture| example(picture)).collect()
        };
        let task = Task {
            background: background.clone(),
            heads: vec![mode(&head_pattern())],
            positives: examples(true),
            negatives: examples(false),
            ..Task::default()
        };
        Self {
            is_negated,
            task,
            clauses: Vec::new(),
            offers: Vec::new(),
        }
    }

    fn own_bits(&self) -> f64 {
        if self.is_negated { NEGATION_BITS } else { 0.0 }
    }

    /// Gains the clauses of one run. Gives the bits of their dearest condition, and whether they
    /// cover all the positives.
    fn learn(
        &mut self,
        scope: &Scope,
        open: &[&Condition],
        most_clauses: usize,
        all: &[Condition],
        relations: &mut Relations,
    ) -> (f64, bool) {
        let positives = self.task.positives.len();
        self.task.modes = open
            .iter()
            .map(|condition| mode(&condition.pattern()))
            .collect();
        self.task.settings = Settings {
            layers: 1 + scope.parts.min(1) + usize::from(scope.kinds.len() > 1),
            clause_length: 1 + scope.parts + scope.tests,
            new_variables: scope.parts,
            nodes: (NODES / positives.max(1)).max(LEAST_NODES),
            min_positives: positives.div_ceil(most_clauses.clamp(1, MOST_CLAUSES)),
            noise: self.task.negatives.len() / LABELS_AN_ERROR,
            keeps_seeds: false,
            ..Settings::default()
        };
        let learned = self.task.learn_with(relations);
        let (is_whole, mut dearest) = (learned.covered()[0].count_ones(..) == positives, 0.0_f64);
        for rule in learned.rules {
            let goals = rule.clause.root().head_and_body().1;
            let costs: Vec<f64> = goals
                .into_iter()
                .map(|goal| called(all, goal).bits)
                .collect();
            dearest = costs.iter().copied().fold(dearest, f64::max);
            let bits: f64 = costs.iter().sum();
            let cost = bits / BITS_AN_EXAMPLE + rule.negatives.count_ones(..) as f64;
            self.offers.push(Offer {
                covers: rule.positives,
                cost,
            });
            self.clauses.push((rule.clause, rule.negatives, bits));
        }
        (dearest, is_whole)
    }

    /// The best choice of the clauses so far.
    fn theory(&self) -> Theory {
        let (mut right, mut wrong) = (FixedBitSet::new(), FixedBitSet::new());
        let (mut clauses, mut bits) = (Vec::new(), self.own_bits());
        for chosen in choose(&self.offers, MOST_CLAUSES) {
            let (clause, negatives, own_bits) = &self.clauses[chosen];
            right.union_with(&self.offers[chosen].covers);
            wrong.union_with(negatives);
            clauses.push(clause.clone());
            bits += own_bits;
        }
        let errors = self.task.positives.len() - right.count_ones(..) + wrong.count_ones(..);
        Theory {
            clauses,
            is_negated: self.is_negated,
            errors,
            bits,
        }
    }
}
