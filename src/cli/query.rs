//! `glyphlog query`

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Map, Value};

use super::output::stdout;
use super::{Error, Status, message};
use crate::logic::engine::{Answer, LoadError, Machine, Program, Stop};
use crate::logic::syntax::{Operators, WriteOptions, write_term};
use crate::report::rows::{Format, Rows};

/// A table is printed after this many rows, so that endless answers still show.
const TABLE_LENGTH: usize = 1000;

/// Prints every answer to a Prolog goal
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog query -l family.pl 'parent(X, ann)'")]
pub struct Query {
    /// The goal. Variables whose names start with `_` are not printed
    #[arg(allow_hyphen_values = true)]
    goal: String,

    /// A Prolog file to load first; may be given several times
    #[arg(short, long, value_name = "FILE.pl")]
    load: Vec<PathBuf>,

    /// Let the loaded files read, write and delete other files
    #[arg(long)]
    allow_io: bool,

    /// With JSONL or CSV, what the goal itself writes goes to stderr
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

impl Query {
    pub fn run(self) -> Result<Status, Error> {
        let mut program = Program::new();
        program.allow_io = self.allow_io;
        let mut machine = Machine::new(&program);
        if self.format != Format::Table {
            machine.write_to(io::stderr());
        }
        let outcome = self.answer(&mut machine);
        report_warnings(&mut machine);
        // Files that the goal left open are flushed here.
        drop(machine);
        match outcome.as_ref().err().and_then(halt_status) {
            Some(status) => std::process::exit(status),
            None => outcome,
        }
    }

    fn answer(&self, machine: &mut Machine) -> Result<Status, Error> {
        for file in &self.load {
            machine.consult_file(file)?;
            report_warnings(machine);
        }
        let operators = machine.program().dialect.operators.clone();
        let mut query = machine.query(&self.goal)?;
        let mut rows = Rows::new(self.format, stdout());
        let mut count = 0;
        let outcome = loop {
            let next = query.next().transpose();
            if query.flush_output()? && self.format == Format::Table {
                writeln!(stdout())?;
            }
            let Ok(Some(answer)) = next else { break next };
            let row = shown_bindings(&answer, &operators);
            count += 1;
            if self.format == Format::Table && row.is_empty() {
                writeln!(stdout(), "true")?;
            } else {
                rows.write([row])?;
            }
            if self.format == Format::Table && count % TABLE_LENGTH == 0 {
                std::mem::replace(&mut rows, Rows::new(self.format, stdout())).finish()?;
            }
        };
        rows.finish()?;
        outcome?;
        if count == 0 && self.format == Format::Table {
            writeln!(stdout(), "false")?;
        }
        Ok(if count == 0 {
            Status::NoAnswer
        } else {
            Status::Done
        })
    }
}

fn shown_bindings(answer: &Answer, operators: &Operators) -> Map<String, Value> {
    let options = WriteOptions {
        operators,
        ..WriteOptions::writeq()
    };
    let shown = answer.bindings().filter(|(name, _)| !name.starts_with('_'));
    shown
        .map(|(name, value)| (name.into(), write_term(value, &options).into()))
        .collect()
}

pub(super) fn report_warnings(machine: &mut Machine) {
    for warning in machine.take_warnings() {
        message::say(&format!("warning: {warning}"));
    }
}

/// The status that the program asked for, if this error is only a call to `halt`.
pub(super) fn halt_status(error: &Error) -> Option<i32> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Stop::Halted(status)), _) | (_, Some(LoadError::Stopped(Stop::Halted(status)))) => {
            Some(*status)
        }
        _ => None,
    }
}
