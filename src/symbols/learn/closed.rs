//! The circles, triangles and quadrangles that an example's ink follows closely.

use std::sync::LazyLock;

use kurbo::Point;

use super::part::{Part, ShapeKind};
use super::saturate::Lister;
use crate::facts;
use crate::ink::geometry::{Arc, Curve, distance, polygon};
use crate::ink::scene::{Mark, Scene};
use crate::ink::trace::Stroke;

/// This share of each side has ink within this many pens. An example is large and clean, so little is forgiven.
const INKED_SHARE: f64 = 0.94;
const SLACK_IN_PENS: f64 = 0.15;
/// An outline whose centre is within this many pens of a side has no paper inside.
const LEAST_DEPTH_IN_PENS: f64 = 0.7;
/// An arc of this many radians, with a radius of this many pens, may be a piece of a circle. Less is a rounded corner.
const LEAST_SWEEP: f64 = 1.2;
const LEAST_RADIUS_IN_PENS: f64 = 3.0;
/// The circle of such a piece is out by up to this share of its radius, and once it is refitted, by this share.
const PIECE_SLACK: f64 = 0.15;
const OVAL_SLACK: f64 = 0.03;

pub fn closed_shapes(scene: &Scene) -> Vec<Part> {
    let (probe, pen) = (scene.probe(), scene.pen());
    let is_inked = |mark: &Mark| probe.read(mark, SLACK_IN_PENS * pen).share >= INKED_SHARE;
    let mut shapes = polygons(scene);
    shapes.retain(|shape| {
        polygon::depth(&shape.points, shape.centre()) > LEAST_DEPTH_IN_PENS * pen
            && shape.marks().iter().all(is_inked)
    });
    let strokes = scene.drawing().strokes.iter();
    shapes.extend(strokes.filter_map(|stroke| circle_of(scene, stroke)));
    shapes
}

/// Each polygon once, although it is listed in several orders, and a rectangle as a parallelogram too.
fn polygons(scene: &Scene) -> Vec<Part> {
    static COMPOUNDS: LazyLock<[(ShapeKind, Lister); 3]> = LazyLock::new(|| {
        let lister =
            |name, arity| Lister::new(name, arity, &facts::shapes()).expect("it is a generator");
        [
            (ShapeKind::Triangle, lister("triangle", 3)),
            (ShapeKind::Rectangle, lister("rectangle", 4)),
            (ShapeKind::Parallelogram, lister("parallelogram", 4)),
        ]
    });
    let mut shapes = Vec::<Part>::new();
    for (kind, lister) in COMPOUNDS.iter() {
        for points in lister.list(scene) {
            let is_same = |known: &Part| {
                let is_known = |&point: &Point| {
                    (known.points.iter()).any(|&own| distance(own, point) <= scene.pen() / 2.0)
                };
                known.points.len() == points.len() && points.iter().all(is_known)
            };
            if polygon::signed_area(&points) > 0.0 && !shapes.iter().any(is_same) {
                shapes.push(Part::new(*kind, points));
            }
        }
    }
    shapes
}

/// The circle that `stroke` is, or is part of. A rough or slightly oval one is traced in pieces.
fn circle_of(scene: &Scene, stroke: &Stroke) -> Option<Part> {
    let Curve::Arc(arc) = stroke.curve else {
        return None;
    };
    let (probe, pen) = (scene.probe(), scene.pen());
    let mut circle = Mark::Stroke(Curve::Arc(Arc::circle(arc.centre, arc.radius)));
    let mut slack = SLACK_IN_PENS * pen;
    if !arc.is_circle() {
        let is_piece = arc.sweep >= LEAST_SWEEP && arc.radius >= LEAST_RADIUS_IN_PENS * pen;
        (is_piece && !stroke.is_edge).then_some(())?;
        circle = circle.mapped(probe.refit(&[(circle.clone(), PIECE_SLACK * arc.radius)], false)?);
        slack = OVAL_SLACK * arc.radius;
    }
    circle
        .curve()
        .filter(|_| probe.read(&circle, slack).share >= INKED_SHARE)
        .map(Part::along)
}
