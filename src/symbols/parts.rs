//! The parts of a symbol, as a reader would name and place them. The words come from the marks, so they are true of those.

use std::fmt::Display;
use std::hash::Hash;

use indexmap::IndexMap;
use kurbo::{Affine, Line, Point, Rect, Vec2};

use super::wording::in_words;
use crate::ink::geometry::{Curve, angle_at, distance, polygon};
use crate::ink::scene::Mark;

/// Sides within this ratio are equal, and a corner within so many degrees of 90 is right.
const EQUAL_SIDES: f64 = 1.08;
const RIGHT_ANGLE: f64 = 8.0;
/// A direction is along an axis if it is off it by less than this slope.
const SQUARE_SLOPE: f64 = 0.3;
/// A part is at a side if its middle is off the symbol's by this share of the symbol.
const OFF_CENTRE: f64 = 0.14;
/// One that spans this share of the symbol both ways is in no one place.
const WHOLE: f64 = 0.75;
/// A triangle points if its sides are this many times its base, or else if it is off an axis by less than this sine.
const SLENDER: f64 = 1.25;
const ON_AXIS: f64 = 0.12;
/// A zigzag or an arc that strays from its chord by less than this share of that looks straight.
const STRAIGHT: f64 = 0.07;
/// So many points stand for a stroke, and so many each way for a fill.
const SAMPLES: usize = 12;
/// Two leads are one if their directions have this cosine, and one starts within this share of its length of the other.
const SAME_WAY: f64 = 0.95;
const SAME_LEAD: f64 = 0.25;

/// One shape that a rule asks for.
#[derive(Clone, Debug)]
pub struct Part {
    pub noun: &'static str,
    /// There is at least one.
    pub marks: Vec<Mark>,
    /// It is a port, which may lack its wire.
    pub is_optional: bool,
}

impl Part {
    /// The part that a `predicate` asks for with these `marks`.
    pub fn new(predicate: &str, marks: Vec<Mark>, is_optional: bool) -> Self {
        Self {
            noun: noun(predicate, &marks),
            marks,
            is_optional,
        }
    }

    pub fn mapped(&self, map: Affine) -> Self {
        Self {
            marks: self.marks.iter().map(|mark| mark.mapped(map)).collect(),
            ..*self
        }
    }

    pub fn is_body(&self) -> bool {
        self.marks.iter().any(Mark::is_body)
    }

    pub fn is_lead(&self) -> bool {
        matches!(self.marks[0], Mark::Lead(_))
    }

    pub fn bounds(&self) -> Rect {
        let points = |mark: &Mark| match mark {
            Mark::Stop(line) if !self.is_body() => vec![line.p1],
            Mark::Clear(curve) => curve.outline().collect(),
            Mark::Hollow(corners) => corners.clone(),
            _ => mark.outline(),
        };
        polygon::bounds(self.marks.iter().flat_map(points))
    }

    /// `the bar on the right`, in a symbol with this `body`.
    pub fn definite(&self, body: Rect) -> String {
        format!("the {}{}", self.noun, place(self.bounds(), body))
    }

    /// Its box with the width of its strokes.
    pub fn extent(&self) -> Rect {
        polygon::bounds(
            self.points()
                .into_iter()
                .chain(self.marks.iter().flat_map(Mark::outline)),
        )
    }

    /// Points all over its own ink.
    pub fn points(&self) -> Vec<Point> {
        let of_mark = |mark: &Mark| match (mark, mark.curve()) {
            (Mark::Solid(corners), _) => {
                let bounds = polygon::bounds(corners.iter().copied());
                let share = |step: usize| (step as f64 + 0.5) / SAMPLES as f64;
                let cell = |at: usize| {
                    Vec2::new(
                        share(at % SAMPLES) * bounds.width(),
                        share(at / SAMPLES) * bounds.height(),
                    )
                };
                let grid = (0..SAMPLES * SAMPLES).map(|at| bounds.origin() + cell(at));
                Vec::from_iter(grid.filter(|&point| polygon::contains(corners, point)))
            }
            (_, curve) => {
                let across = |(point, way): (Point, Vec2)| {
                    [-0.8, 0.0, 0.8].map(|side| point + way.turn_90() * side * mark.half_width())
                };
                let mut points = Vec::from_iter(
                    curve
                        .iter()
                        .flat_map(|curve| curve.samples(SAMPLES))
                        .flat_map(across),
                );
                points.dedup();
                points
            }
        };
        self.marks
            .iter()
            .filter(|mark| mark.is_body())
            .flat_map(of_mark)
            .collect()
    }

    /// The way that an arrowhead or a triangle points, if its shape leaves no doubt.
    pub fn pointing(&self) -> Option<String> {
        let ends = Vec::from_iter(
            self.marks
                .iter()
                .filter_map(Mark::curve)
                .flat_map(|curve| curve.ends()),
        );
        let corners = match (self.noun, &self.marks[..]) {
            ("open arrowhead", [.., Mark::Stop(one), Mark::Stop(other)]) => {
                return Some(heading(one.p0 - one.p1.midpoint(other.p1)));
            }
            ("filled triangle", [Mark::Solid(corners)]) => corners.clone(),
            ("triangle", _) => polygon::hull(ends),
            _ => return None,
        };
        let [a, b, c] = corners[..] else {
            return None;
        };
        let way = |[one, other, tip]: [Point; 3]| {
            let (way, sides) = (
                tip - one.midpoint(other),
                [one, other].map(|end| distance(end, tip)),
            );
            let is_on_axis = way.x.abs().min(way.y.abs()) < ON_AXIS * way.length();
            let is_slender = sides[0] > SLENDER * distance(one, other);
            (is_even(sides.into_iter()) && (is_on_axis || is_slender)).then(|| heading(way))
        };
        [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(way)
    }
}

fn noun(predicate: &str, marks: &[Mark]) -> &'static str {
    let curves: Vec<Curve> = marks.iter().filter_map(Mark::curve).collect();
    let first = marks.iter().find(|mark| mark.is_ink()).unwrap_or(&marks[0]);
    match (predicate, first) {
        ("zigzag" | "arc", _) if is_straight(&curves) => "stroke",
        ("thick_arc", _) if is_straight(&curves) => "thick bar",
        ("triangle", _) => "triangle",
        ("rectangle", _) if is_even(curves.iter().map(Curve::length)) => "square",
        ("rectangle", _) => "rectangle",
        ("parallelogram", _) if is_even(curves.iter().map(Curve::length)) => "diamond",
        ("parallelogram", _) => "parallelogram",
        ("arrowhead", _) => "open arrowhead",
        ("corner", _) => "corner",
        ("zigzag", _) => "zigzag",
        ("coil", _) => "coil",
        ("row_of_strokes", _) => "row of strokes",
        ("bar", _) => "bar",
        ("disc", _) => "filled circle",
        (_, Mark::Solid(corners)) if corners.len() == 3 => "filled triangle",
        (_, Mark::Solid(corners)) if is_rectangle(corners) => "filled rectangle",
        (_, Mark::Solid(_)) => "filled shape",
        (_, Mark::Thick(curve, _)) if curve.is_line() => "thick bar",
        (_, Mark::Thick(curve, _)) if curve.is_circle() => "thick ring",
        (_, Mark::Thick(..)) => "thick arc",
        (_, Mark::Stroke(curve)) if curve.is_line() => "stroke",
        (_, Mark::Stroke(curve)) if curve.is_circle() => "circle",
        (_, Mark::Stroke(_)) => "arc",

        (_, Mark::Lead(_)) => "lead",
        (_, Mark::Stop(_)) => "free end",
        (_, Mark::Clear(_)) => "blank stretch",
        (_, Mark::Hollow(_)) => "hollow",
    }
}

fn is_straight(curves: &[Curve]) -> bool {
    let Some((first, last)) = curves.first().zip(curves.last()) else {
        return false;
    };
    let chord = Curve::line(first.ends()[0], last.ends()[1]);
    let mut points = curves
        .iter()
        .flat_map(|curve| [curve.middle(), curve.ends()[1]]);
    points.all(|point| chord.distance(point) < STRAIGHT * chord.length())
}

fn is_even(sides: impl Iterator<Item = f64> + Clone) -> bool {
    sides.clone().fold(0.0, f64::max) < EQUAL_SIDES * sides.fold(f64::MAX, f64::min)
}

fn is_rectangle(corners: &[Point]) -> bool {
    let angle = |at: usize| angle_at(corners[at], corners[(at + 1) % 4], corners[(at + 2) % 4]);
    corners.len() == 4 && (0..4).all(|at| (angle(at).to_degrees() - 90.0).abs() < RIGHT_ANGLE)
}

/// Where an `area` lies in a symbol with this `body`, with a space in front. It is empty for most of the symbol.
pub fn place(area: Rect, body: Rect) -> &'static str {
    common_place(&[area], body)
}

/// The same for what is true of each of several `areas`.
fn common_place(areas: &[Rect], body: Rect) -> &'static str {
    let is_whole = |area: &Rect| {
        area.width() >= WHOLE * body.width() && area.height() >= WHOLE * body.height()
    };
    // A flat symbol has no top or bottom to speak of.
    let third = |off: f64, side: f64| {
        let reach = OFF_CENTRE * side.max(body.size().max_side() / 2.0);
        usize::from(off > -reach) + usize::from(off > reach)
    };
    let offs = || areas.iter().map(|area| area.center() - body.center());
    let rows = Vec::from_iter(offs().map(|off| third(off.y, body.height())));
    let columns = Vec::from_iter(offs().map(|off| third(off.x, body.width())));
    let [row, column] = [rows, columns].map(|all| {
        all.first()
            .copied()
            .filter(|first| all.iter().all(|one| one == first))
    });
    match (row, column) {
        _ if areas.iter().any(is_whole) => "",
        (Some(1), Some(1)) => " in the middle",
        _ => [
            [" at the top left", " at the top", " at the top right"],
            [" on the left", "", " on the right"],
            [
                " at the bottom left",
                " at the bottom",
                " at the bottom right",
            ],
        ][row.unwrap_or(1)][column.unwrap_or(1)],
    }
}

/// `left`, or `up and left`.
fn heading(way: Vec2) -> String {
    let along = |own: f64, other: f64, [less, more]: [&'static str; 2]| {
        (own.abs() >= SQUARE_SLOPE * other.abs()).then_some(if own < 0.0 { less } else { more })
    };
    let words = [
        along(way.y, way.x, ["up", "down"]),
        along(way.x, way.y, ["left", "right"]),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(" and ")
}

/// `a triangle` and `two bars on the right`, of some nouns that each have words to follow them.
pub fn counted<'a, S: Display + Eq + Hash>(
    parts: impl IntoIterator<Item = (&'a str, S)>,
) -> Vec<String> {
    let mut counts = IndexMap::<_, usize>::new();
    (parts.into_iter()).for_each(|part| *counts.entry(part).or_default() += 1);
    let phrase = |((noun, after), count): ((&str, S), usize)| {
        let (head, rest) = noun.split_at(noun.find(" of ").unwrap_or(noun.len()));
        let ending = if head.ends_with("ch") { "es" } else { "s" };
        match count {
            1 if noun.starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {noun}{after}"),
            1 => format!("a {noun}{after}"),
            _ => format!("{} {head}{ending}{rest}{after}", in_words(count)),
        }
    };
    counts.into_iter().map(phrase).collect()
}

/// The same for some `parts` of a symbol with this `body`, with where those of a kind lie and point.
pub fn described(parts: &[&Part], body: Rect) -> Vec<String> {
    let after = |noun: &str| {
        let kin = Vec::from_iter(parts.iter().filter(|part| part.noun == noun));
        let place = common_place(&Vec::from_iter(kin.iter().map(|part| part.bounds())), body);
        let way = kin[0]
            .pointing()
            .filter(|way| kin.iter().all(|part| part.pointing().as_ref() == Some(way)));
        way.map_or_else(|| place.to_owned(), |way| format!("{place} pointing {way}"))
    };
    counted(parts.iter().map(|part| (part.noun, after(part.noun))))
}

/// The leads that some parts must have. One that only carries on another, or repeats it, is none of its own.
pub fn leads(parts: &[Part]) -> Vec<&Part> {
    let mut leads: Vec<(&Part, Line)> = Vec::new();
    for part in parts.iter().filter(|part| !part.is_optional) {
        let Mark::Lead(line) = part.marks[0] else {
            continue;
        };
        let starts_on = |one: Line, other: Line| {
            Curve::Line(other).distance(one.p0) <= SAME_LEAD * one.length()
        };
        let is_same = |&(_, other): &(&Part, Line)| {
            let [own, theirs] = [line, other].map(|one| (one.p1 - one.p0).normalize());
            own.dot(theirs) > SAME_WAY && (starts_on(line, other) || starts_on(other, line))
        };
        if !leads.iter().any(is_same) {
            leads.push((part, line));
        }
    }
    leads.into_iter().map(|(part, _)| part).collect()
}

/// The box round the body of a symbol with these parts.
pub fn body_of<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Rect {
    let marks = parts.into_iter().flat_map(|part| &part.marks);
    crate::ink::scene::mark::bounds(marks.filter(|mark| mark.is_body()))
}
