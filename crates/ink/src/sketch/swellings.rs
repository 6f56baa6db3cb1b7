//! Where strokes are wider than most, and where they taper. That is all that a skeleton keeps of an arrowhead.

use std::f64::consts::FRAC_1_SQRT_2;

use kurbo::{Line, Point, Vec2};

use super::{Blob, Stroke};
use crate::bitmap::Bitmap;
use crate::geometry::{distance, heading, quantile};

/// A stroke is swollen when it is this many times the usual width.
const SWOLLEN: f64 = 1.15;
/// The usual width is that which this share of the strokes stay under.
const USUAL: f64 = 0.4;
/// Thick ink is this many times as long slantwise as it is wide.
const SLANTWISE: f64 = 1.2;
/// A taper runs into a stroke of at least this share of the usual width, and counts no more from this slope.
const THINNEST: f64 = 0.7;
const FULL_TAPER: f64 = 0.7;
/// A width that changes faster than this along a stroke is that of a crossing, not of a taper.
const STEEPEST: f64 = 2.0;
/// In pixels. A taper is measured over half the usual width each way, but over less it would be only rounding.
const LEAST_SPAN: f64 = 1.5;
/// Ink is thick where it is this many pens deep. It is sounded from this many pixels within its edge.
const THICK: f64 = 1.8;
const WITHIN: f64 = 1.5;
/// The slope of the two soundings beside the straight one.
const ASIDE: f64 = 0.6;
/// The ink is felt for in steps of this many pixels, and no more of them than this each way.
const STEP: f64 = 0.7;
const MOST_STEPS: u32 = 57;

/// The length of the ink through `at`, along `way`.
fn chord(ink: &Bitmap, at: Point, way: Vec2) -> f64 {
    let reach = |way: Vec2| {
        let is_inked = |&step: &u32| {
            let at = at + way * (STEP * f64::from(step));
            ink.get(at.x.floor() as i32, at.y.floor() as i32)
        };
        (1..MOST_STEPS).take_while(is_inked).count() as f64
    };
    STEP * (1.0 + reach(way) + reach(-way))
}

/// The steps of an outline that have thick ink to their right.
pub fn thick_edges(ink: &Bitmap, outline: &[Point], pen: f64) -> Vec<Line> {
    let is_thick = |edge: &Line| {
        let along = heading(edge.p0, edge.p1);
        let start = edge.midpoint() + along.turn_90() * WITHIN;
        // Opposite a junction the ink is deep one way only, so two soundings of three must agree.
        let ways = [0.0, ASIDE, -ASIDE].map(|aside| (along.turn_90() + along * aside).normalize());
        ways.into_iter()
            .filter(|&way| chord(ink, start, way) > THICK * pen)
            .nth(1)
            .is_some()
    };
    let steps = outline.windows(2).filter(|step| step[0] != step[1]);
    steps
        .map(|step| Line::new(step[0], step[1]))
        .filter(is_thick)
        .collect()
}

/// The ink across one point of a stroke.
struct Section {
    centre: Point,
    way: Vec2,
    /// The length of stroke that it stands for.
    step: f64,
    width: f64,
}

fn sections(ink: &Bitmap, points: &[Point]) -> impl Iterator<Item = Section> {
    (1..points.len()).map(|at| {
        let (centre, last) = (points[at], points.len() - 1);
        let way = heading(points[at.saturating_sub(2)], points[(at + 2).min(last)]);
        Section {
            centre,
            way,
            step: distance(points[at - 1], centre),
            width: chord(ink, centre, way.turn_90()),
        }
    })
}

/// The spare ink along `strokes`, and their tapers.
pub fn swellings(ink: &Bitmap, strokes: &[Stroke]) -> (Vec<Blob>, Vec<Line>) {
    let sections: Vec<Section> = strokes
        .iter()
        .flat_map(|stroke| sections(ink, &stroke.points))
        .collect();
    let mut widths: Vec<f64> = sections.iter().map(|section| section.width).collect();
    let usual = quantile(&mut widths, USUAL).unwrap_or(1.0);
    let (least, span) = (SWOLLEN * usual + STEP, (usual / 2.0).max(LEAST_SPAN));
    let (mut fills, mut wedges) = (Vec::new(), Vec::new());
    for section in sections.into_iter().filter(|section| section.width > least) {
        let Section {
            centre,
            way,
            step,
            width,
        } = section;
        let side = way.turn_90();
        // A crossing is wide only straight across.
        let [one, other] =
            [way + side, way - side].map(|slant| chord(ink, centre, slant * FRAC_1_SQRT_2));
        let spare = width.min(one.min(other) / SLANTWISE) - least;
        if spare > 0.0 {
            fills.push(Blob {
                centre,
                area: spare * step,
            });
        }
        let [behind, ahead] = [-span, span].map(|along| chord(ink, centre + way * along, side));
        let (before, after) = ((behind - width) / span, (width - ahead) / span);
        if before * after > 0.0
            && before.abs().max(after.abs()) < STEEPEST
            && behind.min(ahead) > THINNEST * usual
        {
            let taper = before
                .abs()
                .min(after.abs())
                .min(FULL_TAPER)
                .copysign(before);
            wedges.push(Line::new(centre, centre + way * (taper * step)));
        }
    }
    (fills, wedges)
}
