//! The nets of a page and the symbols on them, as rows and as marks of an overlay.

use std::collections::BTreeSet;

use kurbo::{Affine, Point, Rect};
use serde::Serialize;

use super::overlay::Mark;
use super::rows::corners;
use crate::ink::geometry::rounded;
use crate::project::Place;
use crate::project::pages::{decimals, rounded_size};
use crate::symbols::parse::{Net, Netlist, Port, Symbols};

/// A page, with what is wired to what on it.
pub struct Wired {
    pub place: Place,
    pub symbols: Symbols,
    pub netlist: Netlist,
}

#[derive(Serialize)]
pub struct NetRow<'a> {
    file: String,
    page: usize,
    page_size: Option<[f64; 2]>,
    net: &'a str,
    ports: Vec<PortEntry<'a>>,
    doubtful: Vec<DoubtEntry<'a>>,
    style: &'static str,
}

#[derive(Serialize)]
struct PortEntry<'a> {
    id: usize,
    label: &'a str,
    tag: Option<&'a str>,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    port: usize,
    at: [f64; 2],
    name: &'a str,
}

#[derive(Serialize)]
struct DoubtEntry<'a> {
    at: [f64; 2],
    why: &'a str,
}

/// A net on one line of a table.
#[derive(Serialize)]
pub struct Brief<'a> {
    file: String,
    page: usize,
    net: &'a str,
    ports: String,
    doubtful: String,
    style: &'static str,
}

/// A line of the valve and instrument list.
#[derive(Serialize)]
pub struct SymbolRow<'a> {
    file: String,
    page: usize,
    name: &'a str,
    label: &'a str,
    tag: Option<&'a str>,
    value: Option<&'a str>,
    line: Option<&'a str>,
    nets: Vec<&'a str>,
    signals: Vec<&'a str>,
    doubtful: Vec<&'a str>,
}

impl Wired {
    pub fn net_rows(&self) -> impl Iterator<Item = NetRow<'_>> {
        let (symbols, decimals) = (&self.symbols, decimals(self.place.size));
        let place = move |point: Point| [point.x, point.y].map(|own| rounded(own, decimals));
        let port = move |&Port { find, number, at }: &Port| PortEntry {
            id: find + 1,
            label: &symbols.finds[find].label,
            tag: symbols.tags[find].tag.as_deref(),
            bounds: corners(symbols.finds[find].bounds, decimals),
            port: number,
            at: place(at),
            name: &symbols.names[find],
        };
        self.netlist.nets.iter().map(move |net| NetRow {
            file: self.place.file.display().to_string(),
            page: self.place.number,
            page_size: (self.place.page_size).map(|size| rounded_size(size, decimals)),
            net: &net.name,
            ports: net.ports.iter().map(port).collect(),
            doubtful: (net.doubts.iter())
                .map(|(at, why)| DoubtEntry {
                    at: place(*at),
                    why,
                })
                .collect(),
            style: net.style(),
        })
    }

    /// By class, and then by name.
    pub fn symbol_rows(&self) -> Vec<SymbolRow<'_>> {
        let symbols = &self.symbols;
        let row = |find: usize| {
            let is_on = |net: &&Net| net.ports.iter().any(|port| port.find == find);
            let (dashed, solid): (Vec<&Net>, Vec<&Net>) =
                (self.netlist.nets.iter().filter(is_on)).partition(|net| net.style() == "dashed");
            let others = dashed
                .iter()
                .flat_map(|net| &net.ports)
                .map(|port| port.find);
            let others: BTreeSet<usize> = others.filter(|&other| other != find).collect();
            let tag = &symbols.tags[find];
            SymbolRow {
                file: self.place.file.display().to_string(),
                page: self.place.number,
                name: &symbols.names[find],
                label: &symbols.finds[find].label,
                tag: tag.tag.as_deref(),
                value: tag.value.as_deref(),
                line: self.netlist.lines[find].as_deref(),
                nets: solid.iter().map(|net| &*net.name).collect(),
                signals: others.iter().map(|&other| &*symbols.names[other]).collect(),
                doubtful: tag.doubtful().collect(),
            }
        };
        let mut rows: Vec<SymbolRow> = (0..symbols.finds.len()).map(row).collect();
        rows.sort_by_key(|row| (row.label, row.name.len(), row.name));
        rows
    }
}

impl<'a> NetRow<'a> {
    pub fn brief(self) -> Brief<'a> {
        let port = |PortEntry { name, port, .. }: &PortEntry| format!("{name}.{port}");
        let doubt = |DoubtEntry { at: [x, y], why }: &DoubtEntry| format!("{why} at {x},{y}");
        Brief {
            ports: Vec::from_iter(self.ports.iter().map(port)).join(" "),
            doubtful: Vec::from_iter(self.doubtful.iter().map(doubt)).join("; "),
            file: self.file,
            page: self.page,
            net: self.net,
            style: self.style,
        }
    }
}

/// The side of a mark, which also sets the size of its lines and letters, so that those suit the wires.
const MARK_IN_PENS: f64 = 14.0;

pub fn marks(nets: &[Net], to_picture: Affine) -> Vec<Mark> {
    let mut marks = Vec::new();
    for net in nets {
        let side = MARK_IN_PENS * net.pen;
        let spot =
            |at: Point| to_picture.transform_rect_bbox(Rect::from_center_size(at, (side, side)));
        marks.push(Mark {
            label: net.name.clone(),
            bounds: spot(net.ports[0].at),
            sure: true,
            tooltip: format!("{}: {} ports", net.name, net.ports.len()),
            ink: net
                .wires
                .iter()
                .map(|wire| to_picture * wire.clone())
                .collect(),
        });
        marks.extend(net.doubts.iter().map(|(at, why)| Mark {
            label: why.clone(),
            bounds: spot(*at),
            sure: false,
            tooltip: format!("{} is joined here on weak evidence: {why}", net.name),
            ink: Vec::new(),
        }));
    }
    marks
}
