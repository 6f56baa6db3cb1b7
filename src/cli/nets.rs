//! `glyphlog nets`

use std::io::Write;
use std::mem::{replace, take};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kurbo::{Affine, Point, Rect};
use serde::Serialize;

use super::drawing::{self, rounded};
use super::journal::Resume;
use super::output::{self, Inputs, stdout};

use super::selection::Selection;
use super::{Error, Status, message, parse};
use crate::ink::read::Page;
use crate::logic::rewrite::Grammar;
use crate::project::Project;
use crate::report::overlay::{Mark, overlay};
use crate::report::rows::{Format, Rows, corners};
use crate::symbols::Find;
use crate::symbols::parse::{Net, Subject};

/// Recovers what is wired to what
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog nets rules.pl sheet.png --overlay nets.svg
  glyphlog nets rules.pl sheet.svg --format spice > sheet.cir
  glyphlog parse nets --source > mine.pl; glyphlog nets rules.pl sheet.png --conventions mine.pl")]
pub struct Nets {
    /// The rules that find the symbols
    rules: PathBuf,

    /// Drawings, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// Also join supply marks and labels that have the same name
    #[arg(long)]
    by_name: bool,

    /// The grammar that says where wires join
    #[arg(long, value_name = "GRAMMAR", default_value = "nets")]
    conventions: PathBuf,

    /// The grammar that turns symbols into SPICE devices
    #[arg(long, value_name = "GRAMMAR", default_value = "netlist")]
    devices: PathBuf,

    /// Write the sheet with each net in a colour, and the doubtful joins marked
    #[arg(long, value_name = "NETS.svg")]
    overlay: Option<PathBuf>,

    /// A row for each net, or a SPICE netlist, in which names always join
    #[arg(long, value_enum, default_value = "table")]
    format: NetFormat,

    #[command(flatten)]
    resume: Resume,

    #[command(flatten)]
    selection: Selection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum NetFormat {
    Table,
    Jsonl,
    Csv,
    Spice,
}

impl NetFormat {
    fn of_rows(self) -> Format {
        match self {
            Self::Jsonl => Format::Jsonl,
            Self::Csv => Format::Csv,
            Self::Table | Self::Spice => Format::Table,
        }
    }
}

/// What every page is wired with.
struct Wiring<'a> {
    project: &'a Project,
    conventions: &'a Arc<Grammar>,
    /// Only a netlist needs them.
    devices: Option<&'a Arc<Grammar>>,
    inputs: Inputs,
}

/// What is printed for a page.
enum Wired {
    Rows(Vec<Row>),
    Netlist(String),
}

impl Nets {
    pub fn run(mut self) -> Result<Status, Error> {
        let files = drawing::sheets(&take(&mut self.files))?;
        let (project, conventions) = rayon::join(
            || drawing::project(&self.rules, None, &files),
            || parse::grammar(&self.conventions),
        );
        let (project, conventions) = (project?, conventions?);
        let is_spice = self.format == NetFormat::Spice;
        let devices = is_spice
            .then(|| parse::grammar(&self.devices))
            .transpose()?;
        if files.len() > 1 && (is_spice || self.overlay.is_some()) {
            return Err(format!(
                "there are {} sheets, and an overlay or a netlist is of one",
                files.len()
            )
            .into());
        }
        let grammars = conventions
            .files
            .iter()
            .chain(devices.iter().flat_map(|devices| &devices.files));
        let sources = [project.files(), grammars.cloned().collect()].concat();
        let wiring = Wiring {
            project: &project,
            conventions: &conventions,
            devices: devices.as_ref(),
            inputs: Inputs::new(files.iter().chain(&sources)),
        };
        if let Some(path) = &self.overlay {
            output::check_ending(path, "svg")?;
            wiring.inputs.claim(path)?;
            output::outlast_reader();
        }
        let format = self.format.of_rows();
        let journal = take(&mut self.resume).open(format, &self, &sources)?;
        let (mut out, mut has_netlist) = (Rows::new(format, journal.stdout()), false);
        let emit = |path: &Path, wired| match wired {
            Wired::Netlist(_) if replace(&mut has_netlist, true) => {
                let path = path.display();
                Err(format!("{path}: a netlist is of one page: choose it with --page").into())
            }
            Wired::Netlist(text) => Ok(stdout().write_all(text.as_bytes())?),
            Wired::Rows(rows) if format == Format::Jsonl => Ok(out.write(rows)?),
            Wired::Rows(rows) => Ok(out.write(rows.iter().map(Row::brief))?),
        };
        let work = |path: &Path, page: Page| self.wire(&wiring, path, &page);
        let status = journal.pages_for(
            "wiring",
            &files,
            (&self.selection, Some(&project)),
            work,
            emit,
        )?;
        out.finish()?;
        Ok(status)
    }

    /// The nets of one page. Draws their overlay, if one is wanted.
    fn wire(&self, wiring: &Wiring, path: &Path, page: &Page) -> Result<Wired, Error> {
        let placed = |cause: Error| format!("{}: {cause}", path.display());
        let sheet = drawing::sheet(path, page)?;
        let findings = wiring.project.count(path, page, &sheet)?;
        message::notices(&findings.notices);
        let tags: Vec<_> = findings.counted().map(|one| one.tag.tag.clone()).collect();
        let finds = findings.into_finds();
        let subject = Subject::new(&sheet, &finds);
        let by_name = self.by_name || wiring.devices.is_some();
        let nets = (subject.nets(wiring.conventions.clone(), by_name)).map_err(placed)?;
        if nets.is_empty() {
            let warning = format!("no symbol with a port was found on page {}", page.number);
            message::warning(path, warning);
        }
        if let Some(output) = &self.overlay {
            let output = wiring
                .inputs
                .claim(&self.selection.output_of(page.number, output))?;
            output.write(overlay(page, &marks(&nets, drawing::to_picture(page))))?;
        }
        let Some(devices) = wiring.devices else {
            let rows = nets
                .iter()
                .map(|net| Row::of(path, page, net, &finds, &tags));
            return Ok(Wired::Rows(rows.collect()));
        };
        let subject = Subject {
            nets: Some(&nets),
            ..subject
        };
        let parse = subject.parse(devices.clone()).map_err(placed)?;
        Ok(Wired::Netlist(
            parse::written(&parse, "spice").map_err(placed)?,
        ))
    }
}

#[derive(Serialize)]
struct Row {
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
struct Brief<'a> {
    file: &'a str,
    page: usize,
    net: &'a str,
    ports: String,
    doubtful: String,
}

impl Row {
    fn of(file: &Path, page: &Page, net: &Net, finds: &[Find], tags: &[Option<String>]) -> Self {
        let decimals = drawing::decimals(page.size);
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
            page_size: page
                .page_size
                .map(|size| drawing::rounded_size(size, decimals)),
            net: net.name.clone(),
            ports: ports.collect(),
            doubtful: doubts.collect(),
        }
    }

    fn brief(&self) -> Brief<'_> {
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

fn marks(nets: &[Net], to_picture: Affine) -> Vec<Mark> {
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
