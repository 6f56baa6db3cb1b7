//! What each line near a find is worth as each of its fields. The unit is a gap of one height of the text.

use super::lines::{Body, Line};
use super::looks::fits;
use super::{RATING, TAG, VALUE};
use crate::facts::letters;
use crate::model::{Field, TextKind};

/// A line belongs to no symbol that is farther away, unless it is stacked on one that is nearer.
const REACH: f64 = 4.0;
/// No stack reaches farther.
pub const FARTHEST: f64 = 9.0;
/// What a line adds to the gap of the one that it is stacked on.
const STACKED_GAP: f64 = 0.6;
/// Of two lines equally near a symbol's edge, that beside its middle is the likelier to be its own.
const OFF_CENTRE: f64 = 0.25;
const BEHIND: f64 = 2.5;
/// What each further letter takes from a designator.
const LETTER_COST: f64 = 0.5;
/// The worth of a line that looks as a clause says, and what it loses in a place that the clause does not list.
const STATED_WORTH: f64 = 8.0;
const ELSEWHERE: f64 = 3.0;

/// One field of one find.
pub struct Slot<'a> {
    pub find: usize,
    pub name: &'a str,
    /// What the rules say of it.
    pub stated: Option<&'a Field>,
    /// Each line that could fill it, with its gain before the page's habits are known.
    pub offers: Vec<(usize, f64)>,
}

/// The slots of a find, given the `fields` of its class and the lines `near` it.
pub fn slots<'a>(
    (find, body): (usize, &Body),
    fields: &[&'a Field],
    near: &[usize],
    lines: &[Line],
) -> Vec<Slot<'a>> {
    let gaps = gaps(body, near, lines);
    let usual = [TAG, VALUE, RATING].into_iter();
    let usual = usual.filter(|name| fields.iter().all(|field| field.name != *name));
    let stated = fields.iter().map(|&field| (&*field.name, Some(field)));
    let slot = |(name, stated): (&'a str, Option<&'a Field>)| {
        let offer = |&(at, gap): &(usize, f64)| {
            let line = &lines[at];
            let worth = match stated {
                _ if line.bubble.is_some_and(|own| (own, name) != (find, TAG)) => return None,
                Some(field) => stated_worth(field, body, line)?,
                None => usual_worth(name, body, line)?,
            };
            let behind = if body.has_behind(line) { BEHIND } else { 0.0 };
            Some((at, worth - gap - behind))
        };
        Slot {
            find,
            name,
            stated,
            offers: gaps.iter().filter_map(offer).collect(),
        }
    };
    (usual.map(|name| (name, None)).chain(stated))
        .map(slot)
        .collect()
}

/// The lines within reach, each with what its place costs. A stack is as near as its nearest line.
fn gaps(body: &Body, near: &[usize], lines: &[Line]) -> Vec<(usize, f64)> {
    let own = |&at: &usize| {
        let line = &lines[at];
        (at, body.gap_to(line) + OFF_CENTRE * body.off_centre(line))
    };
    let mut gaps: Vec<(usize, f64)> = near.iter().map(own).collect();
    gaps.retain(|&(at, _)| lines[at].bubble.is_some() || !body.has_as_pin_mark(&lines[at]));
    gaps.sort_by(|one, other| one.1.total_cmp(&other.1).then(one.0.cmp(&other.0)));
    for far in 0..gaps.len() {
        let line = &lines[gaps[far].0];
        // A designator heads its stack, so what stands over one belongs to another symbol.
        let is_link = |other: &Line| {
            other.kind != TextKind::Designator || other.place.locate(line.place.centre()).1 < 0.0
        };
        let links = (gaps[..far].iter())
            .filter(|(at, _)| line.stacked.contains(at) && is_link(&lines[*at]))
            .map(|(_, gap)| gap + STACKED_GAP);
        gaps[far].1 = links.fold(gaps[far].1, f64::min);
    }
    gaps.retain(|&(_, gap)| gap <= REACH + STACKED_GAP);
    gaps
}

fn stated_worth(field: &Field, body: &Body, line: &Line) -> Option<f64> {
    let is_in_place = field.sides.contains(&body.side_of(line));
    (field.looks.iter())
        .any(|look| fits(look, &line.text, line.kind))
        .then_some(STATED_WORTH - if is_in_place { 0.0 } else { ELSEWHERE })
}

/// The worth of a line for a field that no clause describes.
fn usual_worth(name: &str, body: &Body, line: &Line) -> Option<f64> {
    // A symbol with one lead is mostly a supply mark, which has a name and no value.
    let is_mark = body.ports.len() == 1;
    let letters = letters(&line.text).len() as f64;
    let worth = match (name, line.kind) {
        (TAG, TextKind::Designator) => 8.5 - LETTER_COST * letters.min(4.0),
        (TAG, TextKind::Type) if letters > 0.0 => 6.5,
        (TAG, TextKind::Word) if is_mark => 6.0,
        (TAG, TextKind::Word) => 5.0,
        (TAG, TextKind::Rating) if is_mark => 5.0,
        (TAG, TextKind::Phrase) => 3.5,
        (VALUE, TextKind::Quantity) => 8.0,
        (VALUE, TextKind::Number | TextKind::Type) => 6.0,
        (VALUE, TextKind::Rating) if !line.text.contains(['/', '%']) => 5.5,
        (VALUE, TextKind::Word) => 4.0,
        (VALUE, TextKind::Designator | TextKind::Phrase) => 3.0,
        (RATING, TextKind::Rating) => 4.5,
        _ => return None,
    };
    Some(worth - if is_mark && name != TAG { 2.0 } else { 0.0 })
}
