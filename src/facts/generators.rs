//! Predicates that list a drawing's primitives. Given all their points, most test the ink instead.

use kurbo::Point;
use petgraph::graph::NodeIndex;
use smallvec::smallvec;

use super::predicate::{Answers, Marks, Predicate, Way};
use super::value::{Checked, Given, Value};
use crate::ink::scene::{Corner, Mark, Scene, mark};

/// How far a listed corner may be from the angle, in degrees, and the ratio that were asked for.
const DEGREES_TOLERANCE: f64 = 14.0;
const RATIO_TOLERANCE: f64 = 1.45;

pub static GENERATORS: &[Predicate] = &[
    Predicate {
        call: "stroke(From, To)",
        phrase: "a straight stroke runs from {From} to {To}",
        doc: "It may be part of a longer stroke, or the edge of a thick part.",
        ways: &[
            Way::generator("--", 100, |scene, _, answers| {
                for from in scene.drawing().graph.node_indices() {
                    scene
                        .reached_from(from)
                        .into_iter()
                        .for_each(|to| list_nodes(scene, answers, [from, to]));
                }
                Ok(())
            }),
            Way::generator("+-", 10, other_ends),
            Way::generator("-+", 10, other_ends),
            Way::probe("++", 10),
        ],
        marks: Some(straight),
    },
    Predicate {
        call: "whole_stroke(From, To)",
        phrase: "a straight stroke runs from {From} to {To}",
        doc: "Lists each stroke from end to end only, so far fewer than `stroke` does. As a test it is the same.",
        ways: &[
            Way::generator("--", 40, |scene, _, answers| {
                list(scene, answers, scene.whole_strokes())
            }),
            Way::probe("++", 10),
        ],
        marks: Some(straight),
    },
    Predicate {
        call: "corner(One, Vertex, Other)",
        phrase: "strokes run from {Vertex} to {One} and to {Other}",
        doc: "The two are not in line. Each corner is listed in both orders.",
        ways: &[
            Way::generator("---", 200, |scene, _, answers| {
                list_corners(scene, answers, scene.corners())
            }),
            Way::generator("-+-", 20, |scene, mut given, answers| {
                let corners = scene
                    .vertex_at(given.place()?)
                    .into_iter()
                    .flat_map(|vertex| scene.corners_at(vertex));
                list(
                    scene,
                    answers,
                    corners.map(
                        |Corner {
                             nodes: [one, _, other],
                             ..
                         }| [scene.point(one), scene.point(other)],
                    ),
                )
            }),
            Way::probe("+++", 12),
        ],
        marks: Some(arms),
    },
    Predicate {
        call: "corner(One, Vertex, Other, Degrees, Ratio)",
        phrase: "strokes run from {Vertex} to {One} and to {Other}, {Degrees}° apart, the first {Ratio} times as long",
        doc: "Lists only corners of about that shape, through an index.",
        ways: &[Way::generator("---++", 50, |scene, mut given, answers| {
            let (degrees, ratio, corners) = (given.number()?, given.number()?, scene.corners());
            let first =
                corners.partition_point(|corner| f64::from(corner.ratio) < ratio / RATIO_TOLERANCE);
            let alike = corners[first..]
                .iter()
                .take_while(|corner| f64::from(corner.ratio) <= ratio * RATIO_TOLERANCE);
            list_corners(
                scene,
                answers,
                alike.filter(|corner| {
                    (f64::from(corner.degrees) - degrees).abs() <= DEGREES_TOLERANCE
                }),
            )
        })],
        marks: Some(arms),
    },
    Predicate {
        call: "arc(From, Via, To)",
        phrase: "an arc runs from {From} through {Via} to {To}",
        doc: "A listed arc has `Via` half way along.",
        ways: &[
            Way::generator("---", 30, |scene, _, answers| {
                list(scene, answers, scene.arcs())
            }),
            Way::probe("+++", 12),
        ],
        marks: Some(|mut given| {
            given
                .points()
                .map(|[from, via, to]| smallvec![Mark::Stroke(mark::bow(from, via, to))])
        }),
    },
    Predicate {
        call: "circle(Centre, Rim)",
        phrase: "a circle about {Centre} passes through {Rim}",
        doc: "A circle is listed once for each point where a stroke meets it. The edge of a disc is a circle too.",
        ways: &[
            Way::generator("--", 20, |scene, _, answers| {
                list(scene, answers, scene.circles().iter().copied())
            }),
            Way::probe("++", 8),
        ],
        marks: Some(|mut given| {
            let [centre, rim] = given.points()?;
            Ok(smallvec![Mark::Stroke(mark::circle(centre, rim))])
        }),
    },
    Predicate {
        call: "gap(One, Other)",
        phrase: "a line breaks off at {One} and carries on at {Other}",
        doc: "A part that sits in a wire leaves such a gap, whatever it looks like.",
        ways: &[Way::generator("--", 60, |scene, _, answers| {
            list(scene, answers, scene.gaps().iter().copied())
        })],
        marks: None,
    },
    Predicate {
        call: "abreast(One, Other)",
        phrase: "two parallel strokes end side by side, at {One} and {Other}",
        doc: "Only neighbours are listed. It gives a frame to a row of pins that nothing joins.",
        ways: &[Way::generator("--", 120, |scene, _, answers| {
            list(scene, answers, scene.ends_abreast())
        })],
        marks: None,
    },
    Predicate {
        call: "stub(End, Behind)",
        phrase: "a stroke comes from {Behind} and ends at {End}",
        doc: "Lists each end with points at a range of distances behind it. It gives a frame to a symbol \
              too small to be traced, at the price of trying every size.",
        ways: &[Way::generator("--", 300, |scene, _, answers| {
            scene
                .stubs()
                .for_each(|places| answers.push(places.map(Value::Place)));
            Ok(())
        })],
        marks: None,
    },
    Predicate {
        call: "tip(Centre, Tip)",
        phrase: "a fill about {Centre} stands out at {Tip}",
        doc: "Lists the few outermost points of each thick part. It gives a frame to a pictogram.",
        ways: &[Way::generator("--", 20, |scene, _, answers| {
            (scene.tips()).for_each(|places| answers.push(places.map(Value::Place)));
            Ok(())
        })],
        marks: None,
    },
    Predicate {
        call: "loose_end(Point)",
        phrase: "a stroke ends freely at {Point}",
        doc: "",
        ways: &[
            Way::generator("-", 40, |scene, _, answers| {
                list_vertices(scene, answers, |degree| degree == 1)
            }),
            Way::function("+", |scene, given, answers| {
                test_vertex(scene, given, answers, |degree| degree == 1)
            }),
        ],
        marks: None,
    },
    Predicate {
        call: "junction(Point)",
        phrase: "three or more stretches of stroke meet at {Point}",
        doc: "",
        ways: &[
            Way::generator("-", 40, |scene, _, answers| {
                list_vertices(scene, answers, |degree| degree > 2)
            }),
            Way::function("+", |scene, given, answers| {
                test_vertex(scene, given, answers, |degree| degree > 2)
            }),
        ],
        marks: None,
    },
    Predicate {
        call: "thick_part(TopLeft, BottomRight)",
        phrase: "a thick part fills the box from {TopLeft} to {BottomRight}",
        doc: "A fill, a wall or a dot: ink more than twice as wide as the pen.",
        ways: &[Way::generator("--", 20, |scene, _, answers| {
            list(
                scene,
                answers,
                scene
                    .drawing()
                    .thick_parts
                    .iter()
                    .map(|part| diagonal(part.bounds)),
            )
        })],
        marks: None,
    },
    Predicate {
        call: "word(TopLeft, BottomRight)",
        phrase: "lettering fills the box from {TopLeft} to {BottomRight}",
        doc: "Lettering gives no primitives, but probes see its ink.",
        ways: &[Way::generator("--", 20, |scene, _, answers| {
            list(
                scene,
                answers,
                scene.drawing().words.iter().copied().map(diagonal),
            )
        })],
        marks: None,
    },
];

fn diagonal(rect: kurbo::Rect) -> [Point; 2] {
    [rect.origin(), Point::new(rect.x1, rect.y1)]
}

fn straight(mut given: Given) -> Checked<Marks> {
    given
        .points()
        .map(|[from, to]| smallvec![Mark::stroke(from, to)])
}

fn arms(mut given: Given) -> Checked<Marks> {
    let [one, vertex, other] = given.points()?;
    Ok(smallvec![
        Mark::stroke(vertex, one),
        Mark::stroke(vertex, other)
    ])
}

fn list<const N: usize>(
    scene: &Scene,
    answers: &mut Answers,
    rows: impl IntoIterator<Item = [Point; N]>,
) -> Checked {
    rows.into_iter()
        .for_each(|row| answers.push(row.map(|point| Value::Place(scene.traced(point)))));
    Ok(())
}

fn list_nodes<const N: usize>(scene: &Scene, answers: &mut Answers, nodes: [NodeIndex; N]) {
    answers.push(nodes.map(|node| Value::Place(scene.traced(scene.point(node)))));
}

fn list_corners<'a>(
    scene: &Scene,
    answers: &mut Answers,
    corners: impl IntoIterator<Item = &'a Corner>,
) -> Checked {
    list(
        scene,
        answers,
        corners
            .into_iter()
            .map(|corner| corner.nodes.map(|node| scene.point(node))),
    )
}

fn other_ends(scene: &Scene, mut given: Given, answers: &mut Answers) -> Checked {
    let ends = scene
        .vertex_at(given.place()?)
        .into_iter()
        .flat_map(|node| scene.reached_from(node));
    list(scene, answers, ends.map(|node| [scene.point(node)]))
}

fn list_vertices(scene: &Scene, answers: &mut Answers, wanted: fn(usize) -> bool) -> Checked {
    let nodes = scene
        .drawing()
        .graph
        .node_indices()
        .filter(|&node| wanted(scene.degree(node)));
    list(scene, answers, nodes.map(|node| [scene.point(node)]))
}

fn test_vertex(
    scene: &Scene,
    mut given: Given,
    answers: &mut Answers,
    wanted: fn(usize) -> bool,
) -> Checked {
    answers.succeed_if(
        scene
            .vertex_at(given.place()?)
            .is_some_and(|node| wanted(scene.degree(node))),
    );
    Ok(())
}
