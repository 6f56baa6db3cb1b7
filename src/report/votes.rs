//! The votes for a symbol, clause by clause.

use serde::Serialize;

use super::explanation::Row;
use super::text::printable;
use crate::ink::geometry::rounded;
use crate::symbols::weighted::{Share, Votes};

/// How many classes are shown beside the one that is explained.
const RIVALS: usize = 3;

/// What the class that stands for no symbol is called.
const NONE: &str = "(none of these)";
/// What a handicap is for.
pub const ODD_SIZE: &str = "its size is unlike that of the sheet's other finds";

/// What came of the vote, in a sentence.
pub fn verdict(votes: &Votes) -> String {
    let Votes { label, pose, .. } = votes;
    let hand = if pose.is_mirrored() {
        "mirrored and "
    } else {
        ""
    };
    let outcome = if votes.is_chosen { "Found" } else { "Not" };
    format!("{outcome} {label}, {hand}turned {}°.", pose.degrees())
}

/// The best classes, the one that is explained, and none of them: each with its vote and its chance.
pub fn standings(votes: &Votes) -> impl Iterator<Item = (&str, f32, f64)> {
    let shown = (votes.standings.iter().enumerate()).filter(|(rank, (class, ..))| {
        *rank <= RIVALS || class.as_ref().is_none_or(|class| *class == votes.label)
    });
    shown.map(|(_, (class, vote, chance))| (class.as_deref().unwrap_or(NONE), *vote, *chance))
}

/// The votes as a page of text.
pub fn in_english(votes: &Votes) -> String {
    let place = votes
        .bounds
        .map_or(String::new(), |kurbo::Rect { x0, y0, x1, y1 }| {
            format!(" It lies from {x0:.1},{y0:.1} to {x1:.1},{y1:.1}.")
        });
    let mut lines = vec![
        verdict(votes) + &place,
        String::new(),
        "   vote  chance".to_owned(),
    ];
    lines.extend(
        standings(votes).map(|(class, vote, chance)| format!("{vote:7.2}  {chance:6.3}  {class}")),
    );
    lines.extend([String::new(), " line   weight  truth     vote".to_owned()]);
    for share in shortest_first(votes) {
        let vote = share.clause.weight * share.truth + 0.0;
        lines.push(format!(
            "{:5}  {:7.2}  {:4.0}%  {vote:7.2}  {}",
            share.clause.line,
            share.clause.weight,
            100.0 * share.truth,
            share.clause.english
        ));
    }
    if votes.handicap > 0.0 {
        lines.push(format!("{:30.2}  {ODD_SIZE}", -votes.handicap));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// The clauses, with those that fell shortest of their best first, and the constant last.
pub fn shortest_first(votes: &Votes) -> Vec<&Share> {
    let shortfall = |Share { clause, truth }: &Share| match &*clause.body {
        "true" => f32::MIN,
        _ => clause.weight.max(0.0) * (1.0 - truth) - clause.weight.min(0.0) * truth,
    };
    let mut shares: Vec<_> = votes.shares.iter().collect();
    shares.sort_by(|one, other| shortfall(other).total_cmp(&shortfall(one)));
    shares
}

/// One clause's vote, for programs.
#[derive(Serialize)]
pub struct Vote<'a> {
    body: &'a str,
    weight: f32,
    truth: f64,
    vote: f64,
}

pub fn rows(votes: &Votes) -> impl Iterator<Item = Row<'_, Vote<'_>>> {
    let own = votes
        .standings
        .iter()
        .find(|(class, ..)| class.as_ref() == Some(&votes.label));
    votes.shares.iter().map(move |share| Row {
        label: &votes.label,
        outcome: if votes.is_chosen { "found" } else { "outvoted" },
        score: own.map(|&(.., chance)| rounded(chance, 3)),
        line: share.clause.line,
        own: Vote {
            body: &share.clause.body,
            weight: share.clause.weight,
            truth: rounded(share.truth.into(), 3),
            vote: rounded((share.clause.weight * share.truth).into(), 3),
        },
        english: &share.clause.english,
    })
}
