//! Predicates with constants filled in, where the bias allows them. Each is a word of its own, so
//! the search and its bounds need know nothing of constants.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::bias::{Signature, Type};
use super::language::{Word, agree};
use crate::induce::literal::{first, members, set_of};
use crate::induce::relations::Relations;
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
/// Of a wider table, only single arguments are filled in.
const WIDEST_COMBINED: u32 = 6;

struct Filler<'a> {
    relations: &'a mut Relations,
    /// The values that a variable of each type may have, as far as they were sought.
    values: IndexSet<(Type, Value)>,
    /// From how many of the sampled positives each can be reached.
    counts: FxHashMap<Value, usize>,
    words: Vec<Word>,
    is_complete: bool,
}

/// Adds the words with constants. Returns false if there were too many to add all.
pub fn add_constants(
    relations: &mut Relations,
    head: &Signature,
    positives: &[Tuple],
    words: &mut Vec<Word>,
) -> bool {
    let mut filler = Filler {
        relations,
        values: IndexSet::new(),
        counts: FxHashMap::default(),
        words: Vec::new(),
        is_complete: true,
    };
    let needs_values =
        |word: &Word| word.signature.magic != 0 && !filler.relations.is_table(word.relation);
    if words.iter().any(needs_values) {
        let mut seen = IndexSet::new();
        for positive in positives.iter().take(SAMPLED) {
            filler.explore(head, std::slice::from_ref(positive), words);
            for value in IndexSet::<_>::from_iter(filler.values.iter().map(|value| value.1)) {
                *filler.counts.entry(value).or_default() += 1;
            }
            seen.append(&mut filler.values);
        }
        filler.explore(head, positives, words);
        filler.values.append(&mut seen);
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

impl Filler<'_> {
    fn of_type(&self, kind: Type) -> IndexSet<Value> {
        let suiting = self.values.iter().filter(|value| agree(value.0, kind));
        suiting.map(|value| value.1).collect()
    }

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
            .map(|column| self.of_type(types[column]))
            .collect();
        let calls =
            (choices.iter()).fold(1, |calls: usize, choice| calls.saturating_mul(choice.len()));
        self.is_complete &= calls <= CALLS;
        let access = self.relations.access(word.relation, inputs);
        for mut number in 0..calls.min(CALLS) {
            let pick = |choice: &IndexSet<Value>| {
                let value = choice[number % choice.len()];
                number /= choice.len();
                value
            };
            let answers = self
                .relations
                .call(access, &choices.iter().map(pick).collect::<Tuple>());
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
        let mut values = Vec::from_iter(self.of_type(kind));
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
            values.sort_by_key(|value| Reverse(self.counts.get(value)));
            values.truncate(COMMONEST);
        }
        for &value in values
            .iter()
            .step_by(values.len().div_ceil(MOST_OF_A_RULE).max(1))
        {
            self.add(signature, 1 << column, &[value], None);
        }
    }

    /// Adds `Variable = Constant`, by which a head has constants.
    fn equate(&mut self, values: IndexSet<(Type, Value)>) {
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
