//! What to demand of a clause, so that it loses a wrong find and keeps the right ones.
//!
//! Many things tell one find from a few others. Each unmarked find is given odds of being wrong too,
//! and the demand is chosen that removes most of the likely wrong and fewest of the likely right.
//! Worth is counted in finds that are mended.

use super::case::{Case, Demand};
use super::draft::{Draft, Found};
use super::is_fixed_mark;
use crate::ink::geometry::rounded;
use crate::symbols::labels::Kind;

/// A find that has this share of the wrong one's oddities is of its kind.
const ALIKE: f64 = 0.6;
/// A find with this score is as likely wrong as right, once one like it is wrong. Each step of
/// `SCORE_STEP` changes those odds by a factor of e.
const EVEN_SCORE: f64 = 0.8;
const SCORE_STEP: f64 = 0.1;
/// What multiplies the odds that a find is wrong: being of the wrong one's kind, and
/// each further find of its class that is marked wrong.
const KIN_ODDS: f64 = 20.0;
const REPEAT_ODDS: f64 = 2.5;
/// Marks past this many raise the odds no further, or in the end every find would seem wrong.
const MOST_REPEATS: usize = 5;

/// A demand that the marked find does not call for must be expected to mend this many others.
const WORTH_ADDING: f64 = 1.5;
/// Bounds on the work and on the length of a clause: oddities weighed, and demands added in one round.
const MOST_ODDITIES: usize = 40;
const MOST_DEMANDS: usize = 3;

/// What an oddity is worth in itself, for each unit of its weight. This decides where demands mend as many finds.
const ODDITY_WORTH: f64 = 0.5;
/// A fixed mark such as `FD` is just what tells two classes apart, and says something of a symbol that has it.
const RIVALS_MARK_WORTH: f64 = 3.0;
const OWN_MARK_WORTH: f64 = 1.0;
/// A numbered tag may tell classes apart. Otherwise, text that stands near a find is likely chance.
const RIVALS_TAG_WORTH: f64 = 0.5;
const CHANCE_TAG_WORTH: f64 = -0.5;
/// A least score is worth this much for each unit that it is under `RISKY_SCORE`. Higher, it loses true finds elsewhere.
const LENIENCY_WORTH: f64 = 2.0;
const RISKY_SCORE: f64 = EVEN_SCORE + SCORE_STEP;

/// A least score is set this far over the wrong find's, which is more than rounding it takes back.
const SCORE_MARGIN: f64 = 0.025;
/// No symbol is asked for a higher score, or its own example might fail.
const STRICTEST: f64 = 0.97;
/// These are tried too, for the wrong find's like may score more than it does.
const LEAST_SCORES: [f64; 4] = [0.7, 0.8, 0.87, 0.93];

/// A tag lies within this many times the symbol's size from its middle.
const TAG_REACH: f64 = 2.0;

/// What is wrong with a find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NoSymbol,
    OtherClass,
}

/// A demand, and how telling it is in itself.
pub struct Weighed {
    pub demand: Demand,
    pub weight: f64,
}

/// A wrong find, with the other finds of its clause.
pub struct Mistake<'a> {
    pub case: Case<'a>,
    fault: Fault,
    right: Vec<&'a Found>,
    unmarked: Vec<&'a Found>,
    /// Every symbol has a box, so the unmarked finds are all wrong.
    is_complete: bool,
}

impl<'a> Mistake<'a> {
    pub fn new(
        draft: &'a Draft,
        wrong: &'a Found,
        fault: Fault,
        right: &[&'a Found],
        is_complete: bool,
    ) -> Self {
        let own = (draft.finds.iter()).filter(|one| one.rule == wrong.rule && *one != wrong);
        let (right, unmarked) = own.partition(|one| right.contains(one));
        Self {
            case: Case::new(draft, wrong),
            fault,
            right,
            unmarked,
            is_complete,
        }
    }

    /// A demand that the wrong find fails and the right ones meet, and any more that its like call for.
    ///
    /// It may be one of the `oddities`, a tag or a score.
    pub fn demands(&self, mut oddities: Vec<Weighed>) -> Vec<Demand> {
        oddities.retain(|one| self.removes_the_wrong(one) && self.spares_the_right(one));
        oddities.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        oddities.truncate(MOST_ODDITIES);

        let gain = |found: &&Found| self.gain(found, &oddities);
        let gains = self.unmarked.iter().map(gain).collect();

        let mut options = oddities;
        (options.iter_mut()).for_each(|one| one.weight *= ODDITY_WORTH);
        options.extend(self.least_scores());
        options.extend(self.tag());
        options.retain(|one| self.spares_the_right(one));
        self.choose(&options, gains)
    }

    /// The best of the `options`, given what there is to gain by removing each unmarked find.
    fn choose(&self, options: &[Weighed], mut gains: Vec<f64>) -> Vec<Demand> {
        let failures = |one: &Weighed| -> Vec<bool> {
            let fails = |found: &&Found| !self.case.meets(found, &one.demand);
            self.unmarked.iter().map(fails).collect()
        };
        let failures: Vec<Vec<bool>> = options.iter().map(failures).collect();
        let mut chosen = Vec::new();
        while chosen.len() < MOST_DEMANDS {
            let worth = |at: usize| {
                let removed = gains.iter().zip(&failures[at]).filter(|(_, fails)| **fails);
                let gained: f64 = removed.map(|(gain, _)| gain).sum();
                (at, options[at].weight + gained)
            };
            let is_called_for = |&(at, worth): &(usize, f64)| match chosen.is_empty() {
                true => self.removes_the_wrong(&options[at]),
                false => worth - options[at].weight >= WORTH_ADDING,
            };
            let best = (0..options.len())
                .map(worth)
                .filter(is_called_for)
                .min_by(|one, other| other.1.total_cmp(&one.1));
            let Some((best, _)) = best else { break };
            (gains.iter_mut().zip(&failures[best]))
                .for_each(|(gain, &fails)| *gain *= f64::from(!fails));
            chosen.push(options[best].demand.clone());
        }
        chosen
    }

    /// What removing an unmarked find is expected to gain: from -1 if it is surely right, to 1 if surely wrong.
    fn gain(&self, found: &Found, oddities: &[Weighed]) -> f64 {
        if self.is_complete {
            return 1.0;
        }
        let whole: f64 = oddities.iter().map(|one| one.weight).sum();
        let shared = (oddities.iter()).filter(|one| !self.case.meets(found, &one.demand));
        let is_kin = whole > 0.0 && shared.map(|one| one.weight).sum::<f64>() >= ALIKE * whole;
        let odds = self.odds(found) * if is_kin { KIN_ODDS } else { 1.0 };
        (odds - 1.0) / (odds + 1.0)
    }

    /// The odds that an unmarked find is wrong, by its score and by how its class has fared.
    fn odds(&self, found: &Found) -> f64 {
        let (draft, wrong) = (self.case.draft, self.case.found);
        let marked = draft.of_kind(Kind::Wrong);
        let marked = marked.filter(|(_, boxed)| boxed.class == draft.class(wrong.rule));
        let even = draft.measured(wrong).score().min(EVEN_SCORE);
        ((even - draft.measured(found).score()) / SCORE_STEP).exp()
            * REPEAT_ODDS.powi(marked.count().clamp(1, MOST_REPEATS) as i32 - 1)
            / (1 + self.right.len()) as f64
    }

    fn removes_the_wrong(&self, option: &Weighed) -> bool {
        !self.case.meets(self.case.found, &option.demand)
    }

    fn spares_the_right(&self, option: &Weighed) -> bool {
        (self.right.iter()).all(|found| self.case.meets(found, &option.demand))
    }

    fn least_scores(&self) -> impl Iterator<Item = Weighed> {
        let score = self.case.answer().score();
        let just_over = rounded(score + SCORE_MARGIN, 2).min(STRICTEST);
        let option = |least: f64| Weighed {
            demand: Demand::LeastScore(least),
            weight: LENIENCY_WORTH * (RISKY_SCORE - least),
        };
        [just_over].into_iter().chain(LEAST_SCORES).map(option)
    }

    /// A tag that the right finds share, or else one that the wrong one has.
    fn tag(&self) -> Option<Weighed> {
        let (point, reach) = (self.case.centre, (TAG_REACH * self.case.size).round());
        let is_wanted = !self.right.is_empty();
        let found = self.right.first().unwrap_or(&self.case.found);
        let tag @ (letters, _) = self.case.tag_at(found, point, reach)?;
        let weight = match self.fault {
            Fault::OtherClass if is_fixed_mark(tag) => RIVALS_MARK_WORTH,
            Fault::OtherClass => RIVALS_TAG_WORTH,
            Fault::NoSymbol if is_fixed_mark(tag) && is_wanted => OWN_MARK_WORTH,
            Fault::NoSymbol => CHANCE_TAG_WORTH,
        };
        let demand = Demand::Tag {
            point,
            reach,
            letters: letters.to_owned(),
            is_wanted,
        };
        Some(Weighed { demand, weight })
    }
}
