//! A parse in the shell. It runs to its end at once, and is then replayed in either direction.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::cli::found::Finder;
use crate::cli::output::stdout;
use crate::cli::{Error, message, parse};
use crate::logic::engine::Machine;
use crate::logic::rewrite::{Derivation, Role};
use crate::logic::syntax::Term;
use crate::report::derivation;
use crate::symbols::parse::Subject;

pub struct Stepper {
    derivation: Derivation,
    /// How many firings lie behind.
    done: usize,
}

impl Stepper {
    pub fn new(
        grammar: &Path,
        facts: Option<&Path>,
        finder: Option<&Finder>,
        interrupt: &Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let grammar = parse::grammar(grammar)?;
        let finder = finder.filter(|_| facts.is_none());
        let spotted = finder
            .filter(|finder| finder.has_rules())
            .map(Finder::spotted);
        let (spotted, none) = (spotted.transpose()?, Default::default());
        let mut parser = match finder {
            Some(_) if let Some(set) = &spotted => {
                // The nets are those that `on_net/3` gives.
                let nets = grammar
                    .find("on_net", 3)
                    .map(|_| set.netlists())
                    .transpose()?;
                let subject = Subject {
                    nets: nets.map(|all| &*all[0].nets),
                    ..Subject::new(&set.pages[0].sheet, &set.pages[0].symbols)
                };
                subject.parser(grammar)?
            }
            Some(finder) => Subject::new(&finder.drawing.sheet, &none).parser(grammar)?,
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

    /// How the first fact of this step that matches `goal` was derived.
    pub fn why(&self, goal: &Term, machine: &mut Machine) -> Result<Option<String>, Error> {
        let parse = &self.derivation;
        for fact in parse.living_after(self.done) {
            let relation = parse.relation(fact);
            if goal.root().functor() == Some((&relation.name, relation.arity)) {
                let matches = Term::compound("=", [goal.clone(), parse.term(fact)]);
                if machine.solve(matches.root()).succeeds()? {
                    return Ok(Some(derivation::tree(parse, fact)));
                }
            }
        }
        Ok(None)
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
