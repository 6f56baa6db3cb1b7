//! Orders a production's heads and guard together, once for each head that a new fact may fill.
//!
//! Tests run as soon as their variables have values. Next comes a head that shares a value with
//! those before, then one that `near/3` ties to them, then Prolog, and last a head that must be scanned.

use super::pattern::Pattern;
use super::plan::{Action, Compiled, Indexes, Instruction, Key, Source};
use super::production::{Goal, GoalKind, Literal, Production};
use crate::syntax::Span;

type Mistake = (Span, String);

pub fn compile(production: Production, indexes: &mut Indexes) -> Result<Compiled, Mistake> {
    let mut uses = vec![0; production.variables.len()];
    let goals = production.guard.iter().chain(&production.body);
    let in_heads = production.heads.iter().flat_map(Literal::variables);
    in_heads
        .chain(goals.flat_map(Goal::variables))
        .for_each(|register| uses[register] += 1);
    let mut planner = Planner {
        production: &production,
        indexes,
        uses,
        bound: Vec::new(),
    };
    let mut plans = Vec::new();
    for (active, head) in production.heads.iter().enumerate() {
        planner.bound = vec![false; production.variables.len()];
        let mut plan = vec![planner.matching(Some(active), head, Source::Active)];
        let others = production
            .heads
            .iter()
            .enumerate()
            .filter(|&(at, _)| at != active);
        plan.extend(planner.order(
            others.map(|(at, head)| (Some(at), head)).collect(),
            &production.guard,
        )?);
        plan.push(Instruction {
            action: Action::Fire,
            span: production.span.clone(),
        });
        plans.push(plan);
    }
    let body = planner.order(Vec::new(), &production.body)?;
    let is_met_again = |goal: &Goal| matches!(goal.kind, GoalKind::Absent(_) | GoalKind::Call(..));
    let may_repeat =
        production.kept == production.heads.len() && production.guard.iter().any(is_met_again);
    Ok(Compiled {
        production,
        plans,
        body,
        may_repeat,
    })
}

/// A literal that has no fact yet, with its position if it is a head.
type Wanted<'a> = (Option<usize>, &'a Literal);

/// A goal that is not yet placed.
struct Waiting<'a> {
    goal: &'a Goal,
    /// Its variables that a head or an earlier goal gives a value.
    given: Vec<usize>,
}

struct Planner<'a> {
    production: &'a Production,
    indexes: &'a mut Indexes,
    /// How often each variable occurs in the production.
    uses: Vec<usize>,
    bound: Vec<bool>,
}

impl<'a> Planner<'a> {
    fn order(
        &mut self,
        mut wanted: Vec<Wanted<'a>>,
        goals: &'a [Goal],
    ) -> Result<Vec<Instruction>, Mistake> {
        let mut waiting = Vec::new();
        for goal in goals {
            if let GoalKind::Lookup(literal) = &goal.kind {
                wanted.push((None, literal));
            }
        }
        let mut settled: Vec<usize> = wanted
            .iter()
            .flat_map(|(_, literal)| literal.variables())
            .collect();
        for goal in goals
            .iter()
            .filter(|goal| !matches!(goal.kind, GoalKind::Lookup(_)))
        {
            let mut given = goal.variables();
            given.retain(|register| settled.contains(register));
            settled.extend(goal.settles());
            waiting.push(Waiting { goal, given });
        }
        let mut plan = Vec::new();
        loop {
            let is_call = |at: usize| {
                matches!(
                    waiting[at].goal.kind,
                    GoalKind::Call(..) | GoalKind::All(..)
                )
            };
            let ready: Vec<usize> = (0..waiting.len())
                .filter(|&at| self.is_ready(&waiting, at, &wanted))
                .collect();
            // With no fact left to find, the written order is kept.
            let cheap = ready.iter().find(|&&at| wanted.is_empty() || !is_call(at));
            if let Some(&at) = cheap {
                plan.push(self.instruction(waiting.remove(at).goal)?);
            } else if let Some((at, source)) = self.indexed(&wanted, &waiting) {
                let (head, literal) = wanted.remove(at);
                plan.push(self.matching(head, literal, source));
            } else if let Some(&at) = ready.first() {
                plan.push(self.instruction(waiting.remove(at).goal)?);
            } else if !wanted.is_empty() {
                let (head, literal) = wanted.remove(0);
                let source = self.keyed(literal);
                plan.push(self.matching(head, literal, source));
            } else {
                return waiting
                    .first()
                    .map_or(Ok(plan), |stuck| Err(self.unbound(stuck.goal)));
            }
        }
    }

    fn is_ready(&self, waiting: &[Waiting], at: usize, wanted: &[Wanted]) -> bool {
        let Waiting { goal, given } = &waiting[at];
        let (known, variables) = (
            |pattern: &Pattern| pattern.is_known(&self.bound),
            goal.variables(),
        );
        let all_known =
            |registers: &[usize]| registers.iter().all(|&register| self.bound[register]);
        // An earlier goal may be there to protect a later one, as `number(X)` does `X > 0`.
        let must_wait = |earlier: &Waiting| {
            [earlier.goal, goal]
                .iter()
                .any(|goal| matches!(goal.kind, GoalKind::Call(..)))
                && earlier
                    .goal
                    .variables()
                    .iter()
                    .any(|register| variables.contains(register))
        };
        // A negation is about the facts besides the heads, so those that could be mistaken come first.
        // If the body can make what it denies, it is tested anew for each whole match.
        let is_wanted = |goal: &Goal| {
            let GoalKind::Lookup(own) = &goal.kind else {
                return false;
            };
            let may_make = |goal: &Goal| match &goal.kind {
                GoalKind::Add(made) => made.relation == own.relation,
                other => matches!(other, GoalKind::Call(..) | GoalKind::Embed(..)),
            };
            let is_remade = self.production.body.iter().any(may_make);
            wanted
                .iter()
                .any(|(_, head)| is_remade || head.relation == own.relation)
        };
        !waiting[..at].iter().any(must_wait)
            && match &goal.kind {
                GoalKind::Unify(one, other) => known(one) || known(other),
                GoalKind::Is(_, sum) => known(&sum.written),
                GoalKind::Apart(one, other, _) => known(one) && known(other),
                GoalKind::Absent(goals) => all_known(given) && !goals.iter().any(is_wanted),
                GoalKind::All(..) => all_known(given) && wanted.is_empty(),
                GoalKind::Call(..) => all_known(given),
                _ => all_known(&variables),
            }
    }

    fn unbound(&self, goal: &Goal) -> Mistake {
        let mut free = goal
            .variables()
            .into_iter()
            .filter(|&register| !self.bound[register]);
        // The result of `is` lacks a value only because an operand does, and stands first.
        let name = free.next_back().map_or("a variable", |register| {
            &self.production.variables[register]
        });
        (
            goal.span.clone(),
            format!("{name} has no value here; facts are ground"),
        )
    }

    /// The first literal that an index can find from what is known.
    fn indexed(&mut self, wanted: &[Wanted], waiting: &[Waiting]) -> Option<(usize, Source)> {
        let is_key = |arg: &Pattern| self.is_key(arg);
        if let Some(at) = wanted
            .iter()
            .position(|(_, literal)| literal.args.iter().any(is_key))
        {
            return Some((at, self.keyed(wanted[at].1)));
        }
        let mut pairs =
            (0..wanted.len()).flat_map(|at| waiting.iter().map(move |waiting| (at, waiting.goal)));
        pairs.find_map(|(at, goal)| Some((at, self.around(wanted[at].1, goal)?)))
    }

    fn is_key(&self, arg: &Pattern) -> bool {
        !matches!(arg, Pattern::Constant(_)) && arg.is_known(&self.bound)
    }

    fn keyed(&mut self, literal: &Literal) -> Source {
        // Beside a variable, a constant narrows a key too little to be worth an index of its own.
        let has_variable = literal.args.iter().any(|arg| self.is_key(arg));
        let is_used = |arg: &Pattern| {
            if has_variable {
                self.is_key(arg)
            } else {
                arg.is_known(&self.bound)
            }
        };
        let (positions, key) = literal
            .args
            .iter()
            .cloned()
            .enumerate()
            .filter(|(_, arg)| is_used(arg))
            .unzip();
        Source::Keyed(
            self.indexes
                .by_value
                .insert_full(Key {
                    relation: literal.relation,
                    positions,
                })
                .0,
            key,
        )
    }

    /// If `goal` holds a shape made of the literal's arguments near a known one, the index of those.
    fn around(&mut self, literal: &Literal, goal: &Goal) -> Option<Source> {
        let GoalKind::Near(one, other, reach) = &goal.kind else {
            return None;
        };
        let (known, sought) = if one.is_known(&self.bound) {
            (one, other)
        } else {
            (other, one)
        };
        if !known.is_known(&self.bound) || !reach.written.is_known(&self.bound) {
            return None;
        }
        let position = |part: &Pattern| literal.args.iter().position(|arg| arg == part);
        let positions = match (position(sought), sought) {
            (Some(whole), _) => vec![whole],
            (None, Pattern::Compound(_, parts)) => {
                parts.iter().map(position).collect::<Option<_>>()?
            }
            _ => return None,
        };
        let (index, _) = self.indexes.by_place.insert_full(Key {
            relation: literal.relation,
            positions,
        });
        Some(Source::Around(index, known.clone(), reach.clone()))
    }

    fn matching(&mut self, head: Option<usize>, literal: &Literal, source: Source) -> Instruction {
        let args = literal
            .args
            .iter()
            .map(|arg| arg.binding(&mut self.bound))
            .collect();
        Instruction {
            action: Action::Match(head, Literal { args, ..*literal }, source),
            span: self.production.span.clone(),
        }
    }

    fn instruction(&mut self, goal: &'a Goal) -> Result<Instruction, Mistake> {
        let span = goal.span.clone();
        let bound = &mut self.bound;
        let action = match (&goal.kind, goal.kind.clone()) {
            (GoalKind::Absent(goals), _) => {
                let outer = bound.clone();
                let plan = self.order(Vec::new(), goals)?;
                self.bound = outer;
                Action::Absent(plan)
            }
            (GoalKind::All(item, goals, list), _) => {
                let outer = bound.clone();
                let mut plan = self.order(Vec::new(), goals)?;
                if !item.is_known(&self.bound) {
                    return Err((span, "a variable of the template gets no value".into()));
                }
                plan.push(Instruction {
                    action: Action::Gather(item.clone()),
                    span: span.clone(),
                });
                self.bound = outer;
                Action::All(plan, list.binding(&mut self.bound))
            }
            (_, GoalKind::Unify(one, other)) if one.is_known(bound) => {
                Action::Unify(other.binding(bound), one)
            }
            (_, GoalKind::Unify(one, other)) => Action::Unify(one.binding(bound), other),
            (_, GoalKind::Differ(one, other)) => Action::Differ(one, other),
            (_, GoalKind::Is(result, sum)) => Action::Is(result.binding(bound), sum),
            (_, GoalKind::Compare(holds, left, right)) => Action::Compare(holds, left, right),
            (_, GoalKind::Near(one, other, reach)) => Action::Near(one, other, reach),
            (_, GoalKind::Apart(one, other, gap)) => Action::Apart(one, other, gap.binding(bound)),
            (_, GoalKind::Add(literal)) => Action::Add(literal),
            (_, GoalKind::Embed(old, new)) => Action::Embed(old, new),
            (_, GoalKind::Call(call, mut outputs)) => {
                let (own, call) = (
                    call.variables(),
                    call.marked(&mut |register| !bound[register]),
                );
                outputs.retain(|&register| {
                    let is_used_elsewhere =
                        self.uses[register] > own.iter().filter(|&&at| at == register).count();
                    is_used_elsewhere && !std::mem::replace(&mut bound[register], true)
                });
                Action::Call(call, outputs)
            }
            (_, GoalKind::Lookup(_) | GoalKind::Absent(_) | GoalKind::All(..)) => {
                unreachable!("these are placed above")
            }
        };
        Ok(Instruction { action, span })
    }
}
