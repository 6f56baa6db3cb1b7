//! A parse as a graph, in DOT and GraphML.

use std::fmt::Write;

use indexmap::IndexMap;

use super::derivation::{outcome, text};
use super::text::{escaped, printable};
use crate::logic::rewrite::{Derivation, FactId, Role, Value};

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Default)]
struct Node {
    /// One line for its name, and one for each fact that is about it alone.
    lines: Vec<String>,
    is_fact: bool,
    is_left_over: bool,
}

impl Node {
    fn named(name: String) -> Self {
        Self {
            lines: vec![name],
            ..Self::default()
        }
    }

    fn fact(text: String, is_left_over: bool) -> Self {
        Self {
            is_fact: true,
            is_left_over,
            ..Self::named(text)
        }
    }
}

struct Edge {
    ends: [usize; 2],
    label: String,
    is_left_over: bool,
}

impl Graph {
    /// The facts at the end. One with a single attaching point labels that node, one with two is an
    /// edge, and any other is a box joined to each. If no `node` is declared, every atom is one.
    pub fn of_outcome(parse: &Derivation) -> Self {
        let (results, left) = outcome(parse);
        let has_nodes = parse
            .grammar
            .relations()
            .any(|relation| !relation.nodes.is_empty());
        let (mut graph, mut numbers) = (Self::default(), IndexMap::<Value, usize>::new());
        for fact in results.into_iter().chain(left) {
            let (relation, args) = (parse.relation(fact), parse.args(fact));
            let is_node = |&at: &usize| match has_nodes {
                true => relation.nodes.contains(&at),
                false => parse.values.as_atom(args[at]).is_some(),
            };
            let mut number = |at: usize| {
                let name = || parse.values.term(args[at]).to_string();
                *numbers
                    .entry(args[at])
                    .or_insert_with(|| graph.add(Node::named(name())))
            };
            let ends: Vec<usize> = (0..args.len()).filter(is_node).map(&mut number).collect();
            let (label, is_left_over) = (text(parse, fact), relation.role == Role::LeftOver);
            match ends[..] {
                [only] => {
                    graph.nodes[only].lines.push(label);
                    graph.nodes[only].is_left_over |= is_left_over;
                }
                [from, to] => graph.edges.push(Edge {
                    ends: [from, to],
                    label,
                    is_left_over,
                }),
                _ => {
                    let own = graph.add(Node::fact(label, is_left_over));
                    let arm = |(place, end): (usize, usize)| Edge {
                        ends: [own, end],
                        label: place.to_string(),
                        is_left_over,
                    };
                    graph.edges.extend((1..).zip(ends).map(arm));
                }
            }
        }
        graph
    }

    /// Each fact with an edge to those that it was made from, labelled with the production.
    pub fn of_derivation(parse: &Derivation) -> Self {
        let (results, left) = outcome(parse);
        let facts = parse.ancestry(results.into_iter().chain(left.iter().copied()));
        let mut graph = Self::default();
        for &fact in &facts {
            let own = graph.add(Node::fact(
                text(parse, fact),
                left.binary_search(&fact).is_ok(),
            ));
            let Some(step) = parse.origin(fact) else {
                continue;
            };
            let edge = |part: &FactId| {
                let ends = [own, facts.binary_search(part).ok()?];
                Some(Edge {
                    ends,
                    label: step.production.into(),
                    is_left_over: false,
                })
            };
            graph
                .edges
                .extend(step.kept.iter().chain(step.removed).filter_map(edge));
        }
        graph
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn dot(&self) -> String {
        let quoted = |line: &String| {
            printable(line)
                .replace('\\', r"\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
        };
        let style = |is_left_over| {
            if is_left_over {
                ", style=dashed, color=red"
            } else {
                ""
            }
        };
        let mut out = String::from("digraph parse {\n");
        for (number, node) in self.nodes.iter().enumerate() {
            let label = node
                .lines
                .iter()
                .map(quoted)
                .collect::<Vec<_>>()
                .join(r"\n");
            let shape = if node.is_fact { ", shape=box" } else { "" };
            let _ = writeln!(
                out,
                "  n{number} [label=\"{label}\"{shape}{}];",
                style(node.is_left_over)
            );
        }
        for Edge {
            ends: [from, to],
            label,
            is_left_over,
        } in &self.edges
        {
            let _ = writeln!(
                out,
                "  n{from} -> n{to} [label=\"{}\"{}];",
                quoted(label),
                style(*is_left_over)
            );
        }
        out + "}\n"
    }

    pub fn graphml(&self) -> String {
        let data = |label: &str, is_left_over: bool| {
            format!(
                r#"<data key="label">{}</data><data key="left_over">{is_left_over}</data>"#,
                escaped(label)
            )
        };
        let mut out = String::from(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="all" attr.name="label" attr.type="string"/>
  <key id="left_over" for="all" attr.name="left_over" attr.type="boolean"/>
  <graph edgedefault="directed">
"#,
        );
        for (number, node) in self.nodes.iter().enumerate() {
            let data = data(&node.lines.join("\n"), node.is_left_over);
            let _ = writeln!(out, r#"    <node id="n{number}">{data}</node>"#);
        }
        for Edge {
            ends: [from, to],
            label,
            is_left_over,
        } in &self.edges
        {
            let data = data(label, *is_left_over);
            let _ = writeln!(
                out,
                r#"    <edge source="n{from}" target="n{to}">{data}</edge>"#
            );
        }
        out + "  </graph>\n</graphml>\n"
    }
}
