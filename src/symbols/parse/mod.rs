//! Graph grammars on drawings: the terminals that a sheet gives, and the grammars that ship.

mod across;
mod meetings;
mod nets;
mod pipes;
mod probes;
mod regions;
mod terminals;
mod wires;

pub use across::join_pages;
pub use nets::{Joining, Net, Netlist, Port};

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::tags::Tag;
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

/// The finds of a page, each with its text and its name.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub finds: Vec<Find>,
    pub tags: Vec<Tag>,
    pub names: Vec<String>,
}

impl Symbols {
    /// A name that several pages have gets the position of each among them, as in `ground_5@2`.
    pub fn name_apart(pages: &mut [&mut Self]) {
        let mut counts = FxHashMap::<String, usize>::default();
        for name in pages.iter().flat_map(|page| &page.names) {
            *counts.entry(name.clone()).or_default() += 1;
        }
        for (page, number) in pages.iter_mut().zip(1..) {
            let shared = page.names.iter_mut().filter(|name| counts[*name] > 1);
            shared.for_each(|name| *name += &format!("@{number}"));
        }
    }
}

/// A sheet to parse, with what has been found on it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub sheet: &'a Sheet,
    pub symbols: &'a Symbols,
    /// Without these, a grammar that asks for nets gets those of the shipped conventions.
    pub nets: Option<&'a [Net]>,
}

impl<'a> Subject<'a> {
    pub fn new(sheet: &'a Sheet, symbols: &'a Symbols) -> Self {
        Self {
            sheet,
            symbols,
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
}

fn finished(parser: Parser) -> Result<Derivation, ParseError> {
    let mut parse = parser.run();
    parse.halt.take().map_or(Ok(parse), |halt| Err(halt.into()))
}
