//! A vector of cells that holds terms: a machine's heap, or one stored clause or answer.

use std::hash::BuildHasher;

use num_bigint::{BigInt, Sign};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::atom::Atom;
use super::cell::{Cell, Functor, Tag};
use crate::engine::arithmetic::Number;

/// Every pointer in a heap, and every cell passed to its methods, points into that heap.
#[derive(Clone, Debug, Default)]
pub struct Heap {
    pub cells: Vec<Cell>,
}

/// The outermost layer of a term.
pub enum Shape<'a> {
    Variable,
    Atom(Atom),
    Number(Number),
    String(&'a str),
    Compound(Functor, &'a [Cell]),
}

/// An integer as a sign and 64-bit words, the lowest first.
#[derive(Clone, Copy)]
pub struct Limbs {
    pub is_negative: bool,
    pub length: usize,
    words: Words,
}

#[derive(Clone, Copy)]
enum Words {
    Only([Cell; 1]),
    At(usize),
}

impl Limbs {
    #[inline]
    pub fn words<'a>(&'a self, heap: &'a [Cell]) -> &'a [Cell] {
        match &self.words {
            Words::Only(word) => word,
            Words::At(start) => &heap[*start..][..self.length],
        }
    }
}

/// The kinds of box, in the low two bits of a header. The last two are big integers.
const FLOAT: usize = 0;
const STRING: usize = 1;
const POSITIVE: usize = 2;
const NEGATIVE: usize = 3;

impl Heap {
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    pub fn get(&self, address: usize) -> Cell {
        self.cells[address]
    }

    #[inline(always)]
    pub fn set(&mut self, address: usize, cell: Cell) {
        self.cells[address] = cell;
    }

    /// For the few reads whose check would slow every program.
    ///
    /// # Safety
    ///
    /// The address is below the top, as that of any pointer in this heap is.
    #[inline(always)]
    pub unsafe fn get_unchecked(&self, address: usize) -> Cell {
        debug_assert!(address < self.top());
        // SAFETY: the caller vouches for it.
        unsafe { *self.cells.get_unchecked(address) }
    }

    /// # Safety
    ///
    /// As for [`Heap::get_unchecked`].
    #[inline(always)]
    pub unsafe fn set_unchecked(&mut self, address: usize, cell: Cell) {
        debug_assert!(address < self.top());
        // SAFETY: the caller vouches for it.
        unsafe { *self.cells.get_unchecked_mut(address) = cell }
    }

    /// Follows references to a value or an unbound variable.
    #[inline(always)]
    pub fn resolve(&self, mut cell: Cell) -> Cell {
        while cell.tag() == Tag::Reference {
            let next = self.get(cell.address());
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    pub fn shape(&self, cell: Cell) -> Shape<'_> {
        let cell = self.resolve(cell);
        if let Some(atom) = cell.as_atom() {
            Shape::Atom(atom)
        } else if let Some((functor, args)) = self.compound(cell) {
            Shape::Compound(functor, args)
        } else if let Some(number) = self.as_number(cell) {
            Shape::Number(number)
        } else {
            self.as_string(cell).map_or(Shape::Variable, Shape::String)
        }
    }

    /// The functor of a resolved compound, and the address of its first argument.
    #[inline(always)]
    pub fn layout(&self, cell: Cell) -> Option<(Functor, usize)> {
        if cell.tag() == Tag::Structure {
            return Some((Functor(self.get(cell.address())), cell.address() + 1));
        }
        (cell.tag() == Tag::List).then_some((Functor::LIST, cell.address()))
    }

    /// The functor and the unresolved arguments of a resolved compound.
    #[inline(always)]
    pub fn compound(&self, cell: Cell) -> Option<(Functor, &[Cell])> {
        let (functor, first) = self.layout(cell)?;
        Some((functor, &self.cells[first..first + functor.arity()]))
    }

    /// Like [`Heap::compound`], but an atom counts as having no arguments.
    #[inline]
    pub fn callable(&self, cell: Cell) -> Option<(Functor, &[Cell])> {
        match cell.as_atom() {
            Some(atom) => Some((Functor::new(atom, 0), &[])),
            None => self.compound(cell),
        }
    }

    /// The resolved arguments, if the resolved `cell` has this functor.
    #[inline]
    pub fn args_of<const N: usize>(&self, cell: Cell, functor: Functor) -> Option<[Cell; N]> {
        let (_, first) = self.layout(cell).filter(|layout| layout.0 == functor)?;
        Some(std::array::from_fn(|index| {
            self.resolve(self.get(first + index))
        }))
    }

    /// The term without any `Module:` in front.
    #[inline]
    pub fn unqualified(&self, cell: Cell) -> Cell {
        self.strip_module(cell, Atom::USER).1
    }

    /// The innermost module in front of the term, or else `module`, and the rest.
    #[inline]
    pub fn strip_module(&self, cell: Cell, mut module: Atom) -> (Atom, Cell) {
        let mut cell = self.resolve(cell);
        for _ in 0..self.top() {
            let parts = self.args_of(cell, Functor::QUALIFIED);
            match parts.and_then(|[name, inner]| Some((name.as_atom()?, inner))) {
                Some(stripped) => (module, cell) = stripped,
                None => break,
            }
        }
        (module, cell)
    }

    pub fn qualify(&mut self, module: Atom, term: Cell) -> Cell {
        self.structure(Atom::COLON, &[Cell::atom(module), term])
    }

    /// What indexing knows of a resolved term: equal terms have equal keys, and a variable has none.
    #[inline(always)]
    pub fn key(&self, cell: Cell) -> Option<Cell> {
        if !cell.is_pointer() {
            Some(cell)
        } else if cell.is_variable() {
            None
        } else {
            Some(
                self.layout(cell)
                    .map_or_else(|| self.boxed_key(cell), |(functor, _)| functor.0),
            )
        }
    }

    #[inline(never)]
    fn boxed_key(&self, cell: Cell) -> Cell {
        Cell::new(
            Tag::Boxed,
            FxBuildHasher.hash_one(self.boxed(cell)) as usize,
        )
    }

    /// The header and raw words of a boxed cell.
    pub fn boxed(&self, cell: Cell) -> &[Cell] {
        let header = cell.address();
        &self.cells[header..=header + self.get(header).raw_words()]
    }

    #[inline]
    fn box_kind(&self, cell: Cell) -> Option<usize> {
        (cell.tag() == Tag::Boxed).then(|| self.get(cell.address()).address() & 3)
    }

    #[inline]
    pub fn as_float(&self, cell: Cell) -> Option<f64> {
        (self.box_kind(cell)? == FLOAT).then(|| f64::from_bits(self.get(cell.address() + 1).0))
    }

    #[inline(always)]
    pub fn float(&mut self, value: f64) -> Cell {
        let boxed = Cell::new(Tag::Boxed, self.top());
        self.cells.extend_from_slice(&[
            Cell::new(Tag::Header, 8 << 2 | FLOAT),
            Cell(value.to_bits()),
        ]);
        boxed
    }

    #[inline]
    pub fn is_big_integer(&self, cell: Cell) -> bool {
        matches!(self.box_kind(cell), Some(POSITIVE | NEGATIVE))
    }

    #[inline]
    pub fn as_number(&self, cell: Cell) -> Option<Number> {
        if let Some(value) = cell.as_small() {
            return Some(Number::Integer(value));
        }
        match self.box_kind(cell)? {
            FLOAT => self.as_float(cell).map(Number::Float),
            POSITIVE => Some(self.big_integer(cell, Sign::Plus)),
            NEGATIVE => Some(self.big_integer(cell, Sign::Minus)),
            _ => None,
        }
    }

    fn big_integer(&self, cell: Cell, sign: Sign) -> Number {
        let words = &self.boxed(cell)[1..];
        let halves = words
            .iter()
            .map(|word| [word.0 as u32, (word.0 >> 32) as u32]);
        BigInt::from_slice(sign, SmallVec::<[_; 8]>::from_iter(halves).as_flattened()).into()
    }

    /// The sign and magnitude of an integer of any size.
    #[inline]
    pub fn limbs(&self, cell: Cell) -> Option<Limbs> {
        if let Some(value) = cell.as_small() {
            let words = Words::Only([Cell(value.unsigned_abs())]);
            return Some(Limbs {
                is_negative: value < 0,
                length: 1,
                words,
            });
        }
        self.is_big_integer(cell).then(|| Limbs {
            is_negative: self.box_kind(cell) == Some(NEGATIVE),
            length: self.get(cell.address()).raw_words(),
            words: Words::At(cell.address() + 1),
        })
    }

    /// The integer whose magnitude `fill` writes over `length` zeros, given the cells below them.
    #[inline]
    pub fn integer_from(
        &mut self,
        is_negative: bool,
        length: usize,
        fill: impl FnOnce(&[Cell], &mut [Cell]),
    ) -> Cell {
        let header = self.top();
        self.cells.resize(header + 1 + length, Cell(0));
        let (cells, words) = self.cells.split_at_mut(header + 1);
        fill(cells, words);
        let length = 1 + words.iter().rposition(|word| word.0 != 0).unwrap_or(0);
        let only = i64::try_from(words[0].0).ok().filter(|_| length == 1);
        if let Some(small) =
            only.and_then(|only| Cell::small(if is_negative { -only } else { only }))
        {
            self.cells.truncate(header);
            return small;
        }
        let kind = if is_negative { NEGATIVE } else { POSITIVE };
        self.set(header, Cell::new(Tag::Header, (8 * length) << 2 | kind));
        self.cells.truncate(header + 1 + length);
        Cell::new(Tag::Boxed, header)
    }

    pub fn as_string(&self, cell: Cell) -> Option<&str> {
        let words = (self.box_kind(cell)? == STRING).then(|| self.boxed(cell))?;
        let (length, words) = (words[0].address() >> 2, &words[1..]);
        // SAFETY: cells are plain integers, so all their bytes may be read.
        let bytes =
            unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) };
        str::from_utf8(&bytes[..length]).ok()
    }

    #[inline(always)]
    pub fn variable(&mut self) -> Cell {
        let variable = Cell::new(Tag::Reference, self.top());
        self.cells.push(variable);
        variable
    }

    #[inline(always)]
    pub fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        let list = Cell::new(Tag::List, self.top());
        self.cells.extend_from_slice(&[head, tail]);
        list
    }

    /// Starts a term whose arguments the caller pushes next.
    #[inline(always)]
    pub fn open(&mut self, functor: Functor) -> Cell {
        if functor == Functor::LIST {
            Cell::new(Tag::List, self.top())
        } else if functor.arity() == 0 {
            Cell::atom(functor.atom())
        } else {
            self.cells.push(functor.0);
            Cell::new(Tag::Structure, self.top() - 1)
        }
    }

    /// A compound with what `argument` makes of each of `parts`, given the address that it gets.
    #[inline(always)]
    pub fn compound_from<Part>(
        &mut self,
        functor: Functor,
        parts: &[Part],
        mut argument: impl FnMut(&Part, usize) -> Cell,
    ) -> Cell {
        let start = self.top();
        let (tag, mut top) = match functor {
            Functor::LIST => (Tag::List, start),
            _ => (Tag::Structure, start + 1),
        };
        self.cells.reserve(1 + parts.len());
        let cells = self.cells.as_mut_ptr();
        // SAFETY: there is room for the functor and each part, and every cell below `top` is written.
        unsafe {
            cells.add(start).write(functor.0);
            for part in parts {
                cells.add(top).write(argument(part, top));
                top += 1;
            }
            self.cells.set_len(top);
        }
        Cell::new(tag, start)
    }

    /// A compound, or an atom if there are no arguments.
    pub fn structure(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let term = self.open(Functor::new(name, args.len()));
        self.cells.extend_from_slice(args);
        term
    }

    /// A term whose arguments are new variables.
    pub fn most_general(&mut self, functor: Functor) -> Cell {
        let term = self.open(functor);
        let first = self.top();
        let addresses = first..first + functor.arity();
        self.cells
            .extend(addresses.map(|address| Cell::new(Tag::Reference, address)));
        term
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.structure(
            Atom::SLASH,
            &[Cell::atom(functor.atom()), Cell::count(functor.arity())],
        )
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Cell>) -> Cell {
        self.list_onto(items, Cell::NIL)
    }

    pub fn list_onto(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let first = self.top();
        items.into_iter().for_each(|item| {
            self.cons(item, Cell::new(Tag::List, self.top() + 2));
        });
        if self.top() == first {
            return tail;
        }
        self.set(self.top() - 1, tail);
        Cell::new(Tag::List, first)
    }

    #[inline]
    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Integer(value) => Cell::small(*value).unwrap_or_else(|| {
                let kind = if *value < 0 { NEGATIVE } else { POSITIVE };
                self.new_box(kind, 8, [value.unsigned_abs()])
            }),
            Number::Big(value) => {
                let kind = if value.sign() == Sign::Minus {
                    NEGATIVE
                } else {
                    POSITIVE
                };
                let words = value.iter_u64_digits();
                self.new_box(kind, 8 * words.len(), words)
            }
            Number::Float(value) => self.float(*value),
        }
    }

    pub fn string(&mut self, text: &str) -> Cell {
        let words = text.as_bytes().chunks(8).map(|chunk| {
            let mut bytes = [0; 8];
            bytes[..chunk.len()].copy_from_slice(chunk);
            u64::from_ne_bytes(bytes)
        });
        self.new_box(STRING, text.len(), words)
    }

    #[inline]
    fn new_box(&mut self, kind: usize, bytes: usize, words: impl IntoIterator<Item = u64>) -> Cell {
        let boxed = Cell::new(Tag::Boxed, self.top());
        self.cells.push(Cell::new(Tag::Header, bytes << 2 | kind));
        self.cells.extend(words.into_iter().map(Cell));
        boxed
    }
}
