//! What `learn` and `explain` do about weighted clauses.

use std::io::Write;

use super::output::stdout;
use super::{Error, Status, message};
use crate::report::rows::{Format, Rows};
use crate::report::votes;
use crate::symbols::learn::{self, Example, LearnError, Learned};
use crate::symbols::weighted::{self, Votes};

/// The kind of rules to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Definitions, unless the examples are freehand or vary too much
    Auto,
    /// Strict definitions, for printed symbols that follow their legend
    Definitions,
    /// Weighted clauses, for sketches and for symbols in many styles
    Weighted,
}

impl Kind {
    pub fn learn(
        self,
        examples: &[Example],
        advance: impl Fn() + Sync,
    ) -> Result<Learned, LearnError> {
        let reason = (self == Self::Auto)
            .then(|| weighted::reason_to_weigh(examples))
            .flatten();
        if let Some(reason) = reason {
            message::say(&format!("learning weighted clauses, because {reason}"));
        }
        if self == Self::Weighted || reason.is_some() {
            weighted::learn(examples, advance)
        } else {
            learn::learn(examples, advance)
        }
    }
}

/// Prints the votes, or says that there was no ink to vote on.
pub fn print_votes(found: Option<Votes>, format: Format) -> Result<Status, Error> {
    match (format, &found) {
        (Format::Table, Some(found)) => write!(stdout(), "{}", votes::in_english(found))?,
        (Format::Table, None) => writeln!(
            stdout(),
            "Nothing is found: there is no ink there that could be a symbol."
        )?,
        _ => {
            let mut out = Rows::new(format, stdout());
            out.write(found.iter().flat_map(votes::rows))?;
            out.finish()?;
        }
    }
    Ok(Status::Done)
}
