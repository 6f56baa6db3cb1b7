//! A proof or a miss, literal by literal.

use std::fmt::Write;

use kurbo::{Affine, BezPath, Line, Point, Rect, Shape};
use serde::Serialize;

use super::overlay;
use super::text::printable;
use crate::ink::geometry::{diagonal, polygon};
use crate::ink::scene::Mark;
use crate::symbols::Find;
use crate::symbols::explain::{Charge, Explanation, Outcome, Score, Status};

/// A lighter cost would be written as nothing.
const LEAST_SHOWN: f64 = 0.05;

/// What came of the rule, in a sentence.
pub fn verdict(explanation: &Explanation) -> String {
    let label = &explanation.label;
    let is_sure = explanation
        .scored
        .as_ref()
        .is_some_and(|(find, _)| find.sure);
    match &explanation.outcome {
        Outcome::Found if is_sure => format!("Found {label}."),
        Outcome::Found => format!("Found {label}, doubtfully."),
        Outcome::TooWeak(least) => {
            format!("Not {label}: its literals hold loosely, but its score is under {least}.")
        }
        Outcome::Beaten(rival) => {
            format!("Not {label}: its rule holds, but {rival} explains more of the ink.")
        }
        Outcome::Overlooked => {
            format!(
                "Not {label}: it fits here, but none of its shapes showed clearly enough to start from."
            )
        }
        Outcome::Failed => format!("Not {label}: a literal fails. This attempt came nearest."),
    }
}

/// Where the symbol lies and how it scores.
pub fn details(explanation: &Explanation) -> String {
    (explanation.scored.as_ref()).map_or_else(String::new, |(find, score)| measures(find, score))
}

/// The symbol, and a cross on each place that it is charged for, for an overlay.
pub fn marks(explanation: &Explanation, to_picture: Affine) -> Vec<overlay::Mark> {
    /// The arms of a cross, as a share of the symbol's size.
    const ARM: f64 = 0.015;
    let Some((find, score)) = &explanation.scored else {
        return Vec::new();
    };
    let mark = |label: &str, tooltip: String, bounds: Rect, ink: Vec<BezPath>| overlay::Mark {
        label: label.to_owned(),
        bounds: to_picture.transform_rect_bbox(bounds),
        sure: true,
        tooltip,
        ink: ink.into_iter().map(|path| to_picture * path).collect(),
    };
    let arm = ARM * diagonal(find.bounds);
    let cross = |&place: &Point| {
        [(arm, arm), (arm, -arm)].map(|way| Line::new(place - way, place + way).to_path(0.0))
    };
    let charged = score
        .charges
        .iter()
        .filter(|one| !one.places.is_empty())
        .map(
            |Charge {
                 cost,
                 points,
                 places,
             }| {
                let bounds = polygon::bounds(places.iter().copied()).inflate(arm, arm);
                mark(
                    cost.name(),
                    format!("{points:.1}: {}", cost.in_english()),
                    bounds,
                    places.iter().flat_map(cross).collect(),
                )
            },
        );
    let ink = find.marks.iter().filter_map(Mark::path).collect();
    std::iter::once(mark(&find.label, verdict(explanation), find.bounds, ink))
        .chain(charged)
        .collect()
}

/// The explanation as a page of text.
pub fn in_english(explanation: &Explanation) -> String {
    let flaws = explanation
        .flaws
        .iter()
        .map(|flaw| format!("{}\n", flaw.words));
    let (verdict, flaws) = (verdict(explanation), String::from_iter(flaws));
    let mut text = format!("{verdict}\n{flaws}{}", details(explanation));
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
    let Rect { x0, y0, x1, y1 } = find.bounds;
    let (hand, angle) = (
        if find.mirrored { "mirrored and " } else { "" },
        find.angle.round() + 0.0,
    );
    let mut text = format!(
        "It lies from {x0:.1},{y0:.1} to {x1:.1},{y1:.1}, {hand}turned {angle}°, at {:.2} times the example's size.\n\
         Score {:.2}, from a credit of {} less these costs:\n",
        find.scale, find.score, score.credit
    );
    for Charge { cost, points, .. } in score.charges.iter().filter(|one| one.points >= LEAST_SHOWN)
    {
        writeln!(
            text,
            "{points:>7.1}  {:9} {}",
            cost.name(),
            cost.in_english()
        )
        .ok();
    }
    text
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
    let outcome = match explanation.outcome {
        Outcome::Found => "found",
        Outcome::TooWeak(_) => "too_weak",
        Outcome::Beaten(_) => "beaten",
        Outcome::Overlooked => "overlooked",
        Outcome::Failed => "failed",
    };
    let held = explanation
        .scored
        .as_ref()
        .filter(|_| !matches!(explanation.outcome, Outcome::Failed));
    let score = held.map(|(find, _)| find.score);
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
