//! The relations of the table of predicates, between found symbols.

use std::collections::BTreeSet;

use super::set::{Position, Spotted};
use crate::facts::{self, Predicate, Value};
use crate::logic::engine::ForeignError;
use crate::logic::syntax::{Term, TermRef};

/// The predicates that take symbols, each with how many of its first arguments may be one.
pub fn predicates() -> impl Iterator<Item = (&'static Predicate, usize)> {
    let places = [("position", 2), ("bounds", 3), ("nearest_text", 3)].into_iter();
    let places = places.filter_map(|(name, arity)| Some((facts::predicate(name, arity)?, 1)));
    let things = |one: &'static Predicate| (one, if one.name() == "in_line" { 3 } else { 2 });
    facts::RELATIONS.iter().map(things).chain(places)
}

/// The answers to a `goal` whose first `things` arguments are symbols, points or parts. An open one ranges over symbols.
///
/// Nothing holds between symbols on different pages. A point lies on the page of the symbols, and a part on the first.
pub fn solve(
    set: &Spotted,
    (predicate, things): (&'static Predicate, usize),
    goal: TermRef<'_>,
) -> Result<Vec<Term>, ForeignError> {
    let args: Vec<TermRef> = goal.args().take(things).collect();
    let position = |term: TermRef<'_>| set.position(term.as_atom()?);
    let is_part = |&term: &TermRef<'_>| term.as_atom().is_some() && position(term).is_none();
    let pages = args.iter().filter_map(|arg| Some(position(*arg)?.0));
    let mut pages: BTreeSet<usize> = pages.chain(args.iter().any(is_part).then_some(0)).collect();
    match pages.len() {
        0 => pages.extend(0..set.pages.len()),
        1 => {}
        _ => pages.clear(),
    }
    let answers = pages
        .into_iter()
        .map(|page| solve_on(set, page, (predicate, things), goal));
    Ok(answers.collect::<Result<Vec<_>, _>>()?.concat())
}

fn solve_on(
    set: &Spotted,
    page: usize,
    (predicate, things): (&'static Predicate, usize),
    goal: TermRef<'_>,
) -> Result<Vec<Term>, ForeignError> {
    let args: Vec<TermRef> = goal.args().take(things).collect();
    let mut choices: Vec<Vec<Term>> = vec![Vec::new()];
    for arg in &args {
        let own = match arg.as_variable() {
            Some(_) => (set.pages[page].symbols.names.iter())
                .map(|name| Term::atom(name))
                .collect(),
            None => vec![arg.to_term()],
        };
        let longer = |chosen: &Vec<Term>| {
            let is_new =
                |next: &&Term| args.iter().all(|arg| arg.is_ground()) || !chosen.contains(next);
            let next = own.iter().filter(is_new);
            Vec::from_iter(next.map(|next| [&chosen[..], std::slice::from_ref(next)].concat()))
        };
        choices = choices.iter().flat_map(longer).collect();
    }
    let (notation, modes) = (set.pages[page].sheet.notation(), predicate.modes());
    let area = |term: TermRef<'_>| Some(area(set, set.position(term.as_atom()?)?));
    let mut answers = Vec::new();
    for chosen in choices {
        let with = |rest: TermRef<'_>| {
            let rest = rest.args().skip(things).map(TermRef::to_term);
            Term::compound(predicate.name(), chosen.iter().cloned().chain(rest))
        };
        let solutions = notation.solve_with(&modes, with(goal).root(), &area)?;
        answers.extend(solutions.map(|solution| with(solution.root())));
    }
    Ok(answers)
}

/// A symbol's box, and the line of its first lead or else of its pose.
fn area(set: &Spotted, at: Position) -> Value {
    let (find, to_pixels) = (&set.at(at).find, set.pages[at.0].sheet.to_units().inverse());
    let mut leads = find.marks.iter().filter(|mark| !mark.is_body());
    let lead = leads.find_map(|mark| mark.mapped(to_pixels).curve());
    let axis = lead.map_or(find.angle.to_radians(), |lead| lead.at(0.0).1.atan2());
    Value::Area(to_pixels.transform_rect_bbox(find.bounds), axis)
}
