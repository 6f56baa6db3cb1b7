//! The positives, the negatives and the unmarked finds of each clause.

use rayon::prelude::*;

use super::surroundings::Shape;
use crate::symbols::labels::LabelKind;
use crate::symbols::teach::draft::{Draft, Found};

/// A clause that explains this share of a rival's box might win another like it.
const NEARLY_ALL: f64 = 0.8;

pub struct Examples {
    pub rule: usize,
    /// Its matches in the boxes of its class that it explains best.
    pub positives: Vec<Found>,
    /// There is one at least.
    pub negatives: Vec<Negative>,
    pub unmarked: Vec<Found>,
}

pub struct Negative {
    pub found: Found,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Why {
    /// It lies in a box of this other class.
    Rival(String),
    /// The same, and no clause of that class explains the ink there better.
    Twin(String),
    /// It is marked wrong, or complete labels leave it out.
    Wrong,
    /// It has a part that the boxes lack, as some other finds do.
    Richer,
    /// It is any such shape that the text speaks against.
    Unmarked,
}

impl Negative {
    /// What stays the same from round to round: its rule, its board, and about where it lies.
    pub fn place(&self) -> (usize, usize, [i64; 2]) {
        let Found {
            rule,
            board,
            bounds,
            ..
        } = self.found;
        let grain = bounds.size().max_side().log2().round().exp2();
        (
            rule,
            board,
            [bounds.center().x, bounds.center().y].map(|at| (at / grain) as i64),
        )
    }
}

impl Examples {
    /// Those of the clauses that have negatives and may be edited. With `seeks_richer`, new clauses' finds are searched for some.
    pub fn of_each_rule(draft: &Draft, is_complete: bool, seeks_richer: bool) -> Vec<Self> {
        let new = |rule| Self {
            rule,
            positives: Vec::new(),
            negatives: Vec::new(),
            unmarked: Vec::new(),
        };
        let mut all: Vec<Self> = (0..draft.rules.rules.len()).map(new).collect();
        let wrong = |found| Negative {
            found,
            why: Why::Wrong,
        };
        for (_, boxed) in draft.of_kind(LabelKind::Symbol) {
            let matches = draft.matches_in(boxed);
            let rightful = matches
                .iter()
                .find(|one| draft.class(one.rule) == boxed.class);
            rightful.inspect(|&&own| all[own.rule].positives.push(own));
            let is_settled = draft.is_settled(&boxed.class);
            let is_rival = |one: &&Found| {
                let class = draft.class(one.rule);
                class != boxed.class && !(is_settled && draft.is_settled(class))
            };
            for &found in matches.iter().filter(is_rival) {
                let is_near = |own: &Found| {
                    draft.measured(&found).explained >= NEARLY_ALL * draft.measured(own).explained
                };
                // A clause that was there before is changed only for a box that it takes.
                let is_taken = draft.finds.contains(&found);
                if is_taken || (draft.is_new(found.rule) && rightful.is_some_and(is_near)) {
                    let why = if draft.is_twin(&found, boxed) {
                        Why::Twin
                    } else {
                        Why::Rival
                    }(boxed.class.clone());
                    all[found.rule].negatives.push(Negative { found, why });
                }
            }
        }
        for found in draft
            .of_kind(LabelKind::Wrong)
            .filter_map(|(_, boxed)| draft.own_find(boxed))
        {
            all[found.rule].negatives.push(wrong(*found));
        }
        for &found in draft.unboxed() {
            match is_complete && !draft.scales.contains_key(&found.board) {
                true => all[found.rule].negatives.push(wrong(found)),
                false => all[found.rule].unmarked.push(found),
            }
        }
        let add_richer = |own: &mut Self| {
            if let Some(first) = own.positives.first().filter(|_| {
                seeks_richer && draft.is_new(own.rule) && !draft.is_settled(draft.class(own.rule))
            }) {
                let richer = Shape::of(draft, first).richer(&own.positives, &own.unmarked);
                own.unmarked.retain(|found| !richer.contains(found));
                (own.negatives).extend(richer.into_iter().map(|found| Negative {
                    found,
                    why: Why::Richer,
                }));
            }
        };
        all.par_iter_mut().for_each(add_richer);
        all.retain(|own| {
            !own.negatives.is_empty() && draft.rules.rules[own.rule].clause.is_in(draft.file)
        });
        all
    }
}
