//! Reading the symbols that `index`, `search` and `cluster` work on.

use std::path::{Path, PathBuf};

use super::drawing::check_is_drawn;
use super::journal::Journal;
use super::selection::Selection;
use super::{Error, Status, message};
use crate::ink::read::{Document, Page};
use crate::ink::shape::likeness::Glyph;
use crate::report::rows::corners;
use crate::symbols::Sheet;
use crate::symbols::search::{Cutting, Entry, Pages};

/// Flatten this into a command, after its own options.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Reading {
    /// What the collection's pages show
    #[arg(long = "as", value_enum, default_value = "auto", value_name = "WHAT")]
    pages: Pages,

    #[command(flatten)]
    pub selection: Selection,
}

/// Where an entry's picture is.
pub enum Source<'a> {
    Whole(&'a Page),
    Region(&'a Cutting),
}

impl Reading {
    pub fn is_default(&self) -> bool {
        self.pages == Pages::Auto && self.selection == Selection::default()
    }

    /// What `keep` makes of each symbol. `choose` cuts them out of a sheet.
    pub fn symbols<T: Send>(
        &self,
        files: &[PathBuf],
        choose: fn(&Sheet, &Page) -> Vec<Cutting>,
        keep: impl Fn(&Path, Entry, Source) -> Result<T, Error> + Sync,
    ) -> Result<(Vec<T>, Status), Error> {
        // One picture is no collection of symbols, so a lone page is a sheet.
        let is_lone = matches!(files, [file] if Document::open(file).is_ok_and(|file| file.page_count() == 1));
        let pages = if is_lone && self.pages == Pages::Auto {
            Pages::Sheets
        } else {
            self.pages
        };
        let work = |path: &Path, page: Page| -> Result<Vec<T>, Error> {
            let entry = |bounds, glyph| Entry {
                file: path.display().to_string(),
                page: page.number,
                bounds,
                glyph,
            };
            if !pages.is_sheet(&page) {
                let Some(glyph) = Glyph::of_picture(&page.grey) else {
                    message::warning(
                        path,
                        format!("page {} is blank, and is left out", page.number),
                    );
                    return Ok(Vec::new());
                };
                return Ok(vec![keep(path, entry(None, glyph), Source::Whole(&page))?]);
            }
            let sheet = Sheet::new(&page);
            check_is_drawn(&sheet, path, page.number)?;
            let region = |cutting: &Cutting| {
                let bounds = corners(cutting.bounds, 3);
                keep(
                    path,
                    entry(Some(bounds), cutting.glyph.clone()),
                    Source::Region(cutting),
                )
            };
            choose(&sheet, &page).iter().map(region).collect()
        };
        let mut symbols = Vec::new();
        let status =
            Journal::default().pages("reading", files, &self.selection, work, |_, more| {
                symbols.extend(more);
                Ok(())
            })?;
        Ok((symbols, status))
    }

    /// Every symbol, and every region of every sheet. There is at least one.
    pub fn entries(&self, files: &[PathBuf]) -> Result<(Vec<Entry>, Status), Error> {
        let (entries, status) =
            self.symbols(files, |sheet, _| sheet.cuttings(), |_, entry, _| Ok(entry))?;
        if entries.is_empty() {
            return Err("the collection holds no symbols".into());
        }
        Ok((entries, status))
    }
}
