//! `glyphlog query`

use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::{Map, Value};

use super::diagnosis::{diagnose, halt_status, report_warnings};
use super::found::{Drawing, Finder};
use super::output::stdout;
use super::selection::Selection;
use super::{Error, Status, message};
use crate::facts;
use crate::logic::engine::{self, Machine, Program, Source};
use crate::logic::syntax::{Operators, Reader, TermRef, WriteOptions, write_term};
use crate::report::rows::{Format, Rows};

/// A table is printed after this many rows, so that endless answers still show.
const TABLE_LENGTH: usize = 1000;

/// Prints every answer to a Prolog goal
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog query -l family.pl 'parent(X, ann)'
  glyphlog query -l rules.pl -d set.pdf 'opamp(U), wired(U, Part), value(Part, Value)'")]
pub struct Query {
    /// The goal. Variables whose names start with `_` are not printed
    #[arg(allow_hyphen_values = true)]
    goal: String,

    /// A Prolog file to load first; may be given several times
    #[arg(short, long, value_name = "FILE.pl")]
    load: Vec<PathBuf>,

    /// A drawing to ask about, or a folder of them; may be given several times
    #[arg(short, long, value_name = "DRAWING")]
    drawing: Vec<PathBuf>,

    /// Let the loaded files read, write and delete other files
    #[arg(long)]
    allow_io: bool,

    /// With JSONL or CSV, what the goal itself writes goes to stderr
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    selection: Selection,
}

impl Query {
    pub fn run(self) -> Result<Status, Error> {
        let open = || Drawing::open(&self.drawing, &self.selection);
        let drawing = (!self.drawing.is_empty()).then(open).transpose()?;
        let mut program = drawing
            .as_ref()
            .map_or_else(Program::new, |_| facts::program());
        program.allow_io = self.allow_io;
        let mut machine = Machine::new(&program);
        super::induce::define_induce(&mut machine, Default::default());
        let finder = (drawing.as_ref()).map(|drawing| Finder::install(drawing, &mut machine));
        if self.format != Format::Table {
            machine.write_to(io::stderr());
        }
        let outcome = self.answer(&mut machine, finder.as_ref());
        report_warnings(&mut machine);
        let Err(error) = outcome else { return outcome };
        if let Some(status) = halt_status(&error) {
            // Files that the goal left open are flushed here.
            drop(machine);
            std::process::exit(status);
        }
        if error.is::<io::Error>() {
            return Err(error);
        }
        let typed = Source {
            name: "query".into(),
            text: self.goal,
        };
        message::say(&diagnose(
            &error,
            &machine,
            &typed,
            "It asks about a drawing: name one with -d.",
        ));
        Ok(Status::Error)
    }

    fn answer<'a>(
        &self,
        machine: &mut Machine<'a>,
        finder: Option<&Rc<Finder<'a>>>,
    ) -> Result<Status, Error> {
        for file in &self.load {
            machine.consult_file(file)?;
            report_warnings(machine);
            finder.inspect(|finder| finder.follow_rules(machine));
        }
        machine.run_main()?;
        let dialect = machine.program().dialect.clone();
        let goal = Reader::new("query", &self.goal).single_term(&dialect)?;
        let mut printer = Printer {
            format: self.format,
            operators: &dialect.operators,
            rows: Rows::new(self.format, Box::new(stdout())),
            count: 0,
        };
        let planned = finder.and_then(|finder| {
            let question = finder.plan(goal.root(), machine.program())?;
            Some((finder.drawing.sheet.notation(), question))
        });
        let outcome = match planned {
            Some((drawing, question)) => question.ask(drawing, Default::default(), |bindings| {
                printer.print(bindings)
            }),
            None => printer.print_all(machine.solve(goal.root())),
        };
        printer.rows.finish()?;
        outcome?;
        if printer.count == 0 && self.format == Format::Table {
            writeln!(stdout(), "false")?;
        }
        Ok(if printer.count == 0 {
            Status::NoAnswer
        } else {
            Status::Done
        })
    }
}

/// Prints answers as they come, whether from the machine or from a plan.
struct Printer<'a> {
    format: Format,
    operators: &'a Operators,
    rows: Rows<Box<dyn Write>>,
    count: usize,
}

impl Printer<'_> {
    fn print_all(&mut self, mut query: engine::Query) -> Result<(), Error> {
        loop {
            let next = query.next().transpose();
            if query.flush_output()? && self.format == Format::Table {
                writeln!(stdout())?;
            }
            let Some(answer) = next? else { return Ok(()) };
            self.print(&mut answer.bindings())?;
        }
    }

    fn print(&mut self, bindings: &mut dyn Iterator<Item = (&str, TermRef)>) -> Result<(), Error> {
        let options = WriteOptions {
            operators: self.operators,
            ..WriteOptions::writeq()
        };
        let shown = bindings.filter(|(name, _)| !name.starts_with('_'));
        let row: Map<String, Value> = shown
            .map(|(name, value)| (name.into(), write_term(value, &options).into()))
            .collect();
        self.count += 1;
        if self.format == Format::Table && row.is_empty() {
            writeln!(stdout(), "true")?;
        } else {
            self.rows.write([row])?;
        }
        if self.format == Format::Table && self.count.is_multiple_of(TABLE_LENGTH) {
            std::mem::replace(&mut self.rows, Rows::new(self.format, Box::new(stdout())))
                .finish()?;
        }
        Ok(())
    }
}
