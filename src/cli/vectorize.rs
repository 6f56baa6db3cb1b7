//! `glyphlog vectorize`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::journal::Journal;
use super::output::{Inputs, make_folder};
use super::selection::Selection;
use super::{Error, Status, drawing, inputs, message};
use crate::ink::read::{Page, threshold};
use crate::ink::trace::is_noise;
use crate::ink::trace::vectors::vectorize;
use crate::ink::write::Target;

/// Writes a drawing's lines, arcs and circles, with their widths and styles
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  glyphlog vectorize scan.tif -o part.dxf\n  glyphlog vectorize scans/ -o vectors/ --to vec"
)]
pub struct Vectorize {
    /// Drawings, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// A .vec, .svg or .dxf file, or a folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// The format, where OUT's name does not give it
    #[arg(long, value_enum)]
    to: Option<Target>,

    #[command(flatten)]
    selection: Selection,
}

impl Vectorize {
    pub fn run(self) -> Result<Status, Error> {
        let files = inputs::drawings(&self.files)?;
        let extension = self
            .output
            .extension()
            .unwrap_or_default()
            .to_string_lossy();
        let named = Target::from_str(&extension, true)
            .ok()
            .filter(|_| !self.output.is_dir());
        let fault = |cause: &str| format!("{}: {cause}", self.output.display());
        let target = match (named, self.to) {
            (Some(named), Some(to)) if named != to => {
                return Err(fault("its extension and --to disagree").into());
            }
            (Some(_), _) if files.len() > 1 => {
                return Err(
                    fault("there are several drawings, so name a folder and give --to").into(),
                );
            }
            _ => named
                .or(self.to)
                .ok_or_else(|| fault("name a .vec, .svg or .dxf file, or a folder with --to"))?,
        };
        let outputs = match named {
            Some(_) => BTreeMap::from([(files[0].as_path(), self.output.clone())]),
            None => self.in_folder(&files, target)?,
        };
        let inputs = Inputs::new(&files);
        for output in outputs.values() {
            inputs.claim(output)?;
        }
        let work = |path: &Path, page: Page| {
            let output = self.selection.output_of(page.number, &outputs[path]);
            let ink = threshold(&page.grey);
            if is_noise(&ink) {
                return Err(drawing::noise(path, page.number));
            }
            let vectors = vectorize(ink, &page.texts);
            if vectors.graphics.is_empty() {
                message::warning(path, format!("no stroke was found on page {}", page.number));
            }
            Ok(inputs
                .claim(&output)?
                .of_drawing()
                .write(target.write(&page, &vectors))?)
        };
        Journal::default().pages("vectorising", &files, &self.selection, work, |_, ()| Ok(()))
    }

    /// Each drawing's output, at its own path below the folder that it was found in.
    fn in_folder<'a>(
        &self,
        files: &'a [PathBuf],
        target: Target,
    ) -> Result<BTreeMap<&'a Path, PathBuf>, Error> {
        let mut sources = BTreeMap::new();
        for file in files {
            let below = self
                .files
                .iter()
                .filter(|named| named.is_dir())
                .find_map(|folder| file.strip_prefix(folder).ok());
            let name = below.unwrap_or(Path::new(file.file_name().unwrap_or_default()));
            let output = self.output.join(name).with_extension(target.extension());
            if let Some(other) = sources
                .insert(output.clone(), file.as_path())
                .filter(|other| other != file)
            {
                let [output, other, file] = [output.as_path(), other, file].map(Path::display);
                return Err(
                    format!("{output}: both {other} and {file} would be written here").into(),
                );
            }
        }
        for folder in sources.keys().filter_map(|output| output.parent()) {
            make_folder(folder)?;
        }
        Ok(sources
            .into_iter()
            .map(|(output, file)| (file, output))
            .collect())
    }
}
