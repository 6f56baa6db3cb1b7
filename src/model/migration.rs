//! Reading rules of format 1. They are migrated as they are read, and their files stay as they are.

use std::collections::BTreeSet;

use super::{Cost, Definition, Settings, Traits};
use crate::logic::engine::Program;
use crate::logic::syntax::TermRef;

/// The scores of format 1 were products of shares. These were its defaults for counting and for being sure.
const OLD_SCORES: [f64; 4] = [0.0, 0.6, 0.8, 1.0];
/// What the learner wrote for `clutter`. Up to a quarter of any more was free.
const LEARNED_CLUTTER: f64 = 0.6;
const FREE_CLUTTER: f64 = 0.25;
/// `stretch` was a limit for sheets that are all stretched, and the learner wrote up to this. Only more is a wish.
const LEARNED_STRETCH: f64 = 1.5;

/// The chance that stands where a score of format 1 did.
fn chance_for(old: f64) -> f64 {
    let Settings {
        least_score,
        sure_score,
        ..
    } = Settings::default();
    let new = [0.0, least_score, sure_score, 1.0];
    let Some(at) = OLD_SCORES
        .windows(2)
        .position(|span| (span[0]..=span[1]).contains(&old))
    else {
        return old;
    };
    new[at]
        + (new[at + 1] - new[at]) * (old - OLD_SCORES[at]) / (OLD_SCORES[at + 1] - OLD_SCORES[at])
}

/// The value of a setting of format 1.
pub fn migrated_setting(name: TermRef<'_>, value: f64) -> f64 {
    match name.as_atom() {
        Some("least_score" | "sure_score") => chance_for(value),
        _ => value,
    }
}

/// Whether the body of a clause of `anchor/2` only pins a frame to some shape, as learned ones did.
fn is_learned_anchor(body: &[TermRef<'_>]) -> bool {
    let names: Vec<&str> = body
        .iter()
        .map(|goal| goal.functor().unwrap_or_default().0)
        .collect();
    matches!(names[..], [_, "frame", ref rest @ ..] if rest.iter().all(|name| matches!(*name, "unmirrored" | "restyled")))
}

pub fn is_format_1(program: &Program) -> bool {
    let stated = program.clauses("glyphlog_format", 1);
    stated
        .iter()
        .all(|fact| fact.term.root().head_and_body().0.args().at(0).as_integer() == Some(1))
        && !stated.is_empty()
}

/// The keys whose anchors are all as the learner of format 1 wrote them. Those say only where to look.
pub fn hinted_keys(program: &Program) -> BTreeSet<String> {
    let (mut all, mut edited) = (BTreeSet::new(), BTreeSet::new());
    for clause in program.clauses("anchor", 2) {
        let (head, body) = clause.term.root().head_and_body();
        let keys = if is_learned_anchor(&body) {
            &mut all
        } else {
            &mut edited
        };
        keys.insert(head.args().at(0).to_string());
    }
    &all - &edited
}

/// Whether the learner of format 1 wrote a clause and its anchors. Every such clause bounds its pen.
pub fn is_learned(rule: &Definition, hinted: &BTreeSet<String>) -> bool {
    let bounds_pen = |goal: &TermRef<'_>| goal.functor() == Some(("pen_within", 2));
    rule.key()
        .is_some_and(|key| hinted.contains(&key.to_string()))
        && rule.clause.body().iter().any(bounds_pen)
}

impl Traits {
    /// Takes a trait that only format 1 has. Tells whether it is one.
    pub(super) fn set_old(&mut self, name: &str, number: f64) -> bool {
        match name {
            "clutter" => {
                self.usual_mut()[Cost::Foreign] = FREE_CLUTTER * (number - LEARNED_CLUTTER).max(0.0)
            }
            "crowding" => self.usual_mut()[Cost::Crowding] = number,
            "stretch" => {
                self.stretch_play = Some(if number > LEARNED_STRETCH {
                    number
                } else {
                    1.0
                })
            }
            _ => return false,
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_scores_keep_their_places_about_the_defaults() {
        let chances = [0.0, 0.3, 0.6, 0.7, 0.8, 1.0].map(|old| (1000.0 * chance_for(old)).round());
        assert_eq!(chances, [0.0, 250.0, 500.0, 725.0, 950.0, 1000.0]);
    }

    #[test]
    fn what_the_learner_wrote_in_format_1_frees_no_cost_and_an_edit_does() {
        let mut traits = Traits::default();
        assert!(traits.set_old("clutter", 0.6) && traits.set_old("stretch", 1.25));
        assert_eq!(
            (traits.usual_mut()[Cost::Foreign], traits.stretch_play),
            (0.0, Some(1.0))
        );

        assert!(traits.set_old("clutter", 2.6) && traits.set_old("stretch", 3.0));
        assert_eq!(
            (traits.usual_mut()[Cost::Foreign], traits.stretch_play),
            (0.5, Some(3.0))
        );
    }
}
