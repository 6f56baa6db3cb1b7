//! The register machine that runs one thread's queries.

mod calculate;
mod choice;
mod clauses;
mod collect;
mod conditions;
mod consult;
mod foreign;
mod frame;
mod link;
mod meta;
mod query;
mod run;
mod sources;
mod structure;
mod tables;
mod tabling;
mod update;

pub use choice::Alternative;
pub use clauses::Purpose;
pub use consult::LoadError;
pub use query::{Answer, Query};

use std::io::Write;
use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::arithmetic::Number;
use super::builtins::Streams;
use super::code::{Address, Register};
use super::compile::Code;
use super::database::{Filter, Program};
use super::error::{Raise, Raising, Stop};
use super::store::{Cell, Heap, Trail};
use choice::{Choice, Guard};
use consult::Loader;
use foreign::ForeignPredicates;
use frame::Stack;
use link::Links;
use meta::Skeletons;
use tables::Tables;

/// Where to go on, or an exception.
pub type Flow = Raising<Address>;

/// The first cells of the heap hold state that backtracking restores.
#[derive(Clone, Copy)]
pub enum Root {
    /// The foreign calls that have succeeded, newest first.
    Witnesses,
    /// The `Name-Value` pairs of `b_setval/2`.
    Globals,
    /// The parts of the outermost query, which may name files.
    Goal,
}

const ROOTS: usize = 3;

/// The cells that one machine may use, which is a gibibyte.
const MEMORY_LIMIT: usize = 1 << 27;
/// Inferences between two looks at the budget, the interrupt flag and the memory.
const SLICE: u64 = 2048;

/// One for every register number, so that indexing needs no check.
pub struct Registers(Box<[Cell; 1 << Register::BITS]>);

impl Index<Register> for Registers {
    type Output = Cell;

    #[inline(always)]
    fn index(&self, register: Register) -> &Cell {
        &self.0[usize::from(register)]
    }
}

impl IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Cell {
        &mut self.0[usize::from(register)]
    }
}

impl Registers {
    fn new() -> Self {
        // SAFETY: a cell is a plain integer. Asking for zeros leaves untouched pages unmapped.
        Self(unsafe { Box::new_zeroed().assume_init() })
    }

    #[inline(always)]
    pub fn first(&mut self, count: usize) -> &mut [Cell] {
        &mut self.0[..count]
    }
}

/// Runs queries against its own view of a [`Program`].
///
/// What it asserts, retracts or consults is its own: the program that it started from, and other
/// machines, do not change. Foreign predicates and output may borrow for `'a`.
pub struct Machine<'a> {
    pub(super) heap: Heap,
    pub(super) trail: Trail,
    pub(super) registers: Registers,
    stack: Stack,
    continuation: Address,
    choices: Vec<Choice>,
    guard: Guard,

    /// Inferences left in this slice, and the count at which it ends.
    fuel: i64,
    horizon: u64,
    deadline: u64,
    /// Like the deadline, but passing it throws a ball, for `call_with_inference_limit/3`.
    soft_deadline: u64,
    interrupt: Option<Arc<AtomicBool>>,
    collect_at: usize,

    pub(super) program: Program,
    links: Links,
    skeletons: Skeletons,
    foreign_predicates: ForeignPredicates<'a>,
    /// Code that has left the program, but may run until the outermost query ends.
    retired: Vec<Code>,
    asserted_cells: usize,
    pub(super) tables: Tables,
    /// The solutions that each open `findall/3` has so far.
    pub(super) bags: Vec<Heap>,
    pub(super) streams: Streams<'a>,
    loader: Loader,

    /// Buffers that are reused, and mean nothing between uses.
    pub(super) scratch: Heap,
    filter: Filter,
}

impl<'a> Machine<'a> {
    pub fn new(program: &Program) -> Self {
        Self {
            heap: Heap {
                cells: vec![Cell::NIL; ROOTS],
            },
            trail: Trail::default(),
            registers: Registers::new(),
            stack: Stack::new(),
            continuation: Address::exit(true),
            choices: Vec::new(),
            guard: Guard::default(),
            fuel: 0,
            horizon: 0,
            deadline: u64::MAX,
            soft_deadline: u64::MAX,
            interrupt: None,
            collect_at: collect::SMALLEST_HEAP,
            program: program.clone(),
            links: Links::default(),
            skeletons: Skeletons::default(),
            foreign_predicates: ForeignPredicates::default(),
            retired: Vec::new(),
            asserted_cells: 0,
            tables: Tables::default(),
            bags: Vec::new(),
            streams: Streams::default(),
            loader: Loader::default(),
            scratch: Heap::default(),
            filter: Filter::default(),
        }
    }

    /// The program with all that this machine has changed.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Queries end in [`Stop::Interrupted`] while `flag` is set. The caller clears it.
    pub fn interrupt_on(&mut self, flag: Arc<AtomicBool>) {
        self.interrupt = Some(flag);
    }

    /// Sends `user_output` somewhere other than stdout.
    pub fn write_to(&mut self, output: impl Write + 'a) {
        self.streams.redirect_user_output(Box::new(output));
    }

    /// Has `user_input` call `read_line` for more text, as [`std::io::Stdin::read_line`] is called.
    /// An error of the kind `Interrupted` ends the query in [`Stop::Interrupted`].
    pub fn read_with(
        &mut self,
        read_line: impl FnMut(&mut String) -> std::io::Result<usize> + 'static,
    ) {
        self.streams.redirect_user_input(Box::new(read_line));
    }

    /// The calls and retries made so far. The count depends on nothing but the program and goals.
    pub fn inferences(&self) -> u64 {
        self.horizon.wrapping_sub(self.fuel as u64)
    }

    pub(super) fn set_soft_deadline(&mut self, deadline: u64) -> u64 {
        self.check_soon();
        std::mem::replace(&mut self.soft_deadline, deadline)
    }

    /// Ends the slice, so that the next inference checks everything.
    fn check_soon(&mut self) {
        (self.horizon, self.fuel) = (self.inferences(), 0);
    }

    /// Counts a retry. No collection can happen here.
    #[inline(always)]
    fn count_retry(&mut self) -> Raising<()> {
        self.fuel -= 1;
        if self.fuel < 0 {
            self.start_slice()
        } else {
            Ok(())
        }
    }

    /// Counts a call whose arguments are in the first `arity` registers.
    #[inline(always)]
    fn count_call(&mut self, arity: u16) -> Raising<()> {
        self.fuel -= 1;
        if self.fuel < 0 {
            self.collect_and_start_slice(arity)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn collect_and_start_slice(&mut self, arity: u16) -> Raising<()> {
        if self.is_due_for_collection() {
            self.collect(arity.into());
            self.check_memory(self.heap.top() + self.trail.changes.len() * 2)?;
        }
        self.start_slice()
    }

    #[cold]
    fn start_slice(&mut self) -> Raising<()> {
        self.check_soon();
        if self.horizon > self.deadline {
            return Err(Stop::OutOfInferences.into());
        }
        if self.horizon > self.soft_deadline {
            self.soft_deadline = u64::MAX;
            return Err(Raise::ball(Cell::named("inference_limit_exceeded")));
        }
        if self
            .interrupt
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed))
        {
            return Err(Stop::Interrupted.into());
        }
        if !self.is_due_for_collection() {
            let slice = SLICE.min(self.deadline.min(self.soft_deadline) - self.horizon);
            (self.horizon, self.fuel) = (self.horizon + slice, slice as i64);
        }
        self.check_memory(0)
    }

    /// Fails if `wanted` cells do not fit beside what no collection can free.
    pub(super) fn check_memory(&self, wanted: usize) -> Raising<()> {
        let choices = self.choices.len() * size_of::<Choice>() / size_of::<Cell>();
        let bag = self.bags.last().map_or(0, Heap::top);
        let used = self.stack_top() + choices + bag + self.tables.cells + self.asserted_cells;
        if used.saturating_add(wanted) > MEMORY_LIMIT {
            Err(Raise::out_of_memory())
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub(super) fn unify(&mut self, left: Cell, right: Cell) -> bool {
        self.trail.unify(&mut self.heap, left, right)
    }

    pub(super) fn unify_list(&mut self, term: Cell, items: impl IntoIterator<Item = Cell>) -> bool {
        let list = self.heap.list(items);
        self.unify(term, list)
    }

    pub(super) fn unify_number(&mut self, term: Cell, number: &Number) -> bool {
        let number = self.heap.number(number);
        self.unify(term, number)
    }

    /// The resolved content of a register.
    #[inline(always)]
    pub(super) fn argument(&self, register: Register) -> Cell {
        self.heap.resolve(self.registers[register])
    }

    /// Goes on with the caller if a predicate has succeeded, and backtracks if not.
    #[inline(always)]
    pub(super) fn proceed_if(&self, succeeded: bool) -> Flow {
        Ok(if succeeded {
            self.continuation
        } else {
            Address::fail()
        })
    }

    pub(super) fn root(&self, root: Root) -> Cell {
        self.heap.get(root as usize)
    }

    /// Adds an item to a root's list until backtracking.
    pub(super) fn push_onto(&mut self, root: Root, item: Cell) {
        let list = self.heap.cons(item, self.root(root));
        self.trail.assign(&mut self.heap, root as usize, list);
    }
}
