//! The literals of weighted clauses, which are true by degrees.

mod reference;
mod sketches;
mod words;

pub(super) use reference::reference;
pub use sketches::{MISTAKEN, SKETCHED, Sketches, leads_fact, shape_term};
pub use words::{goal_in_english, in_english, statement, written};

use std::cell::RefCell;
use std::rc::Rc;

use crate::ink::scene::Scene;
use crate::ink::sketch::{Pose, Reading, Sketch, Source, Statement};
use crate::logic::engine::{ForeignError, Machine, Program};
use crate::logic::syntax::{Term, TermRef};
use words::LITERALS;

/// The vote, in Prolog. `learn` copies it into each file of weighted clauses.
pub const VOTE: &str = include_str!("../../../grammar/vote.pl");

/// Whether a goal is a graded literal, or `degree/2`, which tells how true one is.
pub fn is_graded(name: &str, arity: usize) -> bool {
    LITERALS.contains(&(name, arity)) || (name, arity) == ("degree", 2)
}

/// The glyph that the machine is asked about, in a pose: `pose(Degrees, plain)` or `pose(Degrees, mirrored)`.
pub fn pose_term(pose: Pose) -> Term {
    let hand = if pose.is_mirrored() {
        "mirrored"
    } else {
        "plain"
    };
    Term::compound(
        "pose",
        [Term::integer(pose.degrees() as i64), Term::atom(hand)],
    )
}

fn pose_of(term: TermRef<'_>) -> Option<Pose> {
    let [degrees, hand] = term.args_of("pose")?;
    let is_mirrored = [("plain", false), ("mirrored", true)]
        .into_iter()
        .find(|(word, _)| hand.as_atom() == Some(word))?
        .1;
    let degrees = degrees.as_integer()?.rem_euclid(360) as usize;
    Pose::all().find(|pose| pose.degrees() == degrees && pose.is_mirrored() == is_mirrored)
}

/// How true a goal is of a glyph, or None if it is no graded literal. Nothing is true of a blank page.
pub fn degree(
    goal: TermRef<'_>,
    sketches: &Sketches,
    reading: Option<&Reading>,
) -> Result<Option<f32>, ForeignError> {
    let stated = statement(goal, sketches)
        .map_err(|(culprit, _)| ForeignError::wrong_type("graded_word", culprit))?;
    let truth = |stated: Statement| {
        let glyph = goal.args().at(0);
        let pose = pose_of(glyph).ok_or_else(|| ForeignError::wrong_type("pose", glyph))?;
        Ok(reading.map_or(0.0, |reading| reading.truth(stated, pose)))
    };
    stated.map(truth).transpose()
}

/// Defines `degree(Literal, Truth)`, which fails for any other goal, and each literal as holding if it is half true.
pub fn define_on<'a>(
    machine: &mut Machine<'a>,
    degree: impl Fn(TermRef<'_>, &Program) -> Result<Option<f32>, ForeignError> + Clone + 'a,
) {
    for (name, arity) in LITERALS {
        let degree = degree.clone();
        machine.define_reflective(name, arity, move |goal, program| {
            Ok(degree(goal, program)?
                .filter(|&truth| truth >= 0.5)
                .map(|_| Term::atom("true")))
        });
    }
    machine.define_reflective("degree", 2, move |goal, program| {
        let answer =
            |truth: f32| Term::compound("degree", [Term::variable("_"), Term::float(truth.into())]);
        Ok(degree(goal.args().at(0), program)?.map(answer))
    });
}

/// A scene as one glyph, read with the sketches of these facts.
struct Read {
    facts: Vec<Term>,
    sketches: Sketches,
    reading: Option<Reading>,
}

/// The same, with all the ink of a scene as the glyph, and the sketches that the program has at each call.
pub(super) fn define_for<'a>(machine: &mut Machine<'a>, scene: &'a Scene) {
    let last = Rc::new(RefCell::new(None::<Read>));
    define_on(machine, move |goal, program| {
        if goal
            .functor()
            .is_none_or(|functor| !LITERALS.contains(&functor))
        {
            return Ok(None);
        }
        let facts = Sketches::facts(program);
        let mut last = last.borrow_mut();
        let read = match last.take().filter(|read| read.facts == facts) {
            Some(read) => read,
            None => {
                let sketches = Sketches::of(program)
                    .map_err(|_| ForeignError::wrong_type("sketches", goal))?;
                let reading = sketches.read(Sketch::of(scene.ink()), Source::Picture);
                Read {
                    facts,
                    sketches,
                    reading,
                }
            }
        };
        let read = last.insert(read);
        degree(goal, &read.sketches, read.reading.as_ref())
    });
}
