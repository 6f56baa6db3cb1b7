//! `glyphlog facts`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::concept::Contrast;
use super::output::{OutputFile, make_folder, stdout};
use super::selection::Selection;
use super::{Error, Status, drawing};
use crate::facts::{listing, reference};
use crate::symbols::concept::{aleph_task, popper_task};

/// Prints a drawing's primitives as Prolog facts, or writes labelled pictures as a learning task
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  glyphlog facts sheet.png > sheet.pl\n  glyphlog facts sheet.png --for rules.pl > sheet.pl\n  glyphlog facts symbols/ --concept meter --aleph meter",
    group = clap::ArgGroup::new("task").args(["aleph", "popper"]).multiple(true).requires("concept"),
    mut_arg("concept", |concept| concept.requires("task"))
)]
pub struct Facts {
    /// A drawing, or with --concept a folder of CLASS/ folders
    #[arg(required_unless_present_any = ["reference", "positive"], conflicts_with = "positive")]
    file: Option<PathBuf>,

    /// Print the facts that these rules consult, for another Prolog to run their export on
    #[arg(long = "for", value_name = "RULES.pl", conflicts_with = "concept")]
    rules: Option<PathBuf>,

    /// Write STEM.b, STEM.f and STEM.n
    #[arg(long, value_name = "STEM")]
    aleph: Option<PathBuf>,

    /// Write bias.pl, bk.pl and exs.pl in this folder
    #[arg(long, value_name = "FOLDER")]
    popper: Option<PathBuf>,

    /// Print the reference page of all drawing predicates instead
    #[arg(long, exclusive = true)]
    reference: bool,

    #[command(flatten)]
    contrast: Contrast,

    #[command(flatten)]
    selection: Selection,
}

impl Facts {
    pub fn run(self) -> Result<Status, Error> {
        let text = match (&self.contrast.concept, &self.file) {
            (Some(class), folder) => {
                return self.write_tasks(class, &folder.clone().unwrap_or_default());
            }
            (None, Some(file)) if let Some(rules) = &self.rules => {
                let (rules, page) = (drawing::rules(rules)?, self.selection.page(file)?);
                let sheet = drawing::sheet(file, &page)?;
                rules.write_facts(&sheet, &mut std::io::BufWriter::new(stdout()))?;
                rules.degree_facts(&page)?
            }
            (None, Some(file)) => {
                listing(drawing::sheet(file, &self.selection.page(file)?)?.notation())
            }
            (None, None) => reference(),
        };
        let mut out = stdout();
        out.write_all(text.trim_start().as_bytes())?;
        out.flush()?;
        Ok(Status::Done)
    }

    fn write_tasks(&self, class: &str, folder: &Path) -> Result<Status, Error> {
        let files = self.contrast.files(folder, class)?;
        let (vocabulary, pictures, status) = self.contrast.describe(&files, &self.selection)?;
        let mut texts = Vec::new();
        if let Some(stem) = &self.aleph {
            let paths = ["b", "f", "n"].map(|extension| stem.with_added_extension(extension));
            texts.extend(paths.into_iter().zip(aleph_task(&vocabulary, &pictures)?));
        }
        if let Some(task) = &self.popper {
            make_folder(task)?;
            let paths = ["bias.pl", "bk.pl", "exs.pl"].map(|name| task.join(name));
            texts.extend(paths.into_iter().zip(popper_task(&vocabulary, &pictures)?));
        }
        let claim = |(path, _): &(PathBuf, _)| {
            OutputFile::claim_program(path, self.contrast.inputs(&files))
        };
        let outputs: Vec<_> = texts.iter().map(claim).collect::<Result<_, _>>()?;
        for (output, (_, text)) in outputs.iter().zip(texts) {
            output.write(text)?;
        }
        Ok(status)
    }
}
