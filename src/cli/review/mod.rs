//! `glyphlog review`

mod requests;
mod server;
mod session;

use std::path::PathBuf;

use super::output::OutputFile;
use super::selection::Selection;
use super::{Error, Status, drawing};
use crate::ink::read::{Document, has_extension};
use crate::report::review::page;
use session::Session;

/// Shows the finds on a page in your browser, where you correct them and teach new symbols
#[derive(Debug, clap::Args)]
#[command(
    override_usage = "glyphlog review [OPTIONS] [RULES.pl] <FILE>...",
    after_help = "Examples:\n  glyphlog review rules.pl plan.pdf\n  glyphlog review plan.pdf\n  glyphlog review rules.pl plan.pdf --html checked.html"
)]
pub struct Review {
    /// The rules, and then drawings or folders of them. Without rules, those of plan.pdf are kept in plan.pl
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Where corrections are saved [default: RULES.labels.csv]
    #[arg(long, value_name = "LABELS.csv")]
    labels: Option<PathBuf>,

    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,

    /// Write the same view, read-only, as one file, and serve nothing
    #[arg(long, value_name = "VIEW.html", conflicts_with = "port")]
    html: Option<PathBuf>,

    #[command(flatten)]
    selection: Selection,
}

impl Review {
    pub fn run(self) -> Result<Status, Error> {
        let (rules, drawings) = match &self.files[..] {
            [rules] if has_extension(rules, "pl") => {
                return Err("name a drawing after the rules".into());
            }
            [rules, drawings @ ..] if has_extension(rules, "pl") => (rules.clone(), drawings),
            all => (
                PathBuf::from(all[0].file_name().unwrap_or("rules".as_ref())).with_extension("pl"),
                all,
            ),
        };
        let (files, mut sheets) = (drawing::sheets(drawings)?, Vec::new());
        for file in &files {
            let numbers = self.selection.numbers(Document::open(file)?.page_count());
            sheets.extend(numbers.into_iter().map(|number| (file.clone(), number)));
        }
        let session = Session::new(&rules, self.labels.as_deref(), sheets, &self.selection)?;
        let Some(html) = self.html else {
            session.start()?;
            return server::serve(&session, self.port);
        };
        let project = drawing::project(&rules, self.labels.as_deref(), &files)?;
        let output = OutputFile::claim(&html, files.iter().chain(&project.files()))?;
        output.write(page("", Some(session.every_answer()?)))?;
        Ok(Status::Done)
    }
}
