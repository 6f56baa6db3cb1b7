//! Putting the clauses of some pools together in every way that has one size, and testing each program.

use fixedbitset::FixedBitSet;

use super::bench::{Bench, Clauses};
use super::interpreter::run;
use super::pool::{Member, Pool, Shelves};
use crate::induce::coverage::Verdict;

/// The most clauses of such a program, unless the bias says otherwise.
const MOST_CLAUSES: usize = 4;

pub fn most_clauses(bench: &Bench<'_>) -> usize {
    bench.bias.max_clauses.unwrap_or(MOST_CLAUSES)
}

/// An example, and how deep its proof may go.
#[derive(Clone, Copy)]
pub struct Trial {
    pub example: usize,
    pub deepest: usize,
}

/// Tests the programs of `size` literals, and leaves any that is the best so far on the bench.
pub fn try_programs(
    bench: &mut Bench<'_>,
    trials: &mut [Trial],
    target: &Pool,
    invented: Option<&Pool>,
    size: usize,
) {
    let stage = |pool, shelves, least| Stage {
        pool,
        shelves,
        least,
    };
    let mut stages = vec![
        stage(target, &target.stock.calling, 1),
        stage(target, &target.stock.plain, usize::from(invented.is_none())),
    ];
    if let Some(pool) = invented {
        stages.extend([
            stage(pool, &pool.stock.calling, 0),
            stage(pool, &pool.stock.plain, 1),
        ]);
    }
    let mut assembly = Assembly {
        bench,
        trials,
        stages,
        size,
        chosen: Vec::new(),
    };
    assembly.extend(0, 0, FIRST_PLACE, size, &FixedBitSet::new());
}

/// Where clauses are drawn from, and how many must be.
#[derive(Clone, Copy)]
struct Stage<'a> {
    pool: &'a Pool,
    shelves: &'a Shelves,
    least: usize,
}

/// The target's stages come first.
const TARGET_STAGES: usize = 2;
/// The length and the position of the first clause on any shelves.
const FIRST_PLACE: (usize, usize) = (1, 0);

struct Assembly<'a, 'task> {
    bench: &'a mut Bench<'task>,
    trials: &'a mut [Trial],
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
        let Some(&Stage {
            pool,
            shelves,
            least,
        }) = self.stages.get(stage)
        else {
            return if left == 0 {
                self.test(tolerance)
            };
        };
        if taken >= least && (stage + 1 != TARGET_STAGES || reach.count_ones(..) >= needed) {
            self.extend(stage + 1, 0, FIRST_PLACE, left, reach);
        }
        let owed = self.stages[stage + 1..]
            .iter()
            .map(|stage| stage.least)
            .sum::<usize>();
        let Some(spare) = most_clauses(self.bench).checked_sub(self.chosen.len() + 1 + owed) else {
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
        let target = self.stages[0].pool.language().head.relation;
        // Base cases were drawn last, and are tried first.
        let program: smallvec::SmallVec<[_; 4]> = self
            .chosen
            .iter()
            .rev()
            .map(|(_, member)| &member.procedure)
            .collect();
        if let Some(Stage { pool: invented, .. }) = self.stages.get(TARGET_STAGES) {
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
            let Trial { example, deepest } = self.trials[turn];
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
        let target = self.stages[0].pool.language().head.relation;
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
