//! Compiles clauses to instructions.
//!
//! A clause arrives as an image whose roots are the arguments of its head, and then its body.

mod arithmetic;
mod assembler;
mod body;
mod clause;
mod goals;
mod registers;
mod selection;
mod terms;

pub use clause::Entry;
pub use goals::is_inlined;
pub use selection::{FEW_CLAUSES, compile_lone_clause, compile_procedure};

use std::sync::Arc;

use super::code::Instruction;

pub type Code = Arc<[Instruction]>;

/// The clause has more variables than there are registers, or nests its control too deeply.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

impl From<TooLarge> for super::error::Raise {
    fn from(_: TooLarge) -> Self {
        Self::resource("clause_size")
    }
}
