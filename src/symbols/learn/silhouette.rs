//! A pictogram that was never drawn with a pen, told by the outlines of its fills.
//!
//! Its example shows no pen, so tracing finds strokes and leads in it that no sheet will show.

use kurbo::{Affine, Point};

use super::example::Study;
use super::figure::{Figure, grain_of};
use super::part::{Part, ShapeKind};
use super::reading::BOLD;
use super::scraps::without_specks;
use super::solids::inset;
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, Moments, distance, least, polygon};
use crate::ink::read::{Page, threshold};
use crate::ink::scene::{Patch, Probe, Scene, simplified};
use crate::ink::trace::{components, opened, outlines, trace_with_pen};

/// Ink is heavy if it is wider than this share of the symbol's length. A pictogram has this share of such ink.
const HEAVY_WIDTH: f64 = 1.0 / 12.0;
const MOSTLY_HEAVY: f64 = 0.6;
/// Ink of fewer of the example's pixels across is a pen's, however small the symbol.
const LEAST_HEAVY_WIDTH: f64 = 6.0;
/// With this share, what was traced as strokes is only the tips and edges of fills.
const ALL_HEAVY: f64 = 0.9;
/// A tracing is kept if the ink that it draws and the example's share this much of their union.
const TRUE_TRACING: f64 = 0.85;
/// One with wires is kept down to this share, since a silhouette has no ports.
const TRUE_WIRED_TRACING: f64 = 0.78;
/// A wire keeps this share of its width from its first quarter to its last. A tip tapers.
const EVEN_WIRE: f64 = 0.86;
/// A lead is slender if it is this many times as long as it is wide.
const SLENDER: f64 = 4.0;
/// A sheet's pen is taken to be this share of a pictogram's length, as 0.25 mm is of 9 mm.
const PEN_SHARE: f64 = 1.0 / 36.0;
/// Outlines are followed within this many pens, which takes about twelve corners for a circle.
const TOLERANCE_IN_PENS: f64 = 0.55;
/// A fill or a hole of fewer square pens than this is lost on a scan.
const LEAST_AREA_IN_PENS: f64 = 4.0;

/// An example that is mostly heavy ink.
pub struct Silhouette {
    study: Study,
    heavy_share: f64,
}

impl Silhouette {
    pub fn of(plain: &Study) -> Option<Self> {
        let length = plain.bounds.size().max_side();
        let heavy_width = heavy_width(length, plain.unit());
        let mut ink = plain.scene.ink().clone();
        // Heavy pieces in a row pass for a word too.
        for letter in components(&plain.scene.drawing().lettering) {
            letter.paint(&mut ink, letter.stroke_width() > heavy_width / 2.0);
        }
        let heavy_share = share_wider_than(heavy_width, &ink);
        (heavy_share >= MOSTLY_HEAVY).then_some(())?;
        let scene = Scene::new(trace_with_pen(ink, PEN_SHARE * length));
        Some(Self {
            study: Study { scene, ..*plain },
            heavy_share,
        })
    }

    /// Whether it tells the example better than the `traced` figure does.
    pub fn beats(&self, traced: &Figure) -> bool {
        let has_fills = (traced.parts.iter()).any(|part| part.is_filled() || part.width.is_some());
        let has_wires = traced.leads().any(|lead| self.is_wire(lead, traced));
        let is_all_heavy = self.heavy_share >= ALL_HEAVY;
        match (has_wires, has_fills) {
            // Bold strokes are strokes, though they be bolder than the pen.
            (_, false) if has_wires || !is_all_heavy => {
                self.share_along(traced) < TRUE_WIRED_TRACING
            }
            (true, _) => self.likeness(traced) < TRUE_WIRED_TRACING,
            (false, _) => {
                self.likeness(traced) < TRUE_TRACING
                    || (is_all_heavy && has_fills && traced.parts.len() > 1)
            }
        }
    }

    /// The share of the ink that lies along the strokes of `figure`, each taken as wide as it is.
    fn share_along(&self, figure: &Figure) -> f64 {
        let (scene, pen) = (&self.study.scene, figure.pen / self.study.unit());
        let along = Probe { scene, pen }.ink_of(&figure.marks_in_study());
        along.count() as f64 / scene.ink().count() as f64
    }

    fn is_wire(&self, lead: &Part, figure: &Figure) -> bool {
        let line = lead.line().mapped(figure.from_study.inverse());
        let (probe, reach) = (self.study.scene.probe(), self.study.bounds.width());
        let [inner, middle, outer] = [0.25, 0.5, 0.75].map(|share| {
            let cut = probe.cut(line.at(share * line.length()), 0.0, reach);
            cut.map_or(0.0, |cut| cut.width())
        });
        // The first quarter of a slender lead may still lie in a bold body.
        let is_slender = line.length() > SLENDER * middle;
        let inner = if is_slender { middle } else { inner };
        let is_thin = outer * self.study.unit() < BOLD * figure.pen;
        is_thin && outer > EVEN_WIRE * inner && inner > EVEN_WIRE * outer
    }

    /// The intersection over union of the ink that `figure` draws and the example's.
    fn likeness(&self, figure: &Figure) -> f64 {
        let (ink, pen) = (self.study.scene.ink(), figure.pen / self.study.unit());
        let mut drawn = Patch::new(ink, self.study.bounds.inflate(pen, pen));
        (figure.marks_in_study().iter()).for_each(|mark| drawn.draw_mark(mark, pen));
        let shared = drawn.count_in(ink);
        shared as f64 / (drawn.count() + ink.count() - shared) as f64
    }

    /// A solid for each piece of ink, the largest first, and the study that they lie in.
    pub fn figure(self) -> Option<(Figure, Study)> {
        let (pen, study) = (self.study.scene.pen(), self.study);
        let mut edges = outlines(study.scene.ink());
        edges.retain(|edge| polygon::signed_area(edge).abs() >= LEAST_AREA_IN_PENS * pen * pen);
        edges.sort_by_cached_key(|edge| -polygon::signed_area(edge) as i64);
        let (outers, holes) =
            edges.split_at(edges.partition_point(|edge| polygon::signed_area(edge) > 0.0));
        let mut parts: Vec<Part> = outers.iter().map(|edge| solid(edge, pen)).collect();
        for hole in holes {
            // The smallest outline round a hole is that of its own fill.
            let owner = outers
                .iter()
                .rposition(|outer| polygon::contains(outer, hole[0]));
            if let Some(owner) = owner {
                pierce(&mut parts[owner], &outers[owner], corners(hole, pen), pen);
            }
        }
        parts.retain(|part| part.kind == ShapeKind::Disc || part.points.len() >= 3);
        let origin = parts.first()?.centre();
        let from_study = study.to_units * Affine::translate(-origin.to_vec2());
        let parts: Vec<Part> = parts.iter().map(|part| part.mapped(from_study)).collect();
        let figure = Figure {
            grain: grain_of(&parts, pen * study.unit()),
            parts,
            pen: pen * study.unit(),
            extent: from_study.transform_rect_bbox(study.bounds),
            from_study,
        };
        Some((figure, study))
    }
}

/// If a picture of one symbol is mostly heavy ink, the pen of a sheet that it might stand on, in its pixels.
pub fn pictogram_pen(page: &Page) -> Option<f64> {
    let (ink, bounds) = without_specks(threshold(&page.grey))?;
    let length = bounds.size().max_side();
    let share = share_wider_than(heavy_width(length, page.zoom.recip()), &ink);
    (share >= MOSTLY_HEAVY).then_some((PEN_SHARE * length).max(1.0))
}

/// In a picture whose pixels are `unit` of the example's.
fn heavy_width(length: f64, unit: f64) -> f64 {
    (HEAVY_WIDTH * length).max(LEAST_HEAVY_WIDTH / unit)
}

fn share_wider_than(width: f64, ink: &Bitmap) -> f64 {
    opened(ink, (width / 2.0) as usize).count() as f64 / ink.count().max(1) as f64
}

/// The corners of an edge, half a pen inside the ink.
fn corners(edge: &[Point], pen: f64) -> Vec<Point> {
    inset(&simplified(edge, TOLERANCE_IN_PENS * pen), pen / 2.0)
}

fn solid(edge: &[Point], pen: f64) -> Part {
    let circle = edge.iter().copied().collect::<Moments>().circle();
    let is_round = |circle: &_| {
        (edge.iter()).all(|&point| Curve::Arc(*circle).aside(point) <= TOLERANCE_IN_PENS * pen)
    };
    match circle.filter(is_round) {
        Some(circle) => Part::disc(circle.centre, circle.radius - pen / 2.0),
        None => Part::new(ShapeKind::Solid, corners(edge, pen)),
    }
}

/// Cuts a hole in a solid with this `edge`: its outline runs in to the hole by the shortest way, round it, and back.
fn pierce(solid: &mut Part, edge: &[Point], hole: Vec<Point>, pen: f64) {
    if solid.kind == ShapeKind::Disc {
        *solid = Part::new(ShapeKind::Solid, corners(edge, pen));
    }
    let outer = &solid.points;
    let ways = (0..outer.len()).flat_map(|from| (0..hole.len()).map(move |to| (from, to)));
    let shortest = least(ways, |&(from, to)| distance(outer[from], hole[to]));
    if let Some((from, to)) = shortest.filter(|_| hole.len() >= 3) {
        solid.points = [&outer[..=from], &hole[to..], &hole[..=to], &outer[from..]].concat();
    }
}
