//! The methods of search, and a collection as each of them sees it.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ink::shape::grouping::Distances;
use crate::ink::shape::likeness::{
    Bag, BagIndex, Blend, Descriptor, DtwRadon, Edges, Fourier, Glyph, Graph, Hybrid,
    Neighbourhood, RSignature, Refitter, ShapeContext, Spread, ThickClusters, Zernike, nearest,
};

/// A collection of up to so many symbols is linked up once for all queries.
const LINKED_WHOLE: usize = 2_000;
/// In a larger one, so many of the nearest are linked up for each query.
const SHORTLIST: usize = 800;
/// So many of the nearest are fitted to a query, and to each symbol of a collection that is linked up whole.
const REFITTED: usize = 200;
const REFITTED_LINKS: usize = 40;

/// Each method has the name of its descriptor.
macro_rules! methods {
    ($($(#[$help:meta])* $name:ident,)*) => {
        /// A way to measure likeness.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        pub enum Method {
            $($(#[$help])* $name,)*
        }

        /// One descriptor for each symbol of a collection.
        #[derive(Debug, Serialize, Deserialize)]
        pub enum Descriptors {
            $($name(Vec<$name>),)*
        }

        impl Descriptors {
            pub fn new(method: Method, glyphs: &[&Glyph]) -> Self {
                let glyphs = glyphs.par_iter().copied();
                match method {
                    $(Method::$name => Self::$name(glyphs.map($name::of).collect()),)*
                }
            }

            pub fn method(&self) -> Method {
                match self {
                    $(Self::$name(_) => Method::$name,)*
                }
            }

            pub fn count(&self) -> usize {
                match self {
                    $(Self::$name(all) => all.len(),)*
                }
            }

            fn direct_from(&self, query: &Glyph) -> Vec<f32> {
                match self {
                    $(Self::$name(all) => $name::of(query).distances(all),)*
                }
            }

            fn direct_pairs(&self) -> Distances {
                match self {
                    $(Self::$name(all) => Distances::of(all),)*
                }
            }
        }
    };
}

methods! {
    /// Edge directions with Zernike moments and a deformable fit, spread through the collection's nearest neighbours
    #[default]
    Blend,
    /// Edge directions on a grid over the symbol less its leads
    Edges,
    /// Radon projections, compared by dynamic time warping
    DtwRadon,
    /// The spectrum of the Radon projections' energy
    RSignature,
    /// The generic Fourier descriptor
    Fourier,
    /// Zernike moments
    Zernike,
    /// Shape contexts of points on the outline
    ShapeContext,
    /// A relational graph over the types of primitive, with the radial line model
    Graph,
    /// Bags of relations between single primitives
    Bag,
    /// A relational graph for each thick part, among symbols with thick parts of like shape
    Hybrid,
}

type Measurer<'a> = Box<dyn Fn(&Glyph) -> Vec<f32> + Sync + 'a>;

impl Descriptors {
    /// Prepares a function that gives the distance from a query to each symbol. These describe the `glyphs`.
    pub fn measurer<'a>(&'a self, glyphs: Vec<&'a Glyph>) -> Measurer<'a> {
        match self {
            Self::Blend(all) if all.len() <= LINKED_WHOLE => {
                let refitter = Refitter::new(glyphs.clone());
                let row = |(own, glyph): (&Blend, &Glyph)| {
                    let mut distances = own.distances(all);
                    refitter.refit(glyph, &mut distances, REFITTED_LINKS);
                    distances
                };
                let rows: Vec<Vec<f32>> = all.par_iter().zip(glyphs).map(row).collect();
                let neighbourhood =
                    Neighbourhood::new(all.len(), Spread::NARROW, |one, other| rows[one][other]);
                Box::new(move |query| {
                    let mut distances = self.direct_from(query);
                    refitter.refit(query, &mut distances, REFITTED);
                    neighbourhood.draw_in(&mut distances);
                    distances
                })
            }
            Self::Blend(all) => {
                let refitter = Refitter::new(glyphs);
                Box::new(move |query| {
                    let mut distances = self.direct_from(query);
                    refitter.refit(query, &mut distances, REFITTED);
                    let (shortlist, mut near): (Vec<usize>, Vec<f32>) =
                        nearest(distances.iter().copied().enumerate(), SHORTLIST)
                            .into_iter()
                            .unzip();
                    let symbols: Vec<&Blend> = shortlist.iter().map(|&at| &all[at]).collect();
                    Neighbourhood::of(&symbols).draw_in(&mut near);
                    for (at, distance) in shortlist.into_iter().zip(near) {
                        distances[at] = distance;
                    }
                    distances
                })
            }
            Self::Bag(all) => {
                let index = BagIndex::new(all);
                Box::new(move |query| index.distances(&Bag::of(query)))
            }
            Self::Hybrid(all) => {
                let clusters = ThickClusters::new(all);
                Box::new(move |query| clusters.distances(&Hybrid::of(query)))
            }
            _ => Box::new(|query| self.direct_from(query)),
        }
    }

    /// The distance between each two symbols.
    pub fn pairs(&self) -> Distances {
        let (direct, count) = (self.direct_pairs(), self.count());
        if self.method() != Method::Blend {
            return direct;
        }
        let neighbourhood =
            Neighbourhood::new(count, Spread::WIDE, |one, other| direct.between(one, other));
        let from = |one: usize| {
            let mut row: Vec<f32> = (0..count).map(|other| direct.between(one, other)).collect();
            neighbourhood.draw_in(&mut row);
            row
        };
        let rows: Vec<Vec<f32>> = (0..count).into_par_iter().map(from).collect();
        Distances::by_rows(count, |one| {
            let both_ways = |other: usize| rows[one][other].midpoint(rows[other][one]);
            (one + 1..count).map(both_ways).collect()
        })
    }
}
