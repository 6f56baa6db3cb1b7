//! `glyphlog review`

mod downloads;
mod requests;
mod server;
mod session;
mod sheets;
mod steps;
mod switches;

use std::path::PathBuf;

use super::output::OutputFile;
use super::selection::Selection;
use super::{Error, Status, drawing};
use crate::ink::read::has_extension;
use crate::report::review::one_file;
use session::Session;

/// Shows the finds on a page in your browser, where you correct them and teach new symbols
#[derive(Debug, clap::Args)]
#[command(
    override_usage = "glyphlog review [OPTIONS] [RULES.pl] <FILE>...",
    after_help = "Examples:\n  glyphlog review rules.pl plan.pdf\n  glyphlog review set/\n  glyphlog review rules.pl plan.pdf --html checked.html"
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
            all => (sheets::own_rules(all), all),
        };
        let files = drawing::sheets(drawings)?;
        let sheets = sheets::list(&files, &self.selection)?;
        let session = Session::new(
            &rules,
            self.labels.as_deref(),
            sheets,
            self.selection.reading(),
        )?;
        let Some(html) = self.html else {
            session.start()?;
            return server::serve(&session, self.port);
        };
        let project = drawing::project(&rules, self.labels.as_deref(), &files)?;
        let output = OutputFile::claim(&html, files.iter().chain(&project.files()))?;
        output.write(one_file(session.every_answer()?))?;
        Ok(Status::Done)
    }
}
