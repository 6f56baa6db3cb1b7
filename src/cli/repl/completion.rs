//! What Tab offers: paths in quotes and after the commands that take them, and names elsewhere.

use std::collections::BTreeSet;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

const TAKE_PATHS: [&str; 4] = ["open", "load", "learn", "draw"];

#[derive(Default)]
pub struct Completion {
    pub names: BTreeSet<String>,
    paths: FilenameCompleter,
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        position: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..position];
        let command = before.trim_start().split_once(' ').map(|(first, _)| first);
        let is_quoted = ['\'', '"']
            .iter()
            .any(|&quote| before.matches(quote).count() % 2 == 1);
        if is_quoted || command.is_some_and(|command| TAKE_PATHS.contains(&command)) {
            return self.paths.complete_path(line, position);
        }
        let start = before
            .trim_end_matches(|next: char| next.is_alphanumeric() || next == '_')
            .len();
        let matching = self
            .names
            .iter()
            .filter(|name| start < position && name.starts_with(&before[start..]));
        Ok((
            start,
            matching
                .map(|name| Pair {
                    display: name.clone(),
                    replacement: name.clone(),
                })
                .collect(),
        ))
    }
}

impl Hinter for Completion {
    type Hint = String;
}

impl Highlighter for Completion {}

impl Validator for Completion {}

impl Helper for Completion {}
