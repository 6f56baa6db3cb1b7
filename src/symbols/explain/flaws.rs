//! What keeps some ink from being a symbol, or from being a sure one: the part that is missing or extra, and where.

use kurbo::{Point, Rect};

use super::{HOLDS, Score};
use crate::ink::geometry::{diagonal, polygon};
use crate::ink::scene::Mark;
use crate::model::Cost;
use crate::spot::Match;
use crate::symbols::parts::{Part, body_of, counted, described, place};
use crate::symbols::rules::Rule;
use crate::symbols::sketch::Sketch;
use crate::symbols::wording::{failure, listed, sentence};
use crate::symbols::{Rules, Sheet};

/// A part with less than this share of its ink is not there at all. Strokes that meet it give it a little.
const ABSENT: f64 = 0.35;
/// With more than this, it is whole.
const WHOLE: f64 = 0.93;
/// A cost is worth telling from so many points, and from this share of the heaviest.
const HEAVY: (f64, f64) = (1.0, 0.4);
/// So many points of other ink inside a symbol are a part, and no speck.
const FEWEST_FOREIGN: usize = 3;
/// The radius of the dot that marks a point, as a share of the symbol's size.
const DOT: f64 = 0.012;
/// A reader takes in no more than these.
const MOST_FLAWS: usize = 4;

/// One thing that is wrong.
#[derive(Clone, Debug)]
pub struct Flaw {
    /// A sentence.
    pub words: String,
    /// Where it is, in the sheet's pixels.
    pub marks: Vec<Mark>,
}

/// A part of a match, as it lies on the sheet.
#[derive(Clone, Debug)]
pub struct Laid {
    pub part: Part,
    /// For each of its marks, the share that holds.
    shares: Vec<f64>,
}

impl Laid {
    /// The share of its ink that is there.
    pub fn share(&self) -> f64 {
        let inked = self.tested().filter(|(mark, _)| mark.is_ink());
        let length = |mark: &Mark| mark.curve().map_or(1.0, |curve| curve.length());
        let (there, all) = inked.fold((0.0, 0.0), |(there, all), (mark, share)| {
            (there + share * length(mark), all + length(mark))
        });
        if all > 0.0 { there / all } else { 1.0 }
    }

    fn tested(&self) -> impl Iterator<Item = (&Mark, f64)> {
        self.part.marks.iter().zip(self.shares.iter().copied())
    }

    /// What is wrong with it, if some mark holds by less than `least`.
    fn flaw(&self, least: f64, body: Rect) -> Option<Flaw> {
        let failing = self.tested().filter(|&(_, share)| share < least);
        let mut marks: Vec<Mark> = failing.map(|(mark, _)| mark.clone()).collect();
        if marks.iter().any(Mark::is_ink) {
            marks.retain(Mark::is_ink);
        }
        let (name, place) = (self.part.definite(body), place(self.part.bounds(), body));
        let words = match marks.first().filter(|_| !self.part.is_optional)? {
            Mark::Solid(_) => format!("{} is not filled in", name.replacen("filled ", "", 1)),
            Mark::Clear(_) => format!("there is an extra stroke{place}"),
            Mark::Hollow(_) => format!("it is filled{place}, where it should be hollow"),
            Mark::Stop(_) if self.part.is_body() => format!("{name} runs on past its end"),
            Mark::Stop(_) => format!("a stroke{place} runs on where it should end"),
            _ if self.share() < ABSENT => format!("{name} is missing"),
            _ => format!("part of {name} is missing"),
        };
        Some(Flaw {
            words: sentence(&words),
            marks,
        })
    }
}

/// The parts of a match of the rule that has this `sketch`.
pub fn laid(found: &Match, sketch: &Sketch) -> Vec<Laid> {
    let claims: Vec<_> = found.template.claims.iter().zip(&found.shares).collect();
    let mut parts = Vec::new();
    for own in claims.chunk_by(|one, next| one.0.literal == next.0.literal) {
        let step = &sketch.steps[own[0].0.literal];
        // A zigzag may have been given more peaks than its rule states.
        let shapes = match step.marks.len() == own.len() {
            true => step.shapes.clone(),
            false => vec![(
                step.shapes.first().map_or("", |shape| shape.0),
                0..own.len(),
            )],
        };
        parts.extend(shapes.into_iter().map(|(shape, range)| {
            let marks = own[range.clone()]
                .iter()
                .map(|(claim, _)| found.pose.mark(&claim.mark));
            Laid {
                part: Part::new(shape, marks.collect(), own[range.start].0.is_optional),
                shares: own[range].iter().map(|(_, share)| **share).collect(),
            }
        }));
    }
    parts
}

/// The flaws of a match that has these `parts` and this `score`, the plainest first.
pub fn flaws(parts: &[Laid], score: &Score, sheet: &Sheet) -> Vec<Flaw> {
    let body = body_of(parts.iter().map(|one| &one.part));
    let mut by_share: Vec<&Laid> = parts.iter().collect();
    by_share.sort_by(|one, other| one.share().total_cmp(&other.share()));
    let mut flaws: Vec<Flaw> = by_share
        .iter()
        .filter_map(|one| one.flaw(HOLDS, body))
        .collect();
    let (has_part, heaviest) = (
        !flaws.is_empty(),
        score.charges.first().map_or(0.0, |one| one.points),
    );
    for charge in &score.charges {
        let points: Vec<Point> = (charge.places.iter())
            .map(|&at| sheet.to_units().inverse() * at)
            .collect();
        let is_heavy = charge.points >= HEAVY.0.max(HEAVY.1 * heaviest);
        let words = match charge.cost {
            Cost::Foreign if points.len() >= FEWEST_FOREIGN && (is_heavy || !has_part) => {
                let area = polygon::bounds(points.iter().copied());
                format!("there is extra ink inside it{}", place(area, body))
            }
            // A part that is not there brings these costs with it.
            _ if has_part || !is_heavy => continue,
            Cost::Weakest => continue,
            Cost::Missing => {
                let needed = by_share.iter().find(|one| !one.part.is_optional);
                match needed.filter(|one| one.share() < WHOLE) {
                    Some(one) => format!("part of {} is missing", one.part.definite(body)),
                    None => charge.cost.in_english().to_owned(),
                }
            }
            cost => cost.in_english().to_owned(),
        };
        let dot = |point| Mark::disc(point, DOT * diagonal(body));
        flaws.push(Flaw {
            words: sentence(&words),
            marks: points.into_iter().map(dot).collect(),
        });
    }
    gathered(flaws)
}

impl Rules {
    /// That the literal at some position of a rule fails, where it asks for these `marks`.
    pub(super) fn failed_literal(&self, rule: &Rule, at: usize, marks: Vec<Mark>) -> Flaw {
        let parts = self.sketch(rule).steps[at].parts();
        let inked = parts.iter().filter(|part| part.is_body() || part.is_lead());
        let words = match counted(inked.map(|part| (part.noun, ""))) {
            nouns if nouns.is_empty() => failure(rule.clause.term.root().head_and_body().1[at]),
            nouns => format!("it lacks {}", listed(&nouns)),
        };
        Flaw {
            words: sentence(&words),
            marks,
        }
    }

    /// The parts of the find that won the ink which a match with these `parts` leaves unexplained.
    pub(super) fn extra_parts(&self, parts: &[Laid], winner: &Match) -> Option<Flaw> {
        let rule = &self.rules[winner.rule];
        let theirs = laid(winner, &self.sketch(rule));
        let is_explained = |point: Point| {
            let mut marks = parts.iter().flat_map(|one| &one.part.marks);
            marks.any(|mark| mark.distance(point) <= mark.half_width() + winner.pen)
        };
        let is_extra = |part: &&Part| {
            let points = part.points().into_iter();
            let (own, extra): (Vec<_>, Vec<_>) = points.partition(|&point| is_explained(point));
            part.is_body() && extra.len() > own.len()
        };
        let extra: Vec<&Part> = theirs
            .iter()
            .map(|one| &one.part)
            .filter(is_extra)
            .collect();
        let nouns = listed(&described(&extra, winner.body()));
        (!extra.is_empty()).then(|| Flaw {
            words: format!("It also has {nouns}, as {} does.", self.label(rule.class)),
            marks: extra.iter().flat_map(|part| part.marks.clone()).collect(),
        })
    }
}

/// The first few, with those that have the same words as one.
fn gathered(flaws: Vec<Flaw>) -> Vec<Flaw> {
    let mut kept: Vec<Flaw> = Vec::new();
    for flaw in flaws {
        match kept.iter_mut().find(|other| other.words == flaw.words) {
            Some(other) => other.marks.extend(flaw.marks),
            None => kept.push(flaw),
        }
    }
    kept.truncate(MOST_FLAWS);
    kept
}
