//! Agglomerative clustering: the tree of merges, how true it is to the distances, and its cuts.

use std::cmp::Reverse;
use std::ops::Range;

use super::validity::Partition;
use super::{Distances, Validity};

/// How far apart two clusters are (equation 6.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Linkage {
    /// As their nearest members
    Single,
    /// As their farthest members
    Complete,
    /// As their members on average
    Average,
}

impl Linkage {
    pub const ALL: [Self; 3] = [Self::Single, Self::Complete, Self::Average];
}

/// Where to cut a tree.
#[derive(Clone, Copy, Debug)]
pub enum Cut {
    Into(usize),
    Best(Validity),
}

/// Two nodes joined. Of `n` things, those are nodes 0 to `n - 1`, and each merge makes the next.
#[derive(Clone, Copy, Debug)]
pub struct Merge {
    pub nodes: [usize; 2],
    pub height: f32,
}

/// A dendrogram.
#[derive(Clone, Debug)]
pub struct Tree {
    pub linkage: Linkage,
    /// From the lowest up.
    pub merges: Vec<Merge>,
    /// The things from left to right.
    pub order: Vec<usize>,
    /// For each node, its stretch of `order`.
    pub spans: Vec<Range<usize>>,
    /// Between the distances and the heights at which pairs first join (equation 6.6).
    pub cophenetic_correlation: f64,
}

impl Tree {
    pub fn new(distances: &Distances, linkage: Linkage) -> Self {
        let method = match linkage {
            Linkage::Single => kodama::Method::Single,
            Linkage::Complete => kodama::Method::Complete,
            Linkage::Average => kodama::Method::Average,
        };
        let count = distances.count();
        let dendrogram = kodama::linkage(&mut distances.pairs.clone(), count, method);
        let merges: Vec<Merge> = (dendrogram.steps().iter())
            .map(|step| Merge {
                nodes: [step.cluster1, step.cluster2],
                height: step.dissimilarity,
            })
            .collect();
        let mut spans = vec![0..count; count + merges.len()];
        for (number, merge) in merges.iter().enumerate().rev() {
            let ([left, right], whole) = (merge.nodes, spans[count + number].clone());
            let middle = whole.start + dendrogram.cluster_size(left);
            (spans[left], spans[right]) = (whole.start..middle, middle..whole.end);
        }
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&thing| spans[thing].start);
        let mut tree = Self {
            linkage,
            merges,
            order,
            spans,
            cophenetic_correlation: 0.0,
        };
        tree.cophenetic_correlation = tree.correlation_with(distances);
        tree
    }

    /// That with the highest cophenetic correlation, of at least one.
    pub fn truest(trees: impl IntoIterator<Item = Self>) -> Self {
        let best = (trees.into_iter()).max_by(|a, b| {
            a.cophenetic_correlation
                .total_cmp(&b.cophenetic_correlation)
        });
        best.expect("there is a tree to choose")
    }

    pub fn members(&self, node: usize) -> &[usize] {
        &self.order[self.spans[node].clone()]
    }

    fn correlation_with(&self, distances: &Distances) -> f64 {
        let [mut n, mut x, mut y, mut xx, mut yy, mut xy] = [0.0; 6];
        for merge in &self.merges {
            let height = f64::from(merge.height);
            for &one in self.members(merge.nodes[0]) {
                for &other in self.members(merge.nodes[1]) {
                    let distance = f64::from(distances.between(one, other));
                    (n, x, y) = (n + 1.0, x + distance, y + height);
                    xx += distance * distance;
                    yy += height * height;
                    xy += distance * height;
                }
            }
        }
        let spread = ((n * xx - x * x) * (n * yy - y * y)).sqrt();
        // Where all distances are equal, any tree is true to them.
        if spread > 0.0 {
            (n * xy - x * y) / spread
        } else {
            1.0
        }
    }

    /// The members of each cluster, the largest cluster first and each in the tree's order.
    pub fn cut(&self, distances: &Distances, cut: Cut) -> Vec<Vec<usize>> {
        let count = match cut {
            Cut::Into(count) => count,
            Cut::Best(validity) => {
                let by_merit = |one: &(usize, f64), other: &(usize, f64)| {
                    validity.merit(one.1).total_cmp(&validity.merit(other.1))
                };
                let best = self
                    .indices(distances, validity)
                    .into_iter()
                    .max_by(by_merit);
                best.map_or(1, |(count, _)| count)
            }
        };
        let members = |node| self.members(node).to_vec();
        let mut clusters: Vec<_> = self.roots(count).into_iter().map(members).collect();
        clusters.sort_by_key(|members| (Reverse(members.len()), members.iter().min().copied()));
        clusters
    }

    /// The nodes that are left when the last merges are undone until there are `count`.
    pub fn roots(&self, count: usize) -> Vec<usize> {
        let kept = self.merges.len().saturating_sub(count.saturating_sub(1));
        let mut is_root = vec![true; self.order.len() + kept];
        for node in self.merges[..kept].iter().flat_map(|merge| merge.nodes) {
            is_root[node] = false;
        }
        (0..is_root.len()).filter(|&node| is_root[node]).collect()
    }

    /// The index of each cut that is worth trying, by its number of clusters, from the most to two.
    ///
    /// Most indices are at their best when every thing is alone, so cuts near that are not tried.
    pub fn indices(&self, distances: &Distances, validity: Validity) -> Vec<(usize, f64)> {
        /// The most clusters, over the square root of the number of things. Each needs a tally for every thing.
        const MOST_ROOTS: usize = 4;
        let things = self.order.len();
        let apart = self.merges.iter().filter(|merge| merge.height > 0.0);
        let most = things
            .div_ceil(2)
            .min(MOST_ROOTS * things.isqrt())
            .min(apart.count() + 1);
        let mut roots = self.roots(most);
        let mut partition = Partition::new(distances, roots.iter().map(|&root| self.members(root)));
        let mut indices = Vec::new();
        for count in (2..=most).rev() {
            indices.push((count, validity.of(&partition)));
            let number = things - count;
            let [kept, gone] = self.merges[number].nodes.map(|node| {
                let position = roots.iter().position(|&root| root == node);
                position.expect("a merge joins two roots")
            });
            roots[kept] = things + number;
            roots.swap_remove(gone);
            partition.merge(kept, gone);
        }
        indices
    }
}
