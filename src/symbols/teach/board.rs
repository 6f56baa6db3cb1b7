//! A sheet that is taught from. It remembers each rule's answers, so only new rules are run.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use kurbo::Rect;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::isolate::Bottom;
use crate::ink::read::Page;
use crate::logic::syntax::{SourceError, TermRef};
use crate::model::Traits;
use crate::spot::Match;
use crate::spot::anchors::Sought;
use crate::symbols::explain::Explanation;
use crate::symbols::learn::Problem;
use crate::symbols::rules::Rule;
use crate::symbols::{Find, PLACED, Rules, Sheet, Spotted};

pub struct Board {
    /// The name of its file.
    pub name: String,
    pub page: Page,
    pub sheet: Sheet,
    /// It is the picture of one symbol, which is sought only at the size that the picture has.
    pub(super) is_example: bool,
    /// By the signature of the rule and of the scales.
    answers: Mutex<FxHashMap<u64, Vec<Match>>>,
}

impl Board {
    pub fn new(name: String, page: Page) -> Self {
        Self {
            name,
            sheet: Sheet::new(&page),
            page,
            is_example: false,
            answers: Mutex::default(),
        }
    }

    pub fn to_pixels(&self, bounds: Rect) -> Rect {
        self.sheet.to_units().inverse().transform_rect_bbox(bounds)
    }

    /// Whether a box, in the file's units, holds no ink that may be a symbol's.
    pub fn is_blank(&self, bounds: Rect) -> bool {
        matches!(
            Bottom::of(self, self.to_pixels(bounds)),
            Err(Problem::Blank)
        )
    }

    /// As [`Rules::matches`].
    fn answers(&self, signed: &Signed, sought: Sought) -> Result<Vec<Match>, SourceError> {
        if self.is_example && !matches!(sought, Sought::At(scale) if scale == self.sheet.zoom) {
            return Ok(Vec::new());
        }
        let scales = FxBuildHasher.hash_one(format!("{sought:?}"));
        let signatures: Vec<u64> = (signed.signatures.iter().map(|own| own ^ scales)).collect();
        let known = || self.answers.lock().expect("no holder panics");
        let new: Vec<usize> = (0..signatures.len())
            .filter(|&rule| !known().contains_key(&signatures[rule]))
            .collect();
        if !new.is_empty() {
            let mut answers = vec![Vec::new(); new.len()];
            for one in signed.only(&new)?.matches(&self.sheet, sought)? {
                answers[one.rule].push(one);
            }
            known().extend(new.iter().map(|&rule| signatures[rule]).zip(answers));
        }
        let known = known();
        let of_rule = |(rule, signature): (usize, &u64)| {
            (known[signature].iter()).map(move |one| Match {
                rule,
                ..one.clone()
            })
        };
        Ok(signatures.iter().enumerate().flat_map(of_rule).collect())
    }

    pub fn spot(&self, rules: &Rules) -> Result<Spotted, SourceError> {
        self.spot_signed(&Signed::new(rules))
    }

    pub(super) fn spot_signed(&self, signed: &Signed) -> Result<Spotted, SourceError> {
        (signed.rules).spotted_by(&self.sheet, |sought| self.answers(signed, sought))
    }

    /// As [`Rules::spot`] gives them.
    pub fn finds(&self, rules: &Rules, spotted: &Spotted) -> Result<Vec<Find>, SourceError> {
        let mut finds = rules.finds(spotted, &self.sheet)?;
        finds.retain(|find| find.counted);
        Ok(finds)
    }

    /// The proof of one of the finds. One that was voted for has votes instead.
    pub fn proof(&self, rules: &Rules, spotted: &Spotted, find: &Find) -> Option<Explanation> {
        let mut alike = spotted
            .counted(rules)
            .filter(|(_, one)| one.score() == find.score);
        let (_, own) = alike.find(|(_, one)| rules.find(one, &self.sheet).bounds == find.bounds)?;
        Some(rules.found(own, &self.sheet))
    }
}

/// Rules that are to be run on many boards, which mostly lack the answers of the same ones.
pub(super) struct Signed<'a> {
    rules: &'a Rules,
    signatures: Vec<u64>,
    subsets: Mutex<FxHashMap<Vec<usize>, Arc<Rules>>>,
}

impl<'a> Signed<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            signatures: signatures(rules),
            subsets: Mutex::default(),
        }
    }

    fn only(&self, kept: &[usize]) -> Result<Arc<Rules>, SourceError> {
        let subsets = || self.subsets.lock().expect("no holder panics");
        if let Some(known) = subsets().get(kept) {
            return Ok(Arc::clone(known));
        }
        // Compiling uses other threads, so it must not hold the lock.
        let rules = Arc::new(self.rules.only(kept)?);
        Ok(Arc::clone(subsets().entry(kept.to_vec()).or_insert(rules)))
    }
}

/// For each rule, a hash of all that its answers depend on. The name of its class is no part of that.
fn signatures(rules: &Rules) -> Vec<u64> {
    let mut shared = FxBuildHasher.build_hasher();
    for (name, arity) in rules.program.predicates() {
        if !matches!((name, arity), ("symbol" | "anchor" | "traits", 2)) {
            let clauses = rules.program.clauses(name, arity);
            (clauses.iter()).for_each(|clause| clause.term.to_string().hash(&mut shared));
        }
    }
    let texts = |goals: Vec<TermRef<'_>>| -> String {
        let own = goals
            .iter()
            .filter(|goal| !matches!(goal.functor(), Some(("anchor" | PLACED, 2))));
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
