//! The clauses of one predicate: a flat table of keys, indexed on demand on any argument.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::index::{Cursor, Filter, Index, NO_ROW};
use super::program::{Source, SourceClause};
use crate::engine::code::Scope;
use crate::engine::compile::{
    Code, Entry, FEW_CLAUSES, TooLarge, compile_lone_clause, compile_procedure,
};
use crate::engine::store::{Atom, Cell, Functor, Heap};

pub type RowNumber = u32;

/// A static procedure with no more clauses than this is compiled whole.
const MOST_COMPILED: usize = 64;
/// So few rows are scanned faster than a better index is consulted.
const SHORT_SCAN: u32 = 6;
/// Dead rows must outnumber the living by this many, or a small procedure would be compacted at nearly every retract.
const SPARE_DEAD: usize = 32;
/// About what a row takes besides its keys and its image.
const CELLS_A_ROW: usize = 8;
/// The key of a variable.
const ANY: Cell = Cell(0);
const ALIVE: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    User,
    /// Gives way to a definition by the user.
    Library,
}

pub struct Clause {
    /// The arguments of the head, and then the body.
    pub image: Heap,
    pub source: Option<SourceClause>,
    code: OnceLock<Result<Code, TooLarge>>,
}

impl Clause {
    pub fn code(&self, arity: usize, module: Atom) -> Result<&Code, TooLarge> {
        let code = self.code.get_or_init(|| {
            compile_lone_clause(&self.image, arity, Entry::Selected, Scope::Module(module))
        });
        code.as_ref().map_err(|&error| error)
    }
}

#[derive(Clone)]
struct Row {
    born: u64,
    died: u64,
    /// Rises in clause order.
    rank: i32,
    /// A fact of atoms and small integers, which its keys spell out in full.
    is_flat: bool,
    clause: Option<Arc<Clause>>,
}

/// Where a consulted fact stands in its source, if its term was not kept.
#[derive(Clone)]
struct Place {
    /// As its row has it, which names the row for good.
    born: u64,
    source: Arc<Source>,
    offset: usize,
}

#[derive(Clone)]
pub struct Procedure {
    pub module: Atom,
    pub functor: Functor,
    pub origin: Origin,
    pub is_dynamic: bool,
    /// For a tabled predicate, the image of a head whose arguments are its modes.
    pub tabling: Option<Heap>,
    rows: Vec<Row>,
    /// One for each argument of each row.
    keys: Vec<Cell>,
    /// In order of birth.
    places: Vec<Place>,
    /// Has every row in its open chain.
    order: Index,
    indexes: Box<[OnceLock<Index>]>,
    generation: u64,
    /// Lets a call read nothing but the keys.
    is_all_flat: bool,
    /// How many dead rows make compacting worth a try.
    tolerated_dead: usize,
    whole: OnceLock<Option<Code>>,
}

impl Procedure {
    pub fn new(module: Atom, functor: Functor) -> Self {
        Self {
            module,
            functor,
            origin: Origin::User,
            is_dynamic: false,
            tabling: None,
            rows: Vec::new(),
            keys: Vec::new(),
            places: Vec::new(),
            order: Index::default(),
            indexes: vec![OnceLock::new(); functor.arity()].into(),
            generation: 0,
            is_all_flat: true,
            tolerated_dead: 0,
            whole: OnceLock::new(),
        }
    }

    pub fn clause_count(&self) -> usize {
        self.order.open.length as usize
    }

    pub fn is_defined(&self) -> bool {
        self.is_dynamic || self.tabling.is_some() || self.clause_count() > 0
    }

    /// The living rows, in clause order.
    pub fn living(&self) -> impl Iterator<Item = RowNumber> {
        self.all_rows()
            .filter(|&row| self.rows[row as usize].died == ALIVE)
    }

    fn all_rows(&self) -> impl Iterator<Item = RowNumber> {
        let present = |row: RowNumber| (row != NO_ROW).then_some(row);
        let next = move |&row: &RowNumber| present(self.order.next[row as usize]);
        std::iter::successors(present(self.order.open.first), next)
    }

    #[inline]
    fn keys(&self, row: RowNumber) -> &[Cell] {
        let arity = self.functor.arity();
        &self.keys[row as usize * arity..][..arity]
    }

    /// The arguments of a fact that has nothing but atoms and small integers.
    #[inline]
    pub fn flat_fact(&self, row: RowNumber) -> Option<&[Cell]> {
        (self.is_all_flat || self.rows[row as usize].is_flat).then(|| self.keys(row))
    }

    /// Present for every row but a flat fact that was asserted or [placed](Self::add_placed).
    #[inline]
    pub fn clause(&self, row: RowNumber) -> Option<&Clause> {
        self.rows[row as usize].clause.as_deref()
    }

    /// The source of a row that was consulted, and an offset from which its clause is the next.
    pub fn place(&self, row: RowNumber) -> Option<(&Arc<Source>, usize)> {
        if let Some(clause) = self.clause(row) {
            let SourceClause { term, source } = clause.source.as_ref()?;
            return Some((
                source.as_ref()?,
                term.root().span().unwrap_or_default().start,
            ));
        }
        let born = self.rows[row as usize].born;
        let position = self.places.binary_search_by_key(&born, |place| place.born);
        let place = &self.places[position.ok()?];
        Some((&place.source, place.offset))
    }

    pub fn is_fact(&self, row: RowNumber) -> bool {
        let has_no_body = |clause: &Clause| clause.image.get(self.functor.arity()) == Cell::TRUE;
        self.is_all_flat || self.clause(row).is_none_or(has_no_body)
    }

    /// Whether it has too many clauses to be compiled whole.
    pub fn is_table(&self) -> bool {
        self.clause_count() > MOST_COMPILED
    }

    /// Builds the row as a term `Head :- Body`, or as its head alone if it is a fact.
    pub fn build(&self, row: RowNumber, heap: &mut Heap) -> Cell {
        let Some(clause) = self.clause(row) else {
            return heap.structure(self.functor.atom(), self.keys(row));
        };
        let base = heap.load(&clause.image.cells);
        let args = heap.cells[base..][..self.functor.arity()].to_vec();
        let head = heap.structure(self.functor.atom(), &args);
        match heap.get(base + args.len()) {
            Cell::TRUE => head,
            body => heap.structure(Atom::NECK, &[head, body]),
        }
    }

    /// Roughly how many cells a row takes.
    pub fn weight(&self, row: RowNumber) -> usize {
        CELLS_A_ROW + self.functor.arity() + self.clause(row).map_or(0, |clause| clause.image.top())
    }

    /// Whether it is many facts that the first argument does not tell apart. A switch reads one
    /// argument, and would leave choice points where an index sees that no other row matches.
    fn needs_every_key(&self) -> bool {
        let mut seen = FxHashSet::default();
        self.clause_count() > FEW_CLAUSES
            && self.living().all(|row| self.is_fact(row))
            && !self.living().all(|row| seen.insert(self.keys(row).first()))
    }

    /// The code of a small static procedure.
    pub fn whole_code(&self) -> Option<&Code> {
        if self.is_dynamic || self.is_table() {
            return None;
        }
        let compile = || {
            if self.needs_every_key() {
                return None;
            }
            let images: Option<Vec<_>> = self
                .living()
                .map(|row| Some(&self.clause(row)?.image))
                .collect();
            compile_procedure(&images?, self.functor, Scope::Module(self.module)).ok()
        };
        self.whole.get_or_init(compile).as_ref()
    }

    /// Must be called before a static procedure changes. The code may still be running.
    pub fn take_whole_code(&mut self) -> Option<Code> {
        self.whole.take().flatten()
    }

    pub fn add(&mut self, image: &Heap, source: Option<SourceClause>, end: End) -> RowNumber {
        let (args, body) = image.cells[..=self.functor.arity()].split_at(self.functor.arity());
        let is_flat = body == [Cell::TRUE] && !args.iter().any(|arg| arg.is_pointer());
        let clause = (!is_flat || source.is_some()).then(|| {
            Arc::new(Clause {
                image: image.clone(),
                source,
                code: OnceLock::new(),
            })
        });
        self.is_all_flat &= is_flat;
        self.keys
            .extend(args.iter().map(|&arg| image.key(arg).unwrap_or(ANY)));
        self.generation += 1;
        self.link(
            Row {
                born: self.generation,
                died: ALIVE,
                rank: 0,
                is_flat,
                clause,
            },
            end,
        )
    }

    /// Adds a flat fact at the end, and keeps only where it was written. Its term would take six times the room.
    pub fn add_placed(&mut self, args: &[Cell], source: &Arc<Source>, offset: usize) {
        self.generation += 1;
        let (born, source) = (self.generation, source.clone());
        self.keys.extend(args);
        self.places.push(Place {
            born,
            source,
            offset,
        });
        self.link(
            Row {
                born,
                died: ALIVE,
                rank: 0,
                is_flat: true,
                clause: None,
            },
            End::Back,
        );
    }

    /// Adds a row whose keys are in place.
    fn link(&mut self, row: Row, end: End) -> RowNumber {
        let number = self.rows.len() as RowNumber;
        let rank = if end == End::Front {
            -(number as i32)
        } else {
            number as i32
        };
        self.rows.push(Row { rank, ..row });
        self.order.add(number, None, end);
        let keys = &self.keys[number as usize * self.functor.arity()..];
        for (index, &key) in self.indexes.iter_mut().zip(keys) {
            if let Some(index) = index.get_mut() {
                index.add(number, known(key), end);
            }
        }
        number
    }

    /// Hides a row from later calls. Returns false if it was dead already.
    pub fn erase(&mut self, row: RowNumber) -> bool {
        if self.rows[row as usize].died != ALIVE {
            return false;
        }
        self.generation += 1;
        self.rows[row as usize].died = self.generation;
        let is_dead = |row: RowNumber| self.rows[row as usize].died != ALIVE;
        self.order.forget(None, is_dead);
        let keys = &self.keys[row as usize * self.functor.arity()..];
        for (index, &key) in self.indexes.iter_mut().zip(keys) {
            if let Some(index) = index.get_mut() {
                index.forget(known(key), is_dead);
            }
        }
        true
    }

    /// Drops the dead rows once they outnumber the living, unless a cursor `is_in_use`.
    /// Their code may still be running, so it goes to `retired`.
    pub fn compact(&mut self, is_in_use: impl FnOnce() -> bool, retired: &mut Vec<Code>) {
        let dead = self.rows.len() - self.clause_count();
        if dead <= self.tolerated_dead.max(self.clause_count() + SPARE_DEAD) {
            return;
        }
        if is_in_use() {
            self.tolerated_dead = 2 * dead;
            return;
        }
        let living: Vec<_> = self.living().collect();
        self.keys = living
            .iter()
            .flat_map(|&row| self.keys(row))
            .copied()
            .collect();
        let rows = std::mem::take(&mut self.rows);
        (self.order, self.tolerated_dead) = (Index::default(), 0);
        self.indexes.fill(OnceLock::new());
        for row in living {
            self.link(rows[row as usize].clone(), End::Back);
        }
        if !self.places.is_empty() {
            let births: FxHashSet<u64> = self.rows.iter().map(|row| row.born).collect();
            self.places.retain(|place| births.contains(&place.born));
        }
        let dead_clauses = rows
            .iter()
            .filter(|row| row.died != ALIVE)
            .flat_map(|row| &row.clause);
        retired.extend(dead_clauses.filter_map(|clause| clause.code.get()?.clone().ok()));
    }

    #[inline]
    fn index(&self, argument: usize) -> &Index {
        self.indexes[argument].get_or_init(|| {
            let mut index = Index::default();
            for row in self.living() {
                index.add(row, known(self.keys(row)[argument]), End::Back);
            }
            index
        })
    }

    /// Starts a call, on the bound argument that leaves the fewest rows.
    #[inline]
    pub fn cursor(&self, filter: &Filter) -> Cursor {
        let (all, generation) = (self.order.open, self.generation);
        let mut cursor = Cursor {
            argument: None,
            keyed: NO_ROW,
            open: all.first,
            generation,
        };
        let mut fewest = all.length;
        for &(argument, key) in &filter.0 {
            if fewest <= SHORT_SCAN {
                break;
            }
            let index = self.index(argument);
            let (keyed, open) = (index.chain(key), index.open);
            if keyed.length + open.length < fewest {
                fewest = keyed.length + open.length;
                let argument = Some(argument as u16);
                cursor = Cursor {
                    argument,
                    keyed: keyed.first,
                    open: open.first,
                    generation,
                };
            }
        }
        cursor
    }

    /// Takes the next row that passes the filter, and tells whether another follows.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut Cursor, filter: &Filter) -> Option<(RowNumber, bool)> {
        let index = cursor
            .argument
            .map_or(&self.order, |argument| self.index(argument.into()));
        let sees_all =
            cursor.generation == self.generation && self.rows.len() == self.clause_count();
        let mut found = None;
        loop {
            let is_keyed = cursor.open == NO_ROW
                || cursor.keyed != NO_ROW
                    && self.rows[cursor.keyed as usize].rank < self.rows[cursor.open as usize].rank;
            let head = if is_keyed {
                &mut cursor.keyed
            } else {
                &mut cursor.open
            };
            if *head == NO_ROW {
                return found.map(|row| (row, false));
            }
            let (row, keys) = (&self.rows[*head as usize], self.keys(*head));
            if filter
                .0
                .iter()
                .all(|&(at, key)| keys[at] == key || keys[at] == ANY)
                && (sees_all || (row.born..row.died).contains(&cursor.generation))
                && let Some(earlier) = found.replace(*head)
            {
                return Some((earlier, true));
            }
            *head = index.next[*head as usize];
        }
    }
}

fn known(key: Cell) -> Option<Cell> {
    (key != ANY).then_some(key)
}
