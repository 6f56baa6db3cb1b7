//! What every part of the search works on: the background, the examples and the best program yet.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::bias::Bias;
use super::constraints::Constraints;
use super::language::{AtomId, Language, Shape};
use crate::induce::coverage::{Tester, Verdict};
use crate::induce::fingerprint::fingerprint;
use crate::induce::join::Join;
use crate::induce::literal::{Literal, first, members, part_around, select};
use crate::induce::relations::Relations;
use crate::induce::value::Tuple;
use crate::induce::{Examples, Outcome};
use crate::syntax::Term;

/// The bytes of candidates that a search may keep.
const MEMORY: usize = 2 << 30;

/// What a misjudged example costs without noise: more than any program's literals.
pub const DEAR: usize = 1 << 16;

pub enum Clauses {
    /// Bodies for the target's head that call only the background.
    Plain(Vec<Vec<Literal>>),
    Linked(Vec<Term>),
}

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
    pub best: Clauses,
    /// The literals of the best program, plus the cost of its errors.
    pub best_cost: usize,
    pub bytes: usize,
    /// Some positive has been kept in a cover only because its proof ran out of steps.
    pub has_doubts: bool,
    /// The fingerprints of a part with and without a literal that it does not imply.
    pub not_implied: FxHashSet<[u64; 2]>,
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

    /// Keeps what `body` may cover. Gives up and returns false once that is under `least` positives.
    pub fn narrow(&mut self, body: &[&Literal], cover: &mut FixedBitSet, least: usize) -> bool {
        let mut left = cover.count_ones(..self.positives);
        let mut lost = FixedBitSet::with_capacity(cover.len());
        self.tester.scan(
            &mut self.relations,
            body,
            cover.ones(),
            |example, verdict| {
                let is_positive = example < self.positives;
                self.has_doubts |= verdict == Verdict::OutOfSteps;
                if verdict == Verdict::Failed || is_positive && verdict == Verdict::Raised {
                    lost.insert(example);
                    left -= usize::from(is_positive);
                }
                left >= least
            },
        );
        cover.difference_with(&lost);
        left >= least
    }

    /// The first negative from `start` on that `body` does not fail on, or the end.
    pub fn first_negative(&mut self, body: &[&Literal], start: usize) -> usize {
        let mut found = self.tester.count();
        if start < found {
            self.tester.scan(
                &mut self.relations,
                body,
                start..found,
                |example, verdict| {
                    if verdict.is_not_failed() {
                        found = example;
                    }
                    verdict == Verdict::Failed
                },
            );
        }
        found
    }

    /// Whether `atom` holds in every solution of `rest` on the negatives. If so it
    /// excludes nothing, in this clause or a longer one.
    pub fn is_implied(&mut self, language: &Language, rest: &[AtomId], atom: AtomId) -> bool {
        let (literal, mut body) = (&language.atom(atom).literal, language.literals(rest));
        body.push(literal);
        let linked = part_around(&body, rest.len(), language.arity()) & first(rest.len());
        let key = [linked, linked | 1 << rest.len()]
            .map(|part| fingerprint(&select(&body, part), language.arity()));
        if self.not_implied.contains(&key) {
            return false;
        }
        let mut join = Join::new(
            &mut self.relations,
            &select(&body, linked),
            language.arity(),
        );
        let read = join.head_variables() | language.atom(atom).variables & first(language.arity());
        let access = self
            .relations
            .access(literal.relation, first(literal.args.len()));
        let mut seen = FxHashSet::default();
        let is_implied = (self.positives..self.tester.count()).all(|position| {
            let example = self.tester.example(position);
            let is_repeat = read != first(example.len())
                && !seen.insert(
                    members(read)
                        .map(|column| example[column])
                        .collect::<Tuple>(),
                );
            let refutes =
                |relations: &mut Relations, values: &[_]| relations.call(access, values).count == 0;
            is_repeat
                || join.find(&mut self.relations, example, &literal.args, refutes)
                    == Some(Verdict::Failed)
                    && self.check().is_ok()
        });
        self.not_implied.extend((!is_implied).then_some(key));
        is_implied
    }
}
