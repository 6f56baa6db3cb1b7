//! Where strokes end, meet and cross.

use kurbo::{Point, Rect, Vec2};
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::unionfind::UnionFind;

use super::thick::least_thickness;
use super::{Stroke, index_of};
use crate::geometry::{BoxIndex, distance};

/// Meetings within a pixel and this much lie in the same ink, and are one vertex.
const VERTEX_IN_PENS: f64 = 0.6;
/// A longer stroke places a crossing no better.
const SUREST_IN_PENS: f64 = 20.0;
/// At flatter angles the blur of an end would reach other junctions, so it grows no more.
const LEAST_BLUR_SINE: f64 = 0.4;
/// Besides a pixel, how well a traced end is known even at a square meeting.
const END_TOLERANCE_IN_PENS: f64 = 0.3;

/// Vertices, joined by the stretches of stroke between them. An edge holds its stroke's number.
///
/// A vertex with one edge is a loose end, with two a corner, and with more a junction.
pub type JunctionGraph = UnGraph<Point, usize>;

/// The sine of the flattest angle at which a crossing still marks a point.
const FLATTEST: f64 = 0.24;
/// Vertices are sorted along their stroke by whole numbers, so many to a pixel.
const STEPS_A_PIXEL: f64 = 16.0;

/// Evidence for a vertex: a crossing of two strokes, or the end of one.
struct Meeting {
    point: Point,
    weight: f64,
    strokes: [usize; 2],
}

/// The junction graph, and for each stroke its vertices from start to end.
pub fn junctions(
    strokes: &[Stroke],
    pen: f64,
    longest_break: f64,
) -> (JunctionGraph, Vec<Vec<NodeIndex>>) {
    let meetings = meetings(strokes, pen, longest_break);
    let radius = 1.0 + VERTEX_IN_PENS * pen;
    let around = |point: Point| Rect::from_points(point, point).inflate(radius, radius);
    let index = BoxIndex::new(
        meetings
            .iter()
            .map(|meeting| Rect::from_points(meeting.point, meeting.point)),
    );
    let mut sets = UnionFind::<usize>::new(meetings.len());
    for (number, meeting) in meetings.iter().enumerate() {
        for other in index.touching(around(meeting.point)) {
            if distance(meeting.point, meetings[other].point) <= radius {
                sets.union(number, other);
            }
        }
    }
    let roots = sets.into_labeling();
    let mut sums = vec![(Vec2::ZERO, 0.0); meetings.len()];
    for (meeting, &root) in meetings.iter().zip(&roots) {
        sums[root].0 += meeting.point.to_vec2() * meeting.weight;
        sums[root].1 += meeting.weight;
    }

    let mut graph = JunctionGraph::default();
    let mut nodes = vec![None; meetings.len()];
    let mut stations = vec![Vec::new(); strokes.len()];
    for (meeting, &root) in meetings.iter().zip(&roots) {
        let node = *nodes[root]
            .get_or_insert_with(|| graph.add_node((sums[root].0 / sums[root].1).to_point()));
        meeting
            .strokes
            .iter()
            .for_each(|&stroke| stations[stroke].push(node));
    }
    for (number, (stroke, stations)) in strokes.iter().zip(&mut stations).enumerate() {
        stations.sort_by_cached_key(|&node| {
            (
                (stroke.curve.along(graph[node]) * STEPS_A_PIXEL) as i64,
                node,
            )
        });
        stations.dedup();
        let closing = stations.first().filter(|_| stroke.curve.is_circle());
        for (&from, &to) in stations.iter().zip(stations.iter().skip(1).chain(closing)) {
            graph.add_edge(from, to, number);
        }
    }
    (graph, stations)
}

fn meetings(strokes: &[Stroke], pen: f64, longest_break: f64) -> Vec<Meeting> {
    let index = index_of(strokes, least_thickness(pen));
    let mut meetings = Vec::new();
    let mut ends_met = vec![[false; 2]; strokes.len()];
    for (first, one) in strokes.iter().enumerate() {
        let mut near: Vec<usize> = index
            .touching(one.curve.bounds().inflate(one.width, one.width))
            .collect();
        near.sort_unstable();
        for second in near.into_iter().filter(|&second| second > first) {
            let other = &strokes[second];
            for point in one.curve.crossings(&other.curve) {
                let alongs = [one.curve.along(point), other.curve.along(point)];
                let sine = one
                    .curve
                    .at(alongs[0])
                    .1
                    .cross(other.curve.at(alongs[1]).1)
                    .abs();
                let sides = [
                    (first, one, other, alongs[0]),
                    (second, other, one, alongs[1]),
                ]
                .map(|(number, stroke, crossed, along)| {
                    let past_ends = [-along, along - stroke.curve.length()];
                    (number, past_ends, blur(stroke, crossed, sine, pen))
                });
                // One of the two may fall short by a break.
                let short = sides.map(|(_, past, blur)| (past[0].max(past[1]) - blur).max(0.0));
                if sine < FLATTEST || short[0] + short[1] > longest_break / 2.0 {
                    continue;
                }
                for (number, past_ends, blur) in sides {
                    let nearer = usize::from(past_ends[1] > past_ends[0]);
                    ends_met[number][nearer] |= past_ends[nearer] > -blur;
                }
                let weight = sine
                    * one
                        .curve
                        .length()
                        .min(other.curve.length())
                        .min(SUREST_IN_PENS * pen);
                meetings.push(Meeting {
                    point,
                    weight,
                    strokes: [first, second],
                });
            }
        }
    }
    for (number, (stroke, met)) in strokes.iter().zip(ends_met).enumerate() {
        for (point, met) in stroke.curve.ends().into_iter().zip(met) {
            if !met && !stroke.curve.is_circle() {
                meetings.push(Meeting {
                    point,
                    weight: 1.0,
                    strokes: [number; 2],
                });
            }
        }
    }
    meetings
}

/// How far the traced end of `stroke` may lie from where it truly meets `crossed`.
fn blur(stroke: &Stroke, crossed: &Stroke, sine: f64, pen: f64) -> f64 {
    let cosine = (1.0 - sine * sine).max(0.0).sqrt();
    if stroke.is_edge {
        // Corners of thick parts are rounded off, the sharp ones most.
        1.0 + least_thickness(pen) * (0.5 + 0.5 * cosine) / sine.max(LEAST_BLUR_SINE)
    } else {
        1.0 + END_TOLERANCE_IN_PENS * pen
            + (crossed.width + stroke.width * cosine) / (2.0 * sine.max(LEAST_BLUR_SINE))
    }
}
