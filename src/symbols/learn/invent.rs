//! Giving a name to the parts that several classes share, so that a legend reads as a family.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::background::Background;
use super::clause::literals;
use super::definition::{Form, clause_text, comment};
use super::figure::Figure;
use super::fold::{Goal, fold};
use super::part::{Part, ShapeKind};
use super::sentence::summary;
use super::terms::{frame, goal, variables};
use crate::ink::geometry::{distance, greatest};
use crate::logic::syntax::Term;
use crate::symbols::ledger::SHARED_PART;

/// Two tracings of one part have their points within this many grains of each other.
const SAME_PART: f64 = 1.5;
/// A word of a class's name says something if it has this many letters.
const SHORTEST_WORD: usize = 3;

/// A predicate for some parts.
pub struct Invention {
    /// In the learner's primitives.
    pub definition: Term,
    pub paragraph: String,
}

/// The first parts of one figure, and the forms that have them.
struct Family {
    body: Figure,
    members: Vec<usize>,
}

/// Invents predicates for the `forms`. Each form that has one's parts gets them first, and exactly.
pub fn invent(forms: &mut [Form], background: &Background) -> Vec<Invention> {
    let (mut free, mut inventions) = (Vec::from_iter(0..forms.len()), Vec::new());
    let mut names = BTreeSet::new();
    let mut families: Vec<Family> = free
        .iter()
        .filter_map(|&at| family(forms, at, &free))
        .collect();
    while let Some(best) = greatest(0..families.len(), |&at| families[at].saving() as f64) {
        let Family { body, members } = families.remove(best);
        members
            .iter()
            .for_each(|&at| lead_with(&mut forms[at].definition.figure, &body));
        let mut classes: Vec<&Form> = members.iter().map(|&at| &forms[at]).collect();
        classes.sort_by_key(|form| form.definition.figure.parts.len());
        let stem = name_for(classes.iter().map(|form| &*form.class).collect());
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let name = ([stem.clone()].into_iter().chain(numbered))
            .find(|name| !background.is_taken(name) && names.insert(name.clone()));
        let figures = members.iter().map(|&at| &forms[at].definition.figure);
        inventions.push(invention(&name.unwrap_or(stem), &body, figures, background));
        free.retain(|at| !members.contains(at));
        families.retain(|one| free.contains(&one.members[0]));
        let renewed = |one: Family| match one.members.iter().all(|at| free.contains(at)) {
            true => Some(one),
            false => family(forms, one.members[0], &free),
        };
        families = families.into_iter().filter_map(renewed).collect();
    }
    inventions
}

impl Family {
    /// About how many literals it saves: its parts are said once, and each member has a call instead.
    fn saving(&self) -> usize {
        (self.members.len() - 1) * (self.body.parts.len() - 1)
    }
}

/// The best family that the form at `head` makes with some of the `free` ones. All have its main part and more.
fn family(forms: &[Form], head: usize, free: &[usize]) -> Option<Family> {
    let own = &forms[head].definition.figure;
    let shared = |other: usize| -> (usize, BTreeSet<usize>) {
        let theirs = &forms[other].definition.figure.parts;
        let has = |&at: &usize| {
            own.parts[at].is_body()
                && theirs
                    .iter()
                    .any(|part| are_same(&own.parts[at], part, own.grain))
        };
        (other, (0..own.parts.len()).filter(has).collect())
    };
    let is_kin = |&other: &usize| {
        forms[other].class != forms[head].class
            && are_same(
                &own.parts[0],
                &forms[other].definition.figure.parts[0],
                own.grain,
            )
    };
    let kin: Vec<_> = free.iter().copied().filter(is_kin).map(shared).collect();
    let family = |parts: &BTreeSet<usize>| {
        let members = kin.iter().filter(|(_, theirs)| parts.is_subset(theirs));
        Family {
            body: Figure {
                parts: parts.iter().map(|&at| own.parts[at].clone()).collect(),
                ..own.clone()
            },
            members: [head]
                .into_iter()
                .chain(members.map(|(other, _)| *other))
                .collect(),
        }
    };
    let offers: BTreeSet<_> = kin
        .iter()
        .map(|(_, parts)| parts)
        .filter(|parts| parts.len() > 1)
        .collect();
    greatest(offers.into_iter().map(family), |one| one.saving() as f64)
}

fn are_same(one: &Part, other: &Part, grain: f64) -> bool {
    let is_near = |one, other| distance(one, other) <= SAME_PART * grain;
    let widths = [one, other].map(|part| part.width.unwrap_or(0.0));
    if one.kind != other.kind
        || one.points.len() != other.points.len()
        || (widths[0] - widths[1]).abs() > grain
    {
        return false;
    }
    match one.kind {
        ShapeKind::Circle | ShapeKind::Disc => {
            is_near(one.points[0], other.points[0])
                && (one.line().length() - other.line().length()).abs() <= grain
        }
        ShapeKind::Spur | ShapeKind::Row(_) => one
            .points
            .iter()
            .zip(&other.points)
            .all(|(&one, &other)| is_near(one, other)),
        _ => (one.points.iter())
            .all(|&point| other.points.iter().any(|&other| is_near(point, other))),
    }
}

/// Puts the parts of `body` first in a figure, in place of its own tracings of them.
fn lead_with(figure: &mut Figure, body: &Figure) {
    (figure.parts).retain(|part| {
        !body
            .parts
            .iter()
            .any(|shared| are_same(shared, part, body.grain))
    });
    figure.parts.splice(..0, body.parts.iter().cloned());
    figure.grain = body.grain;
}

/// A word that all the `classes` have, or else the first of them, which is the plainest.
fn name_for(classes: Vec<&str>) -> String {
    let words = |class: &str| -> Vec<String> {
        let words = class.split(|letter: char| !letter.is_ascii_alphanumeric());
        words
            .filter(|word| !word.is_empty())
            .map(str::to_ascii_lowercase)
            .collect()
    };
    let all: Vec<Vec<String>> = classes.into_iter().map(words).collect();
    let is_common =
        |word: &&String| word.len() >= SHORTEST_WORD && all.iter().all(|own| own.contains(word));
    let common: Vec<String> = all[0].iter().filter(is_common).cloned().collect();
    let words = if common.is_empty() { &all[0] } else { &common };
    let words = words
        .iter()
        .skip_while(|word| !word.starts_with(char::is_alphabetic));
    words
        .take(3)
        .map(String::as_str)
        .chain(["body"])
        .collect::<Vec<_>>()
        .join("_")
}

/// The predicate for a `body`. It gives out the points that any of its `members` builds on.
fn invention<'a>(
    name: &str,
    body: &Figure,
    members: impl Iterator<Item = &'a Figure>,
    background: &Background,
) -> Invention {
    let mut goals = literals(body).0;
    let later: Vec<Goal> = members
        .flat_map(|figure| literals(figure).0.split_off(goals.len()))
        .collect();
    let needed: BTreeSet<&str> = later
        .iter()
        .flat_map(|goal| variables(&goal.term))
        .collect();
    let named: IndexSet<&str> = goals
        .iter()
        .flat_map(|goal| variables(&goal.term))
        .collect();
    let shown = named
        .into_iter()
        .filter(|&name| name != "Frame" && needed.contains(name));
    let head = goal(name, [frame()].into_iter().chain(shown.map(Term::variable)));
    let definition = Term::clause(head.clone(), goals.iter().map(|goal| goal.term.clone()));
    let kept: Vec<&str> = variables(&head).collect();
    background
        .parts()
        .for_each(|part| fold(&mut goals, part, &kept, 0.0));
    let (said, clause) = (
        comment(&summary(body), ""),
        clause_text(&head, &goals, body),
    );
    Invention {
        definition,
        paragraph: format!("\n{said}{SHARED_PART}\n{clause}"),
    }
}
