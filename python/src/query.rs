//! Prolog goals, over files, rules and a drawing.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use glyphlog::cli::Error;
use glyphlog::cli::diagnosis::diagnose;
use glyphlog::facts;
use glyphlog::logic::engine::{Machine, Program, Source};
use glyphlog::logic::syntax::{Reader, TermRef, View, WriteOptions, write_term};
use glyphlog::project::pages;
use glyphlog::symbols::{Rules, Sheet};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyInt, PyString};

use crate::counting::Project;
use crate::drawing::{Drawing, Leaf, Options};
use crate::failure::Failure;
use crate::job::{self, Job};

/// Without a limit, more answers than this are an error, since endless ones would fill the memory.
const MOST_ANSWERS: usize = 10_000_000;
/// A list within so many others comes as text.
const DEEPEST: usize = 64;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Question {
    goal: String,
    project: Option<Project>,
    drawing: Option<Drawing>,
    page: Option<usize>,
    program: String,
    files: Vec<PathBuf>,
    limit: Option<usize>,
}

#[derive(IntoPyObject)]
enum Value {
    Integer(i64),
    Large(Large),
    Float(f64),
    Text(String),
    List(Vec<Value>),
}

/// An integer's bytes, the least first.
struct Large(Vec<u8>);

impl<'py> IntoPyObject<'py> for Large {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let signed = [("signed", true)].into_py_dict(py)?;
        (py.get_type::<PyInt>()).call_method("from_bytes", (self.0, "little"), Some(&signed))
    }
}

impl Value {
    fn of(term: TermRef<'_>, options: &WriteOptions, depth: usize) -> Self {
        if let Some(items) = term.as_list().filter(|_| depth < DEEPEST) {
            let value = |item| Self::of(item, options, depth + 1);
            return Self::List(items.into_iter().map(value).collect());
        }
        match term.view() {
            View::Integer(number) => Self::Integer(number),
            View::BigInteger(number) => Self::Large(Large(number.to_signed_bytes_le())),
            View::Float(number) => Self::Float(number),
            View::Atom(text) | View::String(text) => Self::Text(text.to_owned()),
            View::Variable(_) | View::Compound(..) => Self::Text(write_term(term, options)),
        }
    }
}

/// Each answer has a value for each name.
#[derive(Default)]
struct Answers {
    names: Vec<String>,
    rows: Vec<Vec<Value>>,
}

/// Why no more answers are taken.
enum End {
    Limit,
    Failed(Error),
}

impl From<String> for End {
    fn from(cause: String) -> Self {
        Self::Failed(cause.into())
    }
}

/// What a goal writes.
struct Output<'a>(&'a Job, Vec<u8>);

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Output<'_> {
    fn drop(&mut self) {
        self.0.write(String::from_utf8_lossy(&self.1).into());
    }
}

#[pyfunction]
pub fn query(
    py: Python<'_>,
    question: Question,
    options: Options,
) -> PyResult<Vec<Bound<'_, PyDict>>> {
    let reading = options.reading()?;
    let Answers { names, rows } = job::run(py, move |job| {
        let open = |Drawing(drawing): Drawing| {
            let document = drawing.open()?;
            let mut leaf = Leaf::chosen(job, (drawing, &document), question.page, reading);
            if let Some(Project(project)) = &question.project {
                leaf = leaf.within(job, project);
            }
            pages::sheet(leaf.drawing.path(), &leaf.read(job, &document)?)
        };
        let sheet = question.drawing.clone().map(open).transpose()?;
        question.ask(job, sheet.as_ref())
    })?;
    let names = Vec::from_iter(names.iter().map(|name| PyString::new(py, name)));
    let row = |values: Vec<Value>| {
        py.check_signals()?;
        names.iter().zip(values).into_py_dict(py)
    };
    rows.into_iter().map(row).collect()
}

impl Question {
    fn ask(&self, job: &Job, sheet: Option<&Sheet>) -> Result<Answers, Failure> {
        let mut machine = Machine::new(&match (&self.project, sheet) {
            (Some(Project(project)), _) => project.rules.program.clone(),
            (None, Some(_)) => facts::program(),
            (None, None) => Program::new(),
        });
        machine.interrupt_on(Arc::clone(&job.stop));
        machine.write_to(Output(job, Vec::new()));
        if let Some(sheet) = sheet {
            sheet.notation().define_on(&mut machine);
            Rules::define_placed(&mut machine, sheet);
        }
        let outcome = self.answers(job, &mut machine, sheet);
        job.warn(machine.take_warnings());
        outcome.map_err(|error| {
            let typed = Source {
                name: "goal".into(),
                text: self.goal.clone(),
            };
            let said = diagnose(
                &error,
                &machine,
                &typed,
                "It asks about a drawing: give one.",
            );
            Failure::in_prolog(said.trim_start_matches("error: "))
        })
    }

    fn answers(
        &self,
        job: &Job,
        machine: &mut Machine,
        sheet: Option<&Sheet>,
    ) -> Result<Answers, Error> {
        (self.files.iter()).try_for_each(|file| machine.consult_file(file))?;
        machine.consult_text("program", &self.program)?;
        let dialect = machine.program().dialect.clone();
        let goal = Reader::new("goal", &self.goal).single_term(&dialect)?;
        let options = WriteOptions {
            operators: &dialect.operators,
            ..WriteOptions::writeq()
        };
        let mut answers = Answers::default();
        if self.limit == Some(0) {
            return Ok(answers);
        }
        let mut take = |bindings: &mut dyn Iterator<Item = (&str, TermRef<'_>)>| {
            let mut row = Vec::with_capacity(answers.names.len());
            for (name, term) in bindings.filter(|(name, _)| !name.starts_with('_')) {
                (answers.names).extend(answers.rows.is_empty().then(|| name.to_owned()));
                row.push(Value::of(term, &options, 0));
            }
            answers.rows.push(row);
            match self.limit {
                Some(limit) if answers.rows.len() == limit => Err(End::Limit),
                None if answers.rows.len() > MOST_ANSWERS => {
                    Err(format!("there are over {MOST_ANSWERS} answers: give a limit").into())
                }
                _ => Ok(()),
            }
        };
        let plan = |sheet| {
            Some((
                sheet,
                facts::Question::plan(goal.root(), machine.program())?,
            ))
        };
        let outcome = match sheet.and_then(plan) {
            Some((sheet, plan)) => plan.ask(sheet.notation(), Arc::clone(&job.stop), take),
            None => machine.solve(goal.root()).try_for_each(|answer| {
                let answer = answer.map_err(|stop| End::Failed(stop.into()))?;
                take(&mut answer.bindings())
            }),
        };
        match outcome {
            Ok(()) | Err(End::Limit) => Ok(answers),
            Err(End::Failed(error)) => Err(error),
        }
    }
}
