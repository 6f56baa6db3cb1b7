//! Joining the pieces that junctions and small gaps have cut a stroke into.

use kurbo::{Point, Vec2};

use crate::geometry::{distance, heading};
use crate::sketch::Stroke;

/// In sizes of the glyph: ends so near may be joined, and a shorter piece is only the blur of a junction.
pub const NEAR: f64 = 0.075;
const SCRAP: f64 = 0.045;
/// An end's direction is taken over so many points.
const SIGHT: usize = 4;
/// A gap of [`NEAR`] is as bad as a turn of so many radians.
const GAP_COST: f64 = 0.3;
/// Two loose ends join only if they turn by fewer radians, since parallel strokes end near each other too.
const MOST_LOOSE_TURN: f64 = 0.8;
/// So do two that meet at a stroke which runs on.
const MOST_TURN_AT_A_STROKE: f64 = 0.8;

/// An end of a stroke.
pub struct End {
    pub at: Point,
    pub outwards: Vec2,
    is_loose: bool,
}

pub fn ends(Stroke { points, loose }: &Stroke) -> [End; 2] {
    let last = points.len() - 1;
    [
        (0, last.min(SIGHT), loose[0]),
        (last, last.saturating_sub(SIGHT), loose[1]),
    ]
    .map(|(tip, root, is_loose)| End {
        at: points[tip],
        outwards: heading(points[root], points[tip]),
        is_loose,
    })
}

/// The strokes, with the straightest joins made first.
pub fn joined(mut strokes: Vec<Stroke>) -> Vec<Stroke> {
    strokes.retain(|one| one.loose == [true; 2] || one.length() > SCRAP);
    let mates = mates(&Vec::from_iter(strokes.iter().flat_map(ends)));
    let (mut chains, mut is_used) = (Vec::new(), vec![false; strokes.len()]);
    // What is left after the open chains is rings, which may start anywhere.
    let starts = (0..mates.len())
        .filter(|&end| mates[end].is_none())
        .chain(0..mates.len());
    for start in starts {
        let (mut points, mut next) = (Vec::new(), Some(start));
        while let Some(end) = next.filter(|end| !is_used[end / 2]) {
            is_used[end / 2] = true;
            let mut own = strokes[end / 2].points.clone();
            if end % 2 == 1 {
                own.reverse();
            }
            points.extend(own);
            next = mates[end ^ 1];
        }
        if let Some(&first) = points.first() {
            points.extend(next.map(|_| first));
            chains.push(Stroke {
                points,
                ..Stroke::default()
            });
        }
    }
    chains
}

/// The end that each end is joined to.
fn mates(ends: &[End]) -> Vec<Option<usize>> {
    let mut joins = Vec::new();
    for (at, one) in ends.iter().enumerate() {
        for (other_at, other) in ends.iter().enumerate().skip(at + 1) {
            let gap = distance(one.at, other.at);
            let turn = (-one.outwards.dot(other.outwards)).clamp(-1.0, 1.0).acos();
            if gap < NEAR && (turn < MOST_LOOSE_TURN || !(one.is_loose || other.is_loose)) {
                joins.push((turn + GAP_COST * gap / NEAR, turn, at, other_at));
            }
        }
    }
    joins.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (mut mates, mut joints) = (vec![None; ends.len()], Vec::new());
    for (_, turn, one, other) in joins {
        let is_passed = joints
            .iter()
            .any(|&joint| distance(joint, ends[one].at) < SCRAP);
        if mates[one].or(mates[other]).is_none() && (turn < MOST_TURN_AT_A_STROKE || !is_passed) {
            (mates[one], mates[other]) = (Some(other), Some(one));
            joints.push(ends[one].at);
        }
    }
    mates
}
