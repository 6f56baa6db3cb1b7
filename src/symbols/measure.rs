//! Laying a candidate on the ink and scoring it. Only what its rule claimed is measured.

use kurbo::{Affine, Rect};

use super::candidates::{Candidate, Claim};
use super::traits::Traits;
use crate::ink::geometry::{norm, polygon};
use crate::ink::scene::{Account, Mark, Probe, Reading, Scene};

/// A stroke may lack this many pixels of its length at no cost: ends and corners are never exact.
const FORGIVEN_LENGTH: f64 = 1.5;
/// A symbol may be this much longer one way than its example before that costs it.
const FREE_STRETCH: f64 = 1.1;
/// A symbol's pen is expected to be at most this many times the sheet's.
const BOLDEST: f64 = 2.0;
/// A pixel that should be ink and is not weighs as much as this many that are explained.
const MISSING_WEIGHT: f64 = 2.0;

/// The factors of a score, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The share of all the claimed ink that is there.
    pub whole: f64,
    /// The same share for the claim that fares worst.
    pub weakest: f64,
    /// Falls as the ink lies off the claims, as the symbol is stretched, or as it sinks into a fill.
    pub shape: f64,
    /// Falls as unexplained ink within the body nears the class's `clutter`, and passes it.
    pub tidiness: f64,
    /// Falls as the size leaves the class's `scale_play` about the sheet's scales.
    pub size: f64,
}

impl Score {
    pub fn total(&self) -> f64 {
        self.whole * self.weakest * self.shape * self.tidiness * self.size
    }
}

/// A candidate as it lies on the ink.
#[derive(Clone, Debug)]
pub struct Measured {
    /// A position in the list of rules.
    pub rule: usize,
    pub map: Affine,
    pub claims: Vec<(Claim, Reading)>,
    pub score: Score,
    /// Only taken when the score could still be enough.
    pub account: Option<Account>,
}

/// How far from a claim its ink may lie once a symbol of this size is laid on it.
pub fn tight_slack(scene: &Scene, bounds: Rect) -> f64 {
    (0.2 * scene.pen())
        .max(0.008 * norm(bounds.size().to_vec2()))
        .max(0.6)
}

/// The share of a claim that counts as there.
pub fn forgiven_share(reading: &Reading) -> f64 {
    if reading.length > 0.0 {
        (reading.share + (FORGIVEN_LENGTH / reading.length).min(0.25)).min(1.0)
    } else {
        reading.share
    }
}

impl Measured {
    /// Measures `candidate`. The costly account of its pixels is skipped below the score `least`.
    pub fn new(
        rule: usize,
        candidate: Candidate,
        traits: &Traits,
        scene: &Scene,
        least: f64,
    ) -> Self {
        let loose: Vec<(Mark, f64)> = candidate
            .claims
            .iter()
            .map(|claim| (claim.mark.clone(), claim.slack))
            .collect();
        // Symbols are often drawn with a heavier pen than the wires and lettering that set the sheet's.
        let own_pen = traits.pen.unwrap_or(0.0) * candidate.frame.scale();
        let probe = Probe {
            scene,
            pen: own_pen.clamp(scene.pen(), BOLDEST * scene.pen()),
        };
        let refit = probe.refit(&loose);
        let marks: Vec<Mark> = loose.iter().map(|(mark, _)| mark.mapped(refit)).collect();
        let slack = tight_slack(scene, polygon::bounds(marks.iter().flat_map(Mark::outline)));
        let claims: Vec<(Claim, Reading)> = (candidate.claims.iter().zip(&marks))
            .map(|(claim, mark)| {
                (
                    Claim {
                        mark: mark.clone(),
                        slack,
                        literal: claim.literal,
                    },
                    probe.read(mark, slack),
                )
            })
            .collect();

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
        let map = refit * candidate.frame.map;
        let (radii, _) = kurbo::Ellipse::from_affine(map).radii_and_rotation();
        let stretch = radii.x.max(radii.y) / radii.x.min(radii.y);
        let shape = falling(
            mean(|reading| reading.offset) / (slack + 0.25 * scene.pen()),
            0.4,
            2.0,
        ) * falling(stretch, FREE_STRETCH, 1.6)
            * traits.crowding.map_or(1.0, |usual| {
                falling(mean(|reading| reading.crowded) - usual, 0.3, 0.9)
            });
        let weakest = readings().map(forgiven_share).fold(1.0, f64::min);
        let mut score = Score {
            whole: mean(|reading| reading.share),
            weakest,
            shape,
            tidiness: 1.0,
            size: 1.0,
        };

        let account = (score.total() >= least).then(|| probe.account(&marks));
        if let (Some(account), Some(clutter)) = (&account, traits.clutter) {
            let stray = account.stray as f64 / account.explained.max(1) as f64;
            score.tidiness = falling(stray, 0.25 * clutter, 2.2 * clutter + 1e-9);
        }
        Self {
            rule,
            map,
            claims,
            score,
            account,
        }
    }

    pub fn marks(&self) -> Vec<Mark> {
        self.claims
            .iter()
            .map(|(claim, _)| claim.mark.clone())
            .collect()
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
        let explained = self.account.as_ref().map_or(0, |account| account.explained) as f64;
        (explained - MISSING_WEIGHT * missing) * self.score.total().sqrt()
    }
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
