//! Reads answer-set rules with the Prolog reader, after respelling the few tokens that differ.

use rustc_hash::FxHashMap;

use super::respell::respell;
use super::{Atom, Comparison, EQUAL, Goal, Pattern, Rule, Symbol};
use crate::syntax::{Dialect, OperatorKind, Reader, SourceError, Term, TermRef, View};

/// A rule with more subterms than this is refused, so that walking one may recurse.
const LARGEST_RULE: usize = 500;

/// What `#const` has given each name.
type Constants = FxHashMap<String, Pattern>;

/// A part of a rule, and what is wrong with it.
type Fault<'a> = (TermRef<'a>, &'static str);

/// The rules of `text`. One that holds a name with a hyphen means nothing, and adds to `slips`.
pub fn parse(file: &str, text: &str, slips: &mut Vec<String>) -> Result<Vec<Rule>, SourceError> {
    let respelt = respell(text)
        .map_err(|place| SourceError::new(file, text, place, "this comment is not closed"))?;
    let mut dialect = Dialect {
        trailing_commas: true,
        ..Dialect::default()
    };
    dialect.operators.define("not", 900, OperatorKind::Fy);
    dialect.operators.define("..", 600, OperatorKind::Xfx);
    dialect.operators.define("<=", 700, OperatorKind::Xfx);
    dialect.operators.define(":", 950, OperatorKind::Xfx);
    let mut reader = Reader::new(file, &respelt);
    let terms =
        std::iter::from_fn(|| reader.next_clause(&dialect)).collect::<Result<Vec<_>, _>>()?;
    let located = |(part, cause): Fault<'_>| {
        SourceError::new(file, text, part.span().unwrap_or_default(), cause)
    };
    let mut constants = Constants::default();
    for term in &terms {
        if term.root().subterms().count() > LARGEST_RULE {
            return Err(located((term.root(), "this rule is too long")));
        }
        if let Some([definition]) = term.root().args_of("?-") {
            define(definition, &mut constants).map_err(located)?;
        }
    }
    let (mut rules, mut line, mut counted) = (Vec::new(), 1, 0);
    for term in terms
        .iter()
        .filter(|term| term.root().functor() != Some(("?-", 1)))
    {
        let start = term.root().span().map_or(counted, |span| span.start);
        line += text[counted..start].matches('\n').count();
        counted = start;
        match hyphenated(term.root(), &constants) {
            Some(name) => slips.push(format!(
                "{file}:{line}: {name} is read as a subtraction; use an underscore for the hyphen"
            )),
            None => rules.push(rule(term, line, &constants).map_err(located)?),
        }
    }
    Ok(rules)
}

fn define<'a>(definition: TermRef<'a>, constants: &mut Constants) -> Result<(), Fault<'a>> {
    let malformed = (definition, "expected #const name = value");
    let [name, value] = definition
        .args_of("=")
        .filter(|_| definition.is_ground())
        .ok_or(malformed)?;
    // Worked out at once, since constants that use each other would otherwise double in size.
    let value = pattern(value, constants)?.value().ok_or(malformed)?;
    constants.insert(
        name.as_atom().ok_or(malformed)?.into(),
        Pattern::Ground(value),
    );
    Ok(())
}

impl Pattern {
    /// The one name, number or flat tuple that it stands for.
    fn value(&self) -> Option<Symbol> {
        match self {
            Self::Ground(symbol) => Some(symbol.clone()),
            Self::Arithmetic(operate, sides) => match (sides[0].value()?, sides[1].value()?) {
                (Symbol::Integer(left), Symbol::Integer(right)) => {
                    operate(left, right).map(Symbol::Integer)
                }
                _ => None,
            },
            Self::Compound(name, args) => {
                let flat = |arg: &Self| {
                    arg.value()
                        .filter(|arg| !matches!(arg, Symbol::Compound(..)))
                };
                Some(Symbol::Compound(
                    name.clone(),
                    args.iter().map(flat).collect::<Option<_>>()?,
                ))
            }
            _ => None,
        }
    }
}

fn hyphenated<'a>(rule: TermRef<'a>, constants: &Constants) -> Option<TermRef<'a>> {
    let is_name = |side: TermRef<'_>| {
        side.as_atom()
            .is_some_and(|name| !constants.contains_key(name))
    };
    rule.subterms()
        .find(|part| part.functor() == Some(("-", 2)) && part.args().any(is_name))
}

fn rule<'a>(term: &'a Term, line: usize, constants: &Constants) -> Result<Rule, Fault<'a>> {
    let root = term.root();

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
        head: head.map(|head| atom(head, constants)).transpose()?,
        body: goals(&body, constants)?,
        variables: term.variables().len(),
        line,
    })
}

/// Goals that bind variables come before those that need them.
fn goals<'a>(terms: &[TermRef<'a>], constants: &Constants) -> Result<Vec<Goal>, Fault<'a>> {
    let mut goals = terms
        .iter()
        .map(|&term| goal(term, constants))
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

fn goal<'a>(term: TermRef<'a>, constants: &Constants) -> Result<Goal, Fault<'a>> {
    if let Some([negated]) = term.args_of("not") {
        return match goal(negated, constants)? {
            Goal::Holds(atom) => Ok(Goal::Not(atom)),
            Goal::Compare(left, comparison, right) => {
                Ok(Goal::Compare(left, comparison.map(|holds| !holds), right))
            }
            _ => Err((term, "only an atom or a comparison can be negated")),
        };
    }
    let Some(comparison @ [less, equal, greater]) = comparison(term) else {
        return atom(term, constants).map(Goal::Holds);
    };
    let [left, right] = [0, 1].map(|side| term.args().at(side));
    match (left.args_of("^"), right.args_of("^")) {
        (Some([_, set]), _) => count(set, comparison, right, constants),
        (_, Some([_, set])) => count(set, [greater, equal, less], left, constants),
        _ => Ok(Goal::Compare(
            pattern(left, constants)?,
            comparison,
            pattern(right, constants)?,
        )),
    }
}

fn count<'a>(
    set: TermRef<'a>,
    comparison: Comparison,
    bound: TermRef<'a>,
    constants: &Constants,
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
        tuple: patterns(items[..=colon].iter().copied(), constants)?,
        goals: goals(&items[colon + 1..], constants)?,
        comparison,
        bound: pattern(bound, constants)?,
    })
}

fn atom<'a>(term: TermRef<'a>, constants: &Constants) -> Result<Atom, Fault<'a>> {
    match term.functor() {
        Some((name, arity)) if name.starts_with(|first: char| first.is_alphabetic()) => Ok(Atom {
            key: (name.into(), arity),
            args: patterns(term.args(), constants)?,
        }),
        _ => Err((
            term,
            "expected an atom; choices, disjunctions and conditions are not supported",
        )),
    }
}

fn patterns<'a>(
    terms: impl IntoIterator<Item = TermRef<'a>>,
    constants: &Constants,
) -> Result<Vec<Pattern>, Fault<'a>> {
    terms
        .into_iter()
        .map(|term| pattern(term, constants))
        .collect()
}

fn pattern<'a>(term: TermRef<'a>, constants: &Constants) -> Result<Pattern, Fault<'a>> {
    let sides = || {
        Ok(Box::new([
            pattern(term.args().at(0), constants)?,
            pattern(term.args().at(1), constants)?,
        ]))
    };
    Ok(match (term.view(), term.functor()) {
        (View::Variable(variable), _) => Pattern::Variable(variable.index),
        (View::Integer(number), _) => Pattern::Ground(Symbol::Integer(number)),
        (View::Atom(name), _) if constants.contains_key(name) => constants[name].clone(),
        (View::Atom(name) | View::String(name), _) => Pattern::Ground(Symbol::Name(name.into())),
        (_, Some((",", 2))) => Pattern::Compound("".into(), patterns(term.conjuncts(), constants)?),
        (_, Some(("..", 2))) => Pattern::Interval(sides()?),
        (_, Some(("+", 2))) => Pattern::Arithmetic(i64::checked_add, sides()?),
        (_, Some(("-", 2))) => Pattern::Arithmetic(i64::checked_sub, sides()?),
        (_, Some(("*", 2))) => Pattern::Arithmetic(i64::checked_mul, sides()?),
        (_, Some(("/", 2))) => Pattern::Arithmetic(i64::checked_div, sides()?),
        (_, Some((";", 2))) => {
            return Err((term, "pools are not supported; write one rule for each"));
        }
        (View::Compound(name, args), _) => {
            Pattern::Compound(name.into(), patterns(args, constants)?)
        }
        _ => return Err((term, "expected a name, a small integer or a tuple")),
    })
}
