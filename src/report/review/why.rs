//! Why some ink is a find or is none, as the page tells it.

use serde::Serialize;

use super::view::DECIMALS;
use crate::ink::scene::Mark;
use crate::report::explanation::{details, verdict, word};
use crate::report::rows::corners;
use crate::report::svg::path_data;
use crate::report::votes;
use crate::symbols::explain::{Explanation, Laid, Literal, Outcome, Status};
use crate::symbols::parts::{body_of, described};
use crate::symbols::teach::Board;
use crate::symbols::weighted::{Share, Votes};

/// The tick where a stroke must stop reaches this share of its symbol's size each way, so that it shows beside the stroke.
const TICK: f64 = 0.06;
/// A clause is more true than not from this degree.
const MOSTLY_TRUE: f32 = 0.5;

#[derive(Default, Serialize)]
pub struct Why {
    label: Option<String>,
    /// Where the class would lie, in the sheet's pixels.
    #[serde(rename = "box")]
    bounds: Option<[f64; 4]>,
    verdict: String,
    /// What is missing or extra.
    flaws: Vec<Line>,
    /// The shapes of a rule, or the votes.
    parts: Vec<Line>,
    /// These two are folded away.
    literals: Vec<Line>,
    details: String,
}

#[derive(Default, Serialize)]
struct Line {
    english: String,
    /// The same in Prolog.
    text: String,
    fails: bool,
    share: String,
    /// SVG path data.
    ink: String,
}

impl Why {
    pub fn plain(verdict: String) -> Self {
        Self {
            verdict,
            ..Self::default()
        }
    }

    pub fn of(explanation: &Explanation, board: &Board) -> Self {
        let body = body_of(explanation.parts.iter().map(|one| &one.part));
        let tick = (TICK * body.size().max_side()).max(2.0);
        let ink = |marks: &[Mark]| marks.iter().map(|mark| path_data(mark, tick)).collect();
        let flaws = explanation.flaws.iter().map(|flaw| Line {
            english: flaw.words.clone(),
            fails: true,
            ink: ink(&flaw.marks),
            ..Line::default()
        });
        let part = |one: &Laid| Line {
            english: described(&[&one.part], body).concat(),
            share: per_cent(one.share()),
            ink: ink(&Vec::from_iter(
                one.part.marks.iter().filter(|mark| mark.is_ink()).cloned(),
            )),
            ..Line::default()
        };
        let literal = |literal: &Literal| Line {
            english: literal.english.clone(),
            text: literal.text.clone(),
            fails: literal.status == Status::Fails,
            share: match literal.status {
                Status::Holds(share) => share.map(per_cent).unwrap_or_default(),
                other => word(other).to_lowercase(),
            },
            ink: ink(&literal.marks),
        };
        let parts = explanation.parts.iter();
        let parts =
            parts.filter(|one| one.part.is_body() || (one.part.is_lead() && !one.part.is_optional));
        let tried = (explanation.literals.iter()).filter(|one| one.status != Status::NotReached);
        let label = &explanation.label;
        Self {
            label: Some(label.clone()),
            bounds: (explanation.scored.as_ref())
                .map(|(find, _)| corners(board.to_pixels(find.bounds), DECIMALS)),
            verdict: match &explanation.outcome {
                Outcome::Failed | Outcome::TooWeak(_) => format!("Not {label}."),
                Outcome::Beaten(rival) if rival == label => {
                    format!("Not another {label}: a find beside it has its ink.")
                }
                Outcome::Beaten(rival) => format!("Not {label}: {rival} explains more of the ink."),
                Outcome::Found | Outcome::Overlooked => verdict(explanation),
            },
            flaws: flaws.collect(),
            parts: parts.map(part).collect(),
            literals: tried.map(literal).collect(),
            details: details(explanation),
        }
    }

    /// The votes, in the form of a proof. A clause fails if it mostly went against the class.
    pub fn of_votes(votes: &Votes) -> Self {
        let line = |english: &str, text: &str, is_good: bool, vote: f32| Line {
            english: english.to_owned(),
            text: text.to_owned(),
            fails: !is_good,
            share: format!("{:+.2}", vote + 0.0),
            ink: String::new(),
        };
        let clause = |Share { clause, truth }: &Share| {
            let is_good = clause.body == "true" || (*truth >= MOSTLY_TRUE) == (clause.weight > 0.0);
            line(
                &clause.english,
                &clause.body,
                is_good,
                clause.weight * truth,
            )
        };
        let handicap =
            (votes.handicap > 0.0).then(|| line(votes::ODD_SIZE, "", false, -votes.handicap));
        let clauses = votes::shortest_first(votes).into_iter().map(clause);
        let chances =
            votes::standings(votes).map(|(class, _, chance)| format!("{class} {chance:.2}"));
        Self {
            label: Some(votes.label.clone()),
            verdict: votes::verdict(votes),
            parts: handicap.into_iter().chain(clauses).collect(),
            details: format!("Chances: {}.", Vec::from_iter(chances).join(", ")),
            ..Self::default()
        }
    }
}

fn per_cent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
