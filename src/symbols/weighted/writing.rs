//! The text of a file of weighted clauses.

use super::clause::Clause;
use crate::facts::graded::{self, VOTE};
use crate::logic::syntax::quote_atom;
use crate::model::FORMAT;
use crate::model::{Settings, Traits};
use crate::symbols::learn::{Cover, comment};

const HEADER: &str = "\
% Symbols for glyphlog, as weighted clauses. Edit freely: this file is the whole model.
% weighted(Class, Weight, G) adds to the vote of Class for the glyph G as far as its body is true.
% Each class is tried in every pose. Its chance is in proportion to e to the power of its best vote.

:- discontiguous weighted/3, traits/2.
";

/// A region is counted when its best class has this chance. Its rivals and none share the rest.
const LEAST_SCORE: f64 = 0.4;
/// Votes are less sure of themselves than a fit is.
const SURE_SCORE: f64 = 0.8;

pub fn head([picture, sheet]: [f32; 2]) -> String {
    let settings = Settings {
        least_score: LEAST_SCORE,
        sure_score: SURE_SCORE,
        ..Settings::default()
    }
    .thresholds();
    format!(
        "{HEADER}\nglyphlog_format({FORMAT}).\n{settings}\n% The vote that a class must beat.\nnone_of_these(picture, {picture:.2}).\nnone_of_these(sheet, {sheet:.2}).\n\n{VOTE}"
    )
}

/// The clauses of one class, the weightiest first. `trials` says what they were tried on.
pub fn class(cover: &Cover, trials: &str, clauses: &[Clause], traits: Traits) -> String {
    let name = quote_atom(&cover.label);
    let tried = format!(
        "{}: names {} of {} {trials}, and takes {} of {} of other classes.",
        cover.label,
        cover.positives_covered,
        cover.positives,
        cover.negatives_covered,
        cover.negatives
    );
    let mut text = format!("\n{}", comment(&tried, ""));
    for Clause { weight, body } in clauses {
        let joined = |words: fn(_) -> String, joint: &str| {
            body.iter()
                .copied()
                .map(words)
                .collect::<Vec<_>>()
                .join(joint)
        };
        if body.is_empty() {
            text += &format!("weighted({name}, {weight:.2}, _).\n");
            continue;
        }
        let mut english = joined(graded::in_english, ", and ");
        english[..1].make_ascii_uppercase();
        text += &format!(
            "% {english}.\nweighted({name}, {weight:.2}, G) :-\n    {}.\n",
            joined(graded::written, ",\n    ")
        );
    }
    text + &format!("traits({name}, {traits}).\n")
}
