//! From the joins that the conventions derive to nets.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;
use kurbo::{BezPath, Point};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{ParseError, Subject, finished};
use crate::logic::rewrite::{Derivation, Grammar, Shape, Value, Values};
use crate::logic::syntax::Term;

/// What the conventions must derive.
const NEEDED: [(&str, usize); 2] = [("join", 4), ("attached", 4)];

/// Ports that are joined. Positions are in the file's units.
#[derive(Clone, Debug, Default)]
pub struct Net {
    /// A label or a supply mark on it, or else `n` and its number. No two nets share one.
    pub name: String,
    /// Never empty.
    pub ports: Vec<Port>,
    /// Where it is joined on weak evidence, and why.
    pub doubts: Vec<(Point, String)>,
    pub wires: Vec<BezPath>,
    pub pen: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Port {
    /// A position among the finds.
    pub find: usize,
    /// Counts from 1, in the order of the rule's leads.
    pub number: usize,
    pub at: Point,
}

/// The wires of a parse, in the groups that its joins make.
struct Groups {
    wires: IndexSet<Value, FxBuildHasher>,
    sets: UnionFind<usize>,
}

impl Groups {
    /// With the rows of `join/4` that raise a doubt.
    fn joined(parse: &Derivation) -> (Self, Vec<&[Value]>) {
        let joined = parse.rows("join", 4).flat_map(|row| [row[0], row[1]]);
        let wires: IndexSet<_, _> = joined
            .chain(parse.rows("attached", 4).map(|row| row[0]))
            .collect();
        let mut groups = Self {
            sets: UnionFind::new(wires.len()),
            wires,
        };
        let (sure, mut weak): (Vec<_>, Vec<_>) = parse
            .rows("join", 4)
            .partition(|row| parse.values.as_atom(row[3]) == Some("sure"));
        sure.into_iter().for_each(|row| _ = groups.join(row));
        // A weak join between wires that are joined anyway raises no doubt.
        weak.retain(|row| groups.join(row));
        (groups, weak)
    }

    fn of(&self, wire: Value) -> Option<usize> {
        Some(self.sets.find(self.wires.get_index_of(&wire)?))
    }

    fn join(&mut self, row: &[Value]) -> bool {
        let [one, other] =
            [row[0], row[1]].map(|wire| self.wires.get_index_of(&wire).expect("all are listed"));
        self.sets.union(one, other)
    }
}

impl Subject<'_> {
    /// The nets, in the order of their first ports.
    pub fn nets(self, conventions: Arc<Grammar>, by_name: bool) -> Result<Vec<Net>, ParseError> {
        if let Some((name, arity)) = NEEDED
            .iter()
            .find(|(name, arity)| conventions.find(name, *arity).is_none())
        {
            return Err(format!("the conventions do not declare {name}/{arity}").into());
        }
        let mut parser = self.parser(conventions)?;
        if by_name {
            parser.add(Term::compound("option", [Term::atom("by_name")]).root());
        }
        Ok(self.gathered(&finished(parser)?))
    }

    /// By group, the nets with only their ports.
    fn ported(self, parse: &Derivation, groups: &Groups) -> BTreeMap<usize, Net> {
        let values = &parse.values;
        let finds: FxHashMap<String, usize> = (0..self.finds.len())
            .map(|find| (self.name(find), find))
            .collect();
        let port = |row: &[Value]| {
            let port = Port {
                find: *finds.get(values.as_atom(row[1])?)?,
                number: values.as_float(row[2])? as usize,
                at: point(row[3], values)?,
            };
            Some((groups.of(row[0])?, port))
        };
        let pen = self.sheet.scene.pen() / self.sheet.scene.pixels_per_unit;
        let mut nets = BTreeMap::new();
        for (group, port) in parse.rows("attached", 4).filter_map(port) {
            let net = nets.entry(group).or_insert_with(|| Net {
                pen,
                ..Net::default()
            });
            net.ports.push(port);
        }
        nets
    }

    fn gathered(self, parse: &Derivation) -> Vec<Net> {
        let values = &parse.values;
        let point = |value: Value| point(value, values);
        let word = |value: Value| {
            values
                .as_atom(value)
                .map_or_else(|| values.term(value).to_string(), str::to_owned)
        };
        let (groups, doubts) = Groups::joined(parse);
        let mut nets = self.ported(parse, &groups);
        let mut with_net = |wire: Value, change: &dyn Fn(&mut Net)| {
            groups
                .of(wire)
                .and_then(|group| nets.get_mut(&group))
                .map(change);
        };
        for row in doubts {
            with_net(row[0], &|net| {
                net.doubts
                    .extend(point(row[2]).map(|at| (at, word(row[3]))))
            });
        }
        for row in parse.rows("wire", 5) {
            if let (Some(from), Some(to)) = (point(row[1]), point(row[2])) {
                with_net(row[0], &|net| {
                    net.wires.push(BezPath::from_path_segments(
                        [kurbo::Line::new(from, to).into()].into_iter(),
                    ))
                });
            }
        }
        for row in parse.rows("named", 2) {
            with_net(row[0], &|net| {
                if net.name.is_empty() {
                    net.name = word(row[1])
                }
            });
        }
        numbered(nets.into_values().collect())
    }
}

fn point(value: Value, values: &Values) -> Option<Point> {
    Some(Shape::of(value, values)?.points[0])
}

fn numbered(mut nets: Vec<Net>) -> Vec<Net> {
    for net in &mut nets {
        net.ports.sort_by_key(|port| (port.find, port.number));
        net.ports.dedup_by_key(|port| (port.find, port.number));
    }
    nets.sort_by_key(|net| (net.ports[0].find, net.ports[0].number));
    let mut taken = FxHashSet::default();
    for (number, net) in (1..).zip(&mut nets) {
        if net.name.is_empty() {
            net.name = format!("n{number}");
        }
        while !taken.insert(net.name.clone()) {
            net.name += &format!("_{number}");
        }
    }
    nets
}
