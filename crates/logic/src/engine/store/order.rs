//! The standard order of terms.

use std::cmp::Ordering;

use super::cell::{Cell, Tag};
use super::heap::{Heap, Shape};
use super::walk::{ArgumentPairs, Visits};

impl Heap {
    /// Compares two resolved terms.
    #[inline]
    pub fn compare(&self, left: Cell, right: Cell) -> Ordering {
        match (left.as_small(), right.as_small()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.compare_terms(left, right),
        }
    }

    /// Whether two resolved terms are the same, as `==/2` asks.
    #[inline(always)]
    pub fn identical(&self, left: Cell, right: Cell) -> bool {
        left == right
            || left.tag() == right.tag()
                && matches!(left.tag(), Tag::Structure | Tag::List | Tag::Boxed)
                && self.compare_terms(left, right).is_eq()
    }

    fn compare_terms(&self, left: Cell, right: Cell) -> Ordering {
        let mut pairs = ArgumentPairs::default();
        let mut visits = Visits::new(self);
        let mut next = Some((left, right));
        while let Some((left, right)) = next {
            if left != right {
                let order = match (self.layout(left), self.layout(right)) {
                    (Some((functor, ours)), Some((other, theirs))) if functor == other => {
                        if visits.is_new((left, right)) {
                            pairs.push(ours, theirs, functor.arity());
                        }
                        Ordering::Equal
                    }
                    _ => self.compare_layers(left, right),
                };
                if order.is_ne() {
                    return order;
                }
            }
            next = pairs.next(self);
        }
        Ordering::Equal
    }

    fn compare_layers(&self, left: Cell, right: Cell) -> Ordering {
        match (self.shape(left), self.shape(right)) {
            (Shape::Variable, Shape::Variable) => left.address().cmp(&right.address()),
            (Shape::Number(left), Shape::Number(right)) => left.standard_order(&right),
            (Shape::Atom(left), Shape::Atom(right)) => left.name().cmp(right.name()),
            (Shape::String(left), Shape::String(right)) => left.cmp(right),
            (Shape::Compound(left, _), Shape::Compound(right, _)) => {
                (left.arity(), left.name()).cmp(&(right.arity(), right.name()))
            }
            (left, right) => rank(&left).cmp(&rank(&right)),
        }
    }
}

fn rank(shape: &Shape) -> u8 {
    match shape {
        Shape::Variable => 0,
        Shape::Number(_) => 1,
        Shape::String(_) => 2,
        Shape::Atom(_) => 3,
        Shape::Compound(..) => 4,
    }
}
