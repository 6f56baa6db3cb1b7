//! Saying in English what a figure is.

use kurbo::{Point, Vec2};

use super::clause::side;
use super::construct::square_direction;
use super::figure::Figure;
use super::part::{Kind, Part};
use crate::ink::geometry::{Curve, distance, heading, polygon};
use crate::symbols::wording::listed;

/// The summary describes this many parts besides the main one, and only counts the rest.
const PARTS_IN_SUMMARY: usize = 4;
const NUMBERS: [&str; 11] = [
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

/// The sentences that stand over a clause.
pub fn summary(figure: &Figure) -> String {
    let of = |wanted: fn(&Part) -> bool| {
        (0..figure.parts.len()).filter(move |&index| wanted(&figure.parts[index]))
    };
    let body: Vec<usize> = of(Part::is_body).collect();
    let mut sentences = vec![parallel_bars(figure, &body).unwrap_or_else(|| shapes(figure, &body))];
    let leads: Vec<usize> = of(|part| part.kind == Kind::Lead).collect();
    if !leads.is_empty() {
        let mut roots: Vec<String> = leads.iter().map(|&index| root(figure, index)).collect();
        roots.dedup();
        let subject = if leads.len() == 1 {
            "a lead leaves".to_owned()
        } else {
            format!("{} leads leave", number(leads.len()))
        };
        sentences.push(format!("{subject} {}", listed(&roots)));
    }
    sentences
        .iter()
        .map(|sentence| sentence[..1].to_uppercase() + &sentence[1..] + ".")
        .collect::<Vec<_>>()
        .join(" ")
}

/// The main shape, with the rest of the `body` after it.
fn shapes(figure: &Figure, body: &[usize]) -> String {
    let is_plain = |&&index: &&usize| matches!(noun(&figure.parts[index]), "stroke");
    let strokes = body[1..].iter().filter(is_plain).count();
    // The shapes tell one symbol from another. Many strokes between them are only counted.
    let counts_strokes = strokes >= 2 && body.len() > 4;
    let mut told: Vec<usize> = body[1..]
        .iter()
        .filter(|index| !counts_strokes || !is_plain(index))
        .copied()
        .collect();
    let others = told.len().saturating_sub(PARTS_IN_SUMMARY);
    told.truncate(PARTS_IN_SUMMARY);
    let phrases: Vec<String> = told.iter().map(|&index| phrase(figure, index)).collect();
    let times = |same: &[String]| {
        if same.len() > 1 {
            format!("{} ({} of them)", same[0], number(same.len()))
        } else {
            same[0].clone()
        }
    };
    let mut details: Vec<String> = phrases
        .chunk_by(|one, other| one == other)
        .map(times)
        .collect();
    details.extend((others > 0).then(|| format!("{} more", number(others))));
    details.extend(counts_strokes.then(|| format!("{} strokes", number(strokes))));
    let main = phrase(figure, body[0]);
    if details.is_empty() {
        main
    } else {
        format!("{main}, with {}", listed(&details))
    }
}

/// A `body` of nothing but parallel bars, as in a capacitor, a battery or an earth.
fn parallel_bars(figure: &Figure, body: &[usize]) -> Option<String> {
    let mut bars: Vec<&Part> = body.iter().map(|&index| &figure.parts[index]).collect();
    let way = |bar: &Part| heading(bar.points[0], bar.points[1]);
    let (first, name) = (way(bars[0]), noun(bars[0]));
    let is_alike = |bar: &&Part| {
        bar.kind == Kind::Bar && noun(bar) == name && way(bar).cross(first).abs() < 0.1
    };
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
    Some(format!("{} parallel {name}s{how_long}", number(bars.len())))
}

/// One part, and how it lies to those before it.
pub fn phrase(figure: &Figure, index: usize) -> String {
    let part = &figure.parts[index];
    let pointing = |from: Point, to: Point| {
        square_direction(to - from, 0.15 * distance(from, to))
            .map(|(word, _)| format!(" pointing {word}"))
            .unwrap_or_default()
    };
    let detail = match (part.kind, &part.points[..]) {
        (Kind::Lead, _) => return format!("a lead from {}", root(figure, index)),
        (Kind::Clear, _) => return format!("there is no stroke{}", relation(figure, index)),
        (Kind::Hollow, _) => {
            return format!(
                "{} is not filled",
                definite(figure, nearest(figure, index, part.points[0]))
            );
        }
        (Kind::Solid, &[one, other, tip])
            if let Some(target) = target(figure, index, one.midpoint(other), tip) =>
        {
            return format!("a solid triangle pointing at {}", definite(figure, target));
        }
        (Kind::Triangle | Kind::Solid, &[one, other, tip]) => pointing(one.midpoint(other), tip),
        (Kind::Arrowhead, &[one, tip, other]) => pointing(one.midpoint(other), tip),
        (Kind::Rectangle, &[a, b, c, _]) if noun(part) == "rectangle" => {
            let (one, other) = (distance(a, b), distance(b, c));
            format!(
                " {} times as long as it is wide",
                (10.0 * one.max(other) / one.min(other)).round() / 10.0
            )
        }
        (Kind::Zigzag(peaks), _) => format!(" with {} peaks", number(peaks)),
        (Kind::Coil(turns), _) => format!(" of {} turns", number(turns)),
        (Kind::Row(count), _) => format!(" of {} strokes", number(count)),
        _ => String::new(),
    };
    let article = if noun(part).starts_with(['a', 'o']) {
        "an"
    } else {
        "a"
    };
    format!(
        "{article} {}{detail}{}",
        noun(part),
        relation(figure, index)
    )
}

fn noun(part: &Part) -> &'static str {
    let sides: Vec<f64> = polygon::sides(&part.points)
        .map(|(from, to)| distance(from, to))
        .collect();
    match (part.kind, sides.len()) {
        (Kind::Circle, _) if part.width.is_some() => "thick ring",
        (Kind::Arc, _) if part.width.is_some() => "thick arc",
        (Kind::Bar, _) if part.width.is_some() => "thick bar",
        (Kind::Stroke, _) if part.width.is_some() => "thick stroke",
        (Kind::Triangle, _) => "triangle",
        (Kind::Rectangle, _) if (0.93..1.07).contains(&(sides[0] / sides[1])) => "square",
        (Kind::Rectangle, _) => "rectangle",
        (Kind::Parallelogram, _) if (0.9..1.1).contains(&(sides[0] / sides[1])) => "diamond",
        (Kind::Parallelogram, _) => "parallelogram",
        (Kind::Circle, _) => "circle",
        (Kind::Disc, _) => "dot",
        (Kind::Solid, 3) => "solid triangle",
        (Kind::Solid, 4) => "solid block",
        (Kind::Solid, _) => "solid shape",
        (Kind::Arc, _) => "arc",
        (Kind::Zigzag(_), _) => "zigzag",
        (Kind::Coil(_), _) => "coil",
        (Kind::Row(_), _) => "row",
        (Kind::Arrowhead, _) => "open arrowhead",
        (Kind::Stroke | Kind::Spur | Kind::Clear | Kind::Hollow, _) => "stroke",

        (Kind::Bar, _) => "bar",

        (Kind::Lead, _) => "lead",
    }
}

/// How a sentence refers back to a part.
fn definite(figure: &Figure, index: usize) -> String {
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
        .min_by_key(|&other| (figure.parts[other].distance(point) / (2.5 * figure.grain())) as i64)
        .unwrap_or(0)
}

/// The name of the spot on an earlier part where `point` lies.
fn spot(figure: &Figure, index: usize, point: Point) -> Option<String> {
    let owner = nearest(figure, index, point);
    let (part, reach) = (&figure.parts[owner], 2.5 * figure.grain());
    let is_at = |other: Point| distance(point, other) <= reach;
    let side_of = |centre: Point| side(point - centre).to_lowercase();
    let feature = match (part.kind, &part.points[..]) {
        _ if index == 0 || part.distance(point) > reach => return None,
        (Kind::Triangle | Kind::Solid, &[_, _, tip]) | (Kind::Arrowhead, &[_, tip, _])
            if is_at(tip) =>
        {
            "the tip".to_owned()
        }
        (Kind::Triangle | Kind::Solid | Kind::Rectangle | Kind::Parallelogram, corners)
            if corners.iter().any(|&corner| is_at(corner)) =>
        {
            "a corner".to_owned()
        }
        (Kind::Triangle | Kind::Solid, &[one, other, _]) if is_at(one.midpoint(other)) => {
            "the middle of the base".to_owned()
        }
        (Kind::Triangle | Kind::Solid, [_, _, _]) if part.line().distance(point) <= reach => {
            "the base".to_owned()
        }
        (Kind::Triangle, _) => "a side".to_owned(),
        (Kind::Rectangle | Kind::Solid, corners @ [_, _, _, _]) => {
            let middles = polygon::sides(corners)
                .map(|(from, to)| (from.midpoint(to), kurbo::Line::new(from, to)));
            let on = middles
                .into_iter()
                .find(|(_, line)| Curve::Line(*line).distance(point) <= reach);
            on.map_or("the inside".to_owned(), |(middle, _)| {
                format!(
                    "the {} side",
                    side(middle - polygon::centre(corners)).to_lowercase()
                )
            })
        }
        (Kind::Arc, &[_, crest, _]) if is_at(crest) => "the middle".to_owned(),
        (Kind::Zigzag(_) | Kind::Coil(_), &[from, to, _]) | (Kind::Arc, &[from, _, to])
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
fn target(figure: &Figure, index: usize, base: Point, tip: Point) -> Option<usize> {
    let mut ahead = (0..10).map(|step| base.lerp(tip, 1.0 + 0.1 * f64::from(step)));
    let is_across = |other: usize, point: Point| {
        figure.parts[other].distance(point) <= figure.pen
            && figure.parts[other].distance(base) > figure.pen
    };
    ahead.find_map(|point| (0..index).find(|&other| is_across(other, point)))
}

fn root(figure: &Figure, index: usize) -> String {
    let lead = &figure.parts[index].points;
    spot(figure, index, lead[0])
        .unwrap_or_else(|| format!("the {}", side(lead[1] - lead[0]).to_lowercase()))
}

/// How a part lies to those before it, with a space in front.
fn relation(figure: &Figure, index: usize) -> String {
    if index == 0 {
        return String::new();
    }
    let (part, at) = (&figure.parts[index], |point: Point| {
        spot(figure, index, point)
    });
    let centre = if matches!(part.kind, Kind::Circle | Kind::Disc) {
        part.points[0]
    } else {
        polygon::centre(&part.points)
    };
    let ends = match (part.kind, &part.points[..]) {
        (Kind::Arc, &[from, _, to]) | (Kind::Zigzag(_) | Kind::Coil(_), &[from, to, _]) => {
            Some((from, to))
        }
        (_, &[from, to]) if part.is_straight() || part.kind == Kind::Clear => Some((from, to)),
        _ => None,
    };
    match (ends.map(|(from, to)| (at(from), at(to))), at(centre)) {
        (Some((Some(from), Some(to))), _) if from == to => {
            return format!(
                " across {}",
                definite(figure, nearest(figure, index, centre))
            );
        }
        (Some((Some(from), Some(to))), _) => return format!(" from {from} to {to}"),
        (Some((None, None)), Some(middle)) => return format!(" across {middle}"),
        (Some((Some(end), None) | (None, Some(end))), _) => return format!(" from {end}"),
        (None, Some(middle)) => return format!(" on {middle}"),
        (None, None) if let Some(touched) = part.points.iter().find_map(|&point| at(point)) => {
            return format!(" at {touched}");
        }
        _ => {}
    }
    if let Some(outer) = (0..index).rev().find(|&outer| {
        encloses(&figure.parts[outer], centre) && figure.parts[outer].size() > part.size()
    }) {
        return format!(
            " inside {}",
            if outer == 0 {
                "it".to_owned()
            } else {
                definite(figure, outer)
            }
        );
    }
    let neighbour = nearest(figure, index, centre);
    let other = &figure.parts[neighbour];
    let way = |part: &Part| heading(part.points[0], part.points[1]);
    let is_parallel =
        part.is_straight() && other.is_straight() && way(part).cross(way(other)).abs() < 0.1;
    let place = place(centre - polygon::centre(&other.points));
    format!(
        " {place} {}{}",
        definite(figure, neighbour),
        if is_parallel {
            " and parallel to it"
        } else {
            ""
        }
    )
}

fn place(way: Vec2) -> &'static str {
    match side(way) {
        "Top" => "above",
        "Bottom" => "below",
        "Left" => "left of",
        _ => "right of",
    }
}

fn encloses(part: &Part, point: Point) -> bool {
    match part.kind {
        Kind::Circle => distance(point, part.points[0]) < part.line().length(),
        Kind::Triangle | Kind::Rectangle | Kind::Parallelogram => {
            polygon::contains(&part.points, point)
        }
        _ => false,
    }
}

fn number(count: usize) -> String {
    NUMBERS
        .get(count)
        .map_or(count.to_string(), |word| (*word).to_owned())
}
