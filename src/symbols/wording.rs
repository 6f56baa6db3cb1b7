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

/// What a condition on a symbol's text says if it `holds`, or else if it fails, with no names of points.
pub fn on_text(goal: TermRef<'_>, holds: bool) -> Option<String> {
    let not = if holds { "" } else { "not " };
    let word = |at: usize| {
        let word = goal.args().at(at);
        word.as_atom()
            .map_or_else(|| word.to_string(), str::to_owned)
    };
    let is_open = |at: usize| goal.args().at(at).as_variable().is_some();
    Some(match goal.functor()? {
        ("\\+", 1) => return on_text(goal.args().at(0), !holds),
        ("reads" | "inscribed" | "tagged" | "letters_within", 4) if is_open(3) => return None,
        ("reads", 4) => format!("“{}” is {not}written in or beside it", word(3)),
        ("inscribed", 4) if holds => format!(
            "“{}” is written in it, on a sheet that has real text",
            word(3)
        ),
        ("inscribed", 4) => format!("“{}” is not written in it", word(3)),
        ("tagged", 4) if holds => format!("the nearest text starts with “{}”", word(3)),
        ("tagged", 4) => format!("no text that starts with “{}” is nearest to it", word(3)),
        ("in_text", 3) => format!("it is {not}within a line of text"),
        ("letters_within", 4) => {
            let has = if holds { "has" } else { "does not have" };
            format!("it {has} from {} to {} letters in it", word(2), word(3))
        }
        _ => return None,
    })
}

/// What it says of a symbol that a `goal` with no ink fails.
pub fn failure(goal: TermRef<'_>) -> String {
    on_text(goal, false).unwrap_or_else(|| match goal.functor().unwrap_or_default() {
        ("upright", 1) => "it is not upright".to_owned(),
        ("unmirrored", 1) => "it is mirrored".to_owned(),
        ("pen_between" | "pen_within", _) => {
            "its size does not suit the width of the sheet's strokes".to_owned()
        }
        ("\\+", 1) => in_english(goal.args().at(0)),
        _ => format!("it is not so that {}", in_english(goal)),
    })
}

/// A small count as a word.
pub fn in_words(count: usize) -> String {
    const WORDS: [&str; 11] = [
        "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    ];
    WORDS
        .get(count)
        .map_or_else(|| count.to_string(), |&word| word.to_owned())
}

/// A phrase with a capital and a full stop.
pub fn sentence(phrase: &str) -> String {
    let mut letters = phrase.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    format!("{}{}.", String::from_iter(first), letters.as_str())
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
    if let Some(english) = facts::graded::goal_in_english(goal) {
        return english;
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
        ("clear", 2) if arguments[0] == arguments[1] => {
            format!("no stroke runs through {}", arguments[0])
        }
        ("span", 6) => {
            let line = match &*arguments[2] {
                "left" | "right" | "horizontal" => "a level line".to_owned(),
                "up" | "down" | "vertical" => "an upright line".to_owned(),
                _ => format!("a line {}", direction(goal.args().at(2))),
            };
            let [_, middle, _, length, from, to] = [0, 1, 2, 3, 4, 5].map(|at| &arguments[at]);
            format!("{from} and {to} lie {length} apart on {line}, with {middle} midway")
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
            let mut arguments = arguments;
            if let Some(at) = predicate.parameters().position(|own| own == "Direction") {
                arguments[at] = direction(goal.args().at(at));
            }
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

/// A word such as `left`, or degrees clockwise from the right.
fn direction(term: TermRef<'_>) -> String {
    match term.as_number() {
        Some(degrees) => format!("at an angle of {degrees}°"),
        None => argument(term),
    }
}

/// `a, b and c`
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
