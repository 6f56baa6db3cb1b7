//! Prolog text to terms and back, without a machine.
//!
//! ```
//! use glyphlog_logic::syntax::{Term, View, parse_term, portray_clause};
//!
//! let clause = parse_term("near(A, B) :- distance(A, B, D), D < 10")?;
//! let (head, body) = clause.root().head_and_body();
//! assert_eq!(head.functor(), Some(("near", 2)));
//! assert!(matches!(body[1].view(), View::Compound("<", _)));
//!
//! let fact = Term::compound("wire", [Term::atom("R 1"), Term::integer(2)]);
//! assert_eq!(portray_clause(fact.root()), "wire('R 1', 2).\n");
//! # Ok::<(), glyphlog_logic::syntax::SourceError>(())
//! ```

mod builder;
mod error;
mod lexer;
mod literal;
mod operators;
mod portray;
mod reader;
mod resolver;
mod spelling;
mod term;
mod writer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    brackets
);

pub use builder::TermBuilder;
pub use error::SourceError;
pub use operators::{Fixity, Operator, OperatorKind, Operators};
pub use portray::{portray_clause, portray_clause_with, write_canonical};
pub use reader::{Dialect, Leaf, Quotes, Reader, parse_clauses, parse_number, parse_term};
pub use spelling::{format_float, quote_atom, slips, variable_name};
pub use term::{Args, CONS, ListItems, NIL, NodeId, Span, Term, TermRef, Variable, View};
pub use writer::{WriteOptions, write_term};

/// The text of a file, whose lines may end as on any system.
pub fn read_text(path: &std::path::Path) -> std::io::Result<String> {
    const NOT_TEXT: &str = "it is not UTF-8 text; if it is the file that you meant, save it as UTF-8, or from a spreadsheet as \"CSV UTF-8\"";
    let text = String::from_utf8(std::fs::read(path)?)
        .map_err(|_| std::io::Error::new(std::io::ErrorKind::InvalidData, NOT_TEXT))?;
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    })
}
