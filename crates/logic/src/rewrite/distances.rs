//! `apart/3` and `near/3`, for the goals that run in Prolog.

use super::Values;

use super::shape::{Shape, no_place};
use crate::engine::{ForeignError, Machine};
use crate::syntax::{Term, TermRef};

pub fn define_distances(machine: &mut Machine) {
    fn gap(goal: TermRef<'_>) -> Result<f64, ForeignError> {
        let mut values = Values::default();
        let mut shape = |term: TermRef<'_>| {
            let shape = values
                .intern(term)
                .and_then(|value| Shape::of(value, &values));
            shape.ok_or_else(|| ForeignError::other(&no_place(term)))
        };
        Ok(shape(goal.args().at(0))?.gap_to(&shape(goal.args().at(1))?))
    }
    machine.define_foreign("apart", 3, |goal| {
        let free = || Term::variable("_");
        Ok([Term::compound(
            "apart",
            [free(), free(), Term::float(gap(goal)?)],
        )])
    });
    machine
        .consult_library(
            "near",
            "near(One, Other, Reach) :- apart(One, Other, Gap), Gap =< Reach.",
        )
        .expect("the clause is valid");
}
