//! The instruction set.
//!
//! Instructions work on registers only. Every variable lives on the heap, so a frame holds nothing
//! but the values that must outlast a call, and no pointer ever leads into a frame.

use std::cmp::Ordering;
use std::sync::{LazyLock, PoisonError, RwLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::arithmetic::{Binary, Unary};
use super::builtins::{Builtin, Deterministic, MOST_ARGUMENTS};
use super::store::{Atom, Cell, Functor, Heap, Tag};

pub type Register = u16;
/// A position in a frame.
pub type Slot = u16;
/// A distance from the next instruction.
pub type Offset = i32;
/// In place of an offset, makes a test that fails backtrack.
pub const BACKTRACK: Offset = Offset::MIN;

/// What stands at one argument of a compound.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// A variable's first occurrence, which goes to this register.
    Fresh(Register),
    Known(Register),
    Constant(Cell),
}

/// A few copies, made in order, each from its second number to its first.
#[derive(Clone, Copy, Default)]
pub struct Transfers {
    count: u8,
    pairs: [(u16, u16); 6],
}

impl Transfers {
    /// Adds a copy, unless there is no room.
    pub fn add(&mut self, to: u16, from: u16) -> bool {
        let Some(pair) = self.pairs.get_mut(usize::from(self.count)) else {
            return false;
        };
        *pair = (to, from);
        self.count += 1;
        true
    }

    /// There is always at least one.
    #[inline(always)]
    pub fn for_each(&self, mut copy: impl FnMut(u16, u16)) {
        for (done, &(to, from)) in (1..).zip(&self.pairs) {
            copy(to, from);
            if done == self.count {
                break;
            }
        }
    }
}

/// Where a switch goes for each key: a hash table, or a plain list if the keys are few.
pub struct Cases {
    /// A search ends at the latest on a vacant entry, which says where all other keys go.
    pub entries: Box<[(Cell, Offset)]>,
}

impl Cases {
    /// No term has this key.
    const VACANT: Cell = Cell(0);
    const MOST_LISTED: usize = 6;

    /// The table, and the mask of its hashes.
    pub fn new(cases: &[(Cell, Offset)], other: Offset) -> (Cases, u16) {
        let is_listed = cases.len() <= Self::MOST_LISTED;
        let spread = if is_listed {
            1
        } else {
            2 * cases.len().next_power_of_two()
        };
        let mask = (spread - 1) as u16;
        let mut entries = vec![(Self::VACANT, other); spread + cases.len()];
        for &case in cases {
            let mut run = entries[Self::start(case.0, mask)..].iter_mut();
            *run.find(|entry| entry.0 == Self::VACANT)
                .expect("there is room for all") = case;
        }
        (
            Cases {
                entries: entries.into(),
            },
            mask,
        )
    }

    #[inline(always)]
    fn start(key: Cell, mask: u16) -> usize {
        usize::from((key.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16 & mask)
    }

    #[inline(always)]
    pub fn find(&self, key: Cell, mask: u16) -> Offset {
        let mut position = if mask == 0 { 0 } else { Self::start(key, mask) };
        loop {
            let (known, offset) = self.entries[position];
            if known == key || known == Self::VACANT {
                return offset;
            }
            position += 1;
        }
    }
}

/// The kinds of term that a type test accepts, as bits.
#[derive(Clone, Copy)]
pub struct Types(u16);

impl Types {
    const VARIABLE: u16 = 1 << Tag::Reference as u16;
    const COMPOUND: u16 = 1 << Tag::Structure as u16 | 1 << Tag::List as u16;
    const STRING: u16 = 1 << Tag::Boxed as u16;
    const ATOM: u16 = 1 << Tag::Atom as u16;
    const INTEGER: u16 = 1 << Tag::Integer as u16;
    const FLOAT: u16 = 1 << 8;

    pub fn tested_by(name: &str) -> Option<Types> {
        Some(Types(match name {
            "var" => Self::VARIABLE,
            "nonvar" => !Self::VARIABLE,
            "atom" => Self::ATOM,
            "integer" => Self::INTEGER,
            "float" => Self::FLOAT,
            "number" => Self::INTEGER | Self::FLOAT,
            "atomic" => Self::INTEGER | Self::FLOAT | Self::ATOM | Self::STRING,
            "compound" => Self::COMPOUND,
            "callable" => Self::COMPOUND | Self::ATOM,
            _ => return None,
        }))
    }

    #[inline(never)]
    fn boxed_kind(heap: &Heap, term: Cell) -> u16 {
        match heap.as_float(term) {
            Some(_) => Self::FLOAT,
            None if heap.is_big_integer(term) => Self::INTEGER,
            None => Self::STRING,
        }
    }

    #[inline(always)]
    pub fn include(self, heap: &Heap, term: Cell) -> bool {
        let kind = if term.tag() == Tag::Boxed {
            Self::boxed_kind(heap, term)
        } else {
            1 << term.tag() as u16
        };
        self.0 & kind != 0
    }
}

/// The outcomes that a comparison accepts, as bits: less, equal, greater, unordered.
#[derive(Clone, Copy)]
pub struct Orders(u8);

impl Orders {
    pub fn tested_by(name: &str) -> Option<Orders> {
        Some(Orders(match name {
            "<" => 0b0001,
            "=:=" => 0b0010,
            "=<" => 0b0011,
            ">" => 0b0100,
            ">=" => 0b0110,
            "=\\=" => 0b1101,
            _ => return None,
        }))
    }

    #[inline(always)]
    pub fn include(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 != 0
    }
}

#[repr(u8)]
#[rustfmt::skip]
pub enum Instruction {
    Constant { to: Register, value: Cell },
    Float { to: Register, value: f64 },
    Variable { to: Register },
    /// Builds a ground term by copying its image.
    Image { to: Register, image: Box<[Cell]> },
    Cons { to: Register, head: Register, tail: Register },
    Build { to: Register, functor: Functor, parts: Box<[Part]> },

    Unify { left: Register, right: Register },
    MatchConstant { from: Register, value: Cell },
    /// Unifies with a list cell whose head and tail are both fresh.
    SplitList { from: Register, head: Register, tail: Register },
    /// Unifies with a list cell whose head is known and whose tail is fresh.
    ExtendList { from: Register, head: Register, tail: Register },
    Match { from: Register, functor: Functor, parts: Box<[Part]> },

    /// `arg/3` with a position that is bound.
    Argument { to: Register, position: Register, term: Register },

    Evaluate { to: Register, from: Register },
    Add { to: Register, left: Register, right: Register },
    AddConstant { to: Register, left: Register, right: Cell },
    Subtract { to: Register, left: Register, right: Register },
    Multiply { to: Register, left: Register, right: Register },
    Unary { to: Register, from: Register, function: Unary },
    Binary { to: Register, left: Register, right: Register, function: &'static Binary },
    BinaryConstant { to: Register, left: Register, right: Cell, function: &'static Binary },

    Compare { accepts: Orders, left: Register, right: Register, otherwise: Offset },
    CompareConstant { accepts: Orders, left: Register, otherwise: Offset, right: Cell },
    TypeTest { accepts: Types, from: Register, otherwise: Offset },
    Identical { expected: bool, left: Register, right: Register, otherwise: Offset },
    Builtin { args: [Register; MOST_ARGUMENTS], run: Deterministic, builtin: &'static Builtin },

    /// Jumps by the principal functor of a register.
    Switch { from: Register, variable: Offset, list: Offset, mask: u16, cases: Cases },
    /// Jumps to `to` under a guard: until `Commit` or `Neck`, a failure resumes at `otherwise`.
    Try { to: Offset, otherwise: Offset },
    Jump { to: Offset },
    /// Pushes a choice point within a clause.
    Branch { otherwise: Offset, live: Box<[Slot]> },
    /// Notes how many choice points there are.
    Mark { to: Register },
    Cut { from: Register },
    /// Cuts back to a mark in the frame.
    CutSaved { from: Slot },
    /// Disables the first choice point above the mark, and keeps the later ones.
    SoftCut { from: Register },
    Fail,

    /// Does nothing, but a tabled call captures its continuation up to here.
    Delimiter,
    /// Leaves the machine with an answer, or with none.
    Exit { proved: bool },

    // The rest lead from a clause's neck into the next clause, in the order in which they usually come.
    /// Drops the guard.
    Commit,
    /// Turns the guard into a choice point.
    Neck { arity: u16 },
    /// Makes a frame, and saves registers into it.
    Allocate { size: Slot, saves: Option<Transfers> },
    /// From register to slot.
    Save(Transfers),
    /// Goes on with the caller, after dropping the frame if there is one.
    Proceed { has_frame: bool },
    /// From register to register.
    Move(Transfers),
    /// From slot to register.
    Restore(Transfers),
    /// `live` lists the slots that the rest of the clause reads, for the collector.
    Call { arity: u16, predicate: Predicate, live: Box<[Slot]> },
    /// A last call, after dropping the frame if there is one.
    Execute { has_frame: bool, arity: u16, predicate: Predicate },
    /// A last call to the procedure that this code belongs to.
    Recur { has_frame: bool, arity: u16, to: Offset },
}

/// The address of an instruction.
///
/// A machine keeps alive all code that it has entered until its outermost query ends, and all code
/// ends in a jump. So an address is valid for as long as a frame or a choice point can hold it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address(*const Instruction);

static FIXED: [Instruction; 3] = [
    Instruction::Fail,
    Instruction::Exit { proved: true },
    Instruction::Exit { proved: false },
];

impl Address {
    pub fn start(code: &[Instruction]) -> Address {
        Address(code.as_ptr())
    }

    #[inline(always)]
    pub fn fail() -> Address {
        Address::start(&FIXED)
    }

    pub fn exit(proved: bool) -> Address {
        Address::fail().plus(if proved { 1 } else { 2 })
    }

    /// # Safety
    ///
    /// The address lies within code that is alive for `'code`.
    #[inline(always)]
    pub unsafe fn instruction<'code>(self) -> &'code Instruction {
        // SAFETY: the caller vouches for it.
        unsafe { &*self.0 }
    }

    #[inline(always)]
    pub fn plus(self, offset: Offset) -> Address {
        Address(self.0.wrapping_offset(offset as isize))
    }

    /// The slots that matter to a frame which resumes here.
    ///
    /// # Safety
    ///
    /// The address follows an instruction of code that is alive for `'code`, as a continuation does.
    pub unsafe fn live_slots<'code>(self) -> &'code [Slot] {
        // SAFETY: the caller vouches for it.
        match unsafe { self.plus(-1).instruction() } {
            Instruction::Call { live, .. } | Instruction::Branch { live, .. } => live,
            _ => &[],
        }
    }

    #[inline(always)]
    pub fn to_word(self) -> Cell {
        Cell(self.0.expose_provenance() as u64)
    }

    /// The inverse of [`Address::to_word`].
    #[inline(always)]
    pub fn from_word(word: Cell) -> Address {
        Address(std::ptr::with_exposed_provenance(word.0 as usize))
    }
}

/// Whose definitions a call sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The module's first, then those of `user`, then foreign predicates, then the system's.
    Module(Atom),
    /// Only the system's, so that no program can break the library by redefining a part of it.
    System,
}

impl Scope {
    /// Where a goal that is built at run time is sought, unless it names a module.
    pub fn module(self) -> Atom {
        match self {
            Scope::Module(module) => module,
            Scope::System => Atom::USER,
        }
    }
}

/// A small number for a functor in a scope. Each machine links it to a definition of its own, which
/// lets machines share code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Predicate(pub u32);

static PREDICATES: LazyLock<RwLock<IndexSet<(Functor, Scope), FxBuildHasher>>> =
    LazyLock::new(RwLock::default);

impl Predicate {
    pub fn new(functor: Functor, scope: Scope) -> Predicate {
        let mut predicates = PREDICATES.write().unwrap_or_else(PoisonError::into_inner);
        Predicate(predicates.insert_full((functor, scope)).0 as u32)
    }

    pub fn identity(self) -> (Functor, Scope) {
        PREDICATES.read().unwrap_or_else(PoisonError::into_inner)[self.0 as usize]
    }
}
