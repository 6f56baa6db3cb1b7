//! Mode declarations, which say how a predicate may appear in a clause.

use crate::induce::literal::WIDEST;
use crate::syntax::{NodeId, Term, TermBuilder, TermRef, View, variable_name};

/// A mode with more subterms than this is refused, so that walking one may recurse.
const LARGEST_MODE: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `+type`
    Input,
    /// `-type`
    Output,
    /// `#type`
    Constant,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub role: Role,
    pub type_name: String,
}

#[derive(Clone, Debug)]
pub struct Mode {
    /// The most answers of one call that enter a bottom clause.
    pub recall: usize,
    /// Its constants are computed during the search, from all the examples.
    pub is_lazy: bool,
    /// The goal, with a variable for each slot.
    pub(super) template: Term,
    pub(super) slots: Vec<Slot>,
}

impl Mode {
    /// The mode that a pattern such as `bond(+drug, -atom, #(kind))` declares.
    /// An error says what is wrong with it.
    pub fn new(recall: usize, pattern: TermRef<'_>) -> Result<Self, String> {
        if pattern.functor().is_none() || role_of(pattern).is_some() || !pattern.is_ground() {
            return Err(format!(
                "expected a mode such as p(+type, -type, #type), found {pattern}"
            ));
        }
        let mut slots = Vec::new();
        let template = (pattern.subterms().count() <= LARGEST_MODE)
            .then(|| Term::build(|builder| hollow(builder, pattern, &mut slots)))
            .filter(|_| slots.len() <= WIDEST)
            .ok_or_else(|| format!("a mode may have {WIDEST} slots and {LARGEST_MODE} subterms"))?;
        Ok(Self {
            recall,
            is_lazy: false,
            template,
            slots,
        })
    }

    /// The name and arity of the predicate, which for a negated mode is `not/1` or `\+/1`.
    pub fn predicate(&self) -> (&str, usize) {
        self.template.root().functor().unwrap_or_default()
    }

    /// The predicate that is called in the end.
    pub(super) fn called(&self) -> (&str, usize) {
        let goal = self.template.root();
        let negated = goal.args_of("not").or_else(|| goal.args_of("\\+"));
        negated
            .and_then(|[goal]| goal.functor())
            .unwrap_or(self.predicate())
    }

    /// The part of `term` in each slot, if it has this mode's form.
    pub(super) fn split<'a>(&self, term: TermRef<'a>) -> Option<Vec<TermRef<'a>>> {
        let mut parts = Vec::new();
        let mut pending = vec![(self.template.root(), term)];
        while let Some((template, term)) = pending.pop() {
            match template.view() {
                View::Variable(_) => parts.push(term),
                View::Compound(..) if template.functor() == term.functor() => {
                    pending.extend(template.args().zip(term.args()).rev());
                }
                _ if template == term => {}
                _ => return None,
            }
        }
        Some(parts)
    }
}

fn role_of(term: TermRef<'_>) -> Option<Role> {
    match term.functor()? {
        ("+", 1) => Some(Role::Input),
        ("-", 1) => Some(Role::Output),
        ("#", 1) => Some(Role::Constant),
        _ => None,
    }
}

/// Copies a pattern with a variable in place of each slot.
fn hollow(builder: &mut TermBuilder, pattern: TermRef<'_>, slots: &mut Vec<Slot>) -> NodeId {
    match (role_of(pattern), pattern.view()) {
        (Some(role), _) => {
            slots.push(Slot {
                role,
                type_name: pattern.args().at(0).to_string(),
            });
            builder.variable(&variable_name(slots.len() - 1))
        }
        (None, View::Compound(name, args)) => {
            let args: Vec<_> = args.map(|arg| hollow(builder, arg, slots)).collect();
            builder.compound(name, &args)
        }
        _ => builder.copy(pattern),
    }
}
