//! Everything that a goal finds in a scene: the ground literals that a clause is chosen from.

use std::ops::ControlFlow;

use kurbo::Point;

use crate::facts::{self, Drawn, Value};
use crate::ink::scene::Scene;
use crate::logic::plan::{Plan, Proof, Tables};
use crate::logic::syntax::parse_term;

/// An example that takes more steps than this to list is no single symbol; what was listed will do.
pub const STEPS: u64 = 1_000_000;

/// A generator whose arguments are all points.
pub struct Lister {
    arity: usize,
    plan: Plan<Drawn>,
}

impl Lister {
    pub fn new(name: &'static str, arity: usize) -> Self {
        let points = (0..arity)
            .map(|index| format!("P{index}"))
            .collect::<Vec<_>>()
            .join(", ");
        let clause = parse_term(&format!("found({points}) :- {name}({points})"))
            .expect("the clause is well formed");
        Self {
            arity,
            plan: Plan::compile(&clause, &facts::shapes()).expect("the name is a generator's"),
        }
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
