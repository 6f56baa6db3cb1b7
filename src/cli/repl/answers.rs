//! Shows a query's answers one at a time.

use std::io::Write;

use indexmap::IndexMap;

use super::LINE_WIDTH;
use super::input::{Input, Wish};
use crate::cli::Error;
use crate::cli::output::stdout;
use crate::logic::engine::Query;
use crate::logic::syntax::{Operators, Term, TermRef, WriteOptions, variable_name, write_term};

/// No more answers than this are kept for `draw`.
const MOST_KEPT: usize = 50_000;
/// A value stands right of `=`, so it is bracketed from that operator's priority up.
const UNDER_EQUALS: u16 = 699;

/// An answer, from the machine or from a plan.
pub struct Solution {
    pub bindings: Vec<(String, Term)>,
    /// Calls of drawing predicates that held.
    pub calls: Vec<Term>,
    pub is_last: bool,
}

impl Solution {
    pub fn new<'name, 'term>(bindings: impl Iterator<Item = (&'name str, TermRef<'term>)>) -> Self {
        let bindings = bindings
            .map(|(name, value)| (name.to_owned(), value.to_term()))
            .collect();
        Self {
            bindings,
            calls: Vec::new(),
            is_last: false,
        }
    }

    /// The machine's next answer. What the goal wrote is left ending in a line end.
    pub fn next_of(query: &mut Query) -> Result<Option<Self>, Error> {
        let answer = query.next().transpose();
        if query.flush_output()? {
            writeln!(stdout())?;
        }
        Ok(answer?.map(|answer| {
            let bindings = Self::new(answer.bindings()).bindings;
            Self {
                bindings,
                calls: answer.witnesses,
                is_last: query.is_exhausted(),
            }
        }))
    }

    fn text(&self, operators: &Operators) -> String {
        let shown = || {
            self.bindings
                .iter()
                .filter(|(name, _)| !name.starts_with('_'))
        };
        // An unbound variable goes by the name that the goal gave it, or else by a letter.
        let mut names = IndexMap::new();
        for (name, value) in shown() {
            if let Some(variable) = value.root().as_variable() {
                names.entry(variable.name).or_insert_with(|| name.clone());
            }
        }
        let given = names.len();
        let mut equations = Vec::new();
        for (name, value) in shown() {
            let mut rename = |own| {
                let letters = names.len() - given;
                names
                    .entry(own)
                    .or_insert_with(|| format!("_{}", variable_name(letters)))
                    .clone()
            };
            let variable_names = &value
                .variables()
                .map(|variable| rename(variable.name))
                .collect::<Vec<_>>();
            let options = WriteOptions {
                operators,
                variable_names,
                priority: UNDER_EQUALS,
                ..WriteOptions::listing()
            };
            let text = write_term(value.root(), &options);
            if text != *name {
                equations.push(format!("{name} = {text}"));
            }
        }
        match equations.join(", ") {
            line if line.is_empty() => "true".into(),
            line if line.len() <= LINE_WIDTH => line,
            _ => equations.join(",\n"),
        }
    }
}

/// Prints answers for as long as the user wants more, and keeps them in `kept`.
pub fn show(
    mut next: impl FnMut() -> Result<Option<Solution>, Error>,
    input: &Input,
    operators: &Operators,
    kept: &mut Vec<Solution>,
) -> Result<(), Error> {
    let (mut out, mut wish) = (stdout(), Wish::Next);
    while let Some(solution) = next()? {
        write!(out, "{}", solution.text(operators))?;
        if solution.is_last {
            wish = Wish::Stop;
        } else {
            write!(out, " ")?;
        }
        if kept.len() < MOST_KEPT {
            kept.push(solution);
        }
        if wish == Wish::Next {
            out.flush()?;
            wish = input.wish()?;
        }
        if wish == Wish::Stop {
            return Ok(writeln!(out, ".")?);
        }
        writeln!(out, ";")?;
    }
    Ok(writeln!(
        out,
        "{}",
        if kept.is_empty() {
            "false."
        } else {
            "No more answers."
        }
    )?)
}
