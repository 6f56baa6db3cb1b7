//! The predicates that a learned clause may use besides the primitives: the user's own, and the parts that ship.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use kurbo::{Affine, Point};

use super::fold::unfolded;
use super::saturate::Lister;
use crate::facts;
use crate::ink::scene::Scene;
use crate::logic::engine::Program;
use crate::logic::syntax::{Term, TermRef, parse_clauses, portray_clause};
use crate::symbols::Rules;

/// Compounds within compounds are followed this deep, which also ends any recursion.
const DEEPEST: usize = 2;

/// What a rules file defines that a new clause may call.
#[derive(Default)]
pub struct Background {
    /// The definitions that say only where ink lies, as the file has them.
    clauses: Vec<Term>,
    /// The same in the learner's primitives, the longest first, each with its lister if it can list its own answers.
    compounds: Vec<(Term, Option<Lister>)>,
    /// All the file's predicates.
    defined: BTreeSet<(&'static str, usize)>,
}

/// That a compound holds of some points of an example.
#[derive(Clone, Debug)]
pub struct Answer {
    pub definition: Term,
    pub points: Vec<Point>,
}

fn shipped() -> &'static [Term] {
    static PARTS: LazyLock<Vec<Term>> = LazyLock::new(|| {
        parse_clauses("parts.pl", facts::PARTS).expect("the parts that ship are valid")
    });
    &PARTS
}

fn head_of(clause: &Term) -> (&str, usize) {
    (clause.root().head_and_body().0.functor()).unwrap_or_default()
}

/// Whether a goal only builds points and tests the ink between them, so that the matcher can lay it on a page.
fn is_rigid(goal: TermRef<'_>, program: &Program, depth: usize) -> bool {
    let (name, arity) = goal.functor().unwrap_or_default();
    match (
        facts::predicate(name, arity),
        &program.clauses(name, arity)[..],
    ) {
        (Some(own), _) => {
            own.marks.is_some() || own.is_geometry() || (own.ways.is_empty() && name != "at_least")
        }
        (_, [only]) if depth <= DEEPEST && !program.is_dynamic(name, arity) => {
            let body = only.term.root().head_and_body().1;
            !body.is_empty()
                && body
                    .into_iter()
                    .all(|goal| is_rigid(goal, program, depth + 1))
        }
        _ => false,
    }
}

impl Background {
    pub fn of(rules: &Rules) -> Self {
        let program = &rules.program;
        let mut background = Self {
            defined: program.predicates().into_iter().collect(),
            ..Self::default()
        };
        let own = background
            .defined
            .iter()
            .filter(|&&(name, arity)| facts::predicate(name, arity).is_none());
        let clauses =
            own.filter_map(|&(name, arity)| program.clauses(name, arity).into_iter().next());
        background.clauses = clauses.map(|clause| clause.term).collect();
        (background.clauses).retain(|clause| is_rigid(clause.root().head_and_body().0, program, 0));

        let mut definitions = facts::shapes();
        definitions.define(background.clauses.iter().cloned());
        let parts: Vec<Term> = background.parts().cloned().collect();
        let compound = |clause: &Term| {
            let (name, arity) = head_of(clause);
            (
                unfolded(clause, &parts),
                Lister::new(name, arity, &definitions),
            )
        };
        background.compounds = background.clauses.iter().map(compound).collect();
        (background.compounds)
            .sort_by_key(|(clause, _)| std::cmp::Reverse(clause.root().head_and_body().1.len()));
        background
    }

    /// Its definitions, for a file that lacks them.
    pub fn text(&self) -> String {
        let paragraph = |clause: &Term| format!("\n{}\n", portray_clause(clause.root()).trim_end());
        self.clauses.iter().map(paragraph).collect()
    }

    pub(super) fn is_taken(&self, name: &str) -> bool {
        self.defined.iter().any(|(own, _)| *own == name)
            || facts::predicates().any(|own| own.name() == name)
    }

    pub(super) fn compounds(&self) -> impl Iterator<Item = &Term> {
        self.compounds.iter().map(|(clause, _)| clause)
    }

    /// The parts that ship, unless the file has its own of their names.
    pub(super) fn parts(&self) -> impl Iterator<Item = &'static Term> {
        let is_hidden = |name: &str| self.defined.iter().any(|(own, _)| *own == name);
        let is_sound = move |clause: &&Term| {
            let mut goals = clause.root().subterms().filter_map(TermRef::functor);
            !goals.any(|(name, arity)| arity > 0 && is_hidden(name))
        };
        shipped().iter().filter(is_sound)
    }

    /// What its compounds hold of in a `scene`, with the points taken on by `map`.
    pub(super) fn answers(&self, scene: &Scene, map: Affine) -> Vec<Answer> {
        let listers =
            (self.compounds.iter()).filter_map(|(clause, lister)| Some((clause, lister.as_ref()?)));
        let answers = listers.flat_map(|(clause, lister)| {
            lister.list(scene).into_iter().map(move |points| Answer {
                definition: clause.clone(),
                points: points.into_iter().map(|point| map * point).collect(),
            })
        });
        answers.collect()
    }
}
