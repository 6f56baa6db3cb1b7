//! Learning from pictures, with the kind of rules that suits them.

use super::learn::{self, Example, LearnError, Learned};
use super::weighted::{self, Reason};

/// The kind of rules to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Definitions, unless the examples are freehand or vary too much
    Auto,
    /// Strict definitions, for printed symbols that follow their legend
    Definitions,
    /// Weighted clauses, for sketches and for symbols in many styles
    Weighted,
}

impl Kind {
    /// `explain` is told why, if weighted clauses are chosen unasked. `advance` is called twice for each example.
    pub fn learn(
        self,
        examples: &[Example],
        explain: impl Fn(Reason),
        advance: impl Fn() + Sync,
    ) -> Result<Learned, LearnError> {
        let reason = (self == Self::Auto).then(|| weighted::reason_to_weigh(examples));
        let reason = reason.flatten().inspect(|&reason| explain(reason));
        if self == Self::Weighted || reason.is_some() {
            weighted::learn(examples, advance)
        } else {
            learn::learn(examples, advance)
        }
    }
}
