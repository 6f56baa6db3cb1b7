//! A sheet that is taught from. It remembers each rule's answers, so only new rules are run.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Mutex;

use kurbo::{Point, Rect};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::facts::Notation;
use crate::ink::read::Page;
use crate::ink::scene::Scene;
use crate::logic::plan::Tables;
use crate::logic::syntax::{SourceError, TermRef};
use crate::symbols::explain::{Explanation, WORST_NEAR_MISS};
use crate::symbols::measure::Measured;
use crate::symbols::rules::Rule;
use crate::symbols::{Find, Rules, Sheet, Traits};

pub struct Board {
    /// The name of its file.
    pub name: String,
    pub page: Page,
    pub sheet: Sheet,
    /// By the signature of the rule.
    answers: Mutex<FxHashMap<u64, Vec<Measured>>>,
}

/// What some rules made of a board.
pub struct Spotted {
    pub(super) measured: Vec<Measured>,
    /// The positions of the answers that are finds.
    pub(super) winners: Vec<usize>,
}

impl Board {
    pub fn new(name: String, page: Page) -> Self {
        Self {
            name,
            sheet: Sheet::new(&page),
            page,
            answers: Mutex::default(),
        }
    }

    pub fn to_pixels(&self, bounds: Rect) -> Rect {
        self.sheet.to_units().inverse().transform_rect_bbox(bounds)
    }

    /// As [`Rules::measured`].
    pub(super) fn answers(&self, rules: &Rules, least: f64) -> Result<Vec<Measured>, SourceError> {
        rules.in_any_style(&self.sheet, |page| self.answers_on(page, rules, least))
    }

    /// The answers on one reading of the sheet.
    pub(super) fn answers_on(
        &self,
        page: Notation<'_>,
        rules: &Rules,
        least: f64,
    ) -> Result<Vec<Measured>, SourceError> {
        let Scene { flex, scales, .. } = page.scene;
        let signatures = signatures(rules, [least, *flex, scales.start, scales.end]);
        let known = || self.answers.lock().expect("no holder panics");
        let new: Vec<usize> = (0..signatures.len())
            .filter(|&rule| !known().contains_key(&signatures[rule]))
            .collect();
        if !new.is_empty() {
            let mut answers = vec![Vec::new(); new.len()];
            let tables = Tables::default();
            for one in rules.only(&new)?.measured(page, &tables, least)? {
                answers[one.rule].push(one);
            }
            known().extend(new.iter().map(|&rule| signatures[rule]).zip(answers));
        }
        let known = known();
        let of_rule = |(rule, signature): (usize, &u64)| {
            (known[signature].iter()).map(move |one| Measured {
                rule,
                ..one.clone()
            })
        };
        Ok(signatures.iter().enumerate().flat_map(of_rule).collect())
    }

    pub fn spot(&self, rules: &Rules) -> Result<Spotted, SourceError> {
        let least = rules.settings.least_score;
        let mut measured = self.answers(rules, least)?;
        let winners = rules.settle(&mut measured, &self.sheet, least);
        Ok(Spotted { measured, winners })
    }

    /// As [`Rules::spot`] gives them.
    pub fn finds(&self, rules: &Rules, spotted: &Spotted) -> Result<Vec<Find>, SourceError> {
        let mut finds = rules.finds(&spotted.measured, &spotted.winners, &self.sheet);
        rules.add_voted(&mut finds, &self.sheet, rules.settings.least_score)?;
        Ok(finds)
    }

    /// The proof of one of the finds. One that was voted for has votes instead.
    pub fn proof(&self, rules: &Rules, spotted: &Spotted, find: &Find) -> Option<Explanation> {
        let winners = spotted.winners.iter().map(|&one| &spotted.measured[one]);
        let mut alike = winners.filter(|one| one.score.total() == find.score);
        let own = alike.find(|one| rules.find(one, &self.sheet).bounds == find.bounds)?;
        Some(rules.found(own, &self.sheet))
    }

    /// As [`Rules::explain`].
    pub fn explain(
        &self,
        rules: &Rules,
        at: Point,
        label: Option<&str>,
    ) -> Result<Option<Explanation>, SourceError> {
        let measured = self.answers(rules, WORST_NEAR_MISS.min(rules.settings.least_score))?;
        rules.explain_among(measured, &self.sheet, at, label)
    }
}

/// For each rule, a hash of all that its answers depend on. The name of its class is no part of that.
fn signatures(rules: &Rules, numbers: [f64; 4]) -> Vec<u64> {
    let mut shared = FxBuildHasher.build_hasher();
    numbers.map(f64::to_bits).hash(&mut shared);
    for (name, arity) in rules.program.predicates() {
        if !matches!((name, arity), ("symbol" | "anchor" | "traits", 2)) {
            let clauses = rules.program.clauses(name, arity);
            (clauses.iter()).for_each(|clause| clause.term.to_string().hash(&mut shared));
        }
    }
    let texts = |goals: Vec<TermRef<'_>>| -> String {
        let own = goals
            .iter()
            .filter(|goal| goal.functor() != Some(("anchor", 2)));
        own.map(|goal| format!("{goal},")).collect()
    };
    let mut anchors = FxHashMap::<String, Vec<String>>::default();
    for clause in rules.program.clauses("anchor", 2) {
        let (head, body) = clause.term.root().head_and_body();
        let key = head.args().at(0).to_string();
        anchors.entry(key).or_default().push(texts(body));
    }
    let signature = |rule: &Rule| {
        let traits = Traits {
            least_score: None,
            precedence: None,
            ..rule.traits
        };
        FxBuildHasher.hash_one((
            shared.finish(),
            texts(rule.clause.term.root().head_and_body().1),
            rule.key().and_then(|key| anchors.get(&key.to_string())),
            traits.to_string(),
        ))
    };
    rules.rules.iter().map(signature).collect()
}
