//! Everything that a goal finds in a scene: the ground literals that a clause is chosen from.

use std::ops::ControlFlow;

use kurbo::Point;

use super::terms::goal;
use crate::facts::{Drawn, Value};
use crate::ink::scene::Scene;
use crate::logic::plan::{Definitions, Plan, Proof, Tables};
use crate::logic::syntax::Term;

/// An example that takes more steps than this to list is no single symbol; what was listed will do.
pub const STEPS: u64 = 1_000_000;

/// A generator whose arguments are all points.
pub struct Lister {
    arity: usize,
    plan: Plan<Drawn>,
}

impl Lister {
    /// `None` if the predicate cannot list its answers.
    pub fn new(name: &str, arity: usize, definitions: &Definitions) -> Option<Self> {
        let points = || (0..arity).map(|index| Term::variable(&format!("P{index}")));
        let clause = Term::clause(goal("found", points()), [goal(name, points())]);
        let plan = Plan::compile(&clause, definitions).ok()?;
        Some(Self { arity, plan })
    }

    /// The points of each answer.
    pub fn list(&self, scene: &Scene) -> Vec<Vec<Point>> {
        let mut found = Vec::new();
        let mut keep = |proof: &Proof<'_, Drawn>| {
            let point = |index| {
                if let Value::Place(place) = proof.variable(index) {
                    Some(place.point)
                } else {
                    None
                }
            };
            found.extend((0..self.arity).map(point).collect::<Option<Vec<_>>>());
            ControlFlow::Continue(())
        };
        self.plan
            .run(scene, &Tables::default(), STEPS, &mut keep)
            .ok();
        found
    }
}
