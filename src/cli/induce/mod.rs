//! `glyphlog induce`

mod session;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(super) use session::define_induce;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::diagnosis::report_warnings;
use super::output::{OutputFile, stdout};
use super::{Error, Status, message};
use crate::logic::engine::{Machine, Program};
use crate::logic::induce::{
    Confusion, Examples, Labels, Learned, NO_NEGATIVES, Outcome, by_size, cross_validate,
    read_examples, top_down,
};
use crate::logic::syntax::Term;

/// Learns a theory from an Aleph or a Popper task
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  glyphlog induce examples/tasks/meters\n  \
                        glyphlog induce examples/tasks/last -o last.pl --timeout 60")]
pub struct Induce {
    /// An Aleph task by its stem or as one file, or a Popper task by its folder
    task: PathBuf,

    /// Where to write the theory [default: stdout]
    #[arg(short, long, value_name = "THEORY.pl")]
    output: Option<PathBuf>,

    /// After this many seconds, as on Ctrl-C, write the best theory so far
    #[arg(long, value_name = "S", default_value = "600", value_parser = seconds)]
    timeout: Duration,

    /// For a Popper task with wrong labels: least literals plus misjudged examples
    #[arg(long)]
    noisy: bool,

    /// Judge the theory on these examples: pos/1 and neg/1 facts, or a .f or .n file. May be repeated
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,

    /// Also cross-validate in this many folds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    folds: Option<u32>,
}

/// A task of either kind, as far as learning from it and judging the result go.
struct Lesson<'a> {
    background: &'a Program,
    examples: Examples<'a>,
    held_out: [Vec<Term>; 2],
    learn: &'a dyn Fn(Examples<'_>) -> Learned,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a positive number of seconds")
}

impl Induce {
    pub fn run(self) -> Result<Status, Error> {
        let stop = self.stop_flag()?;
        let mut machine = Machine::new(&Program::new());
        machine.interrupt_on(stop.clone());
        machine.write_to(io::stderr());
        if self.task.is_dir() && !self.task.with_added_extension("b").is_file() {
            self.learn_by_size(&mut machine, &stop)?;
        } else {
            self.learn_top_down(&mut machine, &stop)?;
        }
        Ok(Status::Done)
    }

    /// A flag that the deadline or a signal sets. A second signal ends the process.
    fn stop_flag(&self) -> io::Result<Arc<AtomicBool>> {
        let (stop, signalled) = (Arc::<AtomicBool>::default(), Arc::<AtomicBool>::default());
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, signalled.clone())?;
            signal_hook::flag::register(signal, signalled.clone())?;
            signal_hook::flag::register(signal, stop.clone())?;
        }
        let (alarm, timeout) = (stop.clone(), self.timeout);
        std::thread::spawn(move || {
            std::thread::sleep(timeout);
            alarm.store(true, Ordering::Relaxed);
        });
        Ok(stop)
    }

    fn learn_top_down(&self, machine: &mut Machine, stop: &Arc<AtomicBool>) -> Result<(), Error> {
        top_down::understand_aleph(machine);
        let files = top_down::consult_task(machine, &self.task);
        report_warnings(machine);
        let mut files = files?;
        let (task, warnings) =
            top_down::Task::declared_in(machine.program(), &self.task.to_string_lossy())?;
        message::warnings(warnings);
        if self.noisy {
            message::warning(&self.task, "--noisy is for Popper tasks; use set(noise, N)");
        }
        let tests = if self.test.is_empty() {
            task.test_files.clone()
        } else {
            self.test_files()
        };
        files.extend(task.test_files.iter().map(|file| file.0.clone()));
        let output = self.claim_output(machine, &files)?;
        let learn = |[positives, negatives]: Examples<'_>| {
            let (positives, negatives) = (positives.to_vec(), negatives.to_vec());
            top_down::Task {
                positives,
                negatives,
                ..task.clone()
            }
            .learn(stop)
        };
        let lesson = Lesson {
            background: &task.background,
            examples: [&task.positives, &task.negatives],
            held_out: read_tests(&task.background, tests, None)?,
            learn: &learn,
        };
        self.report(&lesson, &task.learn(stop), output)
    }

    fn learn_by_size(&self, machine: &mut Machine, stop: &Arc<AtomicBool>) -> Result<(), Error> {
        let mut warnings = Vec::new();
        let task = by_size::Task::load(machine, &self.task, &mut warnings);
        report_warnings(machine);
        message::warnings(warnings);
        let task = task?;
        message::warnings(task.negatives.is_empty().then_some(NO_NEGATIVES));
        let output = self.claim_output(machine, &by_size::Task::files(&self.task))?;
        let lesson = Lesson {
            background: &task.background,
            examples: [&task.positives, &task.negatives],
            held_out: read_tests(&task.background, self.test_files(), Some(task.target()))?,
            learn: &|examples| task.learn_from(examples, self.noisy, stop),
        };
        self.report(&lesson, &task.learn(self.noisy, stop), output)?;
        // Freeing many examples one by one can take as long as learning from them.
        std::mem::forget(task);
        Ok(())
    }

    fn test_files(&self) -> Vec<(PathBuf, Labels)> {
        self.test
            .iter()
            .map(|path| (path.clone(), Labels::of(path)))
            .collect()
    }

    fn claim_output(
        &self,
        machine: &Machine,
        files: &[PathBuf],
    ) -> Result<Option<OutputFile>, Error> {
        let claim = |path: &PathBuf| {
            OutputFile::claim_program(
                path,
                files.iter().chain(&self.test).chain(machine.loaded_files()),
            )
        };
        Ok(self.output.as_ref().map(claim).transpose()?)
    }

    fn report(
        &self,
        lesson: &Lesson<'_>,
        learned: &Learned,
        output: Option<OutputFile>,
    ) -> Result<(), Error> {
        message::warnings(learned.remarks(lesson.examples[0]));
        let theory = learned.text(lesson.examples);
        let scores =
            test_text(lesson.background, learned, &lesson.held_out) + &self.validation_text(lesson);
        let text = format!("{theory}{scores}");
        match &output {
            Some(file) => file.write(&text)?,
            None => stdout().write_all(text.as_bytes())?,
        }
        if output.is_some() || matches!(learned.outcome, Outcome::Stopped | Outcome::OutOfMemory) {
            let summary = theory.lines().map_while(|line| line.strip_prefix("% "));
            summary
                .chain(scores.lines().filter_map(|line| line.strip_prefix("% ")))
                .for_each(message::say);
        }
        Ok(())
    }

    fn validation_text(&self, lesson: &Lesson<'_>) -> String {
        let Some(asked) = self.folds else {
            return String::new();
        };
        let folds = lesson.examples[0].len().min(asked as usize);
        if folds < 2 {
            message::warning(&self.task, "one positive is too few to cross-validate");
            return String::new();
        }
        match cross_validate(lesson.background, lesson.examples, folds, lesson.learn) {
            Some(confusion) => format!(
                "\n{}",
                confusion.text(&format!("Cross-validation in {folds} folds"))
            ),
            None => {
                message::warning(
                    &self.task,
                    "the cross-validation was stopped, and is left out",
                );
                String::new()
            }
        }
    }
}

fn read_tests(
    background: &Program,
    files: Vec<(PathBuf, Labels)>,
    target: Option<(&str, usize)>,
) -> Result<[Vec<Term>; 2], Error> {
    let mut sides = [Vec::new(), Vec::new()];
    for (path, labels) in files {
        let mut warnings = Vec::new();
        let read = read_examples(background, &path, labels, target, &mut warnings);
        message::warnings(warnings);
        let read = read?;
        if read.iter().all(Vec::is_empty) {
            message::warning(&path, "this test file holds no examples");
        }
        (sides.iter_mut().zip(read)).for_each(|(all, more)| all.extend(more));
    }
    Ok(sides)
}

fn test_text(
    background: &Program,
    learned: &Learned,
    [positives, negatives]: &[Vec<Term>; 2],
) -> String {
    if positives.is_empty() && negatives.is_empty() {
        return String::new();
    }
    let mut confusion = Confusion::default();
    confusion.count(background, &learned.clauses(), [positives, negatives]);
    format!("\n{}", confusion.text("Test set"))
}
