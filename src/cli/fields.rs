//! `glyphlog fields`

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::journal::Journal;
use super::output::stdout;
use super::selection::Selection;
use super::{Error, Status, drawing, message};
use crate::ink::read::Page;
use crate::project::{Counted, Editor, Findings};
use crate::report::rows::{Format, Rows};
use crate::symbols::tags::learning::{Learned, learn};

/// Learns where each class has its tag and value, and what they look like
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog fields rules.pl set/")]
pub struct Fields {
    /// The rules. Clauses of field/4 are added to them, and those that you wrote or edited stay
    rules: PathBuf,

    /// Drawings, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// How to list what was learned
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Row<'a> {
    label: &'a str,
    field: &'a str,
    looks: String,
    places: String,
    shown: usize,
    finds: usize,
}

impl Fields {
    pub fn run(self) -> Result<Status, Error> {
        let files = drawing::sheets(&self.files)?;
        let mut project = drawing::project(&self.rules, None, &files)?;
        project.forget_learned_fields(&self.rules)?;
        let work = |path: &Path, page: Page| {
            let sheet = drawing::sheet(path, &page)?;
            if sheet.notes.texts.is_empty() {
                let warning = format!(
                    "page {} holds no text; --ocr reads a picture's",
                    page.number
                );
                message::warning(path, warning);
                return Ok(None);
            }
            Ok(Some(project.count(path, &page, &sheet)?))
        };
        let mut finds: Vec<Counted> = Vec::new();
        let keep = |_: &Path, findings: Option<Findings>| {
            finds.extend(findings.into_iter().flat_map(|own| own.finds));
            Ok(())
        };
        let reading = (&self.selection, Some(&project));
        let status = Journal::default().pages_for("reading", &files, reading, work, keep)?;
        if finds.is_empty() {
            let rules = self.rules.display();
            return Err(format!(
                "{rules}: no symbol was found on a page with text, so nothing was written"
            )
            .into());
        }
        let learned = learn(finds.iter().map(|one| (&*one.find.label, &one.tag)));
        let mut editor = Editor::new(&self.rules, None, &files, self.selection.reading());
        let written = editor.save_fields(learned)?;
        let mut rows = Rows::new(self.format, stdout());
        rows.write(written.iter().map(Row::of))?;
        rows.finish()?;
        Ok(status)
    }
}

impl<'a> Row<'a> {
    fn of(
        Learned {
            field,
            shown,
            finds,
        }: &'a Learned,
    ) -> Self {
        let looks = field.looks.iter().map(|look| look.term().to_string());
        Self {
            label: &field.class,
            field: &field.name,
            looks: Vec::from_iter(looks).join(" "),
            places: Vec::from_iter(field.sides.iter().map(|side| side.name())).join(" "),
            shown: *shown,
            finds: *finds,
        }
    }
}
