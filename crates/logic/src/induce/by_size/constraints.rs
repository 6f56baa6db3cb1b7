//! The constraints of a bias, which see a candidate program as facts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::asp::{Evaluator, Facts, Key, Rule, Symbol, Use, strata};
use super::bias::VARIABLE_FACTS;
use super::language::{AtomId, Language, Shape};
use crate::induce::literal::{first, members};
use crate::induce::relations::RelationId;

/// The facts that describe a candidate. The first two tell apart clauses of the same [`Shape`].
const DESCRIPTIONS: [(&str, usize); 8] = [
    ("body_literal", 4),
    ("body_size", 2),
    ("clause", 1),
    ("head_literal", 4),
    ("clause_var", 2),
    ("head_var", 2),
    ("body_var", 2),
    ("var_type", 3),
];

fn is_among(key: &Key, list: &[(&str, usize)]) -> bool {
    list.contains(&(&key.0, key.1))
}

/// The rules that hold whatever the candidate, and those that depend on it. A constraint that uses
/// an unknown predicate is left out with a warning.
pub fn split_rules(file: &str, rules: &[Rule], warnings: &mut Vec<String>) -> [Vec<Rule>; 2] {
    let defined: FxHashSet<_> = rules.iter().filter_map(Rule::defines).collect();
    let mut changing = FxHashSet::<&Key>::default();
    let changes = |rule: &Rule, changing: &FxHashSet<&Key>| {
        rule.uses()
            .iter()
            .any(|(key, _)| is_among(key, &DESCRIPTIONS) || changing.contains(key))
    };
    while let Some(key) = rules.iter().find_map(|rule| {
        rule.defines()
            .filter(|key| !changing.contains(key) && changes(rule, &changing))
    }) {
        changing.insert(key);
    }
    let mut split = [Vec::new(), Vec::new()];
    for rule in rules {
        let is_known = |key: &Key| {
            defined.contains(key) || is_among(key, &DESCRIPTIONS) || is_among(key, &VARIABLE_FACTS)
        };
        match (
            rule.defines(),
            rule.uses().into_iter().find(|(key, _)| !is_known(key)),
        ) {
            (None, Some(((name, arity), _))) => {
                warnings.push(format!(
                    "{file}:{}: {name}/{arity} is not known, so this constraint is ignored",
                    rule.line
                ));
            }
            (head, _) => {
                split[usize::from(head.is_none_or(|key| changing.contains(key)))].push(rule.clone())
            }
        }
    }
    split
}

/// One clause of a candidate.
#[derive(Clone, Copy)]
pub struct Described<'a> {
    pub language: &'a Language,
    pub body: &'a [AtomId],
    pub shape: Shape,
}

#[derive(Clone)]
pub struct Constraints {
    rules: Vec<Rule>,
    facts: Facts,
    type_names: Vec<Symbol>,
    /// The positions of the constraints that no further literal can satisfy once they are broken.
    lasting: Vec<usize>,
    reads_literals: bool,
    /// Whether a clause can break a constraint by losing a literal, though it keeps its variables.
    pub demands_literals: bool,
    /// Whether every clause is allowed that lies between two allowed ones.
    pub is_convex: bool,
    /// By head and shape.
    allowed: FxHashMap<(RelationId, Shape), bool>,
    /// By head, places and shape.
    hopeless: FxHashMap<(RelationId, usize, Shape), bool>,
}

impl Constraints {
    pub fn new(rules: Vec<Rule>, facts: Facts, type_names: Vec<Symbol>) -> Self {
        let is_derived = |key: &Key| rules.iter().any(|rule| rule.defines() == Some(key));
        let lasts = |&(key, how): &(&Key, Use)| {
            !is_derived(key)
                && &*key.0 != "body_size"
                && (how != Use::Negated || !is_among(key, &DESCRIPTIONS))
        };
        let is_lasting = |rule: &Rule| rule.defines().is_none() && rule.uses().iter().all(lasts);
        let reads_literals = |rule: &Rule| {
            rule.uses()
                .iter()
                .any(|(key, _)| is_among(key, &DESCRIPTIONS[..2]))
        };
        let only_forbids = |rule: &Rule| {
            is_lasting(rule) && rule.uses().iter().all(|(_, how)| *how != Use::Counted)
        };
        Self {
            lasting: (0..rules.len())
                .filter(|&rule| is_lasting(&rules[rule]))
                .collect(),
            reads_literals: rules.iter().any(reads_literals),
            demands_literals: rules
                .iter()
                .any(|rule| reads_literals(rule) && !only_forbids(rule)),
            is_convex: rules
                .iter()
                .all(|rule| rule.defines().is_none() && !rule.counts_exactly()),
            allowed: FxHashMap::default(),
            hopeless: FxHashMap::default(),
            rules,
            facts,
            type_names,
        }
    }

    pub fn allow_alone(&mut self, clause: Described<'_>) -> bool {
        if self.rules.is_empty() || self.reads_literals {
            return self.allow(&[clause]);
        }
        let key = (clause.language.head.relation, clause.shape);
        self.allowed.get(&key).copied().unwrap_or_else(|| {
            let is_allowed = self.allow(&[clause]);
            *self.allowed.entry(key).or_insert(is_allowed)
        })
    }

    pub fn allow(&self, program: &[Described<'_>]) -> bool {
        if self.rules.is_empty() {
            return true;
        }
        let mut evaluator = Evaluator::new(&self.facts, self.describe(program, 0));
        let is_derived = strata(&self.rules).is_ok_and(|strata| evaluator.derive(&strata).is_ok());
        is_derived
            && !self
                .rules
                .iter()
                .any(|rule| rule.defines().is_none() && evaluator.body_holds(rule))
    }

    /// Whether the clause, and any with more literals, is forbidden at each of the first `places`
    /// of a program.
    pub fn is_hopeless(&mut self, clause: Described<'_>, places: usize) -> bool {
        if self.lasting.is_empty() {
            return false;
        }
        let key = (clause.language.head.relation, places, clause.shape);
        if let Some(&known) = self.hopeless.get(&key) {
            return known;
        }
        let is_hopeless = (0..places).all(|place| {
            let mut evaluator = Evaluator::new(&self.facts, self.describe(&[clause], place));
            evaluator.is_growing = true;
            self.lasting
                .iter()
                .any(|&rule| evaluator.body_holds(&self.rules[rule]))
        });
        if !self.reads_literals {
            self.hopeless.insert(key, is_hopeless);
        }
        is_hopeless
    }

    fn describe(&self, program: &[Described<'_>], first_place: usize) -> Facts {
        let mut facts = Facts::default();
        for (
            &Described {
                language,
                body,
                shape,
            },
            place,
        ) in program.iter().zip(first_place..)
        {
            let mut add = |name, rest: &[Symbol]| facts.add(name, [&[place.into()], rest].concat());
            let literal = |name: &str, variables: Vec<usize>| {
                [
                    Symbol::Name(name.into()),
                    variables.len().into(),
                    Symbol::tuple(variables.into_iter().map(Symbol::from)),
                ]
            };
            add("clause", &[]);
            add("body_size", &[body.len().into()]);
            add(
                "head_literal",
                &literal(
                    &language.head.signature.name,
                    (0..language.arity()).collect(),
                ),
            );
            for atom in body.iter().map(|&atom| language.atom(atom)) {
                let variables = atom
                    .literal
                    .variables()
                    .map(|variable| variable as usize)
                    .collect();
                add(
                    "body_literal",
                    &literal(&language.words[atom.word].signature.name, variables),
                );
            }
            for variable in members(shape.used | first(language.arity())) {
                add("clause_var", &[variable.into()]);
                if let Some(kind) = usize::from(shape.types[variable]).checked_sub(1) {
                    add(
                        "var_type",
                        &[variable.into(), self.type_names[kind].clone()],
                    );
                }
            }
            (0..language.arity()).for_each(|variable| _ = add("head_var", &[variable.into()]));
            members(shape.used).for_each(|variable| _ = add("body_var", &[variable.into()]));
        }
        facts
    }
}
