//! The open streams of one machine.

use std::fmt::Write as _;
use std::io::{self, Write};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::engine::error::{Raise, Raising};
use crate::engine::store::{Atom, Cell, Functor, Heap};

pub const USER_INPUT: usize = 0;
pub const USER_OUTPUT: usize = 1;
const USER_ERROR: usize = 2;

type LineReader = Box<dyn FnMut(&mut String) -> io::Result<usize>>;

/// A file is read whole when it is opened, and standard input a line at a time.
#[derive(Default)]
pub struct Input {
    pub text: String,
    pub offset: usize,
    pub more: Option<LineReader>,
}

impl Input {
    /// Tries to add to the text, and tells whether there was more.
    pub fn refill(&mut self) -> io::Result<bool> {
        let Some(read_line) = &mut self.more else {
            return Ok(false);
        };
        io::stdout().flush()?;
        match read_line(&mut self.text) {
            Ok(length) => Ok(length > 0),
            Err(error) => {
                // Half a term must not be taken for the start of the next.
                self.take_rest();
                Err(error)
            }
        }
    }

    pub fn take_rest(&mut self) -> &str {
        &self.text[std::mem::replace(&mut self.offset, self.text.len())..]
    }

    pub fn peek(&mut self) -> io::Result<Option<char>> {
        if self.offset == self.text.len() {
            self.refill()?;
        }
        Ok(self.text[self.offset..].chars().next())
    }
}

pub enum Channel<'a> {
    Input(Input),
    Output(Box<dyn Write + 'a>),
    /// Output that `with_output_to/2` collects.
    Capture(String),
}

pub struct Stream<'a> {
    pub channel: Channel<'a>,
    pub alias: Option<Atom>,
    pub file: Option<Atom>,
    /// Each character of a binary stream stands for one byte.
    pub is_binary: bool,
    pub column: usize,
}

impl<'a> Stream<'a> {
    pub fn new(channel: Channel<'a>) -> Self {
        Self {
            channel,
            alias: None,
            file: None,
            is_binary: false,
            column: 0,
        }
    }

    pub fn is_input(&self) -> bool {
        matches!(self.channel, Channel::Input(_))
    }

    pub fn write(&mut self, text: &str) -> io::Result<()> {
        self.column = column_after(self.column, text);
        match &mut self.channel {
            Channel::Output(sink) if self.is_binary => {
                sink.write_all(&text.chars().map(|byte| byte as u8).collect::<Vec<_>>())
            }
            Channel::Output(sink) => sink.write_all(text.as_bytes()),
            Channel::Capture(captured) => captured.write_str(text).map_err(io::Error::other),
            Channel::Input(_) => Ok(()),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.channel {
            Channel::Output(sink) => sink.flush(),
            _ => Ok(()),
        }
    }
}

pub fn column_after(column: usize, text: &str) -> usize {
    match text.rsplit_once('\n') {
        Some((_, last_line)) => last_line.chars().count(),
        None => column + text.chars().count(),
    }
}

pub struct Streams<'a> {
    pub open: IndexMap<usize, Stream<'a>, FxBuildHasher>,
    pub input: usize,
    pub output: usize,
    opened: usize,
}

impl Default for Streams<'_> {
    fn default() -> Self {
        let mut streams = Self {
            open: IndexMap::default(),
            input: USER_INPUT,
            output: USER_OUTPUT,
            opened: 0,
        };
        for (alias, channel) in [
            (
                Atom::USER_INPUT,
                Channel::Input(Input {
                    more: Some(Box::new(|text| io::stdin().read_line(text))),
                    ..Input::default()
                }),
            ),
            (Atom::USER_OUTPUT, Channel::Output(Box::new(io::stdout()))),
            (Atom::USER_ERROR, Channel::Output(Box::new(io::stderr()))),
        ] {
            streams.add(Stream {
                alias: Some(alias),
                ..Stream::new(channel)
            });
        }
        streams
    }
}

impl<'a> Streams<'a> {
    pub fn add(&mut self, stream: Stream<'a>) -> usize {
        self.open.insert(self.opened, stream);
        self.opened += 1;
        self.opened - 1
    }

    /// Removes a stream, unless it is one of the three standard ones.
    pub fn remove(&mut self, number: usize) -> Option<Stream<'a>> {
        if self.input == number {
            self.input = USER_INPUT;
        }
        if self.output == number {
            self.output = USER_OUTPUT;
        }
        (number > USER_ERROR).then(|| self.open.shift_remove(&number))?
    }

    pub fn redirect_user_output(&mut self, sink: Box<dyn Write + 'a>) {
        self.open[&USER_OUTPUT].channel = Channel::Output(sink);
    }

    pub fn redirect_user_input(&mut self, more: LineReader) {
        self.open[&USER_INPUT].channel = Channel::Input(Input {
            more: Some(more),
            ..Input::default()
        });
    }

    /// Tells whether the output stood in mid-line. The caller is taken to end that line.
    pub fn flush_user_output(&mut self) -> io::Result<bool> {
        let stream = &mut self.open[&USER_OUTPUT];
        stream.flush()?;
        Ok(std::mem::take(&mut stream.column) > 0)
    }

    pub fn captured_bytes(&self) -> usize {
        match &self.open[&self.output].channel {
            Channel::Capture(captured) => captured.len(),
            _ => 0,
        }
    }

    /// Drops the captures that a stopped query has left open.
    pub fn end_captures(&mut self) {
        let is_capture = |stream: &Stream| matches!(stream.channel, Channel::Capture(_));
        while let Some((&number, _)) = self.open.iter().find(|(_, stream)| is_capture(stream)) {
            self.remove(number);
        }
    }

    /// The number of the open stream that a resolved handle or alias names.
    pub fn find(&self, heap: &Heap, term: Cell) -> Raising<usize> {
        let found = if let Some(alias) = term.as_atom() {
            self.open
                .iter()
                .find(|(_, stream)| stream.alias == Some(alias))
                .map(|(&number, _)| number)
        } else if let Some([number]) = heap.args_of(term, Functor::new(Atom::STREAM, 1)) {
            Some(number.address()).filter(|number| self.open.contains_key(number))
        } else {
            return Err(Raise::domain("stream_or_alias", term));
        };
        found.ok_or_else(|| Raise::existence("stream", term))
    }

    /// Like [`Streams::find`], for a stream that must go the given way. `user` goes both.
    pub fn find_directed(&self, heap: &Heap, term: Cell, is_input: bool) -> Raising<usize> {
        if term == Cell::atom(Atom::USER) {
            return Ok(if is_input { USER_INPUT } else { USER_OUTPUT });
        }
        let number = self.find(heap, term)?;
        if self.open[&number].is_input() != is_input {
            return Err(Raise::permission(
                if is_input { "input" } else { "output" },
                "stream",
                term,
            ));
        }
        Ok(number)
    }

    pub fn reader(&mut self, heap: &Heap, term: Cell) -> Raising<&mut Input> {
        let number = self.find_directed(heap, term, true)?;
        match &mut self.open[&number].channel {
            Channel::Input(input) => Ok(input),
            _ => Err(Raise::permission("input", "stream", term)),
        }
    }

    pub fn writer(&mut self, heap: &Heap, term: Cell) -> Raising<&mut Stream<'a>> {
        let number = self.find_directed(heap, term, false)?;
        Ok(&mut self.open[&number])
    }
}

/// The term that stands for a stream.
pub fn handle(heap: &mut Heap, number: usize) -> Cell {
    heap.structure(Atom::STREAM, &[Cell::count(number)])
}
