//! The literals that a clause may be given, what each costs, and testing one on a find.

use kurbo::Point;

use super::examples::{Examples, Negative, Why};
use super::surroundings::Shape;
use crate::facts::{is_in_text, letters, reads, words_near};
use crate::ink::geometry::{Curve, Text, rounded};
use crate::ink::scene::Mark;
use crate::spot::Claim;
use crate::symbols::labels::LabelKind;
use crate::symbols::teach::draft::Found;
use crate::symbols::teach::is_mark;

// What each kind of literal costs, where excluding a negative gains 1. The plainer says more, and costs less.
const A_STROKE: f64 = 0.25;
const A_STOP: f64 = 0.35;
const A_WORD: f64 = 0.4;
const A_BADGE: f64 = 0.9;
const A_COUNT: f64 = 0.96;
const A_LEAST_SCORE: f64 = 1.2;
/// A word costs this much more for each size of the symbol that it stands off, and this much if it is no short mark.
const A_SIZE_OFF: f64 = 0.2;
const A_TAG: f64 = 0.15;
/// Asking that a word is not there says less than asking for one, by this factor.
const NEGATED: f64 = 1.2;
/// Words are sought within this many sizes of the middle, and asked for within this many times their own distance.
const FARTHEST_WORD: f64 = 1.7;
const WORD_TOLERANCE: f64 = 1.5;
/// No letter in a symbol is taller than this share of its size.
const TALLEST_LETTER: f64 = 0.4;
/// A find has a badge if this share of that is there.
const BADGE_THERE: f64 = 0.55;
/// A least score is set this far over the wrong find's, which is more than rounding it takes back.
const SCORE_MARGIN: f64 = 0.02;

/// Something that can be asked of a clause's finds. Points are in the clause's frame.
#[derive(Clone, Debug)]
pub enum Literal {
    /// The same mark of paper in each of the symbol's symmetric poses.
    Paper(Vec<Mark>),
    /// The strokes of a letter or a sign that stands by itself near the symbol.
    Badge(Vec<Curve>),
    /// That a word stands within `reach` of the middle, or that it does not.
    Reads {
        word: String,
        reach: f64,
        is_wanted: bool,
    },
    /// The same, where the page has any text.
    Inscribed {
        word: String,
        reach: f64,
    },
    /// That its middle lies in no text of this height or more.
    NoLetter {
        height: f64,
    },
    /// How many letters stand within a radius of the origin.
    Letters {
        radius: f64,
        least: usize,
        most: usize,
    },
    LeastScore(f64),
}

impl Literal {
    pub fn is_of_paper(&self) -> bool {
        matches!(self, Self::Paper(_))
    }
}

impl Shape<'_> {
    pub fn meets(&self, found: &Found, literal: &Literal) -> bool {
        let (measured, sheet) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet,
        );
        match literal {
            Literal::Paper(marks) => {
                let claim = |mark: &Mark| Claim {
                    mark: mark.clone(),
                    literal: 0,
                    is_optional: false,
                };
                let is_bare = |mark: &Mark| matches!(mark, Mark::Clear(line) if self.inked(found, line) == 0.0);
                marks.iter().all(is_bare) || {
                    let rules = &self.draft.rules;
                    let mut amended =
                        rules.with_claims(measured, marks.iter().map(claim).collect(), sheet);
                    rules.judge_scale(&mut amended, &self.draft.spotted[found.board].zones);
                    rules.may_count(&amended)
                }
            }
            Literal::Badge(strokes) => {
                let whole: f64 = strokes.iter().map(Curve::length).sum();
                let there = strokes
                    .iter()
                    .map(|one| self.inked(found, one) * one.length());
                there.sum::<f64>() > BADGE_THERE * whole
            }
            Literal::Reads {
                word,
                reach,
                is_wanted,
            } => {
                reads(
                    &sheet.notes.texts,
                    measured.map * self.centre,
                    reach * measured.scale(),
                    word,
                ) == *is_wanted
            }
            Literal::Letters {
                radius,
                least,
                most,
            } => (*least..=*most).contains(&self.letters(found, *radius)),
            Literal::Inscribed { word, reach } => {
                let texts = &sheet.notes.texts;
                texts.is_empty()
                    || reads(
                        texts,
                        measured.map * self.centre,
                        reach * measured.scale(),
                        word,
                    )
            }
            Literal::NoLetter { height } => !is_in_text(
                &sheet.notes.texts,
                measured.map * self.centre,
                height * measured.scale(),
            ),
            Literal::LeastScore(least) => measured.score() >= *least,
        }
    }

    /// The literals that a `negative` suggests, each with its cost. They need not exclude it, nor keep the positives.
    pub fn literals_against(
        &self,
        negative: &Negative,
        examples: &Examples,
    ) -> Vec<(Literal, f64)> {
        let (found, positives) = (&negative.found, &examples.positives);
        let paper = |mark: Mark| Literal::Paper(self.images(&mark));
        let strays = self.strays(found).into_iter().chain(self.filled(found));
        // Where a symbol has a tag in it, a short stroke there is a letter's.
        let is_tagged = positives.iter().any(|own| self.is_inscribed(own));
        let strays =
            strays.filter(|(line, _)| !is_tagged || line.length() > TALLEST_LETTER * self.size);
        // What stands apart from another class's symbol is as likely its label.
        let strays =
            strays.filter(|(line, _)| negative.why == Why::Wrong || self.is_attached(*line));
        let mut all: Vec<_> = strays
            .map(|(line, weight)| (paper(Mark::Clear(Curve::Line(line))), A_STROKE / weight))
            .collect();
        match negative.why {
            Why::Richer | Why::Unmarked | Why::Rival(_) => {}
            Why::Wrong => {
                all.extend(
                    self.free_ends()
                        .map(|line| (paper(Mark::Stop(line)), A_STOP)),
                );
                let least = rounded(self.draft.score(found) + SCORE_MARGIN, 2);
                all.extend(
                    (least < self.draft.rules.settings.sure_score)
                        .then_some((Literal::LeastScore(least), A_LEAST_SCORE)),
                );
                // Text near a find that is no symbol is there by chance, unless several such finds have it.
                all.extend(
                    self.words(found, false)
                        .map(|(literal, cost)| (literal, 1.0 + cost)),
                );
            }
            // Text is lost in a picture, so it is asked for only where ink decides nothing.
            Why::Twin(_) => {
                all.extend(self.words(found, false));
                all.extend(
                    positives
                        .iter()
                        .take(1)
                        .flat_map(|own| self.words(own, true)),
                );
                let badge = positives.first().and_then(|own| self.badge(own));
                all.extend(badge.map(|strokes| (Literal::Badge(strokes), A_BADGE)));
            }
        }
        let keeps = |literal: &Literal| positives.iter().all(|one| self.meets(one, literal));
        let excludes_class = |literal: &Literal| {
            (examples.negatives.iter())
                .all(|one| one.why != negative.why || !self.meets(&one.found, literal))
        };
        let may_count = match negative.why {
            Why::Twin(_) => true,
            Why::Rival(_) => is_tagged && self.is_inscribed(found),
            _ => false,
        };
        // Counting letters traces the whole sheet, so it is the last resort.
        if may_count
            && !all
                .iter()
                .any(|(literal, cost)| *cost < A_COUNT && excludes_class(literal) && keeps(literal))
        {
            all.extend(
                self.telling_count(positives, found)
                    .map(|literal| (literal, A_COUNT)),
            );
        }
        all
    }

    /// The words at a find, each with how far it is from the middle, in the clause's units.
    ///
    /// What is written in another symbol's box is that symbol's.
    pub fn words_at(&self, found: &Found) -> impl Iterator<Item = (&str, f64)> {
        let (measured, sheet) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet,
        );
        let (scale, middle, found) = (measured.scale(), measured.map * self.centre, *found);
        let reach = FARTHEST_WORD * self.size * scale;
        let is_own = move |line: &&Text| {
            let place = sheet.to_units().transform_rect_bbox(line.place.bounds());
            let mut holders = (self.draft.of_kind(LabelKind::Symbol))
                .filter(|(_, boxed)| boxed.holds_middle(found.board, place))
                .peekable();
            holders.peek().is_none()
                || holders.any(|(_, boxed)| boxed.holds_middle(found.board, found.bounds))
        };
        (sheet.notes.texts.iter())
            .filter(move |line| line.place.gap_to(middle) <= reach)
            .filter(is_own)
            .flat_map(move |line| words_near(std::slice::from_ref(line), middle, reach))
            .map(move |(word, gap)| (word, gap / scale))
    }

    /// That a word stands about as near as one that is a `gap` away, or that it does not.
    pub fn reading(&self, word: &str, gap: f64, is_wanted: bool) -> Literal {
        Literal::Reads {
            word: word.to_owned(),
            reach: (WORD_TOLERANCE * gap.max(self.size / 2.0)).ceil(),
            is_wanted,
        }
    }

    /// For each word at a find, that it is there or that it is not: as a whole, and by the letters that it starts with.
    fn words(&self, found: &Found, is_wanted: bool) -> impl Iterator<Item = (Literal, f64)> {
        self.words_at(found).flat_map(move |(whole, gap)| {
            let literal = move |word: &str| {
                let cost = A_WORD
                    + A_SIZE_OFF * (gap / self.size - 0.5).max(0.0)
                    + A_TAG * f64::from(!is_mark(word));
                (
                    self.reading(word, gap, is_wanted),
                    cost * if is_wanted { 1.0 } else { NEGATED },
                )
            };
            // A tag names one symbol, so its absence says nothing of the others.
            let is_telling = move |word: &&str| !word.is_empty() && (is_wanted || is_mark(word));
            [letters(whole), whole]
                .into_iter()
                .filter(is_telling)
                .map(literal)
        })
    }

    fn letters(&self, found: &Found, radius: f64) -> usize {
        let (measured, sheet) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet,
        );
        sheet
            .scene
            .letters_within(measured.map * Point::ZERO, radius * measured.scale())
    }

    /// The counts of letters inside the symbol that the `positives` have and a `rival` clearly has not.
    fn telling_count(&self, positives: &[Found], rival: &Found) -> Option<Literal> {
        /// A count may be out by one, so classes must differ by this many.
        const TELLING: usize = 2;
        let radius = (self.size / 2.0).round();
        if !positives
            .iter()
            .chain([rival])
            .any(|one| self.is_inscribed(one))
        {
            return None;
        }
        let counts: Vec<usize> = positives
            .iter()
            .map(|one| self.letters(one, radius))
            .collect();
        let (fewest, fullest) = (*counts.iter().min()?, *counts.iter().max()?);
        let theirs = self.letters(rival, radius);
        // Counts err in proportion to their size.
        let between = |own: usize| (own * theirs).isqrt();
        let (least, most) = match theirs {
            _ if theirs + TELLING <= fewest => (between(fewest) + 1, 2 * fullest + 1),
            _ if theirs >= fullest + TELLING => (fewest.min(1), between(fullest)),
            _ => return None,
        };
        Some(Literal::Letters {
            radius,
            least,
            most,
        })
    }
}
