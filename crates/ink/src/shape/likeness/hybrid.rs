//! The hybrid of chapter 6: a relational graph for each thick part, and thick parts clustered by
//! shape, so that a query is matched only with symbols that have a thick part like its own.

use std::slice;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::graph::{parts, traced};
use super::{Descriptor, Fourier, Glyph, Graph};
use crate::scene::{Part, PartKind};
use crate::shape::grouping::{Cut, Distances, Linkage, Tree, Validity};

/// No more thick parts of one symbol are described.
const MOST_THICK: usize = 8;
/// The clusters are found among at most so many thick parts, and the others join the nearest.
const MOST_CLUSTERED: usize = 500;
/// No two graphs are farther apart: six edges and four vertices.
const OUTSIDE: f32 = 14.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hybrid {
    /// One for each thick part, or just one if there is none.
    graphs: Vec<Graph>,
    thick: Vec<Fourier>,
}

impl Descriptor for Hybrid {
    fn of(glyph: &Glyph) -> Self {
        let scene = traced(glyph);
        let thick = || {
            parts(&scene, PartKind::Thick, PartKind::Thick)
                .iter()
                .take(MOST_THICK)
        };
        let shape = |part: &Part| {
            let ink = scene
                .drawing()
                .thick
                .cropped(part.outline.bounds().expand());
            Some(Fourier::of(&Glyph::of_ink(&ink)?))
        };
        let mut graphs: Vec<Graph> = thick()
            .map(|part| Graph::with_thick(&scene, slice::from_ref(part)))
            .collect();
        if graphs.is_empty() {
            graphs.push(Graph::with_thick(&scene, &[]));
        }
        Self {
            graphs,
            thick: thick().filter_map(shape).collect(),
        }
    }

    /// That of the best pair of graphs (equation 6.14).
    fn distance(&self, other: &Self) -> f32 {
        let pairs = (self.graphs.iter())
            .flat_map(|own| other.graphs.iter().map(|other| own.distance(other)));
        pairs.fold(OUTSIDE, f32::min)
    }
}

/// A collection with its thick parts clustered.
#[derive(Debug)]
pub struct ThickClusters<'a> {
    symbols: &'a [Hybrid],
    centroids: Vec<Fourier>,
    /// For each symbol, the clusters of its thick parts.
    memberships: Vec<Vec<usize>>,
}

impl<'a> ThickClusters<'a> {
    pub fn new(symbols: &'a [Hybrid]) -> Self {
        let all: Vec<&Fourier> = symbols.iter().flat_map(|symbol| &symbol.thick).collect();
        let step = all.len().div_ceil(MOST_CLUSTERED).max(1);
        let sample: Vec<Fourier> = all.into_iter().step_by(step).cloned().collect();
        let distances = Distances::of(&sample);
        let trees = (Linkage::ALL.iter()).map(|&linkage| Tree::new(&distances, linkage));
        let clusters = Tree::truest(trees).cut(&distances, Cut::Best(Validity::DaviesBouldin));
        let centroid = |members: &Vec<usize>| Fourier::mean(members.iter().map(|&at| &sample[at]));
        let centroids: Vec<Fourier> = clusters.iter().map(centroid).collect();
        let memberships = symbols
            .par_iter()
            .map(|symbol| clusters_of(symbol, &centroids));
        Self {
            symbols,
            memberships: memberships.collect(),
            centroids,
        }
    }

    /// Symbols that share no cluster with a query that has thick parts are not matched, and come last.
    pub fn distances(&self, query: &Hybrid) -> Vec<f32> {
        let wanted = clusters_of(query, &self.centroids);
        let distance = |(symbol, own): (&Hybrid, &Vec<usize>)| {
            if wanted.is_empty() || own.iter().any(|cluster| wanted.contains(cluster)) {
                query.distance(symbol)
            } else {
                OUTSIDE
            }
        };
        (self.symbols.par_iter().zip(&self.memberships))
            .map(distance)
            .collect()
    }
}

fn clusters_of(symbol: &Hybrid, centroids: &[Fourier]) -> Vec<usize> {
    let nearest = |thick: &Fourier| {
        super::nearest(centroids.iter().map(thick.measurer()).enumerate(), 1).pop()
    };
    (symbol.thick.iter().filter_map(nearest))
        .map(|(cluster, _)| cluster)
        .collect()
}
