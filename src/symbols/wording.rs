//! Any goal of a rule, in English.

use crate::facts;
use crate::logic::syntax::TermRef;

const COMPARISONS: [(&str, &str); 6] = [
    ("<", "is less than"),
    ("=<", "is at most"),
    (">", "is more than"),
    (">=", "is at least"),
    ("=", "is"),
    ("is", "is"),
];

/// Goals within goals are put in words this deep.
const DEEPEST: usize = 12;

pub fn in_english(goal: TermRef<'_>) -> String {
    phrase(goal, 0)
}

fn phrase(goal: TermRef<'_>, depth: usize) -> String {
    let part = |at: usize| phrase(goal.args().at(at), depth + 1);
    let all = |goals: Vec<TermRef<'_>>, between: &str| {
        let phrases = goals.into_iter().map(|goal| phrase(goal, depth + 1));
        phrases.collect::<Vec<_>>().join(between)
    };
    let Some((name, arity)) = goal.functor().filter(|_| depth < DEEPEST) else {
        return goal.to_string();
    };
    if let Ok(Some(statement)) = facts::graded::statement(goal) {
        return facts::graded::in_english(statement);
    }
    let arguments: Vec<String> = goal.args().map(argument).collect();
    match (name, arity) {
        ("placed", 2) => "the ink that follows is sought in every pose".to_owned(),
        ("anchor", 2) => "a shape on the sheet shows where the symbol may lie".to_owned(),
        (",", 2) => all(goal.conjuncts(), " and "),
        (";", 2) => format!("{}, or else {}", part(0), part(1)),
        ("->", 2) => format!("if {} then {}", part(0), part(1)),
        ("\\+", 1) => format!("it is not so that {}", part(0)),
        ("offset", 5)
            if let [Some(right), Some(down)] = [2, 3].map(|at| goal.args().at(at).as_number()) =>
        {
            format!(
                "{} lies {} to the {} of {} and {} {} it",
                arguments[4],
                right.abs(),
                if right < 0.0 { "left" } else { "right" },
                arguments[1],
                down.abs(),
                if down < 0.0 { "above" } else { "below" }
            )
        }
        ("at_least", 2) => format!(
            "at least {} of these hold: {}",
            arguments[0],
            all(goal.args().at(1).list_items().collect(), "; ")
        ),
        (_, 2) if let Some((_, words)) = COMPARISONS.iter().find(|(sign, _)| *sign == name) => {
            format!("{} {words} {}", arguments[0], arguments[1])
        }
        _ if let Some(predicate) = facts::predicate(name, arity) => {
            let phrase = predicate.in_english(&arguments);
            phrase.replace(" in the symbol", " in the symbol's units")
        }
        (_, 0) => format!("“{}” holds", name.replace('_', " ")),
        _ => format!(
            "“{}” holds of {}",
            name.replace('_', " "),
            listed(&arguments)
        ),
    }
}

fn argument(term: TermRef<'_>) -> String {
    match (term.as_variable(), term.as_list()) {
        (Some(variable), _) if variable.name == "Frame" => "the symbol".to_owned(),
        (Some(variable), _) if variable.name == "_" => "a point".to_owned(),
        (Some(variable), _) => variable.name.to_owned(),
        (_, Some(items)) => listed(&items.iter().map(TermRef::to_string).collect::<Vec<_>>()),
        _ => term.to_string(),
    }
}

/// `a, b and c`
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
