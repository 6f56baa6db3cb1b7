//! Compiling branches, negations and comparisons.

use std::cmp::Ordering;

use super::{Binding, Compiler, Goal};
use crate::plan::goal::Pattern;
use crate::plan::step::{Action, Step};
use crate::plan::{Unplannable, Vocabulary};

impl<'a, V: Vocabulary> Compiler<'a, V> {
    pub(super) fn control(&mut self, goal: &Goal<'a>) -> Result<Action<V>, Unplannable> {
        let fail = Pattern::Compound("fail", Vec::new());
        let succeed = Pattern::Compound("true", Vec::new());
        let (name, args) = goal.pattern.functor().ok_or(Unplannable)?;
        match (name, args) {
            ("fail" | "false", []) => Ok(Action::Any(Vec::new())),
            ("\\+" | "not", [inner]) => {
                let before = self.bindings.clone();
                let negation = self.choice(goal, [inner, &fail, &succeed])?;
                self.bindings[..before.len()].copy_from_slice(&before);
                Ok(negation)
            }
            ("once", [inner]) => self.choice(goal, [inner, &succeed, &fail]),
            ("->", [condition, then]) => self.choice(goal, [condition, then, &fail]),
            (";", [left, right]) => match left.functor() {
                Some(("->", [condition, then])) => self.choice(goal, [condition, then, right]),
                _ => self
                    .branches(vec![vec![goal.part(left)], vec![goal.part(right)]])
                    .map(Action::Any),
            },
            ("at_least", [Pattern::Atomic(count), goals]) => {
                let count = count
                    .as_integer()
                    .and_then(|count| usize::try_from(count).ok())
                    .ok_or(Unplannable)?;
                let mut tries = Vec::new();
                for inner in goals.list_items()? {
                    tries.push(
                        self.branches(vec![vec![goal.part(inner)], Vec::new()])?
                            .swap_remove(0),
                    );
                }
                Ok(Action::AtLeast(count, tries))
            }
            ("=", [one, other]) => self.unification(one, other),
            ("<", [one, other]) => self.comparison(one, other, Ordering::is_lt),
            ("=<", [one, other]) => self.comparison(one, other, Ordering::is_le),
            (">", [one, other]) => self.comparison(one, other, Ordering::is_gt),
            (">=", [one, other]) => self.comparison(one, other, Ordering::is_ge),
            _ if self.has_no_inputs(args) => self.table(goal, name, args),
            _ => self
                .bodies(goal)
                .and_then(|bodies| self.branches(bodies))
                .map(Action::Any),
        }
    }

    pub(super) fn branches(
        &mut self,
        branches: Vec<Vec<Goal<'a>>>,
    ) -> Result<Vec<Vec<Step<V>>>, Unplannable> {
        let before = self.bindings.clone();
        let mut after = None;
        let mut compiled = Vec::new();
        for goals in branches {
            compiled.push(self.conjunction(goals)?);
            self.leave_branch(&before, &mut after);
        }
        self.bindings[..before.len()].copy_from_slice(&after.unwrap_or(before.clone()));
        Ok(compiled)
    }

    fn choice(
        &mut self,
        goal: &Goal<'a>,
        [condition, then, otherwise]: [&Pattern<'a>; 3],
    ) -> Result<Action<V>, Unplannable> {
        let before = self.bindings.clone();
        let mut after = None;
        let (condition, then) = (
            self.conjunction(vec![goal.part(condition)])?,
            self.conjunction(vec![goal.part(then)])?,
        );
        self.leave_branch(&before, &mut after);
        let never_ends = matches!(otherwise.functor(), Some(("fail", [])));
        let otherwise = self.conjunction(vec![goal.part(otherwise)])?;
        if !never_ends {
            self.leave_branch(&before, &mut after);
        }
        self.bindings[..before.len()].copy_from_slice(&after.unwrap_or(before.clone()));
        Ok(Action::Choose([condition, then, otherwise]))
    }

    /// Merges what a branch bound into `after`, and goes back to `before` for the next.
    fn leave_branch(&mut self, before: &[Binding], after: &mut Option<Vec<Binding>>) {
        let own = &mut self.bindings[..before.len()];
        for (merged, own) in after
            .get_or_insert_with(|| own.to_vec())
            .iter_mut()
            .zip(own.iter())
        {
            if merged != own {
                *merged = Binding::Unsure;
            }
        }
        own.copy_from_slice(before);
    }

    fn unification(&mut self, one: &Pattern, other: &Pattern) -> Result<Action<V>, Unplannable> {
        let (one, other) = (self.register(one)?, self.register(other)?);
        let (from, to) = if self.bindings[one] == Binding::Bound {
            (one, other)
        } else {
            (other, one)
        };
        match (
            self.bindings[from],
            std::mem::replace(&mut self.bindings[to], Binding::Bound),
        ) {
            (Binding::Bound, Binding::Bound) => Ok(Action::Same(from, to)),
            (Binding::Bound, _) => Ok(Action::Copy { from, to }),
            _ => Err(Unplannable),
        }
    }

    fn comparison(
        &mut self,
        one: &Pattern,
        other: &Pattern,
        accepts: fn(Ordering) -> bool,
    ) -> Result<Action<V>, Unplannable> {
        if !self.is_given(one) || !self.is_given(other) {
            return Err(Unplannable);
        }
        Ok(Action::Compare(
            self.register(one)?,
            self.register(other)?,
            accepts,
        ))
    }
}
