//! `glyphlog induce`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::diagnosis::report_warnings;
use super::output::{OutputFile, stdout};
use super::{Error, Status, message};
use crate::logic::engine::{ForeignError, Machine, Program};
use crate::logic::induce::{Examples, Learned, NO_NEGATIVES, Outcome, by_size, top_down};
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
        let output = self.claim_output(machine, &files?)?;
        let (task, warnings) =
            top_down::Task::declared_in(machine.program(), &self.task.to_string_lossy())?;
        message::warnings(warnings);
        if self.noisy {
            message::warning(&self.task, "--noisy is for Popper tasks; use set(noise, N)");
        }
        let learned = task.learn(stop);
        report(&learned, [&task.positives, &task.negatives], output)
    }

    fn learn_by_size(&self, machine: &mut Machine, stop: &Arc<AtomicBool>) -> Result<(), Error> {
        let mut warnings = Vec::new();
        let task = by_size::Task::load(machine, &self.task, &mut warnings);
        report_warnings(machine);
        message::warnings(warnings);
        let task = task?;
        message::warnings(task.negatives.is_empty().then_some(NO_NEGATIVES));
        let output = self.claim_output(machine, &by_size::Task::files(&self.task))?;
        let learned = task.learn(self.noisy, stop);
        report(&learned, [&task.positives, &task.negatives], output)
    }

    fn claim_output(
        &self,
        machine: &Machine,
        files: &[PathBuf],
    ) -> Result<Option<OutputFile>, Error> {
        let claim = |path: &PathBuf| {
            OutputFile::claim_program(path, files.iter().chain(machine.loaded_files()))
        };
        Ok(self.output.as_ref().map(claim).transpose()?)
    }
}

/// Defines Aleph's commands on a machine. Setting `interrupt` ends `induce` with its best theory.
pub(super) fn define_induce(machine: &mut Machine, interrupt: Arc<AtomicBool>) {
    top_down::understand_aleph(machine);
    machine.define_reflective("$induce", 2, move |_, program| {
        let (task, warnings) = top_down::Task::declared_in(program, "induce").map_err(|error| {
            ForeignError(Box::new(Term::compound(
                "system_error",
                [Term::atom(&error.to_string())],
            )))
        })?;
        message::warnings(warnings);
        let learned = task.learn(&interrupt);
        interrupt.store(false, Ordering::Relaxed);
        message::warnings(learned.remarks(&task.positives));
        let text = Term::string(&learned.text([&task.positives, &task.negatives]));
        let clauses = Term::list(learned.rules.into_iter().map(|rule| rule.clause));
        Ok([Term::compound("$induce", [clauses, text])])
    });
}

fn report(
    learned: &Learned,
    examples: Examples<'_>,
    output: Option<OutputFile>,
) -> Result<(), Error> {
    message::warnings(learned.remarks(examples[0]));
    let text = learned.text(examples);
    match &output {
        Some(file) => file.write(&text)?,
        None => stdout().write_all(text.as_bytes())?,
    }
    if output.is_some() || matches!(learned.outcome, Outcome::Stopped | Outcome::OutOfMemory) {
        let summary = text.lines().map_while(|line| line.strip_prefix("% "));
        summary.for_each(message::say);
    }
    Ok(())
}
