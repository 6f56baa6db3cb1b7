//! An example, lowered to the ground facts that a vocabulary has to say of it.

use indexmap::{IndexMap, IndexSet};

use super::vocabulary::{DRAWING, Mode, Slot, Vocabulary};
use crate::facts::Notation;
use crate::logic::engine::{Machine, Stop};
use crate::logic::syntax::{Term, TermRef, variable_name};

/// A mode that would have to be asked about more choices of parts in one picture is left out.
const MOST_CHOICES: usize = 5_000;
/// What answering one mode about one picture may take.
const INFERENCES: u64 = 20_000_000;

#[derive(Clone, Debug)]
pub struct Picture {
    /// As people know it.
    pub name: String,
    pub is_positive: bool,
    /// The atom that stands for it in facts. Those of its parts start with it.
    pub(super) id: String,
    /// By mode, the facts; None if there were too many to ask about.
    pub(super) facts: Vec<Option<Vec<Term>>>,
}

impl Vocabulary {
    /// Describes the example at `position` among the examples.
    pub fn describe(
        &self,
        position: usize,
        name: String,
        is_positive: bool,
        drawing: Notation<'_>,
    ) -> Result<Picture, String> {
        let mut machine = Machine::new(&self.program);
        machine.write_to(std::io::stderr());
        drawing.define_on(&mut machine);
        let id = format!("img_{}", position + 1);
        let facts = self
            .facts(&mut machine, DRAWING, &id)
            .map_err(|cause| format!("{name}: {cause}"))?;
        Ok(Picture {
            name,
            is_positive,
            id,
            facts,
        })
    }

    /// The predicates that some of `pictures` have too many parts for, and the first of those.
    pub fn left_out<'a>(&self, pictures: &'a [Picture]) -> Option<(&'a Picture, Vec<String>)> {
        let first = pictures
            .iter()
            .find(|picture| picture.facts.contains(&None))?;
        let is_left_out = |at: usize| pictures.iter().any(|picture| picture.facts[at].is_none());
        let modes = self
            .modes
            .iter()
            .enumerate()
            .filter(|(at, _)| is_left_out(*at));
        Some((
            first,
            modes.map(|(_, mode)| mode.pattern.to_string()).collect(),
        ))
    }

    /// What `machine` says of the drawing that it calls `whole`, and that is to be called `id`.
    pub(super) fn facts(
        &self,
        machine: &mut Machine,
        whole: &str,
        id: &str,
    ) -> Result<Vec<Option<Vec<Term>>>, String> {
        let mut things = IndexMap::from([(DRAWING, IndexSet::from([whole.to_owned()]))]);
        let mut facts = vec![None; self.modes.len()];
        // Modes that bring in parts go first, and those that start from the drawing before them.
        let mut order: Vec<usize> = (0..self.modes.len()).collect();
        order.sort_by_key(|&at| {
            (
                self.modes[at].introduces().is_none(),
                self.modes[at].kinds().all(|kind| kind != DRAWING),
            )
        });
        for at in order {
            let mode = &self.modes[at];
            let answers = answers(machine, mode, &things)
                .map_err(|stop| format!("{}: {stop}", mode.pattern))?;
            for answer in answers.iter().flatten() {
                for (slot, value) in mode.slots.iter().zip(answer.root().args()) {
                    let is_fit = match slot {
                        Slot::Output(kind) => value
                            .as_atom()
                            .map(|atom| things.entry(kind).or_default().insert(atom.to_owned()))
                            .is_some(),
                        Slot::Number => value.as_number().is_some_and(f64::is_finite),
                        _ => value.is_ground(),
                    };
                    if !is_fit {
                        return Err(format!(
                            "{answer:.200} does not fit the mode {}",
                            mode.pattern
                        ));
                    }
                }
            }
            facts[at] = answers.map(|answers| {
                answers
                    .iter()
                    .map(|answer| renamed(mode, answer, whole, id))
                    .collect()
            });
        }
        Ok(facts)
    }
}

/// The answers to a mode on each choice of inputs, unless there are too many choices.
fn answers(
    machine: &mut Machine,
    mode: &Mode,
    things: &IndexMap<&str, IndexSet<String>>,
) -> Result<Option<Vec<Term>>, Stop> {
    let (mut goals, mut choices) = (Vec::new(), 1_usize);
    for (position, slot) in mode.slots.iter().enumerate() {
        if let Slot::Input(kind) = slot {
            let known: Vec<Term> = things
                .get(kind.as_str())
                .into_iter()
                .flatten()
                .map(|atom| Term::atom(atom))
                .collect();
            choices = choices.saturating_mul(known.len());
            goals.push(Term::compound(
                "member",
                [Term::variable(&variable_name(position)), Term::list(known)],
            ));
        }
    }
    if choices > MOST_CHOICES {
        return Ok(None);
    }
    goals.extend([
        mode.goal(),
        Term::compound("=", [Term::variable("Fact"), mode.goal()]),
    ]);
    let query = machine
        .solve_loaded(Term::conjunction(goals).root())
        .within(INFERENCES);
    query
        .map(|answer| Ok(answer?.get("Fact").map(TermRef::to_term)))
        .collect()
}

/// `answer`, with names for its parts that no other picture has.
fn renamed(mode: &Mode, answer: &Term, whole: &str, id: &str) -> Term {
    let argument = |(slot, value): (&Slot, TermRef<'_>)| match value
        .as_atom()
        .filter(|_| slot.kind().is_some())
    {
        Some(atom) if atom == whole => Term::atom(id),
        Some(atom) => Term::atom(&format!("{id}_{atom}")),
        None => value.to_term(),
    };
    Term::compound(
        &mode.name,
        mode.slots.iter().zip(answer.root().args()).map(argument),
    )
}

impl Picture {
    /// Its facts without its name, which two pictures share if the vocabulary cannot tell them apart.
    pub(super) fn likeness(&self) -> Vec<String> {
        let facts = self.facts.iter().flatten().flatten();
        facts
            .map(|fact| fact.to_string().replace(&self.id, ""))
            .collect()
    }
}
