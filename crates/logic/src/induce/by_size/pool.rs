//! The clauses of one predicate that may be part of a recursive program, or one that invents.

use fixedbitset::FixedBitSet;

use super::bench::Bench;
use super::bodies::Bodies;
use super::constraints::Described;
use super::demand::Demand;
use super::interpreter::Procedure;
use super::language::{AtomId, Atoms, Language};
use super::probe::{Candidate, Judge};
use super::workers::Workers;
use crate::induce::Outcome;

pub struct Member {
    pub body: Atoms,
    pub procedure: Procedure,
    /// The positives whose proof could start with it.
    pub cover: FixedBitSet,
}

/// By the length of their bodies.
pub type Shelves = Vec<Vec<Member>>;

#[derive(Default)]
pub struct Stock {
    /// Those that call only the background, and those that call a learned predicate.
    pub plain: Shelves,
    pub calling: Shelves,
    has_examples: bool,
}

pub struct Pool {
    bodies: Bodies,
    pub stock: Stock,
}

impl Pool {
    pub fn new(language: Language, bench: &Bench<'_>, has_examples: bool) -> Self {
        Self {
            bodies: Bodies::new(language, bench, has_examples),
            stock: Stock {
                has_examples,
                ..Stock::default()
            },
        }
    }

    pub fn language(&self) -> &Language {
        &self.bodies.language
    }

    pub fn describe<'a>(&'a self, member: &'a Member) -> Described<'a> {
        let language = self.language();
        Described {
            language,
            body: &member.body,
            shape: language.shape(&member.body),
        }
    }

    /// Lists every clause of at most `size` literals.
    pub fn fill<'a>(
        &mut self,
        bench: &mut Bench<'a>,
        workers: &mut Workers<'a>,
        size: usize,
    ) -> Result<(), Outcome> {
        while self.bodies.length() + 1 < size && self.bodies.living() > 0 {
            self.bodies.grow(bench, workers, &mut self.stock)?;
        }
        Ok(())
    }
}

impl Judge for Stock {
    /// A clause, and whether it calls a learned predicate.
    type Find = (Member, bool);
    const PLACES: usize = 3;
    const STANDS_ALONE: bool = false;

    /// A base case may hold only deep in a proof, but a clause that calls must start some proof.
    fn demand(&self, language: &Language, body: &[AtomId], _: usize) -> Demand<'_> {
        let is_calling = body.iter().any(|&atom| language.is_learned(atom));
        Demand {
            positives: usize::from(self.has_examples && is_calling),
            ..Demand::default()
        }
    }

    fn judge(
        &self,
        bench: &mut Bench<'_>,
        candidate: &mut Candidate<'_>,
    ) -> (Option<Self::Find>, bool) {
        let Described {
            language,
            body,
            shape,
        } = candidate.clause;
        let is_calling = body.iter().any(|&atom| language.is_learned(atom));
        if !bench.is_range_restricted(language, &shape) {
            return (None, true);
        }
        if self.has_examples && !is_calling && !bench.is_noisy() {
            candidate.first_negative =
                bench.first_negative(&language.literals(body), candidate.first_negative);
            if candidate.first_negative < bench.tester.count() {
                return (None, true);
            }
        }
        let body = language.callable(body, language.head_inputs());
        let mut cover = candidate.cover.clone();
        cover.remove_range(bench.positives.min(cover.len())..);
        let procedure = Procedure::new(&bench.relations, language, &body);
        (
            Some((
                Member {
                    procedure,
                    body,
                    cover,
                },
                is_calling,
            )),
            true,
        )
    }

    fn keep(&mut self, bench: &mut Bench<'_>, (member, is_calling): Self::Find) {
        /// About what a member takes besides its cover, and what each of its goals adds.
        const BYTES_A_MEMBER: usize = 200;
        const BYTES_A_GOAL: usize = 48;
        let shelves = if is_calling {
            &mut self.calling
        } else {
            &mut self.plain
        };
        let length = member.body.len();
        shelves.resize_with(shelves.len().max(length + 1), Vec::new);
        bench.bytes +=
            BYTES_A_MEMBER + BYTES_A_GOAL * length + size_of_val(member.cover.as_slice());
        shelves[length].push(member);
    }
}
