//! Bottom-up evaluation of stratified rules.

use std::cell::Cell;
use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, Comparison, EQUAL, Facts, Goal, Pattern, Rule, Symbol, Use};

/// The work that one evaluator may do, and the rounds that one stratum may take.
const MOST_STEPS: usize = 5_000_000;
const MOST_ROUNDS: usize = 200;

type Bindings = Vec<Option<Symbol>>;

/// The rules in groups, each of which negates and counts only what earlier groups define.
/// An error gives a rule that depends on its own negation.
pub fn strata(rules: &[Rule]) -> Result<Vec<Vec<&Rule>>, &Rule> {
    let mut levels = FxHashMap::default();
    let deepest = rules.iter().filter(|rule| !rule.body.is_empty()).count();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rule, head) in rules
            .iter()
            .filter_map(|rule| Some((rule, rule.defines()?)))
        {
            let above = |(key, how)| levels.get(key).unwrap_or(&0) + usize::from(how != Use::Plain);
            let needed = rule.uses().into_iter().map(above).max().unwrap_or(0);
            if needed > deepest {
                return Err(rule);
            }
            let level = levels.entry(head).or_insert(0);
            changed |= needed > *level;
            *level = needed.max(*level);
        }
    }
    let stratum = |level| {
        rules
            .iter()
            .filter(|rule| rule.defines().is_some_and(|head| levels[head] == level))
            .collect()
    };
    Ok((0..=levels.values().copied().max().unwrap_or(0))
        .map(stratum)
        .collect())
}

pub struct Evaluator<'a> {
    given: &'a Facts,
    pub derived: Facts,
    /// More facts may come, so a count passes only if every larger one would.
    pub is_growing: bool,
    steps: Cell<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(given: &'a Facts, derived: Facts) -> Self {
        Self {
            given,
            derived,
            is_growing: false,
            steps: Cell::new(0),
        }
    }

    /// Adds all that follows. An error gives a rule that derives without end.
    pub fn derive<'rule>(&mut self, strata: &[Vec<&'rule Rule>]) -> Result<(), &'rule Rule> {
        for rules in strata {
            for round in 0.. {
                let mut productive = None;
                for &rule in rules {
                    if self.apply(rule) {
                        productive = Some(rule);
                    }
                    if self.steps.get() > MOST_STEPS {
                        return Err(rule);
                    }
                }
                match productive {
                    None => break,
                    Some(rule) if round > MOST_ROUNDS => return Err(rule),
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }

    /// Returns whether the rule gave a new fact.
    fn apply(&mut self, rule: &Rule) -> bool {
        let Some(Atom { key, args }) = &rule.head else {
            return false;
        };
        let mut rows = Vec::new();
        self.solve(&rule.body, vec![None; rule.variables], &mut |bindings| {
            rows.extend(self.combinations(args, bindings));
            false
        });
        rows.into_iter()
            .filter(|row| self.derived.add(&key.0, row.as_slice()))
            .count()
            > 0
    }

    pub fn body_holds(&self, rule: &Rule) -> bool {
        self.solve(&rule.body, vec![None; rule.variables], &mut |_| true)
    }

    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.steps.get() <= MOST_STEPS
    }

    /// Whether `accept` takes some solution.
    fn solve(
        &self,
        goals: &[Goal],
        bindings: Bindings,
        accept: &mut dyn FnMut(&Bindings) -> bool,
    ) -> bool {
        let Some((goal, rest)) = goals.split_first() else {
            return accept(&bindings);
        };
        let mut go_on = |bindings| self.solve(rest, bindings, accept);
        match goal {
            Goal::Holds(atom) => self.matches(atom, &bindings).any(go_on),
            Goal::Not(atom) => {
                self.matches(atom, &bindings).next().is_none() && go_on(bindings.clone())
            }
            Goal::Compare(left, EQUAL, right) => {
                let is_left_known = !self.values(left, &bindings).is_empty();
                let (known, other) = if is_left_known {
                    (left, right)
                } else {
                    (right, left)
                };
                self.values(known, &bindings)
                    .iter()
                    .filter_map(|value| self.unify([(other, value)], &bindings))
                    .any(go_on)
            }
            Goal::Compare(left, comparison, right) => {
                let [left, right] = [left, right].map(|side| self.values(side, &bindings));
                left.iter().any(|left| {
                    right
                        .iter()
                        .any(|right| passes(*comparison, left.cmp(right)))
                }) && go_on(bindings)
            }
            Goal::Count {
                tuple,
                goals,
                comparison,
                bound,
            } => {
                let mut tuples = FxHashSet::default();
                self.solve(goals, bindings.clone(), &mut |bindings| {
                    tuples.extend(self.combinations(tuple, bindings));
                    false
                });
                let count = Symbol::from(tuples.len());
                let [less, equal, greater] = *comparison;
                let lasting = [less && equal && greater, equal && greater, greater];
                match if self.is_growing {
                    lasting
                } else {
                    *comparison
                } {
                    EQUAL => self.unify([(bound, &count)], &bindings).is_some_and(go_on),
                    comparison => {
                        self.values(bound, &bindings)
                            .iter()
                            .any(|bound| passes(comparison, count.cmp(bound)))
                            && go_on(bindings)
                    }
                }
            }
        }
    }

    fn matches(&self, atom: &Atom, bindings: &Bindings) -> impl Iterator<Item = Bindings> {
        let rows = [self.given, &self.derived]
            .into_iter()
            .filter_map(|facts| facts.0.get(&atom.key))
            .flatten();
        rows.take_while(|_| self.spend(1))
            .filter_map(|row| self.unify(atom.args.iter().zip(row), bindings))
    }

    fn unify<'p>(
        &self,
        pairs: impl IntoIterator<Item = (&'p Pattern, &'p Symbol)>,
        bindings: &Bindings,
    ) -> Option<Bindings> {
        let mut bindings = bindings.clone();
        pairs
            .into_iter()
            .all(|(pattern, value)| self.bind(pattern, value, &mut bindings))
            .then_some(bindings)
    }

    fn bind(&self, pattern: &Pattern, value: &Symbol, bindings: &mut Bindings) -> bool {
        match (pattern, value) {
            (&Pattern::Variable(index), _) => {
                bindings[index].get_or_insert_with(|| value.clone()) == value
            }
            (Pattern::Compound(name, patterns), Symbol::Compound(found, values)) => {
                (name, patterns.len()) == (found, values.len())
                    && patterns
                        .iter()
                        .zip(values.iter())
                        .all(|(pattern, value)| self.bind(pattern, value, bindings))
            }
            _ => self.values(pattern, bindings).contains(value),
        }
    }

    /// What a pattern stands for: nothing while it has a free variable, and much if an interval.
    fn values(&self, pattern: &Pattern, bindings: &Bindings) -> Vec<Symbol> {
        let integers = |sides: &[Pattern; 2]| {
            self.combinations(sides, bindings)
                .into_iter()
                .filter_map(|sides| match sides[..] {
                    [Symbol::Integer(left), Symbol::Integer(right)] => Some((left, right)),
                    _ => None,
                })
        };
        match pattern {
            &Pattern::Variable(index) => Vec::from_iter(bindings[index].clone()),
            Pattern::Ground(symbol) => vec![symbol.clone()],
            Pattern::Compound(name, args) => {
                let compound = |args: Vec<Symbol>| Symbol::Compound(name.clone(), args.into());
                self.combinations(args, bindings)
                    .into_iter()
                    .map(compound)
                    .filter(|made| self.spend(weight(made)))
                    .collect()
            }
            Pattern::Arithmetic(operate, sides) => integers(sides)
                .filter_map(|(left, right)| operate(left, right))
                .map(Symbol::Integer)
                .collect(),
            Pattern::Interval(ends) => integers(ends)
                .flat_map(|(low, high)| low..=high)
                .take_while(|_| self.spend(1))
                .map(Symbol::Integer)
                .collect(),
        }
    }

    fn combinations(&self, patterns: &[Pattern], bindings: &Bindings) -> Vec<Vec<Symbol>> {
        patterns.iter().fold(vec![Vec::new()], |rows, pattern| {
            let values = self.values(pattern, bindings);
            let longer = rows.iter().flat_map(|row| {
                values
                    .iter()
                    .map(move |value| [row, std::slice::from_ref(value)].concat())
            });
            longer.take_while(|_| self.spend(1)).collect()
        })
    }
}

/// The size of a symbol as a tree, which is what hashing it costs.
fn weight(symbol: &Symbol) -> usize {
    match symbol {
        Symbol::Compound(_, args) => 1 + args.iter().map(weight).sum::<usize>(),
        _ => 1,
    }
}

fn passes(comparison: Comparison, ordering: Ordering) -> bool {
    comparison[(ordering as i8 + 1) as usize]
}
