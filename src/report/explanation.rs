//! A proof or a miss, literal by literal.

use std::fmt::Write;

use serde::Serialize;

use super::rows::printable;
use crate::symbols::explain::{Explanation, Outcome, Status};
use crate::symbols::{Find, Score, Settings};

/// The explanation as a page of text.
pub fn in_english(explanation: &Explanation, settings: &Settings) -> String {
    let label = &explanation.label;
    let mut text = match &explanation.outcome {
        Outcome::Found(find, score) => format!(
            "Found {label}{}.\n{}",
            if find.sure { "" } else { ", doubtfully" },
            measures(find, score)
        ),
        Outcome::TooWeak(find, score) => {
            format!(
                "Not {label}: its literals hold loosely, but its score is under {}.\n{}",
                settings.least_score,
                measures(find, score)
            )
        }
        Outcome::Beaten(find, score, rival) => format!(
            "Not {label}: its rule holds, but {rival} explains more of the ink.\n{}",
            measures(find, score)
        ),
        Outcome::Failed => format!("Not {label}: a literal fails. This attempt came nearest.\n"),
    };
    for literal in &explanation.literals {
        let status = match literal.status {
            Status::Holds(Some(share)) => format!("{:.0}%", 100.0 * share),
            other => word(other).to_owned(),
        };
        write!(text, "\n{:>5}  {status:>7}  {}", literal.line, literal.text).ok();
        if let Some(english) = &literal.english {
            write!(text, "\n{:18}{english}", "").ok();
        }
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

fn word(status: Status) -> &'static str {
    match status {
        Status::Holds(_) => "holds",
        Status::Fails => "FAILS",
        Status::NotReached => "untried",
    }
}

/// One literal of an explanation, for programs.
#[derive(Serialize)]
pub struct Row<'a> {
    label: &'a str,
    outcome: &'static str,
    score: Option<f64>,
    line: usize,
    literal: &'a str,
    status: String,
    share: Option<f64>,
    english: Option<&'a str>,
}

pub fn rows(explanation: &Explanation) -> impl Iterator<Item = Row<'_>> {
    let (outcome, score) = match &explanation.outcome {
        Outcome::Found(find, _) => ("found", Some(find.score)),
        Outcome::TooWeak(find, _) => ("too_weak", Some(find.score)),
        Outcome::Beaten(find, ..) => ("beaten", Some(find.score)),
        Outcome::Failed => ("failed", None),
    };
    explanation.literals.iter().map(move |literal| Row {
        label: &explanation.label,
        outcome,
        score,
        line: literal.line,
        literal: &literal.text,
        status: word(literal.status).to_lowercase(),
        share: if let Status::Holds(share) = literal.status {
            share
        } else {
            None
        },
        english: literal.english.as_deref(),
    })
}
