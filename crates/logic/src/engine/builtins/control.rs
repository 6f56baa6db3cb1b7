//! Exceptions, counting, and collecting solutions.

use super::arguments::integer;
use super::{Args, Builtin, Outcome, control, simple};
use crate::engine::arithmetic::Number;
use crate::engine::error::{Raise, Stop};
use crate::engine::machine::{Alternative, Flow, Machine};
use crate::engine::store::{Cell, Heap, Tag};

pub const BUILTINS: &[Builtin] = &[
    simple("throw", 1, throw),
    simple("halt", 1, halt),
    control("$catch", 3, |machine| machine.enter_catch()),
    simple("$exit_catch", 1, |machine, [exited, ..]| {
        Ok(machine.exit_catch(exited))
    }),
    simple("$swap_deadline", 2, swap_deadline),
    control("between", 3, between),
    simple("$bag_open", 0, open_bag),
    simple("$bag_add", 1, add_to_bag),
    simple("$bag_close", 2, close_bag),
];

fn throw(_: &mut Machine, [ball, ..]: Args) -> Outcome {
    Err(if ball.is_variable() {
        Raise::instantiation()
    } else {
        Raise::ball(ball)
    })
}

fn halt(machine: &mut Machine, [status, ..]: Args) -> Outcome {
    Err(Stop::Halted(integer(&machine.heap, status)? as i32).into())
}

/// `'$swap_deadline'(Old, New)` sets the inference count past which a ball is thrown.
fn swap_deadline(machine: &mut Machine, [old, new, ..]: Args) -> Outcome {
    let before = machine.set_soft_deadline(integer(&machine.heap, new)?.max(0) as u64);
    Ok(machine.unify_number(old, &Number::Integer(before.try_into().unwrap_or(i64::MAX))))
}

fn between(machine: &mut Machine) -> Flow {
    let [low, high, value] = [0, 1, 2].map(|register| machine.argument(register));
    let low = integer(&machine.heap, low)?;
    let high = match high.as_atom().map(|atom| atom.name()) {
        Some("inf" | "infinite") => i64::MAX,
        _ => integer(&machine.heap, high)?,
    };
    if !value.is_variable() {
        return machine.proceed_if((low..=high).contains(&integer(&machine.heap, value)?));
    }
    machine.registers[0] = value;
    count_from(machine, low, high)
}

fn count_from(machine: &mut Machine, low: i64, high: i64) -> Flow {
    if low < high {
        machine.push_choice(Alternative::Retry(count_from, low + 1, high), 1);
    }
    let value = machine.heap.number(&Number::Integer(low));
    let succeeded = low <= high && machine.unify(machine.registers[0], value);
    machine.proceed_if(succeeded)
}

/// A bag is the image of a list. Its first cell is the root, and its second counts to the last tail.
fn open_bag(machine: &mut Machine, _: Args) -> Outcome {
    let mut cells = Vec::with_capacity(32);
    cells.extend([Cell::NIL, Cell::count(0)]);
    machine.bags.push(Heap { cells });
    Ok(true)
}

fn add_to_bag(machine: &mut Machine, [solution, ..]: Args) -> Outcome {
    let bag = machine.bags.last_mut().ok_or_else(lost_bag)?;
    let start = bag.top();
    machine.heap.copy_to(&[solution, Cell::NIL], bag);
    bag.set(bag.get(1).address(), Cell::new(Tag::List, start));
    bag.set(1, Cell::count(start + 1));
    machine.check_memory(0)?;
    Ok(true)
}

fn close_bag(machine: &mut Machine, [list, tail, ..]: Args) -> Outcome {
    let bag = machine.bags.pop().ok_or_else(lost_bag)?;
    let base = machine.heap.load(&bag.cells);
    machine.heap.set(base + bag.get(1).address(), tail);
    Ok(machine.unify(list, machine.heap.get(base)))
}

/// A tabled call has been resumed inside a `findall/3` that has ended.
fn lost_bag() -> Raise {
    Raise::worded(
        "system_error",
        "a tabled predicate collects its own solutions",
    )
}
