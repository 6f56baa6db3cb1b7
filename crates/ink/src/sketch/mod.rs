//! Ink as freehand strokes, with no lines or arcs fitted to it, and what can be said of those by degrees.

mod beads;
mod clean;
mod dabs;
mod degraded;
mod elastic;
mod extent;
mod fits;
mod fitting;
mod glyph;
mod grades;
mod leads;
mod measures;
mod parts;
mod pieces;
mod placings;
mod pose;
mod reading;
mod regions;
mod ruled;
pub mod shapes;
mod statement;
mod strokes;
mod swellings;
mod tally;
mod traces;
mod wires;
mod zones;

pub use clean::SymbolInk;
pub use elastic::{Prototype, Samples, Subject};
pub use fits::{Family, Fits};
pub use glyph::{Glyph, Leads};
pub use grades::{Grade, Grades};
pub use measures::Measure;
pub use pose::Pose;
pub use reading::{Reading, Source};
pub use statement::{AMOUNTS, Statement};
pub use traces::Trace;
pub use wires::Wires;
pub use zones::{BANDS, Band};

use kurbo::{Affine, Line, Point, Rect};

use crate::geometry::{distance, polygon};

/// A run of the pen, as points a few pixels apart.
#[derive(Clone, Debug, Default)]
pub struct Stroke {
    pub points: Vec<Point>,
    /// Whether its first and its last point touch no other stroke.
    pub loose: [bool; 2],
}

/// A patch of the page that is known only by its middle and its area.
#[derive(Clone, Copy, Debug)]
pub struct Blob {
    pub centre: Point,
    pub area: f64,
}

/// The strokes of a symbol or of a whole page.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub strokes: Vec<Stroke>,
    pub junctions: Vec<Point>,
    /// Paper that ink encloses.
    pub holes: Vec<Blob>,
    /// Bits of the ink that is much wider than the pen.
    pub fills: Vec<Blob>,
    /// Bits of strokes that taper, as arrowheads do. Each runs towards its thin end.
    pub wedges: Vec<Line>,
    /// Bits of the outline of thick ink, which lies to their right.
    pub edges: Vec<Line>,
    pub pen: f64,
}

impl Stroke {
    pub fn length(&self) -> f64 {
        let steps = self.points.windows(2);
        steps.map(|step| distance(step[0], step[1])).sum()
    }

    pub fn loose_ends(&self) -> impl Iterator<Item = Point> {
        let ends = [self.points.first(), self.points.last()]
            .into_iter()
            .flatten();
        ends.zip(self.loose)
            .filter_map(|(&end, is_loose)| is_loose.then_some(end))
    }

    /// The same stroke with its points evenly spaced, about `step` apart.
    pub fn resampled(&self, step: f64) -> Self {
        let length = self.length();
        let count = (length / step).round().max(1.0);
        let (step, mut points) = (length / count, Vec::with_capacity(count as usize + 1));
        let mut passed = 0.0;
        for pair in self.points.windows(2) {
            let span = distance(pair[0], pair[1]);
            while (points.len() as f64) < count && points.len() as f64 * step < passed + span {
                points.push(pair[0].lerp(pair[1], (points.len() as f64 * step - passed) / span));
            }
            passed += span;
        }
        points.extend(self.points.last());
        Self { points, ..*self }
    }
}

impl Sketch {
    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        let strokes = self.strokes.iter();
        strokes.flat_map(|stroke| stroke.points.iter().copied())
    }

    pub fn bounds(&self) -> Rect {
        polygon::bounds(self.points())
    }

    pub fn length(&self) -> f64 {
        self.strokes.iter().map(Stroke::length).sum()
    }

    /// About the greatest distance between two of its points.
    pub fn size(&self) -> f64 {
        let points: Vec<Point> = self.points().collect();
        let farthest = |from: Point| {
            let apart = |point: &&Point| (**point - from).hypot2();
            let found = points.iter().max_by(|a, b| apart(a).total_cmp(&apart(b)));
            found.copied().unwrap_or(from)
        };
        let one = farthest(polygon::centre(&points));
        distance(one, farthest(one))
    }

    /// Moves every point. Areas grow by `growth`.
    pub fn warp(&mut self, growth: f64, map: impl Fn(Point) -> Point) {
        let points = self
            .strokes
            .iter_mut()
            .flat_map(|stroke| &mut stroke.points);
        for point in points.chain(&mut self.junctions) {
            *point = map(*point);
        }
        for blob in self.holes.iter_mut().chain(&mut self.fills) {
            (blob.centre, blob.area) = (map(blob.centre), blob.area * growth);
        }
        for bit in self.wedges.iter_mut().chain(&mut self.edges) {
            *bit = Line::new(map(bit.p0), map(bit.p1));
        }
        self.pen *= growth.sqrt();
    }

    pub fn mapped(mut self, map: Affine) -> Self {
        self.warp(map.determinant().abs(), |point| map * point);
        if map.determinant() < 0.0 {
            self.edges
                .iter_mut()
                .for_each(|edge| *edge = edge.reversed());
        }
        self
    }

    pub fn resampled(&self, step: f64) -> Self {
        let strokes = self.strokes.iter().map(|stroke| stroke.resampled(step));
        Self {
            strokes: strokes.collect(),
            junctions: self.junctions.clone(),
            holes: self.holes.clone(),
            fills: self.fills.clone(),
            wedges: self.wedges.clone(),
            edges: self.edges.clone(),
            pen: self.pen,
        }
    }

    /// What lies where `is_kept` holds. A stroke that is cut ends loosely there.
    pub fn within(&self, is_kept: impl Fn(Point) -> bool) -> Self {
        let mut strokes = Vec::new();
        for Stroke { points, loose } in &self.strokes {
            let mut start = 0;
            for run in points.split(|&point| !is_kept(point)) {
                let end = start + run.len();
                if run.len() > 1 {
                    strokes.push(Stroke {
                        points: run.to_vec(),
                        loose: [loose[0] || start > 0, loose[1] || end < points.len()],
                    });
                }
                start = end + 1;
            }
        }
        let blobs = |blobs: &[Blob]| {
            let kept = blobs.iter().filter(|blob| is_kept(blob.centre));
            kept.copied().collect()
        };
        let bits = |bits: &[Line]| bits.iter().copied().filter(|bit| is_kept(bit.p0)).collect();
        Self {
            strokes,
            junctions: (self.junctions.iter().copied().filter(|&at| is_kept(at))).collect(),
            holes: blobs(&self.holes),
            fills: blobs(&self.fills),
            wedges: bits(&self.wedges),
            edges: bits(&self.edges),
            pen: self.pen,
        }
    }

    /// Forgets where its ink is wider than the pen.
    pub fn lose_thick_ink(&mut self) {
        self.fills.clear();
        self.wedges.clear();
        self.edges.clear();
    }

    pub fn add(&mut self, other: Self) {
        self.strokes.extend(other.strokes);
        self.junctions.extend(other.junctions);
        self.holes.extend(other.holes);
        self.fills.extend(other.fills);
        self.wedges.extend(other.wedges);
        self.edges.extend(other.edges);
    }
}

/// From 0 at `from` to 1 at `to`.
#[inline]
pub fn ramp(value: f64, from: f64, to: f64) -> f64 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
