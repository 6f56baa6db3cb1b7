//! Finds what a call means on this machine, the first time that it is made.

use rustc_hash::FxHashMap;

use super::clauses::Purpose;
use super::{Flow, Machine};
use crate::engine::builtins::{Action, Builtin, builtin};
use crate::engine::code::{Address, Predicate, Scope};
use crate::engine::compile::is_inlined;
use crate::engine::database::library_code;
use crate::engine::error::{Raise, Raising};
use crate::engine::store::{Atom, Cell, Functor};

#[derive(Clone, Copy)]
enum Link {
    Code(Address),
    Clauses(u32),
    Tabled(u32),
    Builtin(&'static Builtin),
    Foreign(usize),
    /// `call/N`.
    Meta,
}

#[derive(Default)]
pub struct Links {
    by_predicate: Vec<Option<Link>>,
    /// Spares goals that are built at run time the lock on the table of predicates.
    numbers: FxHashMap<(Functor, Scope), Predicate>,
}

impl Links {
    /// Must be called when a definition appears, disappears or changes its kind.
    pub fn forget(&mut self) {
        self.by_predicate.clear();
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
        let link = match self.links.by_predicate.get(predicate.0 as usize) {
            Some(&Some(link)) => link,
            _ => self.link(predicate)?,
        };
        match link {
            Link::Code(start) => Ok(start),
            Link::Clauses(procedure) => self.try_clauses(procedure, Purpose::Call),
            Link::Tabled(procedure) => self.call_tabled(procedure),
            Link::Foreign(number) => self.call_foreign(number),
            Link::Meta => self.meta_call(usize::from(arity) - 1),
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

    #[cold]
    fn link(&mut self, predicate: Predicate) -> Raising<Link> {
        let (functor, scope) = predicate.identity();
        let own = if scope == Scope::User {
            self.own_definition(functor)
        } else {
            None
        };
        let Some(link) = own.or_else(|| self.system_definition(functor, scope)) else {
            return self.unknown(functor);
        };
        let (links, number) = (&mut self.links.by_predicate, predicate.0 as usize);
        links.resize(links.len().max(number + 1), None);
        links[number] = Some(link);
        Ok(link)
    }

    fn own_definition(&self, functor: Functor) -> Option<Link> {
        let Some((position, procedure)) = self.program.procedure(functor) else {
            return self.foreigners.number(functor).map(Link::Foreign);
        };
        if procedure.tabling.is_some() {
            return Some(Link::Tabled(position as u32));
        }
        let code = procedure.whole_code();
        Some(code.map_or(Link::Clauses(position as u32), |code| {
            Link::Code(Address::start(code))
        }))
    }

    fn system_definition(&mut self, functor: Functor, scope: Scope) -> Option<Link> {
        if functor.atom() == Atom::CALL && functor.arity() > 0 {
            return Some(Link::Meta);
        }
        if is_inlined(functor) {
            return self.skeletons.wrapper(functor).map(Link::Code);
        }
        match builtin(functor) {
            // These trust their arguments, so only the library may call them.
            Some(builtin) if scope == Scope::User && builtin.name.starts_with('$') => None,
            Some(builtin) => Some(Link::Builtin(builtin)),
            None => library_code(functor).map(|code| Link::Code(Address::start(code))),
        }
    }

    fn unknown(&mut self, functor: Functor) -> Raising<Link> {
        let policy = self
            .program
            .flags
            .get("unknown")
            .and_then(|policy| policy.root().as_atom());
        if matches!(policy, Some("fail" | "warning")) {
            return Ok(Link::Code(Address::fail()));
        }
        Err(Raise::existence("procedure", self.heap.indicator(functor)))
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
