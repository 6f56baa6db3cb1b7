//! Positives made from one example: turned, mirrored, resized, re-inked, wired and marred.
//!
//! Each one's transform is known, so it shows which parts and which anchors survive a real sheet.

use std::f64::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use kurbo::{Affine, Point, Vec2};

use super::example::Study;
use super::figure::Figure;
use super::part::{Kind, points_along};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, heading, polygon};
use crate::ink::scene::{Mark, Scene};
use crate::ink::trace::{is_inked, paint};

/// How many positives are made of each example.
pub const TRIALS: usize = 24;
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
    /// It stands against a wall, or if it has leads, a wire runs close by.
    Crowded,
}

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
pub fn trial(study: &Study, figure: &Figure, number: usize) -> Trial {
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
    let pose = Affine::rotate(angle)
        * Affine::scale_non_uniform(if number % 2 == 1 { -scale } else { scale }, scale);
    let (pen, margin) = (figure.pen * scale, 14.0 * figure.pen * scale);
    let area = pose
        .transform_rect_bbox(figure.extent)
        .inflate(margin, margin);
    let truth = pose
        .then_translate(Vec2::new(between(0.0, 1.0), between(0.0, 1.0)) - area.origin().to_vec2());

    let mut ink = Bitmap::new(area.width() as usize + 1, area.height() as usize + 1);
    let boldness = if number < 3 {
        0
    } else {
        [0, 1, 0, 2, 0][number % 5]
    };
    copy(
        study.scene.ink(),
        truth * figure.from_study,
        boldness,
        &mut ink,
    );
    let mut wire = |from: Point, to: Point, width: f64| {
        paint(&mut ink, &Curve::line(truth * from, truth * to), width)
    };
    let (thin, reach) = ((pen - 1.0).max(0.9), figure.size() + margin / scale);
    for lead in figure.parts.iter().filter(|part| part.kind == Kind::Lead) {
        let way = heading(lead.points[0], lead.points[1]);
        let bend = lead.points[1] + way * figure.pen * between(2.0, 20.0);
        wire(lead.points[1], bend, thin);
        if between(0.0, 1.0) < 0.4 {
            wire(
                bend,
                bend + way.turn_90() * figure.pen * between(-8.0, 8.0),
                thin,
            );
        }
    }

    let mishap = [
        Mishap::None,
        Mishap::None,
        Mishap::Lettered,
        Mishap::Crossed,
        Mishap::None,
        Mishap::Crowded,
        Mishap::Lettered,
    ][number % 7];
    let body = figure.body();
    let spots = points_along(&body, figure.pen);
    let spot = spots[(between(0.0, spots.len() as f64) as usize).min(spots.len() - 1)];
    let square = Vec2::from_angle(FRAC_PI_2 * between(0.0, 4.0).floor());
    match mishap {
        Mishap::None => {}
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
    let (lettering, words) = (Bitmap::new(ink.width(), ink.height()), Vec::new());
    let own_pen = crate::ink::trace::pen_width(&ink)
        .clamp(0.7 * pen, 1.5 * pen)
        .max(1.0);
    Trial {
        scene: Scene::new(crate::ink::trace::trace_graphics(
            ink, lettering, words, own_pen,
        )),
        truth,
        mishap,
    }
}

/// Draws `source` through `map`. A `boldness` of 1 or 2 spreads the ink as a scan does.
fn copy(source: &Bitmap, map: Affine, boldness: usize, target: &mut Bitmap) {
    let back = map.inverse();
    let reach = [0.25, 0.35, 0.55][boldness];
    let around = [(-1.0, -0.4), (0.4, -1.0), (1.0, 0.4), (-0.4, 1.0)]
        .map(|(x, y)| back * Point::new(x * reach, y * reach) - back * Point::ZERO);
    let needed = if boldness == 0 { 3 } else { 1 };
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
