//! The arithmetic instructions. Small integers take the shortest way, and floats the next.

use std::cmp::Ordering;

use super::Machine;
use crate::engine::arithmetic::{Binary, Unary, evaluate};
use crate::engine::code::Register;
use crate::engine::error::Raising;
use crate::engine::store::Cell;

impl Machine<'_> {
    /// Like [`Machine::binary`], for adding and subtracting.
    #[inline(always)]
    pub(super) fn additive(
        &mut self,
        function: &Binary,
        to: Register,
        left: Register,
        right: Cell,
    ) -> Raising<()> {
        match self.argument(left).offset_by(right, function.quick) {
            Some(result) => self.registers[to] = result,
            None => self.binary(function, to, left, right)?,
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn binary(
        &mut self,
        function: &Binary,
        to: Register,
        left: Register,
        right: Cell,
    ) -> Raising<()> {
        let left = self.argument(left);
        let small = left.as_small().zip(right.as_small());
        self.registers[to] = match small.and_then(|(x, y)| Cell::small((function.quick)(x, y)?)) {
            Some(result) => result,
            None => match self.floats(left, right).map(|(x, y)| (function.real)(x, y)) {
                Some(result) if result.is_finite() => self.heap.float(result),
                _ => self.general_binary(function, left, right)?,
            },
        };
        Ok(())
    }

    /// Both as floats, if one is a float and the other is exactly one.
    #[inline(always)]
    fn floats(&self, left: Cell, right: Cell) -> Option<(f64, f64)> {
        let whole = |cell: Cell| i32::try_from(cell.as_small()?).ok().map(f64::from);
        match (self.heap.as_float(left), self.heap.as_float(right)) {
            (None, None) => None,
            (x, y) => Some((x.or_else(|| whole(left))?, y.or_else(|| whole(right))?)),
        }
    }

    #[inline(never)]
    fn general_binary(&mut self, function: &Binary, left: Cell, right: Cell) -> Raising<Cell> {
        let result = match (function.in_place)(&mut self.heap, left, right) {
            Some(result) => result,
            None => {
                let left = evaluate(&mut self.heap, left)?;
                let result = function.apply(left, evaluate(&mut self.heap, right)?)?;
                self.heap.number(&result)
            }
        };
        self.watch_heap();
        Ok(result)
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, function: Unary, to: Register, from: Register) -> Raising<()> {
        let operand = self.argument(from);
        let result = function(evaluate(&mut self.heap, operand)?)?;
        self.registers[to] = self.heap.number(&result);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn order(&mut self, left: Register, right: Cell) -> Raising<Option<Ordering>> {
        let left = self.argument(left);
        if left.are_small(right) {
            return Ok(Some((left.0 as i64).cmp(&(right.0 as i64))));
        }
        self.general_order(left, right)
    }

    #[inline(never)]
    fn general_order(&mut self, left: Cell, right: Cell) -> Raising<Option<Ordering>> {
        if let Some((left, right)) = self.floats(left, right) {
            return Ok(left.partial_cmp(&right));
        }
        Ok(evaluate(&mut self.heap, left)?.compare(&evaluate(&mut self.heap, right)?))
    }
}
