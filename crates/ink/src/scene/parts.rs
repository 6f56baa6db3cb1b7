//! A scene as a list of things that have a kind and an extent, for relations to hold between.

use std::f64::consts::TAU;
use std::ops::Range;

use kurbo::{Point, Rect, Vec2};
use petgraph::graph::NodeIndex;

use super::primitives::NEARLY_ROUND;
use super::{Outline, Scene, simplified};
use crate::geometry::{BoxIndex, Curve, diagonal, heading, polygon, quantile};
use crate::trace::{Stroke, outlines};

/// How far an outline may stray from the edge of the pixels that it follows.
const EDGE_SLACK: f64 = 0.6;
/// How far the chords that stand for an arc may stray from it, in pixels.
const CHORD_SLACK: f64 = 0.2;
/// A figure or hole of fewer pixels is a speck.
const LEAST_AREA: f64 = 3.0;
/// Neighbouring arms make a corner if the angle between them, in degrees, is in this range.
const CORNER_DEGREES: Range<f64> = 20.0..160.0;
/// The quarters of the compass are turned by this many degrees, so that upright arrowheads are not
/// on their borders.
const QUARTER_TURNED: f64 = 10.0;

/// What a part is. A corner is named for the quarter that it opens to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartKind {
    /// All the ink. It takes part in no relation.
    Drawing,
    Thick,
    Circle,
    CornerNorthEast,
    CornerNorthWest,
    CornerSouthEast,
    CornerSouthWest,
    Extremity,
    Junction,
    Line,
    Arc,
    Word,
    /// Ink that hangs together, with all that it encloses.
    Figure,
    /// Paper that a figure encloses.
    Hole,
}

impl PartKind {
    /// Each kind in order, with its name. Those of the first primitives are Santosh's.
    pub const NAMED: [(Self, &str); 14] = [
        (Self::Drawing, "drawing"),
        (Self::Thick, "blackthick"),
        (Self::Circle, "circle"),
        (Self::CornerNorthEast, "cornerne"),
        (Self::CornerNorthWest, "cornernw"),
        (Self::CornerSouthEast, "cornerse"),
        (Self::CornerSouthWest, "cornersw"),
        (Self::Extremity, "extremity"),
        (Self::Junction, "junction"),
        (Self::Line, "line"),
        (Self::Arc, "arc"),
        (Self::Word, "word"),
        (Self::Figure, "figure"),
        (Self::Hole, "hole"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }
}

#[derive(Debug)]
pub struct Part {
    pub kind: PartKind,
    pub outline: Outline,
    pub centre: Point,
    /// How far its ink may lie from the outline.
    pub slack: f64,
    /// Of a line, an arc or a circle.
    pub curve: Option<Curve>,
}

impl Part {
    pub fn new(kind: PartKind, outline: Outline, slack: f64) -> Self {
        Self {
            kind,
            centre: outline.centre(),
            outline,
            slack,
            curve: None,
        }
    }

    /// The diagonal of its box.
    pub fn span(&self) -> f64 {
        diagonal(self.outline.bounds())
    }
}

/// The parts of one scene in order of kind, each known by its position. The drawing comes first.
#[derive(Debug)]
pub struct Parts {
    parts: Vec<Part>,
    index: BoxIndex,
    median_spans: [f64; PartKind::NAMED.len()],
}

impl Parts {
    fn new(mut parts: Vec<Part>) -> Self {
        parts.sort_by_key(|part| part.kind);
        let mut median_spans = [0.0; PartKind::NAMED.len()];
        for alike in parts.chunk_by(|one, other| one.kind == other.kind) {
            let mut spans: Vec<f64> = alike.iter().map(Part::span).collect();
            median_spans[alike[0].kind as usize] = quantile(&mut spans, 0.5).unwrap_or(0.0);
        }
        let reach = |part: &Part| part.outline.bounds().inflate(part.slack, part.slack);
        Self {
            index: BoxIndex::new(parts.iter().map(reach)),
            parts,
            median_spans,
        }
    }

    pub fn all(&self) -> &[Part] {
        &self.parts
    }

    /// The parts of the kinds from `first` to `last`.
    pub fn of_kinds(&self, first: PartKind, last: PartKind) -> Range<usize> {
        self.parts.partition_point(|part| part.kind < first)
            ..self.parts.partition_point(|part| part.kind <= last)
    }

    /// All but the drawing.
    pub fn proper(&self) -> Range<usize> {
        1..self.parts.len()
    }

    /// The proper parts whose boxes, with their slack, touch `area`, in no particular order.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = usize> + '_ {
        self.index.touching(area).filter(|&number| number > 0)
    }

    pub fn median_span(&self, kind: PartKind) -> f64 {
        self.median_spans[kind as usize]
    }
}

impl Scene {
    /// Listed at the first call, for spotting needs none of them.
    pub fn parts(&self) -> &Parts {
        self.parts.get_or_init(|| {
            let drawing = self.drawing();
            let slack = self.traced(Point::ZERO).slack + self.pen() / 2.0;
            let mut parts = self.regions();
            let centre_lines = drawing.strokes.iter().filter(|stroke| !stroke.is_edge);
            parts.extend(centre_lines.map(|stroke| stroke_part(stroke, slack)));
            for node in drawing.graph.node_indices() {
                let at = |kind| Part::new(kind, Outline::open(vec![self.point(node)]), slack);
                parts.extend(self.kinds_at(node).into_iter().map(at));
            }
            let thick = drawing.thick_parts.iter();
            parts.extend(thick.map(|part| region(PartKind::Thick, &part.outline)));
            let words = drawing.words.iter();
            parts.extend(words.map(|&word| region(PartKind::Word, &corners_of(word))));
            Parts::new(parts)
        })
    }

    /// The figures, their holes, and the drawing, which is their convex hull.
    fn regions(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        for mut edge in outlines(self.ink()) {
            match polygon::signed_area(&edge) {
                LEAST_AREA.. => parts.push(region(PartKind::Figure, &edge)),
                area if area <= -LEAST_AREA => {
                    edge.reverse();
                    parts.push(region(PartKind::Hole, &edge));
                }
                _ => {}
            }
        }
        let points = parts.iter().flat_map(|part| part.outline.points());
        let mut hull = polygon::hull(points.copied().collect());
        if hull.is_empty() {
            hull.push(Point::ZERO);
        }
        parts.push(Part::new(
            PartKind::Drawing,
            Outline::closed(hull),
            EDGE_SLACK,
        ));
        parts
    }

    /// What a vertex is. A tee is a junction and two corners.
    fn kinds_at(&self, node: NodeIndex) -> Vec<PartKind> {
        let drawing = self.drawing();
        let mut stretches = drawing.graph.edges(node);
        if stretches.all(|stretch| drawing.strokes[*stretch.weight()].is_edge) {
            return Vec::new();
        }
        let bearing = |end| heading(self.point(node), self.point(end)).atan2();
        let mut arms: Vec<f64> = self.reached_from(node).into_iter().map(bearing).collect();
        arms.sort_by(f64::total_cmp);
        let neighbours = arms.iter().zip(arms.iter().cycle().skip(1));
        let corners = neighbours.filter_map(|(first, second)| {
            let opening = (second - first).rem_euclid(TAU);
            let is_corner = CORNER_DEGREES.contains(&opening.to_degrees());
            is_corner.then(|| corner_facing(first + opening / 2.0))
        });
        let own = match self.degree(node) {
            1 => Some(PartKind::Extremity),
            2 => None,
            _ => Some(PartKind::Junction),
        };
        corners.chain(own).collect()
    }
}

fn corner_facing(bearing: f64) -> PartKind {
    let way = Vec2::from_angle(bearing + QUARTER_TURNED.to_radians());
    match (way.y < 0.0, way.x > 0.0) {
        (true, true) => PartKind::CornerNorthEast,
        (true, false) => PartKind::CornerNorthWest,
        (false, true) => PartKind::CornerSouthEast,
        (false, false) => PartKind::CornerSouthWest,
    }
}

fn corners_of(rect: Rect) -> [Point; 4] {
    let Rect { x0, y0, x1, y1 } = rect;
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from)
}

fn region(kind: PartKind, edge: &[Point]) -> Part {
    let outline = Outline::closed(simplified(edge, EDGE_SLACK));
    Part::new(kind, outline, EDGE_SLACK)
}

fn stroke_part(stroke: &Stroke, slack: f64) -> Part {
    let (kind, curve) = match stroke.curve {
        Curve::Line(_) => (PartKind::Line, stroke.curve),
        Curve::Arc(arc) if arc.sweep < NEARLY_ROUND => (PartKind::Arc, stroke.curve),
        Curve::Arc(arc) => (
            PartKind::Circle,
            stroke.curve.stretch(0.0, TAU * arc.radius),
        ),
    };
    let sides = match curve {
        Curve::Line(_) => 1,
        // A chord of length c strays c² / 8r from its arc.
        Curve::Arc(arc) => (curve.length() / (8.0 * CHORD_SLACK * arc.radius).sqrt()) as usize + 2,
    };
    let step = curve.length() / sides as f64;
    let points = (0..=sides).map(|side| curve.at(side as f64 * step).0);
    let outline = if kind == PartKind::Circle {
        Outline::closed(points.take(sides).collect())
    } else {
        Outline::open(points.collect())
    };
    Part {
        curve: Some(curve),
        ..Part::new(kind, outline, slack)
    }
}
