//! Finds what a call means on this machine, the first time that it is made.

use rustc_hash::FxHashMap;

use super::clauses::Purpose;
use super::{Flow, Machine};
use crate::engine::builtins::{Action, Builtin, builtin};
use crate::engine::code::{Address, Predicate, Scope};
use crate::engine::compile::is_inlined;
use crate::engine::database::{library_code, system_meta_arguments};
use crate::engine::error::{Raise, Raising};
use crate::engine::store::{Atom, Cell, Functor};

#[derive(Clone, Copy)]
enum Link {
    Code(Address),
    Clauses(u32),
    Tabled(u32),
    Builtin(&'static Builtin),
    Foreign(usize),
    /// `call/N`, from this module.
    Meta(Atom),
    /// `Module:Goal`, where the module was not known when the clause was compiled.
    Qualified,
    /// A position among the links to meta-predicates.
    Qualifying(usize),
}

#[derive(Default)]
pub struct Links {
    by_predicate: Vec<Option<Link>>,
    /// The caller's module, the arguments to put it in front of, and what to call then.
    qualifying: Vec<(Atom, u64, Link)>,
    /// Spares goals that are built at run time the lock on the table of predicates.
    numbers: FxHashMap<(Functor, Scope), Predicate>,
}

impl Links {
    /// Must be called when a definition appears, disappears or changes its kind.
    pub fn forget(&mut self) {
        self.by_predicate.clear();
        self.qualifying.clear();
    }
}

impl Machine<'_> {
    /// Calls a predicate whose arguments are in the first registers.
    #[inline(always)]
    pub(super) fn enter(&mut self, predicate: Predicate, arity: u16) -> Flow {
        self.count_call(arity)?;
        match self.links.by_predicate.get(predicate.0 as usize) {
            Some(&Some(Link::Code(start))) => Ok(start),
            _ => self.enter_indirectly(predicate, arity),
        }
    }

    #[inline]
    pub(super) fn enter_functor(&mut self, functor: Functor, scope: Scope) -> Flow {
        let numbers = self.links.numbers.entry((functor, scope));
        let predicate = *numbers.or_insert_with(|| Predicate::new(functor, scope));
        self.enter(predicate, functor.arity() as u16)
    }

    #[inline(never)]
    fn enter_indirectly(&mut self, predicate: Predicate, arity: u16) -> Flow {
        let mut link = match self.links.by_predicate.get(predicate.0 as usize) {
            Some(&Some(link)) => link,
            _ => self.link(predicate)?,
        };
        if let Link::Qualifying(position) = link {
            link = self.qualify_arguments(position);
        }
        match link {
            Link::Code(start) => Ok(start),
            Link::Clauses(procedure) => self.try_clauses(procedure, Purpose::Call),
            Link::Tabled(procedure) => self.call_tabled(procedure),
            Link::Foreign(number) => self.call_foreign(number),
            Link::Meta(module) => self.meta_call(usize::from(arity) - 1, module),
            Link::Qualified => {
                self.registers[0] = self.gather(Functor::QUALIFIED);
                self.meta_call(0, Atom::USER)
            }
            Link::Qualifying(_) => unreachable!("a link is qualified only once"),
            Link::Builtin(builtin) => match builtin.action {
                Action::Control(run) => {
                    run(self).map_err(|raise| raise.within(builtin.name, builtin.arity))
                }
                Action::Deterministic(run) => {
                    let succeeded =
                        self.run_builtin(builtin, run, &std::array::from_fn(|at| at as u16))?;
                    self.proceed_if(succeeded)
                }
            },
        }
    }

    fn qualify_arguments(&mut self, position: usize) -> Link {
        let (module, arguments, link) = self.links.qualifying[position];
        for register in (0..u64::BITS - arguments.leading_zeros()).map(|at| at as u16) {
            if arguments >> register & 1 == 1 {
                let (module, plain) = self.heap.strip_module(self.registers[register], module);
                self.registers[register] = self.heap.qualify(module, plain);
            }
        }
        link
    }

    #[cold]
    fn link(&mut self, predicate: Predicate) -> Raising<Link> {
        let (functor, scope) = predicate.identity();
        let own = match scope {
            Scope::Module(module) => self.own_definition(functor, module),
            Scope::System => None,
        };
        let system = |machine: &mut Self| {
            // The library takes a goal without a module to be of `user`.
            let is_told = scope.module() != Atom::USER;
            let arguments = if is_told {
                system_meta_arguments(functor)
            } else {
                0
            };
            Some((machine.system_definition(functor, scope)?, arguments))
        };
        let Some((mut link, meta_arguments)) = own.or_else(|| system(self)) else {
            return self.unknown(functor, scope.module());
        };
        if meta_arguments != 0 {
            (self.links.qualifying).push((scope.module(), meta_arguments, link));
            link = Link::Qualifying(self.links.qualifying.len() - 1);
        }
        let (links, number) = (&mut self.links.by_predicate, predicate.0 as usize);
        links.resize(links.len().max(number + 1), None);
        links[number] = Some(link);
        Ok(link)
    }

    /// With the arguments that are goals.
    fn own_definition(&self, functor: Functor, module: Atom) -> Option<(Link, u64)> {
        let Some((position, procedure)) = self.program.visible_in(module, functor) else {
            return Some((Link::Foreign(self.foreign_predicates.number(functor)?), 0));
        };
        let link = if procedure.tabling.is_some() {
            Link::Tabled(position as u32)
        } else {
            let code = procedure.whole_code().map(|code| Address::start(code));
            code.map_or(Link::Clauses(position as u32), Link::Code)
        };
        let declared = &self.program.modules.meta_arguments;
        let arguments = declared.get(&(procedure.module, procedure.functor));
        Some((link, arguments.copied().unwrap_or(0)))
    }

    fn system_definition(&mut self, functor: Functor, scope: Scope) -> Option<Link> {
        if functor.atom() == Atom::CALL && functor.arity() > 0 {
            return Some(Link::Meta(scope.module()));
        }
        if functor == Functor::QUALIFIED {
            return Some(Link::Qualified);
        }
        if is_inlined(functor) {
            return self
                .skeletons
                .wrapper(functor, scope.module())
                .map(Link::Code);
        }
        match builtin(functor) {
            // These trust their arguments, so only the library may call them.
            Some(builtin) if scope != Scope::System && builtin.name.starts_with('$') => None,
            Some(builtin) => Some(Link::Builtin(builtin)),
            None => library_code(functor).map(|code| Link::Code(Address::start(code))),
        }
    }

    fn unknown(&mut self, functor: Functor, module: Atom) -> Raising<Link> {
        let policy = self
            .program
            .flags
            .get("unknown")
            .and_then(|policy| policy.root().as_atom());
        if matches!(policy, Some("fail" | "warning")) {
            return Ok(Link::Code(Address::fail()));
        }
        let mut culprit = self.heap.indicator(functor);
        if module != Atom::USER {
            culprit = self.heap.qualify(module, culprit);
        }
        Err(Raise::existence("procedure", culprit))
    }

    /// Puts the arguments of the resolved `term` in the first registers.
    pub(crate) fn spread(&mut self, term: Cell) {
        if let Some((_, args)) = self.heap.compound(term) {
            self.registers.first(args.len()).copy_from_slice(args);
        }
    }

    /// Builds a term from the first registers.
    pub(super) fn gather(&mut self, functor: Functor) -> Cell {
        self.heap
            .structure(functor.atom(), self.registers.first(functor.arity()))
    }
}
