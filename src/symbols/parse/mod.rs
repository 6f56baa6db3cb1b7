//! Graph grammars on drawings: the terminals that a sheet gives, and the grammars that ship.

mod meetings;
mod nets;
mod probes;
mod regions;
mod terminals;
mod wires;

pub use nets::Net;

use std::sync::Arc;

use super::{Find, Sheet};
use crate::facts;
use crate::logic::engine::Machine;
use crate::logic::rewrite::{Derivation, Grammar, Host, Parser};

/// Its text names the place and the cause.
pub type ParseError = Box<dyn std::error::Error + Send + Sync>;

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../grammar/graphs/", $name, ".pl")))),*]
    };
}

/// The name and the text of each grammar that ships.
pub const SHIPPED: &[(&str, &str)] = shipped![
    "circuit",
    "dimensions",
    "flowchart",
    "geometry",
    "netlist",
    "nets",
    "texture"
];

/// What a grammar may call and extend.
pub fn host() -> Host {
    Host {
        program: facts::program(),
        shipped: SHIPPED,
        defines: |name, arity| {
            facts::predicate(name, arity).is_some() || probes::defines(name, arity)
        },
    }
}

/// A sheet to parse, with what has been found on it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub sheet: &'a Sheet,
    pub finds: &'a [Find],
    /// Without these, a grammar that asks for nets gets those of the shipped conventions.
    pub nets: Option<&'a [Net]>,
}

impl<'a> Subject<'a> {
    pub fn new(sheet: &'a Sheet, finds: &'a [Find]) -> Self {
        Self {
            sheet,
            finds,
            nets: None,
        }
    }

    /// A parser that holds the terminals that the grammar asks for.
    pub fn parser(self, grammar: Arc<Grammar>) -> Result<Parser<'a>, ParseError> {
        let mut machine = Machine::new(&grammar.program);
        // Stdout is for the results.
        machine.write_to(std::io::stderr());
        self.sheet.notation().define_on(&mut machine);
        probes::define_on(self.sheet, &mut machine);
        let mut parser = Parser::new(grammar, machine);
        terminals::add(self, &mut parser)?;
        parser.add_sought()?;
        Ok(parser)
    }

    /// Runs a grammar that must come to its end.
    pub fn parse(self, grammar: Arc<Grammar>) -> Result<Derivation, ParseError> {
        finished(self.parser(grammar)?)
    }

    /// The name of a find in facts: its class and the `id` that `spot` gives it.
    fn name(self, find: usize) -> String {
        format!("{}_{}", self.finds[find].label, find + 1)
    }
}

fn finished(parser: Parser) -> Result<Derivation, ParseError> {
    let mut parse = parser.run();
    parse.halt.take().map_or(Ok(parse), |halt| Err(halt.into()))
}
