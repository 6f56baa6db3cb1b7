//! Saying in English what a figure is.

mod places;

use kurbo::Point;

use super::construct::square_direction;
use super::figure::Figure;
use super::part::{Kind, Part};
use crate::ink::geometry::{distance, polygon, rounded};
use crate::symbols::wording::listed;
use places::{definite, relation, root, target};

/// The summary describes this many parts besides the main one, and only counts the rest.
const PARTS_IN_SUMMARY: usize = 4;
const NUMBERS: [&str; 11] = [
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];
/// A triangle points along an axis if it is off it by less than this slope.
const POINTING_SLOPE: f64 = 0.15;
/// The ratios of sides at which a reader sees a square, and a diamond.
const SQUARE: std::ops::Range<f64> = 0.93..1.07;
const DIAMOND: std::ops::Range<f64> = 0.9..1.1;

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
    let counts_strokes = strokes >= 2 && body.len() > PARTS_IN_SUMMARY;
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
    let (first, name) = (bars[0], noun(bars[0]));
    let is_alike =
        |bar: &&Part| bar.kind == Kind::Bar && noun(bar) == name && bar.is_parallel_to(first);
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
        square_direction(to - from, POINTING_SLOPE * distance(from, to))
            .map(|(word, _)| format!(" pointing {word}"))
            .unwrap_or_default()
    };
    let detail = match (part.kind, &part.points[..]) {
        (Kind::Lead, _) => return format!("a lead from {}", root(figure, index)),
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
                rounded(one.max(other) / one.min(other), 1)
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
        (Kind::Rectangle, _) if SQUARE.contains(&(sides[0] / sides[1])) => "square",
        (Kind::Rectangle, _) => "rectangle",
        (Kind::Parallelogram, _) if DIAMOND.contains(&(sides[0] / sides[1])) => "diamond",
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
        (Kind::Stroke | Kind::Spur, _) => "stroke",
        (Kind::Bar, _) => "bar",
        (Kind::Lead, _) => "lead",
    }
}

fn number(count: usize) -> String {
    NUMBERS
        .get(count)
        .map_or(count.to_string(), |word| (*word).to_owned())
}
