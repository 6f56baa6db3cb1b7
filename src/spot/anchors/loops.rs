//! Starting from the page's closed outlines. Each meets the anchors of its kind, its size and its moments.

use std::f64::consts::TAU;

use kurbo::Vec2;
use rayon::prelude::*;

use super::gates::{Frame, Gate, LANES, Lanes, Nodes};
use super::shapes::{Shape, TURNS};
use super::{Entry, Proposal, Search, Sought};
use crate::ink::geometry::norm;
use crate::ink::plot::{HARMONICS, Loop};

/// Loops are shared out among threads in runs of this many.
const RUN: usize = 256;
/// The harmonics of two loops of one shape differ by less than this and so many pixels. At a zone's scale one may be more oval.
const HARMONIC_TOLERANCE: (f64, f64) = (0.05, 0.35);
const OVAL: f64 = 0.07;
/// A loop has a zone's scale if its radius is right within so many pixels and this share.
const STATED_RADIUS: (f64, f64) = (1.0, 0.05);
/// A symbol in another style is sought at one in so many of a circle's turns.
const RESTYLED_TURNS: usize = 6;

/// The loop of an anchor.
struct Sighted<'a> {
    entry: &'a Entry<'a>,
    is_hole: bool,
    radius: f64,
    lengths: [f64; HARMONICS],
    turning: Turning,
}

#[derive(Clone, Copy)]
enum Turning {
    /// The harmonic of this order tells its turn.
    Steered(usize),
    /// So many of a circle's turns look different. Its gates are in its radii, and in its template's units.
    Free(usize, [Gate; 2]),
}

/// An anchor that a round loop may be, in any of so many turns.
struct Round<'a> {
    entry: &'a Entry<'a>,
    turns: usize,
    scale: f64,
    /// How many pixels the unit of its gate has.
    unit: f64,
    gate: Gate,
}

/// A turn by some angle, as a factor and a heading.
type Turn = (Vec2, u8);

fn turn_by(angle: f64) -> Turn {
    (
        Vec2::from_angle(angle),
        (angle * (512.0 / TAU)) as i32 as u8,
    )
}

fn frame(seen: &Loop, (turn, heading): Turn, scale: f64) -> Frame {
    Frame {
        place: seen.centre,
        turn: turn * scale,
        heading,
    }
}

impl<'a> Sighted<'a> {
    fn of(entry: &'a Entry<'a>, nodes: &mut Nodes) -> Option<Self> {
        let anchor = entry.anchor;
        let Shape::Loop {
            is_hole,
            lengths,
            steer,
            turns,
        } = anchor.shape
        else {
            return None;
        };
        let gate = |unit: f64| nodes.gate(&anchor.probes[0], entry.anchors.size, 0.0, unit);
        Some(Self {
            entry,
            is_hole,
            radius: anchor.size,
            lengths,
            turning: steer.map_or_else(
                || Turning::Free(turns, [anchor.size, 1.0].map(gate)),
                Turning::Steered,
            ),
        })
    }
}

impl Search<'_> {
    pub(super) fn of_loops(&self, loops: &[Loop]) -> Vec<Proposal> {
        let mut nodes = Nodes::default();
        let sighted = self
            .loops
            .iter()
            .filter_map(|entry| Sighted::of(entry, &mut nodes));
        let mut sighted: Vec<Sighted<'_>> = sighted.collect();
        sighted.sort_by(|one, other| one.radius.total_cmp(&other.radius));
        let kinds: [Vec<_>; 2] = <(_, _)>::into(sighted.into_iter().partition(|one| !one.is_hole));
        let turns: [Turn; TURNS] =
            std::array::from_fn(|at| turn_by(TAU * at as f64 / TURNS as f64));
        // Each keeps to its own turns, and so to its headings.
        let lanes = || std::array::from_fn(|_| Lanes::new(&nodes, &self.plot.headings));
        let try_run = |lanes: &mut [Lanes<'_>; TURNS / LANES], run: &[Loop]| {
            let (mut found, mut rounds) = (Vec::new(), Vec::new());
            for seen in run {
                rounds.clear();
                self.try_loop(
                    seen,
                    &kinds[usize::from(seen.is_hole)],
                    &mut rounds,
                    &mut found,
                );
                rounds.sort_by(|one, other| one.unit.total_cmp(&other.unit));
                for rounds in rounds.chunk_by(|one, next| one.unit == next.unit) {
                    self.try_turns(seen, rounds, &turns, lanes, &mut found);
                }
            }
            found
        };
        loops
            .par_chunks(RUN)
            .map_init(lanes, try_run)
            .flatten_iter()
            .collect()
    }

    /// Lays on a loop the anchors that it steers, and lists those that it may be at any turn.
    fn try_loop<'a>(
        &self,
        seen: &Loop,
        sighted: &[Sighted<'a>],
        rounds: &mut Vec<Round<'a>>,
        found: &mut Vec<Proposal>,
    ) {
        let stated = if let Sought::At(scale) = self.sought {
            Some(scale)
        } else {
            None
        };
        let (lengths, oval) = (seen.harmonics.map(norm), stated.map_or(0.0, |_| OVAL));
        let free = STATED_RADIUS.0 + STATED_RADIUS.1 * seen.radius;
        let radii = [
            (seen.radius - free) / self.scales.end,
            (seen.radius + free) / self.scales.start,
        ];
        let [first, last] = radii.map(|radius| sighted.partition_point(|one| one.radius < radius));
        let mut steered = [const { Vec::new() }; HARMONICS];
        for one in &sighted[first..last] {
            // The pixel grid gives a small loop corners of its own.
            let tolerance =
                HARMONIC_TOLERANCE.0 + HARMONIC_TOLERANCE.1 / seen.radius.min(one.radius) + oval;
            if (one.lengths.iter().zip(lengths))
                .any(|(own, length)| (own - length).abs() > tolerance)
            {
                continue;
            }
            let stated = stated.filter(|stated| (seen.radius - one.radius * stated).abs() < free);
            let (entry, scale) = (one.entry, stated.unwrap_or(seen.radius / one.radius));
            match one.turning {
                _ if !self.is_sought(entry, scale) => {}
                Turning::Free(turns, gates) => rounds.push(Round {
                    entry,
                    turns,
                    scale,
                    unit: stated.unwrap_or(seen.radius),
                    gate: gates[usize::from(stated.is_some())],
                }),
                Turning::Steered(order) => {
                    let turns: &mut Vec<Turn> = &mut steered[order - 2];
                    if turns.is_empty() {
                        let phase = seen.harmonics[order - 2].atan2();
                        turns.extend(
                            (0..order).map(|at| turn_by((phase + TAU * at as f64) / order as f64)),
                        );
                    }
                    for &turn in &*turns {
                        found.extend(self.try_pose(
                            entry,
                            frame(seen, turn, scale),
                            scale,
                            self.sieve(entry, true),
                        ));
                    }
                }
            }
        }
    }

    /// Lays some anchors, whose gates have one unit, on a loop at each of their turns.
    fn try_turns(
        &self,
        seen: &Loop,
        rounds: &[Round<'_>],
        turns: &[Turn],
        lanes: &mut [Lanes<'_>],
        found: &mut Vec<Proposal>,
    ) {
        let most = rounds.iter().map(|one| one.turns).max().unwrap_or(0);
        for (lanes, turns) in lanes.iter_mut().zip(turns[..most].chunks(LANES)) {
            lanes.load(turns.iter().map(|&turn| frame(seen, turn, rounds[0].unit)));
        }
        for &Round {
            entry,
            turns: count,
            scale,
            ref gate,
            ..
        } in rounds
        {
            let level = self.level(entry, scale, self.sieve(entry, false));
            for (lanes, first) in lanes.iter_mut().zip((0..count).step_by(LANES)) {
                let passing = lanes
                    .passing(gate, level, self.lenience)
                    .map(|lane| first + lane);
                for at in passing.filter(|&at| at < count) {
                    let sieve = self.sieve(entry, at.is_multiple_of(RESTYLED_TURNS));
                    found.extend(self.try_pose(entry, frame(seen, turns[at], scale), scale, sieve));
                }
            }
        }
    }
}
