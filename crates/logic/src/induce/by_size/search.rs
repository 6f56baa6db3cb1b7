//! The loop over sizes, and what is said of its result.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fixedbitset::FixedBitSet;

use super::Task;
use super::bench::{Bench, Best, Clauses, DEAR, Flaw, Standing};
use super::bias::Signature;
use super::bodies::Bodies;
use super::causes::blocked;
use super::constants::add_constants;
use super::directions::infer_directions;
use super::language::{Language, Word};
use super::programs::Programs;
use super::rules::Rules;
use super::workers::Workers;
use crate::induce::coverage::{Tester, Verdict};
use crate::induce::literal::{Body, Literal};
use crate::induce::relations::{Relations, most_general};
use crate::induce::solver::{INFERENCES, Solver};
use crate::induce::value::Tuple;
use crate::induce::{Examples, Learned, Outcome, Rule};
use crate::syntax::Term;

/// Fewer living bodies than this are sooner grown than priced.
const WORTH_PRICING: usize = 50;
/// The fewest literals in which two invented predicates can be of use.
const TWO_INVENTIONS: usize = 9;

pub fn learn(
    task: &Task,
    examples: Examples<'_>,
    is_noisy: bool,
    stop: &Arc<AtomicBool>,
) -> Learned {
    let (bias, positives) = (&task.bias, examples[0].len());
    let mut relations = Relations::new(Solver::new(&task.background, INFERENCES, stop));
    relations.solver.is_shared = true;
    let template = |signature: &Signature| most_general(&signature.name, signature.types.len());
    let word = |signature: &Signature, relation, is_learned| Word {
        signature: signature.clone(),
        relation,
        is_learned,
        constants: 0,
    };
    let target = word(
        &bias.head,
        relations.declare_learned(&template(&bias.head), []),
        true,
    );
    let mut words = Vec::from_iter(
        (bias.body.iter()).map(|used| word(used, relations.declare(&template(used)), false)),
    );
    let terms = Vec::from_iter(examples.into_iter().flatten());
    let row = |example: &&Term| {
        Tuple::from_iter(
            example
                .root()
                .args()
                .map(|arg| relations.values.intern_instance(arg)),
        )
    };
    let rows = Vec::from_iter(terms.iter().map(row));
    infer_directions(&mut relations, &target, &rows, &mut words);
    let has_all_constants =
        add_constants(&mut relations, &bias.head, &rows[..positives], &mut words);
    let mut order = Vec::from_iter(0..rows.len());
    if !is_noisy {
        // One covered negative refutes a rule, and in a sorted file they tend to stand together.
        fastrand::Rng::with_seed(1).shuffle(&mut order[positives..]);
    }
    let rows = Vec::from_iter(order.iter().map(|&position| rows[position].clone()));
    let placed = order.iter().map(|&position| terms[position]).enumerate();
    let mut bench = Bench {
        bias,
        constraints: bias.constraints.clone(),
        examples,
        relations,
        tester: Tester::new(bias.head.types.len(), &rows, Verdict::is_covered),
        positives,
        error_cost: if is_noisy { 1 } else { DEAR },
        open: placed
            .filter(|(_, example)| example.variables().len() > 0)
            .collect(),
        bytes: 0,
        implications: Default::default(),
    };
    let nothing = Best {
        clauses: Clauses::Plain(Vec::new()),
        cost: positives * bench.error_cost,
        flaw: Flaw::None,
    };
    let mut search = Search {
        programs: Programs::new(&mut bench, &target, &words),
        bodies: Bodies::new(Language::new(target, words, bias), &bench, true),
        unpriced: None,
        rules: Rules::new(&bench, nothing.cost),
        standing: Standing {
            best: nothing,
            doubt: usize::MAX,
        },
        workers: Workers::new(),
        bench,
    };
    let cut_short = search.run().err();

    // The last choice is a greedy one if the search was stopped, and otherwise takes what it needs.
    search
        .rules
        .combine(&search.bench, &mut search.standing, true);
    let outcome = cut_short
        .or(search.bench.check().err())
        .unwrap_or_else(|| search.proof(has_all_constants));
    search.conclude(outcome)
}

struct Search<'a> {
    bench: Bench<'a>,
    workers: Workers<'a>,
    standing: Standing,
    bodies: Bodies,
    /// The bodies as they were when prices were first set, and the bytes then in use.
    unpriced: Option<(Bodies, usize)>,
    rules: Rules,
    programs: Programs,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Outcome> {
        for size in 2.. {
            let has_rules = self.list_rules(size)?;
            if size <= self.programs.largest(&self.bench) && size < self.standing.best.cost {
                (self.programs).try_all(
                    &mut self.bench,
                    &mut self.workers,
                    &mut self.standing,
                    size,
                )?;
            } else if !has_rules {
                break;
            }
        }
        Ok(())
    }

    /// Lists the useful rules of up to `size` literals, and combines them. Returns false if there can be no more.
    fn list_rules(&mut self, size: usize) -> Result<bool, Outcome> {
        while self.bodies.length() + 2 <= size {
            let best_cost = self.standing.best.cost;
            // Prices leave rules unlisted, so only those from before are all known.
            let listed = self
                .unpriced
                .as_ref()
                .map_or(&self.bodies, |saved| &saved.0);
            self.rules
                .tighten(&self.bench, best_cost, listed.length() + 2);
            if self.bodies.living() == 0
                || self
                    .rules
                    .is_pointless(&self.bench, self.bodies.length() + 2)
            {
                return Ok(false);
            }
            if self.unpriced.is_none()
                && self.bodies.living() > WORTH_PRICING
                && self.rules.set_prices(&self.bench, best_cost)
            {
                self.unpriced = Some((self.bodies.clone(), self.bench.bytes));
            }
            self.bodies
                .grow(&mut self.bench, &mut self.workers, &mut self.rules)?;
            self.rules.combine(&self.bench, &mut self.standing, false);
            if let Some((bodies, bytes)) = self
                .unpriced
                .as_ref()
                .filter(|_| self.rules.have_beaten_prices())
            {
                (self.bodies, self.bench.bytes) = (bodies.clone(), *bytes);
                self.rules.set_prices(&self.bench, self.standing.best.cost);
            }
        }
        Ok(true)
    }

    /// How much a search that has run to its end has shown.
    fn proof(&self, has_all_constants: bool) -> Outcome {
        let (bias, Standing { best, doubt }) = (self.bench.bias, &self.standing);
        let could_invent_more = bias.invention && bias.max_clauses.is_none_or(|most| most > 2);
        Outcome::Unproved(if best.flaw == Flaw::RunsOut {
            "on a negative, this program runs out of inferences before it ends"
        } else if *doubt < best.cost {
            "on a positive, a smaller program ran out of inferences before it ended"
        } else if !has_all_constants {
            "not every constant could be tried"
        } else if could_invent_more && best.cost > TWO_INVENTIONS {
            "programs that invent two predicates are not searched"
        } else {
            return Outcome::Proved;
        })
    }

    fn conclude(self, outcome: Outcome) -> Learned {
        let Self {
            mut bench,
            standing: Standing { best, .. },
            bodies,
            ..
        } = self;
        bench.relations.solver.stop_on(Arc::default());
        let head = bodies.language.head_literal();
        let rules = match &best.clauses {
            Clauses::Plain(rules) => (rules.iter())
                .map(|(body, cover)| plain_rule(&bench, &head, body, cover))
                .collect(),
            Clauses::Linked(theory) => {
                let solver = &mut bench.relations.solver;
                let solved =
                    |clause| Rule::solved(solver, clause, theory, bench.examples, u32::MAX);
                theory.iter().map(solved).collect()
            }
        };
        let mut warnings = Vec::from_iter(bench.relations.solver.warning());
        if best.flaw != Flaw::None {
            warnings.push(
                "the program throws or does not end on a negative, which counts as not covering it"
                    .into(),
            );
        }
        let mut learned = Learned {
            rules,
            outcome,
            blocked: Vec::new(),
            warnings,
        };
        if !bench.is_noisy() || learned.rules.is_empty() {
            learned.blocked = blocked(&bench, &bodies.language.words, &learned);
        }
        learned
    }
}

fn plain_rule(bench: &Bench<'_>, head: &Literal, body: &[Literal], cover: &FixedBitSet) -> Rule {
    let mut sides = bench
        .examples
        .map(|side| FixedBitSet::with_capacity(side.len()));
    for example in cover.ones() {
        match example.checked_sub(bench.positives) {
            None => sides[0].insert(example),
            Some(negative) => sides[1].insert(negative),
        }
    }
    let [positives, negatives] = sides;
    Rule {
        clause: bench.relations.clause(head, &body.iter().collect::<Body>()),
        positives,
        negatives,
    }
}
