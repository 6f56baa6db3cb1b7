//! Reads answer-set rules with the Prolog reader, after respelling the few tokens that differ.

use super::{Atom, Comparison, EQUAL, Goal, Pattern, Rule, Symbol};
use crate::syntax::{Dialect, OperatorKind, Reader, SourceError, Term, TermRef, View};

/// A rule with more subterms than this is refused, so that walking one may recurse.
const LARGEST_RULE: usize = 500;

/// Each keeps its length, so that errors point at the right place.
const RESPELLINGS: [(&str, &str); 4] = [
    ("!=", "\\="),
    ("#count {", "count ^{"),
    ("#count{", "count^{"),
    ("%*\n", "/*\n"),
];

/// A part of a rule, and what is wrong with it.
type Fault<'a> = (TermRef<'a>, &'static str);

/// The rules of `text`, less its `#show` and `#defined` lines.
pub fn parse(file: &str, text: &str) -> Result<Vec<Rule>, SourceError> {
    let mut respelt = text
        .replace("\n*%", "\n*/")
        .replace("#show", "%show")
        .replace("#defined", "%defined");
    for (theirs, ours) in RESPELLINGS {
        respelt = respelt.replace(theirs, ours);
    }
    let mut dialect = Dialect {
        trailing_commas: true,
        ..Dialect::default()
    };
    dialect.operators.define("not", 900, OperatorKind::Fy);
    dialect.operators.define("..", 600, OperatorKind::Xfx);
    dialect.operators.define("<=", 700, OperatorKind::Xfx);
    dialect.operators.define(":", 950, OperatorKind::Xfx);
    let mut reader = Reader::new(file, &respelt);
    let (mut rules, mut line, mut counted) = (Vec::new(), 1, 0);
    while let Some(term) = reader.next_clause(&dialect).transpose()? {
        let start = term.root().span().map_or(counted, |span| span.start);
        line += text[counted..start].matches('\n').count();
        counted = start;
        let located = |(part, cause): Fault<'_>| {
            SourceError::new(file, text, part.span().unwrap_or_default(), cause)
        };
        rules.push(rule(&term, line).map_err(located)?);
    }
    Ok(rules)
}

fn rule(term: &Term, line: usize) -> Result<Rule, Fault<'_>> {
    let root = term.root();
    if root.subterms().count() > LARGEST_RULE {
        return Err((root, "this rule is too long"));
    }
    let (head, body) = match (root.args_of(":-"), root.head_and_body()) {
        (Some([body]), _) => (None, body.conjuncts()),
        (None, (head, body)) => (Some(head), body),
    };
    let binds = |goal: &&TermRef<'_>| !matches!(goal.functor(), Some(("not", 1)));
    let bound: Vec<_> = body
        .iter()
        .filter(binds)
        .flat_map(|goal| goal.subterms())
        .filter_map(TermRef::as_variable)
        .collect();
    let is_unbound = |part: &TermRef<'_>| {
        part.as_variable()
            .is_some_and(|variable| !bound.contains(&variable))
    };
    if let Some(variable) = head
        .iter()
        .flat_map(|head| head.subterms())
        .find(is_unbound)
    {
        return Err((
            variable,
            "nothing gives this variable a value; a name starts in lower case",
        ));
    }
    Ok(Rule {
        head: head.map(atom).transpose()?,
        body: goals(&body)?,
        variables: term.variables().len(),
        line,
    })
}

/// Goals that bind variables come before those that need them.
fn goals<'a>(terms: &[TermRef<'a>]) -> Result<Vec<Goal>, Fault<'a>> {
    let mut goals = terms
        .iter()
        .copied()
        .map(goal)
        .collect::<Result<Vec<_>, _>>()?;
    goals.sort_by_key(|goal| match goal {
        Goal::Holds(_) => 0,
        Goal::Compare(_, EQUAL, _)
        | Goal::Count {
            comparison: EQUAL, ..
        } => 1,
        _ => 2,
    });
    Ok(goals)
}

fn comparison(term: TermRef<'_>) -> Option<Comparison> {
    Some(match term.functor()? {
        ("=" | "==", 2) => EQUAL,
        ("\\=", 2) => [true, false, true],
        ("<", 2) => [true, false, false],
        ("<=", 2) => [true, true, false],
        (">", 2) => [false, false, true],
        (">=", 2) => [false, true, true],
        _ => return None,
    })
}

fn goal(term: TermRef<'_>) -> Result<Goal, Fault<'_>> {
    if let Some([negated]) = term.args_of("not") {
        return match goal(negated)? {
            Goal::Holds(atom) => Ok(Goal::Not(atom)),
            Goal::Compare(left, comparison, right) => {
                Ok(Goal::Compare(left, comparison.map(|holds| !holds), right))
            }
            _ => Err((term, "only an atom or a comparison can be negated")),
        };
    }
    let Some(comparison @ [less, equal, greater]) = comparison(term) else {
        return atom(term).map(Goal::Holds);
    };
    let [left, right] = [0, 1].map(|side| term.args().at(side));
    match (left.args_of("^"), right.args_of("^")) {
        (Some([_, set]), _) => count(set, comparison, right),
        (_, Some([_, set])) => count(set, [greater, equal, less], left),
        _ => Ok(Goal::Compare(pattern(left)?, comparison, pattern(right)?)),
    }
}

fn count<'a>(
    set: TermRef<'a>,
    comparison: Comparison,
    bound: TermRef<'a>,
) -> Result<Goal, Fault<'a>> {
    let malformed = (set, "expected #count{Terms : Goals}");
    let mut items = set
        .args_of("{}")
        .map(|[items]| items.conjuncts())
        .ok_or(malformed)?;
    let split = |(position, item): (usize, &TermRef<'a>)| Some((position, item.args_of(":")?));
    let (colon, sides): (_, [_; 2]) = items.iter().enumerate().find_map(split).ok_or(malformed)?;
    items.splice(colon..=colon, sides);
    Ok(Goal::Count {
        tuple: patterns(items[..=colon].iter().copied())?,
        goals: goals(&items[colon + 1..])?,
        comparison,
        bound: pattern(bound)?,
    })
}

fn atom(term: TermRef<'_>) -> Result<Atom, Fault<'_>> {
    match term.functor() {
        Some((name, arity)) if name.starts_with(|first: char| first.is_alphabetic()) => Ok(Atom {
            key: (name.into(), arity),
            args: patterns(term.args())?,
        }),
        _ => Err((
            term,
            "expected an atom; choices, disjunctions and conditions are not supported",
        )),
    }
}

fn patterns<'a>(terms: impl IntoIterator<Item = TermRef<'a>>) -> Result<Vec<Pattern>, Fault<'a>> {
    terms.into_iter().map(pattern).collect()
}

fn pattern(term: TermRef<'_>) -> Result<Pattern, Fault<'_>> {
    let sides = || {
        Ok(Box::new([
            pattern(term.args().at(0))?,
            pattern(term.args().at(1))?,
        ]))
    };
    Ok(match (term.view(), term.functor()) {
        (View::Variable(variable), _) => Pattern::Variable(variable.index),
        (View::Integer(number), _) => Pattern::Ground(Symbol::Integer(number)),
        (View::Atom(name) | View::String(name), _) => Pattern::Ground(Symbol::Name(name.into())),
        (_, Some((",", 2))) => Pattern::Compound("".into(), patterns(term.conjuncts())?),
        (_, Some(("..", 2))) => Pattern::Interval(sides()?),
        (_, Some(("+", 2))) => Pattern::Arithmetic(i64::checked_add, sides()?),
        (_, Some(("-", 2))) => Pattern::Arithmetic(i64::checked_sub, sides()?),
        (_, Some(("*", 2))) => Pattern::Arithmetic(i64::checked_mul, sides()?),
        (_, Some(("/", 2))) => Pattern::Arithmetic(i64::checked_div, sides()?),
        (_, Some((";", 2))) => {
            return Err((term, "pools are not supported; write one rule for each"));
        }
        (View::Compound(name, args), _) => Pattern::Compound(name.into(), patterns(args)?),
        _ => return Err((term, "expected a name, a small integer or a tuple")),
    })
}
