//! A body compiled to nested index lookups, and run on one example at a time.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::coverage::Verdict;
use super::literal::{Arg, Body, Literal, first, members, set_of};
use super::relations::{Access, Answers, RelationId, Relations, ValueSet};
use super::solver::Ending;
use super::value::{Tuple, Value};
use crate::syntax::{Term, TermBuilder, variable_name};

/// What follows a lookup with this many rows is remembered, since many examples may reach it.
const MANY_ROWS: u32 = 8;
const FIRST_MEMORIES: usize = 56;

/// A join of tables always ends, so it has no budget. It looks for a stop after this many rows.
const ROWS_BETWEEN_LOOKS: u64 = 1 << 16;

/// Whether a search is to hear again of values that several solutions share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Wanted,
    Skipped,
}

#[derive(Clone, Copy)]
enum Output {
    Bind(u16),
    Compare(u16),
}

struct Step {
    relation: RelationId,
    access: Access,
    inputs: SmallVec<[u16; 8]>,
    outputs: SmallVec<[Output; 4]>,
    /// The earlier steps that bind what this one reads.
    sources: u64,
    /// The registers that are bound before this step.
    given: u64,
    /// The registers that this step or a later one reads.
    read: u64,
}

/// Why a run did not go on to the next row.
#[derive(Clone, Copy)]
enum Exit {
    /// No other row of any step but these can help.
    FailedBecauseOf(u64),
    Done(Verdict),
    /// A call has answers that are no rows of values.
    NeedsSolver,
}

/// A compiled body.
pub struct Join<'a> {
    body: Body<'a>,
    head_arity: usize,
    steps: Vec<Step>,
    /// What each register holds. The head's variables come first.
    contents: SmallVec<[Arg; 16]>,
    registers: SmallVec<[Value; 16]>,
    /// By register, the step that binds it, as a set.
    binders: SmallVec<[u64; 16]>,
    has_budget: bool,
    /// No two examples agree on the variables that are read, so no whole result is worth remembering.
    pub are_distinct: bool,
    memory: Memory,
}

/// How the steps from a position on ended, by the at most two registers that they depend on.
type Memory = FxHashMap<(usize, [Value; 2]), Exit>;

/// The last member stands for all higher registers, and is never part of a remembered key.
fn register_set(register: usize) -> u64 {
    1 << register.min(63)
}

/// The body in the order in which to run it, given that all the head's variables are bound.
///
/// Only tables are reordered, since a rule may loop, throw or answer otherwise when called sooner.
pub fn best_order<'a>(relations: &Relations, body: &[&'a Literal], head_arity: usize) -> Body<'a> {
    if body.len() < 2 || !relations.are_tables(body) {
        return body.into();
    }
    let mut ordered = Body::new();
    let mut left = first(body.len());
    let mut bound = SmallVec::<[u64; 12]>::new();
    let is_given =
        |arg: &Arg| !matches!(*arg, Arg::Variable(number) if number as usize >= head_arity);
    bound.extend(
        body.iter()
            .map(|literal| set_of(literal.args.iter().map(is_given))),
    );
    let growth = |position: usize, bound: u64| {
        let literal = body[position];
        let answers = relations.expected_answers(literal.relation, bound);
        // A test never multiplies the work. A lookup is assumed to find something.
        let is_test = bound == first(literal.args.len());
        if is_test {
            answers.min(1.0) - 1.0
        } else {
            answers
        }
    };
    let mut growths: SmallVec<[f64; 12]> = members(left)
        .map(|position| growth(position, bound[position]))
        .collect();
    while let Some(next) =
        members(left).min_by(|&one, &other| growths[one].total_cmp(&growths[other]))
    {
        left &= !(1 << next);
        ordered.push(body[next]);
        for column in members(first(body[next].args.len()) & !bound[next]) {
            let new = body[next].args[column];
            for other in members(left) {
                let columns = set_of(body[other].args.iter().map(|&arg| arg == new));
                if columns != 0 {
                    bound[other] |= columns;
                    growths[other] = growth(other, bound[other]);
                }
            }
        }
    }
    ordered
}

impl<'a> Join<'a> {
    pub fn new(relations: &mut Relations, body: &[&'a Literal], head_arity: usize) -> Self {
        let mut join = Self {
            body: best_order(relations, body, head_arity),
            head_arity,
            steps: Vec::with_capacity(body.len()),
            contents: (0..head_arity as u32).map(Arg::Variable).collect(),
            registers: SmallVec::from_elem(Value::default(), head_arity),
            binders: SmallVec::from_elem(0, head_arity),
            has_budget: !relations.are_tables(body),
            are_distinct: false,
            memory: Memory::default(),
        };
        let binders = &mut join.binders;
        for (position, literal) in join.body.iter().enumerate() {
            let (mut inputs, mut outputs) = (SmallVec::new(), SmallVec::new());
            let (mut bound, mut sources, mut read) = (0, 0, 0);
            let given = match join.contents.len() {
                count @ ..64 => first(count),
                _ => u64::MAX,
            };
            for (column, &arg) in literal.args.iter().enumerate() {
                let known = join.contents.iter().position(|&content| content == arg);
                let register = known.unwrap_or(join.contents.len());
                if known.is_none() {
                    let (value, binder) = match arg {
                        Arg::Constant(value) => (value, 0),
                        Arg::Variable(_) => (Value::default(), 1 << position),
                    };
                    join.contents.push(arg);
                    join.registers.push(value);
                    binders.push(binder);
                }
                if binders[register] != 1 << position {
                    inputs.push(register as u16);
                    bound |= 1 << column;
                    sources |= binders[register];
                    read |= if matches!(arg, Arg::Variable(_)) {
                        register_set(register)
                    } else {
                        0
                    };
                } else if known.is_none() {
                    outputs.push(Output::Bind(register as u16));
                } else {
                    outputs.push(Output::Compare(register as u16));
                }
            }
            let access = relations.access(literal.relation, bound);
            join.steps.push(Step {
                relation: literal.relation,
                access,
                inputs,
                outputs,
                sources,
                given,
                read,
            });
        }
        let mut later = 0;
        for step in join.steps.iter_mut().rev() {
            later |= step.read;
            step.read = later;
        }
        join
    }

    /// The head's variables that the body reads.
    pub fn head_variables(&self) -> u64 {
        let variables = self.body.iter().flat_map(|literal| literal.variables());
        let of_head = variables.filter(|&variable| (variable as usize) < self.head_arity);
        of_head.fold(0, |set, variable| set | 1 << variable)
    }

    /// Whether the body holds when the head's variables are `example`.
    #[inline]
    pub fn test(&mut self, relations: &mut Relations, example: &[Value]) -> Verdict {
        self.run(relations, example, [0; 2], &mut |_, _| true)
            .unwrap_or_else(|| self.ask_solver(relations, example))
    }

    /// Looks for a solution whose values of `wanted` satisfy `accept`. Gives `None` if the
    /// solutions cannot be listed as values. It may skip values that `accept` has refused before,
    /// so one join serves only one search.
    pub fn find(
        &mut self,
        relations: &mut Relations,
        example: &[Value],
        wanted: &[Arg],
        repeats: Repeats,
        mut accept: impl FnMut(&mut Relations, &[Value]) -> bool,
    ) -> Option<Verdict> {
        let register = |arg: &Arg| self.contents.iter().position(|content| content == arg);
        let wanted: SmallVec<[usize; 6]> = wanted.iter().map(register).collect::<Option<_>>()?;
        let watched = wanted
            .iter()
            .fold(0, |set, &register| set | register_set(register));
        let culprits = match repeats {
            Repeats::Wanted => u64::MAX,
            Repeats::Skipped => wanted
                .iter()
                .fold(0, |set, &register| set | self.binders[register]),
        };
        self.run(
            relations,
            example,
            [watched, culprits],
            &mut |relations, registers| {
                let values: Tuple = wanted.iter().map(|&register| registers[register]).collect();
                accept(relations, &values)
            },
        )
    }

    #[inline]
    fn run(
        &mut self,
        relations: &mut Relations,
        example: &[Value],
        [watched, culprits]: [u64; 2],
        accept: &mut impl FnMut(&mut Relations, &[Value]) -> bool,
    ) -> Option<Verdict> {
        for (register, &value) in self.registers.iter_mut().zip(example) {
            *register = value;
        }
        let mut run = Run {
            steps: &self.steps,
            registers: &mut self.registers,
            allowance: if self.has_budget {
                relations.solver.inferences
            } else {
                ROWS_BETWEEN_LOOKS
            },
            has_budget: self.has_budget,
            are_distinct: self.are_distinct,
            watched,
            culprits,
            memory: &mut self.memory,
            relations,
            accept,
        };
        match run.from(0) {
            Exit::FailedBecauseOf(_) => Some(Verdict::Failed),
            Exit::Done(verdict) => Some(verdict),
            Exit::NeedsSolver => None,
        }
    }

    #[cold]
    fn ask_solver(&self, relations: &mut Relations, example: &[Value]) -> Verdict {
        let goal = Term::build(|builder| {
            let mut variable =
                |builder: &mut TermBuilder, number: u32| match example.get(number as usize) {
                    Some(&value) => relations.values.build(builder, value),
                    None => builder.variable(&variable_name(number as usize)),
                };
            let goal = |literal: &&Literal| relations.goal(builder, literal, &mut variable);
            let goals: Vec<_> = self.body.iter().map(goal).collect();
            let end = builder.atom("true");
            builder.chain(",", &goals, end)
        });
        relations.solver.prove(&goal)
    }
}

struct Run<'a, Accept> {
    steps: &'a [Step],
    registers: &'a mut [Value],
    relations: &'a mut Relations,
    allowance: u64,
    has_budget: bool,
    are_distinct: bool,
    /// The registers that `accept` reads, and the steps that could change its mind.
    watched: u64,
    culprits: u64,
    memory: &'a mut Memory,
    accept: &'a mut Accept,
}

impl<Accept: FnMut(&mut Relations, &[Value]) -> bool> Run<'_, Accept> {
    fn from(&mut self, position: usize) -> Exit {
        let Some(step) = self.steps.get(position) else {
            return match (self.accept)(self.relations, self.registers) {
                true => Exit::Done(Verdict::Covered),
                false => Exit::FailedBecauseOf(self.culprits),
            };
        };
        let value = |&register: &u16| self.registers[usize::from(register)];
        let answers = match step.inputs.as_slice() {
            [one] => self.relations.call(step.access, &[value(one)]),
            [one, other] => self
                .relations
                .call(step.access, &[value(one), value(other)]),
            [one, other, third] => self
                .relations
                .call(step.access, &[value(one), value(other), value(third)]),
            inputs => self
                .relations
                .call(step.access, &inputs.iter().map(value).collect::<Tuple>()),
        };
        let depends = (step.read | self.watched) & step.given;
        if answers.count < MANY_ROWS
            || position == 0 && self.are_distinct
            || depends.count_ones() > 2
            || depends >= register_set(usize::MAX)
        {
            return self.each_row(position, answers);
        }
        let mut key = (position, [Value::default(); 2]);
        key.1
            .iter_mut()
            .zip(members(depends))
            .for_each(|(value, register)| *value = self.registers[register]);
        if let Some(&exit) = self.memory.get(&key) {
            return exit;
        }
        let exit = self.each_row(position, answers);
        if matches!(
            exit,
            Exit::FailedBecauseOf(_) | Exit::Done(Verdict::Covered)
        ) {
            if self.memory.is_empty() {
                self.memory.reserve(FIRST_MEMORIES);
            }
            self.memory.insert(key, exit);
        }
        exit
    }

    #[inline(always)]
    fn may_take_row(&mut self) -> bool {
        if self.allowance == 0 {
            if self.has_budget || self.relations.solver.is_stopped() {
                return false;
            }
            self.allowance = ROWS_BETWEEN_LOOKS;
        }
        self.allowance -= 1;
        true
    }

    /// Like [`Run::each_row`], but the tests that follow are made of all the values at once.
    #[inline(never)]
    fn each_sifted(&mut self, position: usize, register: u16, answers: Answers) -> Exit {
        let mut values = ValueSet::from_slice(self.relations.set(answers));
        let (mut next, mut culprits) = (position + 1, self.steps[position].sources);
        while let Some(test) = self.steps.get(next).filter(|step| step.outputs.is_empty()) {
            let columns = set_of(test.inputs.iter().map(|&input| input == register));
            if columns.count_ones() != 1 {
                break;
            }
            let given = first(test.inputs.len()) & !columns;
            let value = |column: usize| self.registers[usize::from(test.inputs[column])];
            let access = self.relations.access(test.relation, given);
            let passing = match given.count_ones() {
                1 => self
                    .relations
                    .call(access, &[value(given.trailing_zeros() as usize)]),
                _ => self
                    .relations
                    .call(access, &members(given).map(value).collect::<Tuple>()),
            };
            self.relations.intersect(passing, &mut values);
            culprits |= test.sources;
            next += 1;
        }
        for (word, &Value(bits)) in values.iter().enumerate() {
            for bit in members(bits.into()) {
                if !self.may_take_row() {
                    return Exit::Done(Verdict::OutOfSteps);
                }
                self.registers[usize::from(register)] = Value((32 * word + bit) as u32);
                match self.from(next) {
                    Exit::FailedBecauseOf(later) if later >> position & 1 == 1 => culprits |= later,
                    exit => return exit,
                }
            }
        }
        Exit::FailedBecauseOf(culprits)
    }

    #[inline(always)]
    fn each_row(&mut self, position: usize, answers: Answers) -> Exit {
        let step = &self.steps[position];
        let mut culprits = step.sources;
        let outputs = step.outputs.as_slice();
        // A set does not keep Prolog's order, which rules and repeats may show.
        if answers.has_set()
            && !self.has_budget
            && self.culprits != u64::MAX
            && let [Output::Bind(register)] = *outputs
            && self
                .steps
                .get(position + 1)
                .is_some_and(|next| next.outputs.is_empty())
        {
            return self.each_sifted(position, register, answers);
        }
        'rows: for row in 0..answers.count {
            if !self.may_take_row() {
                return Exit::Done(Verdict::OutOfSteps);
            }
            for (output, &value) in
                outputs
                    .iter()
                    .zip(self.relations.row(answers, row, outputs.len()))
            {
                match *output {
                    Output::Bind(register) => self.registers[usize::from(register)] = value,
                    Output::Compare(register) if self.registers[usize::from(register)] != value => {
                        continue 'rows;
                    }
                    Output::Compare(_) => {}
                }
            }
            match self.from(position + 1) {
                Exit::FailedBecauseOf(later) if later >> position & 1 == 1 => culprits |= later,
                Exit::FailedBecauseOf(_) if answers.ending != Ending::Exhausted => {
                    culprits = u64::MAX
                }
                exit => return exit,
            }
        }
        match answers.ending {
            Ending::Exhausted => Exit::FailedBecauseOf(culprits),
            Ending::Abandoned => Exit::NeedsSolver,
            ending => Exit::Done(ending.into()),
        }
    }
}
