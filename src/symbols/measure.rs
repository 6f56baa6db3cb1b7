//! Scoring a candidate as it lies on the ink. Only what its rule claimed is measured.

use kurbo::Affine;

use super::candidates::{Candidate, Claim};
use super::laying::{Laid, lay};
use super::styles::{EXACT, LOOSE, Leniency};
use super::traits::Traits;
use crate::ink::geometry::{Curve, TINY, scale_of};
use crate::ink::scene::{Account, Mark, Reading, Scene};

/// Clutter alone makes a find doubtful. It only removes one that is weak in some other way too.
const UNTIDIEST: f64 = 0.65;
/// A candidate that refitting gives up on would not have reached this score.
const HOPELESS: f64 = 0.25;
/// A stroke may lack this many pixels of its length at no cost: ends and corners are never exact.
const FORGIVEN_LENGTH: f64 = 1.5;
/// The more ink a symbol has, the likelier a flaw in some part, so it may lack this share of the whole besides,
const FORGIVEN_OF_THE_WHOLE: f64 = 0.01;
/// but no more than this share of itself. Any stroke inks much of a small solid, so little of one may be lacking.
const MOST_FORGIVEN: f64 = 0.35;
const MOST_FORGIVEN_OF_A_SOLID: f64 = 0.1;
/// Lettering that a part borrows leaves at least this much of a score, since small parts do look like letters.
const LEAST_WHEN_BORROWED: f64 = 0.5;
/// What a lead without a wire leaves of a score. One stroke is nothing without its wires.
const UNWIRED: f64 = 0.7;
const UNWIRED_STROKE: f64 = 0.45;
/// Offsets are measured in the tight slack and this many pens, since a wide stroke's middle is less sure.
const OFFSET_UNIT_IN_PENS: f64 = 0.25;
/// Missing ink has no offset, so each share of it adds this much misfit.
const MISFIT_OF_MISSING: f64 = 1.5;
/// A class with no `scale_play` may fit this many times as loosely as the plainest.
const UNSTATED_PLAY: f64 = 2.0;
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
    /// What its score was multiplied by because its whole sheet is in doubt, or 1.
    pub sheet_doubt: f64,
    pub account: Account,
}

/// The share of a claim that counts as there.
pub fn forgiven_share(mark: &Mark, reading: &Reading, whole_length: f64) -> f64 {
    if reading.length == 0.0 {
        return reading.share;
    }
    let most = match mark {
        Mark::Solid(_) => MOST_FORGIVEN_OF_A_SOLID,
        _ => MOST_FORGIVEN,
    };
    let forgiven = (FORGIVEN_LENGTH + FORGIVEN_OF_THE_WHOLE * whole_length) / reading.length;
    (reading.share + forgiven.min(most)).min(1.0)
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
        let laid = lay(candidate, traits, scene, least >= HOPELESS)?;
        let whole = mean(laid.claims.iter(), |reading| reading.share);
        // Leads are left out: they always fit.
        let body = laid.claims.iter().filter(|(claim, _)| claim.mark.is_body());
        let offset = mean(body, |reading| reading.offset);
        let misfit = offset / (laid.tight + OFFSET_UNIT_IN_PENS * scene.pen())
            + MISFIT_OF_MISSING * (1.0 - whole);
        let mut score = Score {
            whole,
            weakest: weakest(&laid.claims),
            shape: shape(&laid, misfit, traits, leniency),
            tidiness: 1.0,
            style: 1.0,
        };

        // Each step costs more than the last, and can only lower the score.
        (score.total() >= least).then_some(())?;
        let marks: Vec<Mark> = (laid.claims.iter().map(|(claim, _)| claim.mark.clone())).collect();
        if traits.clutter.is_some() {
            score.tidiness = falling(laid.probe.overrun_share(&marks), leniency.overrun)
                * unwired_score(&marks).powi(laid.unwired);
        }
        (score.total() >= least).then_some(())?;
        let account = laid.probe.account(&marks);
        if let Some(clutter) = traits.clutter {
            score.tidiness *= uncluttered(&account, length(&laid.claims), clutter);
        }
        (score.total() >= least).then_some(Self {
            rule,
            map: laid.map,
            claims: laid.claims,
            misfit,
            leniency,
            score,
            sheet_doubt: 1.0,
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
        length(&self.claims)
    }

    /// Its score but for any doubt of its whole sheet. This is what its class's `least_score` asks about.
    pub fn own_score(&self) -> f64 {
        self.score.total() / self.sheet_doubt
    }

    pub fn scale(&self) -> f64 {
        scale_of(self.map)
    }

    /// What decides between finds that claim the same ink: ink explained less ink missing.
    pub fn merit(&self, pen: f64) -> f64 {
        let missing: f64 = self
            .claims
            .iter()
            .map(|(_, reading)| reading.missing() * pen)
            .sum();
        let explained = self.account.explained as f64;
        let missing = missing + self.account.doubled * pen / 2.0;
        self.leniency.trust * (explained - MISSING_WEIGHT * missing) * self.score.total().sqrt()
    }
}

fn length(claims: &[(Claim, Reading)]) -> f64 {
    claims.iter().map(|(_, reading)| reading.length).sum()
}

/// The mean of a measure over the length of `claims`.
fn mean<'a>(claims: impl Iterator<Item = &'a (Claim, Reading)>, of: fn(&Reading) -> f64) -> f64 {
    let (sum, length) = claims.fold((0.0, 0.0), |(sum, length), (_, reading)| {
        (sum + of(reading) * reading.length, length + reading.length)
    });
    sum / f64::max(length, TINY)
}

fn weakest(claims: &[(Claim, Reading)]) -> f64 {
    let length = length(claims);
    (claims.iter())
        .map(|(claim, reading)| forgiven_share(&claim.mark, reading, length))
        .fold(1.0, f64::min)
        .powf((MANY_CLAIMS / claims.len() as f64).min(1.0))
}

fn shape(laid: &Laid<'_>, misfit: f64, traits: &Traits, leniency: &Leniency) -> f64 {
    let play = match laid.probe.scene.flex > 0.0 {
        true => leniency.least_play,
        false => traits.scale_play.unwrap_or(UNSTATED_PLAY),
    };
    let unstretched = traits.stretch.map_or(1.0, |most| {
        falling(stretch(laid.map), (most, most + leniency.stretch_fade))
    });
    let uncrowded = traits.crowding.map_or(1.0, |usual| {
        let crowded = mean(laid.claims.iter(), |reading| reading.crowded);
        falling(crowded - usual, CROWDING)
    });
    laid.ease * falling(misfit / play, MISFIT) * unstretched * uncrowded
}

fn uncluttered(account: &Account, length: f64, clutter: f64) -> f64 {
    let stray = (account.stray + account.attached) as f64 / account.explained.max(1) as f64;
    falling(stray, (CLUTTER.0 * clutter, CLUTTER.1 * clutter + TINY)).max(UNTIDIEST)
        * falling(account.borrowed / length.max(TINY), BORROWED).max(LEAST_WHEN_BORROWED)
}

fn unwired_score(marks: &[Mark]) -> f64 {
    let body: Vec<&Mark> = marks.iter().filter(|mark| mark.is_body()).collect();
    match body[..] {
        [Mark::Stroke(Curve::Line(_))] => UNWIRED_STROKE,
        _ => UNWIRED,
    }
}

/// How many times longer `map` makes things one way than the other.
pub fn stretch(map: Affine) -> f64 {
    let (radii, _) = kurbo::Ellipse::from_affine(map).radii_and_rotation();
    radii.x.max(radii.y) / radii.x.min(radii.y)
}

/// 1 up to `start`, then falling evenly to 0 at `end`. Anything that is no number gives 0.
pub fn falling(value: f64, (start, end): (f64, f64)) -> f64 {
    if value <= start {
        1.0
    } else if value < end {
        (end - value) / (end - start)
    } else {
        0.0
    }
}
