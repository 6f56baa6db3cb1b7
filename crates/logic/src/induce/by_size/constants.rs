//! Predicates with constants filled in, where the bias allows them. Each is a word of its own, so
//! the search and its bounds need know nothing of constants.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use super::bias::{Signature, Type};
use super::language::{Word, agree};
use crate::induce::literal::{first, members, set_of};
use crate::induce::relations::Relations;
use crate::induce::solver::Ending;
use crate::induce::value::{Tuple, Value};
use crate::syntax::{Term, variable_name};

/// The most words made from one table, and from one argument of any other predicate.
const MOST_OF_A_TABLE: usize = 1000;
const MOST_OF_A_RULE: usize = 256;
/// Where not all values can be tried, this many are that most positives lead to.
const COMMONEST: usize = 16;
/// The calls of one predicate in each round of looking for values. A round uses what the last found.
const CALLS: usize = 10_000;
const ROUNDS: usize = 200;
/// No further round starts with more values than this.
const MOST_VALUES: usize = 4000;
/// The positives that tell which values are common.
const SAMPLED: usize = 10;
/// The calls that solve for one argument on one of those positives.
const EQUATIONS: usize = 256;
/// Of a wider table, only single arguments are filled in.
const WIDEST_COMBINED: u32 = 6;

type Typed = IndexSet<(Type, Value)>;

struct Filler<'a> {
    relations: &'a mut Relations,
    /// The values that a variable of each type may have, as far as they were sought.
    values: Typed,
    /// Those that each of the sampled positives leads to, the nearest first.
    samples: Vec<Typed>,
    words: Vec<Word>,
    is_complete: bool,
}

/// Adds the words with constants. Returns false if some are left out.
pub fn add_constants(
    relations: &mut Relations,
    head: &Signature,
    positives: &[Tuple],
    words: &mut Vec<Word>,
) -> bool {
    let mut filler = Filler {
        relations,
        values: IndexSet::new(),
        samples: Vec::new(),
        words: Vec::new(),
        is_complete: true,
    };
    let needs_values =
        |word: &Word| word.signature.magic != 0 && !filler.relations.is_table(word.relation);
    if words.iter().any(needs_values) {
        for positive in positives.iter().take(SAMPLED) {
            filler.explore(head, std::slice::from_ref(positive), words);
            filler.samples.push(std::mem::take(&mut filler.values));
        }
        filler.explore(head, positives, words);
        filler.values.extend(filler.samples.iter().flatten());
    }
    for word in words.iter().filter(|word| word.signature.magic != 0) {
        if filler.relations.is_table(word.relation) {
            filler.fill_table(word);
        } else {
            members(word.signature.magic).for_each(|column| filler.fill_rule(word, column));
        }
    }
    let in_head = |row| {
        members(head.magic).map(move |column| (head.types[column], Tuple::as_slice(row)[column]))
    };
    filler.equate(positives.iter().flat_map(in_head).collect());
    filler.relations.solver.forget_mishap();
    words.retain(|word| !word.signature.is_threshold);
    words.append(&mut filler.words);
    filler.is_complete
}

fn of_type(values: &Typed, kind: Type) -> IndexSet<Value> {
    let suiting = values.iter().filter(|value| agree(value.0, kind));
    suiting.map(|value| value.1).collect()
}

/// Every way to take one value from each of `choices`.
fn tuples(choices: &[IndexSet<Value>]) -> impl ExactSizeIterator<Item = Tuple> {
    let count = (choices.iter()).fold(1, |count: usize, choice| count.saturating_mul(choice.len()));
    (0..count).map(|mut number| {
        let pick = |choice: &IndexSet<Value>| {
            let value = choice[number % choice.len()];
            number /= choice.len();
            value
        };
        choices.iter().map(pick).collect()
    })
}

/// The few of `values` that are in the most of `sets`.
fn commonest(mut values: Vec<Value>, sets: &[IndexSet<Value>]) -> Vec<Value> {
    values
        .sort_by_cached_key(|value| Reverse(sets.iter().filter(|set| set.contains(value)).count()));
    values.truncate(COMMONEST);
    values
}

impl Filler<'_> {
    /// Collects the values that the words lead to from `examples`.
    fn explore(&mut self, head: &Signature, examples: &[Tuple], words: &[Word]) {
        let typed = |row| (head.types.iter().copied()).zip(Tuple::as_slice(row).iter().copied());
        self.values.extend(examples.iter().flat_map(typed));
        for _ in 0..ROUNDS {
            let before = self.values.len();
            words
                .iter()
                .for_each(|word| self.gather(word, word.signature.inputs.unwrap_or(0)));
            if self.values.len() == before {
                return;
            }
            if self.values.len() > MOST_VALUES || self.relations.solver.is_stopped() {
                break;
            }
        }
        self.is_complete = false;
    }

    /// Adds the values that a word gives.
    fn gather(&mut self, word: &Word, inputs: u64) {
        let types = &word.signature.types;
        let outputs = first(types.len()) & !inputs;
        if outputs == 0 {
            return;
        }
        let choices: Vec<_> = members(inputs)
            .map(|column| of_type(&self.values, types[column]))
            .collect();
        let calls = tuples(&choices);
        self.is_complete &= calls.len() <= CALLS;
        let access = self.relations.access(word.relation, inputs);
        for inputs in calls.take(CALLS) {
            let answers = self.relations.call(access, &inputs);
            for row in 0..answers.count {
                let row = self
                    .relations
                    .row(answers, row, outputs.count_ones() as usize);
                self.values.extend(
                    members(outputs)
                        .map(|column| types[column])
                        .zip(row.iter().copied()),
                );
            }
        }
    }

    fn fill_table(&mut self, word: &Word) {
        let (all, magic) = (first(word.signature.types.len()), word.signature.magic);
        let choices: Vec<u64> = if magic.count_ones() > WIDEST_COMBINED {
            self.is_complete = false;
            members(magic).map(|column| 1 << column).collect()
        } else {
            (1..all).filter(|columns| columns & !magic == 0).collect()
        };
        let mut tables = IndexMap::<(u64, Tuple), Vec<Tuple>>::new();
        for columns in choices {
            for row in self.relations.rows(word.relation) {
                let [fixed, rest] = [columns, all & !columns].map(|columns| {
                    members(columns)
                        .map(|column| row[column])
                        .collect::<Tuple>()
                });
                tables.entry((columns, fixed)).or_default().push(rest);
            }
        }
        self.is_complete &= tables.len() <= MOST_OF_A_TABLE;
        tables.sort_by_cached_key(|_, rows| Reverse(rows.len()));
        for ((columns, fixed), rows) in tables.into_iter().take(MOST_OF_A_TABLE) {
            self.add(&word.signature, columns, &fixed, Some(rows));
        }
    }

    fn fill_rule(&mut self, word: &Word, column: usize) {
        let signature = &word.signature;
        if signature.types.len() < 2 {
            return;
        }
        // A threshold is one of the values that it is compared with.
        let kind = signature.types[if signature.is_threshold { 0 } else { column }];
        let mut values = Vec::from_iter(of_type(&self.values, kind));
        let number = |value: &Value| self.relations.values.as_float(*value);
        if signature.is_threshold {
            values.retain(|value| number(value).is_some());
            values.sort_by(|one, other| {
                number(one)
                    .unwrap_or(0.0)
                    .total_cmp(&number(other).unwrap_or(0.0))
            });
        }
        self.is_complete &= values.len() <= MOST_OF_A_RULE;
        if !signature.is_threshold && values.len() > MOST_OF_A_RULE {
            let sampled = self.samples.iter().map(|sample| of_type(sample, kind));
            values = commonest(values, &Vec::from_iter(sampled));
        }
        let spread = values.len().div_ceil(MOST_OF_A_RULE).max(1);
        values = values.into_iter().step_by(spread).collect();
        if !signature.is_threshold {
            let solved = self.solutions(word, column);
            // Other equations have other solutions, and with no value at all nothing was tried.
            self.is_complete &= solved.is_empty() && !values.is_empty();
            values.extend(solved);
        }
        for value in values {
            self.add(signature, 1 << column, &[value], None);
        }
    }

    /// The commonest new values that a word gives `column` when all its other arguments are bound,
    /// as a product gives its factor.
    fn solutions(&mut self, word: &Word, column: usize) -> Vec<Value> {
        let types = &word.signature.types;
        let others = first(types.len()) & !(1 << column);
        let each = (EQUATIONS as f64).powf(1.0 / (types.len() - 1) as f64) as usize;
        let access = self.relations.access(word.relation, others);
        let mut by_sample = Vec::new();
        for sample in &self.samples {
            let nearest = |other: usize| {
                of_type(sample, types[other])
                    .into_iter()
                    .take(each)
                    .collect()
            };
            let mut found = IndexSet::new();
            for inputs in tuples(&Vec::from_iter(members(others).map(nearest))) {
                let answers = self.relations.call(access, &inputs);
                if matches!(answers.ending, Ending::Abandoned | Ending::OutOfSteps) {
                    return Vec::new();
                }
                found.extend((0..answers.count).map(|row| self.relations.row(answers, row, 1)[0]));
            }
            by_sample.push(found);
        }
        let known = of_type(&self.values, types[column]);
        let all = IndexSet::<Value>::from_iter(by_sample.iter().flatten().copied());
        commonest(all.difference(&known).copied().collect(), &by_sample)
    }

    /// Adds `Variable = Constant`, by which a head has constants.
    fn equate(&mut self, values: Typed) {
        self.is_complete &= values.len() <= MOST_OF_A_TABLE;
        for (kind, value) in values.into_iter().take(MOST_OF_A_TABLE) {
            let equals = Signature {
                name: "=".into(),
                types: vec![kind; 2],
                ..Signature::default()
            };
            self.add(
                &equals,
                0b10,
                &[value],
                Some(vec![Tuple::from_slice(&[value])]),
            );
        }
    }

    fn add(
        &mut self,
        general: &Signature,
        columns: u64,
        constants: &[Value],
        rows: Option<Vec<Tuple>>,
    ) {
        let argument = |column: usize| match columns >> column & 1 {
            0 => Term::variable(&variable_name(column)),
            _ => self
                .relations
                .values
                .term(constants[(columns & first(column)).count_ones() as usize]),
        };
        let template = Term::compound(&general.name, (0..general.types.len()).map(argument));
        let rest = || members(first(general.types.len()) & !columns);
        self.words.push(Word {
            signature: Signature {
                name: general.name.clone(),
                types: rest().map(|column| general.types[column]).collect(),
                inputs: (general.inputs)
                    .map(|inputs| set_of(rest().map(|column| inputs >> column & 1 == 1))),
                ..Signature::default()
            },
            relation: match rows {
                Some(rows) => self.relations.declare_learned(&template, rows),
                None => self.relations.declare(&template),
            },
            is_learned: false,
            constants: constants.len() as u8,
        });
    }
}
