//! Where the shell's lines come from: an editor on a terminal, or plain lines from a pipe.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use console::{Key, Term};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::command::Command;
use super::completion::Completion;
use crate::cli::{Error, message};
use crate::logic::engine::Machine;
use crate::logic::syntax::Reader;

/// So many entries are remembered from one sitting to the next.
const HISTORY: usize = 1000;

/// One thing that the user has asked for.
pub enum Entry {
    Command(String),
    Goals(String),
}

/// What to do after an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Next,
    All,
    Stop,
}

enum Line {
    Text(String),
    Cancelled,
    End,
}

pub struct Input {
    editor: Option<Editor<Completion, FileHistory>>,
}

fn history_file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".glyphlog_history"))
}

impl Input {
    pub fn new() -> Result<Self, Error> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Ok(Self { editor: None });
        }
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .max_history_size(HISTORY)?;
        let mut editor = Editor::with_config(config.build())?;
        editor.set_helper(Some(Completion::default()));
        // On the first run there is no history yet.
        let _ = history_file().map(|file| editor.load_history(&file));
        message::say(concat!(
            "glyphlog ",
            env!("CARGO_PKG_VERSION"),
            ". End a goal with a full stop; `help` lists the commands."
        ));
        Ok(Self {
            editor: Some(editor),
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Reads a command, or lines up to a full stop. On a terminal, an empty line ends a goal too.
    pub fn entry(&mut self, machine: &Machine) -> Result<Option<Entry>, Error> {
        self.offer_names(machine);
        let mut text = String::new();
        loop {
            let line = match self.line(if text.is_empty() { "?- " } else { "|  " })? {
                Line::Text(line) => line,
                Line::Cancelled => {
                    text.clear();
                    continue;
                }
                Line::End => return Ok((!text.is_empty()).then_some(Entry::Goals(text))),
            };
            if text.is_empty() && Command::starts(&line, machine.program()) {
                self.remember(&line);
                return Ok(Some(Entry::Command(line)));
            }
            text.extend([line.as_str(), "\n"]);
            match is_complete(&text, machine) {
                None => text.clear(),
                Some(false) if !(self.is_terminal() && line.trim().is_empty()) => {}
                Some(_) => {
                    self.remember(&text);
                    return Ok(Some(Entry::Goals(text)));
                }
            }
        }
    }

    fn line(&mut self, prompt: &str) -> Result<Line, Error> {
        let Some(editor) = &mut self.editor else {
            return Ok(io::stdin()
                .lines()
                .next()
                .transpose()?
                .map_or(Line::End, Line::Text));
        };
        match editor.readline(prompt) {
            Ok(line) => Ok(Line::Text(line)),
            Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
            Err(ReadlineError::Eof) => Ok(Line::End),
            Err(error) => Err(error.into()),
        }
    }

    fn offer_names(&mut self, machine: &Machine) {
        if let Some(completion) = self.editor.as_mut().and_then(Editor::helper_mut) {
            let foreign = machine.foreign_predicates().map(|(name, _)| name);
            let predicates = machine.program().predicate_names().chain(foreign);
            completion.names = predicates
                .map(String::from)
                .chain(Command::names())
                .collect();
        }
    }

    fn remember(&mut self, entry: &str) {
        if let Some(editor) = &mut self.editor {
            // A home folder that cannot be written should not spoil every line with a message.
            let _ = editor.add_history_entry(entry.trim_end());
            let _ = history_file().map(|file| editor.append_history(&file));
        }
    }

    /// Waits for one key. A pipe gets all the answers.
    pub fn wish(&self) -> io::Result<Wish> {
        if !self.is_terminal() {
            return Ok(Wish::All);
        }
        Ok(match Term::stdout().read_key_raw()? {
            Key::Char(';' | ' ' | 'n') | Key::Tab => Wish::Next,
            Key::Char('a' | '*') => Wish::All,
            _ => Wish::Stop,
        })
    }
}

/// Whether the text's last goal has its full stop, or `None` if it holds no goal at all.
fn is_complete(text: &str, machine: &Machine) -> Option<bool> {
    let mut reader = Reader::new("input", text);
    let dialect = &machine.program().dialect;
    std::iter::from_fn(|| reader.next_clause(dialect).map(|_| !reader.ran_out())).last()
}

/// Reads a line from the terminal for a goal, unless `interrupt` is set while it waits.
pub fn read_line_unless(interrupt: &AtomicBool, text: &mut String) -> io::Result<usize> {
    while !has_line() {
        if interrupt.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
    }
    io::stdin().read_line(text)
}

/// Waits a moment for a line. Reading would go on waiting after a signal.
#[cfg(unix)]
fn has_line() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    const MOMENT: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 50_000_000,
    };
    let stdin = io::stdin();
    let ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&MOMENT));
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

#[cfg(not(unix))]
fn has_line() -> bool {
    true
}
