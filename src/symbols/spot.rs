//! Finding the symbols on a page: match the rules, judge the scale of each match, and let them compete.

use kurbo::Rect;

use super::faults::Faults;
use super::weighted::Region;
use super::{Find, Rules, Sheet};
use crate::logic::syntax::SourceError;
use crate::model::Cost;
use crate::spot::anchors::Sought;
use crate::spot::{Entrant, Match, Zones, chance, refuse_worse_poses, select};

/// What some rules made of a sheet.
#[derive(Clone, Debug)]
pub struct Spotted {
    pub(super) matches: Vec<Match>,
    /// The positions of the matches that won their ink. Near misses come last.
    pub(super) winners: Vec<usize>,
    /// The same for the regions that were put to the vote.
    pub(super) regions: Vec<Region>,
    pub(super) voted: Vec<usize>,
    pub zones: Zones,
}

/// The positions of the matches and of the regions that won their ink.
#[derive(Default)]
pub(super) struct Winners {
    pub matches: Vec<usize>,
    pub regions: Vec<usize>,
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

    /// The same, with the matches that `search` gives. The zones' scales come from a first search, and guide a second.
    pub(super) fn spotted_by(
        &self,
        sheet: &Sheet,
        search: impl Fn(Sought) -> Result<Vec<Match>, SourceError>,
    ) -> Result<Spotted, SourceError> {
        let mut matches = search(Sought::Around(sheet.zoom))?;
        matches.extend(search(Sought::At(sheet.zoom))?);
        let mut zones = Zones::new(&sheet.plot, sheet.zoom);
        zones.learn(&self.witnesses(&matches, sheet));
        let estimated = zones.estimated();
        for &scale in &estimated {
            matches.extend(search(Sought::At(scale))?);
        }
        if !estimated.is_empty() {
            zones.learn(&self.witnesses(&matches, sheet));
        }
        matches
            .iter_mut()
            .for_each(|one| self.judge_scale(one, &zones));
        // Two searches may have reached one place.
        refuse_worse_poses(&mut matches);
        let regions = self.regions(sheet, |_| false)?;
        // What only its scale keeps from counting is a near miss, however low that takes its score.
        let is_near = |one: &Match| self.score_at_any_scale(one) >= self.settings.sure_score;
        let winners = self.compete(&matches, &regions, sheet, |one| {
            (one.score() >= self.settings.least_kept() || is_near(one))
                && self.unmet_least(one).is_none()
        });
        Ok(Spotted {
            matches,
            winners: winners.matches,
            regions,
            voted: winners.regions,
            zones,
        })
    }

    /// The matches that may tell a scale and share no ink, each with its class.
    fn witnesses<'a>(&self, matches: &'a [Match], sheet: &Sheet) -> Vec<(usize, &'a Match)> {
        // A page of notes has hundreds of likenesses, all of one size.
        let may_vote = |one: &Match| {
            one.costs[Cost::Lettering] == 0.0 && self.rules[one.rule].traits.scale_play.is_some()
        };
        let winners = self.compete(matches, &[], sheet, |one| {
            self.may_count(one) && may_vote(one)
        });
        let own = winners.matches.into_iter().map(|at| &matches[at]);
        own.map(|one| (self.rules[one.rule].class, one)).collect()
    }

    pub(super) fn judge_scale(&self, one: &mut Match, zones: &Zones) {
        zones.judge(one, &self.rules[one.rule].traits, &self.settings);
    }

    /// The `least_score` of a match's class, if it falls short of that.
    pub(super) fn unmet_least(&self, one: &Match) -> Option<f64> {
        (self.rules[one.rule].traits.least_score).filter(|&least| one.score() < least)
    }

    pub(super) fn may_count(&self, one: &Match) -> bool {
        one.score() >= self.settings.least_score
    }

    /// The score that a match would have in a zone of its own scale.
    pub(super) fn score_at_any_scale(&self, one: &Match) -> f64 {
        let odds = one.odds + one.charged(&[Cost::Scale, Cost::Outsize], &self.settings);
        if one.holds { chance(odds) } else { 0.0 }
    }

    pub(super) fn merit(&self, one: &Match) -> f64 {
        one.merit(self.rules[one.rule].traits.precedence.unwrap_or(1.0))
    }

    /// Hands out the ink in order of merit, to those that may count first.
    pub(super) fn compete(
        &self,
        matches: &[Match],
        regions: &[Region],
        sheet: &Sheet,
        is_admitted: impl Fn(&Match) -> bool,
    ) -> Winners {
        let of_match = |one: &Match| is_admitted(one).then(|| (one.score(), self.merit(one)));
        let of_region = |one: &Region| {
            Some(self.standing(one)).filter(|own| own.0 >= self.settings.least_kept())
        };
        let standings = (matches.iter().map(of_match)).chain(regions.iter().map(of_region));
        let mut order: Vec<_> = (standings.enumerate())
            .filter_map(|(at, own)| {
                own.map(|(score, merit)| (score >= self.settings.least_score, merit, at))
            })
            .collect();
        order.sort_by(|one, other| other.0.cmp(&one.0).then(other.1.total_cmp(&one.1)));
        let entrant = |&(.., at): &(bool, f64, usize)| match at.checked_sub(matches.len()) {
            None => &matches[at] as &dyn Entrant,
            Some(at) => &regions[at],
        };
        let entrants: Vec<_> = order.iter().map(entrant).collect();
        let mut winners = Winners::default();
        for place in select(&entrants, sheet.plot.size, self.settings.most_shared) {
            let at = order[place].2;
            match at.checked_sub(matches.len()) {
                None => winners.matches.push(at),
                Some(at) => winners.regions.push(at),
            }
        }
        winners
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
