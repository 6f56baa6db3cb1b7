//! Prolog's errors and warnings for the user: the place that each comes from, and a guess at what was meant.

use std::collections::BTreeSet;

use super::repl::vocabulary;
use super::{Error, message};
use crate::logic::engine::{LoadError, Machine, Source, Stop};
use crate::logic::syntax::{Reader, SourceError, TermRef, slips};

/// More names than this are no help.
const MOST_GUESSES: usize = 4;
/// The arities that are tried, to find under which a name is defined.
const ARITIES: std::ops::RangeInclusive<usize> = 0..=10;

type Functor<'a> = (&'a str, usize);

/// The whole message for an error that arose from the goals in `typed`.
/// `no_drawing` says how to open one.
pub fn diagnose(error: &Error, machine: &Machine, typed: &Source, no_drawing: &str) -> String {
    if let Some(placed) = error.downcast_ref::<SourceError>() {
        return placed.render();
    }
    if let Some(LoadError::Source(placed)) = error.downcast_ref() {
        return placed.render();
    }
    let plain = format!("error: {error}");
    let Some(Stop::Uncaught(ball)) = error.downcast_ref() else {
        return plain;
    };
    let cause = error.to_string();
    if let Some(unknown) = unknown_predicate(ball.root()) {
        let place = typed_call(unknown, machine, typed, &cause)
            .or_else(|| loaded_call(unknown, machine, &cause));
        let is_about_drawings = vocabulary::sections()
            .iter()
            .any(|section| section.1.contains(&unknown));
        let advice = if is_about_drawings {
            format!("\n{no_drawing}")
        } else {
            guesses(unknown, machine)
        };
        return place.map_or(plain, |place| place.render()) + &advice;
    }
    let place = raising_predicate(ball.root())
        .and_then(|functor| typed_call(functor, machine, typed, &cause));
    place.map_or(plain, |place| place.render())
}

pub fn report_warnings(machine: &mut Machine) {
    message::warnings(machine.take_warnings());
}

/// The status that the program asked for, if this error is only a call to `halt`.
pub fn halt_status(error: &Error) -> Option<i32> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Stop::Halted(status)), _) | (_, Some(LoadError::Stopped(Stop::Halted(status)))) => {
            Some(*status)
        }
        _ => None,
    }
}

fn indicated(indicator: TermRef<'_>) -> Option<Functor<'_>> {
    let indicator = indicator.args_of(":").map_or(indicator, |[_, plain]| plain);
    let [name, arity] = indicator.args_of("/")?;
    Some((name.as_atom()?, arity.as_integer()?.try_into().ok()?))
}

fn unknown_predicate(ball: TermRef<'_>) -> Option<Functor<'_>> {
    let [formal, _] = ball.args_of("error")?;
    let [kind, indicator] = formal.args_of("existence_error")?;
    indicated(indicator).filter(|_| kind.as_atom() == Some("procedure"))
}

fn raising_predicate(ball: TermRef<'_>) -> Option<Functor<'_>> {
    let [_, context] = ball.args_of("error")?;
    let [indicator, _] = context.args_of("context")?;
    indicated(indicator)
}

fn call_within<'a>(term: TermRef<'a>, functor: Functor<'_>) -> Option<TermRef<'a>> {
    term.subterms().find(|part| part.functor() == Some(functor))
}

fn typed_call(
    functor: Functor<'_>,
    machine: &Machine,
    typed: &Source,
    cause: &str,
) -> Option<SourceError> {
    let mut reader = Reader::new(&typed.name, &typed.text).without_full_stop();
    let mut goals = std::iter::from_fn(|| reader.next_clause(&machine.program().dialect)).flatten();
    goals.find_map(|goal| Some(typed.error(call_within(goal.root(), functor)?, cause)))
}

fn loaded_call(functor: Functor<'_>, machine: &Machine, cause: &str) -> Option<SourceError> {
    let program = machine.program();
    let mut clauses = program
        .predicates()
        .into_iter()
        .flat_map(|(name, arity)| program.clauses(name, arity));
    clauses.find_map(|clause| {
        let [_, body] = clause.term.root().args_of(":-")?;
        let call = call_within(body, functor).filter(|call| call.span().is_some())?;
        Some(clause.source.as_ref()?.error(call, cause))
    })
}

/// A line that names the predicates spelt most like the unknown one, if any is close.
fn guesses((name, arity): Functor<'_>, machine: &Machine) -> String {
    let (program, foreign) = (
        machine.program(),
        machine.foreign_predicates().collect::<BTreeSet<_>>(),
    );
    let mut close = BTreeSet::new();
    for known in program
        .predicate_names()
        .chain(foreign.iter().map(|functor| functor.0))
    {
        if let Some(distance) = slips(name, known) {
            let arities = ARITIES
                .filter(|&own| program.defines(known, own) || foreign.contains(&(known, own)));
            close.extend(
                arities.map(|own| (distance, own.abs_diff(arity), format!("{known}/{own}"))),
            );
        }
    }
    let best = close.first().map(|guess| guess.0);
    let guesses: Vec<_> = close
        .into_iter()
        .filter(|guess| Some(guess.0) == best)
        .take(MOST_GUESSES)
        .map(|guess| guess.2)
        .collect();
    if guesses.is_empty() {
        String::new()
    } else {
        format!("\nDid you mean {}?", guesses.join(" or "))
    }
}
