//! Which examples a clause covers.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

/// What testing one clause on one example showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Covered,
    Failed,
    /// Not a failure, so it never justifies pruning.
    OutOfSteps,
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
    covered.extend((0..examples.len()).filter(|&example| verdicts[example] == Verdict::Covered));
    covered
}
