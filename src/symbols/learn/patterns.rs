//! Seeing several plain strokes as one thing: a zigzag, a coil, a row or an arrowhead.

use kurbo::Point;

use super::ends::{is_free, is_square};
use super::part::{Kind, Part, distance_to, marks_of, points_along};
use crate::ink::geometry::{Curve, Moments, angle_at, distance, heading, polygon};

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
            points
                .iter()
                .filter(|&&point| distance_to(other, point) > 0.45 * pen)
                .count()
                * 8
                <= points.len() + 16 * usize::from(is_line)
        })
}

fn ends(part: &Part) -> [Point; 2] {
    [part.points[0], part.points[part.points.len() - 1]]
}

/// Every path of two or more parts of one kind, end to end: its members and the points it passes.
fn paths(parts: &[Part], kind: Kind, play: f64) -> Vec<(Vec<usize>, Vec<Point>)> {
    let of_kind = || (0..parts.len()).filter(|&index| parts[index].is_plain(kind));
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
            let nearest = open.min_by(|one, other| {
                distance(one.1, points[last]).total_cmp(&distance(other.1, points[last]))
            });
            let Some((next, from, to)) =
                nearest.filter(|&(_, from, _)| distance(from, points[last]) <= play)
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
    let pairs = paths(parts, Kind::Stroke, 4.0 * pen)
        .into_iter()
        .filter(|(members, _)| members.len() == 2);
    let is_whole = |(_, points): &(Vec<usize>, Vec<Point>)| {
        Curve::line(points[0], points[2]).distance(points[1]) <= 0.3 * pen
            && parts
                .iter()
                .any(|part| part.distance(points[1]) <= 0.3 * pen)
    };
    pairs
        .filter(is_whole)
        .map(|(members, points)| (members, Part::new(Kind::Stroke, [points[0], points[2]])))
        .collect()
}

/// An arc that was traced in two pieces.
fn whole_arcs(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let mut arcs = Vec::new();
    for (first, arc) in parts
        .iter()
        .enumerate()
        .filter(|(_, part)| part.is_plain(Kind::Arc))
    {
        for (second, other) in parts
            .iter()
            .enumerate()
            .filter(|&(second, _)| second != first)
        {
            let points = points_along(&marks_of(&[arc.clone(), other.clone()]), pen);
            for (own, others) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let (joint, is_piece) = (
                    ends(arc)[own],
                    other.is_plain(Kind::Arc) || other.is_plain(Kind::Stroke),
                );
                if is_piece
                    && distance(joint, ends(other)[others]) <= 2.5 * pen
                    && let Some(circle) = Moments::from_iter(points.iter().copied()).circle()
                {
                    let whole = Curve::Arc(circle.between(
                        ends(arc)[1 - own],
                        joint,
                        ends(other)[1 - others],
                    ));
                    if points
                        .iter()
                        .all(|&point| whole.distance(point) <= 0.4 * pen)
                    {
                        arcs.push((vec![first, second], Part::along(whole)));
                    }
                }
            }
        }
    }
    arcs
}

/// The paths of three or four strokes that end where they began, each with its corners.
fn loops(parts: &[Part], pen: f64) -> impl Iterator<Item = (Vec<usize>, Vec<Point>)> + use<> {
    let paths = paths(parts, Kind::Stroke, pen).into_iter();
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
            [a, b, c, d] if distance(a.midpoint(c), b.midpoint(d)) > 0.4 * pen => return None,
            [a, b, c, d] if (distance(a, c) - distance(b, d)).abs() > pen => Kind::Parallelogram,
            [_, _, _, _] => Kind::Rectangle,
            _ => Kind::Triangle,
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
        let halves = [[a, b, tip], [c, d, tip]].map(|corners| Part::new(Kind::Triangle, corners));
        (one.distance(tip) + other.distance(tip) < 0.1 * pen).then_some((members, halves))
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
    let long = paths(parts, Kind::Stroke, 1.5 * pen)
        .into_iter()
        .filter(|(members, _)| members.len() >= 4);
    long.map(|(members, points)| {
        let zigzag = Part::new(
            Kind::Zigzag(members.len() - 1),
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
                Kind::Coil(turns),
                [
                    points[0],
                    last,
                    points[0].lerp(last, 0.5 / turns as f64) + rise,
                ],
            ),
        )
    };
    paths(parts, Kind::Arc, 2.5 * pen)
        .into_iter()
        .map(coil)
        .collect()
}

fn rows(parts: &[Part], pen: f64) -> Vec<Proposal> {
    let strokes: Vec<usize> = (0..parts.len())
        .filter(|&index| parts[index].is_plain(Kind::Stroke))
        .collect();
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
                    ) <= 0.7 * pen
            }) {
                members.push(next);
            }
            let is_close = pitch(&members).hypot() <= 2.5 * distance(from, to);
            // Three in a row are as likely the pins of a chip.
            if members.len() >= 4 && is_close && !are_pins(parts, &members, pen) {
                let last = from + pitch(&members) * (members.len() - 1) as f64;
                rows.push((
                    members.clone(),
                    Part::new(Kind::Row(members.len()), [from, to, last]),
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
    let mut heads = Vec::new();
    for (first, one) in parts
        .iter()
        .enumerate()
        .filter(|(_, part)| part.is_plain(Kind::Stroke))
    {
        for (second, other) in parts
            .iter()
            .enumerate()
            .take(first)
            .filter(|(_, part)| part.is_plain(Kind::Stroke))
        {
            for (own, others) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let (barb, other_barb) = (one.points[1 - own], other.points[1 - others]);
                let tip = one.points[own].midpoint(other.points[others]);
                let between = tip.lerp(barb.midpoint(other_barb), 0.9);
                let has_shaft = || {
                    parts
                        .iter()
                        .any(|part| part.is_straight() && part.distance(between) < 0.5 * pen)
                };
                if distance(one.points[own], other.points[others]) <= 1.5 * pen
                    && (0.75..1.33).contains(&(distance(barb, tip) / distance(other_barb, tip)))
                    && (0.5..2.0).contains(&angle_at(barb, tip, other_barb))
                    && has_shaft()
                    && is_free(parts, first, barb, pen)
                    && is_free(parts, second, other_barb, pen)
                {
                    heads.push((
                        vec![first, second],
                        Part::new(Kind::Arrowhead, [barb, tip, other_barb]),
                    ));
                }
            }
        }
    }
    heads
}
