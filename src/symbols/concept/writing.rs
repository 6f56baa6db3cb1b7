//! A theory as rules over the drawing predicates, in English, and as a file.

use indexmap::IndexMap;

use super::conditions::Condition;
use super::search::{Theory, called};
use super::{Rule, Vocabulary};
use crate::facts;
use crate::logic::syntax::{Term, TermRef, quote_atom, variable_name};
use crate::model::FORMAT;
use crate::symbols::learn::comment;

/// The predicate of a class and a drawing that a rules file defines.
pub const CONCEPT: &str = "concept";

/// The clauses of [`CONCEPT`] that say what `theory` does.
pub fn rules(label: &str, theory: &Theory, conditions: &[Condition]) -> Vec<Term> {
    let head = Term::compound(CONCEPT, [Term::atom(label), Term::variable("Drawing")]);
    let mut count = 0;
    let mut fresh = || {
        count += 1;
        Term::variable(&variable_name(count - 1))
    };
    if theory.is_negated {
        let denial = |clause| {
            Term::compound(
                "\\+",
                [Term::conjunction(unfolded(clause, conditions, &mut fresh))],
            )
        };
        return vec![without_singletons(&Term::clause(
            head,
            theory.clauses.iter().map(denial),
        ))];
    }
    let rule = |clause| {
        let mut names = (0..).map(|number| Term::variable(&variable_name(number)));
        Term::clause(
            head.clone(),
            unfolded(clause, conditions, &mut || {
                names.next().expect("names never end")
            }),
        )
    };
    theory
        .clauses
        .iter()
        .map(rule)
        .map(|rule| without_singletons(&rule))
        .collect()
}

/// The goals that the conditions of `clause` stand for.
fn unfolded(clause: &Term, conditions: &[Condition], fresh: &mut dyn FnMut() -> Term) -> Vec<Term> {
    let (head, body) = clause.root().head_and_body();
    let mut outer = IndexMap::from([(head.args().at(0).to_string(), Term::variable("Drawing"))]);
    let mut goals = Vec::new();
    for call in body {
        let condition = called(conditions, call);
        let mut inner = IndexMap::new();
        for (own, given) in condition.head.root().args().zip(call.args()) {
            let given = outer.entry(given.to_string()).or_insert_with(&mut *fresh);
            inner.insert(own.to_string(), given.clone());
        }
        for goal in &condition.body {
            goals.push(substituted(goal.root(), &mut |name| {
                inner
                    .entry(name.to_owned())
                    .or_insert_with(&mut *fresh)
                    .clone()
            }));
        }
    }
    goals
}

/// `term`, with what `value` gives for the name of each variable. Rules are shallow, so it may recurse.
fn substituted(term: TermRef<'_>, value: &mut dyn FnMut(&str) -> Term) -> Term {
    match (term.as_variable(), term.functor()) {
        (Some(variable), _) => value(variable.name),
        (_, Some((name, _))) if !term.is_ground() => Term::compound(
            name,
            term.args().map(|argument| substituted(argument, value)),
        ),
        _ => term.to_term(),
    }
}

fn without_singletons(rule: &Term) -> Term {
    let uses = |name: &str| {
        rule.root()
            .subterms()
            .filter_map(TermRef::as_variable)
            .filter(|own| own.name == name)
            .count()
    };
    substituted(rule.root(), &mut |name| {
        Term::variable(if uses(name) == 1 { "_" } else { name })
    })
}

/// What a goal says.
pub fn in_english(goal: TermRef<'_>) -> String {
    let word = |argument: TermRef<'_>| match argument.as_variable().map(|variable| variable.name) {
        Some("Drawing") => "the drawing".to_owned(),
        Some("_") => "anything".to_owned(),
        _ => argument.to_string(),
    };
    let words: Vec<String> = goal.args().map(word).collect();
    match goal.functor().unwrap_or_default() {
        (",", 2) => goal
            .args()
            .map(in_english)
            .collect::<Vec<_>>()
            .join(", and "),
        ("\\+", 1) => format!("it is not so that ({})", in_english(goal.args().at(0))),
        (">", 2) => words.join(" is more than "),
        ("<", 2) => words.join(" is less than "),
        (name, arity) => facts::predicate(name, arity)
            .map_or_else(|| format!("{goal} holds"), |known| known.in_english(&words)),
    }
}

/// The rules file, given how many positives and negatives there were.
pub fn file(
    label: &str,
    rules: &[Rule],
    vocabulary: &Vocabulary,
    [positives, negatives]: [usize; 2],
) -> String {
    let mut text = format!(
        "% A concept for glyphlog. Edit freely: this file is the whole model.\n\
         % concept(Class, Drawing) holds if a whole picture is of that class.\n\n\
         :- encoding(utf8).\n:- discontiguous {CONCEPT}/2.\n\nglyphlog_format({FORMAT}).\n"
    );
    if rules.is_empty() {
        text += &format!(
            "\n% No rule was found.\n{CONCEPT}({}, _) :-\n    fail.\n",
            quote_atom(label)
        );
    }
    for rule in rules {
        let cover = format!(
            "Covers {} of {positives} positives and {} of {negatives} negatives.",
            rule.positives, rule.negatives
        );
        text += &format!(
            "\n{}{}{}",
            comment(&format!("If {}.", rule.english), ""),
            comment(&cover, ""),
            rule.clause
        );
    }
    text + &vocabulary.definitions
}
