//! The `field/4` facts, which say what is written at the symbols of a class, and where.

use regex_lite::Regex;

use super::Written;
use crate::logic::syntax::{SourceError, Term, TermRef};

/// What a line of text looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TextKind {
    /// `R12`, `D-VG20-0002`, or the lines of a bubble.
    Designator,
    /// `TL071`, `1N4148`.
    Type,
    /// `4k7`, `100nF`.
    Quantity,
    Number,
    /// `16V`, `100mW/1%`.
    Rating,
    /// `2"-CW-1001-A1`. Only a clause makes it a field.
    LineNumber,
    /// One or two words of any other kind.
    Word,
    Phrase,
}

const KINDS: [(TextKind, &str); 8] = [
    (TextKind::Designator, "designator"),
    (TextKind::Type, "type"),
    (TextKind::Quantity, "quantity"),
    (TextKind::Number, "number"),
    (TextKind::Rating, "rating"),
    (TextKind::LineNumber, "line_number"),
    (TextKind::Word, "word"),
    (TextKind::Phrase, "phrase"),
];

/// Where a line stands from a symbol's body, on the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Inside,
    Above,
    Below,
    Left,
    Right,
}

const SIDES: [(Side, &str); 5] = [
    (Side::Inside, "inside"),
    (Side::Above, "above"),
    (Side::Below, "below"),
    (Side::Left, "left"),
    (Side::Right, "right"),
];

const ANYWHERE: &str = "anywhere";

/// Which lines a field takes.
#[derive(Clone, Debug)]
pub enum Look {
    Kind(TextKind),
    /// A designator that starts with just these letters.
    Lettered(String),
    /// As it was written, and anchored at both ends.
    Pattern(String, Regex),
}

/// One fact of `field/4`.
#[derive(Clone, Debug)]
pub struct Field {
    pub class: String,
    pub name: String,
    /// With none, the class has no such field.
    pub looks: Vec<Look>,
    pub sides: Vec<Side>,
}

fn named<T: Copy>(table: &[(T, &str)], term: TermRef<'_>) -> Option<T> {
    let entry = table.iter().find(|(_, name)| Some(*name) == term.as_atom());
    entry.map(|&(value, _)| value)
}

fn names<T>(table: &[(T, &str)]) -> String {
    Vec::from_iter(table.iter().map(|(_, name)| *name)).join(", ")
}

impl Look {
    fn read(term: TermRef<'_>) -> Result<Self, String> {
        let text = |name| term.args_of(name).and_then(|[text]| text.as_atom());
        if let Some(letters) = text("designator") {
            return Ok(Self::Lettered(letters.to_owned()));
        }
        if let Some(pattern) = text("pattern") {
            // By itself first, so that a stray bracket cannot pair with those put round it.
            let whole = Regex::new(pattern).and_then(|_| Regex::new(&format!("^(?:{pattern})$")));
            let whole = whole.map_err(|cause| format!("this is no regular expression: {cause}"))?;
            return Ok(Self::Pattern(pattern.to_owned(), whole));
        }
        named(&KINDS, term).map(Self::Kind).ok_or_else(|| {
            let kinds = names(&KINDS);
            format!(
                "{term} is no look; the looks are {kinds}, designator('R') and pattern('[0-9]+CD')"
            )
        })
    }

    pub fn term(&self) -> Term {
        match self {
            Self::Kind(kind) => Term::atom(kind.name()),
            Self::Lettered(letters) => Term::compound("designator", [Term::atom(letters)]),
            Self::Pattern(pattern, _) => Term::compound("pattern", [Term::atom(pattern)]),
        }
    }
}

impl TextKind {
    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }
}

impl Side {
    pub fn name(self) -> &'static str {
        SIDES[self as usize].1
    }
}

impl Field {
    pub(super) fn read(fact: &Written) -> Result<Self, SourceError> {
        let whole = fact.term.root();
        let [class, name, looks, sides] = (whole.args_of("field"))
            .ok_or_else(|| fact.error(whole, "this must be a fact, not a rule"))?;
        let word = |term: TermRef<'_>| {
            (term.as_atom().map(str::to_owned))
                .or(term.as_integer().map(|number| number.to_string()))
                .ok_or_else(|| fact.error(term, "a name must be an atom"))
        };
        let looks =
            (looks.as_list()).ok_or_else(|| fact.error(looks, "the looks must be a list"))?;
        let look = |term| Look::read(term).map_err(|cause| fact.error(term, cause));
        let side = |term| named(&SIDES, term);
        let listed = match sides.as_atom() {
            Some(ANYWHERE) => Some(SIDES.map(|(side, _)| side).into()),
            _ => (sides.as_list()).and_then(|items| items.into_iter().map(side).collect()),
        };
        let unknown = || format!("the places are {ANYWHERE}, or a list of {}", names(&SIDES));
        Ok(Self {
            class: word(class)?,
            name: word(name)?,
            looks: looks.into_iter().map(look).collect::<Result<_, _>>()?,
            sides: listed.ok_or_else(|| fact.error(sides, unknown()))?,
        })
    }

    pub fn term(&self) -> Term {
        let args = [
            Term::atom(&self.class),
            Term::atom(&self.name),
            Term::list(self.looks.iter().map(Look::term)),
            Term::list(self.sides.iter().map(|side| Term::atom(side.name()))),
        ];
        Term::compound("field", args)
    }
}
