//! Runs a candidate program whose clauses call each other, on values instead of terms.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bias::MOST_VARIABLES;
use super::language::{AtomId, Language};
use crate::induce::coverage::Verdict;
use crate::induce::literal::{first, members, set_of};
use crate::induce::relations::{RelationId, Relations};
use crate::induce::solver::Ending;
use crate::induce::value::{Tuple, Value};

/// The deepest nesting that the stack bears.
pub const DEEPEST: usize = 500;

/// After this many steps, ground calls are remembered. That settles programs which repeat their work.
const LONG_PROOF: u64 = 500;

/// Stands for an unbound variable.
const FREE: Value = Value(u32::MAX);

type Frame = [Value; MOST_VARIABLES];

struct Goal {
    relation: RelationId,
    is_learned: bool,
    /// For a predicate that the solver answers, its inputs. Calling it with only those lets one
    /// remembered answer serve many calls.
    inputs: Option<u64>,
    args: SmallVec<[u8; 8]>,
}

pub struct Procedure {
    head: RelationId,
    goals: Vec<Goal>,
}

impl Procedure {
    pub fn new(relations: &Relations, language: &Language, body: &[AtomId]) -> Self {
        let goal = |&atom: &AtomId| {
            let atom = language.atom(atom);
            let word = &language.words[atom.word];
            Goal {
                relation: word.relation,
                is_learned: word.is_learned,
                inputs: word
                    .signature
                    .inputs
                    .filter(|_| !relations.is_table(word.relation)),
                args: atom
                    .literal
                    .variables()
                    .map(|variable| variable as u8)
                    .collect(),
            }
        };
        Self {
            head: language.head.relation,
            goals: body.iter().map(goal).collect(),
        }
    }

    pub fn calls(&self, relation: RelationId) -> bool {
        self.goals.iter().any(|goal| goal.relation == relation)
    }
}

/// A call in progress.
#[derive(Clone, Copy)]
struct Call<'a> {
    depth: usize,
    arity: usize,
    is_ground: bool,
    /// An ancestor, renewed at each power of two. Meeting it again shows a loop.
    landmark: (RelationId, &'a [Value]),
}

struct Interpreter<'a> {
    relations: &'a mut Relations,
    program: &'a [&'a Procedure],
    deepest: usize,
    allowance: u64,
    settled: FxHashMap<(RelationId, Tuple), bool>,
}

/// What `program` makes of `example`. It is taken to loop, which is as if it threw, once a call
/// repeats or calls nest more than `deepest` deep.
pub fn run(
    relations: &mut Relations,
    program: &[&Procedure],
    target: RelationId,
    example: &[Value],
    deepest: usize,
) -> Verdict {
    let allowance = relations.solver.inferences;
    let mut interpreter = Interpreter {
        relations,
        program,
        deepest,
        allowance,
        settled: FxHashMap::default(),
    };
    match interpreter.call(target, example, 0, (target, &[])) {
        Ok(answers) => (!answers.is_empty()).into(),
        Err(verdict) => verdict,
    }
}

type Answers = SmallVec<[Tuple; 1]>;

impl Interpreter<'_> {
    fn call(
        &mut self,
        relation: RelationId,
        args: &[Value],
        depth: usize,
        landmark: (RelationId, &[Value]),
    ) -> Result<Answers, Verdict> {
        if depth > self.deepest || depth > 0 && landmark == (relation, args) {
            return Err(Verdict::Raised);
        }
        if depth > DEEPEST {
            return Err(Verdict::OutOfSteps);
        }
        let call = Call {
            depth,
            arity: args.len(),
            is_ground: !args.contains(&FREE),
            landmark: if depth.count_ones() <= 1 {
                (relation, args)
            } else {
                landmark
            },
        };

        if call.is_ground
            && self.is_long()
            && let Some(&holds) = self.settled.get(&(relation, args.into()))
        {
            return Ok(holds.then(|| args.into()).into_iter().collect());
        }
        let mut answers = Answers::new();
        for procedure in self
            .program
            .iter()
            .filter(|procedure| procedure.head == relation)
        {
            let mut frame = [FREE; MOST_VARIABLES];
            frame[..args.len()].copy_from_slice(args);
            if self.solve(&procedure.goals, &mut frame, call, &mut answers)? {
                break;
            }
        }
        if call.is_ground && self.is_long() {
            self.settled
                .insert((relation, args.into()), !answers.is_empty());
        }
        Ok(answers)
    }

    fn is_long(&self) -> bool {
        self.relations.solver.inferences - self.allowance > LONG_PROOF
    }

    /// Adds the answers of the rest of a body. Returns true once no more are needed.
    fn solve(
        &mut self,
        goals: &[Goal],
        frame: &mut Frame,
        call: Call<'_>,
        answers: &mut Answers,
    ) -> Result<bool, Verdict> {
        self.allowance = self.allowance.checked_sub(1).ok_or(Verdict::OutOfSteps)?;
        let Some((goal, rest)) = goals.split_first() else {
            answers.push(Tuple::from_slice(&frame[..call.arity]));
            return Ok(call.is_ground);
        };
        let args: Tuple = goal
            .args
            .iter()
            .map(|&variable| frame[usize::from(variable)])
            .collect();
        let all = first(args.len());
        if goal.is_learned {
            for row in self.call(goal.relation, &args, call.depth + 1, call.landmark)? {
                if bind(frame, goal, &args, all, &row) && self.solve(rest, frame, call, answers)? {
                    return Ok(true);
                }
            }
        } else {
            let bound = set_of(args.iter().map(|&arg| arg != FREE));
            let mut given = goal.inputs.unwrap_or(bound);
            if given & !bound != 0 {
                return Err(Verdict::Raised);
            }
            let mut ask = |given| {
                let access = self.relations.access(goal.relation, given);
                self.relations.call(
                    access,
                    &members(given).map(|column| args[column]).collect::<Tuple>(),
                )
            };
            let mut found = ask(given);
            if found.ending != Ending::Exhausted {
                (found, given) = (ask(bound), bound);
            }
            let outputs = all & !given;
            for row in 0..found.count {
                let row = self
                    .relations
                    .row(found, row, outputs.count_ones() as usize);
                if bind(frame, goal, &args, outputs, row)
                    && self.solve(rest, frame, call, answers)?
                {
                    return Ok(true);
                }
            }
            match found.ending {
                Ending::Exhausted => {}
                Ending::OutOfSteps => return Err(Verdict::OutOfSteps),
                Ending::Abandoned | Ending::Raised => return Err(Verdict::Raised),
            }
        }
        goal.args
            .iter()
            .zip(&args)
            .for_each(|(&variable, &before)| frame[usize::from(variable)] = before);
        Ok(false)
    }
}

/// Gives the `columns` of a goal the values of `row`, unless `args` had others there.
fn bind(frame: &mut Frame, goal: &Goal, args: &[Value], columns: u64, row: &[Value]) -> bool {
    members(columns).zip(row).all(|(column, &value)| {
        let agrees = args[column] == FREE || args[column] == value;
        if agrees {
            frame[usize::from(goal.args[column])] = value;
        }
        agrees
    })
}
