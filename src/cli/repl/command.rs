//! The shell's commands, and how a line is told from Prolog.

use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::cli::Error;
use crate::cli::learn::Learn;
use crate::cli::selection::Selection;
use crate::logic::engine::Program;
use crate::logic::syntax::Fixity;

const ABOUT: &str = "Type a Prolog goal and end it with a full stop, or give a command.
After an answer, press ; for the next, a for all, or Enter to stop.";

const EXAMPLES: &str = "Examples:
  open sheet.png
  learn legend/ -o rules.pl
  found(Symbol, diode).
  draw diodes.svg
  why not zener at 585,270
  type(Dot, blackthick), inside(Dot, Ring), type(Ring, circle).";

#[derive(Debug, Parser)]
#[command(multicall = true, about = ABOUT, long_about = None, after_help = EXAMPLES)]
#[command(help_template = "{about}\n\n{subcommands}{after-help}")]
pub enum Command {
    /// Opens drawings to ask about
    Open {
        /// Pictures or vector files, or folders of them
        #[arg(required = true)]
        drawings: Vec<PathBuf>,
        #[command(flatten)]
        selection: Selection,
    },
    /// Loads rules, or any other Prolog
    Load {
        /// Prolog files. Loading one again replaces its clauses
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Reads the loaded files again
    Reload,
    /// Learns rules from a legend, and loads them
    #[group(skip)]
    Learn {
        #[command(flatten)]
        learn: Learn,
        #[arg(skip)]
        written: PathBuf,
    },
    /// Lists the drawing predicates, or describes those that mention a word
    Vocabulary {
        /// The name of a predicate, or any word
        word: Option<String>,
    },
    /// Shows a proof. `why not` shows how far the best attempt came
    #[command(
        override_usage = "why [not] GOAL\n       why [not] [CLASS] at X,Y\n       why SYMBOL"
    )]
    Why { question: String },
    /// Applies a graph grammar to the open drawing, and loads its results as facts
    Parse {
        /// A file, or the name of a grammar that ships
        grammar: PathBuf,
        /// Prolog facts to parse in place of the drawing
        facts: Option<PathBuf>,
        /// Stand before the first firing, for `step`
        #[arg(long)]
        step: bool,
    },
    /// Shows the next firings of the parse, and loads the facts that then hold
    Step {
        /// How many. A negative number goes back
        #[arg(default_value = "1", allow_negative_numbers = true)]
        count: isize,
        /// Go on to the next firing of this production
        #[arg(long, value_name = "PRODUCTION", conflicts_with = "count")]
        to: Option<String>,
    },
    /// Lists the facts that hold at this step of the parse
    Store,
    /// Draws the last answers over the drawing
    Draw {
        /// The SVG file to write
        #[arg(default_value = "answers.svg")]
        output: PathBuf,
    },
    /// Leaves the shell, as Ctrl-D does
    #[command(alias = "exit")]
    Quit,
}

impl Command {
    pub fn names() -> Vec<String> {
        let commands = Self::command();
        commands
            .get_subcommands()
            .map(|command| command.get_name().to_owned())
            .chain(["help".into()])
            .collect()
    }

    /// Whether a line is meant as a command, if perhaps a misspelt one, and not as a goal.
    pub fn starts(line: &str, program: &Program) -> bool {
        let operators = &program.dialect.operators;
        let mut words = without_full_stop(line).split_whitespace();
        let name = words.next().unwrap_or_default();
        let is_known = name == "help" || Self::command().find_subcommand(name).is_some();
        let Some(next) = words.next() else {
            return is_known && !program.defines(name, 0);
        };
        if is_known {
            // A path may start with `/` or `-`, so only an operator that stands alone counts.
            return next == "/" || operators.get(next, Fixity::Infix).is_none();
        }
        // No goal starts with two plain words.
        let is_plain =
            |word: &str| word.starts_with(char::is_lowercase) && !operators.is_operator(word);
        let next = next
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next();
        name.chars().all(char::is_alphabetic) && is_plain(name) && next.is_some_and(is_plain)
    }

    /// A request for help is a [`clap::Error`] too.
    pub fn read(line: &str) -> Result<Self, Error> {
        let line = without_full_stop(line);
        if let Some(("why", question)) = line.split_once(char::is_whitespace) {
            return Ok(Self::Why {
                question: question.trim().into(),
            });
        }
        let words = shlex::split(line).ok_or("a quote is never closed")?;
        let matches = Self::command().try_get_matches_from(words)?;
        let mut command = Self::from_arg_matches(&matches)?;
        if let (Self::Learn { written, .. }, Some((_, given))) =
            (&mut command, matches.subcommand())
        {
            *written = given.get_one("output").cloned().unwrap_or_default();
        }
        Ok(command)
    }
}

/// Prolog users end commands with a full stop out of habit, but `.` and `..` are folders.
fn without_full_stop(line: &str) -> &str {
    let line = line.trim();
    line.strip_suffix('.')
        .filter(|rest| !rest.ends_with([' ', '.', '/']))
        .unwrap_or(line)
}
