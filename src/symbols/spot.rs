//! Finding the symbols on a page: match the rules, judge the scale of each match, and let them compete.

use kurbo::Rect;

use super::faults::Faults;
use super::{Find, Rules, Sheet};
use crate::logic::syntax::SourceError;
use crate::model::Cost;
use crate::spot::anchors::Sought;
use crate::spot::{Match, Zones, chance, refuse_worse_poses, select};

/// What some rules made of a sheet.
#[derive(Clone, Debug)]
pub struct Spotted {
    pub(super) matches: Vec<Match>,
    /// The positions of the matches that won their ink. Near misses come last.
    pub(super) winners: Vec<usize>,
    pub zones: Zones,
}

/// Some symbols that agree on a size which is not the legend's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaled {
    /// The box round its symbols, in the file's units.
    pub bounds: Rect,
    /// Their size over the legend's.
    pub scale: f64,
}

impl Rules {
    /// The symbols on a sheet, from the top down.
    pub fn spot(&self, sheet: &Sheet) -> Result<Vec<Find>, SourceError> {
        let mut finds = self.spot_with_near_misses(sheet)?;
        finds.retain(|find| find.counted);
        Ok(finds)
    }

    /// The same, and also the near misses, which claim only ink that no find has and are not `counted`.
    pub fn spot_with_near_misses(&self, sheet: &Sheet) -> Result<Vec<Find>, SourceError> {
        self.finds(&self.spotted(sheet)?, sheet)
    }

    pub fn spotted(&self, sheet: &Sheet) -> Result<Spotted, SourceError> {
        self.spotted_by(sheet, |sought| self.matches(sheet, sought))
    }

    /// The same for the classes whose rules can be run, with an error for each of the others.
    pub fn spotted_despite_faults(
        &self,
        sheet: &Sheet,
    ) -> Result<(Spotted, Vec<SourceError>), SourceError> {
        let faults = Faults::default();
        let spot = || {
            self.spotted_by(sheet, |sought| {
                Ok(self.matches_despite(&faults, sheet, sought))
            })
        };
        let mut spotted = spot()?;
        // A class may fail only in a later search, and its earlier matches must not compete.
        while (spotted.matches.iter()).any(|one| faults.has_failed(&self.rules[one.rule])) {
            spotted = spot()?;
        }
        Ok((spotted, faults.errors()))
    }

    /// A match with a lower score is not even a near miss.
    pub(super) fn least_kept(&self) -> f64 {
        self.settings.least_score / 2.0
    }

    /// The same, with the matches that `search` gives. The zones' scales come from a first search, and guide a second.
    pub(super) fn spotted_by(
        &self,
        sheet: &Sheet,
        search: impl Fn(Sought) -> Result<Vec<Match>, SourceError>,
    ) -> Result<Spotted, SourceError> {
        let mut matches = search(Sought::Around(sheet.zoom))?;
        matches.extend(search(Sought::At(sheet.zoom))?);
        let mut zones = self.zones(&matches, sheet);
        let estimated = zones.estimated();
        for &scale in &estimated {
            matches.extend(search(Sought::At(scale))?);
        }
        if !estimated.is_empty() {
            zones = self.zones(&matches, sheet);
        }
        matches
            .iter_mut()
            .for_each(|one| self.judge_scale(one, &zones));
        refuse_worse_poses(&mut matches);
        // What only its scale keeps from counting is a near miss, however low that takes its score.
        let is_near = |one: &Match| self.score_at_any_scale(one) >= self.settings.sure_score;
        let winners = self.compete(&matches, sheet, |one| {
            (one.score() >= self.least_kept() || is_near(one)) && self.unmet_least(one).is_none()
        });
        Ok(Spotted {
            matches,
            winners,
            zones,
        })
    }

    fn zones(&self, matches: &[Match], sheet: &Sheet) -> Zones {
        // A page of notes has hundreds of likenesses, all of one size.
        let may_vote = |one: &Match| {
            one.costs[Cost::Lettering] == 0.0 && self.rules[one.rule].traits.scale_play.is_some()
        };
        let votes = self.compete(matches, sheet, |one| self.may_count(one) && may_vote(one));
        let votes: Vec<_> = (votes
            .iter()
            .map(|&at| (self.rules[matches[at].rule].class, &matches[at])))
        .collect();
        Zones::new(&sheet.plot, sheet.zoom, &votes)
    }

    pub(super) fn judge_scale(&self, one: &mut Match, zones: &Zones) {
        if let Some(play) = self.rules[one.rule].traits.scale_play {
            let oddness = zones.oddness(one, play);
            one.costs[Cost::Scale] = oddness * oddness;
            one.costs[Cost::Outsize] = oddness * zones.distance(one);
            one.odds = self.settings.odds(&one.costs);
        }
    }

    /// The `least_score` of a match's class, if it falls short of that.
    pub(super) fn unmet_least(&self, one: &Match) -> Option<f64> {
        (self.rules[one.rule].traits.least_score).filter(|&least| one.score() < least)
    }

    pub(super) fn may_count(&self, one: &Match) -> bool {
        one.score() >= self.settings.least_score
    }

    /// The score that a match would have in a zone of its own scale.
    fn score_at_any_scale(&self, one: &Match) -> f64 {
        let odds = one.odds + one.charged(&[Cost::Scale, Cost::Outsize], &self.settings);
        if one.holds { chance(odds) } else { 0.0 }
    }

    pub(super) fn merit(&self, one: &Match) -> f64 {
        one.merit(self.rules[one.rule].traits.precedence.unwrap_or(1.0))
    }

    /// Hands out the ink in order of merit, to those that may count first.
    fn compete(
        &self,
        matches: &[Match],
        sheet: &Sheet,
        is_admitted: impl Fn(&Match) -> bool,
    ) -> Vec<usize> {
        let admitted = matches
            .iter()
            .enumerate()
            .filter(|(_, one)| is_admitted(one));
        let mut order: Vec<_> = admitted
            .map(|(at, one)| (self.may_count(one), self.merit(one), at))
            .collect();
        order.sort_by(|one, other| other.0.cmp(&one.0).then(other.1.total_cmp(&one.1)));
        let order = order.into_iter().map(|(.., at)| at);
        select(matches, order, sheet.plot.size, self.settings.most_shared)
    }
}

impl Spotted {
    /// The sizes that symbols agree on, other than the legend's.
    pub fn other_scales(&self, sheet: &Sheet) -> Vec<Scaled> {
        /// Scales that differ by a smaller share are not worth a word.
        const SAME: f64 = 0.1;
        let zones = self.zones.settled().map(|(bounds, scale)| Scaled {
            bounds: sheet.to_units().transform_rect_bbox(bounds),
            scale: scale / sheet.zoom,
        });
        zones.filter(|zone| zone.scale.ln().abs() > SAME).collect()
    }

    /// The matches that are finds, each with its position.
    pub(super) fn counted<'a>(
        &'a self,
        rules: &'a Rules,
    ) -> impl Iterator<Item = (usize, &'a Match)> {
        let winners = self.winners.iter().map(|&at| (at, &self.matches[at]));
        winners.filter(|(_, one)| rules.may_count(one))
    }
}
