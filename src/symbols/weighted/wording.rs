//! The weighted clauses of a file in English, for `explain` and the rule book.

use crate::facts::graded::{self, Sketches};
use crate::ink::sketch::Statement;
use crate::ink::sketch::shapes::Shape;
use crate::logic::syntax::TermRef;
use crate::model::Written;
use crate::symbols::ledger::is_bookkeeping;
use crate::symbols::{Rules, wording};

/// One clause of `weighted/3`.
#[derive(Clone, Debug)]
pub struct Worded {
    pub line: usize,
    pub weight: f32,
    /// As it is written. A fact has `true`.
    pub body: String,
    pub english: String,
    /// The graded literals on zones and poses that its body asks for outright.
    pub statements: Vec<Statement>,
    /// The comment right over it.
    pub comment: String,
}

impl Worded {
    pub(super) fn of(clause: &Written) -> Self {
        let (head, goals) = clause.term.root().head_and_body();
        let body = clause.term.root().args_of(":-");
        let stated = |&goal: &TermRef| graded::statement(goal, &Sketches::default()).ok().flatten();
        let english = |&goal: &TermRef| wording::in_english(goal);
        Self {
            line: clause.line(head),
            weight: head.args().at(1).as_number().unwrap_or_default() as f32,
            body: body.map_or("true".to_owned(), |[_, body]| clause.text(body)),
            english: match body {
                None => "in any case".to_owned(),
                Some(_) => goals.iter().map(english).collect::<Vec<_>>().join(", and "),
            },
            statements: goals.iter().filter_map(stated).collect(),
            comment: clause.comment_over(head, |line| !is_bookkeeping(line)),
        }
    }
}

impl Rules {
    /// The shapes of each sketch of a class.
    pub fn sketches_of(&self, label: &str) -> &[Vec<Shape>] {
        self.ballot
            .sketches
            .shapes
            .get(label)
            .map_or(&[], Vec::as_slice)
    }

    /// The weighted clauses of a class, in the order of the file.
    pub fn weighted_clauses(&self, label: &str) -> Vec<Worded> {
        let class_rules = self
            .weighted_class(Some(label))
            .map(|at| &self.ballot.classes[at]);
        let clauses = class_rules
            .into_iter()
            .flat_map(|class_rules| &class_rules.written);
        clauses.map(Worded::of).collect()
    }
}
