//! A region of a sheet that was put to the vote.

use std::f64::consts::FRAC_PI_4;

use kurbo::{Affine, Line, Rect};

use crate::ink::sketch::{Pose, Sketch, Wires};

/// Two regions are rivals when they share this much of the smaller one's box, or when this much of either's
/// ink lies in the other's box.
const MOST_SHARED: f64 = 0.4;
const MOST_BORROWED: f64 = 0.12;

pub struct Region {
    /// In the sheet's pixels, with its leads cut short.
    pub sketch: Sketch,
    pub bounds: Rect,
    /// Each party's best pose, and its vote there.
    pub votes: Vec<(Pose, f32)>,
    /// What its size takes from each of those.
    pub handicaps: Vec<f32>,
}

impl Region {
    pub fn net_votes(&self) -> Vec<(Pose, f32)> {
        let votes = self.votes.iter().zip(&self.handicaps);
        votes
            .map(|(&(pose, vote), handicap)| (pose, vote - handicap))
            .collect()
    }

    /// The party with the highest vote, and that vote.
    pub fn leader(&self) -> (usize, f32) {
        let votes = self
            .votes
            .iter()
            .zip(&self.handicaps)
            .map(|((_, vote), handicap)| vote - handicap);
        votes
            .enumerate()
            .rev()
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .unwrap_or_default()
    }

    /// The wires that leave it, clockwise from the left of the symbol as its examples lie.
    pub fn leads(&self, wires: &Wires<'_>, pose: Pose) -> Vec<Line> {
        // The count starts off the axes, where leads seldom lie.
        let upright = Affine::translate(-self.bounds.center().to_vec2());
        let upright = Affine::rotate(FRAC_PI_4) * pose.map().inverse() * upright;
        let angle = |lead: &Line| (upright * lead.p0).to_vec2().atan2();
        let mut leads = wires.leaving(&self.sketch);
        leads.sort_by(|one, other| angle(one).total_cmp(&angle(other)));
        leads
    }

    pub fn rivals(&self, other: &Self) -> bool {
        let borrows = |one: &Self, from: &Self| {
            let inside = one
                .sketch
                .points()
                .filter(|&point| from.bounds.contains(point));
            inside.count() as f64 > MOST_BORROWED * one.sketch.points().count() as f64
        };
        crowd(self.bounds, other.bounds) || borrows(self, other) || borrows(other, self)
    }
}

/// Whether two boxes share too much to be two symbols.
pub fn crowd(one: Rect, other: Rect) -> bool {
    one.intersect(other).area() > MOST_SHARED * one.area().min(other.area())
}
