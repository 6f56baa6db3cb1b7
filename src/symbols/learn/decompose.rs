//! Explaining all of an example's ink with few parts: solids first, then closed shapes, then strokes.

use kurbo::{Point, Vec2};

use super::closed::closed_shapes;
use super::part::{Part, ShapeKind, distance_to};
use super::solids::{outline_shape, simple_shape};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, distance, greatest, least, polygon};
use crate::ink::scene::{Patch, Scene};
use crate::ink::trace::{Stroke, ThickPart, is_inked, least_thickness, roughness};

/// A closed shape is named only if this share of its ink is not yet explained, and a thick stroke if this share.
const FRESH_FOR_A_SHAPE: f64 = 0.62;
const FRESH_FOR_A_BAR: f64 = 0.5;

/// A stroke's roughness, in pens, counts up to this much against it.
const ROUGHEST: f64 = 0.3;
/// An arc fits nearly any bend, so its roughness counts this many times a line's.
const ARC_DOUBT: f64 = 3.0;
/// Preferences are rounded to this fraction of a pixel, so that like strokes keep their order.
const PREFERENCE_STEPS: f64 = 16.0;

/// A stroke just short of the tracer's least thickness may be a bar too: this share of it.
const NEARLY_THICK: f64 = 0.95;
/// This share of a bar has its width, give or take this share of that. A wedge or a blot has not.
const EVEN_SHARE: f64 = 0.7;
const EVEN_WIDTH: f64 = 0.13;
/// A fill's shape has this share of its ink, within this many pens.
const FILLED_SHARE: f64 = 0.85;
const FILLED_SLACK_IN_PENS: f64 = 0.3;
/// A few plain shapes say more than an outline, but more than this many say less, as do any that leave this share bare.
const MOST_IN_A_MOSAIC: usize = 3;
const MOST_LEFT_BARE: f64 = 0.15;
/// Strokes that meet leave less than this share of their thick part over, or less than this many square pens.
const FILL_SHARE: f64 = 0.22;
const FILL_IN_PENS: f64 = 2.0;

/// An arc under this many pens long, or this many pens rough, is a rounded corner.
const SHORTEST_TRACED_ARC_IN_PENS: f64 = 4.5;
const ROUGHEST_ARC_IN_PENS: f64 = 0.11;
/// A stroke that another one crosses is still one stroke, so it runs on over this many pens of explained ink.
const CROSSING_IN_PENS: f64 = 3.6;
/// Fewer pens of fresh ink than this are the ragged edge of some other part.
const LEAST_FRESH_IN_PENS: f64 = 0.9;
/// A line and an arc are at least this many pens long.
const SHORTEST_LINE_IN_PENS: f64 = 1.2;
const SHORTEST_ARC_IN_PENS: f64 = 3.5;
/// A stroke runs on for this many pens to a vertex, and this many to a solid: the ink of those was taken first.
const TO_A_VERTEX_IN_PENS: f64 = 3.5;
const TO_A_SOLID_IN_PENS: f64 = 2.5;
/// The best vertex lies on a part. Its distances from a part's corner and from the fresh ink count this much less.
const CORNER_WEIGHT: f64 = 0.5;
const REACH_WEIGHT: f64 = 0.1;

/// The parts of the symbol in `scene`. Its strokes are plain yet: nothing says where they stop.
pub fn decompose(scene: &Scene) -> Vec<Part> {
    let explained = scene.drawing().lettering.clone();
    let mut cover = Cover {
        scene,
        explained,
        parts: Vec::new(),
    };
    let closed = closed_shapes(scene);
    cover.bars();
    for thick in &scene.drawing().thick_parts {
        if cover.is_a_fill(thick) {
            cover.fill(thick, &closed);
        }
    }
    cover.take_best(closed);
    let mut order: Vec<usize> = (0..scene.drawing().strokes.len()).collect();
    order.sort_by_cached_key(|&number| {
        -(PREFERENCE_STEPS * preference(scene, &scene.drawing().strokes[number])) as i64
    });
    order.into_iter().for_each(|number| cover.rest_of(number));
    cover.parts
}

/// Long strokes come first, and of two readings of the same ink the one that fits it better.
fn preference(scene: &Scene, stroke: &Stroke) -> f64 {
    let rough = (roughness(scene.ink(), stroke) / scene.pen()).min(ROUGHEST);
    let doubt = if stroke.curve.is_line() {
        1.0
    } else {
        ARC_DOUBT
    };
    stroke.curve.length() * (1.0 - doubt * rough).powi(3)
}

struct Cover<'a> {
    scene: &'a Scene,
    explained: Bitmap,
    parts: Vec<Part>,
}

impl Cover<'_> {
    fn take(&mut self, part: Part) {
        self.scene
            .probe()
            .ink_of(&part.marks())
            .stamp(&mut self.explained);
        self.parts.push(part);
    }

    /// How many pixels of `ink` are not yet explained.
    fn fresh(&self, ink: &Patch) -> f64 {
        (ink.count() - ink.count_in(&self.explained)) as f64
    }

    fn fresh_share(&self, part: &Part) -> f64 {
        let ink = self.scene.probe().ink_of(&part.marks());
        self.fresh(&ink) / ink.count().max(1) as f64
    }

    /// Takes the offers that explain most, for as long as one has enough fresh ink.
    fn take_best(&mut self, offers: Vec<Part>) {
        let mut offers: Vec<_> = offers
            .into_iter()
            .map(|part| {
                (
                    self.scene.probe().ink_of(&part.marks()),
                    self.fit(&part),
                    part,
                )
            })
            .collect();
        loop {
            offers.retain(|(ink, ..)| self.fresh(ink) > FRESH_FOR_A_SHAPE * ink.count() as f64);
            let gain = |&index: &usize| self.fresh(&offers[index].0) * offers[index].1;
            let Some(best) = greatest(0..offers.len(), gain) else {
                return;
            };
            self.take(offers.remove(best).2);
        }
    }

    /// Near 1 for a part that lies in the middle of its ink.
    fn fit(&self, part: &Part) -> f64 {
        let offsets = part
            .marks()
            .iter()
            .map(|mark| self.scene.probe().read(mark, 0.0).offset)
            .fold(0.0, f64::max);
        1.0 - offsets / self.scene.pen()
    }

    /// Names the thick strokes.
    fn bars(&mut self) {
        let scene = self.scene;
        let is_bar = |stroke: &&Stroke| {
            !stroke.is_edge
                && stroke.width >= NEARLY_THICK * least_thickness(scene.pen())
                && stroke.curve.length() >= 2.0 * stroke.width
                && evenness(scene, stroke) >= EVEN_SHARE
        };
        for bar in scene.drawing().strokes.iter().filter(is_bar) {
            let part = Part {
                width: Some(bar.width),
                ..Part::along(bar.curve)
            };
            if self.fresh_share(&part) > FRESH_FOR_A_BAR {
                self.take(part);
            }
        }
    }

    /// Names a fill: as one simple shape, as a few of the `closed` ones, or by its outline.
    fn fill(&mut self, thick: &ThickPart, closed: &[Part]) {
        let (probe, pen) = (self.scene.probe(), self.scene.pen());
        let is_filled = |part: &Part| {
            probe
                .read(&part.marks()[0], FILLED_SLACK_IN_PENS * pen)
                .share
                >= FILLED_SHARE
        };
        if let Some(part) = simple_shape(thick, pen).filter(is_filled) {
            return self.take(part);
        }
        let filled = closed.iter().map(|shape| match shape.kind {
            ShapeKind::Circle => Part::new(ShapeKind::Disc, shape.points.clone()),
            _ => Part::new(ShapeKind::Solid, shape.points.clone()),
        });
        let is_within = |part: &Part| {
            let inner = part.points[0].midpoint(polygon::centre(&part.points));
            thick.bounds.contains(inner)
        };
        let (parts, explained) = (self.parts.len(), self.explained.clone());
        self.take_best(filled.filter(is_within).filter(is_filled).collect());
        let outline = outline_shape(thick, pen);
        let is_mosaic = self.parts.len() > parts + MOST_IN_A_MOSAIC;
        if outline.points.len() >= 3
            && (is_mosaic || self.fresh_share(&outline) > MOST_LEFT_BARE)
            && is_filled(&outline)
        {
            self.parts.truncate(parts);
            self.explained = explained;
            self.take(outline);
        }
    }

    /// Whether `thick` is more than the strokes that meet there.
    fn is_a_fill(&self, thick: &ThickPart) -> bool {
        let pen = self.scene.pen();
        let strokes = self
            .scene
            .strokes_near(thick.bounds)
            .filter(|stroke| !stroke.is_edge && stroke.width < least_thickness(pen));
        let mut rest = Patch::new(self.scene.ink(), thick.bounds);
        let mut drawn = rest.clone();
        strokes.for_each(|stroke| drawn.draw(&stroke.curve, stroke.width));
        rest.fill(&thick.outline);
        let rest = rest
            .without(&drawn)
            .filtered(&self.explained, false)
            .count_in(self.scene.ink()) as f64;
        rest > (FILL_SHARE * thick.area).max(FILL_IN_PENS * pen * pen)
    }

    /// Names the stretches of one traced stroke that are not yet explained.
    fn rest_of(&mut self, number: usize) {
        let (scene, pen) = (self.scene, self.scene.pen());
        let stroke = scene.drawing().strokes[number];
        let is_doubtful_arc = || {
            stroke.curve.length() < SHORTEST_TRACED_ARC_IN_PENS * pen
                || roughness(scene.ink(), &stroke) > ROUGHEST_ARC_IN_PENS * pen
        };
        if stroke.is_edge || (!stroke.curve.is_line() && is_doubtful_arc()) {
            return;
        }
        let stations: Vec<f64> = scene.drawing().stations[number]
            .iter()
            .map(|&node| stroke.curve.along(scene.point(node)))
            .collect();
        let steps = stroke.curve.length() as usize + 1;
        let is_fresh = |&step: &usize| !is_inked(&self.explained, stroke.curve.at(step as f64).0);
        let fresh: Vec<usize> = (0..steps).filter(is_fresh).collect();
        let stretches = fresh.chunk_by(|one, next| ((next - one) as f64) < CROSSING_IN_PENS * pen);
        for stretch in stretches.filter(|stretch| stretch.len() as f64 >= LEAST_FRESH_IN_PENS * pen)
        {
            let (from, to) = (stretch[0] as f64, stretch[stretch.len() - 1] as f64);
            let end = |at: f64, way: f64| self.end_near(stroke.curve, &stations, at, way);
            let curve = stroke.curve.stretch(end(from, -1.0), end(to, 1.0));
            let shortest = match curve {
                Curve::Line(_) => SHORTEST_LINE_IN_PENS,
                Curve::Arc(_) => SHORTEST_ARC_IN_PENS,
            };
            if curve.length() >= shortest * pen {
                self.take(Part::along(curve));
            }
        }
    }

    /// Where a stroke ends whose fresh ink runs out at `at`, going `way`: on what it runs into, if anything.
    fn end_near(&self, curve: Curve, stations: &[f64], at: f64, way: f64) -> f64 {
        let pen = self.scene.pen();
        let ahead = |station: &f64| {
            (-pen / 2.0..TO_A_VERTEX_IN_PENS * pen).contains(&((station - at) * way))
        };
        let met = |station: &f64| {
            let point = curve.at(*station).0;
            let on_part = self
                .parts
                .iter()
                .map(|part| distance_to(&part.marks(), point))
                .fold(pen, f64::min);
            let at_corner = self
                .parts
                .iter()
                .flat_map(|part| &part.points)
                .map(|&corner| distance(corner, point))
                .fold(pen, f64::min);
            on_part + CORNER_WEIGHT * at_corner + REACH_WEIGHT * (station - at).abs()
        };
        let steps = (0..(TO_A_SOLID_IN_PENS * pen) as usize).map(|step| at + way * step as f64);
        let entry = steps.into_iter().find(|&along| {
            self.parts
                .iter()
                .any(|part| is_within_solid(part, curve.at(along).0))
        });
        let station = least(stations.iter().copied().filter(ahead), met);
        entry.or(station).unwrap_or(at)
    }
}

fn is_within_solid(part: &Part, point: Point) -> bool {
    part.is_filled() && part.distance(point) < 0.5
}

/// The share of a stroke that has its usual width.
fn evenness(scene: &Scene, stroke: &Stroke) -> f64 {
    const CUTS: usize = 24;
    let width = |sample: (Point, Vec2)| {
        scene
            .probe()
            .cut(sample, 0.0, 2.0 * stroke.width)
            .map_or(0.0, |cut| cut.width())
    };
    let even = stroke
        .curve
        .samples(CUTS)
        .filter(|&sample| (width(sample) / stroke.width - 1.0).abs() < EVEN_WIDTH);
    even.count() as f64 / CUTS as f64
}
