//! Putting the clauses of some pools together in every way that has one size, and testing each program.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;

use super::bench::{Bench, Best, Clauses, Flaw, Standing};
use super::interpreter::run;
use super::pool::{Member, Pool, Shelves};
use super::workers::Workers;
use crate::induce::coverage::Verdict;

/// The most clauses of such a program, unless the bias says otherwise.
const MOST_CLAUSES: usize = 4;
/// The first clauses whose programs are tested at once.
const BATCH: usize = 64;
/// A program that has run out of steps on this many examples is left to the solver.
const PATIENCE: usize = 4;
/// After this many more, the solver stops looking for an example that refutes it.
const SOLVERS_PATIENCE: usize = 32;

pub fn most_clauses(bench: &Bench<'_>) -> usize {
    bench.bias.max_clauses.unwrap_or(MOST_CLAUSES)
}

/// An example, and how deep its proof may go.
#[derive(Clone, Copy)]
pub struct Trial {
    pub example: usize,
    pub deepest: usize,
}

/// Tests the programs of `size` literals, and enters any that is the best so far.
pub fn try_programs<'a>(
    bench: &mut Bench<'a>,
    workers: &mut Workers<'a>,
    standing: &mut Standing,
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
    let shelves = target
        .stock
        .calling
        .iter()
        .enumerate()
        .take(size.saturating_sub(2));
    let firsts = Vec::from_iter(
        shelves
            .flat_map(|(length, shelf)| (0..shelf.len()).map(move |position| (length, position))),
    );
    for batch in firsts.chunks(BATCH) {
        let results = workers.map(bench, batch, |bench, &(length, position)| {
            let member = &target.stock.calling[length][position];
            let mut assembly = Assembly {
                bench,
                trials: Cow::Borrowed(trials),
                stages: &stages,
                size,
                chosen: vec![(target, member)],
                to_beat: (standing.best.cost, standing.best.flaw),
                best: None,
                has_doubt: false,
            };
            if assembly.has_room(0, 1, size - length - 1) {
                assembly.extend(
                    0,
                    1,
                    (length, position + 1),
                    size - length - 1,
                    &member.cover,
                );
            }
            (
                assembly.best,
                assembly.has_doubt,
                assembly.trials[0].example,
            )
        });
        for (best, has_doubt, refuter) in results {
            if let Some(best) = best
                .filter(|best| (best.cost, best.flaw) < (standing.best.cost, standing.best.flaw))
            {
                standing.best = best;
            }
            if has_doubt {
                standing.doubt = standing.doubt.min(size);
            }
            if let Some(turn) = trials.iter().position(|trial| trial.example == refuter) {
                trials[..=turn].rotate_right(1);
            }
        }
        if bench.check().is_err() {
            return;
        }
    }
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
    trials: Cow<'a, [Trial]>,
    stages: &'a [Stage<'a>],
    size: usize,
    chosen: Vec<(&'a Pool, &'a Member)>,
    to_beat: (usize, Flaw),
    best: Option<Best>,
    /// A program has lost only by the budget of a proof.
    has_doubt: bool,
}

impl Assembly<'_, '_> {
    /// How many examples a better program may misjudge, if there can be one of this size.
    fn tolerance(&self) -> Option<usize> {
        let (cost, flaw) = self.to_beat;
        // Of two that cost the same, one that ends on every negative is better.
        let room = cost.checked_sub(self.size + usize::from(flaw == Flaw::None))?;
        Some(if self.bench.is_noisy() { room } else { 0 })
    }

    /// Whether a program that has this many clauses by `stage` can end with `left` more literals.
    fn has_room(&self, stage: usize, clauses: usize, left: usize) -> bool {
        let owed = self.stages[stage + 1..]
            .iter()
            .map(|stage| stage.least)
            .sum::<usize>();
        let most = most_clauses(self.bench);
        clauses + owed <= most && left >= 2 * owed && (left == 0 || left > 1 && clauses < most)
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
        for (length, shelf) in shelves.iter().enumerate().skip(from.0) {
            let Some(after) = left.checked_sub(length + 1) else {
                break;
            };
            if !self.has_room(stage, self.chosen.len() + 1, after) {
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
        let (mut errors, mut undecided) = (0, 0);
        for turn in 0..self.trials.len() {
            let Trial { example, deepest } = self.trials[turn];
            let verdict = run(
                relations,
                &program,
                target,
                tester.example(example),
                deepest,
            );
            undecided += usize::from(verdict == Verdict::OutOfSteps);
            errors += usize::from(is_wrong(verdict, example < *positives));
            if errors > tolerance {
                if turn > 0 {
                    self.trials.to_mut()[..=turn].rotate_right(1);
                }
                return;
            }
            if undecided == PATIENCE {
                break;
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
        let (mut errors, mut undecided, mut flaw) = (0, 0, Flaw::None);
        for (position, example) in examples.iter().copied().flatten().enumerate() {
            let verdict = relations.solver.prove_with(&theory, example);
            errors += usize::from(is_wrong(verdict, position < *positives));
            if position < *positives {
                undecided += usize::from(verdict == Verdict::OutOfSteps);
            } else {
                flaw = flaw.max(verdict.into());
            }
            if errors > tolerance || relations.solver.is_stopped() {
                return;
            }
            if undecided > tolerance + SOLVERS_PATIENCE {
                break;
            }
        }
        self.has_doubt |= undecided > 0;
        if errors + undecided > tolerance {
            return;
        }
        let cost = self.size + (errors + undecided) * self.bench.error_cost;
        if (cost, flaw) < self.to_beat {
            self.to_beat = (cost, flaw);
            self.best = Some(Best {
                clauses: Clauses::Linked(theory),
                cost,
                flaw,
            });
        }
    }
}

/// A proof that has run out of steps is neither right nor wrong.
fn is_wrong(verdict: Verdict, is_positive: bool) -> bool {
    verdict != Verdict::OutOfSteps && verdict.is_covered() != is_positive
}
