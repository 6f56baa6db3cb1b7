//! The votes for a glyph, clause by clause.

use kurbo::{Point, Rect};

use super::ballot::number;
use super::region::Region;
use super::wording::Worded;
use crate::facts::graded;
use crate::ink::read::Page;
use crate::ink::sketch::{Pose, Reading, Source};
use crate::logic::syntax::{SourceError, Term, TermRef};
use crate::model::Written;
use crate::symbols::explain::{Explanation, Outcome};
use crate::symbols::{Find, Rules, Sheet};

/// How one class fared.
#[derive(Clone, Debug)]
pub struct Votes {
    pub label: String,
    /// Whether it is what `classify` or `spot` gives.
    pub is_chosen: bool,
    pub pose: Pose,
    /// On a sheet, the box of the region, in the file's units.
    pub bounds: Option<Rect>,
    /// Its clauses, in the order of the file.
    pub shares: Vec<Share>,
    /// The vote that it lost for an odd size.
    pub handicap: f32,
    /// Every class, and None for none of them, with its vote and chance. The best comes first.
    pub standings: Vec<(Option<String>, f32, f64)>,
}

/// What one clause gave.
#[derive(Clone, Debug)]
pub struct Share {
    pub clause: Worded,
    pub truth: f32,
}

impl Rules {
    /// Whether there are weighted clauses, for `label` if it is given.
    pub fn weighs(&self, label: Option<&str>) -> bool {
        !self.ballot.is_empty() && (label.is_none() || self.weighted_class(label).is_some())
    }

    /// The position of a class among those with weighted clauses.
    pub(super) fn weighted_class(&self, label: Option<&str>) -> Option<usize> {
        self.ballot
            .classes
            .iter()
            .position(|own| Some(self.label(own.class)) == label)
    }

    /// The votes for a picture of one symbol: those of `label`, or else of the best class. None if it is blank.
    pub fn votes_for(
        &self,
        page: &Page,
        label: Option<&str>,
    ) -> Result<Option<Votes>, SourceError> {
        let Some(reading) = self.ballot.read_picture(page) else {
            return Ok(None);
        };
        self.tally(&reading, &self.ballot.votes(&reading)?, label)
            .map(Some)
    }

    /// The votes for the find at a point in the file's units, or else for the best region there.
    pub fn votes_at(
        &self,
        sheet: &Sheet,
        at: Point,
        label: Option<&str>,
    ) -> Result<Option<Votes>, SourceError> {
        let (point, class) = (sheet.to_units().inverse() * at, self.weighted_class(label));
        let spotted = self.spotted(sheet)?;
        let winners = spotted.voted.iter().map(|&at| &spotted.regions[at]);
        let mut found = winners.filter(|one| self.chance(one) >= self.settings.least_score);
        if let Some(found) = found.find(|one| one.bounds.contains(point)) {
            return self.votes_in(found, sheet, label, true);
        }
        let regions = self.regions(sheet, |bounds| bounds.contains(point))?;
        let promise =
            |region: &Region| class.map_or(region.leader().1, |class| region.net_votes()[class].1);
        let here = regions.iter().filter(|one| one.bounds.contains(point));
        let best = here.max_by(|one, other| promise(one).total_cmp(&promise(other)));
        best.map_or(Ok(None), |best| self.votes_in(best, sheet, label, false))
    }

    /// The votes for each of a sheet's `finds`, or None for one that a definition made.
    pub fn votes_for_finds<'a>(
        &self,
        sheet: &Sheet,
        finds: impl Iterator<Item = &'a Find>,
    ) -> Result<Vec<Option<Votes>>, SourceError> {
        let regions = self.regions(sheet, |_| false)?;
        let votes = |find: &Find| {
            let is_own = |region: &&Region| {
                sheet.to_units().transform_rect_bbox(region.bounds) == find.bounds
                    && self.chance(region) == find.score
            };
            let own = regions.iter().find(is_own);
            own.map_or(Ok(None), |own| {
                self.votes_in(own, sheet, Some(&find.label), true)
            })
        };
        finds.map(votes).collect()
    }

    /// Whether the votes say more of a place than its `explanation` by the definitions does.
    pub fn is_for_votes(&self, explanation: Option<&Explanation>, label: Option<&str>) -> bool {
        self.weighs(label) && !explanation.is_some_and(|one| matches!(one.outcome, Outcome::Found))
    }

    fn votes_in(
        &self,
        region: &Region,
        sheet: &Sheet,
        label: Option<&str>,
        is_found: bool,
    ) -> Result<Option<Votes>, SourceError> {
        let Some(reading) = self.ballot.read(region.sketch.clone(), Source::Sheet) else {
            return Ok(None);
        };
        let votes = self.tally(&reading, &region.net_votes(), label)?;
        let class = self.weighted_class(label).unwrap_or(region.leader().0);
        Ok(Some(Votes {
            is_chosen: is_found && class == region.leader().0,
            bounds: Some(sheet.to_units().transform_rect_bbox(region.bounds)),
            handicap: region.handicaps[class],
            ..votes
        }))
    }

    fn tally(
        &self,
        reading: &Reading,
        votes: &[(Pose, f32)],
        label: Option<&str>,
    ) -> Result<Votes, SourceError> {
        let classes = &self.ballot.classes;
        let labels = classes
            .iter()
            .map(|own| Some(self.label(own.class).to_owned()))
            .chain([None]);
        let sums = votes
            .iter()
            .map(|&(_, vote)| vote)
            .chain([self.ballot.none(reading.source)]);
        let mut standings: Vec<_> = labels
            .zip(sums)
            .zip(self.ballot.chances(votes, reading.source))
            .map(|((label, vote), chance)| (label, vote, chance))
            .collect();
        standings.sort_by(|one, other| other.1.total_cmp(&one.1));
        let best = standings.iter().find_map(|(label, ..)| label.as_deref());
        let class = self.weighted_class(label.or(best)).unwrap_or_default();
        let (pose, label) = (votes[class].0, self.label(classes[class].class));
        let mut machine = self.ballot.machine(reading);
        let share = |clause: &Written| {
            let head = clause.term.root().head_and_body().0;
            let body = clause.term.root().args_of(":-").map(|[_, body]| body);
            let asked = [
                Term::compound("=", [head.args().at(2).to_term(), graded::pose_term(pose)]),
                Term::compound(
                    "truth",
                    [
                        body.map_or(Term::atom("true"), TermRef::to_term),
                        Term::variable("Number"),
                    ],
                ),
            ];
            Ok(Share {
                clause: Worded::of(clause),
                truth: number(&mut machine, &Term::compound(",", asked), clause)?,
            })
        };
        Ok(Votes {
            shares: classes[class]
                .written
                .iter()
                .map(share)
                .collect::<Result<_, SourceError>>()?,
            is_chosen: standings[0].0.as_deref() == Some(label),
            label: label.to_owned(),
            pose,
            bounds: None,
            handicap: 0.0,
            standings,
        })
    }
}
