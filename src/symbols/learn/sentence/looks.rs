//! Words for how one part looks and lies.

use kurbo::{Point, Rect, Vec2};

use super::number;
use crate::ink::geometry::{distance, polygon, rounded};
use crate::symbols::learn::part::{Part, ShapeKind};

/// A direction is along an axis if it is off it by less than this slope.
const SQUARE_SLOPE: f64 = 0.2;
/// The ratios of sides at which a reader sees a square, and a diamond.
const SQUARE: std::ops::Range<f64> = 0.93..1.07;
const DIAMOND: std::ops::Range<f64> = 0.9..1.1;
/// A shape is longer one way, or wider at one place, from this ratio.
const CLEARLY_MORE: f64 = 1.3;

pub fn noun(part: &Part) -> &'static str {
    let sides: Vec<f64> = polygon::sides(&part.points)
        .map(|(from, to)| distance(from, to))
        .collect();
    match (part.kind, sides.len()) {
        (ShapeKind::Circle, _) if part.width.is_some() => "thick ring",
        (ShapeKind::Arc, _) if part.width.is_some() => "thick arc",
        (ShapeKind::Bar, _) if part.width.is_some() => "thick bar",
        (ShapeKind::Stroke, _) if part.width.is_some() => "thick stroke",
        (ShapeKind::Triangle, _) => "triangle",
        (ShapeKind::Rectangle, _) if SQUARE.contains(&(sides[0] / sides[1])) => "square",
        (ShapeKind::Rectangle, _) => "rectangle",
        (ShapeKind::Parallelogram, _) if DIAMOND.contains(&(sides[0] / sides[1])) => "diamond",
        (ShapeKind::Parallelogram, _) => "parallelogram",
        (ShapeKind::Circle, _) => "circle",
        (ShapeKind::Disc, _) => "dot",
        (ShapeKind::Solid, 3) => "solid triangle",
        (ShapeKind::Solid, 4) => "solid block",
        (ShapeKind::Solid, _) => "solid shape",
        (ShapeKind::Arc, _) => "arc",
        (ShapeKind::Zigzag(_), _) => "zigzag",
        (ShapeKind::Coil(_), _) => "coil",
        (ShapeKind::Row(_), _) => "row",
        (ShapeKind::Arrowhead, _) => "open arrowhead",
        (ShapeKind::Stroke | ShapeKind::Spur, _) => "stroke",
        (ShapeKind::Bar, _) => "bar",
        (ShapeKind::Lead, _) => "lead",
    }
}

/// How a straight part lies.
pub fn lie(part: &Part) -> &'static str {
    match part.way() {
        way if way.y.abs() < SQUARE_SLOPE * way.x.abs() => "level",
        way if way.x.abs() < SQUARE_SLOPE * way.y.abs() => "upright",
        _ => "slanting",
    }
}

/// `left`, or `up and left`.
pub fn heading(way: Vec2) -> String {
    let upright = (way.y.abs() >= SQUARE_SLOPE * way.x.abs()).then_some(if way.y < 0.0 {
        "up"
    } else {
        "down"
    });
    let level = (way.x.abs() >= SQUARE_SLOPE * way.y.abs()).then_some(if way.x < 0.0 {
        "left"
    } else {
        "right"
    });
    Vec::from_iter(upright.into_iter().chain(level)).join(" and ")
}

/// A part by itself, with its article.
pub fn indefinite(part: &Part) -> String {
    let detail = match (part.kind, &part.points[..]) {
        (ShapeKind::Triangle | ShapeKind::Solid, &[one, other, tip])
        | (ShapeKind::Arrowhead, &[one, tip, other]) => {
            format!(" pointing {}", heading(tip - one.midpoint(other)))
        }
        (ShapeKind::Arc, &[from, crest, to]) => {
            format!(" bulging {}", heading(crest - from.midpoint(to)))
        }
        (ShapeKind::Solid, corners @ [_, _, _, _, _, ..]) => profile(corners),
        (ShapeKind::Zigzag(peaks), _) => format!(" with {} peaks", number(peaks)),
        (ShapeKind::Coil(turns), _) => format!(" of {} turns", number(turns)),
        (ShapeKind::Row(count), _) => format!(" of {} {} strokes", number(count), lie(part)),
        _ => String::new(),
    };
    let name = match part.is_straight() {
        true => format!("{} {}", lie(part), noun(part)),
        false => noun(part).to_owned(),
    };
    let article = if name.starts_with(['a', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    format!("{article} {name}{detail}")
}

/// What stands out in the outline of a fill with many `corners`, with a space in front.
fn profile(corners: &[Point]) -> String {
    const CUTS: u32 = 40;
    let bounds = polygon::bounds(corners.iter().copied());
    let breadth = |share: f64, is_level: bool| {
        let point = |cut: u32| {
            let across = f64::from(cut) / f64::from(CUTS);
            let (x, y) = if is_level {
                (across, share)
            } else {
                (share, across)
            };
            bounds.origin() + (x * bounds.width(), y * bounds.height())
        };
        (0..=CUTS)
            .filter(|&cut| polygon::contains(corners, point(cut)))
            .count() as f64
    };
    let axes = [(true, "top", "bottom"), (false, "left", "right")];
    let said = axes.into_iter().find_map(|(is_level, first, last)| {
        match [0.15, 0.5, 0.85].map(|share| breadth(share, is_level)) {
            [start, middle, end] if start.min(end) > CLEARLY_MORE * middle => {
                Some(format!(", pinched between its {first} and its {last}"))
            }
            [start, middle, end] if start > middle && middle > CLEARLY_MORE * end => {
                Some(format!(", tapering to the {last}"))
            }
            [start, middle, end] if end > middle && middle > CLEARLY_MORE * start => {
                Some(format!(", tapering to the {first}"))
            }
            _ => None,
        }
    });
    format!(
        " with {} corners{}",
        number(corners.len()),
        said.unwrap_or_default()
    )
}

/// The proportions of a box, if it is far from square.
pub fn proportions(bounds: Rect) -> Option<String> {
    let (long, short) = (bounds.size().max_side(), bounds.size().min_side());
    let [more, less] = if bounds.width() > bounds.height() {
        ["wide", "tall"]
    } else {
        ["tall", "wide"]
    };
    (long > CLEARLY_MORE * short && short > 0.0).then(|| {
        format!(
            "it is {} times as {more} as it is {less}",
            rounded(long / short, 1)
        )
    })
}
