//! Measures of the ink within a part.

use std::f64::consts::PI;

use kurbo::{Affine, Point, Vec2};

use super::form::is_slender;
use crate::geometry::polygon;
use crate::scene::relations::stays_in;
use crate::scene::{Part, PartKind, Patch, Scene};
use crate::trace::is_inked;

/// A region with this share of ink is filled.
const FILLED: f64 = 0.9;
/// Symmetry is judged on about this many points of edge, about this many axes.
const EDGE_POINTS: usize = 200;
const AXES: usize = 90;
/// A mirrored edge may miss by this many pixels, or this share of the part's span.
const TOLERANCE_PIXELS: f64 = 1.0;
const TOLERANCE_SHARE: f64 = 0.015;

/// How a figure is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Filled,
    Outlined,
    /// Strokes that enclose nothing.
    Open,
}

impl Style {
    pub const NAMED: [(Self, &str); 3] = [
        (Self::Filled, "filled"),
        (Self::Outlined, "outlined"),
        (Self::Open, "open"),
    ];

    pub fn of(scene: &Scene, part: &Part) -> Option<Self> {
        let has_hole = || members(scene, part, PartKind::Hole).next().is_some();
        (part.kind == PartKind::Figure).then(|| {
            if has_hole() && fill(scene, part) < FILLED {
                Self::Outlined
            } else if is_slender(&part.outline) {
                Self::Open
            } else {
                Self::Filled
            }
        })
    }
}

/// The other parts of one kind that lie within `whole`, in no particular order.
pub fn members<'a>(
    scene: &'a Scene,
    whole: &'a Part,
    kind: PartKind,
) -> impl Iterator<Item = &'a Part> {
    let parts = scene.parts();
    let near = parts
        .touching(whole.outline.bounds())
        .map(|number| &parts.all()[number]);
    near.filter(move |part| part.kind == kind)
        .filter(move |part| {
            whole.kind == PartKind::Drawing
                || (!std::ptr::eq(*part, whole) && stays_in(part, whole))
        })
}

/// The share of a region that is ink.
pub fn fill(scene: &Scene, part: &Part) -> f64 {
    let mut region = Patch::new(scene.ink(), part.outline.bounds());
    region.fill(part.outline.points());
    region.count_in(scene.ink()) as f64 / region.count() as f64
}

/// The share of the edges within a region that the best mirror carries onto edges.
pub fn symmetry(scene: &Scene, part: &Part) -> f64 {
    let inner = members(scene, part, PartKind::Figure).chain(members(scene, part, PartKind::Hole));
    let regions: Vec<&Part> = inner
        .chain((part.kind != PartKind::Drawing).then_some(part))
        .collect();
    let length: f64 = regions.iter().map(|region| region.outline.length()).sum();
    let beads = |region: &&Part| {
        let share = region.outline.length() / length;
        region
            .outline
            .beads((share * EDGE_POINTS as f64) as usize + 1)
    };
    let edges: Vec<Point> = regions.iter().flat_map(beads).collect();
    let (centre, tolerance) = (
        polygon::centre(&edges),
        TOLERANCE_PIXELS.max(TOLERANCE_SHARE * part.span()),
    );
    let compass: [Vec2; 8] =
        std::array::from_fn(|eighth| Vec2::from_angle(eighth as f64 * PI / 4.0) * tolerance);
    let is_on_edge = |point: Point| {
        let own = is_inked(scene.ink(), point);
        compass
            .iter()
            .any(|&way| is_inked(scene.ink(), point + way) != own)
    };
    let fewest_lost = (0..AXES).fold(edges.len(), |fewest, trial| {
        let axis = Vec2::from_angle(PI * trial as f64 / AXES as f64);
        let mirror = Affine::reflect(centre, axis);
        edges
            .iter()
            .filter(|&&edge| !is_on_edge(mirror * edge))
            .take(fewest)
            .count()
    });
    (edges.len() - fewest_lost) as f64 / edges.len() as f64
}
