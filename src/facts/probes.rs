//! Predicates that test the ink between known points, and the compound shapes built on them.

use kurbo::{Line, Point};
use smallvec::smallvec;

use super::predicate::{Marks, Predicate, Way};
use super::value::{Checked, Given};
use crate::ink::geometry::{Curve, distance, heading};
use crate::ink::scene::{Mark, mark};

pub static PROBES: &[Predicate] = &[
    Predicate {
        call: "lead(Frame, From, Direction, Length)",
        phrase: "a lead {Length} long leaves {From}, going {Direction}",
        doc: "A wire may carry it on, or turn it after its first stretch. Its outer end is a port.",
        ways: &[Way::probe("++++", 9)],
        marks: Some(lead),
    },
    Predicate {
        call: "port(Frame, From, Direction, Length)",
        phrase: "a lead {Length} long may leave {From}, going {Direction}",
        doc: "It always holds. Where a wire is there, it counts as a lead.",
        ways: &[Way::optional("++++")],
        marks: Some(lead),
    },
    Predicate {
        call: "thick(Frame, From, To, Width)",
        phrase: "a stroke about {Width} wide runs from {From} to {To}",
        doc: "",
        ways: &[Way::probe("++++", 7)],
        marks: Some(|mut given| {
            let (frame, [from, to]) = (given.frame()?, given.points()?);
            Ok(smallvec![Mark::Thick(
                Curve::line(from, to),
                given.number()? * frame.scale()
            )])
        }),
    },
    Predicate {
        call: "thick_arc(Frame, From, Via, To, Width)",
        phrase: "an arc about {Width} wide runs from {From} through {Via} to {To}",
        doc: "",
        ways: &[Way::probe("+++++", 7)],
        marks: Some(|mut given| {
            let (frame, [from, via, to]) = (given.frame()?, given.points()?);
            Ok(smallvec![Mark::Thick(
                mark::bow(from, via, to),
                given.number()? * frame.scale()
            )])
        }),
    },
    Predicate {
        call: "ring(Frame, Centre, Rim, Width)",
        phrase: "a circle about {Centre}, drawn about {Width} wide, passes through {Rim}",
        doc: "",
        ways: &[Way::probe("++++", 7)],
        marks: Some(|mut given| {
            let (frame, [centre, rim]) = (given.frame()?, given.points()?);
            Ok(smallvec![Mark::Thick(
                mark::circle(centre, rim),
                given.number()? * frame.scale()
            )])
        }),
    },
    Predicate {
        call: "stops(From, End)",
        phrase: "the stroke from {From} goes no farther than {End}",
        doc: "",
        ways: &[Way::probe("++", 20)],
        marks: Some(|mut given| {
            given
                .points()
                .map(|[from, end]| smallvec![Mark::Stop(Line::new(from, end))])
        }),
    },
    Predicate {
        call: "continues(From, Past)",
        phrase: "the stroke from {From} carries on past {Past}",
        doc: "For half its length again.",
        ways: &[Way::probe("++", 10)],
        marks: Some(|mut given| {
            let [from, past] = given.points()?;
            Ok(smallvec![Mark::Lead(Line::new(
                past,
                past + heading(from, past) * (distance(from, past) / 2.0)
            ))])
        }),
    },
    Predicate {
        call: "clear(From, To)",
        phrase: "no stroke runs from {From} to {To}",
        doc: "Strokes and lettering may cross.",
        ways: &[Way::probe("++", 25)],
        marks: Some(|mut given| {
            given
                .points()
                .map(|[from, to]| smallvec![Mark::Clear(Curve::line(from, to))])
        }),
    },
    Predicate {
        call: "solid(Corners)",
        phrase: "the polygon {Corners} is filled",
        doc: "The corners lie where an outline drawn with the pen would turn.",
        ways: &[Way::probe("+", 6)],
        marks: Some(|mut given| Ok(smallvec![Mark::Solid(given.polygon()?)])),
    },
    Predicate {
        call: "hollow(Corners)",
        phrase: "the polygon {Corners} is not filled",
        doc: "",
        ways: &[Way::probe("+", 30)],
        marks: Some(|mut given| Ok(smallvec![Mark::Hollow(given.polygon()?)])),
    },
    Predicate {
        call: "disc(Centre, Rim)",
        phrase: "a filled circle about {Centre} reaches {Rim}",
        doc: "",
        ways: &[Way::probe("++", 6)],
        marks: Some(|mut given| {
            given
                .points()
                .map(|[centre, rim]| smallvec![Mark::disc(centre, distance(centre, rim))])
        }),
    },
    Predicate {
        call: "letters_within(Frame, Radius, Least, Most)",
        phrase: "from {Least} to {Most} letters stand within {Radius} of the origin of {Frame}",
        doc: "It counts pieces of ink and reads none. It may miss a letter that touches a stroke.",
        ways: &[Way::test("++++", 200, |scene, mut given, answers| {
            let (frame, radius) = (given.frame()?, given.number()?);
            let count = scene.letters_within(frame.origin(), radius * frame.scale()) as f64;
            answers.succeed_if((given.number()?..=given.number()?).contains(&count));
            Ok(())
        })],
        marks: None,
    },
    Predicate {
        call: "zigzag(From, To, Peak, Peaks)",
        phrase: "a zigzag with {Peaks} peaks, the first at {Peak}, runs from {From} to {To}",
        doc: "In a placed clause it may have one fewer or up to two more, at the cost of a bend.",
        ways: &[Way::probe("++++", 15)],
        marks: Some(|given| pattern(given, mark::zigzag)),
    },
    Predicate {
        call: "coil(From, To, Crest, Turns)",
        phrase: "a coil of {Turns} arcs, rising to {Crest}, runs from {From} to {To}",
        doc: "In a placed clause it may have one fewer or up to two more, at the cost of a bend.",
        ways: &[Way::probe("++++", 15)],
        marks: Some(|given| pattern(given, mark::coil)),
    },
    Predicate {
        call: "row_of_strokes(From, To, Last, Count)",
        phrase: "{Count} strokes like that from {From} to {To} stand evenly spaced, the last starting at {Last}",
        doc: "Side by side they are hatching, and end to end a dashed line.",
        ways: &[Way::probe("++++", 15)],
        marks: Some(|given| pattern(given, mark::repeats)),
    },
];

pub static COMPOUNDS: &[Predicate] = &[
    compound(
        "triangle(A, B, C)",
        "a triangle has the corners {A}, {B} and {C}",
        "Listed in all six orders.",
    ),
    compound(
        "rectangle(A, B, C, D)",
        "a rectangle has the corners {A}, {B}, {C} and {D}",
        "Listed in all eight orders.",
    ),
    compound(
        "parallelogram(A, B, C, D)",
        "a parallelogram has the corners {A}, {B}, {C} and {D}",
        "A diamond is one.",
    ),
    compound(
        "spur(From, End)",
        "a stroke runs from {From} and ends at {End}",
        "",
    ),
    compound(
        "bar(From, To)",
        "a bar runs from {From} to {To}, and no farther either way",
        "",
    ),
    compound(
        "plate(Frame, From, To, Width)",
        "a bar about {Width} wide runs from {From} to {To}, and no farther",
        "",
    ),
    compound(
        "arrowhead(Barb, Tip, Other)",
        "an open arrowhead points to {Tip}, with barbs at {Barb} and {Other}",
        "",
    ),
    compound(
        "at_least(Count, Goals)",
        "at least {Count} of {Goals} hold",
        "Lets a symbol lack a part.",
    ),
];

/// Those of `grammar/parts.pl`.
pub static PLACED_PARTS: &[Predicate] = &[
    compound(
        "circle_about(Frame, Centre, Radius)",
        "a circle of radius {Radius} is drawn about {Centre}",
        "",
    ),
    compound(
        "dot(Frame, Centre, Radius)",
        "a filled circle of radius {Radius} lies about {Centre}",
        "",
    ),
    compound(
        "oblong(Frame, Centre, Width, Height, A, B, C, D)",
        "a rectangle {Width} wide and {Height} tall about {Centre} has the corners {A}, {B}, {C} and {D}",
        "Clockwise from the top left.",
    ),
    compound(
        "oblong(Frame, Centre, Width, Height)",
        "a rectangle {Width} wide and {Height} tall is drawn about {Centre}",
        "",
    ),
    compound(
        "square(Frame, Centre, Side)",
        "a square with sides of {Side} is drawn about {Centre}",
        "",
    ),
    compound(
        "parallelogram_on(A, B, C, D)",
        "a parallelogram is drawn on the corners {A}, {B} and {C}, and its fourth is {D}",
        "",
    ),
    compound(
        "solid_block(Frame, Centre, Width, Height)",
        "a filled rectangle {Width} wide and {Height} tall lies about {Centre}",
        "",
    ),
    compound(
        "triangle_pointing(Frame, Tip, Direction, Length, Width, Base, A, B)",
        "a triangle {Length} long and {Width} wide points {Direction} to {Tip}, from a base that runs from {A} through {Base} to {B}",
        "",
    ),
    compound(
        "triangle_pointing(Frame, Tip, Direction, Length, Width, Base)",
        "a triangle {Length} long and {Width} wide points {Direction} from {Base} to {Tip}",
        "`Base` is the middle of its base.",
    ),
    compound(
        "solid_arrow(Frame, Tip, Direction, Length, Width, Base)",
        "a filled triangle {Length} long and {Width} wide points {Direction} from {Base} to {Tip}",
        "",
    ),
    compound(
        "open_arrow(Frame, Tip, Direction, Length, Width)",
        "an open arrowhead {Length} long and {Width} wide points {Direction} to {Tip}",
        "",
    ),
    compound(
        "bow(Frame, Crest, Direction, Rise, Width, From, To)",
        "an arc {Width} wide from {From} to {To} bulges {Rise}, going {Direction}, to {Crest}",
        "",
    ),
    compound(
        "crossbar(Frame, Middle, Direction, Length, From, To)",
        "a bar {Length} long runs {Direction} from {From} through {Middle} to {To}, and no farther",
        "",
    ),
    compound(
        "crossbar(Frame, Middle, Direction, Length)",
        "a bar {Length} long runs {Direction} through {Middle}, and no farther",
        "",
    ),
    compound(
        "thick_bar(Frame, Middle, Direction, Length, Width, From, To)",
        "a bar {Length} long and about {Width} wide runs {Direction} from {From} through {Middle} to {To}, and no farther",
        "",
    ),
    compound(
        "thick_bar(Frame, Middle, Direction, Length, Width)",
        "a bar {Length} long and about {Width} wide runs {Direction} through {Middle}, and no farther",
        "",
    ),
    compound(
        "bar_from(Frame, From, Direction, Length)",
        "a bar {Length} long runs from {From}, going {Direction}, and no farther either way",
        "",
    ),
    compound(
        "stroke_through(Frame, Middle, Direction, Length, From, To)",
        "a stroke {Length} long runs {Direction} from {From} through {Middle} to {To}",
        "",
    ),
    compound(
        "blank_through(Frame, Middle, Direction, Length)",
        "no stroke {Length} long runs {Direction} through {Middle}",
        "Strokes and lettering may cross.",
    ),
    compound(
        "stem(Frame, From, Direction, Length, To)",
        "a stroke {Length} long runs from {From}, going {Direction}, to {To}",
        "",
    ),
    compound(
        "tail(Frame, From, Direction, Length, End)",
        "a stroke {Length} long runs from {From}, going {Direction}, and ends at {End}",
        "",
    ),
    compound(
        "lead_beyond(Frame, From, Direction, Gap, Length)",
        "a lead {Length} long starts {Gap} from {From}, going {Direction}",
        "",
    ),
    compound(
        "leads_left_and_right(Frame, Left, Right, Length)",
        "leads {Length} long go left from {Left} and right from {Right}",
        "",
    ),
    compound(
        "leads_up_and_down(Frame, Top, Bottom, Length)",
        "leads {Length} long go up from {Top} and down from {Bottom}",
        "",
    ),
];

const fn compound(call: &'static str, phrase: &'static str, doc: &'static str) -> Predicate {
    Predicate {
        call,
        phrase,
        doc,
        ways: &[],
        marks: None,
    }
}

/// The strokes of a pattern that three points and a count fix.
fn pattern<I: Iterator<Item = Curve>>(
    mut given: Given,
    curves: fn(Point, Point, Point, usize) -> I,
) -> Checked<Marks> {
    let [from, to, third] = given.points()?;
    Ok(curves(from, to, third, given.count()?)
        .map(Mark::Stroke)
        .collect())
}

fn lead(mut given: Given) -> Checked<Marks> {
    let (frame, from) = (given.frame()?, given.place()?);
    let end = frame.moved(from, given.stride()?);
    Ok(smallvec![Mark::Lead(Line::new(from.point, end.point))])
}
