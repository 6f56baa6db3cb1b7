//! `glyphlog induce`

mod session;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(super) use session::define_induce;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::output::{OutputFile, stdout};
use super::{Error, Status, message};
use crate::facade::induction::{Task, Theory};
use crate::logic::induce::Outcome;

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
        let (stop, mut warnings) = (self.stop_flag()?, Vec::new());
        let task = Task::load(&self.task, &self.test, self.noisy, stop, &mut warnings);
        message::warnings(warnings.drain(..));
        let task = task?;
        let claim = |path: &PathBuf| OutputFile::claim_program(path, &task.files);
        let output = self.output.as_ref().map(claim).transpose()?;
        let theory = task.learn(self.folds.map(|folds| folds as usize), &mut warnings);
        message::warnings(warnings);
        // Freeing many examples one by one can take as long as learning from them.
        std::mem::forget(task);
        report(&theory, output)?;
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
}

fn report(theory: &Theory, output: Option<OutputFile>) -> Result<(), Error> {
    let Theory { text, scores, .. } = theory;
    let whole = format!("{text}{scores}");
    match &output {
        Some(file) => file.write(&whole)?,
        None => stdout().write_all(whole.as_bytes())?,
    }
    let outcome = theory.learned.outcome;
    if output.is_some() || matches!(outcome, Outcome::Stopped | Outcome::OutOfMemory) {
        let summary = text.lines().map_while(|line| line.strip_prefix("% "));
        summary
            .chain(scores.lines().filter_map(|line| line.strip_prefix("% ")))
            .for_each(message::say);
    }
    Ok(())
}
