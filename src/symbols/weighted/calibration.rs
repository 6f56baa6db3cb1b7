//! Fitting to trials how sharp the votes are, and what each class pays for a picture that is not upright.

use super::clause::chances;
use super::trials::{Trial, TurnCosts};
use crate::ink::geometry::{greatest, least};

/// The chance that an example has a wrong label. It keeps one such trial from blunting all the scores.
const MISLABELLED: f64 = 0.002;
/// The sharpnesses that are tried are this ratio apart, and so many each way from 1.
const SHARPNESS_RATIO: f32 = 1.12;
const SHARPNESS_STEPS: i32 = 8;
/// The price of its squared logarithm. A few trials that all go well are no reason to be certain.
const CAUTION: f64 = 4.0;
/// The costs where the trials say nothing, and the most whole votes that are tried for each.
const USUAL_TURNED: f32 = 3.0;
const USUAL_SLANTED: f32 = 4.0;
const MOST_COST: u8 = 16;
/// The price of each squared vote by which a cost strays from what it was. Examples that all lie upright are no proof
/// that every picture will, so the quarter turns of all classes together are hard to make dear.
const COMMON_TURNED_STIFFNESS: f64 = 0.15;
const STIFFNESS: f64 = 0.02;
/// The common numbers are each fitted this often, since each moves the others' best.
const ROUNDS: usize = 2;
/// A class pays this share of how far its best few votes for other classes' examples are above the usual.
const HUB_SHARE: f32 = 0.2;
const NEAREST_MISSES: usize = 6;

pub struct Calibration {
    /// The factor for all the votes.
    pub sharpness: f32,
    /// Those of each class, before that factor.
    pub costs: Vec<TurnCosts>,
}

impl Calibration {
    pub fn usual(classes: usize) -> Self {
        Self {
            sharpness: 1.0,
            costs: vec![[USUAL_TURNED, USUAL_SLANTED]; classes],
        }
    }

    /// The sharpness, and the same costs for all classes, that make the chances truest.
    pub fn common(trials: &[Trial], classes: usize) -> Self {
        let mut fitted = Self::usual(classes);
        let usual = fitted.costs[0];
        for _ in 0..ROUNDS {
            let sharpnesses =
                (-SHARPNESS_STEPS..=SHARPNESS_STEPS).map(|step| SHARPNESS_RATIO.powi(step));
            fitted.choose(sharpnesses, trials.iter(), |one, value| {
                one.sharpness = value;
                CAUTION * f64::from(value.ln()).powi(2)
            });
            for (kind, stiffness) in [(1, STIFFNESS), (0, COMMON_TURNED_STIFFNESS)] {
                fitted.choose(costs(), trials.iter(), |one, value| {
                    one.costs.iter_mut().for_each(|own| own[kind] = value);
                    stiffness * f64::from(value - usual[kind]).powi(2)
                });
            }
        }
        fitted
    }

    /// Lowers the costs of a class whose examples lie many ways, and raises those of one that, turned, passes for another.
    pub fn by_class(mut self, trials: &[Trial]) -> Self {
        for class in 0..self.costs.len() {
            let contends = |trial: &&Trial| trial.contenders.iter().any(|one| one.class == class);
            let own: Vec<&Trial> = trials.iter().filter(contends).collect();
            for (kind, common) in self.costs[class].into_iter().enumerate().rev() {
                self.choose(costs(), own.iter().copied(), |one, value| {
                    one.costs[class][kind] = value;
                    STIFFNESS * f64::from(value - common).powi(2)
                });
            }
        }
        self
    }

    /// What to add to the vote of each class, so that one which fits the others' examples well does not draw them all.
    pub fn offsets(&self, trials: &[Trial]) -> Vec<f32> {
        let mut as_rival = vec![Vec::new(); self.costs.len()];
        for trial in trials {
            for (rival, vote) in trial.contenders.iter().zip(self.votes(trial)).skip(1) {
                as_rival[rival.class].push(vote);
            }
        }
        let mean =
            |all: &[f32]| (!all.is_empty()).then(|| all.iter().sum::<f32>() / all.len() as f32);
        let hubness = |mut votes: Vec<f32>| {
            votes.sort_by(|one, other| other.total_cmp(one));
            mean(&votes[..votes.len().min(NEAREST_MISSES)])
        };
        let hubness: Vec<Option<f32>> = as_rival.into_iter().map(hubness).collect();
        let usual = mean(&Vec::from_iter(hubness.iter().flatten().copied()));
        let offset = |own: Option<f32>| {
            own.zip(usual)
                .map_or(0.0, |(own, usual)| HUB_SHARE * (usual - own))
        };
        hubness.into_iter().map(offset).collect()
    }

    /// Sets one number to the best of some values. `set` gives the price of each.
    fn choose<'a>(
        &mut self,
        values: impl Iterator<Item = f32>,
        trials: impl Iterator<Item = &'a Trial> + Clone,
        set: impl Fn(&mut Self, f32) -> f64,
    ) {
        let tried = values.map(|value| (value, set(self, value) + self.loss(trials.clone())));
        if let Some((best, _)) = least(tried, |one| one.1) {
            set(self, best);
        }
    }

    /// The vote of each contender, before sharpening.
    fn votes(&self, trial: &Trial) -> impl Iterator<Item = f32> + Clone {
        (trial.contenders.iter()).map(|one| one.vote(self.costs[one.class]))
    }

    /// The sum of the surprises at the true classes.
    pub fn loss<'a>(&self, trials: impl IntoIterator<Item = &'a Trial>) -> f64 {
        let chance = |trial| chances(self.votes(trial).map(|vote| vote * self.sharpness))[0];
        (trials
            .into_iter()
            .map(|trial| -(chance(trial) + MISLABELLED).ln()))
        .sum()
    }

    /// The true class of a trial, and the class with the highest vote.
    pub fn outcome(&self, trial: &Trial) -> (usize, usize) {
        let votes = trial.contenders.iter().zip(self.votes(trial));
        let own = trial.contenders[0].class;
        (
            own,
            greatest(votes, |one| one.1.into()).map_or(own, |one| one.0.class),
        )
    }
}

fn costs() -> impl Iterator<Item = f32> {
    (0..=MOST_COST).map(f32::from)
}
