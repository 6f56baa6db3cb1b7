//! Answers to a pure question about the drawing, from the planner.
//!
//! A plan cannot be paused, so it runs on a thread of its own, which ends once nobody waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use super::answers::Solution;
use crate::cli::Error;
use crate::facts::Question;
use crate::logic::engine::Stop;
use crate::logic::syntax::{Term, TermRef};
use crate::symbols::Sheet;

/// How many answers the plan may be ahead of the user.
const LEAD: usize = 256;
/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

/// Tells the plan to stop when its answers are no longer wanted.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// A source of the answers to `goal`, which `question` was planned from.
pub fn answers(
    question: Question,
    goal: TermRef<'_>,
    sheet: Arc<Sheet>,
    interrupt: &AtomicBool,
) -> impl FnMut() -> Result<Option<Solution>, Error> {
    let (sender, receiver) = sync_channel(LEAD);
    let stop_on_drop = StopOnDrop(Arc::default());
    let stop = stop_on_drop.0.clone();
    std::thread::spawn(move || {
        let outcome = question.ask(sheet.notation(), stop, |bindings| {
            sender
                .send(Ok(Solution::new(bindings)))
                .map_err(|gone| gone.to_string())
        });
        outcome.or_else(|cause| sender.send(Err(cause))).ok()
    });
    move || {
        let _held = &stop_on_drop;
        while !interrupt.load(Ordering::Relaxed) {
            match receiver.recv_timeout(PATIENCE) {
                Ok(solution) => return Ok(Some(with_calls(solution?, goal))),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Stop::Interrupted.into())
    }
}

/// Every conjunct of a planned goal is a call that held.
fn with_calls(mut solution: Solution, goal: TermRef<'_>) -> Solution {
    let value = |arg: TermRef<'_>| {
        let name = arg.as_variable().map(|variable| variable.name);
        let bound = solution
            .bindings
            .iter()
            .find(|binding| Some(binding.0.as_str()) == name);
        bound.map_or_else(|| arg.to_term(), |binding| binding.1.clone())
    };
    let call = |call: TermRef<'_>| Some(Term::compound(call.functor()?.0, call.args().map(value)));
    solution.calls = goal.conjuncts().into_iter().filter_map(call).collect();
    solution
}
