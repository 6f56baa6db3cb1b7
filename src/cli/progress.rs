//! Progress bars on stderr, shown only on a terminal and only once work has proved long.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A bar for shorter work than this would only flicker.
const PATIENCE: Duration = Duration::from_millis(500);

/// Often enough for the spinner to look alive.
const REDRAW: Duration = Duration::from_millis(100);

const TEMPLATE: &str = "{spinner} {msg} [{bar:30}] {pos}/{len} {elapsed}";

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A count of finished steps, which any thread may advance. Its bar is wiped when it is dropped.
#[derive(Debug)]
pub struct Progress {
    bar: ProgressBar,
    /// The thread that will show the bar, and the channel whose closing calls it off.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// Starts on `steps` steps of an `activity`, such as "learning".
    pub fn start(activity: &'static str, steps: usize) -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_message(activity);
        let timer = io::stderr().is_terminal().then(|| show_later(bar.clone()));
        Self { bar, timer }
    }

    /// Counts one more step as finished.
    pub fn advance(&self) {
        self.bar.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((call_off, timer)) = self.timer.take() {
            drop(call_off);
            // Waiting keeps the bar from appearing after it is wiped.
            let _ = timer.join();
        }
        self.bar.finish_and_clear();
    }
}

/// A stream to the terminal that hides the bars for each write, so give it whole lines.
#[derive(Debug)]
pub struct ClearOfBars<W>(pub W);

impl<W: Write> Write for ClearOfBars<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| self.0.write_all(bytes).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn show_later(bar: ProgressBar) -> (Sender<()>, JoinHandle<()>) {
    let (call_off, called_off) = mpsc::channel();
    let timer = thread::spawn(move || {
        if called_off.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            BARS.add(bar).enable_steady_tick(REDRAW);
        }
    });
    (call_off, timer)
}
