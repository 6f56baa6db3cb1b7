//! Runs a plan: finds the facts for its heads, and tests its goals.

use kurbo::Rect;
use smallvec::SmallVec;

use super::Value;
use super::derivation::Halt;
use super::expression::Expression;
use super::firing::Effect;
use super::index::digest;
use super::parser::Parser;
use super::pattern::Pattern;
use super::plan::{Action, Compiled, Instruction, Source};
use super::production::Literal;
use super::shape::{Shape, no_place};
use super::store::{FactId, NONE};
use crate::engine::Number;
use crate::syntax::Span;

/// Whether to stop looking: the instructions held, or the match so far has lost a fact.
pub type Outcome = Result<bool, Box<Halt>>;

/// The facts for the heads of a production. One that is not chosen yet is [`NONE`].
pub type Chosen = SmallVec<[FactId; 6]>;

/// One fact's turn in one production.
pub struct Search<'g> {
    pub rule: &'g Compiled,
    pub production: usize,
    /// The head that the fact fills. The other heads take older facts, so each match is met once.
    pub active: usize,
    pub chosen: Chosen,
    pub in_body: bool,
    /// The facts that the lookups of a negation have found so far. `None` outside one.
    pub blockers: Option<SmallVec<[FactId; 4]>>,
}

impl Parser<'_> {
    pub(super) fn solve(&mut self, plan: &[Instruction], search: &mut Search) -> Outcome {
        for (at, Instruction { action, span }) in plan.iter().enumerate() {
            let rest = &plan[at + 1..];
            let holds = match action {
                Action::Match(head, literal, source) => {
                    return self.choose(*head, literal, source, rest, search);
                }
                Action::Call(goal, outputs) => return self.call(goal, outputs, span, rest, search),
                Action::Fire => return self.fire(search),
                Action::Unify(pattern, known) => {
                    let value = self.value(known);
                    self.matches(pattern, value)
                }
                Action::Differ(one, other) => self.value(one) != self.value(other),
                Action::Is(pattern, sum) => {
                    let number = self.calculate(sum, span, search)?;
                    let value = self.values.number(number);
                    self.matches(pattern, value)
                }
                Action::Compare(holds, left, right) => {
                    let left = self.calculate(left, span, search)?;
                    left.compare(&self.calculate(right, span, search)?)
                        .is_some_and(holds)
                }
                Action::Near(one, other, reach) => {
                    let gap = self.gap([one, other], span, search)?;
                    gap <= self.length(reach, span, search)?
                }
                Action::Apart(one, other, pattern) => {
                    let gap = self.gap([one, other], span, search)?;
                    let value = self.values.float(gap);
                    self.matches(pattern, value)
                }
                Action::Absent(inner) => {
                    search.blockers = Some(SmallVec::new());
                    let is_blocked = self.solve(inner, search)?;
                    for blocker in search.blockers.take().into_iter().flatten() {
                        self.retry_without(blocker, search);
                    }
                    !is_blocked
                }
                Action::All(inner, pattern) => {
                    self.gathered.clear();
                    self.solve(inner, search)?;
                    let list = self.values.list(&self.gathered);
                    self.matches(pattern, list)
                }
                Action::Gather(item) => {
                    let value = self.value(item);
                    self.gathered.push(value);
                    false
                }
                Action::Add(Literal { relation, args }) => {
                    let args = args.iter().map(|arg| self.value(arg)).collect();
                    self.effects.push(Effect::Add(*relation, args));
                    true
                }
                Action::Embed(old, new) => {
                    let effect = Effect::Embed(self.value(old), self.value(new));
                    self.effects.push(effect);
                    true
                }
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn value(&mut self, pattern: &Pattern) -> Value {
        pattern.value(&self.registers, &mut self.values)
    }

    fn matches(&mut self, pattern: &Pattern, value: Value) -> bool {
        pattern.matches(value, &mut self.registers, &self.values)
    }

    fn choose(
        &mut self,
        head: Option<usize>,
        literal: &Literal,
        source: &Source,
        rest: &[Instruction],
        search: &mut Search,
    ) -> Outcome {
        if let Some(given) = head
            .map(|head| search.chosen[head])
            .filter(|given| given.0 != NONE)
        {
            return Ok(self.fits(literal, given) && self.solve(rest, search)?);
        }
        let newest = if head.is_some() {
            search.chosen[search.active]
        } else {
            FactId(NONE)
        };
        match source {
            Source::Active => unreachable!("the active fact is always given"),
            Source::Keyed(index, key) => {
                let key = digest(key.iter().map(|part| self.value(part)));
                let Some(mut cursor) = self.by_value[*index].open(key, &mut self.store) else {
                    return Ok(false);
                };
                while let Some(fact) =
                    self.by_value[*index].next(&mut cursor, newest, &mut self.store)
                {
                    if self.attempt(head, literal, fact, rest, search)? {
                        return Ok(true);
                    }
                }
            }
            Source::Around(index, known, reach) => {
                let span = &search.rule.production.span;
                let reach = self.length(reach, span, search)?;
                let area: Rect = self
                    .shape(known, span, search)?
                    .bounds()
                    .inflate(reach, reach);
                let near = self.by_place[*index].touching(area, &self.store, &self.values);
                for fact in near.into_iter().take_while(|&fact| fact < newest) {
                    if self.attempt(head, literal, fact, rest, search)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    #[inline]
    fn fits(&mut self, literal: &Literal, fact: FactId) -> bool {
        self.store.is_alive(fact)
            && Pattern::all_match(
                &literal.args,
                self.store.args(fact),
                &mut self.registers,
                &self.values,
            )
    }

    /// Goes on with `fact` for a literal, if it fits.
    fn attempt(
        &mut self,
        head: Option<usize>,
        literal: &Literal,
        fact: FactId,
        rest: &[Instruction],
        search: &mut Search,
    ) -> Outcome {
        // Only `findall` sees the facts of the heads again.
        let is_taken =
            (head.is_some() || search.blockers.is_some()) && search.chosen.contains(&fact);
        if is_taken || !self.fits(literal, fact) {
            return Ok(false);
        }
        let Some(head) = head else {
            let holds = self.solve(rest, search)?;
            search
                .blockers
                .iter_mut()
                .filter(|_| holds)
                .for_each(|blockers| blockers.push(fact));
            return Ok(holds);
        };
        search.chosen[head] = fact;
        let has_fired = self.solve(rest, search)?;
        search.chosen[head] = FactId(NONE);
        Ok(has_fired
            && search
                .chosen
                .iter()
                .any(|&fact| fact.0 != NONE && !self.store.is_alive(fact)))
    }

    fn shape(
        &mut self,
        pattern: &Pattern,
        span: &Span,
        search: &Search,
    ) -> Result<Shape, Box<Halt>> {
        let value = self.value(pattern);
        Shape::of(value, &self.values)
            .ok_or_else(|| self.fault(span, search, &no_place(self.values.term(value))))
    }

    fn gap(
        &mut self,
        [one, other]: [&Pattern; 2],
        span: &Span,
        search: &Search,
    ) -> Result<f64, Box<Halt>> {
        Ok(self
            .shape(one, span, search)?
            .gap_to(&self.shape(other, span, search)?))
    }

    fn length(&mut self, sum: &Expression, span: &Span, search: &Search) -> Result<f64, Box<Halt>> {
        Ok(self
            .calculate(sum, span, search)?
            .to_float()
            .unwrap_or(f64::INFINITY))
    }

    #[inline]
    fn calculate(
        &mut self,
        sum: &Expression,
        span: &Span,
        search: &Search,
    ) -> Result<Number, Box<Halt>> {
        match sum.value(&self.registers, &self.values) {
            Some(number) => Ok(number),
            None => self.calculate_in_prolog(sum, span, search),
        }
    }

    pub(super) fn fault(&self, span: &Span, search: &Search, cause: &str) -> Box<Halt> {
        let production = &search.rule.production;
        let cause = format!("in the production {}: {cause}", production.name);
        Box::new(Halt::Mistake(self.grammar.error(
            production.source,
            span.clone(),
            cause,
        )))
    }
}
