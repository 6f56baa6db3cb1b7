//! Listing a scene's primitives by their points, for rules to start from.

use std::f64::consts::PI;

use kurbo::{Point, Rect, Vec2};
use petgraph::graph::NodeIndex;

use super::{Mark, Place, Scene};
use crate::geometry::{Arc, Curve, distance, heading, least};
use crate::trace::Stroke;

/// A stretch of stroke may pass this many vertices, unless it is the whole stroke.
const MOST_PASSED: usize = 4;
/// An arc of this many radians is a circle with a break.
pub const NEARLY_ROUND: f64 = 1.5 * PI;
/// An oval is traced in pieces, and at times so is a circle. An arc of this many radians may be one,
const SHORTEST_PIECE: f64 = 0.45 * PI;
/// if this share of its circle is inked.
const WHOLE_CIRCLE: f64 = 0.95;
/// A gap in a line is at most this many pens long, and this many times the stroke that points across it.
const LONGEST_GAP_IN_PENS: f64 = 120.0;
const LONGEST_GAP_IN_LENGTHS: f64 = 12.0;
/// A stroke's heading is out by this many radians, and by this many pixels over its length.
const WOBBLE: f64 = 0.02;
const WOBBLE_IN_PIXELS: f64 = 1.2;
/// A wire is this many times the shortest stroke, so that its heading can be followed.
const SHORTEST_WIRE: f64 = 1.5;
/// The pins of a connector stand closer than this many pens, and this many times their length.
const FARTHEST_ABREAST_IN_PENS: f64 = 50.0;
const FARTHEST_ABREAST_IN_LENGTHS: f64 = 3.0;
/// Ends are abreast within a pen and this share of the distance between them.
const ABREAST_TOLERANCE: f64 = 0.05;

/// Whether `line` runs along the unit vector `way` or against it, as nearly as short strokes are traced.
pub fn runs_parallel(line: &Curve, way: Vec2) -> bool {
    const MOST_SINE: f64 = 0.1;
    line.at(0.0).1.cross(way).abs() < MOST_SINE
}

impl Scene {
    pub fn point(&self, node: NodeIndex) -> Point {
        self.drawing().graph[node]
    }

    /// How many stretches of stroke meet at a vertex.
    pub fn degree(&self, node: NodeIndex) -> usize {
        self.drawing().graph.edges(node).count()
    }

    /// The vertices that a straight stretch of stroke joins to `node`.
    pub fn reached_from(&self, node: NodeIndex) -> Vec<NodeIndex> {
        let drawing = self.drawing();
        let mut numbers: Vec<usize> = drawing
            .graph
            .edges(node)
            .map(|edge| *edge.weight())
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        let mut reached = Vec::new();
        for number in numbers
            .into_iter()
            .filter(|&number| drawing.strokes[number].curve.is_line())
        {
            let (stations, curve) = (&drawing.stations[number], drawing.strokes[number].curve);
            let along = |node: NodeIndex| curve.along(self.point(node));
            let near = stations.partition_point(|&other| along(other) < along(node) - 1.0);
            let Some(here) = (near..stations.len()).find(|&at| stations[at] == node) else {
                continue;
            };
            let last = stations.len() - 1;
            reached.extend(
                &stations
                    [here.saturating_sub(MOST_PASSED + 1)..=(here + MOST_PASSED + 1).min(last)],
            );
            // A corner's lines often overshoot it a little, so the next vertex counts as an end too.
            if here <= 1 || here + 1 >= last {
                reached.extend(stations.iter().take(2).chain(stations.iter().rev().take(2)));
            }
        }
        reached.sort_unstable();
        reached.dedup();
        reached.retain(|&other| distance(self.point(other), self.point(node)) >= self.shortest());
        reached
    }

    /// The shortest stretch of stroke that has a direction of its own.
    pub(super) fn shortest(&self) -> f64 {
        2.0 * self.pen() + 2.0
    }

    /// Each circle's centre with each point of its rim that another stroke meets or points at.
    pub fn circles(&self) -> &[[Point; 2]] {
        self.circles.get_or_init(|| self.list_circles())
    }

    fn list_circles(&self) -> Vec<[Point; 2]> {
        let mut circles = Vec::new();
        for (stroke, stations) in self.drawing().strokes.iter().zip(&self.drawing().stations) {
            let Curve::Arc(arc) = stroke.curve else {
                continue;
            };
            let whole = Mark::Stroke(Curve::Arc(Arc::circle(arc.centre, arc.radius)));
            let is_whole = || self.probe().read(&whole, self.pen() / 2.0).share >= WHOLE_CIRCLE;
            if arc.sweep < NEARLY_ROUND && !(arc.sweep >= SHORTEST_PIECE && is_whole()) {
                continue;
            }
            let on_rim = |point: Point| arc.centre + heading(arc.centre, point) * arc.radius;
            let mut rims: Vec<Point> = stations
                .iter()
                .map(|&node| on_rim(self.point(node)))
                .collect();
            if rims.is_empty() {
                rims.push(arc.centre + Vec2::new(arc.radius, 0.0));
            }
            circles.extend(rims.into_iter().map(|rim| [arc.centre, rim]));
        }
        circles
    }

    /// Each arc between two of its vertices as an end, its middle and the other end, both ways round.
    pub fn arcs(&self) -> Vec<[Point; 3]> {
        let mut arcs = Vec::new();
        for (stroke, stations) in self.drawing().strokes.iter().zip(&self.drawing().stations) {
            let curve = stroke.curve;
            if curve.is_line() || curve.is_circle() {
                continue;
            }
            let points: Vec<Point> = stations.iter().map(|&node| self.point(node)).collect();
            for (index, &from) in points.iter().enumerate().take(MOST_PASSED) {
                for &to in points[index + 1..].iter().rev().take(MOST_PASSED) {
                    let via = curve.at((curve.along(from) + curve.along(to)) / 2.0).0;
                    if Curve::line(from, to).distance(via) >= self.pen().max(2.0) {
                        arcs.extend([[from, via, to], [to, via, from]]);
                    }
                }
            }
        }
        arcs
    }

    /// The facing ends of two strokes in one line, as a part leaves them when it sits in a wire.
    pub fn gaps(&self) -> &[[Point; 2]] {
        self.gaps.get_or_init(|| {
            let drawing = self.drawing();
            let mut gaps = Vec::new();
            for (number, stroke) in drawing
                .strokes
                .iter()
                .enumerate()
                .filter(|(_, stroke)| self.is_wire(stroke))
            {
                let [first, last] = self.end_points(number);
                for (tail, end) in [(first, last), (last, first)] {
                    gaps.extend(
                        self.facing(end, heading(tail, end), stroke.curve.length())
                            .map(|other| [end, other]),
                    );
                }
            }
            gaps
        })
    }

    /// The two ends of each straight stroke, both ways round.
    pub fn whole_strokes(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        let strokes =
            self.drawing().strokes.iter().filter(|stroke| {
                stroke.curve.is_line() && stroke.curve.length() >= self.shortest()
            });
        strokes
            .map(|stroke| stroke.curve.ends())
            .flat_map(|[from, to]| [[from, to], [to, from]])
    }

    /// Each end of a straight stroke, with the nearest end on either side of it where a parallel one stops too.
    pub fn ends_abreast(&self) -> Vec<[Point; 2]> {
        let mut pairs = Vec::new();
        for [tail, end] in self.whole_strokes() {
            let way = heading(tail, end);
            let reach = (FARTHEST_ABREAST_IN_PENS * self.pen())
                .min(FARTHEST_ABREAST_IN_LENGTHS * distance(tail, end));
            let near = self.strokes_near(Rect::from_points(end, end).inflate(reach, reach));
            let others: Vec<Point> = near
                .filter(|stroke| self.is_wire(stroke) && runs_parallel(&stroke.curve, way))
                .flat_map(|stroke| stroke.curve.ends())
                .filter(|&other| {
                    (other - end).dot(way).abs()
                        <= self.pen() + ABREAST_TOLERANCE * distance(other, end)
                })
                .collect();
            for side in [-1.0, 1.0] {
                let aside = |other: &Point| side * way.cross(*other - end);
                let beside = (others.iter().copied())
                    .filter(|other| (self.shortest()..reach).contains(&aside(other)));
                pairs.extend(least(beside, aside).map(|other| [end, other]));
            }
        }
        pairs
    }

    /// The end of each straight stroke, with points at distances behind it that step up evenly.
    pub fn stubs(&self) -> impl Iterator<Item = [Place; 2]> + '_ {
        // A frame's slack bridges half of such a step, and the last is as long as a symbol that can be traced.
        const STEP: f64 = 1.22;
        const FIRST_IN_PENS: f64 = 5.0;
        const LENGTHS: i32 = 7;
        let ends = self
            .whole_strokes()
            .map(|[end, other]| (end, heading(end, other)));
        ends.flat_map(move |(end, back)| {
            (0..LENGTHS).map(move |step| {
                let length = FIRST_IN_PENS * self.pen() * STEP.powi(step);
                [self.traced(end), self.traced(end + back * length)]
            })
        })
    }

    fn is_wire(&self, stroke: &Stroke) -> bool {
        stroke.curve.is_line()
            && !stroke.is_edge
            && stroke.curve.length() >= SHORTEST_WIRE * self.shortest()
    }

    fn end_points(&self, number: usize) -> [Point; 2] {
        let stations = &self.drawing().stations[number];
        [
            self.point(stations[0]),
            self.point(stations[stations.len() - 1]),
        ]
    }

    /// The nearest end of a stroke that carries on the line which stops at `end`.
    fn facing(&self, end: Point, way: Vec2, length: f64) -> Option<Point> {
        let reach = (LONGEST_GAP_IN_PENS * self.pen()).min(LONGEST_GAP_IN_LENGTHS * length);
        let area = Rect::from_points(end, end + way * reach).inflate(self.pen(), self.pen());
        let wires = self
            .stroke_index
            .touching(area)
            .filter(|&number| self.is_wire(&self.drawing().strokes[number]));
        let ends = wires.filter_map(|number| {
            let [first, last] = self.end_points(number);
            let (near, far) = if (last - first).dot(way) > 0.0 {
                (first, last)
            } else {
                (last, first)
            };
            let (apart, shorter) = ((near - end).dot(way), length.min(distance(near, far)));
            let wobble = WOBBLE + WOBBLE_IN_PIXELS / shorter;
            let in_line = [way, heading(near, far)]
                .iter()
                .all(|way| (near - end).cross(*way).abs() <= 1.0 + wobble * apart);
            (in_line && (self.shortest()..reach).contains(&apart)).then_some(near)
        });
        least(ends, |&other| distance(other, end))
    }
}
