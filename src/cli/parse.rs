//! `glyphlog parse`

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;

use super::output::{claim_svg, stdout};
use super::selection::Selection;
use super::{Error, Status, drawing, message};
use crate::ink::read::is_drawing;
use crate::logic::engine::{LoadError, Machine, Source};
use crate::logic::rewrite::{Derivation, Grammar, Halt, Parser, Role};
use crate::report::derivation::{self, Entry};
use crate::report::graph::Graph;
use crate::report::overlay::fine_overlay;
use crate::report::rows::{Format, Rows};
use crate::symbols::parse::{SHIPPED, Subject, Symbols, host};

const FORMATS: [&str; 6] = ["table", "facts", "json", "jsonl", "dot", "graphml"];

/// Applies a graph grammar to a drawing or to facts
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog parse flowchart chart.png --format mermaid
  glyphlog parse circuit sheet.svg --rules rules.pl --overlay parsed.svg
  glyphlog parse my_grammar.pl graph.pl --tree")]
pub struct Parse {
    /// A file, or one that ships: circuit, flowchart, dimensions, texture, nets, netlist
    grammar: PathBuf,

    /// A drawing, or Prolog facts [default: the facts in the grammar]
    file: Option<PathBuf>,

    /// Rules whose symbols become terminals
    #[arg(long, value_name = "RULES.pl", requires = "file")]
    rules: Option<PathBuf>,

    /// table, facts, json, jsonl, dot, graphml, or one that the grammar writes
    #[arg(long, default_value = "table")]
    format: String,

    /// Show how each fact was derived. With `facts`, keep the scratch facts
    #[arg(long)]
    tree: bool,

    /// Write the sheet with the results and what is left over marked
    #[arg(long, value_name = "PARSED.svg", requires = "file")]
    overlay: Option<PathBuf>,

    /// The most firings [default: a million, and 20 for each terminal]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,

    /// Say how often each production fired, and how long the rewriting took
    #[arg(long)]
    statistics: bool,

    /// Print the text of a grammar that ships, to copy and change
    #[arg(long, conflicts_with = "file")]
    source: bool,

    #[command(flatten)]
    selection: Selection,
}

impl Parse {
    pub fn run(self) -> Result<Status, Error> {
        if self.source {
            let shipped = SHIPPED
                .iter()
                .find(|(name, _)| Path::new(name) == self.grammar);
            let (_, text) =
                shipped.ok_or_else(|| format!("{}: {}", self.grammar.display(), not_shipped()))?;
            stdout().write_all(text.as_bytes())?;
            return Ok(Status::Done);
        }
        let grammar = grammar(&self.grammar)?;
        let formats: Vec<&str> = FORMATS
            .into_iter()
            .chain(grammar.writers().map(|(name, _)| name))
            .collect();
        if !formats.contains(&self.format.as_str()) {
            return Err(format!(
                "there is no format {}: this grammar has {}",
                self.format,
                formats.join(", ")
            )
            .into());
        }
        let parse = match self.file.as_deref().filter(|file| is_drawing(file)) {
            Some(file) => self.on_drawing(grammar, file)?,
            None if self.overlay.is_some() || self.rules.is_some() => {
                return Err("--overlay and --rules need a drawing, not facts".into());
            }
            None => self.finish(on_facts(grammar, self.file.as_deref())?),
        };
        if let Some(halt) = parse
            .halt
            .as_ref()
            .filter(|halt| !matches!(halt, Halt::Failed(_)))
        {
            let advice = if matches!(halt, Halt::Overspent(_)) {
                "; --budget allows more"
            } else {
                ""
            };
            return Err(format!("{halt}{advice}").into());
        }
        self.print(&parse)?;
        if parse.succeeded() {
            return Ok(Status::Done);
        }
        message::say(&format!("The parse failed: {}.", self.failure(&parse)));
        Ok(Status::NoAnswer)
    }

    fn on_drawing(&self, grammar: Arc<Grammar>, file: &Path) -> Result<Derivation, Error> {
        let inputs = grammar.files.iter().chain(&self.file).chain(&self.rules);
        let output = self
            .overlay
            .as_ref()
            .map(|path| claim_svg(path, inputs))
            .transpose()?;
        let open = |rules| drawing::project(rules, None, &[file.to_owned()]);
        let project = self.rules.as_deref().map(open).transpose()?;
        if project.is_none() && grammar.find("port", 4).is_some() {
            return Err(format!(
                "{}: this grammar reads symbols: give their rules with --rules",
                self.grammar.display()
            )
            .into());
        }
        let page = self.selection.page_for(file, project.as_ref())?;
        let sheet = drawing::sheet(file, &page)?;
        let mut symbols = Symbols::default();
        if let Some(project) = project {
            let findings = project.count(file, &page, &sheet)?;
            message::notices(&findings.notices);
            symbols = findings.symbols();
        }
        let parse = self.finish(Subject::new(&sheet, &symbols).parser(grammar)?);
        if let Some(output) = output {
            output.write(fine_overlay(
                &page,
                &derivation::marks(&parse, self.tree, drawing::to_picture(&page)),
            ))?;
        }
        Ok(parse)
    }

    fn finish(&self, mut parser: Parser) -> Derivation {
        parser.budget = self.budget;
        let start = Instant::now();
        let parse = parser.run();
        if self.statistics {
            let seconds = start.elapsed().as_secs_f64();
            let mut counts = BTreeMap::<&str, usize>::new();
            (0..parse.steps())
                .for_each(|number| *counts.entry(parse.step(number).production).or_default() += 1);
            counts
                .iter()
                .for_each(|(name, count)| message::say(&format!("{count:>9} {name}")));
            let terminals = parse.living_after(0).count();
            message::say(&format!(
                "{:>9} firings on {terminals} terminals in {seconds:.4} s",
                parse.steps()
            ));
        }
        parse
    }

    fn print(&self, parse: &Derivation) -> Result<(), Error> {
        let graph = || {
            if self.tree {
                Graph::of_derivation(parse)
            } else {
                Graph::of_outcome(parse)
            }
        };
        let text = match self.format.as_str() {
            "table" => derivation::listing(parse, self.tree),
            "facts" => derivation::facts(parse, self.tree),
            "dot" => graph().dot(),
            "graphml" => graph().graphml(),
            "jsonl" => {
                return Ok(Rows::new(Format::Jsonl, stdout())
                    .write(derivation::entries(parse, self.tree))?);
            }
            "json" => {
                let whole = Whole {
                    succeeded: parse.succeeded(),
                    facts: derivation::entries(parse, self.tree),
                };
                serde_json::to_string_pretty(&whole)? + "\n"
            }
            own => written(parse, own)?,
        };
        let mut out = stdout();
        out.write_all(text.as_bytes())?;
        Ok(out.flush()?)
    }

    fn failure(&self, parse: &Derivation) -> String {
        if let Some(halt) = &parse.halt {
            return halt.to_string();
        }
        let starts = parse
            .grammar
            .relations()
            .filter(|relation| relation.role == Role::Start);
        let starts: Vec<String> = starts
            .map(|start| format!("{}/{}", start.name, start.arity))
            .collect();
        format!("no {} was derived", starts.join(" or "))
    }
}

#[derive(Serialize)]
struct Whole {
    succeeded: bool,
    facts: Vec<Entry>,
}

/// Reads a grammar, and says what in it is probably a mistake.
pub fn grammar(name: &Path) -> Result<Arc<Grammar>, Error> {
    let grammar = Grammar::load(name, &host()).map_err(|cause| match cause {
        LoadError::Unreadable { .. } if name.extension().is_none() => {
            format!("{cause}, and {}", not_shipped())
        }
        cause => cause.to_string(),
    })?;
    message::warnings(&grammar.warnings);
    Ok(Arc::new(grammar))
}

fn not_shipped() -> String {
    let names: Vec<&str> = SHIPPED.iter().map(|&(name, _)| name).collect();
    format!("the grammars that ship are {}", names.join(", "))
}

/// A parser that holds the facts of `file`. Its directives are passed over.
pub fn on_facts<'a>(grammar: Arc<Grammar>, file: Option<&Path>) -> Result<Parser<'a>, Error> {
    let mut machine = Machine::new(&grammar.program);
    machine.write_to(std::io::stderr());
    let mut parser = Parser::new(grammar.clone(), machine);
    let Some(file) = file else { return Ok(parser) };
    for (functor, count) in parser.add_file(&Source::read(file)?)? {
        message::warning(
            file,
            format!("the grammar does not declare {functor}, so its facts are left out ({count})"),
        );
    }
    Ok(parser)
}

/// The parse in one of its grammar's own formats.
pub fn written(parse: &Derivation, format: &str) -> Result<String, Error> {
    let writer = parse.grammar.writers().find(|&(name, _)| name == format);
    let (_, goal) = writer.ok_or_else(|| format!("the grammar has no writer for {format}"))?;
    Ok(parse
        .written_by(goal)
        .map_err(|cause| format!("the grammar cannot write {format}: {cause}"))?)
}
