//! Unfolding a clause's goals and putting them in a cheap order.

mod control;

use super::goal::{Head, Pattern};
use super::step::{Action, Call, Plan, Register, Step};
use super::{Definitions, Mode, Unplannable, Vocabulary, sieve};
use crate::syntax::Term;

/// A test of this cost takes as long as a whole clause of usual ones.
const DEAR_TEST: u32 = 200;

/// Unfolding more goals than this for one clause means that a predicate is recursive.
const MOST_GOALS: usize = 2_000;
const DEEPEST_CALL: usize = 24;
/// A call with more subterms than this is not unfolded. Each unfolding may multiply them.
const LARGEST_CALL: usize = 2_000;

impl<V: Vocabulary> Plan<V> {
    /// Compiles `clause`, which must give a value to each variable of its head.
    pub fn compile(clause: &Term, definitions: &Definitions) -> Result<Self, Unplannable> {
        let mut compiler = Compiler::new(definitions, clause.variables().len());
        let (head, body) = clause.root().head_and_body();
        let goals = body.into_iter().enumerate().map(|(literal, goal)| {
            Ok(Goal {
                pattern: Pattern::of(goal, &mut Pattern::Variable)?,
                literal,
                depth: 0,
            })
        });
        let mut steps = compiler.conjunction(goals.collect::<Result<_, _>>()?)?;
        sieve::insert(&mut steps);
        compiler.finish(steps, &Pattern::of(head, &mut Pattern::Variable)?)
    }
}

#[derive(Clone)]
struct Goal<'a> {
    pattern: Pattern<'a>,
    literal: usize,
    /// How many calls it was unfolded from.
    depth: usize,
}

impl<'a> Goal<'a> {
    fn part(&self, pattern: &Pattern<'a>) -> Self {
        Self {
            pattern: pattern.clone(),
            ..*self
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Free,
    Bound,
    /// Bound on some branches only, so no later goal may use it.
    Unsure,
}

struct Compiler<'a, V: Vocabulary> {
    definitions: &'a Definitions,
    registers: Vec<V::Value>,
    bindings: Vec<Binding>,
    goals_left: usize,
}

type Steps<V> = Result<Vec<Step<V>>, Unplannable>;

impl<'a, V: Vocabulary> Compiler<'a, V> {
    fn new(definitions: &'a Definitions, variables: usize) -> Self {
        let (registers, bindings) = (
            vec![V::Value::default(); variables],
            vec![Binding::Free; variables],
        );
        Self {
            definitions,
            registers,
            bindings,
            goals_left: MOST_GOALS,
        }
    }

    fn finish(self, steps: Vec<Step<V>>, head: &Pattern) -> Result<Plan<V>, Unplannable> {
        self.is_given(head)
            .then_some(Plan {
                steps,
                registers: self.registers,
            })
            .ok_or(Unplannable)
    }

    fn is_given(&self, pattern: &Pattern) -> bool {
        pattern.all_variables(&|register| self.bindings[register] == Binding::Bound)
    }

    fn allocate(&mut self, constant: Option<V::Value>) -> Register {
        self.registers.push(constant.unwrap_or_default());
        self.bindings.push(if constant.is_some() {
            Binding::Bound
        } else {
            Binding::Free
        });
        self.registers.len() - 1
    }

    fn register(&mut self, leaf: &Pattern) -> Result<Register, Unplannable> {
        match leaf {
            Pattern::Variable(register) => Ok(*register),
            Pattern::Atomic(term) => {
                Ok(self.allocate(Some(V::constant(*term).ok_or(Unplannable)?)))
            }
            Pattern::Compound(..) => Err(Unplannable),
        }
    }

    /// The modes of a goal, if the vocabulary answers it. A user's definition wins.
    fn modes(&self, goal: &Goal) -> Vec<Mode<V::Operation>> {
        let own = goal
            .pattern
            .functor()
            .filter(|(name, args)| self.definitions.clauses(name, args.len()).is_none());
        own.map(|(name, args)| V::modes(name, args.len()))
            .unwrap_or_default()
    }

    fn conjunction(&mut self, goals: Vec<Goal<'a>>) -> Steps<V> {
        let mut agenda: Vec<_> = goals
            .into_iter()
            .map(|goal| (self.modes(&goal), goal))
            .collect();
        let mut steps = Vec::new();
        while !agenda.is_empty() {
            self.goals_left = self.goals_left.checked_sub(1).ok_or(Unplannable)?;
            let (next, mode) = self.choose(&agenda)?;
            let (_, goal) = agenda.remove(next);
            if goal.depth > DEEPEST_CALL
                || !goal
                    .pattern
                    .all_variables(&|at| self.bindings[at] != Binding::Unsure)
            {
                return Err(Unplannable);
            }
            let action = match mode {
                Some(mode) => Action::Call(self.call(&goal, mode)?),
                None => match self.in_line(&goal)? {
                    Some(goals) => {
                        let goals: Vec<_> = goals
                            .into_iter()
                            .map(|goal| (self.modes(&goal), goal))
                            .collect();
                        agenda.splice(next..next, goals);
                        continue;
                    }
                    None => self.control(&goal)?,
                },
            };
            steps.push(Step {
                action,
                literal: goal.literal,
            });
        }
        Ok(steps)
    }

    /// Tests run first, the cheapest foremost; then what names one thing; last what lists many.
    #[expect(
        clippy::type_complexity,
        reason = "the agenda is private to `conjunction`"
    )]
    fn choose(
        &self,
        agenda: &[(Vec<Mode<V::Operation>>, Goal)],
    ) -> Result<(usize, Option<Mode<V::Operation>>), Unplannable> {
        let mut choices = Vec::new();
        for (index, (modes, goal)) in agenda.iter().enumerate() {
            let args = goal.pattern.functor().ok_or(Unplannable)?.1;
            let is_test = self.is_given(&goal.pattern);
            if modes.is_empty() {
                // What such a goal means may depend on what is bound, so nothing moves across it.
                if index == 0 || is_test {
                    return Ok((index, None));
                }
                break;
            }
            if let Some(mode) = Mode::best(modes, |at| self.is_given(&args[at])) {
                let rank = match (is_test, mode.enumerates) {
                    // The constructors lead to cheap tests, which may spare a dear one.
                    (true, _) if mode.cost >= DEAR_TEST => (1, mode.cost),
                    (true, _) => (0, mode.cost),
                    (false, false) => (1, 0),
                    (false, true) if mode.pattern.contains('+') => (2, mode.cost),
                    // Nothing ties it to the goals before, so the writer knows best where to start.
                    (false, true) => (3, 0),
                };
                choices.push((rank, index, *mode));
            }
        }
        let best = choices
            .into_iter()
            .min_by_key(|&(rank, index, _)| (rank, index));
        best.map(|(_, index, mode)| (index, Some(mode)))
            .ok_or(Unplannable)
    }

    fn call(&mut self, goal: &Goal, mode: Mode<V::Operation>) -> Result<Call<V>, Unplannable> {
        let mut call = Call {
            operation: mode.operation,
            inputs: Vec::new(),
            outputs: Vec::new(),
            arguments: Vec::new(),
            enumerates: mode.enumerates,
        };
        for (arg, sign) in goal
            .pattern
            .functor()
            .ok_or(Unplannable)?
            .1
            .iter()
            .zip(mode.pattern.chars())
        {
            let mut leaves = Vec::new();
            if sign == '+' {
                arg.leaves(&mut leaves)
            } else {
                leaves.push(arg)
            }
            for leaf in leaves {
                let register = self.register(leaf)?;
                call.arguments.push(register);
                if sign == '+' {
                    call.inputs.push(register);
                } else {
                    let before = std::mem::replace(&mut self.bindings[register], Binding::Bound);
                    call.outputs.push((register, before == Binding::Bound));
                }
            }
        }
        Ok(call)
    }

    /// The goals that can simply stand in the place of `goal`, if it has no branches.
    fn in_line(&mut self, goal: &Goal<'a>) -> Result<Option<Vec<Goal<'a>>>, Unplannable> {
        let (name, args) = goal.pattern.functor().ok_or(Unplannable)?;
        Ok(match (name, args) {
            ("true", []) => Some(Vec::new()),
            (",", parts @ [_, _]) => Some(parts.iter().map(|part| goal.part(part)).collect()),
            ("at_least", [_, _]) => None,
            _ if self.definitions.clauses(name, args.len()).is_none()
                || self.has_no_inputs(args) =>
            {
                None
            }
            _ => <[_; 1]>::try_from(self.bodies(goal)?)
                .ok()
                .map(|[body]| body),
        })
    }

    /// Whether `args` are distinct free variables.
    fn has_no_inputs(&self, args: &[Pattern]) -> bool {
        let mut seen = Vec::new();
        !args.is_empty()
            && args.iter().all(|arg| match *arg {
                Pattern::Variable(register)
                    if self.bindings[register] == Binding::Free && !seen.contains(&register) =>
                {
                    seen.push(register);
                    true
                }
                _ => false,
            })
    }

    /// The body of each clause whose head may match `goal`.
    fn bodies(&mut self, goal: &Goal<'a>) -> Result<Vec<Vec<Goal<'a>>>, Unplannable> {
        let (name, args) = goal.pattern.functor().ok_or(Unplannable)?;
        if goal.pattern.size() > LARGEST_CALL {
            return Err(Unplannable);
        }
        let mut bodies = Vec::new();
        for clause in self
            .definitions
            .clauses_for(name, args)
            .ok_or(Unplannable)?
        {
            let (own, body) = clause.root().head_and_body();
            let mut head = Head {
                variables: vec![None; clause.variables().len()],
                equations: Vec::new(),
            };
            if !own
                .args()
                .zip(args)
                .all(|(own, given)| head.matches(own, given))
            {
                continue;
            }
            let mut variable = |index: usize| {
                head.variables[index]
                    .get_or_insert_with(|| Pattern::Variable(self.allocate(None)))
                    .clone()
            };
            let mut patterns = Vec::new();
            for (given, own) in head.equations {
                patterns.push(Pattern::Compound(
                    "=",
                    vec![given, Pattern::of(own, &mut variable)?],
                ));
            }
            for term in body {
                patterns.push(Pattern::of(term, &mut variable)?);
            }
            bodies.push(
                patterns
                    .into_iter()
                    .map(|pattern| Goal {
                        pattern,
                        literal: goal.literal,
                        depth: goal.depth + 1,
                    })
                    .collect(),
            );
        }
        Ok(bodies)
    }

    fn table(
        &mut self,
        goal: &Goal<'a>,
        name: &'a str,
        args: &[Pattern<'a>],
    ) -> Result<Action<V>, Unplannable> {
        let mut inner = Self {
            goals_left: self.goals_left,
            ..Self::new(self.definitions, args.len())
        };
        let open = Pattern::Compound(name, (0..args.len()).map(Pattern::Variable).collect());
        let bodies = inner.bodies(&goal.part(&open))?;
        let action = Action::Any(inner.branches(bodies)?);
        self.goals_left = inner.goals_left;
        let plan = inner.finish(
            vec![Step {
                action,
                literal: goal.literal,
            }],
            &open,
        )?;
        let outputs = args
            .iter()
            .map(|arg| self.register(arg))
            .collect::<Result<Vec<_>, _>>()?;
        outputs
            .iter()
            .for_each(|&output| self.bindings[output] = Binding::Bound);
        Ok(Action::Table {
            name: format!("{name}/{}", args.len()),
            plan,
            outputs,
        })
    }
}
