//! Telling whether a pose is worth fitting, from which ways the strokes run at a few probes.

use super::gates::Frame;
use super::probes::{BATCH, PROBES, Probes};
use super::shapes::Anchor;
use crate::ink::plot::{Headings, Level};

/// A place is busy if this share of the probes also meet strokes across them.
const BUSY: f64 = 0.55;
/// A quarter turn, as a heading.
const ACROSS: u8 = 128;

/// What a pose must show to be proposed.
#[derive(Clone, Copy)]
pub(super) struct Sieve {
    /// A probe meets a stroke within so many pixels and this share of the symbol's size.
    pixels: f64,
    share: f64,
    /// The share of the probes that must.
    promise: f64,
    /// Whether the symbol is expected at this scale, so that it may lie among other ink.
    is_expected: bool,
}

/// For a pose of any scale.
pub(super) const STRICT: Sieve = Sieve {
    pixels: 1.0,
    share: 0.03,
    promise: 0.85,
    is_expected: false,
};
/// For one at a zone's scale that a whole shape gives, as the example has it.
pub(super) const LENIENT: Sieve = Sieve {
    pixels: 1.5,
    share: 0.05,
    promise: 0.7,
    is_expected: true,
};
/// For one of the many there that a part of a shape gives, or a stretched one.
pub(super) const GUARDED: Sieve = Sieve {
    promise: 0.8,
    ..LENIENT
};

/// An anchor with its middle at the origin of a frame.
#[derive(Clone, Copy)]
pub(super) struct Posed<'a> {
    pub anchor: &'a Anchor,
    pub frame: Frame,
    /// The symbol's size on the page.
    pub size: f64,
    /// How many probes may miss before any has been tried.
    pub lenience: usize,
}

/// What a pose that passed has shown.
pub(super) struct Passed {
    pub promise: f64,
    pub slack: f64,
    pub is_clear: bool,
}

impl Posed<'_> {
    #[inline(always)]
    fn misses(&self, Probes { xs, ys, headings }: &Probes, level: &Level, turned: u8) -> usize {
        let in_cells = |x: f64, y: f64| (x as f32 * level.per_pixel, y as f32 * level.per_pixel);
        let ((x, y), (cos, sin)) = (
            in_cells(self.frame.place.x, self.frame.place.y),
            in_cells(self.frame.turn.x, self.frame.turn.y),
        );
        let (heading, mut misses) = (self.frame.heading.wrapping_add(turned), 0);
        for at in 0..BATCH {
            misses += usize::from(!level.has(
                x + xs[at] * cos - ys[at] * sin,
                y + xs[at] * sin + ys[at] * cos,
                headings[at].wrapping_add(heading),
            ));
        }
        misses
    }

    /// The share of the probes that meet a stroke, unless the first of them leave no hope.
    fn promise(&self, level: &Level) -> Option<f64> {
        let mut misses = 0;
        for (batch, probes) in self.anchor.probes.iter().enumerate() {
            misses += self.misses(probes, level, 0);
            if misses > self.lenience + batch {
                return None;
            }
        }
        Some(1.0 - misses as f64 / PROBES as f64)
    }

    /// The share of them that meet a stroke across their own.
    fn crossed(&self, level: &Level) -> f64 {
        let misses = (self.anchor.probes.iter()).map(|probes| self.misses(probes, level, ACROSS));
        1.0 - misses.sum::<usize>() as f64 / PROBES as f64
    }
}

impl Sieve {
    /// How many pixels from its place a stroke may lie, in a symbol of this `size`.
    #[inline]
    pub fn slack(&self, size: f64) -> f64 {
        self.pixels + self.share * size
    }

    /// Where strokes also run across the probes, as in tiles or lettering, only a finer grid can tell anything.
    pub fn pass(&self, pose: &Posed<'_>, headings: &Headings) -> Option<Passed> {
        let (slack, mut busy) = (self.slack(pose.size), None);
        for level in headings.within(slack as f32).iter().rev() {
            let promise = pose
                .promise(level)
                .filter(|&promise| promise >= self.promise || pose.lenience > 1)?;
            let passed = Passed {
                promise,
                slack: slack.min(1.5 * level.side),
                is_clear: self.is_expected && busy.is_none(),
            };
            if pose.crossed(level) < BUSY {
                return Some(passed);
            }
            busy = Some(Passed {
                is_clear: false,
                ..passed
            });
        }
        busy.filter(|one| self.is_expected && one.promise >= STRICT.promise)
    }
}
