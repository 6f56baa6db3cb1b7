//! Predicates that measure one part, or the whole drawing, and count what lies in it.

use kurbo::Size;
use smallvec::smallvec;

use super::parts::{Row, entry};
use super::predicate::{Answers, Predicate, Way};
use super::value::{Checked, Expected, Given, Value, meaning};
use crate::ink::geometry::rounded;
use crate::ink::scene::relations::gap;
use crate::ink::scene::{Part, PartKind, Scene};
use crate::ink::shape::bends::{Bends, roughness};
use crate::ink::shape::form::{Form, roundness};
use crate::ink::shape::hull::Hull;
use crate::ink::shape::shading::{Style, fill, members, symmetry};

/// A part is large or small if its span is this many times the median of its kind, or less by as much.
const UNUSUAL: f64 = 1.5;
/// The first ring in which a neighbour is sought, in pixels. It bears only on the time.
const FIRST_RING: f64 = 16.0;

/// A number about any part. One that comes out as no number makes the predicate fail.
macro_rules! measure {
    ($call:literal, $phrase:literal, $doc:literal, |$scene:pat_param, $part:ident| $number:expr) => {
        entry(
            $call,
            $phrase,
            $doc,
            &Way::property(["--", "+-"], |$scene, $part| number($number)),
        )
    };
}

/// A number about a part that has an area.
macro_rules! of_region {
    ($call:literal, $phrase:literal, $doc:literal, |$scene:pat_param, $part:ident| $number:expr) => {
        measure!($call, $phrase, $doc, |$scene, $part| (($part
            .outline
            .area()
            > 0.0)
            .then(|| $number))?)
    };
}

pub static LOOKS: &[Predicate] = &[
    entry(
        "shape(Part, Shape)",
        "the shape of {Part} is {Shape}",
        "`triangle`, `quadrilateral` or `round`, however ragged its edge. Other shapes have no word.",
        &Way::property(["--", "+-"], |_, part| {
            word(&Form::NAMED, Form::of(&part.outline)?)
        }),
    ),
    entry(
        "style(Figure, Style)",
        "{Figure} is {Style}",
        "`filled`, `outlined`, or `open` for strokes that enclose nothing.",
        &Way::property(["--", "+-"], |scene, part| {
            word(&Style::NAMED, Style::of(scene, part)?)
        }),
    ),
    entry(
        "large(Part)",
        "{Part} is large",
        "Its span is more than 1.5 times the median of its kind.",
        &Way::property(["-", "+"], |scene, part| {
            (part.span() > UNUSUAL * scene.parts().median_span(part.kind)).then(Row::new)
        }),
    ),
    entry(
        "small(Part)",
        "{Part} is small",
        "The median span of its kind is more than 1.5 times its own.",
        &Way::property(["-", "+"], |scene, part| {
            (UNUSUAL * part.span() < scene.parts().median_span(part.kind)).then(Row::new)
        }),
    ),
    entry(
        "count(Whole, What, Count)",
        "the count of {What} in {Whole} is {Count}",
        "`What` is a kind of part, or a shape or style of figure.",
        &[Way::function("++-", count)],
    ),
    measure!(
        "size(Part, Share)",
        "the size of {Part} is {Share}",
        "Its greatest extent over the page's longer side.",
        |scene, part| Hull::of(&part.outline).length / page(scene).max_side()
    ),
    of_region!(
        "area(Part, Share)",
        "{Part} takes {Share} of the page",
        "",
        |scene, part| part.outline.area() / page(scene).area()
    ),
    measure!(
        "from_left(Part, Share)",
        "{Part} lies {Share} of the way across the page",
        "",
        |scene, part| part.centre.x / page(scene).width
    ),
    measure!(
        "from_top(Part, Share)",
        "{Part} lies {Share} of the way down the page",
        "",
        |scene, part| part.centre.y / page(scene).height
    ),
    measure!(
        "clearance(Figure, Share)",
        "{Figure} is {Share} clear of all others",
        "The gap to the nearest figure, over the page's longer side.",
        |scene, part| clearance(scene, part)? / page(scene).max_side()
    ),
    measure!(
        "elongation(Part, Share)",
        "the elongation of {Part} is {Share}",
        "0 for a circle and 1 for a line.",
        |_, part| {
            let hull = Hull::of(&part.outline);
            1.0 - hull.width / hull.length
        }
    ),
    measure!(
        "tallness(Part, Share)",
        "the tallness of {Part} is {Share}",
        "Its height over its height and width together.",
        |_, part| {
            let size = part.outline.bounds().size();
            size.height / (size.height + size.width)
        }
    ),
    of_region!(
        "convexity(Part, Share)",
        "{Part} fills {Share} of its convex hull",
        "",
        |_, part| part.outline.area() / Hull::of(&part.outline).area()
    ),
    of_region!(
        "dents(Part, Count)",
        "the number of dents in {Part} is {Count}",
        "Bays deeper than a twentieth of its greatest extent.",
        |_, part| Hull::of(&part.outline).dents(&part.outline) as f64
    ),
    of_region!(
        "roundness(Part, Share)",
        "the roundness of {Part} is {Share}",
        "Its area over that of a circle with as long an outline.",
        |_, part| roundness(&part.outline)
    ),
    of_region!(
        "roughness(Part, Share)",
        "the roughness of {Part} is {Share}",
        "The share of its outline that goes into small wiggles.",
        |_, part| roughness(&part.outline)
    ),
    of_region!(
        "corners(Part, Count)",
        "the number of corners of {Part} is {Count}",
        "Bends of 50° or more in its outline.",
        |_, part| Bends::of(&part.outline).corners() as f64
    ),
    of_region!(
        "ends(Part, Count)",
        "the number of loose ends of {Part} is {Count}",
        "Those that its outline goes round.",
        |_, part| Bends::of(&part.outline).ends() as f64
    ),
    of_region!(
        "sharpest(Part, Degrees)",
        "the sharpest corner of {Part} is {Degrees}°",
        "180 if it has none.",
        |_, part| Bends::of(&part.outline).sharpest()
    ),
    of_region!(
        "curving(Part, Turns)",
        "the outline of {Part} curves by {Turns} full turns",
        "Away from its corners: 0 for a triangle and 1 for a circle.",
        |_, part| Bends::of(&part.outline).curving()
    ),
    of_region!(
        "fill(Part, Share)",
        "{Share} of {Part} is ink",
        "",
        |scene, part| fill(scene, part)
    ),
    of_region!(
        "symmetry(Part, Share)",
        "the symmetry of {Part} is {Share}",
        "The share of the edges in it that the best mirror keeps.",
        |scene, part| symmetry(scene, part)
    ),
];

fn page(scene: &Scene) -> Size {
    Size::new(scene.ink().width() as f64, scene.ink().height() as f64)
}

fn number(number: f64) -> Option<Row> {
    number
        .is_finite()
        .then(|| smallvec![Value::Number(rounded(number, 4))])
}

fn word<T: PartialEq>(named: &[(T, &'static str)], wanted: T) -> Option<Row> {
    let (_, name) = named.iter().find(|(own, _)| *own == wanted)?;
    Some(smallvec![Value::Word(name)])
}

fn count(scene: &Scene, mut given: Given, answers: &mut Answers) -> Checked {
    let (whole, word) = (
        &scene.parts().all()[given.part()?],
        given.word().unwrap_or_default(),
    );
    let (form, style) = (meaning(&Form::NAMED, word), meaning(&Style::NAMED, word));
    let of_figures = (form.is_some() || style.is_some()).then_some(PartKind::Figure);
    let kind = meaning(&PartKind::NAMED, word)
        .or(of_figures)
        .ok_or(Expected("kind, shape or style"))?;
    let counted = members(scene, whole, kind)
        .filter(|part| form.is_none() || Form::of(&part.outline) == form)
        .filter(|part| style.is_none() || Style::of(scene, part) == style);
    answers.push([Value::Number(counted.count() as f64)]);
    Ok(())
}

/// The gap from a figure to the nearest other, sought in ever wider rings.
fn clearance(scene: &Scene, figure: &Part) -> Option<f64> {
    let parts = scene.parts();
    let reaches = std::iter::successors(Some(FIRST_RING), |reach| {
        (*reach < 2.0 * page(scene).max_side()).then_some(2.0 * reach)
    });
    reaches
        .filter(|_| figure.kind == PartKind::Figure)
        .find_map(|reach| {
            let near = parts.touching(figure.outline.bounds().inflate(reach, reach));
            let others = near.map(|number| &parts.all()[number]);
            let figures = others
                .filter(|other| other.kind == PartKind::Figure && !std::ptr::eq(*other, figure));
            figures
                .filter_map(|other| gap(figure, other, reach))
                .reduce(f64::min)
        })
}
