//! Why a symbol was found at a point, or why not. No proofs are kept while spotting, so this replays.

mod attempt;
mod flaws;

pub use flaws::{Flaw, Laid};

use kurbo::Point;
use rayon::prelude::*;

use super::faults::Faults;
use super::rules::Rule;
use super::wording::in_english;
use super::{Find, Rules, Sheet, Spotted};
use crate::ink::geometry::{greatest, least};
use crate::ink::scene::Mark;
use crate::logic::plan::Tables;
use crate::logic::syntax::{SourceError, TermRef};
use crate::model::Cost;
use crate::spot::anchors::propose_at;
use crate::spot::{Match, log_odds};
use attempt::Attempt;

/// A literal of a miss fails if less than this share of its ink is there.
const HOLDS: f64 = 0.6;
/// A miss that lacks more than this share of its ink is no likeness at all.
const MOST_MISSING: f64 = 0.45;
/// One that is charged so many points for its size has the wrong size.
const ODD_SIZE: f64 = 2.0;

/// What a rule made of the ink at a point.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub label: String,
    pub outcome: Outcome,
    /// Where the rule's ink lies and how it scores, unless no literal gave it a place.
    pub scored: Option<(Find, Score)>,
    /// The body of the rule.
    pub literals: Vec<Literal>,
    /// The rule's shapes, if it has a place.
    pub parts: Vec<Laid>,
    /// Why it is no find, or no sure one.
    pub flaws: Vec<Flaw>,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Found,
    /// Every literal holds, but the score is below this `least_score`.
    TooWeak(f64),
    /// Every literal holds, but a find with this label explains the ink better.
    Beaten(String),
    /// Every literal holds and it scores enough, but none of its shapes showed clearly enough to start from.
    Overlooked,
    Failed,
}

/// How a score came about: its logarithmic odds are the credit less the charges.
#[derive(Clone, Debug)]
pub struct Score {
    pub credit: f64,
    /// The heaviest first.
    pub charges: Vec<Charge>,
}

/// One cost of a match.
#[derive(Clone, Debug)]
pub struct Charge {
    pub cost: Cost,
    /// Its amount times its weight.
    pub points: f64,
    /// Where the ink is that it is charged for, in the file's units.
    pub places: Vec<Point>,
}

/// One literal of a rule, and how it fared.
#[derive(Clone, Debug)]
pub struct Literal {
    pub line: usize,
    pub text: String,
    pub english: String,
    pub status: Status,
    /// What it says of the ink, in the sheet's pixels. For one that did not hold, where that would be.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// With the share of its ink that is there, if it asks for any.
    Holds(Option<f64>),
    Fails,
    NotReached,
}

impl Explanation {
    /// Brings the proof of a `find` in line with the count, where a twin casts doubt on it and the user's mark lifts that.
    pub fn settle(&mut self, find: &Find) {
        self.scored
            .iter_mut()
            .for_each(|(own, _)| own.sure = find.sure);
        let twin = find.twin.iter().map(|twin| Flaw {
            words: format!("The rule of {twin} fits this ink as well."),
            marks: Vec::new(),
        });
        self.flaws.splice(..0, twin);
        self.flaws.retain(|_| !find.sure);
    }
}

impl Rules {
    /// The find at a point in the file's units, or else the nearest miss. With `label`, only of that class.
    pub fn explain(
        &self,
        sheet: &Sheet,
        at: Point,
        label: Option<&str>,
    ) -> Result<Option<Explanation>, SourceError> {
        self.explain_among(&self.spotted(sheet)?, sheet, at, label)
    }

    /// The same, given what was spotted.
    pub fn explain_among(
        &self,
        spotted: &Spotted,
        sheet: &Sheet,
        at: Point,
        label: Option<&str>,
    ) -> Result<Option<Explanation>, SourceError> {
        let point = sheet.to_units().inverse() * at;
        let is_wanted = |rule: &Rule| label.is_none_or(|label| label == self.label(rule.class));
        let is_here =
            |one: &Match| is_wanted(&self.rules[one.rule]) && one.bounds().contains(point);
        let finds = spotted.counted(self).map(|(_, one)| one);
        if let Some(found) = least(finds.filter(|one| is_here(one)), |one| {
            distance_to_body(one, point)
        }) {
            return Ok(Some(self.found(found, sheet)));
        }
        let mut misses =
            Faults::forbidding(|faults| self.anchored_matches(faults, sheet, is_here))?;
        let placed = self.placed(sheet);
        for &(rule, _, own) in placed
            .iter()
            .filter(|(rule, ..)| is_wanted(&self.rules[*rule]))
        {
            let matcher = self.matcher(rule, sheet);
            let proposals =
                propose_at(own.anchors(), &sheet.plot, sheet.zoom, point).into_par_iter();
            misses.par_extend(
                proposals.filter_map(|one| matcher.lay_anyway(&own.template, one.map, one.slack)),
            );
        }
        misses
            .iter_mut()
            .for_each(|one| self.judge_scale(one, &spotted.zones));
        misses.extend(spotted.matches.iter().filter(|one| is_here(one)).cloned());
        misses.retain(|one| is_here(one) && one.costs[Cost::Missing] <= MOST_MISSING);
        misses.retain(|one| !self.is_by_chance(one));
        if let Some(miss) = greatest(misses, |one| self.promise(one)) {
            let layout = placed.iter().find(|(rule, ..)| *rule == miss.rule);
            let failed = layout
                .map(|(_, layout, _)| self.verify(miss.clone(), layout, sheet))
                .transpose()?;
            return Ok(Some(self.missed(
                &miss,
                failed.and_then(|one| one.failed),
                spotted,
                sheet,
            )));
        }
        let (tables, mut attempts) = (Tables::default(), Vec::new());
        for rule in self
            .rules
            .iter()
            .filter(|rule| is_wanted(rule) && !rule.is_placed())
        {
            let attempt = self.furthest_attempt(rule, sheet, &tables, point)?;
            attempts.extend(attempt.map(|attempt| (rule, attempt)));
        }
        let furthest = greatest(attempts, |(_, attempt)| attempt.merit);
        Ok(furthest.map(|(rule, attempt)| self.failure(rule, &attempt)))
    }

    /// Whether a miss has the wrong size, and would be one at any size. Hatching bears out most strokes of a large enough symbol.
    fn is_by_chance(&self, miss: &Match) -> bool {
        let for_size = miss.charged(&[Cost::Scale, Cost::Outsize], &self.settings);
        for_size >= ODD_SIZE && self.score_at_any_scale(miss) < self.settings.least_score
    }

    /// How likely a miss is the one that was asked about. A part that it lacks is charged only once.
    fn promise(&self, miss: &Match) -> f64 {
        let forgiven = miss.charged(&[Cost::Weakest], &self.settings);
        let odds = (miss.odds + forgiven).min(log_odds(self.settings.sure_score));
        Match {
            odds,
            ..miss.clone()
        }
        .merit(1.0)
    }

    /// Why a match is not a find. Prolog has said which literal `failed`, if any of those that it runs did.
    fn missed(
        &self,
        miss: &Match,
        failed: Option<usize>,
        spotted: &Spotted,
        sheet: &Sheet,
    ) -> Explanation {
        let least = self
            .settings
            .least_score
            .max(self.unmet_least(miss).unwrap_or(0.0));
        let near = spotted
            .counted(self)
            .filter(|(_, one)| one.bounds().overlaps(miss.bounds()));
        let rival = greatest(near, |(_, one)| miss.share_on(one));
        let outcome = match rival {
            Some((_, rival)) if miss.score() >= least => {
                Outcome::Beaten(self.label(self.rules[rival.rule].class).to_owned())
            }
            None if miss.score() >= least => Outcome::Overlooked,
            _ => Outcome::TooWeak(least),
        };
        let mut explanation = self.proof(miss, outcome, sheet);
        for (at, literal) in explanation.literals.iter_mut().enumerate() {
            let is_lacking = miss.score() < least
                && matches!(literal.status, Status::Holds(Some(share)) if share < HOLDS);
            if is_lacking || failed == Some(at) {
                (literal.status, explanation.outcome) = (Status::Fails, Outcome::Failed);
            }
        }
        let first = match (failed, rival, &explanation.outcome) {
            (Some(at), ..) => {
                let marks = explanation.literals[at].marks.clone();
                Some(self.failed_literal(&self.rules[miss.rule], at, marks))
            }
            (_, Some((_, rival)), Outcome::Beaten(_)) => {
                self.extra_parts(&explanation.parts, rival)
            }
            _ => None,
        };
        // Where all else holds, the lesser flaws are beside the point.
        if miss.score() >= least {
            explanation.flaws.clear();
        }
        explanation.flaws.splice(..0, first);
        explanation
    }

    pub(super) fn found(&self, found: &Match, sheet: &Sheet) -> Explanation {
        let mut proof = self.proof(found, Outcome::Found, sheet);
        if proof.scored.as_ref().is_some_and(|(find, _)| find.sure) {
            proof.flaws.clear();
        }
        proof
    }

    fn score(&self, found: &Match, sheet: &Sheet) -> Score {
        let faults = self.matcher(found.rule, sheet).faults(found);
        let charge = |cost: Cost| Charge {
            cost,
            points: found.charged(&[cost], &self.settings),
            places: faults
                .iter()
                .filter(|fault| fault.0 == cost)
                .map(|fault| sheet.to_units() * fault.1)
                .collect(),
        };
        let mut charges: Vec<Charge> = Cost::all()
            .map(charge)
            .filter(|one| one.points > 0.0)
            .collect();
        charges.sort_by(|one, other| other.points.total_cmp(&one.points));
        Score {
            credit: self.settings.credit,
            charges,
        }
    }

    fn proof(&self, found: &Match, outcome: Outcome, sheet: &Sheet) -> Explanation {
        let claims: Vec<_> = found.claims().collect();
        let explanation = self.explanation(&self.rules[found.rule], outcome, |literal| {
            let own = || claims.iter().filter(|(claim, _)| claim.literal == literal);
            let share = own().map(|&(_, share)| share).reduce(f64::min);
            (
                Status::Holds(share),
                own().map(|(claim, _)| claim.mark.clone()).collect(),
            )
        });
        let parts = flaws::laid(found, &self.sketch(&self.rules[found.rule]));
        let score = self.score(found, sheet);
        Explanation {
            flaws: flaws::flaws(&parts, &score, sheet),
            parts,
            scored: Some((self.find(found, sheet), score)),
            ..explanation
        }
    }

    fn failure(&self, rule: &Rule, attempt: &Attempt) -> Explanation {
        let sketch = self.sketch(rule);
        let mut explanation = self.explanation(rule, Outcome::Failed, |literal| {
            let status = match literal {
                _ if literal == attempt.failed => Status::Fails,
                _ if attempt.passed.contains(&literal) => Status::Holds(None),
                _ => Status::NotReached,
            };
            let marks = match attempt.map.filter(|_| sketch.is_exact) {
                Some(map) => (sketch.steps[literal]
                    .marks
                    .iter()
                    .map(|mark| mark.mapped(map)))
                .collect(),
                None => (attempt
                    .claims
                    .iter()
                    .filter(|claim| claim.literal == literal))
                .map(|claim| claim.mark.clone())
                .collect(),
            };
            (status, marks)
        });
        let marks = explanation.literals[attempt.failed].marks.clone();
        (explanation.flaws).push(self.failed_literal(rule, attempt.failed, marks));
        explanation
    }

    fn explanation(
        &self,
        rule: &Rule,
        outcome: Outcome,
        fate: impl Fn(usize) -> (Status, Vec<Mark>),
    ) -> Explanation {
        let literal = |(position, goal): (usize, TermRef)| {
            let (status, marks) = fate(position);
            Literal {
                line: rule.clause.line(goal),
                text: rule.clause.text(goal),
                english: in_english(goal),
                status,
                marks,
            }
        };
        let body = rule.clause.term.root().head_and_body().1;
        Explanation {
            label: self.label(rule.class).to_owned(),
            outcome,
            scored: None,
            parts: Vec::new(),
            flaws: Vec::new(),
            literals: body.into_iter().enumerate().map(literal).collect(),
        }
    }
}

fn distance_to_body(one: &Match, point: Point) -> f64 {
    let body = one.marks().into_iter().filter(Mark::is_body);
    body.map(|mark| mark.distance(point))
        .fold(f64::MAX, f64::min)
}
