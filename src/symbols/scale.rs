//! The scales at which a sheet is drawn, as its own finds show them.

use rustc_hash::FxHashMap;

use super::measure::falling;

/// Scales are counted in steps of this much in their logarithm.
const STEP: f64 = 0.02;
/// A find supports the scales up to this many steps from its own.
const SPREAD: i32 = 4;
/// A scale is the sheet's if it has this share of the support that the commonest has.
const LEAST_SUPPORT: f64 = 0.35;
/// How much farther than its play, in the logarithm, a find must be for its score to reach 0.
const FADE: f64 = 0.25;

/// One find's word on the sheet's scale.
pub struct Vote {
    pub class: usize,
    pub scale: f64,
    pub weight: f64,
}

/// The logarithms of a sheet's scales. Details differ, so there may be several.
pub struct Scales(Vec<f64>);

impl Scales {
    pub fn of(votes: impl IntoIterator<Item = Vote>) -> Self {
        let mut by_class = std::collections::BTreeMap::<(i32, usize), f64>::new();
        for vote in votes {
            let step = (vote.scale.ln() / STEP).round() as i32;
            for apart in -SPREAD..=SPREAD {
                let nearness = 1.0 - f64::from(apart.abs()) / f64::from(SPREAD + 1);
                *by_class.entry((step + apart, vote.class)).or_default() +=
                    (vote.weight * nearness).powi(2);
            }
        }
        // Many finds of one class may be one mistake repeated, so they count by their root.
        let mut support = FxHashMap::<i32, f64>::default();
        by_class
            .into_iter()
            .for_each(|((step, _), squares)| *support.entry(step).or_default() += squares.sqrt());
        let most = support.values().copied().fold(0.0, f64::max);
        let at = |step: i32| support.get(&step).copied().unwrap_or(0.0);
        let is_peak =
            |&&step: &&i32| at(step) >= (LEAST_SUPPORT * most).max(at(step - 1)).max(at(step + 1));
        Self(
            support
                .keys()
                .filter(is_peak)
                .map(|&step| f64::from(step) * STEP)
                .collect(),
        )
    }

    /// 1 for a scale within `play` times one of the sheet's, falling to 0 beyond.
    pub fn agreement(&self, scale: f64, play: f64) -> f64 {
        let apart = self
            .0
            .iter()
            .map(|own| (scale.ln() - own).abs())
            .reduce(f64::min)
            .unwrap_or(0.0);
        let free = play.max(1.0).ln();
        falling(apart, free, free + FADE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_class_repeated_does_not_outvote_several_that_agree() {
        let agreeing = (0..8).map(|class| Vote {
            class,
            scale: 1.0,
            weight: 2.0,
        });
        let repeated = (0..20).map(|_| Vote {
            class: 9,
            scale: 3.0,
            weight: 1.0,
        });
        let scales = Scales::of(agreeing.chain(repeated));
        assert_eq!(
            [1.05, 3.0].map(|scale| scales.agreement(scale, 1.2)),
            [1.0, 0.0]
        );
    }
}
