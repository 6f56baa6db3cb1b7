//! `call/N`. A goal with control constructs runs as compiled code, which all goals of its shape share.

use rustc_hash::FxHashMap;

use super::{Flow, Machine};
use crate::engine::code::{Address, Scope};
use crate::engine::compile::{Code, Entry, TooLarge, compile_lone_clause};
use crate::engine::database::{MOST_PARAMETERS, predicate_of};
use crate::engine::error::{Raise, Raising};
use crate::engine::store::{Atom, Cell, Functor, Heap};

/// A goal's constructs and predicates in prefix order, without the predicates' arguments.
/// `None` stands for a goal that is still unbound. The last item names the module.
type Shape = [Option<Functor>];

/// Between queries, the compiled shapes are dropped if there are more than this.
const MOST_SHAPES: usize = 4096;

#[derive(Default)]
pub struct Skeletons {
    by_shape: FxHashMap<Box<Shape>, Code>,
    wrappers: FxHashMap<(Functor, Atom), Option<Code>>,
    shape: Vec<Option<Functor>>,
    pending: Vec<Cell>,
}

impl Skeletons {
    pub fn trim(&mut self) {
        if self.by_shape.len() > MOST_SHAPES {
            self.by_shape.clear();
        }
    }

    /// Code that runs an inline predicate on the first registers.
    pub fn wrapper(&mut self, functor: Functor, module: Atom) -> Option<Address> {
        let code = self.wrappers.entry((functor, module)).or_insert_with(|| {
            let mut heap = Heap::default();
            let goal = heap.most_general(functor);
            let args = heap.callable(goal)?.1.to_vec();
            compile_rule(&heap, args, goal, module).ok()
        });
        code.as_deref().map(Address::start)
    }

    /// Code that runs `goal`, which it expects in the first register.
    fn code_for(&mut self, heap: &Heap, goal: Cell, module: Atom) -> Raising<Address> {
        self.find_shape(heap, goal)?;
        self.shape.push(Some(Functor::new(module, 0)));
        if let Some(code) = self.by_shape.get(self.shape.as_slice()) {
            return Ok(Address::start(code));
        }
        let code = compile_shape(&self.shape[..self.shape.len() - 1], module)?;
        let start = Address::start(&code);
        self.by_shape.insert(self.shape.as_slice().into(), code);
        Ok(start)
    }

    fn find_shape(&mut self, heap: &Heap, whole: Cell) -> Raising<()> {
        self.shape.clear();
        self.pending.clear();
        self.pending.push(whole);
        while let Some(goal) = self.pending.pop() {
            let goal = heap.resolve(goal);
            if self.shape.len() > usize::from(u16::MAX) {
                return Err(TooLarge.into());
            }
            match heap.callable(goal) {
                Some((functor, args)) if args.len() <= MOST_PARAMETERS => {
                    self.shape.push(Some(functor));
                    if functor.is_control() {
                        self.pending.extend(args.iter().rev());
                    }
                }
                None if !goal.is_variable() => return Err(Raise::expected("callable", whole)),
                _ => self.shape.push(None),
            }
        }
        Ok(())
    }
}

/// Compiles `run(Goal) :- Goal` for the most general goal of this shape.
fn compile_shape(shape: &Shape, module: Atom) -> Result<Code, TooLarge> {
    let mut heap = Heap::default();
    let mut goals = Vec::new();
    for &functor in shape.iter().rev() {
        let goal = match functor {
            None => heap.variable(),
            Some(functor) if !functor.is_control() => heap.most_general(functor),
            Some(functor) => {
                let args: Vec<_> = goals.drain(goals.len() - functor.arity()..).rev().collect();
                heap.structure(functor.atom(), &args)
            }
        };
        goals.push(goal);
    }
    compile_rule(&heap, vec![goals[0]], goals[0], module)
}

fn compile_rule(
    heap: &Heap,
    mut roots: Vec<Cell>,
    body: Cell,
    module: Atom,
) -> Result<Code, TooLarge> {
    roots.push(body);
    let mut image = Heap::default();
    heap.unfold_to(&roots, &mut image).map_err(|_| TooLarge)?;
    compile_lone_clause(&image, roots.len() - 1, Entry::Last, Scope::Module(module))
}

impl Machine<'_> {
    /// Calls the goal in the first register, with the next `extra` registers as further arguments.
    pub(super) fn meta_call(&mut self, mut extra: usize, mut module: Atom) -> Flow {
        // Each turn takes off one `call`, so only a cyclic goal needs more turns than there are cells.
        for _ in 0..self.heap.top() + MOST_PARAMETERS {
            let goal;
            (module, goal) = self.heap.strip_module(self.registers[0], module);
            let (functor, args) = predicate_of(&self.heap, goal)?;
            if functor == Functor::QUALIFIED {
                return Err(Raise::expected("module", self.heap.resolve(args[0])));
            }
            let functor = Functor::new(functor.atom(), args.len() + extra);
            if functor.arity() > MOST_PARAMETERS {
                return Err(Raise::representation("max_procedure_arity"));
            }
            let registers = self.registers.first(functor.arity() + 1);
            if args.len() != 1 {
                registers.copy_within(1..=extra, args.len());
            }
            registers
                .iter_mut()
                .zip(args)
                .for_each(|(register, &arg)| *register = arg);

            if functor.atom() == Atom::CALL && functor.arity() > 0 {
                extra = functor.arity() - 1;
            } else if functor.is_control() {
                let goal = if extra == 0 {
                    goal
                } else {
                    self.gather(functor)
                };
                self.registers[0] = goal;
                return self.skeletons.code_for(&self.heap, goal, module);
            } else {
                return self.enter_functor(functor, Scope::Module(module));
            }
        }
        Err(Raise::representation("acyclic_term"))
    }
}
