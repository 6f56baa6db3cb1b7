//! The places that have one shape, and joining the groups that look the same.

use rayon::prelude::*;

use crate::ink::shape::likeness::{Descriptor, Edges};

/// More copies than this make a shape no likelier, and fewer count to this power.
const MOST_COPIES: f64 = 30.0;
const COPIES_POWER: f64 = 0.7;
/// Two groups of one shape have sizes and lengths of stroke within these ratios, and cover shares of their boxes that are this near.
const SAME_SIZE: f64 = 1.2;
const SAME_RICHNESS: f64 = 1.15;
const SAME_COVER: f64 = 0.25;

/// A shape, and where it is.
pub struct Group<P> {
    pub places: Vec<P>,
    pub(super) shape: Shape,
}

pub(super) struct Shape {
    /// In pixels at 300 dpi.
    pub size: f64,
    /// The length of its strokes, over its size.
    pub richness: f64,
    pub cover: f64,
    pub promise: f64,
    pub looks: Edges,
}

/// The greater, the likelier so many copies of a shape are a symbol.
pub(super) fn merit(promise: f64, copies: usize) -> f64 {
    // One alone has a little, for its copies may yet be found.
    promise
        * (copies as f64 - 0.9)
            .clamp(0.0, MOST_COPIES)
            .powf(COPIES_POWER)
}

impl<P> Group<P> {
    pub(super) fn merit(&self) -> f64 {
        merit(self.shape.promise, self.places.len())
    }

    pub fn map<Q>(self, place: impl FnMut(P) -> Q) -> Group<Q> {
        Group {
            places: self.places.into_iter().map(place).collect(),
            shape: self.shape,
        }
    }
}

/// Joins each of some `groups` to the likeliest that looks the same to within a `distance`. The likeliest comes first.
///
/// Each group has something of the caller's with it, and a joined one keeps that of its likeliest.
pub(super) fn joined<P: Sync, T: Sync>(
    mut groups: Vec<(Group<P>, T)>,
    distance: f32,
) -> Vec<(Group<P>, T)> {
    groups.sort_by(|one, other| other.0.merit().total_cmp(&one.0.merit()));
    let twins = |at: usize| {
        let own = &groups[at].0.shape;
        let measure = own.looks.measurer();
        let is_near = |one: f64, other: f64, ratio: f64| one.max(other) < ratio * one.min(other);
        let is_twin = |&earlier: &usize| {
            let other = &groups[earlier].0.shape;
            is_near(own.size, other.size, SAME_SIZE)
                && is_near(own.richness, other.richness, SAME_RICHNESS)
                && (own.cover - other.cover).abs() < SAME_COVER
                && measure(&other.looks) < distance
        };
        Vec::from_iter((0..at).filter(is_twin))
    };
    let twins: Vec<Vec<usize>> = (0..groups.len()).into_par_iter().map(twins).collect();
    let mut leaders: Vec<Option<(Group<P>, T)>> = Vec::new();
    for (own, twins) in groups.into_iter().zip(twins) {
        let leader = twins.into_iter().find(|&at| leaders[at].is_some());
        match leader.and_then(|at| leaders[at].as_mut()) {
            Some((leader, _)) => {
                leader.places.extend(own.0.places);
                leaders.push(None);
            }
            None => leaders.push(Some(own)),
        }
    }
    let mut leaders: Vec<_> = leaders.into_iter().flatten().collect();
    leaders.sort_by(|one, other| other.0.merit().total_cmp(&one.0.merit()));
    leaders
}
