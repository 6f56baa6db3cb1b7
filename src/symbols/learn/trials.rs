//! Positives made from one example: turned, mirrored, resized, re-inked, wired and marred.
//!
//! Each one's transform is known, so it shows which parts and which anchors survive a real sheet.

use std::f64::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use kurbo::{Affine, Point, Vec2};

use super::example::{Poses, Study};
use super::figure::Figure;
use super::part::{Kind, points_along};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, heading, polygon};
use crate::ink::scene::{Mark, Scene};
use crate::ink::trace::{is_inked, paint, pen_width, subtract, trace_graphics, usual_break};

/// How many positives are made of each example.
pub const TRIALS: usize = 36;
/// A large example is tried at this length in pixels, if its pen can bear it.
const USUAL_LENGTH: f64 = 160.0;
const THINNEST_PEN: f64 = 1.7;

/// What, besides its pose, has happened to the symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    None,
    /// A wire runs right across it.
    Crossed,
    /// Lettering touches it.
    Lettered,
    /// The scanner has left a break in it.
    Broken,
    /// It is drawn so small that its pen is heavy for it.
    Shrunk,
    /// It is longer one way.
    Stretched,
    /// It stands against a wall, or if it has leads, a wire runs close by.
    Crowded,
}

/// Their number shares no factor with those of the angles, hands and pens that they are combined with.
const MISHAPS: [Mishap; 13] = {
    use Mishap::*;
    [
        None, None, Lettered, Shrunk, Crossed, None, Crowded, Broken, Stretched, None, Shrunk,
        Crowded, Shrunk,
    ]
};

/// A small sheet with the symbol on it.
pub struct Trial {
    pub scene: Scene,
    /// From the figure to the sheet.
    pub truth: Affine,
    pub mishap: Mishap,
}

impl Trial {
    /// The sheet's pixels to one of the figure's units.
    pub fn scale(&self) -> f64 {
        self.truth.determinant().abs().sqrt()
    }
}

/// The trial with this number. The first is the example as it stands, wired.
pub fn trial(study: &Study, figure: &Figure, poses: Poses, number: usize) -> Trial {
    let mut random = Rng::with_seed(number as u64);
    let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
    let usual = (USUAL_LENGTH / figure.extent.size().max_side())
        .max(2.2 / figure.pen)
        .min(1.0);
    let scale = if number == 0 {
        usual
    } else {
        (usual * between(0.8, 1.45))
            .max(THINNEST_PEN / figure.pen)
            .min(1.5 * usual)
    };
    // Most symbols stand square on their sheets, and the pixel grid treats those differently.
    let angle = if number.is_multiple_of(3) {
        FRAC_PI_2 * (number / 3) as f64
    } else {
        between(0.0, TAU)
    };
    let mishap = MISHAPS[number % MISHAPS.len()];
    let scale = if mishap == Mishap::Shrunk {
        usual * between(0.62, 0.8)
    } else {
        scale
    };
    let stretch = if mishap == Mishap::Stretched {
        figure
            .play()
            .stretch
            .powf(if number % 4 < 2 { 0.3 } else { -0.3 })
    } else {
        1.0
    };
    let angle = if poses.upright {
        angle.sin() / 20.0
    } else {
        angle
    };
    let hand = if number % 2 == 1 && !poses.unmirrored {
        -1.0
    } else {
        1.0
    };
    let pose =
        Affine::rotate(angle) * Affine::scale_non_uniform(hand * scale * stretch, scale / stretch);
    let (pen, margin) = (figure.pen * scale, 14.0 * figure.pen * scale);
    let area = pose
        .transform_rect_bbox(figure.extent)
        .inflate(margin, margin);
    let truth = pose
        .then_translate(Vec2::new(between(0.0, 1.0), between(0.0, 1.0)) - area.origin().to_vec2());

    let mut ink = Bitmap::new(area.width() as usize + 1, area.height() as usize + 1);
    let boldness = if mishap == Mishap::Shrunk {
        1 + number % 2
    } else if number < 3 {
        0
    } else {
        [0, 1, 0, 2, 0][number % 5]
    };
    // Fine line work is often plotted with a pen that is heavy for its size.
    let spread = [
        0.25,
        0.35,
        if figure.size() > 50.0 * figure.pen {
            0.45 * pen
        } else {
            0.55
        },
    ][boldness];
    copy(
        study.scene.ink(),
        truth * figure.from_study,
        spread,
        &mut ink,
    );
    let mut wire = |from: Point, to: Point, width: f64| {
        paint(&mut ink, &Curve::line(truth * from, truth * to), width)
    };
    let (thin, reach) = ((pen - 1.0).max(0.9), figure.size() + margin / scale);
    for lead in figure.parts.iter().filter(|part| part.kind == Kind::Lead) {
        let way = heading(lead.points[0], lead.points[1]);
        let bend = lead.points[1] + way * figure.pen * between(2.0, 20.0);
        // The example has no ink for a port past its edge, or past a pin's end.
        let is_drawn = is_inked(
            study.scene.ink(),
            figure.from_study.inverse() * lead.points[0].lerp(lead.points[1], 0.7),
        );
        wire(lead.points[usize::from(is_drawn)], bend, thin);
        if number % 8 == 7 {
            wire(lead.points[1], lead.points[1] + way * 0.1, 4.0 * pen);
        }
        if between(0.0, 1.0) < 0.4 {
            wire(
                bend,
                bend + way.turn_90() * figure.pen * between(-8.0, 8.0),
                thin,
            );
        }
    }

    let body = figure.body();
    let spots = points_along(&body, figure.pen);
    let spot = spots[(between(0.0, spots.len() as f64) as usize).min(spots.len() - 1)];
    let square = Vec2::from_angle(FRAC_PI_2 * between(0.0, 4.0).floor());
    match mishap {
        Mishap::None | Mishap::Broken | Mishap::Shrunk | Mishap::Stretched => {}
        Mishap::Crossed => wire(spot - square * reach, spot + square * reach, thin),
        Mishap::Lettered => {
            let outward = heading(polygon::centre(&spots), spot);
            let mut at = spot;
            for _ in 0..4 {
                let next = spot
                    + outward * 4.0 * figure.pen
                    + Vec2::from_angle(between(0.0, TAU)) * 4.0 * figure.pen;
                wire(std::mem::replace(&mut at, next), next, thin);
            }
        }
        Mishap::Crowded => {
            let outline = body
                .iter()
                .flat_map(Mark::outline)
                .map(|point| point.to_vec2().dot(square));
            let has_leads = figure.parts.iter().any(|part| part.kind == Kind::Lead);
            let (clearance, width) = if has_leads {
                (3.0 * figure.pen, thin)
            } else {
                (3.0 * figure.pen, 6.0 * pen)
            };
            let middle = (square * (outline.fold(f64::MIN, f64::max) + clearance)).to_point();
            wire(
                middle - square.turn_90() * reach,
                middle + square.turn_90() * reach,
                width,
            );
        }
    }
    if mishap == Mishap::Broken {
        let mut flaw = Bitmap::new(ink.width(), ink.height());
        paint(
            &mut flaw,
            &Curve::line(truth * spot, truth * spot + Vec2::new(0.1, 0.0)),
            1.5 * pen,
        );
        subtract(&mut ink, &flaw);
    }
    let (mut lettering, words) = (Bitmap::new(ink.width(), ink.height()), Vec::new());
    if !study.scene.drawing().words.is_empty() {
        copy(
            &study.scene.drawing().lettering,
            truth * figure.from_study,
            spread,
            &mut lettering,
        );
    }
    // Fills say nothing of the sheet's pen.
    let heaviest = if figure.marks().iter().any(|mark| {
        mark.curve()
            .is_some_and(|curve| mark.is_body() || curve.length() > 4.0 * figure.pen)
    }) {
        2.2
    } else {
        1.0
    };
    let own_pen = pen_width(&ink).clamp(0.7 * pen, heaviest * pen).max(1.0);
    Trial {
        scene: Scene::new(trace_graphics(
            ink,
            lettering,
            words,
            own_pen,
            usual_break(own_pen),
        )),
        truth,
        mishap,
    }
}

/// Draws `source` through `map`. A `reach` over a quarter of a pixel spreads the ink as a scan does.
fn copy(source: &Bitmap, map: Affine, reach: f64, target: &mut Bitmap) {
    let back = map.inverse();

    let around = [(-1.0, -0.4), (0.4, -1.0), (1.0, 0.4), (-0.4, 1.0)]
        .map(|(x, y)| back * Point::new(x * reach, y * reach) - back * Point::ZERO);
    let needed = if reach < 0.3 { 3 } else { 1 };
    let (width, height) = (target.width(), target.height());
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let centre = back * Point::new(x as f64 + 0.5, y as f64 + 0.5);
        let inked = around
            .iter()
            .filter(|&&offset| is_inked(source, centre + offset))
            .count();
        if inked + usize::from(inked > 0 && is_inked(source, centre)) >= needed {
            target.set(x, y, true);
        }
    }
}
