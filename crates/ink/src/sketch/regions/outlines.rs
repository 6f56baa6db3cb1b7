//! Regions that are outlines round paper, as the boxes of a flowchart are.

use indexmap::IndexMap;
use kurbo::{Affine, Point, Rect, Vec2};
use rayon::prelude::*;

use super::{TOUCH_PIXELS, fits, key, near};
use crate::bitmap::Bitmap;
use crate::geometry::{heading, polygon};
use crate::sketch::Sketch;
use crate::sketch::pieces::Pieces;
use crate::trace::{Component, components, eroded};

/// An outline may stray outwards from its hull by this share of its width, and this many times as far inwards.
const TOLERANCE: f64 = 0.06;
const INWARDS: f64 = 1.5;
/// A piece of an outline runs along its hull to within the angle of this sine, in a stroke this many times its tolerance.
const ASKEW: f64 = 0.6;
const SCRAP: f64 = 1.0;
/// The paper in an outline takes at least this share of its hull. Writing may take the rest.
const LEAST_CONVEX: f64 = 0.4;
/// Even a small outline has this many pens of tolerance, since its hull was found on cells a pen wide.
const TOLERANCE_IN_PENS: f64 = 1.5;
/// In pens: half of each gap that is closed, and the largest writing that is rubbed out.
const MARGINS: [usize; 6] = [1, 2, 4, 6, 9, 13];
const WRITING: [f64; 3] = [0.0, 25.0, 55.0];
/// In pixels. A stroke is marked at its points and midway between them, which would leave gaps in smaller cells.
const LEAST_CELL: f64 = 2.0;

/// The ink round a convex patch of paper, which lies `margin` away from it.
pub struct Outline {
    margin: f64,
    /// Of its hull.
    bounds: Rect,
    /// The start and the heading of each side of the hull.
    sides: Vec<(Point, Vec2)>,
}

impl Outline {
    fn new(hull: Vec<Point>, margin: f64) -> Self {
        Self {
            bounds: polygon::bounds(hull.iter().copied()),
            sides: polygon::sides(&hull)
                .map(|(from, to)| (from, heading(from, to)))
                .collect(),
            margin,
        }
    }

    /// How far the ink may stray outwards, and the box that it then keeps within.
    fn tolerance_and_area(&self, pen: f64) -> (f64, Rect) {
        let tolerance = TOLERANCE_IN_PENS * pen
            + TOLERANCE * (self.bounds.size().min_side() + 2.0 * self.margin);
        let reach = 2.0 * self.margin + tolerance;
        (tolerance, self.bounds.inflate(reach, reach))
    }

    /// How far a point lies within the ink's line along one side.
    fn depth_from(&self, (from, way): (Point, Vec2), point: Point) -> f64 {
        way.cross(point - from) + self.margin
    }

    fn depth(&self, point: Point) -> f64 {
        let depths = self.sides.iter().map(|&side| self.depth_from(side, point));
        depths.fold(f64::INFINITY, f64::min)
    }

    /// The outline with all that it holds.
    pub fn whole(&self, pieces: &Pieces<'_>) -> Sketch {
        let (tolerance, area) = self.tolerance_and_area(pieces.page.pen);
        let sketch = pieces.sketch(&near(pieces, area, |_| true), area);
        sketch.within(|point| (-tolerance..f64::INFINITY).contains(&self.depth(point)))
    }

    /// Only the strokes that follow the outline.
    pub fn emptied(&self, pieces: &Pieces<'_>) -> Sketch {
        let pen = pieces.page.pen;
        let (tolerance, area) = self.tolerance_and_area(pen);
        let is_within =
            |point: Point| (-tolerance..INWARDS * tolerance).contains(&self.depth(point));
        let follows = |piece: usize| {
            let [from, to] = pieces.all[piece].ends;
            let middle = from.midpoint(to);
            let is_beside = |&(start, way): &(Point, Vec2)| {
                self.depth_from((start, way), middle) < self.depth(middle) + pen
                    && way.cross(heading(from, to)).abs() < ASKEW
            };
            let within = [from, middle, to]
                .into_iter()
                .filter(|&point| is_within(point));
            within.count() >= 2 && self.sides.iter().any(is_beside)
        };
        let mut sketch = pieces
            .sketch(&near(pieces, area, follows), area)
            .within(is_within);
        // Those were made by the wires and the writing.
        sketch.junctions.clear();
        sketch.lose_thick_ink();
        sketch
            .strokes
            .retain(|stroke| stroke.length() > SCRAP * tolerance);
        sketch
    }
}

/// The patches of paper that ink surrounds. Wider and wider gaps are closed, with and without small writing.
pub fn outlines(pieces: &Pieces<'_>) -> Vec<Outline> {
    let (pen, page) = (pieces.page.pen, pieces.page.bounds());
    let figures = pieces.groups(|_| true, |_, _, gap| gap <= pen + TOUCH_PIXELS);
    let without = |writing: f64| {
        let large = figures
            .iter()
            .filter(|figure| pieces.bounds(figure).size().max_side() >= writing * pen);
        patches(pieces, large.flatten().copied())
    };
    let found: Vec<Outline> = WRITING.into_par_iter().flat_map_iter(without).collect();
    let mut distinct = IndexMap::new();
    for outline in found {
        let bounds = outline.bounds.inflate(outline.margin, outline.margin);
        if fits(bounds, pen)
            && page
                .inflate(pen, pen)
                .contains_rect(bounds.inflate(-outline.margin, -outline.margin))
        {
            distinct.entry(key(bounds, pen)).or_insert(outline);
        }
    }
    distinct.into_values().collect()
}

/// The convex patches that the `drawn` pieces leave, at each of the margins.
fn patches(pieces: &Pieces<'_>, drawn: impl Iterator<Item = usize>) -> Vec<Outline> {
    let (page, cell) = (pieces.page.bounds(), pieces.page.pen.max(LEAST_CELL));
    // The paper outside must outlast the widest margin.
    let border = (MARGINS[MARGINS.len() - 1] + 2) as f64;
    let to_cells = Affine::translate(-page.origin().to_vec2())
        .then_scale(1.0 / cell)
        .then_translate((border, border).into());
    let [width, height] =
        [page.width(), page.height()].map(|side| (side / cell + 2.0 * border) as usize + 1);
    let mut ink = Bitmap::new(width, height);
    for step in drawn.flat_map(|piece| pieces.points(&pieces.all[piece]).windows(2)) {
        for share in [0.0, 0.5, 1.0] {
            let at = to_cells * step[0].lerp(step[1], share);
            ink.set(at.x as usize, at.y as usize, true);
        }
    }
    let (mut paper, mut depth, mut patches) = (ink.negative(), 0, Vec::new());
    for margin in MARGINS {
        (paper, depth) = (eroded(paper, margin - depth), margin);
        for hull in components(&paper)
            .iter()
            .filter_map(|patch| convex(patch, margin))
        {
            let hull = hull.into_iter().map(|corner| to_cells.inverse() * corner);
            patches.push(Outline::new(hull.collect(), (margin as f64 + 0.5) * cell));
        }
    }
    patches
}

/// The hull of a patch, if the patch is wider than the gaps that were closed and fills most of it.
fn convex(patch: &Component, margin: usize) -> Option<Vec<Point>> {
    (patch.bounds.size().min_side() > (margin as f64).max(2.0)).then_some(())?;
    let ends = patch
        .runs
        .iter()
        .flat_map(|(y, run)| [run.start, run.end].map(|x| Point::new(x as f64, *y as f64 + 0.5)));
    let hull = polygon::hull(ends.collect());
    (patch.area as f64 > LEAST_CONVEX * polygon::signed_area(&hull)).then_some(hull)
}
