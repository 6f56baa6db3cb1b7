//! Non-maximum suppression by ink: the one competition among finds.

use kurbo::{Point, Rect, Size};
use rustc_hash::FxHashMap;

use super::Match;
use crate::ink::geometry::BoxIndex;
use crate::ink::geometry::polygon::overlap;
use crate::ink::scene::Patch;

/// A winner takes the ink within this many pixels of its own strokes' edges.
const MARGIN: f64 = 1.0;

/// Boxes that overlap by this much hold one symbol, though two matches share out its strokes between them.
const SAME_PLACE: f64 = 0.7;

/// One pose fits clearly better than another if the logarithm of its odds is so much more.
const CLEARLY_BETTER: f64 = 1.5;

/// Refuses each match whose rule fits clearly better there in a pose that a literal refuses.
///
/// Otherwise a symbol could slip past that literal by lying askew, or in its mirror image.
pub fn refuse_worse_poses(matches: &mut [Match]) {
    let refused: Vec<Match> = matches.iter().filter(|one| !one.holds).cloned().collect();
    let index = BoxIndex::new(refused.iter().map(Match::body));
    for one in matches {
        let mut near = index.touching(one.body()).map(|at| &refused[at]);
        one.holds &= !near.any(|other| {
            other.rule == one.rule
                && other.odds > one.odds + CLEARLY_BETTER
                && other.is_near(one.map)
        });
    }
}

/// What competes for ink: the match of a definition, or a region that was voted for.
pub trait Entrant {
    /// The upright box round its body.
    fn body(&self) -> Rect;

    /// The share of its body whose points pass a test.
    fn share_where(&self, is_taken: &dyn Fn(Point) -> bool) -> f64;

    /// Whether another body lies too much in its place for the two to be different symbols.
    fn is_crowded_by(&self, other: Rect) -> bool;

    /// A box that holds all that it takes if it wins.
    fn reach(&self) -> Rect;

    fn take(&self, pixels: &mut Patch);
}

impl Entrant for Match {
    fn body(&self) -> Rect {
        self.body()
    }

    fn share_where(&self, is_taken: &dyn Fn(Point) -> bool) -> f64 {
        self.share_where(is_taken)
    }

    fn is_crowded_by(&self, other: Rect) -> bool {
        overlap(self.body(), other) > SAME_PLACE
    }

    fn reach(&self) -> Rect {
        self.bounds().inflate(MARGIN, MARGIN)
    }

    fn take(&self, pixels: &mut Patch) {
        for mark in self.marks().iter().filter(|mark| mark.is_body()) {
            pixels.draw_mark(mark, self.pen + 2.0 * MARGIN);
        }
    }
}

/// Hands out the ink of a page to the `entrants` in their order.
///
/// Gives the positions of those of which no more than the share `most_shared` was taken already.
pub fn select(entrants: &[&dyn Entrant], page: Size, most_shared: f64) -> Vec<usize> {
    /// Winners are filed by the squares of this many pixels a side that they reach.
    const SQUARE: f64 = 128.0;
    let squares = |area: Rect| {
        let Rect { x0, y0, x1, y1 } = area.intersect(page.to_rect());
        let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|edge| (edge / SQUARE) as u32);
        (y0..=y1).flat_map(move |y| (x0..=x1).map(move |x| (x, y)))
    };
    let mut winners: Vec<(usize, Patch)> = Vec::new();
    let mut filed = FxHashMap::<(u32, u32), Vec<usize>>::default();
    for (at, one) in entrants.iter().enumerate() {
        let body = one.body();
        let mut near: Vec<usize> = (squares(body).filter_map(|square| filed.get(&square)))
            .flatten()
            .copied()
            .collect();
        near.sort_unstable();
        near.dedup();
        let near = || near.iter().map(|&winner| &winners[winner]);
        let is_in_the_way =
            |other: &dyn Entrant| one.is_crowded_by(other.body()) || other.is_crowded_by(body);
        if near().any(|&(other, _)| is_in_the_way(entrants[other]))
            || one.share_where(&|point| near().any(|(_, taken)| taken.contains(point)))
                > most_shared
        {
            continue;
        }
        let reach = one.reach();
        let mut taken = Patch::on([page.width as usize, page.height as usize], reach);
        one.take(&mut taken);
        squares(reach).for_each(|square| filed.entry(square).or_default().push(winners.len()));
        winners.push((at, taken));
    }
    winners.into_iter().map(|(at, _)| at).collect()
}
