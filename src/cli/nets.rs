//! `glyphlog nets`

use std::io::Write;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::journal::Resume;
use super::output::{self, Inputs, stdout};
use super::selection::Selection;
use super::{Error, Status, drawing, message, parse};
use crate::ink::read::Page;
use crate::logic::rewrite::{Grammar, Role};
use crate::project::Project;
use crate::report::nets::{NetRow, Wired, marks};
use crate::report::overlay::overlay;
use crate::report::rows::{Format, Rows};
use crate::symbols::Sheet;
use crate::symbols::parse::{Joining, Subject, Symbols, join_pages};

/// Recovers what is wired to what
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog nets rules.pl sheet.png --overlay nets.svg
  glyphlog nets rules.pl sheet.svg --format spice > sheet.cir
  glyphlog nets rules.pl set.pdf --across
  glyphlog nets rules.pl plant.pdf --list --format csv > valves.csv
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

    /// Also follow nets from page to page. A net then has one name in all its rows
    #[arg(long, conflicts_with = "resume")]
    across: bool,

    /// List the symbols, such as valves and instruments, each with its line
    #[arg(long)]
    list: bool,

    /// The grammar that says where wires join
    #[arg(long, value_name = "GRAMMAR", default_value = "nets")]
    conventions: PathBuf,

    /// The grammar that turns symbols into SPICE devices
    #[arg(long, value_name = "GRAMMAR", default_value = "netlist")]
    devices: PathBuf,

    /// Write the sheet with each net in a colour, and the doubtful joins marked
    #[arg(long, value_name = "NETS.svg")]
    overlay: Option<PathBuf>,

    /// A row for each net, or a SPICE netlist, in which names always join, across pages too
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
    joining: Joining,
    inputs: Inputs,
}

/// A page's sheet is kept only for SPICE, which tells pins apart by their ink.
type WiredSheet = (Wired, Option<Sheet>);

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
        if files.len() > 1 && self.overlay.is_some() {
            return Err(
                format!("there are {} sheets, and an overlay is of one", files.len()).into(),
            );
        }
        if is_spice && self.list {
            return Err("--list is a table, JSONL or CSV, and no netlist".into());
        }
        let grammars = conventions
            .files
            .iter()
            .chain(devices.iter().flat_map(|devices| &devices.files));
        let sources = [project.files(), grammars.cloned().collect()].concat();
        let wiring = Wiring {
            project: &project,
            conventions: &conventions,
            joining: match (self.across || is_spice, self.by_name) {
                (true, _) => Joining::Across,
                (_, true) => Joining::ByName,
                _ => Joining::Drawn,
            },
            inputs: Inputs::new(files.iter().chain(&sources)),
        };
        if let Some(path) = &self.overlay {
            output::check_ending(path, "svg")?;
            wiring.inputs.claim(path)?;
            output::outlast_reader();
        }
        let format = self.format.of_rows();
        let journal = take(&mut self.resume).open(format, &self, &sources)?;
        let (mut out, mut set) = (Rows::new(format, journal.stdout()), Vec::new());
        let emit = |_: &Path, wired: WiredSheet| match wiring.joining {
            Joining::Across => {
                set.push(wired);
                Ok(())
            }
            _ => self.print(&wired.0, &mut out),
        };
        let work = |path: &Path, page: Page| self.wire(&wiring, path, &page);
        let status = journal.pages_for(
            "wiring",
            &files,
            (&self.selection, Some(&project)),
            work,
            emit,
        )?;
        Symbols::name_apart(&mut Vec::from_iter(
            set.iter_mut().map(|page| &mut page.0.symbols),
        ));
        join_pages(&mut Vec::from_iter(
            set.iter_mut().map(|page| &mut page.0.netlist),
        ));
        match devices {
            Some(_) if set.is_empty() => {}
            Some(devices) => stdout().write_all(spice(&set, &devices)?.as_bytes())?,
            None => set
                .iter()
                .try_for_each(|page| self.print(&page.0, &mut out))?,
        }
        out.finish()?;
        if status == Status::Error && !set.is_empty() {
            message::say("warning: the nets lack the sheets that could not be read");
        }
        Ok(status)
    }

    fn print(&self, page: &Wired, out: &mut Rows<impl Write>) -> Result<(), Error> {
        Ok(match self.format {
            _ if self.list => out.write(page.symbol_rows()),
            NetFormat::Jsonl => out.write(page.net_rows()),
            _ => out.write(page.net_rows().map(NetRow::brief)),
        }?)
    }

    /// The nets of one page. Draws their overlay, if one is wanted.
    fn wire(&self, wiring: &Wiring, path: &Path, page: &Page) -> Result<WiredSheet, Error> {
        let placed = |cause: Error| format!("{}: {cause}", path.display());
        let sheet = drawing::sheet(path, page)?;
        let findings = wiring.project.count(path, page, &sheet)?;
        message::notices(&findings.notices);
        let symbols = findings.symbols();
        let netlist =
            Subject::new(&sheet, &symbols).nets(wiring.conventions.clone(), wiring.joining);
        let netlist = netlist.map_err(placed)?;
        let nets = &netlist.nets;
        if nets.is_empty() {
            let warning = format!("no symbol with a port was found on page {}", page.number);
            message::warning(path, warning);
        }
        if let Some(output) = &self.overlay {
            let output = wiring
                .inputs
                .claim(&self.selection.output_of(page.number, output))?;
            output.write(overlay(page, &marks(nets, drawing::to_picture(page))))?;
        }
        let wired = Wired {
            place: findings.place,
            symbols,
            netlist,
        };
        Ok((wired, (self.format == NetFormat::Spice).then_some(sheet)))
    }
}

/// One netlist of all the pages. Each is parsed by itself, and their results are written together.
fn spice(set: &[WiredSheet], devices: &Arc<Grammar>) -> Result<String, Error> {
    let mut parses = Vec::new();
    for (page, sheet) in set
        .iter()
        .filter_map(|(page, sheet)| Some((page, sheet.as_ref()?)))
    {
        let subject = Subject {
            nets: Some(&page.netlist.nets),
            ..Subject::new(sheet, &page.symbols)
        };
        let placed = |cause| format!("{}: {cause}", page.place.file.display());
        parses.push(subject.parse(devices.clone()).map_err(placed)?);
    }
    if let [only] = &parses[..] {
        return parse::written(only, "spice");
    }
    let mut all = parse::on_facts(devices.clone(), None)?;
    for own in &parses {
        let results = own
            .living()
            .filter(|&fact| own.relation(fact).role != Role::Scratch);
        results.for_each(|fact| _ = all.add(own.term(fact).root()));
    }
    parse::written(&all.run(), "spice")
}
