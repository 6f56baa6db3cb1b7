//! Topological and metric relations between two parts.

use kurbo::{Point, Rect, Vec2};

use super::Part;
use crate::geometry::{Curve, distance, heading};

/// What counts as near is between these many pen widths, however small or large the parts.
const NEAR_IN_PENS: (f64, f64) = (4.0, 30.0);
/// Lines within this angle, in radians, of being parallel or square are so.
const ANGLE_TOLERANCE: f64 = 0.03;
/// Chains that touch within this many slacks of an end meet, and do not cross.
const END_IN_SLACKS: f64 = 3.0;

/// How one part lies to another. Exactly one holds of each pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Disjoint,
    Meet,
    Overlap,
    Cover,
    CoveredBy,
    Contain,
    Inside,
    Equal,
}

/// How `one` lies to `other`. Outlines that are within their slack of each other touch.
pub fn topology(one: &Part, other: &Part) -> Topology {
    if !outlines_touch(one, other) {
        return match (holds_start(other, one), holds_start(one, other)) {
            (true, _) => Topology::Inside,
            (_, true) => Topology::Contain,
            _ => Topology::Disjoint,
        };
    }
    // A point or a chain that keeps to a region's rim shares nothing with its interior.
    let is_covered = |inner: &Part, outer: &Part| {
        !inner.outline.is_point()
            && (inner.outline.is_closed() == outer.outline.is_closed() || enters(inner, outer))
    };
    match (stays_in(one, other), stays_in(other, one)) {
        (true, true) => Topology::Equal,
        (true, false) if is_covered(one, other) => Topology::CoveredBy,
        (false, true) if is_covered(other, one) => Topology::Cover,
        (false, false) if enters(one, other) || enters(other, one) || cross(one, other) => {
            Topology::Overlap
        }
        _ => Topology::Meet,
    }
}

/// A quick way to learn whether the topology is [`Topology::Inside`].
pub fn is_inside(inner: &Part, outer: &Part) -> bool {
    holds_start(outer, inner) && !outlines_touch(inner, outer)
}

/// Whether all of `inner` lies in `outer` or on its outline.
pub fn stays_in(inner: &Part, outer: &Part) -> bool {
    let (slack, bounds) = (slack(inner, outer), inner.outline.bounds());
    let is_in = |point| outer.outline.surrounds(point) || outer.outline.passes(point, slack);
    let room = outer.outline.bounds().inflate(slack, slack);
    room.contains_rect(bounds) && samples(inner, bounds, slack).all(is_in)
}

/// The width of the paper between two parts, if it is at most `reach`.
pub fn gap(one: &Part, other: &Part, reach: f64) -> Option<f64> {
    if holds_start(one, other) || holds_start(other, one) {
        return Some(0.0);
    }
    one.outline.gap(&other.outline, reach)
}

/// Nothing is near `part` that is farther off than this.
pub fn near_reach(part: &Part, pen: f64) -> f64 {
    (part.span() / 2.0).clamp(NEAR_IN_PENS.0 * pen, NEAR_IN_PENS.1 * pen)
}

pub fn are_near(one: &Part, other: &Part, pen: f64) -> bool {
    gap(one, other, near_reach(one, pen).min(near_reach(other, pen))).is_some()
}

pub fn are_parallel(one: &Part, other: &Part) -> bool {
    lines_agree(one, other, Vec2::cross)
}

pub fn are_perpendicular(one: &Part, other: &Part) -> bool {
    lines_agree(one, other, Vec2::dot)
}

/// Whether both are lines, and the `product` of their headings is next to nothing.
fn lines_agree(one: &Part, other: &Part, product: fn(Vec2, Vec2) -> f64) -> bool {
    let (Some(Curve::Line(one)), Some(Curve::Line(other))) = (one.curve, other.curve) else {
        return false;
    };
    // Either end of a traced line may be half a pixel aside.
    let doubt = 1.0 / distance(one.p0, one.p1).min(distance(other.p0, other.p1));
    product(heading(one.p0, one.p1), heading(other.p0, other.p1)).abs() <= ANGLE_TOLERANCE + doubt
}

fn slack(one: &Part, other: &Part) -> f64 {
    one.slack.max(other.slack)
}

fn outlines_touch(one: &Part, other: &Part) -> bool {
    one.outline.gap(&other.outline, slack(one, other)).is_some()
}

fn holds_start(outer: &Part, inner: &Part) -> bool {
    outer.outline.surrounds(inner.outline.points()[0])
}

/// Points at most `spacing` apart on those sides of `part` that come near `area`.
fn samples(part: &Part, area: Rect, spacing: f64) -> impl Iterator<Item = Point> + '_ {
    part.outline.sides_near(area).flat_map(move |[from, to]| {
        let steps = (distance(from, to) / spacing) as usize + 1;
        (0..=steps).map(move |step| from.lerp(to, step as f64 / steps as f64))
    })
}

/// Whether the outline of `visitor` passes through the interior of `region`.
fn enters(visitor: &Part, region: &Part) -> bool {
    let (slack, outline) = (slack(visitor, region), &region.outline);
    outline.is_closed()
        && samples(visitor, outline.bounds(), slack)
            .any(|point| outline.surrounds(point) && !outline.passes(point, slack))
}

/// Whether two chains touch away from their ends.
fn cross(one: &Part, other: &Part) -> bool {
    let slack = slack(one, other);
    let is_past_ends = |point: Point, part: &Part| {
        let points = part.outline.points();
        let ends = [points[0], points[points.len() - 1]];
        !part.outline.is_closed()
            && ends
                .iter()
                .all(|&end| distance(end, point) > END_IN_SLACKS * slack)
    };
    samples(one, other.outline.bounds().inflate(slack, slack), slack).any(|point| {
        is_past_ends(point, one) && is_past_ends(point, other) && other.outline.passes(point, slack)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Topology::*;
    use super::*;
    use crate::scene::{Outline, PartKind};

    fn square(x: f64, y: f64, side: f64) -> Part {
        let corners = [(x, y), (x + side, y), (x + side, y + side), (x, y + side)];
        Part::new(
            PartKind::Figure,
            Outline::closed(corners.map(Point::from).to_vec()),
            1.0,
        )
    }

    fn chain(points: &[(f64, f64)]) -> Part {
        let points = points.iter().copied().map(Point::from).collect();
        Part::new(PartKind::Line, Outline::open(points), 1.0)
    }

    #[test]
    fn regions_chains_and_points_have_their_textbook_relations() {
        let cases = [
            (square(50.0, 0.0, 10.0), Disjoint),
            (square(40.0, 10.0, 10.0), Meet),
            (square(35.0, 10.0, 10.0), Overlap),
            (square(30.0, 10.0, 10.0), CoveredBy),
            (square(10.0, 10.0, 10.0), Inside),
            (square(0.5, 0.0, 40.0), Equal),
            (square(0.0, 0.0, 60.0), Cover),
            (square(-9.0, -9.0, 60.0), Contain),
            (chain(&[(-90.0, 9.0), (90.0, 9.0)]), Overlap),
            (chain(&[(0.0, 9.0), (40.0, 9.0)]), CoveredBy),
            (chain(&[(0.0, 0.0), (30.0, 0.0)]), Meet),
            (chain(&[(40.0, 9.0)]), Meet),
            (chain(&[(30.0, 9.0)]), Inside),
        ];
        for (part, wanted) in cases {
            assert_eq!(topology(&part, &square(0.0, 0.0, 40.0)), wanted, "{part:?}");
        }
        let wire = chain(&[(0.0, 0.0), (40.0, 0.0)]);
        assert_eq!(topology(&chain(&[(9.0, -9.0), (9.0, 9.0)]), &wire), Overlap);
        assert_eq!(topology(&chain(&[(9.0, 0.0), (9.0, 9.0)]), &wire), Meet);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_relation_seen_from_the_other_part_is_its_converse(x in -3..8, y in -3..8, side in 1..9) {
            let [x, y, side] = [x, y, side].map(|steps| 10.0 * f64::from(steps));
            let (one, other) = (square(x, y, side), square(0.0, 0.0, 40.0));
            let converse = match topology(&one, &other) {
                Cover => CoveredBy,
                CoveredBy => Cover,
                Contain => Inside,
                Inside => Contain,
                symmetric => symmetric,
            };

            prop_assert_eq!(topology(&other, &one), converse);
            prop_assert_eq!(is_inside(&other, &one), converse == Inside);
            prop_assert_eq!(gap(&one, &other, 1.0).is_none(), converse == Disjoint);
        }
    }
}
