//! Every match of every rule on a page, before scale and competition.

use std::convert::Infallible;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidates::{Candidate, claims_on};
use super::faults::Faults;
use super::layout::{Layout, Prepared};
use super::rules::{Rule, Way};
use super::{Rules, Sheet};
use crate::facts::Value;
use crate::ink::geometry::greatest;
use crate::ink::scene::Frame;
use crate::logic::engine::{ForeignError, Machine};
use crate::logic::plan::Tables;
use crate::logic::syntax::{SourceError, Term};
use crate::spot::anchors::{Proposal, Sought, propose};
use crate::spot::{Claim, Match, Matcher, Template, chance, refuse_worse_poses};

/// A fitted frame is trusted within this many pixels, and this share of the distance from its middle.
const FITTED_SLACK: f64 = 1.5;
const FITTED_SPREAD: f64 = 0.05;

/// A match whose ink holds, and what the literals that are left to Prolog made of it.
pub(super) struct Verified {
    pub found: Match,
    /// The position of the literal that failed, if one did.
    pub failed: Option<usize>,
}

impl Rules {
    /// The matches at some scales that score enough to be near misses. Rules that find their own frames have no one scale.
    pub(super) fn matches(&self, sheet: &Sheet, sought: Sought) -> Result<Vec<Match>, SourceError> {
        Faults::forbidding(|faults| self.matches_despite(faults, sheet, sought))
    }

    /// The same, of the classes that do not fail.
    pub(super) fn matches_despite(
        &self,
        faults: &Faults,
        sheet: &Sheet,
        sought: Sought,
    ) -> Vec<Match> {
        let is_kept = |one: &Match| chance(one.odds) >= self.settings.least_kept();
        let mut matches = self.placed_matches(faults, sheet, sought, is_kept);
        if let Sought::Around(_) = sought {
            matches.extend(self.anchored_matches(faults, sheet, is_kept));
        }
        matches.retain(|one| !faults.has_failed(&self.rules[one.rule]));
        refuse_worse_poses(&mut matches);
        (matches.par_iter_mut()).for_each(|one| self.matcher(one.rule, sheet).count_ink(one));
        matches
    }

    pub(super) fn matcher<'a>(&'a self, rule: usize, sheet: &'a Sheet) -> Matcher<'a> {
        Matcher {
            plot: &sheet.plot,
            settings: &self.settings,
            traits: &self.rules[rule].traits,
            rule,
        }
    }

    /// The rules that the matcher places, each with its position.
    pub(super) fn placed(&self, sheet: &Sheet) -> Vec<(usize, &Layout, &Prepared)> {
        let fills_known = sheet.plot.fills_known;
        let placed = self
            .rules
            .par_iter()
            .enumerate()
            .flat_map_iter(|(at, rule)| {
                let layout = if let Way::Placed(layout) = &rule.way {
                    Some(layout)
                } else {
                    None
                };
                (layout.into_iter()).flat_map(move |layout| {
                    layout
                        .prepared(fills_known)
                        .iter()
                        .map(move |own| (at, layout, own))
                })
            });
        placed.collect()
    }

    fn placed_matches(
        &self,
        faults: &Faults,
        sheet: &Sheet,
        sought: Sought,
        is_kept: impl Fn(&Match) -> bool + Sync,
    ) -> Vec<Match> {
        if !self
            .rules
            .iter()
            .any(|rule| matches!(rule.way, Way::Placed(_)))
        {
            return Vec::new();
        }
        let placed = self.placed(sheet);
        let anchors: Vec<_> = placed.par_iter().map(|(.., own)| own.anchors()).collect();
        let lay = |alike: &[Proposal]| {
            let (rule, layout, own) = placed[alike[0].template];
            self.matcher(rule, sheet)
                .lay(&own.template, alike, |found| {
                    if !is_kept(&found) {
                        return Ok(None);
                    }
                    let Verified { mut found, failed } = self.verify(found, layout, sheet)?;
                    found.holds &= failed.is_none();
                    Ok(Some(found).filter(&is_kept))
                })
        };
        let groups = propose(&anchors, &sheet.plot, sought);
        let spared = |group: &[Proposal]| {
            faults.spare(&self.rules[placed[group[0].template].0], || lay(group))
        };
        groups
            .par_iter()
            .flat_map_iter(|group| spared(group))
            .collect()
    }

    /// Runs the rest of a placed rule with the frame of a match. Any ink that those literals test is measured too.
    pub(super) fn verify(
        &self,
        found: Match,
        layout: &Layout,
        sheet: &Sheet,
    ) -> Result<Verified, SourceError> {
        if layout.rest.is_empty() {
            return Ok(Verified {
                found,
                failed: None,
            });
        }
        let page = match layout.needs_scene {
            true => sheet.notation(),
            false => sheet.text_notation(),
        };
        let (rule, frame) = (&self.rules[found.rule], frame_of(&found));
        let first = |literals: &[usize]| self.first_answer(rule, literals, frame, page, claims_on);
        let Some(claims) = first(&layout.rest)? else {
            let fails = |&length: &usize| matches!(first(&layout.rest[..length]), Ok(None));
            let failed = (1..=layout.rest.len())
                .find(fails)
                .map(|length| layout.rest[length - 1]);
            return Ok(Verified { found, failed });
        };
        let more: Vec<Claim> = claims
            .iter()
            .map(|(claim, _)| claim.mapped(found.map.inverse()))
            .collect();
        let found = if more.is_empty() {
            found
        } else {
            self.with_claims(&found, more, sheet)
        };
        Ok(Verified {
            found,
            failed: None,
        })
    }

    /// A match as it would be if its rule asked for `more`.
    pub(super) fn with_claims(&self, found: &Match, more: Vec<Claim>, sheet: &Sheet) -> Match {
        let matcher = self.matcher(found.rule, sheet);
        let claims = [found.template.claims.clone(), more].concat();
        let template = Template::new(claims, matcher.traits.pen, sheet.plot.fills_known);
        template.map_or_else(
            || found.clone(),
            |template| matcher.measure(&Arc::new(template), found.pose),
        )
    }

    /// The matches of the rules that find their own frames. Each answer has its own ink, as its proof claimed it.
    pub(super) fn anchored_matches(
        &self,
        faults: &Faults,
        sheet: &Sheet,
        is_kept: impl Fn(&Match) -> bool + Sync,
    ) -> Vec<Match> {
        let tables = Tables::default();
        let of_rule = |(at, rule): (usize, &Rule)| {
            let candidates = self.candidates(rule, sheet.notation(), &tables)?;
            let mut shapes = FxHashMap::<_, Vec<&Candidate>>::default();
            candidates
                .iter()
                .for_each(|one| shapes.entry(one.shape()).or_default().push(one));
            let matcher = self.matcher(at, sheet);
            let lay = |alike: Vec<&Candidate>| {
                let template = Template::new(
                    alike[0].own_claims(),
                    rule.traits.pen,
                    sheet.plot.fills_known,
                )
                .map(Arc::new);
                let lay = |one: &&Candidate| {
                    let proposal = Proposal::given(one.frame.map, one.slack());
                    let admit = |found| Ok::<_, Infallible>(Some(found).filter(&is_kept));
                    let Ok(matches) = matcher.lay(template.as_ref()?, &[proposal], admit);
                    greatest(matches, |one| one.odds)
                };
                alike.par_iter().filter_map(lay).collect::<Vec<_>>()
            };
            Ok(Vec::from_iter(shapes.into_values())
                .into_par_iter()
                .flat_map_iter(lay)
                .collect())
        };
        let anchored = (self.rules.par_iter().enumerate())
            .filter(|(_, rule)| !matches!(rule.way, Way::Placed(_)));
        let spared = |(at, rule)| faults.spare::<Vec<_>>(rule, || of_rule((at, rule)));
        anchored.flat_map_iter(spared).collect()
    }

    /// An answer to `placed/2` for each match on a sheet, whether it wins its ink or not.
    pub fn placings(&self, sheet: &Sheet) -> Result<Vec<Term>, SourceError> {
        let mut matches = self.spotted(sheet)?.matches;
        matches.retain(|one| self.may_count(one) && self.rules[one.rule].is_placed());
        let fact = |one: &Match| {
            let frame = sheet.notation().term(&Value::Frame(frame_of(one)));
            Some(Term::compound(
                super::PLACED,
                [self.rules[one.rule].key()?.to_term(), frame],
            ))
        };
        Ok(matches.iter().filter_map(fact).collect())
    }

    /// Lets a machine answer `placed/2` about a sheet, for whatever rules it has loaded when it is asked.
    pub fn define_placed<'a>(machine: &mut Machine<'a>, sheet: &'a Sheet) {
        let (mut loaded, mut facts) = (Vec::new(), Ok(Vec::new()));
        machine.define_reflective(super::PLACED, 2, move |_, program| {
            let clauses = [("symbol", 2), ("traits", 2), ("setting", 2)]
                .into_iter()
                .flat_map(|(name, arity)| program.clauses(name, arity));
            let clauses: Vec<Term> = clauses.map(|clause| clause.term).collect();
            if clauses != loaded {
                facts = Self::of_program(program.clone()).and_then(|rules| rules.placings(sheet));
                loaded = clauses;
            }
            facts
                .clone()
                .map_err(|cause: SourceError| ForeignError::other(&cause.to_string()))
        });
    }
}

fn frame_of(found: &Match) -> Frame {
    Frame {
        map: found.map,
        hub: found.centre(),
        slack: FITTED_SLACK.max(found.pen / 2.0),
        spread: FITTED_SPREAD,
    }
}
