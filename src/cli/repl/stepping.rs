//! A parse in the shell. It runs to its end at once, and is then replayed in either direction.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::found::Finder;
use crate::cli::output::stdout;
use crate::cli::{Error, message, parse};
use crate::logic::engine::Machine;
use crate::logic::rewrite::{Derivation, Role};
use crate::report::derivation;
use crate::symbols::parse::Subject;
use crate::symbols::{Find, Sheet};

pub struct Stepper {
    derivation: Derivation,
    /// How many firings lie behind.
    done: usize,
}

impl Stepper {
    pub fn new(
        grammar: &Path,
        facts: Option<&Path>,
        drawing: Option<(&Sheet, &Finder)>,
        interrupt: &Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let grammar = parse::grammar(grammar)?;
        let mut finds: Vec<Find> = Vec::new();
        let mut parser = match drawing.filter(|_| facts.is_none()) {
            Some((sheet, finder)) => {
                if finder.has_rules() {
                    finds.extend(finder.spotted()?.finds.values().cloned());
                }
                Subject::new(sheet, &finds).parser(grammar)?
            }
            None => parse::on_facts(grammar, facts)?,
        };
        parser.interrupt_on(interrupt.clone());
        Ok(Self {
            derivation: parser.run(),
            done: 0,
        })
    }

    pub fn start(&mut self, is_stepped: bool, machine: &mut Machine) -> Result<(), Error> {
        if is_stepped {
            let (terminals, steps) = (
                self.derivation.living_after(0).count(),
                self.derivation.steps(),
            );
            message::say(&format!(
                "{terminals} terminals, and {steps} firings to `step` through."
            ));
        } else {
            self.done = self.derivation.steps();
            write!(stdout(), "{}", derivation::listing(&self.derivation, false))?;
        }
        self.arrive(machine)
    }

    pub fn step(
        &mut self,
        count: isize,
        to: Option<&str>,
        machine: &mut Machine,
    ) -> Result<(), Error> {
        let (from, steps) = (self.done, self.derivation.steps());
        let shown = match to {
            Some(name) => {
                let next =
                    (from..steps).find(|&number| self.derivation.step(number).production == name);
                let next =
                    next.ok_or_else(|| format!("no production called {name} fires from here on"))?;
                next..next + 1
            }
            None => from..from.saturating_add_signed(count).min(steps),
        };
        self.done = shown.end;
        for number in shown {
            write!(stdout(), "{}", derivation::firing(&self.derivation, number))?;
        }
        if self.done < from || self.done == steps {
            message::say(&format!("{} of {steps} firings are done.", self.done));
        }
        self.arrive(machine)
    }

    pub fn list(&self) -> Result<(), Error> {
        let facts = self.derivation.living_after(self.done);
        Ok(write!(
            stdout(),
            "{}",
            derivation::clauses(&self.derivation, facts)
        )?)
    }

    /// Loads the facts of this step. Scaffolding is left out, since it may hide a drawing predicate.
    fn arrive(&self, machine: &mut Machine) -> Result<(), Error> {
        let Self {
            derivation: parse,
            done,
        } = self;
        let facts = parse
            .living_after(*done)
            .filter(|&fact| parse.relation(fact).role != Role::Scratch);
        let text = derivation::declarations(parse) + &derivation::clauses(parse, facts);
        machine.consult_text("parse", &text)?;
        let halt = parse.halt.clone().filter(|_| *done == parse.steps());
        halt.map_or(Ok(()), |halt| Err(halt.into()))
    }
}
