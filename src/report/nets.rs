//! The nets of a page, as rows and as marks of an overlay.

use std::path::Path;

use kurbo::{Affine, Point, Rect};
use serde::Serialize;

use super::overlay::Mark;
use super::rows::corners;
use crate::ink::geometry::rounded;
use crate::ink::read::Page;
use crate::project::pages::{decimals, rounded_size};
use crate::symbols::Find;
use crate::symbols::parse::Net;

#[derive(Serialize)]
pub struct Row {
    file: String,
    page: usize,
    page_size: Option<[f64; 2]>,
    net: String,
    ports: Vec<PortEntry>,
    doubtful: Vec<DoubtEntry>,
}

#[derive(Serialize)]
struct PortEntry {
    id: usize,
    label: String,
    tag: Option<String>,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    port: usize,
    at: [f64; 2],
}

#[derive(Serialize)]
struct DoubtEntry {
    at: [f64; 2],
    why: String,
}

/// A net on one line of a table.
#[derive(Serialize)]
pub struct Brief<'a> {
    file: &'a str,
    page: usize,
    net: &'a str,
    ports: String,
    doubtful: String,
}

impl Row {
    pub fn of(
        file: &Path,
        page: &Page,
        net: &Net,
        finds: &[Find],
        tags: &[Option<String>],
    ) -> Self {
        let decimals = decimals(page.size);
        let place =
            |point: Point| [point.x, point.y].map(|coordinate| rounded(coordinate, decimals));
        let ports = net.ports.iter().map(|port| PortEntry {
            id: port.find + 1,
            label: finds[port.find].label.clone(),
            tag: tags[port.find].clone(),
            bounds: corners(finds[port.find].bounds, decimals),
            port: port.number,
            at: place(port.at),
        });
        let doubts = net.doubts.iter().map(|(at, why)| DoubtEntry {
            at: place(*at),
            why: why.clone(),
        });
        Self {
            file: file.display().to_string(),
            page: page.number,
            page_size: page.page_size.map(|size| rounded_size(size, decimals)),
            net: net.name.clone(),
            ports: ports.collect(),
            doubtful: doubts.collect(),
        }
    }

    pub fn brief(&self) -> Brief<'_> {
        let port = |PortEntry {
                        id,
                        label,
                        tag,
                        port,
                        ..
                    }: &PortEntry| match tag {
            Some(tag) => format!("{tag}.{port}"),
            None => format!("{label}_{id}.{port}"),
        };
        let doubt = |DoubtEntry { at: [x, y], why }: &DoubtEntry| format!("{why} at {x},{y}");
        Brief {
            file: &self.file,
            page: self.page,
            net: &self.net,
            ports: self.ports.iter().map(port).collect::<Vec<_>>().join(" "),
            doubtful: self
                .doubtful
                .iter()
                .map(doubt)
                .collect::<Vec<_>>()
                .join("; "),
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
