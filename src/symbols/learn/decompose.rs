//! Explaining all of an example's ink with few parts: solids first, then closed shapes, then strokes.

use std::sync::LazyLock;

use kurbo::{Point, Vec2};

use super::part::{Kind, Part, distance_to};
use super::saturate::Lister;
use super::solids::{outline_shape, simple_shape};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Arc, Curve, distance, polygon};
use crate::ink::scene::{Mark, Patch, Scene};
use crate::ink::trace::{Stroke, ThickPart, is_inked, least_thickness, roughness};

/// A closed shape is named only if this share of its ink is not yet explained.
const FRESH_FOR_A_SHAPE: f64 = 0.62;

/// The parts of the symbol in `scene`. Its strokes are plain yet: nothing says where they stop.
pub fn decompose(scene: &Scene) -> Vec<Part> {
    let explained = scene.drawing().lettering.clone();
    let mut cover = Cover {
        scene,
        explained,
        parts: Vec::new(),
    };
    let closed = closed_shapes(scene);
    cover.solids(&closed);
    cover.take_best(closed, FRESH_FOR_A_SHAPE);
    let mut order: Vec<usize> = (0..scene.drawing().strokes.len()).collect();
    order.sort_by_cached_key(|&number| {
        -(16.0 * preference(scene, &scene.drawing().strokes[number])) as i64
    });
    order.into_iter().for_each(|number| cover.rest_of(number));
    cover.parts
}

/// Long strokes come first, and of two readings of the same ink the one that fits it better.
fn preference(scene: &Scene, stroke: &Stroke) -> f64 {
    let rough = (roughness(scene.ink(), stroke) / scene.pen()).min(0.3);
    let doubt = if stroke.curve.is_line() { 1.0 } else { 3.0 };
    stroke.curve.length() * (1.0 - doubt * rough).powi(3)
}

/// The circles, triangles and rectangles that the ink follows closely.
fn closed_shapes(scene: &Scene) -> Vec<Part> {
    static COMPOUNDS: LazyLock<[(Kind, Lister); 3]> = LazyLock::new(|| {
        [
            (Kind::Triangle, Lister::new("triangle", 3)),
            (Kind::Rectangle, Lister::new("rectangle", 4)),
            (Kind::Parallelogram, Lister::new("parallelogram", 4)),
        ]
    });
    let mut shapes = Vec::<Part>::new();
    for (kind, lister) in COMPOUNDS.iter() {
        // Each is listed in several orders, and a rectangle is a parallelogram too.
        for points in lister
            .list(scene)
            .into_iter()
            .filter(|points| polygon::signed_area(points) > 0.0)
        {
            let is_same = |known: &Part| {
                let is_known = |&point: &Point| {
                    known
                        .points
                        .iter()
                        .any(|&own| distance(own, point) <= 0.5 * scene.pen())
                };
                known.points.len() == points.len() && points.iter().all(is_known)
            };
            if !shapes.iter().any(is_same) {
                shapes.push(Part::new(*kind, points));
            }
        }
    }
    shapes.retain(|shape| {
        let is_open =
            polygon::depth(&shape.points, polygon::centre(&shape.points)) > 0.7 * scene.pen();
        is_open
            && shape
                .marks()
                .iter()
                .all(|mark| scene.probe().read(mark, 0.15 * scene.pen()).share >= 0.94)
    });
    shapes.extend(
        scene
            .drawing()
            .strokes
            .iter()
            .filter_map(|stroke| circle_of(scene, stroke)),
    );
    shapes
}

/// The circle that `stroke` is, or is part of. A rough or slightly oval one is traced in pieces.
fn circle_of(scene: &Scene, stroke: &Stroke) -> Option<Part> {
    let Curve::Arc(arc) = stroke.curve else {
        return None;
    };
    let (probe, slack) = (
        scene.probe(),
        if arc.is_circle() {
            0.15 * scene.pen()
        } else {
            0.03 * arc.radius
        },
    );
    let mut circle = Mark::Stroke(Curve::Arc(Arc::circle(arc.centre, arc.radius)));
    if !arc.is_circle() {
        (arc.sweep >= 1.2 && !stroke.is_edge && arc.radius >= 3.0 * scene.pen()).then_some(())?;
        circle = circle.mapped(probe.refit(&[(circle.clone(), 0.15 * arc.radius)], false)?);
    }
    circle
        .curve()
        .filter(|_| probe.read(&circle, slack).share >= 0.94)
        .map(Part::along)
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

    /// How many of the pixels of `part` are not yet explained, and what share that is.
    fn fresh(&self, part: &Part) -> (f64, f64) {
        let ink = self.scene.probe().ink_of(&part.marks());
        let fresh = (ink.count() - ink.count_in(&self.explained)) as f64;
        (fresh, fresh / ink.count().max(1) as f64)
    }

    /// Takes the offers that explain most, for as long as one has the share `least` of fresh ink.
    fn take_best(&mut self, offers: Vec<Part>, least: f64) {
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
            let fresh = |ink: &Patch| (ink.count() - ink.count_in(&self.explained)) as f64;
            offers.retain(|(ink, ..)| fresh(ink) > least * ink.count() as f64);
            let gains = offers
                .iter()
                .map(|(ink, fit, _)| fresh(ink) * fit)
                .enumerate();
            let Some((best, _)) = gains.min_by(|one, other| other.1.total_cmp(&one.1)) else {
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

    /// Names thick strokes and fills.
    fn solids(&mut self, closed: &[Part]) {
        let (scene, pen) = (self.scene, self.scene.pen());
        let strokes = scene
            .drawing()
            .strokes
            .iter()
            .filter(|stroke| !stroke.is_edge);
        let is_bar = |stroke: &&Stroke| {
            stroke.width >= 0.95 * least_thickness(pen)
                && stroke.curve.length() >= 2.0 * stroke.width
        };
        let bars: Vec<&Stroke> = strokes
            .filter(is_bar)
            .filter(|stroke| evenness(scene, stroke) >= 0.7)
            .collect();
        for bar in bars {
            let part = Part {
                width: Some(bar.width),
                ..Part::along(bar.curve)
            };
            if self.fresh(&part).1 > 0.5 {
                self.take(part);
            }
        }
        let is_filled = |part: &Part| scene.probe().read(&part.marks()[0], 0.3 * pen).share >= 0.85;
        for thick in &scene.drawing().thick_parts {
            if !self.is_a_fill(thick) {
                continue;
            }
            if let Some(part) = simple_shape(thick, pen).filter(is_filled) {
                self.take(part);
                continue;
            }
            let filled = closed.iter().map(|shape| {
                Part::new(
                    if shape.kind == Kind::Circle {
                        Kind::Disc
                    } else {
                        Kind::Solid
                    },
                    shape.points.clone(),
                )
            });
            let within = filled.filter(|part| {
                thick
                    .bounds
                    .contains(part.points[0].midpoint(polygon::centre(&part.points)))
            });
            let (parts, explained) = (self.parts.len(), self.explained.clone());
            self.take_best(within.filter(is_filled).collect(), FRESH_FOR_A_SHAPE);
            // A few plain shapes say more than an outline, but a mosaic of them says less.
            let outline = outline_shape(thick, pen);
            if outline.points.len() >= 3
                && (self.parts.len() > parts + 3 || self.fresh(&outline).1 > 0.15)
                && is_filled(&outline)
            {
                self.parts.truncate(parts);
                self.explained = explained;
                self.take(outline);
            }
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
        rest > (0.22 * thick.area).max(2.0 * pen * pen)
    }

    /// Names the stretches of one traced stroke that are not yet explained.
    fn rest_of(&mut self, number: usize) {
        let (scene, pen) = (self.scene, self.scene.pen());
        let stroke = scene.drawing().strokes[number];
        let is_doubtful_arc =
            || stroke.curve.length() < 4.5 * pen || roughness(scene.ink(), &stroke) > 0.11 * pen;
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
        // A stroke that another one crosses is still one stroke.
        let stretches = fresh.chunk_by(|one, next| ((next - one) as f64) < 3.6 * pen);
        for stretch in stretches.filter(|stretch| stretch.len() as f64 >= 0.9 * pen) {
            let (from, to) = (stretch[0] as f64, stretch[stretch.len() - 1] as f64);
            let end = |at: f64, way: f64| self.end_near(stroke.curve, &stations, at, way);
            let curve = stroke.curve.stretch(end(from, -1.0), end(to, 1.0));
            if curve.length() >= if curve.is_line() { 1.2 } else { 3.5 } * pen {
                self.take(Part::along(curve));
            }
        }
    }

    /// Where a stroke ends whose fresh ink runs out at `at`, going `way`: on what it runs into, if anything.
    fn end_near(&self, curve: Curve, stations: &[f64], at: f64, way: f64) -> f64 {
        let pen = self.scene.pen();
        let ahead = |station: &f64| (-0.5 * pen..3.5 * pen).contains(&((station - at) * way));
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
            on_part + 0.5 * at_corner + 0.1 * (station - at).abs()
        };
        let steps = (0..(2.5 * pen) as usize).map(|step| at + way * step as f64);
        let entry = steps.into_iter().find(|&along| {
            self.parts
                .iter()
                .any(|part| is_within_solid(part, curve.at(along).0))
        });
        let station = stations
            .iter()
            .copied()
            .filter(ahead)
            .min_by(|one, other| met(one).total_cmp(&met(other)));
        entry.or(station).unwrap_or(at)
    }
}

fn is_within_solid(part: &Part, point: Point) -> bool {
    matches!(part.kind, Kind::Solid | Kind::Disc) && part.distance(point) < 0.5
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
        .filter(|&sample| (width(sample) / stroke.width - 1.0).abs() < 0.13);
    even.count() as f64 / CUTS as f64
}
