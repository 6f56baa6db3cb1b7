//! The clauses of one predicate that may be part of a recursive program, or one that invents.

use fixedbitset::FixedBitSet;

use super::bench::Bench;
use super::bodies::{Bodies, Candidate, Judge};
use super::constraints::Described;
use super::interpreter::Procedure;
use super::language::{AtomId, Atoms, Language};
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
    pub fn fill(&mut self, bench: &mut Bench<'_>, size: usize) -> Result<(), Outcome> {
        while self.bodies.length() + 1 < size && !self.bodies.is_exhausted() {
            self.bodies.grow(bench, &mut self.stock)?;
        }
        Ok(())
    }
}

impl Judge for Stock {
    const PLACES: usize = 3;

    /// A base case may hold only deep in a proof, but a clause that calls must start some proof.
    fn least_cover(&self, language: &Language, body: &[AtomId]) -> usize {
        usize::from(self.has_examples && body.iter().any(|&atom| language.is_learned(atom)))
    }

    fn judge(&mut self, bench: &mut Bench<'_>, candidate: &mut Candidate<'_>) -> bool {
        /// About what a member takes besides its cover, and what each of its goals adds.
        const BYTES_A_MEMBER: usize = 200;
        const BYTES_A_GOAL: usize = 48;
        let Described {
            language,
            body,
            shape,
        } = candidate.clause;
        let is_calling = body.iter().any(|&atom| language.is_learned(atom));
        if !bench.is_range_restricted(language, &shape) {
            return true;
        }
        if self.has_examples && !is_calling && !bench.is_noisy() {
            candidate.first_negative =
                bench.first_negative(&language.literals(body), candidate.first_negative);
            if candidate.first_negative < bench.tester.count() {
                return true;
            }
        }
        let shelves = if is_calling {
            &mut self.calling
        } else {
            &mut self.plain
        };
        shelves.resize_with(shelves.len().max(body.len() + 1), Vec::new);
        let body = language.callable(body, language.head_inputs());
        let mut cover = candidate.cover.clone();
        cover.remove_range(bench.positives.min(cover.len())..);
        bench.bytes += BYTES_A_MEMBER + BYTES_A_GOAL * body.len() + size_of_val(cover.as_slice());
        shelves[body.len()].push(Member {
            procedure: Procedure::new(&bench.relations, language, &body),
            body,
            cover,
        });
        true
    }
}
