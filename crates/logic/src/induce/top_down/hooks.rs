//! The background's own say in a search: `prune/1`, `false` constraints and lazy evaluation.

use fixedbitset::FixedBitSet;

use super::bottom::Entry;
use super::mode::Role;
use super::target::Target;
use crate::induce::join::{Join, Repeats};
use crate::induce::literal::{Arg, Literal};
use crate::induce::relations::{Relations, fill};
use crate::induce::solver::Solver;
use crate::induce::value::Value;
use crate::syntax::{Term, TermRef, variable_name};

/// The most answers of a lazy call that become literals.
const MOST_LAZY_ANSWERS: usize = 100;

/// Which hooks the background defines.
#[derive(Clone, Copy)]
pub struct Hooks {
    pub prunes: bool,
    pub constrains: bool,
}

impl Hooks {
    pub fn of(solver: &Solver) -> Self {
        Self {
            prunes: solver.program().defines("prune", 1),
            constrains: solver.program().defines("$false", 0),
        }
    }
}

/// A fact's body is `true`.
fn head_and_body(clause: &Term) -> [Term; 2] {
    let parts = clause.root().args_of(":-");
    parts.map_or_else(
        || [clause.clone(), Term::atom("true")],
        |parts| parts.map(TermRef::to_term),
    )
}

/// Whether the clause and all its refinements are to be left out.
pub fn is_pruned(solver: &mut Solver, clause: &Term) -> bool {
    let goal = Term::compound("prune", [Term::compound(":-", head_and_body(clause))]);
    solver.prove(&goal).is_covered()
}

/// Whether `clause` breaks a constraint when it joins `theory`.
///
/// `label` counts the positives, the negatives and the literals.
pub fn violates_constraint(
    solver: &mut Solver,
    theory: &[Term],
    clause: &Term,
    label: [usize; 3],
) -> bool {
    let [head, body] = head_and_body(clause);
    let label = Term::list(label.map(|count| Term::integer(count as i64)));
    let hypothesis = Term::compound("hypothesis", [head, body, label]);
    let mut call = |name, argument: &Term| solver.prove(&Term::compound(name, [argument.clone()]));
    // Each is put first, so they are assumed last to first and withdrawn first to last.
    let assumed = theory.iter().chain([clause]);
    assumed
        .clone()
        .rev()
        .for_each(|clause| _ = call("$assume", clause));
    let verdict = call("$violated", &hypothesis);
    assumed.for_each(|clause| _ = call("$withdraw", clause));
    verdict.is_covered()
}

/// The call of a lazy entry. Each input is `[Positive, Negative]`: its values in the solutions of `body`.
fn lazy_goal(
    relations: &mut Relations,
    target: &Target<'_>,
    entry: &Entry,
    body: &[&Literal],
    covered: [&FixedBitSet; 2],
) -> Term {
    let usage = &target.body[entry.usage];
    let wanted: Vec<_> = entry.inputs.iter().copied().map(Arg::Variable).collect();

    let solutions = [0, 1].map(|side| {
        let mut solutions: Vec<Vec<Value>> = Vec::new();
        for position in covered[side].ones() {
            let example = target.sides[side].tester.example(position);
            Join::new(relations, body, target.head.slots.len()).find(
                relations,
                example,
                &wanted,
                Repeats::Wanted,
                |_, values| {
                    solutions.push(values.to_vec());
                    false
                },
            );
        }
        solutions
    });
    let mut inputs = 0..;
    Term::build(|builder| {
        fill(
            builder,
            usage.mode.template.root(),
            &mut |builder, column| match usage.slots[column].0 {
                Role::Constant => builder.variable(&variable_name(column)),
                Role::Output => builder.variable("_"),
                Role::Input => {
                    let input = inputs.next().unwrap_or_default();
                    let lists = solutions.each_ref().map(|solutions| {
                        let values = solutions
                            .iter()
                            .map(|values| relations.values.build(builder, values[input]));
                        let values: Vec<_> = values.collect();
                        builder.list(&values)
                    });
                    builder.list(&lists)
                }
            },
        )
    })
}

/// The literal of a lazy entry with its constants filled in, once for each answer.
pub fn evaluate_lazily(
    relations: &mut Relations,
    target: &Target<'_>,
    entry: &Entry,
    body: &[&Literal],
    covered: [&FixedBitSet; 2],
) -> Vec<Literal> {
    let usage = &target.body[entry.usage];
    let goal = lazy_goal(relations, target, entry, body, covered);
    // One call weighs every example, so it has the budget of them all.
    let budget = relations.solver.inferences;
    let examples = covered
        .iter()
        .map(|side| side.count_ones(..) as u64)
        .sum::<u64>();
    relations.solver.inferences = budget.saturating_mul(examples.max(1));
    let mut literals = Vec::new();
    relations.solver.solve(&goal, |answer| {
        if let Some(constants) = relations.values.intern_all(answer.iter().copied()) {
            let mut literal = entry.literal.clone();
            let blanks = literal
                .args
                .iter_mut()
                .filter(|arg| matches!(arg, Arg::Constant(_)));
            blanks
                .zip(constants)
                .for_each(|(blank, value)| *blank = Arg::Constant(value));
            literals.push(literal);
        }
        literals.len() < usage.mode.recall.min(MOST_LAZY_ANSWERS)
    });
    relations.solver.inferences = budget;
    literals
}
