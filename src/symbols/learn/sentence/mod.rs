//! Saying in English what a figure is.

mod looks;
mod places;

use indexmap::IndexMap;

use super::figure::Figure;
use super::part::{Part, ShapeKind};
use crate::ink::geometry::distance;
use crate::ink::scene::mark;
use crate::symbols::wording::listed;
use looks::{heading, indefinite, lie, noun, proportions};
use places::{definite, relation, target};

/// The summary describes this many parts besides the main one, and only counts the rest.
const PARTS_IN_SUMMARY: usize = 5;
const NUMBERS: [&str; 11] = [
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];
/// Two tips are at one place within this many pens.
const TIP_TO_TIP: f64 = 2.5;

/// The sentences that stand over a clause.
pub fn summary(figure: &Figure) -> String {
    let body: Vec<usize> = (0..figure.parts.len())
        .filter(|&index| figure.parts[index].is_body())
        .collect();
    let mut sentences = vec![parallel_bars(figure, &body).unwrap_or_else(|| shapes(figure, &body))];
    sentences.extend(proportions(mark::bounds(&figure.body())));
    let ways = tally(figure.leads().map(|lead| heading(lead.way())));
    sentences.extend(match figure.leads().count() {
        0 => None,
        1 => Some(format!("a lead goes {}", ways.concat())),
        _ => Some(format!("leads go {}", listed(&ways))),
    });
    let sentences =
        (sentences.iter()).map(|sentence| sentence[..1].to_uppercase() + &sentence[1..] + ".");
    sentences.collect::<Vec<_>>().join(" ")
}

/// Each of some phrases once, with how often it stands.
fn tally(phrases: impl Iterator<Item = String>) -> Vec<String> {
    let said = |(phrase, count)| match count {
        1 => phrase,
        _ => format!("{phrase} ({} of them)", number(count)),
    };
    counted(phrases).into_iter().map(said).collect()
}

fn counted(phrases: impl Iterator<Item = String>) -> IndexMap<String, usize> {
    let mut counts = IndexMap::new();
    phrases.for_each(|phrase| *counts.entry(phrase).or_default() += 1);
    counts
}

/// The main shape, with the rest of the `body` after it.
fn shapes(figure: &Figure, body: &[usize]) -> String {
    let (main, mut told) = match bow_tie(figure, body) {
        Some((main, twin)) => (
            main,
            body[1..]
                .iter()
                .copied()
                .filter(|&index| index != twin)
                .collect(),
        ),
        None => (phrase(figure, body[0]), body[1..].to_vec()),
    };
    // The shapes tell one symbol from another. Many strokes between them are only counted.
    let is_long = told.len() > PARTS_IN_SUMMARY;
    let mut rest: Vec<usize> = (told.extract_if(.., |index| {
        is_long && noun(&figure.parts[*index]) == "stroke"
    }))
    .collect();
    rest.extend(told.split_off(PARTS_IN_SUMMARY.min(told.len())));
    let kind = |&index: &usize| match &figure.parts[index] {
        part if part.is_straight() => format!("{} {}", lie(part), noun(part)),
        part => noun(part).to_owned(),
    };
    let mut details = tally(told.iter().map(|&index| phrase(figure, index)));
    details.extend(
        (counted(rest.iter().map(kind)).into_iter()).map(|(kind, count)| {
            format!(
                "{} {kind}{}",
                number(count),
                if count > 1 { "s" } else { "" }
            )
        }),
    );
    match &details[..] {
        [] => main,
        _ => format!("{main}, with {}", listed(&details)),
    }
}

/// The main triangle together with another that it meets tip to tip, and the position of that.
fn bow_tie(figure: &Figure, body: &[usize]) -> Option<(String, usize)> {
    let axis = |index: usize| match (figure.parts[index].kind, &figure.parts[index].points[..]) {
        (ShapeKind::Triangle | ShapeKind::Solid, &[one, other, tip]) => {
            Some((tip, (tip - one.midpoint(other)).normalize()))
        }
        _ => None,
    };
    let (tip, way) = axis(body[0])?;
    let is_twin = |index: &usize| {
        axis(*index).is_some_and(|own| {
            distance(own.0, tip) < TIP_TO_TIP * figure.pen && own.1.dot(way) < -0.9
        })
    };
    let twin = body.iter().copied().find(is_twin)?;
    let lying = if way.x.abs() > way.y.abs() {
        "side by side"
    } else {
        "one above the other"
    };
    let pair = match [body[0], twin].map(|index| figure.parts[index].is_filled()) {
        [false, false] => "two hollow triangles",
        [true, true] => "two solid triangles",
        _ => "a solid and a hollow triangle",
    };
    Some((format!("{pair} tip to tip, {lying}"), twin))
}

/// A `body` of nothing but parallel bars, as in a capacitor, a battery or an earth.
fn parallel_bars(figure: &Figure, body: &[usize]) -> Option<String> {
    let mut bars: Vec<&Part> = body.iter().map(|&index| &figure.parts[index]).collect();
    let (first, name) = (bars[0], noun(bars[0]));
    let is_alike =
        |bar: &&Part| bar.kind == ShapeKind::Bar && noun(bar) == name && bar.is_parallel_to(first);
    (bars.len() > 1 && bars.iter().all(is_alike)).then_some(())?;
    bars.sort_by_key(|bar| (bar.line().middle().x + bar.line().middle().y) as i64);
    let lengths: Vec<f64> = bars.iter().map(|bar| bar.line().length().round()).collect();
    let how_long = match lengths
        .iter()
        .all(|length| (length - lengths[0]).abs() <= figure.pen)
    {
        true => " of equal length".to_owned(),
        false => format!(
            ", {} long",
            listed(&lengths.iter().map(f64::to_string).collect::<Vec<_>>())
        ),
    };
    Some(format!(
        "{} {} {name}s{how_long}",
        number(bars.len()),
        lie(first)
    ))
}

/// One part, and how it lies to those before it.
pub fn phrase(figure: &Figure, index: usize) -> String {
    let part = &figure.parts[index];
    let aimed_at = match (part.kind, &part.points[..]) {
        (ShapeKind::Solid, &[one, other, tip]) | (ShapeKind::Arrowhead, &[one, tip, other]) => {
            target(figure, index, one.midpoint(other), tip)
        }
        _ => None,
    };
    match aimed_at {
        Some(target) => format!("{} at {}", indefinite(part), definite(figure, target)),
        None => format!("{}{}", indefinite(part), relation(figure, index)),
    }
}

fn number(count: usize) -> String {
    NUMBERS
        .get(count)
        .map_or(count.to_string(), |word| (*word).to_owned())
}
