//! `why` and `why not` for a goal: the trees of `grammar/library/proof.pl`, in print.

use crate::facts;
use crate::logic::engine::{Machine, Stop};
use crate::logic::syntax::{Operators, Term, TermRef, WriteOptions, variable_name, write_term};

/// A longer tree loses its middle, which keeps the question and the place where it was settled.
const MOST_LINES: usize = 200;
const DEEPEST_INDENT: usize = 30;
const LONGEST_GOAL: usize = 160;

/// The first proof of `goal` if it holds, and else the attempt that came furthest.
pub fn explain(machine: &mut Machine, goal: &Term, expects_proof: bool) -> Result<String, Stop> {
    let operators = machine.program().dialect.operators.clone();
    let mut trees = |helper: &str| {
        let question = Term::compound(helper, [goal.clone(), Term::variable("$Trees")]);
        let answer = machine.solve(question.root()).next().transpose()?;
        Ok(answer.and_then(|answer| Some(lines(answer.get("$Trees")?, &operators))))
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

fn lines(trees: TermRef<'_>, operators: &Operators) -> String {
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
    let (mut text, mut names) = (String::new(), Vec::new());
    let omitted = MOST_LINES / 2..nodes.len().saturating_sub(MOST_LINES / 2);
    for (number, (depth, goal, state)) in nodes.into_iter().enumerate() {
        if !omitted.contains(&number) {
            name_variables(goal, &mut names);
            let options = WriteOptions {
                operators,
                variable_names: &names,
                ..WriteOptions::listing()
            };
            text.push_str(&line(depth, goal, state, &options));
        } else if number == omitted.start {
            text.push_str(&format!("... {} more goals ...\n", omitted.len()));
        }
    }
    text
}

/// Gives the goal's variables letters, in the order in which the tree shows them.
fn name_variables(goal: TermRef<'_>, names: &mut Vec<String>) {
    let mut used = names.iter().filter(|name| !name.is_empty()).count()..;
    for variable in goal.subterms().filter_map(TermRef::as_variable) {
        names.resize(names.len().max(variable.index + 1), String::new());
        if names[variable.index].is_empty() {
            names[variable.index] = format!("_{}", variable_name(used.next().unwrap_or(0)));
        }
    }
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
