//! Shortening a clause by folding: literals that make up the body of a definition give way to its head.

use std::collections::BTreeSet;

use super::terms::{goal, substituted, variables};
use crate::logic::syntax::{Term, TermRef, Variable};

/// Two numbers are the same within a grain, if that is no more than this share of them. So counts must be equal.
const SAME_NUMBER: f64 = 0.03;

/// One literal of a body.
#[derive(Clone, Debug)]
pub struct Goal {
    pub term: Term,
    /// The positions of the figure's parts that it speaks of.
    pub parts: Vec<usize>,
    /// The same goal with its points in each order that means the same.
    orders: Vec<Term>,
}

impl Goal {
    pub fn new(term: Term, parts: impl IntoIterator<Item = usize>) -> Self {
        Self {
            orders: orders(term.root()),
            parts: parts.into_iter().collect(),
            term,
        }
    }
}

fn orders(term: TermRef<'_>) -> Vec<Term> {
    let (name, _) = term.functor().unwrap_or_default();
    if let Some([frame, from, to, width]) = term.args_of("plate") {
        let reversed = [frame, to, from, width].map(TermRef::to_term);
        return vec![term.to_term(), goal(name, reversed)];
    }
    let corners = term.args_of("solid").and_then(|[list]| list.as_list());
    let points = corners.unwrap_or_else(|| term.args().collect());
    let turns = match (name, points.len()) {
        ("stroke" | "bar" | "arc" | "arrowhead", _) => 1,
        ("triangle" | "rectangle" | "parallelogram" | "solid", count @ ..=4) => count,
        _ => return vec![term.to_term()],
    };
    let order = |at: usize| {
        let mut points: Vec<Term> = points.iter().map(|point| point.to_term()).collect();
        points.rotate_left(at / 2);
        if at % 2 == 1 {
            points.reverse();
        }
        goal(
            name,
            if name == "solid" {
                vec![Term::list(points)]
            } else {
                points
            },
        )
    };
    (0..2 * turns).map(order).collect()
}

/// What each variable of a definition stands for, by its index.
#[derive(Clone)]
struct Bindings<'a> {
    values: Vec<Option<TermRef<'a>>>,
    grain: f64,
}

impl<'a> Bindings<'a> {
    fn new(definition: &Term, grain: f64) -> Self {
        Self {
            values: vec![None; definition.variables().len()],
            grain,
        }
    }

    /// Binds the variables of a `pattern` so that it becomes `term`, if they can be.
    fn bind(&mut self, pattern: TermRef<'_>, term: TermRef<'a>) -> bool {
        match pattern.as_variable() {
            Some(variable) => {
                let value = *self.values[variable.index].get_or_insert(term);
                self.are_same(value, term)
            }
            None if pattern.args().len() == 0 => self.are_same(pattern, term),
            None => {
                pattern.functor() == term.functor()
                    && (pattern.args().zip(term.args())).all(|(own, other)| self.bind(own, other))
            }
        }
    }

    fn are_same(&self, one: TermRef<'_>, other: TermRef<'_>) -> bool {
        match (
            one.as_number().zip(other.as_number()),
            one.as_variable().zip(other.as_variable()),
        ) {
            (Some((one, other)), _) => {
                (one - other).abs() <= self.grain.min(SAME_NUMBER * one.abs())
            }
            (_, Some((one, other))) => one.name == other.name,
            _ => one.as_atom().is_some() && one.as_atom() == other.as_atom(),
        }
    }

    /// The ways to make a `pattern` one of the goals that are not `taken`, each with its position.
    fn extensions(
        &self,
        pattern: TermRef<'_>,
        body: &'a [Goal],
        taken: &[usize],
    ) -> Vec<(usize, Self)> {
        let alike = (body.iter().enumerate()).filter(|(at, goal)| {
            goal.term.root().functor() == pattern.functor() && !taken.contains(at)
        });
        let orders = alike.flat_map(|(at, goal)| goal.orders.iter().map(move |order| (at, order)));
        let extend = |(at, order): (usize, &'a Term)| {
            let mut bindings = self.clone();
            bindings
                .bind(pattern, order.root())
                .then_some((at, bindings))
        };
        orders.filter_map(extend).collect()
    }

    fn applied_to(&self, pattern: TermRef<'_>) -> Term {
        let value = |variable: Variable<'_>| {
            self.values[variable.index].map_or(Term::variable("_"), TermRef::to_term)
        };
        substituted(pattern, &value)
    }
}

/// Folds the body of a `definition` wherever it stands. Numbers may differ by a `grain`, and the `kept` variables stay.
pub fn fold(body: &mut Vec<Goal>, definition: &Term, kept: &[&str], grain: f64) {
    let (head, patterns) = definition.root().head_and_body();
    loop {
        let search = Search { body, head, kept };
        match search.run(
            &patterns,
            &mut Vec::new(),
            &Bindings::new(definition, grain),
        ) {
            Some(shorter) => *body = shorter,
            None => return,
        }
    }
}

/// Puts in a `call` of a `definition` that is true of the example, if two of the body's tests are among its own.
pub fn absorb(body: &mut Vec<Goal>, definition: &Term, call: &Term) {
    let (head, patterns) = definition.root().head_and_body();
    let (mut bindings, mut taken) = (Bindings::new(definition, 0.0), Vec::new());
    if !bindings.bind(head, call.root()) {
        return;
    }
    for pattern in patterns {
        let is_test = |&(at, _): &(usize, Bindings)| defined_by(body, at).next().is_none();
        if let Some((at, more)) = bindings
            .extensions(pattern, body, &taken)
            .into_iter()
            .find(is_test)
        {
            taken.push(at);
            bindings = more;
        }
    }
    if let Some(shorter) = replaced(body, &taken, call.clone()).filter(|_| taken.len() > 1) {
        *body = shorter;
    }
}

/// The search for one definition's body within a clause's.
struct Search<'a> {
    body: &'a [Goal],
    head: TermRef<'a>,
    kept: &'a [&'a str],
}

impl<'a> Search<'a> {
    fn run(
        &self,
        patterns: &[TermRef<'_>],
        taken: &mut Vec<usize>,
        bindings: &Bindings<'a>,
    ) -> Option<Vec<Goal>> {
        let Some((&pattern, rest)) = patterns.split_first() else {
            return self.folded(taken, bindings.applied_to(self.head));
        };
        let extensions = bindings.extensions(pattern, self.body, taken);
        extensions.into_iter().find_map(|(at, bindings)| {
            taken.push(at);
            let shorter = self.run(rest, taken, &bindings);
            taken.pop();
            shorter
        })
    }

    /// `None` if the `call` would hide a variable that is needed elsewhere.
    fn folded(&self, taken: &[usize], call: Term) -> Option<Vec<Goal>> {
        let others = (0..self.body.len()).filter(|at| !taken.contains(at));
        let needed: BTreeSet<&str> = others
            .flat_map(|at| variables(&self.body[at].term))
            .collect();
        let mut own = taken.iter().flat_map(|&at| variables(&self.body[at].term));
        let is_lost = |name: &str| {
            (needed.contains(name) || self.kept.contains(&name))
                && !variables(&call).any(|shown| shown == name)
        };
        if own.any(is_lost) {
            return None;
        }
        replaced(self.body, taken, call)
    }
}

/// The variables that first stand in the goal at some position.
fn defined_by(body: &[Goal], at: usize) -> impl Iterator<Item = &str> {
    let earlier: BTreeSet<&str> = body[..at]
        .iter()
        .flat_map(|goal| variables(&goal.term))
        .collect();
    // The frame is an argument of the clause's head.
    variables(&body[at].term).filter(move |name| !earlier.contains(name) && *name != "Frame")
}

/// The body with a `call` for the `taken` goals, after what it needs and before what needs it, if there is such a place.
fn replaced(body: &[Goal], taken: &[usize], call: Term) -> Option<Vec<Goal>> {
    let outputs: BTreeSet<&str> = taken.iter().flat_map(|&at| defined_by(body, at)).collect();
    let others = || (0..body.len()).filter(|at| !taken.contains(at));
    let first_use =
        |name: &str| others().find(|&at| variables(&body[at].term).any(|own| own == name));
    let inputs = variables(&call).filter(|name| !outputs.contains(name) && *name != "Frame");
    let ready = inputs
        .filter_map(first_use)
        .map(|at| at + 1)
        .max()
        .unwrap_or(0);
    let place = ready.max(*taken.iter().min()?);
    if (outputs.iter().filter_map(|name| first_use(name))).any(|at| at < place) {
        return None;
    }
    let parts: BTreeSet<usize> = taken
        .iter()
        .flat_map(|&at| body[at].parts.clone())
        .collect();
    let mut shorter: Vec<Goal> = others().map(|at| body[at].clone()).collect();
    shorter.insert(
        others().filter(|&at| at < place).count(),
        Goal::new(call, parts),
    );
    Some(shorter)
}

/// A `definition` with each call of one of the `library`'s opened up, as the learner first writes its clauses.
pub fn unfolded(definition: &Term, library: &[Term]) -> Term {
    let renamed = |clause: &Term, serial: usize| {
        substituted(clause.root(), &|variable| {
            Term::variable(&format!("V{serial}_{}", variable.index))
        })
    };
    let clause = renamed(definition, 0);
    let (head, body) = clause.root().head_and_body();
    let mut pending: Vec<Term> = body.into_iter().rev().map(TermRef::to_term).collect();
    let (mut goals, mut serial) = (Vec::new(), 0);
    while let Some(call) = pending.pop() {
        let is_called =
            |own: &&Term| own.root().head_and_body().0.functor() == call.root().functor();
        let Some(own) = library.iter().find(is_called) else {
            goals.push(call);
            continue;
        };
        serial += 1;
        let own = renamed(own, serial);
        let ((own_head, own_body), mut bindings) =
            (own.root().head_and_body(), Bindings::new(&own, 0.0));
        bindings.bind(own_head, call.root());
        let value = |variable: Variable<'_>| {
            bindings.values[variable.index].map_or(Term::variable(variable.name), TermRef::to_term)
        };
        pending.extend(
            own_body
                .into_iter()
                .rev()
                .map(|one| substituted(one, &value)),
        );
    }
    Term::clause(head.to_term(), goals)
}
