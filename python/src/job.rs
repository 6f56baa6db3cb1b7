//! Work that runs without the GIL, while the calling thread watches for Ctrl-C.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use glyphlog::project::Notice;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::failure::{Failure, MESSAGES};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// That of a main thread, on which the command does the same work.
const STACK_BYTES: usize = 8 << 20;

/// Zero is rayon's default.
static THREADS: AtomicUsize = AtomicUsize::new(0);

#[pyfunction]
pub fn set_threads(count: u16) {
    THREADS.store(count.into(), Ordering::Relaxed);
}

/// What work knows of its caller.
pub struct Job {
    /// It is set once nobody waits for the result.
    pub stop: Arc<AtomicBool>,
    /// Each is a function of `glyphlog/_messages.py`, and its text.
    messages: Sender<(&'static str, String)>,
}

impl Job {
    pub fn tell(&self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            _ = self.messages.send(match notice {
                Notice::Note(text) => ("note", text),
                Notice::Warning(text) => ("warn", text),
            });
        }
    }

    /// Writes to Python's `sys.stdout`, which in a notebook is the cell's output.
    pub fn write(&self, text: String) {
        if !text.is_empty() {
            _ = self.messages.send(("write", text));
        }
    }

    pub fn warn(&self, warnings: impl IntoIterator<Item = impl Display>) {
        self.tell((warnings.into_iter()).map(|text| Notice::Warning(text.to_string())));
    }

    /// Ends the job if it is no longer wanted.
    pub fn check(&self) {
        if self.stop.load(Ordering::Relaxed) {
            resume_unwind(Box::new("interrupted"));
        }
    }
}

/// Waits for `work`. After Ctrl-C it raises at once, and the work ends by itself at its next check.
///
/// Each job has threads of its own. So none waits behind another, and a process that was forked, which inherits no
/// threads, can still work.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Job) -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(THREADS.load(Ordering::Relaxed))
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|cause| PyOSError::new_err(format!("cannot start threads: {cause}")))?;
    let ((messages, said), (give, mut given)) = (channel(), channel());
    let stop = Arc::<AtomicBool>::default();
    let job = Job {
        stop: Arc::clone(&stop),
        messages,
    };
    pool.spawn(move || _ = give.send(catch_unwind(AssertUnwindSafe(|| work(&job)))));
    let outcome = loop {
        let given = &mut given;
        if let Ok(outcome) = py.detach(move || given.recv_timeout(SIGNAL_INTERVAL)) {
            break outcome;
        }
        (py.check_signals()).inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
    };
    for (function, text) in said.try_iter() {
        py.import(MESSAGES)?.call_method1(function, (text,))?;
    }
    let fault = |panic: Box<dyn Any + Send>| Failure {
        kind: None,
        text: format!(
            "internal fault: {}",
            glyphlog::cli::batch::panic_text(&*panic)
        ),
    };
    Ok(outcome.map_err(fault)??)
}

/// Frees something large while the caller goes on.
pub fn discard(large: impl Send + 'static) {
    rayon::spawn(|| drop(large));
}
