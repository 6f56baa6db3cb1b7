//! Which examples a clause covers.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::fingerprint::{fingerprint, ordered_fingerprint};
use super::join::Join;
use super::literal::{Literal, first, members, parts, select};
use super::relations::Relations;
use super::value::{Tuple, Value};

/// The most bits of remembered covers. Past it they are all forgotten.
const REMEMBERED_BITS: usize = 1 << 31;
/// About what an entry takes besides its two sets.
const BITS_AN_ENTRY: usize = 1024;

/// What testing one clause on one example showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Covered,
    Failed,
    /// Not a failure, so it never justifies pruning.
    OutOfSteps,
    /// The proof threw an exception.
    Raised,
}

impl Verdict {
    /// How a positive is judged.
    pub fn is_covered(self) -> bool {
        self == Self::Covered
    }

    /// How Aleph's search judges a negative: a clause must fail on it, and not loop or throw.
    pub fn is_not_failed(self) -> bool {
        self != Self::Failed
    }
}

impl From<bool> for Verdict {
    fn from(covered: bool) -> Self {
        if covered { Self::Covered } else { Self::Failed }
    }
}

/// The positions of the examples that `test` finds covered. The tests share the cores.
pub fn cover<Example: Sync>(
    examples: &[Example],
    test: impl Fn(&Example) -> Verdict + Sync,
) -> FixedBitSet {
    let verdicts: Vec<Verdict> = examples.par_iter().map(&test).collect();
    let mut covered = FixedBitSet::with_capacity(examples.len());
    covered.extend((0..examples.len()).filter(|&example| verdicts[example].is_covered()));
    covered
}

/// The examples that agree on some of the head's variables, and so on any body that reads only those.
#[derive(Clone)]
struct Grouping {
    group_of: Vec<u32>,
    /// By group: the last test that reached it, and its verdict.
    verdicts: Vec<(u64, Verdict)>,
}

/// What is known of the cover of one part. An example may be in neither set.
#[derive(Clone)]
struct Known {
    passed: FixedBitSet,
    failed: FixedBitSet,
}

/// Tests bodies on a list of examples, each given as the values of the head's variables.
#[derive(Clone)]
pub struct Tester {
    arity: usize,
    count: usize,
    values: Vec<Value>,
    /// Which verdicts count as covering.
    counts: fn(Verdict) -> bool,
    groupings: Vec<(u64, Grouping)>,
    tests: u64,
    known: FxHashMap<u64, Known>,
}

impl Tester {
    pub fn new(arity: usize, examples: &[Tuple], counts: fn(Verdict) -> bool) -> Self {
        Self {
            arity,
            count: examples.len(),
            values: examples.iter().flatten().copied().collect(),
            counts,
            groupings: Vec::new(),
            tests: 0,
            known: FxHashMap::default(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn example(&self, position: usize) -> &[Value] {
        &self.values[position * self.arity..][..self.arity]
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }

    fn grouping(&mut self, variables: u64) -> Option<usize> {
        if variables == first(self.arity) {
            return None;
        }
        let known = (self.groupings.iter()).position(|grouping| grouping.0 == variables);
        known.or_else(|| {
            let mut groups = FxHashMap::default();
            let group_of = (0..self.count).map(|position| {
                let example = self.example(position);
                let key: Tuple = members(variables).map(|column| example[column]).collect();
                let next = groups.len() as u32;
                *groups.entry(key).or_insert(next)
            });
            let group_of = group_of.collect();
            let verdicts = vec![(0, Verdict::Failed); groups.len()];
            self.groupings
                .push((variables, Grouping { group_of, verdicts }));
            Some(self.groupings.len() - 1)
        })
    }

    /// Tells `report` the verdict of `body` on each of `examples`, for as long as it returns true.
    pub fn scan(
        &mut self,
        relations: &mut Relations,
        body: &[&Literal],
        examples: impl Iterator<Item = usize>,
        mut report: impl FnMut(usize, Verdict) -> bool,
    ) {
        let mut join = Join::new(relations, body, self.arity);
        join.are_distinct = true;
        let grouping = self.grouping(join.head_variables());
        let mut grouping = grouping.map(|grouping| &mut self.groupings[grouping].1);
        self.tests += 1;
        for position in examples {
            let example = &self.values[position * self.arity..][..self.arity];
            let verdict = match &mut grouping {
                None => join.test(relations, example),
                Some(Grouping { group_of, verdicts }) => {
                    let last = &mut verdicts[group_of[position] as usize];
                    if last.0 != self.tests {
                        *last = (self.tests, join.test(relations, example));
                    }
                    last.1
                }
            };
            if !report(position, verdict) || relations.solver.is_stopped() {
                return;
            }
        }
    }

    /// Keeps those of `examples` that `body` covers.
    pub fn narrow(
        &mut self,
        relations: &mut Relations,
        body: &[&Literal],
        examples: &mut FixedBitSet,
    ) {
        for part in parts(body, self.arity) {
            self.narrow_by_part(relations, &select(body, part), examples, usize::MAX);
        }
    }

    /// Keeps those of `examples` that `part` covers, testing only where that is not yet known.
    ///
    /// Gives up and returns false once more than `most` are covered.
    pub fn narrow_by_part(
        &mut self,
        relations: &mut Relations,
        part: &[&Literal],
        examples: &mut FixedBitSet,
        most: usize,
    ) -> bool {
        // A rule may throw or loop in one order and not in another.
        let key = if relations.are_tables(part) {
            fingerprint(part, self.arity)
        } else {
            ordered_fingerprint(part, self.arity)
        };
        if let Some(known) = self.known.get(&key) {
            examples.difference_with(&known.failed);
            if examples.is_subset(&known.passed) {
                return examples.count_ones(..) <= most;
            }
        }
        let mut known = self.known.remove(&key).unwrap_or_else(|| Known {
            passed: FixedBitSet::with_capacity(self.count),
            failed: FixedBitSet::with_capacity(self.count),
        });
        let mut covered = examples.intersection_count(&known.passed);
        if covered <= most {
            let mut untested = examples.clone();
            untested.difference_with(&known.passed);
            let counts = self.counts;
            self.scan(relations, part, untested.ones(), |position, verdict| {
                if counts(verdict) {
                    known.passed.insert(position);
                    covered += 1;
                } else {
                    known.failed.insert(position);
                }
                covered <= most
            });
        }
        examples.intersect_with(&known.passed);
        if self.known.len() * (2 * self.count + BITS_AN_ENTRY) > REMEMBERED_BITS {
            self.known.clear();
        }
        self.known.insert(key, known);
        covered <= most
    }
}

/// The set of all of `count` examples.
pub fn everything(count: usize) -> FixedBitSet {
    let mut all = FixedBitSet::with_capacity(count);
    all.insert_range(..);
    all
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::engine::Program;
    use crate::induce::literal::{Arg, Body};
    use crate::induce::solver::{INFERENCES, Solver};
    use crate::syntax::{Term, parse_term};

    const RULES: &str = "
        near(X, Y) :- edge(X, Z), edge(Z, Y).
        same(X, X).
        apart(X, Y) :- X \\== Y.
        next(X, Y) :- integer(X), Y is (X + 1) mod 4.";

    const GOALS: [&str; 9] = [
        "mark(A)",
        "edge(A, B)",
        "joint(A, B, C)",
        "near(A, B)",
        "same(A, B)",
        "apart(A, B)",
        "next(A, B)",
        "\\+ edge(A, B)",
        "member(A, [B, 2])",
    ];

    /// A wide one has lookups with enough answers to be tested as sets.
    fn random_background(random: &mut fastrand::Rng, is_wide: bool) -> Program {
        let mut text = RULES.to_owned();
        let (numbers, [marks, edges, joints]) = if is_wide {
            (14, [14, 130, 36])
        } else {
            (4, [2, 6, 36])
        };
        for (name, arity, count) in [("mark", 1, marks), ("edge", 2, edges), ("joint", 3, joints)] {
            for _ in 0..count {
                let args = (0..arity).map(|_| Term::integer(random.i64(0..numbers)));
                writeln!(text, " {}.", Term::compound(name, args)).unwrap();
            }
        }
        let mut background = Program::new();
        background.consult_text("random.pl", &text).unwrap();
        background
    }

    #[test]
    fn the_join_tester_and_the_solver_agree_on_every_cover() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut telling = 0;
        for background in 0..34 {
            let is_wide = background >= 30;
            let solver = Solver::new(
                &random_background(&mut random, is_wide),
                10 * INFERENCES,
                &Default::default(),
            );
            let mut relations = Relations::new(solver);
            let goals = GOALS.map(|goal| parse_term(goal).unwrap());
            let goals = goals.map(|goal| (relations.declare(&goal), goal.variables().len()));
            let numbers = [0, 1, 2, 3].map(|number| {
                relations
                    .values
                    .intern(Term::integer(number).root())
                    .unwrap()
            });
            let rows: Vec<Tuple> = (0..16)
                .map(|row| Tuple::from_slice(&[numbers[row / 4], numbers[row % 4]]))
                .collect();
            let target = relations.declare_learned(&parse_term("p(A, B)").unwrap(), []);
            let literal = |args: Vec<Arg>, relation| Literal {
                relation,
                args: args.into(),
            };
            let head = literal(vec![Arg::Variable(0), Arg::Variable(1)], target);
            let mut tester = Tester::new(2, &rows, Verdict::is_covered);

            for round in 0..60 {
                // Every other body has only tables, which are reordered.
                let choices = match (is_wide, round % 2) {
                    (true, _) => 3,
                    (false, 0) => 4,
                    _ => goals.len(),
                };
                let literals = (0..random.usize(1..6)).map(|_| {
                    let (relation, arity) = goals[random.usize(..choices)];
                    let arg = |_| match random.u32(0..6) {
                        5 => Arg::Constant(numbers[random.usize(..4)]),
                        variable => Arg::Variable(variable),
                    };
                    literal((0..arity).map(arg).collect(), relation)
                });
                let literals: Vec<_> = literals.collect();
                let body: Body = literals.iter().collect();
                let mut covered = everything(rows.len());
                tester.narrow(&mut relations, &body, &mut covered);

                let clause = relations.clause(&head, &body);
                for (position, row) in rows.iter().enumerate() {
                    let example =
                        Term::compound("p", row.iter().map(|&arg| relations.values.term(arg)));
                    let verdict = relations.solver.prove_by(&clause, &[], &example, 1);
                    assert_eq!(
                        Verdict::from(covered.contains(position)),
                        verdict,
                        "{clause} on {example}"
                    );
                }
                telling += usize::from(!covered.is_clear() && !covered.is_full());
            }
        }
        assert!(telling > 300, "only {telling} clauses told examples apart");
    }
}
