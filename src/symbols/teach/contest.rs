//! The answers that compete for each box, whether they win or not.

use super::draft::{Draft, Found};
use crate::ink::geometry::BoxIndex;
use crate::symbols::labels::Kind;

/// One box, and each clause's best answer in it.
pub struct Contest<'a> {
    pub class: &'a str,
    /// With their merits, the highest first.
    pub answers: Vec<(Found, f64)>,
}

impl Contest<'_> {
    /// The best answer of the box's own class.
    pub fn rightful(&self, draft: &Draft) -> Option<&(Found, f64)> {
        (self.answers.iter()).find(|(found, _)| draft.class(found.rule) == self.class)
    }
}

pub fn contests<'a>(draft: &Draft<'a>) -> Vec<Contest<'a>> {
    let mut contests = Vec::new();
    for (board, spotted) in draft.spotted.iter().enumerate() {
        let all: Vec<(Found, f64)> = (spotted.matches.iter().enumerate())
            .filter(|(_, one)| draft.rules.may_count(one))
            .map(|(answer, one)| (draft.found(board, answer), one.merit(1.0).exp()))
            .collect();
        let index = BoxIndex::new(all.iter().map(|(found, _)| found.bounds));
        let boxes = draft.of_kind(Kind::Symbol).map(|(_, boxed)| boxed);
        for boxed in boxes.filter(|boxed| boxed.board == board) {
            let mut answers: Vec<_> = index.touching(boxed.bounds).map(|at| all[at]).collect();
            answers.retain(|(found, _)| boxed.is_about(found.bounds));
            answers.sort_by(|(one, merit), (other, theirs)| {
                (one.rule.cmp(&other.rule))
                    .then(theirs.total_cmp(merit))
                    .then(one.answer.cmp(&other.answer))
            });
            answers.dedup_by_key(|(found, _)| found.rule);
            answers.sort_by(|one, other| other.1.total_cmp(&one.1));
            contests.push(Contest {
                class: &boxed.class,
                answers,
            });
        }
    }
    contests
}
