//! The literals of weighted clauses, which are true by degrees.

mod reference;
mod words;

pub(super) use reference::reference;
pub use words::{in_english, statement, written};

use std::cell::OnceCell;

use crate::ink::scene::Scene;
use crate::ink::sketch::{Glyph, Grades, Pose, Sketch, Statement};
use crate::logic::engine::{ForeignError, Machine};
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

/// Defines `degree(Literal, Truth)`, which fails for any other goal, and each literal as holding if it is half true.
pub fn define_on<'a>(
    machine: &mut Machine<'a>,
    truth: impl Fn(TermRef<'_>, Statement, Pose) -> f32 + Clone + 'a,
) {
    let degree = move |goal: TermRef<'_>| {
        let stated = statement(goal)
            .map_err(|(culprit, _)| ForeignError::wrong_type("graded_word", culprit))?;
        let posed = |stated| {
            let glyph = goal.args().at(0);
            Ok::<_, ForeignError>(truth(
                goal,
                stated,
                pose_of(glyph).ok_or_else(|| ForeignError::wrong_type("pose", glyph))?,
            ))
        };
        stated.map(posed).transpose()
    };
    for (name, arity) in LITERALS {
        let degree = degree.clone();
        machine.define_foreign(name, arity, move |goal| {
            Ok(degree(goal)?
                .filter(|&truth| truth >= 0.5)
                .map(|_| Term::atom("true")))
        });
    }
    machine.define_foreign("degree", 2, move |goal| {
        let answer =
            |truth: f32| Term::compound("degree", [Term::variable("_"), Term::float(truth.into())]);
        Ok(degree(goal.args().at(0))?.map(answer))
    });
}

/// The same, with all the ink of a scene as the glyph. Nothing is true of a blank page.
pub(super) fn define_for<'a>(machine: &mut Machine<'a>, scene: &'a Scene) {
    let views = std::rc::Rc::new(OnceCell::<Option<Vec<Grades>>>::new());
    define_on(machine, move |_, statement, pose| {
        let views = views.get_or_init(|| Some(Glyph::of(Sketch::of(scene.ink()))?.views()));
        views
            .as_ref()
            .map_or(0.0, |views| statement.truth(&views[pose.tilt], pose))
    });
}
