//! The places on a sheet where a symbol may be, found without knowing any symbol.
//!
//! Wires and walls are long, level or upright, and end on other ink. Whatever is not like that is
//! a seed, and seeds that lie close together make a region. So do short strokes of any kind. No one
//! size or gap suits all symbols, so several are tried, and regions overlap.

use std::collections::BTreeMap;

use kurbo::Rect;
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;

use crate::bitmap::Bitmap;
use crate::geometry::{BoxIndex, Curve, polygon};
use crate::trace::{Drawing, is_inked, is_lone_letter, outlines, subtract};

/// The largest seed at each level, in pen widths. A region may be twice as large.
const SEEDS_IN_PENS: [f64; 8] = [8.0, 13.0, 20.0, 32.0, 50.0, 80.0, 125.0, 200.0];
/// The gaps that are bridged, as shares of the largest seed.
const GAPS: [f64; 3] = [0.0, 0.15, 0.35];
/// Each is wider by this many pens, since the boxes of seeds that share a stroke lie a pen apart.
const LEAST_GAP_IN_PENS: f64 = 1.5;
/// A region is at least so many pens long, and so many wide.
const SHORTEST_IN_PENS: f64 = 7.0;
const NARROWEST_IN_PENS: f64 = 3.0;
/// A thick part of no more pens is the dot where wires join.
const DOT_IN_PENS: f64 = 8.0;
/// A line is slanted if its box's short side is more than this share of its long one.
const SLANTED: f64 = 0.25;
/// An arc of fewer radians may be a wire drawn by hand.
const BENT: f64 = 0.8;
/// Two regions with a greater intersection over union are one.
const SAME: f64 = 0.8;
/// A region's picture reaches this share of its size farther, to show where its leads leave.
const MARGIN: f64 = 0.06;

/// The regions that some lists of seeds make, in pixels, the smaller first.
pub fn regions(seeds: &[Vec<Rect>], pen: f64) -> Vec<Rect> {
    let mut regions = Vec::new();
    let levels = SEEDS_IN_PENS.map(|pens| pens * pen).into_iter();
    for (largest, seeds) in levels.flat_map(|level| seeds.iter().map(move |own| (level, own))) {
        let fitting = seeds
            .iter()
            .filter(|seed| seed.size().max_side() <= largest);
        let fitting: Vec<Rect> = fitting.copied().collect();
        let groups = GAPS
            .iter()
            .flat_map(|gap| grouped(&fitting, LEAST_GAP_IN_PENS * pen + gap * largest));
        let groups = groups.map(|group| group.inflate(pen, pen).expand());
        regions.extend(groups.filter(|group| {
            (SHORTEST_IN_PENS * pen..=2.0 * largest).contains(&group.size().max_side())
                && group.size().min_side() > NARROWEST_IN_PENS * pen
        }));
    }
    regions.sort_by(|one, other| one.area().total_cmp(&other.area()));
    let is_same = |one: Rect, other: Rect| polygon::overlap(one, other) > SAME;
    (apart(&regions, is_same).into_iter())
        .map(|at| regions[at])
        .collect()
}

/// The positions of the boxes that clash with no earlier box that is itself kept.
pub fn apart(boxes: &[Rect], clash: impl Fn(Rect, Rect) -> bool) -> Vec<usize> {
    let index = BoxIndex::new(boxes.iter().copied());
    let mut is_kept = vec![false; boxes.len()];
    for (at, &own) in boxes.iter().enumerate() {
        is_kept[at] =
            !(index.touching(own)).any(|other| is_kept[other] && clash(own, boxes[other]));
    }
    (0..boxes.len()).filter(|&at| is_kept[at]).collect()
}

/// The share of the smaller box that two symbols may have in common, since neighbours' leads and margins overlap.
const MOST_SHARED: f64 = 0.3;

/// Whether two boxes share so much of the smaller that they cannot be two symbols.
pub fn collide(one: Rect, other: Rect) -> bool {
    one.intersect(other).area() > MOST_SHARED * one.area().min(other.area())
}

/// Cuts regions out of a sheet.
#[derive(Debug)]
pub struct Cropper<'a> {
    drawing: &'a Drawing,
    words: BoxIndex,
}

impl<'a> Cropper<'a> {
    pub fn new(drawing: &'a Drawing) -> Self {
        let words = BoxIndex::new(drawing.words.iter().copied());
        Self { drawing, words }
    }

    /// The ink in and just round `region`, less its lettering. A lone letter within it stays.
    pub fn cut(&self, region: Rect) -> Bitmap {
        let margin = MARGIN * region.size().max_side();
        let area = region.inflate(margin, margin).expand();
        let mut lettering = self.drawing.lettering.cropped(area);
        let words = self
            .words
            .touching(region)
            .map(|word| self.drawing.words[word]);
        for own in words.filter(|word| region.contains_rect(*word) && is_lone_letter(*word)) {
            let Rect { x0, y0, x1, y1 } = own - area.origin().to_vec2();
            for y in y0 as usize..y1 as usize {
                lettering.set_run(y, x0 as usize..x1 as usize, false);
            }
        }
        let mut ink = self.drawing.ink.cropped(area);
        subtract(&mut ink, &lettering);
        ink
    }
}

/// The boxes of holes, thick parts, bent or slanted strokes, and strokes that end freely.
pub fn shaped_seeds(drawing: &Drawing) -> Vec<Rect> {
    let mut graphics = drawing.ink.clone();
    subtract(&mut graphics, &drawing.lettering);
    let holes = (outlines(&graphics).into_iter()).filter(|edge| polygon::signed_area(edge) < 0.0);
    let mut seeds: Vec<Rect> = holes.map(polygon::bounds).collect();
    seeds.extend(drawing.thick_parts.iter().map(|part| part.bounds));
    let graph = &drawing.graph;
    for stretch in graph.edge_references() {
        let (stroke, ends) = (
            drawing.strokes[*stretch.weight()],
            [stretch.source(), stretch.target()],
        );
        let chord = Rect::from_points(graph[ends[0]], graph[ends[1]]);
        let is_loose = ends.iter().any(|&end| graph.edges(end).count() == 1);
        if !stroke.is_edge && !is_inked(&drawing.lettering, stroke.curve.middle()) {
            let whole = stroke.curve.bounds();
            match stroke.curve {
                Curve::Arc(arc) if arc.sweep > BENT => seeds.push(whole),
                _ if whole.size().min_side() > SLANTED * whole.size().max_side() => {
                    seeds.push(whole)
                }
                _ if is_loose => seeds.push(chord),
                _ => {}
            }
        }
    }
    let is_dot = |seed: &Rect| {
        seed.size().max_side() <= DOT_IN_PENS * drawing.pen
            && is_inked(&drawing.thick, seed.center())
    };
    // The small pieces of a word, such as the rings of %, are not marked as lettering.
    let words = BoxIndex::new(drawing.words.iter().copied());
    let is_in_word = |seed: &Rect| {
        let word = |at: usize| drawing.words[at].inflate(drawing.pen, drawing.pen);
        words
            .touching(*seed)
            .any(|at| word(at).contains_rect(*seed))
    };
    seeds.retain(|seed| !is_dot(seed) && !is_in_word(seed));
    seeds
}

/// The box of every stroke but lettering. These find what a shaky hand drew, and much else.
pub fn stroke_seeds(drawing: &Drawing) -> Vec<Rect> {
    let curves = drawing.strokes.iter().map(|stroke| stroke.curve);
    let graphics = curves.filter(|curve| !is_inked(&drawing.lettering, curve.middle()));
    graphics.map(|curve| curve.bounds()).collect()
}

/// The box of each group of seeds that steps of at most `gap` join.
fn grouped(seeds: &[Rect], gap: f64) -> Vec<Rect> {
    let index = BoxIndex::new(seeds.iter().copied());
    let mut sets = UnionFind::<usize>::new(seeds.len());
    for (number, seed) in seeds.iter().enumerate() {
        for other in index.touching(seed.inflate(gap, gap)) {
            sets.union(number, other);
        }
    }
    let mut groups = BTreeMap::new();
    for (root, &seed) in sets.into_labeling().into_iter().zip(seeds) {
        let group = groups.entry(root).or_insert(seed);
        *group = group.union(seed);
    }
    groups.into_values().collect()
}
