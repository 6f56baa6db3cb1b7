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

/// Does something that a running `server` works for. The peak is that of its whole life so far.
pub fn within(server: &Child, ask: impl FnOnce()) -> Cost {
    let ((before, _), start) = (so_far(server), Instant::now());
    ask();
    let (wall_seconds, (after, peak_megabytes)) = (start.elapsed().as_secs_f64(), so_far(server));
    Cost {
        wall_seconds,
        processor_seconds: after - before,
        peak_megabytes,
    }
}

/// The processor time and the peak memory of a running process.
#[cfg(target_os = "linux")]
fn so_far(child: &Child) -> (f64, f64) {
    // SAFETY: `timespec` is plain numbers, and each call writes only to the place that it is given.
    let time = unsafe {
        let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
        assert_eq!(
            libc::clock_getcpuclockid(child.id() as libc::pid_t, &mut clock),
            0
        );
        assert_eq!(libc::clock_gettime(clock, &mut time), 0);
        time
    };
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status
        .split_whitespace()
        .skip_while(|word| *word != "VmHWM:")
        .nth(1);
    (
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9,
        peak.unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6,
    )
}

#[cfg(not(target_os = "linux"))]
fn so_far(_: &Child) -> (f64, f64) {
    (f64::NAN, f64::NAN)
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
