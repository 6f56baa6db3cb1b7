//! The centre lines of a drawing's strokes, each as long as the ink allows.

use kurbo::Point;

use super::chains::skeleton_chains;
use super::grow::{WIDEST_IN_PENS, grow};
use super::morphology::skeleton;
use super::paint::paint;
use super::pieces::{Piece, bow, is_surely_round, pieces};
use super::section::{is_inked, section};
use super::{Stroke, tolerance};
use crate::bitmap::Bitmap;
use crate::geometry::Curve;

/// An arc that bows less may be only a skeleton's dip.
const DIP_IN_WIDTHS: f64 = 0.4;
/// In tolerances. An arc this rough is dropped, and one this rough leaves its ink to be traced as lines too.
const TOO_ROUGH: f64 = 0.5;
const DOUBTFULLY_ROUGH: f64 = 0.36;
/// A seed is grown only if more than one in so many of its points is not yet traced, or it would repeat a stroke.
const POINTS_A_FRESH_ONE: usize = 5;
/// A stroke this much wider than the one that it lies along is a bar on a wire, and no repeat.
const REPEAT_WIDTH_RATIO: f64 = 1.5;
/// A section this much wider than its stroke is at a junction.
const JUNCTION_WIDTH_RATIO: f64 = 1.3;

/// Traces `ink`. A bend that is neither surely round nor surely a corner gives both readings.
pub fn centre_lines(ink: &Bitmap, pen: f64, longest_break: f64) -> Vec<Stroke> {
    grown_strokes(ink, &chains_of(ink, pen), pen, longest_break)
}

/// The skeleton of all the ink that is thin enough to be strokes, in chains.
pub fn chains_of(ink: &Bitmap, pen: f64) -> Vec<Vec<Point>> {
    skeleton_chains(skeleton(ink, (WIDEST_IN_PENS * pen / 2.0) as usize + 2))
}

/// The strokes that the `chains` of the skeleton of `ink` lie on.
pub fn grown_strokes(
    ink: &Bitmap,
    chains: &[Vec<Point>],
    pen: f64,
    longest_break: f64,
) -> Vec<Stroke> {
    let tolerance = tolerance(pen);
    let mut seeds: Vec<Piece> = chains
        .iter()
        .flat_map(|chain| pieces(chain, tolerance))
        .collect();
    seeds.sort_by_key(|seed| std::cmp::Reverse(seed.points.len()));
    let (lines, arcs): (Vec<_>, Vec<_>) = seeds.into_iter().partition(|seed| seed.curve.is_line());

    let mut strokes = Vec::new();
    let mut traced = Bitmap::new(ink.width(), ink.height());
    for seed in arcs.iter().chain(&lines) {
        let fresh = seed
            .points
            .iter()
            .filter(|&&point| !is_inked(&traced, point))
            .count();
        if fresh * POINTS_A_FRESH_ONE <= seed.points.len() || (fresh as f64) < pen.max(2.0) {
            continue;
        }
        let Some(stroke) = grow(ink, seed.curve, pen, longest_break) else {
            continue;
        };
        let claims_ink = match stroke.curve {
            Curve::Line(_) => true,
            // A skeleton dips at each junction, and more so in a wide stroke.
            Curve::Arc(arc) if bow(&arc) < tolerance.max(DIP_IN_WIDTHS * stroke.width) => {
                continue;
            }
            Curve::Arc(arc) => match roughness(ink, &stroke) / tolerance {
                TOO_ROUGH.. => continue,
                DOUBTFULLY_ROUGH.. => false,
                _ => is_surely_round(&arc, tolerance),
            },
        };
        if claims_ink {
            paint(&mut traced, &stroke.curve, stroke.width + 0.5);
        }
        strokes.push(stroke);
    }
    without_repeats(strokes, tolerance)
}

/// The mean distance from a stroke's curve to the middle of its ink, junctions aside.
pub fn roughness(ink: &Bitmap, stroke: &Stroke) -> f64 {
    const CUTS: usize = 32;
    /// With fewer of them clear of junctions, nothing shows that the curve follows the ink.
    const FEWEST_CLEAR: usize = CUTS.div_ceil(3);
    let offsets = stroke.curve.samples(CUTS).filter_map(|(point, tangent)| {
        match section(
            ink,
            point,
            tangent.turn_90(),
            stroke.width,
            2.0 * stroke.width,
        ) {
            Some(cut) if cut.width() > JUNCTION_WIDTH_RATIO * stroke.width + 1.0 => None,
            Some(cut) => Some(cut.middle().abs()),
            None => Some(stroke.width),
        }
    });
    let (sum, count) = offsets.fold((0.0, 0), |(sum, count), offset| (sum + offset, count + 1));
    if count < FEWEST_CLEAR {
        f64::INFINITY
    } else {
        sum / count as f64
    }
}

/// Drops strokes that lie along a longer one of their kind, as two seeds of one stroke may give.
fn without_repeats(strokes: Vec<Stroke>, tolerance: f64) -> Vec<Stroke> {
    let index = super::index_of(&strokes, 0.0);
    let repeats = |(number, stroke): (usize, &Stroke)| {
        let [from, to] = stroke.curve.ends();
        index.touching(stroke.curve.bounds()).any(|other_number| {
            let other = &strokes[other_number];
            let along = |point| {
                other.curve.aside(point) <= tolerance
                    && other.curve.distance(point) <= tolerance + other.width
            };
            other.curve.is_line() == stroke.curve.is_line()
                && (other.curve.length(), number) > (stroke.curve.length(), other_number)
                && stroke.width < REPEAT_WIDTH_RATIO * other.width + 1.0
                && [from, stroke.curve.middle(), to].into_iter().all(along)
        })
    };
    strokes
        .iter()
        .enumerate()
        .filter(|&entry| !repeats(entry))
        .map(|(_, stroke)| *stroke)
        .collect()
}
