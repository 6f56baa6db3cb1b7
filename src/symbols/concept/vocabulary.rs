//! The predicates that a concept may be said in, each declared by a mode as in Aleph.

use crate::facts;
use crate::logic::engine::{LoadError, Program, Source};
use crate::logic::syntax::{
    Dialect, OperatorKind, Reader, Term, TermRef, portray_clause, variable_name,
};

/// The type of the whole picture, from which every rule starts.
pub const DRAWING: &str = "drawing";
/// An output of this type is compared with thresholds that are learned.
const NUMBER: &str = "number";

const BOOK: (&str, &str) = (
    "book.pl",
    include_str!("../../../grammar/vocabularies/book.pl"),
);
const GENERAL: (&str, &str) = (
    "general.pl",
    include_str!("../../../grammar/vocabularies/general.pl"),
);

/// A vocabulary that ships.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Base {
    /// `has`, `type`, the eight directions and `inside`.
    Book,
    #[default]
    General,
}

/// One argument of a mode.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    /// `+type`
    Input(String),
    /// `-type`
    Output(String),
    /// `#type`
    Constant,
    /// `-number`
    Number,
    /// A term that is passed as it is.
    Fixed(Term),
}

#[derive(Clone, Debug)]
pub struct Mode {
    pub name: String,
    pub slots: Vec<Slot>,
    /// As it was declared.
    pub pattern: Term,
}

#[derive(Clone)]
pub struct Vocabulary {
    pub(super) modes: Vec<Mode>,
    /// Whether a theory may say what a picture does not have.
    pub(super) negates: bool,
    /// The user's own clauses, which a rules file has to repeat. Each predicate is a paragraph.
    pub definitions: String,
    pub(super) program: Program,
}

impl Slot {
    fn of(term: TermRef<'_>) -> Option<Self> {
        let kind = || term.args().at(0).as_atom().map(str::to_owned);
        Some(match term.functor() {
            Some(("+", 1)) => Self::Input(kind().filter(|kind| kind != NUMBER)?),
            Some(("-", 1)) if kind()? == NUMBER => Self::Number,
            Some(("-", 1)) => Self::Output(kind()?),
            Some(("#", 1)) => Self::Constant,
            _ => {
                (term.is_ground() && term.args().len() == 0).then(|| Self::Fixed(term.to_term()))?
            }
        })
    }

    /// The type, if the slot holds a part of the picture.
    pub fn kind(&self) -> Option<&str> {
        match self {
            Self::Input(kind) | Self::Output(kind) => Some(kind),
            _ => None,
        }
    }
}

impl Mode {
    fn of(pattern: TermRef<'_>) -> Result<Self, &'static str> {
        let slots: Option<Vec<Slot>> = pattern.args().map(Slot::of).collect();
        let slots = slots
            .ok_or("each argument of a mode must be +type, -type, #type, -number or a constant")?;
        if !slots.iter().any(|slot| matches!(slot, Slot::Input(_))) {
            return Err("a mode needs an argument such as +drawing or +figure");
        }
        let mode = Self {
            name: pattern.functor().unwrap_or_default().0.to_owned(),
            slots,
            pattern: pattern.to_term(),
        };
        let numbers = mode
            .slots
            .iter()
            .filter(|slot| **slot == Slot::Number)
            .count();
        if numbers > 1
            || (numbers == 1 && (mode.kinds().count() > 1 || mode.introduces().is_some()))
        {
            return Err("a mode with -number measures one thing, as in size(+figure, -number)");
        }
        Ok(mode)
    }

    /// The types of the parts that it speaks of.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().filter_map(Slot::kind)
    }

    /// The type of the parts that it brings into a rule.
    pub fn introduces(&self) -> Option<&str> {
        self.slots
            .iter()
            .find(|slot| matches!(slot, Slot::Output(_)))?
            .kind()
    }

    /// The call, with variables that are named by their positions.
    pub fn goal(&self) -> Term {
        let argument = |(position, slot): (usize, &Slot)| match slot {
            Slot::Fixed(term) => term.clone(),
            _ => Term::variable(&variable_name(position)),
        };
        Term::compound(&self.name, self.slots.iter().enumerate().map(argument))
    }
}

impl Vocabulary {
    /// `base`, after the modes and with the clauses of the user's own `files`.
    pub fn new(base: Base, files: Vec<Source>) -> Result<Self, LoadError> {
        let mut vocabulary = Self {
            modes: Vec::new(),
            negates: false,
            definitions: String::new(),
            program: facts::program(),
        };
        let shipped = [GENERAL, BOOK]
            .into_iter()
            .skip(usize::from(base == Base::Book));
        let shipped = shipped.map(|(name, text)| Source {
            name: name.into(),
            text: text.into(),
        });
        for source in files.into_iter().chain(shipped) {
            vocabulary.read(&source)?;
        }
        Ok(vocabulary)
    }

    fn read(&mut self, source: &Source) -> Result<(), LoadError> {
        let mut dialect = Dialect::default();
        dialect.operators.define("#", 200, OperatorKind::Fy);
        let (mut reader, mut declarations) = (Reader::new(&source.name, &source.text), Vec::new());
        let (mut definitions, mut last) = (String::new(), None);
        while let Some(clause) = reader.next_clause(&dialect).transpose()? {
            let directive = clause
                .root()
                .args_of(":-")
                .and_then(|[goal]| goal.functor());
            if matches!(directive, Some(("modeb" | "set", 2))) {
                declarations.push(clause);
            } else {
                let head = clause.root().head_and_body().0.functor();
                let own = head.map(|(name, arity)| (name.to_owned(), arity));
                definitions.extend((own != last).then_some('\n'));
                last = own;
                definitions += &portray_clause(clause.root());
            }
        }
        self.program.consult_text(&source.name, &definitions)?;
        self.definitions += &definitions;
        for declaration in &declarations {
            let goal = declaration.root().args().at(0);
            self.declare(goal)
                .map_err(|cause| source.error(goal, cause))?;
        }
        Ok(())
    }

    fn declare(&mut self, goal: TermRef<'_>) -> Result<(), String> {
        let Some([_recall, pattern]) = goal.args_of("modeb") else {
            let is_known = goal.to_string() == "set(negation,true)";
            self.negates |= is_known;
            return is_known
                .then_some(())
                .ok_or("the only setting is set(negation, true)".into());
        };
        let mode = Mode::of(pattern)?;
        let (name, arity) = (mode.name.as_str(), mode.slots.len());
        if !self.program.defines(name, arity) && facts::predicate(name, arity).is_none() {
            return Err(format!("there is no predicate {name}/{arity}"));
        }
        self.modes.push(mode);
        Ok(())
    }
}
