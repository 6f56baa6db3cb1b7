//! What the searches for one theory share, and how they compare clauses.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::hooks::Hooks;
use super::settings::Settings;
use crate::induce::learned::Examples;

use crate::syntax::Term;

#[derive(Clone, Copy)]
pub struct Merit {
    pub score: f64,
    /// The positives and the negatives covered.
    pub covered: [usize; 2],
    pub length: usize,
}

impl Merit {
    pub fn beats(&self, other: &Self) -> bool {
        let tie_break = |merit: &Self| (merit.covered[0], Reverse(merit.length));
        self.score > other.score
            || self.score == other.score
                && self.covered[1] <= other.covered[1]
                && tie_break(self) > tie_break(other)
    }
}

/// What all the searches for one theory share.
pub struct Context<'a> {
    pub settings: Settings,
    pub examples: Examples<'a>,
    pub hooks: Hooks,
    /// The clauses so far, those without recursion first.
    pub theory: Vec<Term>,
    /// The positives that they do not cover.
    pub uncovered: FixedBitSet,
}

impl Context<'_> {
    /// That of a seed kept as a fact. As in Aleph, it counts as a clause whose body is `true`.
    pub fn seed_merit(&self) -> Merit {
        self.merit([1, 0], 2)
    }

    pub fn merit(&self, covered: [usize; 2], length: usize) -> Merit {
        let score = self
            .settings
            .score(covered, length, self.examples.map(<[Term]>::len));
        Merit {
            score,
            covered,
            length,
        }
    }
}
