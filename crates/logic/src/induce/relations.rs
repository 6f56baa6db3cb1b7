//! The background as rows of values: facts are indexed, and other answers are remembered.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::literal::{Arg, Literal, first, members};
use super::solver::{Ending, Solver};
use super::value::{Tuple, Value, Values};
use crate::syntax::{NodeId, Term, TermBuilder, TermRef, View, variable_name};

/// The most answers kept of one call. The solver takes over where more are needed.
const MOST_ANSWERS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RelationId(pub u32);

/// A relation together with the arguments that are bound when it is called.
#[derive(Clone, Copy, Debug)]
pub struct Access(u32);

/// The answers of one call. Each is a row of the arguments that were not bound.
#[derive(Clone, Copy, Debug)]
pub struct Answers {
    start: u32,
    pub count: u32,
    /// What comes after the last row.
    pub ending: Ending,
    /// If not 0, the rows are single values, and their set follows them in this many words.
    set_words: u16,
}

impl Answers {
    pub fn has_set(self) -> bool {
        self.set_words > 0
    }
}

/// Values as bits, in words that are kept among the rows.
pub type ValueSet = SmallVec<[Value; 64]>;

/// Fewer answers than this are tested sooner one by one than as a set.
const SMALLEST_SET: usize = 8;
/// A set is kept if it takes at most this many words for each member.
const SPARSEST_SET: usize = 4;

const NO_ANSWERS: Answers = Answers {
    start: 0,
    count: 0,
    ending: Ending::Exhausted,
    set_words: 0,
};

struct Table {
    rows: IndexSet<Tuple, FxBuildHasher>,
    /// The different values that each column holds.
    columns: Vec<Vec<Value>>,
}

#[derive(Clone)]
struct Relation {
    /// A goal whose variables are the relation's arguments, in the order of their indices.
    template: Term,
    /// All its rows, if they do not depend on how it is called.
    table: Option<Arc<Table>>,
    accesses: Vec<(u64, Access)>,
}

#[derive(Clone)]
struct Index {
    relation: RelationId,
    bound: u64,
    /// The number of arguments that are not bound.
    width: usize,
    is_complete: bool,
    /// No call has two answers. Known only of a complete index.
    is_unique: bool,
    by_value: Vec<Option<Answers>>,
    by_pair: FxHashMap<u64, Answers>,
    by_triple: FxHashMap<(u64, Value), Answers>,
    by_tuple: FxHashMap<Box<[Value]>, Answers>,
}

fn pair(one: Value, other: Value) -> u64 {
    u64::from(one.0) << 32 | u64::from(other.0)
}

/// Appends the set of the values from `start` on, unless it is too sparse. Returns its words.
fn append_set(rows: &mut Vec<Value>, start: usize) -> u16 {
    let end = rows.len();
    let words = rows[start..]
        .iter()
        .max()
        .map_or(0, |last| last.0 as usize / 32 + 1);
    if words > (SPARSEST_SET * (end - start)).min(u16::MAX.into()) {
        return 0;
    }
    rows.resize(end + words, Value(0));
    for position in start..end {
        let Value(value) = rows[position];
        rows[end + value as usize / 32].0 |= 1 << (value % 32);
    }
    words as u16
}

impl Index {
    #[inline(always)]
    fn get(&self, inputs: &[Value]) -> Option<Answers> {
        match *inputs {
            [value] => *self.by_value.get(value.0 as usize)?,
            [one, other] => self.by_pair.get(&pair(one, other)).copied(),
            [one, other, third] => self.by_triple.get(&(pair(one, other), third)).copied(),
            _ => self.by_tuple.get(inputs).copied(),
        }
    }

    fn insert(&mut self, inputs: &[Value], answers: Answers) {
        match *inputs {
            [Value(value)] => {
                let length = self.by_value.len().max(value as usize + 1);
                self.by_value.resize(length, None);
                self.by_value[value as usize] = Some(answers);
            }
            [one, other] => _ = self.by_pair.insert(pair(one, other), answers),
            [one, other, third] => _ = self.by_triple.insert((pair(one, other), third), answers),
            _ => _ = self.by_tuple.insert(inputs.into(), answers),
        }
    }
}

/// The predicates that candidate clauses may call.
#[derive(Clone)]
pub struct Relations {
    pub solver: Solver,
    pub values: Values,
    relations: Vec<Relation>,
    indexes: Vec<Index>,
    rows: Vec<Value>,
}

/// `name(A, B, ...)`.
pub fn most_general(name: &str, arity: usize) -> Term {
    let variable = |number| Term::variable(&variable_name(number));
    Term::compound(name, (0..arity).map(variable))
}

/// Copies `template`, with what `argument` builds in place of each variable.
pub fn fill(
    builder: &mut TermBuilder,
    template: TermRef<'_>,
    argument: &mut impl FnMut(&mut TermBuilder, usize) -> NodeId,
) -> NodeId {
    match template.view() {
        View::Variable(variable) => argument(builder, variable.index),
        View::Compound(name, args) if !template.is_ground() => {
            let args: Vec<_> = args.map(|arg| fill(builder, arg, argument)).collect();
            builder.compound(name, &args)
        }
        _ => builder.copy(template),
    }
}

impl Relations {
    pub fn new(solver: Solver) -> Self {
        Self {
            solver,
            values: Values::default(),
            relations: Vec::new(),
            indexes: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// The relation between the variables of the goal `template`.
    pub fn declare(&mut self, template: &Term) -> RelationId {
        if let Some(known) = (self.relations.iter()).position(|known| known.template == *template) {
            return RelationId(known as u32);
        }
        let mut rows = IndexSet::default();
        let is_table = self.solver.tabulate(template, |answer| {
            let row = self.values.intern_all(answer.iter().copied());
            row.map(|row| rows.insert(row)).is_some()
        });
        self.add(template, is_table.then_some(rows))
    }

    /// A relation that is still to be learned, and is known to hold of `rows`.
    pub fn declare_learned(
        &mut self,
        template: &Term,
        rows: impl IntoIterator<Item = Tuple>,
    ) -> RelationId {
        self.add(template, Some(rows.into_iter().collect()))
    }

    fn add(&mut self, template: &Term, rows: Option<IndexSet<Tuple, FxBuildHasher>>) -> RelationId {
        let table = rows.map(|rows| {
            let values = |column: usize| {
                Vec::from_iter(FxHashSet::from_iter(rows.iter().map(|row| row[column])))
            };
            let columns = (0..template.variables().len()).map(values).collect();
            Arc::new(Table { rows, columns })
        });
        self.relations.push(Relation {
            template: template.clone(),
            table,
            accesses: Vec::new(),
        });
        RelationId(self.relations.len() as u32 - 1)
    }

    fn relation(&self, relation: RelationId) -> &Relation {
        &self.relations[relation.0 as usize]
    }

    pub fn are_tables(&self, body: &[&Literal]) -> bool {
        body.iter().all(|literal| self.is_table(literal.relation))
    }

    /// Whether the relation can be called in any way, and so at any point of a join.
    pub fn is_table(&self, relation: RelationId) -> bool {
        self.relation(relation).table.is_some()
    }

    /// All the rows of a table, and none of any other relation.
    pub fn rows(&self, relation: RelationId) -> impl Iterator<Item = &Tuple> {
        self.relation(relation)
            .table
            .iter()
            .flat_map(|table| &table.rows)
    }

    /// The different values in a column, if the relation is a table.
    pub fn column(&self, relation: RelationId, column: usize) -> Option<&[Value]> {
        Some(&self.relation(relation).table.as_ref()?.columns[column])
    }

    /// About how many rows of a table match a call.
    #[inline]
    pub fn expected_answers(&self, relation: RelationId, bound: u64) -> f64 {
        self.relation(relation).table.as_ref().map_or(1.0, |table| {
            let keys = members(bound).map(|column| table.columns[column].len().max(1) as f64);
            table.rows.len() as f64 / keys.product::<f64>()
        })
    }

    /// Whether the `bound` columns of a table settle the others.
    pub fn is_key(&mut self, relation: RelationId, bound: u64) -> bool {
        self.is_table(relation) && {
            let access = self.access(relation, bound);
            self.indexes[access.0 as usize].is_unique
        }
    }

    #[inline]
    pub fn access(&mut self, relation: RelationId, bound: u64) -> Access {
        let accesses = &self.relation(relation).accesses;
        match accesses.iter().find(|known| known.0 == bound) {
            Some(&(_, access)) => access,
            None => self.add_index(relation, bound),
        }
    }

    #[cold]
    fn add_index(&mut self, id: RelationId, bound: u64) -> Access {
        let relation = &mut self.relations[id.0 as usize];
        let free = first(relation.template.variables().len()) & !bound;
        let mut index = Index {
            relation: id,
            bound,
            width: free.count_ones() as usize,
            is_complete: relation.table.is_some(),
            is_unique: true,
            by_value: Vec::new(),
            by_pair: FxHashMap::default(),
            by_triple: FxHashMap::default(),
            by_tuple: FxHashMap::default(),
        };
        let key = |row| members(bound).map(move |column| <[Value]>::get(row, column).copied());
        let mut rows: Vec<&[Value]> = Vec::new();
        rows.extend(
            relation
                .table
                .iter()
                .flat_map(|table| &table.rows)
                .map(Tuple::as_slice),
        );
        // A stable sort, so that answers keep Prolog's order.
        rows.sort_by(|one, other| key(one).cmp(key(other)));
        for group in rows.chunk_by(|one, other| key(one).eq(key(other))) {
            let mut answers = Answers {
                start: self.rows.len() as u32,
                count: group.len() as u32,
                ..NO_ANSWERS
            };
            index.is_unique &= group.len() == 1;
            for row in group {
                self.rows.extend(members(free).map(|column| row[column]));
            }
            if index.width == 1 && group.len() >= SMALLEST_SET {
                answers.set_words = append_set(&mut self.rows, answers.start as usize);
            }
            index.insert(&key(group[0]).flatten().collect::<Tuple>(), answers);
        }
        let access = Access(self.indexes.len() as u32);
        relation.accesses.push((bound, access));
        self.indexes.push(index);
        access
    }

    /// Forgets what the solver has answered, and any mishap.
    pub fn forget_answers(&mut self) {
        self.solver.forget_mishap();
        for index in self.indexes.iter_mut().filter(|index| !index.is_complete) {
            (
                index.by_value,
                index.by_pair,
                index.by_triple,
                index.by_tuple,
            ) = Default::default();
        }
    }

    /// Calls a relation with `inputs` as its bound arguments.
    #[inline(always)]
    pub fn call(&mut self, access: Access, inputs: &[Value]) -> Answers {
        let index = &self.indexes[access.0 as usize];
        match index.get(inputs) {
            Some(answers) => answers,
            None if index.is_complete => NO_ANSWERS,
            None => self.ask_solver(access, inputs),
        }
    }

    /// The answer at `position`, which has `width` values.
    #[inline]
    pub fn row(&self, answers: Answers, position: u32, width: usize) -> &[Value] {
        &self.rows[answers.start as usize + position as usize * width..][..width]
    }

    /// The set of answers that [have one](Answers::has_set).
    #[inline]
    pub fn set(&self, answers: Answers) -> &[Value] {
        let start = (answers.start + answers.count) as usize;
        &self.rows[start..][..answers.set_words.into()]
    }

    /// Keeps those of `values` that are among `answers` of one value each.
    #[inline]
    pub fn intersect(&self, answers: Answers, values: &mut ValueSet) {
        if answers.has_set() {
            values.truncate(answers.set_words.into());
            return (values.iter_mut().zip(self.set(answers)))
                .for_each(|(word, other)| word.0 &= other.0);
        }
        let mut kept =
            ValueSet::from_elem(Value(0), if answers.count == 0 { 0 } else { values.len() });
        for &Value(value) in self.row(answers, 0, answers.count as usize) {
            let word = value as usize / 32;
            if let Some(known) = values.get(word) {
                kept[word].0 |= known.0 & 1 << (value % 32);
            }
        }
        *values = kept;
    }

    #[cold]
    fn ask_solver(&mut self, access: Access, inputs: &[Value]) -> Answers {
        let Index {
            relation,
            bound,
            width,
            ..
        } = self.indexes[access.0 as usize];
        let goal = Term::build(|builder| {
            let template = self.relation(relation).template.root();
            fill(builder, template, &mut |builder, column| {
                if bound >> column & 1 == 0 {
                    return builder.variable(&variable_name(column));
                }
                let input = (bound & first(column)).count_ones() as usize;
                self.values.build(builder, inputs[input])
            })
        });
        let start = self.rows.len() as u32;
        let mut count = 0;
        let mut ending = self.solver.solve(&goal, |answer| {
            let row = self.values.intern_all(answer.iter().copied());
            row.is_some_and(|row| {
                self.rows.extend(row);
                count += 1;
                width > 0 && (count as usize) < MOST_ANSWERS
            })
        });
        if width == 0 && count == 1 {
            ending = Ending::Exhausted;
        }
        let answers = Answers {
            start,
            count,
            ending,
            ..NO_ANSWERS
        };
        self.indexes[access.0 as usize].insert(inputs, answers);
        answers
    }

    /// The literal as a goal, with what `variable` builds for each variable.
    pub fn goal(
        &self,
        builder: &mut TermBuilder,
        literal: &Literal,
        variable: &mut impl FnMut(&mut TermBuilder, u32) -> NodeId,
    ) -> NodeId {
        let template = self.relation(literal.relation).template.root();
        fill(
            builder,
            template,
            &mut |builder, column| match literal.args[column] {
                Arg::Variable(number) => variable(builder, number),
                Arg::Constant(value) => self.values.build(builder, value),
            },
        )
    }

    /// The clause as a term, with its variables lettered in order of appearance.
    pub fn clause(&self, head: &Literal, body: &[&Literal]) -> Term {
        let mut names = IndexSet::<u32, FxBuildHasher>::default();
        let mut variable = |builder: &mut TermBuilder, number| {
            builder.variable(&variable_name(names.insert_full(number).0))
        };
        Term::build(|builder| {
            let head = self.goal(builder, head, &mut variable);
            let goal = |literal: &&Literal| self.goal(builder, literal, &mut variable);
            let mut goals: Vec<_> = body.iter().map(goal).collect();
            goals.pop().map_or(head, |last| {
                let body = builder.chain(",", &goals, last);
                builder.compound(":-", &[head, body])
            })
        })
    }
}
