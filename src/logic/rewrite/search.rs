//! Runs a plan: finds the facts for its heads, and tests its goals.

use kurbo::Rect;
use smallvec::SmallVec;

use super::derivation::Halt;
use super::expression::Expression;
use super::grammar::INFERENCES;
use super::index::digest;
use super::parser::{Effect, Parser};
use super::pattern::{Pattern, register_name};
use super::plan::{Action, Compiled, Instruction, Source};
use super::production::Literal;
use super::shape::Shape;
use super::store::{FactId, NONE};
use super::{Value, Values};
use crate::logic::engine::{Answer, Number, Stop};
use crate::logic::syntax::{Span, Term};

pub const NO_SHAPE: &str = "p(X, Y), line(P, Q), box(P, Q), path(Points) or a list of points";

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
                    let gap = self
                        .shape(one, span, search)?
                        .gap_to(&self.shape(other, span, search)?);
                    gap <= self.length(reach, span, search)?
                }
                Action::Apart(one, other, pattern) => {
                    let gap = self
                        .shape(one, span, search)?
                        .gap_to(&self.shape(other, span, search)?);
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
        Shape::of(value, &self.values).ok_or_else(|| {
            let cause = format!(
                "{} has no place: it should be {NO_SHAPE}",
                self.values.term(value)
            );
            self.fault(span, search, &cause)
        })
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

    #[cold]
    fn calculate_in_prolog(
        &mut self,
        sum: &Expression,
        span: &Span,
        search: &Search,
    ) -> Result<Number, Box<Halt>> {
        let goal = Term::compound("is", [Term::variable("X"), self.term(&sum.written)]);
        let answers = self.ask(&goal, 1, span, search)?;
        let value = answers
            .first()
            .and_then(|answer| self.values.intern(answer.get("X")?));
        value
            .and_then(|value| self.values.as_number(value))
            .ok_or_else(|| self.fault(span, search, "this is no number"))
    }

    fn term(&self, pattern: &Pattern) -> Term {
        Term::build(|builder| pattern.build(&self.registers, &self.values, builder))
    }

    fn ask(
        &mut self,
        goal: &Term,
        most: usize,
        span: &Span,
        search: &Search,
    ) -> Result<Vec<Answer>, Box<Halt>> {
        self.passed += goal.root().subterms().count() as u64;
        let query = self
            .machine
            .solve_loaded(goal.root())
            .within(INFERENCES)
            .keeping_witnesses();
        let answers: Result<_, _> = query.take(most).collect();
        answers.map_err(|stop| match stop {
            Stop::Interrupted => Box::new(Halt::Interrupted),
            Stop::OutOfInferences => self.fault(span, search, "this goal does not end"),
            stop => self.fault(span, search, &stop.to_string()),
        })
    }

    /// Runs a goal on the machine. In a body, the constraints that its proof calls become facts.
    fn call(
        &mut self,
        goal: &Pattern,
        outputs: &[usize],
        span: &Span,
        rest: &[Instruction],
        search: &mut Search,
    ) -> Outcome {
        const MOST_ANSWERS: usize = 100_000;
        let can_fail = |next: &Instruction| {
            !matches!(
                next.action,
                Action::Fire | Action::Add(_) | Action::Embed(..)
            )
        };
        let most = if !outputs.is_empty() && rest.iter().any(can_fail) {
            MOST_ANSWERS
        } else {
            1
        };
        let goal = self.term(goal);
        self.in_body.set(search.in_body);
        let answers = self.ask(&goal, most, span, search)?;
        let (effects, count) = (self.effects.len(), answers.len());
        for answer in answers {
            for &register in outputs {
                let value = answer
                    .get(&register_name(register))
                    .and_then(|term| self.values.intern(term));
                let name = &search.rule.production.variables[register];
                self.registers[register] = value.ok_or_else(|| {
                    self.fault(
                        span,
                        search,
                        &format!("this goal leaves {name} without a ground value"),
                    )
                })?;
            }
            for called in answer.witnesses.iter().filter(|_| search.in_body) {
                if let Some(relation) = self.grammar.declarations.relation_of(called.root()) {
                    let args = Values::intern_all(&mut self.values, called.root().args());
                    let args = args.ok_or_else(|| {
                        self.fault(span, search, &format!("{called} is not ground"))
                    })?;
                    self.effects.push(Effect::Add(relation, args));
                }
            }
            if self.solve(rest, search)? {
                return Ok(true);
            }
            self.effects.truncate(effects);
        }
        match count {
            MOST_ANSWERS => Err(self.fault(
                span,
                search,
                &format!("this goal has over {MOST_ANSWERS} answers"),
            )),
            _ => Ok(false),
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
