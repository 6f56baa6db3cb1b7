//! The concept lattice of some symbols over their relational features, as a rules file.

use std::fmt::Write;

use fixedbitset::FixedBitSet;

use super::learn::comment;
use crate::facts::Notation;
use crate::ink::scene::PartKind;
use crate::ink::shape::grouping::{FormalConcept, lattice};
use crate::logic::engine::{Machine, Program, Stop};
use crate::logic::syntax::{Term, quote_atom};
use crate::model::FORMAT;

const DEFINITIONS: &str = include_str!("../../grammar/lattice.pl");
/// Half the compass is enough, for the other half holds from the second part to the first.
const RELATIONS: [&str; 7] = ["inside", "overlap", "meet", "n", "ne", "e", "se"];
const SYMMETRIC: [&str; 2] = ["overlap", "meet"];
/// What listing one picture's features may take.
const INFERENCES: u64 = 20_000_000;

/// A goal about `Drawing`.
struct Feature {
    goal: String,
    /// The kinds that a relation is between. It goes without saying that the drawing has them.
    implies: Vec<usize>,
}

/// Which primitives a symbol may have, and how two may lie.
pub struct Features {
    all: Vec<Feature>,
    program: Program,
}

impl Default for Features {
    fn default() -> Self {
        let kinds = &PartKind::NAMED[PartKind::Thick as usize..=PartKind::Extremity as usize];
        let kinds = || kinds.iter().map(|(_, name)| name).enumerate();
        let has = |(_, kind)| Feature {
            goal: format!("has_a(Drawing, {kind})"),
            implies: Vec::new(),
        };
        let mut all: Vec<Feature> = kinds().map(has).collect();
        for relation in RELATIONS {
            for (first, kind) in kinds() {
                let others = kinds().skip(if SYMMETRIC.contains(&relation) {
                    first
                } else {
                    0
                });
                all.extend(others.map(|(second, other)| Feature {
                    goal: format!("related(Drawing, {kind}, {relation}, {other})"),
                    implies: vec![first, second],
                }));
            }
        }
        let clause =
            |(at, one): (usize, &Feature)| format!("feature({at}, Drawing) :- {}.\n", one.goal);
        let clauses: String = all.iter().enumerate().map(clause).collect();
        let mut program = Program::new();
        (program.consult_text("the features", &(clauses + DEFINITIONS)))
            .expect("the features are well formed");
        Self { all, program }
    }
}

impl Features {
    /// The numbers of those that hold of a picture of one symbol.
    pub fn of(&self, drawing: Notation<'_>) -> Result<Vec<usize>, Stop> {
        let mut machine = Machine::new(&self.program);
        drawing.define_on(&mut machine);
        let goal = Term::compound("feature", [Term::variable("N"), Term::atom("drawing")]);
        let mut numbers = Vec::new();
        for answer in machine.solve_loaded(goal.root()).within(INFERENCES) {
            numbers.extend(
                answer?
                    .get("N")
                    .and_then(|n| n.as_number())
                    .map(|n| n as usize),
            );
        }
        Ok(numbers)
    }

    /// The `most` widest concepts of some named symbols, and whether those are all.
    pub fn lattice(&self, symbols: &[(String, &[usize])], most: usize) -> (String, bool) {
        let mut holders = vec![FixedBitSet::with_capacity(symbols.len()); self.all.len()];
        for (symbol, (_, features)) in symbols.iter().enumerate() {
            (features.iter()).for_each(|&feature| holders[feature].insert(symbol));
        }
        let inhabited = lattice(symbols.len(), &holders).filter(|one| !one.extent.is_clear());
        let mut concepts: Vec<_> = inhabited.take(most.saturating_add(1)).collect();
        let is_whole = concepts.len() <= most;
        concepts.truncate(most);
        let mut text = format!(
            "% A concept lattice. concept(Name, Drawing) holds if a picture has all that the concept's\n\
             % members share. The narrowest concepts come first.\n\n\
             :- encoding(utf8).\n\nglyphlog_format({FORMAT}).\n"
        );
        for (at, concept) in concepts.iter().enumerate().rev() {
            let size = format!(
                "{} of {} symbols.",
                concept.extent.count_ones(..),
                symbols.len()
            );
            let _ = write!(text, "\n{}{}", comment(&size, ""), self.clause(at, concept));
        }
        text += "\n% subconcept(Narrower, Wider): no concept lies between the two.\n";
        text += ":- dynamic(subconcept/2).\n";
        for (at, concept) in concepts.iter().enumerate() {
            for parent in &concept.parents {
                let _ = writeln!(text, "subconcept(c{at}, c{parent}).");
            }
        }
        text += "\n% symbol_in(Symbol, Concepts)\n";
        for (symbol, (name, _)) in symbols.iter().enumerate() {
            let own = (0..concepts.len()).filter(|&at| concepts[at].extent.contains(symbol));
            let own: Vec<String> = own.map(|at| format!("c{at}")).collect();
            let _ = writeln!(
                text,
                "symbol_in({}, [{}]).",
                quote_atom(name),
                own.join(", ")
            );
        }
        (text + "\n" + DEFINITIONS, is_whole)
    }

    fn clause(&self, at: usize, concept: &FormalConcept) -> String {
        let intent = || {
            concept
                .intent
                .iter()
                .map(|&number| (number, &self.all[number]))
        };
        let is_implied = |number| intent().any(|(_, feature)| feature.implies.contains(&number));
        let needed = intent().filter(|&(number, _)| !is_implied(number));
        let goals: Vec<&str> = needed.map(|(_, feature)| feature.goal.as_str()).collect();
        if goals.is_empty() {
            return format!("concept(c{at}, _).\n");
        }
        format!(
            "concept(c{at}, Drawing) :-\n    {}.\n",
            goals.join(",\n    ")
        )
    }
}
