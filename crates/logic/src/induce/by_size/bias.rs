//! What `bias.pl` allows in a program.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::asp::{Evaluator, Facts, Rule, Symbol, parse, strata};
use super::constraints::{Constraints, split_rules};
use crate::induce::TaskError;
use crate::induce::literal::{WIDEST, set_of};

pub const MOST_VARIABLES: usize = 20;
/// The limits where a bias gives none.
const USUAL_VARIABLES: usize = 6;
const USUAL_BODY: usize = 10;
const USUAL_CONSTANTS: usize = 4;

/// `vars/2` lists no tuples of an arity that has more than this.
const MOST_TUPLES: usize = 100_000;

const SETTINGS: [(&str, usize); 19] = [
    ("magic_value", 1),
    ("magic_value", 2),
    ("magic_value_type", 1),
    ("magic_type", 1),
    ("magic_value_all", 0),
    ("max_magic", 1),
    ("numerical_pred", 2),
    ("head_pred", 2),
    ("body_pred", 2),
    ("type", 2),
    ("direction", 2),
    ("bad_body", 2),
    ("max_vars", 1),
    ("max_body", 1),
    ("max_clauses", 1),
    ("enable_recursion", 0),
    ("enable_pi", 0),
    ("non_datalog", 0),
    ("allow_singletons", 0),
];

/// The position of a type among the bias's, counted from 1. 0 is any type.
pub type Type = u16;

/// A predicate that clauses may use.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub name: String,
    pub types: Vec<Type>,
    /// The arguments that must be bound when it is called, if that is known.
    pub inputs: Option<u64>,
    /// The arguments that it may not take. `None` stands for any variable that is not the head's.
    pub banned: Vec<Vec<Option<usize>>>,
    /// The arguments that may be constants.
    pub magic: u64,
    /// It compares a number with a threshold, and is used in no other way.
    pub is_threshold: bool,
}

pub struct Bias {
    pub head: Signature,
    pub body: Vec<Signature>,
    pub type_names: Vec<String>,
    pub max_vars: usize,
    pub max_body: usize,
    pub max_clauses: Option<usize>,
    /// The most constants in a clause.
    pub max_magic: usize,
    pub recursion: bool,
    pub invention: bool,
    /// A variable of the head need not occur in the body.
    pub non_datalog: bool,
    pub constraints: Constraints,
    /// What has kept a predicate out, and may be why nothing is learned.
    pub slips: Vec<String>,
}

impl Bias {
    /// Reads the text of `file`, and adds to `warnings`.
    pub fn read(file: &str, text: &str, warnings: &mut Vec<String>) -> Result<Self, TaskError> {
        let mut slips = Vec::new();
        let rules = parse(file, text, &mut slips)?;
        warnings.extend_from_slice(&slips);
        let at_rule =
            |rule: &Rule, cause| TaskError::Invalid(format!("{file}:{}: {cause}", rule.line));
        let in_file = |cause| TaskError::Invalid(format!("{file}: {cause}"));
        let [fixed, changing] = split_rules(file, &rules, warnings);
        let unstratified = |rule| at_rule(rule, "this rule depends on its own negation or count");
        strata(&changing).map_err(unstratified)?;
        let groups = strata(&fixed).map_err(unstratified)?;
        let nothing = Facts::default();
        let derive = |facts| {
            let mut evaluator = Evaluator::new(&nothing, facts);
            evaluator
                .derive(&groups)
                .map_err(|rule| at_rule(rule, "this rule derives too much"))?;
            Ok::<_, TaskError>(evaluator.derived)
        };
        // The tuples of variables depend on the settings, and rules may depend on the tuples.
        let mut facts = derive(Facts::default())?;
        let is_used = |name: &str| {
            rules
                .iter()
                .flat_map(Rule::uses)
                .any(|(key, _)| &*key.0 == name)
        };
        if VARIABLE_FACTS.iter().any(|(name, _)| is_used(name)) {
            facts = derive(variable_facts(&facts, max_vars(&facts).map_err(in_file)?))?;
        }
        let heads: IndexSet<_> = rules.iter().filter_map(Rule::defines).collect();
        for (name, arity) in heads
            .into_iter()
            .filter(|(name, arity)| !SETTINGS.contains(&(name, *arity)) && !is_used(name))
        {
            warnings.push(format!(
                "{file}: {name}/{arity} is not supported, and is ignored"
            ));
        }
        let bias = Self::interpret(facts, changing).map_err(in_file)?;
        Ok(Self { slips, ..bias })
    }

    fn interpret(facts: Facts, rules: Vec<Rule>) -> Result<Self, String> {
        let mut types = IndexSet::new();
        let mut signatures = |kind| {
            let signatures = facts
                .rows(kind)
                .map(|[name, arity]| signature(&facts, name, arity, &mut types));
            signatures.collect::<Result<Vec<_>, _>>()
        };
        let Ok([head]) = <[_; 1]>::try_from(signatures("head_pred")?) else {
            return Err("expected exactly one head_pred(Name, Arity)".into());
        };
        let mut body = signatures("body_pred")?;
        for mut used in signatures("numerical_pred")? {
            body.retain(|other| (&other.name, other.types.len()) != (&used.name, used.types.len()));
            if used.types.len() == 2 {
                (used.is_threshold, used.magic, used.inputs) = (true, 0b10, Some(0b11));
            }
            body.push(used);
        }
        let (max_vars, arity) = (max_vars(&facts)?, head.types.len());
        if max_vars < arity {
            return Err(format!(
                "max_vars is {max_vars}, but the head alone has {arity}"
            ));
        }
        let is_head = |used: &Signature| used.name == head.name && used.types.len() == arity;
        let is_set = |name| facts.rows::<0>(name).next().is_some();
        let recursion = is_set("enable_recursion") || body.iter().any(is_head);
        body.retain(|used| !is_head(used));
        body.iter_mut()
            .for_each(|used| used.banned = banned(&facts, used, arity, max_vars));
        Ok(Self {
            head,
            body,
            type_names: types.iter().map(Symbol::to_string).collect(),
            slips: Vec::new(),
            max_magic: (facts.rows("max_magic").last()).map_or(Ok(USUAL_CONSTANTS), |[most]| {
                most.as_count()
                    .ok_or_else(|| format!("max_magic must be a count, found {most}"))
            })?,
            max_vars,
            max_body: limit(&facts, "max_body", usize::MAX)?
                .unwrap_or(USUAL_BODY)
                .min(WIDEST - 1),
            max_clauses: limit(&facts, "max_clauses", usize::MAX)?,
            recursion,
            invention: is_set("enable_pi"),
            non_datalog: is_set("non_datalog"),
            constraints: Constraints::new(rules, facts, types.into_iter().collect()),
        })
    }
}

fn limit(facts: &Facts, name: &str, most: usize) -> Result<Option<usize>, String> {
    let Some([value]) = facts.rows(name).last() else {
        return Ok(None);
    };
    match value.as_count() {
        Some(count) if count > most => Err(format!("{name} may be at most {most}, found {value}")),
        Some(count) if count > 0 => Ok(Some(count)),
        _ => Err(format!("{name} must be a positive integer, found {value}")),
    }
}

fn max_vars(facts: &Facts) -> Result<usize, String> {
    Ok(limit(facts, "max_vars", MOST_VARIABLES)?.unwrap_or(USUAL_VARIABLES))
}

fn signature(
    facts: &Facts,
    name: &Symbol,
    arity: &Symbol,
    types: &mut IndexSet<Symbol>,
) -> Result<Signature, String> {
    let (Symbol::Name(_), Some(arity @ ..=MOST_VARIABLES)) = (name, arity.as_count()) else {
        return Err(format!(
            "expected a name and an arity of at most {MOST_VARIABLES}, found {name} and {arity}"
        ));
    };
    let declared = |kind| {
        let tuples: Vec<_> = facts
            .rows(kind)
            .filter(|[of, _]| of == name)
            .map(|[_, tuple]| tuple.members())
            .collect();
        match tuples.iter().find(|tuple| tuple.len() == arity) {
            None if !tuples.is_empty() && arity > 0 => Err(format!(
                "the {kind} of {name}/{arity} has {} members",
                tuples[0].len()
            )),
            tuple => Ok(tuple.copied()),
        }
    };
    let is_input = |direction: &Symbol| match direction.to_string().as_str() {
        "in" => Ok(true),
        "out" => Ok(false),
        other => Err(format!(
            "a direction of {name} is {other}; expected in or out"
        )),
    };
    let inputs = declared("direction")?
        .map(|tuple| tuple.iter().map(is_input).collect::<Result<Vec<_>, _>>());
    let kinds = declared("type")?;
    let is_magic = |column: usize| {
        let is_of_type = |[kind]: &[Symbol; 1]| kinds.is_some_and(|kinds| kinds[column] == *kind);
        ["magic_value", "magic_value_type", "magic_type"]
            .iter()
            .any(|setting| facts.rows(setting).any(is_of_type))
            || facts
                .rows("magic_value")
                .any(|[of, at]| of == name && at.as_count() == Some(column))
            || facts.rows::<0>("magic_value_all").next().is_some()
    };
    let number = |kind: &Symbol| types.insert_full(kind.clone()).0 as Type + 1;
    Ok(Signature {
        name: name.to_string(),
        types: kinds.map_or_else(
            || vec![0; arity],
            |tuple| tuple.iter().map(number).collect(),
        ),
        inputs: inputs.transpose()?.map(set_of),
        magic: set_of((0..arity).map(is_magic)),
        ..Signature::default()
    })
}

/// The number of ways to give `places` different ones of `variables`.
fn arrangements(variables: usize, places: usize) -> usize {
    (0..places).fold(1, |count, place| {
        count.saturating_mul(variables.saturating_sub(place))
    })
}

/// Local variables have no fixed numbers here, so a form is banned once all its numberings are.
fn banned(
    facts: &Facts,
    used: &Signature,
    head_arity: usize,
    max_vars: usize,
) -> Vec<Vec<Option<usize>>> {
    let name = Symbol::Name(Arc::from(used.name.as_str()));
    let mut counts = FxHashMap::<Vec<_>, usize>::default();
    for [_, variables] in facts.rows("bad_body").filter(|[of, _]| *of == name) {
        let of_head = |variable: &Symbol| variable.as_count().filter(|&number| number < head_arity);
        *counts
            .entry(variables.members().iter().map(of_head).collect())
            .or_default() += 1;
    }
    let locals = |form: &[Option<usize>]| form.iter().filter(|arg| arg.is_none()).count();
    counts.retain(|form, count| *count >= arrangements(max_vars - head_arity, locals(form)));
    counts.into_keys().collect()
}

/// What a bias may ask about the numbers of variables.
pub const VARIABLE_FACTS: [(&str, usize); 4] =
    [("var", 1), ("vars", 2), ("var_pos", 3), ("var_member", 2)];

fn variable_facts(declared: &Facts, max_vars: usize) -> Facts {
    let mut facts = Facts::default();
    let arities = ["head_pred", "body_pred"]
        .into_iter()
        .flat_map(|kind| declared.rows(kind));
    let widest = arities
        .filter_map(|[_, arity]| arity.as_count())
        .max()
        .unwrap_or(0);
    let mut tuples = vec![Vec::new()];
    for arity in
        (1..=widest.min(max_vars)).take_while(|&arity| arrangements(max_vars, arity) <= MOST_TUPLES)
    {
        let longer = |tuple: &Vec<usize>| {
            let unused = (0..max_vars).filter(|variable| !tuple.contains(variable));
            unused
                .map(|variable| [tuple.as_slice(), &[variable]].concat())
                .collect::<Vec<_>>()
        };
        tuples = tuples.iter().flat_map(longer).collect();
        for tuple in &tuples {
            let whole = Symbol::tuple(tuple.iter().map(|&variable| variable.into()));
            facts.add("vars", [arity.into(), whole.clone()]);
            for (position, &variable) in tuple.iter().enumerate() {
                facts.add("var", [variable.into()]);
                facts.add("var_member", [variable.into(), whole.clone()]);
                facts.add("var_pos", [variable.into(), whole.clone(), position.into()]);
            }
        }
    }
    facts
}
