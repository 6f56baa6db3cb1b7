//! The operator table that `op/3` changes.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The highest priority, which a whole clause may have.
pub const CLAUSE_PRIORITY: u16 = 1200;
/// The highest that an argument may have, which is just under that of a comma.
pub const ARGUMENT_PRIORITY: u16 = 999;

/// Where an operator stands among its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// An operator's position and associativity, in the notation of `op/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperatorKind {
    Xfx,
    Xfy,
    Yfx,
    Fx,
    Fy,
    Xf,
    Yf,
}

use OperatorKind::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

impl OperatorKind {
    pub fn from_name(name: &str) -> Option<Self> {
        [Xfx, Xfy, Yfx, Fx, Fy, Xf, Yf]
            .into_iter()
            .find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["xfx", "xfy", "yfx", "fx", "fy", "xf", "yf"][self as usize]
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Xfx | Xfy | Yfx => Fixity::Infix,
            Fx | Fy => Fixity::Prefix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

/// One definition of an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    /// From 1 to 1200; a higher one binds more loosely.
    pub priority: u16,
    pub kind: OperatorKind,
}

impl Operator {
    /// The highest priority that the left operand may have.
    pub(super) fn left_limit(self) -> u16 {
        self.priority - u16::from(!matches!(self.kind, Yfx | Yf))
    }

    /// The highest priority that the right operand may have.
    pub(super) fn right_limit(self) -> u16 {
        self.priority - u16::from(!matches!(self.kind, Xfy | Fy))
    }
}

/// The operators in force. The default is SWI-Prolog's table, and a clone is cheap.
#[derive(Clone, Debug)]
pub struct Operators {
    by_name: Arc<IndexMap<Box<str>, [Option<Operator>; 3], FxBuildHasher>>,
}

const STANDARD: &[(u16, OperatorKind, &str)] = &[
    (1200, Xfx, ":- --> =>"),
    (1200, Fx, ":- ?-"),
    (
        1150,
        Fx,
        "dynamic discontiguous initialization meta_predicate module_transparent",
    ),
    (1150, Fx, "multifile public table thread_local volatile"),
    (1105, Xfy, "|"),
    (1100, Xfy, ";"),
    (1050, Xfy, "-> *->"),
    (1000, Xfy, ","),
    (900, Fy, "\\+"),
    (800, Xfx, ":="),
    (
        700,
        Xfx,
        "< = =.. =@= \\=@= =:= =< == =\\= > >= @< @=< @> @>= \\= \\== as is",
    ),
    (500, Yfx, "+ - /\\ \\/"),
    (400, Yfx, "* / // mod rdiv << >> rem div xor"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (600, Xfy, ":"),
    (200, Fy, "- + \\"),
    (1, Fx, "$"),
];

impl Operators {
    /// The table before any `op/3`.
    pub fn standard() -> &'static Operators {
        static TABLE: LazyLock<Operators> = LazyLock::new(|| {
            let mut table = Operators {
                by_name: Arc::default(),
            };
            for &(priority, kind, names) in STANDARD {
                names
                    .split(' ')
                    .for_each(|name| table.define(name, priority, kind));
            }
            table
        });
        &TABLE
    }

    /// Adds or changes an operator. A priority of 0 removes it.
    pub fn define(&mut self, name: &str, priority: u16, kind: OperatorKind) {
        let definitions = Arc::make_mut(&mut self.by_name)
            .entry(name.into())
            .or_default();
        definitions[kind.fixity() as usize] = (priority > 0).then_some(Operator { priority, kind });
    }

    pub fn get(&self, name: &str, fixity: Fixity) -> Option<Operator> {
        self.by_name.get(name)?[fixity as usize]
    }

    pub fn is_operator(&self, name: &str) -> bool {
        self.by_name
            .get(name)
            .is_some_and(|definitions| definitions.iter().any(Option::is_some))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Operator)> {
        self.by_name.iter().flat_map(|(name, definitions)| {
            definitions
                .iter()
                .flatten()
                .map(move |&operator| (&**name, operator))
        })
    }
}

impl Default for Operators {
    fn default() -> Self {
        Self::standard().clone()
    }
}
