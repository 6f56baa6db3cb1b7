//! Parallel work under a lock.

/// Runs `work`, which may share itself out, on threads of its own.
///
/// Whatever fills a lazy cell must run so. A worker that waits for its own subtasks takes up other jobs
/// meanwhile, and one of those may wait for the very cell that the worker is filling.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.build().expect("threads could be started before");
    // A plain thread does the waiting, since it has no jobs to take up.
    let outcome = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, OnceLock};

    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_cell_is_filled_in_parallel_while_every_other_worker_waits_for_it() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build();
        let (cell, both) = (OnceLock::new(), Barrier::new(2));
        // Neither half ends before the other starts, so this needs two free workers.
        let half = || u8::from(both.wait().is_leader());
        let read = |_| *cell.get_or_init(|| apart(|| rayon::join(half, half)));
        let leaders = || {
            (0..8)
                .into_par_iter()
                .map(read)
                .map(|(one, other)| one + other)
                .sum::<u8>()
        };
        assert_eq!(pool.unwrap().install(leaders), 8);
    }
}
