//! `why` and `why not` for a goal: the trees of `grammar/library/proof.pl`, in print.

use indexmap::IndexSet;

use crate::facts::{self, Notation, Value};
use crate::logic::engine::{Machine, Stop};
use crate::logic::syntax::{
    Operators, Term, TermRef, View, WriteOptions, variable_name, write_term,
};

/// A longer tree loses its middle, which keeps the question and the place where it was settled.
const MOST_LINES: usize = 200;
/// A line is cut short past these, in levels, levels of its term and characters, so that deep recursion stays legible.
const DEEPEST_INDENT: usize = 30;
const DEEPEST_GOAL: usize = 24;
const LONGEST_GOAL: usize = 160;

/// The first proof of `goal` if it holds, and else the attempt that came furthest.
pub fn explain(
    machine: &mut Machine,
    goal: &Term,
    expects_proof: bool,
    drawing: Option<Notation>,
) -> Result<String, Stop> {
    let operators = machine.program().dialect.operators.clone();
    let mut trees = |helper: &str| {
        let question = Term::compound(helper, [goal.clone(), Term::variable("$Trees")]);
        let answer = machine.solve(question.root()).next().transpose()?;
        Ok(answer.and_then(|answer| Some(lines(answer.get("$Trees")?, &operators, drawing))))
    };
    if let Some(proof) = trees("$why")? {
        return Ok(if expects_proof {
            proof
        } else {
            format!("It does hold:\n{proof}")
        });
    }
    let attempt = trees("$why_not")?.unwrap_or_default();
    Ok(format!(
        "It does not hold. The attempt that came furthest:\n{attempt}"
    ))
}

fn lines(trees: TermRef<'_>, operators: &Operators, drawing: Option<Notation>) -> String {
    let mut nodes = Vec::new();
    let mut open = vec![trees.list_items()];
    while let Some(siblings) = open.last_mut() {
        match siblings.next().and_then(|node| node.args_of("node")) {
            Some([goal, state, subtrees]) => {
                nodes.push((open.len() - 1, goal, state.as_atom()));
                open.push(subtrees.list_items());
            }
            None => drop(open.pop()),
        }
    }
    let (mut text, mut met) = (String::new(), IndexSet::new());
    let omitted = MOST_LINES / 2..nodes.len().saturating_sub(MOST_LINES / 2);
    for (number, (depth, goal, state)) in nodes.into_iter().enumerate() {
        if !omitted.contains(&number) {
            let goal = brief(goal, DEEPEST_GOAL, drawing, &mut met);
            text.push_str(&line(
                depth,
                goal.root(),
                state,
                &WriteOptions {
                    operators,
                    ..WriteOptions::listing()
                },
            ));
        } else if number == omitted.start {
            text.push_str(&format!("... {} more goals ...\n", omitted.len()));
        }
    }
    text
}

/// The term with less to read: letters for the variables in the order they are `met`, points
/// without their slack, and frames by their origin alone.
fn brief(
    term: TermRef<'_>,
    depth: usize,
    drawing: Option<Notation>,
    met: &mut IndexSet<usize>,
) -> Term {
    if let Some(variable) = term.as_variable() {
        return Term::variable(&format!(
            "_{}",
            variable_name(met.insert_full(variable.index).0)
        ));
    }
    let View::Compound(name, args) = term.view() else {
        return term.to_term();
    };
    let (shown, rest) = match drawing.and_then(|drawing| drawing.value(term)) {
        _ if depth == 0 => return Term::atom("..."),
        Some(Value::Place(_)) => (2, None),
        Some(Value::Frame(_)) => (1, Some(Term::atom("..."))),
        _ => (args.len(), None),
    };
    Term::compound(
        name,
        args.take(shown)
            .map(|arg| brief(arg, depth - 1, drawing, met))
            .chain(rest),
    )
}

fn line(depth: usize, goal: TermRef<'_>, state: Option<&str>, options: &WriteOptions) -> String {
    let verdict = match state {
        Some("proved") => "yes",
        Some(_) => "NO",
        None => "...",
    };
    let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
    let mut text = write_term(goal, options);
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_GOAL) {
        text.replace_range(cut.., "...");
    }
    // A proved goal speaks for itself, but the one that failed is the answer to the question.
    let predicate = goal
        .functor()
        .and_then(|(name, arity)| facts::predicate(name, arity));
    if let Some(predicate) = predicate.filter(|_| verdict == "NO") {
        let args: Vec<_> = goal.args().map(|arg| write_term(arg, options)).collect();
        text = format!(
            "{text}\n     {indent}It is not so that {}.",
            predicate.in_english(&args)
        );
    }
    format!("{verdict:3}  {indent}{text}\n")
}
