//! From a rough pose to a scored match: rigid first, and bent where that nearly holds.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::anchors::{Proposal, SMALLEST};
use super::fit::{Give, RIGID, SUPPLE};
use super::reading::Reader;
use super::{Match, Pose, Template, chance};
use crate::ink::bitmap::Bitmap;
use crate::ink::plot::Plot;
use crate::ink::scene::Patch;
use crate::model::{Cost, Costs, Settings, Traits};

/// A fit gives up once less than this share of the ink is there, or this if it may yet bend.
const LEAST_THERE: f64 = 0.8;
const LEAST_CLEAR: f64 = 0.72;
/// Moving its parts may lessen these costs by this share.
const MENDED: f64 = 0.7;
const MENDABLE: [Cost; 4] = [Cost::Missing, Cost::Weakest, Cost::Misfit, Cost::Busy];
/// A rigid match is bent unless it has the first odds, if moving its parts could gain the second and so reach the third.
const SETTLED: f64 = 6.0;
const WORTH_MENDING: f64 = 1.3;
const NEARLY: f64 = 2.0;
/// So many are bent at one place, of those that start this share of their size apart.
const MOST_BENT: usize = 3;
const SAME_START: f64 = 0.05;
/// A fit may shrink a symbol to this share of the least size that is sought.
const SHRUNK: f64 = 0.85;
/// A bending fit looks for ink within this share of the way that `flex` allows, and follows it from there.
const FLEX_REACH: f64 = 0.7;

/// Lays one rule on one page.
#[derive(Clone, Copy)]
pub struct Matcher<'a> {
    pub plot: &'a Plot,
    pub settings: &'a Settings,
    pub traits: &'a Traits,
    pub rule: usize,
}

impl Matcher<'_> {
    /// The matches that some `proposals` of one template at one place lead to, as far as `admit` lets them by.
    ///
    /// Each is fitted rigidly, and then the few that nearly hold are bent.
    pub fn lay<E>(
        &self,
        template: &Arc<Template>,
        proposals: &[Proposal],
        mut admit: impl FnMut(Match) -> Result<Option<Match>, E>,
    ) -> Result<Vec<Match>, E> {
        let (mut matches, mut nearly) = (Vec::new(), Vec::new());
        // What its own example lacks is no reason to give up.
        let usual = self.traits.usual.map_or(0.0, |usual| {
            usual[Cost::Missing] + usual[Cost::Crowding] / 2.0
        });
        // Many anchors lead to each symbol. Once one has given a good match, the rest can add nothing.
        let is_open =
            |matches: &[Match], map: Affine| !matches.iter().any(|one| self.settles(one, map));
        for proposal in proposals {
            if !is_open(&matches, proposal.map) {
                continue;
            }
            let (pose, slack) = (Pose::new(proposal.map, template.bounds), proposal.slack);
            let mut reader = Reader::new(&self.plot.shade, template, pose);
            let least = if proposal.is_clear {
                LEAST_CLEAR
            } else {
                LEAST_THERE
            };
            if !self.fits(&mut reader, RIGID, slack, least - usual, proposal.is_clear) {
                continue;
            }
            let rigid = self.scored(template, &reader);
            let mendable = rigid.charged(&MENDABLE, self.settings);
            let is_near = mendable > WORTH_MENDING && rigid.odds + MENDED * mendable > NEARLY;
            if proposal.is_clear && rigid.odds < SETTLED && is_near {
                nearly.push((rigid.odds + MENDED * mendable, reader, slack));
            }
            matches.extend(admit(rigid)?);
        }
        nearly.retain(|_| self.settings.flex > 0.0);
        nearly.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut starts: Vec<Affine> = Vec::new();
        for (_, mut reader, slack) in nearly {
            let (map, size) = (reader.pose.map(), reader.size());
            let corners = [template.bounds.origin(), template.bounds.center()];
            let is_same = |other: &Affine| {
                corners
                    .iter()
                    .all(|&at| (map * at).distance(*other * at) < SAME_START * size)
            };
            if starts.len() >= MOST_BENT || starts.iter().any(is_same) || !is_open(&matches, map) {
                continue;
            }
            starts.push(map);
            let reach = slack.max(self.settings.flex * size * FLEX_REACH);
            if self.fits(&mut reader, SUPPLE, reach, LEAST_THERE - usual, false) {
                matches.extend(admit(self.scored(template, &reader))?);
            }
        }
        Ok(matches)
    }

    /// Fits a reader, and tells whether a glance leaves it the hope of a near miss or, if it `may_bend`, of being worth that.
    fn fits(
        &self,
        reader: &mut Reader<'_>,
        give: Give,
        slack: f64,
        least: f64,
        may_bend: bool,
    ) -> bool {
        // Shrunk to a speck, any symbol fits any lettering.
        let smallest = SMALLEST.1.min(reader.size()) * SHRUNK;
        if reader.fit(give, slack, least).is_none() || reader.size() < smallest {
            return false;
        }
        let charges = self.glanced(reader);
        let odds = self.settings.credit - Cost::all().map(|cost| charges[cost]).sum::<f64>();
        let mendable: f64 = MENDABLE.iter().map(|&cost| charges[cost]).sum();
        chance(odds) >= self.settings.least_kept()
            || (may_bend && odds + MENDED * mendable > NEARLY)
    }

    /// Whether a match is so good that a pose about the same place and size could not better it.
    fn settles(&self, found: &Match, map: Affine) -> bool {
        let strain = found.charged(&MENDABLE, self.settings)
            + found.charged(&[Cost::Stretch, Cost::Bend], self.settings);
        found.holds && strain < WORTH_MENDING && found.is_near(map)
    }

    /// A reader that has been fitted rigidly, however much of the ink is missing.
    fn fitted<'a>(&'a self, template: &'a Template, map: Affine, slack: f64) -> Option<Reader<'a>> {
        let mut reader = Reader::new(&self.plot.shade, template, Pose::new(map, template.bounds));
        reader.fit(RIGID, slack, 0.0)?;
        Some(reader)
    }

    /// The pose that a rigid fit settles on, however much of the ink is missing.
    pub fn aligned(&self, template: &Template, map: Affine, slack: f64) -> Option<Affine> {
        Some(self.fitted(template, map, slack)?.pose.map())
    }

    /// The rigid match however much of the ink is missing, to show what a miss lacks.
    pub fn lay_anyway(&self, template: &Arc<Template>, map: Affine, slack: f64) -> Option<Match> {
        Some(self.scored(template, &self.fitted(template, map, slack)?))
    }

    /// The same, and then bent.
    pub fn bend_anyway(&self, template: &Arc<Template>, map: Affine, slack: f64) -> Option<Match> {
        let mut reader = self.fitted(template, map, slack)?;
        if self.settings.flex > 0.0 {
            reader.fit(SUPPLE, slack * FLEX_REACH, 0.0)?;
        }
        Some(self.scored(template, &reader))
    }

    /// What is measured of each cost there, before any is forgiven.
    pub fn amounts(&self, template: &Template, map: Affine, slack: f64) -> Option<Costs> {
        Some(self.fitted(template, map, slack)?.measure().costs)
    }

    /// Counts the dark pixels under a match, less the share of it that lies beside them.
    ///
    /// Rivals then have the same count for the same ink, whatever their pens.
    pub fn count_ink(&self, found: &mut Match) {
        /// Ink is under a stroke within a pixel and this share of the symbol's size.
        const NEAR: f64 = 0.008;
        let width = found.pen + 2.0 * (1.0 + NEAR * found.template.size * found.scale());
        let area = found.bounds().inflate(width, width).expand();
        let to_area = Affine::translate(-area.origin().to_vec2());
        let mut under = Bitmap::new(area.width() as usize, area.height() as usize);
        let mut patch = Patch::new(&under, area.with_origin(Point::ZERO));
        for mark in found.marks().iter().filter(|mark| mark.is_ink()) {
            patch.draw_mark(&mark.mapped(to_area), width);
        }
        patch.stamp(&mut under);
        let (shade, corner) = (&self.plot.shade, [area.x0 as i64, area.y0 as i64]);
        let of_row = |y: usize| {
            let on_page = |x: usize| corner[0] + x as i64;
            let runs = under
                .runs(y)
                .map(|run| on_page(run.start)..on_page(run.end));
            runs.map(|run| shade.count_darker(corner[1] + y as i64, run, found.least_dark))
                .sum::<usize>()
        };
        let dark: usize = (0..under.height()).map(of_row).sum();
        // A fit forgives a pixel or two, which may be all that tells one small arrowhead from another.
        let bare = found.share_where(|point| shade.at(point) <= found.least_dark);
        found.explained = dark as f64 * (1.0 - bare);
    }

    /// The places on the page that a match is charged for, each with its cost.
    pub fn faults(&self, found: &Match) -> Vec<(Cost, Point)> {
        self.settled(&found.template, found.pose).faults()
    }

    /// The match of a template that is not moved from its `pose`.
    pub fn measure(&self, template: &Arc<Template>, pose: Pose) -> Match {
        self.scored(template, &self.settled(template, pose))
    }

    /// A reader that has taken its tone from the ink, and then its pen.
    fn settled<'a>(&'a self, template: &'a Template, pose: Pose) -> Reader<'a> {
        let mut reader = Reader::new(&self.plot.shade, template, pose);
        for _ in 0..2 {
            let samples = template.samples.iter();
            let readings: Vec<_> = samples
                .filter_map(|one| Some((one, reader.read(one, reader.slack())?)))
                .collect();
            reader.learn(&readings);
        }
        reader
    }
}
