//! Literals that exclude no negative, because the rest of the body implies them.
//!
//! Such literals stay idle in every longer body, unless a later literal uses a variable that only
//! they have. So a body with an idle literal that has no such variable is of no use, and one with
//! idle variables need only grow by literals that use them. Most bodies are of these kinds.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::bench::Bench;
use super::bias::MOST_VARIABLES;
use super::constraints::Described;
use super::language::{AtomId, Atoms, Language};
use crate::induce::coverage::{Tester, Verdict};
use crate::induce::fingerprint::{fingerprint, ordered_fingerprint};
use crate::induce::join::{Join, Repeats};
use crate::induce::literal::{Arg, Body, Literal, first, members, part_around, select, set_of};
use crate::induce::relations::{RelationId, Relations};
use crate::induce::value::Tuple;

/// Only sets of the newest variables are tried, since each further one doubles the sets.
const NEWEST: usize = 6;
/// The most implications that are remembered. Past it they are all forgotten.
const REMEMBERED: usize = 1 << 22;
/// With more combinations of values than this, the negatives are asked instead.
const MOST_COMBINATIONS: usize = 256;
/// Tells a conclusion from a premise in a fingerprint.
const CONCLUSION: u32 = 1 << 31;

#[derive(Clone, Default)]
pub struct Implications {
    /// By the fingerprint of the premise together with the conclusion.
    on_negatives: FxHashMap<u64, bool>,
    /// By the table that is the whole premise, and the conclusion over its columns.
    on_rows: FxHashMap<(RelationId, u64), bool>,
    /// By the head's variables that are read, one negative for each choice of their values.
    witnesses: FxHashMap<u64, Arc<[u32]>>,
}

impl Implications {
    fn witnesses(&mut self, tester: &Tester, positives: usize, read: u64) -> Arc<[u32]> {
        let list = || {
            let mut seen = FxHashSet::<Tuple>::default();
            let is_new = |&position: &usize| {
                let example = tester.example(position);
                read == first(example.len())
                    || seen.insert(members(read).map(|column| example[column]).collect())
            };
            (positives..tester.count())
                .filter(is_new)
                .map(|position| position as u32)
                .collect()
        };
        self.witnesses.entry(read).or_insert_with(list).clone()
    }
}

/// Whether a clause is still allowed, and still judged alike, once it has lost idle literals.
fn may_drop_literals(bench: &Bench<'_>) -> bool {
    !bench.constraints.demands_literals && bench.open.is_empty()
}

/// Whether one of the literals at `suspects` is idle, and has no variable of its own.
pub fn has_idle_literal(bench: &mut Bench<'_>, clause: Described<'_>, suspects: u64) -> bool {
    may_drop_literals(bench)
        && members(suspects).any(|position| is_idle(bench, clause, 1 << position, 0))
}

/// A smallest set of local variables whose literals are idle, or else the empty set.
pub fn idle_variables(bench: &mut Bench<'_>, clause: Described<'_>) -> u64 {
    if !may_drop_literals(bench) || !bench.constraints.is_convex {
        return 0;
    }
    let Described {
        language,
        body,
        shape,
    } = clause;
    let oldest = language.arity().max(shape.count().saturating_sub(NEWEST));
    let count = shape.count() - oldest;
    let touching = |variables| {
        set_of(
            body.iter()
                .map(|&atom| language.atom(atom).variables & variables != 0),
        )
    };
    let is_connected = |variables: u64| {
        let wider = |reached, _| language.variables(body, touching(reached)) & variables;
        (1..variables.count_ones()).fold(1 << variables.trailing_zeros(), wider) == variables
    };
    let of_size = |size| {
        (1..1u64 << count)
            .rev()
            .filter(move |set| set.count_ones() as usize == size)
    };
    let mut sets = (1..=count).flat_map(of_size).map(|set| set << oldest);
    sets.find(|&own| is_connected(own) && is_idle(bench, clause, touching(own), own))
        .unwrap_or(0)
}

/// Whether the literals at `positions` can go, when they alone have the variables `own`.
fn is_idle(bench: &mut Bench<'_>, clause: Described<'_>, positions: u64, own: u64) -> bool {
    let Described {
        language,
        body,
        shape,
    } = clause;
    let others = first(body.len()) & !positions;
    let unneeded = if bench.bias.non_datalog {
        language.head_inputs()
    } else {
        0
    };
    let lost = shape.used & !language.variables(body, others);
    if lost & !own & !unneeded != 0 || lost != 0 && !bench.constraints.is_convex {
        return false;
    }
    let pick = |positions| Atoms::from_iter(members(positions).map(|position| body[position]));
    let (rest, dropped) = (pick(others), pick(positions));
    language.is_callable(&rest)
        && is_implied(bench, language, &rest, &dropped, own)
        && (lost == 0
            || bench.constraints.allow_alone(Described {
                language,
                body: &rest,
                shape: language.shape(&rest),
            }))
}

fn is_implied(
    bench: &mut Bench<'_>,
    language: &Language,
    rest: &[AtomId],
    dropped: &[AtomId],
    own: u64,
) -> bool {
    let shared = language.variables(dropped, first(dropped.len())) & !own;
    let conclusion = language.literals(dropped);
    let mut holders = rest
        .iter()
        .map(|&atom| language.atom(atom))
        .filter(|atom| shared & !atom.variables == 0);
    let mut whole = language.literals(rest);
    if bench.relations.are_tables(&conclusion)
        && (holders.any(|premise| follows_from_table(bench, &premise.literal, &conclusion))
            || follows_from_columns(&mut bench.relations, &whole, &conclusion, shared))
    {
        return true;
    }
    if !bench.relations.are_tables(&whole) {
        whole = language.literals(&language.callable(rest, language.head_inputs()));
    }
    let mark = |literal: &&Literal| Literal {
        relation: RelationId(literal.relation.0 | CONCLUSION),
        args: literal.args.clone(),
    };
    let marked: SmallVec<[Literal; 6]> = conclusion.iter().map(mark).collect();
    let mut joined: Body = whole.iter().copied().chain(&marked).collect();
    let linked = part_around(&joined, rest.len(), language.arity());
    let premise = select(&joined, linked & first(rest.len()));
    joined = select(&joined, linked);
    let key = if bench.relations.are_tables(&premise) && bench.relations.are_tables(&conclusion) {
        fingerprint(&joined, language.arity())
    } else {
        ordered_fingerprint(&joined, language.arity())
    };
    if let Some(&known) = bench.implications.on_negatives.get(&key) {
        return known;
    }
    let holds = follows_on_negatives(bench, language.arity(), &premise, &conclusion, shared);
    if bench.implications.on_negatives.len() > REMEMBERED {
        bench.implications.on_negatives.clear();
    }
    bench.implications.on_negatives.insert(key, holds);
    holds
}

/// The literals with `given` as their first variables, so that a join takes those as its head.
fn renumbered(literals: &[&Literal], given: &[Arg]) -> SmallVec<[Literal; 6]> {
    let renumber = |arg: &Arg| match (given.iter().position(|known| known == arg), *arg) {
        (Some(position), _) => Arg::Variable(position as u32),
        (None, Arg::Variable(variable)) => Arg::Variable(variable + MOST_VARIABLES as u32),
        (None, constant) => constant,
    };
    let copy = |literal: &&Literal| Literal {
        relation: literal.relation,
        args: literal.args.iter().map(renumber).collect(),
    };
    literals.iter().map(copy).collect()
}

/// Whether `conclusion` holds of every row of the table that `premise` calls.
fn follows_from_table(bench: &mut Bench<'_>, premise: &Literal, conclusion: &[&Literal]) -> bool {
    let (relations, width) = (&mut bench.relations, premise.args.len());
    if !relations.is_table(premise.relation) {
        return false;
    }
    let conclusion = renumbered(conclusion, &premise.args);
    let conclusion: Body = conclusion.iter().collect();
    let key = (premise.relation, fingerprint(&conclusion, width));
    *bench.implications.on_rows.entry(key).or_insert_with(|| {
        let mut join = Join::new(relations, &conclusion, width);
        let access = relations.access(premise.relation, 0);
        let rows = relations.call(access, &[]);
        (0..rows.count).all(|row| {
            let row = Tuple::from_slice(relations.row(rows, row, width));
            join.test(relations, &row).is_covered()
        })
    })
}

/// Whether `conclusion` holds however the variables `shared` are filled from the columns that they
/// have in the tables of `premise`. The combinations are often far fewer than the solutions.
fn follows_from_columns(
    relations: &mut Relations,
    premise: &[&Literal],
    conclusion: &[&Literal],
    shared: u64,
) -> bool {
    let given = variables_of(shared);
    let narrowest = |variable: &Arg| {
        let column = |literal: &&Literal| {
            let column = literal.args.iter().position(|arg| arg == variable)?;
            relations.column(literal.relation, column)
        };
        let columns = premise.iter().filter_map(column);
        let values = columns.min_by_key(|values| values.len())?;
        (values.len() <= MOST_COMBINATIONS).then(|| Tuple::from_slice(values))
    };
    let Some(domains): Option<SmallVec<[Tuple; 4]>> = given.iter().map(narrowest).collect() else {
        return false;
    };
    let combinations = domains
        .iter()
        .map(Tuple::len)
        .fold(1, usize::saturating_mul);
    if combinations > MOST_COMBINATIONS {
        return false;
    }
    let conclusion = renumbered(conclusion, &given);
    let mut join = Join::new(relations, &Body::from_iter(&conclusion), given.len());
    (0..combinations).all(|mut number| {
        let digit = |values: &Tuple| {
            let value = values[number % values.len()];
            number /= values.len();
            value
        };
        let values = Tuple::from_iter(domains.iter().map(digit));
        join.test(relations, &values).is_covered()
    })
}

fn variables_of(set: u64) -> SmallVec<[Arg; 8]> {
    members(set)
        .map(|variable| Arg::Variable(variable as u32))
        .collect()
}

/// Whether `conclusion` holds in every solution of `premise` on the negatives.
fn follows_on_negatives(
    bench: &mut Bench<'_>,
    arity: usize,
    premise: &[&Literal],
    conclusion: &[&Literal],
    shared: u64,
) -> bool {
    let wanted = variables_of(shared);
    let conclusion = renumbered(conclusion, &wanted);
    let relations = &mut bench.relations;
    let mut check = Join::new(
        relations,
        &conclusion.iter().collect::<Body>(),
        wanted.len(),
    );
    let mut join = Join::new(relations, premise, arity);
    join.are_distinct = true;
    let read = join.head_variables() | shared & first(arity);
    let witnesses = bench
        .implications
        .witnesses(&bench.tester, bench.positives, read);
    witnesses.iter().all(|&position| {
        let refutes =
            |relations: &mut Relations, values: &[_]| !check.test(relations, values).is_covered();
        let example = bench.tester.example(position as usize);
        join.find(relations, example, &wanted, Repeats::Skipped, refutes) == Some(Verdict::Failed)
            && !relations.solver.is_stopped()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Program;
    use crate::induce::relations::most_general;
    use crate::induce::solver::{INFERENCES, Solver};

    #[test]
    fn a_literal_follows_from_columns_only_if_it_holds_of_every_combination() {
        let text = "
            player(red). player(blue).
            sown(red, 1). sown(red, 2).
            may_sow(red, 1). may_sow(red, 2). may_sow(blue, 1). may_sow(blue, 2).
            may_burn(red, 1). may_burn(red, 2). may_burn(blue, 2).";
        let mut background = Program::new();
        background.consult_text("farm.pl", text).unwrap();
        let mut relations = Relations::new(Solver::new(&background, INFERENCES, &Arc::default()));
        let mut literal = |name, variables: &[u32]| Literal {
            relation: relations.declare(&most_general(name, variables.len())),
            args: variables.iter().copied().map(Arg::Variable).collect(),
        };
        let (player, sown) = (literal("player", &[0]), literal("sown", &[2, 1]));
        let (may_sow, may_burn) = (literal("may_sow", &[0, 1]), literal("may_burn", &[0, 1]));
        let mut follows = |premise: &[&Literal], conclusion: &Literal| {
            follows_from_columns(&mut relations, premise, &[conclusion], first(2))
        };

        assert!(follows(&[&player, &sown], &may_sow));
        assert!(!follows(&[&player, &sown], &may_burn));
        assert!(!follows(&[&player], &may_sow));
    }
}
