//! Predicates that list a drawing's parts by name, and say what and where each is.

use kurbo::Point;
use smallvec::{SmallVec, smallvec};

use super::predicate::{Answers, Predicate, Way};
use super::value::{Checked, Expected, Given, Value, meaning};
use crate::ink::geometry::{Curve, rounded};
use crate::ink::scene::{Part, PartKind, Scene};

pub type Row = SmallVec<[Value; 3]>;
/// The other arguments that go with a part, if the predicate holds of it.
pub type Property = fn(&Scene, &Part) -> Option<Row>;

pub static PARTS: &[Predicate] = &[
    entry(
        "has(Drawing, Primitive)",
        "{Drawing} has {Primitive}",
        "Lists Santosh's primitives: thick parts, circles, corners and extremities. `Drawing` is the atom `drawing`.",
        &owning(|scene, given, answers| {
            own(scene, given, answers, PartKind::Thick, PartKind::Extremity)
        }),
    ),
    entry(
        "figure(Drawing, Figure)",
        "{Drawing} has the figure {Figure}",
        "A figure is ink that hangs together, with all that it encloses.",
        &owning(|scene, given, answers| {
            own(scene, given, answers, PartKind::Figure, PartKind::Figure)
        }),
    ),
    entry(
        "hole(Drawing, Hole)",
        "{Drawing} has the hole {Hole}",
        "A hole is paper that a figure encloses.",
        &owning(|scene, given, answers| own(scene, given, answers, PartKind::Hole, PartKind::Hole)),
    ),
    entry(
        "type(Part, Kind)",
        "{Part} is of the kind {PartKind}",
        "The kinds are `blackthick`, `circle`, `cornerne`, `cornernw`, `cornerse`, `cornersw`, `extremity`, \
         `junction`, `line`, `arc`, `word`, `figure` and `hole`. The arms of a `cornerne` run north and east.",
        &typing(),
    ),
    entry(
        "position(Part, Point)",
        "{Part} lies at {Point}",
        "Its centre of gravity.",
        &Way::property(["--", "+-"], |scene, part| traced(scene, [part.centre])),
    ),
    entry(
        "bounds(Part, TopLeft, BottomRight)",
        "{Part} fills the box from {TopLeft} to {BottomRight}",
        "Not for parts that are only a point.",
        &Way::property(["---", "+--"], |scene, part| {
            let bounds = (!part.outline.is_point()).then(|| part.outline.bounds())?;
            traced(scene, [bounds.origin(), Point::new(bounds.x1, bounds.y1)])
        }),
    ),
    entry(
        "line(Part, From, To)",
        "{Part} is a line from {From} to {To}",
        "It is as long as the ink runs, whatever crosses or joins it.",
        &Way::property(["---", "+--"], |scene, part| {
            traced(scene, part.curve.filter(Curve::is_line)?.ends())
        }),
    ),
    entry(
        "arc(Part, From, Via, To)",
        "{Part} is an arc from {From} through {Via} to {To}",
        "",
        &Way::property(["----", "+---"], |scene, part| {
            let curve = part.curve.filter(|_| part.kind == PartKind::Arc)?;
            traced(scene, [curve.ends()[0], curve.middle(), curve.ends()[1]])
        }),
    ),
    entry(
        "circle(Part, Centre, Radius)",
        "{Part} is a circle about {Centre} with the radius {Radius}",
        "",
        &Way::property(["---", "+--"], |scene, part| match part.curve? {
            Curve::Arc(arc) if part.kind == PartKind::Circle => Some(smallvec![
                Value::Place(scene.traced(arc.centre)),
                in_units(scene, arc.radius)
            ]),
            _ => None,
        }),
    ),
    entry(
        "pen_width(Width)",
        "thin strokes are {Width} wide",
        "",
        &[Way::function("-", |scene, _, answers| {
            answers.push([in_units(scene, scene.pen())]);
            Ok(())
        })],
    ),
];

/// A predicate that claims no ink.
pub const fn entry(
    call: &'static str,
    phrase: &'static str,
    doc: &'static str,
    ways: &'static [Way],
) -> Predicate {
    Predicate {
        call,
        phrase,
        doc,
        ways,
        marks: None,
    }
}

/// Answers a predicate about the part that is given, or else about every part.
pub fn describe(
    scene: &Scene,
    mut given: Given,
    answers: &mut Answers,
    property: Property,
) -> Checked {
    let parts = scene.parts().all();
    if given.left() > 0 {
        if let Some(row) = property(scene, &*given.extent(scene)?) {
            answers.push(row);
        }
        return Ok(());
    }
    for (number, part) in parts.iter().enumerate() {
        if let Some(row) = property(scene, part) {
            answers.push([Value::Part(number)].into_iter().chain(row));
        }
    }
    Ok(())
}

/// A length of `pixels` in the file's units, to four figures.
pub fn in_units(scene: &Scene, pixels: f64) -> Value {
    let length = pixels / scene.pixels_per_unit;
    let decimals = 3 - length.max(f64::MIN_POSITIVE).log10().floor().max(-9.0) as i32;
    Value::Number(rounded(length, decimals.max(0)))
}

fn traced<const N: usize>(scene: &Scene, points: [Point; N]) -> Option<Row> {
    Some(
        points
            .into_iter()
            .map(|point| Value::Place(scene.traced(point)))
            .collect(),
    )
}

const fn typing() -> [Way; 3] {
    let [listing, given] = Way::property(["--", "+-"], |_, part| {
        (part.kind != PartKind::Drawing).then(|| smallvec![Value::Word(part.kind.name())])
    });
    // Of two modes that fit equally well, the later is taken.
    [listing, Way::generator("-+", 80, of_kind), given]
}

const fn owning(run: fn(&Scene, Given<'_>, &mut Answers) -> Checked) -> [Way; 2] {
    [Way::generator("--", 100, run), Way::function("-+", run)]
}

/// Pairs the drawing with each part of the kinds from `first` to `last`, or with the one given.
fn own(
    scene: &Scene,
    mut given: Given,
    answers: &mut Answers,
    first: PartKind,
    last: PartKind,
) -> Checked {
    let (drawing, owned) = (Value::Part(0), scene.parts().of_kinds(first, last));
    if given.left() == 0 {
        owned.for_each(|number| answers.push([drawing, Value::Part(number)]));
    } else if owned.contains(&given.part()?) {
        answers.push([drawing]);
    }
    Ok(())
}

fn of_kind(scene: &Scene, mut given: Given, answers: &mut Answers) -> Checked {
    let kind = given
        .word()
        .and_then(|word| meaning(&PartKind::NAMED, word));
    let kind = kind.ok_or(Expected("kind of part"))?;
    let numbers = scene.parts().of_kinds(kind, kind);
    numbers
        .filter(|&number| number > 0)
        .for_each(|number| answers.push([Value::Part(number)]));
    Ok(())
}
