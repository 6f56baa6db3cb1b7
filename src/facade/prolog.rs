//! The Prolog engine, with text going in and out.

use std::collections::BTreeMap;

use super::Error;
use crate::logic::engine::{Answer, Machine, Program};

/// A Prolog program that answers goals.
///
/// ```
/// let mut prolog = glyphlog::Prolog::new("wire(a, 4). wire(b, 25). long(W) :- wire(W, L), L > 10.")?;
/// let answers: Vec<_> = prolog.query("long(Wire)")?.collect::<Result<_, _>>()?;
///
/// assert_eq!(answers.len(), 1);
/// assert_eq!(answers[0]["Wire"], "b");
/// # Ok::<(), glyphlog::Error>(())
/// ```
pub struct Prolog(Machine<'static>);

impl Prolog {
    /// Loads the clauses of `text`, and runs its directives.
    pub fn new(text: &str) -> Result<Self, Error> {
        let mut machine = Machine::new(&Program::new());
        machine
            .consult_text("program", text)
            .map_err(Error::in_prolog)?;
        Ok(Self(machine))
    }

    /// The answers to a goal, found one at a time. Each maps the goal's variables to their values,
    /// written as `writeq` writes them.
    pub fn query(
        &mut self,
        goal: &str,
    ) -> Result<impl Iterator<Item = Result<BTreeMap<String, String>, Error>>, Error> {
        let written = |answer: Answer| {
            answer
                .bindings()
                .map(|(name, value)| (name.to_owned(), value.to_string()))
                .collect()
        };
        let answers = self.0.query(goal).map_err(Error::in_prolog)?;
        Ok(answers.map(move |answer| answer.map(written).map_err(Error::in_prolog)))
    }
}
