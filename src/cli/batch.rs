//! Works on many files at once, and gives their results in order.

use std::any::Any;
use std::collections::VecDeque;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use super::journal::{Journal, Task};
use super::output::stdout;
use super::progress::Progress;
use super::selection::Selection;
use super::{Error, Status, message};
use crate::ink::read::Page;
use crate::project::Project;

/// Runs `work` on the files in parallel, and hands each result to `emit` in the files' order.
///
/// A file whose work fails or panics is reported, the rest go on, and the status is then
/// [`Status::Error`]. An error from `work` must name its file. An error from `emit` ends the batch.
///
/// One more file than there are threads is in hand at a time, however many there are in all. The
/// calling thread only waits and emits, so it must not be one of rayon's.
pub fn run<T: Send>(
    activity: &'static str,
    files: &[PathBuf],
    work: impl Fn(&Path) -> Result<T, Error> + Sync,
    emit: impl FnMut(&Path, T) -> Result<(), Error>,
) -> Result<Status, Error> {
    let work = |file: &Path, give: Give<T>| {
        give(work(file));
        Ok(())
    };
    stream(activity, files, &Journal::default(), work, emit)
}

/// Reports the errors among some results, and gives the rest with the status that they call for.
pub fn sound<T>(results: Vec<Result<T, Error>>) -> (Vec<T>, Status) {
    let count = results.len();
    let sound: Vec<T> = (results.into_iter())
        .filter_map(|result| result.map_err(message::error).ok())
        .collect();
    let status = if sound.len() == count {
        Status::Done
    } else {
        Status::Error
    };
    (sound, status)
}

impl Journal {
    /// As [`run`], for each chosen page of each file. A page that fails does not stop the next.
    ///
    /// A file that an earlier run finished only prints what it printed then, so `emit` must print
    /// through [`Journal::stdout`].
    pub fn pages<T: Send>(
        &self,
        activity: &'static str,
        files: &[PathBuf],
        selection: &Selection,
        work: impl Fn(&Path, Page) -> Result<T, Error> + Sync,
        emit: impl FnMut(&Path, T) -> Result<(), Error>,
    ) -> Result<Status, Error> {
        self.pages_for(activity, files, (selection, None), work, emit)
    }

    /// The same, with each page as a `project` reads it.
    pub fn pages_for<T: Send>(
        &self,
        activity: &'static str,
        files: &[PathBuf],
        (selection, project): (&Selection, Option<&Project>),
        work: impl Fn(&Path, Page) -> Result<T, Error> + Sync,
        emit: impl FnMut(&Path, T) -> Result<(), Error>,
    ) -> Result<Status, Error> {
        let work = |file: &Path, give: Give<T>| {
            selection
                .pages_for(file, project)?
                .all(|page| give(page.and_then(|page| work(file, page))));
            Ok(())
        };
        stream(activity, files, self, work, emit)
    }
}

/// Hands over one result, and tells whether more are wanted.
type Give<'a, T> = &'a dyn Fn(Result<T, Error>) -> bool;

fn stream<T: Send>(
    activity: &'static str,
    files: &[PathBuf],
    journal: &Journal,
    work: impl Fn(&Path, Give<T>) -> Result<(), Error> + Sync,
    mut emit: impl FnMut(&Path, T) -> Result<(), Error>,
) -> Result<Status, Error> {
    let progress = Progress::start(activity, files.len());
    let work = &work;
    rayon::in_place_scope_fifo(|scope| {
        let mut starts = files.iter().map(|file| {
            let (sender, receiver) = mpsc::channel();
            let task = journal.task(file);
            if matches!(task, Task::Do(_)) {
                scope.spawn_fifo(move |_| {
                    // Sending fails only when the batch has ended, and then nobody wants the result.
                    let give = |result| sender.send(result).is_ok();
                    if let Err(error) = without_panic(file, |file| work(file, &give)) {
                        give(Err(error));
                    }
                });
            }
            (file, task, receiver)
        });
        let mut in_hand: VecDeque<_> = starts
            .by_ref()
            .take(rayon::current_num_threads() + 1)
            .collect();
        let mut status = Status::Done;
        while let Some((file, task, receiver)) = in_hand.pop_front() {
            let mut is_sound = true;
            for result in receiver {
                match result {
                    Ok(result) => emit(file, result)?,
                    Err(error) => {
                        message::error(error);
                        (status, is_sound) = (Status::Error, false);
                    }
                }
            }
            match task {
                Task::Repeat(printed) => stdout().write_all(printed.as_bytes())?,
                Task::Do(version) => journal.finish(version, is_sound)?,
            }
            progress.advance();
            in_hand.extend(starts.next());
        }
        Ok(status)
    })
}

/// Makes a panic, as from a decoder given a damaged file, that file's error.
fn without_panic<T>(file: &Path, work: impl Fn(&Path) -> Result<T, Error>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(|| work(file))).unwrap_or_else(|panic| {
        Err(format!(
            "{}: internal fault: {}",
            file.display(),
            panic_text(&*panic)
        )
        .into())
    })
}

pub fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted
        .or_else(|| panic.downcast_ref().copied())
        .unwrap_or("no cause was given")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    fn numbered(count: usize) -> Vec<PathBuf> {
        (0..count).map(|number| number.to_string().into()).collect()
    }

    fn number(file: &Path) -> usize {
        file.to_str().unwrap().parse().unwrap()
    }

    #[test]
    fn bad_files_spoil_the_status_and_nothing_else() {
        let work = |file: &Path| match number(file) {
            1 => Err("1: unreadable".into()),
            3 => panic!("decoder fault"),
            good => Ok(good),
        };
        let mut emitted = Vec::new();
        let status = run("testing", &numbered(6), work, |_, result| {
            emitted.push(result);
            Ok(())
        });

        assert_eq!(status.unwrap(), Status::Error);
        assert_eq!(emitted, [0, 2, 4, 5]);
    }

    #[test]
    fn a_panic_is_reported_with_its_file() {
        let error = without_panic::<()>(Path::new("a.png"), |_| panic!("bad row")).unwrap_err();

        assert_eq!(error.to_string(), "a.png: internal fault: bad row");
    }

    #[test]
    fn work_stays_just_ahead_of_the_output_and_stops_with_it() {
        let started = AtomicUsize::new(0);
        let work = |_: &Path| Ok(started.fetch_add(1, Ordering::Relaxed));
        let emit = |file: &Path, _| {
            if number(file) < 50 {
                Ok(())
            } else {
                Err("disk full".into())
            }
        };

        assert!(run("testing", &numbered(5000), work, emit).is_err());
        assert_eq!(started.into_inner(), 51 + rayon::current_num_threads());
    }
}
