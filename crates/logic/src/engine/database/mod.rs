//! Where clauses are kept: a program's procedures, their indexes, and the system's library.

mod index;
mod library;
mod modules;
mod procedure;
mod program;

pub use index::{Cursor, Filter};
pub use library::library_code;
pub use modules::{meta_arguments, system_meta_arguments};
pub use procedure::{End, Origin, Procedure, RowNumber};
pub use program::{LoadedFile, Program, Source, SourceClause};

use super::error::{Raise, Raising};
use super::store::{Cell, Functor, Heap, Visits};

/// Predicates have at most this many arguments.
pub const MOST_PARAMETERS: usize = 1024;

/// The predicate that a resolved head or goal names, and its arguments.
pub fn predicate_of(heap: &Heap, head: Cell) -> Raising<(Functor, &[Cell])> {
    match heap.callable(head) {
        Some((_, args)) if args.len() > MOST_PARAMETERS => {
            Err(Raise::representation("max_procedure_arity"))
        }
        Some(callable) => Ok(callable),
        None => Err(Raise::expected("callable", head)),
    }
}

/// A clause's head and body, resolved. The body of a fact is `true`.
fn head_and_body(heap: &Heap, clause: Cell) -> (Cell, Cell) {
    let clause = heap.unqualified(clause);
    let [head, body] = heap
        .args_of(clause, Functor::RULE)
        .unwrap_or([clause, Cell::TRUE]);
    (heap.unqualified(head), body)
}

/// Replaces the content of `image` by a clause's head arguments and body, and names its predicate.
pub fn clause_image(heap: &Heap, clause: Cell, image: &mut Heap) -> Raising<Functor> {
    let (head, body) = head_and_body(heap, clause);
    let (functor, args) = predicate_of(heap, head)?;
    if body != Cell::TRUE {
        check_body(heap, body)?;
    }
    let mut roots = smallvec::SmallVec::<[Cell; 8]>::from_slice(args);
    roots.push(body);
    image.cells.clear();
    heap.unfold_to(&roots, image)?;
    Ok(functor)
}

fn check_body(heap: &Heap, body: Cell) -> Raising<()> {
    let mut visits = Visits::new(heap);
    let mut pending = vec![body];
    while let Some(goal) = pending.pop() {
        let goal = heap.unqualified(goal);
        if goal.is_variable() {
            continue;
        }
        let (functor, args) = heap
            .callable(goal)
            .ok_or_else(|| Raise::expected("callable", body))?;
        predicate_of(heap, goal)?;
        if functor.is_control() && visits.is_new(goal) {
            pending.extend(args);
        }
    }
    Ok(())
}
