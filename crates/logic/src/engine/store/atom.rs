//! Atoms, interned once for the whole process so that every machine agrees on their cells.

use std::sync::{LazyLock, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::syntax::{CONS, NIL};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom(pub(super) u32);

macro_rules! known_atoms {
    ($($constant:ident = $name:expr,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($constant,)* }

        impl Atom { $(pub const $constant: Atom = Atom(Known::$constant as u32);)* }

        const KNOWN: &[&str] = &[$($name,)*];
    };
}

known_atoms! {
    NIL = NIL,
    CONS = CONS,
    TRUE = "true",
    FALSE = "false",
    COMMA = ",",
    SEMICOLON = ";",
    ARROW = "->",
    SOFT_ARROW = "*->",
    NOT = "\\+",
    NECK = ":-",
    COLON = ":",
    CALL = "call",
    MINUS = "-",
    SLASH = "/",
    LESS = "<",
    EQUALS = "=",
    GREATER = ">",
    TUPLE = "v",
    STREAM = "$stream",
    USER = "user",
    USER_INPUT = "user_input",
    USER_OUTPUT = "user_output",
    USER_ERROR = "user_error",
    TABLED = "$tabled",
}

static NUMBERS: LazyLock<RwLock<FxHashMap<&'static str, Atom>>> = LazyLock::new(|| {
    let numbered = KNOWN
        .iter()
        .zip(0..)
        .map(|(&name, number)| (name, Atom(number)));
    RwLock::new(numbered.collect())
});

/// Chunks double in size and never move, so that reading a name takes no lock.
static NAMES: [OnceLock<Box<[OnceLock<&'static str>]>>; 33] = [const { OnceLock::new() }; 33];

impl Atom {
    pub fn new(name: &str) -> Atom {
        if let Some(&atom) = NUMBERS
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(name)
        {
            return atom;
        }
        let mut numbers = NUMBERS.write().unwrap_or_else(PoisonError::into_inner);
        let next = Atom(numbers.len() as u32);
        let name = &*String::leak(name.to_owned());
        *numbers.entry(name).or_insert_with(|| {
            next.entry().get_or_init(|| name);
            next
        })
    }

    pub fn of_character(character: char) -> Atom {
        static ASCII: [OnceLock<Atom>; 128] = [const { OnceLock::new() }; 128];
        let intern = || Atom::new(character.encode_utf8(&mut [0; 4]));
        (ASCII.get(character as usize)).map_or_else(intern, |known| *known.get_or_init(intern))
    }

    pub fn name(self) -> &'static str {
        match KNOWN.get(self.0 as usize) {
            Some(name) => name,
            None => self
                .entry()
                .get()
                .expect("an atom is named before it is handed out"),
        }
    }

    fn entry(self) -> &'static OnceLock<&'static str> {
        let position = self.0 as usize + 1;
        let size = 1 << position.ilog2();
        let chunk = NAMES[position.ilog2() as usize]
            .get_or_init(|| std::iter::repeat_with(OnceLock::new).take(size).collect());
        &chunk[position - size]
    }
}
