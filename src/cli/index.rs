//! `glyphlog index`

use std::path::PathBuf;

use super::collection::Reading;
use super::output::OutputFile;
use super::{Error, Status, inputs, message};
use crate::symbols::search::{self, Method, Sources};

/// Prepares a collection for `search`, so that its pictures are read only once
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  glyphlog index symbols/ -o symbols.index\n  glyphlog search sketch.png symbols.index"
)]
pub struct Index {
    /// Pictures of symbols, sheets, or folders of them
    #[arg(required = true)]
    collection: Vec<PathBuf>,

    /// The index to write
    #[arg(short, long, value_name = "INDEX")]
    output: PathBuf,

    /// The method to prepare for. The index serves the others too, more slowly
    #[arg(long, value_enum, default_value = "blend")]
    method: Method,

    #[command(flatten)]
    reading: Reading,
}

impl Index {
    pub fn run(self) -> Result<Status, Error> {
        let files = inputs::drawings(&self.collection)?;
        let output = OutputFile::claim(&self.output, &files)?;
        let sources = Sources::new(&self.output, &self.collection, &files);
        let (entries, status) = self.reading.entries(&files)?;
        let regions = entries
            .iter()
            .filter(|entry| entry.bounds.is_some())
            .count();
        let symbols = entries.len() - regions;
        let mut index = search::Index::new(entries, self.method);
        index.sources = Some(sources);
        output.write(index.to_bytes())?;
        message::say(&format!(
            "Indexed {symbols} symbols and {regions} regions of sheets."
        ));
        Ok(status)
    }
}
