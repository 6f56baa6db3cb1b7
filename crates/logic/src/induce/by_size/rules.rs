//! Programs whose clauses call only the background: collects the useful rules, and combines them.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::bench::{Bench, Best, Clauses, Flaw, Standing};
use super::demand::{Demand, Partners};
use super::idle::has_idle_literal;
use super::language::{AtomId, Language};
use super::prices::Prices;
use super::probe::{Candidate, Judge};
use super::tradeoff::{can_trade_off, trade_off};
use crate::induce::coverage::Verdict;
use crate::induce::join::best_order;
use crate::induce::literal::{Literal, WIDEST};
use crate::induce::theory::{Chooser, Offer};

/// How many of the rules that cover a positive are compared with a candidate.
const RIVALS: usize = 32;
/// The work that choosing among the rules may take while more are still to come.
const EFFORT: u64 = 200_000;
/// About what a rule takes for each of its literals. Its cover is kept twice.
const BYTES_A_LITERAL: usize = 64;

pub struct Entry {
    body: Vec<Literal>,
    positives: usize,
    /// Its literals, plus the cost of the negatives that it covers.
    cost: usize,
    flaw: Flaw,
    /// It has lost a positive only to the budget of a proof.
    has_doubt: bool,
}

pub struct Rules {
    offers: Vec<Offer>,
    entries: Vec<Entry>,
    covers: FxHashSet<(FixedBitSet, usize, bool)>,
    /// By positive, the rules that cover it, those that gain most first.
    rivals: Vec<Vec<usize>>,
    /// By size, the positives that a rule must cover to be part of a better program.
    least: Vec<usize>,
    /// By size, what the rest of such a program could be, where all that is known.
    partners: Vec<Option<Partners>>,
    /// The rules of the best combination.
    chosen: Vec<usize>,
    prices: Option<Prices>,
}

impl Rules {
    pub fn new(bench: &Bench<'_>, best_cost: usize) -> Self {
        let mut rules = Self {
            offers: Vec::new(),
            entries: Vec::new(),
            covers: FxHashSet::default(),
            rivals: vec![Vec::new(); bench.positives],
            least: Vec::new(),
            partners: Vec::new(),
            chosen: Vec::new(),
            prices: None,
        };
        rules.tighten(bench, best_cost, 1);
        rules
    }

    /// Enters a good combination or, if `is_last`, the best, if that is the best program so far.
    pub fn combine(&mut self, bench: &Bench<'_>, standing: &mut Standing, is_last: bool) {
        let doubted = self.entries.iter().filter(|entry| entry.has_doubt);
        standing.doubt = doubted
            .map(|entry| entry.body.len() + 1)
            .fold(standing.doubt, usize::min);
        let most = bench.bias.max_clauses.unwrap_or(usize::MAX);
        let chooser = Chooser::new(&self.offers, most, bench.positives);
        let (all, scale) = (bench.positives as f64, bench.error_cost as f64);
        let (counts, is_stopped) = (bench.examples.map(<[_]>::len), || bench.check().is_err());
        let trades_off = is_last
            && bench.is_noisy()
            && most == usize::MAX
            && can_trade_off(&self.offers, counts);
        let effort = if is_last && !trades_off {
            u64::MAX
        } else {
            EFFORT
        };
        let choice = chooser.best(all - standing.best.cost as f64 / scale, effort, &is_stopped);
        let cost = |chosen: &[usize]| ((all - chooser.worth(chosen)) * scale).round() as usize;
        let traded = (trades_off && !choice.is_proved && !is_stopped()).then(|| {
            let to_beat = choice.offers.as_deref().map_or(standing.best.cost, cost);
            trade_off(&self.offers, counts, to_beat, &is_stopped)
        });
        let Some(mut chosen) = traded.flatten().or(choice.offers) else {
            return;
        };
        let cost = cost(&chosen);
        chosen.sort_by_key(|&offer| (usize::MAX - self.entries[offer].positives, offer));
        let clause = |&offer: &usize| {
            (
                self.entries[offer].body.clone(),
                self.offers[offer].covers.clone(),
            )
        };
        standing.best = Best {
            clauses: Clauses::Plain(chosen.iter().map(clause).collect()),
            cost,
            flaw: chosen
                .iter()
                .map(|&offer| self.entries[offer].flaw)
                .max()
                .unwrap_or_default(),
        };
        self.chosen = chosen;
    }

    fn sized_covers(&self) -> impl Iterator<Item = (&FixedBitSet, usize)> {
        (self.offers.iter().zip(&self.entries))
            .map(|(offer, entry)| (&offer.covers, entry.body.len() + 1))
    }

    /// Sets prices on the positives, if the known rules cover them all without noise. Returns whether it did.
    pub fn set_prices(&mut self, bench: &Bench<'_>, best_cost: usize) -> bool {
        let is_covered = |rivals: &Vec<usize>| !rivals.is_empty();
        if best_cost < bench.error_cost && self.rivals.iter().all(is_covered) {
            self.prices = Some(Prices::new(
                &Vec::from_iter(self.sized_covers()),
                bench.positives,
                best_cost,
            ));
        }
        self.prices.is_some()
    }

    /// If so, what the prices have ruled out must be tried again.
    pub fn have_beaten_prices(&self) -> bool {
        (self.prices.as_ref()).is_some_and(|prices| {
            self.sized_covers()
                .any(|(cover, size)| prices.are_beaten_by(cover, size))
        })
    }

    /// Works out what a further rule must cover, given that all smaller than `unknown` are known.
    pub fn tighten(&mut self, bench: &Bench<'_>, best_cost: usize, unknown: usize) {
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
                let room = best_cost.checked_sub(size + others + 1)?;
                Some(all.saturating_sub(reach + room / error_cost))
            };
            let needed = reach.iter().enumerate().filter_map(needed).min();
            needed.unwrap_or(usize::MAX).max(size / error_cost + 1)
        };
        self.least = (0..=WIDEST + 1).map(least).collect();
        let partners = |size: usize| {
            let room = best_cost
                .checked_sub(size + 1)
                .filter(|&room| room < unknown && !bench.is_noisy())?;
            Partners::new(self.sized_covers(), room, all)
        };
        self.partners = (0..=bench.bias.max_body + 1).map(partners).collect();
    }

    /// Whether no rule of this size or more can be part of a better program.
    pub fn is_pointless(&self, bench: &Bench<'_>, size: usize) -> bool {
        self.least[size] > bench.positives
    }

    /// Whether known rules can stand in for any of `size` literals that covers part of `cover`.
    fn is_outdone(&self, bench: &Bench<'_>, cover: &FixedBitSet, size: usize) -> bool {
        let rivals = cover.minimum().and_then(|first| self.rivals.get(first));
        bench.bias.max_clauses.is_none() && self.is_replaceable(bench, cover, size)
            || rivals.into_iter().flatten().any(|&rival| {
                size.checked_sub(self.entries[rival].cost)
                    .is_some_and(|room| {
                        let missed = cover
                            .difference(&self.offers[rival].covers)
                            .take_while(|&example| example < bench.positives);
                        { missed }.nth(room / bench.error_cost).is_none()
                    })
            })
    }

    /// Whether some of the chosen rules cover all the positives of `cover` at a cost of at most `room`.
    fn is_replaceable(&self, bench: &Bench<'_>, cover: &FixedBitSet, room: usize) -> bool {
        let Some(first) = cover.minimum().filter(|&first| first < bench.positives) else {
            return true;
        };
        self.chosen.iter().any(|&rule| {
            let covers = &self.offers[rule].covers;
            covers.contains(first)
                && room
                    .checked_sub(self.entries[rule].cost)
                    .is_some_and(|room| {
                        let mut rest = cover.clone();
                        rest.difference_with(covers);
                        self.is_replaceable(bench, &rest, room)
                    })
        })
    }
}

/// The rule with its cover as Prolog would find it, and how many negatives are in that.
fn examine(bench: &mut Bench<'_>, candidate: &Candidate<'_>) -> (Entry, FixedBitSet, usize) {
    let (language, mut cover) = (candidate.clause.language, candidate.cover.clone());
    let body = best_order(
        &bench.relations,
        &language.literals(candidate.clause.body),
        language.arity(),
    );
    let (positives, count) = (bench.positives, bench.tester.count());
    let (mut flaw, mut has_doubt, mut untracked) = (Flaw::None, false, 0);
    let mut note = |example: usize, verdict: Verdict| {
        if example < positives {
            has_doubt |= verdict == Verdict::OutOfSteps;
        } else {
            flaw = flaw.max(verdict.into());
        }
        if example < cover.len() {
            cover.set(example, verdict.is_covered());
        } else {
            untracked += usize::from(verdict.is_covered());
        }
        true
    };
    // So far its parts were tested apart, and a call that went wrong was guessed at.
    if !bench.relations.are_tables(&body) {
        let examples = candidate
            .cover
            .ones()
            .take_while(|&example| example < positives)
            .chain(positives..count);
        bench
            .tester
            .scan(&mut bench.relations, &body, examples, &mut note);
    }
    for &(position, example) in &bench.open {
        let clause = bench.relations.clause(&language.head_literal(), &body);
        note(
            position,
            bench.relations.solver.prove_by(&clause, &[], example, 1),
        );
    }
    let negatives = cover.count_ones(positives..) + untracked;
    let entry = Entry {
        positives: cover.count_ones(..positives),
        cost: body.len() + 1 + negatives,
        body: body.into_iter().cloned().collect(),
        flaw,
        has_doubt,
    };
    (entry, cover, negatives)
}

impl Judge for Rules {
    type Find = (Entry, FixedBitSet);
    const PLACES: usize = 1;
    const STANDS_ALONE: bool = true;

    fn demand(&self, _: &Language, _: &[AtomId], size: usize) -> Demand<'_> {
        Demand {
            positives: self.least[size],
            prices: self.prices.as_ref().map(|prices| (prices, size)),
            partners: self.partners.get(size).and_then(Option::as_ref),
        }
    }

    fn judge(
        &self,
        bench: &mut Bench<'_>,
        candidate: &mut Candidate<'_>,
    ) -> (Option<Self::Find>, bool) {
        let (clause, cover) = (candidate.clause, candidate.cover);
        let (size, positives) = (clause.body.len() + 1, cover.count_ones(..bench.positives));
        if self.is_outdone(bench, cover, size) {
            return (None, false);
        }
        let negatives = if bench.is_noisy() {
            cover.count_ones(bench.positives..)
        } else {
            candidate.first_negative = bench.first_negative(
                &clause.language.literals(clause.body),
                candidate.first_negative,
            );
            if candidate.first_negative < bench.tester.count() {
                positives
            } else {
                0
            }
        };
        // A rule must pay for its own literals and errors.
        let error_cost = bench.error_cost;
        let pays = |negatives| positives * error_cost > size + negatives * error_cost;
        let mut find = None;
        if pays(negatives)
            && bench.is_range_restricted(clause.language, &clause.shape)
            && bench.constraints.allow_alone(clause)
        {
            let (entry, cover, negatives) = examine(bench, candidate);
            // A further literal would cost as much as it could save.
            let is_final = negatives * error_cost <= 1 && !entry.has_doubt;
            find = (negatives == 0 || bench.is_noisy()).then_some((entry, cover));
            if is_final {
                return (find, false);
            }
        }
        let lives = clause.body.len() < bench.bias.max_body
            && self
                .demand(clause.language, clause.body, size + 1)
                .spare(cover, bench.positives)
                .is_some()
            && !self.is_outdone(bench, cover, size + 1)
            && !has_idle_literal(bench, clause, candidate.suspects);
        (find, lives)
    }

    fn keep(&mut self, bench: &mut Bench<'_>, (entry, covers): Self::Find) {
        let size = entry.body.len() + 1;
        if !self.covers.insert((covers.clone(), size, entry.has_doubt)) {
            return;
        }
        self.entries.push(entry);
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
}
