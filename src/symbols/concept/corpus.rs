//! A set of examples as one Prolog program.

use indexmap::{IndexMap, IndexSet};

use super::picture::Picture;
use super::vocabulary::Vocabulary;
use crate::logic::engine::{LoadError, Machine, Program};
use crate::logic::syntax::{Term, TermRef, quote_atom};

pub struct Corpus<'a> {
    pub vocabulary: &'a Vocabulary,
    pub pictures: &'a [Picture],
    /// The positions of the modes that could be asked about every picture.
    pub usable: Vec<usize>,
    /// The facts of those modes.
    pub text: String,
    pub program: Program,
}

impl<'a> Corpus<'a> {
    pub fn new(vocabulary: &'a Vocabulary, pictures: &'a [Picture]) -> Result<Self, LoadError> {
        let is_usable =
            |&mode: &usize| pictures.iter().all(|picture| picture.facts[mode].is_some());
        let usable: Vec<usize> = (0..vocabulary.modes.len()).filter(is_usable).collect();
        let mut predicates = IndexMap::<_, IndexSet<String>>::new();
        for &position in &usable {
            let mode = &vocabulary.modes[position];
            let facts = pictures
                .iter()
                .flat_map(|picture| picture.facts[position].iter().flatten());
            let lines = predicates
                .entry((mode.name.as_str(), mode.slots.len()))
                .or_default();
            lines.extend(facts.map(|fact| format!("{fact}.\n")));
        }
        let mut text = String::new();
        for ((name, arity), lines) in predicates {
            text.push('\n');
            if lines.is_empty() {
                text += &format!(":- dynamic({}/{arity}).\n", quote_atom(name));
            }
            text.extend(lines);
        }
        let mut program = Program::new();
        program.consult_text("the examples' facts", &text)?;
        Ok(Self {
            vocabulary,
            pictures,
            usable,
            text,
            program,
        })
    }

    /// For each of `pictures`, `rule` as it holds of it, if it does. The head ends with the drawing.
    pub fn proofs<'p>(
        &self,
        rule: &Term,
        pictures: impl Iterator<Item = &'p Picture>,
    ) -> Vec<Option<Term>> {
        let (head, body) = rule.root().head_and_body();
        let mut machine = Machine::new(&self.program);
        let proof = |picture: &Picture| {
            let equation = |one, other| Term::compound("=", [one, other]);
            let about = equation(head.args().next_back()?.to_term(), Term::atom(&picture.id));
            let goals = [about, equation(Term::variable("Proof"), rule.clone())];
            let goal = Term::conjunction(
                goals
                    .into_iter()
                    .chain(body.iter().map(|goal| goal.to_term())),
            );
            let answer = machine.solve_loaded(goal.root()).next()?.ok()?;
            answer.get("Proof").map(TermRef::to_term)
        };
        pictures.map(proof).collect()
    }
}
