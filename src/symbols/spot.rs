//! Finding the symbols on a page: run the rules, measure their answers, and let those compete.

use rayon::prelude::*;

use super::measure::Measured;
use super::norms::{Norms, Vote};
use super::{Find, Rules, Score, Sheet};
use crate::facts::{Drawn, Notation};
use crate::ink::bitmap::Bitmap;
use crate::ink::scene::Scene;
use crate::logic::plan::Tables;
use crate::logic::syntax::SourceError;

/// The play of a class that may be drawn at any size, for weighing its vote on the scale.
const WIDEST_PLAY: f64 = 3.0;

/// A vote weighs as this power of its find's score, so that doubtful finds have little say.
const VOTE_POWER: i32 = 4;
/// A find that nothing vouches for scores this share of `sure_score` at most.
const JUST_UNSURE: f64 = 0.99;

/// A find with less stroke than this many pens is too easily met by chance to have a full vote.
const SMALL_IN_PENS: f64 = 40.0;

/// A class with less play than this is plain. At a scale that nothing else has, its finds are doubtful.
const PLAIN_PLAY: f64 = 1.25;

/// Scales this near, in the logarithm, are the same, and similar.
const SAME_SCALE: f64 = 0.17;
const SIMILAR_SCALE: f64 = 0.3;
/// At another scale than the legend's a find is sure if a quarter of the classes are found there, or this many.
const MOST_WITNESSES: usize = 5;

impl Rules {
    /// The symbols on a sheet, from the top down.
    pub fn spot(&self, sheet: &Sheet) -> Result<Vec<Find>, SourceError> {
        self.spot_down_to(sheet, self.settings.least_score)
    }

    /// The same, and also the near misses, which claim only ink that no find has and are not `counted`.
    pub fn spot_with_near_misses(&self, sheet: &Sheet) -> Result<Vec<Find>, SourceError> {
        self.spot_down_to(sheet, self.settings.least_score / 2.0)
    }

    fn spot_down_to(&self, sheet: &Sheet, least: f64) -> Result<Vec<Find>, SourceError> {
        let mut measured =
            self.in_any_style(sheet, |page| self.measured(page, &Tables::default(), least))?;
        let winners = self.settle(&mut measured, sheet, least);
        let mut finds = self.finds(&measured, &winners, sheet);
        self.add_voted(&mut finds, sheet, least)?;
        Ok(finds)
    }

    /// All that follows measuring. Gives the positions of the answers that are finds.
    pub(super) fn settle(
        &self,
        measured: &mut [Measured],
        sheet: &Sheet,
        least: f64,
    ) -> Vec<usize> {
        self.judge_style(measured, sheet);
        // A class's own least score only drops finds. Were the norms to heed it, it could cast doubt on other classes.
        self.compete(measured, &sheet.scene, |one| {
            one.score.total() >= least && self.unmet_least(one).is_none()
        })
    }

    /// The `least_score` of an answer's class, if it falls short of that.
    pub(super) fn unmet_least(&self, one: &Measured) -> Option<f64> {
        self.rules[one.rule]
            .traits
            .least_score
            .filter(|&least| one.own_score() < least)
    }

    pub(super) fn may_count(&self, one: &Measured) -> bool {
        one.score.total() >= self.settings.least_score
    }

    /// Every answer to every rule that scores `least` or more, before scale and competition.
    pub(super) fn measured(
        &self,
        page: Notation<'_>,
        tables: &Tables<Drawn>,
        least: f64,
    ) -> Result<Vec<Measured>, SourceError> {
        let candidates: Vec<_> = self
            .rules
            .par_iter()
            .map(|rule| self.candidates(rule, page, tables))
            .collect();
        let mut all = Vec::new();
        for (rule, candidates) in candidates.into_iter().enumerate() {
            // A rule that holds nearly everywhere once it is loosened says nothing, but is no mistake.
            let candidates = if page.scene.flex > 0.0 {
                candidates.unwrap_or_default()
            } else {
                candidates?
            };
            all.extend(candidates.into_iter().map(|candidate| (rule, candidate)));
        }
        let measure = |(rule, candidate): (usize, _)| {
            Measured::new(rule, candidate, &self.rules[rule].traits, page.scene, least)
        };
        Ok(all.into_par_iter().filter_map(measure).collect())
    }

    /// How the sheet draws its symbols, as the best answers show.
    pub(super) fn norms(&self, measured: &[Measured], scene: &Scene) -> Norms {
        let winners = self.compete(measured, scene, |one| self.may_count(one));
        let votes = |earlier: Option<&Norms>| {
            let vote = |&winner: &usize| self.vote(&measured[winner], earlier, scene);
            winners.iter().filter_map(vote).collect()
        };
        // The first round silences the mistakes, which would otherwise vouch for each other.
        Norms::of(votes(Some(&Norms::of(votes(None)))))
    }

    /// The word of one find, which weighs less if it goes against the `earlier` norms.
    fn vote(&self, one: &Measured, earlier: Option<&Norms>, scene: &Scene) -> Option<Vote> {
        let rule = &self.rules[one.rule];
        let play = rule.traits.scale_play?;
        let style = earlier.map_or(one.score.style, |norms| agreement(one, play, norms));
        let size = (one.length() / scene.pen() / SMALL_IN_PENS).min(1.0);
        // A class is given play because it is hard to mistake, so it is the better witness too.
        let weight = play.min(WIDEST_PLAY)
            * Score { style, ..one.score }.total().powi(VOTE_POWER)
            * size.powi(2);
        Some(Vote {
            class: rule.class,
            style: one.into(),
            weight,
        })
    }

    /// Scores the style of each answer against the sheet's norms.
    fn judge_style(&self, measured: &mut [Measured], sheet: &Sheet) {
        let norms = self.norms(measured, &sheet.scene);
        for one in measured {
            let Some(play) = self.rules[one.rule].traits.scale_play else {
                continue;
            };
            one.score.style = agreement(one, play, &norms);
            if one.score.style > 0.0 {
                let trust = self.trust(one, play, &norms, sheet.zoom);
                one.score.style *= trust;
                one.sheet_doubt = if norms.is_motley() { trust } else { 1.0 };
            }
        }
    }

    /// Any drawing has some triangle or box. At another size than the legend's, only other symbols speak for it.
    fn trust(&self, one: &Measured, play: f64, norms: &Norms, zoom: f64) -> f64 {
        let apart = (one.scale() / zoom).ln().abs();
        let doubtful = (JUST_UNSURE * self.settings.sure_score / one.score.total()).min(1.0);
        if apart <= play.ln() {
            let may_be_chance =
                norms.is_overrun_by_chance() && (play < PLAIN_PLAY || apart > SAME_SCALE);
            return if may_be_chance { doubtful } else { 1.0 };
        }
        let witnesses =
            |reach: f64| norms.witnesses(self.rules[one.rule].class, one.scale(), reach);
        if play < PLAIN_PLAY && witnesses(SAME_SCALE) == 0 {
            one.leniency.unvouched
        } else if witnesses(SIMILAR_SCALE) < ((self.classes.len() - 1) / 4).min(MOST_WITNESSES)
            || norms.is_motley()
        {
            doubtful
        } else {
            1.0
        }
    }

    /// Hands out the ink in order of merit. Gives the positions of the answers whose ink was not mostly taken.
    pub(super) fn compete(
        &self,
        measured: &[Measured],
        scene: &Scene,
        is_admitted: impl Fn(&Measured) -> bool,
    ) -> Vec<usize> {
        let is_near_miss = |position: usize| !self.may_count(&measured[position]);
        let mut order: Vec<(usize, f64)> = (measured.iter().enumerate())
            .filter(|(_, one)| is_admitted(one))
            .map(|(position, one)| {
                let precedence = self.rules[one.rule].traits.precedence;
                (position, one.merit(scene.pen()) * precedence.unwrap_or(1.0))
            })
            .collect();
        order.sort_by(|one, other| {
            is_near_miss(one.0)
                .cmp(&is_near_miss(other.0))
                .then(other.1.total_cmp(&one.1))
        });
        let mut taken = Bitmap::new(scene.ink().width(), scene.ink().height());
        let wins = |&position: &usize| {
            let body = &measured[position].account.body;
            let wins =
                body.count_in(&taken) as f64 <= self.settings.most_shared * body.count() as f64;
            if wins {
                body.stamp(&mut taken);
            }
            wins
        };
        order
            .into_iter()
            .map(|(position, _)| position)
            .filter(wins)
            .collect()
    }
}

fn agreement(one: &Measured, play: f64, norms: &Norms) -> f64 {
    norms.agreement(one.into(), play.max(one.leniency.least_play))
}
