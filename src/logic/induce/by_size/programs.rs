//! Programs with recursion or an invented predicate. They are tested whole, the smallest first.

use fixedbitset::FixedBitSet;

use super::bench::{Bench, Clauses};
use super::bias::{Signature, Type};
use super::interpreter::run;
use super::language::{Language, Word};
use super::pool::{Member, Pool, Shelves};
use crate::logic::induce::Outcome;
use crate::logic::induce::coverage::Verdict;
use crate::logic::induce::literal::first;
use crate::logic::induce::relations::most_general;
use crate::logic::syntax::Term;

/// The most clauses of such a program, unless the bias says otherwise.
const MOST_CLAUSES: usize = 4;

const WIDEST_INVENTION: usize = 3;

/// How deep calls may nest: a little more than the example is large, up to what the stack bears.
const SPARE_DEPTH: usize = 16;
const DEEPEST: usize = 500;

/// The programs that invent one predicate with a given signature, or none.
struct Family {
    target: Pool,
    invented: Option<Pool>,
}

pub struct Programs {
    families: Vec<Family>,
    /// Each example and how deep its proof may go. The last to refute a program moves to the front.
    trials: Vec<(usize, usize)>,
}

/// The signatures that an invented predicate could have.
fn inventions(bench: &Bench<'_>, words: &[Word]) -> Vec<Signature> {
    let is_taken = |name: &str| {
        name == bench.bias.head.name
            || (1..=WIDEST_INVENTION)
                .any(|arity| bench.relations.solver.program().defines(name, arity))
    };
    let name = (1..)
        .map(|number| format!("inv{number}"))
        .find(|name| !is_taken(name))
        .unwrap_or_default();
    let signatures = || {
        words
            .iter()
            .map(|word| &word.signature)
            .chain([&bench.bias.head])
    };
    let widest = signatures()
        .map(|signature| signature.types.len())
        .max()
        .unwrap_or(0);
    let is_directed = signatures().any(|signature| signature.inputs.is_some());
    let kinds = Type::from(bench.bias.type_count > 0)..=bench.bias.type_count as Type;
    let (mut inventions, mut tuples) = (Vec::new(), vec![Vec::new()]);
    for arity in 1..=widest.min(WIDEST_INVENTION).min(bench.bias.max_vars) {
        let longer = |tuple: &Vec<Type>| {
            kinds
                .clone()
                .map(|kind| [tuple.as_slice(), &[kind]].concat())
                .collect::<Vec<_>>()
        };
        tuples = tuples.iter().flat_map(longer).collect();
        for (types, inputs) in tuples.iter().flat_map(|types| {
            (if is_directed { 1 } else { arity }..=arity).map(move |inputs| (types, inputs))
        }) {
            // Any other order of the arguments would give the same programs.
            if types[..inputs].is_sorted() && types[inputs..].is_sorted() {
                let inputs = is_directed.then_some(first(inputs));
                inventions.push(Signature {
                    name: name.clone(),
                    types: types.clone(),
                    inputs,
                    banned: Vec::new(),
                });
            }
        }
    }
    inventions
}

impl Programs {
    pub fn new(bench: &mut Bench<'_>, target: &Word, words: &[Word]) -> Self {
        let bias = bench.bias;
        let pool = |bench: &Bench<'_>, head: &Word, invented: Option<&Word>| {
            let learned = invented.into_iter().chain(bias.recursion.then_some(head));
            let language = Language::new(
                head.clone(),
                words.iter().chain(learned).cloned().collect(),
                bias.max_vars,
            );
            Pool::new(language, bench, head.relation == target.relation)
        };
        let mut families = Vec::from_iter(bias.recursion.then(|| Family {
            target: pool(bench, target, None),
            invented: None,
        }));
        for signature in if bias.invention {
            inventions(bench, words)
        } else {
            Vec::new()
        } {
            let relation = bench
                .relations
                .declare_learned(&most_general(&signature.name, signature.types.len()), []);
            let invented = Word {
                signature,
                relation,
                is_learned: true,
            };
            families.push(Family {
                target: pool(bench, target, Some(&invented)),
                invented: Some(pool(bench, &invented, None)),
            });
        }
        // Facts can chain as far as there are facts, and a number can count down to nothing.
        let facts = words
            .iter()
            .map(|word| bench.relations.expected_answers(word.relation, 0))
            .sum::<f64>() as usize;
        let depth = |position: usize| {
            let args = bench
                .tester
                .example(position)
                .iter()
                .map(|&arg| bench.relations.values.term(arg));
            let example = Term::list(args);
            let numbers = example
                .root()
                .subterms()
                .filter_map(|part| part.as_integer());
            let largest = numbers
                .map(i64::unsigned_abs)
                .max()
                .unwrap_or(0)
                .min(DEEPEST as u64) as usize;
            (SPARE_DEPTH + facts + largest + example.root().subterms().count()).min(DEEPEST)
        };
        let examples = 0..if families.is_empty() {
            0
        } else {
            bench.tester.count()
        };
        Self {
            trials: examples.map(depth).enumerate().collect(),
            families,
        }
    }

    /// The size of the largest program.
    pub fn largest(&self, bench: &Bench<'_>) -> usize {
        let clauses = bench.bias.max_clauses.unwrap_or(MOST_CLAUSES);
        if self.families.is_empty() || clauses < 2 {
            0
        } else {
            clauses.saturating_mul(bench.bias.max_body + 1)
        }
    }

    /// Tests the programs of `size` literals, for as long as one could be the best.
    pub fn try_all(&mut self, bench: &mut Bench<'_>, size: usize) -> Result<(), Outcome> {
        for family in &mut self.families {
            if size >= bench.best_cost {
                break;
            }
            for pool in std::iter::once(&mut family.target).chain(&mut family.invented) {
                pool.fill(bench, size.saturating_sub(2))?;
            }
            let (target, invented) = (&family.target, family.invented.as_ref());
            let mut stages = vec![
                (target, &target.stock.calling, 1),
                (target, &target.stock.plain, usize::from(invented.is_none())),
            ];
            stages.extend(
                invented.into_iter().flat_map(|pool| {
                    [(pool, &pool.stock.calling, 0), (pool, &pool.stock.plain, 1)]
                }),
            );
            let mut assembly = Assembly {
                bench,
                trials: &mut self.trials,
                stages,
                size,
                chosen: Vec::new(),
            };
            assembly.extend(0, 0, (1, 0), size, &FixedBitSet::new());
            bench.check()?;
        }
        Ok(())
    }
}

/// Where clauses are drawn from, and how many must be. The target's come first.
type Stage<'a> = (&'a Pool, &'a Shelves, usize);

const TARGET_STAGES: usize = 2;

struct Assembly<'a, 'task> {
    bench: &'a mut Bench<'task>,
    trials: &'a mut Vec<(usize, usize)>,
    stages: Vec<Stage<'a>>,
    size: usize,
    chosen: Vec<(&'a Pool, &'a Member)>,
}

impl Assembly<'_, '_> {
    /// How many examples a better program may misjudge, if there can be one of this size.
    fn tolerance(&self) -> Option<usize> {
        let room = self.bench.best_cost.checked_sub(self.size + 1)?;
        Some(if self.bench.is_noisy() { room } else { 0 })
    }

    /// Adds `left` more literals in every way. `taken` clauses have come from this stage, and the
    /// next is at or after `from`, a length and a position. `reach` bounds the cover so far.
    fn extend(
        &mut self,
        stage: usize,
        taken: usize,
        from: (usize, usize),
        left: usize,
        reach: &FixedBitSet,
    ) {
        let Some(tolerance) = self.tolerance() else {
            return;
        };
        let needed = self.bench.positives.saturating_sub(tolerance);
        let Some(&(pool, shelves, least)) = self.stages.get(stage) else {
            return if left == 0 {
                self.test(tolerance)
            };
        };
        if taken >= least && (stage + 1 != TARGET_STAGES || reach.count_ones(..) >= needed) {
            self.extend(stage + 1, 0, (1, 0), left, reach);
        }
        let owed = self.stages[stage + 1..]
            .iter()
            .map(|stage| stage.2)
            .sum::<usize>();
        let Some(spare) = self
            .bench
            .bias
            .max_clauses
            .unwrap_or(MOST_CLAUSES)
            .checked_sub(self.chosen.len() + 1 + owed)
        else {
            return;
        };
        for (length, shelf) in shelves.iter().enumerate().skip(from.0) {
            let Some(after) = left
                .checked_sub(length + 1)
                .filter(|&after| after >= 2 * owed)
            else {
                break;
            };
            if after == 1 || after > 0 && spare + owed == 0 {
                continue;
            }
            let start = if length == from.0 { from.1 } else { 0 };
            for (position, member) in shelf.iter().enumerate().skip(start) {
                if after == 0 && reach.union_count(&member.cover) < needed {
                    continue;
                }
                if self.bench.check().is_err() {
                    return;
                }
                self.chosen.push((pool, member));
                let wider = (after > 0 || stage < TARGET_STAGES).then(|| reach | &member.cover);
                self.extend(
                    stage,
                    taken + 1,
                    (length, position + 1),
                    after,
                    wider.as_ref().unwrap_or(reach),
                );
                self.chosen.pop();
            }
        }
    }

    fn test(&mut self, tolerance: usize) {
        let target = self.stages[0].0.language().head.relation;
        // Base cases were drawn last, and are tried first.
        let program: smallvec::SmallVec<[_; 4]> = self
            .chosen
            .iter()
            .rev()
            .map(|(_, member)| &member.procedure)
            .collect();
        if let Some((invented, ..)) = self.stages.get(TARGET_STAGES) {
            let invented = invented.language().head.relation;
            let mut callers = self
                .chosen
                .iter()
                .filter(|(pool, _)| pool.language().head.relation == target);
            if !callers.any(|(_, member)| member.procedure.calls(invented)) {
                return;
            }
        }
        let Bench {
            relations,
            tester,
            positives,
            ..
        } = &mut *self.bench;
        let mut errors = 0;
        for turn in 0..self.trials.len() {
            let (example, deepest) = self.trials[turn];
            let verdict = run(
                relations,
                &program,
                target,
                tester.example(example),
                deepest,
            );
            errors += usize::from(is_wrong(verdict, example < *positives));
            if errors > tolerance {
                return self.trials[..=turn].rotate_right(1);
            }
        }
        self.confirm(tolerance);
    }

    /// Has the last word from the constraints and the solver, and keeps a program that passes.
    fn confirm(&mut self, tolerance: usize) {
        let target = self.stages[0].0.language().head.relation;
        let mut chosen = self.chosen.clone();
        chosen.reverse();
        chosen.sort_by_key(|(pool, _)| pool.language().head.relation != target);
        let described: Vec<_> = chosen
            .iter()
            .map(|(pool, member)| pool.describe(member))
            .collect();
        if !self.bench.constraints.allow(&described) {
            return;
        }
        let Bench {
            relations,
            examples,
            positives,
            ..
        } = &mut *self.bench;
        let clause = |(pool, member): &(&Pool, &Member)| {
            relations.clause(
                &pool.language().head_literal(),
                &pool.language().literals(&member.body),
            )
        };
        let theory: Vec<_> = chosen.iter().map(clause).collect();
        let mut errors = 0;
        for (position, example) in examples.iter().copied().flatten().enumerate() {
            let mut verdicts = theory
                .iter()
                .map(|rule| relations.solver.prove_by(rule, &theory, example, u32::MAX));
            let verdict = verdicts
                .find(|verdict| verdict.is_not_failed())
                .unwrap_or(Verdict::Failed);
            errors += usize::from(is_wrong(verdict, position < *positives));
            if errors > tolerance || relations.solver.is_stopped() {
                return;
            }
        }
        self.bench.best_cost = self.size + errors * self.bench.error_cost;
        self.bench.best = Clauses::Linked(theory);
    }
}

fn is_wrong(verdict: Verdict, is_positive: bool) -> bool {
    if is_positive {
        !verdict.is_covered()
    } else {
        verdict.is_not_failed()
    }
}
