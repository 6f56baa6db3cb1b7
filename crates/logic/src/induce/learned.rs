//! What a search hands back, and its text.

use std::fmt::Write;

use fixedbitset::FixedBitSet;

use super::coverage::Verdict;
use super::solver::Solver;
use crate::syntax::{Term, portray_clause};

/// A clause, with the positions of the examples whose proof can start with it.
#[derive(Clone, Debug)]
pub struct Rule {
    pub clause: Term,
    pub positives: FixedBitSet,
    pub negatives: FixedBitSet,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It searched all that its settings ask for.
    Finished,
    /// It has shown that the bias holds no better program.
    Proved,
    /// It searched all, but a budget or a limit that is not the task's had a say in the result.
    Unproved(&'static str),
    /// It was told to stop.
    Stopped,
    OutOfMemory,
}

/// Positives that no general rule covers.
#[derive(Clone, Debug)]
pub struct Blocked {
    pub positives: Vec<usize>,
    /// The limits that stand in the way, as the end of a sentence.
    pub cause: String,
}

#[derive(Clone, Debug)]
pub struct Learned {
    pub rules: Vec<Rule>,
    pub outcome: Outcome,
    pub blocked: Vec<Blocked>,
    pub warnings: Vec<String>,
}

/// The positives and the negatives.
pub type Examples<'a> = [&'a [Term]; 2];

impl Rule {
    /// A rule of a recursive `theory`, with its covers as the solver finds them.
    pub(super) fn solved(
        solver: &mut Solver,
        clause: &Term,
        theory: &[Term],
        examples: Examples<'_>,
        depth: u32,
    ) -> Self {
        let [positives, negatives] = examples.map(|examples| {
            let mut covered = FixedBitSet::with_capacity(examples.len());
            for (position, example) in examples.iter().enumerate() {
                let verdict = solver.prove_by(clause, theory, example, depth);
                covered.set(position, verdict == Verdict::Covered);
            }
            covered
        });
        Self {
            clause: clause.clone(),
            positives,
            negatives,
        }
    }
}

impl Learned {
    /// The positives and the negatives that some rule covers.
    pub fn covered(&self) -> [FixedBitSet; 2] {
        let mut covered = [FixedBitSet::new(), FixedBitSet::new()];
        for rule in &self.rules {
            covered[0].union_with(&rule.positives);
            covered[1].union_with(&rule.negatives);
        }
        covered
    }

    pub fn clauses(&self) -> Vec<Term> {
        self.rules.iter().map(|rule| rule.clause.clone()).collect()
    }

    /// The number of literals, heads included.
    pub fn size(&self) -> usize {
        let size = |rule: &Rule| 1 + rule.clause.root().head_and_body().1.len();
        self.rules.iter().map(size).sum()
    }

    /// The theory as Prolog, under a comment on what it covers and on how the search ended.
    pub fn text(&self, examples: Examples<'_>) -> String {
        let [positives, negatives] = self.covered().map(|covered| covered.count_ones(..));
        let mut text = format!(
            "% {}, {}. Covers {positives} of {} and {negatives} of {}.\n",
            counted(self.rules.len(), "clause"),
            counted(self.size(), "literal"),
            counted(examples[0].len(), "positive"),
            counted(examples[1].len(), "negative"),
        );
        let doubt;
        text += match self.outcome {
            Outcome::Finished => "",
            Outcome::Unproved(why) => {
                doubt = format!("% Not proved best: {why}.\n");
                &doubt
            }
            Outcome::Proved => "% Proved: the bias holds no better or smaller program.\n",
            Outcome::Stopped => {
                "% Not proved best: the search was stopped, and this is the best so far.\n"
            }
            Outcome::OutOfMemory => {
                "% Not proved best: the search ran out of memory, and this is the best so far.\n"
            }
        };
        for rule in &self.rules {
            let covers = [&rule.positives, &rule.negatives].map(|covered| covered.count_ones(..));
            text.push('\n');
            if covers != [0, 0] {
                _ = writeln!(
                    text,
                    "% {}, {}",
                    counted(covers[0], "positive"),
                    counted(covers[1], "negative")
                );
            }
            text += &portray_clause(rule.clause.root());
        }
        text
    }

    /// The warnings, and a line for each group of positives that could not be generalised.
    pub fn remarks(&self, positives: &[Term]) -> Vec<String> {
        const NAMED: usize = 5;
        let explain = |blocked: &Blocked| {
            let named = blocked.positives.iter().take(NAMED);
            let named: Vec<_> = named
                .map(|&position| format!("{:.80}", positives[position]))
                .collect();
            let others = match blocked.positives.len() - named.len() {
                0 => String::new(),
                others => format!(" and {others} more"),
            };
            format!(
                "no rule covers {}{others}: {}",
                named.join(", "),
                blocked.cause
            )
        };
        (self.warnings.iter().cloned())
            .chain(self.blocked.iter().map(explain))
            .collect()
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
