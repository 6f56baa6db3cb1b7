//! Programs whose clauses call only the background: collects the useful rules, and combines them.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::bench::{Bench, Clauses};
use super::bodies::{Candidate, Judge};
use super::language::{AtomId, Atoms, Language};
use crate::induce::join::best_order;
use crate::induce::literal::{Literal, WIDEST};
use crate::induce::theory::{Chooser, Offer};

/// How many of the rules that cover a positive are compared with a candidate.
const RIVALS: usize = 32;
/// About what a rule takes for each of its literals. Its cover is kept twice.
const BYTES_A_LITERAL: usize = 64;

struct Entry {
    body: Vec<Literal>,
    positives: usize,
    /// Its literals, plus the cost of the negatives that it covers.
    cost: usize,
}

pub struct Rules {
    offers: Vec<Offer>,
    entries: Vec<Entry>,
    covers: FxHashSet<(FixedBitSet, usize)>,
    /// By positive, the rules that cover it, those that gain most first.
    rivals: Vec<Vec<usize>>,
    /// By size, the positives that a rule must cover to be part of a better program.
    least: Vec<usize>,
}

impl Rules {
    pub fn new(bench: &Bench<'_>) -> Self {
        let mut rules = Self {
            offers: Vec::new(),
            entries: Vec::new(),
            covers: FxHashSet::default(),
            rivals: vec![Vec::new(); bench.positives],
            least: Vec::new(),
        };
        rules.tighten(bench, 1);
        rules
    }

    /// Makes the best combination the bench's best program, if it is better. Returns whether
    /// `effort` was enough to be sure of the best.
    pub fn combine(&mut self, bench: &mut Bench<'_>, effort: u64) -> bool {
        let most = bench.bias.max_clauses.unwrap_or(usize::MAX);
        let chooser = Chooser::new(&self.offers, most, bench.positives);
        let (all, scale) = (bench.positives as f64, bench.error_cost as f64);
        let choice = chooser.best(all - bench.best_cost as f64 / scale, effort, &|| {
            bench.check().is_err()
        });
        if let Some(mut chosen) = choice.offers {
            bench.best_cost = ((all - chooser.worth(&chosen)) * scale).round() as usize;
            chosen.sort_by_key(|&offer| (usize::MAX - self.entries[offer].positives, offer));
            bench.best = Clauses::Plain(
                chosen
                    .iter()
                    .map(|&offer| self.entries[offer].body.clone())
                    .collect(),
            );
        }
        choice.is_proved
    }

    /// Works out what a further rule must cover, given that all smaller than `unknown` are known.
    pub fn tighten(&mut self, bench: &Bench<'_>, unknown: usize) {
        let (all, error_cost) = (bench.positives, bench.error_cost);
        // By their total size, the most positives that other rules could cover.
        let mut reach = vec![0; unknown];
        for entry in self
            .entries
            .iter()
            .filter(|entry| entry.body.len() + 1 < unknown)
        {
            let size = entry.body.len() + 1;
            reach[size] = entry.positives.max(reach[size]);
        }
        for size in 1..unknown {
            reach[size] = (0..size)
                .map(|part| reach[part] + reach[size - part])
                .fold(reach[size - 1], usize::max);
        }
        reach.push(all);
        reach.truncate(if bench.bias.max_clauses == Some(1) {
            1
        } else {
            usize::MAX
        });
        let least = |size: usize| {
            let needed = |(others, &reach): (usize, &usize)| {
                let room = bench.best_cost.checked_sub(size + others + 1)?;
                Some(all.saturating_sub(reach + room / error_cost))
            };
            let needed = reach.iter().enumerate().filter_map(needed).min();
            needed.unwrap_or(usize::MAX).max(size / error_cost + 1)
        };
        self.least = (0..=WIDEST + 1).map(least).collect();
    }

    /// Whether no rule of this size or more can be part of a better program.
    pub fn is_pointless(&self, bench: &Bench<'_>, size: usize) -> bool {
        self.least[size] > bench.positives
    }

    /// Whether a known rule can stand in for any of `size` literals that covers part of `cover`.
    fn is_outdone(&self, bench: &Bench<'_>, cover: &FixedBitSet, size: usize) -> bool {
        let rivals = cover.minimum().and_then(|first| self.rivals.get(first));
        rivals.into_iter().flatten().any(|&rival| {
            size.checked_sub(self.entries[rival].cost)
                .is_some_and(|room| {
                    let missed = cover
                        .difference(&self.offers[rival].covers)
                        .take_while(|&example| example < bench.positives);
                    { missed }.nth(room / bench.error_cost).is_none()
                })
        })
    }

    fn add(&mut self, bench: &mut Bench<'_>, candidate: &Candidate<'_>, negatives: usize) {
        let (language, mut covers) = (candidate.clause.language, candidate.cover.clone());
        let body = best_order(
            &bench.relations,
            &language.literals(candidate.clause.body),
            language.arity(),
        );
        if bench.has_doubts {
            let positives = candidate
                .cover
                .ones()
                .take_while(|&example| example < bench.positives);
            bench.tester.scan(
                &mut bench.relations,
                &body,
                positives,
                |example, verdict| {
                    covers.set(example, verdict.is_covered());
                    true
                },
            );
        }
        let size = body.len() + 1;
        if bench.check().is_err() || !self.covers.insert((covers.clone(), size)) {
            return;
        }
        let positives = covers.count_ones(..bench.positives);
        self.entries.push(Entry {
            body: body.into_iter().cloned().collect(),
            positives,
            cost: size + negatives,
        });
        let gain = |&rule: &usize| {
            (self.entries[rule].positives * bench.error_cost) as i64
                - self.entries[rule].cost as i64
        };
        let new = self.offers.len();
        for rivals in covers
            .ones()
            .take_while(|&example| example < bench.positives)
        {
            let rivals = &mut self.rivals[rivals];
            if rivals.len() < RIVALS || gain(&rivals[RIVALS - 1]) < gain(&new) {
                rivals.insert(
                    rivals.partition_point(|rival| gain(rival) >= gain(&new)),
                    new,
                );
                rivals.truncate(RIVALS);
            }
        }
        bench.bytes += 2 * size_of_val(covers.as_slice()) + BYTES_A_LITERAL * size;
        self.offers.push(Offer {
            covers,
            cost: size as f64 / bench.error_cost as f64,
        });
    }

    fn has_idle_literal(bench: &mut Bench<'_>, candidate: &Candidate<'_>) -> bool {
        let (language, body) = (candidate.clause.language, candidate.clause.body);
        !bench.constraints.demands_literals
            && candidate
                .suspects
                .iter()
                .any(|&(position, first_negative)| {
                    let mut rest = Atoms::from_slice(body);
                    let atom = rest.remove(position);
                    first_negative == candidate.first_negative
                        && bench.is_implied(
                            language,
                            &language.callable(&rest, language.head_inputs()),
                            atom,
                        )
                })
    }
}

impl Judge for Rules {
    const PLACES: usize = 1;

    fn least_cover(&self, _: &Language, body: &[AtomId]) -> usize {
        self.least[body.len() + 1]
    }

    fn judge(&mut self, bench: &mut Bench<'_>, candidate: &mut Candidate<'_>) -> bool {
        let (clause, cover) = (candidate.clause, candidate.cover);
        let (size, positives) = (clause.body.len() + 1, cover.count_ones(..bench.positives));
        if self.is_outdone(bench, cover, size) {
            return false;
        }
        let negatives = if bench.is_noisy() {
            cover.count_ones(bench.positives..)
        } else {
            candidate.first_negative = bench.first_negative(
                &clause.language.literals(clause.body),
                candidate.first_negative,
            );
            if candidate.first_negative < bench.tester.count() {
                bench.positives
            } else {
                0
            }
        };
        // A rule must pay for its own literals and errors.
        let pays = positives * bench.error_cost > size + negatives * bench.error_cost;
        if pays
            && bench.is_range_restricted(clause.language, &clause.shape)
            && bench.constraints.allow(&[clause])
        {
            self.add(bench, candidate, negatives);
            // A further literal would cost as much as it could save.
            if negatives * bench.error_cost <= 1 && !bench.has_doubts {
                return false;
            }
        }
        positives >= self.least[size + 1]
            && !self.is_outdone(bench, cover, size + 1)
            && !Self::has_idle_literal(bench, candidate)
    }
}
