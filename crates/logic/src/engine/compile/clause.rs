//! Compiles one clause: its head and guard here, the rest of its body in `body`.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::TooLarge;
use super::assembler::{Assembler, Label};
use super::goals::{Analysis, CLAUSE_MARK, Goal, Inline, Step, Variable, Variables};
use super::registers::{Path, Place};
use super::terms::open_compounds;
use crate::engine::code::{Instruction, Register, Scope};
use crate::engine::store::{Cell, Heap};

/// How control reaches a clause.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entry {
    /// No other clause can match, so there is nothing to cut.
    Last,
    /// Under a `Try`. The arguments stay intact until head and guard have passed, and only then is
    /// a choice point made, unless a cut follows.
    Tentative,
    /// Like `Tentative`, but it sets its own guard, and needs none if only tests can fail it.
    Before(Label),
    /// From an index, which has made any choice point and puts the mark after the arguments.
    Selected,
}

impl Entry {
    fn is_tentative(self) -> bool {
        matches!(self, Entry::Tentative | Entry::Before(_))
    }
}

pub struct Compiler<'a> {
    pub code: &'a mut Assembler,
    pub analysis: Analysis<'a>,
    pub open_compounds: FxHashSet<Cell>,
    pub path: Path,
    pub slots: IndexSet<Variable, FxBuildHasher>,
    /// The argument register in which the next call wants a variable.
    pub wishes: FxHashMap<Variable, Register>,
    /// Argument registers that must not be written, though no variable lives there.
    pub reserved: FixedBitSet,
    pub first_temporary: usize,
    pub overflowed: bool,
}

pub fn compile_clause(
    code: &mut Assembler,
    image: &Heap,
    arity: usize,
    entry: Entry,
    scope: Scope,
) -> Result<(), TooLarge> {
    let mut analysis = Analysis::new(image, arity, scope);
    let mut steps = analysis.steps(image.get(arity), CLAUSE_MARK, 0)?;
    let first_temporary = analysis.widest_call + 1;
    if analysis.variable_count + first_temporary > usize::from(Register::MAX) {
        return Err(TooLarge);
    }
    let (guard_length, commits) = split_guard(&mut steps, entry);
    let live = analysis.find_live(
        &mut steps,
        &Variables::with_capacity(analysis.variable_count),
    );

    let start = code.position();
    let places = vec![Place::default(); analysis.variable_count];
    let mut compiler = Compiler {
        code,
        analysis,
        open_compounds: open_compounds(image, &image.cells[..=arity]),
        path: Path {
            places,
            has_frame: false,
            next_temporary: first_temporary,
        },
        slots: IndexSet::default(),
        wishes: FxHashMap::default(),
        reserved: FixedBitSet::with_capacity(first_temporary),
        first_temporary,
        overflowed: false,
    };
    compiler.note_wishes(&steps);
    let (guard, rest) = steps.split_at(guard_length);
    match entry {
        Entry::Before(next) if commits && has_open_head(image, arity) => {
            compiler.head(arity, entry, live);
            compiler.condition(guard, next);
        }
        _ => {
            if let Entry::Before(next) = entry {
                compiler.code.guard(next);
            }
            compiler.head(arity, entry, live);
            guard.iter().for_each(|step| compiler.step(step, false));
            if entry.is_tentative() {
                let neck = Instruction::Neck {
                    arity: arity as u16,
                };
                compiler
                    .code
                    .emit(if commits { Instruction::Commit } else { neck });
            }
        }
    }
    compiler.reserved.clear();
    compiler.sequence(rest, true);

    compiler
        .code
        .size_frames(start, compiler.slots.len() as u16);
    if compiler.overflowed {
        Err(TooLarge)
    } else {
        Ok(())
    }
}

/// Whether the arguments are all different variables, so that any call matches.
fn has_open_head(image: &Heap, arity: usize) -> bool {
    let mut seen = FxHashSet::default();
    let mut args = image.cells[..arity].iter().map(|&arg| image.resolve(arg));
    args.all(|arg| arg.is_variable() && seen.insert(arg))
}

/// How many steps run before the choice point is made, and whether a cut makes it needless.
/// Such a cut is removed.
fn split_guard(steps: &mut Vec<Step>, entry: Entry) -> (usize, bool) {
    let inline = steps.iter().take_while(|step| step.is_inline()).count();
    let next = steps.get(inline).map(|step| &step.goal);
    if entry != Entry::Selected && matches!(next, Some(Goal::Cut(_))) {
        steps.remove(inline);
        return (inline, true);
    }
    let may_fail = |step: &Step| !matches!(step.goal, Goal::Inline(Inline::Is, _));
    (
        steps[..inline]
            .iter()
            .rposition(may_fail)
            .map_or(0, |last| last + 1),
        false,
    )
}

impl Compiler<'_> {
    fn head(&mut self, arity: usize, entry: Entry, mut needed: Variables) {
        let image = self.analysis.image;
        self.reserved.insert_range(..arity);
        if entry == Entry::Selected {
            self.path.places[CLAUSE_MARK].register = Some(arity as Register);
        } else if needed.contains(CLAUSE_MARK) {
            let to = self.home(CLAUSE_MARK, &needed);
            self.code.emit(Instruction::Mark { to });
        }

        let mut patterns = Vec::new();
        for (register, &arg) in (0..).zip(&image.cells[..arity]) {
            let arg = image.resolve(arg);
            if let Some(variable) = self.unset_variable(arg) {
                self.path.places[variable].register = Some(register);
                self.reserve(register, entry.is_tentative());
            } else {
                needed.extend(self.analysis.variables_in(arg));
                patterns.push((register, arg));
            }
        }
        for (register, pattern) in patterns {
            self.reserve(register, entry.is_tentative());
            self.unify_with(pattern, register, &needed);
        }
    }

    /// Reserves or releases a register, and returns whether it was reserved.
    pub fn reserve(&mut self, register: Register, reserved: bool) -> bool {
        let was_reserved = self.reserved.contains(register.into());
        if usize::from(register) < self.first_temporary {
            self.reserved.set(register.into(), reserved);
        }
        was_reserved
    }

    /// The number of a resolved term, if it is a variable that has not been met on this path.
    pub fn unset_variable(&self, term: Cell) -> Option<Variable> {
        self.analysis
            .variable(term)
            .filter(|&variable| !self.path.places[variable].is_set())
    }

    /// Looks ahead to the next call.
    pub fn note_wishes(&mut self, steps: &[Step]) {
        self.wishes.clear();
        let next = steps
            .iter()
            .find(|step| !step.is_inline() && !matches!(step.goal, Goal::Cut(_)));
        if let Some(Step {
            goal: Goal::Call(_, args),
            ..
        }) = next
        {
            for (register, &arg) in (0..).zip(args) {
                if let Some(variable) = self.analysis.variable(arg) {
                    self.wishes.entry(variable).or_insert(register);
                }
            }
        }
    }
}
