//! The search for few blots that cover an example's ink and little else.

use super::blot::{Blot, Form};
use super::canvas::Canvas;
use super::offers::{about, joined, other_forms};
use crate::ink::geometry::{greatest, polygon};

/// A blot is nudged by these shares of the pen in turn.
const STEPS: [f64; 3] = [0.7, 0.3, 0.12];
/// So many of the proposals of each form are fitted before one is taken.
const FITTED: usize = 2;
/// New blots are proposed about so many spots of bare ink.
const SEEDS: usize = 4;
/// A picture that needs more blots is better described by its tracing.
pub const MOST_BLOTS: usize = 40;
/// A second round of growing and thinning mends the early choices of the first.
const ROUNDS: usize = 2;
/// Fitting at one step ends after so many sweeps, or when a sweep or a nudge gains less than this: the rest is the pixel grid.
const MOST_SWEEPS: usize = 6;
const LEAST_SWEEP_GAIN: f64 = 0.05;
const LEAST_NUDGE_GAIN: f64 = 1e-3;
/// Bare ink is counted within this many pens of a spot, which is just across a stroke.
const SEED_REACH_IN_PENS: f64 = 0.6;
/// A fill with little profit is only a blot on a stroke, unless this share of it is fresh ink.
const FRESH_FOR_A_FILL: f64 = 0.25;

pub struct Search<'a> {
    pub canvas: Canvas,
    pub blots: Vec<Blot>,
    /// What the tracings saw.
    pub pool: &'a [Blot],
    pub pen: f64,
    /// The pixels that a cost of 1 stands for.
    pub price: f64,
}

impl Search<'_> {
    /// The ink explained, less the paper covered and the cost of the blots, in units of cost.
    pub fn worth(&self) -> f64 {
        self.canvas.covered() / self.price - self.blots.iter().map(Blot::cost).sum::<f64>()
    }

    /// Adds, refits and drops blots for as long as that pays.
    pub fn improve(&mut self) {
        for _ in 0..ROUNDS {
            self.grow();
            self.settle();
            self.thin();
        }
        self.settle();
    }

    pub fn add(&mut self, blot: Blot) {
        self.canvas.lay(&blot.outline(), 1);
        self.blots.push(blot);
    }

    fn lift(&mut self, index: usize) -> Blot {
        let blot = self.blots.remove(index);
        self.canvas.lay(&blot.outline(), -1);
        blot
    }

    fn profit(&self, blot: &Blot) -> f64 {
        self.canvas.gain(&blot.outline()) / self.price - blot.cost()
    }

    /// `blot`, nudged for as long as that pays, and its profit.
    fn fitted(&self, blot: Blot) -> (Blot, f64) {
        let profit = self.profit(&blot);
        let mut best = (blot, profit);
        for step in STEPS.map(|share| share * self.pen) {
            for _ in 0..MOST_SWEEPS {
                let before = best.1;
                for freedom in 0..best.0.freedoms() {
                    if !self.push(&mut best, freedom, step) {
                        self.push(&mut best, freedom, -step);
                    }
                }
                if best.1 < before + LEAST_SWEEP_GAIN {
                    break;
                }
            }
        }
        best
    }

    /// Nudges a blot one way for as long as that pays. Tells whether it moved.
    fn push(&self, (blot, profit): &mut (Blot, f64), freedom: usize, step: f64) -> bool {
        let at_first = *profit;
        loop {
            let next = blot.nudged(freedom, step);
            let better = next.is_sound(self.pen).then(|| self.profit(&next));
            let Some(better) = better.filter(|&better| better > *profit + LEAST_NUDGE_GAIN) else {
                return *profit > at_first;
            };
            (*blot, *profit) = (next, better);
        }
    }

    /// The best that `offers` can be made into.
    fn best(&self, offers: impl Iterator<Item = Blot>) -> Option<(Blot, f64)> {
        let sound = offers.filter(|offer| offer.is_sound(self.pen));
        greatest(sound.map(|offer| self.fitted(offer)), |(_, profit)| *profit)
    }

    /// Fits each blot again with the others in place.
    pub fn fit_each(&mut self) {
        for _ in 0..self.blots.len() {
            let blot = self.lift(0);
            self.add(self.fitted(blot).0);
        }
    }

    /// Fits each blot again with the others in place. It may change its form, or go.
    fn settle(&mut self) {
        for _ in 0..self.blots.len() {
            let blot = self.lift(0);
            let other = self.best(other_forms(&blot, self.pen).into_iter());
            let own = self.fitted(blot);
            let (blot, profit) = other.filter(|other| other.1 > own.1).unwrap_or(own);
            if self.pays(&blot, profit) {
                self.add(blot);
            }
        }
    }

    fn pays(&self, blot: &Blot, profit: f64) -> bool {
        let fresh = || (profit + blot.cost()) * self.price / polygon::signed_area(&blot.outline());
        profit > 0.0
            && blot.is_sound(self.pen)
            && (!blot.is_solid() || profit > 1.0 || fresh() > FRESH_FOR_A_FILL)
    }

    /// Adds blots for as long as one pays.
    fn grow(&mut self) {
        while self.blots.len() < MOST_BLOTS {
            let seeds = self.canvas.barest(SEED_REACH_IN_PENS * self.pen, SEEDS);
            if seeds.is_empty() {
                return;
            }
            let seeded = seeds.iter().flat_map(|&seed| about(seed, self.pen));
            let mut offers: Vec<(f64, Blot)> = (self.pool.iter().cloned().chain(seeded))
                .map(|offer| (self.profit(&offer), offer))
                .collect();
            offers.sort_by(|one, other| other.0.total_cmp(&one.0));
            let forms = [Form::Line, Form::Arc, Form::Ring, Form::Disc, Form::Fill];
            let likeliest = forms.into_iter().flat_map(|form| {
                let hopeful = offers.iter().filter(move |(profit, offer)| {
                    offer.form == form && *profit > -offer.cost() - 1.0
                });
                hopeful.take(FITTED).map(|(_, offer)| offer.clone())
            });
            match self.best(likeliest) {
                Some((blot, profit)) if self.pays(&blot, profit) => self.add(blot),
                _ => return,
            }
        }
    }

    /// Drops each blot whose ink a neighbour can take over.
    fn thin(&mut self) {
        let reach = |blot: &Blot| blot.bounds().inflate(self.pen, self.pen);
        let boxes: Vec<_> = self.blots.iter().map(reach).collect();
        let mut ranks: Vec<usize> = (0..boxes.len()).collect();
        for rank in (0..boxes.len()).rev() {
            let Some(index) = ranks.iter().position(|&own| own == rank) else {
                continue;
            };
            let before = self.worth();
            let (dropped, _) = (self.lift(index), ranks.remove(index));
            let mut is_taken_over = false;
            for _ in 0..self.blots.len() {
                let own = ranks.remove(0);
                ranks.push(own);
                if is_taken_over || !boxes[own].overlaps(boxes[rank]) {
                    self.blots.rotate_left(1);
                    continue;
                }
                let neighbour = self.lift(0);
                let offers = joined(&neighbour, &dropped).into_iter();
                let gained = |profit: f64| self.worth() + profit > before;
                match self.best(offers).filter(|(_, profit)| gained(*profit)) {
                    Some((wider, _)) => {
                        is_taken_over = true;
                        self.add(wider);
                    }
                    None => self.add(neighbour),
                }
            }
            if !is_taken_over {
                self.add(dropped);
                ranks.push(rank);
            }
        }
    }
}
