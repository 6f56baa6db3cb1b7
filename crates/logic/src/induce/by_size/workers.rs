//! Sharing work among threads, each with its own copy of the bench.
//!
//! A piece of work may depend only on what was settled before its batch, and batches are cut
//! without regard to the threads. So the results are the same for any number of them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::bench::Bench;

/// Other threads join in after this long, so that a small task never pays for their copies.
const ALONE: Duration = Duration::from_millis(4);

pub struct Workers<'a> {
    helpers: Vec<Bench<'a>>,
    start: Instant,
}

impl<'a> Workers<'a> {
    pub fn new() -> Self {
        Self {
            helpers: Vec::new(),
            start: Instant::now(),
        }
    }

    /// What `work` makes of each of `pieces`, in their order.
    pub fn map<Piece: Sync, Made: Send>(
        &mut self,
        bench: &mut Bench<'a>,
        pieces: &[Piece],
        work: impl Fn(&mut Bench<'a>, &Piece) -> Made + Sync,
    ) -> Vec<Made> {
        if pieces.len() < 2 || self.start.elapsed() < ALONE || rayon::current_num_threads() == 1 {
            return pieces.iter().map(|piece| work(bench, piece)).collect();
        }
        self.helpers
            .resize_with(rayon::current_num_threads() - 1, || bench.clone());
        let next = AtomicUsize::new(0);
        let take_turns = |bench: &mut Bench<'a>| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            Vec::from_iter(turns.map_while(|turn| Some((turn, work(bench, pieces.get(turn)?)))))
        };
        let mut theirs = Vec::from_iter(self.helpers.iter().map(|_| Vec::new()));
        let mut made = rayon::in_place_scope(|scope| {
            for (helper, made) in self
                .helpers
                .iter_mut()
                .zip(&mut theirs)
                .take(pieces.len() - 1)
            {
                scope.spawn(|_| *made = take_turns(helper));
            }
            take_turns(bench)
        });
        for helper in &self.helpers {
            bench.relations.solver.hear_from(&helper.relations.solver);
        }
        made.extend(theirs.into_iter().flatten());
        made.sort_by_key(|made| made.0);
        made.into_iter().map(|made| made.1).collect()
    }
}
