//! `glyphlog nets`

use std::io::Write;
use std::mem::{replace, take};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::journal::Resume;
use super::output::{self, Inputs, stdout};

use super::selection::Selection;
use super::{Error, Status, drawing, message, parse};
use crate::ink::read::Page;
use crate::logic::rewrite::Grammar;
use crate::project::Project;
use crate::report::nets::{Row, marks};
use crate::report::overlay::overlay;
use crate::report::rows::{Format, Rows};
use crate::symbols::parse::Subject;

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
