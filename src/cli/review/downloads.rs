//! The files that the page hands out. They are those that `spot` and `export` write.

use std::collections::BTreeMap;

use super::session::{Latest, Session};
use crate::cli::Error;
use crate::cli::copies::{Marking, Treatment};
use crate::cli::export;
use crate::ink::read::Document;
use crate::project::page_labels;
use crate::report::workbook::Counts;

impl Session {
    /// It lacks the sheets that cannot be read, which the page has named by then.
    pub fn workbook(&self, latest: &Latest) -> Result<Vec<u8>, Error> {
        let mut workbook = Counts::new(&latest.project.classes, None)?;
        let mut labels = BTreeMap::new();
        for (sheet, listed) in self.sheets.iter().enumerate() {
            let Ok(count) = self.count(latest, sheet) else {
                continue;
            };
            let labels = labels
                .entry(&listed.file)
                .or_insert_with(|| page_labels(&listed.file));
            let name = (count.name.clone()).or_label(labels.get(&listed.page).map(String::as_str));
            workbook.add(&count.findings, &name, &count.pictures)?;
        }
        Ok(workbook.finish()?)
    }

    /// The file of a sheet, with the finds of all its pages marked.
    pub fn marked_pdf(&self, latest: &Latest, sheet: usize) -> Result<Vec<u8>, Error> {
        let file = &self.sheets[sheet].file;
        let (document, mut copy) = (Document::open(file)?, Marking::of(file, Treatment::Marked)?);
        for (sheet, listed) in self
            .sheets
            .iter()
            .enumerate()
            .filter(|(_, one)| one.file == *file)
        {
            // Read afresh, so that its pixels go when it is done.
            let page = self
                .reading(latest, sheet)
                .page(&document, file, listed.page)?;
            let picture = ((*page.grey).clone(), page.to_units().inverse());
            copy.add(
                &self.count(latest, sheet)?.findings,
                &latest.project.classes,
                picture,
            )?;
        }
        copy.finish()
    }

    pub fn book(&self, latest: &Latest) -> Result<Vec<u8>, Error> {
        Ok(export::book(&self.rules, &latest.project, &[])?
            .html()
            .into())
    }
}
