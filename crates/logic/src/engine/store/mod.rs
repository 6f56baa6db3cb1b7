//! Terms as tagged cells in a vector, and the walks over them. No walk recurses.

mod atom;
mod cell;
mod convert;
mod heap;
mod image;
mod order;
mod trail;
mod walk;

pub use atom::Atom;
pub use cell::{Cell, Functor, Tag};
pub use heap::{Heap, Limbs, Shape};
pub use trail::{Change, Trail};
pub use walk::Visits;
