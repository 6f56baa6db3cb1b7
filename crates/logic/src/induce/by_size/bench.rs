//! What every part of the search works on: the background and the examples.

use fixedbitset::FixedBitSet;

use super::bias::Bias;
use super::constraints::Constraints;
use super::demand::Demand;
use super::idle::Implications;
use super::language::{Language, Shape};
use crate::induce::coverage::{Tester, Verdict};
use crate::induce::literal::{Literal, first};
use crate::induce::relations::Relations;
use crate::induce::{Examples, Outcome};
use crate::syntax::Term;

/// The bytes of candidates that a search may keep.
const MEMORY: usize = 2 << 30;

/// What a misjudged example costs without noise: more than any program's literals.
pub const DEAR: usize = 1 << 16;

#[derive(Clone)]
pub enum Clauses {
    /// Bodies for the target's head that call only the background, each with its cover.
    Plain(Vec<(Vec<Literal>, FixedBitSet)>),
    Linked(Vec<Term>),
}

/// The worst way in which a program has not covered a negative. As in Popper, only a proof covers one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    #[default]
    None,
    /// It throws, or is seen to loop.
    Raises,
    RunsOut,
}

impl From<Verdict> for Flaw {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Covered | Verdict::Failed => Self::None,
            Verdict::Raised => Self::Raises,
            Verdict::OutOfSteps => Self::RunsOut,
        }
    }
}

#[derive(Clone)]
pub struct Best {
    pub clauses: Clauses,
    /// Its literals, plus the cost of its errors.
    pub cost: usize,
    pub flaw: Flaw,
}

/// What the search has found so far.
pub struct Standing {
    pub best: Best,
    /// The size of the smallest candidate that lost a positive only to the budget of a proof.
    pub doubt: usize,
}

#[derive(Clone)]
pub struct Bench<'a> {
    pub bias: &'a Bias,
    pub constraints: Constraints,
    pub examples: Examples<'a>,
    pub relations: Relations,
    /// The positives, and then the negatives.
    pub tester: Tester,
    pub positives: usize,
    /// What a misjudged example costs, in literals.
    pub error_cost: usize,
    /// The negatives with variables, by position. The tester has one instance of each.
    pub open: Vec<(usize, &'a Term)>,
    pub bytes: usize,
    pub implications: Implications,
}

impl Bench<'_> {
    pub fn is_noisy(&self) -> bool {
        self.error_cost < DEAR
    }

    /// How many of the examples a body's cover is kept for. Without noise, one negative is enough
    /// to know of.
    pub fn tracked(&self) -> usize {
        if self.is_noisy() {
            self.tester.count()
        } else {
            self.positives
        }
    }

    /// An error if the search must end.
    pub fn check(&self) -> Result<(), Outcome> {
        match self.relations.solver.is_stopped() {
            true => Err(Outcome::Stopped),
            false if self.bytes > MEMORY => Err(Outcome::OutOfMemory),
            false => Ok(()),
        }
    }

    pub fn is_range_restricted(&self, language: &Language, shape: &Shape) -> bool {
        self.bias.non_datalog || first(language.arity()) & !shape.used == 0
    }

    /// Keeps what `body` may cover. Gives up and returns false once that is less than is demanded.
    pub fn narrow(
        &mut self,
        body: &[&Literal],
        cover: &mut FixedBitSet,
        demand: Demand<'_>,
    ) -> bool {
        let Some(mut spare) = demand.spare(cover, self.positives) else {
            return false;
        };
        let (mut lost, mut is_enough) = (FixedBitSet::with_capacity(cover.len()), true);
        self.tester.scan(
            &mut self.relations,
            body,
            cover.ones(),
            |example, verdict| {
                let is_positive = example < self.positives;
                // A longer body may yet finish in time.
                if !(verdict.is_covered() || is_positive && verdict == Verdict::OutOfSteps) {
                    lost.insert(example);
                    is_enough = !is_positive || spare.lose(example);
                }
                is_enough
            },
        );
        cover.difference_with(&lost);
        is_enough
    }

    /// The first negative from `start` on that `body` covers, or the end.
    pub fn first_negative(&mut self, body: &[&Literal], start: usize) -> usize {
        self.first_negative_before(body, start, self.tester.count())
    }

    /// Whether `body` covers one of the first few negatives from `start` on.
    pub fn is_soon_refuted(&mut self, body: &[&Literal], start: usize) -> bool {
        const FEW: usize = 16;
        let end = self.tester.count().min(start + FEW);
        self.first_negative_before(body, start, end) < end
    }

    fn first_negative_before(&mut self, body: &[&Literal], start: usize, end: usize) -> usize {
        let mut found = end;
        if start < found {
            self.tester.scan(
                &mut self.relations,
                body,
                start..found,
                |example, verdict| {
                    if verdict.is_covered() {
                        found = example;
                    }
                    !verdict.is_covered()
                },
            );
        }
        found
    }
}
