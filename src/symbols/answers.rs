//! Running one rule on a page: by its plan if it has one, else on the Prolog machine.

use std::ops::ControlFlow;

use super::Rules;
use super::rules::Rule;
use crate::facts::{Drawn, Notation, Value};
use crate::logic::engine::{Machine, Stop};
use crate::logic::plan::{Arguments, Halt, Proof, Tables, Visitor, Witness};
use crate::logic::syntax::{SourceError, Term, TermRef};

/// What one rule may spend on a page for each of its strokes. Learned rules take under a hundredth of it.
const STEPS_A_STROKE: u64 = 100_000;
/// An inference of the machine calls for far more work than a step of a plan.
const INFERENCES_A_STROKE: u64 = 5_000;
/// A nearly blank page is allowed as much as one with this many strokes.
const STROKES_OF_GRACE: u64 = 1_000;
/// Stands before each literal on the machine, so that the witnesses show whose they are.
const MARKER: &str = "$literal";

/// Visits the calls of drawing predicates that succeeded on the way to some point of a run.
pub type Path<'a> = &'a dyn Fn(&mut dyn FnMut(Witness<'_, Drawn>));

/// Hears of a rule's answers, each with the value of its frame.
pub trait Listener {
    /// Whether to go to the trouble of finding dead ends.
    const HEARS_DEAD_ENDS: bool = false;

    fn answer(&mut self, frame: Option<Value>, path: Path<'_>) -> ControlFlow<()>;

    /// The literal at this position in the body failed after `path`.
    fn dead_end(&mut self, _path: Path<'_>, _literal: usize) {}
}

struct Planned<'a, L> {
    listener: &'a mut L,
    frame: usize,
}

impl<L: Listener> Visitor<Drawn> for Planned<'_, L> {
    fn answer(&mut self, proof: &Proof<'_, Drawn>) -> ControlFlow<()> {
        self.listener
            .answer(Some(*proof.variable(self.frame)), &|visit| {
                proof.witnesses(visit)
            })
    }

    fn hears_dead_ends(&self) -> bool {
        L::HEARS_DEAD_ENDS
    }

    fn dead_end(&mut self, proof: &Proof<'_, Drawn>, literal: usize) {
        self.listener
            .dead_end(&|visit| proof.witnesses(visit), literal);
    }
}

impl Rules {
    pub(super) fn run<L: Listener>(
        &self,
        rule: &Rule,
        page: Notation<'_>,
        tables: &Tables<Drawn>,
        listener: &mut L,
    ) -> Result<(), SourceError> {
        let (head, body) = rule.clause.term.root().head_and_body();
        let strokes = STROKES_OF_GRACE + page.scene.drawing().strokes.len() as u64;
        let endless = || {
            rule.clause.error(head, "this rule does not end, or tries too many combinations: tie its shapes together by shared points")
        };
        if let Some(plan) = &rule.plan {
            let outcome = plan.run(
                page.scene,
                tables,
                STEPS_A_STROKE * strokes,
                &mut Planned {
                    listener,
                    frame: rule.frame,
                },
            );
            return outcome.map_err(|halt| match halt {
                Halt::OutOfSteps => endless(),
                Halt::Error { literal, cause } => rule.clause.error(body[literal], cause),
            });
        }
        // The machine does not say where it failed, but each answer to the start of a body may be a dead end.
        let first = if L::HEARS_DEAD_ENDS { 1 } else { body.len() };
        for length in first..=body.len() {
            let visit = |frame, path: Path<'_>| {
                if length == body.len() {
                    return listener.answer(frame, path);
                }
                listener.dead_end(path, length);
                ControlFlow::Continue(())
            };
            self.solve(
                head,
                &body[..length],
                page,
                INFERENCES_A_STROKE * strokes,
                visit,
            )
            .map_err(|stop| match stop {
                Stop::OutOfInferences => endless(),
                other => rule.clause.error(head, other.to_string()),
            })?;
        }
        Ok(())
    }

    fn solve(
        &self,
        head: TermRef<'_>,
        literals: &[TermRef<'_>],
        page: Notation<'_>,
        budget: u64,
        mut visit: impl FnMut(Option<Value>, Path<'_>) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let mut machine = Machine::new(&self.program);
        page.define_on(&mut machine);
        machine.define_foreign(MARKER, 1, |goal| Ok(std::iter::once(goal.to_term())));
        machine.write_to(std::io::stderr());
        let marked = (0..).zip(literals).flat_map(|(position, literal)| {
            [
                Term::compound(MARKER, [Term::integer(position)]),
                literal.to_term(),
            ]
        });
        let clause = Term::clause(Term::atom("rule"), marked.chain([Term::atom("true")]));
        let frame = head
            .args()
            .at(1)
            .as_variable()
            .map_or("", |variable| variable.name);
        for answer in machine
            .solve_loaded(clause.root().args().at(1))
            .within(budget)
            .keeping_witnesses()
        {
            let answer = answer?;
            let path = |visit: &mut dyn FnMut(Witness<'_, Drawn>)| {
                let mut literal = 0;
                for call in answer.witnesses.iter().map(Term::root) {
                    if let Some([position]) = call.args_of(MARKER) {
                        literal = position.as_integer().unwrap_or(0) as usize;
                    } else if let Some((operation, values)) = page.witness(call) {
                        visit(Witness {
                            operation,
                            arguments: Arguments::of(&values),
                            literal,
                        });
                    }
                }
            };
            if visit(answer.get(frame).and_then(|term| page.value(term)), &path).is_break() {
                break;
            }
        }
        Ok(())
    }
}
