//! Aleph and Popper tasks.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::channel;
use std::time::Duration;

use glyphlog::induction::Task;
use glyphlog::logic::induce::{Confusion, Outcome, Rule};
use glyphlog::logic::syntax::portray_clause;
use pyo3::prelude::*;
use serde_json::json;

use crate::failure::Failure;
use crate::job;
use crate::rows::Rows;

/// Gives a row for each clause, the theory as text, why the search ended, and a row for each set of examples.
#[pyfunction]
pub fn induce(
    py: Python<'_>,
    task: PathBuf,
    tests: Vec<PathBuf>,
    noisy: bool,
    folds: Option<usize>,
    timeout: Duration,
) -> PyResult<(Rows, String, &'static str, Rows)> {
    job::run(py, move |job| {
        let ((_is_running, ended), alarm) = (channel::<()>(), Arc::clone(&job.stop));
        std::thread::spawn(move || {
            _ = ended.recv_timeout(timeout);
            alarm.store(true, Ordering::Relaxed);
        });
        let mut warnings = Vec::new();
        let task = Task::load(&task, &tests, noisy, Arc::clone(&job.stop), &mut warnings);
        job.warn(warnings.drain(..));
        let task = task.map_err(Failure::in_prolog)?;
        let theory = task.learn(folds, &mut warnings);
        job.warn(warnings);

        let covered = theory.learned.covered().map(|side| side.count_ones(..));
        let training = Confusion {
            missed: [0, 1].map(|side| task.examples()[side].len() - covered[side]),
            covered,
            unfinished: 0,
        };
        let sets = [
            ("training", Some(training)),
            ("test", theory.test),
            ("cross-validation", theory.validation),
        ];
        let scores = (sets.into_iter()).filter_map(|(name, own)| Some(score(name, own?)));
        let outcome = match theory.learned.outcome {
            Outcome::Finished => "finished",
            Outcome::Proved => "proved",
            Outcome::Unproved(_) => "unproved",
            Outcome::Stopped => "stopped",
            Outcome::OutOfMemory => "out of memory",
        };
        job::discard(task);
        Ok((
            Rows::of(theory.learned.rules.iter().map(clause)),
            theory.text + &theory.scores,
            outcome,
            Rows::of(scores),
        ))
    })
}

fn clause(rule: &Rule) -> serde_json::Value {
    json!({
        "clause": portray_clause(rule.clause.root()).trim_end(),
        "positives": rule.positives.count_ones(..),
        "negatives": rule.negatives.count_ones(..),
    })
}

fn score(
    examples: &str,
    Confusion {
        covered, missed, ..
    }: Confusion,
) -> serde_json::Value {
    json!({
        "examples": examples,
        "true_positives": covered[0],
        "false_positives": covered[1],
        "false_negatives": missed[0],
        "true_negatives": missed[1],
    })
}
