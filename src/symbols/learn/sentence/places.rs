//! Saying where a part lies among those before it.

use kurbo::{Point, Vec2};

use super::noun;
use crate::ink::geometry::{distance, polygon};
use crate::symbols::learn::clause::side;
use crate::symbols::learn::figure::Figure;
use crate::symbols::learn::part::{Part, ShapeKind};

/// A point is at a spot if it is within this many grains. A reader is less exact than a clause.
const AT_IN_GRAINS: f64 = 2.5;
/// What an arrowhead points at is sought in so many steps over its own length.
const STEPS_AHEAD: u8 = 10;
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

/// How a sentence refers back to a part.
pub fn definite(figure: &Figure, index: usize) -> String {
    let own = noun(&figure.parts[index]);
    let alike: Vec<usize> = (0..figure.parts.len())
        .filter(|&other| figure.parts[other].is_body() && noun(&figure.parts[other]) == own)
        .collect();
    match alike
        .iter()
        .position(|&other| other == index)
        .map(|rank| ORDINALS.get(rank))
    {
        Some(Some(ordinal)) if alike.len() > 1 => format!("the {ordinal} {own}"),
        Some(None) => format!("another {own}"),
        _ => format!("the {own}"),
    }
}

/// The part of the body before `index` that is nearest to `point`; of several that touch it, the first.
fn nearest(figure: &Figure, index: usize, point: Point) -> usize {
    let earlier = (0..index).filter(|&other| figure.parts[other].is_body());
    earlier
        .min_by_key(|&other| {
            (figure.parts[other].distance(point) / (AT_IN_GRAINS * figure.grain)) as i64
        })
        .unwrap_or(0)
}

/// The name of the spot on an earlier part where `point` lies.
fn spot(figure: &Figure, index: usize, point: Point) -> Option<String> {
    let owner = nearest(figure, index, point);
    let (part, reach) = (&figure.parts[owner], AT_IN_GRAINS * figure.grain);
    let is_at = |other: Point| distance(point, other) <= reach;
    let side_of = |centre: Point| side(point - centre).to_lowercase();
    let feature = match (part.kind, &part.points[..]) {
        _ if index == 0 || part.distance(point) > reach => return None,
        (ShapeKind::Triangle | ShapeKind::Solid, &[_, _, tip])
        | (ShapeKind::Arrowhead, &[_, tip, _])
            if is_at(tip) =>
        {
            "the tip".to_owned()
        }
        (
            ShapeKind::Triangle
            | ShapeKind::Solid
            | ShapeKind::Rectangle
            | ShapeKind::Parallelogram,
            corners,
        ) if corners.iter().any(|&corner| is_at(corner)) => "a corner".to_owned(),
        (ShapeKind::Triangle | ShapeKind::Solid, &[one, other, _])
            if is_at(one.midpoint(other)) =>
        {
            "the middle of the base".to_owned()
        }
        (ShapeKind::Triangle | ShapeKind::Solid, [_, _, _])
            if part.line().distance(point) <= reach =>
        {
            "the base".to_owned()
        }
        (ShapeKind::Triangle, _) => "a side".to_owned(),
        (ShapeKind::Rectangle | ShapeKind::Solid, corners @ [_, _, _, _]) => {
            let on = polygon::lines(corners).find(|line| line.distance(point) <= reach);
            on.map_or("the inside".to_owned(), |line| {
                let way = line.middle() - polygon::centre(corners);
                format!("the {} side", side(way).to_lowercase())
            })
        }
        (ShapeKind::Arc, &[_, crest, _]) if is_at(crest) => "the middle".to_owned(),
        (ShapeKind::Zigzag(_) | ShapeKind::Coil(_), &[from, to, _])
        | (ShapeKind::Arc, &[from, _, to])
            if is_at(from) || is_at(to) =>
        {
            format!("the {} end", side_of(from.midpoint(to)))
        }
        (_, &[from, to]) if part.is_straight() && (is_at(from) || is_at(to)) => {
            format!("the {} end", side_of(from.midpoint(to)))
        }
        (_, &[from, to]) if part.is_straight() && is_at(from.midpoint(to)) => {
            "the middle".to_owned()
        }
        _ => return Some(definite(figure, owner)),
    };
    let whole = definite(figure, owner);
    // The main shape is the subject of the sentence.
    Some(match feature.rsplit_once("the ") {
        Some((before, own)) if owner == 0 && !whole.starts_with("the first") => {
            format!("{before}its {own}")
        }
        _ => format!("{feature} of {whole}"),
    })
}

/// The earlier part that an arrowhead from `base` to `tip` touches, or soon would.
pub fn target(figure: &Figure, index: usize, base: Point, tip: Point) -> Option<usize> {
    let mut ahead =
        (0..STEPS_AHEAD).map(|step| base.lerp(tip, 1.0 + f64::from(step) / f64::from(STEPS_AHEAD)));
    let is_across = |other: usize, point: Point| {
        !figure.parts[other].is_plain(ShapeKind::Stroke)
            && !figure.parts[other].is_plain(ShapeKind::Spur)
            && figure.parts[other].distance(point) <= figure.pen
            && figure.parts[other].distance(base) > figure.pen
    };
    ahead.find_map(|point| (0..index).find(|&other| is_across(other, point)))
}

/// How a part lies to those before it, with a space in front.
pub fn relation(figure: &Figure, index: usize) -> String {
    if index == 0 {
        return String::new();
    }
    let words = touching(figure, index).or_else(|| inside(figure, index));
    format!(" {}", words.unwrap_or_else(|| beside(figure, index)))
}

fn touching(figure: &Figure, index: usize) -> Option<String> {
    let (part, at) = (&figure.parts[index], |point| spot(figure, index, point));
    let ends = match (part.kind, &part.points[..]) {
        (ShapeKind::Arc, &[from, _, to])
        | (ShapeKind::Zigzag(_) | ShapeKind::Coil(_), &[from, to, _]) => Some((from, to)),
        (_, &[from, to]) if part.is_straight() => Some((from, to)),
        _ => None,
    };
    let ends = ends.map(|(from, to)| (at(from), at(to)));
    Some(match (ends, at(part.centre())) {
        (Some((Some(from), Some(to))), _) if from == to => {
            let crossed = nearest(figure, index, part.centre());
            format!("across {}", definite(figure, crossed))
        }
        (Some((Some(from), Some(to))), _) => format!("from {from} to {to}"),
        (Some((None, None)), middle) => format!("across {}", middle?),
        (Some((Some(end), None) | (None, Some(end))), _) => format!("from {end}"),
        (None, Some(middle)) => format!("on {middle}"),
        (None, None) => format!("at {}", part.points.iter().copied().find_map(at)?),
    })
}

fn inside(figure: &Figure, index: usize) -> Option<String> {
    let part = &figure.parts[index];
    let holds = |outer: &Part| encloses(outer, part.centre()) && outer.size() > part.size();
    Some(match figure.parts[..index].iter().rposition(holds)? {
        0 => format!("inside it{}", quarter(figure, part)),
        outer => format!("inside {}", definite(figure, outer)),
    })
}

/// Where a part lies within the main one, with a space in front.
fn quarter(figure: &Figure, part: &Part) -> String {
    /// It is in the middle within this share of the main part's size.
    const MIDDLE: f64 = 0.1;
    let way = part.centre() - figure.parts[0].centre();
    match way.hypot() < MIDDLE * figure.parts[0].size() {
        true => " in the middle".to_owned(),
        false => format!(" towards the {}", side(way).to_lowercase()),
    }
}

fn beside(figure: &Figure, index: usize) -> String {
    let part = &figure.parts[index];
    let neighbour = nearest(figure, index, part.centre());
    let other = &figure.parts[neighbour];
    let place = place(part.centre() - polygon::centre(&other.points));
    let how = match part.is_parallel_to(other) {
        true => " and parallel to it",
        false => "",
    };
    format!("{place} {}{how}", definite(figure, neighbour))
}

fn place(way: Vec2) -> &'static str {
    match side(way) {
        "Top" => "above",
        "Bottom" => "below",
        "Left" => "to the left of",
        _ => "to the right of",
    }
}

fn encloses(part: &Part, point: Point) -> bool {
    match part.kind {
        ShapeKind::Circle => distance(point, part.points[0]) < part.line().length(),
        _ => part.is_polygon() && polygon::contains(&part.points, point),
    }
}
