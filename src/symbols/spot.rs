//! Finding the symbols on a page: run the rules, measure their answers, and let those compete.

use rayon::prelude::*;

use super::measure::Measured;
use super::norms::{Norms, Vote};
use super::{Find, Rules, Sheet};
use crate::facts::Drawn;
use crate::ink::bitmap::Bitmap;

use crate::ink::scene::Scene;
use crate::logic::plan::Tables;
use crate::logic::syntax::SourceError;

/// The play of a class that may be drawn at any size, for weighing its vote on the scale.
const WIDEST_PLAY: f64 = 3.0;

/// A find with less stroke than this many pens is too easily met by chance to have a full vote.
const SMALL_IN_PENS: f64 = 40.0;

impl Rules {
    /// The symbols on a sheet, from the top down.
    pub fn spot(&self, sheet: &Sheet) -> Result<Vec<Find>, SourceError> {
        let mut measured =
            self.measured(&sheet.scene, &Tables::default(), self.settings.least_score)?;
        let winners = self.settle(&mut measured, &sheet.scene);
        Ok(self.finds(winners.into_iter().map(|winner| &measured[winner]), sheet))
    }

    /// Every answer to every rule that scores `least` or more, before scale and competition.
    pub(super) fn measured(
        &self,
        scene: &Scene,
        tables: &Tables<Drawn>,
        least: f64,
    ) -> Result<Vec<Measured>, SourceError> {
        let candidates: Vec<_> = self
            .rules
            .par_iter()
            .map(|rule| self.candidates(rule, scene, tables))
            .collect();
        let mut all = Vec::new();
        for (rule, candidates) in candidates.into_iter().enumerate() {
            all.extend(candidates?.into_iter().map(|candidate| (rule, candidate)));
        }
        let measure = |(rule, candidate): (usize, _)| {
            Measured::new(
                rule,
                candidate,
                &self.classes[self.rules[rule].class],
                scene,
                least,
            )
        };
        Ok(all
            .into_par_iter()
            .map(measure)
            .filter(|measured| measured.score.total() >= least)
            .collect())
    }

    /// Scores the style of each answer against the sheet's norms, and gives the positions of those that count.
    pub(super) fn settle(&self, measured: &mut [Measured], scene: &Scene) -> Vec<usize> {
        let play = |one: &Measured| self.classes[self.rules[one.rule].class].scale_play;
        let vote = |one: &Measured| {
            // A class is given play because it is hard to mistake, so it is the better witness too.
            let weight = play(one)?.min(WIDEST_PLAY)
                * one.score.total().powi(4)
                * (one.length() / scene.pen() / SMALL_IN_PENS)
                    .min(1.0)
                    .powi(2);
            Some(Vote {
                class: self.rules[one.rule].class,
                style: one.into(),
                weight,
            })
        };
        let winners = self.compete(measured, scene);
        // The first round silences the mistakes, which would otherwise vouch for each other.
        for _ in 0..2 {
            let norms = Norms::of(
                &winners
                    .iter()
                    .filter_map(|&winner| vote(&measured[winner]))
                    .collect::<Vec<_>>(),
            );
            for one in measured.iter_mut() {
                one.score.style =
                    play(one).map_or(1.0, |play| norms.agreement((&*one).into(), play));
            }
        }
        self.compete(measured, scene)
    }

    /// Hands out the ink in order of merit. An answer whose ink is mostly taken is dropped.
    fn compete(&self, measured: &[Measured], scene: &Scene) -> Vec<usize> {
        let mut order: Vec<(usize, f64)> = (measured.iter().enumerate())
            .filter(|(_, one)| one.score.total() >= self.settings.least_score)
            .map(|(position, one)| (position, one.merit(scene.pen())))
            .collect();
        order.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut taken = Bitmap::new(scene.ink().width(), scene.ink().height());
        let wins = |&position: &usize| {
            measured[position].account.as_ref().is_some_and(|account| {
                let wins = account.body.count_in(&taken) as f64
                    <= self.settings.most_shared * account.body.count() as f64;
                if wins {
                    account.body.stamp(&mut taken);
                }
                wins
            })
        };
        order
            .into_iter()
            .map(|(position, _)| position)
            .filter(wins)
            .collect()
    }
}
