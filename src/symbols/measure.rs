//! Scoring a candidate as it lies on the ink. Only what its rule claimed is measured.

use kurbo::Affine;

use super::candidates::{Candidate, Claim};
use super::laying::{Laid, lay};
use super::styles::{EXACT, LOOSE, Leniency};
use super::traits::Traits;
use crate::ink::geometry::Curve;
use crate::ink::scene::{Account, Mark, Reading, Scene};

/// Clutter alone makes a find doubtful. It only removes one that is weak in some other way too.
const UNTIDIEST: f64 = 0.65;
/// A candidate that refitting gives up on would not have reached this score.
const HOPELESS: f64 = 0.25;
/// A stroke may lack this many pixels of its length at no cost: ends and corners are never exact.
const FORGIVEN_LENGTH: f64 = 1.5;
/// Of more claims than this, some one is likely to fare badly, so the worst counts for less.
const MANY_CLAIMS: f64 = 30.0;

/// A pixel that should be ink and is not weighs as much as this many that are explained.
const MISSING_WEIGHT: f64 = 2.0;

// Each pair says where a factor starts to fall, and where it is 0.
/// Tracing leaves a true symbol about a third of a pixel off.
const MISFIT: (f64, f64) = (0.35, 1.8);
/// The share of its strokes in wide ink, past the class's usual. Wires and dots account for some.
const CROWDING: (f64, f64) = (0.3, 0.9);
/// Unexplained ink, in multiples of the class's `clutter`. A touching label costs a little.
const CLUTTER: (f64, f64) = (0.25, 2.2);
/// The share of its strokes that lies on pieces of letters.
const BORROWED: (f64, f64) = (0.0, 0.4);

/// The factors of a score, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The share of all the claimed ink that is there.
    pub whole: f64,
    /// The same share for the claim that fares worst.
    pub weakest: f64,
    /// Falls as the ink lies off the claims, as the symbol is stretched, or as it sinks into a fill.
    pub shape: f64,
    /// Falls with unexplained ink in and on the body, with strokes that run on, and with parts that lie on pieces of letters.
    pub tidiness: f64,
    /// Falls as its scale, stretch or exactness leaves that of the sheet's other finds.
    pub style: f64,
}

impl Score {
    pub fn total(&self) -> f64 {
        self.whole * self.weakest * self.shape * self.tidiness * self.style
    }
}

/// A candidate as it lies on the ink.
#[derive(Clone, Debug)]
pub struct Measured {
    /// A position in the list of rules.
    pub rule: usize,
    pub map: Affine,
    pub claims: Vec<(Claim, Reading)>,
    /// How far its ink lies from its claims, where 1 is about a pixel on a small symbol.
    pub misfit: f64,
    pub leniency: &'static Leniency,
    pub score: Score,
    pub account: Account,
}

/// The share of a claim that counts as there. The more ink a symbol has, the likelier a flaw in some part.
pub fn forgiven_share(mark: &Mark, reading: &Reading, whole_length: f64) -> f64 {
    // Any stroke inks much of a small solid, so little of one may be lacking.
    let most = if matches!(mark, Mark::Solid(_)) {
        0.1
    } else {
        0.35
    };
    if reading.length > 0.0 {
        (reading.share + ((FORGIVEN_LENGTH + 0.01 * whole_length) / reading.length).min(most))
            .min(1.0)
    } else {
        reading.share
    }
}

impl Measured {
    /// Measures `candidate`, if it scores `least` or more.
    pub fn new(
        rule: usize,
        candidate: Candidate,
        traits: &Traits,
        scene: &Scene,
        least: f64,
    ) -> Option<Self> {
        let leniency = if scene.flex > 0.0 { &LOOSE } else { &EXACT };
        let Laid {
            probe,
            map,
            claims,
            tight,
            ease,
            unwired,
        } = lay(candidate, traits, scene, least >= HOPELESS)?;

        let readings = || claims.iter().map(|(_, reading)| reading);
        let length = readings()
            .map(|reading| reading.length)
            .sum::<f64>()
            .max(1e-9);
        let mean = |of: fn(&Reading) -> f64| {
            readings()
                .map(|reading| of(reading) * reading.length)
                .sum::<f64>()
                / length
        };
        let whole = mean(|reading| reading.share);
        let misfit = body_offset(&claims) / (tight + 0.25 * scene.pen()) + 1.5 * (1.0 - whole);
        let play = traits.scale_play.unwrap_or(2.0);
        let shape =
            ease * falling(
                misfit
                    / if scene.flex > 0.0 {
                        leniency.least_play
                    } else {
                        play
                    },
                MISFIT.0,
                MISFIT.1,
            ) * traits.stretch.map_or(1.0, |most| {
                falling(stretch(map), most, most + leniency.stretch_fade)
            }) * traits.crowding.map_or(1.0, |usual| {
                falling(
                    mean(|reading| reading.crowded) - usual,
                    CROWDING.0,
                    CROWDING.1,
                )
            });
        let weakest = claims
            .iter()
            .map(|(claim, reading)| forgiven_share(&claim.mark, reading, length))
            .fold(1.0, f64::min)
            .powf((MANY_CLAIMS / claims.len() as f64).min(1.0));
        let mut score = Score {
            whole,
            weakest,
            shape,
            tidiness: 1.0,
            style: 1.0,
        };

        (score.total() >= least).then_some(())?;
        let marks: Vec<Mark> = claims.iter().map(|(claim, _)| claim.mark.clone()).collect();
        let account = probe.account(&marks);
        if let Some(clutter) = traits.clutter {
            let stray = (account.stray + account.attached) as f64 / account.explained.max(1) as f64;
            score.tidiness = falling(stray, CLUTTER.0 * clutter, CLUTTER.1 * clutter + 1e-9)
                .max(UNTIDIEST)
                * falling(account.borrowed / length, BORROWED.0, BORROWED.1).max(0.5)
                * falling(account.overrun, leniency.overrun.0, leniency.overrun.1)
                * unwired_score(&marks).powi(unwired);
        }
        (score.total() >= least).then_some(Self {
            rule,
            map,
            claims,
            misfit,
            leniency,
            score,
            account,
        })
    }

    pub fn marks(&self) -> Vec<Mark> {
        self.claims
            .iter()
            .map(|(claim, _)| claim.mark.clone())
            .collect()
    }

    /// The length of all its strokes and outlines.
    pub fn length(&self) -> f64 {
        self.claims.iter().map(|(_, reading)| reading.length).sum()
    }

    pub fn scale(&self) -> f64 {
        self.map.determinant().abs().sqrt()
    }

    /// What decides between finds that claim the same ink: ink explained less ink missing.
    pub fn merit(&self, pen: f64) -> f64 {
        let missing: f64 = self
            .claims
            .iter()
            .map(|(_, reading)| (1.0 - reading.share) * reading.length * pen)
            .sum();
        let explained = self.account.explained as f64;
        let missing = missing + self.account.doubled * pen / 2.0;
        self.leniency.trust * (explained - MISSING_WEIGHT * missing) * self.score.total().sqrt()
    }
}

/// What a lead without a wire leaves of a score. One stroke is nothing without its wires.
fn unwired_score(marks: &[Mark]) -> f64 {
    match marks
        .iter()
        .filter(|mark| mark.is_body())
        .collect::<Vec<_>>()[..]
    {
        [Mark::Stroke(Curve::Line(_))] => 0.45,
        _ => 0.7,
    }
}

/// The mean distance from the body's claims to their ink. Leads are left out: they always fit.
fn body_offset(claims: &[(Claim, Reading)]) -> f64 {
    let readings = claims
        .iter()
        .filter(|(claim, _)| claim.mark.is_body())
        .map(|(_, reading)| reading);
    let (sum, length) = readings.fold((0.0, 1e-9), |(sum, length), next| {
        (sum + next.offset * next.length, length + next.length)
    });
    sum / length
}

/// How many times longer `map` makes things one way than the other.
pub fn stretch(map: Affine) -> f64 {
    let (radii, _) = kurbo::Ellipse::from_affine(map).radii_and_rotation();
    radii.x.max(radii.y) / radii.x.min(radii.y)
}

/// 1 up to `start`, then falling evenly to 0 at `end`. Anything that is no number gives 0.
pub fn falling(value: f64, start: f64, end: f64) -> f64 {
    if value <= start {
        1.0
    } else if value < end {
        (end - value) / (end - start)
    } else {
        0.0
    }
}
