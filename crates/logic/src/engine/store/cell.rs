//! The 64-bit word that terms are made of.

use super::atom::Atom;

/// The low three bits of a cell. The first four kinds hold a heap address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tag {
    /// Points at another cell, or at itself while it is an unbound variable.
    Reference,
    /// Points at a functor, which the arguments follow.
    Structure,
    /// Points at a head, which the tail follows.
    List,
    /// Points at the header of a float, a string or a big integer.
    Boxed,
    Atom,
    Integer,
    Functor,
    /// Says how many raw words follow.
    Header,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Cell(pub u64);

impl Cell {
    pub const NIL: Cell = Cell::atom(Atom::NIL);
    pub const TRUE: Cell = Cell::atom(Atom::TRUE);

    #[inline(always)]
    pub const fn new(tag: Tag, payload: usize) -> Cell {
        Cell((payload as u64) << 3 | tag as u64)
    }

    pub const fn atom(atom: Atom) -> Cell {
        Cell::new(Tag::Atom, atom.0 as usize)
    }

    pub fn named(name: &str) -> Cell {
        Cell::atom(Atom::new(name))
    }

    /// A length or a position, which always fits.
    pub fn count(count: usize) -> Cell {
        Cell::new(Tag::Integer, count)
    }

    /// The integer, if it fits in 61 bits.
    #[inline(always)]
    pub fn small(value: i64) -> Option<Cell> {
        Some(Cell(value.checked_mul(8)? as u64 | Tag::Integer as u64))
    }

    #[inline(always)]
    pub fn tag(self) -> Tag {
        // SAFETY: each of the eight values is a tag. A `match` here ends up as a jump table.
        unsafe { std::mem::transmute(self.0 as u8 & 7) }
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        (self.0 >> 3) as usize
    }

    #[inline(always)]
    pub fn is_pointer(self) -> bool {
        self.0 & 4 == 0
    }

    /// Whether a resolved cell is an unbound variable.
    #[inline(always)]
    pub fn is_variable(self) -> bool {
        self.tag() == Tag::Reference
    }

    #[inline(always)]
    pub fn is_compound(self) -> bool {
        matches!(self.tag(), Tag::Structure | Tag::List)
    }

    #[inline(always)]
    pub fn as_small(self) -> Option<i64> {
        (self.tag() == Tag::Integer).then_some(self.0 as i64 >> 3)
    }

    /// Whether both are small integers. Such cells compare as their values do.
    #[inline(always)]
    pub fn are_small(self, other: Cell) -> bool {
        let tag = Tag::Integer as u64;
        ((self.0 ^ tag) | (other.0 ^ tag)) & 7 == 0
    }

    /// The sum or the difference of two small integers, if it is one, without taking off their tags.
    #[inline(always)]
    pub fn offset_by(self, other: Cell, step: fn(i64, i64) -> Option<i64>) -> Option<Cell> {
        let result = step(self.0 as i64, other.0 as i64 & !7).filter(|_| self.are_small(other))?;
        Some(Cell(result as u64))
    }

    pub fn as_atom(self) -> Option<Atom> {
        (self.tag() == Tag::Atom).then_some(Atom(self.address() as u32))
    }

    /// The same kind of pointer to another address.
    pub fn moved_to(self, address: usize) -> Cell {
        Cell::new(self.tag(), address)
    }

    /// The number of raw words after a header.
    pub fn raw_words(self) -> usize {
        (self.address() >> 2).div_ceil(8)
    }
}

/// A name and an arity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Functor(pub Cell);

impl Functor {
    pub const MAX_ARITY: usize = (1 << 27) - 1;
    pub const LIST: Functor = Functor::new(Atom::CONS, 2);
    pub const PAIR: Functor = Functor::new(Atom::MINUS, 2);
    pub const AND: Functor = Functor::new(Atom::COMMA, 2);
    pub const OR: Functor = Functor::new(Atom::SEMICOLON, 2);
    pub const IF: Functor = Functor::new(Atom::ARROW, 2);
    pub const SOFT_IF: Functor = Functor::new(Atom::SOFT_ARROW, 2);
    pub const NOT: Functor = Functor::new(Atom::NOT, 1);
    pub const RULE: Functor = Functor::new(Atom::NECK, 2);
    pub const QUALIFIED: Functor = Functor::new(Atom::COLON, 2);

    pub const fn new(name: Atom, arity: usize) -> Functor {
        Functor(Cell::new(Tag::Functor, (name.0 as usize) << 29 | arity))
    }

    pub fn named(name: &str, arity: usize) -> Functor {
        Functor::new(Atom::new(name), arity)
    }

    pub fn atom(self) -> Atom {
        Atom((self.0.0 >> 32) as u32)
    }

    pub fn name(self) -> &'static str {
        self.atom().name()
    }

    #[inline(always)]
    pub fn arity(self) -> usize {
        (self.0.0 as u32 >> 3) as usize
    }

    /// Whether the arguments are goals of the clause that holds the term.
    pub fn is_control(self) -> bool {
        matches!(
            self,
            Functor::AND | Functor::OR | Functor::IF | Functor::SOFT_IF | Functor::NOT
        )
    }
}
