//! The outer loop: pick a positive, add the best clause for it, and set aside what that covers.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::Task;
use super::bottom::saturate;
use super::context::Context;
use super::hooks::Hooks;
use super::sample::random_examples;
use super::search::{Found, best_clause};
use super::settings::Evaluation;
use super::target::{Side, Target};
use crate::induce::coverage::{Verdict, everything};
use crate::induce::literal::{Arg, Body, Literal};
use crate::induce::relations::Relations;
use crate::induce::{Blocked, Learned, Outcome, Rule};

/// Sampling is repeatable.
const SEED: u64 = 1;

struct Covering<'a> {
    task: &'a Task,
    context: Context<'a>,
    targets: Vec<Target<'a>>,
    /// By target, the task's own examples, of which only proved ones count.
    judges: Vec<[Side; 2]>,
    /// Those without recursion come first, so that Prolog tries them first.
    rules: Vec<Rule>,
    plain_rules: usize,
    /// The positives that gave no clause, and why.
    failed: IndexMap<usize, String>,
    was_cut_short: bool,
}

pub fn learn(task: &Task, relations: &mut Relations) -> Learned {
    let mut settings = task.settings.clone();
    let mut random = fastrand::Rng::with_seed(SEED);
    let stand_ins;
    let mut examples = [task.positives.as_slice(), &task.negatives];
    if settings.evaluation == Evaluation::PositivesOnly {
        stand_ins = random_examples(relations, task, &mut random);
        (examples[1], settings.noise) = (&stand_ins, usize::MAX);
    }
    let targets = (task.heads.iter())
        .map(|head| Target::new(relations, task, head, examples))
        .collect();
    let judge = |head| {
        [&task.positives, &task.negatives]
            .map(|side| Side::new(relations, head, side, Verdict::is_covered))
    };
    let judges = task.heads.iter().map(judge).collect();
    let context = Context {
        hooks: Hooks::of(&relations.solver),
        relations,
        settings,
        examples,
        theory: Vec::new(),
        uncovered: everything(task.positives.len()),
    };
    let mut covering = Covering {
        task,
        context,
        targets,
        judges,
        rules: Vec::new(),
        plain_rules: 0,
        failed: IndexMap::new(),
        was_cut_short: false,
    };
    let outcome = covering.run(&mut random);
    covering.conclude(outcome)
}

impl Covering<'_> {
    fn run(&mut self, random: &mut fastrand::Rng) -> Outcome {
        let mut untried = everything(self.task.positives.len());
        loop {
            untried.intersect_with(&self.context.uncovered);
            let mut seeds: Vec<_> = untried.ones().collect();
            if self.context.settings.sample_size > 0 {
                random.shuffle(&mut seeds);
            }
            seeds.truncate(self.context.settings.sample_size.max(1));
            let Some(&first) = seeds.first() else {
                return Outcome::Finished;
            };
            let mut limits = BTreeSet::new();
            let mut best: Option<(usize, Found)> = None;
            for seed in seeds {
                for target in 0..self.targets.len() {
                    let rival = best.as_ref().map(|best| &best.1);
                    best = self
                        .search(target, seed, rival, &mut limits)
                        .map(|found| (target, found))
                        .or(best);
                }
            }
            let is_stopped = self.context.relations.solver.is_stopped();
            let uncovered = self.context.uncovered.count_ones(..);
            if let Some((target, found)) = best {
                self.add(target, &found);
            }
            // A seed stays for as long as it gives clauses, since a lazy one need not cover it.
            if self.context.uncovered.count_ones(..) == uncovered && !is_stopped {
                untried.remove(first);
                self.give_up(first, &limits);
            }
            if is_stopped {
                return Outcome::Stopped;
            }
        }
    }

    fn search(
        &mut self,
        target: usize,
        seed: usize,
        rival: Option<&Found>,
        limits: &mut BTreeSet<&'static str>,
    ) -> Option<Found> {
        let (context, target) = (&mut self.context, &mut self.targets[target]);
        if !target.sides[0].fitting.contains(seed) {
            return None;
        }
        let bottom = saturate(context.relations, target, seed, context.settings.layers);
        self.was_cut_short |= bottom.is_cut_short;
        limits.extend(bottom.has_deeper_layers.then_some("i"));
        limits.extend(
            bottom
                .entries
                .is_empty()
                .then_some("the modes, which say nothing of it"),
        );
        let seed_merit = context.settings.keeps_seeds.then(|| context.seed_merit());
        best_clause(
            context,
            target,
            bottom,
            rival.map(|rival| rival.merit).or(seed_merit),
            limits,
        )
    }

    fn give_up(&mut self, seed: usize, limits: &BTreeSet<&str>) {
        let fitting = self
            .targets
            .iter()
            .position(|target| target.sides[0].fitting.contains(seed));
        let Some(target) = fitting else {
            self.failed.insert(seed, "no head mode fits".into());
            return;
        };
        let mut cause = match Vec::from_iter(limits.iter().copied()).join(", ") {
            limits if limits.is_empty() => {
                "no clause scores better than the example alone".to_owned()
            }
            limits => format!("blocked by {limits}"),
        };
        let (settings, merit) = (&self.context.settings, self.context.seed_merit());
        if settings.keeps_seeds && settings.min_positives <= 1 && merit.score >= settings.min_score
        {
            cause += "; kept as a fact";
            let values = self.targets[target].sides[0].tester.example(seed);
            let args = values.iter().copied().map(Arg::Constant).collect();
            let head = Literal {
                relation: self.targets[target].head.relation,
                args,
            };
            self.add(
                target,
                &Found {
                    head,
                    body: Vec::new(),
                    is_recursive: false,
                    merit,
                },
            );
        }
        self.failed.insert(seed, cause);
    }

    fn add(&mut self, target: usize, found: &Found) {
        let stop = self.context.relations.solver.stop_on(Arc::default());
        self.count_and_add(target, found);
        self.context.relations.solver.stop_on(stop);
    }

    /// The covers are reported, so no stop may cut their counting short.
    fn count_and_add(&mut self, target: usize, found: &Found) {
        let Context {
            relations,
            theory,
            uncovered,
            settings,
            ..
        } = &mut self.context;
        let body: Body = found.body.iter().collect();
        let clause = relations.clause(&found.head, &body);
        if found.is_recursive {
            let nothing = FixedBitSet::new;
            self.rules.push(Rule {
                clause,
                positives: nothing(),
                negatives: nothing(),
            });
        } else {
            let [positives, negatives] = self.judges[target].each_mut().map(|side| {
                let mut covered = side.unifying(&found.head);
                side.tester.narrow(relations, &body, &mut covered);
                covered
            });
            self.rules.insert(
                self.plain_rules,
                Rule {
                    clause,
                    positives,
                    negatives,
                },
            );
            self.plain_rules += 1;
        }
        *theory = self.rules.iter().map(|rule| rule.clause.clone()).collect();
        let examples = [self.task.positives.as_slice(), &self.task.negatives];
        for rule in &mut self.rules[self.plain_rules..] {
            *rule = Rule::solved(
                &mut relations.solver,
                &rule.clause,
                theory,
                examples,
                settings.depth,
            );
        }
        self.rules
            .iter()
            .for_each(|rule| uncovered.difference_with(&rule.positives));
    }

    fn conclude(self, outcome: Outcome) -> Learned {
        let mut blocked = IndexMap::<String, Vec<usize>>::new();
        let general = || {
            self.rules
                .iter()
                .filter(|rule| !rule.clause.root().is_ground())
        };
        for (seed, cause) in self.failed {
            if !general().any(|rule| rule.positives.contains(seed)) {
                blocked.entry(cause).or_default().push(seed);
            }
        }
        let mut warnings = Vec::from_iter(self.context.relations.solver.warning());
        if self.was_cut_short {
            warnings.push(
                "a bottom clause was too large and was cut short; lower i or the recalls".into(),
            );
        }
        let blocked = blocked
            .into_iter()
            .map(|(cause, positives)| Blocked { positives, cause })
            .collect();
        Learned {
            rules: self.rules,
            outcome,
            blocked,
            warnings,
        }
    }
}
