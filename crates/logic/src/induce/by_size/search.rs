//! The loop over sizes, and what is said of its result.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::Task;
use super::bench::{Bench, Clauses, DEAR};
use super::bias::Signature;
use super::bodies::Bodies;
use super::directions::infer_directions;
use super::language::{Language, Word};
use super::programs::Programs;
use super::rules::Rules;
use crate::induce::coverage::{Tester, Verdict};
use crate::induce::literal::{Body, Literal};
use crate::induce::relations::{Relations, most_general};
use crate::induce::solver::{INFERENCES, Solver};
use crate::induce::value::Tuple;
use crate::induce::{Blocked, Learned, Outcome, Rule};
use crate::syntax::Term;

/// The work that choosing among the rules may take while more are still to come.
const EFFORT: u64 = 2_000_000;

/// The fewest literals in which two invented predicates can be of use.
const TWO_INVENTIONS: usize = 9;

pub fn learn(task: &Task, is_noisy: bool, stop: &Arc<AtomicBool>) -> Learned {
    let bias = &task.bias;
    let mut relations = Relations::new(Solver::new(&task.background, INFERENCES, stop));
    let template = |signature: &Signature| most_general(&signature.name, signature.types.len());
    let target = Word {
        relation: relations.declare_learned(&template(&bias.head), []),
        signature: bias.head.clone(),
        is_learned: true,
    };
    let word = |signature: &Signature| Word {
        relation: relations.declare(&template(signature)),
        signature: signature.clone(),
        is_learned: false,
    };
    let mut words: Vec<_> = bias.body.iter().map(word).collect();
    let examples = task.positives.iter().chain(&task.negatives);
    let mut rows: Vec<Tuple> = examples
        .filter_map(|example| relations.values.intern_all(example.root().args()))
        .collect();
    infer_directions(&mut relations, &target, &rows, &mut words);
    if !is_noisy {
        // One covered negative refutes a rule, and in a sorted file they tend to stand together.
        fastrand::Rng::with_seed(1).shuffle(&mut rows[task.positives.len()..]);
    }

    let (positives, error_cost) = (task.positives.len(), if is_noisy { 1 } else { DEAR });
    let mut bench = Bench {
        bias,
        constraints: bias.constraints.clone(),
        examples: [&task.positives, &task.negatives],
        relations,
        tester: Tester::new(bias.head.types.len(), &rows, Verdict::is_covered),
        positives,
        error_cost,
        best: Clauses::Plain(Vec::new()),
        best_cost: positives * error_cost,
        bytes: 0,
        has_doubts: false,
        not_implied: FxHashSet::default(),
    };
    let mut programs = Programs::new(&mut bench, &target, &words);
    let mut bodies = Bodies::new(Language::new(target, words, bias.max_vars), &bench, true);
    let mut rules = Rules::new(&bench);
    let outcome = search(&mut bench, &mut bodies, &mut rules, &mut programs).err();
    // The last choice is a greedy one if the search was stopped, and otherwise takes what it needs.
    rules.combine(&mut bench, u64::MAX);
    let outcome = outcome.or(bench.check().err()).unwrap_or(Outcome::Proved);
    conclude(bench, &bodies.language.head_literal(), outcome)
}

fn search(
    bench: &mut Bench<'_>,
    bodies: &mut Bodies,
    rules: &mut Rules,
    programs: &mut Programs,
) -> Result<(), Outcome> {
    for size in 2.. {
        let has_rules = !bodies.is_exhausted()
            && bodies.length() + 2 == size
            && !rules.is_pointless(bench, size);
        if has_rules {
            bodies.grow(bench, rules)?;
            rules.combine(bench, EFFORT);
        }
        if size <= programs.largest(bench) && size < bench.best_cost {
            programs.try_all(bench, size)?;
        } else if !has_rules {
            break;
        }
        rules.tighten(bench, size + 1);
    }
    Ok(())
}

fn conclude(mut bench: Bench<'_>, head: &Literal, outcome: Outcome) -> Learned {
    bench.relations.solver.stop_on(Arc::default());
    let rules = match std::mem::replace(&mut bench.best, Clauses::Plain(Vec::new())) {
        Clauses::Plain(bodies) => bodies
            .iter()
            .map(|body| plain_rule(&mut bench, head, &body.iter().collect()))
            .collect(),
        Clauses::Linked(theory) => {
            let solved = |clause: &Term| {
                Rule::solved(
                    &mut bench.relations.solver,
                    clause,
                    &theory,
                    bench.examples,
                    u32::MAX,
                )
            };
            theory.iter().map(solved).collect()
        }
    };
    let warnings = Vec::from_iter(bench.relations.solver.warning());
    let mut learned = Learned {
        rules,
        outcome,
        blocked: Vec::new(),
        warnings,
    };
    let could_invent_more =
        bench.bias.invention && bench.bias.max_clauses.is_none_or(|most| most > 2);
    if outcome == Outcome::Proved && could_invent_more && bench.best_cost > TWO_INVENTIONS {
        learned.outcome = Outcome::Finished;
        learned.warnings.push(
            "not proved smallest: programs that invent two predicates are not searched".into(),
        );
    }
    if !bench.is_noisy() || learned.rules.is_empty() {
        learned.blocked = blocked(&bench, &learned);
    }
    learned
}

fn plain_rule(bench: &mut Bench<'_>, head: &Literal, body: &Body<'_>) -> Rule {
    // Without noise, a rule is known to cover no negative.
    let mut covered = FixedBitSet::with_capacity(bench.tester.count());
    covered.insert_range(..bench.tracked());
    bench
        .tester
        .narrow(&mut bench.relations, body, &mut covered);
    let mut sides = bench
        .examples
        .map(|side| FixedBitSet::with_capacity(side.len()));
    for example in covered.ones() {
        match example.checked_sub(bench.positives) {
            None => sides[0].insert(example),
            Some(negative) => sides[1].insert(negative),
        }
    }
    let [positives, negatives] = sides;
    Rule {
        clause: bench.relations.clause(head, body),
        positives,
        negatives,
    }
}

fn blocked(bench: &Bench<'_>, learned: &Learned) -> Vec<Blocked> {
    let ([covered, _], bias) = (learned.covered(), bench.bias);
    let uncovered: Vec<_> = (0..bench.positives)
        .filter(|&positive| !covered.contains(positive))
        .collect();
    if uncovered.is_empty() {
        return Vec::new();
    }
    let negatives: FxHashSet<_> = (bench.positives..bench.tester.count())
        .map(|position| bench.tester.example(position))
        .collect();
    let (conflicting, others) = uncovered
        .iter()
        .partition(|&&positive| negatives.contains(bench.tester.example(positive)));
    let limits = format!(
        "max_vars({}) and max_body({})",
        bias.max_vars, bias.max_body
    );
    let cause = match learned.outcome {
        Outcome::Stopped | Outcome::OutOfMemory => "the search ended before one was found".into(),
        _ if bias.max_clauses == Some(learned.rules.len()) => {
            format!("blocked by max_clauses({}), {limits}", learned.rules.len())
        }
        _ if bench.is_noisy() => {
            format!("within {limits}, no rule saves more errors than it has literals")
        }
        _ => format!("blocked by {limits}, or by a wrong label, which --noisy allows"),
    };
    let groups = [
        (conflicting, "it is also a negative".to_owned()),
        (others, cause),
    ];
    let group = |(positives, cause): (Vec<usize>, String)| {
        (!positives.is_empty()).then_some(Blocked { positives, cause })
    };
    groups.into_iter().filter_map(group).collect()
}
