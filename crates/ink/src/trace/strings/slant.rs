//! The direction of a row of letters, from the lines on which their heads and feet lie.
//!
//! Their centres would not do: a capital at one end and a tail at the other tilt a level word.

use kurbo::{Rect, Vec2};

use super::run::extent;
use crate::trace::Component;

/// Directions are tried this many degrees apart, and so many of them to each side.
const STEP: f64 = 0.25;
const STEPS: i32 = 64;
/// So many letters, spread along a row, show its direction.
const MOST_LETTERS: usize = 16;
/// Most lettering is upright, so a slant must line letters up this many times as well, beyond what chance gives.
const SLANT_GAIN: f64 = 1.3;
/// Some slant lines up any one pair.
const CHANCE_PAIRS: f64 = 1.0;
/// In degrees. A steeper row reads upward, on a scan that is crooked.
const STEEPEST_DOWNWARD: f64 = 85.0;
/// Round letters overshoot a line by less than this share of their height, and edges stray by so many pixels.
const OVERSHOOT: f64 = 0.06;
const RAGGED: f64 = 1.5;

/// How far the head or foot of a letter of this `height` may be off its line.
pub fn tolerance(height: f64) -> f64 {
    OVERSHOOT * height + RAGGED
}

/// The direction near `way` in which the members line up best, or an upright one that does about as well.
pub fn trued(way: Vec2, members: &[usize], pieces: &[Component]) -> Vec2 {
    let boxes = |way: Vec2| -> Vec<Rect> {
        let some = members.iter().step_by(members.len().div_ceil(MOST_LETTERS));
        some.map(|&member| extent(&pieces[member], way)).collect()
    };
    let upright = match way.x.abs() > way.y.abs() {
        true => Vec2::new(1.0, 0.0),
        false => Vec2::new(0.0, -1.0),
    };
    let own = boxes(way);
    // The least turn comes last, and so wins a tie.
    let turns = (0..=STEPS).rev().flat_map(|step| [step, -step]);
    let (_, turn) = turns
        .map(|step| (f64::from(step) * STEP).to_radians())
        .map(|turn| (alignment(&own, turn.tan()), turn))
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .unwrap_or_default();
    let best = Vec2::from_angle(way.atan2() + turn);
    let is_downward = best.atan2().to_degrees() > STEEPEST_DOWNWARD;
    let best = if is_downward { -best } else { best };
    if alignment(&boxes(best), 0.0) - CHANCE_PAIRS <= SLANT_GAIN * alignment(&boxes(upright), 0.0) {
        upright
    } else {
        best
    }
}

/// About how many pairs of heads, and of feet, lie on a line of this `slope`.
fn alignment(letters: &[Rect], slope: f64) -> f64 {
    let mut sum = 0.0;
    for (number, one) in letters.iter().enumerate() {
        for other in &letters[..number] {
            let drop = slope * (one.center().x - other.center().x);
            let tolerance = tolerance(one.height().min(other.height()));
            for apart in [one.y0 - other.y0, one.y1 - other.y1] {
                sum += (1.0 - ((apart - drop) / tolerance).powi(2)).max(0.0);
            }
        }
    }
    sum
}
