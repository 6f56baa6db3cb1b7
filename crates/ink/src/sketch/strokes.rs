//! From pixels to a [`Sketch`], and back.

use kurbo::{Affine, Point, Vec2};

use super::swellings::{swellings, thick_edges};
use super::{Blob, Sketch, Stroke};
use crate::bitmap::{Bitmap, Pixel, middle};
use crate::geometry::{Curve, polygon};
use crate::trace::{
    Component, components, eroded, opened, outlines, paint, pen_width, skeleton, skeleton_chains,
    subtract,
};

/// A picture is at least this many pens long. If its ink seems wider, that is a fill.
const LEAST_PENS: f64 = 22.0;
/// Ink more than this many pens deep is a fill.
const SOLID: f64 = 2.8;
/// A fill keeps a rim this many pens wide, whose skeleton is its outline.
const RIM: f64 = 0.7;
/// A branch of so many pens is only the corner of a stroke. A longer one may be the barb of a small arrowhead.
const SPUR: f64 = 0.5;
/// Thinning stops at this many pens and pixels, which is well past the deepest ink that is no fill.
const DEEPEST_IN_PENS: usize = 4;
const DEEPEST_PIXELS: usize = 12;

/// The eight neighbours in turn. Those at the sides have even positions.
const AROUND: [Pixel; 8] = [
    (1, 0),
    (1, 1),
    (0, 1),
    (-1, 1),
    (-1, 0),
    (-1, -1),
    (0, -1),
    (1, -1),
];

impl Sketch {
    /// The strokes of `ink`, in its pixels. A large fill gives its outline.
    pub fn of(ink: &Bitmap) -> Self {
        let sketch = Self::without_edges(ink);
        let outlines = outlines(ink).into_iter().map(|outline| smoothed(&outline));
        let edges = outlines.flat_map(|outline| thick_edges(ink, &outline, sketch.pen));
        Self {
            edges: edges.collect(),
            ..sketch
        }
    }

    /// Quicker, where only the strokes matter.
    pub fn without_edges(ink: &Bitmap) -> Self {
        let pen = pen_width(ink);
        let side = ink.width().max(ink.height()) as f64;
        let pen = pen.min(side / LEAST_PENS).max(1.0);
        let solid = opened(ink, (SOLID * pen).round() as usize + 2);
        let mut lines = ink.clone();
        let core = eroded(solid, (RIM * pen).round() as usize + 1);
        subtract(&mut lines, &core);
        let holes = holes(&lines, pen);
        let mut skeleton = skeleton(&lines, DEEPEST_IN_PENS * pen as usize + DEEPEST_PIXELS);
        prune(&mut skeleton, (SPUR * pen) as usize + 2);
        let junctions = skeleton
            .pixels()
            .filter(|&pixel| arms(&skeleton, pixel) > 2);
        let stroke = |chain: Vec<Point>| {
            let is_loose = |end: Point| arms(&skeleton, (end.x as i32, end.y as i32)) < 2;
            let loose = [chain[0], chain[chain.len() - 1]].map(is_loose);
            let points = match chain[..] {
                [dot] => vec![dot, dot + Vec2::new(1.0, 0.0)],
                _ => smoothed(&chain),
            };
            (chain.len() > 2 || loose == [true; 2]).then_some(Stroke { points, loose })
        };
        let chains = skeleton_chains(skeleton.clone());
        let strokes: Vec<Stroke> = chains.into_iter().filter_map(stroke).collect();
        let (mut fills, wedges) = swellings(&lines, &strokes);
        fills.extend(samples(&core, pen));
        Self {
            strokes,
            junctions: junctions.map(middle).collect(),
            holes,
            fills,
            wedges,
            edges: Vec::new(),
            pen,
        }
    }

    /// Its strokes as pixels, `side` of them across, with a margin.
    pub fn painted(self, side: f64) -> Bitmap {
        /// The page is this many times as wide as the strokes.
        const PAGE: f64 = 1.25;
        /// In pixels. A thinner stroke would break up where it slants.
        const THINNEST: f64 = 2.0;
        let (bounds, page) = (self.bounds(), PAGE * side);
        let map = Affine::translate(-bounds.center().to_vec2())
            .then_scale(side / bounds.size().max_side())
            .then_translate(Vec2::new(page, page) / 2.0);
        let Self { strokes, pen, .. } = self.mapped(map);
        let (mut ink, pen) = (
            Bitmap::new(page as usize, page as usize),
            pen.clamp(THINNEST, side / LEAST_PENS),
        );
        for step in strokes.iter().flat_map(|stroke| stroke.points.windows(2)) {
            paint(&mut ink, &Curve::line(step[0], step[1]), pen);
        }
        ink
    }
}

/// How many strokes leave a pixel of a skeleton.
fn arms(skeleton: &Bitmap, (x, y): Pixel) -> usize {
    let ring = AROUND.map(|(dx, dy)| skeleton.get(x + dx, y + dy));
    (0..8).filter(|&at| ring[at] && !ring[(at + 1) % 8]).count()
}

/// Rubs out the branches of up to `longest` pixels, which blots and corners give.
fn prune(skeleton: &mut Bitmap, longest: usize) {
    let spur = |end: Pixel| {
        let mut path = vec![end];
        while path.len() <= longest {
            let (x, y) = path[path.len() - 1];
            let steps = [0, 2, 4, 6, 1, 3, 5, 7].map(|at| (x + AROUND[at].0, y + AROUND[at].1));
            let is_new = |next: &Pixel| skeleton.get(next.0, next.1) && !path.contains(next);
            let next = steps.into_iter().find(is_new)?;
            if arms(skeleton, next) > 2 {
                return Some(path);
            }
            path.push(next);
        }
        None
    };
    let ends = skeleton
        .pixels()
        .filter(|&pixel| arms(skeleton, pixel) == 1);
    for (x, y) in ends.filter_map(spur).flatten().collect::<Vec<_>>() {
        skeleton.set(x as usize, y as usize, false);
    }
}

/// Without the steps of the pixels.
fn smoothed(chain: &[Point]) -> Vec<Point> {
    let last = chain.len() - 1;
    let mean = |at: usize| {
        let reach = at.min(last - at).min(2);
        polygon::centre(&chain[at - reach..=at + reach])
    };
    (0..last).step_by(2).chain([last]).map(mean).collect()
}

/// In square pens. Less paper is a flaw in the ink.
const LEAST_HOLE: f64 = 0.5;

fn holes(ink: &Bitmap, pen: f64) -> Vec<Blob> {
    let is_hole = |piece: &Component| {
        let bounds = piece.bounds;
        piece.area as f64 > LEAST_HOLE * pen * pen
            && bounds.x0.min(bounds.y0) > 0.0
            && bounds.x1 < ink.width() as f64
            && bounds.y1 < ink.height() as f64
    };
    let hole = |piece: Component| Blob {
        centre: piece.bounds.center(),
        area: piece.area as f64,
    };
    components(&ink.negative())
        .into_iter()
        .filter(is_hole)
        .map(hole)
        .collect()
}

/// In pixels. A fill is sampled once a pen, but a thin pen would give needlessly many blobs.
const LEAST_STEP: i32 = 3;

fn samples(thick: &Bitmap, pen: f64) -> Vec<Blob> {
    let step = (pen as i32).max(LEAST_STEP);
    let samples = thick
        .pixels()
        .filter(|(x, y)| x % step == 0 && y % step == 0);
    let blob = |pixel| Blob {
        centre: middle(pixel),
        area: f64::from(step * step),
    };
    samples.map(blob).collect()
}
