//! Which numbered line each symbol and each pipe is on: the nearest along the pipes.

use petgraph::algo::dijkstra;
use petgraph::graph::{NodeIndex, UnGraph};
use rustc_hash::FxHashMap;

use super::nets::point;
use crate::ink::geometry::distance;
use crate::logic::rewrite::{Derivation, Value};

/// A line runs on round corners and through valves. A branch has its header's number only for want of its own,
/// and an instrument has that of what it signals to last of all.
const CORNER: u32 = 1;
const SYMBOL: u32 = 2;
const BRANCH: u32 = 40;
const SIGNAL: u32 = 400;

/// A joint farther than so many pens from both ends of a pipe is a branch.
const END_IN_PENS: f64 = 8.0;

/// For each wire and each symbol that a line number reaches, how far it is and that number.
pub fn line_numbers(parse: &Derivation, pen: f64) -> FxHashMap<Value, (u32, &str)> {
    let mut nearest = FxHashMap::default();
    if parse.rows("line_number", 2).next().is_none() {
        return nearest;
    }
    let values = &parse.values;
    let ends = |row: &[Value]| Some((row[0], [point(row[1], values)?, point(row[2], values)?]));
    let ends: FxHashMap<_, _> = parse.rows("wire", 5).filter_map(ends).collect();
    let signals: Vec<Value> = parse.rows("signal", 1).map(|row| row[0]).collect();
    let mut edges = Vec::new();
    for row in parse.rows("join", 4) {
        let is_passed = |wire: &Value| {
            let both = ends.get(wire).zip(point(row[2], values));
            both.is_some_and(|(ends, at)| {
                ends.iter()
                    .all(|&end| distance(end, at) > END_IN_PENS * pen)
            })
        };
        let cost = if row[..2].iter().any(is_passed) {
            BRANCH
        } else {
            CORNER
        };
        edges.push((row[0].0, row[1].0, cost));
    }
    for row in parse.rows("attached", 4) {
        let cost = if signals.contains(&row[0]) {
            SIGNAL
        } else {
            SYMBOL
        };
        edges.push((row[0].0, row[1].0, cost));
    }
    edges.extend(
        parse
            .rows("line_number", 2)
            .map(|row| (row[0].0, row[0].0, 0)),
    );
    let graph = UnGraph::<(), u32>::from_edges(edges);
    for row in parse.rows("line_number", 2) {
        let number = values.as_atom(row[1]).unwrap_or_default();
        for (node, cost) in dijkstra(&graph, NodeIndex::from(row[0].0), None, |edge| {
            *edge.weight()
        }) {
            let best = nearest
                .entry(Value(node.index() as u32))
                .or_insert((cost, number));
            *best = (cost, number).min(*best);
        }
    }
    nearest
}
