//! The Prolog engine as induction uses it: every proof is bounded, and none can end the run.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::coverage::Verdict;
use super::relations::most_general;
use crate::engine::{Machine, Program, Stop};
use crate::syntax::{Term, TermRef};

/// The inferences that one proof may take, unless a task says otherwise.
pub const INFERENCES: u64 = 100_000;

/// How many budgets listing all of a predicate's answers may take.
const BUDGETS_FOR_A_TABLE: u64 = 10;

/// What came after the last answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exhausted,
    /// No more answers were wanted.
    Abandoned,
    OutOfSteps,
    Raised,
}

impl From<Ending> for Verdict {
    /// The verdict on a goal whose first answer is all that is wanted.
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Exhausted => Self::Failed,
            Ending::Abandoned => Self::Covered,
            Ending::OutOfSteps => Self::OutOfSteps,
            Ending::Raised => Self::Raised,
        }
    }
}

/// A machine, and the background that it runs.
type Seat = (Weak<Program>, Machine<'static>);

thread_local! {
    /// A machine cannot move between threads, and many tasks never need one.
    static SEAT: Cell<Option<Box<Seat>>> = const { Cell::new(None) };
}

#[derive(Clone)]
pub struct Solver {
    background: Arc<Program>,
    stop: Arc<AtomicBool>,
    /// The budget of one proof.
    pub inferences: u64,
    /// The first goal that threw or ran out of inferences, and what it said.
    mishap: Option<String>,
    /// Keeps the mishap that sorts first instead, since which thread meets which is chance.
    pub is_shared: bool,
}

impl Solver {
    /// Proofs end early once `stop` is set, and what they then give means nothing.
    pub fn new(background: &Program, inferences: u64, stop: &Arc<AtomicBool>) -> Self {
        Self {
            background: Arc::new(background.clone()),
            stop: stop.clone(),
            inferences,
            mishap: None,
            is_shared: false,
        }
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Heeds another flag from now on, and returns the old one.
    pub fn stop_on(&mut self, stop: Arc<AtomicBool>) -> Arc<AtomicBool> {
        std::mem::replace(&mut self.stop, stop)
    }

    /// Tells of the first call that went wrong, if any did.
    pub fn warning(&self) -> Option<String> {
        let warn = |mishap| format!("a call did not finish, and proved nothing; one was {mishap}");
        self.mishap.as_ref().map(warn)
    }

    pub fn has_mishap(&self) -> bool {
        self.mishap.is_some()
    }

    pub fn hear_from(&mut self, other: &Self) {
        self.note(other.mishap.clone());
    }

    fn note(&mut self, mishap: Option<String>) {
        let both = self.mishap.take().into_iter().chain(mishap);
        self.mishap = both.min_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
    }

    pub fn forget_mishap(&mut self) {
        self.mishap = None;
    }

    pub fn program(&self) -> &Program {
        &self.background
    }

    /// Hands `more` the values of the goal's variables in each answer, until it returns false.
    pub fn solve(&mut self, goal: &Term, more: impl FnMut(&[TermRef<'_>]) -> bool) -> Ending {
        self.solve_within(self.inferences, goal, more)
            .unwrap_or_else(|stop| {
                if stop != Stop::Interrupted && (self.is_shared || self.mishap.is_none()) {
                    self.note(Some(format!("{goal:.200}: {stop}")));
                }
                ending_of(&stop)
            })
    }

    fn solve_within(
        &mut self,
        inferences: u64,
        goal: &Term,
        mut more: impl FnMut(&[TermRef<'_>]) -> bool,
    ) -> Result<Ending, Stop> {
        let is_ours = |seat: &Seat| seat.0.as_ptr() == Arc::as_ptr(&self.background);
        let mut seat = SEAT.take().filter(|seat| is_ours(seat)).unwrap_or_else(|| {
            let mut machine = Machine::new(&self.background);
            machine.write_to(std::io::stderr());
            Box::new((Arc::downgrade(&self.background), machine))
        });
        seat.1.interrupt_on(self.stop.clone());
        let ending = (seat.1.solve_loaded(goal.root()).within(inferences)).find_map(|answer| {
            let answer = match answer {
                Ok(answer) => answer,
                Err(stop) => return Some(Err(stop)),
            };
            let values: SmallVec<[_; 8]> = answer.bindings().map(|binding| binding.1).collect();
            (!more(&values)).then_some(Ok(Ending::Abandoned))
        });
        SEAT.set(Some(seat));
        ending.unwrap_or(Ok(Ending::Exhausted))
    }

    pub fn prove(&mut self, goal: &Term) -> Verdict {
        self.solve(goal, |_| false).into()
    }

    /// Whether `rule` proves `example`, when `theory` answers its calls up to `depth` deep.
    pub fn prove_by(
        &mut self,
        rule: &Term,
        theory: &[Term],
        example: &Term,
        depth: u32,
    ) -> Verdict {
        let theory = Term::list(theory.iter().cloned());
        let depth = Term::integer(depth.into());
        let goal = Term::compound("$proves", [rule.clone(), example.clone(), theory, depth]);
        let ending = self.solve_within(self.inferences, &goal, |_| false);
        ending.unwrap_or_else(|stop| ending_of(&stop)).into()
    }

    /// What Prolog makes of `example` with `theory` added to the background.
    pub fn prove_with(&mut self, theory: &[Term], example: &Term) -> Verdict {
        let mut verdicts =
            (theory.iter()).map(|rule| self.prove_by(rule, theory, example, u32::MAX));
        verdicts
            .find(|verdict| verdict.is_not_failed())
            .unwrap_or(Verdict::Failed)
    }

    /// Hands `keep` every row of a pure predicate, and tells whether there is such a finite list.
    pub fn tabulate(&mut self, goal: &Term, mut keep: impl FnMut(&[TermRef<'_>]) -> bool) -> bool {
        let Some((name, arity)) = goal.root().functor() else {
            return false;
        };
        let rules = self.program().rules(name, arity);
        let Some(rules) = rules.filter(|_| *goal == most_general(name, arity)) else {
            return false;
        };
        if rules.is_empty() {
            return self
                .program()
                .facts(name, arity)
                .all(|fact| keep(&fact.root().args().collect::<SmallVec<[_; 8]>>()));
        }
        let inferences = self.inferences.saturating_mul(BUDGETS_FOR_A_TABLE);
        is_pure(self.program(), name, arity)
            && self.solve_within(inferences, goal, keep) == Ok(Ending::Exhausted)
    }
}

fn ending_of(stop: &Stop) -> Ending {
    match stop {
        Stop::OutOfInferences | Stop::Interrupted => Ending::OutOfSteps,
        Stop::Halted(_) | Stop::Uncaught(_) => Ending::Raised,
    }
}

/// Whether a predicate rests on nothing but the program's own clauses, so that its answers do not
/// depend on which arguments are bound.
fn is_pure(program: &Program, name: &str, arity: usize) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![(name.to_owned(), arity)];
    while let Some((name, arity)) = pending.pop() {
        let Some(rules) = program.rules(&name, arity) else {
            return false;
        };
        for goal in rules
            .iter()
            .flat_map(|clause| clause.term.root().head_and_body().1)
        {
            let Some((name, arity)) = goal.functor() else {
                return false;
            };
            if seen.insert((name.to_owned(), arity)) {
                pending.push((name.to_owned(), arity));
            }
        }
    }
    true
}
