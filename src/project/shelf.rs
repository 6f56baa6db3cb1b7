//! The sheets that have been read. Several threads may share them, and their number may be bounded.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use super::identity::Ids;
use super::learning::MOST_READ_AGAIN;
use super::pages::check_is_drawn;
use super::{Error, Opened, Reading};
use crate::ink::read::Document;
use crate::symbols::teach::Board;

/// A file's content, a page, and the options that it is read with.
type Key = (String, usize, String);
/// It is locked while its page is read, so that no page is read twice at once.
type Slot = Arc<Mutex<Option<Opened>>>;

/// Clones share their sheets.
#[derive(Clone, Default)]
pub struct Shelf {
    /// The one that was used last comes last.
    slots: Arc<Mutex<IndexMap<Key, Slot>>>,
    ids: Arc<Ids>,
    most: Option<usize>,
}

/// A holder that panics leaves nothing half done in these.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shelf {
    /// One that keeps only as many sheets as a correction may read, and the one that is looked at.
    pub fn bounded() -> Self {
        Self {
            most: Some(MOST_READ_AGAIN + 1),
            ..Self::default()
        }
    }

    /// The page with this content, if it has been read so.
    pub(super) fn with_id(&self, id: &str, page: usize, reading: &Reading) -> Option<Opened> {
        let slot = self.use_slot((id.to_owned(), page, reading.to_string()), false)?;
        locked(&slot).clone()
    }

    /// A page of a file as that now is, if it has been read so.
    pub fn get(&self, file: &Path, page: usize, reading: &Reading) -> Option<Opened> {
        let opened = self.with_id(&self.ids.of(file), page, reading)?;
        Some(opened.named(file))
    }

    /// The same, read and kept if need be.
    pub fn open(&self, file: &Path, page: usize, reading: &Reading) -> Result<Opened, Error> {
        let key = (self.ids.of(file), page, reading.to_string());
        let Some(slot) = (!key.0.is_empty())
            .then(|| self.use_slot(key, true))
            .flatten()
        else {
            return self.read(file, page, reading);
        };
        let mut slot = locked(&slot);
        let opened = match &mut *slot {
            Some(opened) => opened,
            none => none.insert(self.read(file, page, reading)?),
        };
        Ok(opened.clone().named(file))
    }

    /// Reads a page, and does not keep it.
    pub fn read(&self, file: &Path, number: usize, reading: &Reading) -> Result<Opened, Error> {
        let id = self.ids.of(file);
        let page = reading.page(&Document::open(file)?, file, number)?;
        let name = file.file_name().unwrap_or_default().display().to_string();
        let board = Board::new(name, page);
        check_is_drawn(&board.sheet, file, number)?;
        Ok(Opened {
            file: file.to_owned(),
            id,
            reading: reading.clone(),
            board: board.into(),
        })
    }

    /// Makes a slot the last to be dropped.
    fn use_slot(&self, key: Key, may_add: bool) -> Option<Slot> {
        let mut slots = locked(&self.slots);
        let slot = (slots.shift_remove(&key)).or_else(|| may_add.then(Slot::default))?;
        slots.insert(key, Arc::clone(&slot));
        if self.most.is_some_and(|most| slots.len() > most) {
            slots.shift_remove_index(0);
        }
        Some(slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bounded_shelf_drops_the_sheet_that_was_used_longest_ago() {
        let (folder, shelf) = (tempfile::tempdir().unwrap(), Shelf::bounded());
        let open = |number: usize| {
            let file = folder.path().join(format!("{number}.svg"));
            let svg = format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><circle r="{}" stroke="black"/></svg>"#,
                10 + number
            );
            std::fs::write(&file, svg).unwrap();
            Arc::downgrade(&shelf.open(&file, 1, &Reading::default()).unwrap().board)
        };
        let mut boards = Vec::new();
        for number in 0..30 {
            boards.push(open(number));
            open(0);
        }

        let kept = (0..30).filter(|&number| boards[number].upgrade().is_some());
        assert_eq!(Vec::from_iter(kept), [0, 22, 23, 24, 25, 26, 27, 28, 29]);
    }
}
