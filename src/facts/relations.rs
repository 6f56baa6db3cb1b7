//! Predicates that relate parts. Each pair is judged when it is asked about, and never stored.

use kurbo::Vec2;

use super::parts::{entry, in_units};
use super::predicate::{Answers, Predicate, Way};
use super::value::{Checked, Expected, Extent, Given, Value, meaning};
use crate::ink::geometry::{Curve, distance, rounded};
use crate::ink::scene::direction::{Model, lies_towards};
use crate::ink::scene::relations::{
    Topology, are_near, are_parallel, are_perpendicular, gap, is_inside, near_reach, topology,
};
use crate::ink::scene::{Part, PartKind, Scene};

pub type Holds = fn(&Scene, &Part, &Part) -> bool;

/// How far apart two parts can be if a relation holds between them.
#[derive(Clone, Copy, Debug)]
pub enum Reach {
    Touching,
    Near,
    Anywhere,
}

/// One part is larger than another if its span is this many times as great.
const LARGER: f64 = 1.25;
/// Three centres are in line if the middle one strays by less than this share of their extent.
const LINE_TOLERANCE: f64 = 0.06;
/// One part is ahead of another if it leads by this share of the smaller's span. Less is abreast, to the eye.
const LEAST_LEAD: f64 = 0.25;

macro_rules! compass {
    ($name:literal, $point:literal, $eighth:literal) => {
        entry(
            concat!($name, "(Part, Reference)"),
            concat!("{Part} lies ", $point, " of {Reference}"),
            "",
            &Way::relation(|_, part, reference| lies_towards(part, reference, $eighth)),
        )
    };
}

macro_rules! touching {
    ($name:literal, $verb:literal, $doc:literal, $topology:ident) => {
        entry(
            concat!($name, "(One, Other)"),
            concat!("{One} ", $verb, " {Other}"),
            $doc,
            &Way::local_relation(
                |_, one, other| topology(one, other) == Topology::$topology,
                Reach::Touching,
            ),
        )
    };
}

pub static RELATIONS: &[Predicate] = &[
    compass!("n", "north", 6),
    compass!("ne", "north-east", 7),
    compass!("e", "east", 0),
    compass!("se", "south-east", 1),
    compass!("s", "south", 2),
    compass!("sw", "south-west", 3),
    compass!("w", "west", 4),
    compass!("nw", "north-west", 5),
    entry(
        "above(One, Other)",
        "{One} lies higher than {Other}",
        "Its centre does, by more than a quarter of the smaller span.",
        &Way::relation(|_, one, other| is_ahead(one, other, Vec2::new(0.0, -1.0))),
    ),
    entry(
        "left_of(One, Other)",
        "{One} lies farther left than {Other}",
        "Likewise.",
        &Way::relation(|_, one, other| is_ahead(one, other, Vec2::new(-1.0, 0.0))),
    ),
    entry(
        "direction(Part, Reference, Direction, Model, Degree)",
        "{Part} lies {Direction} of {Reference} to the degree {Degree}, by the model {Model}",
        "From 0 to 1. The models are `cone`, `bounding_rectangle`, `angle_histogram`, `force_histogram` and `radial_line`.",
        &[Way::function("++++-", |scene, mut given, answers| {
            let ([part, reference], way) = (parts(scene, &mut given)?, given.direction()?);
            let model = given.word().and_then(|word| meaning(&Model::NAMED, word));
            let degree = model
                .ok_or(Expected("model of direction"))?
                .degree(&part, &reference, way);
            answers.push([Value::Number(rounded(degree, 3))]);
            Ok(())
        })],
    ),
    entry(
        "inside(Inner, Outer)",
        "{Inner} lies inside {Outer}",
        "Clear of its outline.",
        &Way::local_relation(|_, inner, outer| is_inside(inner, outer), Reach::Touching),
    ),
    entry(
        "contain(Outer, Inner)",
        "{Outer} contains {Inner}",
        "The converse of `inside`.",
        &Way::local_relation(|_, outer, inner| is_inside(inner, outer), Reach::Touching),
    ),
    touching!(
        "cover",
        "covers",
        "`Other` lies within it and touches its outline.",
        Cover
    ),
    touching!("covered_by", "is covered by", "", CoveredBy),
    touching!("equal", "has the same extent as", "", Equal),
    touching!(
        "overlap",
        "overlaps",
        "Strokes that cross overlap.",
        Overlap
    ),
    touching!(
        "meet",
        "meets",
        "They touch only at an outline or an end.",
        Meet
    ),
    entry(
        "disjoint(One, Other)",
        "{One} is apart from {Other}",
        "",
        &Way::relation(|_, one, other| topology(one, other) == Topology::Disjoint),
    ),
    entry(
        "near(One, Other)",
        "{One} is near {Other}",
        "The gap is at most half the smaller span, but 4 pen widths are always near and 30 the limit.",
        &Way::local_relation(
            |scene, one, other| are_near(one, other, scene.pen()),
            Reach::Near,
        ),
    ),
    entry(
        "far(One, Other)",
        "{One} is far from {Other}",
        "Not near.",
        &Way::relation(|scene, one, other| !are_near(one, other, scene.pen())),
    ),
    entry(
        "distance(One, Other, Gap)",
        "{One} and {Other} are {Gap} apart",
        "Between their nearest points. It is 0 if one holds the other.",
        &[Way::function("++-", |scene, mut given, answers| {
            let [one, other] = parts(scene, &mut given)?;
            if let Some(gap) = gap(&one, &other, f64::MAX.sqrt()) {
                answers.push([in_units(scene, gap)]);
            }
            Ok(())
        })],
    ),
    entry(
        "larger(One, Other)",
        "{One} is larger than {Other}",
        "Its span is greater by a quarter or more.",
        &Way::relation(|_, one, other| one.span() > LARGER * other.span()),
    ),
    entry(
        "parallel(One, Other)",
        "the lines {One} and {Other} are parallel",
        "",
        &Way::relation(|_, one, other| are_parallel(one, other)),
    ),
    entry(
        "perpendicular(One, Other)",
        "the lines {One} and {Other} are at right angles",
        "",
        &Way::relation(|_, one, other| are_perpendicular(one, other)),
    ),
    entry(
        "in_line(First, Middle, Last)",
        "{Middle} lies on the line from {First} to {Last}",
        "Their centres do.",
        &[Way::function("+++", |scene, mut given, answers| {
            let [first, middle, last] = parts(scene, &mut given)?.map(|part| part.centre);
            let tolerance = LINE_TOLERANCE * distance(first, last);
            let is_between = distance(first, middle).min(distance(middle, last)) > 2.0 * tolerance;
            answers.succeed_if(is_between && Curve::line(first, last).distance(middle) < tolerance);
            Ok(())
        })],
    ),
];

/// Answers a relation between two different things, in the mode that `pattern` names. Only parts are listed.
pub fn relate(
    scene: &Scene,
    pattern: &str,
    mut given: Given,
    answers: &mut Answers,
    holds: Holds,
    reach: Reach,
) -> Checked {
    let part = |number: usize| Extent::Part(number, &scene.parts().all()[number]);
    let holds = |one: &Extent, other: &Extent| {
        let are_two = match (one, other) {
            (Extent::Part(one, _), Extent::Part(other, _)) => one != other,
            (Extent::Made(one), Extent::Made(other)) => {
                one.curve.is_none() || one.curve != other.curve
            }
            _ => true,
        };
        are_two
            && one.kind != PartKind::Drawing
            && other.kind != PartKind::Drawing
            && holds(scene, one, other)
    };
    if pattern == "++" {
        answers.succeed_if(holds(&given.extent(scene)?, &given.extent(scene)?));
    } else if pattern == "--" {
        for one in scene.parts().proper() {
            let others = candidates(scene, &part(one), reach)
                .filter(|&other| holds(&part(one), &part(other)));
            others.for_each(|other| answers.push([one, other].map(Value::Part)));
        }
    } else {
        let known = given.extent(scene)?;
        let found = candidates(scene, &known, reach).filter(|&other| match pattern {
            "+-" => holds(&known, &part(other)),
            _ => holds(&part(other), &known),
        });
        found.for_each(|other| answers.push([Value::Part(other)]));
    }
    Ok(())
}

/// The parts within `reach` of one, in order.
fn candidates(scene: &Scene, part: &Part, reach: Reach) -> std::vec::IntoIter<usize> {
    let parts = scene.parts();
    let margin = match reach {
        Reach::Touching => part.slack,
        Reach::Near => near_reach(part, scene.pen()),
        Reach::Anywhere => return parts.proper().collect::<Vec<_>>().into_iter(),
    };
    let mut near: Vec<usize> = parts
        .touching(part.outline.bounds().inflate(margin, margin))
        .collect();
    near.sort_unstable();
    near.into_iter()
}

fn parts<'a, const N: usize>(scene: &'a Scene, given: &mut Given) -> Checked<[Extent<'a>; N]> {
    let all: Vec<Extent> = (0..N)
        .map(|_| given.extent(scene))
        .collect::<Checked<_>>()?;
    all.try_into().map_err(|_| Expected("part"))
}

fn is_ahead(one: &Part, other: &Part, way: Vec2) -> bool {
    (one.centre - other.centre).dot(way) > one.slack.max(LEAST_LEAD * one.span().min(other.span()))
}
