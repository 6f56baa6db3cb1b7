//! What running a process costs.

use std::process::{Child, Command, ExitStatus};
use std::time::Instant;

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub wall_seconds: f64,
    /// User and system time, on all threads.
    pub processor_seconds: f64,
    pub peak_megabytes: f64,
}

/// Runs `command` to its end.
///
/// A child's peak memory is never less than that of its parent, which must therefore stay small.
pub fn of(command: &mut Command) -> (ExitStatus, Cost) {
    let start = Instant::now();
    let (status, processor_seconds, peak_megabytes) = wait(command.spawn().unwrap());
    let wall_seconds = start.elapsed().as_secs_f64();
    (
        status,
        Cost {
            wall_seconds,
            processor_seconds,
            peak_megabytes,
        },
    )
}

#[cfg(unix)]
fn wait(child: Child) -> (ExitStatus, f64, f64) {
    use std::os::unix::process::ExitStatusExt;

    const BYTES_A_UNIT: f64 = if cfg!(target_os = "macos") {
        1.0
    } else {
        1024.0
    };
    let (id, mut status) = (child.id() as libc::pid_t, 0);
    // SAFETY: `rusage` is plain numbers, and `wait4` writes only to the two places that it is given.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        assert_eq!(libc::wait4(id, &mut status, 0, &mut usage), id);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    (
        ExitStatus::from_raw(status),
        seconds(usage.ru_utime) + seconds(usage.ru_stime),
        usage.ru_maxrss as f64 * BYTES_A_UNIT / 1e6,
    )
}

/// Here only the wall time is known.
#[cfg(not(unix))]
fn wait(mut child: Child) -> (ExitStatus, f64, f64) {
    (child.wait().unwrap(), f64::NAN, f64::NAN)
}
