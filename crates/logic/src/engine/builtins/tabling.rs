//! What `grammar/library/tabling.pl` needs from the machine.

use super::{Args, Builtin, Outcome, control, simple};
use crate::engine::database::predicate_of;
use crate::engine::error::Raising;
use crate::engine::machine::Machine;
use crate::engine::store::{Atom, Cell, Heap};

pub const BUILTINS: &[Builtin] = &[
    simple("$table", 2, declare),
    simple("$table_for", 4, table_for),
    simple("$table_add", 2, add),
    simple("$table_best", 3, best),
    simple("$table_replace", 3, replace),
    control("$call_clauses", 1, |machine| machine.call_clauses()),
    control("$table_answer", 2, |machine| machine.consume_table()),
    control("$complete", 1, |machine| {
        machine.complete_table(machine.argument(0).address())
    }),
    simple("abolish_all_tables", 0, |machine, _| {
        machine.abolish_tables();
        Ok(true)
    }),
];

fn declare(machine: &mut Machine, [head, modes, ..]: Args) -> Outcome {
    let (module, head) = machine.heap.strip_module(head, Atom::USER);
    let (functor, _) = predicate_of(&machine.heap, head)?;
    machine.declare_tabled(module, functor, machine.heap.image(&[modes]))?;
    Ok(true)
}

/// `'$table_for'(Goal, Table, Template, IsNew)`. The template holds the goal's variables.
fn table_for(machine: &mut Machine, [goal, table, template, is_new, _]: Args) -> Outcome {
    machine.scratch.cells.clear();
    machine.heap.unfold_to(&[goal], &mut machine.scratch)?;
    let (number, fresh) = machine.tables.for_variant(&machine.scratch.cells);
    let variables = machine.heap.variables(goal);
    let variables = machine.heap.structure(Atom::TUPLE, &variables);
    let fresh = Cell::atom(if fresh { Atom::TRUE } else { Atom::FALSE });
    Ok(machine.unify(table, Cell::count(number))
        && machine.unify(template, variables)
        && machine.unify(is_new, fresh))
}

/// Copies the template's arguments to `image`, and counts them.
fn answer_image(heap: &Heap, template: Cell, image: &mut Heap) -> Raising<usize> {
    let roots = heap.compound(template).map_or(&[][..], |(_, args)| args);
    image.cells.clear();
    heap.unfold_to(roots, image).map(|()| roots.len())
}

fn add(machine: &mut Machine, [table, template, ..]: Args) -> Outcome {
    let width = answer_image(&machine.heap, template, &mut machine.scratch)?;
    machine
        .tables
        .add(table.address(), None, &machine.scratch.cells, width);
    Ok(true)
}

/// `'$table_best'(Table, Key, Values)` finds the last answer `Key-Values` of a table with modes.
fn best(machine: &mut Machine, [table, key, values, ..]: Args) -> Outcome {
    answer_image(&machine.heap, key, &mut machine.scratch)?;
    let table = machine.tables.all.get(table.address());
    let Some(answer) = table.and_then(|table| table.best(&machine.scratch.cells)) else {
        return Ok(false);
    };
    let base = machine.heap.load(answer);
    Ok(machine.unify(values, machine.heap.get(base + 1)))
}

fn replace(machine: &mut Machine, [table, key, answer, ..]: Args) -> Outcome {
    let mut key_image = Heap::default();
    answer_image(&machine.heap, key, &mut key_image)?;
    let width = answer_image(&machine.heap, answer, &mut machine.scratch)?;
    machine.tables.add(
        table.address(),
        Some(&key_image.cells),
        &machine.scratch.cells,
        width,
    );
    Ok(true)
}
