//! From the joins that the conventions derive to nets.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;
use kurbo::{BezPath, Line, Point, Shape as _};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::across::{Link, Scope};
use super::pipes::line_numbers;
use super::{ParseError, Subject, finished};
use crate::logic::rewrite::{Derivation, Grammar, Shape, Value, Values};
use crate::logic::syntax::Term;

/// What the conventions must derive.
const NEEDED: [(&str, usize); 2] = [("join", 4), ("attached", 4)];

/// What joins wires, besides ink.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joining {
    /// Only the labels of a bus's members.
    Drawn,
    /// Any labels and supply marks.
    ByName,
    /// Those, and what leads to other pages.
    Across,
}

/// What is wired to what on one page.
#[derive(Clone, Debug, Default)]
pub struct Netlist {
    /// In the order of their first ports.
    pub nets: Vec<Net>,
    /// For each find, the number of the line that it is on.
    pub lines: Vec<Option<String>>,
    /// The nets with no port, which may still lead from one page to another.
    pub(super) bare: Vec<Net>,
    /// Where its title block puts it among the sheets, as in `/Power/`, or just its name.
    pub(super) path: Option<String>,
}

/// Ports that are joined. Positions are in the file's units.
#[derive(Clone, Debug, Default)]
pub struct Net {
    /// A label or a supply mark on it, or else `n` and its number. Only nets that are one share it.
    pub name: String,
    pub ports: Vec<Port>,
    /// Where it is joined on weak evidence, and why.
    pub doubts: Vec<(Point, String)>,
    pub wires: Vec<BezPath>,
    pub pen: f64,
    /// How many of its wires are dashes.
    dashes: usize,
    pub(super) links: Vec<Link>,
}

impl Net {
    /// `dashed` for a signal line, and `solid` for a wire or a pipe.
    pub fn style(&self) -> &'static str {
        if 2 * self.dashes > self.wires.len() {
            "dashed"
        } else {
            "solid"
        }
    }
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
        let alone = [("attached", 4), ("named", 2), ("sheet_pin", 3)].into_iter();
        let alone = alone.flat_map(|(name, arity)| parse.rows(name, arity).map(|row| row[0]));
        let wires: IndexSet<_, _> = joined.chain(alone).collect();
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
    pub fn nets(self, conventions: Arc<Grammar>, joining: Joining) -> Result<Netlist, ParseError> {
        if let Some((name, arity)) = NEEDED
            .iter()
            .find(|(name, arity)| conventions.find(name, *arity).is_none())
        {
            return Err(format!("the conventions do not declare {name}/{arity}").into());
        }
        let mut parser = self.parser(conventions)?;
        for (least, option) in [(Joining::ByName, "by_name"), (Joining::Across, "across")] {
            if joining >= least {
                parser.add(Term::compound("option", [Term::atom(option)]).root());
            }
        }
        Ok(self.gathered(&finished(parser)?))
    }

    fn gathered(self, parse: &Derivation) -> Netlist {
        let values = &parse.values;
        let point = |value: Value| point(value, values);
        let word = |value: Value| {
            values
                .as_atom(value)
                .map_or_else(|| values.term(value).to_string(), str::to_owned)
        };
        let names = self.symbols.names.iter().map(String::as_str);
        let finds: FxHashMap<&str, usize> = names.zip(0..).collect();
        let find = |value: Value| finds.get(values.as_atom(value)?).copied();
        let pen = self.sheet.scene.pen() / self.sheet.scene.pixels_per_unit;
        let ((groups, doubts), numbers) = (Groups::joined(parse), line_numbers(parse, pen));
        let mut nets = BTreeMap::<usize, Net>::new();
        let mut each = |rows: &mut dyn Iterator<Item = &[Value]>,
                        add: &dyn Fn(&mut Net, &[Value])| {
            for row in rows {
                if let Some(group) = groups.of(row[0]) {
                    add(nets.entry(group).or_default(), row);
                }
            }
        };
        let port = |row: &[Value]| {
            Some(Port {
                find: find(row[1])?,
                number: values.as_float(row[2])? as usize,
                at: point(row[3])?,
            })
        };
        let link = |net: &mut Net, scope, name| net.links.push(Link { scope, name });
        each(&mut parse.rows("attached", 4), &|net, row| {
            net.ports.extend(port(row))
        });
        each(&mut doubts.into_iter(), &|net, row| {
            (net.doubts).extend(point(row[2]).map(|at| (at, word(row[3]))))
        });
        each(&mut parse.rows("wire", 5), &|net, row| {
            let ends = point(row[1]).zip(point(row[2]));
            (net.wires).extend(ends.map(|(from, to)| Line::new(from, to).to_path(0.0)))
        });
        each(&mut parse.rows("signal", 1), &|net, _| net.dashes += 1);
        each(&mut parse.rows("named", 2), &|net, row| {
            link(net, Scope::Page, word(row[1]))
        });
        each(&mut parse.rows("global", 2), &|net, row| {
            link(net, Scope::Set, word(row[1]))
        });
        each(&mut parse.rows("sheet_pin", 3), &|net, row| {
            link(net, Scope::Sheet(word(row[1])), word(row[2]))
        });
        // The two connectors of one pipe each name the other's sheet, but the line's number is on both.
        each(&mut parse.rows("off_page", 2), &|net, row| {
            let number = numbers.get(&row[0]).map(|(_, number)| (*number).to_owned());
            let name = number.or(Some(word(row[1])).filter(|text| !text.is_empty()));
            name.into_iter()
                .for_each(|name| link(net, Scope::Set, name))
        });

        let mut lines = vec![None; finds.len()];
        for (&symbol, &(_, number)) in &numbers {
            find(symbol).inspect(|&find| lines[find] = Some(number.to_owned()));
        }
        let nets = nets.into_values().map(|net| Net { pen, ..net });
        let (mut bare, nets): (Vec<_>, _) = nets.partition(|net| net.ports.is_empty());
        bare.retain(|net| !net.links.is_empty());
        Netlist {
            nets: named(nets),
            lines,
            bare,
            path: parse.rows("sheet_path", 1).next().map(|row| word(row[0])),
        }
    }
}

pub(super) fn point(value: Value, values: &Values) -> Option<Point> {
    Some(Shape::of(value, values)?.points[0])
}

fn named(mut nets: Vec<Net>) -> Vec<Net> {
    for net in &mut nets {
        net.ports.sort_by_key(|port| (port.find, port.number));
        net.ports.dedup_by_key(|port| (port.find, port.number));
    }
    nets.sort_by_key(|net| (net.ports[0].find, net.ports[0].number));
    let mut taken = IndexSet::new();
    for net in &mut nets {
        net.name = unique_name(net.links.first().map(|link| &*link.name), &mut taken);
    }
    nets
}

/// The name of the next net, which has this `label`.
pub(super) fn unique_name(label: Option<&str>, taken: &mut IndexSet<String>) -> String {
    let number = taken.len() + 1;
    let mut name = label.map_or_else(|| format!("n{number}"), str::to_owned);
    while !taken.insert(name.clone()) {
        name += &format!("_{number}");
    }
    name
}
