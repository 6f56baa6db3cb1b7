//! A proof or a miss, literal by literal.

use std::fmt::Write;

use serde::Serialize;

use super::text::printable;
use crate::symbols::explain::{Explanation, Outcome, Status};
use crate::symbols::{Find, Score};

/// What came of the rule, in a sentence.
pub fn verdict(explanation: &Explanation) -> String {
    let label = &explanation.label;
    match &explanation.outcome {
        Outcome::Found(find, _) if find.sure => format!("Found {label}."),
        Outcome::Found(..) => format!("Found {label}, doubtfully."),
        Outcome::TooWeak(.., least) => {
            format!("Not {label}: its literals hold loosely, but its score is under {least}.")
        }
        Outcome::Beaten(.., rival) => {
            format!("Not {label}: its rule holds, but {rival} explains more of the ink.")
        }
        Outcome::Failed => format!("Not {label}: a literal fails. This attempt came nearest."),
    }
}

/// Where the symbol lies and how it scores, if every literal held.
pub fn details(explanation: &Explanation) -> String {
    match &explanation.outcome {
        Outcome::Found(find, score)
        | Outcome::TooWeak(find, score, _)
        | Outcome::Beaten(find, score, _) => measures(find, score),
        Outcome::Failed => String::new(),
    }
}

/// The explanation as a page of text.
pub fn in_english(explanation: &Explanation) -> String {
    let mut text = format!("{}\n{}", verdict(explanation), details(explanation));
    for literal in &explanation.literals {
        let status = match literal.status {
            Status::Holds(Some(share)) => format!("{:.0}%", 100.0 * share),
            other => word(other).to_owned(),
        };
        write!(text, "\n{:>5}  {status:>7}  {}", literal.line, literal.text).ok();
        write!(text, "\n{:18}{}", "", literal.english).ok();
    }
    text.lines().map(|line| printable(line) + "\n").collect()
}

fn measures(find: &Find, score: &Score) -> String {
    let Score {
        whole,
        weakest,
        shape,
        tidiness,
        style,
    } = score;
    let kurbo::Rect { x0, y0, x1, y1 } = find.bounds;
    let (hand, angle) = (
        if find.mirrored { "mirrored and " } else { "" },
        find.angle.round() + 0.0,
    );
    format!(
        "It lies from {x0:.1},{y0:.1} to {x1:.1},{y1:.1}, {hand}turned {angle}°, at {:.2} times the example's size.\n\
         Score {:.2} = ink {whole:.2} × weakest part {weakest:.2} × shape {shape:.2} × tidiness {tidiness:.2} × style {style:.2}\n",
        find.scale, find.score
    )
}

pub fn word(status: Status) -> &'static str {
    match status {
        Status::Holds(_) => "holds",
        Status::Fails => "FAILS",
        Status::NotReached => "untried",
    }
}

/// One line of the rules in an explanation, for programs.
#[derive(Serialize)]
pub struct Row<'a, T> {
    pub(super) label: &'a str,
    pub(super) outcome: &'static str,
    pub(super) score: Option<f64>,
    pub(super) line: usize,
    /// What a literal or a weighted clause has of its own.
    #[serde(flatten)]
    pub(super) own: T,
    pub(super) english: &'a str,
}

#[derive(Serialize)]
pub struct Tested<'a> {
    literal: &'a str,
    status: String,
    share: Option<f64>,
}

pub fn rows(explanation: &Explanation) -> impl Iterator<Item = Row<'_, Tested<'_>>> {
    let (outcome, score) = match &explanation.outcome {
        Outcome::Found(find, _) => ("found", Some(find.score)),
        Outcome::TooWeak(find, ..) => ("too_weak", Some(find.score)),
        Outcome::Beaten(find, ..) => ("beaten", Some(find.score)),
        Outcome::Failed => ("failed", None),
    };
    explanation.literals.iter().map(move |literal| Row {
        label: &explanation.label,
        outcome,
        score,
        line: literal.line,
        own: Tested {
            literal: &literal.text,
            status: word(literal.status).to_lowercase(),
            share: if let Status::Holds(share) = literal.status {
                share
            } else {
                None
            },
        },
        english: &literal.english,
    })
}
