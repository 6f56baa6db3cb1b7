//! Aleph's commands as goals. `grammar/library/aleph.pl` names them, and keeps their results.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cli::{Error, message};
use crate::facade::induction::{read_tests, score_text, tested};
use crate::logic::engine::{ForeignError, Machine, Program};
use crate::logic::induce::judge;
use crate::logic::induce::top_down::{Seeding, Task, understand_aleph};
use crate::logic::syntax::{Term, TermRef, portray_clause};

/// Defines Aleph's commands on a machine. Setting `interrupt` ends a search with its best theory.
pub fn define_induce(machine: &mut Machine, interrupt: Arc<AtomicBool>) {
    understand_aleph(machine);
    machine.define_reflective("$induce", 3, move |goal, program| {
        let outcome = obey(goal.args().at(0), program, &interrupt);
        interrupt.store(false, Ordering::Relaxed);
        let (terms, text) = outcome.map_err(|error| {
            ForeignError(Box::new(Term::compound(
                "system_error",
                [Term::atom(&error.to_string())],
            )))
        })?;
        Ok([Term::compound(
            "$induce",
            [Term::variable("_"), Term::list(terms), Term::string(&text)],
        )])
    });
}

/// The terms that a command gives, and what it prints.
fn obey(
    command: TermRef<'_>,
    program: &Program,
    stop: &Arc<AtomicBool>,
) -> Result<(Vec<Term>, String), Error> {
    if let Some(lists) = command.args_of::<2>("test") {
        let [theory, examples] =
            lists.map(|list| Vec::from_iter(list.list_items().map(TermRef::to_term)));
        let verdicts = judge(program, &theory, &examples).into_iter();
        let names = verdicts.map(|verdict| {
            if verdict.is_covered() {
                "covered"
            } else {
                "not covered"
            }
        });
        return Ok((names.map(Term::atom).collect(), String::new()));
    }
    let (mut task, warnings) = Task::declared_in(program, "induce")?;
    message::warnings(warnings);
    let count = task.positives.len();
    let seed = || {
        let number = command
            .args()
            .at(0)
            .as_integer()
            .and_then(|number| usize::try_from(number).ok());
        let seed = number
            .filter(|number| (1..=count).contains(number))
            .map(|number| number - 1);
        seed.ok_or_else(|| format!("the positives are numbered from 1 to {count}"))
    };
    task.settings.seeding = match command.functor() {
        Some(("sat", 1)) => {
            let clause = task
                .bottom_clause(seed()?, stop)
                .ok_or("no head mode fits that positive")?;
            let text = portray_clause(clause.root());
            return Ok((vec![clause], text));
        }
        Some(("reduce", 1)) => Seeding::One(seed()?),
        Some(("induce_cover", 0)) => Seeding::Overlapping,
        Some(("induce_max", 0)) => Seeding::Every,
        _ => Seeding::Uncovered,
    };
    let learned = task.learn(stop);
    let mut warnings = learned.remarks(&task.positives);
    let held = read_tests(program, &task.test_files, None, &mut warnings);
    message::warnings(warnings);
    let score = score_text(tested(program, &learned, &held?), "Test set");
    let text = learned.text([&task.positives, &task.negatives]) + &score;
    Ok((learned.clauses(), text))
}
