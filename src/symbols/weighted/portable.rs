//! What another Prolog needs to count the votes of weighted clauses.

use std::cell::RefCell;

use indexmap::IndexSet;

use crate::facts::graded::{self, VOTE};
use crate::ink::read::Page;
use crate::logic::engine::Machine;
use crate::logic::syntax::SourceError;
use crate::symbols::Rules;

const ELECTION: &str = include_str!("../../../grammar/election.pl");

impl Rules {
    /// What stands before the file's own clauses in a portable export. It is empty if none is weighted.
    pub(in crate::symbols) fn portable_election(&self) -> String {
        match (self.ballot.is_empty(), self.program.defines("vote", 3)) {
            (true, _) => String::new(),
            (false, true) => format!("\n{ELECTION}"),
            (false, false) => format!("\n{ELECTION}\n{VOTE}"),
        }
    }

    /// The facts of `degree/2` that the votes for a picture of one symbol consult.
    pub fn degree_facts(&self, page: &Page) -> Result<String, SourceError> {
        if self.ballot.is_empty() {
            return Ok(String::new());
        }
        let reading = self.ballot.read_picture(page);
        let facts = RefCell::new(IndexSet::from([":- dynamic(degree/2).\n".to_owned()]));
        let mut machine = Machine::new(&self.ballot.program);
        machine.write_to(std::io::stderr());
        graded::define_on(&mut machine, |literal, _| {
            let truth = graded::degree(literal, &self.ballot.sketches, reading.as_ref())?;
            facts
                .borrow_mut()
                .extend(truth.map(|truth| format!("degree({literal}, {truth:.4}).\n")));
            Ok(truth)
        });
        for class_rules in &self.ballot.classes {
            class_rules.vote_on(&mut machine)?;
        }
        Ok(facts.take().into_iter().collect())
    }
}
