//! A region of a sheet that was put to the vote.

use std::f64::consts::FRAC_PI_4;

use kurbo::{Affine, Line, Point, Rect};

use crate::ink::scene::Patch;
use crate::ink::sketch::{Pose, Sketch, Wires};
use crate::spot::Entrant;

/// Two boxes that share more of the smaller hold one symbol, or a symbol and the writing in it.
const MOST_SHARED: f64 = 0.4;
/// A vote is less exact than a fit, and may rest on the very strokes that it borrows, so those count this many times.
const BORROWED_WEIGHT: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Region {
    /// In the sheet's pixels, with its leads cut short.
    pub sketch: Sketch,
    pub bounds: Rect,
    /// Each class's best pose, and its vote there.
    pub votes: Vec<(Pose, f32)>,
    /// What its size takes from each of those.
    pub handicaps: Vec<f32>,
    /// It is of the size of a letter, and hangs on nothing larger.
    pub is_writing: bool,
}

impl Region {
    pub fn net_votes(&self) -> Vec<(Pose, f32)> {
        let votes = self.votes.iter().zip(&self.handicaps);
        votes
            .map(|(&(pose, vote), handicap)| (pose, vote - handicap))
            .collect()
    }

    /// The class with the highest vote, and that vote.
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
}

impl Entrant for Region {
    fn body(&self) -> Rect {
        self.bounds
    }

    fn share_where(&self, is_taken: &dyn Fn(Point) -> bool) -> f64 {
        let taken = self.sketch.points().filter(|&point| is_taken(point));
        (BORROWED_WEIGHT * taken.count() as f64 / self.sketch.points().count() as f64).min(1.0)
    }

    fn is_crowded_by(&self, other: Rect) -> bool {
        self.bounds.intersect(other).area() > MOST_SHARED * self.bounds.area().min(other.area())
    }

    fn reach(&self) -> Rect {
        self.bounds
    }

    /// A vote does not say which strokes it rests on, so a region takes all that lies in it.
    fn take(&self, pixels: &mut Patch) {
        let Rect { x0, y0, x1, y1 } = self.bounds;
        pixels.fill(&[(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from));
    }
}
