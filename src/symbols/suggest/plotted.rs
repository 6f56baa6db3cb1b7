//! Choosing the parts of a vector file's repeated runs that are whole symbols.

use std::collections::BTreeMap;
use std::ops::Range;

use kurbo::Rect;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::runs::{Run, runs};
use super::strokes::{Stroke, strokes};
use super::{Figure, SIZES};
use crate::ink::geometry::{BoxIndex, Text};
use crate::ink::plot::{curves_of, smooth_runs};
use crate::ink::read::Paths;

/// Strokes hang together over gaps of this share of their size.
const GAP: f64 = 0.25;
/// A part gains by its copies only to this power, so that a whole symbol beats what it shares with another.
const COPIES_POWER: f64 = 0.1;

/// Some strokes of a run that hang together.
struct Part<'a> {
    run: &'a Run,
    /// Their positions in the run.
    strokes: Vec<usize>,
    /// How much of the page it explains.
    gain: f64,
}

/// The figures that the `paths` repeat. No stroke is in two, nor in a place that `is_taken`.
pub fn figures(
    paths: &Paths,
    texts: &[Text],
    zoom: f64,
    is_taken: impl Fn(Rect) -> bool,
) -> Vec<Figure> {
    let sizes = SIZES.start * zoom..SIZES.end * zoom;
    let mut strokes = strokes(paths, texts, sizes.end);
    strokes.retain(|stroke| !is_taken(stroke.bounds));
    let has_pens = 10
        * strokes
            .iter()
            .filter(|stroke| stroke.contour.pen.is_some())
            .count()
        > strokes.len();
    let runs = runs(&strokes, sizes.end);
    let mut parts: Vec<Part> = (runs.par_iter())
        .flat_map_iter(|run| parts(&strokes, run, &sizes))
        .collect();
    parts.sort_by(|one, other| other.gain.total_cmp(&one.gain));
    let (mut figures, mut is_used) = (Vec::new(), vec![false; strokes.len()]);
    for part in &parts {
        let copy = |start: usize| part.strokes.iter().map(move |offset| start + offset);
        let is_free = |&start: &usize| copy(start).all(|at| !is_used[at]);
        let starts: Vec<usize> = part.run.starts.iter().copied().filter(is_free).collect();
        if starts.len() < 2 {
            continue;
        }
        (starts.iter().flat_map(|&start| copy(start))).for_each(|at| is_used[at] = true);
        let example = || copy(starts[0]).map(|at| &strokes[at].contour);
        figures.push(Figure {
            curves: example()
                .flat_map(|contour| smooth_runs(&contour.points).flat_map(curves_of))
                .collect(),
            is_outlined: has_pens
                && copy(starts[0]).any(|at| strokes[at].is_outline())
                && example().all(|contour| contour.pen.is_none()),
            pen: example().find_map(|contour| contour.pen).unwrap_or(1.0),
            places: (starts.iter())
                .map(|&start| bounds(copy(start).map(|at| &strokes[at])))
                .collect(),
        });
    }
    figures
}

fn bounds<'a>(strokes: impl Iterator<Item = &'a Stroke>) -> Rect {
    (strokes
        .map(|stroke| stroke.bounds)
        .reduce(|all, next| all.union(next)))
    .unwrap_or_default()
}

/// The parts of a run that have a symbol's size. Each takes the letters within it, and a tag beside it is no part.
fn parts<'a>(strokes: &[Stroke], run: &'a Run, sizes: &Range<f64>) -> Vec<Part<'a>> {
    let own = &strokes[run.starts[0]..][..run.strokes];
    let (letters, drawn): (Vec<usize>, Vec<usize>) =
        (0..own.len()).partition(|&at| own[at].is_letter);
    let part = |mut strokes: Vec<usize>| {
        let body = bounds(strokes.iter().map(|&at| &own[at]));
        let size = body.size().max_side();
        strokes.extend(
            letters
                .iter()
                .filter(|&&at| body.contains_rect(own[at].bounds)),
        );
        let length: f64 = strokes.iter().map(|&at| own[at].length).sum();
        let gain = length / size.sqrt() * (run.starts.len() as f64 - 1.0).powf(COPIES_POWER);
        let sides: usize = strokes
            .iter()
            .map(|&at| own[at].contour.points.len() - 1)
            .sum();
        (sizes.contains(&size) && sides > 2).then_some(Part { run, strokes, gain })
    };
    clusters(own, &drawn).into_iter().filter_map(part).collect()
}

/// Gathers the strokes at some `positions` that are near each other for their size, and then such gatherings, until no more join.
fn clusters(strokes: &[Stroke], positions: &[usize]) -> Vec<Vec<usize>> {
    let mut clusters: Vec<(Rect, Vec<usize>)> = positions
        .iter()
        .map(|&at| (strokes[at].bounds, vec![at]))
        .collect();
    while clusters.len() > 1 {
        let (index, mut sets) = (
            BoxIndex::new(clusters.iter().map(|one| one.0)),
            UnionFind::<usize>::new(clusters.len()),
        );
        for (at, (bounds, _)) in clusters.iter().enumerate() {
            let gap = 1.0 + GAP * bounds.size().max_side();
            for other in index.touching(bounds.inflate(gap, gap)) {
                sets.union(at, other);
            }
        }
        let (count, mut joined) = (clusters.len(), BTreeMap::<usize, (Rect, Vec<usize>)>::new());
        for (root, (bounds, members)) in sets.into_labeling().into_iter().zip(clusters) {
            let all = joined.entry(root).or_insert((bounds, Vec::new()));
            all.0 = all.0.union(bounds);
            all.1.extend(members);
        }
        clusters = joined.into_values().collect();
        if clusters.len() == count {
            break;
        }
    }
    clusters.into_iter().map(|(_, members)| members).collect()
}
