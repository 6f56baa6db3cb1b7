//! Modules: which procedure a name means in each, and which arguments are goals of the caller's.
//!
//! A procedure of `user` is kept under its own functor, and any other under `'module:name'`.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::procedure::{Origin, Procedure};
use super::program::Program;
use crate::engine::store::{Atom, Functor};
use crate::syntax::{TermRef, parse_clauses};

#[derive(Clone, Default)]
pub struct Modules {
    /// The key that a name stands for in a module, be it the module's own or imported.
    keys: FxHashMap<(Atom, Functor), Functor>,
    pub exports: FxHashMap<Atom, Vec<Functor>>,
    /// By module and name, the arguments that `meta_predicate/1` has declared to be goals.
    pub meta_arguments: FxHashMap<(Atom, Functor), u64>,
}

fn own_key(module: Atom, functor: Functor) -> Functor {
    if module == Atom::USER {
        return functor;
    }
    let name = format!("{}:{}", module.name(), functor.name());
    Functor::named(&name, functor.arity())
}

/// The set of the arguments that a head such as `findall(?, 0, -)` marks as goals.
pub fn meta_arguments(declaration: TermRef<'_>) -> u64 {
    let is_goal = |arg: &TermRef<'_>| {
        arg.as_integer().is_some() || matches!(arg.as_atom(), Some(":" | "^" | "//"))
    };
    let positions = (0..u64::BITS).zip(declaration.args());
    (positions.filter(|(_, arg)| is_goal(arg))).fold(0, |set, (position, _)| set | 1 << position)
}

pub fn system_meta_arguments(functor: Functor) -> u64 {
    static DECLARED: LazyLock<FxHashMap<Functor, u64>> = LazyLock::new(|| {
        let text = include_str!("../../../../../grammar/library/meta_predicates.pl");
        let heads = parse_clauses("library", text).expect("the library is free of syntax errors");
        let entry = |head: TermRef<'_>| {
            let (name, arity) = head.functor()?;
            Some((Functor::named(name, arity), meta_arguments(head)))
        };
        heads.iter().filter_map(|head| entry(head.root())).collect()
    });
    DECLARED.get(&functor).copied().unwrap_or(0)
}

impl Program {
    #[inline]
    fn key(&self, module: Atom, functor: Functor) -> Option<Functor> {
        let listed = self.modules.keys.get(&(module, functor)).copied();
        listed.or((module == Atom::USER).then_some(functor))
    }

    /// The defined procedure that `module` has or imports under this name, and its position.
    #[inline]
    pub(crate) fn procedure_in(
        &self,
        module: Atom,
        functor: Functor,
    ) -> Option<(usize, &Procedure)> {
        let (position, _, procedure) = self.procedures.get_full(&self.key(module, functor)?)?;
        procedure.is_defined().then_some((position, procedure))
    }

    /// The same, or else that of `user`, which every module sees.
    #[inline]
    pub(crate) fn visible_in(&self, module: Atom, functor: Functor) -> Option<(usize, &Procedure)> {
        (self.procedure_in(module, functor)).or_else(|| self.procedure_in(Atom::USER, functor))
    }

    /// The position of the module's own procedure, which is created if need be and hides any import.
    pub(crate) fn position_of(&mut self, module: Atom, functor: Functor) -> usize {
        let key = own_key(module, functor);
        if self.key(module, functor) != Some(key) {
            (Arc::make_mut(&mut self.modules).keys).insert((module, functor), key);
        }
        self.procedures.get_index_of(&key).unwrap_or_else(|| {
            let procedure = Arc::new(Procedure::new(module, functor));
            (Arc::make_mut(&mut self.procedures).insert_full(key, procedure)).0
        })
    }

    /// Lets `name` in the module `into` stand for `functor` of the module `from`. A definition of
    /// its own stays. An error names the third module that the name is already taken from.
    pub(crate) fn import(
        &mut self,
        (into, name): (Atom, Functor),
        (from, functor): (Atom, Functor),
    ) -> Result<(), Atom> {
        let key = (self.key(from, functor)).unwrap_or_else(|| own_key(from, functor));
        match self.procedure_in(into, name) {
            Some((_, held)) if held.origin == Origin::User => {
                let is_settled = held.module == into || self.key(into, name) == Some(key);
                if is_settled { Ok(()) } else { Err(held.module) }
            }
            _ => {
                (Arc::make_mut(&mut self.modules).keys).insert((into, name), key);
                Ok(())
            }
        }
    }
}
