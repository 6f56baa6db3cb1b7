//! An Aleph or a Popper task, from its files to a judged theory.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::logic::engine::{Machine, Program};
use crate::logic::induce::{
    Confusion, Examples, Labels, Learned, NO_NEGATIVES, TaskError, by_size, cross_validate,
    read_examples, top_down,
};
use crate::logic::syntax::Term;

/// A task of either kind, with the examples that its theory is judged on.
pub struct Task {
    path: PathBuf,
    search: Search,
    held_out: [Vec<Term>; 2],
    stop: Arc<AtomicBool>,
    /// All that was read.
    pub files: Vec<PathBuf>,
}

enum Search {
    TopDown(top_down::Task),
    BySize { task: by_size::Task, is_noisy: bool },
}

/// What was learned, and how it does on other examples.
pub struct Theory {
    /// Its clauses, and why the search ended.
    pub learned: Learned,
    /// On the examples that were held out, if there are any.
    pub test: Option<Confusion>,
    /// Over the folds, if they were asked for.
    pub validation: Option<Confusion>,
    /// It as Prolog.
    pub text: String,
    /// Both scores as comments.
    pub scores: String,
}

impl Task {
    /// Reads an Aleph task by its stem or file, or a Popper task by its folder, and adds to `warnings`.
    ///
    /// Once `stop` is set, a search ends with the best theory so far.
    pub fn load(
        path: &Path,
        tests: &[PathBuf],
        is_noisy: bool,
        stop: Arc<AtomicBool>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, TaskError> {
        let mut machine = Machine::new(&Program::new());
        machine.interrupt_on(stop.clone());
        machine.write_to(io::stderr());
        let labelled = |path: &PathBuf| (path.clone(), Labels::of(path));
        let tests = Vec::from_iter(tests.iter().map(labelled));
        let mut files = Vec::from_iter(tests.iter().map(|(path, _)| path.clone()));
        let (search, held_out);
        if path.is_dir() && !path.with_added_extension("b").is_file() {
            let task = by_size::Task::load(&mut machine, path, warnings);
            warnings.splice(..0, machine.take_warnings().iter().map(ToString::to_string));
            let task = task?;
            warnings.extend(task.negatives.is_empty().then(|| NO_NEGATIVES.to_owned()));
            files.extend(by_size::Task::files(path));
            held_out = read_tests(&task.background, &tests, Some(task.target()), warnings)?;
            search = Search::BySize { task, is_noisy };
        } else {
            top_down::understand_aleph(&mut machine);
            let read = top_down::consult_task(&mut machine, path);
            warnings.extend(machine.take_warnings().iter().map(ToString::to_string));
            files.extend(read?);
            let name = path.to_string_lossy();
            let (task, slips) = top_down::Task::declared_in(machine.program(), &name)?;
            warnings.extend(slips.iter().map(ToString::to_string));
            if is_noisy {
                warnings.push(format!(
                    "{name}: --noisy is for Popper tasks; use set(noise, N)"
                ));
            }
            files.extend(task.test_files.iter().map(|(path, _)| path.clone()));
            let tests = if tests.is_empty() {
                &task.test_files
            } else {
                &tests
            };
            held_out = read_tests(&task.background, tests, None, warnings)?;
            search = Search::TopDown(task);
        }
        files.extend(machine.loaded_files().cloned());
        Ok(Self {
            path: path.to_owned(),
            search,
            held_out,
            stop,
            files,
        })
    }

    /// The positives and the negatives that it learns from.
    pub fn examples(&self) -> Examples<'_> {
        match &self.search {
            Search::TopDown(task) => [&task.positives, &task.negatives],
            Search::BySize { task, .. } => [&task.positives, &task.negatives],
        }
    }

    fn background(&self) -> &Program {
        match &self.search {
            Search::TopDown(task) => &task.background,
            Search::BySize { task, .. } => &task.background,
        }
    }

    fn learn_from(&self, examples @ [positives, negatives]: Examples<'_>) -> Learned {
        match &self.search {
            Search::TopDown(task) => top_down::Task {
                positives: positives.to_vec(),
                negatives: negatives.to_vec(),
                ..task.clone()
            }
            .learn(&self.stop),
            Search::BySize { task, is_noisy } => task.learn_from(examples, *is_noisy, &self.stop),
        }
    }

    /// Learns a theory, and perhaps cross-validates in so many `folds`. Adds to `warnings`.
    pub fn learn(&self, folds: Option<usize>, warnings: &mut Vec<String>) -> Theory {
        let learned = match &self.search {
            Search::TopDown(task) => task.learn(&self.stop),
            Search::BySize { task, is_noisy } => task.learn(*is_noisy, &self.stop),
        };
        warnings.extend(learned.remarks(self.examples()[0]));
        let test = tested(self.background(), &learned, &self.held_out);
        let folds = folds.map(|asked| asked.min(self.examples()[0].len()));
        let validation = folds.and_then(|folds| {
            let warn = |cause| warnings.push(format!("{}: {cause}", self.path.display()));
            self.validated(folds).map_err(warn).ok()
        });
        let title = format!("Cross-validation in {} folds", folds.unwrap_or_default());
        Theory {
            text: learned.text(self.examples()),
            scores: score_text(test, "Test set") + &score_text(validation, &title),
            learned,
            test,
            validation,
        }
    }

    fn validated(&self, folds: usize) -> Result<Confusion, &'static str> {
        if folds < 2 {
            return Err("one positive is too few to cross-validate");
        }
        let learn = |examples: Examples<'_>| self.learn_from(examples);
        cross_validate(self.background(), self.examples(), folds, learn)
            .ok_or("the cross-validation was stopped, and is left out")
    }
}

/// The positives and the negatives of some test files. Adds to `warnings`.
pub fn read_tests(
    background: &Program,
    files: &[(PathBuf, Labels)],
    target: Option<(&str, usize)>,
    warnings: &mut Vec<String>,
) -> Result<[Vec<Term>; 2], TaskError> {
    let mut sides = [Vec::new(), Vec::new()];
    for (path, labels) in files {
        let read = read_examples(background, path, *labels, target, warnings)?;
        if read.iter().all(Vec::is_empty) {
            let path = path.display();
            warnings.push(format!("{path}: this test file holds no examples"));
        }
        (sides.iter_mut().zip(read)).for_each(|(all, more)| all.extend(more));
    }
    Ok(sides)
}

/// How a theory does on some examples, if there are any.
pub fn tested(
    background: &Program,
    learned: &Learned,
    [positives, negatives]: &[Vec<Term>; 2],
) -> Option<Confusion> {
    (!positives.is_empty() || !negatives.is_empty()).then(|| {
        let mut confusion = Confusion::default();
        confusion.count(background, &learned.clauses(), [positives, negatives]);
        confusion
    })
}

/// A paragraph of comments, or nothing.
pub fn score_text(confusion: Option<Confusion>, title: &str) -> String {
    confusion.map_or_else(String::new, |one| format!("\n{}", one.text(title)))
}
