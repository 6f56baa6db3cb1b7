//! Positives made from one example: turned, mirrored, resized, re-inked, wired and marred.
//!
//! Each one's transform is known, so it shows which parts survive a real sheet.

mod plot;

use std::f64::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use fastrand::Rng;
use kurbo::Affine;

use super::example::{Poses, Study};
use super::figure::Figure;
use super::part::{Kind, Part, points_along};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::scale_of;
use crate::ink::scene::Mark;
use crate::ink::trace::is_inked;
use crate::symbols::Sheet;
use crate::symbols::chance::uniform;
use plot::{Inking, Plot};

/// How many positives are made of each example.
pub const TRIALS: usize = MISHAPS.len();
/// A large example is tried at this length in pixels, unless its pen would then be thinner than this.
const USUAL_LENGTH: f64 = 160.0;
const USUAL_PEN: f64 = 2.2;
/// The trials are so many times the usual size, and the shrunk ones so many.
const SIZES: Range<f64> = 0.8..1.45;
const SHRUNK_SIZES: Range<f64> = 0.62..0.8;
/// A trial is made larger, up to this many times the usual, to keep its pen this wide. A thinner one breaks up.
const LARGEST: f64 = 1.5;
const THINNEST_PEN: f64 = 1.7;
/// Each axis of a stretched trial is this many times longer or shorter.
const STRETCH: f64 = 1.07;
/// An upright symbol is skewed by up to this many radians, as a scan is.
const SKEW: f64 = 0.05;
/// The first few trials are exact. The rest are inked in these ways by turns.
const EXACT_TRIALS: usize = 3;
const INKINGS: [Inking; 5] = {
    use Inking::*;
    [Exact, Scanned, Exact, Heavy, Exact]
};
/// One trial in so many has a junction dot on each port.
const JUNCTIONS_EVERY: usize = 8;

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
    ink: Bitmap,
    pub sheet: Sheet,
    /// From the figure to the sheet.
    pub truth: Affine,
    pub mishap: Mishap,
}

impl Trial {
    /// The sheet's pixels to one of the figure's units.
    pub fn scale(&self) -> f64 {
        scale_of(self.truth)
    }
}

/// Whether a `part` that asks for paper has it in nearly all the unmarred trials.
pub fn is_bare(part: &Part, figure: &Figure, trials: &[Trial]) -> bool {
    /// Strokes may cross the paper over this share of it, and more may in one trial of so many.
    const MOST_INKED: f64 = 0.4;
    const TRIALS_A_FAILURE: usize = 5;
    let points = match part.kind {
        Kind::Hollow => vec![part.centre()],
        _ => points_along(&[Mark::Stroke(part.line())], figure.pen / 2.0),
    };
    let clean = || trials.iter().filter(|trial| trial.mishap == Mishap::None);
    let fails = |trial: &&Trial| {
        let inked = points
            .iter()
            .filter(|&&point| is_inked(&trial.ink, trial.truth * point));
        inked.count() as f64 > MOST_INKED * points.len() as f64
    };
    TRIALS_A_FAILURE * clean().filter(fails).count() <= clean().count()
}

/// The trial with this number. The first is the example as it stands, wired.
pub fn trial(study: &Study, figure: &Figure, poses: Poses, number: usize) -> Trial {
    let random = &mut Rng::with_seed(number as u64);
    let mishap = MISHAPS[number % MISHAPS.len()];
    let inking = match mishap {
        Mishap::Shrunk => [Inking::Scanned, Inking::Heavy][number % 2],
        _ if number < EXACT_TRIALS => Inking::Exact,
        _ => INKINGS[number % INKINGS.len()],
    };
    let pose = pose(figure, poses, number, mishap, random);
    let mut plot = Plot::new((study, figure), pose, inking, random);
    plot.add_wires((number + 1).is_multiple_of(JUNCTIONS_EVERY), random);
    plot.mar(mishap, random);
    Trial {
        truth: plot.truth,
        sheet: Sheet::of_ink(&plot.ink),
        ink: plot.ink,
        mishap,
    }
}

/// How a trial is turned, mirrored, sized and stretched, and its scale.
fn pose(
    figure: &Figure,
    poses: Poses,
    number: usize,
    mishap: Mishap,
    random: &mut Rng,
) -> (Affine, f64) {
    let usual = (USUAL_LENGTH / figure.extent.size().max_side())
        .max(USUAL_PEN / figure.pen)
        .min(1.0);
    let mut scale = usual;
    if number > 0 {
        scale = (usual * uniform(SIZES, random)).max(THINNEST_PEN / figure.pen);
        scale = scale.min(LARGEST * usual);
    }
    // Most symbols stand square on their sheets, and the pixel grid treats those differently.
    let mut angle = match number % 3 {
        0 => FRAC_PI_2 * (number / 3) as f64,
        _ => uniform(0.0..TAU, random),
    };
    if poses.upright {
        angle = SKEW * angle.sin();
    }
    if mishap == Mishap::Shrunk {
        scale = usual * uniform(SHRUNK_SIZES, random);
    }
    let stretch = match mishap {
        Mishap::Stretched if number % 4 < 2 => STRETCH,
        Mishap::Stretched => STRETCH.recip(),
        _ => 1.0,
    };
    let is_mirrored = number % 2 == 1 && !poses.unmirrored;
    let hand = if is_mirrored { -1.0 } else { 1.0 };
    let sized = Affine::scale_non_uniform(hand * scale * stretch, scale / stretch);
    (Affine::rotate(angle) * sized, scale)
}
