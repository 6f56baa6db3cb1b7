//! Naming the ink that one of two symbols has and the other lacks. No sentence is made without such ink.

use kurbo::{Point, Rect};
use serde::Serialize;

use super::likeness::{NEAR, gap};
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::{diagonal, greatest, rounded};
use crate::ink::scene::Mark;
use crate::symbols::parts::{Part, body_of, described, place};
use crate::symbols::wording::listed;

/// A part differs if this share of its ink lies on none of the other's, and is lacking if this share lies on none of its kind.
const DIFFERING: f64 = 0.15;
const LACKING: f64 = 0.7;
/// A fill on strokes has little ink of its own, so it also differs if this share lies on no fill.
const UNFILLED: f64 = 0.3;
/// Two parts of one kind stand for each other if their boxes overlap so much.
const COUNTERPART: f64 = 0.4;
/// So many parts are compared in size. A reader takes in no more.
const MOST_COMPARED: usize = 2;

/// One of two symbols, which lie on each other.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub name: &'a str,
    pub parts: &'a [Part],
}

#[derive(Serialize)]
pub struct Difference {
    #[serde(skip)]
    pub sentence: String,
    /// Which of the two has the ink, and the positions of its parts that do.
    pub side: usize,
    #[serde(skip)]
    pub parts: Vec<usize>,
    /// Points of that ink, where the other has none.
    ink: Vec<[f64; 2]>,
}

/// How a part stands to the other symbol.
#[derive(PartialEq)]
enum Standing {
    Lacking,
    Partly,
    /// It has a counterpart. This is what follows the name of its class, as `the bar is longer than its counterpart in diode`.
    Compared(String),
}

pub fn differences(sides: [Side; 2]) -> Vec<Difference> {
    let size = sides.map(|side| body_of(side.parts).size().max_side());
    let at = |near: f64| {
        Vec::from_iter(
            [0, 1]
                .into_iter()
                .flat_map(|side| of_side(sides, side, near)),
        )
    };
    let near = NEAR * size[0].max(size[1]);
    // Twins may differ by a detail that would be passed over between others.
    Some(at(near))
        .filter(|all| !all.is_empty())
        .unwrap_or_else(|| at(near / 2.0))
}

fn of_side(sides: [Side; 2], side: usize, near: f64) -> Vec<Difference> {
    let (own, other) = (sides[side], sides[1 - side]);
    let mut groups: Vec<(Standing, Vec<usize>, Vec<Point>)> = Vec::new();
    for (at, part) in own
        .parts
        .iter()
        .enumerate()
        .filter(|(_, part)| part.is_body())
    {
        let Some((mut standing, ink)) = standing(part, own, other, near) else {
            continue;
        };
        let compared = groups
            .iter()
            .filter(|(one, ..)| matches!(one, Standing::Compared(_)));
        if matches!(standing, Standing::Compared(_)) && compared.count() >= MOST_COMPARED {
            standing = Standing::Partly;
        }
        match groups.iter_mut().find(|(other, ..)| *other == standing) {
            Some((_, parts, all)) => {
                parts.push(at);
                all.extend(ink);
            }
            None => groups.push((standing, vec![at], ink)),
        }
    }
    let difference = |(standing, parts, ink): (Standing, Vec<usize>, Vec<Point>)| {
        let named = listed(&described(
            &Vec::from_iter(parts.iter().map(|&at| &own.parts[at])),
            body_of(own.parts),
        ));
        let (own, other) = (own.name, other.name);
        Difference {
            sentence: match standing {
                Standing::Lacking => format!(
                    "In {own} there {} {named} that {other} lacks.",
                    verb(&parts)
                ),
                Standing::Partly => format!(
                    "In {own} there {} {named} that {other} does not have in full.",
                    verb(&parts)
                ),
                Standing::Compared(words) => format!("In {own}, {words}."),
            },
            ink: ink
                .iter()
                .map(|point| [point.x, point.y].map(|length| rounded(length, 1)))
                .collect(),
            side,
            parts,
        }
    };
    groups.into_iter().map(difference).collect()
}

fn verb(parts: &[usize]) -> &'static str {
    if parts.len() == 1 { "is" } else { "are" }
}

/// How a `part` differs from the `other` symbol, if it does, and the points that show it.
fn standing(part: &Part, own: Side, other: Side, near: f64) -> Option<(Standing, Vec<Point>)> {
    let points = part.points();
    // A stroke of the one may be a lead of the other, and the same to the eye.
    let off = Vec::from_iter(
        points
            .iter()
            .copied()
            .filter(|&point| gap(other.parts, point, Mark::is_ink) > near),
    );
    let is_bold = |mark: &Mark| matches!(mark, Mark::Solid(_) | Mark::Thick(..));
    let is_fill = part.marks.iter().any(is_bold);
    let is_akin = |mark: &Mark| {
        if is_fill {
            is_bold(mark)
        } else {
            mark.is_ink()
        }
    };
    let share = |count: usize| count as f64 / points.len() as f64;
    let lacking = share(
        points
            .iter()
            .filter(|&&point| gap(other.parts, point, is_akin) > near / 2.0)
            .count(),
    );
    if off.is_empty() || (share(off.len()) < DIFFERING && !(is_fill && lacking >= UNFILLED)) {
        return None;
    }
    let plain = if lacking >= LACKING {
        Standing::Lacking
    } else {
        Standing::Partly
    };
    Some((compared(part, own, other, near).unwrap_or(plain), off))
}

/// How a `part` stands to its counterpart in the `other` symbol, if it has one: a part of its kind in its place, or the only one.
fn compared(part: &Part, own: Side, other: Side, near: f64) -> Option<Standing> {
    let [mine, theirs] = [own, other]
        .map(|side| Vec::from_iter(side.parts.iter().filter(|one| one.noun == part.noun)));
    let shared = |one: &&Part| {
        overlap(
            one.extent().inflate(near, near),
            part.extent().inflate(near, near),
        )
    };
    let is_only = mine.len() == 1 && theirs.len() == 1;
    let counterpart =
        greatest(theirs, shared).filter(|one| is_only || shared(one) >= COUNTERPART)?;
    let (noun, rival) = (part.noun, other.name);
    let name = match is_only {
        true => format!("the {noun}"),
        false => format!("one {noun}{}", place(part.bounds(), body_of(own.parts))),
    };
    let words = match part.pointing().zip(counterpart.pointing()) {
        Some((way, their_way)) if way != their_way => {
            format!("{name} points {way}, while its counterpart in {rival} points {their_way}")
        }
        _ if let Some(words) = comparative(part, counterpart.extent(), near) => {
            format!("{name} {words} than its counterpart in {rival}")
        }
        _ => return Some(Standing::Partly),
    };
    Some(Standing::Compared(words))
}

/// The way in which a part exceeds one with this `extent`, or else lies aside from it.
fn comparative(part: &Part, extent: Rect, near: f64) -> Option<&'static str> {
    let own = part.extent();
    let curves = part.marks.iter().filter_map(Mark::curve);
    let is_stroke =
        curves.map(|curve| curve.is_line()).eq([true]) && part.marks[0].half_width() == 0.0;
    let is_as_large = (diagonal(own) - diagonal(extent)).abs() <= near;
    let off = own.center() - extent.center();
    let is_upright = off.y.abs() > off.x.abs();
    let (is_wider, is_taller) = (
        own.width() > extent.width() + near,
        own.height() > extent.height() + near,
    );
    let claims = [
        (
            is_stroke && diagonal(own) > diagonal(extent) + near,
            "is longer",
        ),
        (!is_stroke && is_wider && is_taller, "is larger"),
        (!is_stroke && is_wider, "is wider"),
        (!is_stroke && is_taller, "is taller"),
        (is_as_large && is_upright && off.y < -near, "lies higher"),
        (is_as_large && is_upright && off.y > near, "lies lower"),
        (is_as_large && off.x < -near, "lies farther left"),
        (is_as_large && off.x > near, "lies farther right"),
    ];
    claims
        .into_iter()
        .find_map(|(holds, words)| holds.then_some(words))
}
