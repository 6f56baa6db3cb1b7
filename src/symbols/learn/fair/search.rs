//! The search for few blots that cover an example's ink and little else.

use std::f64::consts::{PI, TAU};

use kurbo::{Point, Vec2};

use super::blot::{Blot, Form};
use super::canvas::Canvas;
use crate::ink::geometry::{Arc, Curve, polygon};
use crate::ink::scene::mark;

/// A blot is nudged by these shares of the pen in turn.
const STEPS: [f64; 3] = [0.7, 0.3, 0.12];
/// So many of the proposals of each form are fitted before one is taken.
const FITTED: usize = 2;
/// New blots are proposed about so many spots of bare ink.
const SEEDS: usize = 4;
/// A picture that needs more blots is better described by its tracing.
pub const MOST_BLOTS: usize = 40;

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
    fn fitted(&self, mut blot: Blot) -> (Blot, f64) {
        const MOST_SWEEPS: usize = 6;
        let mut profit = self.profit(&blot);
        for step in STEPS.map(|share| share * self.pen) {
            for _ in 0..MOST_SWEEPS {
                let before = profit;
                for freedom in 0..blot.freedoms() {
                    for step in [step, -step] {
                        let at_first = profit;
                        loop {
                            let next = blot.nudged(freedom, step);
                            let better = next.is_sound(self.pen).then(|| self.profit(&next));
                            let Some(better) = better.filter(|&better| better > profit + 1e-3)
                            else {
                                break;
                            };
                            (blot, profit) = (next, better);
                        }
                        if profit > at_first {
                            break;
                        }
                    }
                }
                if profit < before + 0.05 {
                    break;
                }
            }
        }
        (blot, profit)
    }

    /// The best that `offers` can be made into.
    fn best(&self, offers: impl Iterator<Item = Blot>) -> Option<(Blot, f64)> {
        let sound = offers.filter(|offer| offer.is_sound(self.pen));
        let fitted = sound.map(|offer| self.fitted(offer));
        fitted.min_by(|one, other| other.1.total_cmp(&one.1))
    }

    /// Fits each blot again with the others in place.
    pub fn fit_each(&mut self) {
        for _ in 0..self.blots.len() {
            let blot = self.lift(0);
            self.add(self.fitted(blot).0);
        }
    }

    /// Fits each blot again with the others in place. It may change its form, or go.
    pub fn settle(&mut self) {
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

    /// A fill that adds little to the ink under it is only a blot on a stroke.
    fn pays(&self, blot: &Blot, profit: f64) -> bool {
        let fresh = || (profit + blot.cost()) * self.price / polygon::signed_area(&blot.outline());
        profit > 0.0
            && blot.is_sound(self.pen)
            && (!blot.is_solid() || profit > 1.0 || fresh() > 0.25)
    }

    /// Adds blots for as long as one pays.
    pub fn grow(&mut self) {
        while self.blots.len() < MOST_BLOTS {
            let seeds = self.canvas.barest(0.6 * self.pen, SEEDS);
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
    pub fn thin(&mut self) {
        let reach = |blot: &Blot| polygon::bounds(blot.outline()).inflate(self.pen, self.pen);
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

/// Small blots of each form about a point, for fitting to enlarge.
fn about(seed: Point, pen: f64) -> impl Iterator<Item = Blot> {
    const WAYS: usize = 12;
    let lines = (0..WAYS).flat_map(move |turn| {
        let way = Vec2::from_angle(PI * turn as f64 / WAYS as f64) * pen;
        [0.6, 2.5]
            .map(|half| Blot::along(Curve::line(seed - way * half, seed + way * half), 0.8 * pen))
    });
    let triangles = (0..WAYS).flat_map(move |turn| {
        let corner = move |number: usize| {
            Vec2::from_angle(TAU * (turn as f64 / WAYS as f64 + number as f64 / 3.0))
        };
        // A bare spot is as likely a barb of an arrowhead as its middle.
        [(0.0, 1.9), (1.2, 1.9), (1.8, 3.0)].map(|(back, radius)| {
            let centre = seed - corner(0) * back * pen;
            Blot::fill(
                (0..3)
                    .map(|number| centre + corner(number) * radius * pen)
                    .collect(),
            )
        })
    });
    lines.chain(triangles).chain([Blot::disc(seed, 1.3 * pen)])
}

/// Other blots that may stand for the same ink.
fn other_forms(blot: &Blot, pen: f64) -> Vec<Blot> {
    let like = |curve: Curve| Blot::along(curve, blot.width);
    match (blot.form, blot.curve()) {
        (Form::Arc, Some(curve @ Curve::Arc(arc))) => {
            let [from, to] = curve.ends();
            let whole = Curve::Arc(Arc::circle(arc.centre, arc.radius));
            vec![like(Curve::line(from, to)), like(whole)]
        }
        (Form::Fill, _) if blot.points.len() == 4 => (0..4)
            .map(|corner| {
                let [one, other, third, fourth] =
                    [0, 1, 2, 3].map(|next| blot.points[(corner + next) % 4]);
                Blot::fill(vec![one.midpoint(other), third, fourth])
            })
            .collect(),
        (Form::Fill, _) => {
            let radius = (polygon::signed_area(&blot.points) / PI).sqrt();
            blot.points
                .iter()
                .map(|&corner| {
                    Blot::disc(
                        polygon::centre(&blot.points).lerp(corner, 0.15),
                        0.8 * radius,
                    )
                })
                .collect()
        }
        (Form::Disc, Some(Curve::Arc(arc))) if arc.radius < 3.0 * pen => (0..4)
            .map(|turn| {
                let corner = |number: u8| {
                    Vec2::from_angle(TAU * (f64::from(turn) / 4.0 + f64::from(number) / 3.0))
                };
                Blot::fill(
                    (0..3)
                        .map(|number| arc.centre + corner(number) * 1.5 * arc.radius)
                        .collect(),
                )
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// Single blots that may stand for `own` and `other` together.
fn joined(own: &Blot, other: &Blot) -> Vec<Blot> {
    let mut offers = vec![own.clone()];
    let is_open = |blot: &Blot| matches!(blot.form, Form::Line | Form::Arc);
    if let (true, Some(one), Some(next)) =
        (is_open(own) && is_open(other), own.curve(), other.curve())
    {
        let pairs = one
            .ends()
            .into_iter()
            .flat_map(|from| next.ends().map(|to| (from, to)));
        let length = |&(from, to): &(Point, Point)| from.distance_squared(to);
        if let Some((from, to)) = pairs.max_by(|one, other| length(one).total_cmp(&length(other))) {
            let bow = mark::bow(from, one.middle(), to);
            let passes = |curve: &Curve| {
                [one, next]
                    .iter()
                    .all(|part| curve.distance(part.middle()) < own.width)
            };
            let curves = [Curve::line(from, to), bow].into_iter().filter(passes);
            offers.extend(curves.map(|curve| Blot::along(curve, own.width)));
        }
    }
    offers
}
