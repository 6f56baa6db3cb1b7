//! What a sheet's own text says of a new clause, before any find is marked.

use std::collections::BTreeMap;

use super::examples::Why;
use super::literal::Literal;
use super::surroundings::Shape;
use super::writing::amend;
use crate::ink::geometry::least;
use crate::logic::engine::LoadError;
use crate::model::Cost;
use crate::symbols::labels::LabelKind;
use crate::symbols::teach::draft::{Draft, Found};
use crate::symbols::teach::is_mark;

/// A corner or a lone circle has so much of this cost.
const PLAIN: f64 = 0.5;
/// In sizes of the symbol: a word is its inscription or its mark within so much of its middle.
const INSIDE: f64 = 0.25;
const BESIDE: f64 = 1.2;
/// A find may be a letter of text that is this share as high.
const LETTER: f64 = 0.6;
/// So many finds show what is no accident.
const SEVERAL: usize = 2;

pub fn ask_about_text(draft: &mut Draft) -> Result<(), LoadError> {
    let mut positives = BTreeMap::<usize, Vec<Found>>::new();
    for found in (draft.of_kind(LabelKind::Symbol)).filter_map(|(_, boxed)| draft.own_find(boxed)) {
        positives.entry(found.rule).or_default().push(*found);
    }
    positives.retain(|&rule, _| draft.is_new(rule) && !draft.is_settled(draft.class(rule)));
    let amendment = |(rule, positives): (usize, Vec<Found>)| {
        let shape = Shape::of(draft, &positives[0]);
        let others: Vec<&Found> = draft.unboxed().filter(|found| found.rule == rule).collect();
        let meeting = |literal: &Literal| {
            others
                .iter()
                .filter(|one| shape.meets(one, literal))
                .count()
        };
        let is_telling = |literal: &Literal| match literal {
            Literal::Inscribed { .. } => (SEVERAL..others.len()).contains(&meeting(literal)),
            Literal::NoLetter { .. } => meeting(literal) + SEVERAL <= others.len(),
            _ => !draft.reads(rule),
        };
        let mut literals = shape.literals_of_text(&positives[0]);
        literals.retain(|literal| {
            positives.iter().all(|one| shape.meets(one, literal)) && is_telling(literal)
        });
        let literals: Vec<_> = literals
            .into_iter()
            .map(|literal| (literal, &Why::Unmarked))
            .collect();
        (!literals.is_empty()).then(|| (rule, shape.amendment(&literals)))
    };
    let amendments = positives.into_iter().filter_map(amendment).collect();
    amend(draft, &amendments)
}

impl Shape<'_> {
    /// That a find is no letter, and that it has the mark which stands in it.
    ///
    /// A legend that writes a mark beside a plain shape means that too, for the shape alone is everywhere.
    fn literals_of_text(&self, found: &Found) -> Vec<Literal> {
        let is_plain_entry = self.draft.is_uncounted(found.board, found.bounds)
            && self.draft.measured(found).costs[Cost::Plain] > PLAIN;
        let marks = self.words_at(found).filter(|(word, _)| is_mark(word));
        let mark = least(marks, |(_, gap)| *gap).and_then(|(word, gap)| match gap / self.size {
            ..INSIDE => Some(Literal::Inscribed {
                word: word.to_owned(),
                reach: (self.size / 2.0).ceil(),
            }),
            ..BESIDE if is_plain_entry => Some(self.reading(word, gap, true)),
            _ => None,
        });
        let height = (LETTER * self.size).round();
        mark.into_iter()
            .chain([Literal::NoLetter { height }])
            .collect()
    }
}
