//! The goals of a plan that need the Prolog machine.

use super::derivation::Halt;
use super::expression::Expression;
use super::firing::Effect;
use super::grammar::INFERENCES;
use super::parser::Parser;
use super::pattern::{Pattern, register_name};
use super::plan::{Action, Instruction};
use super::search::{Outcome, Search};
use crate::engine::{Answer, Number, Stop};
use crate::syntax::{Span, Term};

/// A goal's answers are all collected before the first is tried, so one that has no end of them must be stopped.
const MOST_ANSWERS: usize = 100_000;

impl Parser<'_> {
    #[cold]
    pub(super) fn calculate_in_prolog(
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
    pub(super) fn call(
        &mut self,
        goal: &Pattern,
        outputs: &[usize],
        span: &Span,
        rest: &[Instruction],
        search: &mut Search,
    ) -> Outcome {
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
            self.take(&answer, outputs, span, search)?;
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

    /// Puts an answer in the registers `outputs`, and in a body notes the constraints that its proof called.
    fn take(
        &mut self,
        answer: &Answer,
        outputs: &[usize],
        span: &Span,
        search: &Search,
    ) -> Result<(), Box<Halt>> {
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
                let args = self.values.intern_all(called.root().args());
                let args = args
                    .ok_or_else(|| self.fault(span, search, &format!("{called} is not ground")))?;
                self.effects.push(Effect::Add(relation, args));
            }
        }
        Ok(())
    }
}
