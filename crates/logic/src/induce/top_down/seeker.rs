//! The search for one seed's clause, and for those of many seeds at once.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::bottom::saturate;
use super::context::Context;
use super::search::{Found, best_clause};
use super::target::Target;
use crate::induce::literal::Arg;
use crate::induce::relations::Relations;
use crate::induce::value::Values;

/// What came of one turn of the covering loop.
#[derive(Default)]
pub struct Attempt {
    /// The best clause, and the position of its target.
    pub best: Option<(usize, Found)>,
    /// The settings that got in the way.
    pub limits: BTreeSet<&'static str>,
    pub was_cut_short: bool,
}

/// The best clause of any of `seeds`.
pub fn attempt(
    context: &Context<'_>,
    relations: &mut Relations,
    targets: &mut [Target<'_>],
    seeds: &[usize],
) -> Attempt {
    let mut attempt = Attempt::default();
    for &seed in seeds {
        for (position, target) in targets.iter_mut().enumerate() {
            if !target.sides[0].fitting.contains(seed) {
                continue;
            }
            let bottom = saturate(relations, target, seed, context.settings.layers);
            attempt.was_cut_short |= bottom.is_cut_short;
            attempt
                .limits
                .extend(bottom.has_deeper_layers.then_some("i"));
            if bottom.entries.is_empty() {
                attempt.limits.insert("the modes, which say nothing of it");
            }
            let seed_merit = context.settings.keeps_seeds.then(|| context.seed_merit());
            let to_beat = attempt
                .best
                .as_ref()
                .map(|best| best.1.merit)
                .or(seed_merit);
            if let Some(found) = best_clause(
                context,
                relations,
                target,
                bottom,
                to_beat,
                &mut attempt.limits,
            ) {
                attempt.best = Some((position, found));
            }
        }
    }
    attempt
}

/// A thread's own copy of the background and of the known covers.
pub struct Seeker<'a> {
    pub relations: Relations,
    pub targets: Vec<Target<'a>>,
}

/// The attempts at `seeds` in order, up to the first whose clause would change the later ones.
/// The first seeker is the caller's own, and the clauses are given in its values.
pub fn attempt_ahead(
    context: &Context<'_>,
    seekers: &mut [(&mut Relations, &mut [Target<'_>])],
    seeds: &[usize],
    are_independent: bool,
) -> Vec<Attempt> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(seeds.len()));
    let work =
        |(seeker, (relations, targets)): (usize, &mut (&mut Relations, &mut [Target<'_>]))| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut attempts = Vec::new();
            for turn in turns.take_while(|&turn| turn < end.load(Ordering::Relaxed)) {
                let attempt = attempt(context, relations, targets, &seeds[turn..=turn]);
                if attempt.best.is_some() && !are_independent || relations.solver.is_stopped() {
                    end.fetch_min(turn + 1, Ordering::Relaxed);
                }
                attempts.push((turn, seeker, attempt));
            }
            attempts
        };
    let mut attempts: Vec<_> = seekers
        .par_iter_mut()
        .enumerate()
        .flat_map_iter(work)
        .collect();
    attempts.sort_by_key(|attempt| attempt.0);
    attempts.truncate(end.into_inner());
    let translated = |(_, seeker, mut attempt): (usize, usize, Attempt)| {
        if let (Some((_, found)), [own, .., theirs]) = (&mut attempt.best, &mut seekers[..=seeker])
        {
            translate(found, &theirs.0.values, &mut own.0.values);
        }
        attempt
    };
    attempts.into_iter().map(translated).collect()
}

fn translate(found: &mut Found, from: &Values, to: &mut Values) {
    let literals = found.body.iter_mut().chain([&mut found.head]);
    for arg in literals.flat_map(|literal| &mut literal.args) {
        if let Arg::Constant(value) = arg {
            *value = to.intern_instance(from.term(*value).root());
        }
    }
}
