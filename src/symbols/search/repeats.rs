//! Which of a sheet's overlapping regions are the shapes that it repeats.
//!
//! Half a symbol repeats as often as the whole but has less ink. A pair of symbols has more ink, but repeats
//! less often and less exactly, and is mostly paper. So all four count.

use rayon::prelude::*;

use super::cuttings::Cutting;
use crate::ink::shape::likeness::{Descriptor, Edges};
use crate::ink::shape::regions::{apart, collide};

/// Two regions may show one shape if their sizes are within this ratio and their edges this near.
const TWIN_SIZES: f64 = 1.25;
const TWIN_DISTANCE: f32 = 0.44;
/// Only twins this near count as its other places. At the looser distance, bits of wire are everywhere.
const SURE_DISTANCE: f32 = 0.22;
/// A region's ink counts in full, and its places and the share of its box that is ink to these powers.
const PLACES_POWER: f64 = 1.15;
const DENSITY_POWER: f64 = 0.6;
/// It loses this share of its merit for each unit of distance to its nearest twin.
const INEXACT: f64 = 1.5;

/// A region's position, and its distance.
type Twin = (usize, f32);

/// The regions that keep their place and have a twin that does too, from the top.
pub fn repeated(mut cuttings: Vec<Cutting>) -> Vec<Cutting> {
    cuttings.sort_by(|one, other| size(one).total_cmp(&size(other)));
    let twins = twins(&cuttings);
    let merits: Vec<f64> = (cuttings.par_iter().zip(&twins))
        .map(|(own, twins)| merit(own, twins, &cuttings))
        .collect();
    let mut ranked: Vec<usize> = (0..cuttings.len())
        .filter(|&at| !twins[at].is_empty())
        .collect();
    ranked.sort_by(|&one, &other| merits[other].total_cmp(&merits[one]));
    let choose = |ranked: &[usize]| {
        let boxes: Vec<_> = ranked.iter().map(|&at| cuttings[at].bounds).collect();
        let mut is_chosen = vec![false; cuttings.len()];
        for at in apart(&boxes, collide) {
            is_chosen[ranked[at]] = true;
        }
        is_chosen
    };
    let has_twin = |at: usize, among: &[bool]| twins[at].iter().any(|&(twin, _)| among[twin]);
    // A winner whose twins all lost gives its place to the next best there.
    let first = choose(&ranked);
    ranked.retain(|&at| !first[at] || has_twin(at, &first));
    let is_chosen = choose(&ranked);
    let is_kept = |at: usize| is_chosen[at] && has_twin(at, &is_chosen);
    let kept = (0..).zip(cuttings).filter(|&(at, _)| is_kept(at));
    let mut kept: Vec<Cutting> = kept.map(|(_, cutting)| cutting).collect();
    kept.sort_by(|one, other| one.bounds.y0.total_cmp(&other.bounds.y0));
    kept
}

fn size(cutting: &Cutting) -> f64 {
    cutting.bounds.size().max_side()
}

/// The twins of each of some regions, which are in order of size.
fn twins(cuttings: &[Cutting]) -> Vec<Vec<Twin>> {
    let edges: Vec<Edges> = cuttings
        .par_iter()
        .map(|one| Edges::of(&one.glyph))
        .collect();
    let twins = |(own, own_edges): (&Cutting, &Edges)| {
        let distance = own_edges.measurer();
        let [first, last] = [TWIN_SIZES.recip(), TWIN_SIZES]
            .map(|ratio| cuttings.partition_point(|other| size(other) < ratio * size(own)));
        let others = (first..last).filter(|&other| !collide(own.bounds, cuttings[other].bounds));
        let measured = others.map(|other| (other, distance(&edges[other])));
        measured
            .filter(|&(_, distance)| distance < TWIN_DISTANCE)
            .collect()
    };
    cuttings.par_iter().zip(&edges).map(twins).collect()
}

fn merit(own: &Cutting, twins: &[Twin], all: &[Cutting]) -> f64 {
    let sure = twins
        .iter()
        .filter(|&&(_, distance)| distance < SURE_DISTANCE);
    let places = 1 + apart(
        &Vec::from_iter(sure.map(|&(twin, _)| all[twin].bounds)),
        collide,
    )
    .len();
    let nearest = twins
        .iter()
        .map(|&(_, distance)| distance)
        .fold(TWIN_DISTANCE, f32::min);
    let ink = own.ink.count() as f64;
    let density = ink / (own.ink.width() * own.ink.height()) as f64;
    ink * (places as f64).powf(PLACES_POWER)
        * density.powf(DENSITY_POWER)
        * (1.0 - INEXACT * f64::from(nearest))
}
