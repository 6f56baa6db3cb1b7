//! Running a plan: depth first, with the calls on the way to each answer at hand.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::sieve::Sieve;
use super::step::{Action, Call, Plan, Step};
use super::{Arguments, Rows, Vocabulary};

/// A table holds at most this many answers, which bounds its memory. More are listed anew for each use.
const MOST_TABLE_ROWS: usize = 100_000;

/// Why a plan did not run to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// Not a failure: there may be more answers. Also the end of a run that was told to stop.
    OutOfSteps,
    /// The goal at this position in the clause's body was given something it cannot use.
    Error { literal: usize, cause: String },
}

/// Hears of a plan's answers and dead ends.
pub trait Visitor<V: Vocabulary> {
    fn answer(&mut self, proof: &Proof<'_, V>) -> ControlFlow<()>;

    /// What hearing of an answer takes from the budget.
    fn steps_an_answer(&self) -> u64 {
        0
    }

    /// If not, tests may be tried out of their order, and some dead ends go untold.
    fn hears_dead_ends(&self) -> bool {
        false
    }

    /// The goal at position `literal` of the body failed after `proof`.
    fn dead_end(&mut self, _proof: &Proof<'_, V>, _literal: usize) {}
}

impl<V: Vocabulary, F: FnMut(&Proof<'_, V>) -> ControlFlow<()>> Visitor<V> for F {
    fn answer(&mut self, proof: &Proof<'_, V>) -> ControlFlow<()> {
        self(proof)
    }
}

/// A call of the vocabulary that succeeded.
pub struct Witness<'a, V: Vocabulary> {
    pub operation: V::Operation,
    pub arguments: Arguments<'a, V::Value>,
    /// The position in the clause's body of the goal that made the call.
    pub literal: usize,
}

/// The state of a run: the registers, and the way there.
pub struct Proof<'a, V: Vocabulary> {
    registers: Vec<V::Value>,
    path: Vec<(Passed<'a, V>, usize)>,
}

enum Passed<'a, V: Vocabulary> {
    Call(&'a Call<V>),
    Row(Arc<Table<V>>, usize),
}

impl<V: Vocabulary> Proof<'_, V> {
    /// The value of the clause's variable with this index.
    pub fn variable(&self, index: usize) -> &V::Value {
        &self.registers[index]
    }

    /// Visits the calls that succeeded on the way, in order.
    pub fn witnesses(&self, mut visit: impl FnMut(Witness<'_, V>)) {
        for &(ref passed, literal) in &self.path {
            match passed {
                Passed::Call(call) => {
                    let arguments = Arguments {
                        registers: &self.registers,
                        picks: Some(&call.arguments),
                    };
                    visit(Witness {
                        operation: call.operation,
                        arguments,
                        literal,
                    });
                }
                Passed::Row(table, row) => {
                    for (operation, values) in &table[*row].witnesses {
                        visit(Witness {
                            operation: *operation,
                            arguments: Arguments::of(values),
                            literal,
                        });
                    }
                }
            }
        }
    }
}

struct TableRow<V: Vocabulary> {
    values: Vec<V::Value>,
    witnesses: Vec<(V::Operation, Vec<V::Value>)>,
}

type Table<V> = Vec<TableRow<V>>;
type Slot<V> = Arc<OnceLock<Result<Option<Arc<Table<V>>>, Halt>>>;

/// The answers to goals with no inputs, for one world and one set of definitions.
pub struct Tables<V: Vocabulary> {
    slots: Mutex<FxHashMap<String, Slot<V>>>,
    stop: Arc<AtomicBool>,
}

impl<V: Vocabulary> Tables<V> {
    /// Every run that uses these tables ends once `stop` is set.
    pub fn until(stop: Arc<AtomicBool>) -> Self {
        Self {
            slots: Mutex::default(),
            stop,
        }
    }
}

impl<V: Vocabulary> Default for Tables<V> {
    fn default() -> Self {
        Self::until(Arc::default())
    }
}

impl<V: Vocabulary> Plan<V> {
    /// Shows `visitor` each answer in `world`, taking at most `budget` steps.
    pub fn run(
        &self,
        world: &V::World,
        tables: &Tables<V>,
        budget: u64,
        visitor: &mut impl Visitor<V>,
    ) -> Result<(), Halt> {
        let proof = Proof {
            registers: self.registers.clone(),
            path: Vec::new(),
        };
        let mut run = Run {
            world,
            tables,
            budget,
            steps_left: budget,
            visitor,
            proof,
            rows: Rows::default(),
            sieve: Sieve::default(),
            steps_after_failure: None,
        };
        run.steps(&self.steps, &Then::Answer).map(|_| ())
    }

    /// Hands the answers to `take` as tables. Each but the last is full.
    fn batches(
        &self,
        world: &V::World,
        tables: &Tables<V>,
        budget: u64,
        arity: usize,
        take: &mut dyn FnMut(Table<V>) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        let (mut table, mut flow) = (Vec::new(), Continue(()));
        let mut keep = |proof: &Proof<'_, V>| {
            let mut witnesses = Vec::new();
            proof.witnesses(|witness| {
                witnesses.push((
                    witness.operation,
                    witness.arguments.values().copied().collect(),
                ))
            });
            table.push(TableRow {
                values: proof.registers[..arity].to_vec(),
                witnesses,
            });
            if table.len() == MOST_TABLE_ROWS {
                flow = take(std::mem::take(&mut table));
            }
            flow
        };
        self.run(world, tables, budget, &mut keep)?;
        if flow.is_continue() {
            let _ = take(table);
        }
        Ok(())
    }
}

/// What follows a list of steps.
enum Then<'a, 'b, V: Vocabulary> {
    Answer,
    /// Stops at the first answer and keeps its bindings.
    Commit,
    Steps(&'a [Step<V>], &'b Then<'a, 'b, V>),
}

struct Run<'a, V: Vocabulary> {
    world: &'a V::World,
    tables: &'a Tables<V>,
    budget: u64,
    steps_left: u64,
    visitor: &'a mut dyn Visitor<V>,
    proof: Proof<'a, V>,
    /// The answers of every open call, innermost last.
    rows: Rows<V::Value>,
    sieve: Sieve<'a, V>,
    /// How many steps followed the call that failed last.
    steps_after_failure: Option<usize>,
}

type Flow = Result<ControlFlow<()>, Halt>;

impl<'a, V: Vocabulary> Run<'a, V> {
    fn steps(&mut self, steps: &'a [Step<V>], then: &Then<'a, '_, V>) -> Flow {
        let Some((step, rest)) = steps.split_first() else {
            return match then {
                Then::Answer => {
                    self.spend(self.visitor.steps_an_answer())?;
                    Ok(self.visitor.answer(&self.proof))
                }
                Then::Commit => Ok(Break(())),
                Then::Steps(steps, then) => self.steps(steps, then),
            };
        };
        self.spend(1)?;
        let (depth, after) = (self.proof.path.len(), Then::Steps(rest, then));
        let registers = &mut self.proof.registers;
        let holds = match &step.action {
            Action::Call(call) => return self.call(call, step.literal, rest, then),
            Action::Sieve => return self.sift(rest, then),
            Action::Table {
                name,
                plan,
                outputs,
            } => return self.table(name, plan, outputs, step.literal, &after),
            Action::Any(branches) if !branches.is_empty() => {
                for branch in branches {
                    if self.steps(branch, &after)?.is_break() {
                        return Ok(Break(()));
                    }
                }
                return Ok(Continue(()));
            }
            Action::Any(_) => false,
            Action::Choose([condition, first, second]) => {
                let branch = if self.steps(condition, &Then::Commit)?.is_break() {
                    first
                } else {
                    second
                };
                return self.go_on(branch, &after, depth);
            }
            Action::AtLeast(count, tries) => {
                let mut held = 0;
                for steps in tries {
                    held += usize::from(self.steps(steps, &Then::Commit)?.is_break());
                }
                held >= *count
            }
            Action::Copy { from, to } => {
                registers[*to] = registers[*from];
                true
            }
            Action::Same(one, other) => V::same(&registers[*one], &registers[*other]),
            Action::Compare(one, other, accepts) => {
                let numbers = V::number(&registers[*one]).zip(V::number(&registers[*other]));
                let cause = || Halt::Error {
                    literal: step.literal,
                    cause: "only numbers can be compared".into(),
                };
                numbers
                    .map(|(one, other)| accepts(one.total_cmp(&other)))
                    .ok_or_else(cause)?
            }
        };
        if holds {
            return self.go_on(rest, then, depth);
        }
        self.visitor.dead_end(&self.proof, step.literal);
        self.proof.path.truncate(depth);
        Ok(Continue(()))
    }

    #[inline]
    fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        let left = self.steps_left.checked_sub(steps);
        let left = left.filter(|_| !self.tables.stop.load(Ordering::Relaxed));
        self.steps_left = left.ok_or(Halt::OutOfSteps)?;
        Ok(())
    }

    /// Runs `steps`. If they come back for more answers, the path is cut back to `depth`.
    #[inline]
    fn go_on(&mut self, steps: &'a [Step<V>], then: &Then<'a, '_, V>, depth: usize) -> Flow {
        let flow = self.steps(steps, then)?;
        if flow.is_continue() {
            self.proof.path.truncate(depth);
        }
        Ok(flow)
    }

    fn sift(&mut self, rest: &'a [Step<V>], then: &Then<'a, '_, V>) -> Flow {
        if self.sieve.rejects(self.world, &mut self.proof.registers) {
            return Ok(Continue(()));
        }
        self.steps_after_failure = None;
        let flow = self.steps(rest, then);
        if let Some(after) = self.steps_after_failure
            && !self.visitor.hears_dead_ends()
        {
            self.sieve.learn(rest, rest.len() - 1 - after);
        }
        flow
    }

    fn call(
        &mut self,
        call: &'a Call<V>,
        literal: usize,
        rest: &'a [Step<V>],
        then: &Then<'a, '_, V>,
    ) -> Flow {
        let (start, depth) = (self.rows.values.len(), self.proof.path.len());
        let inputs = Arguments {
            registers: &self.proof.registers,
            picks: Some(&call.inputs),
        };
        self.rows.count = 0;
        V::answer(self.world, call.operation, inputs, &mut self.rows)
            .map_err(|cause| Halt::Error { literal, cause })?;
        let (mut flow, mut held) = (Continue(()), false);
        for row in 0..self.rows.count {
            let values = &self.rows.values[start + row * call.outputs.len()..];
            if call.bind(values, &mut self.proof.registers) {
                held = true;
                self.proof.path.push((Passed::Call(call), literal));
                flow = self.go_on(rest, then, depth)?;
                if flow.is_break() {
                    break;
                }
            }
        }
        self.rows.values.truncate(start);
        if !held {
            self.steps_after_failure = Some(rest.len());
            self.visitor.dead_end(&self.proof, literal);
        }
        Ok(flow)
    }

    fn table(
        &mut self,
        name: &str,
        plan: &Plan<V>,
        outputs: &[usize],
        literal: usize,
        then: &Then<'a, '_, V>,
    ) -> Flow {
        let slot = self
            .tables
            .slots
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(name.to_owned())
            .or_default()
            .clone();
        let (world, tables, budget) = (self.world, self.tables, self.budget);
        let blame = |halt| match halt {
            Halt::Error { cause, .. } => Halt::Error { literal, cause },
            other => other,
        };
        let whole = slot.get_or_init(|| {
            let mut whole = None;
            plan.batches(world, tables, budget, outputs.len(), &mut |first| {
                whole = (first.len() < MOST_TABLE_ROWS).then(|| Arc::new(first));
                Break(())
            })?;
            Ok(whole)
        });
        if let Some(table) = whole.clone().map_err(blame)? {
            return self.rows_of(&table, outputs, literal, then);
        }
        let mut flow = Ok(Continue(()));
        plan.batches(world, tables, budget, outputs.len(), &mut |batch| {
            flow = self.rows_of(&Arc::new(batch), outputs, literal, then);
            flow.clone().unwrap_or(Break(()))
        })
        .map_err(blame)?;
        flow
    }

    fn rows_of(
        &mut self,
        table: &Arc<Table<V>>,
        outputs: &[usize],
        literal: usize,
        then: &Then<'a, '_, V>,
    ) -> Flow {
        let depth = self.proof.path.len();
        // One entry serves every row, since threads that share a table would contend for its count.
        (self.proof.path).push((Passed::Row(table.clone(), 0), literal));
        for (number, row) in table.iter().enumerate() {
            outputs
                .iter()
                .zip(&row.values)
                .for_each(|(&register, value)| self.proof.registers[register] = *value);
            if let (Passed::Row(_, current), _) = &mut self.proof.path[depth] {
                *current = number;
            }
            if self.go_on(&[], then, depth + 1)?.is_break() {
                return Ok(Break(()));
            }
        }
        self.proof.path.truncate(depth);
        Ok(Continue(()))
    }
}
