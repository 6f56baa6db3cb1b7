//! Predicates for what a draughtsman adds to bare lines: text, colours, layers, pens and styles.

use std::collections::BTreeMap;

use kurbo::{Point, Rect};
use smallvec::smallvec;

use super::parts::{Row, entry, in_units};
use super::predicate::{Answers, Predicate, Way};
use super::value::{Checked, Given, Value};
use crate::ink::geometry::{Curve, LineStyle, Text, rounded};
use crate::ink::read::Origin;
use crate::ink::scene::{Part, PartKind, Scene};
use crate::ink::trace::vectors::{arrowheads, hatchings};

/// A stroke is bold from this many times the thin pen.
const BOLD: f64 = 1.5;

/// A part's colour and layer are those at most of this many of its points.
const SAMPLES: usize = 7;

pub static DRAUGHTING: &[Predicate] = &[
    entry(
        "text(Text, TopLeft, BottomRight)",
        "the text {Text} fills the box from {TopLeft} to {BottomRight}",
        "A line of the file's own text, visible or not, as an atom. `--ocr` adds what it reads.",
        &[Way::generator("---", 30, |scene, _, answers| {
            let row = |text: &Text| {
                [
                    &[Value::named(&text.text)],
                    &corners(scene, text.place.bounds())[..],
                ]
                .concat()
            };
            scene
                .notes
                .texts
                .iter()
                .for_each(|text| answers.push(row(text)));
            Ok(())
        })],
    ),
    entry(
        "nearest_text(Where, Text, Gap)",
        "the text nearest to {Where} is {Text}, {Gap} away",
        "`Where` is a point, a part or a found symbol.",
        &[Way::generator("+--", 30, nearest_text)],
    ),
    super::tagging::TAGGED,
    super::tagging::READS,
    super::tagging::INSCRIBED,
    super::tagging::IN_TEXT,
    entry(
        "lettering(From, To, Height)",
        "a string of lettering {Height} high runs from {From} to {To}",
        "Found in the ink, at any angle and also where it touches a line. The points are at its foot.",
        &[Way::generator("---", 200, |scene, _, answers| {
            for line in scene.strings() {
                answers.push([
                    place(scene, line.start),
                    place(scene, line.end),
                    in_units(scene, line.height),
                ]);
            }
            Ok(())
        })],
    ),
    entry(
        "colour(Part, Colour)",
        "{Part} is {Colour}",
        "`black`, `grey`, `white`, `red`, `orange`, `yellow`, `green`, `cyan`, `blue` or `magenta`. In a picture, grey ink is `black`.",
        &Way::property(["--", "+-"], |scene, part| {
            commonest(scene, part, |origin| Some(origin.colour?.name().to_owned()))
        }),
    ),
    entry(
        "layer(Part, Layer)",
        "{Part} is on the layer {Layer}",
        "For DXF, PDF, and SVG with Inkscape's layers.",
        &Way::property(["--", "+-"], |scene, part| {
            commonest(scene, part, |origin| Some(origin.layer?.to_string()))
        }),
    ),
    entry(
        "width(Part, Width)",
        "{Part} is drawn with a pen {Width} wide",
        "For a line, an arc or a circle.",
        &Way::property(["--", "+-"], |scene, part| {
            Some(smallvec![in_units(scene, width(scene, part)?)])
        }),
    ),
    entry(
        "bold(Part)",
        "{Part} is drawn with a thick pen",
        "At least 1.5 times as wide as the thin strokes.",
        &Way::property(["-", "+"], |scene, part| {
            (width(scene, part)? >= BOLD * scene.pen()).then(Row::new)
        }),
    ),
    entry(
        "dashed_line(From, To, Style)",
        "a {Style} line runs from {From} to {To}",
        "`Style` is `dashed`, or `chain` for long and short dashes by turns.",
        &[Way::generator("---", 300, |scene, _, answers| {
            dashed(scene, answers, |curve| {
                curve.is_line().then(|| curve.ends().to_vec())
            })
        })],
    ),
    entry(
        "dashed_arc(From, Via, To, Style)",
        "a {Style} arc runs from {From} through {Via} to {To}",
        "",
        &[Way::generator("----", 300, |scene, _, answers| {
            dashed(scene, answers, |curve| {
                let [from, to] = curve.ends();
                (!curve.is_line() && !curve.is_circle()).then(|| vec![from, curve.middle(), to])
            })
        })],
    ),
    entry(
        "dashed_circle(Centre, Rim, Style)",
        "a {Style} circle about {Centre} passes through {Rim}",
        "",
        &[Way::generator("---", 300, |scene, _, answers| {
            dashed(scene, answers, |curve| match curve {
                Curve::Arc(arc) if arc.is_circle() => Some(vec![arc.centre, curve.ends()[0]]),
                _ => None,
            })
        })],
    ),
    entry(
        "hatched(TopLeft, BottomRight, Degrees, Spacing)",
        "the box from {TopLeft} to {BottomRight} is hatched at {Degrees}°, {Spacing} apart",
        "Five or more evenly spaced parallel lines. The degrees are clockwise from right, and under 180.",
        &[Way::generator("----", 300, |scene, _, answers| {
            for hatching in hatchings(scene.vectors(), scene.pen()) {
                let degrees =
                    Value::Number(rounded(hatching.way.atan2().to_degrees(), 0).rem_euclid(180.0));
                answers.push(
                    corners(scene, hatching.bounds)
                        .into_iter()
                        .chain([degrees, in_units(scene, hatching.spacing)]),
                );
            }
            Ok(())
        })],
    ),
    entry(
        "arrow_end(Base, Tip, Style)",
        "a {Style} arrowhead points from {Base} to {Tip}",
        "`Style` is `filled` or `open`. It lies at the end of a line or an arc.",
        &[Way::generator("---", 300, |scene, _, answers| {
            for head in arrowheads(scene.vectors(), scene.ink(), scene.pen()) {
                let style = Value::Word(if head.is_filled { "filled" } else { "open" });
                answers.push([place(scene, head.base), place(scene, head.tip), style]);
            }
            Ok(())
        })],
    ),
];

fn place(scene: &Scene, point: Point) -> Value {
    Value::Place(scene.traced(point))
}

fn corners(scene: &Scene, bounds: Rect) -> [Value; 2] {
    [bounds.origin(), Point::new(bounds.x1, bounds.y1)].map(|corner| place(scene, corner))
}

fn nearest_text(scene: &Scene, mut given: Given, answers: &mut Answers) -> Checked {
    let point = given.extent(scene)?.centre;
    let gaps = scene
        .notes
        .texts
        .iter()
        .map(|text| (text.place.gap_to(point), text));
    if let Some((gap, text)) = gaps.min_by(|one, other| one.0.total_cmp(&other.0)) {
        answers.push([Value::named(&text.text), in_units(scene, gap)]);
    }
    Ok(())
}

/// The word that `pick` gives for most of a part's ink, since crossings belong to two.
fn commonest(scene: &Scene, part: &Part, pick: fn(Origin) -> Option<String>) -> Option<Row> {
    let points = match part.curve {
        _ if part.kind == PartKind::Drawing => return None,
        Some(curve) => curve.samples(SAMPLES).map(|(point, _)| point).collect(),
        None if part.outline.is_point() => vec![part.centre],
        None => part.outline.beads(SAMPLES),
    };
    let mut votes = BTreeMap::<String, usize>::new();
    for point in points {
        if let Some(word) = pick(scene.notes.origins.at(point, part.slack.max(1.0))) {
            *votes.entry(word).or_default() += 1;
        }
    }
    let (word, _) = votes.into_iter().max_by_key(|&(_, count)| count)?;
    Some(smallvec![Value::named(&word)])
}

fn width(scene: &Scene, part: &Part) -> Option<f64> {
    let curve = part.curve?;
    let mut near = scene.strokes_near(curve.bounds());
    Some(
        near.find(|stroke| stroke.curve.at(0.0) == curve.at(0.0))?
            .width,
    )
}

/// Lists the dashed vectors that `points` describes.
fn dashed(
    scene: &Scene,
    answers: &mut Answers,
    points: fn(Curve) -> Option<Vec<Point>>,
) -> Checked {
    for vector in scene
        .vectors()
        .iter()
        .filter(|vector| vector.style != LineStyle::Continuous)
    {
        if let Some(points) = points(vector.curve) {
            answers.push(
                points
                    .into_iter()
                    .map(|point| place(scene, point))
                    .chain([Value::Word(vector.style.name())]),
            );
        }
    }
    Ok(())
}
