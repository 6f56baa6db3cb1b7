//! Formal concept analysis: each set of things that is just what has some set of features.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

/// Some things, and all the features that they share. No other thing has all those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormalConcept {
    pub extent: FixedBitSet,
    pub intent: Vec<usize>,
    /// The positions of the concepts just above it, which all come earlier.
    pub parents: Vec<usize>,
}

/// The concepts of `count` things, from the widest down. Each feature is given as its holders.
///
/// A lattice may be exponentially large, so each concept is worked out only when it is asked for.
pub fn lattice(count: usize, features: &[FixedBitSet]) -> impl Iterator<Item = FormalConcept> {
    let mut everything = FixedBitSet::with_capacity(count);
    everything.insert_range(..);
    let key = |extent: FixedBitSet| (Reverse(extent.count_ones(..)), extent);
    let mut waiting = BTreeMap::from([(key(everything), Vec::new())]);
    (0..).map_while(move |position| {
        let ((_, extent), parents) = waiting.pop_first()?;
        let (intent, others): (Vec<usize>, Vec<usize>) =
            (0..features.len()).partition(|&feature| extent.is_subset(&features[feature]));
        let narrowed = others
            .iter()
            .map(|&feature| key(&extent & &features[feature]));
        let mut narrowed: Vec<_> = narrowed.collect();
        narrowed.sort();
        // The widest of the narrowed extents are the concepts just below.
        let mut children: Vec<FixedBitSet> = Vec::new();
        for (_, part) in narrowed {
            if !children.iter().any(|child| part.is_subset(child)) {
                children.push(part);
            }
        }
        for child in children {
            waiting.entry(key(child)).or_default().push(position);
        }
        Some(FormalConcept {
            extent,
            intent,
            parents,
        })
    })
}
