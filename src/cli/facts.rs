//! `glyphlog facts`

use std::io::Write;
use std::path::PathBuf;

use super::output::stdout;
use super::selection::Selection;
use super::{Error, Status};
use crate::facts::{listing, reference};
use crate::symbols::Sheet;

/// Prints a drawing's primitives as Prolog facts
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog facts sheet.png > sheet.pl")]
pub struct Facts {
    /// A drawing
    #[arg(required_unless_present = "reference")]
    file: Option<PathBuf>,

    /// Print the reference page of all drawing predicates instead
    #[arg(long, exclusive = true)]
    reference: bool,

    #[command(flatten)]
    selection: Selection,
}

impl Facts {
    pub fn run(self) -> Result<Status, Error> {
        let text = match &self.file {
            Some(file) => listing(Sheet::new(&self.selection.page(file)?).notation()),
            None => reference(),
        };
        let mut out = stdout();
        out.write_all(text.trim_start().as_bytes())?;
        out.flush()?;
        Ok(Status::Done)
    }
}
