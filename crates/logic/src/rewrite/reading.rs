//! From a production's term to its heads and goals.
//!
//! A call to a predicate of one clause that only unifies and calculates is replaced by that clause's
//! body, so that naming a test or a number costs nothing.

use std::cmp::Ordering;

use super::Values;
use super::declarations::{Declarations, Mistake, Written};
use super::expression::Expression;
use super::grammar::Host;
use super::pattern::Pattern;
use super::production::{Goal, GoalKind, Literal, Production};
use crate::engine::{Program, Source};
use crate::syntax::{TermRef, View};

/// Patterns and plans are walked by recursion, so a production has a largest size.
const MOST_SUBTERMS: usize = 2000;
const DEEPEST_UNFOLDING: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Guard,
    Lookup,
    Body,
}

/// What each variable of a clause stands for, by its index.
type Scope = Vec<Option<Pattern>>;

pub struct Reading<'a> {
    declarations: &'a Declarations,
    program: &'a Program,
    host: &'a Host,
    values: &'a mut Values,
    variables: Vec<String>,
}

impl<'a> Reading<'a> {
    pub fn new(
        declarations: &'a Declarations,
        program: &'a Program,
        host: &'a Host,
        values: &'a mut Values,
    ) -> Self {
        Self {
            declarations,
            program,
            host,
            values,
            variables: Vec::new(),
        }
    }

    pub fn production<'t>(
        mut self,
        written: &'t Written,
        source: &Source,
    ) -> Result<Production, Mistake<'t>> {
        let whole = written.term.root();
        if whole.subterms().count() > MOST_SUBTERMS {
            return Err((
                whole,
                format!("a production may have {MOST_SUBTERMS} terms at most"),
            ));
        }
        let (name, rule) = match whole.args_of("@") {
            Some([name, rule]) => (name.to_string(), rule),
            None => (format!("line_{}", source.error(whole, "").line), whole),
        };
        let rule = rule.args_of("pragma").map_or(rule, |[rule, _]| rule);
        let (kept, removed, rest) = match (rule.args_of("==>"), rule.args_of("<=>")) {
            (Some([heads, _]), _) if heads.functor() == Some(("\\", 2)) => {
                return Err((
                    heads,
                    "`==>` removes nothing: write `<=>` after `\\`".into(),
                ));
            }
            (Some([heads, rest]), _) => (heads.conjuncts(), Vec::new(), rest),
            (_, Some([heads, rest])) => match heads.args_of("\\") {
                Some([kept, removed]) => (kept.conjuncts(), removed.conjuncts(), rest),
                None => (Vec::new(), heads.conjuncts(), rest),
            },
            _ => return Err((rule, "a production needs `<=>` or `==>`".into())),
        };
        let scope = &mut vec![None; written.term.variables().len()];
        let mut heads = Vec::new();
        for &head in kept.iter().chain(&removed) {
            let head = head.args_of("#").map_or(head, |[head, _]| head);
            heads.push(self.literal(self.declarations.declared(head)?, head, scope));
        }
        let (guard, body) = match rest.args_of("|") {
            Some([guard, body]) => (self.goals(guard, Place::Guard, scope)?, body),
            None => (Vec::new(), rest),
        };
        Ok(Production {
            name,
            source: written.source,
            span: whole.span().unwrap_or_default(),
            heads,
            kept: kept.len(),
            guard,
            body: self.goals(body, Place::Body, scope)?,
            variables: self.variables,
        })
    }

    fn literal(&mut self, relation: usize, term: TermRef<'_>, scope: &mut Scope) -> Literal {
        let args = term.args().map(|arg| self.pattern(arg, scope)).collect();
        Literal { relation, args }
    }

    fn pattern(&mut self, term: TermRef<'_>, scope: &mut Scope) -> Pattern {
        match term.view() {
            View::Variable(variable) => {
                let fresh = || {
                    self.variables.push(variable.name.into());
                    Pattern::Variable(self.variables.len() - 1)
                };
                scope[variable.index].get_or_insert_with(fresh).clone()
            }
            View::Compound(name, args) if !term.is_ground() => {
                let name = self.values.atom(name);
                Pattern::Compound(name, args.map(|arg| self.pattern(arg, scope)).collect())
            }
            _ => Pattern::Constant(self.values.intern(term).expect("it is ground")),
        }
    }

    fn goals<'t>(
        &mut self,
        term: TermRef<'t>,
        place: Place,
        scope: &mut Scope,
    ) -> Result<Vec<Goal>, Mistake<'t>> {
        let mut goals = Vec::new();
        for goal in term.conjuncts() {
            let span = goal.span().unwrap_or_default();
            let kinds = self.kinds(goal, place, scope)?;
            goals.extend(kinds.into_iter().map(|kind| Goal {
                kind,
                span: span.clone(),
            }));
        }
        Ok(goals)
    }

    fn kinds<'t>(
        &mut self,
        goal: TermRef<'t>,
        place: Place,
        scope: &mut Scope,
    ) -> Result<Vec<GoalKind>, Mistake<'t>> {
        let arg = |at| goal.args().at(at);
        let kind = match (self.declarations.relation_of(goal), goal.functor(), place) {
            (Some(relation), _, Place::Body) => GoalKind::Add(self.literal(relation, goal, scope)),
            (Some(relation), _, Place::Lookup) => {
                GoalKind::Lookup(self.literal(relation, goal, scope))
            }
            (Some(_), ..) => {
                let cause = "a guard has constraints only in `\\+` and findall/3: make this a head";
                return Err((goal, cause.into()));
            }
            (_, Some(("embed", 2)), Place::Body) => {
                if self
                    .declarations
                    .relations
                    .values()
                    .all(|relation| relation.nodes.is_empty())
                {
                    return Err((
                        goal,
                        "there is nothing to embed: declare some arguments as `+node`".into(),
                    ));
                }
                GoalKind::Embed(self.pattern(arg(0), scope), self.pattern(arg(1), scope))
            }
            (_, Some(("\\+", 1)), Place::Guard) => {
                GoalKind::Absent(self.goals(arg(0), Place::Lookup, scope)?)
            }
            (_, Some(("\\+", 1)), Place::Lookup) if self.mentions_constraint(arg(0)) => {
                return Err((goal, "negations of constraints do not nest: derive the inner one in an earlier phase".into()));
            }
            (_, Some(("findall", 3)), Place::Guard) if self.mentions_constraint(arg(1)) => {
                GoalKind::All(
                    self.pattern(arg(0), scope),
                    self.goals(arg(1), Place::Lookup, scope)?,
                    self.pattern(arg(2), scope),
                )
            }
            _ => {
                // The variables get their registers first, so that a failed unfolding loses none.
                let whole = self.pattern(goal, scope);
                if let Some(kinds) = self.unfolded(goal, scope, 0) {
                    return Ok(kinds);
                }
                self.check_defined(goal)?;
                let bindable = match goal.functor() {
                    Some(("\\+", 1) | ("forall" | "\\=", 2)) => Vec::new(),
                    Some(("findall" | "aggregate_all", 3)) => {
                        self.pattern(arg(2), scope).variables()
                    }
                    _ => whole.variables(),
                };
                GoalKind::Call(whole, bindable)
            }
        };
        Ok(vec![kind])
    }

    fn mentions_constraint(&self, goal: TermRef<'_>) -> bool {
        leaves(goal)
            .into_iter()
            .any(|leaf| self.declarations.relation_of(leaf).is_some())
    }

    fn check_defined<'t>(&self, goal: TermRef<'t>) -> Result<(), Mistake<'t>> {
        for leaf in leaves(goal)
            .into_iter()
            .filter(|leaf| leaf.as_variable().is_none())
        {
            let (name, arity) = leaf.functor().ok_or((leaf, "this is no goal".to_owned()))?;
            let is_known = self.program.defines(name, arity)
                || (self.host.defines)(name, arity)
                || matches!((name, arity), ("near" | "apart", 3) | ("!", 0))
                || self.declarations.find(name, arity).is_some();
            if !is_known {
                let advice = self.declarations.undeclared(name, arity);
                return Err((leaf, format!("this is no Prolog predicate, and {advice}")));
            }
        }
        Ok(())
    }

    /// The goal as steps that need no Prolog machine, if it can be.
    fn unfolded(
        &mut self,
        goal: TermRef<'_>,
        scope: &mut Scope,
        depth: usize,
    ) -> Option<Vec<GoalKind>> {
        let (name, arity) = goal.functor()?;
        let args: Vec<Pattern> = goal.args().map(|arg| self.pattern(arg, scope)).collect();
        let sum = |pattern: &Pattern| Expression::new(pattern.clone(), self.values);
        let order: Option<fn(Ordering) -> bool> = match name {
            "<" => Some(Ordering::is_lt),
            "=<" => Some(Ordering::is_le),
            ">" => Some(Ordering::is_gt),
            ">=" => Some(Ordering::is_ge),
            "=:=" => Some(Ordering::is_eq),
            "=\\=" => Some(Ordering::is_ne),
            _ => None,
        };
        let kind = match (name, &args[..], order) {
            ("true", [], _) => return Some(Vec::new()),
            (_, [left, right], Some(holds)) => GoalKind::Compare(holds, sum(left), sum(right)),
            ("=" | "==", [left, right], _) => GoalKind::Unify(left.clone(), right.clone()),
            ("\\==", [left, right], _) => GoalKind::Differ(left.clone(), right.clone()),
            ("is", [result, right], _) => GoalKind::Is(result.clone(), sum(right)),
            ("near", [one, other, reach], _) => {
                GoalKind::Near(one.clone(), other.clone(), sum(reach))
            }
            ("apart", [one, other, gap], _) => {
                GoalKind::Apart(one.clone(), other.clone(), gap.clone())
            }
            _ if depth < DEEPEST_UNFOLDING && !self.program.is_dynamic(name, arity) => {
                return self.only_clause(name, args, depth);
            }
            _ => return None,
        };
        Some(vec![kind])
    }

    fn only_clause(
        &mut self,
        name: &str,
        args: Vec<Pattern>,
        depth: usize,
    ) -> Option<Vec<GoalKind>> {
        let clauses = self.program.clauses(name, args.len());
        let [clause] = &clauses[..] else { return None };
        if clause.term.root().subterms().count() > MOST_SUBTERMS {
            return None;
        }
        let (head, body) = clause.term.root().head_and_body();
        let scope = &mut vec![None; clause.term.variables().len()];
        let mut kinds = Vec::new();
        for (parameter, arg) in head.args().zip(args) {
            match parameter.as_variable() {
                Some(variable) if scope[variable.index].is_none() => {
                    scope[variable.index] = Some(arg)
                }
                _ => equate(arg, self.pattern(parameter, scope), &mut kinds),
            }
        }
        for goal in body {
            kinds.extend(self.unfolded(goal, scope, depth + 1)?);
        }
        Some(kinds)
    }
}

/// Unifies argument by argument, since each side may know what the other does not.
fn equate(one: Pattern, other: Pattern, kinds: &mut Vec<GoalKind>) {
    match (one, other) {
        (Pattern::Compound(name, ours), Pattern::Compound(same, theirs))
            if name == same && ours.len() == theirs.len() =>
        {
            ours.into_iter()
                .zip(theirs)
                .for_each(|(one, other)| equate(one, other, kinds));
        }
        (one, other) => kinds.push(GoalKind::Unify(one, other)),
    }
}

/// The goals within control constructs.
fn leaves(goal: TermRef<'_>) -> Vec<TermRef<'_>> {
    match goal.functor() {
        Some(("," | ";" | "->" | "*->" | "forall", 2) | ("\\+", 1)) => {
            goal.args().flat_map(leaves).collect()
        }
        _ => vec![goal],
    }
}
