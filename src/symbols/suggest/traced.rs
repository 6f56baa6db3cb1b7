//! The figures that a picture may repeat: its regions and its closed outlines, with the strokes that were traced there.

use kurbo::{Point, Rect};

use super::{Figure, SIZES};
use crate::ink::geometry::{BoxIndex, Curve, polygon};
use crate::ink::shape::regions::{regions, shaped_seeds};
use crate::ink::trace::{Drawing, is_inked, outlines, subtract};

/// A smaller figure, in pixels, is too coarse to be told from a letter or a blot.
const SMALLEST: f64 = 20.0;
/// The middle of a stroke lies within so many pens of the paper that it encloses.
const EDGE_IN_PENS: f64 = 2.5;

/// One figure for each place where a symbol may be, unless that `is_taken`. They overlap.
pub fn figures(drawing: &Drawing, is_taken: impl Fn(Rect) -> bool) -> Vec<Figure> {
    let is_drawn = |curve: &Curve| !is_inked(&drawing.lettering, curve.middle());
    let strokes = drawing.strokes.iter().filter(|stroke| !stroke.is_edge);
    let curves: Vec<Curve> = strokes
        .map(|stroke| stroke.curve)
        .filter(is_drawn)
        .collect();
    let (index, edge) = (
        BoxIndex::new(curves.iter().map(Curve::bounds)),
        EDGE_IN_PENS * drawing.pen,
    );
    let within = |area: Rect| {
        let mut near: Vec<usize> = index.touching(area).collect();
        near.sort_unstable();
        let near = near.into_iter().map(|at| curves[at]);
        Vec::from_iter(near.filter(|curve| area.inflate(edge, edge).contains_rect(curve.bounds())))
    };
    let mut graphics = drawing.ink.clone();
    subtract(&mut graphics, &drawing.lettering);
    let holes = outlines(&graphics)
        .into_iter()
        .filter(|hole| polygon::signed_area(hole) < 0.0);
    let holes = holes
        .filter(|hole| SIZES.contains(&polygon::bounds(hole.iter().copied()).size().max_side()));
    // What is written in a bubble or a flag differs from one to the next, and its outline does not.
    let rim = |hole: Vec<Point>| {
        let (mut own, hull) = (
            within(polygon::bounds(hole.iter().copied()).inflate(1.0, 1.0)),
            polygon::hull(hole),
        );
        own.retain(|curve| polygon::depth(&hull, curve.middle()).abs() < edge);
        own
    };
    let rings = curves
        .iter()
        .filter(|curve| curve.is_circle())
        .map(|&curve| vec![curve]);
    let regions = regions(&[shaped_seeds(drawing)], drawing.pen)
        .into_iter()
        .map(within);
    let figure = |curves: Vec<Curve>| {
        let place = polygon::bounds(curves.iter().flat_map(Curve::outline));
        let is_usable =
            !curves.is_empty() && place.size().max_side() > SMALLEST && !is_taken(place);
        is_usable.then(|| Figure {
            curves,
            is_outlined: false,
            pen: drawing.pen,
            places: vec![place],
        })
    };
    (holes.map(rim).chain(rings).chain(regions))
        .filter_map(figure)
        .collect()
}
