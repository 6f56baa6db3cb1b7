//! Asking a machine for the answers to a goal.

use std::sync::Arc;

use super::choice::Alternative;
use super::collect::SMALLEST_HEAP;
use super::frame::Stack;
use super::{Machine, ROOTS, Root};
use crate::engine::code::Address;
use crate::engine::error::Stop;
use crate::engine::store::{Atom, Cell, Heap};
use crate::syntax::{Reader, SourceError, Term, TermRef};

/// One way in which a goal is true.
#[derive(Clone, Debug)]
pub struct Answer {
    names: Arc<[String]>,
    values: Term,
    /// The foreign calls that the proof rests on, in order and as the whole proof instantiated
    /// them. Empty unless the query was [keeping them](Query::keeping_witnesses).
    pub witnesses: Vec<Term>,
}

impl Answer {
    /// The value of the goal's variable called `name`.
    pub fn get(&self, name: &str) -> Option<TermRef<'_>> {
        self.bindings()
            .find(|binding| binding.0 == name)
            .map(|binding| binding.1)
    }

    /// Each of the goal's variables but `_`, in order of appearance, with its value.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, TermRef<'_>)> {
        self.names
            .iter()
            .map(String::as_str)
            .zip(self.values.root().args())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Fresh,
    Answered,
    Finished,
}

/// The answers to a goal, found one at a time. Dropping it undoes its bindings.
pub struct Query<'machine, 'a> {
    machine: &'machine mut Machine<'a>,
    names: Arc<[String]>,
    /// The position of the choice point at the bottom, which saves the goal and its variables.
    depth: usize,
    progress: Progress,
    outer_deadline: u64,
    outer_bags: usize,
    outer_tables: usize,
}

impl<'a> Machine<'a> {
    /// Starts on a goal, which may be part of a larger term. The goal may use the files it names.
    pub fn solve(&mut self, goal: TermRef<'_>) -> Query<'_, 'a> {
        let query = self.solve_loaded(goal);
        let heap = &mut query.machine.heap;
        let parts: Vec<_> = heap
            .subterms(query.machine.registers[0])
            .filter(|part| part.is_compound())
            .collect();
        let parts = heap.list(parts);
        heap.set(Root::Goal as usize, parts);
        query.machine.freeze_heap(0);
        query
    }

    /// Like [`Machine::solve`], for a goal that came from a file, and so may use no files.
    pub fn solve_loaded(&mut self, goal: TermRef<'_>) -> Query<'_, 'a> {
        let mut cells = Vec::new();
        self.registers[0] = self.heap.import_with(goal, &mut cells);
        let named = goal
            .subterms()
            .filter_map(TermRef::as_variable)
            .filter(|found| found.name != "_");
        let (names, values): (Vec<_>, Vec<_>) = named
            .filter_map(|found| Some((found.name.to_owned(), cells[found.index].take()?)))
            .unzip();
        self.registers[1] = self.heap.structure(Atom::TUPLE, &values);

        let depth = self.choices.len();
        self.push_choice(Alternative::Exit, 2);
        Query {
            names: names.into(),
            depth,
            progress: Progress::Fresh,
            outer_deadline: self.deadline,
            outer_bags: self.bags.len(),
            outer_tables: self.tables.incomplete.len(),
            machine: self,
        }
    }

    /// Reads a goal with the program's operators, and starts on it. Its full stop is optional.
    pub fn query(&mut self, goal: &str) -> Result<Query<'_, 'a>, SourceError> {
        let goal = Reader::new("query", goal).single_term(&self.program.dialect)?;
        Ok(self.solve(goal.root()))
    }

    /// The compounds in the text of the outermost query. The values of its variables are left out,
    /// because loaded code can choose those.
    pub(crate) fn typed_goals(&self) -> impl Iterator<Item = Cell> {
        let mut goals = Vec::new();
        self.heap
            .walk_list(self.root(Root::Goal), |goal| goals.push(goal));
        goals.into_iter()
    }

    /// With no query left, nothing can refer to the heap, the stack or retired code.
    fn come_to_rest(&mut self) {
        self.heap.cells.clear();
        self.heap.cells.resize(ROOTS, Cell::NIL);
        self.heap.cells.shrink_to(2 * SMALLEST_HEAP);
        self.collect_at = SMALLEST_HEAP;
        self.choices.shrink_to(SMALLEST_HEAP);
        self.trail.changes.shrink_to(SMALLEST_HEAP);
        if self.stack.words.len() > SMALLEST_HEAP {
            (self.stack, self.scratch) = (Stack::new(), Heap::default());
        }
        (self.trail.boundary, self.stack.floor) = (0, 0);
        self.soft_deadline = u64::MAX;
        self.retired.clear();
        self.skeletons.trim();
        self.foreign_predicates.open.clear();
        self.foreign_predicates.keeps_witnesses = false;
        self.streams.end_captures();
    }
}

impl Query<'_, '_> {
    /// Ends the query in [`Stop::OutOfInferences`] once it has made this many, over all its answers.
    pub fn within(self, inferences: u64) -> Self {
        let deadline = self.machine.inferences().saturating_add(inferences);
        self.machine.deadline = deadline.min(self.outer_deadline);
        self.machine.check_soon();
        self
    }

    /// Fills in [`Answer::witnesses`].
    pub fn keeping_witnesses(self) -> Self {
        self.machine.foreign_predicates.keeps_witnesses = true;
        self
    }

    /// Finds the next answer without building it, and tells whether there was one.
    pub fn succeeds(&mut self) -> Result<bool, Stop> {
        let flow = match std::mem::replace(&mut self.progress, Progress::Finished) {
            Progress::Finished => return Ok(false),
            Progress::Answered => Ok(Address::fail()),
            Progress::Fresh => {
                self.machine.continuation = Address::exit(true);
                self.machine.meta_call(0, Atom::USER)
            }
        };
        let outcome = self.machine.run(flow);
        if outcome == Ok(true) {
            self.progress = Progress::Answered;
        }
        outcome
    }

    /// Whether it is already known that no further answer will come.
    pub fn is_exhausted(&self) -> bool {
        match self.progress {
            Progress::Fresh => false,
            Progress::Answered => self.machine.choices.len() == self.depth + 1,
            Progress::Finished => true,
        }
    }

    /// Flushes what the goal has written, and tells whether `user_output` stands in mid-line.
    pub fn flush_output(&mut self) -> std::io::Result<bool> {
        self.machine.streams.flush_user_output()
    }

    fn answer(&self) -> Answer {
        let Machine {
            heap,
            stack,
            choices,
            ..
        } = &*self.machine;
        let values = heap.export(stack.get(choices[self.depth].saved().start + 1));
        let mut witnesses = Vec::new();
        heap.walk_list(self.machine.root(Root::Witnesses), |call| {
            witnesses.push(heap.export(call))
        });
        witnesses.reverse();
        Answer {
            names: self.names.clone(),
            values,
            witnesses,
        }
    }
}

impl Iterator for Query<'_, '_> {
    type Item = Result<Answer, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        self.succeeds()
            .map(|proved| proved.then(|| self.answer()))
            .transpose()
    }
}

impl Drop for Query<'_, '_> {
    fn drop(&mut self) {
        let machine = &mut *self.machine;
        machine.cut(self.depth + 1);
        machine.restore();
        machine.pop_choice();
        machine.bags.truncate(self.outer_bags);
        machine.tables.abandon_from(self.outer_tables);
        machine.deadline = self.outer_deadline;
        machine.check_soon();
        if self.depth == 0 {
            machine.come_to_rest();
        }
    }
}
