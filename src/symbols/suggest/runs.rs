//! The runs of strokes that a vector file repeats. A plotter draws each copy of a block in one go, and in one order.
//!
//! All the places where a run starts alike are followed together, and parted where their next strokes differ.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::strokes::Stroke;
use crate::ink::geometry::distance;

/// Lengths agree within this many pixels, for plotters round to their own grid, and within this share.
const TOLERANCE: (f64, f64) = (0.9, 0.02);
/// No symbol has more strokes.
const LONGEST_RUN: usize = 1500;

/// So many strokes from each of some positions, which are the same figure.
pub struct Run {
    pub starts: Vec<usize>,
    pub strokes: usize,
}

/// A stroke's own measures, and how far it is from the first of its run and from the one before.
type Measures = [f64; 6];
const FROM_FIRST: usize = 4;

fn measures(strokes: &[Stroke], at: usize, first: usize, before: usize) -> Measures {
    let own = &strokes[at];
    // A curve's length is rounded at each of its points, so it counts for less than its spread.
    [
        own.length / 4.0,
        own.spread,
        own.reach,
        own.contour.pen.map_or(-4.0, |pen| pen / 2.0),
        distance(own.centre, strokes[first].centre),
        distance(own.centre, strokes[before].centre),
    ]
}

fn agree(one: &Measures, other: &Measures) -> bool {
    (one.iter().zip(other))
        .all(|(one, other)| (one - other).abs() <= TOLERANCE.0 + TOLERANCE.1 * one.abs())
}

/// Parts some positions into those whose measures agree. One that is like no other is dropped.
fn parted(items: impl Iterator<Item = (usize, Measures)>) -> Vec<Vec<usize>> {
    let mut items: Vec<(f64, usize, Measures)> =
        items.map(|(at, own)| (own.iter().sum(), at, own)).collect();
    if items.len() > 1 && items.iter().all(|one| agree(&items[0].2, &one.2)) {
        return vec![items.into_iter().map(|(_, at, _)| at).collect()];
    }
    items.sort_by(|one, other| one.0.total_cmp(&other.0));
    let about = |sum: f64, tolerance: f64| {
        let [first, end] = [sum - tolerance, sum + tolerance]
            .map(|bound| items.partition_point(|one| one.0 < bound));
        first..end
    };
    // The commonest measures lead, so that no crowd is cut through its middle.
    let mut leaders: Vec<usize> = (0..items.len()).collect();
    leaders.sort_by_cached_key(|&at| Reverse(about(items[at].0, TOLERANCE.0 / 4.0).len()));
    let (mut parts, mut is_taken) = (Vec::new(), vec![false; items.len()]);
    for leader in leaders {
        if is_taken[leader] {
            continue;
        }
        let (sum, _, own) = &items[leader];
        let near = about(*sum, 3.0 * TOLERANCE.0 + TOLERANCE.1 * sum.abs());
        let alike: Vec<usize> = near
            .filter(|&at| !is_taken[at] && agree(own, &items[at].2))
            .collect();
        alike.iter().for_each(|&at| is_taken[at] = true);
        if alike.len() > 1 {
            let mut part: Vec<usize> = alike.into_iter().map(|at| items[at].1).collect();
            part.sort_unstable();
            parts.push(part);
        }
    }
    parts
}

/// The positions of the strokes that are alike, kind by kind.
pub fn kinds(strokes: &[Stroke]) -> Vec<Vec<usize>> {
    parted((0..strokes.len()).map(|at| (at, measures(strokes, at, at, at))))
}

/// Every run that repeats, is within `largest` pixels, and cannot be made longer without losing a copy.
pub fn runs(strokes: &[Stroke], largest: f64) -> Vec<Run> {
    (kinds(strokes).into_par_iter())
        .flat_map_iter(|starts| runs_from(strokes, starts, largest))
        .collect()
}

fn runs_from(strokes: &[Stroke], starts: Vec<usize>, largest: f64) -> Vec<Run> {
    let (mut found, mut open) = (Vec::new(), vec![(Run { starts, strokes: 1 }, true)]);
    while let Some((run, has_changed)) = open.pop() {
        if has_changed && goes_back(strokes, &run, largest) {
            continue;
        }
        let next = |&start: &usize| {
            let at = start + run.strokes;
            let own = (at < strokes.len() && run.strokes < LONGEST_RUN)
                .then(|| measures(strokes, at, start, at - 1));
            Some((start, own.filter(|own| own[FROM_FIRST] <= largest)?))
        };
        let mut parts = parted(run.starts.iter().filter_map(next));
        // The copies in a pattern must not run into each other.
        (parts.iter_mut())
            .for_each(|starts| starts.dedup_by(|next, kept| *next <= *kept + run.strokes));
        parts.retain(|starts| starts.len() > 1);
        let is_whole = matches!(&parts[..], [only] if only.len() == run.starts.len());
        open.extend(parts.into_iter().map(|starts| {
            (
                Run {
                    starts,
                    strokes: run.strokes + 1,
                },
                !is_whole,
            )
        }));
        if !is_whole {
            found.push(run);
        }
    }
    found
}

/// Whether every copy of a run follows the same stroke, which touches it, so that it is only the tail of another.
fn goes_back(strokes: &[Stroke], run: &Run, largest: f64) -> bool {
    let before = |&start: &usize| {
        Some(measures(
            strokes,
            start.checked_sub(1)?,
            start,
            start + run.strokes - 1,
        ))
    };
    let first = before(&run.starts[0]).filter(|first| first[FROM_FIRST] <= largest / 4.0);
    first.is_some_and(|first| {
        run.starts
            .iter()
            .all(|start| before(start).is_some_and(|own| agree(&first, &own)))
    })
}
