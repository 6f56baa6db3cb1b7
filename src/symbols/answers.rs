//! Running one rule on a page: by its plan if it has one, else on the Prolog machine.

use std::ops::ControlFlow;

use super::Rules;
use super::rules::{Rule, Way};
use crate::facts::{Drawn, Notation, Value};
use crate::ink::scene::Frame;
use crate::logic::engine::{Machine, Stop};
use crate::logic::plan::{Arguments, Halt, Proof, Tables, Visitor, Witness};
use crate::logic::syntax::{SourceError, Term};

/// What one rule may spend on a page for each of its strokes. Learned rules take under a hundredth of it.
const STEPS_A_STROKE: u64 = 100_000;
/// Gathering the ink that an answer claims takes about as long as this many steps.
const STEPS_AN_ANSWER: u64 = 50;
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

    fn steps_an_answer(&self) -> u64 {
        STEPS_AN_ANSWER
    }

    fn hears_dead_ends(&self) -> bool {
        L::HEARS_DEAD_ENDS
    }

    fn dead_end(&mut self, proof: &Proof<'_, Drawn>, literal: usize) {
        self.listener
            .dead_end(&|visit| proof.witnesses(visit), literal);
    }
}

fn strokes(page: Notation<'_>) -> u64 {
    STROKES_OF_GRACE + page.scene.drawing().strokes.len() as u64
}

fn endless(rule: &Rule) -> SourceError {
    let cause = "this rule does not end, or tries too many combinations: tie its shapes together by shared points";
    (rule.clause).error(rule.clause.term.root().head_and_body().0, cause)
}

impl Rules {
    pub(super) fn run<L: Listener>(
        &self,
        rule: &Rule,
        page: Notation<'_>,
        tables: &Tables<Drawn>,
        listener: &mut L,
    ) -> Result<(), SourceError> {
        let body = rule.clause.term.root().head_and_body().1;
        if let Way::Planned(plan) = &rule.way {
            let outcome = plan.run(
                page.scene,
                tables,
                STEPS_A_STROKE * strokes(page),
                &mut Planned {
                    listener,
                    frame: rule.frame,
                },
            );
            return outcome.map_err(|halt| match halt {
                Halt::OutOfSteps => endless(rule),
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
            self.solve(rule, &Vec::from_iter(0..length), None, page, visit)?;
        }
        Ok(())
    }

    /// What `read` makes of the first answer to some of a rule's `literals`, given its `frame`.
    pub(super) fn first_answer<T>(
        &self,
        rule: &Rule,
        literals: &[usize],
        frame: Frame,
        page: Notation<'_>,
        read: impl Fn(Path<'_>) -> T,
    ) -> Result<Option<T>, SourceError> {
        let mut first = None;
        self.solve(rule, literals, Some(frame), page, |_, path| {
            first = Some(read(path));
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    /// Runs the `literals` at some positions of a rule's body.
    fn solve(
        &self,
        rule: &Rule,
        literals: &[usize],
        given: Option<Frame>,
        page: Notation<'_>,
        mut visit: impl FnMut(Option<Value>, Path<'_>) -> ControlFlow<()>,
    ) -> Result<(), SourceError> {
        let (head, body) = rule.clause.term.root().head_and_body();
        let mut machine = Machine::new(&self.program);
        page.define_on(&mut machine);
        machine.define_foreign(MARKER, 1, |goal| Ok(std::iter::once(goal.to_term())));
        machine.write_to(std::io::stderr());
        let marked = literals.iter().flat_map(|&position| {
            [
                Term::compound(MARKER, [Term::integer(position as i64)]),
                body[position].to_term(),
            ]
        });
        let bind = |frame: Frame| {
            let own = (head.args().at(1).to_term(), Value::Frame(frame));
            let named = match &rule.way {
                Way::Placed(layout) => &layout.named[..],
                _ => &[],
            };
            let named = named.iter().map(move |(name, value)| match value {
                Value::Place(place) => (
                    Term::variable(name),
                    Value::Place(frame.trusted(frame.map * place.point)),
                ),
                other => (Term::variable(name), *other),
            });
            let unify = move |(variable, value)| Term::compound("=", [variable, page.term(&value)]);
            named.chain([own]).map(unify)
        };
        let goals = given.into_iter().flat_map(bind).chain(marked);
        let clause = Term::clause(Term::atom("rule"), goals.chain([Term::atom("true")]));
        let frame = head
            .args()
            .at(1)
            .as_variable()
            .map_or("", |variable| variable.name);
        for answer in machine
            .solve_loaded(clause.root().args().at(1))
            .within(INFERENCES_A_STROKE * strokes(page))
            .keeping_witnesses()
        {
            let answer = answer.map_err(|stop| match stop {
                Stop::OutOfInferences => endless(rule),
                other => rule.clause.error(head, other.to_string()),
            })?;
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
