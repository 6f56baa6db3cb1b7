//! Seeing several plain strokes as one thing: a zigzag, a coil, a row or an arrowhead.

use std::ops::Range;

use kurbo::Point;

use super::ends::{is_free, is_square};
use super::part::{Part, ShapeKind, marks_of, points_along};
use crate::ink::geometry::{Curve, Moments, angle_at, distance, heading, least, polygon};

/// A pattern is its members' ink if all but one in so many points of either lie within this many pens of the other.
const STRAY_ONE_IN: usize = 8;
const SAME_INK_IN_PENS: f64 = 0.45;
/// A whole line may have so many more stray points, where it passes through a fill.
const HIDDEN_POINTS: usize = 2;

// These are in pens.
/// The tip of a fill hides this much of a stroke, whose halves then keep this close to one line.
const HIDDEN_BY_A_TIP: f64 = 4.0;
const IN_LINE: f64 = 0.3;
/// Arcs run together where they meet, so their traced ends lie this far apart. Those of a sharp corner lie this far.
const ARC_JOINT: f64 = 2.5;
const SHARP_JOINT: f64 = 1.5;
/// The pieces of one arc keep this close to its circle.
const ON_THE_ARC: f64 = 0.4;
/// The middles of a parallelogram's diagonals are this close.
const SAME_MIDDLE: f64 = 0.4;
/// The lines of a bow tie cross between their ends, but for this much.
const BETWEEN_THE_ENDS: f64 = 0.1;
/// A stroke of a row lies this close to where the pitch puts it.
const IN_STEP: f64 = 0.7;

/// A zigzag has so many strokes, and so has a row: three in a row are as likely the pins of a chip.
const FEWEST_REPEATS: usize = 4;
/// Strokes that stand more than this many lengths apart are not seen as a row.
const WIDEST_PITCH: f64 = 2.5;
/// The barbs of an arrowhead have lengths in these ratios, and these many radians between them.
const BARB_RATIOS: Range<f64> = 0.75..1.33;
const BARB_ANGLES: Range<f64> = 0.5..2.0;
/// Its shaft is sought this share of the way from its tip to its back, where the barbs are clear of it.
const SHAFT_AT: f64 = 0.9;
/// Which end of one part meets which of another.
const JOINTS: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

/// Replaces the parts that make a pattern by the pattern.
pub fn gather_patterns(parts: &mut Vec<Part>, pen: f64) {
    name_bow_ties(parts, pen);
    for propose in [
        whole_lines,
        whole_arcs,
        outlines,
        zigzags,
        coils,
        rows,
        arrowheads,
    ] {
        while let Some((members, pattern)) = propose(parts, pen)
            .into_iter()
            .filter(|(members, pattern)| stands_for(pattern, members, parts, pen))
            .min_by_key(|(members, _)| std::cmp::Reverse(members.len()))
        {
            replace(parts, &members, [pattern]);
        }
    }
}

/// A pattern, and the positions of the parts that it would replace.
type Proposal = (Vec<usize>, Part);

/// Whether the pattern and its members are the same ink.
fn stands_for(pattern: &Part, members: &[usize], parts: &[Part], pen: f64) -> bool {
    let members = marks_of(
        &members
            .iter()
            .map(|&member| parts[member].clone())
            .collect::<Vec<_>>(),
    );
    let (is_line, pattern) = (pattern.is_straight(), pattern.marks());
    [(&members, &pattern), (&pattern, &members)]
        .into_iter()
        .all(|(one, other)| {
            let points = points_along(one, pen);
            let is_stray = |&&point: &&Point| {
                other
                    .iter()
                    .all(|mark| mark.distance(point) > SAME_INK_IN_PENS * pen)
            };
            let allowed = points.len() / STRAY_ONE_IN + HIDDEN_POINTS * usize::from(is_line);
            points.iter().filter(is_stray).nth(allowed).is_none()
        })
}

fn ends(part: &Part) -> [Point; 2] {
    [part.points[0], part.points[part.points.len() - 1]]
}

/// The positions of the parts of one kind that are drawn with the common pen.
fn plain(parts: &[Part], kind: ShapeKind) -> impl Iterator<Item = usize> {
    (0..parts.len()).filter(move |&index| parts[index].is_plain(kind))
}

/// Every path of two or more parts of one kind, end to end: its members and the points it passes.
fn paths(parts: &[Part], kind: ShapeKind, tolerance: f64) -> Vec<(Vec<usize>, Vec<Point>)> {
    let of_kind = || plain(parts, kind);
    let both_ways = |index: usize| {
        let [from, to] = ends(&parts[index]);
        [(index, from, to), (index, to, from)]
    };
    let mut paths = Vec::new();
    for (first, from, to) in of_kind().flat_map(both_ways) {
        let (mut members, mut points) = (vec![first], vec![from, to]);
        loop {
            let last = points.len() - 1;
            let open = of_kind()
                .filter(|index| !members.contains(index))
                .flat_map(both_ways);
            let nearest = least(open, |&(_, from, _)| distance(from, points[last]));
            let Some((next, from, to)) =
                nearest.filter(|&(_, from, _)| distance(from, points[last]) <= tolerance)
            else {
                break;
            };
            points[last] = points[last].midpoint(from);
            members.push(next);
            points.push(to);
            paths.push((members.clone(), points.clone()));
        }
    }
    paths
}

/// A stroke that the tip of a fill cut in two.
fn whole_lines(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let pairs = paths(parts, ShapeKind::Stroke, HIDDEN_BY_A_TIP * pen)
        .into_iter()
        .filter(|(members, _)| members.len() == 2);
    let is_whole = |(_, points): &(Vec<usize>, Vec<Point>)| {
        Curve::line(points[0], points[2]).distance(points[1]) <= IN_LINE * pen
            && parts
                .iter()
                .any(|part| part.distance(points[1]) <= IN_LINE * pen)
    };
    pairs
        .filter(is_whole)
        .map(|(members, points)| {
            (
                members,
                Part::new(ShapeKind::Stroke, [points[0], points[2]]),
            )
        })
        .collect()
}

/// An arc that was traced in two pieces.
fn whole_arcs(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let is_piece = |part: &Part| part.is_plain(ShapeKind::Arc) || part.is_plain(ShapeKind::Stroke);
    let mut arcs = Vec::new();
    for first in plain(parts, ShapeKind::Arc) {
        for second in (0..parts.len()).filter(|&at| at != first && is_piece(&parts[at])) {
            let wholes = JOINTS.map(|joint| whole_arc(&parts[first], &parts[second], joint, pen));
            arcs.extend((wholes.into_iter().flatten()).map(|whole| (vec![first, second], whole)));
        }
    }
    arcs
}

fn whole_arc(arc: &Part, other: &Part, (own, others): (usize, usize), pen: f64) -> Option<Part> {
    let joint = ends(arc)[own];
    (distance(joint, ends(other)[others]) <= ARC_JOINT * pen).then_some(())?;
    let points = points_along(&marks_of(&[arc.clone(), other.clone()]), pen);
    let circle = Moments::from_iter(points.iter().copied()).circle()?;
    let whole = Curve::Arc(circle.between(ends(arc)[1 - own], joint, ends(other)[1 - others]));
    let is_on = |&point: &Point| whole.distance(point) <= ON_THE_ARC * pen;
    points.iter().all(is_on).then(|| Part::along(whole))
}

/// The paths of three or four strokes that end where they began, each with its corners.
fn loops(parts: &[Part], pen: f64) -> impl Iterator<Item = (Vec<usize>, Vec<Point>)> + use<> {
    let paths = paths(parts, ShapeKind::Stroke, pen).into_iter();
    paths.filter_map(move |(members, mut points)| {
        let last = points.pop()?;
        let is_closed = (3..=4).contains(&members.len()) && distance(last, points[0]) <= pen;
        points[0] = points[0].midpoint(last);
        is_closed.then_some((members, points))
    })
}

fn outlines(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let clockwise = loops(parts, pen).filter(|(_, corners)| polygon::signed_area(corners) > 0.0);
    let named = clockwise.filter_map(|(members, corners)| {
        let kind = match corners[..] {
            [a, b, c, d] if distance(a.midpoint(c), b.midpoint(d)) > SAME_MIDDLE * pen => {
                return None;
            }
            [a, b, c, d] if (distance(a, c) - distance(b, d)).abs() > pen => {
                ShapeKind::Parallelogram
            }
            [_, _, _, _] => ShapeKind::Rectangle,
            _ => ShapeKind::Triangle,
        };
        Some((members, Part::new(kind, corners)))
    });
    named.collect()
}

/// A loop of four strokes that crosses itself is two triangles, tip to tip.
fn name_bow_ties(parts: &mut Vec<Part>, pen: f64) {
    let crossed = |(members, corners): (Vec<usize>, Vec<Point>)| {
        let &[a, b, c, d] = &corners[..] else {
            return None;
        };
        let (one, other) = (Curve::line(b, c), Curve::line(d, a));
        let tip = *one.crossings(&other).first()?;
        let halves =
            [[a, b, tip], [c, d, tip]].map(|corners| Part::new(ShapeKind::Triangle, corners));
        (one.distance(tip) + other.distance(tip) < BETWEEN_THE_ENDS * pen)
            .then_some((members, halves))
    };
    while let Some((members, halves)) = { loops(parts, pen).find_map(crossed) } {
        replace(parts, &members, halves);
    }
}

fn replace(parts: &mut Vec<Part>, members: &[usize], new: impl IntoIterator<Item = Part>) {
    let kept = std::mem::take(parts).into_iter().enumerate();
    parts.extend(
        kept.filter(|(index, _)| !members.contains(index))
            .map(|(_, part)| part)
            .chain(new),
    );
}

fn zigzags(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let long = paths(parts, ShapeKind::Stroke, SHARP_JOINT * pen)
        .into_iter()
        .filter(|(members, _)| members.len() >= FEWEST_REPEATS);
    long.map(|(members, points)| {
        let zigzag = Part::new(
            ShapeKind::Zigzag(members.len() - 1),
            [points[0], points[members.len()], points[1]],
        );
        (members, zigzag)
    })
    .collect()
}

fn coils(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let coil = |(members, points): (Vec<usize>, Vec<Point>)| {
        let (turns, last) = (members.len(), points[members.len()]);
        let axis = Curve::line(points[0], last);
        let crest = parts[members[0]].points[1];
        let rise = crest - axis.at(axis.along(crest)).0;
        (
            members,
            Part::new(
                ShapeKind::Coil(turns),
                [
                    points[0],
                    last,
                    points[0].lerp(last, 0.5 / turns as f64) + rise,
                ],
            ),
        )
    };
    paths(parts, ShapeKind::Arc, ARC_JOINT * pen)
        .into_iter()
        .map(coil)
        .collect()
}

fn rows(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let strokes: Vec<usize> = plain(parts, ShapeKind::Stroke).collect();
    let middle = |index: usize| parts[index].line().middle();
    let mut rows = Vec::new();
    for &first in &strokes {
        let [from, to] = ends(&parts[first]);
        let is_alike = |&other: &usize| {
            let [other_from, other_to] = ends(&parts[other]);
            [1.0, -1.0]
                .iter()
                .any(|sign| ((other_to - other_from) * *sign - (to - from)).hypot() <= pen)
        };
        let alike: Vec<usize> = strokes.iter().copied().filter(is_alike).collect();
        for &second in alike.iter().filter(|&&second| second != first) {
            let mut members = vec![first, second];
            let pitch = |members: &[usize]| {
                (middle(members[members.len() - 1]) - middle(first)) / (members.len() - 1) as f64
            };
            while let Some(&next) = alike.iter().find(|&&next| {
                !members.contains(&next)
                    && distance(
                        middle(next),
                        middle(first) + pitch(&members) * members.len() as f64,
                    ) <= IN_STEP * pen
            }) {
                members.push(next);
            }
            let is_close = pitch(&members).hypot() <= WIDEST_PITCH * distance(from, to);
            if members.len() >= FEWEST_REPEATS && is_close && !are_pins(parts, &members, pen) {
                let last = from + pitch(&members) * (members.len() - 1) as f64;
                rows.push((
                    members.clone(),
                    Part::new(ShapeKind::Row(members.len()), [from, to, last]),
                ));
            }
        }
    }
    rows
}

/// Whether each of these strokes stands square on something, with one end free, as a connector's pins do.
fn are_pins(parts: &[Part], members: &[usize], pen: f64) -> bool {
    members.iter().all(|&member| {
        let [from, to] = ends(&parts[member]);
        is_square(heading(from, to))
            && is_free(parts, member, from, pen) != is_free(parts, member, to, pen)
    })
}

fn arrowheads(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let head = |first: usize, second: usize, (own, others): (usize, usize)| {
        let (one, other) = (&parts[first].points, &parts[second].points);
        let (barb, other_barb) = (one[1 - own], other[1 - others]);
        let tip = one[own].midpoint(other[others]);
        let between = tip.lerp(barb.midpoint(other_barb), SHAFT_AT);
        let is_shaft = |part: &Part| part.is_straight() && part.distance(between) < pen / 2.0;
        let is_head = distance(one[own], other[others]) <= SHARP_JOINT * pen
            && BARB_RATIOS.contains(&(distance(barb, tip) / distance(other_barb, tip)))
            && BARB_ANGLES.contains(&angle_at(barb, tip, other_barb))
            && parts.iter().any(is_shaft)
            && is_free(parts, first, barb, pen)
            && is_free(parts, second, other_barb, pen);
        let points = [barb, tip, other_barb];
        is_head.then(|| (vec![first, second], Part::new(ShapeKind::Arrowhead, points)))
    };
    let pairs = plain(parts, ShapeKind::Stroke).flat_map(|first| {
        plain(&parts[..first], ShapeKind::Stroke).map(move |second| (first, second))
    });
    let heads = pairs.flat_map(|(first, second)| JOINTS.map(|joint| head(first, second, joint)));
    heads.flatten().collect()
}
