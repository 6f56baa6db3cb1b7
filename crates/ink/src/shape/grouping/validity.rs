//! Indices of how good a set of clusters is (equations 6.7 to 6.12).
//!
//! Only distances are known, so those to centroids follow from the sums of their squares, as they
//! do in a Euclidean space.

use rayon::prelude::*;

use super::Distances;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Validity {
    /// The narrowest gap between clusters over the widest cluster
    Dunn,
    /// Each cluster's scatter against the distance to its closest rival; less is better
    DaviesBouldin,
    /// How much nearer each member is to its own cluster than to the next
    Silhouette,
    /// The distance between the clusters less that within them
    ScoreFunction,
}

/// Keeps a quotient finite where clusters have no extent.
const TINY: f64 = 1e-9;

impl Validity {
    /// An index, turned so that more is better.
    pub fn merit(self, index: f64) -> f64 {
        if self == Self::DaviesBouldin {
            -index
        } else {
            index
        }
    }

    pub(super) fn of(self, Partition(clusters): &Partition) -> f64 {
        let count = clusters.len() as f64;
        let things: f64 = clusters.iter().map(Cluster::size).sum();
        let rivals = |own: usize| {
            let others = clusters.iter().enumerate();
            others.filter(move |(at, _)| *at != own)
        };
        let each = || clusters.iter().enumerate();
        match self {
            Self::Dunn => {
                let gaps = each().flat_map(|(at, own)| {
                    rivals(at).flat_map(|(_, rival)| own.towards(rival).map(|tally| tally.least))
                });
                let widths = each().flat_map(|(_, own)| own.towards(own).map(|tally| tally.most));
                gaps.fold(f64::INFINITY, f64::min) / widths.fold(TINY, f64::max)
            }
            Self::DaviesBouldin => {
                let spreads: Vec<_> =
                    (clusters.iter().map(|own| (own.scatter(), own.variance()))).collect();
                let worst = each().map(|(at, own)| {
                    let ratios = rivals(at).map(|(other, rival)| {
                        let square = own.mean_square(rival) - spreads[at].1 - spreads[other].1;
                        (spreads[at].0 + spreads[other].0) / square.max(TINY).sqrt()
                    });
                    ratios.fold(0.0, f64::max)
                });
                worst.sum::<f64>() / count
            }
            Self::Silhouette => {
                // A thing alone has a width of 0.
                let widths = each()
                    .filter(|(_, own)| own.size() > 1.0)
                    .flat_map(|(at, own)| {
                        own.members.iter().map(move |&thing| {
                            let within = own.tallies[thing].sum / (own.size() - 1.0);
                            let means = rivals(at).map(|(_, to)| to.tallies[thing].sum / to.size());
                            let next = means.fold(f64::INFINITY, f64::min);
                            (next - within) / next.max(within).max(TINY)
                        })
                    });
                widths.sum::<f64>() / things
            }
            Self::ScoreFunction => {
                let to_all = |own: &Cluster| {
                    let squares = own.tallies.iter().map(|tally| tally.squares);
                    squares.sum::<f64>() / (own.size() * things)
                };
                let squares = clusters.iter().map(|own| own.size() * to_all(own));
                let variance = squares.sum::<f64>() / (2.0 * things);
                let offsets = clusters.iter().map(|own| {
                    own.size() * (to_all(own) - own.variance() - variance).max(0.0).sqrt()
                });
                let between = offsets.sum::<f64>() / (things * count);
                let within: f64 = clusters.iter().map(Cluster::scatter).sum();
                -(-(between - within).exp()).exp_m1()
            }
        }
    }
}

/// The distances from one thing to the members of one cluster.
#[derive(Clone, Copy)]
struct Tally {
    sum: f64,
    squares: f64,
    least: f64,
    most: f64,
}

impl Tally {
    fn of(distance: f32) -> Self {
        let distance = f64::from(distance);
        Self {
            sum: distance,
            squares: distance * distance,
            least: distance,
            most: distance,
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }
}

struct Cluster {
    members: Vec<usize>,
    /// For every thing, member or not.
    tallies: Vec<Tally>,
}

impl Cluster {
    fn size(&self) -> f64 {
        self.members.len() as f64
    }

    /// For each member, its distances to `other`.
    fn towards<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Tally> + 'a {
        self.members.iter().map(|&member| other.tallies[member])
    }

    fn mean_square(&self, other: &Self) -> f64 {
        self.towards(other).map(|tally| tally.squares).sum::<f64>() / (self.size() * other.size())
    }

    /// The mean square of the distances to the centroid.
    fn variance(&self) -> f64 {
        self.mean_square(self) / 2.0
    }

    /// The mean distance to the centroid.
    fn scatter(&self) -> f64 {
        let variance = self.variance();
        let squares = self
            .towards(self)
            .map(|tally| tally.squares / self.size() - variance);
        squares.map(|square| square.max(0.0).sqrt()).sum::<f64>() / self.size()
    }
}

/// Clusters with their distances summed up, so that two merge without a look at the matrix.
pub(super) struct Partition(Vec<Cluster>);

impl Partition {
    /// No cluster may be empty.
    pub fn new<'a>(distances: &Distances, clusters: impl Iterator<Item = &'a [usize]>) -> Self {
        let cluster = |members: &[usize]| {
            let tally = |thing: usize| {
                let each = members
                    .iter()
                    .map(|&member| distances.between(thing, member));
                each.map(Tally::of).reduce(Tally::and)
            };
            Cluster {
                members: members.to_vec(),
                tallies: (0..distances.count())
                    .into_par_iter()
                    .filter_map(tally)
                    .collect(),
            }
        };
        Self(clusters.map(cluster).collect())
    }

    /// Moves the members of `gone` to `kept`. The last cluster then takes the place of `gone`.
    pub fn merge(&mut self, kept: usize, gone: usize) {
        let [own, other] = (self.0.get_disjoint_mut([kept, gone])).expect("they are two clusters");
        own.members.append(&mut other.members);
        for (tally, &more) in own.tallies.iter_mut().zip(&other.tallies) {
            *tally = tally.and(more);
        }
        self.0.swap_remove(gone);
    }
}
