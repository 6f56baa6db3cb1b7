//! Sorts a clause's body into calls, inline goals and control, and finds which variables are live.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::TooLarge;
use crate::engine::builtins::{Action, Builtin, Deterministic, builtin, is_protected};
use crate::engine::code::{Orders, Scope, Types};
use crate::engine::database::system_meta_arguments;
use crate::engine::store::{Atom, Cell, Functor, Heap};

/// Compiling recurses once for each level of control, so the levels are bounded.
const DEEPEST_CONTROL: usize = 1024;

/// The number of a variable, or of a mark that a cut goes back to.
pub type Variable = usize;
pub type Variables = FixedBitSet;

/// The mark of the clause's own cut.
pub const CLAUSE_MARK: Variable = 0;

/// A goal that binds nothing, so that failing it is only a jump.
#[derive(Clone, Copy)]
pub enum Test {
    Type(Types),
    Compare(Orders),
    Identical(bool),
}

/// A goal that runs without a call.
#[derive(Clone, Copy)]
pub enum Inline {
    Unify,
    Is,
    Argument,
    Test(Test),
    Builtin(&'static Builtin, Deterministic),
}

pub enum Goal {
    Call((Functor, Scope), Vec<Cell>),
    Inline(Inline, Vec<Cell>),
    Mark(Variable),
    Cut(Variable),
    SoftCut(Variable),
    Fail,
    Delimiter,
    /// If-then-else on a condition of inline goals, which needs no choice point.
    Decide {
        condition: Vec<Step>,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    Either {
        first: Vec<Step>,
        second: Vec<Step>,
    },
}

pub struct Step {
    pub goal: Goal,
    /// The variables that this goal or a later one reads.
    pub before: Variables,
    /// The variables that a later goal reads.
    pub after: Variables,
    /// The variables that this goal reads.
    pub mentioned: Variables,
}

impl From<Goal> for Step {
    fn from(goal: Goal) -> Step {
        let none = Variables::new;
        Step {
            goal,
            before: none(),
            after: none(),
            mentioned: none(),
        }
    }
}

impl Step {
    pub fn is_inline(&self) -> bool {
        matches!(self.goal, Goal::Inline(..))
    }

    /// Whether the registers hold the same values after this step, however it is passed.
    pub fn keeps_registers(&self) -> bool {
        match &self.goal {
            Goal::Call(..) | Goal::Either { .. } => false,
            Goal::Decide {
                then, otherwise, ..
            } => then.iter().chain(otherwise).all(Step::keeps_registers),
            _ => true,
        }
    }
}

fn core_inline(functor: Functor) -> Option<Inline> {
    match (functor.name(), functor.arity()) {
        ("=", 2) => Some(Inline::Unify),
        ("is", 2) => Some(Inline::Is),
        ("==", 2) => Some(Inline::Test(Test::Identical(true))),
        ("\\==", 2) => Some(Inline::Test(Test::Identical(false))),
        (name, 1) => Types::tested_by(name).map(|types| Inline::Test(Test::Type(types))),
        (name, 2) => Orders::tested_by(name).map(|orders| Inline::Test(Test::Compare(orders))),
        _ => None,
    }
}

/// Whether the compiler itself is the only definition of this predicate.
pub fn is_inlined(functor: Functor) -> bool {
    functor.is_control()
        || core_inline(functor).is_some()
        || matches!(
            (functor.name(), functor.arity()),
            ("true" | "fail" | "!" | "$", 0) | ("once" | "$", 1)
        )
}

pub struct Analysis<'a> {
    pub image: &'a Heap,
    pub scope: Scope,
    numbers: FxHashMap<Cell, Variable>,
    pub variable_count: usize,
    /// The most arguments that any call has.
    pub widest_call: usize,
    /// The variables that the goals so far on this path have shown to be bound.
    bound: Vec<Cell>,
}

impl<'a> Analysis<'a> {
    pub fn new(image: &'a Heap, arity: usize, scope: Scope) -> Self {
        let mut numbers = FxHashMap::default();
        let subterms = image.cells[..=arity]
            .iter()
            .flat_map(|&root| image.subterms(root));
        for variable in subterms.filter(|cell| cell.is_variable()) {
            let next = CLAUSE_MARK + 1 + numbers.len();
            numbers.entry(variable).or_insert(next);
        }
        Self {
            image,
            scope,
            variable_count: numbers.len() + 1,
            numbers,
            widest_call: arity,
            bound: Vec::new(),
        }
    }

    /// The number of a resolved term, if it is a variable.
    pub fn variable(&self, term: Cell) -> Option<Variable> {
        term.is_variable().then(|| self.numbers[&term])
    }

    pub fn variables_in(&self, term: Cell) -> impl Iterator<Item = Variable> {
        self.image
            .subterms(term)
            .filter_map(|cell| self.variable(cell))
    }

    /// The steps of `body`, in which `!` cuts back to `mark`.
    pub fn steps(
        &mut self,
        body: Cell,
        mark: Variable,
        depth: usize,
    ) -> Result<Vec<Step>, TooLarge> {
        if depth > DEEPEST_CONTROL {
            return Err(TooLarge);
        }
        let mut steps = Vec::new();
        let (outer, mut pending) = (self.scope, vec![(self.scope, body)]);
        let bound = self.bound.len();
        while let Some((scope, goal)) = pending.pop() {
            let (module, plain) = self.image.strip_module(goal, scope.module());
            let is_qualified = plain != self.image.resolve(goal);
            self.scope = if is_qualified {
                Scope::Module(module)
            } else {
                scope
            };
            match self.image.args_of(plain, Functor::AND) {
                Some([first, rest]) => pending.extend([(self.scope, rest), (self.scope, first)]),
                None => steps.extend(self.goals(plain, mark, depth + 1)?),
            }
        }
        self.scope = outer;
        self.bound.truncate(bound);
        Ok(steps)
    }

    fn goals(&mut self, goal: Cell, mark: Variable, depth: usize) -> Result<Vec<Step>, TooLarge> {
        let image = self.image;
        let Some((functor, args)) = image.callable(goal) else {
            return Ok(vec![
                self.simple(Functor::new(Atom::CALL, 1), vec![goal]).into(),
            ]);
        };
        let args: Vec<_> = args.iter().map(|&arg| image.resolve(arg)).collect();
        let fail = || vec![Goal::Fail.into()];
        Ok(match (functor.name(), args.as_slice()) {
            ("true", []) => Vec::new(),
            ("fail", []) => fail(),
            ("!" | "$", []) => vec![Goal::Cut(mark).into()],
            ("$delimiter", []) if self.scope == Scope::System => vec![Goal::Delimiter.into()],
            ("\\+", &[goal]) => self.conditional(goal, Goal::Cut, fail(), Vec::new(), depth)?,
            ("once", &[goal]) => self.conditional(goal, Goal::Cut, Vec::new(), fail(), depth)?,
            ("$", &[goal]) => {
                let complain = Goal::Call((Functor::named("$failed", 1), Scope::System), args);
                self.widest_call = self.widest_call.max(1);
                self.conditional(goal, Goal::Cut, Vec::new(), vec![complain.into()], depth)?
            }
            ("->" | "*->", [_, _]) => self.alternatives(goal, fail(), mark, depth)?,
            (";", &[first, second]) => {
                let second = self.steps(second, mark, depth)?;
                self.alternatives(first, second, mark, depth)?
            }
            _ => vec![self.simple(functor, args).into()],
        })
    }

    fn simple(&mut self, functor: Functor, args: Vec<Cell>) -> Goal {
        if let Some(inline) = core_inline(functor) {
            if matches!(inline, Inline::Is | Inline::Test(Test::Compare(_))) {
                let parts = args.iter().flat_map(|&arg| self.image.subterms(arg));
                self.bound.extend(parts.filter(|part| part.is_variable()));
            }
            return Goal::Inline(inline, args);
        }
        if (functor.name(), args.len(), self.scope) == ("$arg", 3, Scope::System) {
            return Goal::Inline(Inline::Argument, args);
        }
        if (functor.name(), args.len()) == ("arg", 3) {
            // With its position given it has one answer at most, and needs no call.
            let is_given = !args[0].is_variable() || self.bound.contains(&args[0]);
            self.bound.push(args[0]);
            if is_given {
                return Goal::Inline(Inline::Argument, args);
            }
        }
        // A predicate has to be called if the program may redefine it, or if it must be told the module.
        if let Some(builtin) = builtin(functor)
            && let Action::Deterministic(run) = builtin.action
            && (self.scope == Scope::System || is_protected(functor))
            && (self.scope.module() == Atom::USER || system_meta_arguments(functor) == 0)
        {
            return Goal::Inline(Inline::Builtin(builtin, run), args);
        }
        self.widest_call = self.widest_call.max(args.len());
        Goal::Call((functor, self.scope), args)
    }

    fn alternatives(
        &mut self,
        first: Cell,
        second: Vec<Step>,
        mark: Variable,
        depth: usize,
    ) -> Result<Vec<Step>, TooLarge> {
        let (commit, parts): (fn(Variable) -> Goal, _) =
            match self.image.args_of(first, Functor::IF) {
                None => (Goal::SoftCut, self.image.args_of(first, Functor::SOFT_IF)),
                parts => (Goal::Cut, parts),
            };
        let Some([condition, then]) = parts else {
            let first = self.steps(first, mark, depth)?;
            return Ok(vec![Goal::Either { first, second }.into()]);
        };
        let then = self.steps(then, mark, depth)?;
        self.conditional(condition, commit, then, second, depth)
    }

    fn conditional(
        &mut self,
        condition: Cell,
        commit: fn(Variable) -> Goal,
        then: Vec<Step>,
        otherwise: Vec<Step>,
        depth: usize,
    ) -> Result<Vec<Step>, TooLarge> {
        let (outer, inner) = (self.variable_count, self.variable_count + 1);
        self.variable_count += 2;
        let condition = self.steps(condition, inner, depth)?;
        if condition.iter().all(Step::is_inline) {
            return Ok(vec![
                Goal::Decide {
                    condition,
                    then,
                    otherwise,
                }
                .into(),
            ]);
        }
        let mut first = vec![Goal::Mark(inner).into()];
        first.extend(
            condition
                .into_iter()
                .chain([commit(outer).into()])
                .chain(then),
        );
        Ok(vec![
            Goal::Mark(outer).into(),
            Goal::Either {
                first,
                second: otherwise,
            }
            .into(),
        ])
    }

    /// Fills in each step's live variables, given those live after the last. Returns those live
    /// before the first.
    pub fn find_live(&self, steps: &mut [Step], after: &Variables) -> Variables {
        let mut live = after.clone();
        for step in steps.iter_mut().rev() {
            step.after = live.clone();
            let mut mentioned = Variables::with_capacity(self.variable_count);
            let mut branch = |steps: &mut [Step], after: &Variables| {
                let before = self.find_live(steps, after);
                steps
                    .iter()
                    .for_each(|step| mentioned.union_with(&step.mentioned));
                before
            };
            match &mut step.goal {
                Goal::Call(_, args) | Goal::Inline(_, args) => {
                    mentioned.extend(args.iter().flat_map(|&arg| self.variables_in(arg)));
                }
                Goal::Cut(mark) | Goal::SoftCut(mark) => mentioned.insert(*mark),
                Goal::Mark(_) | Goal::Fail | Goal::Delimiter => {}
                Goal::Decide {
                    condition,
                    then,
                    otherwise,
                } => {
                    let either = &branch(then, &live) | &branch(otherwise, &live);
                    branch(condition, &either);
                }
                Goal::Either { first, second } => {
                    branch(first, &live);
                    branch(second, &live);
                }
            }
            live.union_with(&mentioned);
            step.mentioned = mentioned;
            step.before = live.clone();
        }
        live
    }
}
