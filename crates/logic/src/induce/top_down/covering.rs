//! The outer loop: pick a positive, add the best clause for it, and set aside what that covers.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::Task;

use super::context::Context;
use super::hooks::Hooks;
use super::sample::random_examples;
use super::search::Found;
use super::seeker::{Attempt, Seeker, attempt, attempt_ahead};
use super::settings::{Evaluation, Seeding};
use super::target::{Side, Target};
use crate::induce::coverage::{Verdict, everything};
use crate::induce::literal::{Arg, Body, Literal};
use crate::induce::relations::Relations;
use crate::induce::{Blocked, Learned, Outcome, Rule};

/// Sampling is repeatable.
const SEED: u64 = 1;
/// Other threads join in after this long, so that a small task never pays for their copies.
const ALONE: Duration = Duration::from_millis(10);

struct Covering<'a> {
    task: &'a Task,
    context: Context<'a>,
    relations: &'a mut Relations,
    helpers: Vec<Seeker<'a>>,
    /// What the next seeds will give, unless a clause is added first.
    ahead: VecDeque<Attempt>,
    /// A call went wrong while looking ahead.
    expects_mishap: bool,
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
        settings,
        examples,
        theory: Vec::new(),
        uncovered: everything(task.positives.len()),
    };
    let mut covering = Covering {
        task,
        context,
        relations,
        helpers: Vec::new(),
        ahead: VecDeque::new(),
        expects_mishap: false,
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
        let (seeding, sample_size) = (
            self.context.settings.seeding,
            self.context.settings.sample_size,
        );
        let mut untried = everything(self.task.positives.len());
        if let Seeding::One(seed) = seeding {
            untried = untried.ones().filter(|&other| other == seed).collect();
        }
        let (start, mut has_failed) = (Instant::now(), false);
        loop {
            if seeding != Seeding::Every {
                untried.intersect_with(&self.context.uncovered);
            }
            let mut seeds: Vec<_> = untried.ones().collect();
            if sample_size > 0 && seeding != Seeding::Every {
                random.shuffle(&mut seeds);
                seeds.truncate(sample_size);
            } else if self.ahead.is_empty()
                && (has_failed || seeding == Seeding::Every)
                && start.elapsed() > ALONE
            {
                self.look_ahead(&seeds);
            }
            let Some(&first) = seeds.first() else {
                return Outcome::Finished;
            };
            seeds.truncate(if seeding == Seeding::Every {
                1
            } else {
                sample_size.max(1)
            });
            let Attempt {
                best,
                limits,
                was_cut_short,
            } = (self.ahead.pop_front()).unwrap_or_else(|| {
                attempt(&self.context, self.relations, &mut self.targets, &seeds)
            });
            self.was_cut_short |= was_cut_short;
            let is_stopped = self.relations.solver.is_stopped();
            let (uncovered, rules) = (self.context.uncovered.count_ones(..), self.rules.len());
            if let Some((target, found)) = &best {
                self.add(*target, found);
            }
            // A seed stays for as long as it gives clauses, since a lazy one need not cover it.
            let is_spent = self.context.uncovered.count_ones(..) == uncovered;
            if is_spent || matches!(seeding, Seeding::Every | Seeding::One(_)) {
                untried.remove(first);
            }
            if is_spent && !is_stopped && self.context.uncovered.contains(first) {
                self.give_up(first, &limits);
            }
            has_failed = self.rules.len() == rules;
            if !has_failed && !self.are_seeds_independent() {
                self.ahead.clear();
            }
            if is_stopped {
                return Outcome::Stopped;
            }
        }
    }

    /// Whether a seed's clause is the same whatever the theory so far.
    fn are_seeds_independent(&self) -> bool {
        let mut usages = self.targets.iter().flat_map(|target| &target.body);
        self.context.settings.seeding == Seeding::Every
            && !self.context.hooks.constrains
            && !usages.any(|usage| usage.is_recursive)
    }

    /// Tries the next seeds on all threads, on the guess that they too will add no clause.
    fn look_ahead(&mut self, seeds: &[usize]) {
        let is_warned = self.relations.solver.has_mishap();
        if rayon::current_num_threads() == 1 || self.expects_mishap && !is_warned {
            return;
        }
        let are_independent = self.are_seeds_independent();
        self.helpers
            .resize_with(rayon::current_num_threads() - 1, || Seeker {
                relations: self.relations.clone(),
                targets: self.targets.clone(),
            });
        let mut seekers = vec![(&mut *self.relations, self.targets.as_mut_slice())];
        seekers.extend(
            (self.helpers.iter_mut())
                .map(|helper| (&mut helper.relations, helper.targets.as_mut_slice())),
        );
        let attempts = attempt_ahead(&self.context, &mut seekers, seeds, are_independent);
        self.expects_mishap =
            !is_warned && seekers.iter().any(|seeker| seeker.0.solver.has_mishap());
        if self.expects_mishap {
            // The warning names the first such call, which only a search in order can tell.
            self.relations.forget_answers();
            let sides = self.targets.iter_mut().flat_map(|target| &mut target.sides);
            sides.for_each(|side| side.tester.forget());
        } else {
            self.ahead = attempts.into();
        }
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
        let stop = self.relations.solver.stop_on(Arc::default());
        self.count_and_add(target, found);
        self.relations.solver.stop_on(stop);
    }

    /// The covers are reported, so no stop may cut their counting short.
    fn count_and_add(&mut self, target: usize, found: &Found) {
        let Context {
            theory,
            uncovered,
            settings,
            ..
        } = &mut self.context;
        let relations = &mut *self.relations;
        let body: Body = found.body.iter().collect();
        let clause = relations.clause(&found.head, &body);
        if theory.contains(&clause) {
            return;
        }
        if found.is_recursive {
            let nothing = FixedBitSet::new;
            self.rules.push(Rule {
                clause,
                positives: nothing(),
                negatives: nothing(),
            });
        } else {
            let [positives, mut negatives] = self.judges[target].each_mut().map(|side| {
                let mut covered = side.unifying(&found.head);
                side.tester.narrow(relations, &body, &mut covered);
                covered
            });
            negatives.extend(self.judges[target][1].open_cover(
                &mut relations.solver,
                &clause,
                &self.task.negatives,
            ));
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
        let mut warnings = Vec::from_iter(self.relations.solver.warning());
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
