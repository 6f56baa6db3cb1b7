//! Weighing the claims of clauses that no literal tells apart.
//!
//! A double line also fits a single bold one, and claims a little more of it than the right clause does. On a true
//! double line it claims much more. So a lower `precedence` settles both.

use super::contest::{Contest, contests};
use super::draft::Draft;
use super::offers::FEW_BOXES;
use crate::logic::engine::LoadError;

/// The values that are tried. Farther from 1, a clause would lose to those that explain only a part of its symbol.
const CHOICES: [f64; 9] = [1.0, 0.97, 1.03, 0.94, 1.06, 0.91, 1.09, 0.88, 0.85];
/// The right clause is safe in a box once it leads by a few times this share of its merit.
const MARGIN: f64 = 0.03;
/// What it costs, in boxes, to move a precedence by 1, so that none moves for a slight gain.
const RELUCTANCE: f64 = 2.5;
/// Each precedence is chosen this often, for the best one depends on the others.
const SWEEPS: usize = 3;

/// Gives new clauses the precedences under which the right class wins most boxes, by the safest margins.
pub fn weigh(draft: &mut Draft) -> Result<(), LoadError> {
    let mut contests = contests(draft);
    contests.retain(|contest| contest.rightful(draft).is_some());
    let rules = &draft.rules.rules;
    let mut weights: Vec<f64> = (rules.iter())
        .map(|rule| rule.traits.precedence.unwrap_or(1.0))
        .collect();
    let has_evidence =
        |&rule: &usize| draft.is_new(rule) && draft.boxes_of(draft.class(rule)) >= FEW_BOXES;
    let entered = |rule: usize| {
        let has_entered =
            |contest: &&Contest| contest.answers.iter().any(|(found, _)| found.rule == rule);
        (
            rule,
            contests.iter().filter(has_entered).collect::<Vec<_>>(),
        )
    };
    let movable: Vec<_> = (0..rules.len()).filter(has_evidence).map(entered).collect();
    for (rule, entered) in movable.iter().cycle().take(SWEEPS * movable.len()) {
        let costs = CHOICES.map(|choice| {
            weights[*rule] = choice;
            let risk: f64 = entered.iter().map(|one| risk(one, draft, &weights)).sum();
            (choice, risk + RELUCTANCE * (choice - 1.0).abs())
        });
        let best = costs
            .into_iter()
            .min_by(|one, other| one.1.total_cmp(&other.1));
        weights[*rule] = best.map_or(1.0, |(choice, _)| choice);
    }
    let mut text = draft.text.clone();
    for &(rule, _) in movable
        .iter()
        .rev()
        .filter(|(rule, _)| weights[*rule] != 1.0)
    {
        let after = draft.span(rule).end;
        // A new clause's traits are the last line of its paragraph.
        let traits = text[after..].find("\ntraits(").map(|start| after + start);
        if let Some(end) = traits.and_then(|start| Some(start + text[start..].find("]).\n")?)) {
            text.insert_str(end, &format!(", precedence({})", weights[rule]));
        }
    }
    draft.rewrite(text)
}

/// From 0 to 1: how likely a box like this one is to go to another class.
fn risk(contest: &Contest, draft: &Draft, weights: &[f64]) -> f64 {
    let best = |is_own: bool| {
        let side = (contest.answers.iter())
            .filter(|(found, _)| (draft.class(found.rule) == contest.class) == is_own);
        side.map(|(found, merit)| merit * weights[found.rule])
            .fold(f64::MIN_POSITIVE, f64::max)
    };
    1.0 / (1.0 + (best(true) / best(false)).powf(MARGIN.recip()))
}
